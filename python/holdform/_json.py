"""Reads the engine's JSON. Whole numbers stay exact, and others too large or small for a float
become Decimals."""

import json
import math
from typing import Any


def _decimal(digits: str) -> Any:
    from decimal import Decimal

    return Decimal(digits)


def _integer(digits: str) -> object:
    try:
        return int(digits)
    except ValueError:  # Python refuses thousands of digits, which take quadratic time.
        return _decimal(digits)


def out_of_float_range(digits: str, number: float) -> bool:
    """Whether `number`, the float of `digits`, overflowed or fell to zero."""
    return math.isinf(number) if number else bool(digits.lower().partition("e")[0].strip("+-0."))


def loses_whole_digits(digits: str, number: float) -> bool:
    """Whether `digits` spell a whole number that `number`, their float, neither is nor prints."""
    if not 2**53 <= abs(number) < math.inf:
        return False
    written = _decimal(digits)
    return written == int(written) and written not in (number, _decimal(repr(number)))


def _real(digits: str) -> object:
    number = float(digits)
    if 0 < abs(number) < 2**53:
        return number
    if out_of_float_range(digits, number):
        return _decimal(digits)
    return int(_decimal(digits)) if loses_whole_digits(digits, number) else number


_decoder = json.JSONDecoder(parse_int=_integer, parse_float=_real)


def loads(text: str) -> Any:
    return _decoder.decode(text)
