"""The client for code that blocks."""

from __future__ import annotations

import contextlib
import contextvars
import inspect
import os
import queue
import threading
import time
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, overload

import httpx

from holdform._client import forks
from holdform._client.batch import Batch, OnResult
from holdform._client.call import BaseClient, Call, Untyped, logger
from holdform._client.connections import Brake, Connections, Pieces, Stopped
from holdform._client.in_process import InProcess
from holdform._client.prompt import Prompt
from holdform._client.settings import Options
from holdform._client.transfer import Connecting, Transfer
from holdform._extraction import Extraction, Partial
from holdform._schema import Schema

if TYPE_CHECKING:
    from typing_extensions import Self, TypeForm, Unpack

T = TypeVar("T")

_SECONDS_TO_STOP = 2.0
# An interrupt goes unseen while the engine waits for a model in this process.
_SECONDS_TO_NOTICE = 0.05


def _refuse_awaitable(returned: object) -> None:
    if inspect.iscoroutine(returned):
        returned.close()
        raise TypeError("a hook that is `async` needs an AsyncClient")


class Client(BaseClient):
    """Asks a model until its answer holds. Threads may share one.

    with holdform.Client("anthropic/MODEL") as client:
        invoice = client.extract(Invoice, "...")
    """

    def __init__(
        self,
        model: str,
        *,
        http_client: httpx.Client | None = None,
        ca_file: str | os.PathLike[str] | None = None,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(model, options, http_client, httpx.Client, ca_file)
        self._connections = Connections(http_client, Connecting(ca_file))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the connections, but not those of an `http_client`, and unloads any model."""
        self._closed = True
        self._connections.close()
        self._runtime.close()

    @overload
    def extract(self, shape: Untyped, prompt: Prompt, **options: Unpack[Options]) -> Any: ...
    @overload
    def extract(
        self, shape: type[T] | Schema[T], prompt: Prompt, **options: Unpack[Options]
    ) -> T: ...
    @overload
    def extract(self, shape: TypeForm[T], prompt: Prompt, **options: Unpack[Options]) -> T: ...
    def extract(self, shape: Any, prompt: Prompt, **options: Unpack[Options]) -> Any:
        """Returns the value, or raises Refused, Truncated, Invalid or ProviderError."""
        return self._drive(Call(self._job(shape, options), prompt), Brake()).value()

    @overload
    def extract_detailed(
        self, shape: Untyped, prompt: Prompt, **options: Unpack[Options]
    ) -> Extraction[Any]: ...
    @overload
    def extract_detailed(
        self, shape: type[T] | Schema[T], prompt: Prompt, **options: Unpack[Options]
    ) -> Extraction[T]: ...
    @overload
    def extract_detailed(
        self, shape: TypeForm[T], prompt: Prompt, **options: Unpack[Options]
    ) -> Extraction[T]: ...
    def extract_detailed(
        self, shape: Any, prompt: Prompt, **options: Unpack[Options]
    ) -> Extraction[Any]:
        """As `extract`, with the attempts and usage beside the value."""
        return self._drive(Call(self._job(shape, options), prompt), Brake()).extraction()

    @overload
    def stream(
        self, shape: Untyped, prompt: Prompt, **options: Unpack[Options]
    ) -> Generator[Partial | Any, None, None]: ...
    @overload
    def stream(
        self, shape: type[T] | Schema[T], prompt: Prompt, **options: Unpack[Options]
    ) -> Generator[Partial | T, None, None]: ...
    @overload
    def stream(
        self, shape: TypeForm[T], prompt: Prompt, **options: Unpack[Options]
    ) -> Generator[Partial | T, None, None]: ...
    def stream(
        self, shape: Any, prompt: Prompt, **options: Unpack[Options]
    ) -> Generator[Any, None, None]:
        """As `extract`, but yields a Partial as the answer grows, and at last the value."""
        return self._stream(self._streamed_call(shape, prompt, options))

    @overload
    def extract_many(
        self,
        shape: Untyped,
        prompts: Iterable[Prompt],
        *,
        concurrency: int = 4,
        on_result: OnResult | None = None,
        **options: Unpack[Options],
    ) -> list[Any]: ...
    @overload
    def extract_many(
        self,
        shape: type[T] | Schema[T],
        prompts: Iterable[Prompt],
        *,
        concurrency: int = 4,
        on_result: OnResult | None = None,
        **options: Unpack[Options],
    ) -> list[T | Exception]: ...
    @overload
    def extract_many(
        self,
        shape: TypeForm[T],
        prompts: Iterable[Prompt],
        *,
        concurrency: int = 4,
        on_result: OnResult | None = None,
        **options: Unpack[Options],
    ) -> list[T | Exception]: ...
    def extract_many(
        self,
        shape: Any,
        prompts: Iterable[Prompt],
        *,
        concurrency: int = 4,
        on_result: OnResult | None = None,
        **options: Unpack[Options],
    ) -> list[Any]:
        """For each prompt, in order, its value or the exception that `extract` would raise."""
        batch = Batch(self._job(shape, options), prompts, concurrency, on_result)
        crew = _Crew(self, batch)
        try:
            for index, prompt in batch.numbered():
                crew.start(index, prompt)
                crew.settle_down_to(concurrency - 1)
            crew.settle_down_to(0)
        finally:
            crew.stop()
        return batch.results()

    def _stream(self, call: Call) -> Generator[Any, None, None]:
        with contextlib.closing(self._work(call, Brake())) as pieces:
            for _ in pieces:
                if partial := call.take_partial():
                    yield partial
        yield call.value()

    def _drive(self, call: Call, brake: Brake) -> Call:
        with contextlib.closing(self._work(call, brake)) as pieces:
            for _ in pieces:
                pass
        return call

    def _work(self, call: Call, brake: Brake) -> Pieces:
        with contextlib.closing(call.steps()) as steps:
            for step in steps:
                if isinstance(step, InProcess):
                    with contextlib.closing(step.pieces(_SECONDS_TO_NOTICE)) as pieces:
                        for _ in pieces:
                            brake.check()
                            yield
                elif isinstance(step, Transfer):
                    yield from self._connections.perform(step, brake)
                elif isinstance(step, float):
                    brake.sleep(step)
                else:
                    _refuse_awaitable(step)


class _Crew:
    """A thread for each call in flight. Prompts are read, and results told, by the caller's."""

    def __init__(self, client: Client, batch: Batch) -> None:
        self._client = client
        self._batch = batch
        self._brake = Brake()
        self._threads: list[threading.Thread] = []
        self._in_flight = 0
        self._begun: queue.SimpleQueue[tuple[int, Call] | None] = queue.SimpleQueue()
        # One item for each that joins `untold`, or an exception that must end the batch.
        self._ended: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def start(self, index: int, prompt: Prompt) -> None:
        call = self._batch.begin(index, prompt)
        self._in_flight += 1
        if isinstance(call, Exception):
            self._end(index, call)
            return
        self._begun.put((index, call))
        if len(self._threads) < self._in_flight:
            # A daemon, since a transfer on the user's own httpx client cannot be cut off.
            run = contextvars.copy_context().run
            thread = threading.Thread(target=run, args=(self._work,), name="holdform", daemon=True)
            self._threads.append(thread)
            thread.start()

    def _work(self) -> None:
        for index, call in iter(self._begun.get, None):
            try:
                self._end(index, self._client._drive(call, self._brake))
            except Stopped:
                if call.is_finished:
                    self._end(index, call)
                return
            except Exception as error:
                self._end(index, error)
            except BaseException as error:
                self._ended.put(error)

    def _end(self, index: int, ending: Call | Exception) -> None:
        self._batch.untold.append((index, ending))
        self._ended.put(None)

    def settle_down_to(self, in_flight: int) -> None:
        while self._in_flight > in_flight or not self._ended.empty():
            forks.require_process(self._batch.process)
            if (error := self._ended.get()) is not None:
                raise error
            self._in_flight -= 1
            _refuse_awaitable(self._batch.tell_next())

    def stop(self) -> None:
        if forks.process() != self._batch.process:
            return
        self._brake.pull()
        for _ in self._threads:
            self._begun.put(None)
        # Before the wait as well, which a second Ctrl-C may cut short.
        self._tell_the_rest()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for thread in self._threads:
            if thread.is_alive():
                thread.join(max(0, deadline - time.monotonic()))
        self._tell_the_rest()

    def _tell_the_rest(self) -> None:
        for _ in range(len(self._batch.untold)):
            try:
                _refuse_awaitable(self._batch.tell_next())
            except Exception as error:
                logger.error("on_result failed while the batch stopped: %r", error)
