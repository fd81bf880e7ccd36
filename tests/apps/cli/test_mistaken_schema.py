"""A document that was not meant as a schema would accept every answer, so it is refused."""

import pytest
from extracting import GOOD, extract

from tests.support.loopback import Answer, Provider, environment, in_turn

PET = {"type": "object", "required": ["name"]}
OPEN_API = {"openapi": "3.1.0", "info": {}, "components": {"schemas": {"Pet": PET}}}
EXAMPLE = {"vendor": "Acme", "total": 12.5}


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (EXAMPLE, '"vendor" is no keyword'),
        ({"title": "Order", "items": [{"sku": "A"}], "total": 3}, '"total" is no keyword'),
        ({"format": "pdf", "pages": 3}, "example of an answer"),
        ({"age": {"type": "integer"}}, 'under "properties"'),
        ({"$schema": "http://json-schema.org/draft-07/schema#", "a": {}}, "no keyword"),
        ({"items": [{"sku": "A"}]}, '"sku" is no keyword'),
        ({"id": "a1", "title": "Dune"}, '"id" checks nothing'),
        ({"title": {"type": "string"}}, '"title" checks nothing'),
        (OPEN_API, "#/components/schemas/NAME"),
        ({"swagger": "2.0", "definitions": {"Pet": PET}}, "#/definitions/NAME"),
        ({"$defs": {"Pet": PET}}, "#/$defs/NAME"),
    ],
)
def test_check_refuses_it_unless_it_is_strict(holdform, document, words):
    holdform.save("schema.json", document)
    done = holdform.check("{}")
    assert (done.returncode, done.stdout) == (2, "")
    assert "schema.json:1:" in done.stderr
    assert words in done.stderr
    assert holdform.check("{}", "--strict").returncode == 0


@pytest.mark.parametrize(
    "schema",
    [
        {},
        True,
        {"title": "Anything", "description": "Any JSON", "x-owner": "me"},
        {"type": "object", "vendor": "Acme"},
        {"items": {"$ref": "#/$defs/Pet"}, "nullable": True, "$defs": {"Pet": PET}},
        {"id": "pets", "items": PET},
        {"items": [{}, PET]},
        {"x-rules": [{"rule": "true"}], "note": "a"},
    ],
)
def test_a_schema_may_still_be_open_or_have_keys_of_its_own(holdform, schema):
    holdform.save("schema.json", schema)
    assert holdform.check("{}").returncode == 0


def test_the_advice_for_an_open_api_document_works(holdform):
    holdform.save("api.json", OPEN_API)
    holdform.save("schema.json", {"$ref": "api.json#/components/schemas/Pet"})
    assert (holdform.check(GOOD).returncode, holdform.check("{}").returncode) == (0, 1)


def test_every_command_refuses_it_before_any_call(holdform):
    holdform.save("good.json", PET)
    holdform.save("schema.json", EXAMPLE)
    holdform.save("folder/bad.json", EXAMPLE)
    holdform.save_log([{"response": "{}", "schema": "bad"}])
    with Provider(in_turn(Answer(GOOD))) as provider:
        model = ("--model", "openai/m", "--base-url", provider.url)
        runs = [
            holdform.analyze(),
            holdform.analyze(schema="folder"),
            holdform.run("compare", "log.jsonl", "--schema=good.json", "--against=schema.json"),
            holdform.run("compile", "schema.json", "--for", "openai-strict"),
            holdform.run("bench", *model, "--schema", "schema.json", env=environment()),
            extract(holdform, provider, "Who?"),
        ]
    assert {(done.returncode, "is no keyword" in done.stderr) for done in runs} == {(2, True)}
    assert provider.requests == []
    assert holdform.analyze("--strict").returncode == 0
