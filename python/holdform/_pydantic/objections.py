"""Turns Pydantic's errors into holdform's categories and paths.

An error's `loc` mixes keys and indices with the labels of union branches, and Pydantic reports
every branch of a union that failed. The path is found by following `loc` through the value, and of
a union only the branch that was meant is kept.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pydantic_core import ErrorDetails, ValidationError, from_json

from holdform._cached import cached_property
from holdform._pydantic.guards import GUARD_PREFIX, NO_FAULT, WRONG_TAG

Objection = tuple[str, str, str, bool]
"""The category, the JSON Pointer, the message, and whether the fault is in the member's key."""
Token = str | int

_ERROR_TYPES = {
    "missing_field": "missing missing_argument missing_keyword_only_argument "
    "missing_positional_only_argument",
    "extra_field": "extra_forbidden unexpected_keyword_argument",
    "type_mismatch": "none_required int_parsing int_from_float float_parsing bool_parsing "
    "decimal_parsing is_instance_of is_subclass_of set_item_not_hashable",
    "union_mismatch": "union_tag_invalid union_tag_not_found",
    "enum_violation": "enum literal_error",
    "length_bound": "string_too_short string_too_long bytes_too_short bytes_too_long url_too_long",
    "item_count": "too_short too_long unexpected_positional_argument",
    "range_bound": "greater_than greater_than_equal less_than less_than_equal finite_number "
    "date_past date_future datetime_past datetime_future int_parsing_size",
    "regex_pattern": "string_pattern_mismatch",
    "string_format": "date_parsing date_from_datetime_parsing date_from_datetime_inexact "
    "time_parsing datetime_parsing datetime_from_date_parsing time_delta_parsing timezone_naive "
    "timezone_aware url_parsing url_syntax_violation url_scheme uuid_parsing uuid_version "
    "ip_v4_address ip_v6_address ip_any_address ip_v4_network ip_v6_network ip_any_network "
    "ip_v4_interface ip_v6_interface ip_any_interface base64_decode bytes_invalid_encoding "
    "json_invalid pattern_regex complex_str_parsing zoneinfo_str byte_size byte_size_unit "
    "string_unicode string_not_ascii",
    "other_constraint": "multiple_of decimal_max_digits decimal_max_places decimal_whole_digits",
    "limit_exceeded": "recursion_loop",
}
_CATEGORIES = {kind: name for name, kinds in _ERROR_TYPES.items() for kind in kinds.split()}
_WRONG_KIND = ("type_mismatch", "enum_violation", "union_mismatch")
_WRONG_SHAPE = ("missing_field", "extra_field")
_MOST_STEPS = 1000


class _Fault(NamedTuple):
    category: str
    path: tuple[Token, ...]
    message: str
    about_key: bool = False
    branches: tuple[tuple[int, Token], ...] = ()
    """For each union on the way: the length of its path, and the label of the branch."""
    is_tag: bool = False


def _category(error: ErrorDetails) -> str:
    kind = error["type"]
    if kind.startswith(GUARD_PREFIX):
        return "enum_violation" if kind == WRONG_TAG else kind.removeprefix(GUARD_PREFIX)
    if kind in ("too_short", "too_long") and isinstance(error["input"], str | dict):
        return "length_bound" if isinstance(error["input"], str) else "other_constraint"
    if kind == "value_error" and error["msg"].startswith("value is not a valid email"):
        return "string_format"
    # Pydantic's own errors have a page, and a validator's custom ones do not.
    is_wrong_type = kind.endswith("_type") and "url" in error
    return _CATEGORIES.get(kind, "type_mismatch" if is_wrong_type else "rule_violation")


def _message(error: ErrorDetails) -> str:
    message = error["msg"].removeprefix("Value error, ").removeprefix("Assertion failed, ")
    if error["type"] == "assertion_error" and not message:
        return "an assertion failed"
    return (
        "must" + message.removeprefix("Input should")
        if message.startswith("Input should ")
        else message
    )


def _has(value: Any, token: Token) -> bool:
    if isinstance(value, list):
        return isinstance(token, int) and -len(value) <= token < len(value)
    return isinstance(value, dict) and token in value


def _steps_to(value: Any, tokens: Sequence[Token], wanted: object) -> frozenset[int] | None:
    """Which of the tokens lead to the input at fault. A label may be spelt like a key."""
    pending: list[tuple[Any, int, tuple[int, ...]]] = [(value, 0, ())]
    for _ in range(_MOST_STEPS):
        if not pending:
            break
        place, index, taken = pending.pop()
        if index == len(tokens):
            if type(place) is type(wanted) and (
                isinstance(place, dict | list) and len(place) > _MOST_STEPS or place == wanted
            ):
                return frozenset(taken)
            continue
        if isinstance(tokens[index], str) or not isinstance(place, list):
            pending.append((place, index + 1, taken))
        if _has(place, tokens[index]):
            pending.append((place[tokens[index]], index + 1, (*taken, index)))
    return None


def _fields_in(node: object) -> Iterator[tuple[str, dict[str, Any]]]:
    """Every field in a core schema, with its name."""
    if isinstance(node, dict):
        if node.get("type") in ("model-fields", "typed-dict") and "fields" in node:
            yield from node["fields"].items()
        elif node.get("type") == "dataclass-field":
            yield node["name"], node
        node = [value for key, value in node.items() if key != "default" or "type" not in node]
    if isinstance(node, list | tuple):
        for child in node:
            yield from _fields_in(child)


def _alias_keys(alias: object) -> Iterator[str]:
    if isinstance(alias, str):
        yield alias
    elif isinstance(alias, list):
        for part in alias:
            yield from _alias_keys(part)


class Translator:
    def __init__(self, core_schema: object) -> None:
        self._core_schema = core_schema

    @cached_property
    def _spellings(self) -> dict[Token, list[str]]:
        """For each name that a field goes by, the keys under which it may have been written."""
        spellings: dict[Token, list[str]] = {}
        for name, field in _fields_in(self._core_schema):
            alias = field.get("validation_alias")
            spellings.setdefault(name, []).extend([alias] if isinstance(alias, str) else [])
            for key in _alias_keys(alias):
                spellings.setdefault(key, [])
        return spellings

    @cached_property
    def _tags(self) -> set[Token]:
        """The keys that may tell a union's branches apart: those that are a Literal in several."""
        counts = Counter(
            key
            for name, field in _fields_in(self._core_schema)
            if field["schema"].get("schema", field["schema"])["type"] == "literal"
            for key in {name, *_alias_keys(field.get("validation_alias"))}
        )
        return {key for key, count in counts.items() if count > 1}

    def objections(self, error: ValidationError, text: bytes) -> list[Objection]:
        try:
            value = from_json(text)
        except ValueError as refusal:  # A lone surrogate, or nesting past Pydantic's limit.
            past_limit = "recursion limit" in str(refusal) or "out of range" in str(refusal)
            category = "limit_exceeded" if past_limit else "parse_error"
            return [(category, "", f"the class cannot read this JSON: {refusal}", False)]
        errors = [each for each in error.errors(include_context=False) if each["type"] != NO_FAULT]
        faults = _of_meant_branches([self._fault(details, value) for details in errors])
        unique = dict.fromkeys(
            (f.category, _pointer(f.path), f.message, f.about_key) for f in faults
        )
        return list(unique) or [("rule_violation", "", "the class rejects this value", False)]

    def _fault(self, error: ErrorDetails, value: Any) -> _Fault:
        category = _category(error)
        tokens = [token for token in error["loc"] if not str(token).startswith(GUARD_PREFIX)]
        about_key = "[key]" in tokens[1:]
        if about_key:
            tokens = tokens[: tokens.index("[key]", 1)]
        if category in _WRONG_SHAPE and not tokens:
            category = "rule_violation"
        if category == "missing_field" and isinstance(tokens[-1], int):
            path, branches = self._follow(value, tokens[:-1], error["input"])
            message = f"must have an item at index {tokens[-1]}"
            return _Fault("item_count", path, message, branches=branches)
        if category == "missing_field":
            path, branches = self._follow(value, tokens[:-1], error["input"])
            name = next(iter(self._spellings.get(tokens[-1], ())), tokens[-1])
            message = f'the required field "{name}" is missing'
            return _Fault(category, (*path, name), message, branches=branches)
        about_key = about_key or category == "extra_field"
        path, branches = self._follow(value, tokens, error["input"], ends_in_key=about_key)
        is_tag = error["type"] == WRONG_TAG or (
            error["type"] == "literal_error" and not self._tags.isdisjoint(path[-1:])
        )
        return _Fault(category, path, _message(error), about_key, branches, is_tag)

    def _follow(
        self, value: Any, tokens: Sequence[Token], wanted: object, *, ends_in_key: bool = False
    ) -> tuple[tuple[Token, ...], tuple[tuple[int, Token], ...]]:
        """The path that the tokens spell, and the branches on its way."""
        steps = None if ends_in_key else _steps_to(value, tokens, wanted)
        path: list[Token] = []
        branches = []
        for index, token in enumerate(tokens):
            key = next(
                (k for k in (token, *self._spellings.get(token, ())) if _has(value, k)), None
            )
            if key is not None and (steps is None or index in steps):
                path.append(key % len(value) if isinstance(key, int) else key)
                value = value[key]
            elif steps is None and (
                token in self._spellings
                or (isinstance(token, int) and not isinstance(value, dict))
                or (ends_in_key and index == len(tokens) - 1)
            ):
                # A validator reshaped the value, or a default failed.
                path.append(token)
                value = None
            else:
                branches.append((len(path), token))
        return tuple(path), tuple(branches)


def _pointer(path: Sequence[Token]) -> str:
    return "".join("/" + str(token).replace("~", "~0").replace("/", "~1") for token in path)


def _of_meant_branches(faults: Sequence[_Fault]) -> list[_Fault]:
    kept = []
    unions: dict[tuple[Token, ...], dict[Token, list[_Fault]]] = {}
    for fault in faults:
        if fault.branches:
            (depth, label), *inner = fault.branches
            branch = unions.setdefault(fault.path[:depth], {}).setdefault(label, [])
            branch.append(fault._replace(branches=tuple(inner)))
        else:
            kept.append(fault)
    for path, branches in unions.items():
        kept += _meant_branch(path, [_of_meant_branches(branch) for branch in branches.values()])
    return kept


def _meant_branch(path: tuple[Token, ...], branches: list[list[_Fault]]) -> list[_Fault]:
    """The branch that takes this type of value, whose tag matches, and whose fields fit best."""

    def distance(branch: list[_Fault]) -> tuple[bool, bool, int]:
        members = [fault for fault in branch if len(fault.path) == len(path) + 1]
        return (
            any(fault.path == path and fault.category in _WRONG_KIND for fault in branch),
            any(fault.is_tag for fault in members),
            sum(fault.category in _WRONG_SHAPE for fault in members),
        )

    least = min(map(distance, branches))
    closest = [branch for branch in branches if distance(branch) == least]
    if all(branch == closest[0] for branch in closest) and (len(branches) == 1 or not least[0]):
        return closest[0]
    reasons = dict.fromkeys(
        ", ".join(
            f"{_pointer(fault.path)}: {fault.message}" if fault.path != path else fault.message
            for fault in branch[:3]
        )
        for branch in closest
    )
    return [_Fault("union_mismatch", path, "fits no choice: " + "; or ".join(reasons))]
