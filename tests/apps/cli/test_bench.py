"""`bench`, against loopback providers. Those that act out published behaviours are simulations."""

import json
import os
import subprocess
import threading
from collections import Counter
from itertools import count
from pathlib import Path

import pytest

from tests.support.loopback import KEY, Answer, HangUp, Provider, Raw, environment, in_turn

ROOT = Path(__file__).resolve().parents[3]
CASES = {
    p.stem: json.loads(p.read_text()) for p in sorted(ROOT.glob("src/apps/bench/schemas/*.json"))
}
PACKAGES = ROOT / ".cache/node/node_modules"
FORMATS = {
    "email": "a@example.com",
    "uri": "https://example.com/",
    "date": "2024-01-09",
    "date-time": "2024-01-09T14:30:00Z",
}
FILM = '{"title": "Carmen", "year": 1875}'


def example(schema):
    if "oneOf" in schema:
        return example(schema["oneOf"][0])
    if "enum" in schema:
        return schema["enum"][0]
    if "format" in schema:
        return FORMATS[schema["format"]]
    if "properties" in schema:
        return {name: example(child) for name, child in schema["properties"].items()}
    if "items" in schema:
        return [example(schema["items"])] * schema["minItems"]
    return {"string": "a", "integer": 1, "number": 1.5, "boolean": True}[schema["type"]]


def case_of(request):
    return next(case for case in CASES.values() if request.prompt in case["prompts"])


def obedient(request):
    return Answer(json.dumps(example(case_of(request)["schema"])))


def error(status, message, code=None):
    body = {"error": {"message": message, "type": "invalid_request_error", "code": code}}
    return Raw(status, body, {"retry-after-ms": "1"})


def breaks_strict_mode(node):
    if isinstance(node, list):
        return any(map(breaks_strict_mode, node))
    if not isinstance(node, dict):
        return False
    is_open = node.get("type") == "object" and node.get("additionalProperties") is not False
    return is_open or "oneOf" in node or any(map(breaks_strict_mode, node.values()))


def rejecting(request):
    if breaks_strict_mode(request.body["response_format"]):
        return error(400, "Invalid schema for response_format: 'additionalProperties' is required.")
    return obedient(request)


def stringifying(times):
    """Of every 20 answers for S3, so many hold the chain as a string."""
    answers = count()

    def reply(request):
        case = case_of(request)
        value = example(case["schema"])
        if case["name"] == "S3" and next(answers) % 20 < times:
            value["campus"] = json.dumps(value["campus"])
        return Answer(json.dumps(value))

    return reply


def command(provider, *options, model="openai/m"):
    return ["bench", "--model", model, "--base-url", provider.url, *options]


def bench(holdform, reply, *options, model="openai/m", **variables):
    with Provider(reply) as provider:
        arguments = command(provider, *options, model=model)
        return holdform.run(*arguments, env=environment() | variables), provider.requests


def cells(holdform, reply, *options, **settings):
    result, _ = bench(holdform, reply, "--json", *options, **settings)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["cells"]


def buckets(found):
    return {cell["schema"]: cell["buckets"] for cell in found}


@pytest.fixture
def node_path():
    if not (PACKAGES / "@hyperjump").exists():
        assert "CI" not in os.environ, "Hyperjump is missing: run scripts/setup ajv"
        pytest.skip("Ajv and Hyperjump are not installed")
    return str(PACKAGES)


def test_only_s1_and_s8_fit_strict_mode(holdform):
    statuses = {}
    for name, case in CASES.items():
        holdform.save("case.json", case["schema"])
        statuses[name] = holdform.run("lint", "case.json", "--for", "openai-strict").returncode
    assert statuses == {f"S{n}": 0 if n in (1, 8) else 1 for n in range(1, 9)}


def test_rejection_at_submission_shows_in_the_raw_arm_alone(holdform):
    raw = buckets(cells(holdform, rejecting, "--arm", "raw"))
    assert raw == {n: {"strict" if n in ("S1", "S8") else "pre_call_rejected": 20} for n in CASES}
    through = buckets(cells(holdform, rejecting, "--arm", "holdform"))
    assert through == {name: {"strict": 20} for name in CASES}


@pytest.mark.parametrize(
    ("times", "expected", "interval"),
    [
        (20, {"silent_failure": 20}, (0, 0.161)),
        (7, {"strict": 13, "silent_failure": 7}, (0.433, 0.819)),
    ],
)
def test_a_stringified_chain_fails_silently_in_the_raw_arm(holdform, times, expected, interval):
    perfect = {name: {"strict": 20} for name in CASES}
    raw = cells(holdform, stringifying(times), "--arm", "raw", model="anthropic/m")
    assert buckets(raw) == perfect | {"S3": expected}
    rate = raw[2]["strict_rate"]
    assert (rate["low"], rate["high"]) == pytest.approx(interval, abs=0.001)
    through = cells(holdform, stringifying(times), "--arm", "holdform", model="anthropic/m")
    assert buckets(through) == perfect


def test_the_raw_arm_sends_the_schema_as_written_and_shares_out_the_prompts(holdform):
    options = ["--arm", "raw", "--only", "S5", "--runs", "7"]
    result, requests = bench(holdform, in_turn(Answer("{}")), *options)
    assert "7 calls to make." in result.stderr
    assert sorted(Counter(request.prompt for request in requests).values()) == [2, 2, 3]
    sent = requests[0].body["response_format"]["json_schema"]
    assert (sent["schema"], sent["strict"]) == (CASES["S5"]["schema"], True)


PROSE = {"type": "message", "role": "assistant", "content": [{"type": "text", "text": FILM}]}


@pytest.mark.parametrize(
    ("model", "reply", "bucket"),
    [
        ("gemini/m", Answer(FILM), "strict"),
        ("openai/m", Answer('{"title": "Carmen"}'), "silent_failure"),
        ("openai/m", Answer(f"```json\n{FILM}\n```"), "loud_failure"),
        ("openai/m", Answer('{"title": "Car'), "loud_failure"),
        ("openai/m", Answer("No.", "refusal"), "loud_failure"),
        ("openai/m", error(500, "Broken."), "loud_failure"),
        ("anthropic/m", Answer('{"title": "Carmen"}', "length"), "loud_failure"),
        ("anthropic/m", Raw(200, PROSE | {"stop_reason": "end_turn"}), "no_tool_call"),
        ("anthropic/m", Raw(200, PROSE | {"stop_reason": "max_tokens"}), "loud_failure"),
    ],
)
def test_each_reply_falls_into_its_bucket(holdform, model, reply, bucket):
    options = ["--arm", "raw", "--only", "S8", "--runs", "2"]
    assert buckets(cells(holdform, in_turn(reply), *options, model=model)) == {"S8": {bucket: 2}}


@pytest.mark.parametrize(
    "reply",
    [
        error(401, "Incorrect API key provided.", "invalid_api_key"),
        error(429, "You exceeded your current quota.", "insufficient_quota"),
        Raw(404, b"Not found"),
    ],
)
def test_a_fault_of_the_account_or_address_stops_and_fills_no_cell(holdform, reply):
    result, requests = bench(holdform, in_turn(reply), "--json")
    assert result.returncode == 3
    assert len(requests) <= 4
    assert not any(cell["runs"] for cell in json.loads(result.stdout)["cells"])


def test_latency_leaves_out_the_first_call_and_cost_follows_the_price(holdform):
    replies = in_turn(Answer(FILM, delay=2), Answer(FILM, delay=0.05))
    options = ["--arm", "raw", "--only", "S8", "--runs", "4", "--price", "openai/m=2,10"]
    (cell,) = cells(holdform, replies, *options)
    assert 45 <= cell["latency_ms"]["p50"] <= cell["latency_ms"]["p95"] < 2000
    assert cell["usage"] == {"input_tokens": 44, "output_tokens": 28}
    assert cell["cost"] == pytest.approx((44 * 2 + 28 * 10) / 1e6)


def test_the_cap_counts_transport_retries(holdform):
    result, requests = bench(holdform, in_turn(error(503, "Busy.")), "--max-calls", "9")
    assert (result.returncode, len(requests)) == (1, 9)


def test_a_run_stopped_between_attempts_resumes_without_paying_again(holdform):
    def wrong_at_first(request):
        return obedient(request) if len(request.turns) > 1 else Answer("{}")

    options = ["--only", "S1,S8", "--runs", "3", "--journal", "j.jsonl", "--json"]
    calls = [
        len(bench(holdform, wrong_at_first, *options, "--max-calls", "5")[1]) for _ in range(5)
    ]
    assert calls == [5, 5, 5, 3, 0]
    found = cells(holdform, wrong_at_first, *options[:-1])
    assert [cell["buckets"] for cell in found] == [{"silent_failure": 3}, {"strict": 3}] * 2
    assert [cell["usage"]["output_tokens"] for cell in found] == [21, 42] * 2
    assert KEY not in (holdform.folder / "j.jsonl").read_text()
    assert len(bench(holdform, wrong_at_first, *options, "--temperature", "1")[1]) == 18


def test_a_journal_of_version_1_goes_on_as_it_began(holdform):
    holdform.save("j.jsonl", (Path(__file__).parent / "bench_v1.jsonl").read_bytes())
    options = ["--only", "S7", "--journal", "j.jsonl", "--json", "--runs"]
    done, requests = bench(holdform, obedient, *options, "1")
    assert requests == []
    assert [cell["buckets"] for cell in json.loads(done.stdout)["cells"]] == [{"strict": 1}] * 2
    assert "goes on with --enforce-limits" in done.stderr
    _, requests = bench(holdform, obedient, *options, "2")
    assert ['"minItems"' in json.dumps(each.body) for each in requests] == [True, True]
    assert bench(holdform, obedient, *options, "2")[1] == []


@pytest.mark.parametrize("mode", ["native", "prompt"])
def test_enforcing_limits_changes_the_holdform_arm_alone(holdform, mode):
    options = ["--only", "S7", "--runs", "1", "--mode", mode]
    bodies = {
        (arm, *more): bench(holdform, obedient, *options, "--arm", arm, *more)[1][0].body
        for arm in ("raw", "holdform")
        for more in ([], ["--enforce-limits"])
    }
    assert bodies["raw",] == bodies["raw", "--enforce-limits"]
    assert bodies["holdform",] != bodies["holdform", "--enforce-limits"]
    turns = [["--enforce-limits"], [], ["--enforce-limits"], []]
    runs = [bench(holdform, obedient, *options, "--journal", "j.jsonl", *more) for more in turns]
    assert [len(requests) for _, requests in runs] == [2, 1, 0, 0]


def test_a_kill_loses_only_the_call_in_flight(holdform, program):
    calls, reached = count(1), threading.Event()

    def stalling(request):
        if next(calls) < 6:
            return obedient(request)
        reached.set()
        return Answer("{}", delay=60)

    options = ["--runs", "1", "-j", "1", "--journal", "j.jsonl"]
    with Provider(stalling) as provider:
        arguments = [program, *command(provider, *options)]
        with subprocess.Popen(arguments, cwd=holdform.folder, env=environment()) as process:
            reached.wait(30)
            process.kill()
    assert len(bench(holdform, obedient, *options)[1]) == 16 - 5


def test_a_second_process_on_a_journal_is_refused(holdform):
    options = ["--runs", "1", "--only", "S8", "--arm", "raw", "--journal"]
    (holdform.folder / "link.jsonl").symlink_to("j.jsonl")
    second = []

    def meanwhile(request):
        second.extend(bench(holdform, obedient, *options, "link.jsonl"))
        return obedient(request)

    assert bench(holdform, meanwhile, *options, "j.jsonl")[0].returncode == 0
    assert (second[0].returncode, second[1]) == (2, [])
    assert "another process" in second[0].stderr
    assert not list(holdform.folder.glob("*lock"))


@pytest.mark.parametrize(
    ("first", "calls", "expected"),
    [
        (error(500, "Broken."), 3, {"strict": 2, "loud_failure": 1}),
        (error(503, "Busy."), 3, {"strict": 2, "loud_failure": 1}),
        (error(429, "Rate limit reached."), 4, {"strict": 3}),
        (HangUp(), 4, {"strict": 3}),
    ],
)
def test_the_raw_arm_resends_only_what_never_reached_the_model(holdform, first, calls, expected):
    options = ["--arm", "raw", "--only", "S8", "--runs", "3", "--json"]
    result, requests = bench(holdform, in_turn(first, Answer(FILM)), *options)
    assert len(requests) == calls
    assert buckets(json.loads(result.stdout)["cells"]) == {"S8": expected}


def test_a_schema_of_ones_own_takes_its_own_prompts(holdform):
    holdform.save("asks.csv", b"prompt\nWho?\nWho else?\n")
    options = ["--schema", "schema.json", "--prompts", "asks.csv", "--only", "schema", "--json"]
    result, requests = bench(holdform, in_turn(Answer('{"name": "Ann"}')), *options, "--arm", "raw")
    assert buckets(json.loads(result.stdout)["cells"]) == {"schema": {"strict": 20}}
    assert Counter(request.prompt for request in requests) == {"Who?": 10, "Who else?": 10}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--runs", "0"], "--runs takes"),
        (["--arm", "left"], "--arm takes"),
        (["--only", "S9"], "S9"),
        (["--price", "openai/other=1,2"], "not a --model"),
        (["--price", "openai/m=1"], "IN,OUT"),
        (["--model", "openai/m"], "twice"),
        (["--prompts", "asks.csv"], "for each --schema"),
        (["--schema", "schema.json", "--html", "schema.json"], "also an input"),
        (["--html", "absent/page.html"], "absent"),
        (["--cross-check"], "npm install"),
    ],
)
def test_a_mistake_is_named_before_any_call(holdform, options, words):
    result, requests = bench(holdform, obedient, *options, PATH=str(holdform.folder))
    assert (result.returncode, requests) == (2, [])
    assert words in result.stderr


def test_all_three_validators_agree_on_the_built_in_schemas(holdform, node_path):
    options = ["--cross-check", "--runs", "2"]
    for reply, bucket in [(obedient, "strict"), (in_turn(Answer("{}")), "silent_failure")]:
        found = cells(holdform, reply, *options, NODE_PATH=node_path)
        assert [cell["buckets"] for cell in found] == [{bucket: 2}] * 16


@pytest.mark.parametrize(
    ("rule", "text", "alone"),
    [
        ({"multipleOf": 0.01}, "0.07", "strict"),
        ({"maximum": 2**53}, str(2**53 + 1), "silent_failure"),
    ],
)
def test_floating_point_makes_validators_disagree(holdform, node_path, rule, text, alone):
    holdform.save("sum.json", {"type": "object", "properties": {"n": {"type": "number"} | rule}})
    options = ["--schema", "sum.json", "--only", "sum", "--runs", "1", "--arm", "raw"]
    reply = in_turn(Answer(f'{{"n": {text}}}'))
    assert buckets(cells(holdform, reply, *options)) == {"sum": {alone: 1}}
    checked = cells(holdform, reply, *options, "--cross-check", NODE_PATH=node_path)
    assert buckets(checked) == {"sum": {"validator_disagreement": 1}}


def test_the_heat_map_fits_a_terminal_and_names_stay_text(holdform):
    hostile = "openai/<script>\x1b[2J"
    options = ["--model", hostile, "--model", "openai/" + "long" * 12, "--runs", "3"]
    result, _ = bench(holdform, rejecting, *options, "--html", "map.html")
    lines = result.stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert "\x1b" not in result.stdout + result.stderr
    rows = [line.split()[3:] for line in lines if line.startswith("S3 seven")]
    pair = ["····", "0/3", "████", "3/3"]
    assert rows == [pair * 2, pair]
    page = (holdform.folder / "map.html").read_text()
    assert "<script" not in page
    assert page.count("3 rejected") == 6 * 3
