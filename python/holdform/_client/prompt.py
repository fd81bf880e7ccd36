"""From what a user passes as a prompt to messages in OpenAI's form, which the engine reads."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from holdform import _core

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


def messages_json(prompt: Prompt, system: str | None) -> str:
    """Texts and files that stand together, outside any message, make one turn of the user."""
    if (
        isinstance(prompt, Mapping)
        or not isinstance(prompt, Iterable)
        or isinstance(prompt, _PARTS)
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
        else:
            raise TypeError(
                "a prompt is text, a Path, a file's bytes, a message as a dict, or a list of "
                f"those; not {type(item).__name__}"
            )
    return json.dumps(messages, allow_nan=False)
