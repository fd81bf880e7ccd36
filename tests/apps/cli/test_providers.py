import json

import pytest

from tests.apps.cli.extracting import GOOD, TOO_LONG
from tests.support.loopback import Answer, Provider, Raw, chat, environment, in_turn

PRESETS = ["groq", "mistral", "deepseek", "openrouter", "together", "cerebras", "xai", "fireworks"]
PRESETS += ["deepinfra", "perplexity", "moonshot", "zai", "openai-compatible"]
DOWN = Raw(503, {"error": {"message": "down"}})


def prefix_of(name):
    return name.upper().replace("-", "_")


def key_of(name):
    return f"key-of-{name}-7f3a9c1e"


EVERY_KEY = {f"{prefix_of(name)}_API_KEY": key_of(name) for name in [*PRESETS, "azure-openai"]}


def ask(holdform, model, *options, **variables):
    command = ["extract", "--schema", "schema.json", "--max-transport-retries", "0", "Who?"]
    env = environment() | EVERY_KEY | variables
    return holdform.run(*command, "--model", model, *options, env=env)


def keys_sent(provider):
    return {
        value.removeprefix("Bearer ")
        for request in provider.requests
        for value in request.headers.values()
        if "7f3a9c1e" in value
    }


@pytest.mark.parametrize("name", PRESETS)
def test_a_fallback_has_its_own_address_and_key(holdform, name):
    with Provider(in_turn(DOWN)) as azure, Provider(in_turn(Answer(GOOD))) as other:
        options = ["--base-url", azure.url, "--header", "X-Team: a", "--fallback", f"{name}/a/b"]
        done = ask(holdform, "azure/d", *options, **{f"{prefix_of(name)}_BASE_URL": other.url})
    assert (done.returncode, json.loads(done.stdout)) == (0, json.loads(GOOD))
    assert (keys_sent(azure), keys_sent(other)) == ({key_of("azure-openai")}, {key_of(name)})
    assert other.requests[0].body["model"] == "a/b"
    assert "x-team" not in other.requests[0].headers


def test_a_fallback_on_azure_is_asked_at_its_own_deployment(holdform):
    with Provider(in_turn(DOWN, Answer(GOOD))) as azure:
        pasted = f"{azure.url}/openai/deployments/prod/chat/completions?api-version=2024-10-21"
        done = ask(holdform, "azure/gpt", "--fallback", "azure/spare", AZURE_OPENAI_ENDPOINT=pasted)
    assert done.returncode == 0
    assert [request.path.split("/")[3] for request in azure.requests] == ["prod", "spare"]


def test_the_extra_body_for_gemini_does_not_reach_claude(holdform):
    with Provider(in_turn(DOWN, Answer(GOOD))) as vertex:
        options = ["--fallback", "vertex/claude-x", "--extra-body", '{"labels": {"a": "b"}}']
        variables = {"GOOGLE_VERTEX_BASE_URL": vertex.url, "GOOGLE_CLOUD_PROJECT": "p"}
        done = ask(holdform, "vertex/gemini-x", *options, **variables)
    assert done.returncode == 0
    assert ["labels" in request.body for request in vertex.requests] == [True, False]


@pytest.mark.parametrize(
    ("name", "returned"),
    [
        ("groq", []),
        ("mistral", []),
        ("cerebras", ["reasoning"]),
        ("deepseek", ["reasoning_content"]),
        ("openrouter", ["reasoning", "reasoning_details"]),
    ],
)
def test_a_retry_sends_back_only_what_the_service_takes(holdform, name, returned):
    body, _ = chat(Answer(TOO_LONG), None)
    body["choices"][0]["message"] |= {
        "channel": "final",
        "reasoning": "a",
        "reasoning_content": "b",
        "reasoning_details": [{"type": "reasoning.text", "text": "c"}],
    }
    with Provider(in_turn(Raw(200, body), Answer(GOOD))) as provider:
        done = ask(holdform, f"{name}/m", "--mode", "json", "--base-url", provider.url)
    assert done.returncode == 0
    assert sorted(provider.requests[1].turns[-2]) == ["content", *returned, "role"]


@pytest.mark.parametrize("name", [name for name in PRESETS if name != "perplexity"])
def test_a_tool_that_cannot_be_forced_is_offered(holdform, name):
    refusal = Raw(400, {"error": {"message": "Thinking mode does not support this tool_choice"}})

    def reply(request):
        return refusal if request.body.get("tool_choice") == "required" else Answer(GOOD)

    with Provider(reply) as provider:
        done = ask(holdform, f"{name}/m", "--mode", "tool", "--base-url", provider.url)
    assert done.returncode == 0, done.stderr
    assert provider.requests[-1].tool is not None


def test_an_old_version_of_azure_steps_down(holdform):
    message = (
        "response_format value as json_schema is enabled only for api versions "
        "2024-08-01-preview and later"
    )
    refusal = Raw(400, {"error": {"code": "BadRequest", "message": message}})
    with Provider(in_turn(refusal, Answer(GOOD))) as azure:
        done = ask(holdform, "azure/d", "--base-url", f"{azure.url}?api-version=2024-06-01")
    assert done.returncode == 0, done.stderr
    assert azure.requests[1].tool is not None


def test_a_missing_key_is_named_before_any_call(holdform):
    done = ask(holdform, "groq/m", GROQ_API_KEY="")
    assert done.returncode == 2
    assert "no key for groq/m: set GROQ_API_KEY" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_providers_counts_only_if_it_is_named(holdform, encoding):
    with Provider(in_turn(Answer(GOOD))) as provider:
        row = {"base_url": provider.url, "key_variables": ["ACME_KEY"], "body_changes": {"a": 1}}
        text = json.dumps({"acme": row}, indent=2).replace("\n", "\r\n")
        holdform.save("providers.json", text.encode(encoding))
        key = {"ACME_KEY": key_of("acme")}
        unnamed = ask(holdform, "acme/m", **key)
        given = ask(holdform, "acme/m", "--providers", "providers.json", **key)
        in_variable = ask(holdform, "acme/m", HOLDFORM_PROVIDERS="providers.json", **key)
    assert (unnamed.returncode, given.returncode, in_variable.returncode) == (2, 0, 0)
    assert 'there is no provider "acme"' in unnamed.stderr
    assert keys_sent(provider) == {key_of("acme")}
    assert [request.body["a"] for request in provider.requests] == [1, 1]


def test_a_wrong_file_of_providers_is_named_and_a_right_one_is_kept(holdform):
    with Provider(in_turn(Answer(GOOD))) as provider:
        options = ["--base-url", provider.url, "--providers", "rows.json"]
        missing = ask(holdform, "groq/m", *options)
        holdform.save("rows.json", b'{"acme": {"base_url": "acme.example"}}')
        wrong = ask(holdform, "groq/m", *options)
        holdform.save("rows.json", b"{}")
        as_journal = ask(holdform, "groq/m", *options, "--journal", "rows.json")
    assert [done.returncode for done in (missing, wrong, as_journal)] == [2, 2, 2]
    assert "rows.json" in missing.stderr
    assert 'rows.json:1:23: "base_url" takes an http:// or https:// address' in wrong.stderr
    assert (holdform.folder / "rows.json").read_bytes() == b"{}"
    assert provider.requests == []
