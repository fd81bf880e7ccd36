"""Gives each request its reply, and keeps the requests."""

from __future__ import annotations

import collections
import contextlib
import inspect
import json
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import httpx

from holdform._testing.replies import response_for


class ScriptError(BaseException):
    """The script has no reply, or a broken one.

    It is no `Exception`, so that neither the code under test nor `extract_many` takes it for the
    failure of one prompt and carries on.
    """


def _text_of(message: dict[str, Any]) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if "text" in part)


@dataclass(frozen=True)
class Request:
    """What the engine sent."""

    model: str
    """Without "openai/"."""
    prompt: str
    """The text of the user's turns, with any source, and without the feedback."""
    feedback: str | None
    """What this request says of the answer before it, if it asks again."""
    body: dict[str, Any] = field(repr=False)
    """All of it, as Chat Completions has it."""

    @property
    def messages(self) -> list[dict[str, Any]]:
        return list(self.body["messages"])

    @property
    def system(self) -> str:
        return "\n\n".join(_text_of(each) for each in self.messages if each["role"] == "system")


Replies = Sequence[Any] | Callable[[Request], Any]


class Script:
    def __init__(self, replies: Replies) -> None:
        if not isinstance(replies, list | tuple) and not callable(replies):
            raise TypeError("a script is a list of replies, or a function of the request")
        self._function = replies if callable(replies) else None
        self._replies = collections.deque(() if callable(replies) else replies)
        self._lock = threading.Lock()
        self.requests: list[Request] = []

    @property
    def is_list(self) -> bool:
        return self._function is None

    @property
    def left(self) -> int:
        return len(self._replies)

    def respond(self, sent: httpx.Request) -> httpx.Response:
        request, number, reply = self._take(sent)
        with _loudly(number):
            if inspect.iscoroutine(reply):
                reply.close()
                raise TypeError("a function that is `async` needs an AsyncScriptedClient")
            return response_for(reply, request.body, number, sent.extensions)

    async def respond_async(self, sent: httpx.Request) -> httpx.Response:
        request, number, reply = self._take(sent)
        with _loudly(number):
            reply = await reply if inspect.isawaitable(reply) else reply
            return response_for(reply, request.body, number, sent.extensions)

    def _take(self, sent: httpx.Request) -> tuple[Request, int, object]:
        request = _read(sent)
        with self._lock:
            self.requests.append(request)
            number = len(self.requests)
            if self._function is None and not self._replies:
                asked = request.feedback or request.prompt
                why = "asks again, saying" if request.feedback else "says"
                raise ScriptError(
                    f"no reply is left for request {number}, which {why}: {asked!r:.600}"
                )
            reply = self._function or self._replies.popleft()
        with _loudly(number):
            return request, number, reply(request) if callable(reply) else reply


def _read(sent: httpx.Request) -> Request:
    body = json.loads(sent.content)
    feedbacks: list[str] = sent.extensions["feedbacks"]
    texts = [_text_of(each) for each in body["messages"] if each["role"] == "user"]
    prompt = "\n\n".join(texts)
    for feedback in reversed(feedbacks):
        prompt = prompt.removesuffix(f"\n\n{feedback}")
    return Request(body["model"], prompt, feedbacks[-1] if feedbacks else None, body)


@contextlib.contextmanager
def _loudly(number: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise ScriptError(f"the reply to request {number} failed: {error!r}") from error
