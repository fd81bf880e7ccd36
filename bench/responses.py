"""One response, from text to verdict; and one schema, from text to compiled."""

import json
import statistics

from bench import shapes
from bench.common import TEST_DATA, print_table
from bench.timing import Timing, Workers

VALIDATORS = ("Ajv", "Pydantic", "jsonschema-rs")


def row(shape: shapes.Shape, timings: dict[str, Timing]) -> list[str]:
    for tool in timings.keys() & {"holdform", *VALIDATORS}:
        if timings[tool].faults != shape.faults:
            raise SystemExit(f"{tool} found {timings[tool].faults} faults in {shape.name!r}")
    ours, *others = (timing.seconds for timing in timings.values())
    size = f"{len(shape.text.encode()):,}"
    return [shape.name, size, f"{ours * 1e6:.2f} µs", *(f"{t / ours:.2f}x" for t in others)]


def compile_times(workers: Workers) -> None:
    files = sorted((TEST_DATA / "real-schemas").glob("*.json"))
    schemas = [json.dumps(json.loads(file.read_bytes())["schema"]) for file in files]
    schemas = schemas or [shape.schema for shape in shapes.parseable()]
    times = [workers.time("compile", schema, "", 10).seconds * 1e6 for schema in schemas]
    median, p90 = statistics.median(times), statistics.quantiles(times, n=10)[-1]
    print(f"Compiling {len(times):,} schemas: median {median:.0f} µs, p90 {p90:.0f} µs.\n")


def run() -> None:
    workers = Workers()
    print("A peer's column is its time over holdform's.\n")
    for peers, cases in (
        ((*VALIDATORS, "simdjson"), shapes.parseable()),
        (("json_repair",), shapes.fenced_with_slips()),
    ):
        tools = ("holdform", *peers)
        rows = [row(case, workers.compare(tools, case.schema, case.text)) for case in cases]
        print_table(("Response", "Bytes", *tools), rows)
    compile_times(workers)
