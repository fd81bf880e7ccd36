"""Whenever a run of `extract --batch-api` ends, the next pays for nothing twice."""

import json
import random
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest

from holdform import Client
from tests.apps.cli.batching import (
    Batch,
    echo,
    every_maker,
    on_call,
    twice_for_thirds,
    wait_until,
    wrong_at_first,
)
from tests.apps.cli.conftest import SCHEMA
from tests.support.batch_api import BatchApi, error
from tests.support.loopback import KEY, Answer, HangUp, Raw

OVERLOADED = error(503, "Try later.", "api_error")


def after_serving(sent):
    return lambda serve: serve() and sent


def add_strangers(api, model, count):
    """Jobs of the same size that someone else made."""
    maker = model.partition("/")[0]
    turns = {"messages": [{"role": "user", "content": "other"}]}
    path = "/v1/messages" if maker == "anthropic" else "/v1/chat/completions"
    requests = [(f"holdform-0123456789abcdef-{n}", path, turns) for n in range(6)]
    details = {"input_file_id": "file-other", "displayName": "holdform-0123456789abcdef"}
    jobs = [api.add_job(maker, details, requests) for _ in range(count)]
    del api.paid["other"]
    return jobs


def assert_journal_is_whole(batch):
    lines = batch.lines("journal.jsonl")
    expected = {(n, k + 1): 1 for n in range(batch.count) for k in range(twice_for_thirds(n))}
    assert Counter((line["id"], line["attempt"]) for line in lines) == expected
    assert len({line["run_id"] for line in lines}) == batch.count


@every_maker
@pytest.mark.parametrize("reply", [HangUp(), OVERLOADED, Raw(200, b"<html>"), Raw(200, {})])
def test_a_job_whose_making_seemed_to_fail_is_found_among_others(holdform, model, reply):
    def make(serve):
        add_strangers(api, model, 2)
        serve()
        add_strangers(api, model, 3)
        return reply

    with BatchApi(echo, polls_to_end=3) as api:
        api.page_size = 2
        api.intercept = on_call("create", make)
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run())
    assert api.count("create") == 1


@every_maker
def test_a_job_that_was_not_made_is_sent_again_and_no_other_is_taken_for_it(holdform, model):
    with BatchApi(echo, polls_to_end=3) as api:
        api.intercept = on_call("create", lambda _: add_strangers(api, model, 2) and OVERLOADED)
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run())
    assert api.count("create") == 2


def test_an_older_job_of_the_same_size_is_not_waited_for(holdform):
    with BatchApi(echo) as api:
        (stranger,) = add_strangers(api, "anthropic/m", 1)
        stranger.created -= 7200
        stranger.ends_as = "running"
        api.intercept = on_call("create", lambda _: OVERLOADED)
        batch = Batch(holdform, api, "anthropic/m")
        batch.assert_done(batch.run())


@every_maker
def test_a_kill_while_the_job_is_being_made_pays_nothing_twice(holdform, model):
    def make_late(serve):
        process.kill()
        wait_until(lambda: api.count("list") > 1)
        return serve()

    with BatchApi(echo) as api:
        api.intercept = on_call("create", make_late)
        batch = Batch(holdform, api, model)
        with batch.start() as process:
            process.wait()
        batch.assert_done(batch.run())
    assert api.count("create") == 1


def test_a_job_in_doubt_is_not_sent_again_while_the_list_cannot_be_read(holdform):
    def fail(call, serve):
        return after_serving(HangUp())(serve) if call.kind == "create" else error(404, "Nothing.")

    with BatchApi(echo) as api:
        api.intercept = fail
        batch = Batch(holdform, api, "anthropic/m")
        done = batch.run()
        assert (done.returncode, api.count("create")) == (3, 1)
        assert "cannot find out whether the job was made" in done.stderr
        api.intercept = lambda _, serve: serve()
        batch.assert_done(batch.run())


@every_maker
@pytest.mark.parametrize("kind", ["upload", "create", "status", "results"])
def test_passing_faults_are_waited_out(holdform, model, kind):
    with BatchApi(echo) as api:
        fault = error(429, "Slow down.", "rate_limit_error") if kind == "create" else HangUp()
        api.intercept = on_call(kind, lambda _: fault, times=3)
        batch = Batch(holdform, api, model)
        batch.assert_done(batch.run())
    assert [job.size for job in api.jobs] == [6]


@pytest.mark.parametrize("kind", ["status", "results"])
@pytest.mark.parametrize("fault", [error(404, "No such thing.", "not_found_error"), OVERLOADED])
def test_a_job_that_cannot_be_reached_is_kept_for_the_next_run(holdform, kind, fault):
    with BatchApi(echo) as api:
        api.intercept = on_call(kind, lambda _: fault, times=1000)
        batch = Batch(holdform, api)
        done = batch.run("--max-transport-retries", "1")
        assert done.returncode == 3
        assert "are not sent again" in done.stderr
        api.intercept = lambda _, serve: serve()
        batch.assert_done(batch.run())


@every_maker
def test_kills_at_any_moment_leave_each_id_once_and_nothing_paid_twice(holdform, model):
    chance = random.Random(model)
    with BatchApi(wrong_at_first) as api:
        batch = Batch(holdform, api, model, count=1500)
        output = holdform.folder / "out.jsonl"

        def progress():
            return len(api.calls), output.stat().st_size // 50_000 if output.exists() else 0

        kills = 0
        while kills < 20:
            before = progress()
            with batch.start("--journal", "journal.jsonl") as process:
                wait_until(lambda old=before: progress() != old or process.poll() is not None)
                time.sleep(chance.uniform(0, 0.03))
                process.kill()
            if process.returncode == 0:
                break
            assert process.returncode == -signal.SIGKILL
            kills += 1
        assert kills >= 5
        batch.assert_done(batch.run("--journal", "journal.jsonl"), twice_for_thirds)
    assert_journal_is_whole(batch)


def test_ctrl_c_leaves_the_job_running_and_says_how_to_go_on(holdform):
    with BatchApi(echo, polls_to_end=10**9) as api:
        batch = Batch(holdform, api)
        with batch.start() as process:
            wait_until(lambda: api.count("status"))
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=30)[1]
        assert (process.returncode, api.count("cancel")) == (-signal.SIGINT, 0)
        assert "1 job may still be running" in said
        assert "Run the same command again" in said
        api.polls_to_end = 1
        batch.assert_done(batch.run())


def test_a_second_process_is_refused(holdform):
    with BatchApi(echo, polls_to_end=10**9) as api:
        batch = Batch(holdform, api)
        with batch.start() as process:
            wait_until(lambda: api.count("status"))
            assert "another process" in batch.run().stderr
            api.polls_to_end = 1
            said = process.communicate(timeout=30)[1]
        batch.assert_done(subprocess.CompletedProcess([], process.returncode, "", said))


def test_other_questions_are_refused_while_rows_are_in_flight(holdform):
    with BatchApi(echo) as api:
        batch = Batch(holdform, api)
        batch.kill_in_flight()
        refusals = {
            "Add --batch-api": batch.run(direct=True),
            "was asked without --system": batch.run("--system", "Be brief."),
            "another model": Batch(holdform, api, "openai/other").run(),
        }
        batch.save({n: f"p{n}" for n in range(7)} | {3: "new"})
        refusals['id "3" went to the batch API with another prompt'] = batch.run()
        for words, done in refusals.items():
            assert (done.returncode, words in done.stderr) == (2, True), done.stderr
        Batch(holdform, api).assert_done(Batch(holdform, api).run())


def test_python_does_not_pay_again_for_rows_in_flight(holdform):
    with BatchApi(echo) as api:
        Batch(holdform, api).kill_in_flight()
        with (
            Client("openai/m", base_url=api.url, api_key=KEY) as client,
            pytest.raises(ValueError, match="would be paid for twice"),
        ):
            client.extract_many(SCHEMA, ["p0"], output=holdform.folder / "out.jsonl")
    assert api.count("direct") == 0


def test_rows_may_be_added_moved_and_left_out_while_others_are_in_flight(holdform):
    with BatchApi(echo) as api:
        batch = Batch(holdform, api)
        batch.kill_in_flight()
        batch.save({n: f"p{n}" for n in (7, 5, 6, 3, 2, 1)})
        done = batch.run()
        assert (done.returncode, set(batch.outcomes())) == (0, {1, 2, 3, 5, 6, 7})
        assert "no longer in the input" in done.stderr
        batch = Batch(holdform, api, count=8)
        batch.assert_done(batch.run())


def test_it_goes_on_from_the_journal_of_a_direct_run(holdform):
    def down_for_retries(request):
        return error(400, "Bad.") if len(request.turns) > 2 else wrong_at_first(request)

    with BatchApi(down_for_retries) as api:
        batch = Batch(holdform, api)
        assert batch.run("--journal", "journal.jsonl", direct=True).returncode == 3
        api.reply = wrong_at_first
        batch.kill_in_flight("--journal", "journal.jsonl")
        batch.assert_done(batch.run("--journal", "journal.jsonl"), twice_for_thirds)
    assert_journal_is_whole(batch)


def test_more_attempts_may_be_allowed_while_rows_are_in_flight(holdform):
    with BatchApi(lambda _: Answer("{}")) as api:
        batch = Batch(holdform, api, count=1)
        batch.kill_in_flight("--max-attempts", "1")
        assert batch.run("--max-attempts", "2").returncode == 1
    assert (batch.lines()[0]["attempts"], api.paid) == (2, {"p0": 2})


@pytest.mark.parametrize("end", [b'{"event":"reply","job":0,"requ', b"\0" * 99 + b'"}\n'])
def test_a_state_file_that_a_kill_or_a_power_cut_has_torn_is_mended(holdform, end):
    with BatchApi(echo) as api:
        batch = Batch(holdform, api)
        batch.kill_in_flight()
        batch.state.write_bytes(batch.state.read_bytes() + end)
        batch.assert_done(batch.run())


@pytest.mark.parametrize("direct", [False, True])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("my notes", "is not the state of a batch"),
        ('{"holdform_batch_api":2}\n', "a later release"),
        ('{"holdform_batch_api":1}\n{"event":"closed","job":0}\n', "is damaged"),
    ],
)
def test_a_state_file_that_cannot_be_read_is_left_alone(holdform, text, words, direct):
    with BatchApi(echo) as api:
        batch = Batch(holdform, api)
        batch.state.write_text(text)
        done = batch.run(direct=direct)
    assert (done.returncode, api.calls, batch.state.read_text()) == (2, [], text)
    assert words in done.stderr


def test_a_state_file_of_version_1_is_read_whole(holdform):
    """Its first job has ended, and its second holds the two retries. Never write it anew."""
    stored = Path(__file__).with_name("batch_api_v1.jsonl").read_text()
    second = [line for line in map(json.loads, stored.splitlines()) if "requests" in line][1]
    retries = [
        (f"{second['name']}-{place}", "", {"messages": [{"role": "user", "content": f"p{id_}"}]})
        for place, (id_, _, _) in enumerate(second["requests"])
    ]
    with BatchApi(echo) as api:
        api.add_job("openai", {}, [])
        api.add_job("openai", {}, retries)
        batch = Batch(holdform, api)
        batch.state.write_text(stored)
        batch.assert_done(batch.run("--journal", "journal.jsonl"), lambda n: int(n % 3 == 0))
    assert_journal_is_whole(batch)


def test_a_state_file_of_version_1_with_a_job_in_doubt_is_read_whole(holdform):
    """p0 goes on from a journal, p1 expired and is in doubt, and p2 failed. Never write it anew."""
    stored = Path(__file__).with_name("batch_api_v1_in_doubt.jsonl").read_text()
    doubted = [line for line in map(json.loads, stored.splitlines()) if "requests" in line][1]
    request = (f"{doubted['name']}-0", "", {"messages": [{"role": "user", "content": "p1"}]})
    with BatchApi(echo) as api:
        api.add_job("openai", {"input_file_id": doubted["mark"]}, [request])
        batch = Batch(holdform, api)
        batch.state.write_text(stored)
        batch.assert_done(batch.run(), lambda n: int(n in (1, 2)))
    assert {line["id"] for line in batch.lines() if line["attempts"] == 2} == {0}
