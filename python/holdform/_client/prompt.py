"""From what a user passes as a prompt to the JSON of messages, which the engine reads."""

from __future__ import annotations

import base64
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Protocol

from holdform import _core
from holdform._tables import is_gap, is_table, plain


class SdkObject(Protocol):
    """A message, an item or a block as the SDK of OpenAI, Anthropic or Google makes it."""

    def model_dump(self) -> dict[str, Any]: ...


Part = str | bytes | os.PathLike[str]
Prompt = Part | Iterable[Part | Mapping[str, Any] | SdkObject]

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


def _as_json(value: Any) -> object:
    """For what `json` cannot write by itself."""
    if isinstance(value, bytes | bytearray):
        return base64.b64encode(value).decode()
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True, warnings=False)
    raise TypeError(f"a message holds a {type(value).__name__}, which is not JSON")


def _is_message(item: object) -> bool:
    """An SDK's class is told from that of a user's own record by its fields."""
    return isinstance(item, Mapping) or (
        hasattr(item, "model_dump") and (hasattr(item, "role") or hasattr(item, "type"))
    )


def refuse_as_first_of_many(prompt: object) -> None:
    """A conversation and a list of records both begin with a dict."""
    if not _is_message(prompt):
        return
    if not isinstance(prompt, Mapping) or "role" in prompt:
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
        or hasattr(prompt, "model_dump")
        or not isinstance(prompt, Iterable)
        or isinstance(prompt, _PARTS)
        or is_table(prompt)
    ):
        prompt = [prompt]
    messages: list[object] = [{"role": "system", "content": system}] if system else []
    turn: list[dict[str, str]] = []
    for item in prompt:
        if _is_message(item):
            messages.append(item)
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
                "a prompt is text, a Path, a file's bytes, a message as a dict or an SDK's object, "
                f"or a flat list of those; not {type(item).__name__}"
            )
    return json.dumps(messages, allow_nan=False, default=_as_json)
