"""The prompts, sources and contexts of `extract_many`, paired by their places."""

from __future__ import annotations

import io
import itertools
import os
import re
from collections.abc import (
    AsyncGenerator,
    AsyncIterable,
    AsyncIterator,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
    Sized,
)
from typing import Any, NamedTuple

from holdform._evidence import Source, as_source
from holdform._tables import is_table, plain

_END = object()
_SINGLES = (str, bytes, bytearray, os.PathLike, Source)
_FILE_NAME = re.compile(
    r".{1,1024}\.(pdf|txt|text|md|rst|html?|xml|json|[ct]sv|eml|log|rtf|docx?|xlsx?|png|jpe?g)",
    re.IGNORECASE,
)


class Input(NamedTuple):
    """What one call asks about. None of it has been checked."""

    prompt: Any = ()
    """Empty where only a source was given."""
    source: Any = ...
    """`...` if there is none, since None may be a missing cell, and that is an error."""
    context: Any = ...
    """`...` for that of the options."""


def one_input(prompt: object, source: object) -> Input:
    if source is None:
        return Input(prompt)
    return Input(source=source) if prompt is None else Input(prompt, source)


def _is_file_name(given: object) -> bool:
    """A sentence may end in such a name, so one with a space counts only if the file exists."""
    if not isinstance(given, str) or not _FILE_NAME.fullmatch(given):
        return False
    return " " not in given or os.path.isfile(given)


def source_to_send(given: object) -> Source:
    """A model that is sent only a file's name finds nothing, and an empty answer may be valid."""
    if _is_file_name(given):
        raise ValueError(
            f"the source {given!r} looks like the name of a file, but a str is the text itself; "
            "pass a pathlib.Path, or a holdform.Source if that is the text"
        )
    return as_source(given)


def _only_column(table: Any, noun: str) -> object:
    # A table without a shape is lazy, and would have to be computed first.
    if not hasattr(type(table), "shape") or table.shape[1:] != (1,):
        raise TypeError(
            f"extract_many cannot tell where a {type(table).__name__} has its {noun}s; "
            'pass that column, as in table["text"]'
        )
    (name,) = table.column_names if hasattr(type(table), "column_names") else table.columns
    return table[name]


def _many(given: Any, noun: str) -> Any:
    """What to iterate over. Raises TypeError where that would not give one `noun` at a time."""
    if is_table(given):
        given = _only_column(given, noun)
    refusal = f"extract_many takes many {noun}s, not one {type(given).__name__}"
    if isinstance(given, Mapping):
        raise TypeError(f"{refusal}; pass its values(), or the entry that holds the {noun}s")
    # An open file gives lines, each of which may be a prompt, but is no document.
    is_single = isinstance(given, _SINGLES) or (noun != "prompt" and isinstance(given, io.IOBase))
    if is_single or not isinstance(given, Iterable | AsyncIterable):
        raise TypeError(f"{refusal}; pass a list, or use extract")
    return given


def _read_all(sources: Iterable[object]) -> list[object]:
    """Only the texts are kept, since an index takes several times their memory."""
    read: list[object] = []
    for index, given in enumerate(sources):
        try:
            source = source_to_send(plain(given))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"source {index}: {error}") from None
        read.append(source if source is given or _is_file_name(source.text) else source.text)
    return read


class Inputs:
    """Raises for all that can be known without using up an iterator."""

    def __init__(self, prompts: object, source: object, contexts: object) -> None:
        self._shared: dict[str, object] = {}
        self._columns: dict[str, Any] = {}
        has_sources = source is not None and not isinstance(source, _SINGLES)
        if has_sources and isinstance(prompts, _SINGLES):
            self._shared["prompt"] = prompts
        elif prompts is not None or source is None:
            self._columns["prompt"] = _many(prompts, "prompt")
        if has_sources or (source is not None and prompts is None):
            self._columns["source"] = _many(source, "source")
        elif source is not None:
            self._shared["source"] = source_to_send(source)
        if contexts is not None:
            self._columns["context"] = _many(contexts, "context")
        self._require_pairs()
        if isinstance(self._columns.get("source"), Sized):
            self._columns["source"] = _read_all(self._columns["source"])

    @property
    def count(self) -> int | None:
        """How many prompts there are, if that can be known without reading them."""
        return next((len(each) for each in self._columns.values() if isinstance(each, Sized)), None)

    def _require_pairs(self) -> None:
        for noun, column in self._columns.items():
            if len(self._columns) > 1 and isinstance(column, set | frozenset):
                raise TypeError(f"a set of {noun}s has no order to pair them by; pass a list")
        sizes = {noun: len(each) for noun, each in self._columns.items() if isinstance(each, Sized)}
        if len(set(sizes.values())) > 1:
            counts = ", ".join(f"{noun}s: {size}" for noun, size in sizes.items())
            raise ValueError(f"extract_many needs as many of each, but the lengths are {counts}")

    def _input(self, cells: Sequence[object]) -> Input:
        row = dict(zip(self._columns, cells, strict=True))
        for noun, cell in row.items():
            if cell is _END:
                raise ValueError(f"there are too few {noun}s")
        return Input(**self._shared, **{noun: plain(cell) for noun, cell in row.items()})

    def rows(self) -> Iterator[Input]:
        return map(self._input, itertools.zip_longest(*self._columns.values(), fillvalue=_END))

    async def rows_async(self) -> AsyncGenerator[Input, None]:
        columns = [
            aiter(each) if isinstance(each, AsyncIterable) else iter(each)
            for each in self._columns.values()
        ]
        while True:
            cells = [
                await anext(each, _END) if isinstance(each, AsyncIterator) else next(each, _END)
                for each in columns
            ]
            if all(cell is _END for cell in cells):
                return
            yield self._input(cells)
