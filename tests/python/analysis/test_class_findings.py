"""What a class objects to, in the advice and in the audit of retries."""

import json

import pytest
from pydantic import BaseModel, field_validator, model_validator

import holdform


class Stay(BaseModel):
    city: str
    start: int = 1
    end: int = 2

    @field_validator("city")
    @classmethod
    def is_capitalised(cls, city):
        if city.islower():
            raise ValueError("must be capitalised")
        return city

    @model_validator(mode="after")
    def is_in_order(self):
        if self.end < self.start:
            raise ValueError("the stay ends before it starts")
        return self


LOWER, BACKWARDS = {"city": "oslo"}, {"city": "Oslo", "end": 0}


def evidence(values):
    report = holdform.analyze([{"response": value} for value in values], Stay, by=None)
    (advice,) = report.to_dict()["advice"]
    assert (advice["kind"], advice["saved"]) == ("rules", len(values))
    return advice["evidence"]


def test_advice_gathers_one_objection_over_the_values_that_were_sent():
    assert evidence([LOWER, LOWER, {"city": "rome"}]) == [
        '3 attempts at /city: must be capitalised: "oslo" (2), "rome"'
    ]


def test_advice_gives_a_model_validators_words_without_the_whole_value():
    (line,) = evidence([BACKWARDS, BACKWARDS])
    assert line.endswith("the stay ends before it starts")


@pytest.mark.parametrize(
    ("value", "feedback", "incomplete"),
    [
        (LOWER, holdform.check(LOWER, Stay).feedback, 0),
        (LOWER, "city\n  Value error, must be capitalised", 0),
        (LOWER, "Try again.", 1),
        (BACKWARDS, holdform.check(BACKWARDS, Stay).feedback, 0),
        (BACKWARDS, "Value error, the stay ends before it starts", 0),
        (BACKWARDS, "Try again.", 1),
    ],
)
def test_the_audit_knows_whether_feedback_told_of_a_validator(value, feedback, incomplete):
    records = [
        {"run_id": "r", "attempt": 1, "response": json.dumps(value), "feedback": feedback},
        {"run_id": "r", "attempt": 2, "response": '{"city": "Oslo"}'},
    ]
    retries = holdform.analyze(records, Stay).to_dict()["retries"]
    assert (retries["messages"], retries["messages_incomplete"]) == (1, incomplete)
