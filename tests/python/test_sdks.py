"""`request_for` and `check` around the official SDKs, against a provider on this machine."""

import json
import os
import pickle
from typing import Any

import anthropic
import openai
import pytest
from google import genai
from pydantic import BaseModel, Field

import holdform
from tests.support.loopback import KEY, Answer, Provider, environment, in_turn

SDKS = ["openai", "openai-responses", "anthropic", "gemini"]
MODES = ["native", "tool"]


class Order(BaseModel):
    qty: int = Field(ge=1)
    note: str = "none"


class Stock(BaseModel):
    counts: dict[str, int]


class Anything(BaseModel):
    data: Any


@pytest.fixture(autouse=True)
def only_this_machine(monkeypatch):
    for name in os.environ.keys() - environment().keys():
        monkeypatch.delenv(name)


def ask(sdk, answer, arguments):
    """The SDK's reply object, and the body that the SDK sent."""
    messages = [{"role": "user", "content": "Go"}]
    with Provider(in_turn(answer)) as provider:
        access = {"api_key": KEY, "base_url": provider.url, "max_retries": 0}
        if sdk == "gemini":
            with genai.Client(
                api_key=KEY, vertexai=False, http_options={"base_url": provider.url}
            ) as client:
                reply = client.models.generate_content(model="m", contents="Go", **arguments)
        elif sdk == "anthropic":
            with anthropic.Anthropic(**access) as client:
                reply = client.messages.create(
                    model="m", max_tokens=99, messages=messages, **arguments
                )
        else:
            with openai.OpenAI(**access) as client:
                if sdk == "openai":
                    reply = client.chat.completions.create(
                        model="m", messages=messages, **arguments
                    )
                else:
                    reply = client.responses.create(model="m", input="Go", **arguments)
        return reply, provider.requests[0].body


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("sdk", SDKS)
def test_the_schema_goes_out_and_an_instance_comes_back(sdk, mode):
    schema = holdform.Schema(Order)
    reply, sent = ask(sdk, Answer('{"qty": 2, "note": "x"}'), schema.request_for(sdk, mode))

    assert '"qty"' in json.dumps(sent)
    assert ("tools" in sent) == (mode == "tool")
    for form in (reply, reply.model_dump(mode="json")):
        verdict = schema.check(form)
        assert (verdict.outcome, verdict.value) == ("valid", Order(qty=2, note="x"))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("sdk", SDKS)
@pytest.mark.parametrize(
    ("answer", "cause"),
    [(Answer('{"qty": 0}'), "range_bound"), (Answer("No.", "refusal"), "refusal")],
)
def test_a_bad_reply_has_its_cause(sdk, mode, answer, cause):
    schema = holdform.Schema(Order)
    reply, _ = ask(sdk, answer, schema.request_for(sdk, mode))
    assert schema.check(reply).cause == cause


@pytest.mark.parametrize("sdk", SDKS)
def test_a_tool_call_stopped_by_the_cap_is_truncated_though_it_validates(sdk):
    schema = holdform.Schema(Order)
    reply, _ = ask(sdk, Answer('{"qty": 2}', "length"), schema.request_for(sdk, "tool"))
    assert schema.check(reply).outcome == "truncated"


@pytest.mark.parametrize("sdk", ["openai", "openai-responses", "anthropic"])
def test_what_was_compiled_is_restored_also_after_pickling(sdk):
    schema = holdform.Schema(Stock)
    answer = Answer('{"counts": [{"key": "nut", "value": 3}]}')
    reply, _ = ask(sdk, answer, schema.request_for(sdk))

    for copy in (schema, pickle.loads(pickle.dumps(schema))):
        verdict = copy.check(reply)
        assert (verdict.outcome, verdict.value) == ("valid", Stock(counts={"nut": 3}))


def test_a_reply_that_was_not_compiled_is_left_as_it_is():
    schema = holdform.Schema(Anything)
    reply, _ = ask("openai", Answer('{"data": "[1]"}'), {})

    schema.request_for("anthropic")
    assert schema.check(reply).value == Anything(data="[1]")
    assert holdform.check(reply, Anything, dialect="openai-strict").value == Anything(data=[1])


def test_a_call_to_another_tool_is_not_the_answer():
    schema = holdform.Schema(Order)
    arguments = schema.request_for("anthropic", "tool")
    arguments["tools"].insert(0, {"name": "search", "input_schema": {"type": "object"}})
    reply, _ = ask("anthropic", Answer('{"qty": 2}'), arguments)

    assert schema.check(reply).cause == "no_tool_call"
    assert len(schema.request_for("anthropic", "tool")["tools"]) == 1


def test_what_holds_no_answer_is_an_error():
    reply, _ = ask("openai", Answer("{}"), {})
    with pytest.raises(ValueError, match="whole"):
        holdform.check(reply.choices[0], Order)
    with pytest.raises(ValueError, match="Overloaded"):
        holdform.check(
            {"type": "error", "error": {"type": "api_error", "message": "Overloaded"}}, {}
        )
    with pytest.raises(ValueError, match="openai-responses"):
        holdform.Schema(Order).request_for("other")
