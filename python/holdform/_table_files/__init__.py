"""Reads Parquet and xlsx for the engine, as `files/file_kind.hpp` there describes."""

import importlib
import importlib.util
from collections.abc import Iterator
from pathlib import Path

_LIBRARIES = {"parquet": "pyarrow", "xlsx": "openpyxl"}
_PIECE_BYTES = 1 << 20


def pieces(kind: str, path: Path) -> Iterator[tuple[str, bytes, bool]]:
    """The name of a sheet, some whole rows of it, and whether they are its last."""
    if importlib.util.find_spec(_LIBRARIES[kind]) is None:
        raise ImportError(
            f"reading this file needs the {kind} extra: pip install 'holdform[{kind}]'"
        )
    reader = importlib.import_module(f"{__name__}.{kind}")
    try:
        for name, rows in reader.sheets(path):
            text = bytearray()
            for row in rows:
                text += row.encode(errors="backslashreplace")
                if len(text) >= _PIECE_BYTES:
                    yield name, bytes(text), False
                    text.clear()
            yield name, bytes(text), True
    except Exception as error:  # Neither library has one type for a bad file.
        raise ValueError(f"{reader.UNREADABLE} ({error})") from None
