"""Schemas as dicts and files, verdicts, lint and compile."""

import json
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from pydantic import BaseModel, Field

import holdform
from holdform import Schema, SchemaError, check

SHORT = {"type": "object", "properties": {"a": {"type": "string", "maxLength": 2}}}


class Reading(BaseModel):
    level: int = Field(le=9)
    unit: str = "m"


def test_a_verdict_says_what_was_wrong():
    verdict = check('```json\n{"a": "abc"}\n```', SHORT)

    assert (verdict.outcome, verdict.value, verdict.ok) == ("invalid", None, False)
    assert (verdict.primary, verdict.cause) == ("markdown_wrap", "length_bound")
    assert (verdict.findings[1].limit, verdict.findings[1].actual) == (2, 3)
    assert verdict.to_dict()["feedback"] == verdict.feedback
    assert repr(verdict) == "<Verdict invalid (markdown_wrap, length_bound at '/a')>"


def test_a_valid_verdict_gives_plain_json_as_a_dict():
    assert check(' {"level": 1} ', Reading).to_dict() == {
        "outcome": "valid",
        "value": {"level": 1},
        "primary": None,
        "cause": None,
        "findings": [],
        "feedback": None,
    }


def test_options_reach_the_engine():
    assert check("```\n{}\n```", SHORT, strict=True).cause == "parse_error"
    assert check("12", {}, finish_reason="MAX_TOKENS").outcome == "truncated"
    assert check('"x"', {"format": "date"}).cause == "string_format"
    assert Schema({"format": "date"}, formats=False).check('"x"').ok
    assert not Schema({"maximum": 1, "exclusiveMaximum": True}, draft=4).check("1").ok


@pytest.mark.parametrize(
    ("digits", "number"),
    [
        ("12345678901234567890123", 12345678901234567890123),
        ("9" * 5000, Decimal("9" * 5000)),
        ("1e999", Decimal("1e999")),
        ("-1e-999", Decimal("-1e-999")),
        ("0.0e5", 0.0),
        ("2.5", 2.5),
    ],
    ids=lambda value: str(value)[:12],
)
def test_no_number_overflows_or_vanishes(digits, number):
    assert repr(check(f"[{digits}]", {}).value) == repr([number])


def test_bytes_and_a_tools_input_are_responses():
    for response in (b'{"level": 1}', {"level": 1}):
        assert check(response, Reading).value == Reading(level=1)


@pytest.mark.parametrize("target", [SHORT, Reading])
@pytest.mark.parametrize("response", ['{"a": "\ud800"}', b'{"a": "\xff"}'], ids=["str", "bytes"])
def test_text_that_is_not_unicode_gets_a_verdict(target, response):
    verdict = check(response, target)
    assert verdict.outcome == "invalid"
    assert verdict.feedback.encode()


def test_a_file_resolves_references_beside_it(tmp_path):
    (tmp_path / "item.json").write_text('{"type": "integer"}')
    path = tmp_path / "list.json"
    path.write_text('{"items": {"$ref": "item.json"}}')

    assert check("[1]", path).value == [1]
    assert pickle.loads(pickle.dumps(Schema(str(path)))).check("[1, {}]").cause == "type_mismatch"
    remote = Schema({"$ref": "urn:parts/item.json"}, ref_dirs={"urn:parts/": tmp_path})
    assert remote.check("[]").cause == "type_mismatch"


def test_a_dict_that_changes_is_compiled_again():
    schema = {"maximum": 1}
    assert not check("2", schema).ok
    schema["maximum"] = 2
    assert check("2", schema).ok


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Schema({"type": "text"}), SchemaError, "/type"),
        (lambda: Schema({"enum": {1}}), SchemaError, "holds a set"),
        (lambda: Schema(threading.Thread), SchemaError, "Thread"),
        (lambda: Schema("absent.json"), FileNotFoundError, "absent.json"),
        (lambda: Schema({}, draft=5), ValueError, "2020-12"),
        (lambda: check(None, {}), TypeError, "NoneType"),
        (lambda: check(Reading, "{}"), TypeError, "first"),
        (lambda: check("1", {}, accept="all"), ValueError, "enum-case"),
        (lambda: check("1", {}, accept="enum-case", strict=True), ValueError, "strict"),
        (lambda: holdform.compile({}, "openai"), ValueError, "openai-strict"),
    ],
)
def test_a_mistake_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize("text", ['{"level": 1}', '{"level": 10,}'])
def test_schemas_and_verdicts_pickle(text):
    verdict = check(text, Reading)
    assert pickle.loads(pickle.dumps(verdict)) == verdict
    assert pickle.loads(pickle.dumps(Schema(Reading))).check(text) == verdict


def test_threads_share_a_schema():
    schema = Schema(Reading)

    def level(number):
        verdict = schema.check(f'Here: {{"level": {number % 12}}}' + " " * (number % 2 * 20_000))
        return verdict.value.level if verdict.ok else verdict.findings[-1].actual

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(level, range(1000))) == [number % 12 for number in range(1000)]


def test_other_threads_run_while_a_long_text_is_judged():
    schema, text = Schema({"maxItems": 0}), "[" + "1," * 3_000_000 + "1]"
    worker = threading.Thread(target=schema.check, args=(text,))
    interval, turns = sys.getswitchinterval(), 0
    sys.setswitchinterval(60)  # The worker now yields only if it lets go of the GIL itself.
    try:
        worker.start()
        while worker.is_alive():
            turns += 1
            time.sleep(0.0001)
    finally:
        sys.setswitchinterval(interval)
    assert turns > 0


def test_lint_reports_even_a_schema_that_does_not_load():
    assert not holdform.lint(Reading, "openai-strict")["accepted"]
    [problem, *_] = holdform.lint({"type": "text"}, "anthropic-tool")["problems"]
    assert problem["level"] == "rejected"
    assert "advice" in json.dumps(holdform.lint(Reading))


def test_check_undoes_compile():
    compiled = holdform.compile(Reading, "openai-strict")
    text = '{"level": 1, "unit": null}'

    assert holdform.lint(compiled, "openai-strict")["accepted"]
    assert check(text, compiled).outcome == "valid"
    assert check(text, Reading, dialect="openai-strict").value == Reading(level=1)
    assert check(text, Reading).cause == "type_mismatch"


def test_a_schema_dict_needs_no_heavy_import():
    code = "import holdform, sys; holdform.check('1', {}); sys.exit('pydantic' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("schema", "options", "error", "words"),
    [
        ([{"type": "object"}], {}, holdform.SchemaError, "not an instance of list"),
        ({}, {"accept": True}, TypeError, "accept takes names"),
        ({}, {"accept": [1]}, ValueError, "accept takes enum-case"),
        ({}, {"finish_reason": 2}, TypeError, "finish_reason takes a str"),
        ({}, {"dialect": "llamacpp", "flatten": -1}, ValueError, "flatten takes"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(schema, options, error, words):
    with pytest.raises(error, match=words):
        holdform.check("{}", schema, **options)
