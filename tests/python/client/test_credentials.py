"""Keys from a function, a command or a cloud's library. No real credential chain runs here."""

import asyncio
import contextlib
import itertools
import threading
import time

import azure.identity
import botocore.credentials
import botocore.session
import google.auth
import google.auth.credentials
import httpx
import pytest
from azure.core.credentials import AccessToken

import holdform
from holdform import _core
from tests.python.client.common import ADA, BAD, GOOD, Person, error, run_script, wait_for
from tests.support.loopback import KEY, Answer, Provider


def token(number):
    return f"t0k-{number}-Qx71mZp9"


class Issuer:
    def __init__(self, delay=0.0):
        self.issued, self._delay = 0, delay

    def __call__(self):
        time.sleep(self._delay)
        self.issued += 1
        return token(self.issued)


def tokens_in(provider):
    return [each.headers["authorization"].removeprefix("Bearer ") for each in provider.requests]


def accepting(wanted):
    is_known = lambda request: request.headers["authorization"] == f"Bearer {wanted}"  # noqa: E731
    return lambda request: Answer(GOOD) if is_known(request) else error(401)


def failure_of(client, **options):
    with pytest.raises(holdform.ProviderError) as raised:
        client.extract(Person, "?", **options)
    return raised.value


def test_one_key_serves_every_schema_and_option(serve):
    issuer = Issuer()
    client, provider = serve(Answer(GOOD), api_key=issuer)
    client.extract(Person, "?")
    client.extract({"type": "object", "required": ["name"]}, "?", mode="prompt")
    assert tokens_in(provider) == [token(1)] * 2


def test_each_call_may_have_its_own_source(serve):
    class Tenant:
        def __init__(self, number):
            self.tokens = itertools.count(number)

        def key(self):
            return token(next(self.tokens))

    client, provider = serve(Answer(GOOD), key_command="exit 1")
    kept = Tenant(100)
    for number in range(200):  # More than the plans that are kept, so that addresses are reused.
        client.extract(Person, "?", api_key=Tenant(1000 + number).key)
        client.extract(Person, "?", api_key=kept.key)
    assert tokens_in(provider)[::2] == [token(1000 + number) for number in range(200)]
    assert set(tokens_in(provider)[1::2]) == {token(100)}


def test_many_refused_calls_cost_one_renewal_and_no_retry(serve):
    issuer = Issuer(delay=0.05)
    client, _ = serve(accepting(token(2)), api_key=issuer, max_transport_retries=0, max_attempts=1)
    assert client.extract_many(Person, ["?"] * 40, concurrency=20) == [ADA] * 40
    assert issuer.issued == 2


def test_a_bad_key_is_renewed_once_and_a_later_call_gets_a_new_one(serve):
    issuer = Issuer()
    client, provider = serve(accepting(token(3)), api_key=issuer)
    assert failure_of(client).kind == "bad_key"
    assert tokens_in(provider) == [token(1), token(2)]
    assert client.extract(Person, "?") == ADA


@pytest.mark.parametrize(("words", "issued"), [("Token has expired", 2), ("Not allowed", 1)])
def test_a_403_brings_a_renewal_only_if_it_speaks_of_expiry(serve, words, issued):
    issuer = Issuer()
    client, _ = serve(error(403, words), api_key=issuer)
    assert (failure_of(client).kind, issuer.issued) == ("bad_key", issued)


def test_a_key_is_renewed_before_it_expires(serve):
    issuer = Issuer()
    client, provider = serve(Answer(GOOD), api_key=lambda: {"token": issuer(), "expires_in": 3})
    client.extract(Person, "?")
    time.sleep(2.1)
    client.extract(Person, "?")
    assert tokens_in(provider) == [token(1), token(2)]


def test_no_key_past_or_present_is_shown(serve, tmp_path, caplog):
    both = f"{token(1)} {token(2)}"
    replies = error(401), error(500, both, {"retry-after-ms": "1"}), Answer(f"{BAD} {both}")
    client, _ = serve(*replies, api_key=Issuer(), journal=tmp_path / "log")
    with pytest.raises(holdform.Refused) as raised:
        client.extract(Person, "?")
    for text in (caplog.text, (tmp_path / "log").read_text()):
        assert "[redacted] [redacted]" in text
    assert "t0k-" not in caplog.text + (tmp_path / "log").read_text() + str(raised.value)


def test_a_fallback_gets_only_its_own_key(serve, monkeypatch):
    with Provider(lambda _: Answer(GOOD)) as other:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.url)
        options = {"fallback": "anthropic/m", "max_transport_retries": 0}
        client, _ = serve(error(503), api_key=Issuer(), **options)
        assert client.extract(Person, "?") == ADA
    assert other.requests[0].headers["x-api-key"] == KEY
    assert "t0k-" not in str(other.requests[0])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"api_key": lambda: 1 / 0}, "raised ZeroDivisionError: division by zero"),
        ({"api_key": lambda: None}, "not NoneType"),
        ({"api_key": lambda: "a\r\nX-Other: b"}, "several words or lines"),
        ({"key_command": "echo log in >&2; exit 4"}, "ended with status 4: log in"),
        ({"credentials": botocore.credentials.Credentials("a", "b")}, "gave AWS keys"),
    ],
)
def test_a_source_that_fails_is_a_bad_key_and_nothing_is_sent(serve, options, words):
    client, provider = serve(Answer(GOOD), **options)
    failure = failure_of(client)
    assert (failure.kind, provider.requests) == ("bad_key", [])
    assert words in str(failure)


def test_a_source_that_has_worked_may_fail_for_a_moment(serve):
    keys = iter([token(1), "", token(2)])
    client, _ = serve(accepting(token(2)), api_key=lambda: next(keys))
    assert client.extract(Person, "?") == ADA


def test_a_function_that_hangs_is_given_up(serve, monkeypatch):
    monkeypatch.setattr(_core, "LONGEST_RENEWAL", 0.1)
    released = threading.Event()
    client, _ = serve(Answer(GOOD), api_key=released.wait)
    assert "gave no key within" in str(failure_of(client))
    released.set()


def test_a_command_gives_the_key(serve):
    client, provider = serve(Answer(GOOD), key_command=f"echo {token(7)}")
    assert client.extract(Person, "?") == ADA
    assert tokens_in(provider) == [token(7)]


def test_an_async_function_needs_an_async_client(serve):
    async def fetch():
        await asyncio.sleep(0.01)
        return token(1)

    client, _ = serve(accepting(token(1)), api_key=fetch)
    if serve.is_async:
        assert client.extract(Person, "?") == ADA
    else:
        assert "needs an AsyncClient" in str(failure_of(client))


def test_a_renewal_blocks_no_loop_and_outlives_the_call_that_began_it():
    begun, released, issuer = threading.Event(), threading.Event(), Issuer()

    def fetch():
        begun.set()
        return released.wait(20) and issuer()

    async def main(url):
        async with holdform.AsyncClient("openai/m", base_url=url, api_key=fetch) as client:
            first, second = (asyncio.create_task(client.extract(Person, "?")) for _ in range(2))
            await asyncio.to_thread(begun.wait)
            first.cancel()
            await asyncio.sleep(0)
            released.set()
            return await second

    with Provider(accepting(token(1))) as provider:
        assert (asyncio.run(main(provider.url)), issuer.issued) == (ADA, 1)


def test_a_renewal_that_ends_with_its_loop_is_taken_up_on_the_next():
    delays = [60, 0]

    async def fetch():
        await asyncio.sleep(delays.pop(0))
        return token(1)

    async def leave_early(client):
        call = asyncio.create_task(client.extract(Person, "?"))
        await asyncio.to_thread(wait_for, lambda: len(delays) == 1)
        assert not call.done()

    async def ask(client):
        async with client:
            return await client.extract(Person, "?")

    with Provider(accepting(token(1))) as provider:
        client = holdform.AsyncClient("openai/m", base_url=provider.url, api_key=fetch)
        asyncio.run(leave_early(client))
        assert asyncio.run(ask(client)) == ADA


def test_a_forked_child_does_not_wait_for_its_parents_renewal():
    script = """
        import threading
        parent, begun = os.getpid(), threading.Event()
        def fetch():
            begun.set()
            return "t0k-child" if os.getpid() != parent else time.sleep(50)
        client = holdform.Client("openai/m", base_url=sys.argv[1], api_key=fetch)
        threading.Thread(target=client.extract, args=(Person, "?"), daemon=True).start()
        begun.wait()
        if os.fork() == 0:
            os._exit(client.extract(Person, "?") != ADA)
        assert os.wait()[1] == 0
    """
    with Provider(accepting("t0k-child")) as provider:
        run_script(script, provider.url)


def test_a_dry_run_asks_for_no_key(serve):
    issuer = Issuer()
    client, _ = serve(Answer(GOOD), api_key=issuer)
    assert client.dry_run(Person, "?")["headers"]["Authorization"] == "[redacted]"
    assert issuer.issued == 0


def test_two_sources_or_an_unknown_one_are_refused():
    with pytest.raises(ValueError, match="api_key cannot go with key_command"):
        holdform.Client("openai/m", api_key="k", key_command="c")
    with pytest.raises(TypeError, match="credentials takes those of"):
        holdform.Client("openai/m", credentials="k")


class Entra:
    def get_token(self, *scopes):
        assert scopes == ("https://cognitiveservices.azure.com/.default",)
        return AccessToken(token(1), int(time.time()) + 3600)


class Google(google.auth.credentials.Credentials):
    def __init__(self):
        super().__init__()
        self._quota_project_id, self._issuer = "billed", Issuer()

    def refresh(self, request):
        self.token = self._issuer()


def test_azure_takes_a_token_and_a_key_in_different_headers(serve):
    client, provider = serve(Answer(GOOD), model="azure/m")
    own_key, web_token = "0a1b2c3d" * 4, "eyJhbGciOiJub25lIn0.e30.x"
    client.extract(Person, "?", credentials=Entra())
    client.extract(Person, "?", api_key=web_token)
    client.extract(Person, "?", api_key=own_key)
    client.extract(Person, "?", api_key=lambda: own_key)
    sent = [(r.headers.get("authorization"), r.headers.get("api-key")) for r in provider.requests]
    tokens = [(f"Bearer {token(1)}", None), (f"Bearer {web_token}", None)]
    assert sent == [*tokens, (None, own_key), (None, own_key)]


def test_google_credentials_are_refreshed_and_name_their_quota_project(serve, monkeypatch):
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "p")
    client, provider = serve(accepting(token(2)), model="vertex/gemini-m", credentials=Google())
    assert client.extract(Person, "?") == ADA
    assert provider.requests[1].headers["x-goog-user-project"] == "billed"


@pytest.fixture
def first_request(monkeypatch):
    """Puts a fake in the place of each library's chain, and only then lets the chains be asked."""
    keys = botocore.credentials.Credentials("AKIDMADEUP", "made-up")
    monkeypatch.setattr(botocore.session.Session, "get_credentials", lambda _: keys)
    monkeypatch.setattr(google.auth, "default", lambda scopes: (Google(), "p"))
    entra = contextlib.nullcontext(Entra())
    monkeypatch.setattr(azure.identity, "DefaultAzureCredential", lambda: entra)
    monkeypatch.delenv("HOLDFORM_DEFAULT_CREDENTIALS")
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    monkeypatch.setenv("GOOGLE_CLOUD_PROJECT", "p")

    def send(model, **options):
        seen = []
        transport = httpx.MockTransport(lambda each: seen.append(each) or httpx.Response(422))
        with httpx.Client(transport=transport) as http:
            failure_of(holdform.Client(model, http_client=http, **options))
        return seen[0]

    return send


@pytest.mark.parametrize(
    ("model", "base_url", "start"),
    [
        ("bedrock/m", None, "AWS4-HMAC-SHA256 Credential=AKIDMADEUP/"),
        ("vertex/gemini-m", None, f"Bearer {token(1)}"),
        ("azure/m", "https://made-up.openai.azure.com", f"Bearer {token(1)}"),
    ],
)
def test_default_credentials_go_only_to_their_own_cloud(first_request, model, base_url, start):
    assert first_request(model, base_url=base_url).headers["authorization"].startswith(start)
    assert "authorization" not in first_request(model, base_url="https://gateway.test").headers


def test_the_default_credentials_can_be_turned_off(first_request, monkeypatch):
    monkeypatch.setenv("HOLDFORM_DEFAULT_CREDENTIALS", "0")
    with pytest.raises(ValueError, match="no key for bedrock/m: set AWS_BEARER_TOKEN_BEDROCK"):
        first_request("bedrock/m")
    monkeypatch.setenv("GOOGLE_API_KEY", KEY)
    assert first_request("vertex/gemini-m").headers["x-goog-api-key"] == KEY
