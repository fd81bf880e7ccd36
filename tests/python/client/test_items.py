import contextlib
import json
from collections.abc import Sequence
from typing import Annotated, TypeVar

import pydantic
import pytest
from typing_extensions import TypeAliasType

import holdform
from tests.python.client.common import MODELS, Blocking, Person, wait_for
from tests.support.loopback import Answer, Raw, event_lines

PEOPLE = [Person(name=name, age=30 + age) for age, name in enumerate(["Ada", "Bo", "Cy", "Di"])]
ROWS = [person.model_dump() for person in PEOPLE]
UNBORN = {"name": "Cy", "age": -1}


def items_of(client, *arguments, **options):
    if isinstance(client, Blocking):
        return client._each(client.client.stream_items(*arguments, **options))
    return client.stream_items(*arguments, **options)


def slowly(rows, **options):
    return Answer(json.dumps(rows), pace=0.001, **options)


def stalled_after(text):
    """An answer of which `text` arrives, and never the end."""
    return Answer(text + " " * (len(text) + 2000), mishap="stall")


def until_raised(items, kind):
    seen = []
    with pytest.raises(kind) as raised:
        seen.extend(items)
    return seen, raised.value


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
def test_the_items_are_those_of_extract(serve, model, mode):
    def reply(request):
        return slowly({"value": ROWS} if '"value"' in json.dumps(request.body) else ROWS)

    client, _ = serve(reply, model=model, mode=mode)
    assert list(items_of(client, Person, "Who?")) == PEOPLE


@pytest.mark.parametrize(
    ("shape", "first"),
    [
        (Person, PEOPLE[0]),
        (list[Person], PEOPLE[0]),
        (holdform.Schema(Person), PEOPLE[0]),
        (Annotated[list[Person], pydantic.Field(min_length=3)], PEOPLE[0]),
        ({"type": "array", "items": Person.model_json_schema()}, ROWS[0]),
    ],
)
def test_an_item_comes_before_the_answer_ends_and_leaving_hangs_up(serve, shape, first):
    client, provider = serve(stalled_after('{"value": [' + json.dumps(ROWS[0])), mode="tool")
    items = items_of(client, shape, "Who?", idle_timeout=20, max_transport_retries=0)
    assert next(items) == first
    items.close()
    wait_for(lambda: provider.hang_ups == 1)


def test_the_class_judges_each_item_with_the_context(serve):
    class Known(pydantic.BaseModel):
        name: str

        @pydantic.field_validator("name")
        @classmethod
        def is_known(cls, name, info):
            assert name in info.context
            return name + "!"

    answers = [slowly([{"name": "Ada"}, {"name": name}]) for name in ("Zed", "Bo")]
    client, _ = serve(*answers, mode="prompt", context={"Ada", "Bo"})
    assert [each.name for each in items_of(client, Known, "Who?")] == ["Ada!", "Bo!"]


@pytest.mark.parametrize("first", [slowly([*ROWS[:2], UNBORN]), slowly(ROWS, mishap="drop")])
def test_a_second_request_repeats_no_item(serve, first):
    client, provider = serve(first, slowly(ROWS), mode="prompt")
    assert list(items_of(client, Person, "Who?")) == PEOPLE
    assert len(provider.requests) == 2


def test_a_retry_that_changes_a_yielded_item_raises_with_the_whole_list(serve):
    final = [ROWS[0], *ROWS[2:]]
    client, _ = serve(slowly([*ROWS[:2], UNBORN]), slowly(final), mode="prompt")
    seen, error = until_raised(items_of(client, Person, "Who?"), holdform.Retracted)
    assert seen == PEOPLE[:2]
    assert (error.index, error.value, len(error.attempts)) == (1, [PEOPLE[0], *PEOPLE[2:]], 2)


@pytest.mark.parametrize(
    ("text", "finish", "kind"),
    [
        (json.dumps(ROWS)[:-9], "length", holdform.Truncated),
        (json.dumps(ROWS[:3]) + " Or rather:\n" + json.dumps(ROWS[1:]), "stop", holdform.Invalid),
    ],
)
def test_a_list_that_never_holds_ends_in_an_exception(serve, text, finish, kind):
    client, _ = serve(Answer(text, finish, pace=0.001), mode="prompt", max_attempts=1)
    seen, _ = until_raised(items_of(client, Person, "Who?"), kind)
    assert seen == PEOPLE[: len(seen)]
    assert len(seen) <= 3


def test_a_validator_of_the_whole_list_has_its_say_first(serve):
    backwards = Annotated[list[Person], pydantic.AfterValidator(lambda people: people[::-1])]
    client, _ = serve(slowly(ROWS), mode="prompt")
    assert list(items_of(client, backwards, "Who?")) == PEOPLE[::-1]


def test_an_item_that_the_class_omits_shifts_no_other(serve):
    client, _ = serve(slowly([ROWS[0], UNBORN, *ROWS[1:]]), mode="prompt")
    assert list(items_of(client, list[pydantic.OnErrorOmit[Person]], "Who?")) == PEOPLE


def test_a_disputed_item_is_never_yielded(serve):
    def reply(request):
        return slowly(ROWS[:1] if request.body["model"] == "m" else ROWS[1:2])

    client, _ = serve(reply, mode="prompt", second_opinion="openai/other", max_attempts=1)
    assert until_raised(items_of(client, Person, "Who?"), holdform.Invalid)[0] == []


@pytest.mark.parametrize(
    "inputs", [ROWS, [{"value": ROWS[:2]}, {"value": ROWS[2:]}], [{"value": [row]} for row in ROWS]]
)
def test_parallel_calls_make_one_stream(serve, inputs):
    def reply(request):
        functions = [{"name": request.tool, "arguments": json.dumps(each)} for each in inputs]
        calls = [{"index": n, "id": f"c{n}", "function": f} for n, f in enumerate(functions)]
        choices = [{"delta": {"tool_calls": [call]}} for call in calls]
        choices.append({"delta": {}, "finish_reason": "tool_calls"})
        events = [*({"choices": [choice]} for choice in choices), "[DONE]"]
        headers = {"content-type": "text/event-stream"}
        return Raw(200, "".join(event_lines(events)).encode(), headers, pace=0.01)

    client, provider = serve(reply, mode="tool")
    assert list(items_of(client, Person, "Who?")) == PEOPLE
    assert len(provider.requests) == 1


def test_a_json_schema_must_be_that_of_a_list(serve):
    client, provider = serve(slowly(ROWS))
    with pytest.raises(ValueError, match="schema of a list"):
        items_of(client, Person.model_json_schema(), "Who?")
    assert provider.requests == []


T = TypeVar("T")
Many = TypeAliasType("Many", Annotated[list[T], pydantic.Field(min_length=2)], type_params=(T,))


@pytest.mark.parametrize("shape", [TypeAliasType("People", list[Person]), Many[Person]])
def test_a_named_list_is_the_list_and_not_an_item(serve, shape):
    client, _ = serve(stalled_after(json.dumps(ROWS)[:-1]), slowly(ROWS), mode="prompt", timeout=20)
    with contextlib.closing(items_of(client, shape, "?")) as items:
        assert next(items) == PEOPLE[0]
    assert list(items_of(client, shape, "?")) == PEOPLE


@pytest.mark.parametrize(
    "shape", [Sequence[Person], tuple[Person, ...], set[int], pydantic.RootModel[list[Person]]]
)
def test_a_type_that_could_be_the_list_or_an_item_is_refused(serve, shape):
    client, provider = serve(slowly([[1, 2]]), mode="prompt")
    with pytest.raises(TypeError, match="the list or one item"):
        items_of(client, shape, "?")
    assert not provider.requests
    assert list(items_of(client, tuple[int, int], "?")) == [(1, 2)]
    assert list(items_of(client, list[set[int]], "?")) == [{1, 2}]
