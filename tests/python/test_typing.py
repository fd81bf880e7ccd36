import os
import subprocess
import sys
from pathlib import Path

USE = """
from typing import Any, assert_type
from dataclasses import dataclass
import holdform

@dataclass
class Invoice:
    total: int

assert_type(holdform.Schema(Invoice).check("").value, Invoice | None)
assert_type(holdform.check("", list[Invoice]).value, list[Invoice] | None)
assert_type(holdform.check("", holdform.Schema(Invoice)).value, Invoice | None)
assert_type(holdform.Schema({"type": "object"}), holdform.Schema[Any])
assert_type(holdform.Client("openai/m").extract(Invoice, ""), Invoice)
assert_type(holdform.analyze("calls.jsonl", schema=Invoice, by=["model"]), holdform.Report)

@dataclass
class Review:
    vendor: holdform.Grounded[str]
    notes: holdform.Free[list[int]] | None

review = holdform.Client("openai/m").extract(Review, source="")
assert_type(review.vendor, str)
assert_type(review.notes, list[int] | None)
assert_type(holdform.check("", Review, source="", doubts="warn").evidence[0].start, int)
assert_type(holdform.Client("openai/m").extract_many(Review, source=[""]), list[Review | Exception])

async def later(client: holdform.AsyncClient) -> None:
    assert_type(await client.extract(list[Invoice], ""), list[Invoice])
"""


def test_a_verdicts_value_has_the_schemas_type():
    root = Path(__file__).parents[2]
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "-c", USE]
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command,
        cwd=root,
        env=variables | {"MYPYPATH": str(root / "python")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
