"""What a client's call ends with: a value, or an exception that holds every attempt."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from holdform._cached import cached_property
from holdform._json import loads
from holdform._review import Reviewable, Shown, shown_error
from holdform._usage import Usage as Usage  # Stored pickles look for it here.
from holdform._verdict import printable

if TYPE_CHECKING:
    from holdform._evidence import Evidence
    from holdform._verdict import Finding, Outcome

T = TypeVar("T")
R = TypeVar("R", bound="Extraction[Any] | ExtractionError")

ErrorKind = Literal["bad_key", "quota", "unknown_model", "rejected", "bad_request", "unavailable"]


@dataclass(frozen=True)
class Attempt:
    """One answer that was judged."""

    number: int
    """From 1, across fallbacks."""
    run_id: str
    """The same for all attempts at one prompt, here and in the journal. That of an opinion or a
    part has more after a slash."""
    index: int | None
    """The prompt's place in the input of `extract_many`."""
    model: str
    mode: str
    response: str
    outcome: Outcome
    findings: tuple[Finding, ...]
    feedback: str | None
    """What was sent back, if anything."""
    finish_reason: str | None
    usage: Usage
    seconds: float
    is_opinion: bool = False
    part: int | None = None
    """From 1, if the source was cut into parts."""
    request_id: str | None = None
    """What the provider's support asks for."""
    served_model: str | None = None
    """The provider's own name of the model that answered, which is often a dated version."""


class _LastAnswer:
    """Where the last answer that is no second opinion came from. All are None if there is none."""

    attempts: tuple[Attempt, ...]

    def _of_last(self, name: str) -> str | None:
        own = (each for each in reversed(self.attempts) if not each.is_opinion)
        return getattr(next(own, None), name, None)

    @property
    def model(self) -> str | None:
        """As it was asked for. It may be a fallback."""
        return self._of_last("model")

    @property
    def served_model(self) -> str | None:
        return self._of_last("served_model")

    @property
    def request_id(self) -> str | None:
        return self._of_last("request_id")


@dataclass(frozen=True)
class Change:
    """A place where the value differs from an earlier answer."""

    path: str
    """A JSON Pointer."""
    attempt: int
    """The number of the attempt that `before` is from."""
    before: Any = ...
    """As dicts, lists and scalars, or `...` if that answer had no such field. So is `after`."""
    after: Any = ...


@dataclass(frozen=True)
class LeftOutOpinion:
    """A second opinion that gave no value, so that the answer was not compared with it."""

    model: str
    reason: str
    """The outcome of its last answer, or the kind of its error."""
    part: int | None = None


@dataclass(frozen=True)
class Extraction(Reviewable, _LastAnswer, Generic[T]):
    """A value, and what it took. `usage` covers all calls, that of `think_first` too."""

    value: T
    attempts: tuple[Attempt, ...]
    usage: Usage
    changed: tuple[Change, ...] = ()
    """What retries changed. A model may have met a limit by changing a fact."""
    evidence: tuple[Evidence, ...] = ()
    """Where the value's strings and numbers stand in the source."""
    findings: tuple[Finding, ...] = ()
    """What was recovered, and under `doubts="warn"`, what is doubted."""
    opinions_left_out: tuple[LeftOutOpinion, ...] = ()

    def _for_review(self) -> list[tuple[str, Shown]]:
        return [("Answer", Shown(*vars(self).get("_shown", ('{"outcome": "valid"}', None))))]


@dataclass(frozen=True)
class Partial:
    """An answer as far as it has come. It has not been judged, and may turn out wrong."""

    attempt: int
    """The number of the attempt. Each partial replaces the one before, whatever its number."""
    json: str
    """With its string and brackets closed, and without an unfinished key, number or literal."""

    @cached_property
    def data(self) -> Any:
        """`json` as dicts, lists and scalars; never an instance of the class."""
        return loads(self.json)


@dataclass(eq=False)
class ExtractionError(Reviewable, _LastAnswer, Exception):
    """A prompt got no value."""

    message: str
    attempts: tuple[Attempt, ...] = field(default=(), repr=False)
    usage: Usage = field(default=Usage(), repr=False)
    findings: tuple[Finding, ...] = field(default=(), repr=False, kw_only=True)
    """Those of the answer that ended the call, or of the value that its parts made together."""

    def __post_init__(self) -> None:
        # Pickle calls the class with `args`, and then restores the attributes.
        self.args = (self.message,)

    def __str__(self) -> str:
        # The message quotes the model or the provider, and a traceback shows it on a terminal.
        return printable(self.message)

    def _for_review(self) -> list[tuple[str, Shown]]:
        return [("Answer", Shown(*vars(self).get("_shown", shown_error(self.message))))]


def with_review(result: R, report: str, source: str | None) -> R:
    """Lets `result` make its page. This is no field, so that `asdict` gives no source away."""
    vars(result)["_shown"] = report, source
    return result


class Refused(ExtractionError):
    """The model or a filter declined."""


class Truncated(ExtractionError):
    """The last answer was cut off."""


class Invalid(ExtractionError):
    """The last answer was wrong, and no attempt is left."""


class NotFound(ExtractionError):
    """The model says that the source lacks a required field."""

    @property
    def fields(self) -> tuple[str, ...]:
        """Those fields, as JSON Pointers."""
        return tuple(each.path for each in self.findings if each.category == "not_found")


@dataclass(eq=False)
class Retracted(ExtractionError):
    """`stream_items` has yielded an item that the model's final answer does not have there."""

    index: int = 0
    """The place of the first such item. Those before it stand."""
    value: list[Any] = field(default_factory=list, repr=False)
    """The whole of the final list, which is valid."""


@dataclass(eq=False)
class ProviderError(ExtractionError):
    """The last call got no answer. `status` is the HTTP status, if a reply began."""

    kind: ErrorKind = "unavailable"
    status: int | None = None
    # These are about the call that failed, and not about an earlier answer.
    model: str | None = field(default=None, kw_only=True)
    request_id: str | None = field(default=None, kw_only=True)
    served_model: None = field(default=None, init=False, repr=False)


@dataclass(eq=False)
class InputError(Exception):
    """Iterating over the prompts of `extract_many` failed. `results` covers those before."""

    message: str
    results: list[Any] = field(default_factory=list, repr=False)

    def __post_init__(self) -> None:
        self.args = (self.message,)
