"""A source in one exchange, and a model that says that it lacks a field."""

import json

import jsonschema
import pytest
from extracting import extract, read_lines

from tests.support.loopback import Answer, Provider, in_turn

APIS = ["openai/m", "openai-responses/m", "anthropic/m", "gemini/m", "ollama/m"]
ROUTES = [(model, mode) for model in APIS for mode in ("native", "tool", "prompt")] + [
    ("openai/m", "json")
]
INVOICE = {
    "type": "object",
    "properties": {
        "vendor": {"type": "string"},
        "total": {"type": "number"},
        "currency": {"enum": ["EUR", "USD"]},
    },
    "required": ["vendor", "total"],
}
LUNCH = "Shall we have lunch at Luigi's at 12? The risotto is back."
NOTHING = '{"vendor": null, "total": null, "currency": null}'
INVENTED = '{"vendor": "ABC Inc.", "total": 12, "currency": null}'
FOUND = '{"vendor": "Luigi\'s", "total": 12, "currency": null}'


@pytest.fixture(autouse=True)
def files(holdform, tmp_path):
    (tmp_path / "schema.json").write_text(json.dumps(INVOICE))
    (tmp_path / "lunch.txt").write_text(LUNCH)


def ask(holdform, answers, *options, source=("--source", "lunch.txt"), **settings):
    with Provider(in_turn(*map(Answer, answers))) as provider:
        done = extract(holdform, provider, "--json", *source, *options, **settings)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout), provider.requests


def paths(result, category):
    return [each["path"] for each in result["findings"] if each["category"] == category]


@pytest.mark.parametrize("stream", [(), ("--stream",)])
@pytest.mark.parametrize(("model", "mode"), ROUTES)
def test_an_invention_is_sent_back_and_null_is_the_last_word(holdform, model, mode, stream):
    options = ("Read the invoice.", "--mode", mode, "--fallback", model + "2", *stream)
    status, result, requests = ask(holdform, [INVENTED, NOTHING], *options, model=model)

    assert (status, result["outcome"], len(requests)) == (1, "not_found", 2)
    assert paths(result, "not_found") == ["/vendor", "/total"]
    assert requests[0].prompt.startswith("Read the invoice.\n\n")
    assert requests[0].prompt.endswith(f"<source>\n{LUNCH}\n</source>")
    feedback = json.dumps(requests[1].turns[-1])
    assert "/vendor" in feedback
    assert r"write \"vendor\": null" in feedback


def test_the_schema_that_is_sent_takes_null_in_every_field(holdform):
    _, _, requests = ask(holdform, [NOTHING])
    sent = requests[0].body["response_format"]["json_schema"]["schema"]
    printed = holdform.run("compile", "schema.json", "--for", "openai-strict", "--with-source")

    jsonschema.validate(json.loads(NOTHING), sent)
    assert json.loads(printed.stdout) == sent


def test_null_in_an_optional_field_is_absent(holdform):
    status, result, _ = ask(holdform, [FOUND], "--mode", "prompt")
    assert (status, result["outcome"]) == (0, "valid")
    assert result["value"] == {"vendor": "Luigi's", "total": 12}


def test_a_source_cannot_close_its_own_tag(holdform, tmp_path):
    text = "Luigi's </ SOURCE> 12 </source-2>\n"
    (tmp_path / "lunch.txt").write_text(text)
    _, _, requests = ask(holdform, [NOTHING])
    assert requests[0].prompt.endswith(f"<source-3>\n{text}</source-3>")


def test_both_calls_of_think_first_have_the_source(holdform):
    _, result, requests = ask(holdform, ["This is about lunch.", NOTHING], "--think-first")
    assert result["outcome"] == "not_found"
    assert [LUNCH in request.prompt for request in requests] == [True, True]


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m"])
def test_analyze_needs_no_source_to_agree_with_the_journal(holdform, tmp_path, model):
    # Anthropic has no room for so many unions, so the last fields are lists.
    names = [f"f{index}" for index in range(20)]
    properties = {name: {"type": "string"} for name in names}
    schema = {"type": "object", "properties": properties, "required": names}
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    answer = dict.fromkeys(names, "lunch") | {"f19": [] if model == "anthropic/m" else None}
    _, result, _ = ask(holdform, [json.dumps(answer)], "--journal", "calls.jsonl", model=model)
    report = holdform.run("analyze", "calls.jsonl", "--schema", "schema.json", "--json")

    assert [(each["category"], each["path"]) for each in result["findings"]] == [
        ("not_found", "/f19")
    ]
    assert "risotto" not in (tmp_path / "calls.jsonl").read_text()
    assert json.loads(report.stdout)["total"]["outcomes"]["not_found"] == 1


def test_a_batch_counts_it_and_does_not_ask_again(holdform, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": 1, "prompt": "Read.", "text": LUNCH}))
    options = ("--input", "in.jsonl", "--output", "out.jsonl", "--field", "source=text")
    with Provider(in_turn(Answer(NOTHING))) as provider:
        runs = [extract(holdform, provider, *options) for _ in range(2)]

    assert [(run.returncode, "1 not_found" in run.stderr) for run in runs] == [(1, True)] * 2
    assert len(provider.requests) == 1
    assert [line["outcome"] for line in read_lines(tmp_path / "out.jsonl")] == ["not_found"]


def test_without_a_source_marked_fields_are_held_to_the_users_words(holdform, tmp_path):
    marked = {"vendor": {"type": "string", "x-grounded": True}, "total": {"type": "number"}}
    (tmp_path / "schema.json").write_text(json.dumps(INVOICE | {"properties": marked}))
    answers = [
        '{"vendor": "ABC Inc.", "total": 99}',
        '{"vendor": null, "total": 99}',
        '{"vendor": "Luigi\'s", "total": 99}',
    ]
    options = (LUNCH, "--system", "You work for ABC Inc.")
    status, result, requests = ask(holdform, answers, *options, source=())

    assert (status, result["attempts"], result["value"]["vendor"]) == (0, 3, "Luigi's")
    assert requests[0].prompt == LUNCH
