"""Turns what `expected=` is given into right answers that the engine can read."""

import dataclasses
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from holdform import _core
from holdform._analysis.logs import FilePath, items_of, plain
from holdform._tables import is_gap

Expected = FilePath | Mapping[Any, Any] | Iterable[Any]


class Answers:
    """It pickles as its path or its lines, and each process reads those once."""

    def __init__(self, given: Expected, fields: Mapping[str, str], encoding: str) -> None:
        self._encoding = encoding
        self._fields = dict(fields)
        self._source: str | bytes
        if isinstance(given, str | os.PathLike):
            os.stat(given)  # The engine's error would be no FileNotFoundError.
            self._source = os.path.abspath(given)
        else:
            if isinstance(given, Mapping):
                self._fields.pop("expected", None)
            self._source = b"".join(_as_line(row) for row in _rows_of(given))
        self._read: _core.RightAnswers | None = None

    def read(self) -> _core.RightAnswers:
        if self._read is None:
            if isinstance(self._source, bytes):
                self._read = _core.RightAnswers.from_lines(self._source, self._fields)
            else:
                self._read = _core.RightAnswers.from_file(
                    self._source, self._fields, self._encoding
                )
        return self._read

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_read": None}


def _rows_of(given: Mapping[Any, Any] | Iterable[Any]) -> Iterator[Mapping[str, Any]]:
    if isinstance(given, Mapping):
        yield from ({"id": key, "expected": answer} for key, answer in given.items())
        return
    for number, item in enumerate(items_of(given), 1):
        row = _as_data(item) if _is_instance(item) else item
        if not isinstance(row, Mapping):
            raise TypeError(
                f'row {number} of expected is a {type(item).__name__}, and not a dict with an "id"'
            )
        yield {name: None if is_gap(cell) else cell for name, cell in row.items()}


def _is_instance(value: object) -> bool:
    return hasattr(value, "model_dump") or dataclasses.is_dataclass(value)


def _as_data(value: Any) -> object:
    """As a model would write it: under the aliases, and without computed fields."""
    if hasattr(value, "model_dump"):
        return value.model_dump(by_alias=True, round_trip=True)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    try:
        # Pydantic spells moments, durations and addresses as its schemas ask for them.
        from pydantic_core import to_jsonable_python
    except ImportError:
        return plain(value)
    return to_jsonable_python(value, fallback=plain)


_encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_as_data)


def _as_line(row: Mapping[str, Any]) -> bytes:
    try:
        return _encoder.encode(row).encode(errors="backslashreplace") + b"\n"
    except (TypeError, ValueError) as error:
        raise TypeError(f"the right answer for {row.get('id')!r} is not JSON: {error}") from None
