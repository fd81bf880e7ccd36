"""Validators, recovery and rules when a Python type is the schema."""

import dataclasses
import json
import re
from typing import Annotated, Literal, TypedDict

import pytest
from pydantic import (
    AfterValidator,
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

import holdform
from holdform import check


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid")
    item: str = Field(max_length=5)
    qty: int = Field(ge=1)

    @field_validator("item")
    @classmethod
    def is_stocked(cls, item, info):
        if info.context is not None:
            info.context["calls"].append(item)
        if item == "boom":
            raise KeyError(item)
        if item == "gold":
            raise ValueError("is not in stock")
        return item


@dataclasses.dataclass
class Point:
    x: int
    y: int = 0


class Note(TypedDict, total=False):
    replies: "list[Note]"


class Page(TypedDict):
    number: int
    note: Note | None


BOLT = '{"item": "bolt", "qty": 2}'


def summary(verdict):
    return [verdict.outcome, *(f.category + f.path for f in verdict.findings)]


@pytest.mark.parametrize(
    ("target", "text", "value"),
    [
        (Part, BOLT, Part(item="bolt", qty=2)),
        (Point, '{"x": "1"}', Point(1)),
        (
            Page,
            '{"number": "1", "note": {"replies": [{}]}}',
            {"number": 1, "note": {"replies": [{}]}},
        ),
        (list[Page], '[{"number": 1, "note": null}]', [{"number": 1, "note": None}]),
        (list[Point], '[{"x": 1}]', [Point(1)]),
        (Part | Point, '{"x": 1}', Point(1)),
        (Part | None, "null", None),
        (Literal["a", "b"], '"b"', "b"),
    ],
)
def test_any_type_gives_its_own_instances(target, text, value):
    verdict = check(text, target)
    assert (verdict.outcome, verdict.value, bool(verdict)) == ("valid", value, True)


def test_a_typed_dict_requires_its_keys():
    assert summary(check('{"note": {}}', Page)) == ["invalid", "missing_field/number"]


def test_the_order_of_a_union_survives_the_cache():
    assert type(check('"1"', int | float).value) is int
    assert type(check('"1"', float | int).value) is float


def test_a_validator_becomes_a_finding_and_reaches_the_feedback():
    text = '```json\n[{"item": "gold", "qty": 0}]\n```'
    verdict = check(text, list[Part])

    _, rule, bound = verdict.findings
    assert (rule.category, rule.path, rule.hidden) == ("rule_violation", "/0/item", True)
    assert text[slice(*rule.span)] == '"gold"'
    assert (bound.category, bound.keyword, bound.limit, bound.actual) == (
        "range_bound",
        "minimum",
        1,
        0,
    )
    assert (verdict.primary, verdict.cause) == ("markdown_wrap", "rule_violation")
    assert '/0/item: is not in stock; got "gold"' in verdict.feedback


def test_a_custom_error_is_a_rule_and_stays_on_one_line():
    def refuse(value):
        raise PydanticCustomError("vehicle_type", "no\n\x1b[2J")

    [finding] = check("1", Annotated[int, AfterValidator(refuse)]).findings
    assert finding.category == "rule_violation"
    assert finding.message.isprintable()


@pytest.mark.parametrize("text", [BOLT, f"It is {BOLT}, as [1] says.", f"{BOLT}\n{BOLT}"])
def test_a_validator_runs_once_with_the_context(text):
    context = {"calls": []}
    assert check(text, Part, context=context).ok
    assert context["calls"] == ["bolt"]


@pytest.mark.parametrize("padding", ["", " " * 100_000])
def test_another_exception_propagates_and_harms_nothing(padding):
    with pytest.raises(KeyError, match="boom"):
        check('{"item": "boom", "qty": 1}' + padding, Part)
    assert check(BOLT + padding, Part).outcome == "valid"


def test_a_validator_may_call_check():
    inner = Annotated[str, AfterValidator(lambda text: check(text, Part).value)]
    assert check(json.dumps([f"```\n{BOLT}\n```"]), list[inner]).value == [Part(item="bolt", qty=2)]


def test_a_citation_in_prose_never_reaches_a_validator():
    class Lowered(BaseModel):
        name: str

        @model_validator(mode="before")
        @classmethod
        def lower_keys(cls, data):
            return {key.lower(): value for key, value in data.items()}

    assert check('As [1] says: {"NAME": "a"}', Lowered).value == Lowered(name="a")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (BOLT[:-1], "truncated"),
        ('{"item": "bolt", "qty": 1, "qty": 2}', "duplicate_key"),
        (BOLT + '\n{"item": "nut", "qty": 2}', "multiple_values"),
        (r'{"item": "\d\new", "qty": 1}', "parse_error"),
        (r'{"item": "\ud800", "qty": 1}', "parse_error"),
    ],
)
def test_what_recovery_refuses_stays_refused(text, cause):
    verdict = check(text, Part)
    assert (verdict.value, verdict.cause) == (None, cause)


def test_an_echo_is_refused_though_the_class_would_take_it():
    class Loose(BaseModel):
        name: str = ""

    assert check(json.dumps(Loose.model_json_schema()), Loose).cause == "schema_mirroring"


@pytest.mark.parametrize(
    ("target", "text", "expected"),
    [
        (list[int], '["3"]', ["valid"]),
        (list[StrictInt], '["3"]', ["recovered", "type_mismatch/0"]),
        (list[Part], json.dumps([BOLT]), ["recovered", "stringified_json/0"]),
        (Part, f'{{"result": {BOLT}}}', ["recovered", "extra_wrapper"]),
        (Annotated[list[int], BeforeValidator(json.loads)], '"[1]"', ["valid"]),
        (Part, '{"item": "hexbolt", "qty": "2"}', ["invalid", "length_bound/item"]),
        (Part | Point, '{"item": "gold", "qty": 1}', ["invalid", "rule_violation/item"]),
    ],
)
def test_recovery_mends_only_what_the_class_objects_to(target, text, expected):
    assert summary(check(text, target)) == expected


def test_opted_in_recoveries_work_with_a_class():
    verdict = check('{"item": "bolt", "qty": 2, "x": 1}', Part, accept=["extra-fields"])
    assert verdict.value == Part(item="bolt", qty=2)
    assert check('"A"', Literal["a", "b"], accept="enum_case").value == "a"
    assert check('{"x": 1, "y": null}', Point, accept="null-as-absent").value == Point(1)


def test_paths_are_the_keys_that_the_model_wrote():
    class Named(BaseModel):
        model_config = ConfigDict(loc_by_alias=False)
        unit_price: int = Field(alias="unitPrice")
        part_name: str = Field(alias="partName")

    class Nested(BaseModel):
        first: int = Field(validation_alias=AliasPath("all", 0))

    assert summary(check('{"unitPrice": "x"}', Named)) == [
        "invalid",
        "missing_field/partName",
        "type_mismatch/unitPrice",
    ]
    assert summary(check('{"all": ["x"]}', Nested)) == ["invalid", "type_mismatch/all/0"]


class Counted(BaseModel):
    model_config = ConfigDict(
        json_schema_extra={"x-rules": [{"rule": "size(self.facts) == self.count"}]}
    )
    facts: list[str]
    count: int
    sure: bool = True


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"count": 1, "sure": "yes"}, None),
        ({"count": "1"}, None),
        ({"count": 2}, "rule_violation"),
        ({"count": "2"}, "rule_violation"),
        ({"count": "2_0"}, "type_mismatch"),
    ],
)
def test_no_coercion_slips_past_a_rule(fields, cause):
    assert check(json.dumps({"facts": ["a"], **fields}), Counted).cause == cause


def test_a_rule_that_does_not_load_is_an_error():
    with pytest.raises(holdform.SchemaError, match="x-rules"):
        holdform.Schema(Annotated[int, Field(json_schema_extra={"x-rules": [{"rule": "1 +"}]})])


def test_a_pattern_that_only_python_reads_is_still_enforced():
    pattern = re.compile(r"^(<)?a(?(1)>)$")

    class Tag(BaseModel):
        tag: str = Field(pattern=pattern)
        others: dict[Annotated[str, Field(pattern=pattern)], int] = {}
        most: float = float("inf")

    assert check('{"tag": "<a>"}', Tag).outcome == "valid"
    assert summary(check('{"tag": "<a"}', Tag)) == ["invalid", "regex_pattern/tag"]


def test_feedback_does_not_blame_a_letter_that_the_class_allows():
    word = Annotated[str, Field(pattern=r"^\w{1,3}$")]
    assert check('"abcd"', word).findings[0].causes == ("too_long",)
    assert summary(check('"한글한글"', word)) == ["invalid", "regex_pattern"]
    assert "not allowed" not in check('"한글한글"', word).feedback


def test_a_wrong_choice_in_one_field_does_not_rule_its_branch_out():
    class Task(BaseModel):
        priority: Literal["low", "high"]

    verdict = check('{"priority": "urgent"}', Point | Task)
    assert summary(verdict) == ["invalid", "enum_violation/priority"]


def test_many_faults_are_all_placed():
    verdict = check(json.dumps([{"item": "gold", "qty": 1}] * 20_000), list[Part])
    assert [f.path for f in verdict.findings] == [f"/{n}/item" for n in range(20_000)]
