"""`extract`, `study` and `bench` stop by the same rules, and keep every paid answer."""

import resource
import shutil
import signal
import subprocess
import time

import pytest
from extracting import read_lines

from tests.support.loopback import Answer, HangUp, Provider, Raw, environment, in_turn

ANSWER = '{"n": 4}'
PLAN = b"""version = 1
questions = "in.jsonl"
arms = { models = "openai/m", modes = "prompt" }
steps = [{ name = "pick", prompt = "{prompt}", schema = "pick.json" }]"""
COMMANDS = {
    "extract": "extract --schema pick.json --model openai/m --input in.jsonl --output out.jsonl",
    "study": "study plan.toml",
    "bench": "bench --model openai/m --schema pick.json --only pick --arm holdform --runs 60",
}


@pytest.fixture(autouse=True)
def files(holdform, root):
    shutil.copy(root / "tests/apps/cli/study_v1/pick.json", holdform.folder)
    holdform.save_log([{"prompt": f"p{number}"} for number in range(60)], "in.jsonl")
    holdform.save("plan.toml", PLAN)


def arguments(name, provider, *options):
    return [*COMMANDS[name].split(), "--base-url", provider.url, "--journal", "j.jsonl", *options]


def run(holdform, name, reply, *options, **settings):
    with Provider(reply) as provider:
        done = holdform.run(*arguments(name, provider, *options), env=environment(), **settings)
    return done, len(provider.requests)


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("signals", [["SIGINT"], ["SIGTERM"], ["SIGHUP", "SIGHUP"]], ids="+".join)
def test_a_signal_keeps_the_answer_that_arrives_soon(holdform, program, name, signals):
    with Provider(lambda _: Answer(ANSWER, delay=0.7)) as provider:
        command = [program, *arguments(name, provider, "-j", "1")]
        with subprocess.Popen(
            command, cwd=holdform.folder, env=environment(), stderr=subprocess.PIPE, text=True
        ) as process:
            while not provider.requests and process.poll() is None:
                time.sleep(0.002)
            for each in signals:
                process.send_signal(signal.Signals[each])
                time.sleep(0.05)
            assert "resume" in process.communicate(timeout=20)[1]
    assert process.returncode == -signal.Signals[signals[0]]
    assert len(read_lines(holdform.folder / "j.jsonl")) == len(provider.requests)
    assert not list(holdform.folder.glob("*lock"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_full_disk_costs_no_answer(holdform, name):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    done, paid = run(holdform, name, lambda _: Answer(ANSWER), "--json", preexec_fn=fill_disk)
    assert (done.returncode, "cannot write" in done.stderr, paid < 60) == (2, True, True)
    if "went to standard output" in done.stderr:
        with (holdform.folder / ("out.jsonl" if name == "extract" else "j.jsonl")).open(
            "a"
        ) as file:
            file.write(done.stdout)
    done, more = run(holdform, name, lambda _: Answer(ANSWER))
    assert (done.returncode, paid + more) == (0, 60)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_spent_quota_keeps_the_answers_in_flight(holdform, name):
    no_quota = Raw(429, {"error": {"message": "Pay first.", "type": "insufficient_quota"}})
    replies = in_turn(Answer(ANSWER), Answer(ANSWER, delay=0.5), no_quota)
    done, _ = run(holdform, name, replies, "-j", "2")
    assert (done.returncode, done.stderr.count("Pay first.")) == (3, 1)
    assert len(read_lines(holdform.folder / "j.jsonl")) == 2


@pytest.mark.parametrize("name", ["extract", "bench"])
def test_a_server_that_dies_stops_the_run(holdform, name):
    replies = in_turn(Answer(ANSWER), HangUp())
    done, calls = run(holdform, name, replies, "-j", "1", "--max-transport-retries", "0")
    assert (done.returncode, "50 prompts in a row" in done.stderr, calls < 60) == (3, True, True)
