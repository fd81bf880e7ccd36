"""What a provider says of one answer ends no batch, and what it stops itself is asked again."""

import json

import pytest
from extracting import read_lines

from tests.support.loopback import Provider, Raw, environment

SCHEMA = {
    "title": "invoice",
    "type": "object",
    "properties": {"total": {"type": "integer"}},
    "required": ["total"],
}


def run_batch(holdform, model, reply, *options):
    holdform.save("invoice.json", SCHEMA)
    prompts = "".join(json.dumps({"id": name, "prompt": name}) + "\n" for name in ("first", "next"))
    (holdform.folder / "in.jsonl").write_text(prompts)
    command = ["extract", "--schema", "invoice.json", "--model", model, "-j", "1", *options]
    command += ["--input", "in.jsonl", "--output", "out.jsonl", "--journal", "log.jsonl"]
    with Provider(reply) as provider:
        holdform.run(*command, "--base-url", provider.url, env=environment())
    return {line["id"]: line["outcome"] for line in read_lines(holdform.folder / "out.jsonl")}


def test_an_answer_that_groq_rejects_ends_only_its_own_prompt(holdform):
    def reply(request):
        if request.body["messages"][0]["content"] == "first":
            call = json.dumps({"name": "invoice", "arguments": {"total": "many"}})
            error = {"message": "Not the schema", "code": "tool_use_failed"}
            return Raw(400, {"error": error | {"failed_generation": call}})
        call = {"id": "c", "function": {"name": "invoice", "arguments": '{"total": 1}'}}
        choice = {"message": {"tool_calls": [call]}, "finish_reason": "tool_calls"}
        return Raw(200, {"choices": [choice]})

    outcomes = run_batch(holdform, "openai/m", reply, "--mode", "tool")
    assert outcomes == {"first": "invalid", "next": "valid"}
    report = json.loads(
        holdform.run("analyze", "log.jsonl", "--schema", "invoice.json", "--json").stdout
    )
    assert report["total"]["outcomes"]["invalid"] == 3


@pytest.mark.parametrize("reason", ["PUP_LIMITED_DISABLED", "OTHER"])
def test_a_resumed_batch_asks_again_for_what_the_provider_stopped(holdform, reason):
    def ending(word):
        candidate = {"content": {"parts": [{"text": '{"total": 1}'}]}, "finishReason": word}
        return lambda _: Raw(200, {"candidates": [candidate]})

    options = ("--max-attempts", "1")
    assert set(run_batch(holdform, "gemini/m", ending(reason), *options).values()) <= {"error"}
    outcomes = run_batch(holdform, "gemini/m", ending("STOP"), *options)
    assert outcomes == {"first": "valid", "next": "valid"}
