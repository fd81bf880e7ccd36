"""`extract --batch-api` decides as a direct run does, and loses no row."""

import json
import re

import pytest

from tests.apps.cli.batching import (
    Batch,
    echo,
    every_maker,
    every_model,
    first_time,
    on_call,
    twice_for_thirds,
    wrong_at_first,
)
from tests.support.batch_api import BatchApi, Cut, error
from tests.support.loopback import KEY, Answer, Raw, environment, on_the_wire

NO_SCHEMA = error(400, "Invalid schema for response_format 'schema': it is not supported.")


def comparable(lines):
    """Without what differs between any two runs."""
    for line in lines:
        for part in (line, line.get("output_line", {})):
            for name in ("run_id", "latency_ms", "time", "request_id"):
                part.pop(name, None)
            part.get("asked", {}).pop("batch", None)
    return sorted(json.dumps(line, sort_keys=True) for line in lines)


def assert_as_direct(batch, *options, status=0):
    """Both ways send the same requests, and write the same output and journal."""
    seen = []
    for direct in (True, False):
        batch.api.requests.clear()
        batch.api.calls.clear()
        output, journal = f"{direct}.jsonl", f"journal-{direct}.jsonl"
        done = batch.run(*options, "--journal", journal, "-j", "1", direct=direct, output=output)
        assert done.returncode == status, done.stderr
        assert (batch.api.count("direct") > 0) == direct
        sent = sorted(json.dumps(request.body) for request in batch.api.requests)
        answers = batch.lines(journal)
        # Of several exchanges, whichever ends last carries the result.
        for line in answers:
            line.pop("output_line", None)
            line.pop("asked", None)
        seen.append((sent, comparable(batch.lines(output)), comparable(answers)))
    assert seen[0] == seen[1]
    return batch.lines(output)


@every_model
@pytest.mark.parametrize("mode", ["auto", "tool", "prompt"])
def test_an_invalid_answer_is_asked_for_again_as_in_a_direct_run(holdform, model, mode):
    with BatchApi(wrong_at_first) as api:
        lines = assert_as_direct(Batch(holdform, api, model), "--mode", mode)
    assert {line["id"]: line["attempts"] for line in lines} == {
        n: twice_for_thirds(n) for n in range(6)
    }
    assert [job.size for job in api.jobs] == [6, 2]
    assert api.count("list") == 0


@every_maker
def test_attempts_run_out_and_a_refusal_is_final(holdform, model):
    def reply(request):
        return Answer("No.", "refusal") if request.prompt == "p0" else Answer('{"name": 1}')

    with BatchApi(reply) as api:
        lines = assert_as_direct(Batch(holdform, api, model, count=2), status=1)
    assert sorted((line["outcome"], line["attempts"]) for line in lines) == [
        ("invalid", 3),
        ("refused", 1),
    ]


def test_a_cap_is_raised(holdform):
    def reply(request):
        cut = request.body["max_tokens"] < 10_000
        return Answer('{"name": "A', "length") if cut else echo(request)

    with BatchApi(reply) as api:
        lines = assert_as_direct(Batch(holdform, api, "anthropic/m"))
    assert {line["attempts"] for line in lines} == {2}


@every_maker
def test_the_model_may_think_first(holdform, model):
    with BatchApi(echo) as api:
        assert_as_direct(Batch(holdform, api, model), "--think-first")
    assert [job.size for job in api.jobs] == [6, 6]


def test_a_fallback_and_an_opinion_get_jobs_of_their_own(holdform):
    def reply(request):
        return Answer("{}") if request.body["model"] == "m" else echo(request)

    with BatchApi(reply) as api:
        options = ("--fallback", "openai/spare", "--second-opinion", "openai-responses/other")
        lines = assert_as_direct(Batch(holdform, api), *options)
    assert {line["model"] for line in lines} == {"openai/spare"}
    assert [job.size for job in api.jobs] == [6] * 5


def test_a_source_is_asked_about_in_parts(holdform):
    words = {"type": "array", "items": {"type": "string"}}
    holdform.save("schema.json", {"type": "object", "properties": {"words": words}})
    text = "\n\n".join(f"Here stands word{n}. " + "And so on. " * 60 for n in range(4))
    holdform.save("source.txt", text.encode())

    def reply(request):
        found = re.findall(r"word\d", json.dumps(request.turns[:3]))
        is_retry = any(turn["role"] == "assistant" for turn in request.turns)
        return Answer(json.dumps({"words": found if is_retry or "word1" not in found else 1}))

    with BatchApi(reply) as api:
        batch = Batch(holdform, api, count=2)
        lines = assert_as_direct(batch, "--source", "source.txt", "--chunk", "1000")
    assert [line["value"] for line in lines] == [{"words": [f"word{n}" for n in range(4)]}] * 2
    assert len(api.jobs) == 2


def test_a_rejected_mode_steps_down_and_is_told_once(holdform):
    def reply(request):
        return NO_SCHEMA if "response_format" in request.body else wrong_at_first(request)

    with BatchApi(reply) as api:
        batch = Batch(holdform, api)
        done = batch.run()
        batch.assert_done(done, twice_for_thirds)
    assert done.stderr.count("stepping down") == 1
    assert [job.size for job in api.jobs] == [6, 6, 2]


def test_a_mode_that_is_rejected_with_the_whole_job_steps_down(holdform):
    with BatchApi(echo) as api:
        api.intercept = on_call("create", lambda _: NO_SCHEMA)
        batch = Batch(holdform, api, "gemini/m")
        done = batch.run()
        batch.assert_done(done)
    assert "stepping down" in done.stderr


@every_maker
@pytest.mark.parametrize(
    "outcome", ["expired", "canceled", "missing", error(500, "Oops.", "api_error")]
)
def test_a_row_that_got_no_answer_is_asked_for_again(holdform, model, outcome):
    with BatchApi(first_time(outcome, prompts={"p1", "p4"})) as api:
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run())
    assert [job.size for job in api.jobs] == [6, 2]
    assert {line["attempts"] for line in batch.lines()} == {1}


@every_maker
def test_an_expired_job_keeps_what_it_has(holdform, model):
    late = {"p1", "p4"} if model != "gemini/m" else {"none"}
    with BatchApi(first_time("expired", prompts=late)) as api:
        api.on_job = lambda job: api.jobs or setattr(job, "ends_as", "expired")
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run())


@every_maker
@pytest.mark.parametrize(("outcome", "jobs"), [("expired", 3), (error(400, "Bad image."), 1)])
def test_a_row_that_keeps_failing_is_an_error_until_the_next_run(holdform, model, outcome, jobs):
    with BatchApi(lambda request: outcome if request.prompt == "p2" else echo(request)) as api:
        batch = Batch(holdform, api, model)
        assert batch.run("--max-transport-retries", "2").returncode == 3
        assert batch.outcomes() == dict.fromkeys(range(6), "valid") | {2: "error"}
        assert len(api.jobs) == jobs
        api.reply = echo
        batch.assert_done(batch.run())


@every_maker
def test_a_job_that_someone_cancelled_is_not_sent_again_until_the_next_run(holdform, model):
    late = {"p1"} if model != "gemini/m" else {"none"}
    with BatchApi(first_time("canceled", wrong_at_first, late)) as api:
        api.on_job = lambda job: api.jobs or setattr(job, "ends_as", "cancelled")
        batch = Batch(holdform, api, model)
        done = batch.run()
        assert (done.returncode, len(api.jobs)) == (3, 1)
        assert "was cancelled" in done.stderr
        assert batch.outcomes()[1] == "error"
        batch.assert_done(batch.run(), twice_for_thirds)


@every_maker
@pytest.mark.parametrize("silently", [False, True])
@pytest.mark.parametrize("share", [0, 0.3, 0.9])
def test_results_that_are_cut_off_are_fetched_again(holdform, model, silently, share):
    def cut(serve):
        body = serve().body
        return Cut(body, int(share * len(body)), silently)

    with BatchApi(echo, polls_to_end=1) as api:
        api.intercept = on_call("status" if model == "gemini/m" else "results", cut, times=2)
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run())


@every_maker
def test_results_that_come_twice_or_are_of_another_job_count_once(holdform, model):
    def repeat(call, serve):
        for job in api.jobs:
            foreign = [(re.sub(r"holdform-\w", "holdform-x", t), good) for t, good in job.results]
            if len(job.results) == job.size:
                job.results[:0] = [(t.replace('\\"p', '\\"x'), good) for t, good in foreign]
                job.results *= 2
        return serve()

    with BatchApi(echo) as api:
        api.intercept = repeat
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run("--journal", "journal.jsonl"))
    assert len(batch.lines("journal.jsonl")) == 6


@every_maker
def test_a_full_queue_makes_jobs_smaller(holdform, model):
    with BatchApi(wrong_at_first) as api:
        api.most_queued = 7
        batch = Batch(holdform, api, model, count=40)
        done = batch.run()
        batch.assert_done(done, twice_for_thirds)
    assert "halving" in done.stderr


@every_maker
def test_a_queue_with_no_room_at_all_stops_the_run(holdform, model):
    with BatchApi(echo) as api:
        api.most_queued = 0
        batch = Batch(holdform, api, model)
        assert batch.run().returncode == 3
        api.most_queued = 100
        batch.assert_done(batch.run())


def test_a_job_that_is_too_large_is_halved(holdform):
    with BatchApi(echo) as api:
        api.intercept = on_call("create", lambda _: error(413, "Too large.", "request_too_large"))
        batch = Batch(holdform, api, "anthropic/m", count=20)
        batch.assert_done(batch.run())
    assert max(job.size for job in api.jobs) <= 10


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m"])
def test_one_bad_request_does_not_fail_its_whole_job(holdform, model):
    def fail_first(job):
        if not api.jobs:
            job.ends_as = "failed"
            job.errors = [{"code": "invalid_request", "message": "Bad image.", "line": 3}]

    with BatchApi(echo) as api:
        if model == "openai/m":
            api.on_job = fail_first
        else:
            api.intercept = on_call("create", lambda _: error(400, "requests.2.params: Bad image."))
        batch = Batch(holdform, api, model)
        done = batch.run()
    assert "Bad image" in done.stderr
    assert batch.outcomes() == dict.fromkeys(range(6), "valid") | {2: "error"}


def test_jobs_are_split_at_the_limit_on_bytes_and_memory_does_not_grow(holdform, monkeypatch):
    for name, value in environment().items():
        monkeypatch.setenv(name, value)
    padding = "x" * 200_000

    def reply(request):
        return Raw(200, on_the_wire(request, Answer('{"name": "Ada"}')).body | {"more": padding})

    def peak(count):
        with BatchApi(reply) as api:
            api.keeps_requests = False
            batch = Batch(holdform, api, "gemini/m")
            batch.save({n: f"p{n}{padding}." for n in range(count)})
            kilobytes = holdform.peak_memory(*batch.arguments(output=f"{count}.jsonl"))
        return kilobytes, [job.size for job in api.jobs]

    (small, _), (large, sizes) = peak(40), peak(220)
    assert sizes == [99, 99, 22]
    assert large < small + 20_000


def test_gemini_results_may_be_in_a_file_behind_a_redirect(holdform):
    def redirect(call, serve):
        moved = call.kind == "results" and not call.path.startswith("/download/v1beta/")
        return Raw(302, b"", {"location": stranger.url + call.path}) if moved else serve()

    with BatchApi(echo) as api, BatchApi(echo) as stranger:
        api.gemini_results_in_file = True
        api.intercept = redirect
        batch = Batch(holdform, api, "gemini/m")
        batch.assert_done(batch.run())
    assert stranger.calls == []


def test_results_are_fetched_from_the_base_url_whatever_the_job_says(holdform):
    with BatchApi(echo) as api, BatchApi(echo) as stranger:
        api.results_host = stranger.url
        batch = Batch(holdform, api, "anthropic/m")
        batch.assert_done(batch.run())
    assert stranger.calls == []
    assert {call.headers["x-api-key"] for call in api.calls} == {KEY}


@every_maker
def test_no_key_reaches_a_file_and_an_answer_with_one_is_withheld(holdform, model):
    def reply(request):
        leaks = {"p0": Answer(f'{{"name": "{KEY}"}}'), "p1": error(400, f"What is {KEY}?")}
        return leaks.get(request.prompt) or wrong_at_first(request)

    def read_state(call, serve):
        states.append(batch.state.read_text() if batch.state.exists() else "")
        return serve()

    states = []
    with BatchApi(reply) as api:
        api.intercept = read_state
        batch = Batch(holdform, api, model)
        done = batch.run("--journal", "journal.jsonl")
    assert batch.outcomes() == dict.fromkeys(range(6), "valid") | {0: "refused", 1: "error"}
    assert states[-1].count("[redacted]") == 2
    files = [path.read_text() for path in holdform.folder.iterdir()]
    assert not any(KEY in text for text in [*states, *files, done.stderr])


@every_maker
def test_a_bad_key_stops_the_run_at_once(holdform, model):
    with BatchApi(echo) as api:
        api.intercept = lambda *_: error(401, f"Incorrect API key: {KEY}", "authentication_error")
        batch = Batch(holdform, api, model)
        done = batch.run()
    assert (done.returncode, len(api.calls), batch.state.exists()) == (3, 1, False)
    assert "_API_KEY" in done.stderr
    assert KEY not in done.stderr


def test_a_key_that_expires_while_a_job_runs_is_renewed(holdform):
    def expire(call, serve):
        is_old = call.headers["authorization"] == "Bearer token-number-1-of-this-test"
        return error(401, "The token has expired.") if is_old and api.jobs else serve()

    command = "echo >> count; echo token-number-$(grep -c '' count)-of-this-test"
    with BatchApi(echo) as api:
        api.intercept = expire
        batch = Batch(holdform, api)
        batch.assert_done(batch.run("--key-command", command))
    assert api.calls[-1].headers["authorization"] == "Bearer token-number-2-of-this-test"


def test_a_key_that_cannot_be_renewed_is_a_bad_key_and_the_job_is_kept(holdform):
    command = "test ! -e asked && touch asked && echo token-number-1-of-this-test"
    with BatchApi(echo) as api:
        api.intercept = lambda _, serve: error(401, "Expired.") if api.jobs else serve()
        batch = Batch(holdform, api)
        done = batch.run("--key-command", command, "--max-transport-retries", "0")
        direct = batch.run("--key-command", command, direct=True, output="direct.jsonl")
        advice = direct.stderr.splitlines()[0].rpartition(" (")[2]
        assert (done.returncode, advice[:5]) == (3, "check"), direct.stderr
        assert advice in done.stderr
        api.intercept = lambda _, serve: serve()
        batch.assert_done(batch.run())


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        ("vllm/m", (), "and not vllm/m"),
        ("openai/m", ("--fallback", "ollama/m"), "and not ollama/m"),
        ("openai/m", ("--second-opinion", "vllm/m"), "and not vllm/m"),
        ("openai/m", ("--stream",), "takes no --stream"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_sent(holdform, model, options, words):
    with BatchApi(echo) as api:
        done = Batch(holdform, api, model).run(*options)
    assert (done.returncode, api.calls) == (2, [])
    assert words in done.stderr
    assert not (holdform.folder / "out.jsonl").exists()


@pytest.mark.parametrize(
    ("options", "output", "words"),
    [
        (("--poll", "1"), "out.jsonl", "--poll belongs to --batch-api"),
        (("--batch-api", "--poll", "soon"), "out.jsonl", "--poll takes"),
        (("--batch-api",), "/dev/stdout", "must be a file"),
    ],
)
def test_bad_usage_is_named(holdform, options, output, words):
    with BatchApi(echo) as api:
        done = Batch(holdform, api).run(*options, direct=True, output=output)
    assert (done.returncode, api.calls) == (2, [])
    assert words in done.stderr


def test_progress_is_a_line_on_a_terminal_and_sparse_lines_elsewhere(holdform):
    words = "1 job at the provider: 3 of 6 requests done"
    with BatchApi(echo, polls_to_end=60) as api:
        batch = Batch(holdform, api)
        assert batch.run().stderr.splitlines()[:-1] == [
            "openai/m: sent job batch_1 with 6 requests",
            words + ".",
            "openai/m: job batch_1 has ended, with results for 6 of 6 requests",
        ]
        command = batch.arguments(output="other.jsonl")
        shown = holdform.on_terminal(*command, TERM="xterm", OPENAI_API_KEY=KEY)
    assert f"0%  {words}" in shown
