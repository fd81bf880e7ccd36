"""What the model wrote, as the guards need to know it.

A guard gets a Python object, which has lost a number's digits and may be the work of a user's
validator. The text of the response tells both.
"""

import json
from contextvars import ContextVar

from holdform._cached import cached_property

NOTHING = object()


def _identity(scalar: object) -> tuple[type, object]:
    """It tells `true` from 1 and -0.0 from 0.0. A string that was only stripped is the same."""
    if isinstance(scalar, str):
        return type(scalar), scalar.strip()
    return type(scalar), repr(scalar) if isinstance(scalar, float) else scalar


def is_scalar(value: object) -> bool:
    return value is None or type(value) in (str, int, float, bool)


class _Digits(str):
    """A number with a point or an exponent, as it is spelt."""


class Written:
    def __init__(self, text: bytes) -> None:
        self._text = text
        self._digits: dict[str, dict[str, set[str | None]]] = {}
        """For each float, its spellings, and for each of those the keys that it stands under."""
        self.given: object = NOTHING
        """The scalar that the nearest validator was given, if it was given one."""

    @cached_property
    def _scalars(self) -> set[tuple[type, object]]:
        return self._read(self._text)

    def _read(self, text: bytes | str) -> set[tuple[type, object]]:
        scalars: set[tuple[type, object]] = set()
        pending: list[tuple[str | None, object]] = [(None, json.loads(text, parse_float=_Digits))]
        while pending:
            key, value = pending.pop()
            if isinstance(value, dict):
                scalars.update(map(_identity, value))
                pending += value.items()
            elif isinstance(value, list):
                pending += ((key, item) for item in value)
            elif isinstance(value, _Digits):
                scalars.add(_identity(number := float(value)))
                self._digits.setdefault(repr(number), {}).setdefault(str(value), set()).add(key)
            else:
                scalars.add(_identity(value))
        return scalars

    def include(self, text: str) -> None:
        """Takes in JSON that stands inside a string."""
        try:
            self._scalars |= self._read(text)
        except (ValueError, RecursionError):  # Pydantic will say what is wrong with it.
            return

    def has(self, value: object) -> bool:
        """Whether the value is the model's, and not one that the class made."""
        if type(value) is dict:
            return all(map(self.has, [*value, *value.values()]))
        if type(value) is list:
            return all(map(self.has, value))
        if not is_scalar(value) or _identity(value) not in self._scalars:
            return False
        return self.given is NOTHING or _identity(value) == _identity(self.given)

    def digits_of(self, number: float, keys: tuple[str, ...] = ()) -> list[str]:
        """Each way in which the response spells this float. Those that stand under one of `keys`
        come first, and then the shortest."""
        if not self.has(number):
            return []
        spellings = self._digits.get(repr(number), {})
        return sorted(spellings, key=lambda s: (spellings[s].isdisjoint(keys), len(s), s))


WRITTEN: ContextVar[Written] = ContextVar("written")
"""Set while a guarded validator runs."""
