"""The client for asyncio."""

from __future__ import annotations

import asyncio
import contextlib
import inspect
import os
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, overload

import httpx

from holdform._client import forks
from holdform._client.batch import Batch, OnResult
from holdform._client.call import BaseClient, Call, Untyped, logger
from holdform._client.in_process import InProcess
from holdform._client.prompt import Prompt
from holdform._client.settings import Options
from holdform._client.transfer import (
    FAULTS,
    MOST_IDLE_CONNECTIONS,
    Connecting,
    Transfer,
    watch_client,
    watch_new_stream,
)
from holdform._extraction import Extraction, Partial
from holdform._schema import Schema

if TYPE_CHECKING:
    from typing_extensions import Self, TypeForm, Unpack

T = TypeVar("T")

# A model in this process has its own thread, so the loop only looks for what it has written.
_SECONDS_BETWEEN_LOOKS = 0.02
# An `async` on_result may wait for a task that was cancelled together with the batch.
_SECONDS_TO_TELL = 10.0

Prompts = Iterable[Prompt] | AsyncIterable[Prompt]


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
    except FAULTS as error:
        transfer.take_fault(error)


class AsyncClient(BaseClient):
    """A Client whose calls are awaited. Its hooks may be `async`."""

    def __init__(
        self,
        model: str,
        *,
        http_client: httpx.AsyncClient | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(model, options, http_client, httpx.AsyncClient, ca_file)
        self._borrowed = http_client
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
    async def extract(self, shape: Untyped, prompt: Prompt, **options: Unpack[Options]) -> Any: ...
    @overload
    async def extract(
        self, shape: type[T] | Schema[T], prompt: Prompt, **options: Unpack[Options]
    ) -> T: ...
    @overload
    async def extract(
        self, shape: TypeForm[T], prompt: Prompt, **options: Unpack[Options]
    ) -> T: ...
    async def extract(self, shape: Any, prompt: Prompt, **options: Unpack[Options]) -> Any:
        """Returns the value, or raises Refused, Truncated, Invalid or ProviderError."""
        return (await self._drive(Call(self._job(shape, options), prompt))).value()

    @overload
    async def extract_detailed(
        self, shape: Untyped, prompt: Prompt, **options: Unpack[Options]
    ) -> Extraction[Any]: ...
    @overload
    async def extract_detailed(
        self, shape: type[T] | Schema[T], prompt: Prompt, **options: Unpack[Options]
    ) -> Extraction[T]: ...
    @overload
    async def extract_detailed(
        self, shape: TypeForm[T], prompt: Prompt, **options: Unpack[Options]
    ) -> Extraction[T]: ...
    async def extract_detailed(
        self, shape: Any, prompt: Prompt, **options: Unpack[Options]
    ) -> Extraction[Any]:
        """As `extract`, with the attempts and usage beside the value."""
        return (await self._drive(Call(self._job(shape, options), prompt))).extraction()

    @overload
    def stream(
        self, shape: Untyped, prompt: Prompt, **options: Unpack[Options]
    ) -> AsyncGenerator[Partial | Any, None]: ...
    @overload
    def stream(
        self, shape: type[T] | Schema[T], prompt: Prompt, **options: Unpack[Options]
    ) -> AsyncGenerator[Partial | T, None]: ...
    @overload
    def stream(
        self, shape: TypeForm[T], prompt: Prompt, **options: Unpack[Options]
    ) -> AsyncGenerator[Partial | T, None]: ...
    def stream(
        self, shape: Any, prompt: Prompt, **options: Unpack[Options]
    ) -> AsyncGenerator[Any, None]:
        """As `extract`, but yields a Partial as the answer grows, and at last the value."""
        return self._stream(self._streamed_call(shape, prompt, options))

    @overload
    async def extract_many(
        self,
        shape: Untyped,
        prompts: Prompts,
        *,
        concurrency: int = 4,
        on_result: OnResult | None = None,
        **options: Unpack[Options],
    ) -> list[Any]: ...
    @overload
    async def extract_many(
        self,
        shape: type[T] | Schema[T],
        prompts: Prompts,
        *,
        concurrency: int = 4,
        on_result: OnResult | None = None,
        **options: Unpack[Options],
    ) -> list[T | Exception]: ...
    @overload
    async def extract_many(
        self,
        shape: TypeForm[T],
        prompts: Prompts,
        *,
        concurrency: int = 4,
        on_result: OnResult | None = None,
        **options: Unpack[Options],
    ) -> list[T | Exception]: ...
    async def extract_many(
        self,
        shape: Any,
        prompts: Prompts,
        *,
        concurrency: int = 4,
        on_result: OnResult | None = None,
        **options: Unpack[Options],
    ) -> list[Any]:
        """For each prompt, in order, its value or the exception that `extract` would raise."""
        batch = Batch(self._job(shape, options), prompts, concurrency, on_result)
        crew = _Crew(self, batch)
        try:
            async with contextlib.aclosing(batch.numbered_async()) as numbered:
                async for index, prompt in numbered:
                    crew.start(index, prompt)
                    await crew.settle_down_to(concurrency - 1)
            await crew.settle_down_to(0)
        finally:
            await crew.stop()
        return batch.results()

    async def _stream(self, call: Call) -> AsyncGenerator[Any, None]:
        async with contextlib.aclosing(self._work(call)) as pieces:
            async for _ in pieces:
                if partial := call.take_partial():
                    yield partial
        yield call.value()

    async def _drive(self, call: Call) -> Call:
        async for _ in self._work(call):
            pass
        return call

    async def _work(self, call: Call) -> AsyncGenerator[None, None]:
        with contextlib.closing(call.steps()) as steps:
            for step in steps:
                if isinstance(step, InProcess):
                    with contextlib.closing(step.pieces(0)) as looks:
                        for _ in looks:
                            yield
                            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
                elif isinstance(step, Transfer):
                    async with (
                        self._connection() as http,
                        contextlib.aclosing(_perform(step, http)) as pieces,
                    ):
                        async for _ in pieces:
                            yield
                elif isinstance(step, float):
                    await asyncio.sleep(step)
                else:
                    await step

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
        self._telling: set[int] = set()
        self._ended: asyncio.Queue[asyncio.Task[None]] = asyncio.Queue()

    def start(self, index: int, prompt: Prompt) -> None:
        task = asyncio.create_task(self._work(index, self._batch.begin(index, prompt)))
        task.add_done_callback(self._ended.put_nowait)
        self._tasks[task] = index

    async def _work(self, index: int, ending: Call | Exception) -> None:
        if isinstance(ending, Call):
            call = ending
            try:
                await self._client._drive(call)
            except asyncio.CancelledError:
                if not call.is_finished:
                    raise
            except Exception as error:
                ending = error
        forks.require_process(self._batch.process)
        self._telling.add(index)
        self._batch.untold.append((index, ending))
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
