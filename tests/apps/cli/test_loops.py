"""A loop is named and stopped, and an honest list of like items never is."""

import json

import pytest
from test_retries import ask

from tests.support.loopback import Answer, Raw, event_lines

ANY = {"type": "object"}
DONE = Answer('{"items": ["Ann Lee"]}')
SENTENCE = "Wait, let me check that again. "
NAMES = ["ash", "birch", "cedar", "elm", "fir", "oak"]

CERTAIN = {
    "sentences": '{"note": "' + SENTENCE * 400,
    "lines": '{"note": "' + "The total is not right.\\n" * 400,
    "a word": '{"note": "' + "the " * 2000,
    "an equation": '{"note": "x' + " = 47/10" * 1500,
    "Chinese": '{"note": "' + "让我再检查一遍这个答案。" * 300,
    "white space": '{"items": [' + " \n" * 4000,
    "keys": "{" + '"note": "a", ' * 400,
    "thinking": "<think>" + SENTENCE * 400,
    "counted thinking": "<think>" + "".join(f"Step {n}: try the next one. " for n in range(600)),
}
LIKELY = {
    "a counter": '{"note": "' + "".join(f"Step {n}: try the next one. " for n in range(99)),
    "phrases": '{"items": [' + '"Ann Lee", ' * 900,
    "rows": '{"items": [' + '{"name": "Ann Lee", "age": 3}, {"name": "Bo Yu", "age": 4}, ' * 200,
    "a stuck list": '{"items": ' + json.dumps(NAMES + ["oak"] * 900)[:-1],
    "a word with commas": '{"note": "' + "meow, " * 80,
    "one character": '{"note": "' + "!" * 9000,
}
HONEST = {
    "zeros": [0] * 5000,
    "a matrix": [[0, 1] * 20] * 200,
    "equal rows": [{"sku": "A1", "count": 1, "note": None}] * 400,
    "n/a": ["n/a"] * 2000,
    "not stated": ["not stated"] * 900,
    "sorted labels": ["bad", "fair"] * 5 + ["good"] * 1500,
    "numbered rows": [{"id": n, "text": f"This is the text of row {n}"} for n in range(400)],
    "a map": {f"row {n}": "the same for each one" for n in range(600)},
    "a table": "The table follows.\n" + "| Tea | is sold by the box | 1 |\n" * 400,
    "CSV": "name,note\n" + "Tea,is sold by the box\n" * 500,
    "spaced CSV": "Tea, sold by the box, 1\n" * 400,
    "columns": "Tea     sold by the box     1\n" * 400,
    "HTML": "<tr><td>sold by the box</td></tr>" * 400,
    "settings": "a=0 b=0\n" * 2000,
    "numbers in a string": "0, " * 4000,
    "JSON in a string": json.dumps([{"a": 0, "b": "n/a"}] * 600),
}


def verdict(holdform, text, schema=ANY):
    holdform.save("schema.json", schema)
    return json.loads(holdform.check(text, "--json", "--finish-reason", "length").stdout)


def cap(request):
    return request.body["max_tokens"]


@pytest.mark.parametrize("kind", CERTAIN | LIKELY)
def test_a_loop_gets_feedback_and_neither_a_higher_cap_nor_an_item_count(holdform, kind):
    text = (CERTAIN | LIKELY)[kind]
    found = verdict(holdform, text)
    assert (found["outcome"], found["primary"], found["cause"]) == (
        "truncated",
        *["repetition"] * 2,
    )

    result, requests = ask(holdform, ANY, [Answer(text, "length"), DONE], model="anthropic/m")
    assert (result["outcome"], result["attempts"]) == ("valid", 2)
    assert cap(requests[1]) == cap(requests[0])
    again = json.dumps(requests[1].body)
    assert "Stop repeating" in again
    assert len(again) < len(json.dumps(requests[0].body)) + 500


@pytest.mark.parametrize("kind", HONEST)
def test_honest_repeats_get_a_higher_cap_and_stream_to_their_end(holdform, kind):
    whole = json.dumps({"items": HONEST[kind]})
    replies = [Answer(whole[:-100], "length"), Answer(whole)]
    result, requests = ask(holdform, ANY, replies, "--stream", model="anthropic/m")
    assert (result["value"], result["attempts"]) == ({"items": HONEST[kind]}, 2)
    assert cap(requests[1]) > cap(requests[0])


@pytest.mark.parametrize(
    "value", [["Ann Lee"] * 2000, " " * 9000, "-" * 9000, "good " * 900, "AAAA" * 3000], ids=len
)
def test_a_stream_that_may_be_honest_is_not_cancelled(holdform, value):
    result, _ = ask(holdform, ANY, [Answer(json.dumps({"items": value}))], "--stream")
    assert (result["value"], result["attempts"]) == ({"items": value}, 1)


@pytest.mark.parametrize("items", [{"items": {"enum": ["Ann Lee"]}}, {"minItems": 1000}])
def test_items_that_the_schema_invites_are_no_loop(holdform, items):
    schema = {"properties": {"items": items}}
    assert verdict(holdform, LIKELY["phrases"], schema)["cause"] == "truncated"


def streamed(member, text):
    deltas = [{member: text[at : at + 50]} for at in range(0, len(text), 50)]
    events = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    return Raw(200, "".join(event_lines(events)).encode(), {"content-type": "text/event-stream"})


@pytest.mark.parametrize(
    ("member", "text"),
    [*(("content", text) for text in CERTAIN.values()), ("reasoning_content", SENTENCE * 400)],
    ids=[*CERTAIN, "reasoning"],
)
def test_a_stream_that_loops_is_cancelled(holdform, member, text):
    options = ("--stream", "--mode", "prompt", "--max-attempts", "2")
    result, requests = ask(holdform, ANY, [streamed(member, text)], *options, model="vllm/m")
    assert (result["outcome"], result["cause"], len(requests)) == ("truncated", "repetition", 2)
    assert "Stop repeating" in json.dumps(requests[1].body)
    line = json.loads((holdform.folder / "log.jsonl").read_text().splitlines()[0])
    assert line["finish_reason"] == "cancelled"
    assert len(line["response"]) < len(text)


def test_the_items_before_a_loop_still_bind_a_retry(holdform):
    looped = Answer('{"items": ["Ann", "Bo", "' + SENTENCE * 40, "length")
    result, _ = ask(holdform, ANY | {"properties": {"items": {}}}, [looped, DONE])
    assert (result["outcome"], result["cause"]) == ("truncated", "truncated")


@pytest.mark.parametrize("options", [[], ["--stream"]])
@pytest.mark.parametrize(
    ("kind", "count"), [("phrases", 900), ("rows", 400), ("a stuck list", 906)]
)
def test_a_list_that_comes_back_shorter_after_a_loop_is_reported(holdform, kind, count, options):
    result, _ = ask(holdform, ANY, [Answer(LIKELY[kind], "length"), DONE], *options)
    [change] = result["changed"]
    assert (change["path"], len(change["before"]), change["after"]) == (
        "/items",
        count,
        ["Ann Lee"],
    )


def test_analyze_has_other_advice_for_a_loop_than_for_a_cut(holdform):
    message = {"role": "assistant", "content": None, "reasoning_content": SENTENCE * 40}
    reply = {
        "object": "chat.completion",
        "choices": [{"message": message, "finish_reason": "length"}],
    }
    holdform.save_log([reply, {"response": CERTAIN["lines"]}, {"response": '{"note": "Tea'}])
    report = json.loads(holdform.analyze("--json").stdout)
    assert report["total"]["cause"] == {"repetition": 2, "truncated": 1}
    advice = [(item["kind"], item["saved"]) for item in report["advice"]]
    assert advice == [("loops", 2), ("truncation", 1)]
