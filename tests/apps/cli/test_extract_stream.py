"""Streams that can no longer become valid. A stalled one ends only if the client closes it."""

import json

import pytest

from tests.apps.cli.extracting import GOOD, extract, read_lines
from tests.support.loopback import Answer, Provider, Raw, event_lines, in_turn

LONG = json.dumps({"name": "Adalbert " * 20, "level": "none"})
STALLED = Answer(LONG, mishap="stall")
ROUTES = [
    (model, mode)
    for model in ("openai/m", "openai-responses/m", "anthropic/m", "gemini/m")
    for mode in ("native", "tool", "prompt")
    if (model, mode) != ("gemini/m", "tool")  # Gemini sends a call in one piece.
]
OPTIONS = ("--stream", "--journal", "calls.jsonl", "--idle-timeout", "20")


def stream(holdform, replies, *options, model="openai/m"):
    with Provider(in_turn(*replies)) as provider:
        done = extract(holdform, provider, *OPTIONS, *options, "?", model=model)
    return done, provider, read_lines(holdform.folder / "calls.jsonl")


@pytest.mark.parametrize(("model", "mode"), ROUTES)
def test_a_doomed_stream_is_closed_recorded_and_answered(holdform, model, mode):
    done, provider, lines = stream(holdform, [STALLED, Answer(GOOD)], "--mode", mode, model=model)
    assert (done.returncode, json.loads(done.stdout)) == (0, json.loads(GOOD))
    assert (provider.hang_ups, len(provider.requests)) == (1, 2)

    first = lines[0]
    assert (first["outcome"], first["finish_reason"]) == ("invalid", "cancelled")
    assert LONG.startswith(first["response"])
    assert "/name: must have at most 5 characters" in first["feedback"]
    reported = model in ("anthropic/m", "gemini/m")
    assert first["usage"]["input_tokens"] == (11 if reported else 0)
    said, told = map(json.dumps, provider.requests[1].turns[-2:])
    assert json.dumps(first["response"]) in said
    assert json.dumps(first["feedback"]) in told

    analysis = holdform.run("analyze", "--schema", "schema.json", "--json", "calls.jsonl")
    total = json.loads(analysis.stdout)["total"]
    assert (total["cause"], total["outcomes"]["invalid"]) == ({"length_bound": 1}, 1)


@pytest.mark.parametrize("attempts", [1, 2])
def test_the_last_attempt_is_cancelled_too(holdform, attempts):
    done, _, lines = stream(holdform, [STALLED], "--max-attempts", str(attempts), "--json")
    assert (done.returncode, json.loads(done.stdout)["cause"]) == (1, "length_bound")
    assert [line["finish_reason"] for line in lines] == ["cancelled"] * attempts
    assert "feedback" not in lines[-1]


def test_a_fallback_follows_a_cancelled_last_attempt(holdform):
    options = ("--max-attempts", "1", "--fallback", "openai/other")
    done, provider, _ = stream(holdform, [STALLED, Answer(GOOD)], *options)
    assert (done.returncode, provider.requests[1].body["model"]) == (0, "other")


def test_a_plain_connection_is_not_used_again_after_a_stream(holdform):
    done, provider, _ = stream(holdform, [Answer("{}"), Answer(GOOD)])
    assert (done.returncode, provider.connections) == (0, 2)


@pytest.mark.parametrize(
    "text",
    [
        f'{{"result": {GOOD}}}',
        f"Perhaps {LONG}? No.</think>{GOOD}",
        '{"level": null, "name": "Ada"}',
    ],
)
def test_an_answer_that_will_be_recovered_is_read_on(holdform, text):
    done, provider, _ = stream(holdform, [Answer(text, pace=0.001)])
    assert (done.returncode, len(provider.requests)) == (0, 1)


def test_a_call_after_signed_thinking_is_read_on_so_that_both_can_go_back(holdform):
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
    call = {"type": "tool_use", "id": "toolu_1", "name": "schema", "input": {}}
    delta = {"type": "input_json_delta", "partial_json": LONG[:40]}
    events = [
        {"type": "message_start", "message": {"role": "assistant"}},
        {"type": "content_block_start", "index": 0, "content_block": thinking},
        {"type": "content_block_start", "index": 1, "content_block": call},
        {"type": "content_block_delta", "index": 1, "delta": delta},
        {"type": "content_block_delta", "index": 1, "delta": delta | {"partial_json": LONG[40:]}},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use"}},
        {"type": "message_stop"},
    ]
    reply = Raw(200, "".join(event_lines(events)).encode(), pace=0.02)
    _, provider, lines = stream(
        holdform, [reply, Answer(GOOD)], "--mode", "tool", model="anthropic/m"
    )
    assert lines[0]["response"] == LONG
    assert provider.requests[1].turns[1]["content"][0] == thinking


def test_a_batch_cancels_each_stream_apart(holdform):
    holdform.save_log([{"id": n, "prompt": str(n)} for n in range(12)], "in.jsonl")

    def reply(request):
        is_doomed = int(request.prompt) % 2 and len(request.turns) == 1
        return STALLED if is_doomed else Answer(GOOD, pace=0.002)

    with Provider(reply) as provider:
        files = ("--input", "in.jsonl", "--output", "out.jsonl", "-j", "4")
        assert extract(holdform, provider, *OPTIONS, *files).returncode == 0
    results = {line["id"]: line["attempts"] for line in read_lines(holdform.folder / "out.jsonl")}
    assert results == {n: 1 + n % 2 for n in range(12)}
    assert provider.hang_ups == 6
