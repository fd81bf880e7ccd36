"""A type or a JSON Schema, compiled once."""

import functools
import json
import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_origin, overload

from holdform import _core, _sdk
from holdform._evidence import Source, SourceLike, as_source
from holdform._json import loads
from holdform._options import Doubts, accept_flags, accept_names, only_warns
from holdform._verdict import Outcome, Verdict

T = TypeVar("T")

_new = object.__new__


class _Source(NamedTuple):
    """A JSON Schema as text. Its relative references resolve beside `path`."""

    text: str
    path: str = ""


class _Reading(NamedTuple):
    formats: bool = True
    draft: str = "2020-12"
    ref_dirs: tuple[tuple[str, str], ...] = ()


def _source_or_type(target: object) -> object:
    if isinstance(target, Mapping | bool):
        try:
            return _Source(json.dumps(target, allow_nan=False, default=_mapping_as_dict))
        except (TypeError, ValueError) as error:
            raise _core.SchemaError(f"the schema is not JSON: {error}") from None
    if isinstance(target, str) and target.lstrip().startswith("{"):
        return _Source(target)
    if isinstance(target, str | os.PathLike):
        os.stat(_core.schema_file(target))  # Raises FileNotFoundError, as `open` would.
        return _Source(_core.read_schema(target).decode(), os.path.abspath(target))
    return target


def _mapping_as_dict(value: object) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"it holds a {type(value).__name__}")
    return dict(value)


def _support(
    source: Source | None, opinions: object, warns: bool, check: Callable[[object], Verdict[Any]]
) -> _core.Support:
    """There may be any number of opinions, which `check` reads as the response is read."""
    if not isinstance(opinions, list | tuple | Iterator):
        opinions = () if opinions is None else (opinions,)
    verdicts = list(map(check, opinions))
    counted = [verdict.ok or verdict.outcome == "not_found" for verdict in verdicts]
    for number, verdict in enumerate(verdicts, 1):
        if not counted[number - 1]:
            import logging  # It takes as long to import as this package.

            ending = "" if any(counted) else ", and the response is compared with none"
            message = "second opinion %d has no value (%s), so it is left out%s"
            logging.getLogger("holdform").warning(message, number, verdict.outcome, ending)
    reports = [verdict._json() for verdict, counts in zip(verdicts, counted, strict=True) if counts]
    return _core.Support(None if source is None else source._indexed, reports, warns)


class Schema(Generic[T]):
    """A Pydantic model, dataclass, TypedDict or other type; or a JSON Schema as a dict or a path.

    It pickles, and threads may share it. Raises SchemaError.
    """

    @overload
    def __init__(self, target: "type[T] | Schema[T]") -> None: ...
    @overload
    def __init__(
        self: "Schema[Any]",
        target: object,
        *,
        formats: bool = True,
        draft: str | int = "2020-12",
        ref_dirs: Mapping[str, str | os.PathLike[str]] | None = None,
    ) -> None: ...
    def __init__(
        self,
        target: object,
        *,
        formats: bool = True,
        draft: str | int = "2020-12",
        ref_dirs: Mapping[str, str | os.PathLike[str]] | None = None,
    ) -> None:
        folders = tuple((uri, os.path.abspath(path)) for uri, path in (ref_dirs or {}).items())
        if isinstance(target, Schema):
            self._load(target._target, target._reading)
        else:
            self._load(_source_or_type(target), _Reading(formats, str(draft), folders))

    def _load(self, target: object, reading: _Reading) -> None:
        self._target = target
        self._reading = reading
        self._judge: object = None
        self._compilations: dict[tuple[str, int, bool], _core.Compilation] = {}
        self._requests: dict[tuple[str, str, bool], _core.SdkRequest] = {}
        if isinstance(target, _Source):
            self._compiled = _core.Schema(target.text, target.path, *reading)
        else:
            from holdform._pydantic.classes import adapt

            self._compiled, self._judge = adapt(target, lambda s: _core.Schema(s, "", *reading))

    @property
    def json_schema(self) -> Any:
        """The JSON Schema, as a new dict."""
        return loads(self._compiled.source())

    def check(
        self,
        response: object,
        *,
        source: SourceLike | None = None,
        second_opinion: object = None,
        doubts: Doubts | None = None,
        strict: bool = False,
        finish_reason: str | None = None,
        accept: str | Iterable[str] = (),
        context: object = None,
        dialect: str | None = None,
        flatten: int = 0,
    ) -> Verdict[T]:
        """Judges text, a tool's input, or a reply of the OpenAI, Anthropic or Google SDK.

        Each string and number must be found in `source`, and shared by a `second_opinion`, which is
        another response or a list of them. `context` goes to the class's validators. `dialect` and
        `flatten` say that the response was written against that compiled schema.
        """
        # A short response is judged in the time of a few Python calls, so defaults take none.
        if strict is not False:
            strict = bool(strict)
        reason = finish_reason or ""
        if reason and not isinstance(reason, str):
            raise TypeError(f"finish_reason takes a str, not {type(reason).__name__}")
        flags = accept_flags(accept, strict=strict) if accept else 0
        compilation = None if dialect is None else self._compilation(dialect, flatten)
        support = text = None
        if source is not None or second_opinion is not None or doubts is not None:
            source = None if source is None else as_source(source)
            text = None if source is None else source.text
            read = functools.partial(
                self.check,
                source=source,
                doubts=doubts,
                strict=strict,
                accept=accept_names(flags),
                context=context,
                dialect=dialect,
                flatten=flatten,
            )
            support = _support(source, second_opinion, only_warns(doubts), read)
        compiled, judge = self._compiled, self._judge
        if type(response) is str or isinstance(response, (str, bytes)):
            may_defer = judge is not None and support is None
            outcome, instance, report = compiled.check(
                response, strict, reason, flags, compilation, judge, context, may_defer, support
            )
            if report is None:
                # The common case. Calling the class would add a tenth to the time spent here.
                verdict: Verdict[T] = _new(Verdict)
                verdict.outcome, verdict.value = outcome, instance
                verdict._report = compiled, response, strict, reason, flags, compilation
                verdict._source = verdict._fields = None
                return verdict
        else:
            body, from_sdk = _sdk.body_of(response)
            requests = list(self._requests.values())
            outcome, instance, report = compiled.check_reply(
                body,
                from_sdk,
                requests,
                strict,
                reason,
                flags,
                compilation,
                judge,
                context,
                support,
            )
            assert report is not None
        return self._verdict(outcome, instance, report, text)

    def _verdict(
        self, outcome: Outcome, instance: Any, report: str, source: str | None = None
    ) -> Verdict[T]:
        """`instance` is what the class made of the value. Without a class, the report has it."""
        verdict: Verdict[T] = Verdict(outcome, instance, report, source)
        if self._judge is None and verdict.ok:
            verdict.value = verdict._field("value")
        return verdict

    def request_for(
        self,
        sdk: Literal["openai", "openai-responses", "anthropic", "gemini", "bedrock"],
        mode: Literal["auto", "native", "tool"] = "auto",
        *,
        enforce_limits: bool = False,
    ) -> dict[str, Any]:
        """The keyword arguments that make that SDK ask for this schema.

        The schema in them is compiled, and `check` on this object restores that SDK's replies.
        With `enforce_limits`, the provider makes the value fit its limits, even by changing a fact.
        """
        key = sdk, mode, bool(enforce_limits)
        if key not in self._requests:
            _sdk.check_request(sdk, mode)
            self._requests[key] = _core.SdkRequest(self._compiled, *key)
        return _sdk.keyword_arguments(sdk, loads(self._requests[key].body))

    def lint(self, dialect: str | None = None) -> dict[str, Any]:
        """What `holdform lint --json` prints."""
        target = self._target
        source = target if isinstance(target, _Source) else _Source(self._compiled.source())
        return _lint(source, self._reading, dialect)

    def compile(
        self, dialect: str, *, flatten: int = 0, enforce_limits: bool = False
    ) -> dict[str, Any]:
        """The schema as that provider accepts it. Raises SchemaError if it cannot be said."""
        compilation = self._compilation(dialect, flatten, bool(enforce_limits))
        compiled: dict[str, Any] = loads(compilation.compiled())
        return compiled

    def _compilation(
        self, dialect: str, flatten: int, enforce_limits: bool = False
    ) -> _core.Compilation:
        key = dialect, flatten, enforce_limits
        if key not in self._compilations:
            if not isinstance(flatten, int) or flatten < 0:
                raise ValueError(f"flatten takes a whole number from 0; not {flatten!r}")
            self._compilations[key] = _core.Compilation(self._compiled, *key)
        return self._compilations[key]

    def __getstate__(self) -> tuple[Any, ...]:
        return self._target, self._reading, [key[:2] for key in self._requests]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        target, reading, requests = state
        self._load(target, reading)
        for sdk, mode in requests:
            self.request_for(sdk, mode)

    def __repr__(self) -> str:
        target = self._target
        if isinstance(target, _Source):
            return f"Schema({target.path!r})" if target.path else "Schema({...})"
        return f"Schema({target if get_origin(target) else getattr(target, '__name__', target)})"


@functools.lru_cache(maxsize=256)
def _cached(target: Hashable, _spelling: str) -> Schema[Any]:
    """The spelling tells `A | B` from `B | A`, which are equal but may give other instances."""
    return Schema(target)


def as_schema(target: object) -> Schema[Any]:
    """`target` if it is a Schema; otherwise one that is compiled once and then shared."""
    if isinstance(target, Schema):
        return target
    target = _source_or_type(target)
    # A file's references may have changed.
    if isinstance(target, _Source) and target.path:
        return Schema(target)
    try:
        hash(target)
    except TypeError:
        return Schema(target)
    return _cached(target, "" if isinstance(target, (type, _Source)) else repr(target))


@overload
def check(
    response: object,
    schema: type[T] | Schema[T],
    *,
    source: SourceLike | None = None,
    second_opinion: object = None,
    doubts: Doubts | None = None,
    strict: bool = False,
    finish_reason: str | None = None,
    accept: str | Iterable[str] = (),
    context: object = None,
    dialect: str | None = None,
    flatten: int = 0,
) -> Verdict[T]: ...
@overload
def check(
    response: object,
    schema: object,
    *,
    source: SourceLike | None = None,
    second_opinion: object = None,
    doubts: Doubts | None = None,
    strict: bool = False,
    finish_reason: str | None = None,
    accept: str | Iterable[str] = (),
    context: object = None,
    dialect: str | None = None,
    flatten: int = 0,
) -> Verdict[Any]: ...
def check(response: object, schema: object, **options: Any) -> Verdict[Any]:
    """Judges one response, as `Schema(schema).check(response)` does. Types are compiled once."""
    return as_schema(schema).check(response, **options)


def _lint(source: _Source, reading: _Reading, dialect: str | None) -> dict[str, Any]:
    report: dict[str, Any] = loads(_core.lint(source.text, source.path, *reading, dialect))
    return report


def lint(schema: object, dialect: str | None = None) -> dict[str, Any]:
    """What `holdform lint --json` prints: `accepted` and `problems` for one dialect, or else
    design advice and how the schema fits each dialect."""
    target = _source_or_type(schema)
    if isinstance(target, _Source):  # It need not load: the reason is then one of the problems.
        return _lint(target, _Reading(), dialect)
    return as_schema(target).lint(dialect)


def compile(
    schema: object, dialect: str, *, flatten: int = 0, enforce_limits: bool = False
) -> dict[str, Any]:
    """The schema as that provider accepts it. `check` with the same `dialect` is the inverse."""
    return as_schema(schema).compile(dialect, flatten=flatten, enforce_limits=enforce_limits)
