"""`analyze` reaches each verdict of `extract` from the journal and the schema alone."""

import json

import pytest
from extracting import GOOD, extract, read_lines

from tests.support.loopback import Answer, Provider, Raw, in_turn


def nested(*names):
    if not names:
        return {"type": "integer"}
    return {"type": "object", "properties": {names[0]: nested(*names[1:])}, "required": [names[0]]}


def message(**fields):
    return Raw(200, {"choices": [{"finish_reason": "stop", "message": fields}]})


ENVELOPE = '{"choices": [{"finish_reason": "stop", "message": {"content": "{}"}}]}'


def assert_reproduced(holdform, reply, outcome, *options, model="openai/m"):
    options = ("--json", "--max-attempts", "1", "--journal", "log.jsonl", *options)
    with Provider(in_turn(reply)) as provider:
        result = json.loads(extract(holdform, provider, "Who?", *options, model=model).stdout)
    report = json.loads(holdform.analyze("--json", "--verdicts", "verdicts.jsonl").stdout)
    [verdict] = read_lines(holdform.folder / "verdicts.jsonl")

    assert result["outcome"] == outcome
    assert (report["records"], report["skipped"]) == (1, 0)
    for field in ("outcome", "value", "primary", "cause", "findings"):
        assert verdict.get(field) == result.get(field)


@pytest.mark.parametrize(
    ("reply", "outcome", "options"),
    [
        (Answer('{"name": "Ada", "level": null}'), "valid", ()),
        (Answer('{"name": "Ada", "level": null}'), "invalid", ("--mode", "json")),
        (Answer(GOOD, "length"), "truncated", ("--mode", "tool")),
        (Answer("No.", "refusal"), "refused", ()),
        (message(content=GOOD), "recovered", ("--mode", "tool")),
        (message(content="Who is that?"), "invalid", ("--mode", "tool")),
        (message(content=None), "invalid", ()),
        (Answer(ENVELOPE), "invalid", ()),
        (Answer(f"```\n{GOOD}\n```"), "invalid", ("--strict",)),
        (Answer(GOOD), "valid", ("--think-first",)),
    ],
)
def test_analyze_agrees_with_extract(holdform, reply, outcome, options):
    assert_reproduced(holdform, reply, outcome, *options)


@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
def test_analyze_restores_a_flattened_value(holdform, mode):
    holdform.save("schema.json", nested("a", "b", "c"))
    holdform.save("value.json", {"a": {"b": {"c": 1}}})
    command = ("compile", "--for", "openai-strict", "--flatten", "1", "--value", "value.json")
    written = holdform.run(*command, "schema.json").stdout
    assert len(json.loads(written)) == 1
    assert "a" not in json.loads(written)
    assert_reproduced(holdform, Answer(written), "valid", "--mode", mode, "--flatten", "1")


def test_analyze_unwraps_a_list_that_went_as_a_tools_input(holdform):
    holdform.save("schema.json", {"type": "array", "items": {"type": "integer"}})
    holdform.save("value.json", [1, 2])
    command = ("compile", "--for", "openai-tool", "--value", "value.json", "schema.json")
    written = holdform.run(*command).stdout
    assert_reproduced(holdform, Answer(written), "valid", "--mode", "tool", model="gemini/m")
