"""Gives a Python type the last word, through Pydantic. Imported on first use."""

import functools
import json
import operator
import sys
import types
import typing
from collections.abc import Callable
from typing import Any

import pydantic
import pydantic.json_schema
import pydantic_core
import typing_extensions

from holdform import _core
from holdform._pydantic.envelope import envelope
from holdform._pydantic.losses import DECIMAL, Outline
from holdform._pydantic.objections import Objection, Translator


class _Generator(pydantic.json_schema.GenerateJsonSchema):
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        """A validator may well make such a type out of JSON, so any value is let through to it."""
        return {}


class _Outliner(_Generator):
    has_decimals = False

    def decimal_schema(self, schema: Any) -> dict[str, Any]:
        self.has_decimals = True
        return {"type": DECIMAL}


class _Judge:
    def __init__(
        self, adapter: pydantic.TypeAdapter[Any], load: Callable[[str], _core.Schema]
    ) -> None:
        self._adapter = adapter
        self._load = load
        self._validate = adapter.validator.validate_json
        self._translator = Translator(adapter.core_schema)
        outliner = _Outliner()
        self._outline = Outline(outliner.generate(adapter.core_schema))
        self._has_decimals = outliner.has_decimals
        self._may_be_blank = self._outline.may_be_blank()

    @functools.cached_property
    def envelope(self) -> _core.Schema:
        """The engine finds it through `review.__self__`, and only for a stream."""
        return _load_what_fits(json.dumps(envelope(self._adapter.core_schema)), self._load)

    def review(self, text: bytes, context: object) -> tuple[Any, list[Objection]]:
        if self._has_decimals:
            text = self._outline.with_exact_decimals(text)
        try:
            instance = self._validate(text, context=context)
        except pydantic.ValidationError as error:
            return None, self._translator.objections(error, text)
        return instance, self._ignored_wrapper(instance, text) if self._may_be_blank else []

    def _ignored_wrapper(self, instance: object, text: bytes) -> list[Objection]:
        """A class that needs no field takes {"result": {...}} for an instance of its defaults."""
        if getattr(instance, "__pydantic_fields_set__", set()) - {"root"}:  # A RootModel's own.
            return []
        key = self._outline.wrapper_in(pydantic_core.from_json(text))
        if key is None or self._adapter.dump_python(
            instance, exclude_unset=True, exclude_defaults=True, round_trip=True, warnings=False
        ):
            return []
        message = f"the fields must stand at the top level, and not under {json.dumps(key)}"
        return [("extra_wrapper", "", message, False)]


def adapt(
    target: object, load: Callable[[str], _core.Schema]
) -> tuple[_core.Schema, Callable[[bytes, object], tuple[Any, list[Objection]]]]:
    """The type's JSON Schema, compiled by `load`, and its judge."""
    if isinstance(target, pydantic.BaseModel | int | float | list | bytes):
        raise _core.SchemaError(
            "a schema is a type, or a JSON Schema as a dict or a path; "
            f"not an instance of {type(target).__name__}"
        )
    try:
        adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(_with_backports(target, {}))
        schema = adapter.json_schema(schema_generator=_Generator)
    except pydantic.PydanticUserError as error:
        raise _core.SchemaError(f"{target!r} cannot be a schema: {error.message}") from error
    text = pydantic_core.to_json(schema, inf_nan_mode="strings").decode()
    return _load_what_fits(text, load), _Judge(adapter, load).review


def _load_what_fits(text: str, load: Callable[[str], _core.Schema]) -> _core.Schema:
    """Leaves out keywords that the engine cannot load, such as a pattern in Python's own syntax.
    The class still enforces them. It knows nothing of `x-rules`, so those must load."""
    while True:
        try:
            return load(text)
        except _core.SchemaError as error:
            tokens = [t.replace("~1", "/").replace("~0", "~") for t in error.pointer.split("/")[1:]]
            if not tokens or "x-rules" in tokens:
                raise
            holder = schema = json.loads(text)
            for token in tokens[:-1]:
                holder = holder[int(token) if isinstance(holder, list) else token]
            del holder[int(tokens[-1]) if isinstance(holder, list) else tokens[-1]]
            text = json.dumps(schema)


def _with_backports(hint: Any, made: dict[Any, Any]) -> Any:
    """Before Python 3.12, Pydantic takes the TypedDict of typing_extensions, and not typing's."""
    if sys.version_info >= (3, 12):
        return hint
    if typing.is_typeddict(hint):
        return made[hint] if hint in made else _backport(hint, made)
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    changed = tuple(_with_backports(argument, made) for argument in arguments)
    if all(map(operator.is_, changed, arguments)):
        return hint
    if origin is types.UnionType:
        return functools.reduce(operator.or_, changed)
    return origin[changed if len(changed) > 1 else changed[0]]


def _backport(original: Any, made: dict[Any, Any]) -> Any:
    make: Any = typing_extensions.TypedDict
    copy = made[original] = make(original.__name__, {})
    for name in ("__doc__", "__module__", "__required_keys__", "__optional_keys__"):
        setattr(copy, name, getattr(original, name))
    if hasattr(original, "__pydantic_config__"):
        copy.__pydantic_config__ = original.__pydantic_config__
    hints = typing.get_type_hints(
        original, localns={original.__name__: original}, include_extras=True
    )
    copy.__annotations__ = {name: _with_backports(hint, made) for name, hint in hints.items()}
    return copy
