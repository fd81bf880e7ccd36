"""One prompt's way through the engine's exchange, as steps that either client can take."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import inspect
import logging
import os
import types
import weakref
from collections.abc import Awaitable, Generator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Union, get_args, get_origin

from holdform import _core
from holdform._client import forks
from holdform._client.in_process import InProcess
from holdform._client.journal import Journal, journal_at
from holdform._client.prompt import Prompt, messages_json
from holdform._client.settings import Options, Settings
from holdform._client.transfer import Transfer
from holdform._extraction import (
    Attempt,
    Change,
    Extraction,
    ExtractionError,
    Invalid,
    Partial,
    ProviderError,
    Refused,
    Truncated,
    Usage,
)
from holdform._json import loads
from holdform._schema import Schema, as_schema
from holdform._verdict import Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack

Untyped = Mapping[str, Any] | str | os.PathLike[str]
"""A JSON Schema, as a dict, text or path."""

logger = logging.getLogger("holdform")

_MOST_QUOTED = 300


class Job(NamedTuple):
    """What the prompts of one call have in common."""

    plan: _core.Plan
    judges: tuple[object, ...]
    settings: Settings
    runtime: _core.Runtime
    journal: Journal | None = None


def _is_record(member: object) -> bool:
    if not isinstance(member, type) or get_origin(member) is not None:
        return False
    marks = ("__pydantic_fields__", "__required_keys__")
    return dataclasses.is_dataclass(member) or any(hasattr(member, mark) for mark in marks)


def _choices(shape: object) -> tuple[object, ...]:
    """The classes of a union, each of which can be a tool; or else the shape as a whole."""
    target = shape._target if isinstance(shape, Schema) else shape
    if get_origin(target) in (Union, types.UnionType):
        members = get_args(target)
        if all(map(_is_record, members)) and len({m.__name__ for m in members}) == len(members):
            return members
    return (shape,)


def _name_of(schema: Schema[Any]) -> str:
    """The journal's `schema`, and the name of the tool."""
    target = schema._target
    if isinstance(target, type) and get_origin(target) is None:
        return target.__name__
    return os.path.splitext(os.path.basename(getattr(target, "path", "")))[0]


class BaseClient:
    def __init__(
        self, model: str, options: Options, http_client: object, http_type: type, ca_file: object
    ) -> None:
        if not isinstance(model, str):
            raise TypeError(f'the model is named "PROVIDER/NAME", not by a {type(model).__name__}')
        if not isinstance(http_client, http_type | None):
            given = f"{type(http_client).__module__}.{type(http_client).__name__}"
            raise TypeError(f"http_client takes an httpx.{http_type.__name__}, not {given}")
        if http_client is not None and ca_file is not None:
            raise ValueError("ca_file cannot go with http_client, which has its own `verify`")
        self._settings = Settings(model, options)
        self._session = _core.Session()
        self._runtime = _core.Runtime()
        # Also at exit, when a model must not be left running.
        weakref.finalize(self, self._runtime.close)
        self._closed = False

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._settings.model!r})"

    def __reduce__(self) -> str:
        raise TypeError("a client holds a key and connections; make one in each process")

    def dry_run(self, shape: object, prompt: Prompt, **options: Unpack[Options]) -> dict[str, Any]:
        """The first request, with keys masked. It needs no key, and sends and writes nothing."""
        job = self._plan(shape, self._settings.override(options), dry_run=True)
        return Call(job, prompt).first_request()

    def _job(self, shape: object, options: Options) -> Job:
        if self._closed:
            raise RuntimeError("the client is closed")
        job = self._plan(shape, self._settings.override(options), dry_run=False)
        if job.settings.journal is None:
            return job
        # A journal that cannot be written is an error now, before anything is paid for.
        return job._replace(journal=journal_at(job.settings.journal))

    def _streamed_call(self, shape: object, prompt: Prompt, options: Options) -> Call:
        if options.get("stream") is False:
            raise ValueError("stream() cannot go with stream=False; use extract()")
        return Call(self._job(shape, {**options, "stream": True}), prompt)

    def _plan(self, shape: object, settings: Settings, *, dry_run: bool) -> Job:
        schemas = tuple(map(as_schema, _choices(shape) if settings.offers_tools else (shape,)))
        answer_types = [(schema._compiled, _name_of(schema)) for schema in schemas]
        plan = self._session.plan(answer_types, settings.call_options, dry_run)
        return Job(plan, tuple(schema._judge for schema in schemas), settings, self._runtime)


class Call:
    def __init__(self, job: Job, prompt: Prompt, index: int | None = None) -> None:
        self._settings = settings = job.settings
        self._job = job
        self._index = index
        self._process = forks.process()
        self._recorded = 0
        self.is_finished = False
        self._exchange = _core.Exchange(
            job.plan,
            job.judges,
            settings.context,
            messages_json(prompt, settings.system),
            "" if index is None else str(index),
            settings.labels,
            # Not from `random`: a program that seeds it would repeat the journal's run ids.
            int.from_bytes(os.urandom(8), "big"),
        )

    def first_request(self) -> dict[str, Any]:
        request: dict[str, Any] = loads(self._exchange.first_request())
        self._log_notices()
        return request

    def steps(self) -> Generator[Transfer | float | Awaitable[object], None, None]:
        """Yields a transfer to perform, seconds to wait, or what an `async` hook returned.

        However it ends, all answers that have arrived are in the journal once it is closed.
        """
        exchange, hook = self._exchange, self._settings.on_attempt
        action, told = exchange.start(), 0
        try:
            while True:
                forks.require_process(self._process)
                self._record()
                self._log_notices()
                self.is_finished = action is None
                for answer in range(told, told := exchange.answers()):
                    attempt = self._attempt(answer) if hook else None
                    if hook and attempt and inspect.isawaitable(returned := hook(attempt)):
                        yield returned
                if action is None:
                    return
                if isinstance(action, float):
                    yield action
                    action = exchange.wake()
                else:
                    reply = self._transfer(*action)
                    del action  # It holds the key, and debuggers print the locals of a traceback.
                    try:
                        yield reply
                    except GeneratorExit:
                        self._keep_if_whole(reply)
                        raise
                    action = exchange.receive(
                        reply.status, reply.headers, reply.body, reply.fault, reply.transient
                    )
        finally:
            self._record()

    def _keep_if_whole(self, reply: Transfer) -> None:
        """A call may be stopped between the last byte of a reply and the end of its transfer."""
        if reply.status:
            self._exchange.listen(reply.status, reply.headers, reply.body)
        if self._exchange.has_whole_reply():
            # A validator's exception must not take the place of the one that stops the call.
            with contextlib.suppress(Exception):
                self.is_finished = self._exchange.receive(0, [], bytearray(), "", True) is None

    def _transfer(
        self, url: str, shown: str, headers: list[tuple[bytes, bytes]], body: bytes
    ) -> Transfer:
        settings, listen = self._settings, self._exchange.listen
        if not url.startswith(_core.IN_PROCESS_SCHEME):
            return Transfer(url, shown, headers, body, settings, listen)
        start = functools.partial(
            self._job.runtime.start, self._job.plan, url, body, settings.timeout
        )
        return InProcess(start, settings, listen)

    def take_partial(self) -> Partial | None:
        """The answer in the transfer that is under way, if it has grown."""
        forks.require_process(self._process)
        attempt, text = self._exchange.take_partial()
        return Partial(attempt, text) if text else None

    def _log_notices(self) -> None:
        for message in self._exchange.take_notices():
            logger.warning("%s", message)

    def _record(self) -> None:
        """A journal that can no longer be written must not cost the value."""
        if self._job.journal is None or forks.process() != self._process:
            return
        while self._recorded < self._exchange.answers():
            try:
                file = self._job.journal.file()
            except OSError as error:
                self._recorded += 1
                logger.error("cannot write the journal: %s", error)
                continue
            # Counted first, so that an interrupt cannot have the line written twice.
            self._recorded += 1
            if (fault := self._exchange.record(self._recorded - 1, file)) is not None:
                logger.error("%s", fault)

    def _attempt(self, answer: int) -> Attempt | None:
        """None for the reasoning of `think_first`."""
        line = loads(self._exchange.journal_line(answer))
        number, report = self._exchange.verdict(answer)
        if number == 0:
            return None
        return Attempt(
            number=number,
            run_id=line["run_id"],
            index=self._index,
            model=line["model"],
            mode=line["mode"],
            response=line["response"],
            outcome=line["outcome"],
            findings=tuple(Verdict(line["outcome"], None, report).findings),
            feedback=line.get("feedback"),
            finish_reason=line.get("finish_reason"),
            usage=Usage(**line["usage"]),
            seconds=line["latency_ms"] / 1000,
        )

    def _history(self) -> tuple[tuple[Attempt, ...], Usage]:
        attempts = map(self._attempt, range(self._exchange.answers()))
        return tuple(filter(None, attempts)), Usage(*self._exchange.usage())

    def reason_to_halt(self, outage: _core.OutageWatch) -> ProviderError | None:
        """Counts this call in a batch. Returns any error that every other prompt would end with."""
        down, error = self._exchange.count_in(outage), self._exchange.error()
        if error is None:
            return None
        kind, message, status, ends_run = error
        if not ends_run and down is None:
            return None
        return ProviderError(down or message, kind=kind, status=status or None)

    def failure(self) -> ExtractionError | None:
        if self._exchange.has_value():
            return None
        attempts, usage = self._history()
        if (error := self._exchange.error()) is not None:
            kind, message, status, _ = error
            return ProviderError(message, attempts, usage, kind, status or None)
        last = attempts[-1]
        if last.outcome == "refused":
            return Refused(
                f"{last.model} refused: {last.response[:_MOST_QUOTED]!r}", attempts, usage
            )
        tries = f"{len(attempts)} attempt{'s' * (len(attempts) > 1)}"
        if last.outcome == "truncated":
            return Truncated(
                f"{last.model}: the answer was cut off, after {tries}", attempts, usage
            )
        return Invalid(f"{last.model}: no answer held in {tries}{_faults(last)}", attempts, usage)

    def value(self) -> Any:
        """A bare value cannot say what a retry changed, so the log names those places."""
        value = self._value_or_raise()
        if self._exchange.answers() > 1 and (changes := self._changes()):
            prompt = "" if self._index is None else f" of prompt {self._index}"
            paths = ", ".join(repr(change.path) for change in changes)
            logger.warning("a retry changed the value%s at %s", prompt, paths)
        return value

    def extraction(self) -> Extraction[Any]:
        return Extraction(self._value_or_raise(), *self._history(), self._changes())

    def _value_or_raise(self) -> Any:
        if (failure := self.failure()) is not None:
            raise failure
        return self._exchange.value(loads)

    def _changes(self) -> tuple[Change, ...]:
        return tuple(Change(**change) for change in loads(self._exchange.changed()))


def _faults(attempt: Attempt, most: int = 10) -> str:
    faults = [finding for finding in attempt.findings if not finding.recovered]
    lines = [f"{f.path!r}: {f.message}" if f.path else f.message for f in faults[:most]]
    if len(faults) > most:
        lines.append(f"and {len(faults) - most} more")
    return "".join(f"\n  {line}" for line in lines)
