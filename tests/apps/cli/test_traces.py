"""Logs of tracing tools and frameworks, in which the answer stands inside an envelope."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

SCHEMA = {"type": "object", "properties": {"name": {"maxLength": 3}}, "required": ["name"]}
GOOD = '{"name": "Ann"}'
ANSWERS = [(GOOD, "stop"), ('{"name": "Too long"}', "stop"), ("Let me", "length")]
OUTCOMES = ["valid", "invalid", "truncated"]
FORMAT = {"type": "json_schema", "json_schema": {"name": "person", "schema": SCHEMA}}
TURNS = [
    {"role": "user", "content": "An example"},
    {"role": "assistant", "content": "{}"},
    {"role": "user", "content": "Who?"},
]
REQUEST = {"model": "m", "messages": TURNS, "response_format": FORMAT}
START = "2026-01-02T03:04:05Z"


def analyze(holdform, records, *args):
    holdform.save_log(records)
    done = holdform.run("analyze", "log.jsonl", "--json", "--verdicts", "out.jsonl", *args)
    assert done.returncode == 0, done.stderr
    lines = (holdform.folder / "out.jsonl").read_bytes().splitlines()
    return json.loads(done.stdout), [json.loads(line)["outcome"] for line in lines]


def message(text):
    return {"role": "assistant", "content": text}


def choice(text, reason):
    return {"index": 0, "message": message(text), "finish_reason": reason}


def chat(text, reason="stop"):
    usage = {"prompt_tokens": 5, "completion_tokens": 2}
    return {"id": "chatcmpl-1", "model": "m", "choices": [choice(text, reason)], "usage": usage}


def span(attributes, name="s", parent=None):
    return {"span_id": name, "parent_span_id": parent, "name": "step", "attributes": attributes}


def otlp(*spans):
    def typed(each):
        pairs = each["attributes"].items()
        return each | {"attributes": [{"key": k, "value": {"stringValue": v}} for k, v in pairs]}

    return {"resourceSpans": [{"scopeSpans": [{"spans": list(map(typed, spans))}]}]}


def openinference(text, reason="stop"):
    return {
        "openinference.span.kind": "LLM",
        "llm.invocation_parameters": json.dumps({"response_format": FORMAT}),
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.contents.0.message_content.type": "text",
        "llm.output_messages.0.message.contents.0.message_content.text": text,
        "llm.finish_reason": reason,
        "output.value": f"assistant: {text}",
    }


def phoenix(text, reason):
    call = {"tool_call.function.name": "person", "tool_call.function.arguments": text}
    tool = {"type": "function", "function": {"name": "person", "parameters": SCHEMA}}
    return {
        "context.span_id": "s",
        "span_kind": "LLM",
        "attributes.llm.tools": [{"tool.json_schema": json.dumps(tool)}],
        "attributes.llm.finish_reason": reason,
        "attributes.llm.output_messages": [
            {"message.role": "assistant", "message.tool_calls": [call]}
        ],
    }


def ai_sdk(text, reason):
    result = {"ai.response.object": text, "ai.response.finishReason": reason}
    outer = {"ai.operationId": "ai.generateObject", "ai.schema": json.dumps(SCHEMA), **result}
    inner = {"ai.operationId": "ai.generateObject.doGenerate", **result}
    return otlp(span(inner, "inner", "outer"), span(outer, "outer"))


def mlflow(text, reason):
    def step(kind, name, parent=None):
        values = {"spanType": kind, "spanInputs": REQUEST, "spanOutputs": chat(text, reason)}
        return span({f"mlflow.{k}": json.dumps(v) for k, v in values.items()}, name, parent)

    return {"info": {}, "data": {"spans": [step("CHAIN", "a"), step("CHAT_MODEL", "b", "a")]}}


def langfuse_trace(text, reason):
    step = {"id": "g", "traceId": "t", "type": "GENERATION"}
    whole = step | {"input": json.dumps(REQUEST), "output": json.dumps(choice(text, reason))}
    return {"trace": {"output": text, "observations": [step]}, "observations": [whole]}


def langsmith_batch(text, reason):
    start = {"id": "r", "trace_id": "r", "run_type": "llm", "inputs": REQUEST}
    return {"post": [start], "patch": [{"id": "r", "trace_id": "r", "outputs": chat(text, reason)}]}


def inspect(text, reason):
    event = {
        "event": "model",
        "timestamp": START,
        "config": {"response_schema": {"name": "person", "json_schema": SCHEMA}},
        "output": {"choices": [{"message": message("attachment://a1"), "stop_reason": reason}]},
    }
    sample = {"id": 1, "epoch": 1, "events": [event], "attachments": {"a1": text}}
    return {"eval": {"task": "t"}, "samples": [sample | {"output": event["output"]}]}


def bedrock(text, reason):
    tool = {"toolSpec": {"name": "person", "inputSchema": {"json": SCHEMA}}}
    content = [{"toolUse": {"name": "person", "input": text}}]
    return {
        "modelId": "m",
        "input": {"inputBodyJson": {"messages": TURNS, "toolConfig": {"tools": [tool]}}},
        "output": {
            "outputBodyJson": {"output": {"message": message(content)}, "stopReason": reason}
        },
    }


def haystack(text, reason):
    reply = {"role": "assistant", "content": [{"text": text}], "meta": {"finish_reason": reason}}
    return span(
        {
            "haystack.component.type": "OpenAIChatGenerator",
            "haystack.component.input": json.dumps({"generation_kwargs": REQUEST}),
            "haystack.component.output": json.dumps({"replies": [reply]}),
        }
    )


LAYOUTS = {
    "openinference": lambda t, r: otlp(span(openinference(t, r))),
    "phoenix": phoenix,
    "ai sdk": ai_sdk,
    "mlflow": mlflow,
    "langfuse trace": langfuse_trace,
    "langsmith batch": langsmith_batch,
    "inspect": inspect,
    "bedrock": bedrock,
    "haystack": haystack,
    "helicone": lambda t, r: {"request_body": REQUEST, "response_body": chat(t, r)},
    "braintrust": lambda t, r: {
        "span_id": "s",
        "span_attributes": {"type": "llm"},
        "metadata": {"response_format": FORMAT},
        "input": TURNS,
        "output": [choice(t, r)],
    },
    "weave": lambda t, r: {
        "op_name": "weave:///team/app/op/openai.chat.completions.create:1",
        "trace_id": "t",
        "inputs": REQUEST,
        "output": chat(t, r),
    },
    "logfire": lambda t, r: span(
        {"request_data": json.dumps(REQUEST), "response_data": json.dumps(choice(t, r))}
    ),
    "span events": lambda t, r: (
        span({"gen_ai.operation.name": "chat", "gen_ai.request.response_format": FORMAT})
        | {"events": [{"name": "gen_ai.choice", "attributes": choice(t, r)}]}
    ),
    "conversation": lambda t, r: REQUEST | {"messages": [*TURNS, message(t)], "finish_reason": r},
    "message": lambda t, r: {"request": REQUEST, "response": message(t), "finish_reason": r},
    "dict repr": lambda t, r: {"request": repr(REQUEST), "response": repr(chat(t, r))},
    "langchain str": lambda t, r: {
        "request": REQUEST,
        "response": f"content={t!r} additional_kwargs={{}} "
        f"response_metadata={{'finish_reason': {r!r}}}",
    },
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_call_is_judged_once_against_its_own_schema(holdform, name):
    found, outcomes = analyze(holdform, [LAYOUTS[name](*answer) for answer in ANSWERS])
    assert (outcomes, found["skipped"]) == (OUTCOMES, 0)


@given(st.text(st.characters(codec="utf-8")))
def test_a_reply_that_python_printed_keeps_its_text(holdform, name):
    text = json.dumps({"name": name}, ensure_ascii=False)
    holdform.save("exact.json", {"const": {"name": name}})
    printed = (
        f"ChatCompletion(id='chatcmpl-1', choices=[Choice(finish_reason='stop', message=Message("
        f"content={text!r}, role=<Role.AI: 'assistant'>))], at=datetime.date(2026, 1, 2))"
    )
    records = [{"response": repr(chat(text))}, {"response": printed}]
    assert analyze(holdform, records, "--schema", "exact.json")[1] == ["valid", "valid"]


@pytest.mark.parametrize(
    ("record", "kind"),
    [
        ({"response": repr(chat(GOOD))[:90]}, "clipped"),
        ({"response": "ChatCompletion(id='chatcmpl-1', choices=[Choice(fini"}, "clipped"),
        ({"type": "GENERATION", "output": {"role": "assistant"}}, "not_recorded"),
        (span({"request_data": REQUEST, "response_data": {"said": GOOD}}), "unreadable"),
        ({"messages": TURNS}, "not_recorded"),
        ({"messages": TURNS, "error": "Timed out"}, "provider_error"),
        ({"messages": [*TURNS, message("{")], "answer": GOOD}, "unreadable"),
        (span({"openinference.span.kind": "LLM"}), "not_recorded"),
        (span({"llm.model_name": "m"}) | {"status": {"code": 2}}, "provider_error"),
        ({"type": "GENERATION", "output": {"said": GOOD, "usage": {"tokens": 1}}}, "unreadable"),
    ],
)
def test_a_call_that_cannot_be_read_is_counted_with_its_cause(holdform, record, kind):
    found, outcomes = analyze(holdform, [{"response": GOOD}, record], "--schema", "schema.json")
    assert (outcomes, found["skips"]) == (["valid"], {kind: 1})


@pytest.mark.parametrize(
    "answer",
    [
        {"messages": [*TURNS, message("Ann")]},
        {"type": "function", "function": {"name": "f", "arguments": "{}"}},
        [{"type": "text", "text": "A heading"}, {"type": "text", "text": "A paragraph"}],
        {"text": "run", "usage": "I run."},
    ],
)
def test_an_answer_that_resembles_an_envelope_is_judged_whole(holdform, answer):
    holdform.save("exact.json", {"const": answer})
    records = [{"response": answer}, {"response": json.dumps(answer)}]
    assert analyze(holdform, records, "--schema", "exact.json")[1] == ["valid", "valid"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("pack", [list, lambda spans: [otlp(*spans)]])
def test_a_call_that_two_layers_traced_counts_once(holdform, pack, order):
    chain = {"openinference.span.kind": "CHAIN", "output.value": GOOD}
    spans = [
        span(openinference(GOOD), "sdk", "framework"),
        span(openinference(GOOD), "framework", "chain"),
        span(openinference(GOOD), "another", "chain"),
        span(chain, "chain"),
    ]
    found, outcomes = analyze(holdform, pack(spans[::order]))
    assert (outcomes, found["skipped"]) == (["valid", "valid"], 0)


def test_of_two_layers_the_one_with_the_schema_is_judged(holdform):
    reply = {"content": {"role": "model", "parts": [{"text": GOOD}]}, "finish_reason": "STOP"}
    outer = {
        "gen_ai.request.model": "m",
        "gcp.vertex.agent.llm_request": json.dumps({"config": {"response_schema": SCHEMA}}),
        "gcp.vertex.agent.llm_response": json.dumps(reply),
    }
    inner = {"gen_ai.output.messages": json.dumps([message(GOOD)])}
    found, outcomes = analyze(holdform, [otlp(span(inner, "inner", "outer"), span(outer, "outer"))])
    assert (outcomes, found["unstructured"]) == (["valid"], 0)


def test_a_run_that_is_sent_at_its_start_and_its_end_counts_once(holdform):
    run = {"id": "r", "dotted_order": "1r", "run_type": "llm", "inputs": REQUEST}
    found, outcomes = analyze(holdform, [run, run | {"end_time": START, "outputs": chat(GOOD)}])
    assert (outcomes, found["skipped"]) == (["valid"], 0)


@pytest.mark.parametrize("source", ["app.answer", "/attributes/app.answer"])
def test_a_field_can_be_any_attribute_of_a_span(holdform, source):
    spans = [span({"app.answer": GOOD, "app.team": "red"}, "a"), span({"db.system": "sql"}, "b")]
    options = ["--schema", "schema.json", "--field", f"response={source}", "--by", "app.team"]
    found, outcomes = analyze(holdform, [otlp(*spans)], *options)
    assert (outcomes, found["skipped"]) == (["valid"], 0)
    assert found["groups"][0]["key"] == {"app.team": "red"}


@pytest.mark.parametrize("name", ["mlflow", "langsmith batch", "helicone", "weave", "dict repr"])
def test_a_layout_supplies_the_prompt_and_the_tokens(holdform, name):
    fields = {"prompt": "Who?", "input_tokens": 5, "output_tokens": 2}
    found, _ = analyze(holdform, [LAYOUTS[name](GOOD, "stop")], "--by", ",".join(fields))
    assert found["groups"][0]["key"] == fields


def test_the_attempts_of_one_call_share_its_tokens(holdform):
    reply = chat(GOOD) | {"choices": [choice(GOOD, "stop")] * 2}
    found, _ = analyze(holdform, [{"request": REQUEST, "response": reply}], "--by", "input_tokens")
    assert sorted(group["key"]["input_tokens"] for group in found["groups"]) == [2, 3]


def test_a_table_of_spans_that_pandas_wrote_is_read(holdform):
    rows = [phoenix(*answer) for answer in ANSWERS]
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    holdform.save("spans.csv", text.getvalue().encode())
    done = holdform.run("analyze", "spans.csv", "--json")
    assert done.returncode == 0, done.stderr
    assert [json.loads(done.stdout)["total"]["outcomes"][each] for each in OUTCOMES] == [1, 1, 1]


def generation(output, **fields):
    return {"traceId": "t", "type": "GENERATION", "startTime": START, "output": output} | fields


WRAPPERS = [
    lambda text: {"response": {"text": text, "latency_ms": 3}},
    lambda text: {"response": {"content": text, "usage": {"total_tokens": 4}}},
    lambda text: {"response": {"output": text, "model": "m", "tokens": 4}},
    lambda text: {"response": {"generation": text, "stop_reason": "stop"}},
    lambda text: {"response": {"results": [{"outputText": text, "completionReason": "FINISH"}]}},
    lambda text: {"response": [{"generated_text": text}]},
    lambda text: {"response": {"choices": [{"message": {"content": text}}]}},
    lambda text: {"response": {"data": chat(text)}},
    lambda text: {"response": {"status_code": 200, "text": json.dumps(chat(text))}},
    lambda text: {"response": {"raw": message(text), "parsed": None, "parsing_error": None}},
    lambda text: {"response": json.dumps(json.dumps(chat(text)))},
    lambda text: generation({"role": "assistant", "text": text}),
    lambda text: generation({"message": json.dumps([{"text": text}]), "finish_reason": "end_turn"}),
    lambda text: generation(json.dumps(text), input=json.dumps(TURNS)),
]


@pytest.mark.parametrize("wrap", WRAPPERS)
@pytest.mark.parametrize("count", [1, 2])
def test_a_wrapper_is_taken_off(holdform, wrap, count):
    records = [wrap(text) for text, _ in ANSWERS[:count]]
    holdform.save("person.json", SCHEMA)
    assert analyze(holdform, records, "--schema", "person.json")[1] == OUTCOMES[:count]


@pytest.mark.parametrize(
    "answer",
    [{"message": "slow", "latency_ms": 900}, {"status": 404, "error": "gone"}, {"text": "{}"}],
)
def test_an_answer_with_a_word_of_a_wrapper_is_judged_whole(holdform, answer):
    holdform.save("whole.json", {"const": answer})
    records = [{"response": answer}, {"response": json.dumps(answer)}]
    assert analyze(holdform, records, "--schema", "whole.json")[1] == ["valid"] * 2


@pytest.mark.parametrize(
    ("record", "kind"),
    [
        ({"response": "", "error": "timeout"}, "provider_error"),
        ({"response": {"status_code": 502, "body": "Bad gateway"}}, "provider_error"),
        ({"response": {"error": {"message": "slow down", "code": 429}}}, "provider_error"),
        ({"response": "Error code: 429 - {'error': {}}"}, "provider_error"),
        (generation("timed out", level="ERROR", statusMessage="timed out"), "provider_error"),
        ({"response": 'data: {"object": "chat.completion.chunk"}\n\n'}, "unreadable"),
        ({"response": repr(GOOD.encode())}, "unreadable"),
        ({"response": {"object": "list", "data": [{"embedding": [0.5]}]}}, None),
        (generation([0.5], model="text-embedding-3-small"), None),
    ],
)
def test_what_no_model_answered_is_not_its_failure(holdform, record, kind):
    holdform.save("person.json", SCHEMA)
    report, outcomes = analyze(holdform, [record, {"response": GOOD}], "--schema", "person.json")
    assert (outcomes, report["skips"]) == (["valid"], {kind: 1} if kind else {})


def test_a_run_that_never_ends_is_counted(holdform):
    def start(number):
        inputs = REQUEST | {"padding": "x" * 9000}
        return {"id": f"r{number}", "dotted_order": "d", "run_type": "llm", "inputs": inputs}

    ends = [start(n) | {"end_time": START, "outputs": chat(GOOD)} for n in range(2, 200)]
    report, outcomes = analyze(holdform, [*map(start, range(200)), *ends])
    assert (outcomes, report["skips"]) == (["valid"] * 198, {"not_recorded": 2})


@pytest.mark.parametrize("order", [1, -1])
def test_a_call_of_two_layers_counts_once_all_through_a_long_log(holdform, order):
    traced = openinference(GOOD) | {"padding": "x" * 7000}
    pairs = [[span(traced, f"in{n}", f"out{n}"), span(traced, f"out{n}")] for n in range(500)]
    report, _ = analyze(holdform, [each for pair in pairs for each in pair[::order]])
    assert (report["records"], report["skipped"]) == (500, 0)
