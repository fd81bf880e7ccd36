"""`extract` against a loopback server: what a batch costs, and whether it survives being killed."""

import json
import random
import resource
import subprocess
import time
from collections import Counter
from pathlib import Path

from bench.common import PROGRAM, ROOT, WORK, peak_megabytes, print_table
from tests.support.loopback import Answer, Provider, Request, environment

PROMPTS = 10_000
IN_FLIGHT = 500
LATENCY_SECONDS = 0.2
KILLS = 20
FOLDER = WORK / "calls"
OUTPUT, JOURNAL = FOLDER / "output.jsonl", FOLDER / "journal.jsonl"
EXAMPLE = ROOT / "examples" / "tickets"


def prepare(provider: Provider, in_flight: int, *options: str) -> list[str]:
    """Writes the input, clears the outputs and returns the command."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    OUTPUT.unlink(missing_ok=True)
    JOURNAL.unlink(missing_ok=True)
    prompts = FOLDER / "prompts.jsonl"
    lines = (json.dumps({"id": n, "prompt": f"{n}: " + "word " * 200}) for n in range(PROMPTS))
    prompts.write_text("\n".join(lines))
    return [
        *("env", "-i", f"OPENAI_API_KEY={environment()['OPENAI_API_KEY']}", str(PROGRAM)),
        *("extract", "--model", "openai/m", "--base-url", provider.url, "--mode", "prompt"),
        *("--schema", str(EXAMPLE / "schema.json"), "--input", str(prompts), "-j", str(in_flight)),
        *("--output", str(OUTPUT), "--journal", str(JOURNAL), *options),
    ]


def serve() -> Provider:
    text = (EXAMPLE / "response.txt").read_text()

    def reply(_: Request) -> Answer:
        return Answer(text, delay=LATENCY_SECONDS)

    return Provider(reply)


def ids_in(path: Path) -> Counter[int]:
    return Counter(json.loads(line)["id"] for line in path.read_text().splitlines())


def require_each_id_once(path: Path) -> None:
    if ids_in(path) != Counter(range(PROMPTS)):
        raise SystemExit(f"bench: {path} does not hold each id exactly once")


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost(name: str, *options: str) -> list[str]:
    with serve() as provider:
        command = prepare(provider, IN_FLIGHT, *options)
        before = cpu_of_children()
        megabytes = peak_megabytes(command)
        milliseconds = (cpu_of_children() - before) * 1e3 / len(provider.requests)
    require_each_id_once(OUTPUT)
    return [name, f"{megabytes:.0f}", f"{milliseconds:.2f}", str(provider.connections)]


def kill_repeatedly() -> None:
    chance = random.Random(1)
    with serve() as provider:
        command = prepare(provider, IN_FLIGHT // 5)
        for _ in range(KILLS):
            # At a random call, so that the speed of the machine does not decide what is hit.
            moment = len(provider.requests) + chance.randrange(PROMPTS // KILLS)
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
                while len(provider.requests) < moment and process.poll() is None:
                    time.sleep(0.001)
                process.kill()
            if process.returncode >= 0:
                raise SystemExit("bench: the batch ended before it was killed")
        subprocess.run(command, check=True, capture_output=True)
    require_each_id_once(OUTPUT)
    require_each_id_once(JOURNAL)
    print(
        f"Killed {KILLS} times with {IN_FLIGHT // 5} in flight: each id is in the output and in "
        f"the journal once. The kills cut off {len(provider.requests) - PROMPTS:,} calls.\n"
    )


def run() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2 * IN_FLIGHT), hard))
    print_table(
        (f"{PROMPTS:,} prompts, {IN_FLIGHT} in flight", "Peak MB", "CPU ms a call", "Connections"),
        [cost("Plain"), cost("Streamed", "--stream")],
    )
    kill_repeatedly()
