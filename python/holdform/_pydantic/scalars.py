"""For each type of scalar, which of Pydantic's conversions give something other than was written.

A rule looks at the input before Pydantic does. It lets it pass, refuses it, or supplies the digits
that a float has lost. It need not refuse what Pydantic will.
"""

import cmath
import functools
import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from pydantic.json_schema import GenerateJsonSchema

from holdform._json import loses_whole_digits, out_of_float_range
from holdform._pydantic.core import Core, constants_of
from holdform._pydantic.written import WRITTEN


class Refusal(NamedTuple):
    category: str
    message: str
    key: str | None = None
    """The key at fault, in an object."""


class Exact(NamedTuple):
    """The string that Pydantic should read in place of a number."""

    digits: str


Ruling = Refusal | Exact | None


class Rule(NamedTuple):
    judge: Callable[[Any], Ruling]
    forms: tuple[str, ...]
    """The forms of input, as places.py names them, on which `judge` may have something to say."""


_FRACTIONS = ("fraction", "padded_fraction", "long_fraction", "extreme_number")
_INEXACT = ("long_fraction", "extreme_number")
_WORDS = ("string", "iso_time")
_STRINGS = ("numeral", *_WORDS)
_NO_STRINGS = ("boolean", "integer", *_FRACTIONS)

_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,15})?\s*")
_RANGE_FROM_ZERO = re.compile(r"\s*[+-]?0+-[\d_.]+\s*$")
_PAST_MICROSECONDS = re.compile(r"[.,]\d{6}0*[1-9]\d*(?![\dDHMW])", re.IGNORECASE)
_MONTHS_OR_YEARS = re.compile(r"P[^T]*?[1-9][\d.,]*[YM]", re.IGNORECASE)
_TWO_PART_CLOCK = re.compile(r"[^:]*:[^:]*")
_BYTE_SIZE = re.compile(r"\s*(\d+(\.0+)?\s*[bB]?|\d*\.?\d+\s*[A-Za-z]{2,})\s*")
_BASE64 = re.compile(r"[A-Za-z0-9+/_\s-]*[=\s]*")
_BOOLEAN_WORDS = ("true", "false", "yes", "no", "on", "off")
_LARGEST_INT_FROM_A_FLOAT = 2.0**63

_NOT_A_NUMBER = Refusal("type_mismatch", "must be a number, written in plain digits")
_NOT_AN_INTEGER = Refusal("type_mismatch", "must be an integer, written in plain digits")
_NOT_A_BOOLEAN = Refusal("type_mismatch", "must be true or false")
_OUT_OF_RANGE = Refusal(
    "range_bound", "must be 0, or a finite number between 5e-324 and 1.7e308 in size"
)
_TOO_MANY_DIGITS = Refusal(
    "range_bound",
    "has more digits than a floating-point number holds; "
    "write it with an exponent, as in 1.5e20, only if it may be rounded",
)
_UNCLEAR_DIGITS = Refusal("other_constraint", "must be written in quotes, to keep all its digits")


def _spellings(value: object) -> list[str]:
    """How the response spells this number, whether or not it is in quotes."""
    if isinstance(value, float):
        return WRITTEN.get().digits_of(value)
    return [str(value).strip()] if type(value) in (int, str) and _is_numeral(value) else []


def _is_numeral(value: object) -> bool:
    return type(value) is int or (isinstance(value, str) and bool(_NUMBER.fullmatch(value)))


def _is_no_number(value: object) -> bool:
    """Python reads "2024_03" as 202403, and Pydantic reads the range "0-5" as -5."""
    if isinstance(value, str):
        return "_" in value or bool(_RANGE_FROM_ZERO.match(value))
    return isinstance(value, bool)


def _integer(value: object) -> Ruling:
    if _is_no_number(value):
        return _NOT_AN_INTEGER
    if not isinstance(value, float) or not value.is_integer():
        return None
    meant = set(map(Decimal, _spellings(value)))
    if meant <= {Decimal(value)} or abs(value) > _LARGEST_INT_FROM_A_FLOAT:
        return None
    if any(number != number.to_integral_value() for number in meant):
        return _NOT_AN_INTEGER
    return Exact(str(int(meant.pop()))) if len(meant) == 1 else _NOT_AN_INTEGER


def _float(value: object, *, allows_infinity: bool = False, may_be_whole: bool = False) -> Ruling:
    """`may_be_whole` says that the place could also hold an exact whole number."""
    if _is_no_number(value):
        return _NOT_A_NUMBER
    if isinstance(value, str) and not _is_numeral(value):
        return None if allows_infinity and not any(map(str.isdigit, value)) else _NOT_A_NUMBER
    if isinstance(value, int | float) and 0 < abs(value) < 2**53:
        return None
    for digits in _spellings(value):
        number = float(digits)
        if out_of_float_range(digits, number) and not (allows_infinity and math.isinf(number)):
            return _OUT_OF_RANGE
        # A point or an exponent marks a measurement, which is rounded as any float is.
        is_measurement = "e" in digits.lower() or ("." in digits and not may_be_whole)
        if not is_measurement and loses_whole_digits(digits, number):
            return _TOO_MANY_DIGITS
    return None


def _complex(value: object) -> Ruling:
    if not isinstance(value, str) or _is_numeral(value) or _is_no_number(value):
        return _float(value)
    try:
        return None if cmath.isfinite(complex(value)) else _OUT_OF_RANGE
    except ValueError:
        return None


def _digits_as_written(value: object, *, keys: tuple[str, ...] = ()) -> Ruling:
    spellings = WRITTEN.get().digits_of(value, keys) if isinstance(value, float) else []
    if len(set(map(Decimal, spellings))) > 1:
        return _UNCLEAR_DIGITS
    return Exact(spellings[0]) if spellings else None


def _decimal(value: object, *, keys: tuple[str, ...] = ()) -> Ruling:
    return _NOT_A_NUMBER if _is_no_number(value) else _digits_as_written(value, keys=keys)


def _fraction(value: object) -> Ruling:
    # Its numerator would be written out, which for 1e999999999 takes hours.
    if any(out_of_float_range(digits, float(digits)) for digits in _spellings(value)):
        return _OUT_OF_RANGE
    return _decimal(value)


def _boolean(value: object) -> Ruling:
    """A 1 may be a count and an "f" an initial."""
    is_word = isinstance(value, str) and value.lower() in _BOOLEAN_WORDS
    return None if isinstance(value, bool) or is_word else _NOT_A_BOOLEAN


def _constant(value: object, *, allowed: list[Any], refusal: Refusal) -> Ruling:
    """Python holds `True`, `1` and `1.0` to be equal."""
    if isinstance(value, str):
        if value in allowed:
            return None
        is_misread = _is_no_number(value) and _is_numeral(re.sub("[_-]", "", value))
        return refusal if is_misread else None
    if not isinstance(value, int | float):
        return None
    equal = [each for each in allowed if each == value]
    if equal and all(isinstance(each, bool) != isinstance(value, bool) for each in equal):
        return refusal
    if isinstance(value, bool):
        return None if equal else refusal
    is_rounded = any(Decimal(digits) != Decimal(repr(value)) for digits in _spellings(value))
    return refusal if is_rounded else None


def _time(value: object, *, form: str, takes_numbers: bool) -> Ruling:
    """Pydantic reads any number as seconds, so 20240315 would be a day in 1970."""
    is_number = isinstance(value, float) or _is_numeral(value)
    if isinstance(value, bool) or (is_number and not takes_numbers):
        return Refusal("string_format", f"must be {form}")
    if isinstance(value, str) and not is_number and _PAST_MICROSECONDS.search(value):
        return Refusal("string_format", "must have at most six decimal places in its seconds")
    return None


def _duration(value: object, *, form: str, takes_numbers: bool) -> Ruling:
    if isinstance(value, str) and _MONTHS_OR_YEARS.search(value):
        return Refusal(
            "string_format",
            f"must be {form}, in weeks or smaller units, as months and years vary in length",
        )
    if isinstance(value, str) and _TWO_PART_CLOCK.fullmatch(value):  # Hours, or minutes?
        return Refusal("string_format", f"must be {form}")
    return _time(value, form=form, takes_numbers=takes_numbers)


def _address(value: object) -> Ruling:
    refusal = Refusal("string_format", 'must be an IP address in a string, such as "192.0.2.1"')
    return refusal if isinstance(value, int) else None


def _whole_match(value: object, *, pattern: re.Pattern[str], form: str) -> Ruling:
    """For types that would skip the part of a string that they cannot read."""
    if isinstance(value, str) and not pattern.fullmatch(value):
        return Refusal("string_format", f"must be {form}")
    return None


def _anything(value: object) -> Ruling:
    pending = [value]
    while pending:
        inner = pending.pop()
        if type(inner) is float and (not inner or abs(inner) >= 2**53):
            if refusal := _float(inner, may_be_whole=True):
                return refusal
        elif type(inner) is list:
            pending += inner
        elif type(inner) is dict:
            pending += inner.values()
    return None


_TIME_FORMS = {
    "datetime": 'a date and time in the form "YYYY-MM-DDThh:mm:ss"',
    "date": 'a date in the form "YYYY-MM-DD"',
    "time": 'a time in the form "hh:mm:ss"',
    "timedelta": 'a duration in ISO 8601, such as "P2DT3H30M"',
}
_FRACTION = Rule(_fraction, ("boolean", *_FRACTIONS, *_STRINGS))
_RULES = {
    "any": Rule(_anything, ("extreme_number",)),
    "int": Rule(_integer, ("boolean", *_INEXACT, *_WORDS)),
    "bool": Rule(_boolean, ("integer", *_FRACTIONS, *_STRINGS)),
    "complex": Rule(_complex, ("boolean", "extreme_number", *_STRINGS)),
    "fraction": _FRACTION,
}


def _takes_numbers(core: Core, config: Core) -> bool:
    """Whether the class itself says what a number means here, or asks the model for one."""
    if core["type"] == "timedelta" and config.get("ser_json_timedelta") == "float":
        return True
    if core["type"] in ("datetime", "date") and "val_temporal_unit" in config:
        return True
    return GenerateJsonSchema().generate(dict(core)).get("type") in ("integer", "number")


def _rule_of_function(function: Any) -> Rule | None:
    """Pydantic validates some types with functions of its own."""
    if not str(getattr(function, "__module__", "")).startswith("pydantic."):
        return None
    name = getattr(function, "__qualname__", "")
    if name.startswith(("ip_v", "IPvAny")):
        return Rule(_address, ("boolean", "integer", "extreme_number"))
    if name == "ByteSize._validate":
        form = 'a size such as "1.5 GB", or a whole number of bytes'
        return Rule(functools.partial(_whole_match, pattern=_BYTE_SIZE, form=form), _STRINGS)
    encoder = getattr(getattr(function, "__self__", None), "encoder", None)
    if getattr(encoder, "__name__", "") in ("Base64Encoder", "Base64UrlEncoder"):
        return Rule(functools.partial(_whole_match, pattern=_BASE64, form="base64"), _STRINGS)
    return _FRACTION if name == "fraction_validator" else None


def rule_for(
    core: Core, config: Core, *, may_be_whole: bool = False, keys: tuple[str, ...] = ()
) -> Rule | None:
    """`may_be_whole` is for a member of a union that also takes exact whole numbers. `keys` are
    the names of the nearest field."""
    kind = core["type"]
    if kind == "decimal":
        judge = functools.partial(_decimal, keys=keys)
        return Rule(judge, ("boolean", "padded_fraction", *_INEXACT, *_WORDS))
    if kind == "float":
        allows_infinity = bool(core.get("allow_inf_nan", config.get("allow_inf_nan")))
        judge = functools.partial(
            _float, allows_infinity=allows_infinity, may_be_whole=may_be_whole
        )
        return Rule(judge, ("boolean", "extreme_number", *_WORDS))
    if kind in _TIME_FORMS:
        judge = functools.partial(
            _duration if kind == "timedelta" else _time,
            form=_TIME_FORMS[kind],
            takes_numbers=_takes_numbers(core, config),
        )
        strings = _STRINGS if kind == "timedelta" else ("numeral", "string")
        return Rule(judge, (*_NO_STRINGS, *strings))
    if kind == "str" and core.get("coerce_numbers_to_str", config.get("coerce_numbers_to_str")):
        return Rule(functools.partial(_digits_as_written, keys=keys), _FRACTIONS)
    if kind in ("function-plain", "function-after"):
        return _rule_of_function(core["function"]["function"])
    allowed = constants_of(core) or []
    if any(isinstance(each, int | float) for each in allowed):
        listed = ", ".join(repr(e).lower() if isinstance(e, bool) else repr(e) for e in allowed)
        refusal = Refusal("enum_violation", f"must be one of {listed}")
        has_booleans = any(isinstance(each, bool) for each in allowed)
        forms = _NO_STRINGS if has_booleans else ("boolean", *_INEXACT, *_STRINGS)
        return Rule(functools.partial(_constant, allowed=allowed, refusal=refusal), forms)
    return _RULES.get(kind)
