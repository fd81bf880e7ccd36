"""The commands that call a model show no control character that a model or a file gave them."""

import json

import pytest

from tests.support.loopback import Answer, Provider, Raw, environment

CONTROLS = "\x1b\x7f\x85\x9b\u061c\u200f\u2028\u202e\u2066"
TEXT = f"a{CONTROLS}z"
PLAN = f"""version = 1
questions = "in.jsonl"
system = {{ {json.dumps(TEXT)} = "", other = "Hi" }}
arms = {{ models = {json.dumps(f"openai/{TEXT}")}, prompts = [{json.dumps(TEXT)}, "other"] }}
steps = [{{ name = "one", prompt = "{{prompt}}", schema = {json.dumps(f"{TEXT}.json")} }}]"""
ASKING = ["--schema", f"{TEXT}.json", "--model", f"openai/{TEXT}"]


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize(
    "reply",
    [
        Answer(json.dumps({TEXT: TEXT}, ensure_ascii=False)),
        Answer(json.dumps({TEXT: 1, TEXT * 2: 1})),
        Answer(TEXT, "refusal"),
        Raw(400, {"error": {"message": TEXT}}),
    ],
)
@pytest.mark.parametrize(
    "command",
    [
        ["extract", *ASKING, "Who?"],
        ["extract", *ASKING, "--input", "in.jsonl", "--output", "out.jsonl"],
        ["bench", *ASKING, "--only", TEXT, "--runs", "1", "--html", "page.html"],
        ["study", "plan.toml"],
    ],
)
def test_no_view_holds_a_control(holdform, command, reply, form):
    schema = {"properties": {TEXT: {"enum": [TEXT]}}, "additionalProperties": False}
    holdform.save(f"{TEXT}.json", schema)
    holdform.save_log([{"id": TEXT, "prompt": TEXT}], "in.jsonl")
    holdform.save("plan.toml", PLAN.encode())
    with Provider(lambda _: reply) as provider:
        done = holdform.run(*command, *form, "--base-url", provider.url, env=environment())
    assert provider.requests, done.stderr
    page = (holdform.folder / "page.html").read_text() if "bench" in command else ""
    assert not set(CONTROLS) & set(done.stdout + done.stderr + page)
