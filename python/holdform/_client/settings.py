"""The options of a client, which each call may override."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

from holdform import _core
from holdform._client.key_sources import KeyFunction, installed_libraries
from holdform._client.providers import read_rows, rows_of_environment
from holdform._evidence import SourceLike
from holdform._extraction import Attempt
from holdform._options import Doubts, accept_flags, accept_names, only_warns


class Options(TypedDict, total=False):
    """What a client and each of its calls take. None stands for the default."""

    providers: str | os.PathLike[str] | Mapping[str, Any] | None
    base_url: str | None
    api_key: str | Callable[[], object] | None
    key_command: str | None
    credentials: object
    headers: Mapping[str, str] | None
    extra_body: Mapping[str, Any] | None
    mode: Literal["auto", "native", "tool", "json", "prompt"] | None
    max_attempts: int | None
    max_transport_retries: int | None
    fallback: str | Iterable[str] | None
    second_opinion: str | Iterable[str] | None
    doubts: Doubts | None
    chunk: int | None
    concurrency: int | None
    system: str | None
    max_tokens: int | None
    temperature: float | None
    stream: bool | None
    think_first: bool | None
    flatten: int | None
    enforce_limits: bool | None
    strict: bool | None
    accept: str | Iterable[str] | None
    context: Any
    journal: str | os.PathLike[str] | None
    labels: Mapping[str, Any] | None
    on_attempt: Callable[[Attempt], object] | None
    connect_timeout: float | None
    idle_timeout: float | None
    timeout: float | None
    max_reply_bytes: int | None


class OptionsWithSource(Options, total=False):
    """What a call for one prompt takes."""

    source: SourceLike | None


_MODEL_LISTS = ("fallback", "second_opinion")
_TIMEOUTS = ("connect_timeout", "idle_timeout", "timeout")
_KEY_OPTIONS = ("api_key", "key_command", "credentials")
_MERGED = ("headers", "extra_body", "labels")
_RANGES: dict[str, tuple[float, float]] = {
    "max_attempts": (1, 1_000),
    "max_transport_retries": (0, 1_000),
    "max_tokens": (1, 100_000_000),
    "flatten": (0, 1_000),
    "max_reply_bytes": (1, 256 << 20),
    "chunk": (1, 100_000_000),
    "concurrency": (1, 10_000),
    "temperature": (0.0, 100.0),
    **dict.fromkeys(_TIMEOUTS, (0.001, 1e6)),
}
_KINDS: dict[str, Any] = {
    **dict.fromkeys(("base_url", "api_key", "key_command", "mode", "system"), str),
    **dict.fromkeys(("stream", "think_first", "enforce_limits", "strict"), bool),
    **dict.fromkeys(_MERGED, Mapping),
    "on_attempt": Callable,
}


def _check_number(name: str, value: object) -> None:
    least, most = _RANGES[name]
    whole = isinstance(least, int)
    if not isinstance(value, int | float) or isinstance(value, (bool, float) if whole else bool):
        kind = "a whole number" if whole else "a number"
        raise TypeError(f"{name} takes {kind}, not {type(value).__name__}")
    if not least <= value <= most:
        raise ValueError(f"{name} takes {least} to {most}; not {value}")


def _require_strings(what: str, values: Iterable[object]) -> None:
    if not all(isinstance(value, str) for value in values):
        raise TypeError(f"{what} must be strings")


def _checked(name: str, value: Any) -> Any:
    """No message quotes a text, which could be a key."""
    if name == "source":
        raise TypeError("a source goes to a call such as extract, and not to the client")
    if name == "sources":
        raise TypeError("no option is named sources; extract_many takes them as source=[...]")
    if name not in Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"no option is named {name}; there are {known}")
    if value is None:
        return None
    if isinstance(value, KeyFunction) and name in _KEY_OPTIONS:
        return value
    if name == "credentials" or (name == "api_key" and callable(value)):
        return KeyFunction(value)
    if name == "providers":
        return read_rows(value)
    if name in _RANGES:
        _check_number(name, value)
    elif not isinstance(value, _KINDS.get(name, object)):
        raise TypeError(f"{name} takes a {_KINDS[name].__name__}, not {type(value).__name__}")
    if name == "headers":
        _require_strings("the names and values of headers", (*value, *value.values()))
        return {header.lower(): text for header, text in value.items()}
    if name == "doubts":
        only_warns(value)
    if name in (*_MODEL_LISTS, "accept") and not isinstance(value, str):
        value = list(value)
        _require_strings(f"the names in {name}", value)
    if name == "journal":
        return os.fsdecode(os.path.abspath(value))
    return dict(value) if name in _MERGED else value


def _take_key_function(options: dict[str, Any]) -> KeyFunction | None:
    given = [name for name in _KEY_OPTIONS if name in options]
    if len(given) > 1:
        raise ValueError(f"{given[0]} cannot go with {given[1]}")
    return options.pop(given[0]) if given and isinstance(options[given[0]], KeyFunction) else None


class Settings:
    """Options that have been checked. They hold the key, so there is no repr."""

    def __init__(self, model: str, options: Mapping[str, Any], *, awaits: bool) -> None:
        checked = {name: _checked(name, value) for name, value in options.items()}
        self.model = model
        self.awaits = awaits
        """Whether the client is an AsyncClient."""
        self._given = {name: value for name, value in checked.items() if value is not None}
        if rows := self._given.get("providers") or rows_of_environment():
            self._given["providers"] = rows
        rest: dict[str, Any] = {**self._given, "providers": rows and vars(rows)}
        self.context: Any = rest.pop("context", None)
        self.on_attempt: Callable[[Attempt], object] | None = rest.pop("on_attempt", None)
        self.system: str | None = rest.pop("system", None)
        self.journal: str | None = rest.pop("journal", None)
        self.labels = json.dumps(rest.pop("labels"), allow_nan=False) if "labels" in rest else ""
        self.concurrency: int = rest.pop("concurrency", 4)
        self.max_reply_bytes: int = rest.pop("max_reply_bytes", 64 << 20)
        self.sets_timeouts = any(name in rest for name in _TIMEOUTS)
        self.connect_timeout: float = rest.pop("connect_timeout", 10.0)
        self.streams = bool(rest.get("stream"))
        # A plain call is silent until the model has finished.
        silence = 180.0 if self.streams else rest.get("timeout", 600.0)
        self.idle_timeout: float = rest.pop("idle_timeout", silence)
        self.timeout: float = rest.pop("timeout", 1800.0)
        self.offers_tools = rest.get("mode") == "tool"

        self.key_function = _take_key_function(rest)
        rest["key_function"] = self.key_function and self.key_function.name
        rest["session_region"] = self.key_function and self.key_function.region
        rest["credentials_project"] = self.key_function and self.key_function.project
        rest["key_libraries"] = installed_libraries()
        rest["accept"] = accept_names(
            accept_flags(rest.get("accept", ()), strict=rest.get("strict", False))
        )
        for name in _MODEL_LISTS:
            if isinstance(rest.get(name), str):
                rest[name] = [rest[name]]
        self.call_options = _core.CallOptions(json.dumps(rest | {"model": model}, allow_nan=False))

    def override(self, options: Mapping[str, Any], *, has_source: bool) -> "Settings":
        if "chunk" in self._given and not has_source:
            options = {"chunk": None, **options}  # The client's is for the calls that have one.
        if not options:
            return self
        if any(options.get(name) is not None for name in _KEY_OPTIONS):
            options = {**dict.fromkeys(_KEY_OPTIONS), **options}
        merged = {**self._given, **options}
        for name in _MERGED:
            if name in self._given and isinstance(options.get(name), Mapping):
                merged[name] = {**self._given[name], **options[name]}
        return Settings(self.model, merged, awaits=self.awaits)
