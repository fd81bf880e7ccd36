"""httpx, and its fork httpx2, which the providers' SDKs use. They differ only in their classes."""

from __future__ import annotations

import functools
import logging
import sys
from collections.abc import Callable
from typing import Any, Protocol

import httpx


class HttpClient(Protocol):
    """A Client of either library."""

    @property
    def build_request(self) -> Callable[..., object]: ...
    def close(self) -> None: ...


class AsyncHttpClient(Protocol):
    """An AsyncClient of either library."""

    @property
    def build_request(self) -> Callable[..., object]: ...
    async def aclose(self) -> None: ...


def libraries() -> list[Any]:
    """Nobody can have a client of httpx2 without having imported it."""
    return [httpx, *filter(None, [sys.modules.get("httpx2")])]


def is_of_class(thing: object, *names: str) -> bool:
    """Whether it is an instance of a class with one of these names, in either library."""
    return any(isinstance(thing, getattr(each, name)) for each in libraries() for name in names)


def library_of(http: object) -> Any:
    return next(each for each in libraries() if isinstance(http, (each.Client, each.AsyncClient)))


class _Shown:
    shown: str


def _hide_secret_urls(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):
        record.args = tuple(arg.shown if isinstance(arg, _Shown) else arg for arg in record.args)
    return True


@functools.cache
def _secret_url_class(library: Any) -> Any:
    return type("SecretURL", (library.URL, _Shown), {})


def hidden_from_logs(library: Any, url: object, shown: str) -> Any:
    """Both log each URL, with any password or key in it."""
    logging.getLogger(library.__name__).addFilter(_hide_secret_urls)
    secret = _secret_url_class(library)(url)
    secret.shown = shown
    return secret
