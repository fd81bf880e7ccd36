"""The TypeScript client's AWS signatures, checked with botocore's signer as they arrive."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.loopback import environment
from tests.support.signatures import KEY_ID, REGION, SECRET, bedrock, converse

PROGRAM = """
import { Client } from "holdform";
const { cases, options, keys } = JSON.parse(process.argv[1]);
const apiKey = keys && (async () => ({ ...keys, expiration: new Date(Date.now() + 3.6e6) }));
await Promise.all(cases.map(([model, baseUrl]) =>
  new Client(`bedrock/${model}`, { ...options, baseUrl, apiKey }).extract({}, "Zoë 😀?")));
"""
TOKEN = "IQoJ7x/made+up=="
MODELS = ["m.v1:0", f"arn:aws:bedrock:{REGION}:123456789012:inference-profile/m", "mé~+ %@m"]
PATHS = ["", "/gate/way", "/a%20b", "/p?b=2&a=%2F&flag"]


@pytest.mark.parametrize("source", ["environment", "function"])
def test_every_request_is_signed_as_botocore_would(source):
    variables, keys = {"AWS_REGION": REGION}, {}
    if source == "environment":
        variables |= {"AWS_ACCESS_KEY_ID": KEY_ID, "AWS_SECRET_ACCESS_KEY": SECRET}
        variables["AWS_SESSION_TOKEN"] = TOKEN
    else:
        keys["keys"] = {"accessKeyId": KEY_ID, "secretAccessKey": SECRET, "sessionToken": TOKEN}
    with bedrock(lambda _: converse("{}")) as (url, received):
        cases = [[model, url + path] for model in MODELS for path in PATHS]
        options = {"mode": "prompt", "headers": {"X-Team": "a  b"}}
        given = json.dumps({"cases": cases, "options": options, **keys})
        subprocess.run(
            ["node", "--input-type=module", "--eval", PROGRAM, given],
            cwd=Path(__file__).parent,
            env=environment() | variables,
            check=True,
            timeout=120,
        )
    assert len(received) == len(cases)
    assert all(request.is_signed_with(KEY_ID, SECRET, TOKEN) for request in received)
