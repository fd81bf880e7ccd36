"""Keys that a command prints, and the program's own AWS signatures. All keys are made up."""

import json

import pytest
from hypothesis import given

from tests.support import signatures
from tests.support.loopback import KEY, Answer, Provider, Raw, environment
from tests.support.signatures import KEY_ID, REGION, SECRET, bedrock, converse

GOOD = '{"name": "Ada"}'
COUNTING = 'echo >> runs; echo "t0k-$(($(wc -l < runs)))-Qx71mZp9"'


def extract(holdform, model, url, *args, **variables):
    options = ("--schema", "schema.json", "--model", model, "--base-url", url, "--mode", "prompt")
    return holdform.run("extract", *options, *args, env=environment() | variables)


def batch(holdform, url, count, *args):
    holdform.save_log([{"id": number, "prompt": "?"} for number in range(count)], "in.jsonl")
    files = ("--input", "in.jsonl", "--output", "out.jsonl", "--journal", "log.jsonl")
    return extract(holdform, "openai/m", url, *files, "--key-command", COUNTING, *args)


def runs(holdform):
    return len((holdform.folder / "runs").read_text())


def refusal(request):
    return Raw(401, {"error": {"message": f"no: {request.headers['authorization']}"}})


def test_a_batch_outlives_several_tokens_with_one_renewal_for_each(holdform):
    answered = []

    def reply(request):
        if f" t0k-{1 + len(answered) // 50}-" not in request.headers["authorization"]:
            return refusal(request)
        answered.append(request)
        return Answer(GOOD)

    with Provider(reply) as provider:
        done = batch(holdform, provider.url, 200, "-j16", "--max-transport-retries", "0")
    assert (done.returncode, len(answered), runs(holdform)) == (0, 200, 4)


def test_a_bad_key_ends_a_batch_after_one_renewal_and_is_not_shown(holdform):
    with Provider(refusal) as provider:
        done = batch(holdform, provider.url, 200, "-j16")
    assert (done.returncode, runs(holdform)) == (3, 2)
    assert len(provider.requests) <= 32
    assert "no: Bearer [redacted] (check the key command)" in done.stderr
    written = "".join(path.read_text() for path in holdform.folder.glob("*.jsonl"))
    assert "t0k-" not in done.stdout + done.stderr + written


def test_a_command_that_fails_is_quoted_and_nothing_is_sent(holdform):
    with Provider(refusal) as provider:
        command = "echo please log in >&2; exit 1"
        done = extract(holdform, "openai/m", provider.url, "--key-command", command, "?")
    assert (done.returncode, provider.requests) == (3, [])
    assert "the key command ended with status 1: please log in" in done.stderr


def test_a_dry_run_runs_no_command(holdform):
    options = ("--key-command", COUNTING, "--dry-run", "?")
    done = extract(holdform, "openai/m", "http://127.0.0.1:1", *options)
    assert json.loads(done.stdout)["headers"]["Authorization"] == "[redacted]"
    assert not (holdform.folder / "runs").exists()


@pytest.mark.parametrize(("command", "key"), [("", KEY), ("echo own-Zp91x7Qm", "own-Zp91x7Qm")])
def test_a_fallback_has_its_own_key_or_command(holdform, command, key):
    options = ("--key-command", COUNTING, "--fallback", "anthropic/m", "--max-transport-retries=0")
    with Provider(lambda _: Raw(503)) as first, Provider(lambda _: Answer(GOOD)) as second:
        variables = {"ANTHROPIC_BASE_URL": second.url, "HOLDFORM_KEY_COMMAND_ANTHROPIC": command}
        done = extract(holdform, "openai/m", first.url, *options, "?", **variables)
    assert (done.returncode, second.requests[0].headers["x-api-key"]) == (0, key)
    assert "t0k-" not in str(second.requests)


def test_bench_gives_one_command_to_one_provider(holdform):
    models = ("--model", "openai/m", "--model", "anthropic/m", "--base-url", "http://127.0.0.1:1")
    done = holdform.run("bench", *models, "--key-command", COUNTING, env=environment())
    assert done.returncode == 2
    assert "--key-command serves one provider" in done.stderr


@given(
    model=signatures.MODEL_IDS,
    path=signatures.PATHS,
    prompt=signatures.PROMPTS,
    headers=signatures.HEADERS,
    token=signatures.SESSION_TOKENS,
)
def test_what_arrives_has_the_signature_that_botocore_makes(
    holdform, model, path, prompt, headers, token
):
    options = [f"--header={name}: {value}" for name, value in headers.items()]
    keys = {"AWS_ACCESS_KEY_ID": KEY_ID, "AWS_SECRET_ACCESS_KEY": SECRET, "AWS_REGION": REGION}
    keys["AWS_SESSION_TOKEN"] = token or ""
    with bedrock(lambda _: converse(GOOD)) as (url, received):
        done = extract(holdform, f"bedrock/{model}", url + path, *options, prompt, **keys)
    assert done.returncode == 0, done.stderr
    assert received[0].is_signed_with(KEY_ID, SECRET, token)


def test_the_keys_of_a_credential_process_sign_and_are_renewed(holdform):
    for number in (1, 2):
        keys = {"AccessKeyId": KEY_ID, "SecretAccessKey": SECRET, "SessionToken": f"IQoJ{number}"}
        holdform.save(f"keys-{number}", {"Version": 1, "Expiration": "2999-01-01T00:00:00Z"} | keys)
    expired = {"message": "The security token included in the request is expired"}
    replies = [(403, expired, {}), converse(GOOD)]
    with bedrock(lambda _: replies.pop(0)) as (url, received):
        command = "cat keys-1 && mv keys-2 keys-1 || true"
        done = extract(holdform, "bedrock/m", url, "--key-command", command, "?", AWS_REGION=REGION)
    assert done.returncode == 0, done.stderr
    assert received[0].is_signed_with(KEY_ID, SECRET, "IQoJ1")
    assert received[1].is_signed_with(KEY_ID, SECRET, "IQoJ2")
