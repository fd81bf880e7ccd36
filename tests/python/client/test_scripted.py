"""holdform.testing, as a user's tests would use it."""

import asyncio
import contextlib
import dataclasses
import datetime
import decimal
import os
import socket
import typing

import pydantic
import pytest

import holdform
from holdform._client.connections import Brake
from holdform.testing import (
    Answer,
    AsyncScriptedClient,
    CutOff,
    Failure,
    Refusal,
    ScriptedClient,
    ScriptError,
)
from tests.python.client.common import ADA, BAD, GOOD, Blocking, Person, lines_of


class Pet(pydantic.BaseModel):
    species: str


class Twin(pydantic.BaseModel):
    species: str


@dataclasses.dataclass
class Visit:
    day: datetime.date
    pets: list[Pet]


class Awkward(pydantic.BaseModel):
    full_name: str = pydantic.Field(validation_alias="fullName", serialization_alias="NAME")
    pin: pydantic.SecretStr
    price: decimal.Decimal
    anything: typing.Any
    counts: dict[str, int]
    note: str | None = "none"


@pytest.fixture(params=["sync", "async"])
def script(request, monkeypatch):
    """There is no key, and nothing may connect or sleep."""
    for name in [name for name in os.environ if name.endswith("_KEY")]:
        monkeypatch.delenv(name)
    for owner, name in ((socket.socket, "connect"), (Brake, "sleep"), (asyncio, "sleep")):
        monkeypatch.setattr(owner, name, lambda *_, name=name: pytest.fail(name))
    monkeypatch.setattr(holdform, "AsyncClient", AsyncScriptedClient, raising=False)
    with contextlib.ExitStack() as stack:

        def start(replies, **options):
            client = (ScriptedClient if request.param == "sync" else Blocking)(replies, **options)
            stack.callback(client.close)
            return client, getattr(client, "client", client)

        yield start


def test_they_are_the_real_clients():
    assert isinstance(ScriptedClient([]), holdform.Client)
    assert isinstance(AsyncScriptedClient([]), holdform.AsyncClient)


@pytest.mark.parametrize("mode", ["native", "tool", "json", "prompt"])
def test_a_wrong_answer_gets_feedback(script, mode, tmp_path):
    client, seen = script([BAD, {"name": "Ada"}, ADA, "spare"], system="Be exact.")
    result = client.extract_detailed(Person, "Who?", mode=mode, journal=tmp_path / "j")
    assert (result.value, result.request_id, seen.replies_left) == (ADA, "scripted-3", 1)
    assert [r.feedback for r in seen.requests] == [None, *(a.feedback for a in result.attempts[:2])]
    assert {r.prompt for r in seen.requests} == {"Who?"}
    assert seen.requests[0].system.startswith("Be exact.")
    assert [line["outcome"] for line in lines_of(tmp_path / "j")] == ["invalid", "invalid", "valid"]


AWKWARD = Awkward(fullName="A", pin="7", price="1.10", anything="12", counts={"a": 1}, note=None)


@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
@pytest.mark.parametrize(
    ("shape", "value"),
    [
        (list[Person], [ADA, ADA]),
        (list[Person], []),
        (int, 3),
        (Person | None, None),
        (Awkward, AWKWARD),
        (Visit, Visit(datetime.date(2026, 1, 31), [Pet(species="cät")])),
        (Person | Pet, Pet(species="cat")),
        (Pet | Twin, Twin(species="cat")),
        (list[Pet | Twin], [Twin(species="cat"), Pet(species="dog")]),
        (pydantic.RootModel[list[int]], pydantic.RootModel[list[int]]([1])),
    ],
)
def test_a_value_comes_back_as_it_was_scripted(shape, value, mode):
    result = ScriptedClient([value]).extract_detailed(shape, "?", mode=mode)
    assert (result.value, result.attempts[0].outcome) == (value, "valid")


def test_a_text_may_choose_its_tool():
    client = ScriptedClient([Answer('{"species": "cat"}', tool=Pet), Answer("{}", tool="Car")])
    assert client.extract(Person | Pet, "?", mode="tool") == Pet(species="cat")
    with pytest.raises(ScriptError, match="no tool named Car"):
        client.extract(Person | Pet, "?", mode="tool")


@pytest.mark.parametrize("stream", [False, True])
def test_refusals_and_truncation(script, stream):
    client, _ = script([Refusal("No."), CutOff(GOOD[:9])], max_attempts=1, stream=stream)
    with pytest.raises(holdform.Refused, match=r"No\."):
        client.extract(Person, "?")
    with pytest.raises(holdform.Truncated):
        client.extract(Person, "?")


@pytest.mark.parametrize("kind", typing.get_args(holdform._extraction.ErrorKind))
def test_each_failure_ends_as_its_kind(script, kind):
    client, _ = script(lambda _: Failure(kind), mode="native")
    with pytest.raises(holdform.ProviderError) as raised:
        client.extract(Person, "?")
    assert raised.value.kind == kind


def test_an_outage_is_retried_and_falls_back_without_a_wait(script):
    client, seen = script([Failure()] * 6 + [ADA], model="anthropic/a", fallback="gemini/b")
    assert (
        client.extract(Person, "?", base_url="https://example.invalid", key_command="false") == ADA
    )
    assert [r.model for r in seen.requests] == ["anthropic/a"] * 6 + ["gemini/b"]


def test_a_list_answers_many_prompts_in_their_order(script):
    people = [Person(name="Ada", age=age) for age in range(30)]
    client, _ = script([reply for person in people for reply in (BAD, person)])
    assert client.extract_many(Person, ["?"] * 30, concurrency=16) == people


def test_a_function_answers_by_the_request(script):
    client, _ = script(lambda request: {"name": "Ada", "age": int(request.prompt)})
    assert [each.age for each in client.extract_many(Person, ["3", "1", "2"])] == [3, 1, 2]


def test_a_function_may_be_async():
    async def reply(request):
        return ADA

    assert asyncio.run(AsyncScriptedClient(reply).extract(Person, "?")) == ADA
    with pytest.raises(ScriptError, match="AsyncScriptedClient"):
        ScriptedClient(reply).extract(Person, "?")


@pytest.mark.parametrize("mode", ["native", "tool"])
def test_a_stream_comes_in_pieces(script, mode):
    client, _ = script([ADA], mode=mode)
    *partials, value = client.stream(Person, "?")
    assert (value, partials[-1].data["name"]) == (ADA, "Ada")
    assert len(partials) > 1


@pytest.mark.parametrize("mode", ["native", "tool"])
def test_the_items_of_a_list_are_streamed(mode):
    client = ScriptedClient([[ADA, ADA, ADA]], mode=mode)
    assert list(client.stream_items(list[Person], "?")) == [ADA] * 3


def test_a_batch_resumes_from_its_output(script, tmp_path):
    for replies in ([ADA, ADA], []):
        client, _ = script(replies)
        assert client.extract_many(Person, ["a", "b"], output=tmp_path / "out") == [ADA, ADA]


def test_a_source_is_sent_and_held_to(script):
    client, seen = script([Person(name="Eve", age=36), ADA])
    result = client.extract_detailed(Person, source="Ada is 36.")
    assert [f.category for f in result.attempts[0].findings] == ["ungrounded"]
    assert "Ada is 36." in seen.requests[0].prompt


def test_a_script_that_runs_out_is_never_taken_for_a_failed_prompt(script):
    client, _ = script([BAD])
    with pytest.raises(ScriptError, match=r"request 2, which asks again, saying: .*age"):
        client.extract(Person, "?")
    with pytest.raises(ScriptError, match="'first'"):
        client.extract_many(Person, ["first", "second"])
    with pytest.raises(ScriptError):
        client.extract(Person, "?", second_opinion="openai/other")
    client, _ = script(lambda request: {}[request.prompt])
    with pytest.raises(ScriptError, match="KeyError"):
        client.extract_many(Person, ["?"])


def test_what_is_no_script_is_refused():
    for replies in (GOOD, ADA, {"age": 1}):
        with pytest.raises(TypeError, match="list of replies"):
            ScriptedClient(replies)
    with pytest.raises(ValueError, match="bad_key"):
        Failure("429")
