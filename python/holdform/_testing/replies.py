"""What a script can reply, and how a server of Chat Completions would send that."""

from __future__ import annotations

import dataclasses
import functools
import json
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import httpx

from holdform._extraction import ErrorKind
from holdform._usage import Usage

Engine = Mapping[str, Any]
"""The extensions of the request, which a scripted `Call` fills."""

_CHARACTERS_A_PIECE = 8
_ERRORS = {
    "bad_key": (401, "invalid_api_key", "Incorrect API key provided."),
    "quota": (429, "insufficient_quota", "You exceeded your current quota."),
    "unknown_model": (404, "model_not_found", "The model does not exist."),
    "rejected": (400, "invalid_json_schema", "Invalid schema for response_format."),
    "bad_request": (400, "invalid_request_error", "The request is not valid."),
    "unavailable": (503, "server_error", "The service is unavailable."),
}


@dataclass(frozen=True)
class Answer:
    """A text or a value, with more said about it than a bare one can."""

    content: Any
    usage: Usage = field(default=Usage(), kw_only=True)
    tool: type | str | None = field(default=None, kw_only=True)
    """The class of a union that is chosen under `mode="tool"`. An instance chooses its own."""


class CutOff(Answer):
    """A text that reached the token cap."""


class Refusal(Answer):
    """The words with which the model declines."""


@dataclass(frozen=True)
class Failure:
    """An error of the provider. The engine retries, steps down or gives up, as it would for one."""

    kind: ErrorKind = "unavailable"
    message: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in _ERRORS:
            raise ValueError(f"a Failure is one of {', '.join(_ERRORS)}; not {self.kind!r}")


def _fields_of(value: Any) -> dict[str, Any] | None:
    """An instance as its class reads it, which is not always as its class writes it."""
    fields = getattr(type(value), "__pydantic_fields__", None)
    if fields is None and dataclasses.is_dataclass(value):
        return {
            each.name: getattr(value, each.name) for each in dataclasses.fields(value) if each.init
        }
    if fields is None:
        return None
    data = dict(getattr(value, "__pydantic_extra__", None) or {})
    for name, described in fields.items():
        aliases = getattr(described.validation_alias, "choices", [described.validation_alias])
        key = next((alias for alias in aliases if isinstance(alias, str)), name)
        data[key] = getattr(value, name)
    return data


def _as_data(judges: Sequence[Any], value: Any) -> Any:
    if getattr(value, "__pydantic_root_model__", False):
        return value.root
    if hasattr(value, "get_secret_value"):
        return value.get_secret_value()
    if (fields := _fields_of(value)) is None:
        from pydantic_core import to_jsonable_python

        return to_jsonable_python(value)
    # The classes of a union that look alike are told apart by a tag.
    for unions in (judge._unions for judge in judges if judge is not None):
        if type(value) in unions.tags:
            return {unions.tag_key: unions.tags[type(value)], **fields}
    return fields


def _message(answer: Answer, offers_tools: bool, engine: Engine) -> tuple[dict[str, Any], str]:
    """With the finish reason."""
    content, write = answer.content, engine["write"]
    if isinstance(answer, Refusal):
        return {"refusal": str(content)}, "stop"
    chosen = answer.tool or type(content)
    name = chosen if isinstance(chosen, str) else chosen.__name__
    if isinstance(content, str):
        tool, text = write(name, "")[0], content
    else:
        as_data = functools.partial(_as_data, engine["judges"])
        tool, text = write(name, json.dumps(content, default=as_data, ensure_ascii=False))
    if answer.tool and offers_tools and tool != name:
        raise ValueError(f"the request offers no tool named {name}")
    cut = "length" if isinstance(answer, CutOff) else None
    if not offers_tools:
        return {"content": text}, cut or "stop"
    call = {"id": "call_1", "type": "function", "function": {"name": tool, "arguments": text}}
    return {"tool_calls": [call]}, cut or "tool_calls"


def _deltas(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    [(key, text)] = message.items()
    if is_call := key == "tool_calls":
        [call] = text
        text = call["function"]["arguments"]
        yield {key: [call | {"index": 0, "function": call["function"] | {"arguments": ""}}]}
    for start in range(0, len(text), _CHARACTERS_A_PIECE):
        piece = text[start : start + _CHARACTERS_A_PIECE]
        yield {key: [{"index": 0, "function": {"arguments": piece}}] if is_call else piece}


class _Events(httpx.SyncByteStream, httpx.AsyncByteStream):
    def __init__(self, events: list[dict[str, Any]]) -> None:
        self._events = [*map(json.dumps, events), "[DONE]"]

    def __iter__(self) -> Iterator[bytes]:
        return (f"data: {event}\n\n".encode() for event in self._events)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for piece in self:
            yield piece


def response_for(
    reply: object, body: dict[str, Any], number: int, engine: Engine
) -> httpx.Response:
    """`body` is that of the request, whose `number` is from 1."""
    headers = {"x-request-id": f"scripted-{number}"}
    if isinstance(reply, Failure):
        status, code, words = _ERRORS[reply.kind]
        error = {"message": reply.message or words, "type": code, "code": code}
        return httpx.Response(status, headers=headers, json={"error": error})
    answer = reply if isinstance(reply, Answer) else Answer(reply)
    message, reason = _message(answer, bool(body.get("tools")), engine)
    usage = {
        "prompt_tokens": answer.usage.input_tokens,
        "completion_tokens": answer.usage.output_tokens,
        "prompt_tokens_details": {
            "cached_tokens": answer.usage.cached_tokens,
            "cache_write_tokens": answer.usage.cache_write_tokens,
        },
        "completion_tokens_details": {"reasoning_tokens": answer.usage.reasoning_tokens},
    }
    head = {"id": f"chatcmpl-{number}", "object": "chat.completion", "model": body["model"]}
    choice = {"index": 0, "finish_reason": reason}
    if not body.get("stream"):
        choices = [choice | {"message": {"role": "assistant", **message}}]
        content = json.dumps(head | {"choices": choices, "usage": usage})
        return httpx.Response(200, headers=headers, content=content)
    head["object"] = "chat.completion.chunk"
    events = [head | {"choices": [{"index": 0, "delta": delta}]} for delta in _deltas(message)]
    events.append(head | {"choices": [choice | {"delta": {}}], "usage": usage})
    headers["content-type"] = "text/event-stream"
    return httpx.Response(200, headers=headers, stream=_Events(events))
