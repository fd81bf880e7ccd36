"""Between the official SDKs' objects and the JSON bodies that the engine writes and reads."""

import json
import re
from collections.abc import Callable
from typing import Any

_MODES = ("auto", "native", "tool")
# Every body has these, and the user passes them to the SDK.
_USERS_OWN = ("model", "max_tokens", "messages", "input", "contents")


def _in_config(fields: dict[str, Any]) -> dict[str, Any]:
    """Google's SDK takes all fields in one argument, with their names in snake case."""
    config = fields.pop("generationConfig", {}) | fields
    return {"config": {re.sub("[A-Z]", r"_\g<0>", name).lower(): config[name] for name in config}}


# How each provider's SDK takes the fields of a body. Most take them as they are.
_SDKS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    "openai": dict,
    "openai-responses": dict,
    "anthropic": dict,
    "gemini": _in_config,
    "bedrock": dict,
}


def check_request(sdk: str, mode: str) -> None:
    if sdk not in _SDKS:
        raise ValueError(f"request_for takes one of {', '.join(_SDKS)}; not {sdk!r}")
    if mode not in _MODES:
        raise ValueError(f"the mode must be one of {', '.join(_MODES)}; not {mode!r}")


def keyword_arguments(sdk: str, body: dict[str, Any]) -> dict[str, Any]:
    return _SDKS[sdk]({name: value for name, value in body.items() if name not in _USERS_OWN})


def _is_from_boto(response: dict[Any, Any]) -> bool:
    metadata = response.get("ResponseMetadata")
    return isinstance(metadata, dict) and "HTTPStatusCode" in metadata


def body_of(response: object) -> tuple[str, bool]:
    """The response as JSON text, and whether it is an SDK's object, and so no bare value."""
    if isinstance(response, dict) and _is_from_boto(response):
        # Its bytes and streams, such as redacted reasoning, are no part of an answer.
        return json.dumps(response, default=lambda _: None), True
    if isinstance(response, dict | list):
        return json.dumps(response), False
    if isinstance(response, type):
        raise TypeError("the response comes first, and then the schema")
    if not hasattr(response, "model_dump_json"):
        raise TypeError(
            "a response is a str, bytes, a dict, a list or an SDK's reply; "
            f"got {type(response).__name__}"
        )
    # The SDKs do not validate replies, so a field may differ from its declared type.
    return response.model_dump_json(warnings=False), True
