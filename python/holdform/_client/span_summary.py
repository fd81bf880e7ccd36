"""What `analyze` needs to count an answer, with no word of the prompt or of the answer."""

from __future__ import annotations

import re
from typing import Any

from holdform import _core

_OF_THE_LINE = (
    "run_id",
    "model",
    "schema",
    "attempt",
    "outcome",
    "mode",
    "opinion",
    "usage",
    "time",
)
_OF_A_FINDING = ("category", "recovered", "hidden", "warning")


def _path_in_schema(path: str, names: set[str]) -> str:
    """Any other key is the model's own, and even a number may be the key of a map."""
    steps = path.split("/")[1:]
    return "".join(
        f"/{step if step in names else '0' if step.isdigit() else '*'}" for step in steps
    )


def summary_without_content(
    line: dict[str, Any], report: dict[str, Any], schema: _core.Schema | None
) -> dict[str, Any]:
    """`line` is the answer's in the journal, and `report` is its verdict."""
    findings = report["findings"]
    names = set(re.findall(r'"([^"]*)"\s*:', schema.source())) if findings and schema else set()
    summary = {name: line[name] for name in _OF_THE_LINE if name in line}
    if "feedback" in line:
        summary["feedback"] = "not recorded"
    summary["findings"] = [
        {name: each[name] for name in _OF_A_FINDING if each.get(name)}
        | {"path": _path_in_schema(each["path"], names)}
        for each in findings
    ]
    return summary
