"""The program as a whole: `analyze` on a large log, and `check` from start to exit."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from bench import shapes
from bench.common import PROGRAM, ROOT, TEST_DATA, WORK, peak_megabytes, print_table

LOG_BYTES = 500_000_000
ROUNDS = 3


def sample() -> tuple[str, bytes]:
    real = TEST_DATA / "responses" / "zeroeval" / "log.jsonl"
    if real.exists():
        return "real responses", real.read_bytes()
    essay = next(shape for shape in shapes.parseable() if shape.name == "Korean").text
    records = ({"response": f"```json\n{essay}\n```", "question_id": n} for n in range(1000))
    return "synthetic responses", "".join(json.dumps(r) + "\n" for r in records).encode()


def write_log(path: Path, lines: bytes, size: int) -> Path:
    with path.open("wb") as log:
        for _ in range(-(-size // len(lines))):
            log.write(lines)
    return path


def wall_seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=ROOT)
    return time.perf_counter() - start


def analyze() -> None:
    kind, lines = sample()
    schema = WORK / "answer.json"
    fields = {"reasoning": {"type": "string"}, "answer": {"type": "string"}}
    schema.write_text(json.dumps({"type": "object", "properties": fields, "required": [*fields]}))
    large = write_log(WORK / "large.jsonl", lines, LOG_BYTES)
    small = write_log(WORK / "small.jsonl", lines, LOG_BYTES // 10)

    def ours(log: Path, threads: int) -> list[str]:
        return [str(PROGRAM), "analyze", str(log), "--schema", str(schema), "-j", str(threads)]

    commands = {
        "Python loop": [sys.executable, "-m", "bench.workers.log_loop", str(large)],
        "`analyze`, one thread": ours(large, 1),
        "`analyze`, two threads": ours(large, 2),
    }
    rounds = [{name: wall_seconds(c) for name, c in commands.items()} for _ in range(ROUNDS)]
    seconds = {name: min(r[name] for r in rounds) for name in commands}
    megabytes = large.stat().st_size / 1e6
    print_table(
        (f"{megabytes:.0f} MB of {kind}", "MB/s", "Against the loop"),
        (
            [n, f"{megabytes / s:.0f}", f"{seconds['Python loop'] / s:.1f}x"]
            for n, s in seconds.items()
        ),
    )
    tenth, whole = (peak_megabytes(ours(log, 2)) for log in (small, large))
    print(
        f"Peak memory on two threads: {whole:.0f} MB, and {tenth:.0f} MB on a tenth of the log.\n"
    )
    large.unlink()
    small.unlink()


def check() -> None:
    example = "examples/tickets"
    commands = {
        "`check`": [
            str(PROGRAM),
            "check",
            "--schema",
            f"{example}/schema.json",
            f"{example}/response.txt",
        ],
        "`--version`": [str(PROGRAM), "--version"],
    }
    for name, command in commands.items():
        median = statistics.median(wall_seconds(command) for _ in range(100))
        print(f"{name}, whole process: {median * 1e3:.1f} ms.")
    print()


def run() -> None:
    analyze()
    check()
