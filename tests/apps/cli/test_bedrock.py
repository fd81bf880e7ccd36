"""`bedrock/` models, with every request held to botocore's model of the service."""

import base64
import json
import os
from pathlib import Path

import pytest
from botocore.eventstream import EventStreamBuffer

from tests.apps.cli.extracting import GOOD, TOO_LONG, read_lines
from tests.support import converse
from tests.support.converse import CLAUDE, error, members, one_by_one, says
from tests.support.loopback import KEY, Provider, Raw

DATA = Path(os.environ.get("HOLDFORM_TEST_DATA", Path(__file__).parents[4] / "shared/data"))
LLAMA = "us.meta.llama3-3-70b-instruct-v1:0"
MODES = ("native", "tool", "prompt")
plain_and_streamed = pytest.mark.parametrize("stream", [(), ("--stream",)])


def ask(holdform, reply, *options, model=CLAUDE, schema="schema.json"):
    with Provider(reply) as provider:
        address = ("--model", f"bedrock/{model}", "--base-url", provider.url)
        command = ["extract", "--schema", schema, *address, "--json", *options, "Who?"]
        done = holdform.run(*command, env=converse.environment())
    for request in provider.requests:
        converse.check_request(request.body)
    return done, json.loads(done.stdout or "{}"), provider.requests


@plain_and_streamed
@pytest.mark.parametrize("mode", MODES)
def test_each_mode_gives_the_value(holdform, mode, stream):
    options = ("--system", "Be brief.", "--max-tokens", "99", "--temperature", "0.5")
    _, result, [request] = ask(holdform, says(GOOD), "--mode", mode, *options, *stream)
    assert (result["outcome"], result["value"]) == ("valid", json.loads(GOOD))
    assert (result["usage"]["input_tokens"], result["usage"]["output_tokens"]) == (11, 7)
    ending = "converse-stream" if stream else "converse"
    assert request.path == f"/model/{CLAUDE.replace(':', '%3A')}/{ending}"
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.body["system"][0]["text"].startswith("Be brief.")
    assert request.body["inferenceConfig"] == {"maxTokens": 99, "temperature": 0.5}
    fields = {"native": {"outputConfig"}, "tool": {"toolConfig"}, "prompt": set()}[mode]
    assert request.body.keys() == {"system", "inferenceConfig", "messages"} | fields


def test_an_arn_is_one_segment_of_the_path(holdform):
    arn = "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/abc"
    _, _, [request] = ask(holdform, says(GOOD), model=arn)
    assert request.path == f"/model/{arn.replace(':', '%3A').replace('/', '%2F')}/converse"


REFUSALS = {
    "outputConfig": "This model doesn't support the outputConfig field.",
    "strict": "This model doesn't support the strict field. Remove strict and try again.",
    "toolChoice": "This model doesn't support the toolConfig.toolChoice.any field.",
    "toolConfig": "This model doesn't support tool use.",
}


def without(*fields):
    def reply(request):
        for field in fields:
            if f'"{field}"' in json.dumps(request.body):
                return error(400, "ValidationException", REFUSALS[field])
        return says(GOOD)(request)

    return reply


@pytest.mark.parametrize(
    ("refused", "mode", "left"),
    [
        (["outputConfig"], "auto", {"strict", "toolChoice", "toolConfig"}),
        (["outputConfig", "toolChoice"], "auto", {"strict", "toolConfig"}),
        (["outputConfig", "strict"], "auto", {"toolChoice", "toolConfig"}),
        (["outputConfig", "strict", "toolChoice"], "auto", {"toolConfig"}),
        (["outputConfig", "toolChoice", "strict"], "auto", {"toolConfig"}),
        (["outputConfig", "toolConfig"], "auto", set()),
        (["strict"], "tool", {"toolChoice", "toolConfig"}),
        (["strict", "toolChoice"], "tool", {"toolConfig"}),
    ],
)
def test_it_steps_down_only_as_far_as_the_model_needs(holdform, refused, mode, left):
    _, result, requests = ask(holdform, without(*refused), "--mode", mode)
    assert (result["outcome"], result["attempts"]) == ("valid", 1)
    assert {field for field in REFUSALS if f'"{field}"' in json.dumps(requests[-1].body)} == left


def test_a_thinking_model_is_not_forced(holdform):
    extra = {"additionalModelRequestFields": {"thinking": {"type": "enabled"}}}
    _, _, [request] = ask(holdform, says(GOOD), "--mode", "tool", "--extra-body", json.dumps(extra))
    assert "toolChoice" not in request.body["toolConfig"]


THOUGHTS = [
    {"reasoningContent": {"reasoningText": {"text": "Let me see.", "signature": "c2ln"}}},
    {"reasoningContent": {"redactedContent": "aGlkZGVu"}},
]


@plain_and_streamed
@pytest.mark.parametrize("mode", MODES)
def test_a_retry_sends_the_reasoning_back(holdform, mode, stream):
    # No stream is cancelled for this fault, since it shows only at the end.
    schema = {"type": "object", "properties": {"name": {"type": "string"}}}
    rule = {"rule": "self.name != 'Bob'", "message": "it is not Bob"}
    holdform.save("schema.json", schema | {"x-rules": [rule]})
    first = says('{"name": "Bob"}', before=[*THOUGHTS, {"text": "\n"}])
    reply = one_by_one(first, says('{"name": "Ada"}'))
    _, result, requests = ask(holdform, reply, "--mode", mode, *stream)
    assert (result["value"], result["attempts"]) == ({"name": "Ada"}, 2)
    _, said, told = requests[1].turns
    assert said["content"][:-1] == THOUGHTS
    assert "it is not Bob" in json.dumps(told)
    statuses = [each["status"] for each in members("toolResult", told["content"])]
    assert statuses == (["error"] if mode == "tool" else [])


def test_other_makers_get_no_status(holdform):
    reply = one_by_one(says(TOO_LONG), says(GOOD))
    _, _, requests = ask(holdform, reply, "--mode", "tool", model=LLAMA)
    [block] = requests[1].turns[-1]["content"]
    assert block["toolResult"].keys() == {"toolUseId", "content"}


def test_deepseek_r1_gets_no_reasoning_back(holdform):
    thought = {"reasoningContent": {"reasoningText": {"text": "Hm."}}}
    reply = one_by_one(says(TOO_LONG, before=[thought]), says(GOOD))
    _, _, requests = ask(holdform, reply, "--mode", "prompt", model="us.deepseek.r1-v1:0")
    assert requests[1].turns[1]["content"] == [{"text": TOO_LONG}]


def test_a_model_without_system_text_gets_it_from_the_user(holdform):
    options = ("--mode", "prompt", "--system", "Be brief.")
    _, _, [request] = ask(holdform, says(GOOD), *options, model="mistral.mistral-7b-instruct-v0:2")
    assert "system" not in request.body
    assert request.prompt.startswith("Be brief.")
    assert request.prompt.endswith("Who?")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ([], "end_turn"),
        ([{"text": '{"name": "A'}], "max_tokens"),
        ([{"toolUse": {"toolUseId": "a", "name": "answer", "input": {}}}], "max_tokens"),
        ([{"toolUse": {"toolUseId": "a", "name": "answer", "input": "Ada"}}], "tool_use"),
        ([{"toolUse": {"toolUseId": "a", "name": "functions.answer", "input": {}}}], "tool_use"),
    ],
)
def test_turns_alternate_after_one_that_cannot_be_sent_back(holdform, content, reason):
    reply = one_by_one(Raw(200, converse.body_of(content, reason)), says(GOOD))
    _, result, requests = ask(holdform, reply, "--mode", "tool")
    assert (result["outcome"], len(requests)) == ("valid", 2)


@pytest.mark.parametrize("reason", ["malformed_tool_use", "malformed_model_output"])
def test_an_answer_that_bedrock_calls_malformed_is_not_taken(holdform, reason):
    reply = one_by_one(says('{"name": "Bob"}', reason=reason), says(GOOD))
    assert ask(holdform, reply)[1]["value"] == json.loads(GOOD)


def test_files_follow_the_rules_of_converse(holdform):
    holdform.save("a.b.pdf", b"%PDF-1.4 one")
    holdform.save("c.jpg", b"\xff\xd8\xff\xe0 two")
    files = [word for name in ("a.b.pdf", "a.b.pdf", "c.jpg") for word in ("--attach", name)]
    _, _, [request] = ask(holdform, says(GOOD), *files)
    content = request.turns[0]["content"]
    sent = members("document", content) + members("image", content)
    assert [(each["format"], base64.b64decode(each["source"]["bytes"])[-3:]) for each in sent] == [
        ("pdf", b"one"),
        ("pdf", b"one"),
        ("jpeg", b"two"),
    ]


@pytest.mark.parametrize("mode", MODES)
def test_a_doomed_stream_is_closed(holdform, mode):
    reply = one_by_one(converse.never_ends(TOO_LONG), says(GOOD))
    _, result, _ = ask(holdform, reply, "--mode", mode, "--stream", "--journal", "calls.jsonl")
    assert (result["outcome"], result["attempts"]) == ("valid", 2)
    first, second = read_lines(holdform.folder / "calls.jsonl")
    assert (first["finish_reason"], second["request_id"]) == ("cancelled", converse.REQUEST_ID)


def broken_streams():
    frames = list(converse.frames_of(converse.body_of([{"text": '{"name": "Bob"}'}], "end_turn")))
    whole = b"".join(frames)
    throttled = converse.frame("throttlingException", {"message": "Slow down."}, "exception")
    return [whole.replace(b"Bob", b"Rob"), b"".join(frames[:-2]), frames[0] + throttled]


@pytest.mark.parametrize("stream", broken_streams(), ids=["changed", "cut", "exception"])
def test_a_broken_stream_is_asked_for_again_and_costs_no_attempt(holdform, stream):
    _, result, requests = ask(holdform, one_by_one(Raw(200, stream), says(GOOD)), "--stream")
    assert (result["value"], result["attempts"], len(requests)) == (json.loads(GOOD), 1, 2)


def recording(number):
    if not DATA.exists():
        assert "CI" not in os.environ, "CI needs HOLDFORM_TEST_DATA"
        pytest.skip("set HOLDFORM_TEST_DATA to run this test")
    [path] = (DATA / "providers/more-wire").glob(f"{number}-bedrock-*.json")
    return json.loads(path.read_text())


def replayed(holdform, recorded, *options, properties=None):
    tools = members("toolSpec", recorded["request"].get("toolConfig", {}).get("tools", []))
    # The schema's file names the tool.
    schema = f"{tools[0]['name']}.json" if tools else "schema.json"
    holdform.save(schema, {"type": "object", "properties": properties or {}})
    options += ("--mode", "tool" if tools else "native", "--max-attempts", "1")
    streamed = "stream_base64" in recorded
    body = base64.b64decode(recorded["stream_base64"]) if streamed else recorded["response"]
    reply = Raw(recorded["status"], body, recorded.get("headers", {}))
    return ask(holdform, lambda _: reply, *options, *["--stream"] * streamed, schema=schema)


PARIS = {"city": "Paris", "country": "France", "population": 2161000}


@pytest.mark.parametrize(
    ("number", "outcome", "value", "tokens"),
    [
        (41, "valid", PARIS, (211, 18)),
        (42, "valid", PARIS, (210, 18)),
        (43, "valid", {"city": "Paris"}, (560, 53)),
        (44, "valid", {"city": "Paris"}, (655, 38)),
        (45, "valid", {}, (457, 16)),
        (46, "invalid", None, (531, 76)),
        (47, "invalid", None, (539, 106)),
        (48, "truncated", None, (13, 5)),
        (49, "refused", None, (0, 0)),
        (50, "invalid", None, (27, 48)),
    ],
)
def test_each_recorded_reply_gives_its_result(holdform, number, outcome, value, tokens):
    recorded = recording(number)
    fields = {name: {"type": "integer" if name == "population" else "string"} for name in PARIS}
    _, result, _ = replayed(holdform, recorded, properties=fields)
    assert (result["outcome"], result.get("value")) == (outcome, value)
    assert (result["usage"]["input_tokens"], result["usage"]["output_tokens"]) == tokens
    assert result["usage"].get("cached_tokens", 0) == (27 if number == 50 else 0)


@pytest.mark.parametrize("number", [42, 45])
def test_a_recorded_stream_gives_what_botocore_reads_in_it(holdform, number):
    recorded = recording(number)
    reader = EventStreamBuffer()
    reader.add_data(base64.b64decode(recorded["stream_base64"]))
    deltas = [json.loads(each.payload).get("delta", {}) for each in reader]
    inputs = [call["input"] for call in members("toolUse", deltas)]
    replayed(holdform, recorded, "--journal", "calls.jsonl")
    [line] = read_lines(holdform.folder / "calls.jsonl")
    assert line["response"] == "".join(inputs + members("text", deltas))


@pytest.mark.parametrize(
    ("number", "kind"),
    [
        (51, "bad_key"),
        (52, "unknown_model"),
        (53, "unknown_model"),
        (54, "unknown_model"),
        (55, "bad_request"),
    ],
)
def test_each_recorded_error_is_told_and_not_retried(holdform, number, kind):
    recorded = recording(number)
    done, result, requests = replayed(holdform, recorded)
    assert (done.returncode, result["error"]["kind"], len(requests)) == (3, kind, 1)
    assert recorded["response"]["message"] in result["error"]["message"]
    assert ("--chunk" in result["error"]["message"]) == (number == 55)


@pytest.mark.parametrize("mode", ["native", "tool"])
def test_an_invocation_log_is_judged_by_the_schema_in_its_requests(holdform, mode):
    _, _, [request] = ask(holdform, says(GOOD), "--mode", mode)
    answers = [(GOOD, None), ('{"level": "low"}', None), (GOOD, "guardrail_intervened")]
    holdform.save_log(
        {
            "schemaType": "ModelInvocationLog",
            "requestId": f"r{index}",
            "operation": "ConverseStream",
            "modelId": CLAUDE,
            "input": {"inputBodyJson": request.body, "inputTokenCount": 11},
            "output": {
                "outputBodyJson": converse.answer_to(request, text, THOUGHTS, reason),
                "outputTokenCount": 7,
            },
        }
        for index, (text, reason) in enumerate(answers)
    )
    report = json.loads(holdform.run("analyze", "--json", "--by", "model", "log.jsonl").stdout)
    [group] = report["groups"]
    assert group["key"]["model"] == CLAUDE
    counted = {name: count for name, count in group["outcomes"].items() if count}
    assert counted == {"valid": 1, "invalid": 1, "refused": 1}
