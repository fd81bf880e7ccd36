"""The bookkeeping of `extract_many`, whether threads or tasks do the calls."""

from __future__ import annotations

import collections
import contextlib
import copy
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator
from typing import Any

from holdform import _core
from holdform._client import forks
from holdform._client.call import Call, Job
from holdform._client.inputs import Input, Inputs
from holdform._client.output import UNUSABLE_INPUT, Output
from holdform._client.progress import Progress
from holdform._client.prompt import refuse_as_first_of_many
from holdform._client.results import Results, logger
from holdform._client.stored import Stored
from holdform._extraction import Extraction, InputError, ProviderError

OnResult = Callable[[int, "Extraction[Any] | Exception"], object]
Ending = Call | Stored | Exception


class Batch:
    def __init__(
        self,
        job: Job,
        inputs: Inputs,
        on_result: OnResult | None,
        output: Output | None,
        progress: bool,
    ) -> None:
        if not isinstance(progress, bool):
            raise TypeError(f"progress takes a bool, not {type(progress).__name__}")
        self._output = output
        self._wants_progress = progress
        self._progress: Progress | None = None
        self._inputs = inputs
        self.concurrency = job.settings.concurrency
        self.process = forks.process()
        self._job = job
        self._on_result = on_result
        self._results: list[Any] = []
        self.untold: collections.deque[tuple[int, Ending]] = collections.deque()
        """Prompts that have ended, and that `on_result` has not seen."""
        self._outage = _core.OutageWatch(self.concurrency)
        self._halt: ProviderError | OSError | None = None
        self._input_fault: Exception | None = None

    def close(self) -> None:
        if forks.process() != self.process:
            return
        if self._output is not None:
            self._output.close()
        if self._progress is not None:
            self._progress.close()

    def numbered(self) -> Iterator[tuple[int, Input]]:
        """With an output, all are read first, so that it is checked before anything is paid for."""
        rows: Iterable[tuple[int, Input]] = self._read()
        if self._output is not None:
            rows = [(index, self._output.expect(index, given)) for index, given in rows]
        self._open()
        yield from rows

    async def numbered_async(self) -> AsyncGenerator[tuple[int, Input], None]:
        async with contextlib.aclosing(self._read_async()) as rows:
            if self._output is None:
                self._open()
                async for row in rows:
                    yield row
                return
            read = [(index, self._output.expect(index, given)) async for index, given in rows]
        self._open()
        for row in read:
            yield row

    def _read(self) -> Iterator[tuple[int, Input]]:
        """A fault of the input is put off until the calls in flight have ended."""
        try:
            for given in self._inputs.rows():
                yield self._reserve(), given
        except Exception as error:
            self._input_fault = error

    async def _read_async(self) -> AsyncGenerator[tuple[int, Input], None]:
        try:
            async for given in self._inputs.rows_async():
                yield self._reserve(), given
        except Exception as error:
            self._input_fault = error

    def _reserve(self) -> int:
        self._results.append(None)
        return len(self._results) - 1

    def _open(self) -> None:
        total = self._inputs.count
        if self._output is not None:
            self._output.resume()
            total = len(self._results)
        if self._wants_progress:
            self._progress = Progress(total)

    def begin(self, index: int, given: Input) -> Ending:
        """Reads the prompt at once, since the input may change it to make the next one."""
        forks.require_process(self.process)
        if index == 0:
            refuse_as_first_of_many(given.prompt)
        try:
            if self._output is not None and (stored := self._output.stored(index, given)):
                return stored
        except Exception as error:
            return error
        if self._halt is not None:
            return copy.copy(self._halt)
        try:
            if self._output is not None:
                return self._output.call(index, given)
            return Call(self._job, given, index)
        except UNUSABLE_INPUT as error:
            return error

    def end(self, index: int, ending: Ending) -> None:
        """For any thread. The output is written at once, and does not wait for `on_result`."""
        try:
            if self._output is not None and isinstance(ending, Call):
                self._output.write(ending)
        except OSError as error:
            logger.error("cannot write the result of prompt %d: %s", index, error)
            self._halt = self._halt or OSError(f"not sent, as results cannot be written: {error}")
        finally:
            self.untold.append((index, ending))

    def tell_next(self) -> object:
        """Stores the result of the first in `untold`, and returns what `on_result` does."""
        index, ending = self.untold[0]
        try:
            result = ending if isinstance(ending, Exception) else self._store(index, ending)
        except Exception as error:
            result = error
        if isinstance(result, Exception):
            self._results[index] = result
        # Only now, so that an interrupt leaves it to be told while the batch stops.
        del self.untold[0]
        if self._progress is not None:
            failed, resumed = isinstance(result, Exception), isinstance(ending, Stored)
            self._progress.count(failed=failed, resumed=resumed)
        return None if self._on_result is None or result is None else self._on_result(index, result)

    def _store(self, index: int, ending: Call | Stored) -> Extraction[Any] | Exception | None:
        """An Extraction takes time to make, so it is None where nobody would see it."""
        results = ending.results if isinstance(ending, Call) else ending
        failure = results.failure()
        if isinstance(results, Results):
            halt = results.reason_to_halt(self._outage_for(index, failure))
            self._halt = self._halt or halt
        if failure is not None:
            return failure
        self._results[index] = results.value()
        return None if self._on_result is None else results.extraction()

    def _outage_for(self, index: int, failure: Exception | None) -> _core.OutageWatch:
        """Prompts that always fail come in a row when a batch resumes, and must not block it."""
        is_error = isinstance(failure, ProviderError)
        if is_error and self._output is not None and self._output.failed_before(index):
            return _core.OutageWatch(self.concurrency)
        return self._outage

    def results(self) -> list[Any]:
        if self._input_fault is not None:
            message = f"reading prompt {len(self._results)} failed: {self._input_fault!r}"
            raise InputError(message, self._results) from self._input_fault
        return self._results
