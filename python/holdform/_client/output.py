"""The file in which `extract_many` keeps its results, and from which it resumes."""

from __future__ import annotations

import contextlib
import os
import time
import weakref
from collections.abc import Iterator, Mapping
from typing import Any

from holdform import _core
from holdform._client import forks
from holdform._client.call import Call, Job, Resumption
from holdform._client.inputs import Input, source_to_send
from holdform._client.prompt import messages_json, refuse_as_first_of_many
from holdform._client.results import logger
from holdform._client.stored import Stored
from holdform._schema import Schema

UNUSABLE_INPUT = (TypeError, ValueError, OSError, ImportError)
"""What a prompt or a source raises if it cannot be sent."""

_SECONDS_BETWEEN_SYNCS = 1.0


def _snapshot(prompt: Any) -> Any:
    """The input may change a prompt to make the next one, and an iterator can be read only once."""
    if isinstance(prompt, Mapping):
        return {key: _snapshot(value) for key, value in prompt.items()}
    return list(map(_snapshot, prompt)) if isinstance(prompt, list | tuple | Iterator) else prompt


@contextlib.contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except RuntimeError as fault:
        raise OSError(str(fault)) from None


class Output:
    """It is told of every prompt, then resumed, and then written to, by any thread."""

    def __init__(self, path: str | os.PathLike[str], job: Job, shape: object) -> None:
        self._path = os.fsdecode(os.path.abspath(path))
        self._job = job
        formats, draft = shape._reading[:2] if isinstance(shape, Schema) else (True, "2020-12")
        self._file = _core.Output(self._path, job.plan, formats, draft)
        self._expected: set[int] = set()
        self._is_open = False
        self._synced = time.monotonic()

    def expect(self, index: int, given: Input) -> Input:
        """Returns the input to keep until its turn, which is also when any fault in it is told."""
        if index == 0:
            refuse_as_first_of_many(given.prompt)
        with contextlib.suppress(*UNUSABLE_INPUT):
            given = given._replace(prompt=_snapshot(given.prompt))
            source = None if given.source is ... else source_to_send(given.source)._indexed
            messages = messages_json(given.prompt, self._job.settings.system)
            self._file.expect(str(index), messages, source)
            self._expected.add(index)
        return given

    def resume(self) -> None:
        """Locks the file. Raises OSError, or ValueError if it is not this batch's to write."""
        # Whoever removed the output wants new answers.
        has_history = os.path.exists(self._path)
        # Python's error says more than the engine's. It stays open meanwhile, or a pipe would end.
        with open(self._path, "ab"), forks.lock:
            journal, named = self._job.journal, self._job.settings.journal
            if named is not None and os.path.samefile(named, self._path):
                raise ValueError(f"{self._path} cannot be both the output and the journal")
            damaged = self._file.resume(journal.file() if journal and has_history else None)
            self._is_open = True
            _open.add(self)
        if damaged:
            message = "%s: a power cut left zeros in %d of its lines, which are asked for again"
            logger.warning(message, self._path, damaged)

    def stored(self, index: int, given: Input) -> Stored | None:
        """The result of an earlier run. Raises what the class's validators do."""
        if (line := self._file.take_stored(str(index))) is None:
            return None
        context = self._job.settings.context if given.context is ... else given.context
        rebuilt = self._file.rebuild(line, self._job.judges, context)
        has_class = self._job.judges[0] is not None
        return Stored(f"id {index} of {self._path}", line, rebuilt, has_class, given.source)

    def call(self, index: int, given: Input) -> Call:
        """It goes on from any answers that an earlier run left in the journal."""
        name, resumption = str(index), None
        if self._job.journal is not None and index in self._expected:
            asked, ended = self._file.asked(name, False), self._file.asked(name, True)
            resumption = Resumption(self._file.take_earlier_lines(name), asked, ended)
        call = Call(self._job, given, index, resumption)
        # A file that a prompt names is read twice, and may have changed in between.
        call.consult(self._file.require_expected)
        return call

    def failed_before(self, index: int) -> bool:
        return self._file.failed_before(str(index))

    def write(self, call: Call) -> None:
        """Raises OSError. A thread that outlives the batch writes nothing."""
        if call.has_result:
            call.consult(self._write)

    def _write(self, task: _core.EngineTask) -> None:
        with forks.lock, _as_os_error():
            if not self._is_open:
                return
            self._file.write(task)
            if time.monotonic() - self._synced >= _SECONDS_BETWEEN_SYNCS:
                self._synced = time.monotonic()
                self._file.sync()

    def close(self) -> None:
        with forks.lock:
            was_open, self._is_open = self._is_open, False
            try:
                if was_open:
                    with _as_os_error():
                        self._file.sync()
            except OSError as fault:
                logger.error("%s", fault)
            finally:
                self._file.close()


_open: weakref.WeakSet[Output] = weakref.WeakSet()


@forks.in_each_child
def _close_inherited() -> None:
    """A child, such as a worker of a pool, would hold the lock for as long as it lives."""
    for output in _open:
        output.close()
