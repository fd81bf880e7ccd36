"""An agent's transcript, in each API's form, sent to each API and checked by its SDK's types."""

import json
import logging
import random
import re
from collections.abc import Iterator

import anthropic.types as claude
import openai.types.chat as chat
import openai.types.responses as responses
import pytest
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from google.genai import types as google
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import BaseModel, TypeAdapter

import holdform
from tests.support.loopback import Answer, Provider, Raw, in_turn

MODELS = ["openai/m", "openai-responses/m", "anthropic/m", "gemini/m", "ollama/m"]
MARK = {"type": "ephemeral"}
ASK = {"role": "user", "content": "Where is it warmer?"}
OSLO, ROME = {"city": "Oslo"}, {"city": "Rome"}
SDK_TYPES = {
    "chat": TypeAdapter(CompletionCreateParamsNonStreaming),
    "responses": TypeAdapter(ResponseCreateParamsNonStreaming),
    "anthropic": TypeAdapter(MessageCreateParamsNonStreaming),
}


class Place(BaseModel):
    city: str


def chat_call(id, arguments, name="weather"):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return {"id": id, "type": "function", "function": function}


def chat_result(id, content):
    return {"role": "tool", "tool_call_id": id, "content": content}


def calling(*calls, **fields):
    return {"role": "assistant", "content": None, "tool_calls": list(calls), **fields}


def responses_call(id, arguments):
    return {"type": "function_call", "call_id": id, "name": "weather", "arguments": arguments}


def converse_result(id, text):
    return {"toolResult": {"toolUseId": id, "content": [{"text": text}]}}


FORMS = {
    "chat": [
        ASK,
        chat.ChatCompletionMessage(**calling(chat_call("a", OSLO), chat_call("b", ROME))),
        chat_result("b", "warm"),
        chat_result("a", "cold"),
    ],
    "responses": [
        ASK,
        responses.ResponseReasoningItem(type="reasoning", id="rs_1", summary=[]),
        responses.ResponseFunctionToolCall(id="fc_1", **responses_call("a", json.dumps(OSLO))),
        responses_call("b", json.dumps(ROME)),
        {"type": "function_call_output", "call_id": "a", "output": "cold"},
        {"type": "function_call_output", "call_id": "b", "output": "warm"},
    ],
    "anthropic": [
        ASK,
        {
            "role": "assistant",
            "content": [
                claude.ThinkingBlock(type="thinking", thinking="Hm.", signature="c2lnbmVk"),
                claude.ToolUseBlock(type="tool_use", id="a", name="weather", input=OSLO),
                {"type": "tool_use", "id": "b", "name": "weather", "input": ROME},
            ],
        },
        {
            "role": "user",
            "content": [
                {"type": "tool_result", "tool_use_id": "a", "content": "cold"},
                {"type": "tool_result", "tool_use_id": "b", "content": ["warm"]},
            ],
        },
    ],
    "gemini": [
        google.UserContent("Where is it warmer?"),
        google.ModelContent(
            [
                google.Part(text="Hm.", thought=True),
                google.Part(
                    function_call={"name": "weather", "args": OSLO}, thought_signature=b"signed"
                ),
                google.Part(function_call={"name": "weather", "args": ROME}),
            ]
        ),
        google.UserContent(
            [
                google.Part.from_function_response(name="weather", response={"output": word})
                for word in ("cold", "warm")
            ]
        ),
    ],
    "converse": [
        {"role": "user", "content": [{"text": "Where is it warmer?"}]},
        {
            "role": "assistant",
            "content": [
                {"reasoningContent": {"redactedContent": b"signed"}},
                {"toolUse": {"toolUseId": "a", "name": "weather", "input": OSLO}},
                {"toolUse": {"toolUseId": "b", "name": "weather", "input": ROME}},
            ],
        },
        {"role": "user", "content": [converse_result("a", "cold"), converse_result("b", "warm")]},
    ],
}


def unfolded(value):
    """Pydantic checks an Iterable only as it is read."""
    if isinstance(value, dict):
        return {key: unfolded(inner) for key, inner in value.items()}
    return [unfolded(each) for each in value] if isinstance(value, list | Iterator) else value


def check_with_sdk(request):
    if request.api == "gemini":
        for content in request.turns:
            google.Content.model_validate_json(json.dumps(content))
    elif request.api != "ollama":
        # Fields that the types lack are dropped, and so make the two differ.
        assert unfolded(SDK_TYPES[request.api].validate_python(request.body)) == request.body


def sent(model, messages, *replies, **options):
    with Provider(in_turn(*replies, Answer(json.dumps(ROME)))) as provider:
        with holdform.Client(model, base_url=provider.url, **options) as client:
            assert client.extract(Place, messages) == Place(**ROME)
        return [request for request in provider.requests if request.body.keys() != {"model"}][-1]


def steps_in(request):
    """In the order of the request: ("call", id, tool, input) and ("result", id, JSON)."""
    for turn in request.turns:
        content = turn.get("parts") or turn.get("content")
        blocks = content if isinstance(content, list) else []
        for each in [turn, *turn.get("tool_calls", []), *blocks]:
            each = each.get("functionCall") or each.get("functionResponse") or each
            each = each | each.get("function", {})
            keys = ("call_id", "tool_call_id", "tool_use_id", "id")
            id = next((each[key] for key in keys if key in each), None)
            if given := [each[key] for key in ("arguments", "input", "args") if key in each]:
                input = json.loads(given[0]) if isinstance(given[0], str) else given[0]
                yield "call", id, each["name"], input
            elif "response" in each or each.keys() & keys[:3]:
                yield "result", id, json.dumps(each)


@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("form", FORMS)
def test_each_form_reaches_each_api(form, model, mode):
    request = sent(model, FORMS[form], *[Answer("{}")] * (mode == "tool"), mode=mode)

    check_with_sdk(request)
    oslo, rome, cold, warm = list(steps_in(request))[:4]
    assert (oslo[2:], rome[2:]) == (("weather", OSLO), ("weather", ROME))
    assert (cold[1], warm[1]) == (oslo[1], rome[1])
    assert "cold" in cold[2]
    assert "warm" in warm[2]
    # Reasoning goes only to the API that signed it.
    assert bool(re.search("c2lnbmVk|rs_1", json.dumps(request.body))) == (
        form == request.api != "chat"
    )


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("model", [*MODELS, "openai/mistral-large"])
def test_any_ids_and_names_are_made_to_fit_and_stay_paired(model, seed):
    rng, messages, count = random.Random(seed), [ASK], 0
    for _ in range(rng.randint(1, 4)):
        ids = rng.sample(["call_0", "call00001", "functions.f:0", "é", "x" * 70], rng.randint(1, 3))
        numbered = list(enumerate(ids, count))
        count += len(ids)
        tool = rng.choice(["mcp.db/get", "9", "t" * 70])
        messages.append(calling(*(chat_call(id, {"n": n}, tool) for n, id in numbered)))
        after = [chat_result(id, f"<{n}>") for n, id in numbered] + [ASK] * rng.randint(0, 1)
        messages += rng.sample(after, len(after))
    request = sent(model, messages)

    check_with_sdk(request)
    calls = [step for step in steps_in(request) if step[0] == "call"]
    results = [step for step in steps_in(request) if step[0] == "result"]
    assert len({call[1] for call in calls}) == count
    allowed = ".{1,40}" if request.api in ("chat", "ollama") else "[A-Za-z0-9_-]{1,64}"
    for n, (call, result) in enumerate(zip(calls, results, strict=True)):
        assert (call[3], call[1], f"<{n}>" in result[2]) == ({"n": n}, result[1], True)
        assert re.fullmatch("[A-Za-z0-9]{9}" if "mistral" in model else allowed, call[1])
        assert re.fullmatch("[A-Za-z_][A-Za-z0-9_-]{0,63}", call[2])
    roles = " ".join(turn.get("role", "") for turn in request.turns)
    assert "user tool" not in roles
    assert "mistral" not in model or "tool user" not in roles


def test_anthropic_is_told_of_the_agents_tools_and_may_not_call_them():
    body = sent("anthropic/m", FORMS["chat"]).body
    assert [tool["name"] for tool in body["tools"]] == ["weather"]
    assert body["tool_choice"] == {"type": "none"}
    body = sent("anthropic/m", FORMS["chat"], mode="tool").body
    assert [tool["name"] for tool in body["tools"]] == ["Place"]


def test_gemini_gets_a_signature_for_calls_that_it_did_not_make():
    first, second = sent("gemini/m", FORMS["chat"]).turns[1]["parts"]
    assert first["thoughtSignature"] == "skip_thought_signature_validator"
    assert "thoughtSignature" not in second


def test_reasoning_that_is_refused_is_left_out(caplog):
    words = "Invalid `signature` in `thinking` block. It is bound to a different conversation."
    error = {"type": "error", "error": {"type": "invalid_request_error", "message": words}}
    request = sent("anthropic/m", FORMS["anthropic"], Raw(400, error), max_attempts=1)
    assert [block["type"] for block in request.turns[1]["content"]] == ["tool_use"] * 2
    assert "leaving it out" in caplog.text
    with pytest.raises(holdform.ProviderError, match="signature"):
        sent("anthropic/m", FORMS["anthropic"], Raw(400, error), Raw(400, error))


def test_whole_replies_of_the_sdks_serve_as_messages(caplog):
    text = {"type": "output_text", "text": "Hm.", "annotations": []}
    item = {"type": "message", "id": "m", "role": "assistant", "status": "completed"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    blocks = [{"type": "text", "text": "Hm."}]
    replies = {
        "openai-responses/m": responses.ResponseOutputMessage(
            **item, content=[text], phase="commentary"
        ),
        "anthropic/m": claude.Message.model_construct(**item, content=blocks, usage=usage),
    }
    for model, reply in replies.items():
        request = sent(model, [ASK, reply, "And now?"])
        check_with_sdk(request)
        assert request.turns[1]["content"][0]["text"] == "Hm."
    assert not caplog.messages


def test_a_signature_passes_between_geminis_two_addresses():
    call = sent("openai/gemini-3", FORMS["gemini"]).turns[1]["tool_calls"][0]
    assert call["extra_content"] == {"google": {"thought_signature": "c2lnbmVk"}}
    request = sent("gemini/m", [ASK, calling(call), chat_result(call["id"], "cold")])
    assert request.turns[1]["parts"][0]["thoughtSignature"] == "c2lnbmVk"


@pytest.mark.parametrize("model", MODELS)
def test_a_results_image_and_failure_are_kept(model):
    source = {"type": "base64", "media_type": "image/png", "data": "QUJD"}
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,QUJD"}}
    result = {"type": "tool_result", "tool_use_id": "a", "is_error": True}
    result["content"] = ["late", {"type": "image", "source": source}]
    request = sent(model, [ASK, calling(chat_call("a", {})), {"role": "user", "content": [result]}])

    check_with_sdk(request)
    assert "error" in list(steps_in(request))[1][2].lower()
    assert "QUJD" in json.dumps(request.body)
    check_with_sdk(sent(model, [{"role": "user", "content": ["Look.", image]}]))


def test_broken_arguments_are_wrapped_where_an_object_is_needed():
    call = {"id": "a", "function": {"name": "weather", "arguments": '{"city": '}}
    messages = [ASK, calling(call), chat_result("a", "no JSON")]
    assert next(steps_in(sent("anthropic/m", messages)))[3] == {"arguments": '{"city": '}
    assert sent("openai/m", messages).turns[1]["tool_calls"][0]["function"] == call["function"]


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ([ASK, calling(chat_call("a", {})), ASK], 'message 2: the call of "weather" .* no result'),
        ([ASK, chat_result("a", "x")], 'message 2: no earlier call awaits the result for "a"'),
        ([*FORMS["chat"], chat_result("a", "x")], "message 5: no earlier call"),
        ([ASK, {"type": "item_reference", "id": "x"}], '"item_reference" cannot be sent'),
        ([ASK, {"type": "web_search_call", "id": "x"}, ASK], 'cannot be sent "web_search_call"'),
        ([{"role": "user", "content": "x", "cache_control": "yes"}], "must be an object"),
    ],
)
def test_what_cannot_be_sent_is_refused(messages, cause):
    with pytest.raises(ValueError, match=cause):
        sent("anthropic/m", messages)


def chat_reply(**message):
    choice = {"message": {"role": "assistant", **message}, "finish_reason": "stop"}
    return Raw(200, {"object": "chat.completion", "choices": [choice]})


@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
@pytest.mark.parametrize(
    "message",
    [
        {"tool_calls": [chat_call("c", OSLO)]},
        {"tool_calls": [chat_call("c", OSLO)], "content": 'Looking it up:\n{"city": "Oslo"}'},
        {"content": json.dumps({"name": "weather", "arguments": OSLO})},
        {"content": f'<tool_call>{{"name":"weather","arguments":{json.dumps(OSLO)}}}</tool_call>'},
        {"content": f"[TOOL_CALLS]weather[ARGS]{json.dumps(OSLO)}"},
        {"content": f"<function=weather>{json.dumps(OSLO)}</function>"},
    ],
)
def test_a_call_of_the_agents_tool_is_never_the_answer(message, mode):
    request = sent("openai/m", FORMS["chat"], chat_reply(**message), mode=mode)
    assert "can no longer be called" in request.turns[-1]["content"]


def test_a_retry_returns_reasoning_and_no_other_field():
    needed = {"reasoning_content": "Hm.", "reasoning_details": [{"type": "reasoning.text"}]}
    call = chat_call("c", {}, "Place") | {"extra_content": {"google": {"thought_signature": "s"}}}
    reply = chat_reply(channel="analysis", tool_calls=[call | {"index": 0}], **needed)
    said = sent("openai/m", [ASK], reply, mode="tool").turns[1]
    assert said == {"role": "assistant", "tool_calls": [call], **needed}


MARKED = [
    {"role": "system", "content": [{"type": "text", "text": "Rules.", "cache_control": MARK}]},
    {"role": "user", "content": "Long.", "cache_control": MARK},
    calling(chat_call("a", {})),
    chat_result("a", "cold") | {"cache_control": MARK},
]


@pytest.mark.parametrize("model", [*MODELS, "openai/anthropic/claude-x"])
def test_cache_marks_arrive_or_are_told_of(model, caplog):
    with caplog.at_level(logging.WARNING):
        request = sent(model, MARKED, mode="prompt")
    takes_marks = "anthropic" in model
    assert json.dumps(request.body).count("cache_control") == 3 * takes_marks
    assert caplog.text.count("cache_control is not sent") == (not takes_marks)
    if model in MODELS:
        check_with_sdk(request)
    if takes_marks:
        rules, ours = request.body.get("system") or request.turns[0]["content"]
        assert rules == MARKED[0]["content"][0]
        assert "cache_control" not in ours


@pytest.mark.parametrize("model", MODELS)
def test_a_name_is_a_field_or_opens_the_text(model):
    request = sent(model, [{"role": "user", "name": "ann", "content": "Hi."}])
    check_with_sdk(request)
    named = ("ann", "Hi.") if model == "openai/m" else (None, "ann: Hi.")
    assert (request.turns[-1].get("name"), request.prompt) == named


def test_any_other_field_is_told_of_once(caplog):
    sent("openai/m", [ASK | {"weight": 1, "audio": None}] * 2)
    assert caplog.messages == ['openai/m: the field "weight" of a message is not sent']
