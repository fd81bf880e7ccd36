"""From what a user passes as a prompt to messages in OpenAI's form, which the engine reads."""

from __future__ import annotations

import json
import os
from collections.abc import AsyncIterable, Iterable, Mapping
from pathlib import Path
from typing import Any

from holdform import _core
from holdform._tables import is_gap

Part = str | bytes | os.PathLike[str]
Prompt = Part | Iterable[Part | Mapping[str, Any]]

_PARTS = (str, bytes, os.PathLike)
_MAX_FILE_BYTES = 64 << 20


def _content_of(part: Part) -> dict[str, str]:
    if isinstance(part, str):
        return {"type": "text", "text": part}
    if isinstance(part, bytes):
        name, data = "attachment", part
    else:
        with open(part, "rb") as file:
            name, data = Path(part).name, file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        raise ValueError(f"{name} is over 64 MiB")
    file_name = "" if isinstance(part, bytes) else name
    return {"type": "file", "filename": file_name, "file_data": _core.data_url(name, data)}


def _is_table(given: object) -> bool:
    """Iterating over one gives its columns, their names or whole rows, and never its cells."""
    return any(hasattr(type(given), name) for name in ("columns", "column_names"))


def _only_column(table: Any) -> object:
    # A table without a shape is lazy, and would have to be computed first.
    if not hasattr(type(table), "shape") or table.shape[1:] != (1,):
        raise TypeError(
            f"extract_many cannot tell where a {type(table).__name__} has its prompts; "
            'pass that column, as in table["text"]'
        )
    (name,) = table.column_names if hasattr(type(table), "column_names") else table.columns
    return table[name]


def many_prompts(given: Any) -> Any:
    """What `extract_many` iterates over. Raises TypeError where that would not give prompts."""
    if _is_table(given):
        given = _only_column(given)
    refusal = f"extract_many takes many prompts, not one {type(given).__name__}"
    if isinstance(given, Mapping):
        raise TypeError(f"{refusal}; pass its values(), or the entry that holds the prompts")
    if isinstance(given, (*_PARTS, bytearray)) or not isinstance(given, Iterable | AsyncIterable):
        raise TypeError(f"{refusal}; pass a list, or use extract")
    return given


def refuse_as_first_of_many(prompt: object) -> None:
    """A conversation and a list of records both begin with a dict."""
    if not isinstance(prompt := _plain(prompt), Mapping):
        return
    if "role" in prompt:
        raise TypeError(
            "extract_many takes many prompts, not the messages of one. Use extract for one "
            "conversation, or give each prompt a list of its own: [[message], [message], ...]"
        )
    raise TypeError(
        "extract_many takes prompts, not records; pass the text of each, "
        'as in [record["text"] for record in records]'
    )


def _plain(cell: Any) -> Any:
    """A column of Arrow wraps each of its cells."""
    return cell.as_py() if hasattr(cell, "as_py") else cell


def messages_json(prompt: Prompt, system: str | None) -> str:
    """Texts and files that stand together, outside any message, make one turn of the user."""
    prompt = _plain(prompt)
    if (
        isinstance(prompt, Mapping)
        or not isinstance(prompt, Iterable)
        or isinstance(prompt, _PARTS)
        or _is_table(prompt)
    ):
        prompt = [prompt]
    messages: list[dict[str, Any]] = [{"role": "system", "content": system}] if system else []
    turn: list[dict[str, str]] = []
    for item in prompt:
        if isinstance(item, Mapping):
            messages.append(dict(item))
            turn = []
        elif isinstance(item, _PARTS):
            if not turn:
                messages.append({"role": "user", "content": turn})
            turn.append(_content_of(item))
        elif item is None or is_gap(item):
            given = f"{type(item).__name__} ({item})"
            raise TypeError(f"the prompt or a part of it is missing: expected text, not {given}")
        else:
            raise TypeError(
                "a prompt is text, a Path, a file's bytes, a message as a dict, or a list of "
                f"those; not {type(item).__name__}"
            )
    return json.dumps(messages, allow_nan=False)
