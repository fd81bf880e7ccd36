"""Given the same variables, holdform and each cloud's own SDK must send the same request.

Every client has a made-up key and an address on this machine, so none looks for credentials.
"""

from urllib.parse import unquote

import anthropic
import openai
import pytest
from google import genai
from google.oauth2.credentials import Credentials

import holdform
from tests.support.loopback import KEY, Answer, Provider

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
KEY_HEADERS = ("authorization", "api-key", "x-api-key", "x-goog-api-key")
TOKEN = "made-up-token-5b8d2046"
CLAUDE = "claude-sonnet-4-5@20250929"

streams = pytest.mark.parametrize("stream", [False, True])


@pytest.fixture
def server(monkeypatch):
    """Sets variables, in which "URL" is the server's address."""
    with Provider(lambda _: Answer('{"n": 1}')) as provider:

        def set_up(**variables):
            for name, value in variables.items():
                monkeypatch.setenv(name, value.replace("URL", provider.url))
            return provider

        yield set_up


def ours(provider, model, stream=False, **options):
    with holdform.Client(model, stream=stream, max_tokens=50, **options) as client:
        assert client.extract(SCHEMA, "How many?") == {"n": 1}
    return provider.requests[-1]


def theirs(provider, reply, stream=False):
    if stream:
        list(reply)
    assert len(provider.requests) == 2
    return provider.requests[-1]


def keys_of(request):
    return {name: request.headers[name] for name in KEY_HEADERS if name in request.headers}


def assert_same(own, other):
    assert (unquote(own.path), keys_of(own)) == (unquote(other.path), keys_of(other))
    assert own.body == other.body


@streams
@pytest.mark.parametrize("token", [{}, {"AZURE_OPENAI_AD_TOKEN": TOKEN}], ids=["key", "token"])
@pytest.mark.parametrize("name", ["azure", "azure-responses"])
def test_azure_openai(server, name, token, stream):
    provider = server(
        AZURE_OPENAI_ENDPOINT="URL/",
        AZURE_OPENAI_API_KEY="azure-key-7f3a9c1e",
        OPENAI_API_VERSION="2025-04-01-preview",
        **token,
    )
    own = ours(provider, f"{name}/my deployment", stream)
    with openai.AzureOpenAI() as sdk:
        api = sdk.chat.completions if name == "azure" else sdk.responses
        assert_same(own, theirs(provider, api.create(**own.body), stream))


def test_a_deployment_in_the_address_outranks_the_model(server):
    provider = server(AZURE_OPENAI_API_KEY=TOKEN, OPENAI_API_VERSION="2024-10-21")
    base_url = f"{provider.url}/openai/deployments/prod"
    own = ours(provider, "azure/gpt-4o", base_url=base_url)
    with openai.AzureOpenAI(base_url=base_url) as sdk:
        assert_same(own, theirs(provider, sdk.chat.completions.create(**own.body)))


@streams
@pytest.mark.parametrize("name", ["azure", "azure-anthropic"])
def test_claude_on_foundry(server, name, stream):
    provider = server(ANTHROPIC_FOUNDRY_BASE_URL="URL/anthropic/", ANTHROPIC_FOUNDRY_API_KEY=TOKEN)
    own = ours(provider, f"{name}/claude-sonnet-4-5", stream)
    with anthropic.AnthropicFoundry() as sdk:
        other = theirs(provider, sdk.messages.create(**own.body), stream)
    # The SDK repeats the key there for older gateways.
    assert other.headers.pop("api-key") == TOKEN
    assert_same(own, other)


@streams
@pytest.mark.parametrize("path", ["/v1", "/gateway"])
def test_claude_on_vertex(server, path, stream):
    provider = server(
        ANTHROPIC_VERTEX_BASE_URL=f"URL{path}",
        ANTHROPIC_VERTEX_PROJECT_ID="example.com:p",
        CLOUD_ML_REGION="us-east5",
        GOOGLE_API_KEY=KEY,
    )
    own = ours(provider, f"vertex/{CLAUDE}", stream, api_key=TOKEN)
    body = dict(own.body)
    # The SDK names the later version, which refuses `temperature`.
    version = {"anthropic_version": body.pop("anthropic_version")}
    assert version == {"anthropic_version": "vertex-2023-10-16"}
    with anthropic.AnthropicVertex(access_token=TOKEN) as sdk:
        reply = sdk.messages.create(model=CLAUDE, **body, extra_body=version)
        assert_same(own, theirs(provider, reply, stream))


@streams
@pytest.mark.parametrize("has_project", [True, False])
def test_gemini_on_vertex(server, has_project, stream):
    provider = server(GOOGLE_VERTEX_BASE_URL="URL", GOOGLE_API_KEY="google-key-7f3a9c1e")
    if has_project:
        server(
            GOOGLE_CLOUD_PROJECT="p", GOOGLE_CLOUD_LOCATION="eu", CLOUDSDK_AUTH_ACCESS_TOKEN=TOKEN
        )
        given = {"credentials": Credentials(TOKEN), "project": "p", "location": "eu"}
    else:
        given = {"api_key": "google-key-7f3a9c1e"}
    own = ours(provider, "vertex/gemini-2.5-flash", stream)
    config = own.body["generationConfig"]
    with genai.Client(vertexai=True, http_options={"base_url": provider.url}, **given) as sdk:
        ask = sdk.models.generate_content_stream if stream else sdk.models.generate_content
        reply = ask(model="gemini-2.5-flash", contents="How many?", config=config)
        assert_same(own, theirs(provider, reply, stream))


@streams
def test_claude_on_bedrock_without_converse(server, stream):
    provider = server(
        ANTHROPIC_BEDROCK_MANTLE_BASE_URL="URL/anthropic",
        AWS_BEARER_TOKEN_BEDROCK=TOKEN,
        AWS_REGION="us-east-1",
    )
    own = ours(provider, "bedrock-anthropic/anthropic.claude-haiku-4-5", stream)
    with anthropic.AnthropicBedrockMantle() as sdk:
        assert_same(own, theirs(provider, sdk.messages.create(**own.body), stream))


@pytest.mark.parametrize("name", ["bedrock-openai", "bedrock-responses"])
def test_openai_on_bedrock(server, name):
    provider = server(
        AWS_BEDROCK_BASE_URL="URL/openai/v1", AWS_BEARER_TOKEN_BEDROCK=TOKEN, AWS_REGION="us-east-1"
    )
    own = ours(provider, f"{name}/openai.gpt-5.4")
    with openai.BedrockOpenAI() as sdk:
        api = sdk.chat.completions if name == "bedrock-openai" else sdk.responses
        assert_same(own, theirs(provider, api.create(**own.body)))
