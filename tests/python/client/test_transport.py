"""Limits, faults, the user's own httpx client, and where a key must not appear."""

import gzip
import json
import logging
import pickle
import re
import time
import traceback

import httpx
import pytest

import holdform
from tests.python.client.common import (
    ADA,
    BAD,
    GOOD,
    MODELS,
    Blocking,
    Person,
    busy,
    certified,
    error,
    httpx_client,
)
from tests.support.loopback import KEY, Answer, Endless, HangUp, Provider, Raw, chat, in_turn

BODY = json.dumps(chat(Answer(GOOD), None)[0]).encode()


def failure_of(client, **options):
    with pytest.raises(holdform.ProviderError) as raised:
        client.extract(Person, "?", **options)
    return raised.value


@pytest.mark.parametrize("fault", [busy(), HangUp(), Answer(GOOD, mishap="drop")])
def test_a_passing_fault_costs_no_attempt(serve, fault, caplog):
    client, provider = serve(fault, Answer(GOOD), max_attempts=1)
    assert client.extract(Person, "?") == ADA
    assert len(provider.requests) == 2
    assert "retry 1 of 5" in caplog.text


def test_the_transport_budget_is_kept(serve):
    client, provider = serve(busy(), max_transport_retries=2)
    failure = failure_of(client)
    assert (failure.kind, failure.status, len(provider.requests)) == ("unavailable", 429, 3)


def test_a_back_off_holds_for_other_types_too(serve):
    client, _ = serve(busy(400), Answer("[]"), max_transport_retries=0, mode="prompt")
    began = time.monotonic()
    failure_of(client)
    assert client.extract(list[int], "?") == []
    assert time.monotonic() - began >= 0.39


@pytest.mark.parametrize("limit", ["idle_timeout", "timeout"])
@pytest.mark.parametrize("reply", [Answer(GOOD, mishap="stall"), Answer(GOOD, delay=60)])
def test_silence_times_out(serve, limit, reply):
    client, _ = serve(reply, max_transport_retries=0)
    assert re.search("timed out: .* 0.1 s", str(failure_of(client, **{limit: 0.1})))


def test_a_reply_that_drips_for_ever_times_out(serve):
    class Drip(httpx.SyncByteStream, httpx.AsyncByteStream):
        def __iter__(self):
            while True:
                time.sleep(0.01)
                yield b" "

        async def __aiter__(self):
            for piece in self:
                yield piece

    transport = httpx.MockTransport(lambda _: httpx.Response(200, stream=Drip()))
    client, _ = serve(HangUp(), http_client=httpx_client(serve, transport=transport))
    assert "over 0.1 s" in str(failure_of(client, timeout=0.1, max_transport_retries=0))


@pytest.mark.parametrize("connection", ["own", "tls", "borrowed", "opened by the user"])
@pytest.mark.parametrize(
    "reply",
    [
        Endless(b"", b"HTTP/1.1 102 Processing\r\n\r\n"),
        Endless(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"a"),
        Endless(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1;", b"a"),
    ],
    ids=["1xx", "headers", "chunk"],
)
def test_a_reply_that_never_gets_to_its_body_times_out(serve, reply, connection, tmp_path):
    options = {}
    if connection == "tls":
        options = {"tls": certified(tmp_path), "ca_file": tmp_path / "cert.pem"}
    elif connection != "own":
        options = {"http_client": httpx_client(serve)}
    client, provider = serve(Answer(GOOD), reply, max_transport_retries=0, **options)
    if connection == "opened by the user":
        sent = options["http_client"].post(provider.url, json={})
        if serve.is_async:
            client.loop.run_until_complete(sent)
    else:
        assert client.extract(Person, "?") == ADA
    assert "over 0.3 s" in str(failure_of(client, timeout=0.3))
    assert provider.connections == 1


def test_the_limit_of_a_call_does_not_outlast_it_on_the_users_connection():
    with Provider(in_turn(Answer(GOOD))) as provider, httpx.Client() as http:
        client = holdform.Client("openai/m", base_url=provider.url, http_client=http)
        assert client.extract(Person, "?", timeout=1) == ADA
        time.sleep(1)
        assert http.post(provider.url, json={}).is_success
        assert provider.connections == 1


@pytest.mark.parametrize(
    ("packing", "body", "words"),
    [
        ("identity", b" " * 5000, "over the limit of 4096 bytes"),
        ("gzip", gzip.compress(b" " * 5000), "over the limit of 4096 bytes"),
        ("gzip, gzip", gzip.compress(gzip.compress(BODY)), "packed as gzip, gzip"),
    ],
    ids=["plain", "packed", "packed twice"],
)
def test_an_oversized_reply_is_refused_at_once(serve, packing, body, words):
    packed = Raw(200, gzip.compress(BODY), {"content-encoding": "gzip"})
    client, provider = serve(packed, Raw(200, body, {"content-encoding": packing}))
    assert client.extract(Person, "?", max_reply_bytes=4096) == ADA
    assert words in str(failure_of(client, max_reply_bytes=4096))
    assert len(provider.requests) == 2


def test_tls_is_verified(serve, tmp_path, caplog):
    tls = certified(tmp_path)
    client, provider = serve(Answer(GOOD), tls=tls)
    assert "CERTIFICATE_VERIFY_FAILED" in str(failure_of(client))
    assert provider.requests == []
    assert "retry" not in caplog.text
    client, _ = serve(Answer(GOOD), tls=tls, ca_file=tmp_path / "cert.pem")
    assert client.extract(Person, "?") == ADA


def test_a_proxy_is_not_shown_calls_to_this_machine(serve, monkeypatch):
    with Provider(in_turn(HangUp())) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        client, _ = serve(Answer(GOOD), max_transport_retries=0)
        assert client.extract(Person, "?") == ADA
    assert proxy.connections == 0


@pytest.mark.parametrize("borrowed", [False, True])
def test_a_redirect_is_never_followed(serve, borrowed):
    with Provider(in_turn(Answer(GOOD))) as elsewhere:
        http = httpx_client(serve, follow_redirects=True) if borrowed else None
        moved = Raw(307, b"", {"location": elsewhere.url, "connection": "close"})
        client, _ = serve(moved, http_client=http)
        assert failure_of(client).status == 307
    assert elsewhere.connections == 0


@pytest.mark.parametrize(
    ("theirs", "ours", "read"),
    [
        ({}, {}, 600),
        ({}, {"stream": True}, 180),
        ({"timeout": 9}, {}, 9),
        ({"timeout": 9}, {"timeout": 3}, 3),
    ],
)
def test_the_users_httpx_client_is_used_and_left_open(serve, theirs, ours, read):
    sent = []

    def handle(request):
        sent.append(request)
        return httpx.Response(401)

    http = httpx_client(
        serve, transport=httpx.MockTransport(handle), headers={"X-A": "1"}, **theirs
    )
    client, provider = serve(Answer(GOOD), http_client=http, **ours)
    failure_of(client)
    client.close()
    assert (http.is_closed, provider.requests) == (False, [])
    assert (sent[0].headers["x-a"], sent[0].extensions["timeout"]["read"]) == ("1", read)


def test_the_parameters_of_the_users_client_join_ours(serve):
    http = httpx_client(serve, params={"team": "a"}, headers={"connection": "close"})
    client, provider = serve(Answer(GOOD), model="gemini/m", stream=True, http_client=http)
    assert client.extract(Person, "?") == ADA
    assert provider.requests[0].path.endswith("?team=a&alt=sse")


def test_a_port_out_of_range_is_not_wrapped_round(serve):
    client, provider = serve(Answer(GOOD))
    host, _, port = provider.url.rpartition(":")
    assert "no port" in str(failure_of(client, base_url=f"{host}:{int(port) + 65536}"))
    assert provider.connections == 0


def test_a_status_that_the_users_event_hook_raises_is_still_understood():
    transport = httpx.MockTransport(lambda _: httpx.Response(401))
    http = httpx.Client(
        transport=transport, event_hooks={"response": [httpx.Response.raise_for_status]}
    )
    client = holdform.Client("openai/m", base_url="http://127.0.0.1:1", http_client=http)
    assert failure_of(client).kind == "bad_key"


def test_a_closed_client_and_the_wrong_kind_of_httpx_client_are_named():
    with holdform.Client("openai/m", base_url="http://127.0.0.1:1") as client:
        pass
    with pytest.raises(RuntimeError, match="closed"):
        client.extract(Person, "?")
    with pytest.raises(TypeError, match=r"takes an httpx\.AsyncClient, not httpx\.Client"):
        holdform.AsyncClient("openai/m", http_client=httpx.Client())


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("last", [error(401, f"Bad key {KEY}"), HangUp(), Answer(f'["{KEY}"]')])
def test_a_key_appears_nowhere(serve, model, last, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    journal = tmp_path / "calls.jsonl"
    slow = error(429, f"Slow down, {KEY}", {"retry-after-ms": "1"})
    client, provider = serve(slow, Answer(BAD.replace("-1", f'"{KEY}"')), last, model=model)
    url = provider.url.replace("//", "//me:word-in-url@") + "?key=key-in-query"
    with pytest.raises(holdform.ExtractionError) as raised:
        client.extract(Person, "?", base_url=url, journal=journal, max_transport_retries=1)
    failure = raised.value
    assert (failure.__cause__, failure.__context__) == (None, None)
    assert "key-in-query" in provider.requests[0].path
    assert KEY in str(provider.requests[0].headers)
    inner = client.client if isinstance(client, Blocking) else client
    shown = [repr(inner), repr(vars(inner)), repr(failure), repr(failure.attempts), caplog.text]
    shown += [*traceback.format_exception(failure), journal.read_text(), str(pickle.dumps(failure))]
    assert [text for text in shown if KEY in text or "-in-url" in text or "-in-query" in text] == []
    with pytest.raises(TypeError, match="holds a key"):
        pickle.dumps(inner)
