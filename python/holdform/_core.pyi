"""The engine of holdform. Nothing here is public."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Literal, SupportsIndex, TypeVar, overload

class SchemaError(ValueError):
    pointer: str

_Outcome = Literal["valid", "recovered", "invalid", "truncated", "refused", "not_found"]
_Judged = tuple[_Outcome, Any, str | None]

class Screen:
    def __init__(self, description: str) -> None: ...

class Source:
    def __init__(self, text: str, /) -> None: ...
    def text(self) -> str: ...

class Support:
    def __init__(self, source: Source | None, verdicts: Sequence[str], warns: bool, /) -> None: ...

class Schema:
    def __init__(
        self, text: str, path: str, formats: bool, draft: str, ref_dirs: Sequence[tuple[str, str]]
    ) -> None: ...
    def source(self) -> str: ...
    def check(
        self,
        response: str | bytes,
        strict: bool,
        finish_reason: str,
        accept: int,
        compilation: Compilation | None,
        judge: object,
        context: object,
        may_defer: bool,
        support: Support | None,
    ) -> _Judged: ...
    def check_reply(
        self,
        body: str,
        from_sdk: bool,
        requests: Sequence[SdkRequest],
        strict: bool,
        finish_reason: str,
        accept: int,
        compilation: Compilation | None,
        judge: object,
        context: object,
        support: Support | None,
    ) -> _Judged: ...

class Compilation:
    def __init__(
        self, schema: Schema, dialect: str, flatten: int, enforce_limits: bool
    ) -> None: ...
    def compiled(self) -> str: ...

class SdkRequest:
    def __init__(self, schema: Schema, sdk: str, mode: str, enforce_limits: bool) -> None: ...
    @property
    def body(self) -> str: ...

def lint(
    text: str,
    path: str,
    formats: bool,
    draft: str,
    ref_dirs: Sequence[tuple[str, str]],
    dialect: str | None,
) -> str: ...
def data_url(name: str, data: bytes, /) -> str: ...

class CallOptions:
    def __init__(self, text: str, /) -> None: ...

class Plan: ...

class Session:
    def plan(
        self, answer_types: list[tuple[Schema, str]], options: CallOptions, dry_run: bool, /
    ) -> Plan: ...

# A request (URL, URL to show, headers, body), the seconds to wait, or the end.
_Action = tuple[str, str, list[tuple[bytes, bytes]], bytes] | float | None

IN_PROCESS_SCHEME: str

class Generation:
    def take(self, seconds: float, /) -> tuple[bytes, bool]: ...
    def cancel(self) -> None: ...

class Runtime:
    def start(self, plan: Plan, url: str, body: bytes, timeout: float, /) -> Generation: ...
    def close(self) -> None: ...

class OutageWatch:
    def __init__(self, concurrency: int, /) -> None: ...

class Journal:
    def __init__(self, path: bytes, /) -> None: ...

class Exchange:
    def __init__(
        self,
        plan: Plan,
        judges: tuple[object, ...],
        context: object,
        messages: str,
        id: str,
        labels: str,
        seed: int,
        /,
    ) -> None: ...
    def start(self) -> _Action: ...
    def wake(self) -> _Action: ...
    def listen(
        self, status: int, headers: list[tuple[bytes, bytes]], body: bytearray, /
    ) -> bool: ...
    def take_partial(self) -> tuple[int, str]: ...
    def receive(
        self,
        status: int,
        headers: list[tuple[bytes, bytes]],
        body: bytearray,
        fault: str,
        transient: bool,
        /,
    ) -> _Action: ...
    def has_whole_reply(self) -> bool: ...
    def count_in(self, outage: OutageWatch, /) -> str | None: ...
    def first_request(self) -> str: ...
    def take_notices(self) -> list[str]: ...
    def answers(self) -> int: ...
    def record(self, index: int, journal: Journal, /) -> str | None: ...
    def journal_line(self, index: int, /) -> str: ...
    def verdict(self, index: int, /) -> tuple[int, str]: ...
    def has_value(self) -> bool: ...
    def value(self, loads: object, /) -> Any: ...
    def changed(self) -> str: ...
    def usage(self) -> tuple[int, int]: ...
    def error(self) -> tuple[Any, str, int, bool] | None: ...

max_skips_named: int

def find_logs(paths: Sequence[str]) -> list[Path]: ...
def is_divisible(path: str, fields: Mapping[str, str]) -> bool: ...

class SchemaSet:
    @overload
    def __init__(self, schemas: Sequence[tuple[str, Schema, object]], context: object) -> None: ...
    @overload
    def __init__(
        self, folder: str, formats: bool, draft: str, ref_dirs: Sequence[tuple[str, str]]
    ) -> None: ...
    def sources(self) -> dict[str, str]: ...

class Job:
    def __init__(
        self,
        by: Sequence[str],
        fields: Mapping[str, str],
        taxonomy: str,
        redact: bool,
        strict: bool,
        accept: int,
        dialect: str | None,
        flatten: int,
        warns: bool,
        threads: int,
    ) -> None: ...
    def read_files(self, paths: Sequence[str], folder: str) -> None: ...
    def read_lines(self, name: str, first_line: int, text: bytes) -> None: ...
    def analyze(
        self, schemas: SchemaSet, on_verdicts: Callable[[str], object] | None
    ) -> tuple[bytes, list[str]]: ...
    def compare(self, before: SchemaSet, after: SchemaSet) -> tuple[bytes, list[str]]: ...

class Comparison:
    def __init__(self, tally: bytes) -> None: ...
    @staticmethod
    def merge(tallies: Sequence[bytes]) -> bytes: ...
    def json(self) -> str: ...
    def csv(self) -> str: ...
    def text(self, all: bool) -> str: ...

class Report:
    def __init__(self, tally: bytes) -> None: ...
    @staticmethod
    def merge(tallies: Sequence[bytes]) -> bytes: ...
    def json(self) -> str: ...
    def csv(self) -> str: ...
    def text(self, all: bool) -> str: ...
    def html(self) -> str: ...
    def suggest(self, name: str, text: str) -> str: ...

def run_program(
    arguments: Sequence[bytes],
    import_class: Callable[[str], tuple[str, str, object]],
    convert: Callable[[str, bytes], str],
) -> int: ...

max_source_file_bytes: int

def source_text(content: bytes, convert: Callable[[str, bytes], str], /) -> str: ...

class Vocabulary:
    def __init__(self, tokens: list[bytes], ends: list[int], /) -> None: ...
    def __len__(self) -> int: ...
    def __getitem__(self, token: SupportsIndex, /) -> bytes: ...
    @property
    def mask_words(self) -> int:
        """The 32-bit words that a mask needs."""
    @property
    def eos_token_ids(self) -> list[int]: ...

_T = TypeVar("_T")

class Matcher(Generic[_T]):
    @overload
    def __init__(self, other: Matcher[_T], /) -> None: ...
    @overload
    def __init__(
        self,
        schema: Schema,
        vocabulary: Vocabulary,
        max_tokens: int | None,
        key_order: int,
        max_whitespace: int | None,
        thinking: int,
        tags: tuple[str, str],
        enforce_limits: bool,
        /,
    ) -> None: ...
    def allows(self, token: SupportsIndex, /) -> bool:
        """Builds no mask, so a sampler can try its pick first."""
    def advance(self, token: SupportsIndex, /) -> Literal[True]:
        """Takes a token. One that is not allowed raises ValueError, and changes nothing."""
    def fill_mask(self, mask: object, /) -> bool:
        """Sets bit `id % 32` of word `id // 32` for each allowed token, and clears all others.

        False if none is allowed.
        """
    def mask_logits(self, logits: object, /) -> bool:
        """Sets the float32 score of each token that is not allowed to minus infinity.

        If none is allowed, it returns False and changes nothing.
        """
    def prefer(self, token: SupportsIndex, /) -> None:
        """Names the token that the model scored highest before any mask, for `forced`."""
    def rollback(self, count: int = 1) -> None: ...
    @property
    def is_complete(self) -> bool:
        """Whether the text is a valid value, so that an end token is allowed."""
    @property
    def is_finished(self) -> bool:
        """Whether an end token was taken."""
    @property
    def tokens(self) -> list[int]: ...
    @property
    def text(self) -> str:
        """The JSON so far, without any thinking block or unfinished character."""
    @property
    def pointer(self) -> str:
        """The value that is being written, as a JSON Pointer."""
    def _forced(self) -> list[tuple[str, str]]: ...
    def _deferred(self) -> list[tuple[str, str]]: ...
    def _judge(
        self, schema: Schema, judge: object, context: object, /
    ) -> tuple[_Outcome, Any, str]: ...

_Progress = Literal["alive", "complete", "dead"]

class TextMatcher:
    def __init__(self, source: Schema | TextMatcher, /) -> None: ...
    def feed(self, text: str | bytes, /) -> _Progress:
        """The text may be split anywhere. Once dead, it stays dead."""
    def allows(self, text: str | bytes, /) -> bool:
        """Whether the text would live on after this. Nothing is taken."""
    @property
    def progress(self) -> _Progress: ...
    def _fault(self) -> tuple[int, str, str, str, str] | None: ...
    def _deferred(self) -> list[tuple[str, str]]: ...
