"""Builds a validator that is the class's own, but refuses where that would make up a value.

It is a copy of the core schema with a guard before each conversion that may go wrong. As the guards
are part of validation, a union passes over a member that a guard refuses, and the user's validators
run once, in their usual order.

Pydantic reads JSON and Python objects by different rules, and a validator function turns the first
into the second. So most guards are the discriminator of a tagged union, which looks at the input
and yet hands it on untouched. A guard that has to change the input writes it as JSON again.
"""

import functools
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple, NoReturn

from pydantic_core import (
    InitErrorDetails,
    PydanticCustomError,
    SchemaValidator,
    ValidationError,
    core_schema,
    to_json,
)

from holdform._pydantic.core import (
    ANY,
    CLASSES,
    COLLECTIONS,
    FIELD_LISTS,
    MAPPINGS,
    RESHAPERS,
    SETS,
    Core,
    Definitions,
    extra_of,
    fields_of,
)
from holdform._pydantic.keys import KeyRule, listed
from holdform._pydantic.scalars import Exact, Refusal, Rule, rule_for
from holdform._pydantic.stand_ins import stand_in
from holdform._pydantic.unions import Member, Unions
from holdform._pydantic.written import NOTHING, WRITTEN, is_scalar

GUARD_PREFIX = "\0holdform:"
"""It begins the type of a guard's error, and each step that a guard adds to an error's `loc`."""
WRONG_TAG = GUARD_PREFIX + "wrong_tag"
NO_FAULT = GUARD_PREFIX + "no_fault"
"""The type of an error that only makes a choice fail."""

_PASS, _REFUSE, _MEND = (GUARD_PREFIX + step for step in ("pass", "refuse", "mend"))
_ONE_PART = [
    "schema",
    "items_schema",
    "values_schema",
    "lax_schema",
    "strict_schema",
    "json_schema",
]
_EQUAL_ONLY_IF_SAME = ("str", "int", "float", "bool", "bytes", "date", "uuid", "enum")

_FITTING: ContextVar[list[tuple[Member, object]]] = ContextVar("fitting")
"""The rivals of the union being validated that have accepted its value, with their instances."""


def may_merge_keys(mapping: Core, config: Core, definitions: Definitions) -> bool:
    keys: Core = mapping.get("keys_schema", ANY)
    if keys["type"] == "definition-ref":
        keys = definitions[keys["schema_ref"]]
    if keys["type"] == "str":
        changes = ("strip_whitespace", "to_lower", "to_upper")
        return any(keys.get(change, config.get(f"str_{change}")) for change in changes)
    return keys["type"] not in ("any", "literal") or any(
        not isinstance(each, str) for each in keys.get("expected", ())
    )


def may_merge_items(a_set: Core, definitions: Definitions) -> bool:
    """Whether items that differ may yet be equal, as 1 and `true` are."""
    return definitions.bare(a_set.get("items_schema", ANY))["type"] not in _EQUAL_ONLY_IF_SAME


def _fail(value: Any, refusals: list[Refusal]) -> NoReturn:
    """A refusal names a key only if `value` is a dict."""
    raise ValidationError.from_exception_data(
        "guard",
        [
            InitErrorDetails(
                type=PydanticCustomError(GUARD_PREFIX + refusal.category, refusal.message),
                loc=() if refusal.key is None else (refusal.key,),
                input=value if refusal.key is None else value[refusal.key],
            )
            for refusal in refusals
        ],
    )


def _switch(choose: Callable[[Any], str], choices: dict[str, Any]) -> Core:
    return core_schema.tagged_union_schema(choices, choose)


def _before(function: Callable[[Any], Any], inner: Any) -> Core:
    return core_schema.no_info_before_validator_function(function, inner)


def _after(function: Callable[[Any], Any], inner: Any) -> Core:
    return core_schema.no_info_after_validator_function(function, inner)


def _around(function: Callable[[Any, Any], Any], inner: Any) -> Core:
    return core_schema.no_info_wrap_validator_function(function, inner)


def _refusing(refusals: Callable[[Any], list[Any]]) -> Core:
    return core_schema.no_info_plain_validator_function(lambda v: _fail(v, refusals(v)))


def _unless_refused(refusals: Callable[[Any], list[Refusal]], inner: Core, refused: Core) -> Core:
    return _switch(lambda v: _REFUSE if refusals(v) else _PASS, {_PASS: inner, _REFUSE: refused})


def _spelt(value: object) -> str:
    return to_json(value, serialize_unknown=True, bytes_mode="hex").decode()


def _noting_what_is_given(value: object, validate: Callable[[Any], Any]) -> object:
    written = WRITTEN.get()
    outer, written.given = written.given, value if is_scalar(value) else NOTHING
    try:
        return validate(value)
    finally:
        written.given = outer


def _noting_inner_json(value: object) -> str:
    if isinstance(value, str):
        WRITTEN.get().include(value)
    return _PASS


def _noting_fit(member: Member, instance: object) -> object:
    _FITTING.get().append((member, instance))
    return instance


class _Unique:
    """A key or an item that is equal to no other, so that its container merges none."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _with_distinct_keys(mapping: dict[Any, Any]) -> dict[Any, Any]:
    entries = list(mapping.items())
    mapping.clear()
    for key, value in entries:
        if key.value in mapping:
            message = (
                f"has two keys that are both read as {_spelt(key.value)}; each key must differ"
            )
            _fail(mapping, [Refusal("duplicate_key", message)])
        mapping[key.value] = value
    return mapping


def _with_distinct_items(items: set[_Unique]) -> list[Any]:
    """An item that is merely repeated loses nothing in a set."""
    values = [item.value for item in items]
    firsts: dict[object, object] = {}
    for value in values:
        try:
            first = firsts.setdefault(value, value)
        except TypeError:  # It has no hash, which the set will report.
            break
        if first is not value and repr(first) != repr(value):
            pair = " and ".join(sorted(map(_spelt, (first, value))))
            _fail(values, [Refusal("duplicate_item", f"has {pair}, which count as one item")])
    return values


class _Setting(NamedTuple):
    config: Core
    is_json: bool = True
    """Whether no function has yet turned the input into Python objects."""
    keys: tuple[str, ...] = ()
    """The names of the nearest field."""

    def reading_again(self, inner: Any) -> Core:
        return core_schema.json_schema(inner) if self.is_json else inner

    def written_again(self, value: object) -> object:
        return to_json(value) if self.is_json else value


class _Rewriter:
    def __init__(self, definitions: Definitions, unions: Unions) -> None:
        self._definitions = definitions
        self._unions = unions
        self._being_inlined: list[str] = []
        self.shared: dict[str, Core] = dict(definitions)

    def guarded(self, core: Core, setting: _Setting, *, may_be_whole: bool = False) -> Core:
        kind = core["type"]
        if kind == "definition-ref":
            return self._reference(core["schema_ref"], setting)
        if kind in CLASSES:
            setting = setting._replace(config=core.get("config", {}))
        if kind == "union":
            return self._union(core, setting)
        copy = self._with_guarded_parts(core, setting)
        if rule := rule_for(core, setting.config, may_be_whole=may_be_whole, keys=setting.keys):
            return self._scalar(copy, rule, setting)
        if kind in FIELD_LISTS:
            copy = self._keys_checked(core, copy, setting)
        if kind in ("model", "dataclass"):
            for_init = functools.partial(_validator_for_init, core["cls"], self._unions)
            copy = {**copy, "cls": stand_in(core["cls"], for_init)}
        if kind in CLASSES:
            return self._tagged(copy, self._unions.tag_of(core), setting)
        if kind in RESHAPERS:
            return _around(_noting_what_is_given, copy)
        if kind == "json":
            return _switch(_noting_inner_json, {_PASS: copy})
        if kind == "generator":  # Pydantic would validate an item only when it is taken.
            return _after(iter, {**copy, "type": "list"})
        if kind in MAPPINGS and may_merge_keys(core, setting.config, self._definitions):
            unique = _after(_Unique, copy["keys_schema"])
            return _after(_with_distinct_keys, {**copy, "keys_schema": unique})
        if kind in SETS and may_merge_items(core, self._definitions):
            return self._items_checked(copy)
        return copy

    def _reference(self, name: str, setting: _Setting) -> Core:
        target = self._definitions[name]
        # A shared schema would not get the config of the class that uses it.
        is_class = self._definitions.bare(target)["type"] in CLASSES
        if not is_class and name not in self._being_inlined:
            self._being_inlined.append(name)
            inlined = self.guarded(target, setting)
            self._being_inlined.pop()
            return inlined
        new_name = f"{name}:guarded:{setting.is_json}"
        if new_name not in self.shared:
            self.shared[new_name] = ANY
            self.shared[new_name] = {**self.guarded(target, setting), "ref": new_name}
        return core_schema.definition_reference_schema(new_name)

    def _with_guarded_parts(self, core: Core, setting: _Setting) -> Core:
        kind, config = core.get("type"), setting.config  # A function's parameter has no type.
        in_python = setting._replace(is_json=False)
        if kind in RESHAPERS or kind == "json":
            setting = setting._replace(is_json=kind == "json")
        copy = {key: part for key, part in core.items() if key != "ref"}
        if kind in COLLECTIONS or kind in MAPPINGS:
            copy.setdefault("items_schema" if kind in COLLECTIONS else "values_schema", ANY)
        if kind in ("model-fields", "typed-dict") and extra_of(core, config) == "allow":
            copy["extras_schema"] = self.guarded(core.get("extras_schema", ANY), setting)
        for key in _ONE_PART:
            if isinstance(part := copy.get(key), list):
                copy[key] = [self.guarded(each, setting) for each in part]
            elif part:
                copy[key] = self.guarded(part, setting)
        if "keys_schema" in core:  # Keys are strings, which would be read otherwise as values.
            copy["keys_schema"] = self.guarded(core["keys_schema"], in_python)
        if kind == "tagged-union":
            copy["choices"] = {t: self.guarded(c, setting) for t, c in core["choices"].items()}
        elif kind == "chain":
            first, *rest = core["steps"]
            copy["steps"] = [self.guarded(first, setting)]
            copy["steps"] += [self.guarded(step, in_python) for step in rest]
        elif kind == "call":
            copy["arguments_schema"] = self.guarded(core["arguments_schema"], setting)
        elif kind in FIELD_LISTS:
            key = "arguments_schema" if kind == "arguments" else "fields"
            if isinstance(fields := core[key], dict):
                copy[key] = {name: self._field(name, f, setting) for name, f in fields.items()}
            else:
                copy[key] = [self._field(field["name"], field, setting) for field in fields]
        elif kind == "default" and core.get("validate_default", config.get("validate_default")):
            # The default takes the same way as the input, but is the user's and need not be JSON.
            copy["schema"] = _switch(
                lambda value: _MEND if WRITTEN.get().has(value) else _PASS,
                {_MEND: copy["schema"], _PASS: core["schema"]},
            )
        return copy

    def _field(self, name: str, field: Core, setting: _Setting) -> Core:
        alias = field.get("validation_alias")
        keys = (alias, name) if isinstance(alias, str) else (name,)
        return self._with_guarded_parts(field, setting._replace(keys=keys))

    def _scalar(self, core: Core, rule: Rule, setting: _Setting) -> Core:
        judge = rule.judge

        def choose(value: object) -> str:
            ruling = judge(value)
            if ruling is None or not WRITTEN.get().has(value):
                return _PASS
            return _MEND if isinstance(ruling, Exact) else _REFUSE

        def exact(value: object) -> object:
            ruling = judge(value)
            assert isinstance(ruling, Exact)
            return setting.written_again(ruling.digits)

        mended = _before(exact, setting.reading_again(core))
        return _switch(
            choose, {_PASS: core, _MEND: mended, _REFUSE: _refusing(lambda v: [judge(v)])}
        )

    def _keys_checked(self, core: Core, copy: Core, setting: _Setting) -> Core:
        rule = KeyRule(fields_of(core, setting.config), extra_of(core, setting.config))
        if not rule.is_needed:
            return copy
        # A union that fails reports all its choices, so the faults in the fields are named too.
        fields = _after(lambda value: _fail(value, [Refusal("no_fault", "")]), core)
        choices: Any = [(fields, _PASS), (_refusing(rule.judge), _REFUSE)]
        return _unless_refused(rule.judge, copy, core_schema.union_schema(choices))

    def _items_checked(self, a_set: Core) -> Core:
        bounds = {key: a_set[key] for key in ("min_length", "max_length") if key in a_set}
        unbounded = {key: part for key, part in a_set.items() if key not in bounds}
        unbounded["items_schema"] = _after(_Unique, a_set["items_schema"])
        finished: Any = {"type": a_set["type"], "strict": False, **bounds}
        steps: Any = [_after(_with_distinct_items, unbounded), finished]
        return core_schema.chain_schema(steps)

    def _tagged(self, core: Core, own: str | None, setting: _Setting) -> Core:
        key = self._unions.tag_key
        if own is None:
            return core

        def untagged(value: object) -> object:
            if isinstance(value, dict) and key in value:
                if value[key] != own:
                    _fail(value, [Refusal("wrong_tag", f"must be {listed([own])}", key)])
                value = {name: each for name, each in value.items() if name != key}
            return setting.written_again(value)

        return _before(untagged, setting.reading_again(core))

    def _union(self, core: Core, setting: _Setting) -> Core:
        rivals = self._unions.rivals_in(core)
        members = self._unions.choices(core)
        may_be_whole = any(member["type"] in ("int", "decimal") for member in members)
        drop_rules = {
            member.position: functools.partial(self._unions.dropped_keys, member, fuller)
            for member, fuller in self._unions.fuller_members(core)
        }
        choices = []
        for index, member in enumerate(members):
            choice = self.guarded(member, setting, may_be_whole=may_be_whole)
            if index in drop_rules:
                choice = _unless_refused(drop_rules[index], choice, _refusing(drop_rules[index]))
            if index in rivals:
                choice = _after(functools.partial(_noting_fit, rivals[index]), choice)
            choices.append((choice, f"\0member {index}"))
        union = {key: part for key, part in core.items() if key != "ref"} | {"choices": choices}
        if not rivals:
            return union

        def unambiguous(value: object, validate: Callable[[Any], Any]) -> object:
            fitting: list[tuple[Member, object]] = []
            token = _FITTING.set(fitting)
            try:
                result = validate(setting.written_again(value))
            finally:
                _FITTING.reset(token)
            chosen = next((member for member, instance in fitting if instance is result), None)
            others = [member for member, instance in fitting if instance != result]
            if chosen and others and (message := self._unions.ambiguity(chosen, others, value)):
                _fail(value, [Refusal("union_mismatch", message)])
            return result

        return _around(unambiguous, setting.reading_again(union))


def _validator_for_init(model: Any, unions: Unions) -> SchemaValidator:
    definitions = Definitions(dict(model.__pydantic_core_schema__))
    return guarded_validator(definitions, unions.within(definitions), is_json=False)


def guarded_validator(
    definitions: Definitions, unions: Unions, *, is_json: bool = True
) -> SchemaValidator:
    """It must run with WRITTEN set."""
    rewriter = _Rewriter(definitions, unions)
    root: Any = rewriter.guarded(definitions.root, _Setting(definitions.config, is_json))
    shared: list[Any] = list(rewriter.shared.values())
    config: Any = definitions.config
    return SchemaValidator(core_schema.definitions_schema(root, shared), config)
