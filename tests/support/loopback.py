"""A model provider on this machine, which speaks every wire format that holdform does.

with Provider(lambda request: Answer('{"total": 12}')) as provider:
    run("holdform", "extract", "--base-url", provider.url, ...)
    provider.requests[0].body
"""

import asyncio
import contextlib
import json
import os
import re
import ssl
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Api = Literal["chat", "responses", "anthropic", "gemini", "ollama"]
Finish = Literal["stop", "length", "refusal"]

KEY = "sk-test-7f3a9c1e5b8d2046"
INPUT_TOKENS, OUTPUT_TOKENS = 11, 7


def environment() -> dict[str, str]:
    """This process's variables, with KEY in place of whatever leads to a real provider."""
    prefixes: tuple[str, ...] = (
        "OPENAI",
        "ANTHROPIC",
        "GOOGLE",
        "GEMINI",
        "OLLAMA",
        "VLLM",
        "LLAMA",
    )
    prefixes += ("AZURE", "AWS", "CLOUD", "HOLDFORM_PROVIDERS", "HOLDFORM_KEY_COMMAND")
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(prefixes)
        and not name.lower().endswith(("_proxy", "_api_key", "_base_url"))
    }
    return kept | {f"{name}_API_KEY": KEY for name in ("OPENAI", "ANTHROPIC", "GEMINI")}


@dataclass
class Request:
    path: str
    headers: dict[str, str]
    body: Json

    @property
    def api(self) -> Api:
        if "enerateContent" in self.path:
            return "gemini"
        if self.path.endswith("/api/chat"):
            return "ollama"
        if self.path.endswith(("/messages", "awPredict")):
            return "anthropic"
        return "responses" if self.path.partition("?")[0].endswith("/responses") else "chat"

    @property
    def streamed(self) -> bool:
        return bool(self.body.get("stream")) or "alt=sse" in self.path

    @property
    def turns(self) -> list[Json]:
        turns = self.body.get("messages") or self.body.get("contents") or self.body["input"]
        return [{"role": "user", "content": turns}] if isinstance(turns, str) else list(turns)

    @property
    def prompt(self) -> str:
        """The text of the first turn of the user."""
        turn = next(turn for turn in self.turns if turn.get("role") == "user")
        content = turn.get("content") or turn["parts"]
        return content if isinstance(content, str) else "".join(p.get("text", "") for p in content)

    @property
    def tool(self) -> str | None:
        """The name of the first tool on offer."""
        if not self.body.get("tools") or self.body.get("tool_choice") == {"type": "none"}:
            return None
        tool = self.body["tools"][0]
        return str((tool.get("function") or tool.get("functionDeclarations", [tool])[0])["name"])


@dataclass
class Answer:
    """Sent in the request's own format; as a tool call if a tool is on offer."""

    text: str
    finish: Finish = "stop"
    delay: float = 0
    # "drop" closes the connection halfway through the body, and "stall" falls silent there.
    mishap: Literal["drop", "stall"] | None = None
    # The seconds between the events of a stream. Without any, all are sent at once.
    pace: float = 0


@dataclass
class Raw:
    """Sent as it is. A body that is not bytes is sent as JSON."""

    status: int
    body: Any = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    pace: float = 0


@dataclass
class HangUp:
    """Closes the connection without a word."""


@dataclass
class Endless:
    """Sends `opening`, and then `again` for as long as the client listens."""

    opening: bytes
    again: bytes


Reply = Answer | Raw | HangUp | Endless


def in_turn(*replies: Reply) -> Callable[[Request], Reply]:
    """Gives the replies one by one, and the last one ever after."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


def pieces(text: str) -> list[str]:
    return [text[start : start + 5] for start in range(0, len(text), 5)]


def chat(answer: Answer, tool: str | None) -> tuple[Json, Iterable[Json | str]]:
    reason = {"length": "length"}.get(answer.finish, "tool_calls" if tool else "stop")
    key = "refusal" if answer.finish == "refusal" else "content"
    message: Json = {"role": "assistant", "content": None, key: answer.text}
    deltas: list[Json] = [{key: piece} for piece in pieces(answer.text)]
    if tool:
        call = {"id": "call_1", "type": "function"}
        whole = call | {"function": {"name": tool, "arguments": answer.text}}
        message |= {"content": None, "tool_calls": [whole]}
        parts: list[Json] = [call | {"function": {"name": tool, "arguments": ""}}]
        parts += [{"function": {"arguments": piece}} for piece in pieces(answer.text)]
        deltas = [{"tool_calls": [{"index": 0} | part]} for part in parts]
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "model": "m"}
    choice = {"index": 0, "finish_reason": reason}
    return (
        chunk
        | {"object": "chat.completion", "choices": [choice | {"message": message}], "usage": usage},
        [
            *(chunk | {"choices": [{"index": 0, "delta": delta}]} for delta in deltas),
            chunk | {"choices": [choice | {"delta": {}}]},
            chunk | {"choices": [], "usage": usage},
            "[DONE]",
        ],
    )


def responses(answer: Answer, tool: str | None) -> tuple[Json, Iterable[Json | str]]:
    part = {"type": "output_text", "text": answer.text, "annotations": []}
    if answer.finish == "refusal":
        part = {"type": "refusal", "refusal": answer.text}
    item: Json = {"type": "message", "id": "msg_1", "role": "assistant", "content": [part]}
    if tool:
        item = {
            "type": "function_call",
            "id": "fc_1",
            "call_id": "call_1",
            "name": tool,
            "arguments": answer.text,
        }
    cut = answer.finish == "length"
    body = {
        "id": "resp_1",
        "object": "response",
        "model": "m",
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "output": [item],
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }
    delta = f"response.{'function_call_arguments' if tool else part['type']}.delta"
    opened = {**item, "arguments": ""} if tool else {**item, "content": []}
    return body, [
        {"type": "response.created", "response": body | {"status": "in_progress", "output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": opened},
        *({"type": delta, "output_index": 0, "delta": piece} for piece in pieces(answer.text)),
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": f"response.{body['status']}", "response": body},
    ]


def anthropic(answer: Answer, tool: str | None) -> tuple[Json, Iterable[Json | str]]:
    reasons = {"length": "max_tokens", "refusal": "refusal"}
    reason = reasons.get(answer.finish, "tool_use" if tool else "end_turn")
    empty: Json = {"type": "text", "text": ""}
    block, kind, key = empty | {"text": answer.text}, "text_delta", "text"
    if tool:
        empty = {"type": "tool_use", "id": "toolu_1", "name": tool, "input": {}}
        block = empty | {"input": json.loads(answer.text)}
        kind, key = "input_json_delta", "partial_json"
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    message: Json = {"id": "msg_1", "type": "message", "role": "assistant", "model": "m"}
    opening = message | {"content": [], "usage": usage | {"output_tokens": 1}}
    return message | {"content": [block], "stop_reason": reason, "usage": usage}, [
        {"type": "message_start", "message": opening},
        {"type": "content_block_start", "index": 0, "content_block": empty},
        *(
            {"type": "content_block_delta", "index": 0, "delta": {"type": kind, key: piece}}
            for piece in pieces(answer.text)
        ),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def gemini(answer: Answer, tool: str | None) -> tuple[Json, Iterable[Json | str]]:
    def body(parts: list[Json], **ending: str) -> Json:
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, **ending}],
            "usageMetadata": {
                "promptTokenCount": INPUT_TOKENS,
                "candidatesTokenCount": OUTPUT_TOKENS,
            },
            "modelVersion": "m",
        }

    reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[answer.finish]
    if tool:
        call = {"functionCall": {"name": tool, "args": json.loads(answer.text)}}
        return body([call], finishReason=reason), [body([call], finishReason=reason)]
    chunks = [body([{"text": piece}]) for piece in pieces(answer.text)]
    whole = body([{"text": answer.text}], finishReason=reason)
    return whole, [*chunks, body([{"text": ""}], finishReason=reason)]


def ollama(answer: Answer, tool: str | None) -> tuple[Json, Iterable[Json | str]]:
    def body(done: bool, **message: Any) -> Json:
        return {
            "model": "m",
            "message": {"role": "assistant", "content": ""} | message,
            "done": done,
        }

    ending = {
        "done_reason": answer.finish,
        "prompt_eval_count": INPUT_TOKENS,
        "eval_count": OUTPUT_TOKENS,
    }
    last = body(True) | ending
    if tool:
        calls = [{"function": {"name": tool, "arguments": json.loads(answer.text)}}]
        return body(True, tool_calls=calls) | ending, [body(False, tool_calls=calls), last]
    chunks = [body(False, content=piece) for piece in pieces(answer.text)]
    return body(True, content=answer.text) | ending, [*chunks, last]


def event_lines(events: Iterable[Json | str]) -> Iterator[str]:
    for event in events:
        if isinstance(event, dict) and "type" in event:
            yield f"event: {event['type']}\n"
        yield f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n"


def on_the_wire(request: Request, answer: Answer) -> Raw:
    write = {
        "chat": chat,
        "responses": responses,
        "anthropic": anthropic,
        "gemini": gemini,
        "ollama": ollama,
    }
    body, events = write[request.api](answer, None if answer.finish == "refusal" else request.tool)
    if not request.streamed:
        return Raw(200, body)
    if request.api == "ollama":
        lines = "".join(json.dumps(event) + "\n" for event in events)
        return Raw(200, lines.encode(), {"content-type": "application/x-ndjson"})
    return Raw(200, "".join(event_lines(events)).encode(), {"content-type": "text/event-stream"})


async def read_request(reader: asyncio.StreamReader) -> Request:
    first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
    pairs = (line.partition(":") for line in lines)
    headers = {name.lower(): value.strip() for name, _, value in pairs}
    body = await reader.readexactly(int(headers.get("content-length", 0)))
    return Request(first.split()[1], headers, json.loads(body or "{}"))


class Provider:
    """Serves on a thread of its own, and keeps what it was sent."""

    def __init__(self, reply: Callable[[Request], Reply], tls: ssl.SSLContext | None = None):
        self.reply = reply
        self.requests: list[Request] = []
        self.connections = 0
        self.hang_ups = 0
        """How many stalled replies the client has closed."""
        self.in_flight = 0
        self.most_in_flight = 0
        self.url = ""
        self._tls = tls
        self._listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def __enter__(self) -> "Provider":
        self._thread.start()
        self._listening.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    async def _serve(self) -> None:
        self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._talk, "127.0.0.1", 0, ssl=self._tls, backlog=4096)
        port = server.sockets[0].getsockname()[1]
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{port}"
        self._listening.set()
        await self._closing.wait()
        server.close()

    async def _talk(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections += 1
        try:
            while await self._respond(await read_request(reader), reader, writer):
                pass
        except (OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            pass
        finally:
            writer.close()

    async def _respond(
        self, request: Request, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> bool:
        """Returns whether the connection stays open."""
        self.requests.append(request)
        reply, mishap = self.reply(request), None
        if isinstance(reply, HangUp):
            return False
        if isinstance(reply, Endless):
            writer.write(reply.opening)
            while True:
                writer.write(reply.again)
                await writer.drain()
                await asyncio.sleep(0.01)
        pace = reply.pace
        if isinstance(reply, Answer):
            self.in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self.in_flight)
            await asyncio.sleep(reply.delay)
            self.in_flight -= 1
            mishap = reply.mishap
            reply = on_the_wire(request, reply)
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        headers = {"content-type": "application/json", "content-length": len(body), **reply.headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        head = f"HTTP/1.1 {reply.status} Status\r\n{lines}\r\n".encode()
        sent = head + (body[: len(body) // 2] if mishap else body)
        for part in re.split(rb"(?<=\n\n)", sent) if pace else [sent]:
            writer.write(part)
            await writer.drain()
            if pace:
                await asyncio.sleep(pace)
        if mishap == "stall":
            with contextlib.suppress(OSError):
                await reader.read()
            self.hang_ups += 1
        return mishap is None
