"""Bedrock's Converse API for the loopback provider, with botocore as the judge of both sides."""

import base64
import functools
import itertools
import json
import re
import struct
import zlib

from botocore.eventstream import EventStreamBuffer
from botocore.loaders import Loader
from botocore.model import ServiceModel
from botocore.validate import ParamValidator

from tests.support.loopback import INPUT_TOKENS, KEY, OUTPUT_TOKENS, Endless, Raw, pieces
from tests.support.loopback import environment as other_environment

CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
REQUEST_ID = "0b1c2d3e-request"
EVENT_STREAM = "application/vnd.amazon.eventstream"


def environment():
    kept = {name: text for name, text in other_environment().items() if not name.startswith("AWS")}
    return kept | {"AWS_BEARER_TOKEN_BEDROCK": KEY, "AWS_REGION": "us-east-1"}


@functools.cache
def operation():
    model = Loader().load_service_model("bedrock-runtime", "service-2")
    return ServiceModel(model).operation_model("Converse")


def check_limits(value, shape):
    """What the service enforces and ParamValidator leaves out."""
    limits = shape.metadata
    if shape.type_name == "structure" and not shape.is_document_type:
        for name, member in value.items():
            check_limits(member, shape.members[name])
    elif shape.type_name == "list":
        for item in value:
            check_limits(item, shape.member)
    elif shape.type_name == "blob":
        assert base64.b64decode(value, validate=True)
    if "enum" in limits:
        assert value in limits["enum"]
    if "pattern" in limits:
        assert re.fullmatch(limits["pattern"], value)
    if "max" in limits:
        assert (value if isinstance(value, int | float) else len(value)) <= limits["max"]


def members(kind, blocks):
    return [block[kind] for block in blocks if kind in block]


def check_turns(body):
    """The rules that AWS states only in prose or in its errors."""
    turns = body["messages"]
    assert [turn["role"] for turn in turns] == ["user", "assistant"] * (len(turns) // 2) + ["user"]
    blocks = [block for turn in turns for block in turn["content"]]
    assert all(text.strip() for text in members("text", blocks + body.get("system", [])))
    assert "toolConfig" in body or not members("toolUse", blocks) + members("toolResult", blocks)
    names = [document["name"] for document in members("document", blocks)]
    assert len(set(names)) == len(names)
    assert all(re.fullmatch(r"([A-Za-z0-9()\[\]-] ?)+", name) for name in names)
    for content in (turn["content"] for turn in turns):
        assert content
        assert "cachePoint" not in content[0]
        assert members("text", content) or not members("document", content)
    for said, told in itertools.pairwise([{"content": []}, *turns]):
        calls = [call["toolUseId"] for call in members("toolUse", said["content"])]
        assert calls == [each["toolUseId"] for each in members("toolResult", told["content"])]


def check_request(body):
    shape = operation().input_shape
    report = ParamValidator().validate({"modelId": "m"} | body, shape)
    assert not report.has_errors(), report.generate_report()
    check_limits(body, shape)
    check_turns(body)


def frame(name, event, kind="event"):
    """The loopback provider pauses at the empty line, if it is given a pace."""
    fields = {":message-type": kind, f":{kind}-type": name, ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(text)) + text.encode()
        for key, text in fields.items()
    )
    payload = json.dumps(event).encode() + b"\n\n"
    written = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    for rest in (headers + payload, b""):
        written += struct.pack(">I", zlib.crc32(written)) + rest
    reader = EventStreamBuffer()
    reader.add_data(written)
    assert [(each.headers, each.payload) for each in reader] == [(fields, payload)]
    return written


def body_of(content, reason):
    usage = {"inputTokens": INPUT_TOKENS, "outputTokens": OUTPUT_TOKENS}
    return {
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": reason,
        "usage": usage | {"totalTokens": INPUT_TOKENS + OUTPUT_TOKENS},
        "metrics": {"latencyMs": 1},
    }


def deltas_of(block):
    if "text" in block:
        return [{"text": piece} for piece in pieces(block["text"])]
    if "toolUse" in block:
        written = json.dumps(block["toolUse"]["input"])
        return [{"toolUse": {"input": piece}} for piece in pieces(written)]
    thought = block["reasoningContent"].get("reasoningText", block["reasoningContent"])
    return [{"reasoningContent": {name: text}} for name, text in thought.items()]


def frames_of(body):
    yield frame("messageStart", {"role": "assistant"})
    for index, block in enumerate(body["output"]["message"]["content"]):
        place = {"contentBlockIndex": index, "p": "abc"}
        if "toolUse" in block:
            call = {name: block["toolUse"][name] for name in ("toolUseId", "name")}
            yield frame("contentBlockStart", place | {"start": {"toolUse": call}})
        for delta in deltas_of(block):
            yield frame("contentBlockDelta", place | {"delta": delta})
        yield frame("contentBlockStop", place)
    yield frame("messageStop", {"stopReason": body["stopReason"]})
    yield frame("metadata", {"usage": body["usage"], "metrics": body["metrics"]})


def answer_to(request, text, before=(), reason=None):
    """The body of a reply; with a call if the request is in tool mode."""
    if "toolConfig" not in request.body or "outputConfig" in request.body:
        return body_of([*before, {"text": text}], reason or "end_turn")
    name = request.body["toolConfig"]["tools"][0]["toolSpec"]["name"]
    call = {"toolUseId": f"tooluse_{len(request.turns)}", "name": name, "input": json.loads(text)}
    return body_of([*before, {"toolUse": call | {"type": "tool_use"}}], reason or "tool_use")


def sent(request, body, pace=0):
    headers = {"x-amzn-RequestId": REQUEST_ID}
    if not request.path.endswith("/converse-stream"):
        return Raw(200, body, headers)
    return Raw(200, b"".join(frames_of(body)), headers | {"content-type": EVENT_STREAM}, pace)


def says(text, **options):
    return lambda request: sent(request, answer_to(request, text, **options))


def never_ends(text):
    """A stream that lacks the last piece of `text`, and that only the client can close."""

    def reply(request):
        head = f"HTTP/1.1 200 OK\r\ncontent-type: {EVENT_STREAM}\r\n\r\n".encode()
        frames = list(frames_of(answer_to(request, text)))
        return Endless(head + b"".join(frames[:-4]), frame("ping", {}))

    return reply


def error(status, kind, message):
    return Raw(status, {"message": message}, {"x-amzn-ErrorType": f"{kind}:http://example.com/"})


def one_by_one(*replies):
    """Each is a reply, or makes one for a request. The last is given ever after."""
    left = list(replies)

    def reply(request):
        chosen = left.pop(0) if len(left) > 1 else left[0]
        return chosen(request) if callable(chosen) else chosen

    return reply
