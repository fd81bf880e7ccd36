"""What a fallback gets of the first model's access, and what a service's own habits change."""

import json

import botocore.session
import google.oauth2.credentials
import httpx
import pytest

import holdform
from tests.python.client.common import ADA, GOOD, Person
from tests.support.loopback import KEY, Answer, Raw

GIVEN = "given-Qx71mZp9"
AZURE = {"AZURE_OPENAI_ENDPOINT": "https://a.openai.azure.com", "AZURE_OPENAI_API_KEY": "of-a"}
FOUNDRY = {"ANTHROPIC_FOUNDRY_RESOURCE": "b", "ANTHROPIC_FOUNDRY_API_KEY": "of-b"}
VERTEX = {"GOOGLE_CLOUD_PROJECT": "p", "CLOUDSDK_AUTH_ACCESS_TOKEN": "of-google"}
GATE = "https://gate.example"
A, B = "a.openai.azure.com", "b.services.ai.azure.com"


@pytest.fixture
def requests_of(monkeypatch):
    """Nothing leaves the process, and every model is unknown."""

    def run(model, variables=None, **options):
        for name, value in (variables or {}).items():
            monkeypatch.setenv(name, value)
        seen = []

        def refuse(request):
            seen.append(request)
            return httpx.Response(404, json={"error": {"message": "model not found"}})

        with (
            httpx.Client(transport=httpx.MockTransport(refuse)) as http,
            holdform.Client(model, http_client=http, **options) as client,
            pytest.raises(holdform.ProviderError),
        ):
            client.extract(Person, "?")
        return seen

    return run


def key_in(request):
    names = ("api-key", "x-api-key", "x-goog-api-key", "authorization")
    (key,) = [request.headers[name] for name in names if name in request.headers]
    return key.removeprefix("Bearer ")


@pytest.mark.parametrize("as_function", [False, True])
@pytest.mark.parametrize(
    ("models", "variables", "base_url", "host", "key"),
    [
        ("azure/gpt azure/claude", AZURE | FOUNDRY, None, B, "of-b"),
        ("azure/gpt azure/claude", FOUNDRY, GATE, B, "of-b"),
        ("azure/claude azure/gpt", AZURE | FOUNDRY, None, A, "of-a"),
        ("azure/claude azure/gpt", AZURE, GATE, A, "of-a"),
        ("azure/gpt azure/claude", AZURE, None, A, GIVEN),
        ("azure/gpt azure/claude", AZURE, GATE, "gate.example", GIVEN),
        ("azure/gpt azure/other", AZURE | FOUNDRY, GATE, "gate.example", GIVEN),
        (
            "azure/gpt azure/claude",
            AZURE | {"ANTHROPIC_FOUNDRY_RESOURCE": "a"},
            None,
            "a.services.ai.azure.com",
            GIVEN,
        ),
        (
            "vertex/gemini vertex/claude",
            VERTEX | {"CLOUD_ML_REGION": "us-east5"},
            None,
            "us-east5-aiplatform.googleapis.com",
            GIVEN,
        ),
        ("vertex/gemini vertex/claude", VERTEX, GATE, "gate.example", GIVEN),
        (
            "vertex/claude vertex/gemini",
            VERTEX | {"ANTHROPIC_VERTEX_BASE_URL": GATE},
            None,
            "aiplatform.googleapis.com",
            "of-google",
        ),
        ("azure/gpt openai/gpt", AZURE, GATE, "api.openai.com", KEY),
    ],
)
def test_what_was_given_goes_to_one_service(
    requests_of, models, variables, base_url, host, key, as_function
):
    model, fallback = models.split()
    first, second = requests_of(
        model,
        variables,
        fallback=[fallback],
        base_url=base_url,
        api_key=(lambda: GIVEN) if as_function else GIVEN,
        headers={"X-Team": "t"},
    )
    assert key_in(first) == GIVEN
    assert (second.url.host, key_in(second)) == (host, key)
    assert ("x-team" in second.headers) == (key == GIVEN)


def test_a_session_of_aws_brings_its_region(requests_of):
    session = botocore.session.Session()
    session.set_credentials("AKIDMADEUP", "made-up")
    session.set_config_variable("region", "eu-west-3")
    (sent,) = requests_of("bedrock/m", {"AWS_REGION": "us-east-1"}, credentials=session)
    assert sent.url.host == "bedrock-runtime.eu-west-3.amazonaws.com"
    assert "/eu-west-3/bedrock/" in sent.headers["authorization"]


@pytest.mark.parametrize(("variables", "project"), [({}, "own"), (VERTEX, "p")])
def test_credentials_of_google_bring_their_project(requests_of, variables, project):
    credentials = google.oauth2.credentials.Credentials("made-up")
    credentials.project_id = "own"
    (sent,) = requests_of("vertex/gemini", variables, credentials=credentials)
    assert f"/projects/{project}/" in sent.url.path


def test_openai_at_another_service_keeps_its_key_and_a_demanded_mode(requests_of):
    variables = {"OPENAI_BASE_URL": "https://api.moonshot.ai/v1", "MOONSHOT_API_KEY": "other"}
    (chosen,) = requests_of("openai/m", variables)
    (demanded,) = requests_of("openai/m", variables, mode="native")
    assert key_in(chosen) == key_in(demanded) == KEY
    assert "tools" in json.loads(chosen.content)
    assert json.loads(demanded.content)["response_format"]["type"] == "json_schema"


NEW, OLD = "max_completion_tokens", "max_tokens"


def caps_in(provider):
    return [name for each in provider.requests for name in (NEW, OLD) if name in each.body]


def said(message):
    return Raw(400, {"error": {"message": message}})


FORBIDDEN = {"type": "extra_forbidden", "loc": ["body", NEW], "msg": "Extra inputs are not ..."}


@pytest.mark.parametrize(
    ("model", "refusal", "caps"),
    [
        ("openai/m", said(f"Unrecognized request argument supplied: {NEW}"), [NEW, OLD, OLD]),
        ("openai/m", Raw(422, {"detail": [FORBIDDEN]}), [NEW, OLD, OLD]),
        ("azure/m", Raw(422, {"message": {"detail": [FORBIDDEN]}}), [NEW, OLD, OLD]),
        (
            "openai-compatible/m",
            said(f"Unsupported parameter: '{OLD}' is not supported. Use '{NEW}' instead."),
            [OLD, NEW, NEW],
        ),
    ],
)
def test_a_refused_name_of_the_cap_gives_way_to_the_other(serve, model, refusal, caps):
    client, provider = serve(
        lambda request: refusal if caps[0] in request.body else Answer(GOOD),
        model=model,
        max_tokens=50,
        max_attempts=1,
    )
    assert [client.extract(Person, "?") for _ in range(2)] == [ADA, ADA]
    assert caps_in(provider) == caps


@pytest.mark.parametrize(
    ("message", "caps"),
    [(f"{NEW} is too large: 50", [NEW]), (f"{NEW} and {OLD} are unsupported", [NEW, OLD])],
)
def test_the_cap_is_renamed_at_most_once_and_never_for_its_size(serve, message, caps):
    client, provider = serve(said(message), max_tokens=50)
    with pytest.raises(holdform.ProviderError):
        client.extract(Person, "?")
    assert caps_in(provider) == caps


def test_a_model_of_another_maker_gets_the_name_that_every_host_obeys(serve):
    client, provider = serve(Answer(GOOD), model="openai/DeepSeek-V3", max_tokens=50)
    client.extract(Person, "?")
    assert caps_in(provider) == [OLD]


def test_bedrock_names_a_missing_model_by_the_class_of_its_error(serve):
    missing = Raw(404, {"message": "No."}, {"x-amzn-errortype": "ResourceNotFoundException:x"})
    client, _ = serve(missing, model="bedrock/m")
    with pytest.raises(holdform.ProviderError) as raised:
        client.extract(Person, "?")
    assert raised.value.kind == "unknown_model"
