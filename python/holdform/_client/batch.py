"""The bookkeeping of `extract_many`, whether threads or tasks do the calls."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterable, Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from holdform._client.call import Call, Job
from holdform._client.prompt import Prompt
from holdform._client.settings import check_number
from holdform._extraction import Extraction, InputError, ProviderError, Usage

OnResult = Callable[[int, "Extraction[Any] | Exception"], object]


class Batch:
    def __init__(
        self, job: Job, prompts: object, concurrency: int, on_result: OnResult | None
    ) -> None:
        check_number("concurrency", concurrency)
        is_many = isinstance(prompts, Iterable | AsyncIterable)
        if not is_many or isinstance(prompts, str | bytes | Mapping):
            raise TypeError(f"extract_many takes many prompts, not one {type(prompts).__name__}")
        self._job = job
        self._on_result = on_result
        self._results: list[Any] = []
        self._halt: ProviderError | None = None
        self._input_fault: Exception | None = None

    def _reserve(self) -> int:
        self._results.append(None)
        return len(self._results) - 1

    def numbered(self, prompts: Iterable[Prompt]) -> Iterator[tuple[int, Prompt]]:
        """A fault of the input is put off until the calls in flight have ended."""
        try:
            for prompt in prompts:
                yield self._reserve(), prompt
        except Exception as error:
            self._input_fault = error

    async def numbered_async(
        self, prompts: Iterable[Prompt] | AsyncIterable[Prompt]
    ) -> AsyncGenerator[tuple[int, Prompt], None]:
        if not isinstance(prompts, AsyncIterable):
            for pair in self.numbered(prompts):
                yield pair
            return
        try:
            async for prompt in prompts:
                yield self._reserve(), prompt
        except Exception as error:
            self._input_fault = error

    def begin(self, index: int, prompt: Prompt) -> Call | Exception:
        """Reads the prompt at once, since the input may change it to make the next one."""
        if self._halt is not None:
            return replace(self._halt, attempts=(), usage=Usage())
        try:
            return Call(self._job, prompt, index)
        except (TypeError, ValueError, OSError) as error:
            return error

    def settle(self, index: int, ending: Call | Exception) -> object:
        """Stores how a prompt ended, and returns what `on_result` does."""
        if isinstance(ending, Call) and (failure := ending.failure()) is not None:
            if isinstance(failure, ProviderError) and ending.ends_run:
                self._halt = failure
            ending = failure
        self._results[index] = ending.value() if isinstance(ending, Call) else ending
        if self._on_result is None:
            return None
        return self._on_result(index, ending.extraction() if isinstance(ending, Call) else ending)

    def results(self) -> list[Any]:
        if self._input_fault is not None:
            message = f"reading prompt {len(self._results)} failed: {self._input_fault!r}"
            raise InputError(message, self._results) from self._input_fault
        return self._results
