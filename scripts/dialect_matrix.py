#!/usr/bin/env python3
"""Prints docs/schemas/dialects.md with a matrix made from the tables; --write saves it."""

import json
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/schemas/dialects.md"
START, END = "<!-- matrix: scripts/dialect_matrix.py --write -->\n", "<!-- end of matrix -->\n"
MARKS = {"enforced": "yes", "unenforced": "ignored", "rejected": "**no**"}

Table = dict[str, Any]


def row(cells: list[str]) -> str:
    return "| " + " | ".join(cells) + " |\n"


def heading(first: str, tables: list[Table]) -> str:
    dates = row(["As of", *(table["date"] for table in tables)])
    return (
        row([first, *(table["name"] for table in tables)])
        + "|---" * (len(tables) + 1)
        + "|\n"
        + dates
    )


def keyword_rows(tables: list[Table]) -> str:
    listed = [
        {name: group["support"] for group in table["keywords"] for name in group["names"]}
        for table in tables
    ]
    alike: dict[tuple[str, ...], list[str]] = {}
    for name in dict.fromkeys(name for names in listed for name in names if name != "*"):
        alike.setdefault(tuple(names.get(name, names["*"]) for names in listed), []).append(
            f"`{name}`"
        )
    alike.setdefault(tuple(names["*"] for names in listed), []).append("any other")
    return "".join(
        row([", ".join(names), *(MARKS[support] for support in supports)])
        for supports, names in alike.items()
    )


def rule_cell(table: Table, rule: str) -> str:
    value = table["rules"].get(rule, {"value": []})["value"]
    if isinstance(value, list):
        return ", ".join(f"`{item}`" for item in value)
    return f"`{value}`" if isinstance(value, str) else json.dumps(value)


def rule_rows(tables: list[Table]) -> str:
    rules = sorted({rule for table in tables for rule in table["rules"]})
    return "".join(
        row([f"`{rule}`", *(rule_cell(table, rule) for table in tables)]) for rule in rules
    )


def page() -> str:
    tables = [json.loads(path.read_text()) for path in sorted(ROOT.glob("dialects/*.json"))]
    uses = "".join(f"- `{table['name']}`: {table['title']}\n" for table in tables)
    keywords = heading("Keyword", tables) + keyword_rows(tables)
    rules = heading("Rule", tables) + rule_rows(tables)
    before, rest = PAGE.read_text().split(START)
    return f"{before}{START}\n{uses}\n{keywords}\n{rules}\n{END}{rest.split(END)[1]}"


if __name__ == "__main__":
    if sys.argv[1:] == ["--write"]:
        PAGE.write_text(page())
    else:
        sys.stdout.write(page())
