"""What a client sends, and what it makes of the answers."""

import asyncio
import base64
import dataclasses
import gc
import json
import logging
import pickle
import random
import typing
from concurrent.futures import ThreadPoolExecutor

import pydantic
import pytest

import holdform
from tests.python.client.common import (
    ADA,
    BAD,
    GOOD,
    MODELS,
    Person,
    busy,
    error,
    lines_of,
)
from tests.support.loopback import KEY, Answer, Provider, Raw, chat, in_turn

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


class Cat(pydantic.BaseModel):
    """It purrs."""

    name: str


@dataclasses.dataclass
class Dog:
    name: str


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("mode", ["auto", "tool", "prompt"])
@pytest.mark.parametrize("stream", [False, True])
def test_a_wrong_answer_is_sent_back_with_its_fault(serve, model, mode, stream):
    client, provider = serve(Answer(BAD), Answer(GOOD), model=model, mode=mode, stream=stream)
    result = client.extract_detailed(Person, "Who?")
    first, second = result.attempts
    assert result.value == ADA
    assert result.usage == holdform.Usage(22, 14)
    assert (first.number, first.outcome, second.number, second.outcome) == (
        1,
        "invalid",
        2,
        "valid",
    )
    assert [(f.category, f.path) for f in first.findings] == [("range_bound", "/age")]
    assert json.dumps(first.feedback)[1:-1] in json.dumps(provider.requests[1].turns)
    assert provider.requests[0].prompt == "Who?"
    assert provider.requests[0].streamed == stream
    assert provider.connections == (2 if stream else 1)


class Point(typing.TypedDict):
    x: int


@pytest.mark.parametrize(
    ("shape", "text", "value"),
    [
        (Person, f"```json\n{GOOD}\n```", ADA),
        (holdform.Schema(Person), GOOD, ADA),
        (list[Person], f"[{GOOD}]", [ADA]),
        (Dog, '{"name": "Rex",}', Dog("Rex")),
        (Point, '{"x": 1}', {"x": 1}),
        (Person | Point, '{"x": 1}', {"x": 1}),
        (Person | None, "null", None),
        ({"type": "array"}, "[1, 2.5, 12345678901234567890]", [1, 2.5, 12345678901234567890]),
    ],
)
def test_any_shape_gives_its_value_in_one_call(serve, shape, text, value):
    client, provider = serve(Answer(text), mode="prompt")
    assert client.extract(shape, "?") == value
    assert len(provider.requests) == 1


def test_the_class_has_the_last_word(serve, tmp_path):
    made = []

    class Order(pydantic.BaseModel):
        item: str
        count: int

        @pydantic.model_validator(mode="after")
        def is_stocked(self, info):
            if self.item not in info.context["stock"]:
                raise ValueError("we sell only tea")
            made.append(self)
            return self

    answers = Answer('{"item": "gin", "count": 1}'), Answer('{"item": "tea", "count": 2.0}')
    client, provider = serve(*answers, journal=tmp_path / "calls.jsonl")
    order = client.extract(Order, "?", context={"stock": ["tea"]}, labels={"task": "shop"})
    assert [order] == made
    assert order is made[0]
    assert "we sell only tea" in provider.requests[1].turns[-1]["content"]
    first, second = lines_of(tmp_path / "calls.jsonl")
    assert "we sell only tea" in first["feedback"]
    assert (first["outcome"], second["outcome"]) == ("invalid", "valid")
    assert (first["schema"], first["task"], first["run_id"]) == ("Order", "shop", second["run_id"])


def test_a_bug_in_a_validator_is_raised_and_not_retried(serve):
    class Broken(Person):
        @pydantic.field_validator("name")
        @classmethod
        def look_up(cls, name):
            return {}[name]

    client, provider = serve(Answer(GOOD))
    with pytest.raises(KeyError):
        client.extract(Broken, "?")
    assert len(provider.requests) == 1
    assert client.extract(Person, "?") == ADA


@pytest.mark.parametrize(("tool", "value"), [("Cat", Cat(name="Bo")), ("Dog", Dog("Bo"))])
def test_each_class_of_a_union_is_a_tool(serve, tool, value):
    client, provider = serve(Raw(200, chat(Answer('{"name": "Bo"}'), tool)[0]), mode="tool")
    assert client.extract(Cat | Dog, "?") == value
    tools = [each["function"] for each in provider.requests[0].body["tools"]]
    assert [each["name"] for each in tools] == ["Cat", "Dog"]
    assert tools[0]["description"] == "It purrs."


@pytest.mark.parametrize("stream", [False, True])
def test_the_model_is_asked_which_of_two_alike_classes_it_means(serve, stream):
    answers = Answer('[{"name": "Bo"}]'), Answer('[{"type": "Dog", "name": "Bo"}]')
    client, provider = serve(*answers, mode="prompt", stream=stream)
    assert client.extract(list[Cat | Dog], "?") == [Dog("Bo")]
    assert '"Cat", "Dog"' in provider.requests[1].body["messages"][-1]["content"]


@pytest.mark.parametrize("model", MODELS)
def test_a_union_works_in_native_mode(serve, model):
    def reply(request):
        wrapped = '"value"' in json.dumps(request.body)
        return Answer(f'{{"value": {GOOD}}}' if wrapped else GOOD)

    client, provider = serve(reply, model=model, mode="native")
    result = client.extract_detailed(Point | Person, "?")
    assert (result.value, result.attempts[0].outcome) == (ADA, "valid")
    assert provider.requests[0].tool is None


@pytest.mark.parametrize(
    ("replies", "kind", "outcomes", "words"),
    [
        ([Answer(BAD)], holdform.Invalid, ["invalid"] * 3, "/age"),
        ([Answer('{"name": "A', "length")], holdform.Truncated, ["truncated"] * 3, "cut off"),
        ([Answer("I cannot.", "refusal")], holdform.Refused, ["refused"], "I cannot."),
        ([Answer(BAD), error(401, "who?")], holdform.ProviderError, ["invalid"], "who?"),
    ],
)
def test_exceptions_carry_every_attempt_and_pickle(serve, replies, kind, outcomes, words):
    client, _ = serve(*replies)
    with pytest.raises(holdform.ExtractionError) as raised:
        client.extract(Person, "?")
    for failure in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert type(failure) is kind
        assert vars(failure) == vars(raised.value)
        assert words in str(failure)
        assert [attempt.outcome for attempt in failure.attempts] == outcomes
        assert failure.usage.output_tokens == 7 * len(outcomes)


def test_a_call_overrides_the_client_and_only_for_itself(serve):
    client, provider = serve(
        Answer(GOOD),
        system="Be brief.",
        temperature=0.5,
        max_tokens=50,
        headers={"X-A": "1", "X-B": "1"},
        extra_body={"seed": 1},
    )
    client.extract(
        Person,
        "?",
        system="Be kind.",
        temperature=None,
        api_key="other-key-123",
        headers={"x-b": "2"},
        extra_body={"top_p": 0.25},
    )
    client.extract(Person, "?")
    own, usual = provider.requests
    assert [own.turns[0]["content"], usual.turns[0]["content"]] == ["Be kind.", "Be brief."]
    assert ("temperature" in own.body, usual.body["temperature"]) == (False, 0.5)
    assert (own.body["seed"], own.body["top_p"], own.body["max_completion_tokens"]) == (1, 0.25, 50)
    assert (own.headers["x-a"], own.headers["x-b"], usual.headers["x-b"]) == ("1", "2", "1")
    assert own.headers["authorization"] == "Bearer other-key-123"
    assert usual.headers["authorization"] == f"Bearer {KEY}"
    assert "top_p" not in usual.body


def test_think_first_costs_tokens_but_no_attempt(serve):
    seen = []
    client, provider = serve(Answer("She is 36."), Answer(GOOD), on_attempt=seen.append)
    result = client.extract_detailed(Person, "?", think_first=True)
    assert tuple(seen) == result.attempts
    assert (len(seen), result.usage.output_tokens) == (1, 14)
    assert "She is 36." in json.dumps(provider.requests[1].turns)


def test_accept_and_flatten_reach_the_engine(serve):
    class Outer(pydantic.BaseModel):
        inner: Person

    client, _ = serve(Answer('"HIGH"'), mode="prompt", max_attempts=1)
    assert client.extract({"enum": ["high"]}, "?", accept="enum-case") == "high"
    with pytest.raises(holdform.Invalid):
        client.extract({"enum": ["high"]}, "?")
    request = client.dry_run(Outer, "?", mode="native", flatten=1)
    assert len(request["body"]["response_format"]["json_schema"]["schema"]["properties"]) == 2


def test_a_fallback_takes_over(serve, caplog):
    client, _ = serve(
        lambda request: Answer(GOOD if request.body["model"] == "big" else BAD),
        fallback="openai/big",
        max_attempts=1,
    )
    result = client.extract_detailed(Person, "?")
    assert [attempt.model for attempt in result.attempts] == ["openai/m", "openai/big"]
    assert "falling back to openai/big" in caplog.text


def test_a_prompt_may_hold_messages_texts_and_files(serve, tmp_path):
    scan = tmp_path / "scan.pdf"
    scan.write_bytes(b"%PDF-1.7")
    history = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]
    client, provider = serve(Answer(GOOD), model="anthropic/m")
    client.extract(Person, [*history, "Read é", scan, PNG])
    turns = provider.requests[0].turns
    assert [turn["role"] for turn in turns] == ["user", "assistant", "user"]
    text, pdf, image = turns[2]["content"]
    assert (text["text"], pdf["type"], image["type"]) == ("Read é", "document", "image")
    assert base64.b64decode(image["source"]["data"]) == PNG


@pytest.mark.parametrize(
    ("prompt", "options", "kind", "words"),
    [
        (None, {}, TypeError, "not NoneType"),
        ([], {}, ValueError, "prompt|message"),
        ("", {}, ValueError, "empty"),
        (b"text", {}, ValueError, "not a PNG"),
        ([{"role": "tool", "content": "x"}], {}, ValueError, "role"),
        ("?", {"max_retries": 1}, TypeError, "no option is named max_retries"),
        ("?", {"max_attempts": 0}, ValueError, "max_attempts takes 1 to"),
        ("?", {"max_tokens": 1.5}, TypeError, "whole number"),
        ("?", {"temperature": float("nan")}, ValueError, "temperature"),
        ("?", {"mode": "tools"}, ValueError, "mode takes"),
        ("?", {"fallback": "nobody/m"}, ValueError, "nobody"),
        ("?", {"accept": "all"}, ValueError, "accept takes"),
        ("?", {"headers": {"X-A": "1\r\nX-B: 2"}}, ValueError, "line break"),
        ("?", {"extra_body": {"stream": True}}, ValueError, "own option"),
        ("?", {"journal": "/no/such/folder/calls.jsonl"}, OSError, "calls.jsonl"),
    ],
)
def test_bad_usage_is_named_before_any_request(serve, prompt, options, kind, words):
    client, provider = serve(Answer(GOOD))
    with pytest.raises(kind, match=words):
        client.extract(Person, prompt, **options)
    assert provider.requests == []


def test_a_dry_run_shows_the_request_and_does_nothing(serve, tmp_path):
    client, provider = serve(Answer(GOOD), journal=tmp_path / "calls.jsonl")
    request = client.dry_run(Person, "?")
    assert (provider.requests, list(tmp_path.iterdir())) == ([], [])
    assert request["headers"]["Authorization"] == "[redacted]"
    client.extract(Person, "?")
    assert request["body"] == provider.requests[0].body


def test_a_weaker_mode_lasts_for_the_client_whatever_the_options(serve, caplog):
    rejection = error(400, "Invalid schema for response_format 'Person'", param="response_format")
    client, provider = serve(rejection, Answer(GOOD))
    weaker = client.extract_detailed(Person, "?").attempts[0].mode
    assert weaker != "native"
    assert client.extract_detailed(Person, "?", temperature=1).attempts[0].mode == weaker
    assert len(provider.requests) == 3
    assert [(r.name, r.levelno) for r in caplog.records] == [("holdform", logging.WARNING)]
    assert "stepping down" in caplog.text
    assert client.dry_run(Cat, "?")["body"]["response_format"]["type"] == "json_schema"


def test_a_spent_quota_does_not_outlast_the_call(serve):
    client, provider = serve(error(429, "quota", code="insufficient_quota"), Answer(GOOD))
    with pytest.raises(holdform.ProviderError) as raised:
        client.extract(Person, "?")
    assert (raised.value.kind, raised.value.status, len(provider.requests)) == ("quota", 429, 1)
    assert client.extract(Person, "?") == ADA


def test_a_long_wait_that_was_asked_for_outlasts_the_call(serve):
    client, provider = serve(busy(3_600_000), Answer(GOOD))
    for _ in range(2):
        with pytest.raises(holdform.ProviderError, match="asks for a wait"):
            client.extract(Person, "?")
    assert len(provider.requests) == 1


def test_a_journal_that_fails_midway_does_not_cost_the_value(serve, tmp_path, caplog):
    journal = tmp_path / "calls.jsonl"

    def reply(_):
        journal.unlink()
        journal.mkdir()
        return Answer(GOOD)

    client, _ = serve(reply, journal=journal)
    assert client.extract(Person, "?") == ADA
    assert "calls.jsonl" in caplog.text


def test_run_ids_differ_in_a_program_that_seeds_random(serve):
    client, _ = serve(Answer(GOOD))
    ids = set()
    for _ in range(2):
        random.seed(1)
        ids.add(client.extract_detailed(Person, "?").attempts[0].run_id)
    assert len(ids) == 2


def test_threads_may_share_a_client_and_its_journal(tmp_path):
    def reply(request):
        age = int(request.prompt) if len(request.turns) > 1 else -1
        return Answer(json.dumps({"name": "Ada", "age": age}))

    journal = tmp_path / "calls.jsonl"
    with (
        Provider(reply) as provider,
        holdform.Client("openai/m", base_url=provider.url, journal=journal) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        ages = list(pool.map(lambda n: client.extract(Person, str(n)).age, range(100)))
    assert ages == list(range(100))
    assert len(lines_of(journal)) == 200
    assert provider.connections <= 8


def test_only_an_async_client_takes_an_async_hook(serve):
    seen = []

    async def hook(attempt):
        await asyncio.sleep(0)
        seen.append(attempt.outcome)

    client, _ = serve(Answer(BAD), Answer(GOOD), on_attempt=hook)
    if serve.is_async:
        client.extract(Person, "?")
        assert seen == ["invalid", "valid"]
    else:
        with pytest.raises(TypeError, match="AsyncClient"):
            client.extract(Person, "?")


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_an_async_client_serves_one_event_loop_after_another():
    with Provider(in_turn(Answer(GOOD))) as provider:
        client = holdform.AsyncClient("openai/m", base_url=provider.url, max_transport_retries=0)
        assert [asyncio.run(client.extract(Person, "?")) for _ in range(2)] == [ADA, ADA]
        # Its connections outlived their loops, so only the collector can close them.
        del client
        gc.collect()
