"""One request and its reply over httpx, within the limits. The clients only move the bytes."""

from __future__ import annotations

import functools
import logging
import math
import os
import ssl
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import httpx

if TYPE_CHECKING:
    from holdform._client.settings import Settings

# Each connection of ours has an httpx client to itself. One shared pool would look at every
# connection for every request, which costs more than the rest of a call once dozens are open.
MOST_IDLE_CONNECTIONS = 128

_HTTPX_TIMEOUT = httpx.Timeout(5.0)

Listener = Callable[[int, list[tuple[bytes, bytes]], bytearray], bool]


class Connecting:
    """The arguments of the httpx clients that we make."""

    def __init__(self, ca_file: str | os.PathLike[str] | None) -> None:
        self._tls = None if ca_file is None else ssl.create_default_context(cafile=ca_file)

    def arguments(self) -> dict[str, Any]:
        self._tls = self._tls or httpx.create_ssl_context()
        # A proxy from the environment would reach its own machine, and be shown the key.
        direct = dict.fromkeys(f"all://{host}" for host in ("localhost", "127.0.0.1", "[::1]"))
        return {"verify": self._tls, "mounts": direct, "headers": {"User-Agent": "holdform"}}


class _SecretURL(httpx.URL):
    shown: str


def _hide_secret_urls(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):
        record.args = tuple(
            arg.shown if isinstance(arg, _SecretURL) else arg for arg in record.args
        )
    return True


def _hidden_from_logs(url: httpx.URL, shown: str) -> httpx.URL:
    """httpx logs each URL, with any password or key in it."""
    logging.getLogger("httpx").addFilter(_hide_secret_urls)
    secret = _SecretURL(url)
    secret.shown = shown
    return secret


_parse_url = functools.lru_cache(maxsize=64)(httpx.URL)


class Overrun(Exception):
    """A reply has passed a limit."""

    def __init__(self, message: str, *, transient: bool) -> None:
        super().__init__(message)
        self.transient = transient


FAULTS = (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError, Overrun)


def _is_untrusted(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


class Transfer:
    """Keeps only the words of a fault: an exception of httpx holds the request, and so the key."""

    def __init__(
        self,
        url: str,
        shown_url: str,
        headers: list[tuple[bytes, bytes]],
        body: bytes,
        settings: Settings,
        listen: Listener,
    ) -> None:
        self._url, self._shown_url = url, shown_url
        self._sent_headers, self._sent_body = headers, body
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

    def request(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        if http.timeout != _HTTPX_TIMEOUT and not self._settings.sets_timeouts:
            timeout, self._silence = http.timeout, http.timeout.read
        else:
            connect = min(self._settings.connect_timeout, self._settings.timeout)
            timeout = httpx.Timeout(self._silence, connect=connect)
        self._deadline = time.monotonic() + self._settings.timeout
        url = _parse_url(self._url)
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
        )
        if not self._sends(b"accept-encoding"):
            request.headers["Accept-Encoding"] = "gzip"
        if self._settings.streams and url.scheme == "http":
            # llama-server closes after a stream without saying so, which would fail the next call.
            request.headers["Connection"] = "close"
        if self._shown_url != self._url:
            request.url = _hidden_from_logs(request.url, self._shown_url)
        return request

    def _sends(self, header: bytes) -> bool:
        return any(name.lower() == header for name, _ in self._sent_headers)

    def take_head(self, response: httpx.Response) -> None:
        self.status, self.headers = response.status_code, response.headers.raw
        # httpx unpacks each piece whole. Under one gzip that is 64 MiB at most; under two, 64 GiB.
        packing = response.headers.get("content-encoding", "").lower()
        if packing not in ("", "identity", "gzip", "deflate"):
            raise Overrun(f"the reply is packed as {packing}, not gzip", transient=False)

    def take_body(self, piece: bytes) -> bool:
        """Returns whether the rest is wanted."""
        self._received += len(piece)
        limit = self._settings.max_reply_bytes
        if self._received > limit:
            raise Overrun(f"the reply is over the limit of {limit} bytes", transient=False)
        if time.monotonic() > self._deadline:
            message = f"timed out: the call took over {self._settings.timeout:g} s"
            raise Overrun(message, transient=True)
        self.body += piece
        if not self._settings.streams:
            return True
        part, self.body = self.body, bytearray()
        return self._listen(self.status, self.headers, part)

    def take_fault(self, error: Exception) -> None:
        self.fault = f"{type(error).__name__}: {error}".removesuffix(": ")
        if isinstance(error, Overrun):
            self.fault, self.transient = str(error), error.transient
        elif isinstance(error, httpx.ReadTimeout) and self._silence is not None:
            self.fault = f"timed out: nothing arrived for {self._silence:g} s"
        elif isinstance(error, httpx.HTTPStatusError):  # From an event hook of the user's client.
            self.status, self.headers = error.response.status_code, error.response.headers.raw
        elif isinstance(error, (httpx.InvalidURL, httpx.LocalProtocolError)):
            self.transient = False
        else:
            self.transient = not _is_untrusted(error)
