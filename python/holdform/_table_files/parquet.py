"""The rows of a Parquet file as JSONL, in which every number keeps its digits."""

import json
import math
from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

UNREADABLE = "the Parquet file is damaged or cut short"

# Rows of a log can be long, so few are held at a time.
_ROWS_A_BATCH = 128
_BUFFER_BYTES = 1 << 20

_quoted = json.JSONEncoder(ensure_ascii=False).encode


def sheets(path: Path) -> Iterator[tuple[str, Iterator[str]]]:
    with open(path, "rb") as file:
        table = pyarrow.parquet.ParquetFile(
            file, buffer_size=_BUFFER_BYTES, pre_buffer=False, arrow_extensions_enabled=True
        )
        yield "", _lines(table)


def _lines(table: Any) -> Iterator[str]:
    keys = [_quoted(name) + ":" for name in table.schema_arrow.names]
    for group in range(table.num_row_groups):
        for batch in table.iter_batches(_ROWS_A_BATCH, [group], use_threads=False):
            for cells in zip(*map(_cells, batch.columns), strict=True):
                yield "{" + ",".join(map(str.__add__, keys, cells)) + "}\n"


def _cells(column: Any) -> list[str]:
    if isinstance(column.type, pyarrow.JsonType):
        # In JSON, a line break can only stand between tokens.
        texts = column.storage.to_pylist()
        return [text.replace("\n", " ") if text else "null" for text in texts]
    if pyarrow.types.is_float32(column.type):
        # Through its shortest digits, or 0.7 would become 0.699999988079071.
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    if (coarse := _in_microseconds(column.type)) != column.type:
        column = column.cast(coarse, safe=False)
    return [_json(value) for value in column.to_pylist(maps_as_pydicts="lossy")]


def _in_microseconds(kind: Any) -> Any:
    """Python's times have no nanoseconds."""
    types = pyarrow.types
    if types.is_struct(kind):
        return pyarrow.struct([field.with_type(_in_microseconds(field.type)) for field in kind])
    if types.is_list(kind) or types.is_large_list(kind):
        item = _in_microseconds(kind.value_type)
        return kind if item == kind.value_type else pyarrow.large_list(item)
    if getattr(kind, "unit", None) != "ns":
        return kind
    if types.is_timestamp(kind):
        return pyarrow.timestamp("us", kind.tz)
    return pyarrow.duration("us") if types.is_duration(kind) else pyarrow.time64("us")


def _json(value: Any) -> str:
    match value:
        case str() | int() | None:
            return _quoted(value)
        case float():
            return repr(value) if math.isfinite(value) else "null"
        case Decimal():
            return f"{value:f}"
        case list():
            return "[" + ",".join(map(_json, value)) + "]"
        case dict():
            members = (f"{_quoted(str(key))}:{_json(item)}" for key, item in value.items())
            return "{" + ",".join(members) + "}"
        case bytes():
            # Some writers leave text unmarked, and a binary id must not cost its row.
            return _quoted(value.decode(errors="backslashreplace"))
        case timedelta():
            return repr(value.total_seconds())
    return _quoted(value.isoformat() if hasattr(value, "isoformat") else str(value))
