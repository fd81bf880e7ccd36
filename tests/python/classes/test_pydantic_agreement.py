"""Pydantic itself is the oracle: nothing is accepted that the class refuses, and what it reads
honestly is accepted. test_conversions.py has what it would make up."""

import datetime
import enum
import ipaddress
import json
import re
import uuid
from decimal import Decimal
from typing import Annotated, Literal

import pydantic
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

import holdform


class Numbers(BaseModel):
    i: int = 0
    m: float = Field(0, multiple_of=0.01)
    g: float = Field(1, gt=0, lt=100)
    s: pydantic.StrictInt = 0
    f: float = 0
    b: bool = False


class Containers(BaseModel):
    t: tuple[int, str] = (1, "a")
    s: set[str] = set()


class Cat(BaseModel):
    kind: Literal["cat"] = "cat"
    lives: int = 9


class Dog(BaseModel):
    kind: Literal["dog"] = "dog"
    bark: str


class Tagged(BaseModel):
    pet: Cat | Dog = Field(discriminator="kind")


class Untagged(BaseModel):
    pet: Cat | Dog | list[int] | None


class Color(str, enum.Enum):  # noqa: UP042
    RED = "red"
    GREEN = "green"


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 2


class Dicts(BaseModel):
    b: dict[int, str] = {}
    c: dict[Color, float] = {}
    d: dict[Annotated[str, StringConstraints(pattern="^k_")], int] = {}


class Aliases(BaseModel):
    model_config = ConfigDict(extra="forbid", populate_by_name=True)
    first_name: str = Field(alias="firstName")
    zip: str = Field("", validation_alias=AliasChoices("zip", "postcode"))


class Enums(BaseModel):
    c: Color = Color.RED
    l: Level = Level.LOW  # noqa: E741


class Defaults(BaseModel):
    b: int | None
    c: str = "KRW"


class Formats(BaseModel):
    t: datetime.datetime | None = None
    d: datetime.date | None = None
    du: datetime.timedelta | None = None
    u: uuid.UUID | None = None
    e: pydantic.EmailStr | None = None
    h: pydantic.HttpUrl | None = None
    ip: ipaddress.IPv4Address | None = None


class Regexes(BaseModel):
    dg: str = Field("1", pattern=r"^\d+$")
    w: str = Field("a", pattern=r"^\w+$")
    ci: str = Field("abc", pattern=re.compile("^abc$", re.IGNORECASE))


def stripped(value):
    return value.strip() if isinstance(value, str) else value


class Transforms(BaseModel):
    s: Annotated[str, StringConstraints(strip_whitespace=True, max_length=3)] = ""
    n: Annotated[str, Field(max_length=3), BeforeValidator(stripped)] = ""
    j: pydantic.Json[list[int]] | None = None
    g: Annotated[int, BeforeValidator(stripped), Field(gt=0)] = 1
    o: Annotated[int | float, Field(gt=0)] = 1


class Line(BaseModel):
    name: str
    qty: int = Field(gt=0)
    price: Decimal = Field(decimal_places=2)


class Invoice(BaseModel):
    lines: list[Line] = Field(min_length=1)
    total: Decimal

    @pydantic.model_validator(mode="after")
    def adds_up(self):
        if sum(line.qty * line.price for line in self.lines) != self.total:
            raise ValueError("the total must be the sum of the lines")
        return self


class Answer(BaseModel):
    answer: str = Field(max_length=400)


def invoice(price, total):
    return {"lines": [{"name": "a", "qty": 1, "price": price}], "total": total}


# Each kind of place where Pydantic and its own JSON Schema may differ, with the findings.
KINDS = [
    (Numbers, {"i": "3"}, ""),
    (Numbers, {"i": 3.0}, ""),
    (Numbers, {"s": 3.0}, "type_mismatch/s"),
    (Numbers, {"b": "yes"}, ""),
    (Numbers, {"f": "3,200"}, "type_mismatch/f"),
    (Numbers, {"m": 0.07}, ""),
    (Numbers, {"m": 19.99}, ""),
    (Containers, {"s": ["a", "a"]}, ""),
    (Tagged, {"pet": {"lives": 1}}, "union_mismatch/pet"),
    (Tagged, {"pet": {"bark": "w"}}, "union_mismatch/pet"),
    (Dicts, {"b": {"x": "y"}}, "type_mismatch/b/x"),
    (Dicts, {"d": {"zz": 1}}, "regex_pattern/d/zz"),
    (Aliases, {"first_name": "a"}, ""),
    (Aliases, {"firstName": "a", "postcode": "1"}, ""),
    (Enums, {"l": "1"}, ""),
    (Enums, {"c": "RED"}, "enum_violation/c"),
    (Defaults, {"b": None, "c": None}, "type_mismatch/c"),
    (Defaults, {}, "missing_field/b"),
    (Formats, {"t": "2026-01-01T10:00:00"}, ""),
    (Formats, {"t": "2026-01-01"}, ""),
    (Formats, {"d": "2026-02-30"}, "string_format/d"),
    (Formats, {"d": "2026-01-01T00:00:00"}, ""),
    (Formats, {"u": "1" * 32}, ""),
    (Formats, {"h": "ftp://a.example"}, "string_format/h"),
    (Formats, {"e": "A <a@example.com>"}, ""),
    (Regexes, {"dg": "١٢"}, ""),
    (Regexes, {"dg": "12\n"}, "regex_pattern/dg"),
    (Regexes, {"w": "한글"}, ""),
    (Regexes, {"ci": "ABC"}, ""),
    (Transforms, {"s": " abc "}, ""),
    (Transforms, {"n": " abc "}, ""),
    (Transforms, {"j": "oops"}, "string_format/j"),
    (Transforms, {"g": -1}, "range_bound/g"),
    (Transforms, {"o": -1}, "range_bound/o"),
    (Invoice, invoice(1, 2), "rule_violation"),
    (Invoice, invoice(1.234, 1.234), "other_constraint/lines/0/price"),
    (Invoice, invoice("1e2", "1e2"), ""),
    (Invoice, invoice(1, "abc"), "type_mismatch/total"),
    (Answer, {"answer": "😀" * 400}, ""),
    (Formats, {"e": "nobody"}, "string_format/e"),
    (Formats, {"ip": "1.2.3"}, "string_format/ip"),
    (Containers, {"t": [1]}, "item_count/t"),
    (Dicts, {"c": {"blue": 1}}, "enum_violation/c/blue"),
    (Aliases, {"first_name": 1, "a/b": 1}, "type_mismatch/first_name extra_field/a~1b"),
    (Tagged, {"pet": {"kind": "cat", "lives": "x", "cat": {}}}, "type_mismatch/pet/lives"),
    (Untagged, {"pet": {"kind": "dog"}}, "missing_field/pet/bark"),
    (Untagged, {"pet": [1, "x"]}, "type_mismatch/pet/1"),
]


def oracle(model, text):
    try:
        return model.model_validate_json(text)
    except pydantic.ValidationError:
        return None


def faults(verdict):
    return " ".join(f.category + f.path for f in verdict.findings if not f.recovered)


@pytest.mark.parametrize(("model", "value", "expected"), KINDS, ids=lambda p: str(p)[:40])
def test_the_class_has_the_last_word(model, value, expected):
    text = json.dumps(value)
    instance = oracle(model, text)
    assert (instance is None) == bool(expected)

    for response, outcome in ((text, "valid"), (f"Here:\n```json\n{text}\n```", "recovered")):
        verdict = holdform.check(response, model)
        assert verdict.outcome == ("invalid" if expected else outcome)
        assert repr(verdict.value) == repr(instance)
        assert faults(verdict) == expected


MODELS = list(dict.fromkeys(model for model, _, _ in KINDS))
KEYS = st.sampled_from(["kind", "lives", "bark", "Cat", "int", "[key]", "red", "1", "k_", "qty"])
SCALARS = (
    st.sampled_from([None, True, 0, 3, -1, 2.5, "3", "cat", "dog", "red", "[1]", "2026-01-01", ""])
    | st.text(max_size=4)
    | st.integers()
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)
)


@settings(max_examples=600, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_any_value_gets_pydantics_verdict_or_a_lossless_recovery(data):
    model = data.draw(st.sampled_from(MODELS))
    names = st.sampled_from([field.alias or name for name, field in model.model_fields.items()])
    text = json.dumps(data.draw(st.dictionaries(names, VALUES, max_size=2)))
    instance = oracle(model, text)
    plain = holdform.check(text, model, strict=True)
    if instance is not None and not plain.ok:
        # The class would have made a value up: out of one that its schema forbids, or of defaults.
        is_off_schema = not holdform.check(text, model.model_json_schema(), strict=True).ok
        # A Dog with a fault is reported as such, where Pydantic gives a Cat of defaults.
        is_blank_cat = (
            isinstance(pet := getattr(instance, "pet", None), Cat) and not pet.model_fields_set
        )
        assert is_off_schema or is_blank_cat or plain.cause in ("extra_field", "extra_wrapper")
        instance = None

    assert repr(plain.value) == repr(instance)
    verdict = holdform.check(text, model)
    assert (verdict.outcome == "valid") == (instance is not None)
    if verdict.ok:
        assert repr(verdict.value) == repr(oracle(model, json.dumps(verdict.to_dict()["value"])))
    else:
        assert faults(verdict)
        for finding in verdict.findings:
            assert finding.recovered or finding.message in verdict.feedback
