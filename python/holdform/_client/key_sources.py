"""Asks a function, or the credentials of a cloud's library, for a key, as text for the engine."""

from __future__ import annotations

import datetime
import functools
import importlib.util
import itertools
import json
import weakref
from collections.abc import Callable, Mapping
from typing import Any

_LIBRARIES = {"aws": "botocore", "azure": "azure.identity", "google": "google.auth"}
_AZURE_SCOPE = "https://cognitiveservices.azure.com/.default"
_GOOGLE_SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]

_counter = itertools.count(1)
_numbers: dict[int, int] = {}


class KeyFunction:
    """What `api_key` or `credentials` was given, if that was no string."""

    def __init__(self, given: Any) -> None:
        self.fetch = _fetcher(given)
        # Each mention of a method makes another object.
        owner, function = getattr(given, "__self__", given), getattr(given, "__func__", given)
        self.name = f"{_number_of(owner)}.{_number_of(function)}"
        """The engine keeps one key for each name."""
        self.region = _region_of(given)
        project = getattr(given, "project_id", None) if hasattr(given, "before_request") else None
        self.project = project if isinstance(project, str) else None


def _region_of(given: Any) -> str | None:
    """That of a session of boto3 or botocore, which may come from its profile."""
    region = None
    if hasattr(given, "get_config_variable"):
        region = given.get_config_variable("region")
    elif hasattr(given, "get_credentials"):
        region = getattr(given, "region_name", None)
    return region if isinstance(region, str) else None


def _number_of(thing: object) -> int:
    """The same for one object, and never that of another, as its `id` is once it has died."""
    if id(thing) not in _numbers:
        try:
            weakref.finalize(thing, _numbers.pop, id(thing), None)
        except TypeError:
            return next(_counter)
    return _numbers.setdefault(id(thing), next(_counter))


def _fetcher(given: Any) -> Callable[[], object]:
    if hasattr(given, "get_frozen_credentials") or hasattr(given, "get_credentials"):
        return functools.partial(_aws_keys, given)
    if hasattr(given, "get_token"):
        return functools.partial(given.get_token, _AZURE_SCOPE)
    if hasattr(given, "before_request"):
        return _GoogleTokens(given)
    if callable(given):
        return functools.partial(given)
    raise TypeError(
        "credentials takes those of botocore, azure-identity or google-auth, "
        f"not {type(given).__name__}"
    )


def _aws_keys(given: Any) -> dict[str, object]:
    """Takes credentials, or a session of boto3 or botocore."""
    credentials = given.get_credentials() if hasattr(given, "get_credentials") else given
    if credentials is None:
        raise LookupError("botocore found no credentials")
    keys = credentials.get_frozen_credentials()
    return {
        "AccessKeyId": keys.access_key,
        "SecretAccessKey": keys.secret_key,
        "SessionToken": keys.token,
        # It has no public name. Without it, the keys are renewed once AWS refuses them.
        "Expiration": getattr(credentials, "_expiry_time", None),
    }


class _GoogleTokens:
    def __init__(self, credentials: Any) -> None:
        if getattr(credentials, "requires_scopes", False):
            credentials = credentials.with_scopes(_GOOGLE_SCOPES)
        self._credentials = credentials
        self._last: object = None

    def __call__(self) -> dict[str, object]:
        credentials = self._credentials
        # A token that the engine has had already was refused, or is about to expire.
        if not credentials.valid or credentials.token == self._last:
            from google.auth.transport.requests import Request

            credentials.refresh(Request())
        self._last, expiry = credentials.token, credentials.expiry
        return {
            "access_token": credentials.token,
            "expiry": expiry and expiry.replace(tzinfo=expiry.tzinfo or datetime.timezone.utc),
            "quota_project_id": credentials.quota_project_id,
        }


def as_text(key: Any) -> str:
    """No message quotes it."""
    if isinstance(key, str):
        return key
    if hasattr(key, "token") and hasattr(key, "expires_on"):
        key = {"token": key.token, "expires_on": key.expires_on}
    if not isinstance(key, Mapping):
        raise TypeError(f"a key is a str, a dict or an AccessToken, not {type(key).__name__}")
    return json.dumps(dict(key), default=_as_plain)


def _as_plain(value: object) -> object:
    return value.timestamp() if isinstance(value, datetime.datetime) else None


@functools.cache
def installed_libraries() -> list[str]:
    """The clouds whose default credentials can be had. None of the libraries is loaded."""
    return [cloud for cloud, module in _LIBRARIES.items() if _is_installed(module)]


def _is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except (ImportError, ValueError):
        return False


def default_key(cloud: str) -> object:
    """The library looks anew each time, and so finds a login that was made meanwhile."""
    if cloud == "aws":
        import botocore.session

        return _aws_keys(botocore.session.Session())
    if cloud == "azure":
        from azure.identity import DefaultAzureCredential

        with DefaultAzureCredential() as credential:
            return credential.get_token(_AZURE_SCOPE)
    import google.auth

    return _GoogleTokens(google.auth.default(scopes=_GOOGLE_SCOPES)[0])()
