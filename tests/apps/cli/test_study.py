"""`study`, against a loopback provider."""

import json
import shutil
import subprocess
import time

import pytest

from tests.support.loopback import Answer, Provider, Raw, environment


@pytest.fixture(autouse=True)
def plan(holdform, root):
    shutil.copytree(root / "tests/apps/cli/study_v1", holdform.folder, dirs_exist_ok=True)


def edit(holdform, old, new, name="plan.toml"):
    path = holdform.folder / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def study(holdform, reply, *options, plan="plan.toml"):
    with Provider(reply) as provider:
        done = holdform.run("study", plan, "--base-url", provider.url, *options, env=environment())
    return done, provider.requests


def doubler(request):
    """Doubles rightly only when it is asked again."""
    if request.prompt.startswith("Pick"):
        return Answer('{"n": 4}')
    return Answer('{"n": 8}' if "must be doubled" in str(request.turns[2:]) else '{"n": 7}')


def fenced(text):
    return Answer(f"```json\n{text}\n```")


def one_step(holdform, arms, questions=30, attempts=3):
    holdform.save_log([{"q": number} for number in range(questions)], "q.jsonl")
    text = f"""version = 1
questions = "q.jsonl"
max_attempts = {attempts}
system = {{ default = "", lax = "LAX", bare = "BARE" }}
arms = {{ models = "openai/m", modes = "prompt", recovery = false, {arms} }}
steps = [{{ name = "pick", prompt = "{{q}}", schema = "pick.json" }}]"""
    holdform.save("plan.toml", text.encode())


def test_later_steps_use_earlier_values_in_prompts_and_rules(holdform):
    done, requests = study(holdform, doubler, "--json")
    assert done.returncode == 0, done.stderr
    assert "8 calls if no answer fails, and at most 16" in done.stderr
    assert {request.prompt for request in requests} == {
        "Pick a number for tea",
        "Pick a number for milk, cold",
        "Double 4",
    }
    assert (requests[0].body["temperature"], requests[0].body["seed"]) == (0.5, 3)
    for arm in json.loads(done.stdout)["arms"]:
        assert (arm["completed"], arm["calls_per_completed"]) == (2, 3)
        assert arm["tokens_per_completed"] == 3 * 18
        assert arm["categories"]["rule_violation"]["any"] == 2


def test_analyze_reads_the_journal_to_the_same_verdicts(holdform):
    study(holdform, doubler)
    done = holdform.run("analyze", "plan.journal.jsonl", "--schema", ".", "--by", "arm", "--json")
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert (report["retries"]["chains"], report["retries"]["completed"]) == (8, 8)
    assert report["retries"]["attempts"] == 12


def test_analyze_sees_what_an_arm_without_recovery_hid(holdform):
    one_step(holdform, 'feedback = ["parser", "full"]', questions=2, attempts=2)
    _, requests = study(holdform, lambda _: fenced('{"n": "many"}'))
    assert all(str(request.turns).count("could not be used") <= 1 for request in requests)
    done = holdform.run("analyze", "plan.journal.jsonl", "--schema", ".", "--json")
    report = json.loads(done.stdout)
    assert report["total"]["hidden"] == {"type_mismatch": 8}


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("max_tokens = 64", "max_tokens = = 64", 5, ""),
        ("max_tokens", "max_token", 5, 'unknown key "max_token"'),
        ("3}'", "3'", 7, "JSON object"),
        ("version = 1", "version = 2", 2, "version = 1"),
        ("questions.csv", "absent.csv", 3, "absent.csv"),
        ('"double.json"', '"absent.json"', 27, "absent.json"),
        ('"double.json"', '"questions.csv"', 27, "questions.csv"),
        ("for {topic}", "for {topic} {colour}", 21, "colour"),
        ("steps.pick.n", "steps.pick.m", 26, 'no field "m"'),
        ("steps.pick.n", "steps.double.n", 26, "no earlier step"),
        ('"pick.json"', '"double.json"', 22, "no earlier step"),
        ('name = "double"', 'name = "pick"', 25, "duplicate"),
        ('["full"]', '["full", "full"]', 14, "duplicate"),
        ('["full"]', '["ful"]', 14, "none, parser, full"),
        ('schema = "double.json"', "", 24, 'missing key "schema"'),
        ('["one"]', '["one", "two"]', 22, 'no variant "two"'),
        ("openai/m", "opnai/m", 9, "opnai"),
    ],
)
def test_a_mistake_is_named_with_its_line_before_any_call(holdform, old, new, line, words):
    edit(holdform, old, new)
    done, requests = study(holdform, doubler)
    assert (done.returncode, requests) == (2, [])
    assert f"plan.toml: line {line}: " in done.stderr
    assert words in done.stderr


def test_a_missing_api_key_is_named_with_the_line_of_its_model(holdform):
    done = holdform.run("study", "plan.toml", env={})
    assert done.returncode == 2
    assert "line 9" in done.stderr
    assert "OPENAI_API_KEY" in done.stderr


@pytest.mark.parametrize("cap", [1, 5])
def test_a_study_in_pieces_costs_and_finds_the_same(holdform, cap):
    whole, paid = study(holdform, doubler, "--journal", "whole.jsonl")
    calls = 0
    for _ in paid:
        done, requests = study(holdform, doubler, "--max-calls", str(cap))
        assert len(requests) <= cap
        calls += len(requests)
        assert done.returncode == (0 if calls == len(paid) else 1)
    assert (calls, done.stdout) == (len(paid), whole.stdout)


def test_the_cap_counts_transport_retries(holdform):
    busy = Raw(503, {"error": {"message": "busy"}}, {"retry-after-ms": "1"})
    done, requests = study(holdform, lambda _: busy, "--max-calls", "6")
    assert len(requests) == 6
    assert "Stopped at --max-calls" in done.stderr


def test_a_killed_study_pays_only_for_what_it_lacks(holdform, program):
    with Provider(
        lambda r: doubler(r) if len(first.requests) <= 5 else Answer("", delay=60)
    ) as first:
        command = [program, "study", "plan.toml", "--base-url", first.url, "-j", "1"]
        with subprocess.Popen(command, cwd=holdform.folder, env=environment()) as process:
            while len(first.requests) < 6 and process.poll() is None:
                time.sleep(0.01)
            process.kill()
    done, requests = study(holdform, doubler)
    assert (done.returncode, len(requests)) == (0, 7)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("plan.toml", "Double", "Twice"), ("pick.json", "9", "8"), ("questions.csv", "tea", "rum")],
)
def test_a_changed_plan_is_caught_on_resume(holdform, name, old, new):
    study(holdform, doubler, "--max-calls", "2")
    edit(holdform, old, new, name)
    done, requests = study(holdform, doubler)
    assert (done.returncode, requests) == (2, [])
    assert "changed" in done.stderr


def test_a_second_process_on_a_journal_may_report_but_not_ask(holdform):
    others = []

    def meanwhile(request):
        if not others:
            others.extend(study(holdform, doubler, *more) for more in ([], ["--max-calls", "0"]))
        return doubler(request)

    assert study(holdform, meanwhile)[0].returncode == 0
    assert [(done.returncode, requests) for done, requests in others] == [(2, []), (1, [])]
    assert "another process" in others[0][0].stderr
    assert not list(holdform.folder.glob("*lock"))


def test_an_arm_that_the_provider_rejects_does_not_stop_the_others(holdform):
    def rejecting(request):
        if "response_format" in request.body:
            return Raw(400, {"error": {"message": "Invalid schema for response_format"}})
        return Answer('{"n": 4}')

    one_step(holdform, 'feedback = "full"')
    edit(holdform, 'modes = "prompt"', 'modes = ["native", "prompt"]')
    done, requests = study(holdform, rejecting, "--json", "-j", "1")
    assert (done.returncode, len(requests)) == (3, 31)
    assert "Invalid schema" in done.stderr
    assert [arm["completed"] for arm in json.loads(done.stdout)["arms"]] == [0, 30]


def test_the_journal_may_not_be_an_input(holdform):
    done, requests = study(holdform, doubler, "--journal", "questions.csv")
    assert (done.returncode, requests) == (2, [])


def test_only_full_feedback_names_what_is_under_a_fence(holdform):
    def mends_what_it_is_told(request):
        if len(request.turns) == 2:
            return fenced('{"n": 50}')
        told = " ".join(turn["content"] for turn in request.turns[2:] if turn["role"] == "user")
        return Answer('{"n": 5}' if "50" in told else '{"n": 50}')

    one_step(holdform, 'feedback = ["none", "parser", "full"]')
    report = json.loads(study(holdform, mends_what_it_is_told, "--json")[0].stdout)
    assert [arm["calls_per_completed"] for arm in report["arms"]] == [None, 3, 2]
    assert report["arms"][0]["categories"]["range_bound"] == {"any": 90, "hidden": 90}
    assert report["pairs"][2]["calls_per_run"] == {"value": -1, "low": -1, "high": -1}


@pytest.mark.parametrize(("bad_when_bare", "uncovered"), [(15, True), (28, False)])
def test_uncovered_violations_are_told_from_new_ones(holdform, bad_when_bare, uncovered):
    def reply(request):
        bare = "BARE" in str(request.turns)
        text = json.dumps({"n": 50 if int(request.prompt) < (bad_when_bare if bare else 15) else 5})
        return Answer(text) if bare else fenced(text)

    one_step(holdform, 'prompts = ["lax", "bare"]', attempts=1)
    assert ("only uncovered" in study(holdform, reply)[0].stdout) == uncovered
    seen = json.loads(study(holdform, reply, "--json")[0].stdout)["pairs"][0]["violations"]["seen"]
    assert seen["low"] < seen["value"] == pytest.approx(bad_when_bare / 30)
    if uncovered:
        assert seen["high"] - seen["low"] == pytest.approx(3.92 * (0.25 / 30) ** 0.5, abs=0.05)


def test_a_report_of_many_arms_fits_80_columns(holdform):
    one_step(holdform, 'prompts = ["lax", "bare"], feedback = ["none", "parser", "full"]', 3)
    models = [f"--model=openai/{'long-name-' * 5}{number}" for number in range(3)]
    done, _ = study(
        holdform, lambda r: fenced("{}") if r.prompt == "0" else Answer('{"n":1}'), *models
    )
    assert "A18" in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80


@pytest.mark.parametrize(("name", "calls"), [("pipeline", 432), ("feedback", 80)])
def test_the_example_plans_are_sound(holdform, root, name, calls):
    path = root / f"examples/study/{name}.toml"
    options = ["--model", "openai/m", "--dry-run", "--json", "--journal", "j.jsonl"]
    done, requests = study(holdform, doubler, *options, plan=path)
    assert (json.loads(done.stdout)["calls"], requests) == (calls, [])
    assert not (holdform.folder / "j.jsonl").exists()


@pytest.mark.parametrize(
    ("journal", "size", "block"),
    [("recorded.jsonl", "360M", 1), ("recorded-135M.jsonl", "135M", 2)],
)
def test_a_recorded_journal_gives_the_published_result(holdform, root, journal, size, block):
    shutil.copy(root / "examples/study" / journal, holdform.folder)
    options = ["--journal", journal, "--model", f"llamacpp/SmolLM2-{size}-Instruct"]
    done = holdform.run("study", root / "examples/study/feedback.toml", *options, "--max-calls=0")
    assert done.returncode == 0, done.stderr
    published = (
        (root / "docs/measure/study.md").read_text().split("```text\n")[block].split("```")[0]
    )
    assert set(published.splitlines()) <= set(done.stdout.splitlines())
