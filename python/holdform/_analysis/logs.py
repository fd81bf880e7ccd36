"""Turns what `analyze` is given into parts that the engine can read one at a time."""

import itertools
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from holdform import _core
from holdform._tables import is_gap

FilePath = str | os.PathLike[str]
Logs = FilePath | Iterable[FilePath] | Iterable[Mapping[str, Any]]

_RECORD_BYTES_A_PART = 8 << 20


class Files(NamedTuple):
    """Whole logs. Relative paths start from `folder`, or else from the working directory."""

    paths: Sequence[str]
    folder: str = ""
    encoding: str = ""


class Lines(NamedTuple):
    name: str
    first_line: int
    text: bytes


class ByteRange(NamedTuple):
    """The lines of a JSONL file that start at `start` or later, and before `stop`."""

    path: str
    folder: str
    start: int
    stop: int

    def read(self) -> bytes:
        with open(os.path.join(self.folder, self.path), "rb") as file:
            if self.start > 0:
                file.seek(self.start - 1)
                # Bounded, or every range inside one long line would read to its end.
                file.readline(self.stop - self.start + 1)
            text = file.read(max(0, self.stop - file.tell()))
            return text if not text or text.endswith(b"\n") else text + file.readline()


def parts_of(logs: Logs, encoding: str = "") -> Files | Iterator[Lines]:
    """Records are taken as they are needed, on the thread that asks for the next part."""
    items = iter(items_of(logs))
    head = list(itertools.islice(items, 1))
    if not head:
        raise ValueError("there is no log or record to analyse")
    items = itertools.chain(head, items)
    if isinstance(head[0], str | os.PathLike):
        paths = [os.fspath(path) for path in items]
        for path in paths:
            if path != "-":
                os.stat(path)  # The engine's error would be no FileNotFoundError.
        return Files([str(path) for path in _core.find_logs(paths)], encoding=encoding)
    return _as_lines(items)


def items_of(logs: Any) -> Any:
    if isinstance(logs, Mapping) and all(map(_is_column, logs.values())):
        raise TypeError("a dict of columns is not a record; pass a data frame, or a list of dicts")
    if isinstance(logs, str | os.PathLike | Mapping):
        return [logs]
    # Iterating over a data frame would give its columns.
    if hasattr(logs, "iter_rows"):
        return logs.iter_rows(named=True)
    if hasattr(logs, "iterrows"):
        return logs.to_dict("records")
    if hasattr(logs, "to_pylist"):
        return logs.to_pylist()
    return logs


def _is_column(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _as_lines(records: Iterable[object]) -> Iterator[Lines]:
    first, text = 1, bytearray()
    for number, record in enumerate(records, 1):
        text += _as_line(number, record)
        if len(text) >= _RECORD_BYTES_A_PART:
            yield Lines("<records>", first, bytes(text))
            first, text = number + 1, bytearray()
    if text:
        yield Lines("<records>", first, bytes(text))


def _as_line(number: int, record: object) -> bytes:
    if not isinstance(record, Mapping):
        raise TypeError(
            f'record {number} is a {type(record).__name__}, and not a dict with a "response"'
        )
    present = {name: value for name, value in record.items() if not is_gap(value)}
    try:
        try:
            line = _encoder.encode(present)
        except UnicodeDecodeError:
            line = _encoder.encode(_without_blobs(present))
    except (TypeError, ValueError) as error:
        raise TypeError(f"record {number} cannot be read as JSON: {error}") from None
    return line.encode(errors="backslashreplace") + b"\n"  # A lone surrogate becomes its escape.


def _without_blobs(value: object) -> object:
    """boto3 holds files and redacted reasoning as bytes that are no text, and no answer."""
    if isinstance(value, list | tuple):
        return [_without_blobs(item) for item in value]
    if not isinstance(value, Mapping):
        return value
    return {
        name: _without_blobs(member)
        for name, member in value.items()
        if not (isinstance(member, bytes) and name in ("bytes", "redactedContent"))
    }


def plain(value: Any) -> object:
    from decimal import Decimal
    from enum import Enum
    from uuid import UUID

    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Decimal | UUID | os.PathLike):
        return str(value)
    if hasattr(value, "model_dump"):  # The reply of an SDK, under the names that were sent.
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True)
    for method in ("isoformat", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"it holds a {type(value).__name__}")


_encoder = json.JSONEncoder(ensure_ascii=False, default=plain)
