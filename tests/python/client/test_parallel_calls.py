"""A list in tool mode, which the model spreads over several calls."""

import json
import random

import pytest
from pydantic import BaseModel

import holdform
from tests.support.loopback import Answer, Raw, event_lines, pieces

ANN, BO, CY = ({"name": name, "age": 30} for name in ("Ann", "Bo", "Cy"))


class Person(BaseModel):
    name: str
    age: int


class Loose(BaseModel):
    name: str = ""


def calls(*inputs, finish="tool_calls", then=None):
    """Answers the first request with these calls in Chat Completions, and the next with `then`."""

    def reply(request):
        if len(request.turns) > 1 or "could not be used" in request.prompt:
            return Answer(json.dumps({"value": then}))
        texts = [each if isinstance(each, str) else json.dumps(each) for each in inputs]
        heads = [{"index": n, "id": f"c{n}", "type": "function"} for n in range(len(texts))]
        if not request.streamed:
            made = [
                head | {"function": {"name": request.tool, "arguments": text}}
                for head, text in zip(heads, texts, strict=True)
            ]
            choice = {"message": {"role": "assistant", "tool_calls": made}, "finish_reason": finish}
            return Raw(200, {"object": "chat.completion", "choices": [choice]})
        parts = []
        for head, text in zip(heads, texts, strict=True):
            parts.append(head | {"function": {"name": request.tool}})
            parts += [{"index": head["index"], "function": {"arguments": p}} for p in pieces(text)]
        choices = [{"delta": {"tool_calls": [part]}} for part in parts]
        choices.append({"delta": {}, "finish_reason": finish})
        lines = event_lines([*({"choices": [choice]} for choice in choices), "[DONE]"])
        return Raw(200, "".join(lines).encode(), {"content-type": "text/event-stream"}, pace=0.002)

    return reply


def names(people):
    return [person.name for person in people]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_however_a_list_is_divided_it_comes_back_whole(serve, seed, stream):
    rng = random.Random(seed)
    people = [{"name": f"p{n}", "age": n} for n in range(rng.randint(1, 6))]
    inputs, left = [], people
    while left:
        size = rng.randint(1, 2)
        piece, left = left[:size], left[size:]
        forms = [{"value": piece}, piece[0]] if len(piece) == 1 else [{"value": piece}]
        inputs.append(rng.choice(forms))
    client, provider = serve(calls(*inputs), mode="tool", stream=stream)
    schema = {"type": "array", "items": Person.model_json_schema(), "minItems": len(people)}

    assert client.extract(schema, "Go") == people
    assert len(provider.requests) == 1


@pytest.mark.parametrize(
    ("inputs", "joined"),
    [
        ([ANN, ANN], ["Ann", "Ann"]),
        ([{"value": [ANN, BO]}, {"value": [ANN, BO]}], ["Ann", "Bo"]),
        ([{"value": ANN}, {"value": []}, {"value": json.dumps([BO])}], ["Ann", "Bo"]),
        ([{"people": [ANN, BO]}, [CY]], ["Ann", "Bo", "Cy"]),
        # These are asked for again.
        ([{"value": [ANN]}, {"value": [ANN, BO]}], ["Cy", "Ann"]),
        ([ANN, {"value": [BO], "note": "x"}], ["Cy", "Ann"]),
        ([ANN, '{"value": [{"name": "Bo"},]}'], ["Cy", "Ann"]),
        ([{"value": [ANN, BO]}, BO], ["Cy", "Ann"]),
        ([{"value": [ANN, BO]}, {"value": [BO, CY]}], ["Cy", "Ann"]),
        ([ANN, ""], ["Cy", "Ann"]),
    ],
)
def test_no_item_is_lost_or_doubled(serve, inputs, joined):
    client, _ = serve(calls(*inputs, then=[CY, ANN]), mode="tool")
    assert names(client.extract(list[Loose], "Go")) == joined


def test_items_may_have_a_field_named_as_the_wrapper(serve):
    class Reading(BaseModel):
        value: int

    client, _ = serve(calls({"value": 1}, {"value": [{"value": 2}]}), mode="tool")
    assert client.extract(list[Reading], "Go") == [Reading(value=1), Reading(value=2)]


@pytest.mark.parametrize(
    ("second", "joined"), [(3, [1, 2, 3]), ([2, 3], [1, 2, 2, 3]), ([2], [9]), (2, [9])]
)
def test_scalars_are_joined_unless_a_call_only_repeats(serve, second, joined):
    client, _ = serve(calls({"value": [1, 2]}, {"value": second}, then=[9]), mode="tool")
    assert client.extract(list[int], "Go") == joined


@pytest.mark.parametrize("bad", [{"value": [CY, {"name": "Di"}]}, '{"age": ]'])
def test_each_call_is_told_of_its_own_faults(serve, bad):
    client, provider = serve(calls(ANN, bad, BO, then=[ANN]), mode="tool")
    client.extract(list[Person], "Go")

    results = provider.requests[1].turns[-3:]
    assert [result["tool_call_id"] for result in results] == ["c0", "c1", "c2"]
    assert ["age" in result["content"] for result in results] == [False, True, False]
    assert "call 2 of 3" in results[1]["content"]


def test_a_fault_in_an_item_still_stops_a_stream(serve):
    reply = calls({"value": [{"name": "Ann", "age": [1]}, BO, CY]}, BO, then=[ANN])
    client, provider = serve(reply, mode="tool", stream=True)
    client.extract(list[Person], "Go")
    assert "stopped at its first fault" in provider.requests[1].turns[-1]["content"]


@pytest.mark.parametrize(
    ("inputs", "finish", "outcome"),
    [
        ([ANN, {"value": [BO]}], "tool_calls", "valid"),
        ([ANN, {"name": "Bo"}], "tool_calls", "invalid"),
        ([ANN, '{"value": [],}'], "tool_calls", "invalid"),
        ([ANN, '{"name": "B'], "length", "truncated"),
        ([ANN, BO], "length", "truncated"),
    ],
)
def test_the_journal_gives_the_same_verdict(serve, tmp_path, inputs, finish, outcome):
    journal = tmp_path / "journal.jsonl"
    client, _ = serve(calls(*inputs, finish=finish), mode="tool", max_attempts=1, journal=journal)
    try:
        client.extract(list[Person], "Go")
    except holdform.ExtractionError:
        assert outcome != "valid"

    assert json.loads(journal.read_text())["outcome"] == outcome
    report = holdform.analyze(journal, list[Person])
    assert report.to_dict()["total"]["outcomes"][outcome] == 1


def test_check_joins_the_calls_of_an_sdks_reply():
    schema = holdform.Schema(list[Person])
    tool = schema.request_for("anthropic", "tool")["tools"][0]["name"]
    blocks = [{"type": "tool_use", "id": "t", "name": tool, "input": each} for each in (ANN, BO)]
    reply = {"type": "message", "role": "assistant", "content": blocks, "stop_reason": "tool_use"}
    assert names(schema.check(reply).value) == ["Ann", "Bo"]
