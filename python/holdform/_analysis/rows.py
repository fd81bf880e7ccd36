"""A report as flat rows. All rows have the same columns, and each column has one type."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

Row = dict[str, Any]
Json = Mapping[str, Any]


def group_rows(report: Json) -> list[Row]:
    total = report["total"]
    categories = dict.fromkeys([*total["primary"], *total["cause"], *total["any"]])
    rows = []
    for group in report["groups"]:
        row = {"attempts": group["attempts"], **group["outcomes"], **_rates("", group)}
        if "first_attempt" in total:
            first = group.get("first_attempt", {})
            row |= {"first_attempts": first.get("attempts", 0), **_rates("first_", first)}
        row |= {f"fenced_{kind}": group["fenced"][kind] for kind in ("pure_formatting", "compound")}
        row |= _accuracy("", group)
        for name in categories:
            row |= {f"{kind}_{name}": group[kind].get(name, 0) for kind in ("primary", "cause")}
        if "money" in total:
            row |= _spend("spent", group, "spent") | _spend("lost", group, "lost")
        rows.append(row)
    return _with_keys(rows, report["groups"])


def shift_rows(comparison: Json) -> list[Row]:
    rows = [
        {count: shift[count] for count in ("records", "fixed", "broken")}
        | _rates("before_", shift["before"])
        | _rates("after_", shift["after"])
        | _accuracy("before_", shift["before"])
        | _accuracy("after_", shift["after"])
        | (_losses(shift) if "money" in comparison["before"] else {})
        for shift in comparison["groups"]
    ]
    return _with_keys(rows, comparison["groups"])


def field_rows(fields: Sequence[Json]) -> list[Row]:
    return [
        {name: _text(field[name]) for name in ("schema", "field", "category")}
        | {name: field[name] for name in ("attempts", "unrecovered")}
        for field in fields
    ]


def accuracy_rows(report: Json) -> list[Row]:
    return [
        {name: _text(field[name]) for name in ("schema", "field")}
        | {name: field[name] for name in ("right", "wrong", "missed", "invented")}
        | _rates("", field, ("accuracy",))
        for field in report.get("field_accuracy", ())
    ]


def _accuracy(prefix: str, group: Json) -> Row:
    if "accuracy" not in group:
        return {}
    counts = {"scored": group["scored"], **group["accuracy"]}
    # A group with nothing to score has no rate, which is not a rate of 0.
    rates = _rates(prefix, group if group["scored"] else {}, ("accuracy", "perfect"))
    return {prefix + name: count for name, count in counts.items()} | rates


def _rates(prefix: str, group: Json, names: Sequence[str] = ("failure", "residual")) -> Row:
    row: Row = {}
    for name in names:
        rate = group.get(f"{name}_rate", {})
        for column, part in (("rate", "value"), ("low", "low"), ("high", "high")):
            row[f"{prefix}{name}_{column}"] = float(rate.get(part, math.nan))
        row[f"{prefix}{name}_method"] = rate.get("method", "")
    return row


def _spend(title: str, group: Json, part: str) -> Row:
    spend = group.get("money", {}).get(part, {})
    return {
        f"{title}_{name}": math.nan if spend.get(name) is None else float(spend[name])
        for name in ("input_tokens", "output_tokens", "cost")
    }


def _losses(shift: Json) -> Row:
    return _spend("before_lost", shift["before"], "lost") | _spend(
        "after_lost", shift["after"], "lost"
    )


def _with_keys(rows: list[Row], groups: Sequence[Json]) -> list[Row]:
    columns = {
        f"key_{name}" if name in rows[0] else name: _of_one_type([g["key"][name] for g in groups])
        for name in groups[0]["key"]
    }
    return [
        {name: cells[at] for name, cells in columns.items()} | row for at, row in enumerate(rows)
    ]


def _of_one_type(values: list[Any]) -> list[Any]:
    """Polars takes a column's type from its first rows, and refuses a later value of another."""
    kinds = {type(value) for value in values}
    if kinds == {bool} or (kinds == {int} and all(abs(value) < 2**63 for value in values)):
        return values
    if kinds <= {int, float} and all(abs(value) < 2**53 for value in values):
        return [float(value) for value in values]
    return [_text(value) for value in values]


def _text(value: object) -> str:
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
    return value.encode(errors="backslashreplace").decode()
