"""One prompt's way through the engine, as steps that either client can take.

A prompt takes one exchange with a model, and one more for each second opinion and each part of its
source. A client asks `next_turn` for work whenever it has a connection to spare, and takes the
`steps` of each turn, on any thread. The engine decides all else.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import os
import threading
from collections.abc import Awaitable, Callable, Generator, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from holdform import _core
from holdform._client import forks, tracing
from holdform._client.in_process import InProcess
from holdform._client.inputs import Input, source_to_send
from holdform._client.journal import Journal
from holdform._client.prompt import messages_json
from holdform._client.renewal import Headers
from holdform._client.results import Results, logger
from holdform._client.settings import Settings
from holdform._client.total import RunningTotal
from holdform._client.transfer import Transfer
from holdform._extraction import Partial
from holdform._json import loads

T = TypeVar("T")


class Job(NamedTuple):
    """What the prompts of one call have in common."""

    plan: _core.Plan
    judges: tuple[object, ...]
    settings: Settings
    runtime: _core.Runtime
    total: RunningTotal
    journal: Journal | None = None
    is_scripted: bool = False
    """For holdform.testing: waits take no time, and the transport is told more of a request."""


class Resumption(NamedTuple):
    """How the journal lets a later run of a batch go on with a prompt."""

    earlier_lines: Sequence[str] = ()
    asked: str = ""
    """The member by which that run knows this one's lines."""
    ended: str = ""
    """The same, once the prompt has ended."""


class Call:
    def __init__(
        self, job: Job, given: Input, index: int | None = None, resumption: Resumption | None = None
    ) -> None:
        self._resumption = resumption or Resumption()
        self.settings = settings = job.settings
        self.process = forks.process()
        self.gives_partials = False
        self._job = job
        source = None if given.source is ... else source_to_send(given.source)
        self._task = _core.Task(
            job.plan,
            job.judges,
            settings.context if given.context is ... else given.context,
            messages_json(given.prompt, settings.system),
            None if source is None else source._indexed,
            "" if index is None else str(index),
            settings.labels,
            self._resumption.earlier_lines,
            # Not from `random`: a program that seeds it would repeat the journal's run ids.
            int.from_bytes(os.urandom(8), "big"),
        )
        self.exchanges = self._task.size()
        self.results = Results(self._task, index, None if source is None else source.text)
        # The GIL would not do, since a validator may give it up while the engine is at work.
        self._lock = threading.RLock()
        self._has_raised = False
        self._is_closed = False
        self._recorded = self._told = 0
        self._spans = None
        if tracing.is_set_up():
            from holdform._client.spans import Spans

            self._spans = Spans(self._task, self.results, settings, index)

    def first_request(self) -> dict[str, Any]:
        request: dict[str, Any] = loads(self._task.first_request())
        self._log_notices()
        return request

    @property
    def has_result(self) -> bool:
        """Whether it came to its own end, though it may have been stopped just then."""
        with self._lock:
            return not self._has_raised and self._task.has_result()

    def consult(self, question: Callable[[_core.EngineTask], T]) -> T | None:
        """For whatever else reads the task. None once a validator has raised."""
        return self._advance(question, self._task.engine())

    def next_turn(self) -> int | None:
        """The number of a new turn. After None, there may be more once a turn has ended."""
        if self._spans is not None:
            self._advance(self._spans.begin)
        return self._advance(self._task.next)

    def steps(self, turn: int) -> Generator[Transfer | float | Awaitable[object], None, None]:
        """Yields a transfer to perform, seconds to wait, or what an `async` hook returned.

        However the turn ends, all answers that have arrived are kept once this is closed.
        """
        try:
            action = self._advance(self._task.first_action, turn)
            while True:
                yield from self.news()
                if action is None:
                    return
                if isinstance(action, float):
                    if self._job.is_scripted:
                        self._advance(self._task.skip, action)
                    else:
                        yield action
                    action = self._advance(self._task.wake, turn)
                    continue
                reply = self._transfer(turn, *action)
                del action  # It holds the key, and debuggers print the locals of a traceback.
                self._prepare(turn, reply)
                try:
                    if (yield from reply.authorise()):
                        yield reply
                except GeneratorExit:
                    self._keep_if_whole(turn, reply)
                    raise
                if self._spans is not None:
                    self._advance(self._spans.receive, turn, reply)
                action = self._advance(
                    self._task.receive,
                    turn,
                    reply.status,
                    reply.headers,
                    reply.body,
                    reply.fault,
                    reply.transient,
                )
        finally:
            self.end_turn(turn)

    def end_turn(self, turn: int) -> None:
        """If the turn has not come to its own end, this stops the call."""
        self._wind_up(self._task.end_turn, turn)

    def news(self) -> Iterator[Awaitable[object]]:
        """Tells the journal, the log and then the hook of what has happened since the last time."""
        forks.require_process(self.process)
        hook = self.settings.on_attempt
        with self._lock:
            self._record()
            self._log_notices()
            answers = range(self._told, self._task.answers())
            self._told = answers.stop
            attempts = self.results.attempts(answers) if hook else ()
        for attempt in attempts:
            if hook and inspect.isawaitable(returned := hook(attempt)):
                yield returned

    def close(self) -> None:
        """Nothing more is sent, and an answer that waits for its opinions goes to the journal."""
        self._wind_up(self._stop)

    def take_partial(self, turn: int) -> Partial | None:
        """The answer in the transfer that is under way, if it is wanted and has grown."""
        if not self.gives_partials:
            return None
        attempt, text = self._advance(self._task.take_partial, turn) or (0, "")
        return Partial(attempt, text) if text else None

    def _advance(self, move: Callable[..., T], *arguments: object) -> T | None:
        """None once a validator has raised, after which the engine may only be stopped."""
        forks.require_process(self.process)
        with self._lock:
            if self._has_raised:
                return None
            try:
                return move(*arguments)
            except BaseException:
                self._has_raised = True
                raise

    def _wind_up(self, move: Callable[..., None], *arguments: object) -> None:
        if forks.process() != self.process:
            return
        with self._lock:
            move(*arguments)
            self._record()
            # Only now is the model known that served each. A thread that is late may add more.
            if self._is_closed:
                self._job.total.add(self._task.take_charges())
                if self._spans is not None:
                    self._spans.end()

    def _stop(self) -> None:
        self._is_closed = True
        self._task.stop()

    def _prepare(self, turn: int, transfer: Transfer) -> None:
        if self._spans is not None:
            self._advance(self._spans.send, turn, transfer)
        if self._job.is_scripted:
            transfer.extensions["write"] = functools.partial(self._advance, self._task.write, turn)
            transfer.extensions["judges"] = self._job.judges
            transfer.extensions["feedbacks"] = self._advance(self._task.feedbacks, turn) or []

    def _keep_if_whole(self, turn: int, reply: Transfer) -> None:
        """A call may be stopped between the last byte of a reply and the end of its transfer."""
        task = self._task
        # A validator's exception must not take the place of the one that stops the call.
        with contextlib.suppress(Exception):
            if reply.status:
                self._advance(task.listen, turn, reply.status, reply.headers, reply.body)
            if self._advance(task.has_whole_reply, turn):
                self._advance(task.receive, turn, 0, [], bytearray(), "", True)

    def _transfer(
        self, turn: int, url: str, shown: str, headers: Headers | _core.Unauthorised, body: bytes
    ) -> Transfer:
        settings = self.settings
        listen = functools.partial(self._advance, self._task.listen, turn)
        if not url.startswith(_core.IN_PROCESS_SCHEME):
            return Transfer(url, shown, headers, body, settings, listen)
        with self._lock:
            schema = self._task.schema(turn)
        start = functools.partial(self._job.runtime.start, schema, url, body, settings.timeout)
        return InProcess(start, settings, listen)

    def _log_notices(self) -> None:
        for message in self._task.take_notices():
            logger.warning("%s", message)

    def _record(self) -> None:
        self._write_journal()
        if self._spans is not None:
            self._spans.end_answered()

    def _write_journal(self) -> None:
        """A journal that can no longer be written must not cost the value."""
        if self._job.journal is None:
            return
        while self._recorded < self._task.answers():
            try:
                file = self._job.journal.file()
            except OSError as error:
                self._recorded += 1
                logger.error("cannot write the journal: %s", error)
                continue
            # A validator that has raised on an answer might do so in every later run.
            has_ended = self._has_raised or (self.has_result and self._task.error() is None)
            member = self._resumption.ended if has_ended else self._resumption.asked
            # Counted first, so that an interrupt cannot have the line written twice.
            self._recorded += 1
            if (fault := self._task.record(self._recorded - 1, file, member)) is not None:
                logger.error("%s", fault)
