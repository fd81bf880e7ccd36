"""A value is never rewritten, and a real key is never shown."""

import json

import pytest
from extracting import extract, read_lines

from tests.support.loopback import KEY, Answer, Provider, Raw, in_turn

OTHER_KEY = "gw-51c0ffee7a9d3b68"
JOURNAL = ("--journal", "log.jsonl")


@pytest.fixture(autouse=True)
def schema(holdform):
    properties = {"text": {"type": "string", "pattern": "^[A-Za-z0-9 -]*$"}}
    holdform.save("schema.json", {"type": "object", "properties": properties})
    holdform.save_log([{"id": 1, "prompt": "Who?"}], "in.jsonl")


def ask(holdform, replies, *options, key=KEY):
    with Provider(in_turn(*replies)) as provider:
        return extract(holdform, provider, *options, env={"OPENAI_API_KEY": key}), provider.requests


def saying(text):
    return Answer(json.dumps({"text": text}))


@pytest.mark.parametrize("stream", [(), ("--stream",)])
@pytest.mark.parametrize(
    ("text", "key", "options"),
    [
        ("Ask me anything", "anything", ()),
        ("A visa is not-needed", "not-needed", ()),
        ("By Ada Lovelace", KEY, ("--header", "X-Author: Ada Lovelace")),
        ("invoice-2024-17", KEY, ("--header", "Idempotency-Key: invoice-2024-17")),
        ("invoice-2024-17", KEY, ("--extra-body", '{"prompt_cache_key": "invoice-2024-17"}')),
    ],
)
def test_a_placeholder_or_a_plain_header_stays_in_a_value(holdform, text, key, options, stream):
    done, _ = ask(holdform, [saying(text)], "Who?", *JOURNAL, *options, *stream, key=key)
    assert json.loads(done.stdout) == {"text": text}
    assert text in read_lines(holdform.folder / "log.jsonl")[0]["response"]


@pytest.mark.parametrize(
    ("secret", "options"),
    [
        (KEY, ()),
        (KEY, ("--stream",)),
        (KEY, ("--strict",)),
        (KEY, ("--think-first",)),
        (KEY, ("--mode", "tool", "--stream")),
        (KEY, ("--mode", "tool", "--think-first")),
        (OTHER_KEY, ("--header", f"X-Gateway-Token: {OTHER_KEY}")),
        (OTHER_KEY, ("--header", f"X-Upstream: Bearer {OTHER_KEY}")),
        (OTHER_KEY, ("--extra-body", json.dumps({"provider": {"apiKey": OTHER_KEY}}))),
    ],
)
def test_an_answer_that_holds_a_real_key_gives_no_value(holdform, secret, options):
    replies = [saying(f"It is {secret} here"), saying("Something else")]
    files = ("--input", "in.jsonl", "--output", "out.jsonl", *JOURNAL)
    done, requests = ask(holdform, replies, *files, *options)
    (result,) = read_lines(holdform.folder / "out.jsonl")
    assert (done.returncode, len(requests), result["outcome"]) == (1, 1, "refused")
    assert "value" not in result
    assert "withheld" in result["refusal"]
    assert "withheld" in done.stderr
    journal = (holdform.folder / "log.jsonl").read_text()
    assert secret[:8] not in done.stdout + done.stderr + journal + json.dumps(result)
    outcomes = json.loads(holdform.analyze("--json").stdout)["total"]["outcomes"]
    assert (outcomes["refused"], outcomes["valid"]) == (1, 0)


def test_a_text_that_says_redacted_is_a_value_like_any_other(holdform):
    holdform.save("schema.json", {"type": "object"})
    done, _ = ask(holdform, [saying("[redacted]")], "Who?")
    assert json.loads(done.stdout) == {"text": "[redacted]"}


@pytest.mark.parametrize("secret", [OTHER_KEY, "swordfish"])
def test_a_key_in_the_extra_body_is_sent_but_not_shown(holdform, secret):
    extra = ("--extra-body", json.dumps({"seed": 7, "gateway": [{"password": secret}]}))
    done, _ = ask(holdform, [saying("a")], "Who?", *extra, "--dry-run")
    body = json.loads(done.stdout)["body"]
    assert (body["seed"], body["gateway"]) == (7, [{"password": "[redacted]"}])
    done, requests = ask(holdform, [Raw(400, {"error": {"message": f"No {secret}"}})], "?", *extra)
    assert requests[0].body["gateway"] == [{"password": secret}]
    assert "No [redacted]" in done.stderr


def test_a_batch_resumes_with_a_new_key_in_the_extra_body(holdform):
    files = ("--input", "in.jsonl", "--output", "out.jsonl", "--extra-body")
    for secret, calls in ((OTHER_KEY, 1), (OTHER_KEY[::-1], 0)):
        done, requests = ask(holdform, [saying("a")], *files, json.dumps({"api_key": secret}))
        assert (done.returncode, len(requests)) == (0, calls)


@pytest.mark.parametrize(
    "option",
    [
        f"--header=X-Authcode: {OTHER_KEY}",
        f"--header=apikeyid: {OTHER_KEY}",
        f"--header=Cookie: theme=dark; session={OTHER_KEY}",
        f'--header=X-Config: {{"provider": "a", "api_key": "{OTHER_KEY}"}}',
        *(
            "--extra-body=" + json.dumps({"source": setting})
            for setting in (
                f"postgres://me:{OTHER_KEY}@db.example/main",
                f"https://tools.example/mcp?v=1&api_key={OTHER_KEY}",
                f"Endpoint=a;AccountKey={OTHER_KEY};Port=1",
                json.dumps({"token": OTHER_KEY}),
                [f"Authorization: Bearer {OTHER_KEY}"],
                [{"name": "X-Api-Key", "value": OTHER_KEY}],
            )
        ),
    ],
)
def test_a_key_inside_a_setting_or_under_an_odd_name_is_not_shown(holdform, option):
    done, _ = ask(holdform, [saying("a")], "Who?", option, "--dry-run")
    assert (OTHER_KEY in done.stdout, done.returncode) == (False, 0)
    done, _ = ask(holdform, [Raw(400, {"error": {"message": f"No {OTHER_KEY}"}})], "?", option)
    assert "No [redacted]" in done.stderr


@pytest.mark.parametrize(
    "option",
    [
        f"--header=X-Author: {OTHER_KEY}",
        f"--header=Idempotency-Key: {OTHER_KEY}",
        "--header=X-Keywords: Beethoven",
        f'--extra-body={{"note": "Answer key: Beethoven", "url": "https://a.example/?id={OTHER_KEY}"}}',
    ],
)
def test_an_id_or_a_word_in_a_setting_is_no_key(holdform, option):
    done, _ = ask(holdform, [saying(f"Beethoven {OTHER_KEY}")], "Who?", option)
    assert json.loads(done.stdout) == {"text": f"Beethoven {OTHER_KEY}"}
