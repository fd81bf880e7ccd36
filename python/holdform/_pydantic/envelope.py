"""A JSON Schema that passes all that a class accepts.

A class takes more than its own schema says: it coerces, knows a field by several names, and runs
validators before its checks. A stream may be given up on only for breaking the envelope, which
keeps just the checks that are sure to fail the class too. What is not known here allows anything.
"""

import enum
import string
from collections.abc import Mapping
from typing import Any

from holdform._pydantic.core import Core, choices_of, extra_of, has_default
from holdform._pydantic.unions import Unions

Json = dict[str, Any]

_BOUNDS = {"ge": "minimum", "le": "maximum", "gt": "exclusiveMinimum", "lt": "exclusiveMaximum"}
_EXACT_IN_A_FLOAT = 2**53
# Any other shared definition takes its settings from whichever class it is built for.
_CONFIGURED_ALONE = ("model", "dataclass", "enum")


def envelope(core_schema: Core, unions: Unions) -> Json:
    definitions: Json = {}
    return _Drawing(definitions, unions, {}).of(core_schema) | {"$defs": definitions}


def _renamed(core: Core, names: Mapping[str, str]) -> Json:
    return {new: core[old] for old, new in names.items() if type(core.get(old)) is int}


def _coerced(words: str) -> Json:
    """A scalar; if it is a string, one with no letters but those of `words`."""
    others = "".join(letter for letter in string.ascii_letters if letter.lower() not in words)
    return {"type": ["number", "string", "boolean"], "pattern": f"^[^{others}]*$"}


def _spells_alike(pattern: object) -> bool:
    """Whether the pattern keeps to the syntax that means the same to every engine."""
    if not isinstance(pattern, str) or not pattern.isascii():
        return False
    body = pattern.replace(r"\.", "").replace(r"\-", "")
    marks = ("\\", ".", "(?", "[[", "[:", "[]", "[^]", "&&", "--", "~~", "{,", "+?", "++", "*+")
    return not any(mark in body for mark in marks)


class _Drawing:
    def __init__(self, definitions: Json, unions: Unions, config: Core) -> None:
        self._unions = unions
        self._definitions = definitions
        self._config = config

    def of(self, core: Core) -> Json:
        draw = getattr(self, "_" + core["type"].replace("-", "_") + "_of", None)
        drawn = {} if draw is None else dict(draw(core))
        if "properties" in drawn and self._unions.tag_of(core):
            drawn["properties"][self._unions.tag_key] = {}
        return drawn

    def _setting(self, core: Core, own: str, shared: str) -> Any:
        return core.get(own, self._config.get(shared))

    def _definitions_of(self, core: Core) -> Json:
        for each in core["definitions"]:
            drawn = self.of(each) if each["type"] in _CONFIGURED_ALONE else {}
            self._definitions[each["ref"].encode().hex()] = drawn
        return self.of(core["schema"])

    def _definition_ref_of(self, core: Core) -> Json:
        return {"$ref": f"#/$defs/{core['schema_ref'].encode().hex()}"}

    def _function_after_of(self, core: Core) -> Json:
        return self.of(core["schema"])

    def _default_of(self, core: Core) -> Json:
        return self.of(core["schema"]) if core.get("on_error", "raise") == "raise" else {}

    def _nullable_of(self, core: Core) -> Json:
        return {"anyOf": [self.of(core["schema"]), {"type": "null"}]}

    def _union_of(self, core: Core) -> Json:
        return {"anyOf": [self.of(choice) for choice in choices_of(core)]}

    _tagged_union_of = _union_of

    def _none_of(self, core: Core) -> Json:
        return {"type": "null"}

    def _bool_of(self, core: Core) -> Json:
        return _coerced("true false yes no on off")

    def _int_of(self, core: Core) -> Json:
        bounds = {
            new: core[old]
            for old, new in _BOUNDS.items()
            if type(core.get(old)) in (int, float) and abs(core[old]) < _EXACT_IN_A_FLOAT
        }
        return _coerced("e infinity nan") | bounds

    _float_of = _int_of

    def _str_of(self, core: Core) -> Json:
        if self._setting(core, "coerce_numbers_to_str", "coerce_numbers_to_str"):
            return {"type": ["string", "number"]}
        if self._setting(core, "strip_whitespace", "str_strip_whitespace"):
            return {"type": "string"}
        drawn = _renamed(core, {"min_length": "minLength", "max_length": "maxLength"})
        engine = self._setting(core, "regex_engine", "regex_engine")
        if engine != "python-re" and _spells_alike(core.get("pattern")):
            drawn["pattern"] = core["pattern"]
        return {"type": "string"} | drawn

    def _literal_of(self, core: Core) -> Json:
        choices = list(core["expected"])
        return {"enum": choices} if all(type(each) is str for each in choices) else {}

    def _enum_of(self, core: Core) -> Json:
        # `_missing_` can make a member of anything, and an alias of a member is a value too.
        kind = core["cls"]
        if getattr(kind._missing_, "__func__", None) is not vars(enum.Enum)["_missing_"].__func__:
            return {}
        if len(kind._value2member_map_) > len({id(member) for member in core["members"]}):
            return {}
        return self._literal_of({"expected": [member.value for member in core["members"]]})

    def _list_of(self, core: Core) -> Json:
        items = self.of(core.get("items_schema", {"type": "any"}))
        # An item that allows anything may be one that is left out when it fails.
        most = {"max_length": "maxItems"} if items else {}
        return {"type": "array", "items": items} | _renamed(core, {"min_length": "minItems"} | most)

    def _dict_of(self, core: Core) -> Json:
        if self.of(core.get("keys_schema", {"type": "str"})).get("type") != "string":
            return {"type": "object"}
        values = self.of(core.get("values_schema", {"type": "any"}))
        return {"type": "object", "additionalProperties": values}

    def _within(self, core: Core) -> "_Drawing":
        return _Drawing(self._definitions, self._unions, core.get("config", {}))

    def _model_of(self, core: Core) -> Json:
        return {} if core.get("custom_init") else self._within(core).of(core["schema"])

    _dataclass_of = _model_of

    def _model_fields_of(self, core: Core) -> Json:
        return self._record(core, core["fields"])

    def _typed_dict_of(self, core: Core) -> Json:
        return self._within(core)._record(core, core["fields"])

    def _dataclass_args_of(self, core: Core) -> Json:
        fields = {field["name"]: field for field in core["fields"] if field.get("init", True)}
        return self._record(core, fields)

    def _record(self, core: Core, fields: Mapping[str, Core]) -> Json:
        by_name = self._config.get("validate_by_name") or self._config.get("populate_by_name")
        properties, required, has_every_name = {}, [], True
        for name, field in fields.items():
            alias = field.get("validation_alias", name)
            if not isinstance(alias, str) or (by_name and alias != name):
                has_every_name = False
                continue
            properties[alias] = self.of(field["schema"])
            if field.get("required", core.get("total", True)) and not has_default(field):
                required.append(alias)
        drawn: Json = {"type": "object", "properties": properties}
        drawn["required"] = list(dict.fromkeys(required))
        if extra_of(core, self._config) == "forbid" and has_every_name:
            drawn["additionalProperties"] = False
        return drawn
