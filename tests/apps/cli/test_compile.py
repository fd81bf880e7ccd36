import json

import pytest

STOCK = {
    "type": "object",
    "properties": {
        "note": {"type": "string"},
        "stock": {"type": "object", "additionalProperties": {"type": "integer", "maximum": 9}},
    },
    "required": ["stock"],
}
FOR = ("--for", "openai-strict")


def written(count):
    return {"note": None, "stock": [{"key": "nails", "value": count}]}


@pytest.fixture
def holdform(holdform):
    holdform.save("schema.json", STOCK)
    return holdform


def test_the_schema_goes_to_stdout_and_the_changes_to_stderr(holdform):
    plain = holdform.run("compile", "schema.json", *FOR)
    whole = json.loads(holdform.run("compile", "schema.json", *FOR, "--json").stdout)
    assert json.loads(plain.stdout) == whole["schema"]
    assert [(c["kind"], c["path"]) for c in whole["changes"]] == [
        ("closed", ""),
        ("required", ""),
        ("map", "/properties/stock"),
        ("described", "/properties/stock/additionalProperties"),
    ]
    assert len(plain.stderr.splitlines()) == 4


def test_check_undoes_what_compile_writes(holdform):
    value = '{"stock":{"nails":3}}'
    example = holdform.run("compile", "schema.json", *FOR, "--value", "-", text=value)
    assert json.loads(example.stdout) == written(3)
    back = holdform.check(example.stdout, *FOR, "--strict")
    assert (back.returncode, back.stdout.strip(), back.stderr) == (0, value, "")


def test_a_finding_has_both_paths(holdform):
    text = json.dumps(written(10))
    (finding,) = json.loads(holdform.check(text, *FOR, "--json").stdout)["findings"]
    assert (finding["path"], finding["written_path"]) == ("/stock/nails", "/stock/0/value")
    assert "/stock/nails (written /stock/0/value)" in holdform.check(text, *FOR).stderr


def test_logs_are_restored_as_they_were_written_for_the_old_schema(holdform):
    holdform.save_log([{"response": json.dumps(written(count))} for count in (3, 10)])
    report = json.loads(holdform.analyze(*FOR, "--json").stdout)
    assert report["total"]["outcomes"]["valid"] == 1
    holdform.save("new.json", {"properties": {"stock": {"type": "object"}}})
    shift = holdform.run(
        "compare", "log.jsonl", "--schema", "schema.json", "--against", "new.json", *FOR, "--json"
    )
    assert [json.loads(shift.stdout)[key] for key in ("fixed", "broken")] == [1, 0]


@pytest.mark.parametrize(
    ("args", "text", "status", "words"),
    [
        ((*FOR, "--value", "-"), '{"stock": {}, "other": 1}', 1, "/other"),
        ((*FOR, "--value", "-"), "{", 2, "<stdin>: line 1"),
        ((*FOR, "--flatten", "0"), "", 2, "--flatten"),
        ((), "", 2, "--for"),
    ],
)
def test_a_refusal_says_why(holdform, args, text, status, words):
    result = holdform.run("compile", "schema.json", *args, text=text)
    assert (result.returncode, result.stdout) == (status, "")
    assert words in result.stderr
