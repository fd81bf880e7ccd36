"""The bookkeeping of `extract_many`, whether threads or tasks do the calls."""

from __future__ import annotations

import collections
from collections.abc import AsyncGenerator, Callable, Iterator
from dataclasses import replace
from typing import Any

from holdform import _core
from holdform._client import forks
from holdform._client.call import Call, Job
from holdform._client.inputs import Input, Inputs
from holdform._client.prompt import refuse_as_first_of_many
from holdform._client.results import Results
from holdform._extraction import Extraction, InputError, ProviderError

OnResult = Callable[[int, "Extraction[Any] | Exception"], object]


class Batch:
    def __init__(self, job: Job, inputs: Inputs, on_result: OnResult | None) -> None:
        self._inputs = inputs
        self.concurrency = job.settings.concurrency
        self.process = forks.process()
        self._job = job
        self._on_result = on_result
        self._results: list[Any] = []
        self.untold: collections.deque[tuple[int, Call | Exception]] = collections.deque()
        """Prompts that have ended, and that `on_result` has not seen. Any thread may add one."""
        self._outage = _core.OutageWatch(self.concurrency)
        self._halt: ProviderError | None = None
        self._input_fault: Exception | None = None

    def _reserve(self) -> int:
        self._results.append(None)
        return len(self._results) - 1

    def numbered(self) -> Iterator[tuple[int, Input]]:
        """A fault of the input is put off until the calls in flight have ended."""
        try:
            for given in self._inputs.rows():
                yield self._reserve(), given
        except Exception as error:
            self._input_fault = error

    async def numbered_async(self) -> AsyncGenerator[tuple[int, Input], None]:
        try:
            async for given in self._inputs.rows_async():
                yield self._reserve(), given
        except Exception as error:
            self._input_fault = error

    def begin(self, index: int, given: Input) -> Call | Exception:
        """Reads the prompt at once, since the input may change it to make the next one."""
        forks.require_process(self.process)
        if index == 0:
            refuse_as_first_of_many(given.prompt)
        if self._halt is not None:
            return replace(self._halt)
        try:
            return Call(self._job, given, index)
        except (TypeError, ValueError, OSError, ImportError) as error:
            return error

    def tell_next(self) -> object:
        """Stores the result of the first in `untold`, and returns what `on_result` does."""
        index, ending = self.untold[0]
        try:
            result = self._store(index, ending.results) if isinstance(ending, Call) else ending
        except Exception as error:
            result = error
        if isinstance(result, Exception):
            self._results[index] = result
        # Only now, so that an interrupt leaves it to be told while the batch stops.
        del self.untold[0]
        return None if self._on_result is None or result is None else self._on_result(index, result)

    def _store(self, index: int, results: Results) -> Extraction[Any] | Exception | None:
        """An Extraction takes time to make, so it is None where nobody would see it."""
        halt = results.reason_to_halt(self._outage)
        self._halt = self._halt or halt
        if (failure := results.failure()) is not None:
            return failure
        self._results[index] = results.value()
        return None if self._on_result is None else results.extraction()

    def results(self) -> list[Any]:
        if self._input_fault is not None:
            message = f"reading prompt {len(self._results)} failed: {self._input_fault!r}"
            raise InputError(message, self._results) from self._input_fault
        return self._results
