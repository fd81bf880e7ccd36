"""An answer that has arrived reaches the journal and `on_result`, whatever ends its call."""

import asyncio
import json

import httpx
import pydantic
import pytest

import holdform
from tests.python.client.common import (
    ADA,
    BAD,
    GOOD,
    Person,
    aged,
    httpx_client,
    lines_of,
    run_script,
    wait_for,
)
from tests.support.loopback import Answer, HangUp, Provider, chat


class Halt(BaseException):
    """Like KeyboardInterrupt, which pytest and asyncio would take as meant for them."""


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "calls.jsonl"


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("fault", [KeyError, Halt])
def test_an_answer_over_which_a_validator_raises(serve, journal, fault, stream):
    class Fragile(Person):
        @pydantic.field_validator("age")
        @classmethod
        def look_up(cls, age):
            raise fault

    client, provider = serve(Answer("No."), Answer(GOOD), journal=journal, stream=stream)
    with pytest.raises(fault):
        client.extract(Fragile, "?")
    first, last = lines_of(journal)
    assert (last["attempt"], last["response"], last["outcome"]) == (2, GOOD, "error")
    assert (last["run_id"], last["usage"]) == (first["run_id"], first["usage"])
    assert len(provider.requests) == 2
    assert holdform.analyze(journal, Person).to_dict()["total"]["outcomes"]["valid"] == 1


def test_an_answer_over_which_a_hook_raises(serve, journal):
    client, _ = serve(Answer(BAD), journal=journal, on_attempt=lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        client.extract(Person, "?")
    assert [line["response"] for line in lines_of(journal)] == [BAD]


@pytest.mark.parametrize(("missing", "kept"), [(0, [GOOD]), (1, [])])
def test_a_reply_whose_call_is_stopped_as_it_ends(serve, journal, missing, kept):
    body = json.dumps(chat(Answer(GOOD), None)[0]).encode()

    class Stopping(httpx.SyncByteStream, httpx.AsyncByteStream):
        def __iter__(self):
            yield body[: len(body) - missing]
            raise Halt

        async def __aiter__(self):
            for piece in self:
                yield piece

    transport = httpx.MockTransport(lambda _: httpx.Response(200, stream=Stopping()))
    http = httpx_client(serve, transport=transport)
    client, _ = serve(HangUp(), http_client=http, journal=journal)
    with pytest.raises(Halt):
        client.extract(Person, "?")
    assert [line["response"] for line in lines_of(journal)] == kept


def test_a_whole_stream_that_is_left_early(serve, journal):
    client, _ = serve(Answer(GOOD), journal=journal)
    items = client.stream(Person, "?")
    assert isinstance(next(items), holdform.Partial)
    items.close()
    assert [line["response"] for line in lines_of(journal)] == [GOOD]


@pytest.mark.parametrize("client", ["holdform.Client", "Blocking"])
def test_answers_that_arrive_when_no_descriptor_is_left(client, journal):
    script = f"""
    import resource
    client = {client}("openai/m", base_url=sys.argv[1], journal=sys.argv[2])
    client.extract(Person, "0")
    resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))
    prompts = map(str, range(1, 41))
    for result in client.extract_many(Person, prompts, concurrency=40, max_transport_retries=0):
        print(result)
    """
    with Provider(lambda request: aged(request, 0.5)) as provider:
        ended = run_script(script, provider.url, journal)
    assert "too many open files" in ended.stdout.lower()
    assert len(lines_of(journal)) == len(provider.requests) == ended.stdout.count("Ada") + 1


def test_a_journal_can_be_rotated_during_a_batch(serve, journal):
    older = journal.with_suffix(".1")
    client, _ = serve(aged, journal=journal)
    client.extract_many(
        Person, ["0", "1"], concurrency=1, on_result=lambda index, _: index or journal.rename(older)
    )
    assert [[line["id"] for line in lines_of(path)] for path in (older, journal)] == [[0], [1]]


@pytest.mark.parametrize(
    ("where", "fault"),
    [("on_result", KeyboardInterrupt), ("on_result", LookupError), ("prompts", KeyboardInterrupt)],
)
def test_finished_results_are_told_before_a_batch_stops(journal, where, fault):
    told = []

    def interrupt():
        wait_for(lambda: len(journal.read_text().splitlines()) == 4)
        raise fault

    def prompts():
        yield from "01234"
        if where == "prompts":
            interrupt()

    def on_result(index, result):
        told.append((index, result.value.age))
        if where == "on_result" and len(told) == 1:
            interrupt()

    with (
        Provider(lambda request: aged(request, 60 if request.prompt == "2" else 0.2)) as provider,
        holdform.Client("openai/m", base_url=provider.url, journal=journal) as client,
        pytest.raises(fault),
    ):
        client.extract_many(Person, prompts(), concurrency=8, on_result=on_result)
    assert sorted(told) == [(0, 0), (1, 1), (3, 3), (4, 4)]


@pytest.mark.parametrize("where", ["on_result", "on_attempt"])
def test_finished_results_are_told_before_a_task_is_cancelled(journal, where):
    waiting, told = [], []

    async def main():
        cancelled = asyncio.Event()

        async def pause(here):
            if here == where:
                waiting.append(here)
                await cancelled.wait()
                await asyncio.sleep(0.01)

        async def on_result(_, result):
            await pause("on_result")
            told.append(result.value)

        async with holdform.AsyncClient("openai/m", base_url=provider.url) as client:
            hooks = {"on_result": on_result, "on_attempt": lambda _: pause("on_attempt")}
            prompts = ["36", "0", "36"]
            task = asyncio.create_task(
                client.extract_many(Person, prompts, journal=journal, **hooks)
            )
            await asyncio.to_thread(wait_for, lambda: len(waiting) == 2)
            task.cancel()
            cancelled.set()
            with pytest.raises(asyncio.CancelledError):
                await task

    with Provider(lambda request: aged(request, 60 * (request.prompt == "0"))) as provider:
        asyncio.run(main())
    assert (told, len(lines_of(journal))) == ([ADA, ADA], 2)
