"""`extract --second-opinion`, against loopback providers."""

import json

import pytest
from extracting import extract, read_lines

from tests.support.loopback import INPUT_TOKENS, KEY, Answer, Provider, Raw

ADA, BOB = '{"name": "Ada"}', '{"name": "Bob"}'
OTHER = ("--second-opinion", "openai/other")


def ask(holdform, main, other, *options):
    """`main` has the replies of the main model in turn, and the last ever after."""
    left = list(main)

    def reply(request):
        if request.body["model"] == "other":
            return other
        return left.pop(0) if len(left) > 1 else left[0]

    with Provider(reply) as provider:
        return extract(holdform, provider, *OTHER, *options), provider


@pytest.mark.parametrize(("jobs", "at_once"), [("1", 1), ("4", 2)])
def test_both_are_asked_at_once_within_the_limit(holdform, jobs, at_once):
    slow = Answer(ADA, delay=0.5)
    done, provider = ask(holdform, [slow], slow, "-j", jobs, "--json", "Who?")
    result = json.loads(done.stdout)
    assert (result["outcome"], result["attempts"], provider.most_in_flight) == ("valid", 1, at_once)
    assert result["usage"]["input_tokens"] == 2 * INPUT_TOKENS


@pytest.mark.parametrize("stream", [(), ("--stream",)])
def test_a_dispute_is_asked_again_and_each_call_is_a_chain_of_its_own(holdform, stream):
    options = ("--journal", "log.jsonl", "Who?", *stream)
    done, provider = ask(holdform, [Answer(BOB), Answer(ADA)], Answer(ADA, delay=0.2), *options)
    assert (json.loads(done.stdout), len(provider.requests)) == ({"name": "Ada"}, 3)
    retry = str(provider.requests[-1].turns)
    assert "/name" in retry
    assert "Ada" not in retry
    opinion, first, second = read_lines(holdform.folder / "log.jsonl")
    assert (opinion["opinion"], first["disputed"], second["attempt"]) == (1, ["/name"], 2)
    assert opinion["run_id"] != first["run_id"] == second["run_id"]
    assert json.loads(holdform.analyze("--json").stdout)["total"]["cause"] == {"disputed": 1}


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (Answer("No idea."), "invalid"),
        (Answer("No.", "refusal"), "refused"),
        (Raw(500), "unavailable"),
    ],
)
def test_an_opinion_without_a_value_is_left_out_and_named(holdform, other, reason):
    options = ("--json", "--max-transport-retries", "0", "Who?")
    done, _ = ask(holdform, [Answer(ADA)], other, *options)
    left_out = json.loads(done.stdout)["opinions_left_out"]
    assert (done.returncode, left_out) == (0, [{"model": "openai/other", "reason": reason}])
    assert "openai/other gave no value, and is left out" in done.stderr


@pytest.mark.parametrize(
    "other",
    [
        Raw(401, {"error": {"message": "Incorrect API key", "code": "invalid_api_key"}}),
        Raw(404, {"error": {"message": "No such model", "code": "model_not_found"}}),
        Raw(404, b"Not Found"),
    ],
)
def test_a_misconfigured_opinion_is_no_agreement(holdform, other):
    done, _ = ask(holdform, [Answer(ADA)], other, "--journal", "log.jsonl", "Who?")
    assert (done.returncode, done.stdout) == (3, "")
    assert "the second opinion of openai/other" in done.stderr
    assert [line["response"] for line in read_lines(holdform.folder / "log.jsonl")] == [ADA]


def test_a_batch_stops_for_a_bad_opinion_and_keeps_the_answer_it_paid_for(holdform):
    holdform.save_log([{"prompt": f"p{number}"} for number in range(20)], "in.jsonl")
    options = ("--input", "in.jsonl", "--output", "out.jsonl", "--journal", "log.jsonl", "-j", "1")
    done, provider = ask(holdform, [Answer(ADA)], Raw(401), *options)
    assert (done.returncode, len(provider.requests)) == (3, 2)
    done, provider = ask(holdform, [Answer(ADA)], Answer(ADA), *options)
    assert (done.returncode, len(provider.requests)) == (0, 39)


def test_a_batch_stops_when_only_its_opinions_get_answers(holdform):
    holdform.save_log([{"prompt": f"p{number}"} for number in range(200)], "in.jsonl")
    options = ("--input", "in.jsonl", "--output", "out.jsonl", "--max-transport-retries", "0")
    done, _ = ask(holdform, [Raw(500)], Answer(ADA), *options)
    assert (done.returncode, "in a row got no answer" in done.stderr) == (3, True)


def test_an_opinion_that_finds_nothing_disputes_the_value(holdform):
    holdform.save("note.txt", b"Lunch with Ada?")
    nothing = Answer('{"name": null}')
    done, _ = ask(holdform, [Answer(ADA)], nothing, "--source", "note.txt", "--json")
    assert (done.returncode, json.loads(done.stdout)["cause"]) == (1, "disputed")


def test_each_provider_gets_its_own_key_and_address(holdform):
    own_key = "sk-ant-0123456789abcdef"
    with Provider(lambda _: Answer(ADA)) as first, Provider(lambda _: Answer(ADA)) as second:
        options = ("--second-opinion", "anthropic/m", "--header", "x-team: blue", "Who?")
        env = {"ANTHROPIC_BASE_URL": second.url, "ANTHROPIC_API_KEY": own_key}
        assert extract(holdform, first, *options, env=env).returncode == 0
    [main], [opinion] = first.requests, second.requests
    assert KEY in str(main)
    assert own_key not in str(main)
    assert own_key in str(opinion)
    assert KEY not in str(opinion)
    assert "blue" not in str(opinion)


@pytest.mark.parametrize(
    ("options", "is_told"),
    [(("--temperature", "0"), True), (("--extra-body", '{"seed": 1}'), True), ((), False)],
)
def test_the_same_model_is_no_second_sample_at_temperature_zero(holdform, options, is_told):
    with Provider(lambda _: Answer(ADA)) as provider:
        done = extract(holdform, provider, "--second-opinion", "openai/m", *options, "Who?")
    assert (done.returncode, len(provider.requests)) == (0, 2)
    assert ("no second opinion" in done.stderr) == is_told


def test_a_dispute_that_outlasts_the_attempts_is_explained_to_the_user(holdform):
    done, provider = ask(holdform, [Answer(ADA)], Answer(BOB), "Who?")
    assert (done.returncode, done.stderr.count("--doubts warn")) == (1, 1)
    assert "Check this again" in json.dumps(provider.requests[-1].turns)
    assert "Check this again" not in done.stderr
    done, _ = ask(holdform, [Answer("{}")], Answer(BOB), "Who?")
    assert "--doubts warn" not in done.stderr
