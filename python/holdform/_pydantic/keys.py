"""Finds the keys of an object whose data a class would drop in silence."""

import json
from collections.abc import Iterable, Sequence

from holdform._pydantic.core import Field
from holdform._pydantic.scalars import Refusal
from holdform._pydantic.written import WRITTEN, is_scalar

_MOST_KEYS_LISTED = 20
_ABSENT = object()


def listed(names: Iterable[str], joint: str = ", ") -> str:
    return joint.join(json.dumps(name, ensure_ascii=False) for name in names)


def _folded(key: str) -> str:
    """The same for "first_name", "FirstName" and "first name". The Screen folds ASCII alike."""
    return "".join(filter(str.isalnum, key.casefold()))


def _at(value: object, path: Sequence[str | int]) -> object:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step, _ABSENT)
        elif isinstance(value, list) and isinstance(step, int) and -len(value) <= step < len(value):
            value = value[step]
        else:
            return _ABSENT
    return value


def _is_filler(key: object, value: object) -> bool:
    """Whether a validator put in this empty value, as `setdefault("tags", [])` does."""
    is_empty = (is_scalar(value) or type(value) in (list, dict)) and not value
    written = WRITTEN.get()
    return is_empty and not written.has(key) and not (is_scalar(value) and written.has(value))


class KeyRule:
    def __init__(self, fields: Sequence[Field], extra: str) -> None:
        self._fields = fields
        self._known = {str(path[0]) for field in fields for path in field.paths}
        self._with_synonyms = [field for field in fields if len(field.paths) > 1]
        # Pydantic reports a required field that is missing. With "allow", no key is dropped.
        optional = [field for field in fields if not field.is_required and extra == "ignore"]
        self.may_be_blank = extra == "ignore" and len(optional) == len(fields)
        self.optional_by_folded_key = {
            _folded(str(key)): field
            for field in optional
            for key in (field.name, *(path[0] for path in field.paths if len(path) == 1))
        }
        self.is_needed = bool(optional or self._with_synonyms or self.may_be_blank)

    def judge(self, value: object) -> list[Refusal]:
        if not isinstance(value, dict):
            return []
        if not self._known.issuperset(value):
            value = {key: each for key, each in value.items() if not _is_filler(key, each)}
        unknown = [key for key in value if isinstance(key, str) and key not in self._known]
        refusals = self._conflicts(value) + self._near_misses(value, unknown)
        if not refusals and self.may_be_blank and unknown and len(unknown) == len(value):
            return [self._blank(value)]
        return refusals

    def _conflicts(self, value: dict[str, object]) -> list[Refusal]:
        """Pydantic takes the first of a field's names that it finds."""
        refusals = []
        for field in self._with_synonyms:
            given = [(path, each) for path in field.paths if (each := _at(value, path)) != _ABSENT]
            for path, each in given[1:]:
                if each != given[0][1]:
                    first = listed([str(given[0][0][0])])
                    message = f"names the same field as {first}, with another value; write it once"
                    refusals.append(Refusal("duplicate_key", message, str(path[0])))
        return refusals

    def _near_misses(self, value: dict[str, object], unknown: list[str]) -> list[Refusal]:
        refusals = []
        for key in unknown:
            field = self.optional_by_folded_key.get(_folded(key))
            if field and all(_at(value, path) is _ABSENT for path in field.paths):
                message = f"is not a field; the key must be spelt {listed([field.key])}"
                refusals.append(Refusal("extra_field", message, key))
        return refusals

    def _blank(self, value: dict[str, object]) -> Refusal:
        """The class would read any object at all as an instance of its defaults."""
        for key, inner in value.items():
            if self._holds_fields(inner):
                message = f"the fields must stand in this object, and not under {listed([key])}"
                return Refusal("extra_wrapper", message)
        if not self._fields:
            return Refusal("extra_field", "is not a field; the object has none", next(iter(value)))
        fields = listed(field.key for field in self._fields[:_MOST_KEYS_LISTED])
        more = " and others" if len(self._fields) > _MOST_KEYS_LISTED else ""
        message = f"is not a field, and the object has none of its fields, which are {fields}{more}"
        return Refusal("extra_field", message, next(iter(value)))

    def _holds_fields(self, value: object) -> bool:
        pending = [value]
        while pending:
            inner = pending.pop()
            if isinstance(inner, dict):
                if not self._known.isdisjoint(inner):
                    return True
                pending += inner.values()
            elif isinstance(inner, list):
                pending += inner
            elif isinstance(inner, str) and any(f'"{key}":' in inner for key in self._known):
                return True
        return False
