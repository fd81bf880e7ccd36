"""Clients for your own unit tests, whose replies come from a script.

    client = ScriptedClient(['{"total": "lots"}', Invoice(total=12.5)])
    assert client.extract(Invoice, "...").total == 12.5
    assert "total" in client.requests[1].feedback

All else is real: the engine judges, gives feedback, retries and falls back. Nothing is sent, no key
is needed, and no wait takes any time.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import httpx

from holdform._client.asynchronous import AsyncClient
from holdform._client.base import BaseClient
from holdform._client.blocking import Client
from holdform._client.call import Job
from holdform._client.settings import Options, Settings
from holdform._testing.replies import Answer, CutOff, Failure, Refusal
from holdform._testing.script import Replies, Request, Script, ScriptError

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = [
    "Answer",
    "AsyncScriptedClient",
    "CutOff",
    "Failure",
    "Refusal",
    "Request",
    "ScriptError",
    "ScriptedClient",
]

_DEFAULT_MODEL = "openai/scripted"
_ACCESS = {
    "base_url": "http://scripted.invalid/v1",
    "api_key": "EMPTY",
    "key_command": None,
    "credentials": None,
}


def _at_openai(model: str) -> str:
    """A script speaks only Chat Completions."""
    return model if model.startswith("openai/") else f"openai/{model}"


class _Scripted(BaseClient):
    _script: Script

    @property
    def requests(self) -> list[Request]:
        """All so far, in order."""
        return list(self._script.requests)

    @property
    def replies_left(self) -> int:
        """How many replies of the list no request has asked for."""
        return self._script.left

    def _plan(self, shape: object, settings: Settings, *, dry_run: bool) -> Job:
        options: dict[str, Any] = {**settings._given, **_ACCESS}
        for name in ("fallback", "second_opinion"):
            models = options.get(name, ())
            options[name] = [*map(_at_openai, [models] if isinstance(models, str) else models)]
        if self._script.is_list:
            options["concurrency"] = 1  # Or chance would decide which request gets which reply.
        offline = Settings(_at_openai(settings.model), options, awaits=settings.awaits)
        return super()._plan(shape, offline, dry_run=dry_run)._replace(is_scripted=True)


class ScriptedClient(_Scripted, Client):
    """A Client that takes each reply from a list, or from a function of the Request."""

    def __init__(
        self, replies: Replies, model: str = _DEFAULT_MODEL, **options: Unpack[Options]
    ) -> None:
        self._script = Script(replies)
        http = httpx.Client(transport=httpx.MockTransport(self._script.respond))
        super().__init__(model, http_client=http, **options)


class AsyncScriptedClient(_Scripted, AsyncClient):
    """The same as an AsyncClient. The function may be `async`."""

    def __init__(
        self, replies: Replies, model: str = _DEFAULT_MODEL, **options: Unpack[Options]
    ) -> None:
        self._script = Script(replies)
        http = httpx.AsyncClient(transport=httpx.MockTransport(self._script.respond_async))
        super().__init__(model, http_client=http, **options)
