"""`extract_many`, and stopping a call part-way."""

import asyncio
import contextlib
import json
import os
import random
import signal
import socket
import stat
import threading
import time

import pytest

import holdform
from tests.python.client.common import (
    ADA,
    BAD,
    GOOD,
    Person,
    aged,
    busy,
    error,
    lines_of,
    wait_for,
)
from tests.support.loopback import Answer, HangUp, Provider, in_turn


def test_results_keep_their_order_and_the_input_is_read_as_needed(serve, tmp_path):
    chance, ended = random.Random(1), []

    def prompts():
        for number in range(60):
            assert number - len(ended) < 5
            yield str(number)

    client, provider = serve(lambda request: aged(request, 0.02 + chance.random() / 20))
    people = client.extract_many(
        Person,
        prompts(),
        concurrency=5,
        journal=tmp_path / "calls.jsonl",
        on_result=lambda index, result: ended.append((index, result.attempts[0].index)),
    )
    assert [person.age for person in people] == list(range(60))
    assert ended != sorted(ended) == [(n, n) for n in range(60)]
    assert 1 < provider.most_in_flight <= provider.connections <= 5
    for line in lines_of(tmp_path / "calls.jsonl"):
        assert json.loads(line["response"])["age"] == line["id"]


def test_a_failure_of_any_kind_takes_only_its_own_place(serve):
    def hook(attempt):
        if attempt.index == 4:
            raise KeyError

    replies = {"bad": Answer(BAD), "long": error(400), "ok": Answer(GOOD)}
    client, _ = serve(lambda request: replies[request.prompt], on_attempt=hook)
    results = client.extract_many(Person, ["ok", "bad", "long", None, "ok", "ok"])
    kinds = [Person, holdform.Invalid, holdform.ProviderError, TypeError, KeyError, Person]
    assert [type(result) for result in results] == kinds


def test_a_bad_key_stops_the_calls(serve):
    client, provider = serve(Answer(GOOD), error(401))
    first, *rest = client.extract_many(Person, ["?"] * 50, concurrency=1)
    assert (first, [failure.kind for failure in rest]) == (ADA, ["bad_key"] * 49)
    assert len(provider.requests) == 2


@pytest.mark.parametrize("outage", [HangUp(), error(500)])
def test_a_provider_that_is_down_stops_the_calls(serve, outage):
    client, provider = serve(Answer(GOOD), outage, max_transport_retries=0)
    told = []
    first, *rest = client.extract_many(
        Person, ["?"] * 300, concurrency=1, on_result=lambda index, _: told.append(index)
    )
    assert (first, [failure.kind for failure in rest]) == (ADA, ["unavailable"] * 299)
    assert "50 prompts in a row got no answer" in str(rest[-1])
    assert (len(provider.requests), told) == (51, list(range(300)))
    provider.reply = in_turn(Answer(GOOD))
    assert client.extract_many(Person, ["?"]) == [ADA]


@pytest.mark.parametrize(("status", "in_a_row"), [(500, 49), (400, 60)])
def test_scattered_errors_and_prompts_at_fault_do_not_stop_the_calls(serve, status, in_a_row):
    replies = {"bad": error(status), "ok": Answer(GOOD)}
    client, _ = serve(lambda request: replies[request.prompt], max_transport_retries=0)
    results = client.extract_many(Person, (["bad"] * in_a_row + ["ok"]) * 2, concurrency=1)
    assert results.count(ADA) == 2


def test_an_input_that_breaks_loses_no_result(serve):
    def prompts():
        yield from "12"
        raise OSError("the disk is gone")

    client, _ = serve(lambda request: aged(request, 0.05))
    with pytest.raises(holdform.InputError, match="prompt 2 .*the disk is gone") as raised:
        client.extract_many(Person, prompts())
    assert [person.age for person in raised.value.results] == [1, 2]


def test_one_text_is_not_taken_for_many_letters(serve):
    client, provider = serve(Answer(GOOD))
    with pytest.raises(TypeError, match="many prompts"):
        client.extract_many(Person, "Who?")
    with pytest.raises(ValueError, match="concurrency"):
        client.extract_many(Person, ["Who?"], concurrency=0)
    assert (client.extract_many(Person, []), provider.requests) == ([], [])


def test_an_async_client_takes_an_async_input_and_hook():
    ended = []

    async def prompts():
        for number in "123":
            yield number

    async def note(index, _):
        ended.append(index)

    async def main(url):
        async with holdform.AsyncClient("openai/m", base_url=url) as client:
            return await client.extract_many(Person, prompts(), on_result=note)

    with Provider(aged) as provider:
        assert [person.age for person in asyncio.run(main(provider.url))] == [1, 2, 3]
    assert sorted(ended) == [0, 1, 2]


def connections_to(provider):
    count = 0
    for descriptor in os.listdir("/dev/fd"):
        with contextlib.suppress(OSError):
            if not stat.S_ISSOCK(os.fstat(int(descriptor)).st_mode):
                continue
            with socket.fromfd(int(descriptor), socket.AF_INET, socket.SOCK_STREAM) as copy:
                peer = copy.getpeername()
            count += bool(peer) and provider.url.endswith(f":{peer[1]}")
    return count


# After each, a call has nothing to do for a minute.
STALLS = pytest.mark.parametrize(
    "stall",
    [Answer(GOOD, delay=60), Answer(GOOD, mishap="stall"), busy(60_000)],
    ids=["waiting", "reading", "backing off"],
)
MANY = pytest.mark.parametrize("many", [False, True], ids=["one", "many"])


def ask(client, many):
    return client.extract_many(Person, ["?"] * 100) if many else client.extract(Person, "?")


@STALLS
@MANY
def test_ctrl_c_leaves_nothing_behind(stall, many, uncollected):
    def interrupt():
        wait_for(lambda: provider.requests)
        time.sleep(0.2)
        assert connections_to(provider) > 0
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    with Provider(in_turn(stall)) as provider:
        threads, began = set(threading.enumerate()), time.monotonic()
        with holdform.Client("openai/m", base_url=provider.url) as client:
            (interrupter := threading.Thread(target=interrupt)).start()
            with pytest.raises(KeyboardInterrupt):
                ask(client, many)
            interrupter.join()
            assert set(threading.enumerate()) == threads
        assert connections_to(provider) == 0
    signal.signal(signal.SIGINT, usual)
    assert time.monotonic() - began < 20
    assert len(provider.requests) <= 4


@STALLS
@MANY
def test_cancelling_leaves_nothing_behind(stall, many, uncollected):
    async def main():
        async with holdform.AsyncClient("openai/m", base_url=provider.url) as client:
            task = asyncio.create_task(ask(client, many))
            await asyncio.to_thread(wait_for, lambda: provider.requests)
            await asyncio.sleep(0.2)
            assert connections_to(provider) > 0
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            assert asyncio.all_tasks() == {asyncio.current_task()}
        assert connections_to(provider) == 0

    with Provider(in_turn(stall)) as provider:
        asyncio.run(main())
    assert len(provider.requests) <= 4


def test_a_client_works_on_after_a_batch_was_stopped(serve):
    def stop(*_):
        raise LookupError

    client, _ = serve(lambda request: aged(request, 60 * (request.prompt == "0")))
    with pytest.raises(LookupError):
        client.extract_many(Person, ["0", "0", "1"], on_result=stop)
    people = client.extract_many(Person, ["1", "2", "3"], max_transport_retries=0)
    assert [person.age for person in people] == [1, 2, 3]
