"""Scoring real extractions against their right answers, beside awslabs/stickler."""

import collections
import json
import logging
import resource
import subprocess
import time
import warnings
from collections.abc import Sequence
from typing import Any

from stickler import StructuredModel

from bench.common import PROGRAM, TEST_DATA, WORK, peak_megabytes, print_table

SETS = ("documents", "trials")
FOLDER = WORK / "accuracy"
# Our counts, and what stickler calls them.
COUNTS = {"right": "tp", "wrong": "fd", "missed": "fn", "invented": "fa"}
Record = dict[str, Any]


def write_log(records: Sequence[Record]) -> list[str]:
    """Returns the command that scores it."""
    log = FOLDER / "log.jsonl"
    log.write_text("".join(json.dumps(record) + "\n" for record in records))
    options = ["--schema", str(FOLDER / "schemas"), "--field", "expected=gold", "-j", "1"]
    return [str(PROGRAM), "analyze", str(log), *options, "--json"]


def read_set(name: str) -> tuple[list[Record], dict[str, Any]]:
    """The responses that are valid as sent, as stickler reads no others, and their schemas."""
    (FOLDER / "schemas").mkdir(parents=True, exist_ok=True)
    records: list[Record] = []
    names: dict[str, str] = {}
    with (TEST_DATA / "extractions" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        for case in map(json.loads, lines):
            schema = names.setdefault(json.dumps(case["schema"]), f"{name}-{len(names)}")
            for output in case["outputs"]:
                fields = {"model": output["model"], "response": output["response"]}
                records.append(
                    {"id": len(records), "schema": schema, "gold": case["gold"], **fields}
                )
    for text, schema in names.items():
        (FOLDER / "schemas" / f"{schema}.json").write_text(text)
    groups = json.loads(subprocess.check_output([*write_log(records), "--by", "id"]))["groups"]
    valid = {
        group["key"]["id"]: group["accuracy"] for group in groups if group["outcomes"]["valid"]
    }
    kept = [record | {"ours": valid[record["id"]]} for record in records if record["id"] in valid]
    return kept, {schema: json.loads(text) for text, schema in names.items()}


def strictly_compared(schema: dict[str, Any]) -> dict[str, Any]:
    """With stickler's nearest settings to ours, in place of its fuzzy defaults."""
    schema = dict(schema)
    if "properties" in schema:
        fields = {name: strictly_compared(one) for name, one in schema["properties"].items()}
        return schema | {"properties": fields, "x-aws-stickler-match-threshold": 1e-9}
    leaf = schema.get("items", schema)
    if "properties" in leaf:
        return schema | {"items": strictly_compared(leaf)}
    if "string" in leaf.get("type", "string"):
        schema["x-aws-stickler-comparator"] = "ExactComparator"
        schema["x-aws-stickler-comparator-config"] = {"case_sensitive": False}
    return schema


def stickler_counts(model: Any, record: Record) -> dict[str, int]:
    got, gold = model(**json.loads(record["response"])), model(**record["gold"])
    found = gold.compare_with(got, include_confusion_matrix=True, add_derived_metrics=False)
    return {ours: found["confusion_matrix"]["aggregate"][theirs] for ours, theirs in COUNTS.items()}


def seconds_of(command: Sequence[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare_set(name: str) -> tuple[list[list[str]], list[list[str]]]:
    records, schemas = read_set(name)
    models = {
        key: StructuredModel.from_json_schema(strictly_compared(one))
        for key, one in schemas.items()
    }
    speed = []
    for log in (records, records * 10):
        start = time.process_time()
        theirs = [stickler_counts(models[record["schema"]], record) for record in log]
        their_time = time.process_time() - start
        command = write_log(log)
        our_time = min(seconds_of(command) for _ in range(5))
        times = [f"{our_time * 1e3:.0f} ms", f"{their_time * 1e3:,.0f} ms"]
        speed.append([f"`{name}`", f"{len(log):,}", *times, f"{their_time / our_time:,.0f}x"])
    theirs = theirs[: len(records)]
    ours = [{kind: record["ours"][kind] for kind in COUNTS} for record in records]
    alike = sum(one == other for one, other in zip(ours, theirs, strict=True))
    totals = []
    for tool, counts in (("holdform", ours), ("stickler", theirs)):
        total = sum(map(collections.Counter, counts), collections.Counter[str]())
        totals.append([f"`{name}`, {tool}", f"{alike}", *(f"{total[kind]:,}" for kind in COUNTS)])
    return speed, totals


def compare_sizes() -> None:
    records = read_set("trials")[0] * 25
    rows = []
    for title, in_chains in (("Single attempts", False), ("Retry chains", True)):
        peaks = []
        for times in (1, 10):
            log = records * times
            if in_chains:
                log = [one | {"run_id": at, "attempt": 1} for at, one in enumerate(log)]
            peaks.append(f"{peak_megabytes(write_log(log)):.0f} MB")
        rows.append([title, f"{len(records):,}", *peaks])
    print_table(("Log", "Records", "Memory", "At ten times the size"), rows)


def run() -> None:
    if not (TEST_DATA / "extractions").exists():
        print("This part needs HOLDFORM_TEST_DATA.\n")
        return
    logging.getLogger("stickler").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = [compare_set(name) for name in SETS]
    titles = ("Set", "Responses", "holdform", "stickler", "Ratio")
    print_table(titles, [row for rows, _ in results for row in rows])
    print_table(
        ("Set", "Same counts", *map(str.title, COUNTS)),
        [row for _, rows in results for row in rows],
    )
    compare_sizes()
