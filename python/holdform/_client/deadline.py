"""Keeps a limit on the whole of a request, where httpx has one only for each read and write.

A server that sends 1xx replies, or its headers byte by byte, satisfies every read and never gives
httpx anything to return. So each network stream is made to cut its waits to the time that is left
for the request that uses it. Any other request on the same stream is not affected.
"""

from __future__ import annotations

import contextlib
import contextvars
import functools
import time
from collections.abc import Callable, Iterator
from typing import Any

_deadline: contextvars.ContextVar[float] = contextvars.ContextVar("holdform_deadline")

# A blocking write starts its time-out anew whenever the other side takes a few bytes.
_BYTES_A_WRITE = 1 << 16


class TimeIsUp(Exception):
    pass


@contextlib.contextmanager
def until(moment: float) -> Iterator[None]:
    """`moment` is on the clock of `time.monotonic`."""
    token = _deadline.set(moment)
    try:
        yield
    finally:
        _deadline.reset(token)


def _within(operation: Callable[..., Any], what: object, timeout: float | None = None) -> Any:
    if (deadline := _deadline.get(None)) is not None:
        left = deadline - time.monotonic()
        if left <= 0:
            raise TimeIsUp
        timeout = left if timeout is None else min(timeout, left)
    return operation(what, timeout)


def _write_in_parts(write: Callable[..., Any], buffer: bytes, timeout: float | None = None) -> None:
    for start in range(0, len(buffer), _BYTES_A_WRITE):
        _within(write, buffer[start : start + _BYTES_A_WRITE], timeout)


def enforce_on(stream: Any) -> None:
    """Takes a network stream of httpcore, blocking or not."""
    if "read" not in vars(stream):
        stream.read = functools.partial(_within, stream.read)
        blocks = not hasattr(stream, "aclose")
        stream.write = functools.partial(_write_in_parts if blocks else _within, stream.write)
