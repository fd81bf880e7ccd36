"""A retry never gets a value by losing data in silence."""

import json

import pytest
from extracting import extract, read_lines

from holdform import Change, Client, Schema, Truncated
from tests.support.loopback import Answer, Provider, Raw, event_lines, in_turn

GUESTS = {"type": "array", "items": {"type": "string"}}
PARTY = {"type": "object", "properties": {"guests": GUESTS}, "required": ["guests"]}
CUT = Answer('{"guests": ["Ann", "Bo", "Cy", "D', "length")
TWO = Answer('{"guests": ["Ann", "Bo"]}')
FIVE = Answer('{"guests": ["Ann", "Bo", "Cy", "Di", "Ed"]}')
ORDER = {
    "type": "object",
    "properties": {
        "boxes": {"type": "integer", "maximum": 100},
        "guests": GUESTS | {"maxItems": 2},
    },
}


def ask(holdform, schema, replies, *options, model="openai/m"):
    """The result and the requests, once `analyze` has agreed with each line of the journal."""
    holdform.save("schema.json", schema)
    with Provider(in_turn(*replies)) as provider:
        options = ("?", "--json", "--journal", "log.jsonl", *options)
        result = json.loads(extract(holdform, provider, *options, model=model).stdout)
    holdform.analyze("--verdicts", "verdicts.jsonl")
    lines, verdicts = (read_lines(holdform.folder / f"{n}.jsonl") for n in ("log", "verdicts"))
    outcomes = [line["outcome"] for line in lines if "outcome" in line]
    assert [verdict["outcome"] for verdict in verdicts] == outcomes
    assert verdicts[-1]["findings"] == result["findings"]
    return result, provider.requests


@pytest.mark.parametrize("model", ["openai/m", "anthropic/m", "gemini/m", "ollama/m"])
@pytest.mark.parametrize("options", [(), ("--max-tokens", "20"), ("--stream",)])
def test_a_cut_list_that_comes_back_shorter_stays_truncated(holdform, model, options):
    result, requests = ask(holdform, PARTY, [CUT, TWO], *options, model=model)
    assert (result["outcome"], result["attempts"], "value" in result) == ("truncated", 3, False)
    assert result["findings"][0]["path"] == "/guests"
    assert "already had 4" in json.dumps(requests[2].body)


def test_the_whole_list_is_taken_after_a_shorter_one(holdform):
    result, _ = ask(holdform, PARTY, [CUT, TWO, FIVE])
    assert (result["outcome"], len(result["value"]["guests"])) == ("valid", 5)


def test_a_fallback_is_held_to_the_list_too(holdform):
    result, _ = ask(holdform, PARTY, [CUT, TWO], "--max-attempts", "1", "--fallback", "openai/n")
    assert (result["outcome"], result["model"]) == ("truncated", "openai/n")


@pytest.mark.parametrize("mode", ["native", "tool"])
@pytest.mark.parametrize(
    ("schema", "value"),
    [
        (GUESTS, lambda names: list(names)),
        (
            {"type": "object", "additionalProperties": {"type": "string"}},
            lambda n: dict(zip(n, n, strict=True)),
        ),
    ],
    ids=["list", "map"],
)
def test_items_are_counted_in_the_shape_of_the_original_schema(holdform, schema, value, mode):
    def written(names):
        holdform.save("schema.json", schema)
        holdform.save("value.json", value(names))
        command = ("compile", "--for", "openai-strict", "--value", "value.json", "schema.json")
        return holdform.run(*command).stdout

    whole = written("ABCD")
    cut = Answer(whole[: whole.index('"D"')], "length")
    result, _ = ask(holdform, schema, [cut, Answer(written("AB")), Answer(whole)], "--mode", mode)
    assert (result["value"], result["attempts"]) == (value("ABCD"), 3)


@pytest.mark.parametrize(("later", "outcome"), [(TWO, "truncated"), (FIVE, "valid")])
def test_a_resumed_batch_remembers_what_earlier_answers_had(holdform, later, outcome):
    holdform.save("schema.json", PARTY)
    holdform.save_log([{"prompt": "?"}], "in.jsonl")
    options = ("--input", "in.jsonl", "--output", "out.jsonl", "--journal", "log.jsonl")
    cut = Answer(CUT.text.replace("Ann", "Al"), "length")
    with Provider(in_turn(cut, Raw(401, {"error": "no"}), later)) as provider:
        assert extract(holdform, provider, *options).returncode == 3
        extract(holdform, provider, *options)
    [result] = read_lines(holdform.folder / "out.jsonl")
    assert result["outcome"] == outcome
    changed = [{"path": "/guests/0", "attempt": 1, "before": "Al", "after": "Ann"}]
    assert result.get("changed") == (changed if outcome == "valid" else None)


def test_reasoning_that_was_cut_off_is_not_put_into_form(holdform):
    _, requests = ask(holdform, PARTY, [Answer("Ann, Bo and", "length"), FIVE], "--think-first")
    assert "Ann" not in json.dumps(requests[1].body)


@pytest.mark.parametrize("options", [(), ("--stream",), ("--mode", "prompt")])
@pytest.mark.parametrize(
    "first",
    [
        Answer('{"boxes": 150, "guests": []}'),
        Answer('{"guests": ["A", "B", "C", "D"]}'),
        Answer('{"guests": ["A"', "length"),
    ],
)
def test_feedback_puts_the_facts_before_the_limits(holdform, first, options):
    replies = [first, Answer('{"guests": ["A"]}')]
    _, requests = ask(holdform, ORDER, replies, "--max-tokens", "20", *options)
    feedback = requests[1].turns[-1]["content"]
    assert "Keep every fact and item" in feedback
    assert not any(word in feedback for word in ("brief", "shorter", "less"))
    assert ("Never change a fact" in requests[0].turns[0]["content"]) == ("prompt" in options)


def test_the_prompt_does_not_put_facts_first_if_limits_are_to_be_enforced(holdform):
    _, [request] = ask(holdform, PARTY, [TWO], "--mode", "prompt", "--enforce-limits")
    assert "Never change a fact" not in json.dumps(request.body)


BENT = [
    Answer('{"boxes": 150, "guests": ["A", "B", "C"], "note": "x"}'),
    Answer('{"boxes": 100, "guests": ["A", "C"], "by": null}'),
]


def test_the_result_says_what_a_retry_changed(holdform):
    result, _ = ask(holdform, ORDER, BENT, "--mode", "json")
    assert result["changed"] == [
        {"path": "/boxes", "attempt": 1, "before": 150, "after": 100},
        {"path": "/guests", "attempt": 1, "before": ["A", "B", "C"], "after": ["A", "C"]},
        {"path": "/note", "attempt": 1, "before": "x"},
        {"path": "/by", "attempt": 1, "after": None},
    ]
    with Provider(in_turn(*BENT)) as provider:
        told = extract(holdform, provider, "?", "--mode", "json").stderr
    assert "/boxes was 150 in attempt 1, and is now 100" in told
    assert "/guests was a list of 3 items in attempt 1, and is now a list of 2 items" in told


def test_a_cancelled_stream_counts_as_far_as_it_came(holdform):
    replies = [
        Answer('{"boxes": 150, "guests": ["A", "B"]}'),
        Answer('{"boxes": 100, "guests": ["A", "B"]}'),
    ]
    result, _ = ask(holdform, ORDER, replies, "--stream", "--mode", "json")
    assert [(change["path"], change["after"]) for change in result["changed"]] == [("/boxes", 100)]


def test_an_answer_that_was_only_finished_has_not_changed(holdform):
    assert "changed" not in ask(holdform, PARTY, [CUT, FIVE])[0]


def test_python_gives_the_same_results():
    with (
        Provider(in_turn(*BENT, CUT, TWO)) as provider,
        Client("openai/m", base_url=provider.url, mode="json") as client,
    ):
        changed = client.extract_detailed(ORDER, "?").changed
        assert (changed[0], changed[2]) == (Change("/boxes", 1, 150, 100), Change("/note", 1, "x"))
        with pytest.raises(Truncated):
            client.extract(PARTY, "?")


def test_python_logs_the_changes_that_a_bare_value_cannot_show(caplog):
    with (
        Provider(in_turn(*BENT)) as provider,
        Client("openai/m", base_url=provider.url, mode="json") as client,
    ):
        assert client.extract(ORDER, "?")["boxes"] == 100
    assert "a retry changed the value at '/boxes'" in caplog.text


def chat(text, reason):
    message = {"role": "assistant", "content": text}
    return {"object": "chat.completion", "choices": [{"message": message, "finish_reason": reason}]}


ABORTED = ["abort", "insufficient_system_resource", "repetition", "TIMEOUT", "OTHER", "cancelled"]


@pytest.mark.parametrize("text", ["12", '{"total": 12}', '{"total": 12', ""])
@pytest.mark.parametrize("reason", [*ABORTED, "error", "failed"])
def test_an_aborted_generation_is_truncated(holdform, reason, text):
    holdform.save("schema.json", {})
    holdform.save_log([{"response": text, "finish_reason": reason}])
    checked = json.loads(holdform.check(text, "--json", "--finish-reason", reason).stdout)
    assert checked["outcome"] == Schema({}).check(text, finish_reason=reason).outcome == "truncated"
    assert json.loads(holdform.analyze("--json").stdout)["total"]["outcomes"]["truncated"] == 1


@pytest.mark.parametrize("reason", [*ABORTED[:2], None])
def test_an_aborted_reply_is_asked_for_again_as_it_was(holdform, reason):
    replies = [Raw(200, chat("12", reason)), Answer("1250")]
    result, requests = ask(holdform, {"type": "integer"}, replies, "--mode", "prompt")
    assert (result["value"], result["attempts"]) == (1250, 2)
    assert requests[0].body == requests[1].body
    assert Schema({"type": "integer"}).check(chat("12", reason)).outcome == "truncated"


@pytest.mark.parametrize(("text", "outcome"), [("12", "truncated"), ("[12]", "valid")])
def test_a_stream_with_no_finish_reason_is_whole_only_if_its_value_is_closed(
    holdform, text, outcome
):
    events = event_lines([{"choices": [{"delta": {"content": text}}]}, "[DONE]"])
    options = ("--stream", "--mode", "prompt", "--max-attempts", "1")
    assert (
        ask(holdform, {}, [Raw(200, "".join(events).encode())], *options)[0]["outcome"] == outcome
    )


def test_a_reason_that_a_logger_kept_beside_the_reply_counts(holdform):
    holdform.save("schema.json", {})
    holdform.save_log([{"response": chat("12", None), "finish_reason": "stop"}])
    assert json.loads(holdform.analyze("--json").stdout)["total"]["outcomes"]["valid"] == 1
