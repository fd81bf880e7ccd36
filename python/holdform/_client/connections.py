"""The connections of a Client, which another thread can cut off."""

from __future__ import annotations

import contextlib
import socket
import threading
import weakref
from collections.abc import Callable, Generator, Iterator
from typing import Any, cast

import httpx

from holdform._client import forks
from holdform._client.http_libraries import HttpClient
from holdform._client.transfer import (
    MOST_IDLE_CONNECTIONS,
    Connecting,
    Transfer,
    faults,
    watch_client,
    watch_new_stream,
)

Pieces = Generator[None, None, None]
"""Work that pauses after each piece of a reply. Closing it closes the connection."""


class Stopped(BaseException):
    """Unwinds a thread whose call or batch was interrupted."""


class _Connection:
    def __init__(self, http: httpx.Client) -> None:
        forks.guard_client(http)
        self.http = http
        self._socket: socket.socket | None = None
        self._was_cut = False

    def trace(self, event: str, details: dict[str, Any]) -> None:
        if (stream := watch_new_stream(event, details)) is not None:
            self._socket = stream.get_extra_info("socket")
            if self._was_cut:
                self.cut()

    def cut(self) -> None:
        """Closing a socket would not wake the thread that reads from it."""
        self._was_cut = True
        if self._socket is not None:
            with contextlib.suppress(OSError):
                # An SSLSocket's own method would drop its encryption under the other thread.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)


class Brake:
    """Ends the waits and transfers of other threads."""

    def __init__(self) -> None:
        self._pulled = threading.Event()
        self._inner: set[Brake] = set()
        self.busy: set[_Connection] = set()

    @property
    def pulled(self) -> bool:
        return self._pulled.is_set()

    def pull(self) -> None:
        self._pulled.set()
        for connection in list(self.busy):
            connection.cut()
        for inner in list(self._inner):
            inner.pull()

    @contextlib.contextmanager
    def inner(self) -> Iterator[Brake]:
        """For the threads of one call. It is pulled with this one, but may be pulled alone."""
        self._inner.add(inner := Brake())
        try:
            self.check()
            yield inner
        finally:
            self._inner.remove(inner)

    def check(self) -> None:
        if self.pulled:
            raise Stopped

    def sleep(self, seconds: float) -> None:
        if self._pulled.wait(seconds):
            raise Stopped


def _perform(transfer: Transfer, http: httpx.Client, trace: Callable[..., object]) -> Pieces:
    try:
        request = transfer.request(http)
        request.extensions["trace"] = trace
        with transfer.in_time():
            reply = http.send(request, stream=True, follow_redirects=False)
        with contextlib.closing(reply):
            transfer.take_head(reply)
            pieces = reply.iter_bytes()
            while True:
                with transfer.in_time():
                    piece = next(pieces, None)
                if piece is None or not transfer.take_body(piece):
                    break
                yield
    except faults() as error:
        transfer.take_fault(error)


def _close_all(connections: list[_Connection]) -> None:
    while connections:
        connections.pop().http.close()


class Connections:
    def __init__(self, borrowed: HttpClient | None, connecting: Connecting) -> None:
        self._borrowed = cast(httpx.Client | None, borrowed)
        self._connecting = connecting
        self._idle: list[_Connection] = []
        self._closing = weakref.finalize(self, _close_all, self._idle)

    def close(self) -> None:
        with forks.lock:
            self._closing()

    def perform(self, transfer: Transfer, brake: Brake) -> Pieces:
        if self._borrowed is None:
            yield from self._perform_on_own(transfer, brake)
        else:
            brake.check()
            watch_client(self._borrowed)
            yield from _perform(transfer, self._borrowed, watch_new_stream)
        if transfer.fault:
            # A fault of our own making must not reach the retry logic. A whole reply is paid for.
            brake.check()

    def _perform_on_own(self, transfer: Transfer, brake: Brake) -> Pieces:
        connection = self._take()
        reusable = False
        try:
            brake.busy.add(connection)
            brake.check()
            yield from _perform(transfer, connection.http, connection.trace)
            brake.busy.remove(connection)
            reusable = not brake.pulled
        finally:
            self._release(connection, reusable)

    def _take(self) -> _Connection:
        with forks.lock:
            if self._idle:
                return self._idle.pop()
            return _Connection(httpx.Client(**self._connecting.arguments()))

    def _release(self, connection: _Connection, reusable: bool) -> None:
        with forks.lock:
            if reusable and self._closing.alive and len(self._idle) < MOST_IDLE_CONNECTIONS:
                self._idle.append(connection)
            else:
                connection.http.close()
