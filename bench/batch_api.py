"""`extract --batch-api` against loopback batch APIs: a large batch, killed again and again."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

from bench.common import PROGRAM, WORK, print_table
from tests.support.batch_api import BatchApi, Outcome
from tests.support.loopback import KEY, Answer, Request

PROMPTS = 100_000
KILLS = 20
MODELS = ("openai/m", "anthropic/m", "gemini/m")
FOLDER = WORK / "batch_api"
OUTPUT, JOURNAL, PEAK = FOLDER / "output.jsonl", FOLDER / "journal.jsonl", FOLDER / "peak"
SCHEMA = {"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]}


def answers_due(number: int) -> int:
    return 2 if number % 10 == 0 else 1


def serve() -> BatchApi:
    """One first answer in ten is invalid, and one request in a hundred expires or goes missing."""
    seen: set[int] = set()

    def reply(request: Request) -> Outcome:
        number = int(request.prompt.partition(":")[0])
        if number % 100 == 7 and number not in seen:
            seen.add(number)
            return "expired" if number % 200 == 7 else "missing"
        is_first = sum(turn.get("role") != "system" for turn in request.turns) == 1
        is_wrong = is_first and answers_due(number) == 2
        return Answer(json.dumps({"number": "none" if is_wrong else number}))

    api = BatchApi(reply)
    api.keeps_requests = False
    return api


def prepare(api: BatchApi, model: str) -> list[str]:
    shutil.rmtree(FOLDER, ignore_errors=True)
    FOLDER.mkdir(parents=True)
    (FOLDER / "schema.json").write_text(json.dumps(SCHEMA))
    lines = (json.dumps({"id": n, "prompt": f"{n}: " + "word " * 200}) for n in range(PROMPTS))
    (FOLDER / "prompts.jsonl").write_text("\n".join(lines))
    return [
        *(str(PROGRAM), "extract", "--batch-api", "--poll", "0.2", "--model", model),
        *("--base-url", api.url + ("/v1" if model.startswith("openai") else "")),
        *("--schema", str(FOLDER / "schema.json"), "--input", str(FOLDER / "prompts.jsonl")),
        *("--output", str(OUTPUT), "--journal", str(JOURNAL)),
    ]


def start(command: list[str], model: str) -> subprocess.Popen[bytes]:
    """Through GNU time, since a child of this process would be charged with our memory too."""
    timer = [shutil.which("gtime") or "/usr/bin/time", "-q", "-a", "-o", str(PEAK), "-f", "%M"]
    # The shell tells the program's process id, so that the timer outlives a kill.
    shell = ["/bin/sh", "-c", 'echo $$; exec "$@"', "sh"]
    return subprocess.Popen(
        [*timer, *shell, *command],
        env={model.partition("/")[0].upper() + "_API_KEY": KEY},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def run_with_kills(api: BatchApi, command: list[str], model: str) -> int:
    """Each kill comes soon after the next step: a job sent, results stored or lines written."""
    chance = random.Random(model)

    def steps() -> tuple[int, ...]:
        files = size_of(OUTPUT) + size_of(Path(f"{OUTPUT}.batch-api"))
        return api.count("create"), files // 5_000_000

    for kills in range(KILLS + 1):
        before = steps()
        with start(command, model) as timer:
            assert timer.stdout
            program = int(timer.stdout.readline())
            while timer.poll() is None and (kills == KILLS or steps() == before):
                time.sleep(0.005)
            time.sleep(chance.uniform(0, 0.02))
            if timer.poll() is None:
                os.kill(program, signal.SIGKILL)
        if timer.returncode == 0:
            return kills
    raise RuntimeError(f"the last run ended with status {timer.returncode}")


def measure(model: str) -> list[str]:
    with serve() as api:
        command = prepare(api, model)
        kills = run_with_kills(api, command, model)
    results = map(json.loads, OUTPUT.read_text().splitlines())
    pairs = sorted((line["id"], line["value"]["number"]) for line in results)
    assert pairs == [(n, n) for n in range(PROMPTS)]
    due = Counter({n: answers_due(n) for n in range(PROMPTS)})
    assert Counter(json.loads(line)["id"] for line in JOURNAL.read_text().splitlines()) == due
    paid = Counter({int(prompt.partition(":")[0]): count for prompt, count in api.paid.items()})
    peak = max(map(int, PEAK.read_text().split())) * 1024 / 1e6
    return [model, *map(str, (kills, len(api.jobs), (paid - due).total())), f"{peak:.0f}"]


def run() -> None:
    print(f"{PROMPTS:,} prompts of 1 kB. Each id ended once in the output, with its own value.\n")
    print_table(("Model", "Kills", "Jobs", "Paid twice", "Peak MB"), map(measure, MODELS))
