"""Reads the engine's JSON. A number that `int` or `float` cannot hold becomes a Decimal."""

import json
import math
from typing import Any


def _decimal(digits: str) -> object:
    from decimal import Decimal

    return Decimal(digits)


def _integer(digits: str) -> object:
    try:
        return int(digits)
    except ValueError:  # Python refuses thousands of digits, which take quadratic time.
        return _decimal(digits)


def _real(digits: str) -> object:
    number = float(digits)
    if number and not math.isinf(number):
        return number
    is_zero = not digits.lower().partition("e")[0].strip("-0.")
    return number if is_zero else _decimal(digits)


_decoder = json.JSONDecoder(parse_int=_integer, parse_float=_real)


def loads(text: str) -> Any:
    return _decoder.decode(text)
