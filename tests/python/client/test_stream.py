import enum
import json
import random
from typing import Annotated, Literal

import httpx
import pydantic
import pytest

import holdform
from tests.python.client.common import ADA, BAD, GOOD, MODELS, Person, lines_of, wait_for
from tests.support.loopback import KEY, Answer, event_lines

PACE = 0.002
DOOMED = Answer(json.dumps({"age": -1, "name": "A" * 200}), mishap="stall")


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("mode", ["native", "tool"])
def test_partials_grow_and_the_value_comes_last(serve, model, mode):
    client, _ = serve(Answer(GOOD, pace=PACE), model=model, mode=mode)
    *partials, value = client.stream(Person, "?")
    assert value == ADA
    assert partials[-1].data == json.loads(GOOD)
    for partial in partials:
        assert (type(partial), partial.attempt) == (holdform.Partial, 1)
        assert "Ada".startswith(partial.data.get("name", ""))
        assert partial.data.get("age", 36) == 36


@pytest.mark.parametrize("model", MODELS)
def test_a_doomed_stream_is_closed_and_the_next_attempt_says_so(serve, model, tmp_path):
    seen, journal = [], tmp_path / "calls.jsonl"
    client, provider = serve(DOOMED, Answer(GOOD), model=model, idle_timeout=20)
    *partials, value = client.stream(Person, "?", on_attempt=seen.append, journal=journal)
    assert (value, partials[-1].attempt) == (ADA, 2)
    wait_for(lambda: provider.hang_ups == 1)
    assert [(f.category, f.path) for f in seen[0].findings] == [("range_bound", "/age")]
    assert [line["outcome"] for line in lines_of(journal)] == ["invalid", "valid"]
    assert holdform.analyze(journal, schema=Person).to_dict()["total"]["cause"] == {
        "range_bound": 1
    }


class Pet(pydantic.BaseModel):
    legs: int


def test_extract_cancels_too_and_holds_a_call_to_its_own_tool(serve):
    client, provider = serve(DOOMED, Answer(GOOD), mode="tool", stream=True, idle_timeout=20)
    assert client.extract(Person | Pet, "?") == ADA
    wait_for(lambda: provider.hang_ups == 1)


def test_a_stream_ends_with_the_errors_of_extract(serve):
    client, _ = serve(Answer(BAD), max_attempts=1)
    with pytest.raises(holdform.Invalid, match="/age"):
        list(client.stream(Person, "?"))
    with pytest.raises(ValueError, match="stream=False"):
        client.stream(Person, "?", stream=False)


def test_leaving_the_loop_closes_the_connection(serve, uncollected):
    client, provider = serve(Answer(json.dumps({"name": "A" * 200}), mishap="stall"))
    for _ in client.stream(Person, "?"):
        break
    wait_for(lambda: provider.hang_ups == 1)


def test_a_partial_has_the_shape_of_the_schema_and_not_of_the_dialect(serve):
    client, _ = serve(Answer('{"value": [1, 2, 3]}', pace=PACE))
    *partials, value = client.stream(list[int], "?")
    assert partials[-1].data == value == [1, 2, 3]
    assert all(isinstance(partial.data, list) for partial in partials)


def test_feedback_speaks_of_the_schema_and_not_of_all_that_the_class_coerces(serve):
    wrong = Answer(json.dumps({"age": "thirty-six", "name": "A" * 200}), mishap="stall")
    client, _ = serve(wrong, Answer(GOOD), stream=True, idle_timeout=20)
    assert "/age: must be an integer" in client.extract_detailed(Person, "?").attempts[0].feedback


def test_no_part_of_the_key_is_shown(serve):
    client, _ = serve(Answer(json.dumps({"name": f"a {KEY} b", "age": 1}), pace=PACE))
    partials = []
    with pytest.raises(holdform.Refused):
        partials.extend(client.stream(Person, "?"))
    assert partials
    assert not any("sk-" in partial.json for partial in partials)


def test_the_partials_of_a_long_answer_add_up_to_a_fixed_multiple_of_it():
    # One word over and over would be cancelled as a loop.
    letters = random.Random(1).choices("abcdefgh ", k=100_000)
    text = json.dumps({"name": "".join(letters), "age": 1})
    deltas = [{"content": text[at : at + 8]} for at in range(0, len(text), 8)]
    lines = event_lines([*({"choices": [{"delta": delta}]} for delta in deltas), "[DONE]"])
    reply = httpx.Response(200, content=(line.encode() for line in lines))
    with httpx.Client(transport=httpx.MockTransport(lambda _: reply)) as http:
        *partials, _ = holdform.Client("openai/m", http_client=http).stream(Person, "?")
    assert len(partials) > 500
    assert sum(len(partial.json) for partial in partials) < 140 * len(text)


class Colour(enum.Enum):
    RED = "red"

    @classmethod
    def _missing_(cls, value):
        return cls.RED


def model_of(annotation, **config):
    fields = {"first": (int, ...), "x": (annotation, ...), "last": (str, ...)}
    return pydantic.create_model("M", __config__=pydantic.ConfigDict(**config), **fields)


def field(annotation, **constraints):
    return Annotated[annotation, pydantic.Field(**constraints)]


def answer_with(member):
    return f'{{"first": 1, {member}, "last": "{"z" * 30}"}}'


@pytest.mark.parametrize(
    ("shape", "member"),
    [
        (model_of(bool), '"x": "yes"'),
        (model_of(bool), '"x": "OFF"'),
        (model_of(int), '"x": " 1000"'),
        (model_of(float), '"x": " -1E3"'),
        (model_of(Colour), '"x": "blue"'),
        (model_of(Annotated[Literal["a"], pydantic.BeforeValidator(str.lower)]), '"x": "A"'),
        (model_of(field(str, max_length=1), str_strip_whitespace=True), '"x": "  a  "'),
        (model_of(str, coerce_numbers_to_str=True), '"x": 12'),
        (model_of(field(str, pattern=r"^\w+$")), '"x": "é"'),
        (model_of(field(set[int], max_length=1)), '"x": [1, 1]'),
        (model_of(field(list[pydantic.OnErrorOmit[int]], max_length=1)), '"x": [[], 1]'),
        (model_of(field(int, alias="y"), populate_by_name=True, extra="forbid"), '"x": 1'),
        (model_of(field(int, validation_alias=pydantic.AliasChoices("y", "z"))), '"z": 1'),
        (model_of(Literal["a"] | bool), '"x": "on"'),
    ],
)
def test_what_a_class_takes_beyond_its_schema_is_never_cancelled(shape, member):
    text = answer_with(member)
    assert holdform.check(text, shape).ok
    assert cancelled_for(shape, text) is None


@pytest.mark.parametrize(
    ("shape", "member", "category"),
    [
        (model_of(enum.Enum("Size", {"S": "s"})), '"x": "m"', "enum_violation"),
        (model_of(Literal["a", "b"]), '"x": "c"', "enum_violation"),
        (model_of(float), '"x": "about 3"', "type_mismatch"),
        (model_of(bool), '"x": "maybe"', "type_mismatch"),
        (model_of(field(str, max_length=1) | None), '"x": "ab"', "length_bound"),
        (model_of(field(str, pattern="^[a-z]+$")), '"x": "a1"', "regex_pattern"),
        (model_of(list[Person]), '"x": [{"age": 1}]', "missing_field"),
        (model_of(field(list[int], max_length=1)), '"x": [1, 2]', "item_count"),
        (model_of(int, extra="forbid"), '"x": 1, "y": 1', "extra_field"),
        (model_of(dict[str, str]), '"x": {"a": 1}', "type_mismatch"),
    ],
)
def test_what_a_class_is_sure_to_refuse_is_cancelled(shape, member, category):
    text = answer_with(member)
    assert holdform.check(text, shape).cause == category
    assert cancelled_for(shape, text) == category


def cancelled_for(shape, text):
    """The cause for which a first attempt that comes character by character is cancelled."""

    def reply(_):
        events = [*({"choices": [{"delta": {"content": each}}]} for each in text), "[DONE]"]
        return httpx.Response(200, content=(line.encode() for line in event_lines(events)))

    with httpx.Client(transport=httpx.MockTransport(reply)) as http:
        client = holdform.Client("openai/m", http_client=http, mode="prompt", stream=True)
        try:
            first = client.extract_detailed(shape, "?").attempts[0]
        except holdform.Invalid as error:
            first = error.attempts[0]
    return first.findings[-1].category if first.finish_reason == "cancelled" else None
