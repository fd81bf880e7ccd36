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
from holdform._cached import cached_property
from holdform._pydantic.core import CLASSES, FIELD_LISTS, Core, Definitions
from holdform._pydantic.envelope import envelope
from holdform._pydantic.guards import guarded_validator
from holdform._pydantic.objections import Objection, Translator
from holdform._pydantic.places import screen
from holdform._pydantic.unions import Unions
from holdform._pydantic.written import WRITTEN, Written


class _Generator(pydantic.json_schema.GenerateJsonSchema):
    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def __init__(self, unions: Unions) -> None:
        super().__init__()
        self._unions = unions

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> dict[str, Any]:
        """A validator may well make such a type out of JSON, so any value is let through to it."""
        return {}

    def model_schema(self, schema: Any) -> dict[str, Any]:
        return self._with_tag(schema, super().model_schema(schema))

    def dataclass_schema(self, schema: Any) -> dict[str, Any]:
        return self._with_tag(schema, super().dataclass_schema(schema))

    def typed_dict_schema(self, schema: Any) -> dict[str, Any]:
        return self._with_tag(schema, super().typed_dict_schema(schema))

    def _with_tag(self, core: Core, drawn: dict[str, Any]) -> dict[str, Any]:
        """The tag comes first, so that the model chooses a class before it fills one in."""
        key, tag = self._unions.tag_key, self._unions.tag_of(core)
        if tag is not None:
            tag_schema = {"const": tag, "type": "string"}
            drawn["properties"] = {key: tag_schema, **drawn.get("properties", {})}
            drawn["required"] = [key, *drawn.get("required", ())]
        return drawn


class Judge:
    """A class as the engine calls it, in src/apps/python/arbiter.cpp."""

    def __init__(
        self,
        adapter: pydantic.TypeAdapter[Any],
        definitions: Definitions,
        unions: Unions,
        load: Callable[[str], _core.Schema],
    ) -> None:
        self._core_schema = adapter.core_schema
        self._definitions = definitions
        self._unions = unions
        self._load = load
        self._validate = adapter.validator.validate_json
        self._translator = Translator(adapter.core_schema)
        self.screen = screen(definitions, unions)

    @cached_property
    def envelope(self) -> _core.Schema:
        """Only a stream needs it."""
        return _load_what_fits(json.dumps(envelope(self._core_schema, self._unions)), self._load)

    @cached_property
    def _guarded(self) -> pydantic_core.SchemaValidator:
        return guarded_validator(self._definitions, self._unions)

    def review(
        self, text: bytes, context: object, needs_guards: bool
    ) -> tuple[Any, list[Objection]]:
        """An instance, or the objections to the value. `needs_guards` is what `screen` found."""
        try:
            if not needs_guards:
                return self._validate(text, context=context), []
            token = WRITTEN.set(Written(text))
            try:
                return self._guarded.validate_json(text, context=context), []
            finally:
                WRITTEN.reset(token)
        except pydantic.ValidationError as error:
            return None, self._translator.objections(error, text)
        except (AttributeError, TypeError):
            # A "before" validator of a class tends to count on a dict, and recovery may offer it
            # whatever stands inside a wrapper.
            if text.lstrip().startswith(b"{") or not self._wants_an_object():
                raise
            return None, [("type_mismatch", "", "must be an object", False)]

    def _wants_an_object(self) -> bool:
        core = self._definitions.bare(self._definitions.root)
        inner = self._definitions.bare(core.get("schema", core))
        return core["type"] in CLASSES and inner["type"] in FIELD_LISTS


def adapt(target: object, load: Callable[[str], _core.Schema]) -> tuple[_core.Schema, Judge]:
    """The type's JSON Schema, compiled by `load`, and its judge."""
    if isinstance(target, pydantic.BaseModel | int | float | list | bytes):
        raise _core.SchemaError(
            "a schema is a type, or a JSON Schema as a dict or a path; "
            f"not an instance of {type(target).__name__}"
        )
    try:
        adapter: pydantic.TypeAdapter[Any] = pydantic.TypeAdapter(_with_backports(target, {}))
        # A class that has put off building its schema builds it here.
        definitions = Definitions(dict(adapter.core_schema))
        unions = Unions(definitions)
        schema = _Generator(unions).generate(adapter.core_schema)
    except pydantic.PydanticUserError as error:
        raise _core.SchemaError(f"{target!r} cannot be a schema: {error.message}") from error
    text = pydantic_core.to_json(schema, inf_nan_mode="strings").decode()
    return _load_what_fits(text, load), Judge(adapter, definitions, unions, load)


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
