"""AWS signatures, held to botocore's. All keys are made up."""

import datetime
import subprocess
import sys
import time

import botocore.session
import pytest
from botocore.credentials import Credentials, RefreshableCredentials
from hypothesis import HealthCheck, given, settings

import holdform
from tests.python.client.common import ADA, GOOD, Person
from tests.support import signatures
from tests.support.signatures import KEY_ID, REGION, SECRET, bedrock, converse

EXPIRED = 403, {"message": "The security token included in the request is expired"}, {}


@pytest.fixture(autouse=True)
def keys(no_real_provider, monkeypatch):
    for name in ("AWS_BEARER_TOKEN_BEDROCK", "AWS_SESSION_TOKEN", "AWS_PROFILE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_REGION", REGION)
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY_ID)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)


def ask(url, model="m", prompt="?", **options):
    with holdform.Client(f"bedrock/{model}", base_url=url, mode="prompt", **options) as client:
        return client.extract(Person, prompt)


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=[*HealthCheck])
@given(
    model=signatures.MODEL_IDS,
    path=signatures.PATHS,
    prompt=signatures.PROMPTS,
    headers=signatures.HEADERS,
    token=signatures.SESSION_TOKENS,
)
def test_what_arrives_has_the_signature_that_botocore_makes(model, path, prompt, headers, token):
    with bedrock(lambda _: converse(GOOD)) as (url, received):
        ask(
            url + path, model, prompt, headers=headers, credentials=Credentials("A1", SECRET, token)
        )
    assert received[0].is_signed_with("A1", SECRET, token)
    assert not received[0].is_signed_with("A1", SECRET + "x", token)
    wanted = {name.lower() for name in headers} - {"user-agent", "traceparent"}
    assert wanted | {"content-type", "host", "x-amz-date"} <= set(received[0].signed_names())


def test_a_retry_is_signed_afresh():
    replies = [(429, {"message": "wait"}, {"retry-after": "1.1"}), converse("{}"), converse(GOOD)]
    with bedrock(lambda _: replies.pop(0)) as (url, received):
        assert ask(url) == ADA
    assert [each.is_signed_with(KEY_ID, SECRET) for each in received] == [True] * 3
    first, second, _ = (each.headers["x-amz-date"] for each in received)
    assert first < second <= time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())


def test_the_command_of_the_package_signs(tmp_path):
    (tmp_path / "schema.json").write_text('{"type": "object", "required": ["name"]}')
    with bedrock(lambda _: converse(GOOD)) as (url, received):
        options = f"--schema schema.json --model bedrock/m:0 --mode prompt --base-url {url}"
        command = [sys.executable, "-m", "holdform", "extract", *options.split(), "?"]
        subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, check=True, timeout=60)
    assert received[0].is_signed_with(KEY_ID, SECRET)


def test_a_bearer_key_outranks_the_keys_that_sign(monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "ABSKmadeup7Qx91")
    with bedrock(lambda _: converse(GOOD)) as (url, received):
        ask(url)
    assert received[0].headers["authorization"] == "Bearer ABSKmadeup7Qx91"


def test_fixed_keys_that_are_refused_are_tried_once_and_never_quoted(monkeypatch):
    monkeypatch.setenv("AWS_SESSION_TOKEN", "IQoJmadeup7Qx91")
    refusal = 403, {"message": f"token IQoJmadeup7Qx91 of {KEY_ID} and {SECRET} expired"}, {}
    with (
        bedrock(lambda _: refusal) as (url, received),
        pytest.raises(holdform.ProviderError) as bad,
    ):
        ask(url)
    assert (bad.value.kind, len(received)) == ("bad_key", 1)
    assert "token [redacted] of [redacted] and [redacted] expired" in str(bad.value)


def test_a_session_gives_its_credentials():
    session = botocore.session.Session()
    session.set_credentials("A2", SECRET, "token-2")
    with bedrock(lambda _: converse(GOOD)) as (url, received):
        ask(url, credentials=session)
    assert received[0].is_signed_with("A2", SECRET, "token-2")


def test_expired_keys_are_renewed():
    def refresh():
        soon = datetime.datetime.now(datetime.UTC) + datetime.timedelta(minutes=5)
        keys = {"access_key": "A3", "secret_key": SECRET, "token": next(tokens)}
        return keys | {"expiry_time": soon.isoformat()}

    tokens = iter(["token-0", "token-1", "token-2"])
    credentials = RefreshableCredentials.create_from_metadata(refresh(), refresh, "made-up")
    replies = [EXPIRED, converse(GOOD)]
    with bedrock(lambda _: replies.pop(0)) as (url, received):
        assert ask(url, credentials=credentials) == ADA
    assert received[0].is_signed_with("A3", SECRET, "token-1")
    assert received[1].is_signed_with("A3", SECRET, "token-2")
