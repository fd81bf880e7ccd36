"""What `ollama/` sends and makes of the replies. tests/live has the real server."""

import base64
import json

import pytest
from extracting import GOOD, TOO_LONG, extract

from tests.support.loopback import Answer, Provider, Raw, in_turn

OVERFLOW = Raw(400, {"error": "the input length exceeds the context length"})
LONG = "word " * 10_000
PNG = b"\x89PNG\r\n\x1a\n"


def ask(holdform, reply, *options, text="Who?"):
    with Provider(reply) as provider:
        done = extract(holdform, provider, "--json", *options, model="ollama/m", text=text)
    return json.loads(done.stdout), [request.body for request in provider.requests]


def contexts(bodies):
    return [body["options"].get("num_ctx") for body in bodies]


def needing(tokens):
    return lambda r: Answer(GOOD) if r.body["options"].get("num_ctx", 0) >= tokens else OVERFLOW


@pytest.mark.parametrize("streaming", [(), ("--stream",)])
@pytest.mark.parametrize("mode", ["native", "tool", "json", "prompt"])
def test_each_mode_is_asked_and_retried_with_nothing_dropped(holdform, mode, streaming):
    reply = in_turn(Answer(TOO_LONG), Answer(GOOD))
    result, (first, second) = ask(holdform, reply, "--mode", mode, *streaming)
    assert result["value"] == json.loads(GOOD)
    assert (first["truncate"], first["shift"], first["stream"]) == (False, False, bool(streaming))
    assert (first["options"], "tools" in first) == ({}, mode == "tool")
    assert type(first.get("format", ())) is {"native": dict, "json": str}.get(mode, tuple)
    assert "Adalbe" in json.dumps(second["messages"][2])
    assert "at most 5" in second["messages"][3]["content"]


def test_the_context_grows_until_the_prompt_fits_and_a_batch_keeps_it(holdform):
    holdform.save_log([{"prompt": LONG}, {"prompt": "Who?"}], "in.jsonl")
    batch = ("--input", "in.jsonl", "--output", "out.jsonl", "-j", "1")
    summary, bodies = ask(holdform, needing(20_000), *batch)
    assert (summary["outcomes"]["valid"], summary["answers"]) == (2, 2)
    assert contexts(bodies) == [None, 16_384, 32_768, 32_768]


def test_a_prompt_beyond_the_model_is_an_error(holdform):
    result, bodies = ask(holdform, in_turn(OVERFLOW), text=LONG)
    assert contexts(bodies) == [None, 16_384, 32_768, 65_536]
    assert result["error"]["kind"] == "bad_request"
    assert "does not fit the largest context" in result["error"]["message"]


def test_a_context_that_the_user_set_is_kept(holdform):
    result, bodies = ask(holdform, needing(600), "--extra-body", '{"options": {"num_ctx": 512}}')
    assert (result["outcome"], contexts(bodies)) == ("error", [512])


@pytest.mark.parametrize(("cap", "context"), [("1000", 8192), ("7", None)])
def test_a_cut_answer_gets_more_context_unless_the_cap_stopped_it(holdform, cap, context):
    reply = in_turn(Answer('{"name": "A', "length"), Answer(GOOD))
    assert contexts(ask(holdform, reply, "--max-tokens", cap)[1]) == [None, context]


def test_fields_of_chat_completions_in_the_extra_body_still_count(holdform):
    extra = {"seed": 3, "stop": "END", "max_tokens": 9, "reasoning_effort": "none"}
    options = ("--temperature", "0", "--extra-body", json.dumps(extra | {"options": {"top_k": 1}}))
    [body] = ask(holdform, in_turn(Answer(GOOD)), *options)[1]
    expected = {"seed": 3, "stop": ["END"], "num_predict": 9, "temperature": 0, "top_k": 1}
    assert (body["options"], body["think"]) == (expected, False)


def test_a_reply_that_is_not_done_is_not_whole(holdform):
    reply = {"model": "m", "message": {"role": "assistant", "content": GOOD}, "done": False}
    result, _ = ask(holdform, in_turn(Raw(200, reply)), "--max-attempts", "1")
    assert result["outcome"] == "truncated"


@pytest.mark.parametrize("streaming", [(), ("--stream",)])
@pytest.mark.parametrize(
    ("shown", "outcome"),
    [
        (Raw(200, {"capabilities": ["completion", "vision"]}), "valid"),
        (Raw(200, {"capabilities": ["completion"]}), "error"),
        (Raw(404), "valid"),
    ],
)
def test_an_answer_about_an_image_counts_unless_the_model_is_blind(
    holdform, shown, outcome, streaming
):
    holdform.save("scan.png", PNG)
    reply = in_turn(Answer(GOOD), shown)
    result, (asked, _) = ask(holdform, reply, "--attach", "scan.png", *streaming)
    assert asked["messages"][-1]["images"] == [base64.b64encode(PNG).decode()]
    assert result["outcome"] == outcome


def test_a_pdf_is_refused_before_any_call(holdform):
    holdform.save("scan.pdf", b"%PDF-1.7")
    with Provider(in_turn(Answer(GOOD))) as provider:
        done = extract(holdform, provider, "Who?", "--attach", "scan.pdf", model="ollama/m")
    assert (done.returncode, provider.requests) == (2, [])
    assert "takes no PDFs" in done.stderr
