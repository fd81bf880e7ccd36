"""Describes a class to the engine's Screen: at each place, the forms of value that need guards.

A value has one of these forms, besides "null", "boolean", "array" and "object":

    integer           12, with up to 15 digits
    fraction          1.5, with up to 15 digits
    padded_fraction   1.50, likewise
    long_fraction     0.30000000000000004 or 1e-7: a float may round its fraction
    extreme_number    any other number: a float may lose its whole digits, or not hold it at all
    numeral           a string such as "-12.50", of up to 15 characters
    iso_time          a string that begins as "2024-03-15" or "10:30", and has no nanoseconds
    string            any other string

To name too many forms only costs time. To name too few lets a wrong value through.
"""

import json
from typing import Any

from holdform import _core
from holdform._pydantic.core import (
    ANY,
    CLASSES,
    COLLECTIONS,
    FIELD_LISTS,
    MAPPINGS,
    NO_CONFIG,
    RESHAPERS,
    SETS,
    Core,
    Definitions,
    Field,
    constants_of,
    extra_of,
    fields_of,
    parts_of,
)
from holdform._pydantic.guards import may_merge_items, may_merge_keys
from holdform._pydantic.keys import KeyRule
from holdform._pydantic.scalars import rule_for
from holdform._pydantic.unions import Unions

Place = dict[str, Any]

_FORMS = [
    "null",
    "boolean",
    "integer",
    "fraction",
    "padded_fraction",
    "long_fraction",
    "extreme_number",
    "numeral",
    "iso_time",
    "string",
    "array",
    "object",
]
_NEVER_GUARDED, _ALWAYS_GUARDED = 0, 1
_PASS_THEIR_INPUT_ON = ("default", "nullable", "custom-error", "function-after", "call", *RESHAPERS)


class _Places:
    def __init__(self, definitions: Definitions, unions: Unions) -> None:
        self._definitions = definitions
        self._unions = unions
        self._numbers: dict[tuple[int, int, bool], int] = {}
        self.places: list[Place] = [{}, {"guarded": _FORMS}]

    def number(self, core: Core, config: Core, is_json: bool = True) -> int:
        """`is_json` is false behind a validator, which may change the input and should see a
        number as a number."""
        kind = core["type"]
        if kind == "definition-ref":
            return self.number(self._definitions[core["schema_ref"]], config, is_json)
        if self._unions.tag_of(core) or kind in ("generator", "json"):
            return _ALWAYS_GUARDED
        if kind in CLASSES:
            config = core.get("config", NO_CONFIG)
        rule = rule_for(core, config)
        if kind in ("model", "dataclass", *_PASS_THEIR_INPUT_ON) and not rule:
            inner = core.get("schema") or core["arguments_schema"]
            is_reshaped = kind in RESHAPERS or core.get("custom_init")
            return self.number(inner, config, is_json and not is_reshaped)
        if kind == "json-or-python":
            return self.number(core["json_schema"], config, is_json)
        is_container = kind in (*COLLECTIONS, *MAPPINGS, *FIELD_LISTS)
        if not rule and not is_container and not any(parts_of(core)):
            return _NEVER_GUARDED

        key = id(core), id(config), is_json
        if key not in self._numbers:
            self._numbers[key] = number = len(self.places)
            place: Place = {}
            self.places.append(place)
            place |= self._place(core, config, is_json)
            if rule:
                place["guarded"] = rule.forms
            if kind == "any":
                place |= {"other_fields": number, "other_items": number}
        return self._numbers[key]

    def _place(self, core: Core, config: Core, is_json: bool) -> Place:
        kind = core["type"]

        def number(part: Core) -> int:
            return self.number(part, config, is_json)

        if kind in FIELD_LISTS:
            return self._record(core, config, is_json)
        if kind in MAPPINGS:
            is_guarded = may_merge_keys(core, config, self._definitions)
            values = number(core.get("values_schema", ANY))
            return {"guarded": ["object"] * is_guarded, "other_fields": values}
        if kind in COLLECTIONS:
            is_guarded = kind in SETS and may_merge_items(core, self._definitions)
            items = number(core.get("items_schema", ANY))
            return {"guarded": ["array"] * is_guarded, "other_items": items}
        if kind == "tuple":
            numbers = list(map(number, core["items_schema"]))
            start = core.get("variadic_item_index", len(numbers))
            rest = numbers[start] if start == len(numbers) - 1 else _ALWAYS_GUARDED
            return {"first_items": numbers[:start], "other_items": rest}
        if kind == "function-after":
            return {"members": [number(core["schema"])]}
        if kind == "chain":
            return {"members": [self.number(step, config, False) for step in core["steps"]]}
        if kind in ("union", "tagged-union", "lax-or-strict"):
            parts = self._unions.choices(core) if kind == "union" else parts_of(core)
            has_rivals = any(each.containers for each in self._unions.rivals_in(core).values())
            return {
                "guarded": ["array", "object"] * has_rivals,
                "members": list(map(number, parts)),
            }
        return {"is_decimal": kind == "decimal" and is_json}

    def _record(self, core: Core, config: Core, is_json: bool) -> Place:
        fields, extra = fields_of(core, config), extra_of(core, config)
        numbers = [self.number(field.schema, config, is_json) for field in fields]
        by_key: dict[str, int] = {}
        for field, number in zip(fields, numbers, strict=True):
            for path in field.paths:
                is_plain = path == (field.key,) and field.key not in by_key
                by_key[str(path[0])] = number if is_plain else _ALWAYS_GUARDED
        key_rule = KeyRule(fields, extra)
        if not is_json:
            others = _ALWAYS_GUARDED
        elif extra == "allow":
            others = self.number(core.get("extras_schema", ANY), config, is_json)
        else:
            others = _NEVER_GUARDED
        return {
            "fields": by_key,
            "other_fields": others,
            "folded_keys": list(key_rule.optional_by_folded_key),
            "may_be_blank": key_rule.may_be_blank,
            "first_items": numbers if core["type"] in ("named-tuple", "arguments") else [],
            "is_record": True,
            "conditions": self._conditions(fields) if is_json else {},
        }

    def _conditions(self, fields: list[Field]) -> dict[str, Any]:
        """What an object is sure to need, to pass as this record."""
        conditions = {}
        for field in fields:
            core = field.schema
            if core["type"] == "default" and "on_error" not in core:
                core = core["schema"]
            allowed = constants_of(core) if core["type"] == "literal" else None
            choices = allowed if all(type(each) is str for each in allowed or ()) else None
            if field.paths == ((field.key,),) and (field.is_required or choices):
                conditions[field.key] = {"is_required": field.is_required, "choices": choices}
        return conditions


def screen(definitions: Definitions, unions: Unions) -> _core.Screen:
    places = _Places(definitions, unions)
    root = places.number(definitions.root, definitions.config)
    return _core.Screen(json.dumps({"root": root, "places": places.places}))
