"""From what a user passes as a prompt to messages in OpenAI's form, which the engine reads."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from holdform import _core
from holdform._tables import is_gap, is_table, plain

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


def refuse_as_first_of_many(prompt: object) -> None:
    """A conversation and a list of records both begin with a dict."""
    if not isinstance(prompt, Mapping):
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


def messages_json(prompt: Prompt, system: str | None) -> str:
    """Texts and files that stand together, outside any message, make one turn of the user."""
    prompt = plain(prompt)
    if (
        isinstance(prompt, Mapping)
        or not isinstance(prompt, Iterable)
        or isinstance(prompt, _PARTS)
        or is_table(prompt)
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
