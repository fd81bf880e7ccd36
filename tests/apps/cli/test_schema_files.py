"""YAML, comments, and pointers into larger documents."""

import json
import random

import pytest

API = """\
openapi: 3.0.3
info: {title: Café, version: 1.10}
components:
  schemas:
    Order:
      type: object
      required: [total]
      properties:
        total: {type: number, minimum: 0, exclusiveMinimum: true}
        note: {type: string, maxLength: 5, nullable: true}
        nullable: {type: boolean}
        state: {type: string, enum: [on, off], nullable: true}
        buyer:
          nullable: true
          allOf: [$ref: '#/components/schemas/Person']
        parent: {$ref: '#/components/schemas/Order'}
        tag: {$ref: tag.yaml}
    Person:
      type: object
      required: [name]
    Broken:
      type: object
      properties:
        é: {type: strin}
"""
ORDER = "api.yaml#/components/schemas/Order"


@pytest.fixture
def api(holdform):
    write(holdform, "api.yaml", API)
    write(holdform, "tag.yaml", "type: string\nnullable: true\n")
    return holdform


def write(holdform, name, text):
    holdform.save(name, text.encode())


def check(holdform, schema, value):
    return holdform.run("check", "--strict", "--schema", schema, text=json.dumps(value))


@pytest.mark.parametrize(
    ("fields", "holds"),
    [
        ({"note": None, "state": None, "buyer": None, "tag": None}, True),
        ({"state": "off", "buyer": {"name": "A"}, "parent": {"total": 2}}, True),
        ({"total": 0}, False),
        ({"total": None}, False),
        ({"state": False}, False),
        ({"nullable": None}, False),
        ({"buyer": {}}, False),
        ({"parent": {}}, False),
        ({"tag": 1}, False),
    ],
)
def test_a_pointer_picks_a_schema_of_an_open_api_document(api, fields, holds):
    assert check(api, ORDER, {"total": 1} | fields).returncode == (0 if holds else 1)


def test_a_provider_is_sent_only_what_the_chosen_schema_needs(api):
    done = api.run("compile", ORDER, "--for", "openai-tool")
    assert done.returncode == 0
    assert "components" not in done.stdout
    assert "Broken" not in done.stdout


@pytest.mark.parametrize("argument", ["api.yaml", "api.yaml#/components/schemas/order"])
def test_without_a_schema_the_names_are_listed(api, argument):
    done = api.run("check", "--schema", argument, text="{}")
    assert done.returncode == 2
    assert '"Order", "Person", "Broken"' in done.stderr


def test_errors_and_lint_point_into_the_file_as_written(api):
    assert "api.yaml:24:19: " in check(api, "api.yaml#/components/schemas/Broken", {}).stderr
    assert "note: {type: string" in api.run("lint", ORDER, "--for", "anthropic-strict").stdout


@pytest.mark.parametrize(
    ("text", "good", "bad"),
    [
        ("enum: [no, on, 2025-01-31, 1:30]", ["no", "on", "2025-01-31", "1:30"], [False, 90]),
        ("type: string\nenum: [010, 1.10, true]", ["010", "1.10", "true"], ["10", "1.1"]),
        ("type: integer\nenum: [010, 0x1F, +2]", [10, 31, 2], [8]),
        ("type: [string, null]", [None, "a"], [1]),
        ("required: [010, null]", [{"010": 1, "null": 1}], [{"010": 1}]),
        ("const: {title: 5}", [{"title": 5}], [{"title": "5"}]),
        ("x-a: &a {minimum: 1, maximum: 2}\nmaximum: 5\n<<: *a", [5], [0, 6]),
    ],
)
def test_yaml_scalars_mean_what_was_written(holdform, text, good, bad):
    write(holdform, "s.yml", text)
    assert [check(holdform, "s.yml", value).returncode for value in good + bad] == (
        [0] * len(good) + [1] * len(bad)
    )


def doubling(line):
    return "a0: &a0 {b: c}\n" + "".join(line.format(n + 1, n) for n in range(60))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("enum: [010]", "put it in quotes"),
        ("maximum: .inf", "JSON has no number"),
        ("type: string\ntype: number", ':2:1: the key "type" stands twice'),
        ("type: string\n---\ntype: number", "second YAML document"),
        ("items: !include item.yaml", '"!include"'),
        ("&a {items: *a}", "$ref"),
        ("type: [a\n", "not YAML"),
        ("# nothing\n", "no schema"),
        ("a: " + "[" * 100_000, "512"),
        (doubling("a{0}: &a{0} [*a{1}, *a{1}]\n"), "aliases"),
        (doubling("a{0}: &a{0} {{<<: [*a{1}, *a{1}]}}\n"), "aliases"),
    ],
    ids=lambda text: text[:20],
)
def test_yaml_without_one_meaning_is_refused(holdform, text, words):
    write(holdform, "s.yaml", text)
    done = check(holdform, "s.yaml", 1)
    assert done.returncode == 2
    assert words in done.stderr


def test_comments_between_any_tokens_change_nothing(holdform):
    chance = random.Random(1)
    text = r'{ "enum" : [ "//a" , "/*\"*/" , ",]" , 1 , ] , }'
    for _ in range(10):
        gaps = ["", " ", '// "a, ]\n', "/* // , */", "/**/"]
        write(holdform, "s.json", "".join(chance.choice(gaps) + token for token in text.split()))
        done = holdform.run("compile", "s.json", "--for", "llamacpp")
        assert json.loads(done.stdout)["enum"] == ["//a", '/*"*/', ",]", 1]


def test_a_pointer_keeps_the_meaning_of_anchors(holdform):
    definitions = {"a": {"items": {"$ref": "#b"}}, "b": {"$anchor": "b", "type": "integer"}}
    holdform.save("all.json", {"$defs": definitions})
    assert [check(holdform, "all.json#/$defs/a", [one]).returncode for one in (1, "x")] == [0, 1]


def test_suggest_keeps_comments_and_writes_the_others_as_json(api):
    api.save_log([{"response": {"total": 1, "note": "abcdef"}, "schema": "note"}] * 20)
    write(api, "c.json", '{"properties": {"note": {"maxLength": 5, /* why */}}} // end')
    write(api, "all/note.yaml", "properties: {note: {maxLength: 5}}")
    for schema, out in (("c.json", "c2.json"), (ORDER, "o2.json"), ("all", "all2")):
        assert api.run("analyze", "log.jsonl", "--schema", schema, "--suggest", out).returncode == 0
        done = api.run("compare", "log.jsonl", "--schema", schema, "--against", out, "--json")
        assert json.loads(done.stdout)["fixed"] == 20
    assert (api.folder / "c2.json").read_text().endswith(", /* why */}}} // end")
