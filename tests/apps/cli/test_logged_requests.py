"""Logs whose requests hold the schemas, and --where."""

import json
import random

import pytest


def ticket(**name):
    return {"type": "object", "properties": {"name": name}, "required": ["name"]}


def call(text, schema=None, name="Ticket", strict=True, **fields):
    request = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}
    if schema is not None:
        held = {"name": name, "strict": strict, "schema": schema}
        request["response_format"] = {"type": "json_schema", "json_schema": held}
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
    return {"request": request, "response": {"model": "m", "choices": [choice]}, **fields}


def analyze(holdform, records, *options):
    holdform.save_log(records)
    return holdform.run("analyze", "log.jsonl", *options)


def report(holdform, records, *options):
    return json.loads(analyze(holdform, records, "--json", *options).stdout)


def valid_by_schema(found):
    return {group["key"]["schema"]: group["outcomes"]["valid"] for group in found["groups"]}


ANSWER = '{"name": "abcdef"}'


def test_each_call_is_judged_against_its_own_schema(holdform):
    records = [
        call(ANSWER, ticket(type="string")),
        call(ANSWER, ticket(type="integer"), "Count"),
        call("Good morning."),
        call(ANSWER, ticket(type="strin"), "Typo"),
        call(ANSWER, {"$ref": "schema.json"}, "File"),
        {"response": ANSWER},
    ]
    found = report(holdform, records)
    assert valid_by_schema(found) == {"Count": 0, "Ticket": 1}
    assert (found["unstructured"], found["skips"]) == (1, {"bad_schema": 2, "no_request": 1})
    done = analyze(holdform, records)
    assert "1 call asked for no schema" in " ".join(done.stdout.split())
    assert 'unknown type "strin"' in done.stderr


@pytest.mark.parametrize("record", [{"response": ANSWER}, call(ANSWER)])
def test_a_log_without_schemas_asks_for_one(holdform, record):
    done = analyze(holdform, [record])
    assert done.returncode == 2
    assert done.stderr.endswith("pass --schema\n")


def test_gemini_spelling_is_read_as_meant(holdform):
    fields = {
        "mood": {"type": "STRING", "enum": ["glad"], "nullable": True, "format": None},
        "rooms": {"type": "ARRAY", "max_items": "1", "items": {"type": "INTEGER", "enum": ["7"]}},
    }
    config = {"response_schema": {"type": "OBJECT", "properties": fields}}
    answers = [{"mood": None, "rooms": [7]}, {"mood": "sad"}, {"rooms": [7, 7]}, {"rooms": None}]
    records = [
        {"request": {"contents": "Hi", "config": config}, "response": json.dumps(answer)}
        for answer in answers
    ]
    found = report(holdform, records)
    assert (found["records"], valid_by_schema(found)) == (4, {"unnamed": 1})


def test_versions_are_told_apart_whatever_the_order_and_threads(holdform):
    reordered = dict(reversed(ticket(maxLength=9).items()))
    versions = [ticket(maxLength=5), ticket(maxLength=9), reordered]
    records = [call(ANSWER, versions[n % 3]) for n in range(6000)]
    records += [
        call(ANSWER, ticket(enum=[n, "abcdef"], maxLength=n % 9), "Pick") for n in range(900)
    ]
    reports = []
    for threads in "13":
        random.Random(threads).shuffle(records)
        found = report(holdform, records, "-j", threads)
        reports.append({part: found[part] for part in ("groups", "advice", "lengths")})
    assert reports[0] == reports[1]
    valid = valid_by_schema(found)
    assert valid.pop("Pick") == 300
    assert sorted(valid.values()) == [0, 4000]
    failing = min(valid, key=valid.get)
    assert failing.startswith("Ticket#")
    assert report(holdform, records, "--where", f"schema={failing}")["records"] == 2000


def test_a_new_schema_on_every_line_takes_no_more_memory(holdform):
    peaks = []
    for count in (6000, 30_000):
        holdform.save_log([call(ANSWER, ticket(enum=[n, "abcdef"])) for n in range(count)])
        peaks.append(holdform.peak_memory("analyze", "log.jsonl", "-j", "1"))
    assert peaks[1] < 1.3 * peaks[0]


@pytest.mark.parametrize(
    ("record", "words"),
    [
        (call('{"name": "a" b}', ticket()), "Strict mode was on"),
        (call('{"name": "a" b}', ticket(), strict=False), "Turn on strict mode, which was off"),
        (call('{"name": "a" b}'), "Turn on structured output, which was off"),
        ({"response": '{"name": "a" b}'}, "Turn on the provider's JSON"),
    ],
)
def test_advice_knows_the_mode_that_was_on(holdform, record, words):
    (item,) = report(holdform, [record], "--schema", "schema.json")["advice"]
    assert item["action"].startswith(words)


def test_suggested_versions_are_what_compare_takes(holdform):
    records = [call(ANSWER, ticket(maxLength=limit)) for limit in (4, 5)] + [call("Hi")]
    assert "must name a folder" in analyze(holdform, records, "--suggest", "one.json").stderr
    assert analyze(holdform, records, "--suggest", "new").returncode == 0
    found = json.loads(holdform.run("compare", "log.jsonl", "--against", "new", "--json").stdout)
    assert (found["fixed"], found["broken"], found["unstructured"]) == (2, 0, 1)


MIXED = [
    {"response": ANSWER, "model": model, "heat": heat, **({"user": "u"} if heat else {})}
    for model in "abc"
    for heat in (0, 0.5)
]


@pytest.mark.parametrize(
    ("conditions", "kept"),
    [
        (["model=a"], 2),
        (["model=a", "model=b"], 4),
        (["model=a", "heat=0.50", "model=b"], 2),
        (["model!=a", "model!=b"], 2),
        (["user="], 3),
    ],
)
def test_where_keeps_some_records(holdform, conditions, kept):
    options = ["--schema", "schema.json", *(f"--where={one}" for one in conditions)]
    found = report(holdform, MIXED, *options)
    assert (found["records"], found["skipped"]) == (kept, 0)
    assert found["filter"] == {"where": conditions, "left_out": 6 - kept}
    compared = holdform.run("compare", "log.jsonl", "--against", "schema.json", *options).stdout
    assert f"leaves out {6 - kept} records" in " ".join(compared.split())


@pytest.mark.parametrize(
    ("conditions", "status", "words"),
    [
        (["modle=a"], 2, 'no record has the field "modle"'),
        (["model=z"], 2, 'no record has "z" in "model"; it holds "a", "b", "c"'),
        (["model=z", "model=a"], 0, 'no record has "z"'),
        (["heat=0", "user=u"], 2, "no record meets all of heat=0, user=u"),
        (["model"], 2, "FIELD=VALUE"),
    ],
)
def test_where_says_what_no_record_has(holdform, conditions, status, words):
    options = [f"--where={one}" for one in conditions]
    done = analyze(holdform, MIXED, "--schema", "schema.json", *options)
    assert done.returncode == status
    assert words in done.stderr
