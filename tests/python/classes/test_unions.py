"""Members of a union that one answer could fit alike."""

import dataclasses
import json
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, Field, create_model, field_validator
from typing_extensions import TypeAliasType, TypedDict

import holdform
from holdform import check


class Cat(BaseModel):
    name: str


class Dog(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str


@dataclasses.dataclass
class Fish:
    name: str


class Bird(TypedDict):
    name: str


class Home(BaseModel):
    pets: list[Cat | Dog | None]


@pytest.mark.parametrize("pet", [Cat(name="Bo"), Dog(name="Bo"), Fish("Bo")])
@pytest.mark.parametrize("shape", [Cat | Dog | Fish, TypeAliasType("Pet", Cat | Dog) | Fish | int])
def test_the_model_can_choose_each_member(shape, pet):
    name = type(pet).__name__
    offered = holdform.Schema(shape).json_schema["$defs"][name]
    assert list(offered["properties"]) == offered["required"] == ["type", "name"]
    assert offered["properties"]["type"]["const"] == name
    verdict = check(json.dumps({"type": name, "name": "Bo"}), shape)
    assert (verdict.outcome, verdict.value) == ("valid", pet)


@pytest.mark.parametrize(
    ("shape", "text", "path"),
    [
        (Cat | Dog, '{"name": "Bo"}', ""),
        (Bird | Fish, '{"name": "Bo"}', ""),
        (Home, '{"pets": [null, {"name": "Bo"}]}', "/pets/1"),
        (list[Cat] | list[Dog], '[{"name": "Bo"}]', ""),
    ],
)
def test_an_ambiguous_answer_is_asked_for_the_tag(shape, text, path):
    verdict = check(text, shape)
    assert [(f.category, f.path) for f in verdict.findings] == [("union_mismatch", path)]
    assert '"type"' in verdict.feedback
    assert check(text.replace('{"name"', '{"type": "Dog", "name"'), shape).ok == (
        shape != Bird | Fish
    )


def test_faults_are_those_of_the_member_that_the_tag_names():
    verdict = check('{"type": "Dog", "name": "Bo", "age": 3}', Cat | Dog)
    assert [(f.category, f.path) for f in verdict.findings] == [("extra_field", "/age")]
    feedback = check('{"type": "Cow", "name": "Bo"}', Cat | Dog).feedback
    assert '"Cat"' in feedback
    assert '"Dog"' in feedback


def test_an_answer_that_only_one_member_accepts_needs_no_tag():
    class Short(BaseModel):
        name: str

        @field_validator("name")
        @classmethod
        def is_short(cls, name, info):
            info.context.append(name)
            assert len(name) < 3
            return name

    seen = []
    assert check('{"name": "Felix"}', Short | Cat, context=seen).value == Cat(name="Felix")
    assert seen == ["Felix"]
    assert check("[]", list[Cat] | list[Dog]).value == []


def test_members_that_have_a_tag_of_their_own_are_asked_for_that():
    class Sale(BaseModel):
        kind: Literal["sale"] = "sale"

    class Refund(BaseModel):
        kind: Literal["refund"] = "refund"

    assert list(holdform.Schema(Sale | Refund).json_schema["$defs"]["Sale"]["properties"]) == [
        "kind"
    ]
    assert 'by writing "kind"' in check("{}", Sale | Refund).feedback
    assert check('{"kind": "refund"}', Sale | Refund).value == Refund()


def test_a_fault_does_not_turn_an_answer_into_a_smaller_class():
    class Tiger(Cat):
        stripes: int

    verdict = check('{"name": "Bo", "stripes": "many"}', Cat | Tiger)
    assert [(f.category, f.path) for f in verdict.findings] == [("type_mismatch", "/stripes")]
    assert check('{"name": "Bo", "stripes": 9}', Cat | Tiger).value == Tiger(name="Bo", stripes=9)
    assert check('{"name": "Bo", "spots": 9}', Cat | Tiger).value == Cat(name="Bo")


def test_the_tag_takes_no_fields_name():
    one, other = (create_model(name, type=(str, ...)) for name in ("Part", "Part"))
    assert check('{"object_type": "Part2", "type": "x"}', one | other).value == other(type="x")


def test_a_union_that_asks_for_the_first_gets_it():
    shape = Annotated[Cat | Dog, Field(union_mode="left_to_right")]
    assert check('{"name": "Bo"}', shape).value == Cat(name="Bo")
    assert "type" not in holdform.Schema(shape).json_schema["$defs"]["Cat"]["properties"]


@pytest.mark.parametrize("dialect", ["openai-strict", "anthropic-strict", "gemini-json-schema"])
def test_the_tag_reaches_the_provider(dialect):
    assert '"type": {' in json.dumps(holdform.compile(Home, dialect))
    text = '{"pets": [{"type": "Dog", "name": "Bo"}]}'
    assert check(text, Home, dialect=dialect).value == Home(pets=[Dog(name="Bo")])


def test_a_stream_is_not_given_up_for_its_tag():
    envelope = json.loads(holdform.Schema(Dog | Fish)._judge.envelope.source())
    assert check('{"type": "Dog", "name": "Bo"}', envelope["anyOf"][0]).ok


SAMPLES = {int: 1, float: 1.5, str: "s", list[int]: []}
FIELDS = st.dictionaries(
    st.sampled_from("abc"), st.tuples(st.sampled_from(list(SAMPLES)), st.sampled_from([..., None]))
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(FIELDS, FIELDS, st.data())
def test_an_answer_written_for_one_member_never_becomes_the_other(first, second, data):
    members = [create_model("First", **first), create_model("Second", **second)]
    schema = holdform.Schema(members[0] | members[1])
    for member, fields in zip(members, (first, second), strict=True):
        offered = schema.json_schema["$defs"][member.__name__]
        full = {key: SAMPLES[kind] for key, (kind, _) in fields.items()}
        if "type" in offered["properties"]:
            full["type"] = member.__name__
        assert type(schema.check(json.dumps(full)).value) is member

        required = offered.get("required", ())
        part = {k: v for k, v in full.items() if k in required or data.draw(st.booleans())}
        verdict = schema.check(json.dumps(part))
        assert type(verdict.value) is member or verdict.cause == "union_mismatch"
