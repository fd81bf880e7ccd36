"""What holdform concludes about one response."""

from typing import Any, Generic, Literal, NamedTuple, TypeVar

from holdform import _core
from holdform._evidence import Evidence, evidence_in
from holdform._json import loads
from holdform._review import Reviewable, Shown

T_co = TypeVar("T_co", covariant=True)

Outcome = Literal["valid", "recovered", "invalid", "truncated", "refused", "not_found"]


def printable(text: str) -> str:
    """`text` with whatever could steer a terminal spelt out, as `repr` does. Line feeds stay."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


class Finding(NamedTuple):
    """One thing that was wrong with a response. docs/check/categories.md lists the categories."""

    category: str
    path: str
    """A JSON Pointer into the value."""
    message: str
    recovered: bool
    """Whether it was mended without a retry."""
    hidden: bool
    """Whether parsing and then validating would never have reported it."""
    span: tuple[int, int]
    """The offending bytes of the response, in UTF-8."""
    keyword: str | None = None
    limit: Any = None
    actual: Any = None
    causes: tuple[str, ...] = ()
    """Why a string misses its pattern."""
    position: int | None = None
    """The index of the first character that the pattern does not allow."""
    written_path: str | None = None
    """Where the model wrote it, if a compiled schema moved it."""
    warning: bool = False
    """Whether it is a doubt that leaves the value standing, under `doubts="warn"`."""

    def __repr__(self) -> str:
        place = f" at {self.path!r}" if self.path else ""
        message = printable(self.message)
        remarks = ", recovered" * self.recovered + ", warning" * self.warning
        return f"<Finding {self.category}{place}{remarks}: {message}>"


def _finding(fields: dict[str, Any]) -> Finding:
    known = {name: fields[name] for name in Finding._fields if name in fields}
    known.update(span=tuple(fields["span"]), causes=tuple(fields.get("causes", ())))
    return Finding(**known)


Deferred = tuple[_core.Schema, str | bytes, bool, str, int, _core.Compilation | None]
"""A schema and the arguments of its `check`, in which the user's class raised no objection."""


class _AcceptsAnything:
    """Takes the place of a class's `Judge`."""

    screen = _core.Screen("{}")

    @staticmethod
    def review(_text: bytes, _context: object, _needs_guards: bool) -> tuple[None, list[Any]]:
        return None, []


class Verdict(Reviewable, Generic[T_co]):
    """A value, or every reason why there is none."""

    __slots__ = ("_fields", "_report", "_source", "outcome", "value")

    outcome: Outcome
    value: T_co | None
    """None unless `ok`."""

    def __init__(
        self,
        outcome: Outcome,
        value: T_co | None,
        report: str | Deferred,
        source: str | None = None,
    ) -> None:
        """`report` is what `holdform check --json` prints, or the way to it."""
        self.outcome = outcome
        self.value = value
        self._report = report
        self._source = source
        self._fields: dict[str, Any] | None = None

    @property
    def ok(self) -> bool:
        """Whether there is a value, which may itself be None or empty."""
        return self.outcome in ("valid", "recovered")

    @property
    def findings(self) -> list[Finding]:
        return [_finding(fields) for fields in self._field("findings")]

    @property
    def evidence(self) -> list[Evidence]:
        """Where the strings and numbers stand in the source, also if there is no value."""
        return evidence_in(self._field("evidence", ()), self._source)

    @property
    def feedback(self) -> str | None:
        """The message for a retry; None if there is a value."""
        text: str | None = self._field("feedback")
        return text

    @property
    def primary(self) -> str | None:
        """The category that stands for the whole response; None if it is valid."""
        category: str | None = self._field("primary")
        return category

    @property
    def cause(self) -> str | None:
        """The category that explains why there is no value."""
        category: str | None = self._field("cause")
        return category

    def to_dict(self) -> dict[str, Any]:
        """What `holdform check --json` prints. Its value is plain JSON, and no instance."""
        fields: dict[str, Any] = loads(self._json())
        return fields

    def _json(self) -> str:
        report = self._report
        if isinstance(report, str):
            return report
        _, _, text = report[0].check(*report[1:], _AcceptsAnything, None, False, None)
        assert text is not None
        self._report = text
        return text

    def _for_review(self) -> list[tuple[str, Shown]]:
        return [("Answer", Shown(self._json(), self._source))]

    def _field(self, name: str, default: object = None) -> Any:
        if self._fields is None:
            self._fields = self.to_dict()
        return self._fields.get(name, default)

    def __bool__(self) -> bool:
        return self.ok

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Verdict):
            return NotImplemented
        return (self.value, self.to_dict()) == (other.value, other.to_dict())

    __hash__ = None  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        return Verdict, (self.outcome, self.value, self._json(), self._source)

    def __repr__(self) -> str:
        findings = self.findings
        shown = [f"{f.category} at {f.path!r}" if f.path else f.category for f in findings[:5]]
        if len(findings) > len(shown):
            shown.append(f"{len(findings) - len(shown)} more")
        reasons = f" ({', '.join(shown)})" if shown else ""
        return f"<Verdict {self.outcome}{reasons}{f': {self.value!r}' if self.ok else ''}>"
