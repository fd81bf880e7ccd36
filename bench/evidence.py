"""Finding the right answers of real documents in their text, beside langextract's aligner."""

import json
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from langextract.data import Extraction
from langextract.resolver import Resolver

from bench.common import TEST_DATA, WORK, peak_megabytes, print_table

SETS = ("documents", "trials", "ndas", "filings")
REQUESTS = WORK / "evidence-requests.jsonl"
WORKER = ("sh", "-c", 'exec "$0" < "$1"', str(WORK / "evidence_worker"), str(REQUESTS))


@dataclass(frozen=True)
class Job:
    source: str
    value: Any
    leaves: list[str]
    rounds: int = 5

    def spellings(self) -> list[str]:
        found = []
        for pointer in self.leaves:
            value = self.value
            for token in pointer.split("/")[1:]:
                key = token.replace("~1", "/").replace("~0", "~")
                value = value[int(key) if isinstance(value, list) else key]
            found.append(str(value))
        return found


def read_set(name: str) -> list[Job]:
    with (TEST_DATA / "extractions" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    return [Job(r["source"], r["gold"], r["leaves"]) for r in records if r["leaves"]]


def time_holdform(jobs: Sequence[Job]) -> list[float]:
    REQUESTS.write_text("".join(json.dumps(asdict(job)) + "\n" for job in jobs))
    return [json.loads(line)[0] for line in subprocess.check_output(WORKER).splitlines()]


def time_langextract(job: Job) -> float:
    extractions = [Extraction("value", text) for text in job.spellings()]
    start = time.process_time()
    list(Resolver().align(extractions, job.source, token_offset=0, char_offset=0))
    return time.process_time() - start


def compare_sets() -> None:
    rows = []
    for name in SETS:
        jobs = read_set(name)
        ours = time_holdform(jobs)
        theirs = sum(time_langextract(job) for job in jobs)
        rows.append(
            [
                f"`{name}`",
                f"{len(jobs)}",
                f"{sum(len(job.leaves) for job in jobs):,}",
                f"{sum(ours) * 1e3:.1f} ms",
                f"{max(ours) * 1e3:.1f} ms",
                f"{theirs / sum(ours):,.0f}x",
            ]
        )
    print_table(("Set", "Sources", "Values", "holdform", "Slowest source", "langextract"), rows)


def listed(source: str, values: Sequence[Any]) -> Job:
    # In blocks, because following a pointer into a list takes time in proportion to the list.
    blocks = [values[start : start + 200] for start in range(0, len(values), 200)]
    leaves = [f"/{at}/{item}" for at, block in enumerate(blocks) for item in range(len(block))]
    return Job(source, blocks, leaves)


def repeated(job: Job) -> Callable[[int], Job]:
    def make(times: int) -> Job:
        leaves = [f"/{copy}{leaf}" for copy in range(times) for leaf in job.leaves]
        return Job("\n".join([job.source] * times), [job.value] * times, leaves)

    return make


def growing_jobs() -> dict[str, Callable[[int], Job]]:
    filings = read_set("filings")
    longest = max(filings, key=lambda job: len(job.source))
    text = longest.source
    return {
        "The longest filing": repeated(longest),
        "The filing with most values": repeated(max(filings, key=lambda job: len(job.leaves))),
        "Absent values of common words": lambda n: listed(
            text * n, [f"the of and to the {at} of the" for at in range(1_000 * n)]
        ),
        "One common value": lambda n: listed(text * n, ["the"] * 1_000 * n),
        "One long value": lambda n: listed(text * n, [text[:100_000] * n + " not so"]),
        "Equal rows": lambda n: listed("Pen  1  2.50\n" * 5_000 * n, ["Pen", 1, 2.5] * 5_000 * n),
        "One repeated word": lambda n: listed(
            "la " * 100_000 * n, ["la " * (at % 100 + 1) + "di" * (at % 2) for at in range(200 * n)]
        ),
    }


def compare_sizes() -> None:
    rows = []
    for name, make in growing_jobs().items():
        (small, small_peak), (large, large_peak) = (
            (time_holdform([make(times)])[0], peak_megabytes(WORKER)) for times in (1, 10)
        )
        growth = [f"{large / small:.1f}x", f"{small_peak:.0f} MB", f"{large_peak:.0f} MB"]
        rows.append([name, f"{small * 1e3:.1f} ms", *growth])
    print_table(("Job", "Time", "At ten times the size", "Memory", "At ten times the size"), rows)


def run() -> None:
    if not (TEST_DATA / "extractions").exists():
        print("This part needs HOLDFORM_TEST_DATA.\n")
        return
    compare_sets()
    compare_sizes()
