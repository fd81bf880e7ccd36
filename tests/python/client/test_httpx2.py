"""The HTTP clients that the providers' SDKs make are held to the same limits as httpx's."""

import gzip
import logging

import httpx2
import openai
import pytest

import holdform
from tests.python.client.common import ADA, GOOD, Person, busy, certified, run_script
from tests.support.loopback import KEY, Answer, Endless, HangUp, Provider, Raw


@pytest.fixture
def borrowing(serve):
    def start(*replies, http=None, **options):
        make = openai.DefaultAsyncHttpxClient if serve.is_async else openai.DefaultHttpxClient
        return serve(*replies, http_client=make(**http or {}), **options)

    return start


def failure_of(client, **options):
    with pytest.raises(holdform.ProviderError) as raised:
        client.extract(Person, "?", **options)
    return str(raised.value)


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("fault", [busy(), HangUp(), Answer(GOOD, mishap="drop")])
def test_a_passing_fault_is_retried(borrowing, fault, stream):
    client, provider = borrowing(fault, Answer(GOOD), stream=stream)
    assert client.extract(Person, "?") == ADA
    assert len(provider.requests) == 2


@pytest.mark.parametrize(
    ("reply", "options", "words"),
    [
        (Answer(GOOD, mishap="stall"), {"idle_timeout": 0.1}, "nothing arrived for 0.1 s"),
        (Endless(b"", b"HTTP/1.1 102 Processing\r\n\r\n"), {"timeout": 0.3}, "over 0.3 s"),
        (
            Raw(200, gzip.compress(b" " * 5000), {"content-encoding": "gzip"}),
            {"max_reply_bytes": 4096},
            "over the limit of 4096 bytes",
        ),
        (Raw(307, b"", {"location": "/elsewhere"}), {}, "a redirect is never followed"),
    ],
)
def test_the_limits_hold(borrowing, reply, options, words):
    client, provider = borrowing(Answer(GOOD), reply, max_transport_retries=0)
    assert client.extract(Person, "?") == ADA
    assert words in failure_of(client, **options)
    assert len(provider.requests) == 2


def test_its_own_time_out_counts_unless_it_is_the_default(borrowing):
    options = {"max_transport_retries": 0}
    client, _ = borrowing(Answer(GOOD, delay=60), http={"timeout": 0.1}, **options)
    assert "nothing arrived for 0.1 s" in failure_of(client)
    seen = []
    transport = httpx2.MockTransport(lambda each: seen.append(each) or httpx2.Response(422))
    with httpx2.Client(transport=transport) as http:
        failure_of(holdform.Client("openai/m", http_client=http))
    assert seen[0].extensions["timeout"]["read"] == 600


def test_an_untrusted_certificate_is_not_retried(borrowing, tmp_path, caplog):
    client, _ = borrowing(Answer(GOOD), tls=certified(tmp_path))
    assert "CERTIFICATE_VERIFY_FAILED" in failure_of(client)
    assert "retry" not in caplog.text


def test_its_log_shows_no_key(borrowing, caplog):
    client, provider = borrowing(Answer(GOOD))
    with caplog.at_level(logging.INFO, "httpx2"):
        client.extract(Person, "?", base_url=f"{provider.url}?key={KEY}")
    assert "key=[redacted]" in caplog.text
    assert KEY not in caplog.text


def test_a_forked_child_makes_its_own_connection():
    script = """
        import httpx2
        client = holdform.Client("openai/m", base_url=sys.argv[1], http_client=httpx2.Client())
        assert client.extract(Person, "?") == ADA
        if os.fork() == 0:
            os._exit(client.extract(Person, "?") != ADA)
        assert os.wait()[1] == 0
        assert client.extract(Person, "?") == ADA
    """
    with Provider(lambda _: Answer(GOOD)) as provider:
        run_script(script, provider.url)
    assert provider.connections == 2
