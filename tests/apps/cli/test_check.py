import json

import pytest
from hypothesis import given
from hypothesis import strategies as st


def test_a_valid_response_prints_only_its_value_with_its_digits(holdform):
    holdform.save("schema.json", {})
    done = holdform.check('{"b": 1.50, "a": 12345678901234567890123}')
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.replace(" ", "") == '{"b":1.50,"a":12345678901234567890123}\n'


def test_a_recovery_is_a_note_beside_the_value(holdform):
    done = holdform.check('```json\n{"name": "Ann"}\n```', "-")
    assert (done.returncode, json.loads(done.stdout)) == (0, {"name": "Ann"})
    assert done.stderr.startswith("<stdin>:1:1: note[markdown_wrap]: ")
    assert done.stderr.splitlines()[-1].startswith("recovered")


def test_an_error_names_its_place_and_prints_no_value(holdform):
    holdform.save("answer.txt", b'{\r\n  "name": "Too long"\r\n}')
    done = holdform.check("", "answer.txt")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("answer.txt:2:11: error[length_bound] at /name: ")


def test_a_byte_order_mark_belongs_to_the_file(holdform):
    holdform.save("schema.json", b'\xef\xbb\xbf{"type": "object"}')
    assert json.loads(holdform.check("\ufeff{}", "--strict", "--json").stdout)["outcome"] == "valid"


@pytest.mark.parametrize(
    ("schema", "response", "option", "before", "after"),
    [
        ({}, "[1,]", "--strict", "recovered", "invalid"),
        ({"format": "date"}, '"soon"', "--no-formats", "invalid", "valid"),
        ({"const": 1}, "2", "--draft=4", "invalid", "valid"),
        ({"type": "number"}, "12", "--finish-reason=MAX_TOKENS", "valid", "truncated"),
        ({"enum": ["low"]}, '"LOW"', "--accept=extra-fields,enum-case", "invalid", "recovered"),
        (None, '{"name": "A", "x": 1}', "--accept=extra-fields", "invalid", "recovered"),
        (None, '{"name": "A", "level": null}', "--accept=null-as-absent", "invalid", "recovered"),
    ],
)
def test_each_option_changes_the_outcome(holdform, schema, response, option, before, after):
    if schema is not None:
        holdform.save("schema.json", schema)
    assert json.loads(holdform.check(response, "--json").stdout)["outcome"] == before
    assert json.loads(holdform.check(response, "--json", option).stdout)["outcome"] == after


def test_a_remote_reference_needs_a_folder(holdform):
    holdform.save("schema.json", {"$ref": "https://example.com/small.json"})
    holdform.save("vendor/small.json", {"maximum": 5})
    served = ("--ref-dir", "https://example.com/=vendor", "-")
    refused = holdform.check("1")
    assert refused.returncode == 2
    assert "--ref-dir" in refused.stderr
    assert [holdform.check(text, *served).returncode for text in ("1", "9")] == [0, 1]


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (b'{\n"type": }', "schema.json:2:9"),
        (b'{"properties": {"a": {"pattern": "("}}}', "/properties/a/pattern"),
        ("{}".encode("utf-16")[:-1], "UTF-16"),
    ],
)
def test_a_bad_schema_is_refused_with_the_cause(holdform, schema, message):
    holdform.save("schema.json", schema)
    done = holdform.check("{}")
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\\"))))
def test_the_printed_value_equals_the_one_sent(holdform, value):
    holdform.save("schema.json", {"type": "array"})
    done = holdform.check(json.dumps(value, ensure_ascii=False), "--strict")
    assert json.loads(done.stdout) == value


@given(st.lists(st.binary() | st.sampled_from([b'{"name": "', b"```", b"\n", b'"}'])))
def test_any_bytes_get_a_verdict_in_printable_text(holdform, pieces):
    holdform.save("answer.txt", b" " + b"".join(pieces))
    done = holdform.check("", "answer.txt")
    assert done.returncode == (0 if done.stdout else 1)
    assert not [c for c in done.stderr if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f")]


def test_files_that_windows_saved_are_read(holdform):
    holdform.save("schema.json", '{"properties": {"name": {"const": "Zoë"}}}'.encode("utf-16"))
    for encoding, options in (("utf-16", ()), ("cp1252", ("--encoding", "cp1252"))):
        holdform.save("answer", '{"name": "Zoë"}'.encode(encoding))
        holdform.save("source", "Dear Zoë".encode(encoding))
        done = holdform.check("", "answer", "--source", "source", *options)
        assert (done.returncode, done.stdout) == (0, '{"name":"Zoë"}\n')
    assert "--encoding" in holdform.check("", "answer").stderr
