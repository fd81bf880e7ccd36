"""The text that an answer is drawn from, and where each value stands in it."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from holdform import _core
from holdform._source import source_text
from holdform._tables import is_gap


class Source:
    """A text, or the text of a file, indexed once for any number of checks.

    A `str` is always the text itself. It pickles, and threads may share it. Raises ValueError if
    there is no text, and OSError if the file cannot be read.
    """

    __slots__ = ("_indexed", "_text")

    def __init__(self, source: "SourceLike") -> None:
        if isinstance(source, Source):
            self._text: str = source._text
            self._indexed: _core.Source = source._indexed
        elif isinstance(source, str | bytes | os.PathLike):
            self._text = str.__str__(source_text(source))
            self._indexed = _core.Source(self._text)
        elif source is None or is_gap(source):
            raise TypeError(f"the source is missing: expected text, not {source}")
        else:
            raise TypeError(
                f"a source is text, a Path, bytes or a Source; not {type(source).__name__}"
            )

    @property
    def text(self) -> str:
        """What the offsets of evidence refer to."""
        return self._text

    def __reduce__(self) -> tuple[Any, ...]:
        return Source, (self._text,)

    def __repr__(self) -> str:
        return f"<Source of {len(self._text):,} characters>"


SourceLike = str | bytes | os.PathLike[str] | Source


def as_source(given: Any) -> Source:
    return given if isinstance(given, Source) else Source(given)


class Evidence(NamedTuple):
    """Where one string or number stands in the source."""

    path: str
    """A JSON Pointer into the value, as the model wrote it."""
    start: int
    end: int
    text: str
    """`source[start:end]`."""
    match: Literal["exact", "normalized", "fuzzy"]
    page: int | None = None
    """From 1, if form feeds divide the source into pages, as they do in the text of a PDF."""


def evidence_in(entries: Iterable[Mapping[str, Any]], source: str | None) -> list[Evidence]:
    """The engine's copy of the source has a stand-in for each lone surrogate, and `source` none."""
    found = [Evidence(**entry) for entry in entries]
    if source is None:
        return found
    return [each._replace(text=source[each.start : each.end]) for each in found]
