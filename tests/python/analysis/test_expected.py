"""`expected=`."""

import dataclasses
import datetime
import json
import pickle
from decimal import Decimal

import pydantic
import pytest

import holdform


class Bill(pydantic.BaseModel):
    total: Decimal = pydantic.Field(json_schema_extra={"x-compare": {"tolerance": 0.01}})
    due: datetime.date = pydantic.Field(alias="dueDate")
    note: str | None = None

    @pydantic.computed_field
    def doubled(self) -> Decimal:
        return 2 * self.total


@dataclasses.dataclass
class PlainBill:
    total: float
    dueDate: datetime.date  # noqa: N815
    note: str | None = None


DAY = datetime.date(2024, 3, 4)
GOLD = {"total": 9.99, "dueDate": "2024-03-04", "note": None}
LOG = [{"id": 2, "response": json.dumps(GOLD | {"total": 10, "note": "made up"})}]
SCORES = {"right": 2, "wrong": 0, "missed": 0, "invented": 1, "perfect": 0}


@pytest.mark.parametrize(
    "expected",
    [
        {"2": GOLD},
        {2: Bill(total="9.99", dueDate=DAY)},
        {2: PlainBill(9.99, DAY)},
        [{"id": 2, "expected": Bill(total="9.99", dueDate=DAY)}],
        [{"id": 2, "total": 9.99, "dueDate": DAY, "note": float("nan")}],
    ],
)
def test_right_answers_are_a_mapping_or_rows(expected):
    report = holdform.analyze(LOG, Bill, expected=expected)
    assert report.to_dict()["total"]["accuracy"] == SCORES
    assert report.rows()[0]["invented"] == 1
    assert report.rows("accuracy")[0]["field"] == "/note"


def test_compare_takes_a_path(tmp_path):
    (tmp_path / "gold.jsonl").write_text(json.dumps({"id": 2, "expected": GOLD}))
    found = holdform.compare(LOG, {"type": "array"}, Bill, expected=tmp_path / "gold.jsonl")
    assert (found.rows()[0]["before_missed"], found.rows()[0]["after_right"]) == (2, 2)


def test_a_chain_ends_in_a_later_report():
    lines = [
        {"id": 1, "run_id": "r", "attempt": attempt, "response": json.dumps({"n": attempt})}
        for attempt in (1, 2)
    ]
    options = {"schema": {"type": "object"}, "expected": {1: {"n": 2}}}
    first, second = (holdform.analyze([line], **options) for line in lines)
    merged = pickle.loads(pickle.dumps(second)).merge(first)
    assert first.to_dict()["total"]["accuracy"]["wrong"] == 1
    assert merged.to_dict()["total"] == holdform.analyze(lines, **options).to_dict()["total"]
    assert merged.to_dict()["total"]["accuracy"]["wrong"] == 0


def test_ids_that_do_not_join_are_reported():
    with pytest.warns(holdform.LogWarning, match='1 right answer had no record: id "3"'):
        holdform.analyze(LOG, Bill, expected={2: GOLD, 3: GOLD})
    with pytest.raises(ValueError, match="no record has a right answer"):
        holdform.analyze(LOG, Bill, expected={3: GOLD})
