"""A value that a provider or an SDK has already parsed is never searched for lost backslashes."""

import json

import pytest
from extracting import extract, read_lines

from holdform import check
from tests.support.loopback import Provider, Raw

SCHEMA = {"title": "schema", "type": "object", "properties": {"text": {"type": "string"}}}
# As JSON text, this would spell \frac, \times, a pattern and a path.
VALUE = {"text": "\frac{1}{2} 3\times3 \bcat\b C:\temp\new"}
REPLIES = {
    "anthropic": {
        "type": "message",
        "content": [{"type": "tool_use", "id": "c", "name": "schema", "input": VALUE}],
        "stop_reason": "tool_use",
    },
    "gemini": {
        "candidates": [
            {
                "content": {"parts": [{"functionCall": {"name": "schema", "args": VALUE}}]},
                "finishReason": "STOP",
            }
        ]
    },
}


def logged_verdicts(holdform):
    holdform.analyze("--verdicts", "verdicts.jsonl")
    verdicts = read_lines(holdform.folder / "verdicts.jsonl")
    return [(verdict["outcome"], verdict.get("value")) for verdict in verdicts]


@pytest.mark.parametrize("api", REPLIES)
def test_a_tool_input_is_valid_in_extract_and_later_in_its_journal(holdform, api):
    holdform.save("schema.json", SCHEMA)
    options = ["?", "--json", "--mode", "tool", "--journal", "log.jsonl"]
    with Provider(lambda _: Raw(200, REPLIES[api])) as provider:
        result = json.loads(extract(holdform, provider, *options, model=f"{api}/m").stdout)
    assert (result["outcome"], result["value"]) == ("valid", VALUE)
    assert logged_verdicts(holdform) == [("valid", VALUE)]


def test_a_logged_object_is_valid_where_the_same_text_is_not(holdform):
    holdform.save("schema.json", SCHEMA)
    responses = [VALUE, *REPLIES.values(), json.dumps(VALUE)]
    holdform.save_log({"response": response} for response in responses)
    assert logged_verdicts(holdform) == [("valid", VALUE)] * 3 + [("invalid", None)]


@pytest.mark.parametrize("response", [VALUE, *REPLIES.values()])
def test_a_python_dict_is_valid(response):
    verdict = check(response, SCHEMA)
    assert (verdict.outcome, verdict.value) == ("valid", VALUE)
