"""A user's rows of providers. The engine reads their text, and opens no file itself."""

import dataclasses
import json
import os
from collections.abc import Mapping
from pathlib import Path


@dataclasses.dataclass(frozen=True, repr=False)
class ProviderRows:
    file: str
    """What messages call them."""
    text: str


def read_rows(given: object) -> ProviderRows:
    if isinstance(given, ProviderRows):
        return given
    if isinstance(given, Mapping):
        return ProviderRows("providers", json.dumps(dict(given), allow_nan=False))
    if not isinstance(given, str | os.PathLike):
        raise TypeError(f"providers takes a path or a Mapping, not {type(given).__name__}")
    data = Path(given).read_bytes()
    return ProviderRows(os.fsdecode(given), data.decode(json.detect_encoding(data)))


def rows_of_environment() -> ProviderRows | None:
    path = os.environ.get("HOLDFORM_PROVIDERS")
    return read_rows(path) if path else None
