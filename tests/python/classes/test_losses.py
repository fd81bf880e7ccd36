"""Data that Pydantic alone would accept and lose."""

import dataclasses
import json
import random
import uuid
from decimal import Decimal
from typing import Annotated, Any, TypedDict

import pytest
from pydantic import (
    AliasChoices,
    AliasPath,
    BaseModel,
    ConfigDict,
    Field,
    RootModel,
    model_validator,
)

import holdform
from holdform import check

LONG = "12345678901234567890.123456789"


class Account(BaseModel):
    balance: Decimal | None = Field(alias="Balance")
    rate: float = 0
    children: list["Account"] = []


@pytest.mark.parametrize(
    ("shape", "text", "expected"),
    [
        (Decimal, LONG, Decimal(LONG)),
        (Decimal, "1E-400", Decimal("1e-400")),
        (Annotated[Decimal, Field(strict=True)], LONG, Decimal(LONG)),
        (int | Decimal, LONG, Decimal(LONG)),
        (dict[str, list[Decimal]], f'{{"a": [{LONG}]}}', {"a": [Decimal(LONG)]}),
        (tuple[float, Decimal], f"[{LONG}, {LONG}]", (float(LONG), Decimal(LONG))),
        (tuple[Any, Decimal], f"[{LONG}, 1.5]", (float(LONG), Decimal("1.5"))),
        (tuple[float | str, Decimal], f'[{LONG}, "{LONG}"]', (float(LONG), Decimal(LONG))),
    ],
)
def test_a_decimal_keeps_its_value_and_other_numbers_their_type(shape, text, expected):
    verdict = check(text, shape)
    assert (verdict.outcome, repr(verdict.value)) == ("valid", repr(expected))


def test_a_decimal_keeps_its_value_at_any_depth_and_through_recovery():
    rng = random.Random(7)
    for _ in range(300):
        digits = (
            f"{rng.randrange(10 ** rng.randint(1, 24))}.{rng.randrange(10 ** rng.randint(1, 24))}"
        )
        text = f'{{"Balance": null, "children": [{{"Balance": {digits}, "rate": {digits},}}]}}'
        child = check(text, Account).value.children[0]
        assert (child.balance, child.rate) == (Decimal(digits), float(digits))


@pytest.mark.parametrize("digits", ["1.0000000000000000001", "1e400", "1e-99999999999999999999"])
def test_a_decimal_is_judged_by_the_digits_that_were_sent(digits):
    assert check(digits, Annotated[Decimal, Field(le=1)]).outcome == "invalid"


class Person(BaseModel):
    name: str | None = None
    age: int = 0
    id: uuid.UUID = Field(default_factory=uuid.uuid4)


@dataclasses.dataclass
class PlainPerson:
    name: str = ""


class PartialPerson(TypedDict, total=False):
    name: str


@pytest.mark.parametrize(
    "shape", [Person, PlainPerson, PartialPerson, Person | None, RootModel[Person]]
)
@pytest.mark.parametrize("inner", [{"name": "Ada"}, '{"name": "Ada"}'])
def test_a_class_that_needs_no_field_does_not_swallow_a_wrapper(shape, inner):
    verdict = check(json.dumps({"result": inner}), shape)
    assert (verdict.outcome, verdict.to_dict()["value"]) == ("recovered", {"name": "Ada"})
    assert "Ada" in repr(verdict.value)
    assert (verdict.findings[0].category, verdict.findings[0].hidden) == ("extra_wrapper", True)


@pytest.mark.parametrize(
    "value",
    [
        {"result": {"age": "old"}},
        {"result": [{"age": 3}, {"age": 4}]},
        {"why": "because", "result": {"age": 3}},
        {"error": {"name": "Timeout"}},
    ],
)
def test_a_wrapper_that_cannot_be_removed_is_named_in_the_feedback(value):
    verdict = check(json.dumps(value), Person)
    assert (verdict.outcome, verdict.cause) == ("invalid", "extra_wrapper")
    assert f'not under "{list(value)[-1]}"' in verdict.feedback
    report = holdform.analyze([{"response": value}], Person)
    assert report.to_dict()["total"]["cause"] == {"extra_wrapper": 1}
    assert "extra_wrapper" in report.to_text()


class Open(Person):
    model_config = ConfigDict(extra="allow")


class Reaching(BaseModel):
    name: str = Field("", validation_alias=AliasPath("result", "name"))


class Unwrapping(Person):
    @model_validator(mode="before")
    @classmethod
    def unwrap(cls, value):
        return value["result"]


@pytest.mark.parametrize("shape", [Open, Reaching, Unwrapping])
def test_a_class_that_reads_the_wrapper_keeps_the_last_word(shape):
    verdict = check('{"result": {"name": "Ada"}}', shape)
    assert verdict.outcome == "valid"
    assert "Ada" in repr(verdict.value)


@pytest.mark.parametrize(
    "text", ["{}", '{"name": "Ada", "Name": 1}', '{"age": 0, "friend": {"name": "Ada"}}']
)
def test_other_unknown_keys_are_ignored_as_the_class_says(text):
    assert check(text, Person).outcome == "valid"


def test_strict_neither_removes_a_wrapper_nor_swallows_it():
    verdict = check('{"result": {"name": "Ada"}}', PlainPerson, strict=True)
    assert (verdict.outcome, verdict.cause) == ("invalid", "extra_wrapper")


@pytest.mark.parametrize("shape", [Person, PlainPerson, PartialPerson, Person | None])
@pytest.mark.parametrize(
    ("value", "words"),
    [({"error": "cannot read"}, 'which are "name"'), ({"Name": "Ada"}, 'spelt "name"')],
)
def test_an_object_with_none_of_the_fields_is_not_all_defaults(shape, value, words):
    for outer, whole, path in [
        (shape, value, ""),
        (dict[str, list[shape]], {"a": [value]}, "/a/0"),
    ]:
        verdict = check(json.dumps(whole), outer)
        assert [(f.category, f.path) for f in verdict.findings] == [
            ("extra_field", f"{path}/{next(iter(value))}")
        ]
        assert words in verdict.feedback


class Contact(BaseModel):
    id: int
    first_name: str = Field("", alias="given")
    zip: str = Field("", validation_alias=AliasChoices("zip", "postcode"))


@pytest.mark.parametrize("key", ["first_name", "FirstName", "first name", "GIVEN"])
def test_a_near_miss_does_not_leave_its_field_at_the_default(key):
    assert 'spelt "given"' in check(json.dumps({"id": 1, key: "Ada"}), Contact).feedback


def test_a_near_miss_hides_no_other_fault():
    verdict = check('{"id": "x", "Given": "Ada"}', Contact)
    assert [f.category + f.path for f in verdict.findings] == [
        "type_mismatch/id",
        "extra_field/Given",
    ]


def test_two_names_of_one_field_must_agree():
    assert check('{"id": 1, "zip": "1", "postcode": "1"}', Contact).value.zip == "1"
    [finding] = check('{"id": 1, "zip": "1", "postcode": "2"}', Contact).findings
    assert (finding.category, finding.path) == ("duplicate_key", "/postcode")


def test_a_member_that_needs_no_field_does_not_take_anothers_failure():
    assert not check('{"id": "x"}', Contact | PlainPerson).ok


def test_an_echo_is_not_also_called_a_wrapper():
    verdict = check(json.dumps(Person.model_json_schema()), Person)
    assert [finding.category for finding in verdict.findings] == ["schema_mirroring"]


class NotFound(BaseModel):
    pass


class Guest(BaseModel):
    name: str
    age: int


@pytest.mark.parametrize("text", ['{"name": "Ada", "age": "old"}', '{"name": "Ada"}', '{"a": 1}'])
def test_a_faulty_answer_does_not_become_a_class_without_fields(text):
    assert not check(text, Guest | NotFound).ok
    assert check("{}", Guest | NotFound).value == NotFound()


class Lowered(BaseModel):
    first_name: str = ""

    @model_validator(mode="before")
    @classmethod
    def lower_keys(cls, data):
        return {key.lower(): value for key, value in data.items()}


@pytest.mark.parametrize("text", ['{"FirstName": "Ada"}', '{"result": [1]}', "42"])
def test_a_validator_that_counts_on_a_dict_does_not_cost_the_retry(text):
    assert check(text, Lowered).outcome == "invalid"


def test_a_validator_that_counts_on_a_dict_does_not_cost_the_recovery():
    assert check('[{"first_name": "Ada"}]', Lowered).value == Lowered(first_name="Ada")


def test_a_fault_in_a_validator_that_got_its_dict_propagates():
    class Faulty(BaseModel):
        @model_validator(mode="before")
        @classmethod
        def misspelt(cls, data):
            return data.itemz()

    with pytest.raises(AttributeError, match="itemz"):
        check(" {}", Faulty)


class Filled(BaseModel):
    name: str | None = None
    tags: list[str] = []

    @model_validator(mode="before")
    @classmethod
    def fill(cls, data):
        return {"name": data.get("title"), "tags": [], **data}


def test_empty_values_that_a_validator_fills_in_are_no_answer():
    assert check('{"error": "cannot read"}', Filled).cause == "extra_field"
    assert check('{"Name": "Ada", "tags": ["a"]}', Filled).cause == "extra_field"
    assert check('{"title": "Ada"}', Filled).value == Filled(name="Ada")
    assert check('{"title": null}', Filled).value == Filled()
    assert check('{"note": "none", "tags": []}', Filled).value == Filled()


class Profile(BaseModel):
    first_name: str = ""
    strasse: str = ""
    größe: int = 0


def test_the_screen_passes_unknown_keys_only_where_no_guard_would_object():
    keys = ["first_name", "First Name", "FIRST-NAME", "Straße", "strasse", "GRÖSSE", "note", ""]
    schema, choose = holdform.Schema(Profile), random.Random(1)
    for _ in range(300):
        text = json.dumps(dict.fromkeys(choose.sample(keys, choose.randint(0, 3)), "a"))
        _, objections = schema._judge.review(text.encode(), None, True)
        assert schema.check(text, strict=True).ok == (not objections), text


def test_an_unrelated_key_needs_no_guards():
    schema = holdform.Schema(Profile)
    assert schema.check('{"note": 1, "first_name": "Ada"}').value == Profile(first_name="Ada")
    assert "_guarded" not in vars(schema._judge)
