"""Turns what the engine knows of a prompt into attempts, and into a value or an exception."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from typing import Any

from holdform import _core
from holdform._cached import cached_property
from holdform._extraction import (
    Attempt,
    Change,
    Extraction,
    ExtractionError,
    Invalid,
    LeftOutOpinion,
    NotFound,
    ProviderError,
    Refused,
    Truncated,
    with_review,
)
from holdform._json import loads
from holdform._usage import Usage, add_charges, tokens_in, usage_from, usage_of
from holdform._verdict import Finding, Verdict, printable

logger = logging.getLogger("holdform")

_MOST_QUOTED = 300


class Results:
    """All but `attempts` is for a task that has finished."""

    def __init__(self, task: _core.Task, index: int | None, source: str | None) -> None:
        self._task = task
        self._index = index
        self._source = source

    def attempts(self, answers: Iterable[int]) -> tuple[Attempt, ...]:
        return tuple(filter(None, map(self._attempt, answers)))

    def _attempt(self, answer: int) -> Attempt | None:
        """None for the reasoning of `think_first`."""
        number, is_opinion, part, report = self._task.answer(answer)
        if number == 0:
            return None
        line = loads(self._task.journal_line(answer))
        request_id, served_model = self._task.answered_by(answer)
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
            usage=usage_from(*self._task.usage_of(answer)),
            seconds=line["latency_ms"] / 1000,
            is_opinion=is_opinion,
            part=part or None,
            request_id=request_id or None,
            served_model=served_model or None,
        )

    def _history(self) -> tuple[tuple[Attempt, ...], Usage]:
        groups = add_charges({}, self._task.charges())
        return self.attempts(range(self._task.answers())), usage_of(groups, tokens_in(groups))

    @cached_property
    def _verdict(self) -> Verdict[Any]:
        """On the answer that ended the task, or on the value that its parts made together.

        Its report also has what `extract --json` adds, such as `changed`.
        """
        outcome, report = self._task.result()
        return Verdict(outcome, None, report, self._source)

    def reason_to_halt(self, outage: _core.OutageWatch) -> ProviderError | None:
        """Counts this call in a batch. Returns any error that every other prompt would end with."""
        message, error = self._task.count_in(outage), self._task.error()
        if message is None or error is None:
            return None
        kind, _, status, _, _, model = error
        return ProviderError(message, kind=kind, status=status or None, model=model or None)

    def failure(self) -> ExtractionError | None:
        if self._task.has_value():
            return None
        attempts, usage = self._history()
        if (error := self._task.error()) is not None:
            kind, message, status, _, request_id, model = error
            return ProviderError(
                message,
                attempts,
                usage,
                kind,
                status or None,
                model=model or None,
                request_id=request_id or None,
            )
        part = self._verdict._field("failed_part", {"number": 0})["number"]
        parts = self._verdict._field("parts", 0)
        where = f"part {part} of {parts}: " if part else ""
        own = [each for each in attempts if not each.is_opinion and part in (0, each.part)]
        model, findings = where + self._verdict._field("model", ""), tuple(self._verdict.findings)
        # The first answers, or even all, may be those of an earlier run.
        count = own[-1].number if own and not parts else max(len(own), 1)
        tries = f"{count} attempt{'s' * (count > 1)}"
        failure: type[ExtractionError]
        if self._verdict.outcome == "refused":
            words = own[-1].response if own else self._verdict._field("refusal", "")
            failure, message = Refused, f"{model} refused: {words[:_MOST_QUOTED]!r}"
        elif self._verdict.outcome == "truncated":
            failure, message = Truncated, f"{model}: the answer was cut off, after {tries}"
        elif self._verdict.outcome == "not_found":
            paths = ", ".join(repr(f.path) for f in findings if f.category == "not_found")
            failure, message = NotFound, f"{model} found nothing in the source for {paths}"
        else:
            merged = f"the answers about the {parts} parts do not hold together"
            reason = merged if parts and not part else f"no answer held in {tries}"
            faults = [each for each in findings if not each.recovered and not each.warning]
            failure, message = Invalid, f"{model}: {reason}{listed(faults)}"
        return with_review(failure(message, attempts, usage, findings=findings), *self._shown())

    def value(self) -> Any:
        """A bare value cannot say what a retry changed or what is doubted, so the log does."""
        value = self._value_or_raise()
        prompt = "" if self._index is None else f" of prompt {self._index}"
        if self._task.has_changes():
            paths = ", ".join(repr(change.path) for change in self._changes())
            logger.warning("a retry changed the value%s at %s", prompt, paths)
        if self._task.has_warnings():
            doubts = [each for each in self._verdict.findings if each.warning]
            logger.warning("the value%s is in doubt:%s", prompt, printable(listed(doubts)))
        return value

    def extraction(self) -> Extraction[Any]:
        value = self._value_or_raise()
        left_out = self._verdict._field("opinions_left_out", ())
        extraction = Extraction(
            value,
            *self._history(),
            self._changes(),
            tuple(self._verdict.evidence),
            tuple(self._verdict.findings),
            tuple(LeftOutOpinion(**each) for each in left_out),
        )
        return with_review(extraction, *self._shown())

    def _shown(self) -> tuple[str, str | None]:
        return self._verdict._json(), self._task.text_to_review() or self._source

    def _value_or_raise(self) -> Any:
        if (failure := self.failure()) is not None:
            raise failure
        return self._task.value(loads)

    def _changes(self) -> tuple[Change, ...]:
        return tuple(Change(**change) for change in self._verdict._field("changed", ()))


def listed(findings: Sequence[Finding], most: int = 10) -> str:
    lines = [f"{f.path!r}: {f.message}" if f.path else f.message for f in findings[:most]]
    if len(findings) > most:
        lines.append(f"and {len(findings) - most} more")
    return "".join(f"\n  {line}" for line in lines)
