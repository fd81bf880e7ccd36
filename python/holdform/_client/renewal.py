"""Carries out the renewals of keys that the engine asks for.

Each runs on a thread of its own, while the calls that need the key look for it now and then. So it
blocks no event loop, a call that waits can be interrupted, and the others still get the key.
"""

from __future__ import annotations

import asyncio
import contextvars
import functools
import inspect
import threading
import time
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING

from holdform import _core
from holdform._client import forks
from holdform._client.key_sources import as_text, default_key

if TYPE_CHECKING:
    from holdform._client.settings import Settings

Headers = list[tuple[bytes, bytes]]
Loop = asyncio.AbstractEventLoop

_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.001, 0.05

_under_way: set[_core.Renewal | _core.KeyCommand] = set()


@forks.in_each_child
def _abandon_all() -> None:
    """Their threads did not come along."""
    while _under_way:
        _under_way.pop().abandon()


def authorised(request: _core.Unauthorised, settings: Settings) -> Generator[float, None, Headers]:
    """Yields seconds to wait. Returns no headers if there is no key; the engine knows why."""
    pause = _SHORTEST_PAUSE
    while True:
        with forks.lock:
            step = request.authorise()
            if isinstance(step, _core.Renewal):
                _start(step, settings)
        if step is False or isinstance(step, list):
            return step or []
        yield pause
        pause = min(2 * pause, _LONGEST_PAUSE)


def _start(renewal: _core.Renewal, settings: Settings) -> None:
    if renewal.is_command():
        command = _core.KeyCommand(renewal)
        _under_way.add(command)
        _in_background(_follow, command)
        return
    given, cloud = settings.key_function, renewal.cloud()
    fetch = functools.partial(default_key, cloud) if cloud or given is None else given.fetch
    _under_way.add(renewal)
    _in_background(
        _supervise, renewal, fetch, asyncio.get_running_loop() if settings.awaits else None
    )


def _in_background(work: Callable[..., None], *arguments: object) -> threading.Thread:
    run = functools.partial(contextvars.copy_context().run, work, *arguments)
    thread = threading.Thread(target=run, name="holdform key", daemon=True)
    thread.start()
    return thread


def _follow(command: _core.KeyCommand) -> None:
    while not command.poll():
        time.sleep(5 * _SHORTEST_PAUSE)
    _under_way.discard(command)


def _supervise(renewal: _core.Renewal, fetch: Callable[[], object], loop: Loop | None) -> None:
    """A function that hangs cannot be stopped, but nothing goes on waiting for it."""
    worker = _in_background(_fetch, renewal, fetch, loop)
    worker.join(_core.LONGEST_RENEWAL)
    if worker.is_alive():
        renewal.time_out()
    _under_way.discard(renewal)


def _fetch(renewal: _core.Renewal, fetch: Callable[[], object], loop: Loop | None) -> None:
    try:
        key = fetch()
        if inspect.isawaitable(key):
            key = _awaited_on(loop, key)
        renewal.finish(as_text(key).encode(errors="replace"))
    except CancelledError:
        renewal.abandon()
    except BaseException as error:
        reason = f"raised {type(error).__name__}: {error}".removesuffix(": ")
        renewal.fail(reason.encode(errors="replace"))


def _awaited_on(loop: Loop | None, key: Awaitable[object]) -> object:
    """Raises CancelledError if the loop ends first, so that a call on another may try."""
    if loop is None or loop.is_closed():
        if inspect.iscoroutine(key):
            key.close()
        raise CancelledError if loop else TypeError("one that is `async` needs an AsyncClient")

    async def result() -> object:
        task = asyncio.ensure_future(key)
        try:
            await asyncio.wait([task], timeout=_core.LONGEST_RENEWAL + 1)
            if task.cancelled():  # If it cancels itself, it must not be asked again without end.
                raise RuntimeError("it was cancelled")
            return task.result()
        finally:
            task.cancel()

    future = asyncio.run_coroutine_threadsafe(result(), loop)
    ended = threading.Event()
    future.add_done_callback(lambda _: ended.set())
    while not ended.wait(_LONGEST_PAUSE):
        if loop.is_closed():
            raise CancelledError
    return future.result()
