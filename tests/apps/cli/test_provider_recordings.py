"""Replays what the clouds and the compatible services really answered, through the command."""

import json
import os
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.support.loopback import KEY, Provider, Raw, environment

PERSON = {"name": "John", "age": 30}
BOB = {"name": "Bob", "age": 30}
VERTEX = {"GOOGLE_CLOUD_PROJECT": "p", "CLOUDSDK_AUTH_ACCESS_TOKEN": KEY}
AZURE = {"AZURE_OPENAI_API_KEY": KEY}

# By recording: the provider, its variables, the path of its base URL, and further options.
SET_UPS = {
    56: ("azure", AZURE | {"OPENAI_API_VERSION": "2024-12-01-preview"}, "", []),
    57: ("azure-responses", AZURE, "", []),
    58: ("azure", AZURE, "/models", []),
    59: ("azure", AZURE, "/v1", ["--stream"]),
    60: ("azure", AZURE, "/models", []),
    61: ("vertex", VERTEX, "", []),
    62: ("vertex", VERTEX, "", []),
    63: ("groq", {"GROQ_API_KEY": KEY}, "", []),
    64: ("mistral", {"MISTRAL_API_KEY": KEY}, "", []),
    65: ("deepseek", {"DEEPSEEK_API_KEY": KEY}, "", ["--mode", "json"]),
    66: ("openrouter", {"OPENROUTER_API_KEY": KEY}, "/api/v1", []),
    67: ("openrouter", {"OPENROUTER_API_KEY": KEY}, "/api/v1", []),
    68: ("together", {"TOGETHER_API_KEY": KEY}, "/together/v1", ["--mode", "tool"]),
    69: ("xai-responses", {"XAI_API_KEY": KEY}, "/v1", []),
    70: ("xai-responses", {"XAI_API_KEY": KEY}, "/v1", []),
    71: ("cerebras", {"CEREBRAS_API_KEY": KEY}, "", []),
}


@pytest.fixture
def replay(holdform, root):
    """Gives the exit status, the result, the recorded request and ours."""
    data = Path(os.environ.get("HOLDFORM_TEST_DATA", root / "../shared/data"))
    if not data.exists():
        assert "CI" not in os.environ, "CI needs HOLDFORM_TEST_DATA"
        pytest.skip("set HOLDFORM_TEST_DATA to run this test")

    def run(number, value=BOB):
        (file,) = data.glob(f"providers/more-wire/{number}-*.json")
        recording = json.loads(file.read_text())
        name, variables, path, options = SET_UPS[number]
        endpoint = recording["endpoint"].replace("<GOOGLE_CLOUD_PROJECT>", "p")
        endpoint = endpoint.replace("<GOOGLE_CLOUD_LOCATION>", "global")
        model = recording["request"].get("model") or endpoint.split("/")[-1].split(":")[0]
        kinds = {str: "string", int: "integer"}
        fields = {field: {"type": kinds[type(item)]} for field, item in value.items()}
        schema = {"type": "object", "properties": fields, "required": list(fields)}
        # It gives its name to the tool, which one recording calls.
        holdform.save("get_weather.json", schema)
        reply = Raw(recording["status"], recording.get("response"), recording.get("headers", {}))
        if "stream" in recording:
            reply = Raw(200, recording["stream"].encode(), {"content-type": "text/event-stream"})

        command = [
            "extract",
            "--schema",
            "get_weather.json",
            "--model",
            f"{name}/{model}",
            *options,
        ]
        command += ["--max-attempts", "1", "--max-transport-retries", "0", "--json", "Who?"]
        settings = environment() | variables
        with Provider(lambda _: reply) as provider:
            done = holdform.run(*command, "--base-url", provider.url + path, env=settings)
        (request,) = provider.requests
        assert request.path == endpoint
        assert request.headers.get("api-key", KEY) == KEY
        assert request.headers.get("authorization") == (
            None if "azure" in name else f"Bearer {KEY}"
        )
        if name not in ("azure", "azure-responses", "together"):
            shown = holdform.run(*command, "--dry-run", env=settings).stdout
            assert f"https://{recording['host']}{urlsplit(endpoint).path}" in shown
        return done.returncode, json.loads(done.stdout), recording["request"], request.body

    return run


def tokens(result):
    return result["usage"]["input_tokens"], result["usage"]["output_tokens"]


def way_of_asking(body):
    """All that tells how the schema was sent, but for the names."""
    response = body.get("response_format") or body.get("text", {}).get("format") or {}
    strict = response.get("json_schema", response).get("strict")
    gemini = sorted(body.get("generationConfig", {}))
    return body.get("model"), response.get("type"), strict, body.get("tool_choice"), gemini


@pytest.mark.parametrize(
    ("number", "value", "usage"),
    [
        (58, BOB, (78, 9)),
        (61, PERSON, (77, 328)),
        (63, {"city": "Mexico City", "country": "Mexico"}, (178, 94)),
        (64, BOB, (8, 14)),
        (65, {"result": 8}, (44, 9)),
        (66, PERSON, (181, 12)),
        (68, {"city": "Paris"}, (608, 30)),
        (69, PERSON, (254, 221)),
    ],
)
def test_a_value_is_asked_for_as_recorded_and_read(replay, number, value, usage):
    status, result, recorded, sent = replay(number, value)
    assert (status, result["outcome"], result["value"]) == (0, "valid", value)
    assert tokens(result) == usage
    assert way_of_asking(sent) == way_of_asking(recorded)


@pytest.mark.parametrize(
    ("number", "usage"), [(56, (14, 9)), (57, (18, 5)), (59, (15, 78)), (71, (43, 9))]
)
def test_an_answer_in_prose_is_counted_and_gives_no_value(replay, number, usage):
    status, result, _, _ = replay(number)
    assert (status, result["attempts"], tokens(result)) == (1, 1, usage)
    assert result.get("value") is None


@pytest.mark.parametrize(
    ("number", "kind", "words"),
    [
        (60, "bad_key", "AZURE_OPENAI_API_KEY"),
        (62, "bad_request", "input token count"),
        (67, "unavailable", "rate-limited upstream"),
        (70, "bad_key", "XAI_API_KEY"),
    ],
)
def test_an_error_has_its_kind_and_says_what_is_wrong(replay, number, kind, words):
    status, result, _, _ = replay(number)
    assert (status, result["error"]["kind"]) == (3, kind)
    assert words in result["error"]["message"]
