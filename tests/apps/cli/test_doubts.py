"""Which values a source is asked for, and what becomes of a doubt in `check` and `analyze`."""

import json

import pytest
from extracting import read_lines

SOURCE = "Sold by Northwind Traders.\nTotal: 12"
TEXT = {"type": "string"}
FREE = TEXT | {"x-grounded": False}
PAIR = {"type": "object", "properties": {"name": TEXT, "note": TEXT}}


def verdict_of(holdform, schema, value, *options):
    holdform.save("schema.json", schema)
    holdform.save("source.txt", SOURCE.encode())
    done = holdform.check(json.dumps(value), "--source", "source.txt", "--json", *options)
    return json.loads(done.stdout)


def tagged(tag, text):
    return {"properties": {"kind": {"const": tag}, "text": text}, "required": ["kind"]}


@pytest.mark.parametrize(
    ("schema", "value", "doubted"),
    [
        ({"items": {}}, [True, None, "", 12, 13, "Globex"], ["/4", "/5"]),
        ({"items": {"anyOf": [{"enum": ["low"]}, TEXT]}}, ["low", "high"], ["/1"]),
        ({"const": {"a": ["made up"]}}, {"a": ["made up"]}, []),
        ({"prefixItems": [FREE], "items": TEXT}, ["x", "q"], ["/1"]),
        ({"patternProperties": {"^_": FREE}}, {"_a": "x", "b": "q"}, ["/b"]),
        ({"unevaluatedProperties": FREE, "allOf": [PAIR]}, {"name": "x", "b": "q"}, ["/name"]),
        ({"items": {"anyOf": [FREE, {"type": "null"}]}}, ["x", None], []),
        (
            {"items": {"oneOf": [tagged("quote", TEXT), tagged("summary", FREE)]}},
            [{"kind": "quote", "text": "x"}, {"kind": "summary", "text": "x"}],
            ["/0/text"],
        ),
        (
            {"if": {"required": ["a"]}, "then": {"properties": {"b": FREE}}},
            {"a": 12, "b": "x"},
            [],
        ),
        (
            {"x-grounded": False, "properties": {"name": {"x-grounded": True}}},
            {"name": "x", "note": "q"},
            ["/name"],
        ),
    ],
)
def test_choices_and_free_text_need_no_evidence(holdform, schema, value, doubted):
    findings = verdict_of(holdform, schema, value)["findings"]
    assert [(one["category"], one["path"]) for one in findings] == [
        ("ungrounded", path) for path in doubted
    ]


@pytest.mark.parametrize("draft", ["7", "2020-12"])
def test_a_mark_beside_a_reference_counts_for_that_use_alone(holdform, draft):
    pair = {"$ref": "#/definitions/pair"}
    uses = {"free": pair | {"x-grounded": False}, "held": pair}
    schema = {"properties": uses, "definitions": {"pair": PAIR}}
    value = {"free": {"name": "x"}, "held": {"name": "x"}}
    findings = verdict_of(holdform, schema, value, "--draft", draft)["findings"]
    assert [one["path"] for one in findings] == ["/held/name"]


def test_a_mark_must_be_a_boolean(holdform):
    holdform.save("schema.json", TEXT | {"x-grounded": "false"})
    done = holdform.check('"x"')
    assert done.returncode == 2
    assert "x-grounded must be true or false" in done.stderr


def test_only_the_user_hears_how_to_exempt_free_text(holdform):
    verdict = verdict_of(holdform, PAIR, {"name": "Globex", "note": "a short note on the sale"})
    assert ["x-grounded" in one["message"] for one in verdict["findings"]] == [False, True]
    assert "/note" in verdict["feedback"]
    assert "x-grounded" not in verdict["feedback"]


def test_feedback_shows_what_to_write_in_place_of_an_invention(holdform):
    feedback = verdict_of(holdform, {}, {"a/b": "Globex", "list": ["Initech"]})["feedback"]
    _, member, item, _ = feedback.splitlines()
    assert member.endswith('write "a/b": null')
    assert item.endswith("leave it out")


def test_a_warning_leaves_the_value_and_the_outcome(holdform):
    value = {"name": "Northwind Traders", "note": "Globex"}
    verdict = verdict_of(holdform, PAIR, value, "--doubts", "warn")
    assert (verdict["outcome"], verdict["value"]) == ("valid", value)
    assert (verdict["primary"], verdict["cause"], verdict["feedback"]) == (None, None, None)
    assert [(one["path"], one["warning"]) for one in verdict["findings"]] == [("/note", True)]

    done = holdform.check(json.dumps(value), "--source", "source.txt", "--doubts", "warn")
    assert (done.returncode, json.loads(done.stdout)) == (0, value)
    assert "Sold by [Northwind Traders]." in done.stderr
    assert "warning[ungrounded] at /note" in done.stderr


def test_doubts_are_listed_beside_other_faults(holdform):
    verdict = verdict_of(holdform, PAIR | {"required": ["note"]}, {"name": "Globex"})
    assert [one["category"] for one in verdict["findings"]] == ["missing_field", "ungrounded"]


def test_an_unset_variable_does_not_turn_the_source_off(holdform):
    done = holdform.check('{"name": "Ann"}', "--source", "")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_log_has_a_source_only_where_the_user_names_it(holdform):
    answers = ['{"name": "Ann"}', '{"name": "Bob"}']
    records = [{"response": answer, "source": "Dear Ann"} for answer in answers]
    holdform.save_log([*records, {"response": answers[0]}])

    def report(*options):
        return json.loads(holdform.analyze("--json", *options).stdout)

    assert report()["total"]["outcomes"]["valid"] == 3
    held = report("--field", "source=source")
    assert (held["records"], held["skipped"]) == (2, 1)
    assert held["total"]["cause"] == {"ungrounded": 1}
    assert [item["kind"] for item in held["advice"]] == ["ungrounded"]
    warned = report("--field", "source=source", "--doubts", "warn")["total"]
    assert (warned["outcomes"]["valid"], warned["any"]) == (2, {"ungrounded": 1})


def test_a_journal_keeps_its_doubts_until_a_schema_exempts_the_field(holdform):
    line = {"v": 1, "latency_ms": 1, "response": '{"name": "Bob"}'}
    doubts = [{"ungrounded": ["/name"]}, {"disputed": ["/name"], "doubts": "warn"}]
    holdform.save_log([line | doubt for doubt in doubts])
    holdform.analyze("--verdicts", "verdicts.jsonl")
    assert [
        (verdict["outcome"], verdict["findings"][0]["category"])
        for verdict in read_lines(holdform.folder / "verdicts.jsonl")
    ] == [("invalid", "ungrounded"), ("valid", "disputed")]

    holdform.save("free.json", {"properties": {"name": FREE}})
    options = ("--schema", "schema.json", "--against", "free.json", "--json")
    assert json.loads(holdform.run("compare", "log.jsonl", *options).stdout)["fixed"] == 1


def test_equal_values_of_neighbouring_rows_keep_their_own_rows(holdform):
    rows = [
        (2, 1, "Tea"),
        (2, 2, "Tea"),
        (1, 2, "Jam"),
        (1, 2, "Tea"),
        (1, 2, "Jam"),
        (2, 2, "Bun"),
    ]
    holdform.save("schema.json", {"type": "array"})
    holdform.save("rows.txt", "".join(f"{p}\n{q}\n{name}\n" for p, q, name in rows).encode())
    answer = json.dumps([{"n": name, "q": q, "p": p} for p, q, name in rows])
    verdict = json.loads(holdform.check(answer, "--source", "rows.txt", "--json").stdout)
    assert [each["start"] // 8 for each in verdict["evidence"]] == [n // 3 for n in range(18)]
