"""What the tests of `extract --batch-api` share."""

import subprocess
import time
from collections import Counter

import pytest

from tests.apps.cli.conftest import PROGRAM
from tests.apps.cli.extracting import read_lines
from tests.support.loopback import Answer, environment

MODELS = ["openai/m", "openai-responses/m", "anthropic/m", "gemini/m"]
every_model = pytest.mark.parametrize("model", MODELS)
every_maker = pytest.mark.parametrize("model", ["openai/m", "anthropic/m", "gemini/m"])
STATE = "out.jsonl.batch-api"


def echo(request):
    """Each prompt has an answer of its own, so that a mismatch shows."""
    return Answer(f'{{"name": "{request.prompt}"}}')


def wrong_at_first(request):
    is_first = sum(turn.get("role") != "system" for turn in request.turns) == 1
    if is_first and int(request.prompt[1:]) % 3 == 0:
        return Answer('{"name": "Adalbert"}')
    return echo(request)


def first_time(outcome, then=echo, prompts=None):
    """Gives `outcome` once to each of `prompts`, or to all."""
    seen = set()

    def reply(request):
        if request.prompt in seen or (prompts and request.prompt not in prompts):
            return then(request)
        seen.add(request.prompt)
        return outcome

    return reply


def on_call(kind, act, times=1):
    """For BatchApi.intercept: `act(serve)` takes the first calls of that kind."""
    left = [times]

    def intercept(call, serve):
        if call.kind != kind or left[0] == 0:
            return serve()
        left[0] -= 1
        return act(serve)

    return intercept


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Batch:
    """The prompts p0, p1 and so on, under their numbers as ids."""

    def __init__(self, holdform, api, model="openai/m", count=6):
        self.holdform, self.api, self.model, self.count = holdform, api, model, count
        self.state = holdform.folder / STATE
        self.save({n: f"p{n}" for n in range(count)})

    def save(self, prompts):
        records = [{"id": id_, "prompt": prompt} for id_, prompt in prompts.items()]
        self.holdform.save_log(records, "in.jsonl")

    def arguments(self, *options, direct=False, output="out.jsonl"):
        url = self.api.url + ("/v1" if self.model.startswith("openai") else "")
        return [
            *("extract", "--schema", "schema.json", "--model", self.model, "--base-url", url),
            *("--input", "in.jsonl", "--output", output),
            *(() if direct else ("--batch-api", "--poll", "0.01")),
            *options,
        ]

    def run(self, *options, env=None, **settings):
        command = self.arguments(*options, **settings)
        return self.holdform.run(*command, env=environment() | (env or {}))

    def start(self, *options):
        return subprocess.Popen(
            [PROGRAM, *self.arguments(*options)],
            cwd=self.holdform.folder,
            env=environment(),
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )

    def kill_in_flight(self, *options):
        """Leaves a job that will end at the next look."""
        self.api.polls_to_end = 10**9
        with self.start(*options) as process:
            wait_until(lambda: self.api.count("status"))
            process.kill()
        self.api.polls_to_end = 1

    def lines(self, name="out.jsonl"):
        return read_lines(self.holdform.folder / name)

    def outcomes(self):
        return {line["id"]: line["outcome"] for line in self.lines()}

    def assert_done(self, done, paid=lambda _: 1):
        """Each id has its own answer, once, and was paid for as often as `paid` says."""
        assert done.returncode == 0, done.stderr
        values = sorted((line["id"], line["value"]["name"]) for line in self.lines())
        assert values == [(n, f"p{n}") for n in range(self.count)]
        assert self.api.paid == Counter({f"p{n}": paid(n) for n in range(self.count)})
        assert not list(self.holdform.folder.glob("out.jsonl.*"))


def twice_for_thirds(number):
    return 2 if number % 3 == 0 else 1
