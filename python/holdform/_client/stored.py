"""A result that an earlier run of `extract_many` left in its output."""

from __future__ import annotations

from typing import Any

from holdform._client.inputs import source_to_send
from holdform._client.results import listed
from holdform._extraction import (
    Change,
    Extraction,
    ExtractionError,
    Invalid,
    LeftOutOpinion,
    NotFound,
    Refused,
    Truncated,
    with_review,
)
from holdform._json import loads
from holdform._usage import Usage
from holdform._verdict import Outcome, Verdict

_FAILURES: dict[str, type[ExtractionError]] = {
    "invalid": Invalid,
    "truncated": Truncated,
    "refused": Refused,
    "not_found": NotFound,
}


class Stored:
    """Answers as `Results` does. It has no attempts and no usage, since this run paid nothing."""

    def __init__(
        self,
        place: str,
        line: str,
        rebuilt: tuple[Outcome, Any, str | None],
        has_class: bool,
        source: object,
    ) -> None:
        """`rebuilt` is the verdict on the line's value, as the class judges it now."""
        self._place = place
        self._line = line
        self._fields: dict[str, Any] = {"findings": [], **loads(line)}
        self._outcome, instance, self._report = rebuilt
        self._value = instance if has_class else self._fields.get("value")
        self._source = source

    def failure(self) -> ExtractionError | None:
        outcome = self._fields["outcome"]
        if outcome not in _FAILURES and self._outcome == "valid":
            return None
        if outcome in _FAILURES:
            verdict, what = self._verdict(), f"ended as {outcome} in an earlier run"
        else:
            verdict = Verdict(self._outcome, None, self._report or "")
            what = "holds a value that is no longer valid"
        findings = tuple(verdict.findings)
        faults = [each for each in findings if not each.recovered and not each.warning]
        advice = "remove its line to have it asked for again"
        message = f"{self._place} {what}; {advice}{listed(faults)}"
        failure = _FAILURES.get(outcome, Invalid)(message, findings=findings)
        return with_review(failure, verdict._json(), verdict._source)

    def value(self) -> Any:
        return self._value

    def extraction(self) -> Extraction[Any]:
        verdict = self._verdict()
        extraction = Extraction(
            self._value,
            (),
            Usage(),
            tuple(Change(**each) for each in self._fields.get("changed", ())),
            tuple(verdict.evidence),
            tuple(verdict.findings),
            tuple(LeftOutOpinion(**each) for each in self._fields.get("opinions_left_out", ())),
        )
        return with_review(extraction, self._line, verdict._source)

    def _verdict(self) -> Verdict[Any]:
        source = None if self._source is ... else source_to_send(self._source).text
        verdict: Verdict[Any] = Verdict(self._fields["outcome"], None, self._line, source)
        verdict._fields = self._fields
        return verdict
