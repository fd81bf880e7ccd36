"""One prompt, against a loopback provider."""

import base64
import gzip
import json
import ssl
import subprocess
import time

import pytest
from extracting import GOOD, TOO_LONG, extract, read_lines

from tests.support.loopback import KEY, Answer, HangUp, Provider, Raw, environment, in_turn

APIS = ["openai/m", "openai-responses/m", "anthropic/m", "gemini/m"]
SOON = {"retry-after-ms": "1"}
PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(40))


def ask(holdform, replies, *options, **settings):
    with Provider(in_turn(*replies)) as provider:
        return extract(holdform, provider, "Who?", *options, **settings), provider.requests


def dry_run(holdform, *options, model="openai/m", **settings):
    command = ["extract", "--schema", "schema.json", "--model", model, "--dry-run", *options]
    return holdform.run(*command, **{"env": environment()} | settings)


def openai_error(status, code, message="No.", kind="invalid_request_error"):
    return Raw(status, {"error": {"message": message, "type": kind, "code": code}}, SOON)


def anthropic_error(status, kind, message="No.", code=None):
    error = {"type": kind, "message": message} | ({"details": {"error_code": code}} if code else {})
    return Raw(status, {"type": "error", "error": error}, SOON)


def gemini_error(status, word, message="No.", *details):
    error = {"code": status, "message": message, "status": word, "details": details}
    return Raw(status, {"error": error}, SOON)


def gemini_quota(quota):
    return gemini_error(
        429,
        "RESOURCE_EXHAUSTED",
        "You exceeded your current quota",
        {
            "@type": "type.googleapis.com/google.rpc.QuotaFailure",
            "violations": [{"quotaId": quota}],
        },
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.01s"},
    )


@pytest.mark.parametrize("stream", [(), ("--stream",)])
@pytest.mark.parametrize("mode", ["native", "tool", "prompt"])
@pytest.mark.parametrize("model", APIS)
def test_a_wrong_answer_is_sent_back_and_only_the_value_is_printed(holdform, model, mode, stream):
    replies = [Answer(TOO_LONG), Answer(GOOD)]
    done, requests = ask(holdform, replies, "--mode", mode, *stream, model=model)
    assert (done.returncode, json.loads(done.stdout)) == (0, json.loads(GOOD)), done.stderr
    assert "/name" in done.stderr
    assert len(requests) == 2
    assert "/name" in json.dumps(requests[1].turns[-1])
    assert requests[0].streamed == bool(stream)
    assert "temperature" not in json.dumps(requests[0].body)


@pytest.mark.parametrize("model", APIS)
@pytest.mark.parametrize(
    ("answer", "outcome", "calls", "status"),
    [
        (Answer(f"```json\n{GOOD}\n```"), "recovered", 1, 0),
        (Answer(TOO_LONG), "invalid", 3, 1),
        (Answer(GOOD[:12], "length"), "truncated", 3, 1),
        (Answer("I cannot help.", "refusal"), "refused", 1, 1),
    ],
)
def test_the_result_counts_attempts_and_tokens(holdform, model, answer, outcome, calls, status):
    done, requests = ask(holdform, [answer], "--json", model=model)
    result = json.loads(done.stdout)
    assert (done.returncode, result["outcome"], result["attempts"]) == (status, outcome, calls)
    assert result["usage"] == {"input_tokens": 11 * calls, "output_tokens": 7 * calls}
    assert len(requests) == calls


@pytest.mark.parametrize(
    ("model", "error"),
    [
        ("openai/m", openai_error(401, "invalid_api_key")),
        ("openai/m", openai_error(404, "model_not_found")),
        ("openai-responses/m", openai_error(400, "model_not_found")),
        ("openai/m", openai_error(400, "context_length_exceeded")),
        ("openai/m", openai_error(429, "insufficient_quota", kind="insufficient_quota")),
        ("openai/m", openai_error(429, "credit_balance_exhausted")),
        ("openai/m", openai_error(429, "project_spend_limit_exceeded")),
        ("anthropic/m", anthropic_error(401, "authentication_error")),
        ("anthropic/m", anthropic_error(404, "not_found_error")),
        ("anthropic/m", anthropic_error(400, "invalid_request_error", "prompt is too long")),
        ("anthropic/m", anthropic_error(413, "request_too_large")),
        ("anthropic/m", anthropic_error(402, "billing_error")),
        (
            "anthropic/m",
            anthropic_error(429, "rate_limit_error", code="enforced_spend_limit_reached"),
        ),
        ("gemini/m", gemini_error(400, "INVALID_ARGUMENT", "No.", {"reason": "API_KEY_INVALID"})),
        ("gemini/m", gemini_error(404, "NOT_FOUND")),
        (
            "gemini/m",
            gemini_error(
                400,
                "INVALID_ARGUMENT",
                "The input token count (9) exceeds the maximum number of tokens allowed (8).",
            ),
        ),
        ("gemini/m", gemini_quota("GenerateRequestsPerDayPerProjectPerModel")),
        ("llamacpp/m", openai_error(400, 400, kind="exceed_context_size_error")),
        ("ollama/m", Raw(404, {"error": "model 'm' not found"})),
    ],
)
def test_a_lasting_error_is_not_retried(holdform, model, error):
    done, requests = ask(holdform, [error, Answer(GOOD)], "--json", model=model)
    assert (done.returncode, json.loads(done.stdout)["outcome"], len(requests)) == (3, "error", 1)
    assert "error:" in done.stderr


@pytest.mark.parametrize(
    ("model", "error"),
    [
        ("openai/m", openai_error(429, "rate_limit_exceeded")),
        ("openai/m", openai_error(429, "slow_down")),
        ("openai/m", openai_error(503, "server_is_overloaded")),
        ("openai/m", Raw(408, b"", SOON)),
        ("openai/m", Raw(502, b"<html>Bad gateway</html>", SOON)),
        ("anthropic/m", anthropic_error(429, "rate_limit_error", code="ramp_limit_exceeded")),
        ("anthropic/m", anthropic_error(500, "api_error")),
        ("anthropic/m", anthropic_error(529, "overloaded_error")),
        ("gemini/m", gemini_quota("GenerateRequestsPerMinutePerProjectPerModel")),
        ("gemini/m", gemini_error(503, "UNAVAILABLE")),
        ("openai/m", HangUp()),
        ("openai/m", Answer(GOOD, mishap="drop")),
    ],
)
def test_a_passing_error_is_retried_and_costs_no_attempt(holdform, model, error):
    done, requests = ask(holdform, [error, Answer(GOOD)], "--json", model=model)
    assert (done.returncode, json.loads(done.stdout)["attempts"], len(requests)) == (0, 1, 2)


def test_an_error_in_the_middle_of_a_stream_is_retried(holdform):
    event = json.dumps(anthropic_error(529, "overloaded_error").body)
    error = Raw(
        200, f"event: error\ndata: {event}\n\n".encode(), {"content-type": "text/event-stream"}
    )
    done, requests = ask(holdform, [error, Answer(GOOD)], "--stream", model="anthropic/m")
    assert (done.returncode, len(requests)) == (0, 2)


def test_the_wait_that_a_provider_asks_for_is_kept(holdform):
    moments = []
    replies = in_turn(Raw(429, {}, {"Retry-After": "1"}), Answer(GOOD))
    with Provider(lambda r: moments.append(time.monotonic()) or replies(r)) as provider:
        assert extract(holdform, provider, "Who?").returncode == 0
    assert moments[1] - moments[0] >= 0.99


def test_the_transport_budget_holds_on_a_reused_connection(holdform):
    replies = [Answer(TOO_LONG), HangUp(), Answer(GOOD)]
    done, requests = ask(holdform, replies, "--max-transport-retries", "0")
    assert (done.returncode, done.stdout, len(requests)) == (3, "", 2)


@pytest.mark.parametrize(
    ("model", "error"),
    [
        (
            "openai/m",
            openai_error(400, "invalid_json_schema", "Invalid schema for response_format"),
        ),
        (
            "anthropic/m",
            anthropic_error(400, "invalid_request_error", "output_config.format.schema: no"),
        ),
        (
            "gemini/m",
            gemini_error(400, "INVALID_ARGUMENT", "Request contains an invalid argument."),
        ),
    ],
)
def test_a_rejected_schema_steps_down_unless_a_mode_was_chosen(holdform, model, error):
    done, requests = ask(holdform, [error, Answer(GOOD)], model=model)
    assert (done.returncode, len(requests)) == (0, 2)
    assert requests[0].body != requests[1].body
    assert "native" in done.stderr
    assert ask(holdform, [error], "--mode", "native", model=model)[0].returncode == 3


def test_a_fallback_takes_over(holdform):
    replies = [openai_error(404, "model_not_found"), Answer(GOOD)]
    done, requests = ask(holdform, replies, "--fallback", "openai/spare")
    assert (done.returncode, [r.body["model"] for r in requests]) == (0, ["m", "spare"])


def test_thinking_first_takes_a_call_without_the_format(holdform):
    done, requests = ask(holdform, [Answer("It must be Ada."), Answer(GOOD)], "--think-first")
    assert done.returncode == 0
    assert ["response_format" in request.body for request in requests] == [False, True]


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(holdform, status):
    with Provider(in_turn(Answer(GOOD))) as other:
        done, requests = ask(holdform, [Raw(status, b"", {"location": other.url})])
    assert (done.returncode, len(requests), other.connections) == (3, 1, 0)


def test_a_proxy_is_not_used_for_this_machine(holdform):
    with Provider(in_turn(Answer(GOOD))) as proxy:
        done, _ = ask(holdform, [Answer(GOOD)], env={"http_proxy": proxy.url})
    assert (done.returncode, proxy.connections) == (0, 0)


@pytest.mark.parametrize(
    ("reply", "options"),
    [
        (Answer(GOOD, mishap="stall"), ("--stream", "--idle-timeout", "0.2")),
        (Answer(GOOD, delay=50), ("--idle-timeout", "0.2")),
        (Answer(GOOD, mishap="stall"), ("--stream", "--timeout", "0.2")),
    ],
)
def test_silence_ends_in_a_time_out(holdform, reply, options):
    done, _ = ask(holdform, [reply], *options, "--max-transport-retries", "0")
    assert (done.returncode, done.stdout) == (3, "")
    assert "timed out" in done.stderr


def test_the_size_limit_counts_unpacked_bytes(holdform):
    bomb = Raw(200, gzip.compress(b" " * 2_000_000), {"content-encoding": "gzip"})
    done, requests = ask(holdform, [bomb], "--max-reply-bytes", "1000000")
    assert (done.returncode, len(requests)) == (3, 1)
    assert "over the limit" in done.stderr


def test_a_certificate_must_be_trusted(holdform):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{make} {names}".split(), cwd=holdform.folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(holdform.folder / "cert.pem", holdform.folder / "key.pem")
    with Provider(in_turn(Answer(GOOD)), tls) as provider:
        refused = extract(holdform, provider, "Who?")
        assert (refused.returncode, provider.requests) == (3, [])
        assert "certificate" in refused.stderr
        assert extract(holdform, provider, "Who?", "--ca-file", "cert.pem").returncode == 0


@pytest.mark.parametrize("as_json", [(), ("--json",)])
@pytest.mark.parametrize(
    "reply",
    [
        openai_error(401, "invalid_api_key", f"Incorrect key: {KEY}"),
        Answer(json.dumps({"name": "x" * 50 + KEY, "level": KEY})),
    ],
)
def test_a_key_that_comes_back_is_shown_nowhere(holdform, reply, as_json):
    done, requests = ask(holdform, [reply], "--journal", "journal.jsonl", *as_json)
    assert requests[0].headers["authorization"] == f"Bearer {KEY}"
    shown = done.stdout + done.stderr + (holdform.folder / "journal.jsonl").read_text()
    assert KEY[:10] not in shown
    assert KEY[-10:] not in shown


@pytest.mark.parametrize("levels", [1, 2, 3])
def test_a_key_that_comes_back_in_escapes_is_not_in_the_journal(holdform, levels):
    def response(name):
        text = f'{{"name": "{name}"}}'
        for _ in range(levels - 1):
            text = json.dumps(text)
        return text

    escaped = KEY[:3] + "".join(f"\\u{ord(letter):04x}" for letter in KEY[3:])
    ask(holdform, [Answer(response(escaped)), Answer(GOOD)], "--journal", "journal.jsonl")
    assert read_lines(holdform.folder / "journal.jsonl")[0]["response"] == response("[redacted]")


@pytest.mark.parametrize(
    ("model", "address"),
    [
        ("openai/m", "https://api.openai.com/v1/chat/completions"),
        ("openai-responses/m", "https://api.openai.com/v1/responses"),
        ("anthropic/m", "https://api.anthropic.com/v1/messages"),
        ("gemini/m", "https://generativelanguage.googleapis.com/"),
    ],
)
def test_a_dry_run_needs_no_key_and_shows_none(holdform, model, address):
    keyless = {name: value for name, value in environment().items() if value != KEY}
    for env in (environment(), keyless):
        done = dry_run(holdform, "Who?", "--journal", "j", model=model, env=env)
        assert json.loads(done.stdout)["url"].startswith(address)
        assert KEY not in done.stdout + done.stderr
    assert not (holdform.folder / "j").exists()


def test_every_setting_reaches_the_request(holdform):
    holdform.save(
        "talk.json", [{"role": "user", "content": "A"}, {"role": "assistant", "content": "B"}]
    )
    holdform.save("scan.png", PNG)
    _, [request] = ask(
        holdform,
        [Answer(GOOD)],
        *("--system", "Be brief.", "--max-tokens", "99", "--temperature", "0.5"),
        *("--extra-body", '{"seed": 4}', "--header", "X-Team: blue"),
        *("--messages", "talk.json", "--attach", "scan.png"),
    )
    sent = {"max_completion_tokens": 99, "temperature": 0.5, "seed": 4}
    assert sent.items() <= request.body.items()
    assert request.headers["x-team"] == "blue"
    assert [turn["role"] for turn in request.turns][1:] == ["user", "assistant", "user"]
    assert "Be brief." in request.turns[0]["content"]
    image, text = request.turns[-1]["content"]
    assert image["image_url"]["url"].endswith(base64.b64encode(PNG).decode())
    assert text["text"] == "Who?"


def test_flattening_is_undone_in_the_value(holdform):
    def holding(name, inner):
        return {"type": "object", "properties": {name: inner}, "required": [name]}

    def fill(request):
        [name] = request.body["response_format"]["json_schema"]["schema"]["properties"]
        return Answer(json.dumps({name: 1}))

    holdform.save("schema.json", holding("a", holding("b", {"type": "integer"})))
    with Provider(fill) as provider:
        done = extract(holdform, provider, "Who?", "--flatten", "1")
    assert json.loads(done.stdout) == {"a": {"b": 1}}


def test_the_judging_options_count(holdform):
    fenced = [Answer(f"```json\n{GOOD}\n```")]
    assert ask(holdform, fenced, "--strict", "--max-attempts", "1")[0].returncode == 1
    shouted = [Answer(GOOD.replace("low", "LOW"))]
    assert ask(holdform, shouted, "--accept", "enum-case")[0].returncode == 0


@pytest.mark.parametrize("argument", [(), ("-",)])
def test_the_prompt_may_come_on_standard_input(holdform, argument):
    done = dry_run(holdform, *argument, text="Wer ist’s?\n")
    assert json.loads(done.stdout)["body"]["messages"][-1]["content"] == "Wer ist’s?\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("",), "prompt is empty"),
        ((b"\xff",), "UTF-8"),
        (("x", "--mode", "best"), "--mode"),
        (("x", "--max-attempts", "0"), "--max-attempts"),
        (("x", "--temperature", "0,5"), "--temperature"),
        (("x", "--header", "A: b\r\nC: d"), "header"),
        (("x", "--base-url", "file:///nowhere"), "http"),
        (("x", "--attach", "schema.json"), "PDF"),
        (("x", "--output", "out.jsonl"), "--input"),
        (("x", "--journal", "./schema.json"), "also an input"),
    ],
)
def test_bad_usage_names_its_cause(holdform, options, cause):
    done = dry_run(holdform, *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_journal_only_adds_to_what_others_wrote(holdform):
    holdform.save("notes", b"{not: ours}")
    ask(holdform, [Answer(GOOD)], "--journal", "notes")
    assert (holdform.folder / "notes").read_text().startswith('{not: ours}\n{"v":1,')


def test_analyze_reads_the_journal_even_after_a_torn_line(holdform):
    journal = holdform.folder / "log.jsonl"
    for _ in range(2):
        with journal.open("a") as file:
            file.write('{"v":1,"respo')
        ask(holdform, [Answer(TOO_LONG), Answer(GOOD)], "--journal", "log.jsonl")
    lines = read_lines(journal)
    assert [(line["v"], line["attempt"]) for line in lines] == [(1, 1), (1, 2)] * 2
    assert "/name" in lines[0]["feedback"]
    assert len({line["run_id"] for line in lines}) == 2
    report = json.loads(holdform.analyze("--json").stdout)
    assert (report["records"], report["skipped"], report["total"]["outcomes"]["valid"]) == (4, 0, 2)


@pytest.mark.parametrize("stop_reason", ["max_tokens", "tool_use"])
def test_a_broken_anthropic_tool_input_is_never_replayed(holdform, stop_reason):
    call = {"type": "tool_use", "id": "t", "name": "schema", "input": {}}
    piece = {"type": "input_json_delta", "partial_json": '{"name": "A'}
    events = [
        {"type": "message_start", "message": {"role": "assistant", "content": []}},
        {"type": "content_block_start", "index": 0, "content_block": call},
        {"type": "content_block_delta", "index": 0, "delta": piece},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}},
        {"type": "message_stop"},
    ]
    stream = "".join(f"data: {json.dumps(event)}\n\n" for event in events).encode()
    options = ("--mode", "tool", "--stream", "--max-tokens", "9")
    done, requests = ask(holdform, [Raw(200, stream), Answer(GOOD)], *options, model="anthropic/m")
    assert (done.returncode, [turn["role"] for turn in requests[1].turns]) == (0, ["user", "user"])


@pytest.mark.parametrize(
    ("variables", "options", "origin", "sends_key"),
    [
        ({"OPENAI_BASE_URL": "http://localhost:1/v1"}, (), "http://localhost:1", True),
        ({"OPENAI_BASE_URL": "https://localhost.example/v1"}, (), "http://127.0.0.1:8000", False),
        ({"OPENAI_BASE_URL": "http://h/v1"}, ("--base-url", "http://h"), "http://h", True),
        ({"OPENAI_BASE_URL": "http://[::1]", "VLLM_BASE_URL": "http://h"}, (), "http://h", False),
        ({}, ("--base-url", "http://localhost:1"), "http://localhost:1", False),
    ],
)
def test_a_local_server_shares_openais_variables_only_where_that_leaks_nothing(
    holdform, variables, options, origin, sends_key
):
    done = dry_run(holdform, "Who?", *options, model="vllm/m", env=environment() | variables)
    request = json.loads(done.stdout)
    assert request["url"] == f"{origin}/v1/chat/completions"
    assert ("Authorization" in request["headers"]) == sends_key


def test_a_wrong_base_url_is_named(holdform):
    done, _ = ask(holdform, [Raw(404, b"Not Found")])
    assert (done.returncode, "/chat/completions; check the base URL" in done.stderr) == (3, True)


def test_a_version_in_a_gateways_path_is_not_geminis(holdform):
    done = dry_run(holdform, "Who?", "--base-url", "http://h/v1/team/google", model="gemini/m")
    assert "/v1/team/google/v1beta/models/m:" in json.loads(done.stdout)["url"]
