"""Keeps a forked process off the connections of its parent.

A child has the parent's sockets. If both use one, each reads replies that were meant for the other,
and if the child ends one politely, it ends it for both. So the child gives them up before it does
anything else. Each socket that has carried a call is replaced by a dead one under the same number,
which makes whatever still refers to it harmless. Each httpx client forgets its connections.

The engine needs none of this. A client takes its locks only under the GIL, which the thread that
forks holds, and the runtime of `gguf/` models looks after itself.
"""

from __future__ import annotations

import os
import socket
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import httpx

from holdform._client.http_libraries import is_of_class

Http = httpx.Client | httpx.AsyncClient

lock = threading.RLock()
"""A fork waits for it, so that no child finds it held, or what it guards half done."""

_importer = _process = os.getpid()
_sockets: weakref.WeakKeyDictionary[object, socket.socket] = weakref.WeakKeyDictionary()
_clients: weakref.WeakSet[Http] = weakref.WeakSet()
_duties: list[Callable[[], None]] = []
# Kept from the collector, which would warn that they were never closed.
_inherited: list[object] = []


def in_each_child(duty: Callable[[], None]) -> Callable[[], None]:
    _duties.append(duty)
    return duty


def process() -> int:
    """The id of this process. It also notices a fork that C code made without telling Python."""
    if _process != os.getpid():
        with lock:
            if _process != os.getpid():
                _leave_parent()
    return _process


def require_process(began_in: int) -> None:
    if process() != began_in:
        raise RuntimeError("this call began before a fork, and only the parent can go on with it")


def guard_stream(stream: Any) -> None:
    """Takes a network stream of httpcore."""
    if stream not in _sockets and (its_socket := stream.get_extra_info("socket")) is not None:
        _sockets[stream] = its_socket


def guard_client(http: Http) -> None:
    with lock:
        if http not in _clients and _may_be_child():
            # It may have been used in the parent, which had no reason to guard it.
            for pool in _pools_of(http):
                _forget_connections(pool)
        _clients.add(http)


def _may_be_child() -> bool:
    """This module may have been loaded only after the fork."""
    multiprocessing = sys.modules.get("multiprocessing")
    return process() != _importer or bool(multiprocessing and multiprocessing.parent_process())


def streams_of(http: Http) -> Iterator[Any]:
    """The network streams that are open, whoever opened them."""
    for pool in _pools_of(http):
        for connection in pool.connections:
            while hasattr(connection, "_connection"):
                connection = connection._connection
            if hasattr(connection, "_network_stream"):
                yield connection._network_stream


def _pools_of(http: Http) -> Iterator[Any]:
    """httpx has no public way to its pools. A transport for retries, say, may wrap another."""
    holders: list[Any] = [http._transport, *http._mounts.values()]
    for holder in holders:
        if is_of_class(holder, "HTTPTransport", "AsyncHTTPTransport"):
            yield holder._pool
        for member in getattr(holder, "__dict__", {}).values():
            is_transport = is_of_class(member, "BaseTransport", "AsyncBaseTransport")
            if is_transport and member not in holders:
                holders.append(member)


def _forget_connections(pool: Any) -> None:
    _inherited.extend(pool._connections)
    pool._connections = []


def _kill_sockets() -> None:
    for inherited in _sockets.values():
        if (number := inherited.fileno()) >= 0:
            os.close(number)  # First, since there may be no other descriptor to spare.
            dead = socket.socket(socket.AF_UNIX).detach()
            if dead != number:
                os.dup2(dead, number, inheritable=False)
                os.close(dead)
    _sockets.clear()


def _leave_parent() -> None:
    global _process
    _kill_sockets()
    for http in _clients:
        # The threads that held these locks, or waited for a connection, did not come along.
        vars(http.cookies.jar)["_cookies_lock"] = threading.RLock()
        for pool in _pools_of(http):
            _forget_connections(pool)
            pool._requests = [request for request in pool._requests if not request.is_queued()]
            pool._optional_thread_lock = type(pool._optional_thread_lock)()
    for duty in _duties:
        duty()
    _process = os.getpid()


os.register_at_fork(before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release)
os.register_at_fork(after_in_child=process)
