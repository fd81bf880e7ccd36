"""Reads Pydantic's core schemas, which say how it validates a type."""

import enum
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

Core = Mapping[str, Any]

CLASSES = ("model", "dataclass", "typed-dict")
"""These carry their own config. Any other type takes that of the class around it."""
FIELD_LISTS = ("model-fields", "dataclass-args", "typed-dict", "named-tuple", "arguments")
MAPPINGS = ("dict", "ordered-dict", "counter", "frozendict")
SETS = ("set", "frozenset")
COLLECTIONS = ("list", "deque", "generator", *SETS)
RESHAPERS = ("function-before", "function-wrap")
"""A function sees the input first, and its inner schema gets Python objects and not JSON."""

ANY: Core = {"type": "any"}
NO_CONFIG: Core = {}

_PARTS = [
    "schema",
    "items_schema",
    "keys_schema",
    "values_schema",
    "extras_schema",
    "choices",
    "steps",
    "fields",
    "lax_schema",
    "strict_schema",
    "json_schema",
    "arguments_schema",
]


class Definitions(dict[str, Core]):
    """The schemas that references name. `root` is the type's own, and `config` the outermost."""

    def __init__(self, core_schema: Core) -> None:
        super().__init__((each["ref"], each) for each in core_schema.get("definitions", ()))
        self.root: Core = core_schema["schema"] if "definitions" in core_schema else core_schema
        self.config: Core = self.bare(self.root).get("config", {})

    def bare(self, core: Core) -> Core:
        """Without the references, defaults and validators around it."""
        while True:
            if core["type"] == "definition-ref":
                core = self[core["schema_ref"]]
            elif core["type"] in ("default", "custom-error", "function-after", *RESHAPERS):
                core = core["schema"]
            elif core["type"] in ("json-or-python", "lax-or-strict"):
                core = core.get("json_schema") or core["lax_schema"]
            else:
                return core

    def everything(self) -> Iterator[Core]:
        pending = [self.root, *self.values()]
        while pending:
            core = pending.pop()
            yield core
            pending += parts_of(core)


def parts_of(core: Core) -> Iterator[Core]:
    """The schemas directly inside."""
    for key in _PARTS:
        part = core.get(key)
        if key == "choices" and part:
            yield from choices_of(core)
        elif key == "fields":
            yield from (field["schema"] for _, field in _named_fields(core))
        elif isinstance(part, list):
            yield from (each.get("schema", each) if "name" in each else each for each in part)
        elif part:
            yield part


def choices_of(union: Core) -> list[Core]:
    choices = union["choices"]
    if isinstance(choices, Mapping):
        return list({id(choice): choice for choice in choices.values()}.values())
    return [each[0] if isinstance(each, tuple) else each for each in choices]


def constants_of(core: Core) -> list[Any] | None:
    """The values that a Literal or an Enum allows."""
    if core["type"] not in ("literal", "enum"):
        return None
    allowed = core.get("expected") or core["members"]
    return [each.value if isinstance(each, enum.Enum) else each for each in allowed]


class Field(NamedTuple):
    name: str
    paths: tuple[tuple[str | int, ...], ...]
    """Where it is looked for, in order. A plain key is a path of one step."""
    is_required: bool
    schema: Core

    @property
    def key(self) -> str:
        return str(self.paths[0][0])


def _named_fields(core: Core) -> Iterator[tuple[str, Core]]:
    if core["type"] in FIELD_LISTS:
        fields = core.get("fields", core.get("arguments_schema", ()))
        yield from fields.items() if isinstance(fields, dict) else ((f["name"], f) for f in fields)


def has_default(core: Core) -> bool:
    return core.get("type") == "default" or ("schema" in core and has_default(core["schema"]))


def fields_of(field_list: Core, config: Core) -> list[Field]:
    """The fields that take their value from the input."""
    by_name = config.get("validate_by_name") or config.get("populate_by_name")
    fields = []
    for name, field in _named_fields(field_list):
        if not field.get("init", True):
            continue
        alias = field.get("validation_alias", field.get("alias")) or name
        if not config.get("validate_by_alias", True):
            alias = name
        paths = [[alias]] if isinstance(alias, str) else alias
        paths = paths if isinstance(paths[0], list) else [paths]
        unique = dict.fromkeys([*map(tuple, paths), *([(name,)] if by_name else [])])
        is_required = field.get("required", field_list.get("total", True))
        fields.append(
            Field(name, tuple(unique), is_required and not has_default(field), field["schema"])
        )
    return fields


def extra_of(field_list: Core, config: Core) -> str:
    """What becomes of an unknown key: "ignore", "allow" or "forbid"."""
    extra: str | None = field_list.get("extra_behavior") or config.get("extra_fields_behavior")
    return extra or "ignore"
