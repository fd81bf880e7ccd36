"""One request and its reply over httpx, within the limits. The clients only move the bytes."""

from __future__ import annotations

import contextlib
import errno
import functools
import math
import os
import ssl
import time
from collections.abc import Callable, Generator, Iterator
from typing import TYPE_CHECKING, Any

import httpx

from holdform._client import deadline, forks, renewal
from holdform._client.http_libraries import hidden_from_logs, is_of_class, libraries, library_of

if TYPE_CHECKING:
    from holdform import _core
    from holdform._client.settings import Settings

# Each connection of ours has an httpx client to itself. One shared pool would look at every
# connection for every request, which costs more than the rest of a call once dozens are open.
MOST_IDLE_CONNECTIONS = 128

_HTTPX_TIMEOUT = 5.0
_OPENINGS = ("connect_tcp.complete", "connect_unix_socket.complete", "start_tls.complete")

Listener = Callable[[int, list[tuple[bytes, bytes]], bytearray], bool | None]


class Connecting:
    """The arguments of the httpx clients that we make."""

    def __init__(self, ca_file: str | os.PathLike[str] | None) -> None:
        self._tls = None if ca_file is None else ssl.create_default_context(cafile=ca_file)

    def arguments(self) -> dict[str, Any]:
        self._tls = self._tls or httpx.create_ssl_context()
        # A proxy from the environment would reach its own machine, and be shown the key.
        direct = dict.fromkeys(f"all://{host}" for host in ("localhost", "127.0.0.1", "[::1]"))
        return {"verify": self._tls, "mounts": direct, "headers": {"User-Agent": "holdform"}}


@functools.lru_cache(maxsize=64)
def _parse_url(library: Any, url: str) -> Any:
    return library.URL(url)


class Overrun(Exception):
    """A reply has passed a limit, as it would if it were asked for again."""


def faults() -> tuple[type[Exception], ...]:
    """What ends a transfer, and not its call."""
    theirs = (error for each in libraries() for error in (each.HTTPError, each.InvalidURL))
    return (*theirs, ssl.SSLError, Overrun, deadline.TimeIsUp)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _watch(stream: Any) -> None:
    forks.guard_stream(stream)
    deadline.enforce_on(stream)


def watch_client(http: forks.Http) -> None:
    """For the user's own, which may reuse a connection that none of our requests has opened."""
    forks.guard_client(http)
    for stream in forks.streams_of(http):
        _watch(stream)


def watch_new_stream(event: str, details: dict[str, Any]) -> Any:
    """A `trace` for httpcore. Returns the network stream that the event has opened, if any."""
    if not event.endswith(_OPENINGS):
        return None
    _watch(stream := details["return_value"])
    return stream


@contextlib.contextmanager
def _both(
    outer: contextlib.AbstractContextManager[object],
    inner: contextlib.AbstractContextManager[object],
) -> Iterator[None]:
    with outer, inner:
        yield


class Transfer:
    """Keeps only the words of a fault: an exception of httpx holds the request, and so the key."""

    def __init__(
        self,
        url: str,
        shown_url: str,
        headers: renewal.Headers | _core.Unauthorised,
        body: bytes,
        settings: Settings,
        listen: Listener,
    ) -> None:
        self._url, self._shown_url = url, shown_url
        self._sent_headers = headers if isinstance(headers, list) else []
        self._unauthorised = None if isinstance(headers, list) else headers
        self._sent_body = body
        self._settings = settings
        self._listen = listen
        self._received = 0
        self._deadline = math.inf
        self._silence: float | None = min(settings.idle_timeout, settings.timeout)
        self.status = 0
        self.headers: list[tuple[bytes, bytes]] = []
        self.body = bytearray()
        """What the exchange has not had yet."""
        self.fault = ""
        self.transient = True
        self.extensions: dict[str, object] = {}
        """What the transport finds on the request."""
        self.within: Callable[[], contextlib.AbstractContextManager[object]] | None = None
        """Is entered for each step that uses the network, as is the span of a traced call."""

    def authorise(self) -> Generator[float, None, bool]:
        """Comes first. Yields seconds to wait for a key, and returns whether there is one."""
        if self._unauthorised is not None:
            self._sent_headers = yield from renewal.authorised(self._unauthorised, self._settings)
            self._unauthorised = None
            self.fault = "" if self._sent_headers else "no key"
        return not self.fault

    def request(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        library = library_of(http)
        if http.timeout != library.Timeout(_HTTPX_TIMEOUT) and not self._settings.sets_timeouts:
            timeout, self._silence = http.timeout, http.timeout.read
        else:
            connect = min(self._settings.connect_timeout, self._settings.timeout)
            timeout = library.Timeout(self._silence, connect=connect)
        self._deadline = time.monotonic() + self._settings.timeout
        url = _parse_url(library, self._url)
        if not 0 <= (url.port or 0) <= 65535:  # A socket would wrap it round to another port.
            raise httpx.InvalidURL(f"there is no port {url.port}")
        if url.userinfo and self._sends(b"authorization"):
            url = url.copy_with(userinfo=b"")  # httpx would put the login in place of the key.
        request = http.build_request(
            "POST",
            url,
            # A client's own parameters would replace those of the URL.
            params=url.params if http.params else None,
            headers=self._sent_headers,
            content=self._sent_body,
            timeout=timeout,
            extensions=self.extensions,
        )
        if not self._sends(b"accept-encoding"):
            request.headers["Accept-Encoding"] = "gzip"
        if self._settings.streams and url.scheme == "http":
            # llama-server closes after a stream without saying so, which would fail the next call.
            request.headers["Connection"] = "close"
        if self._shown_url != self._url:
            request.url = hidden_from_logs(library, request.url, self._shown_url)
        return request

    def in_time(self) -> contextlib.AbstractContextManager[None]:
        """Goes around each step that uses the network."""
        limit = deadline.until(self._deadline)
        return limit if self.within is None else _both(limit, self.within())

    def _sends(self, header: bytes) -> bool:
        return any(name.lower() == header for name, _ in self._sent_headers)

    def take_head(self, response: httpx.Response) -> None:
        self.status, self.headers = response.status_code, response.headers.raw
        # httpx unpacks each piece whole. Under one gzip that is 64 MiB at most; under two, 64 GiB.
        packing = response.headers.get("content-encoding", "").lower()
        if packing not in ("", "identity", "gzip", "deflate"):
            raise Overrun(f"the reply is packed as {packing}, not gzip")

    def take_body(self, piece: bytes) -> bool:
        """Returns whether the rest is wanted."""
        self._received += len(piece)
        limit = self._settings.max_reply_bytes
        if self._received > limit:
            raise Overrun(f"the reply is over the limit of {limit} bytes")
        if time.monotonic() > self._deadline:
            raise deadline.TimeIsUp
        self.body += piece
        if not self._settings.streams:
            return True
        part, self.body = self.body, bytearray()
        return bool(self._listen(self.status, self.headers, part))

    def take_fault(self, error: Any) -> None:
        self.fault = f"{type(error).__name__}: {error}".removesuffix(": ")
        is_late = is_of_class(error, "TimeoutException") and time.monotonic() >= self._deadline
        if is_late or isinstance(error, deadline.TimeIsUp):
            self.fault = f"timed out: the call took over {self._settings.timeout:g} s"
        elif isinstance(error, Overrun):
            self.fault, self.transient = str(error), False
        elif any(getattr(cause, "errno", 0) == errno.EMFILE for cause in _causes(error)):
            self.fault = "too many open files; lower the concurrency, or raise `ulimit -n`"
        elif is_of_class(error, "ReadTimeout") and self._silence is not None:
            self.fault = f"timed out: nothing arrived for {self._silence:g} s"
        elif is_of_class(error, "HTTPStatusError"):  # From an event hook of the user's client.
            self.status, self.headers = error.response.status_code, error.response.headers.raw
        elif is_of_class(error, "InvalidURL", "LocalProtocolError"):
            self.transient = False
        else:
            untrusted = ssl.SSLCertVerificationError
            self.transient = not any(isinstance(cause, untrusted) for cause in _causes(error))
