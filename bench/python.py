"""The Python package: its import, and `Schema.check` from text to a Pydantic object."""

import functools
import json
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable

import json_repair
from pydantic import BaseModel

import holdform
from bench import shapes
from bench.common import print_table

BATCH_SECONDS = 0.01
ROUNDS = 21
IMPORT = "import time; t = time.process_time(); import holdform; print(time.process_time() - t)"


def compare(*jobs: Callable[[], object]) -> list[float]:
    """The median CPU time of each. Jobs take turns, so that noise falls on all alike."""
    timers = [timeit.Timer(job, timer=time.process_time) for job in jobs]
    counts = [max(1, int(BATCH_SECONDS * 50 / timer.timeit(50))) for timer in timers]
    rounds = [[t.timeit(n) / n for t, n in zip(timers, counts, strict=True)] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def model_of(shape: shapes.Shape) -> type[BaseModel]:
    model: type[BaseModel] = getattr(shapes, json.loads(shape.schema)["title"])
    return model


def valid_row(shape: shapes.Shape) -> list[str]:
    model = model_of(shape)
    ours = functools.partial(holdform.Schema(model).check, shape.text)
    bare = functools.partial(model.model_validate_json, shape.text)
    if ours().value != bare():
        raise SystemExit(f"holdform and Pydantic differ on {shape.name!r}")
    check, validate = compare(ours, bare)
    return [
        shape.name,
        f"{check * 1e6:.1f} µs",
        f"{validate * 1e6:.1f} µs",
        f"{check / validate:.2f}x",
    ]


def broken_row(shape: shapes.Shape) -> list[str]:
    model = model_of(shape)
    ours = functools.partial(holdform.Schema(model).check, shape.text)
    repair = functools.partial(json_repair.loads, shape.text)
    if ours().value != model.model_validate(repair()):
        raise SystemExit(f"holdform and json_repair differ on {shape.name!r}")
    check, repaired = compare(ours, repair)
    return [
        shape.name,
        f"{check * 1e6:.1f} µs",
        f"{repaired * 1e6:.0f} µs",
        f"{repaired / check:.1f}x",
    ]


def run() -> None:
    imports = [float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(9)]
    print(f"`import holdform`: {statistics.median(imports) * 1e3:.0f} ms of CPU.\n")
    print_table(
        ("Valid text", "Schema.check", "model_validate_json", "holdform's time over Pydantic's"),
        [valid_row(shape) for shape in shapes.parseable() if shape.faults == 0],
    )
    print("holdform also validates and builds the object; json_repair gives a dict.\n")
    print_table(
        ("Broken text", "Schema.check", "json_repair.loads", "json_repair's time over holdform's"),
        [broken_row(shape) for shape in shapes.fenced_with_slips()],
    )
