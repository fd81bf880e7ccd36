"""`bedrock/` models in the clients, and replies that the user got from boto3."""

import json

import pytest
from botocore.parsers import create_parser

import holdform
from tests.python.client.common import ADA, BAD, GOOD, Person
from tests.support import converse
from tests.support.converse import CLAUDE, members, one_by_one, says
from tests.support.loopback import KEY, Request

LLAMA = "us.meta.llama3-3-70b-instruct-v1:0"
DOOMED = json.dumps({"age": -1, "name": "Ada Lovelace"})
MARK = {"cache_control": {"type": "ephemeral"}}
CACHE_POINT = {"cachePoint": {"type": "default"}}


@pytest.fixture
def bedrock(serve, monkeypatch):
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    providers = []

    def start(reply, model=CLAUDE, **options):
        client, provider = serve(reply, model=f"bedrock/{model}", api_key=KEY, **options)
        providers.append(provider)
        return client, provider.requests

    yield start
    for request in (request for provider in providers for request in provider.requests):
        converse.check_request(request.body)


@pytest.mark.parametrize("mode", ["native", "tool"])
def test_partials_grow_and_a_doomed_stream_is_closed(bedrock, mode):
    def paced(request):
        return converse.sent(request, converse.answer_to(request, GOOD), pace=0.002)

    client, _ = bedrock(one_by_one(converse.never_ends(DOOMED), paced), mode=mode)
    *partials, value = client.stream(Person, "?")
    assert value == ADA
    assert (partials[-1].attempt, partials[-1].data) == (2, json.loads(GOOD))
    assert all("Ada Lovelace".startswith(partial.data.get("name", "")) for partial in partials)


def call(name):
    return {"id": name, "type": "function", "function": {"name": "find", "arguments": '{"q": 1}'}}


TRANSCRIPT = [
    {"role": "user", "content": "Who?"},
    {"role": "assistant", "content": None, "tool_calls": [call("a"), call("b|1")]},
    {"role": "tool", "tool_call_id": "a", "content": "Ada, 36"},
    {"role": "tool", "tool_call_id": "b|1", "content": ""},
    {"role": "user", "content": "Now answer."},
]


@pytest.mark.parametrize(("mode", "tool"), [("native", "find"), ("tool", "Person")])
def test_a_transcript_keeps_its_calls_and_gets_tools(bedrock, mode, tool):
    client, requests = bedrock(one_by_one(says(BAD), says(GOOD)), mode=mode)
    assert client.extract(Person, TRANSCRIPT) == ADA
    _, said, told = requests[0].turns
    assert [each["input"] for each in members("toolUse", said["content"])] == [{"q": 1}] * 2
    assert told["content"][0] == {
        "toolResult": {"toolUseId": "a", "content": [{"text": "Ada, 36"}]}
    }
    assert told["content"][2] == {"text": "Now answer."}
    tools = members("toolSpec", requests[0].body["toolConfig"]["tools"])
    assert [each["name"] for each in tools] == [tool]


def test_prompt_mode_tells_of_calls_in_words(bedrock):
    client, requests = bedrock(says(GOOD), mode="prompt")
    assert client.extract(Person, TRANSCRIPT) == ADA
    assert "toolConfig" not in requests[0].body
    _, said, told = (members("text", turn["content"]) for turn in requests[0].turns)
    assert "find" in said[0]
    assert json.loads(said[0].splitlines()[-1]) == {"q": 1}
    assert told[0].endswith("Ada, 36")


def test_llama_gets_results_alone_and_an_error_in_words(bedrock):
    failed = {"type": "tool_result", "tool_use_id": "a", "content": "Gone", "is_error": True}
    messages = [
        {"role": "user", "content": "Who?"},
        {
            "role": "assistant",
            "content": [{"type": "tool_use", "id": "a", "name": "f", "input": {}}],
        },
        {"role": "user", "content": [failed, {"type": "text", "text": "Guess."}]},
    ]
    client, requests = bedrock(says(GOOD), model=LLAMA, mode="tool")
    client.extract(Person, messages)
    results, _, last = (turn["content"] for turn in requests[0].turns[2:])
    assert results == [{"toolResult": {"toolUseId": "a", "content": [{"text": "Error: Gone"}]}}]
    assert last == [{"text": "Guess."}]


def test_marks_for_the_cache_become_cache_points(bedrock):
    for_an_hour = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
    messages = [
        {"role": "system", "content": [{"type": "text", "text": "Rules."} | for_an_hour]},
        {"role": "user", "content": [{"type": "text", "text": "Long."} | MARK]},
        {"role": "user", "content": "Who?"},
    ]
    client, requests = bedrock(says(GOOD))
    client.extract(Person, messages)
    hour = {"cachePoint": {"type": "default", "ttl": "1h"}}
    assert requests[0].body["system"] == [{"text": "Rules."}, hour]
    assert requests[0].turns[0]["content"] == [{"text": "Long."}, CACHE_POINT, {"text": "Who?"}]


def test_the_user_begins_and_a_document_has_a_text(bedrock):
    file = {"file_data": "data:application/pdf;base64,JVBERi0xLjQ=", "filename": "a.pdf"}
    messages = [
        {"role": "assistant", "content": "Hello."},
        {"role": "assistant", "content": "Send it."},
        {"role": "user", "content": [{"type": "file", "file": file}]},
    ]
    client, requests = bedrock(says(GOOD))
    client.extract(Person, messages)
    assert [len(turn["content"]) for turn in requests[0].turns] == [1, 2, 2]


def image_at(url):
    return [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]}]


def test_a_file_is_fetched_only_from_s3(bedrock):
    client, requests = bedrock(says(GOOD))
    client.extract(Person, image_at("s3://scans/a.JPG"))
    image = {"format": "jpeg", "source": {"s3Location": {"uri": "s3://scans/a.JPG"}}}
    assert requests[0].turns[0]["content"] == [{"image": image}]
    for url, cause in [("https://example.com/a.png", "s3://"), ("s3://scans/a.tiff", "PNG")]:
        with pytest.raises(ValueError, match=cause):
            client.extract(Person, image_at(url))
    assert len(requests) == 1


def as_boto3_returns(body, status=200):
    headers = {"x-amzn-requestid": converse.REQUEST_ID}
    reply = {"status_code": status, "headers": headers, "body": json.dumps(body).encode()}
    return create_parser("rest-json").parse(reply, converse.operation().output_shape)


REDACTED = [{"reasoningContent": {"redactedContent": "/4A="}}]


@pytest.mark.parametrize("mode", ["native", "tool"])
def test_a_request_for_boto3_is_valid_and_its_reply_is_restored(mode):
    schema = holdform.Schema(list[int])
    fields = schema.request_for("bedrock", mode)
    body = fields | {"messages": [{"role": "user", "content": [{"text": "?"}]}]}
    converse.check_request(body)
    [wrapper] = schema.compile("anthropic-strict")["properties"]
    answer = converse.answer_to(Request("", {}, body), json.dumps({wrapper: [1, 2]}), REDACTED)
    verdict = schema.check(as_boto3_returns(answer))
    assert (verdict.outcome, verdict.value) == ("valid", [1, 2])


REPLIES = {
    "valid": converse.body_of([*REDACTED, {"text": GOOD}], "end_turn"),
    "invalid": converse.body_of([{"text": BAD}], "end_turn"),
    "truncated": converse.body_of([{"text": GOOD[:-2]}], "max_tokens"),
    "refused": converse.body_of([{"text": GOOD}], "guardrail_intervened"),
}


def test_check_and_analyze_read_replies_of_boto3():
    replies = [as_boto3_returns(body) for body in REPLIES.values()]
    assert [holdform.check(reply, Person).outcome for reply in replies] == list(REPLIES)
    outcomes = holdform.analyze(replies, schema=Person).to_dict()["total"]["outcomes"]
    assert [outcomes[name] for name in REPLIES] == [1, 1, 1, 1]


def test_an_error_of_boto3_is_not_taken_for_a_value():
    with pytest.raises(ValueError, match="not a reply with an answer"):
        holdform.check(as_boto3_returns({"message": "No."}, 400), {"type": "object"})


def test_messages_in_the_form_of_boto3_go_back_as_they_came(bedrock):
    use = {"toolUse": {"toolUseId": "tooluse_a", "name": "find", "input": {}}}
    said = as_boto3_returns(converse.body_of([*REDACTED, use], "tool_use"))["output"]["message"]
    result = {"toolResult": {"toolUseId": "tooluse_a", "content": [{"text": "Ada, 36"}]}}
    asked = {"role": "user", "content": [{"text": "Who?"}, CACHE_POINT]}
    told = {"role": "user", "content": [result]}
    client, requests = bedrock(says(GOOD), mode="tool")
    assert client.extract(Person, [asked, said, told]) == ADA
    assert requests[0].turns == [asked, {"role": "assistant", "content": [*REDACTED, use]}, told]
