"""The client for asyncio."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import inspect
import os
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast, overload

import httpx

from holdform._client import forks
from holdform._client.base import BaseClient, Untyped
from holdform._client.batch import Batch, Ending, OnResult
from holdform._client.call import Call
from holdform._client.http_libraries import AsyncHttpClient
from holdform._client.in_process import InProcess
from holdform._client.inputs import Input, Inputs
from holdform._client.items import Items, Look, list_schema, partials_of
from holdform._client.output import Output
from holdform._client.prompt import Part, Prompt
from holdform._client.results import logger
from holdform._client.settings import Options, OptionsWithSource
from holdform._client.tasks import Partials, one_by_one, take_turns
from holdform._client.transfer import (
    MOST_IDLE_CONNECTIONS,
    Connecting,
    Transfer,
    faults,
    watch_client,
    watch_new_stream,
)
from holdform._evidence import SourceLike
from holdform._extraction import Extraction, Partial
from holdform._schema import Schema

if TYPE_CHECKING:
    from typing_extensions import Self, TypeForm, Unpack

T = TypeVar("T")

# A model in this process has its own thread, so the loop only looks for what it has written.
_SECONDS_BETWEEN_LOOKS = 0.02
# An `async` on_result may wait for a task that was cancelled together with the batch.
_SECONDS_TO_TELL = 10.0

Prompts = Iterable[Prompt] | AsyncIterable[Prompt] | Part
Sources = SourceLike | Iterable[SourceLike] | AsyncIterable[SourceLike]
Contexts = Iterable[object] | AsyncIterable[object]


async def _trace(event: str, details: dict[str, Any]) -> None:
    watch_new_stream(event, details)


async def _perform(transfer: Transfer, http: httpx.AsyncClient) -> AsyncGenerator[None, None]:
    """Pauses after each piece of the reply. Closing it closes the connection."""
    try:
        request = transfer.request(http)
        request.extensions["trace"] = _trace
        with transfer.in_time():
            reply = await http.send(request, stream=True, follow_redirects=False)
        async with contextlib.aclosing(reply):
            transfer.take_head(reply)
            pieces = reply.aiter_bytes()
            while True:
                with transfer.in_time():
                    piece = await anext(pieces, None)
                if piece is None or not transfer.take_body(piece):
                    break
                yield
    except faults() as error:
        transfer.take_fault(error)


class AsyncClient(BaseClient):
    """A Client whose calls are awaited. Its hooks may be `async`."""

    def __init__(
        self,
        model: str,
        *,
        http_client: AsyncHttpClient | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(model, options, http_client, httpx.AsyncClient, ca_file)
        self._borrowed = cast(httpx.AsyncClient | None, http_client)
        self._connecting = Connecting(ca_file)
        # A connection works only on the loop that made it.
        self._idle: dict[asyncio.AbstractEventLoop, list[httpx.AsyncClient]] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Closes the connections, but not those of an `http_client`, and unloads any model."""
        self._closed = True
        self._runtime.close()
        idle = self._idle_here()
        while idle:
            await idle.pop().aclose()

    @overload
    async def extract(
        self, shape: Untyped, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Any: ...
    @overload
    async def extract(
        self,
        shape: type[T] | Schema[T],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> T: ...
    @overload
    async def extract(
        self, shape: TypeForm[T], prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> T: ...
    async def extract(
        self, shape: Any, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Any:
        """Returns the value, or raises Refused, Truncated, Invalid, NotFound or ProviderError."""
        return (await self._finish(self._call(shape, prompt, options))).results.value()

    @overload
    async def extract_detailed(
        self, shape: Untyped, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Extraction[Any]: ...
    @overload
    async def extract_detailed(
        self,
        shape: type[T] | Schema[T],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> Extraction[T]: ...
    @overload
    async def extract_detailed(
        self, shape: TypeForm[T], prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Extraction[T]: ...
    async def extract_detailed(
        self, shape: Any, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Extraction[Any]:
        """As `extract`, with the evidence, attempts and usage beside the value."""
        return (await self._finish(self._call(shape, prompt, options))).results.extraction()

    @overload
    def stream(
        self, shape: Untyped, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> AsyncGenerator[Partial | Any, None]: ...
    @overload
    def stream(
        self,
        shape: type[T] | Schema[T],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> AsyncGenerator[Partial | T, None]: ...
    @overload
    def stream(
        self, shape: TypeForm[T], prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> AsyncGenerator[Partial | T, None]: ...
    def stream(
        self, shape: Any, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> AsyncGenerator[Any, None]:
        """As `extract`, but yields a Partial as the answer grows, and at last the value."""
        return self._stream(self._streamed_call(shape, prompt, options))

    @overload
    def stream_items(
        self, shape: Untyped, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> AsyncGenerator[Any, None]: ...
    @overload
    def stream_items(
        self,
        shape: type[list[T]] | Schema[list[T]],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> AsyncGenerator[T, None]: ...
    @overload
    def stream_items(
        self,
        shape: type[T] | Schema[T],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> AsyncGenerator[T, None]: ...
    @overload
    def stream_items(
        self,
        shape: TypeForm[list[T]],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> AsyncGenerator[T, None]: ...
    @overload
    def stream_items(
        self, shape: TypeForm[T], prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> AsyncGenerator[T, None]: ...
    def stream_items(
        self, shape: Any, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> AsyncGenerator[Any, None]:
        """Asks for a list of `shape`, and yields each item, validated, as the model closes it.

        No item comes twice. If the loop ends without an exception, the items are those of the final
        list. It raises as `extract` does, or Retracted if a retry changed an item that was yielded.
        """
        schema = list_schema(shape)
        call = self._streamed_call(schema, prompt, options)
        return self._stream_items(call, Items(schema, call))

    @overload
    async def extract_many(
        self,
        shape: Untyped,
        prompts: Prompts | None = None,
        *,
        source: Sources | None = None,
        contexts: Contexts | None = None,
        on_result: OnResult | None = None,
        output: str | os.PathLike[str] | None = None,
        progress: bool = False,
        **options: Unpack[Options],
    ) -> list[Any]: ...
    @overload
    async def extract_many(
        self,
        shape: type[T] | Schema[T],
        prompts: Prompts | None = None,
        *,
        source: Sources | None = None,
        contexts: Contexts | None = None,
        on_result: OnResult | None = None,
        output: str | os.PathLike[str] | None = None,
        progress: bool = False,
        **options: Unpack[Options],
    ) -> list[T | Exception]: ...
    @overload
    async def extract_many(
        self,
        shape: TypeForm[T],
        prompts: Prompts | None = None,
        *,
        source: Sources | None = None,
        contexts: Contexts | None = None,
        on_result: OnResult | None = None,
        output: str | os.PathLike[str] | None = None,
        progress: bool = False,
        **options: Unpack[Options],
    ) -> list[T | Exception]: ...
    async def extract_many(
        self,
        shape: Any,
        prompts: Prompts | None = None,
        *,
        source: Sources | None = None,
        contexts: Contexts | None = None,
        on_result: OnResult | None = None,
        output: str | os.PathLike[str] | None = None,
        progress: bool = False,
        **options: Unpack[Options],
    ) -> list[Any]:
        """For each prompt, in order, its value or the exception that `extract` would raise.

        `source` is one for all prompts, or one for each, and `contexts` has one for each. With a
        source for each, `prompts` may be left out, or be one text for all.

        Each result is written to the file `output` as it ends, and the same call again asks only
        for what the file lacks. `progress` draws a bar on standard error.
        """
        job = self._job(shape, options, has_source=source is not None)
        file = None if output is None else Output(output, job, shape)
        batch = Batch(job, Inputs(prompts, source, contexts), on_result, file, progress)
        crew = _Crew(self, batch)
        try:
            async with contextlib.aclosing(batch.numbered_async()) as numbered:
                async for index, given in numbered:
                    crew.start(index, given)
                    await crew.settle_down_to(batch.concurrency - 1)
            await crew.settle_down_to(0)
        finally:
            with contextlib.closing(batch):
                await crew.stop()
        return batch.results()

    async def _stream(self, call: Call) -> AsyncGenerator[Any, None]:
        async with contextlib.aclosing(
            self._work(call, look=functools.partial(partials_of, call))
        ) as partials:
            async for partial in partials:
                yield partial
        yield call.results.value()

    async def _stream_items(self, call: Call, items: Items) -> AsyncGenerator[Any, None]:
        async with contextlib.aclosing(self._work(call, look=items.closed)) as closed:
            async for item in closed:
                yield item
        for item in items.rest():
            yield item

    async def _finish(self, call: Call, slots: asyncio.Semaphore | None = None) -> Call:
        async for _ in self._work(call, slots):
            pass
        return call

    async def _work(
        self, call: Call, slots: asyncio.Semaphore | None = None, look: Look | None = None
    ) -> Partials:
        """`slots` are those of the call's batch. A turn takes one."""
        slots = slots or asyncio.Semaphore(call.settings.concurrency)
        with contextlib.closing(call):
            take = functools.partial(self._take, call, look)
            turns = take_turns(call, take, slots) if call.exchanges > 1 else one_by_one(call, take)
            async with slots, contextlib.aclosing(turns):
                async for partial in turns:
                    yield partial
            for returned in call.news():
                await returned

    async def _take(self, call: Call, look: Look | None, turn: int) -> Partials:
        with contextlib.closing(call.steps(turn)) as steps:
            for step in steps:
                if isinstance(step, Transfer):
                    async with contextlib.aclosing(self._pieces(step)) as pieces:
                        async for _ in pieces:
                            for seen in look(turn) if look else ():
                                yield seen
                elif isinstance(step, float):
                    await asyncio.sleep(step)
                else:
                    await step

    async def _pieces(self, transfer: Transfer) -> AsyncGenerator[None, None]:
        if isinstance(transfer, InProcess):
            with contextlib.closing(transfer.pieces(0)) as looks:
                for _ in looks:
                    yield
                    await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
            return
        async with (
            self._connection() as http,
            contextlib.aclosing(_perform(transfer, http)) as pieces,
        ):
            async for _ in pieces:
                yield

    @contextlib.asynccontextmanager
    async def _connection(self) -> AsyncIterator[httpx.AsyncClient]:
        if self._borrowed is not None:
            watch_client(self._borrowed)
            yield self._borrowed
            return
        idle = self._idle_here()
        http = idle.pop() if idle else self._connect()
        reusable = False
        try:
            yield http
            reusable = not self._closed and len(idle) < MOST_IDLE_CONNECTIONS
        finally:
            if reusable:
                idle.append(http)
            else:
                await http.aclose()

    def _connect(self) -> httpx.AsyncClient:
        with forks.lock:
            http = httpx.AsyncClient(**self._connecting.arguments())
        forks.guard_client(http)
        return http

    def _idle_here(self) -> list[httpx.AsyncClient]:
        loop = asyncio.get_running_loop()
        with forks.lock:
            if loop not in self._idle:
                self._idle = {
                    each: idle for each, idle in self._idle.items() if not each.is_closed()
                }
            return self._idle.setdefault(loop, [])


class _Crew:
    """A task for each call in flight, which also tells its result."""

    def __init__(self, client: AsyncClient, batch: Batch) -> None:
        self._client = client
        self._batch = batch
        self._tasks: dict[asyncio.Task[None], int] = {}
        self._slots = asyncio.Semaphore(batch.concurrency)
        self._telling: set[int] = set()
        self._ended: asyncio.Queue[asyncio.Task[None]] = asyncio.Queue()

    def start(self, index: int, given: Input) -> None:
        task = asyncio.create_task(self._work(index, self._batch.begin(index, given)))
        task.add_done_callback(self._ended.put_nowait)
        self._tasks[task] = index

    async def _work(self, index: int, ending: Ending) -> None:
        if isinstance(ending, Call):
            call = ending
            try:
                await self._client._finish(call, self._slots)
            except asyncio.CancelledError:
                if not call.has_result:
                    raise
            except Exception as error:
                ending = error
        forks.require_process(self._batch.process)
        self._telling.add(index)
        self._batch.end(index, ending)
        if inspect.isawaitable(returned := self._batch.tell_next()):
            await returned

    async def settle_down_to(self, in_flight: int) -> None:
        while len(self._tasks) > in_flight or not self._ended.empty():
            task = await self._ended.get()
            self._telling.discard(self._tasks.pop(task))
            task.result()

    async def stop(self) -> None:
        if not self._tasks or forks.process() != self._batch.process:
            return
        for task, index in self._tasks.items():
            if index not in self._telling:
                task.cancel()
        try:
            await asyncio.wait(self._tasks, timeout=_SECONDS_TO_TELL)
        finally:
            for task in self._tasks:
                task.cancel()
            for error in await asyncio.gather(*self._tasks, return_exceptions=True):
                if isinstance(error, Exception):
                    logger.error("on_result failed while the batch stopped: %r", error)
