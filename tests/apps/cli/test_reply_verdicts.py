"""One reply gets one verdict, from `extract`, from `analyze` and from Python's `check`."""

import json

import pytest
from extracting import read_lines

from holdform import Schema
from tests.support.loopback import Provider, Raw, environment

SCHEMA = {
    "title": "invoice",
    "type": "object",
    "properties": {"total": {"type": "integer"}},
    "required": ["total"],
    "additionalProperties": False,
}
ONE, TWO, WRONG = {"total": 1}, {"total": 2}, {"total": "many"}
TEXT = json.dumps(ONE)
NO_ANSWER = ("no answer", None)


def chat(text, calls, ending):
    calls = [
        {"id": "c", "type": "function", "function": {"name": name, "arguments": json.dumps(value)}}
        for name, value in calls
    ]
    words = {"refusal": "content_filter", "failed": "error", "pending": "in_progress"}
    message = {"role": "assistant", "content": text or None, "tool_calls": calls}
    choice = {"message": message, "finish_reason": words.get(ending, ending)}
    return {"object": "chat.completion", "choices": [choice]}


def responses(text, calls, ending):
    output = [{"type": "message", "content": [{"type": "output_text", "text": text}]}] * bool(text)
    output += [
        {"type": "function_call", "call_id": "c", "name": name, "arguments": json.dumps(value)}
        for name, value in calls
    ]
    status = {"stop": "completed", "failed": "failed", "pending": "in_progress"}
    reason = {"length": "max_output_tokens", "refusal": "content_filter"}.get(ending)
    return {
        "object": "response",
        "output": output,
        "status": status.get(ending, "incomplete"),
        "incomplete_details": reason and {"reason": reason},
    }


def anthropic(text, calls, ending):
    content = [{"type": "text", "text": text}] * bool(text)
    content += [{"type": "tool_use", "id": "c", "name": n, "input": value} for n, value in calls]
    words = {"stop": "end_turn", "length": "max_tokens", "failed": "error", "pending": "pause_turn"}
    return {"type": "message", "content": content, "stop_reason": words.get(ending, ending)}


def gemini(text, calls, ending):
    parts = [{"text": text}] * bool(text)
    parts += [{"functionCall": {"name": name, "args": value}} for name, value in calls]
    words = {"length": "MAX_TOKENS", "refusal": "SAFETY", "failed": "MALFORMED_FUNCTION_CALL"}
    reason = (words | {"stop": "STOP", "pending": "CONTINUATION"})[ending]
    return {"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": reason}]}


FORMATS = {"openai": chat, "openai-responses": responses, "anthropic": anthropic, "gemini": gemini}

# The mode; the reply's text, calls and ending; and the outcome and primary category.
CASES = {
    "one call": ("tool", "", [("invoice", ONE)], "stop", ("valid", None)),
    "a bad call": ("tool", "", [("invoice", WRONG)], "stop", ("invalid", "type_mismatch")),
    "two values": (
        "tool",
        "",
        [("invoice", ONE), ("invoice", TWO)],
        "stop",
        ("invalid", "multiple_values"),
    ),
    "a repeat": ("tool", "", [("invoice", ONE)] * 2, "stop", ("recovered", "multiple_values")),
    "another tool": ("tool", "", [("refund", ONE)], "stop", ("invalid", "no_tool_call")),
    "both tools": ("tool", "", [("refund", TWO), ("invoice", ONE)], "stop", ("valid", None)),
    "a prefix": ("tool", "", [("functions.invoice", ONE)], "stop", ("valid", None)),
    "text and a call": ("tool", json.dumps(TWO), [("invoice", ONE)], "stop", ("valid", None)),
    "a value for a call": ("tool", TEXT, [], "stop", ("recovered", "no_tool_call")),
    "prose for a call": ("tool", "Which invoice?", [], "stop", ("invalid", "no_tool_call")),
    "a cut call": ("tool", "", [("invoice", ONE)], "length", ("truncated", "truncated")),
    "a cut second call": (
        "tool",
        "",
        [("invoice", ONE), ("invoice", {})],
        "length",
        ("truncated", "truncated"),
    ),
    "refused calls": ("tool", "", [("invoice", ONE)] * 2, "refusal", ("refused", "refusal")),
    "a discarded value": ("tool", "", [("invoice", ONE)], "failed", NO_ANSWER),
    "a discarded fault": ("tool", "", [("invoice", WRONG)], "failed", ("invalid", "type_mismatch")),
    "text": ("native", TEXT, [], "stop", ("valid", None)),
    "a call and text": ("native", TEXT, [("invoice", TWO)], "stop", ("valid", None)),
    "a call for text": ("native", "", [("invoice", ONE)], "stop", ("invalid", "empty_response")),
    "cut text": ("native", TEXT[:-1], [], "length", ("truncated", "truncated")),
    "refused text": ("native", "No.", [], "refusal", ("refused", "refusal")),
}


def by_extract(holdform, api, mode, reply):
    """The verdict, the value, and the request that was sent."""
    holdform.save("invoice.json", SCHEMA)
    command = ["extract", "?", "--schema", "invoice.json", "--json", "--mode", mode]
    command += ["--model", f"{api}/m", "--max-attempts", "1", "--max-transport-retries", "0"]
    with Provider(lambda _: Raw(200, reply)) as provider:
        run = holdform.run(*command, "--base-url", provider.url, env=environment())
    result = json.loads(run.stdout)
    verdict = NO_ANSWER if result["outcome"] == "error" else (result["outcome"], result["primary"])
    return verdict, result.get("value"), provider.requests[0].body


def by_check(api, mode, reply):
    schema = Schema(SCHEMA)
    schema.request_for(api, mode)
    try:
        verdict = schema.check(reply)
    except ValueError:
        return NO_ANSWER, None
    return (verdict.outcome, verdict.primary), verdict.value if verdict else None


def by_analyze(holdform, record, *options):
    holdform.save("schema.json", SCHEMA)
    holdform.save_log([record, {"response": "So that there is always something to judge."}])
    run = holdform.analyze("--verdicts", "verdicts.jsonl", *options)
    *lines, _ = read_lines(holdform.folder / "verdicts.jsonl")
    assert ("skipped" in run.stderr) == (not lines), run.stderr
    return [(line["outcome"], line["primary"]) for line in lines] or [NO_ANSWER]


def assert_all_three_give(expected, holdform, api, mode, reply):
    value = ONE if expected[0] in ("valid", "recovered") else None

    *extracted, request = by_extract(holdform, api, mode, reply)
    assert tuple(extracted) == (expected, value)
    assert by_check(api, mode, reply) == (expected, value)
    assert by_analyze(holdform, {"request": request, "response": reply}) == [expected]


@pytest.mark.parametrize("api", FORMATS)
@pytest.mark.parametrize("case", CASES)
def test_all_three_give_a_reply_the_same_verdict(holdform, api, case):
    mode, *said, expected = CASES[case]
    assert_all_three_give(expected, holdform, api, mode, FORMATS[api](*said))


@pytest.mark.parametrize("api", FORMATS)
def test_an_answer_in_progress_is_not_judged_and_a_paused_one_is_cut_off(holdform, api):
    expected = NO_ANSWER if api.startswith("openai") else ("truncated", "truncated")
    assert_all_three_give(expected, holdform, api, "native", FORMATS[api](TEXT[:-1], [], "pending"))


def groq_error(generated):
    error = {"message": "No", "type": "invalid_request_error", "code": "tool_use_failed"}
    return {"error": error | {"failed_generation": generated}}


BAD_CALL = groq_error(json.dumps({"name": "invoice", "arguments": WRONG}))
FILTERED = {"error": {"message": "No", "type": None, "param": "prompt", "code": "content_filter"}}


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (BAD_CALL, ("invalid", "type_mismatch")),
        (groq_error("Which invoice?"), ("invalid", "no_tool_call")),
        (FILTERED, ("refused", "refusal")),
    ],
)
def test_an_error_about_one_answer_is_judged_as_that_answer(holdform, reply, expected):
    assert_all_three_give(expected, holdform, "openai", "tool", reply)


@pytest.mark.parametrize(("api", "key"), [("openai", "choices"), ("gemini", "candidates")])
def test_the_first_choice_is_the_answer_and_analyze_counts_the_others_too(holdform, api, key):
    reply = FORMATS[api](json.dumps(WRONG), [], "stop")
    reply[key] += FORMATS[api](TEXT, [], "stop")[key]
    first = ("invalid", "type_mismatch")

    verdict, _, request = by_extract(holdform, api, "native", reply)
    assert verdict == by_check(api, "native", reply)[0] == first
    assert by_analyze(holdform, {"request": request, "response": reply}) == [first, ("valid", None)]


def test_a_tool_input_that_was_cut_off_is_truncated_as_an_object_too(holdform):
    assert Schema(SCHEMA).check(ONE, finish_reason="length").outcome == "truncated"
    record = {"response": ONE, "finish_reason": "length"}
    assert by_analyze(holdform, record) == [("truncated", "truncated")]


TWICE = ("", [("invoice", ONE), ("invoice", TWO)], "stop")
TOGETHER, APART = [("invalid", "multiple_values")], [("valid", None)] * 2
NAMES = ("invoice", "refund")
CHAT_TOOLS = [{"type": "function", "function": {"name": name}} for name in NAMES]
FLAT_TOOLS = [{"type": "function", "name": name} for name in NAMES]
ANTHROPIC_TOOLS = [{"name": name, "input_schema": {"type": "object"}} for name in NAMES]
SEARCH = {"type": "web_search_20250305", "name": "web_search"}
GEMINI_TOOLS = [{"function_declarations": [{"name": name} for name in NAMES]}]
FORCED = {"tools": CHAT_TOOLS, "tool_choice": CHAT_TOOLS[0]}


def gemini_config(**calling):
    return {"config": {"tools": GEMINI_TOOLS, "tool_config": {"function_calling_config": calling}}}


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (None, APART),
        ({"messages": []}, APART),
        ({"tools": CHAT_TOOLS[:1]}, APART),
        ({"tools": CHAT_TOOLS, "response_format": {"type": "json_schema"}}, APART),
        ({"tools": CHAT_TOOLS, "tool_choice": "required"}, APART),
        ({"tools": CHAT_TOOLS, "tool_choice": "required", "parallel_tool_calls": False}, TOGETHER),
        ({"tools": CHAT_TOOLS, "tool_choice": "none"}, [("invalid", "empty_response")]),
        (FORCED, TOGETHER),
        ({"functions": [{"name": "invoice"}], "function_call": {"name": "invoice"}}, TOGETHER),
        (
            {
                "tools": CHAT_TOOLS,
                "tool_choice": {"allowed_tools": {"mode": "required", "tools": CHAT_TOOLS[:1]}},
            },
            TOGETHER,
        ),
        ({"tools": FLAT_TOOLS, "tool_choice": FLAT_TOOLS[0]}, TOGETHER),
        ({"tools": FLAT_TOOLS, "tool_choice": {"mode": "auto", "tools": FLAT_TOOLS[:1]}}, APART),
        (
            {"tools": FLAT_TOOLS, "tool_choice": {"mode": "required", "tools": FLAT_TOOLS[:1]}},
            TOGETHER,
        ),
        ({"tools": [FLAT_TOOLS[0], {"type": "web_search"}], "tool_choice": "required"}, APART),
        ({"tools": ANTHROPIC_TOOLS, "tool_choice": {"type": "auto"}}, APART),
        ({"tools": [ANTHROPIC_TOOLS[0], SEARCH], "tool_choice": {"type": "any"}}, APART),
        (
            {
                "tools": [*ANTHROPIC_TOOLS, SEARCH],
                "tool_choice": {"type": "tool", "name": "invoice"},
            },
            TOGETHER,
        ),
        (
            {
                "tools": ANTHROPIC_TOOLS,
                "tool_choice": {"type": "any", "disable_parallel_tool_use": True},
            },
            TOGETHER,
        ),
        (gemini_config(mode="AUTO"), APART),
        (gemini_config(mode="ANY", allowed_function_names=["invoice"]), TOGETHER),
        ({"messages": [{}], "format": SCHEMA}, [("invalid", "empty_response")]),
    ],
)
def test_parallel_calls_are_separate_unless_the_request_wants_one(holdform, sent, expected):
    assert by_analyze(holdform, {"request": sent, "response": chat(*TWICE)}) == expected


@pytest.mark.parametrize(
    "record",
    [
        {"request": json.dumps(FORCED), "response": json.dumps(chat(*TWICE))},
        {"request": {"url": "/v1/chat/completions", "body": FORCED}, "response": chat(*TWICE)},
        FORCED | {"response": chat(*TWICE)},
        responses(*TWICE) | {"tools": FLAT_TOOLS[:1], "tool_choice": "required"},
        {
            "call_type": "completion",
            "spend": 0,
            "model_parameters": FORCED,
            "response": chat(*TWICE),
        },
        {"type": "GENERATION", "input": FORCED, "output": chat(*TWICE)["choices"][0]["message"]},
        {"run_type": "llm", "extra": {"invocation_params": FORCED}, "outputs": chat(*TWICE)},
    ],
)
def test_the_request_is_found_where_loggers_keep_it(holdform, record):
    assert by_analyze(holdform, record) == TOGETHER


def test_a_field_option_says_where_else_the_request_is(holdform):
    record = {"call": {"sent": FORCED}, "response": chat(*TWICE)}
    assert by_analyze(holdform, record) == APART
    assert by_analyze(holdform, record, "--field", "request=/call/sent") == TOGETHER


@pytest.mark.parametrize(
    "record",
    [
        BAD_CALL,
        {"messages": [{"role": "user", "content": "?"}], "error": BAD_CALL["error"]},
        {"messages": [{"role": "user", "content": "?"}], "error": f"Error code: 400 - {BAD_CALL}"},
        {"response": {"status_code": 400, "body": BAD_CALL}},
        {"custom_id": "a", "response": {"status_code": 400, "body": BAD_CALL}},
        {"run_type": "llm", "outputs": None, "error": f"Error code: 400 - {BAD_CALL}"},
        {
            "call_type": "completion",
            "spend": 0,
            "status": "failure",
            "error_str": f"litellm.BadRequestError: GroqException - {json.dumps(BAD_CALL)}",
        },
    ],
)
def test_a_failed_generation_is_found_where_loggers_keep_errors(holdform, record):
    assert by_analyze(holdform, record) == [("invalid", "type_mismatch")]


@pytest.mark.parametrize("reason", ["PUP_LIMITED_DISABLED", "MISSING_THOUGHT_SIGNATURE", "OTHER"])
def test_a_stop_by_the_provider_is_no_answer(holdform, reason):
    reply = {"candidates": [{"content": {"role": "model", "parts": []}, "finishReason": reason}]}
    assert_all_three_give(NO_ANSWER, holdform, "gemini", "native", reply)
