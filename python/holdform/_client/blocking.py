"""The client for code that blocks."""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import queue
import threading
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, overload

import httpx

from holdform._client import forks
from holdform._client.base import BaseClient, Untyped
from holdform._client.batch import Batch, Ending, OnResult
from holdform._client.call import Call
from holdform._client.connections import Brake, Connections, Pieces, Stopped
from holdform._client.http_libraries import HttpClient
from holdform._client.in_process import InProcess
from holdform._client.inputs import Input, Inputs
from holdform._client.items import Items, Look, list_schema, partials_of
from holdform._client.output import Output
from holdform._client.prompt import Part, Prompt
from holdform._client.results import logger
from holdform._client.settings import Options, OptionsWithSource
from holdform._client.threads import Partials, join_briefly, start_thread, take_turns
from holdform._client.transfer import Connecting, Transfer
from holdform._evidence import SourceLike
from holdform._extraction import Extraction, Partial
from holdform._schema import Schema

if TYPE_CHECKING:
    from typing_extensions import Self, TypeForm, Unpack

T = TypeVar("T")

Prompts = Iterable[Prompt] | Part
Sources = SourceLike | Iterable[SourceLike]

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
        http_client: HttpClient | None = None,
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
    def extract(
        self, shape: Untyped, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Any: ...
    @overload
    def extract(
        self,
        shape: type[T] | Schema[T],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> T: ...
    @overload
    def extract(
        self, shape: TypeForm[T], prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> T: ...
    def extract(
        self, shape: Any, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Any:
        """Returns the value, or raises Refused, Truncated, Invalid, NotFound or ProviderError."""
        return self._finish(self._call(shape, prompt, options)).results.value()

    @overload
    def extract_detailed(
        self, shape: Untyped, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Extraction[Any]: ...
    @overload
    def extract_detailed(
        self,
        shape: type[T] | Schema[T],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> Extraction[T]: ...
    @overload
    def extract_detailed(
        self, shape: TypeForm[T], prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Extraction[T]: ...
    def extract_detailed(
        self, shape: Any, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Extraction[Any]:
        """As `extract`, with the evidence, attempts and usage beside the value."""
        return self._finish(self._call(shape, prompt, options)).results.extraction()

    @overload
    def stream(
        self, shape: Untyped, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Generator[Partial | Any, None, None]: ...
    @overload
    def stream(
        self,
        shape: type[T] | Schema[T],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> Generator[Partial | T, None, None]: ...
    @overload
    def stream(
        self, shape: TypeForm[T], prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Generator[Partial | T, None, None]: ...
    def stream(
        self, shape: Any, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Generator[Any, None, None]:
        """As `extract`, but yields a Partial as the answer grows, and at last the value."""
        return self._stream(self._streamed_call(shape, prompt, options))

    @overload
    def stream_items(
        self, shape: Untyped, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Generator[Any, None, None]: ...
    @overload
    def stream_items(
        self,
        shape: type[list[T]] | Schema[list[T]],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> Generator[T, None, None]: ...
    @overload
    def stream_items(
        self,
        shape: type[T] | Schema[T],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> Generator[T, None, None]: ...
    @overload
    def stream_items(
        self,
        shape: TypeForm[list[T]],
        prompt: Prompt | None = None,
        **options: Unpack[OptionsWithSource],
    ) -> Generator[T, None, None]: ...
    @overload
    def stream_items(
        self, shape: TypeForm[T], prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Generator[T, None, None]: ...
    def stream_items(
        self, shape: Any, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> Generator[Any, None, None]:
        """Asks for a list of `shape`, and yields each item, validated, as the model closes it.

        No item comes twice. If the loop ends without an exception, the items are those of the final
        list. It raises as `extract` does, or Retracted if a retry changed an item that was yielded.
        """
        schema = list_schema(shape)
        call = self._streamed_call(schema, prompt, options)
        return self._stream_items(call, Items(schema, call))

    @overload
    def extract_many(
        self,
        shape: Untyped,
        prompts: Prompts | None = None,
        *,
        source: Sources | None = None,
        contexts: Iterable[object] | None = None,
        on_result: OnResult | None = None,
        output: str | os.PathLike[str] | None = None,
        progress: bool = False,
        **options: Unpack[Options],
    ) -> list[Any]: ...
    @overload
    def extract_many(
        self,
        shape: type[T] | Schema[T],
        prompts: Prompts | None = None,
        *,
        source: Sources | None = None,
        contexts: Iterable[object] | None = None,
        on_result: OnResult | None = None,
        output: str | os.PathLike[str] | None = None,
        progress: bool = False,
        **options: Unpack[Options],
    ) -> list[T | Exception]: ...
    @overload
    def extract_many(
        self,
        shape: TypeForm[T],
        prompts: Prompts | None = None,
        *,
        source: Sources | None = None,
        contexts: Iterable[object] | None = None,
        on_result: OnResult | None = None,
        output: str | os.PathLike[str] | None = None,
        progress: bool = False,
        **options: Unpack[Options],
    ) -> list[T | Exception]: ...
    def extract_many(
        self,
        shape: Any,
        prompts: Prompts | None = None,
        *,
        source: Sources | None = None,
        contexts: Iterable[object] | None = None,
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
            for index, given in batch.numbered():
                crew.start(index, given)
                crew.settle_down_to(batch.concurrency - 1)
            crew.settle_down_to(0)
        finally:
            with contextlib.closing(batch):
                crew.stop()
        return batch.results()

    def _stream(self, call: Call) -> Generator[Any, None, None]:
        yield from self._work(call, look=functools.partial(partials_of, call))
        yield call.results.value()

    def _stream_items(self, call: Call, items: Items) -> Generator[Any, None, None]:
        yield from self._work(call, look=items.closed)
        yield from items.rest()

    def _finish(
        self, call: Call, brake: Brake | None = None, slots: threading.Semaphore | None = None
    ) -> Call:
        for _ in self._work(call, brake, slots):
            pass
        return call

    def _work(
        self,
        call: Call,
        brake: Brake | None = None,
        slots: threading.Semaphore | None = None,
        look: Look | None = None,
    ) -> Partials:
        """`brake` and `slots` are those of the call's batch. A turn takes one slot."""
        brake = brake or Brake()
        if call.exchanges > 1:  # A semaphore is slow to make, and a lone exchange needs none.
            slots = slots or threading.Semaphore(call.settings.concurrency)
        with contextlib.closing(call), slots or contextlib.nullcontext():
            brake.check()
            if slots and call.exchanges > 1:
                yield from take_turns(call, functools.partial(self._take, call, look), brake, slots)
            while (turn := call.next_turn()) is not None:
                yield from self._take(call, look, turn, brake)
            for returned in call.news():
                _refuse_awaitable(returned)

    def _take(self, call: Call, look: Look | None, turn: int, brake: Brake) -> Partials:
        with contextlib.closing(call.steps(turn)) as steps:
            for step in steps:
                if isinstance(step, Transfer):
                    with contextlib.closing(self._pieces(step, brake)) as pieces:
                        for _ in pieces:
                            yield from look(turn) if look else ()
                elif isinstance(step, float):
                    brake.sleep(step)
                else:
                    _refuse_awaitable(step)

    def _pieces(self, transfer: Transfer, brake: Brake) -> Pieces:
        if not isinstance(transfer, InProcess):
            yield from self._connections.perform(transfer, brake)
            return
        with contextlib.closing(transfer.pieces(_SECONDS_TO_NOTICE)) as pieces:
            for _ in pieces:
                brake.check()
                yield


class _Crew:
    """A thread for each call in flight. Prompts are read, and results told, by the caller's."""

    def __init__(self, client: Client, batch: Batch) -> None:
        self._client = client
        self._batch = batch
        self._brake = Brake()
        self._slots = threading.Semaphore(batch.concurrency)
        self._threads: list[threading.Thread] = []
        self._in_flight = 0
        self._begun: queue.SimpleQueue[tuple[int, Call] | None] = queue.SimpleQueue()
        # One item for each that joins `untold`, or an exception that must end the batch.
        self._ended: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()

    def start(self, index: int, given: Input) -> None:
        call = self._batch.begin(index, given)
        self._in_flight += 1
        if not isinstance(call, Call):
            self._end(index, call)
            return
        self._begun.put((index, call))
        if len(self._threads) < self._in_flight:
            self._threads.append(start_thread(self._work))

    def _work(self) -> None:
        for index, call in iter(self._begun.get, None):
            try:
                self._end(index, self._client._finish(call, self._brake, self._slots))
            except Stopped:
                if call.has_result:
                    self._end(index, call)
                return
            except Exception as error:
                self._end(index, error)
            except BaseException as error:
                self._ended.put(error)

    def _end(self, index: int, ending: Ending) -> None:
        self._batch.end(index, ending)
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
        join_briefly(self._threads)
        self._tell_the_rest()

    def _tell_the_rest(self) -> None:
        for _ in range(len(self._batch.untold)):
            try:
                _refuse_awaitable(self._batch.tell_next())
            except Exception as error:
                logger.error("on_result failed while the batch stopped: %r", error)
