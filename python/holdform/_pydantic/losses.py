"""Guards against two ways in which Pydantic accepts a value and silently loses its data."""

import json
import math
from collections.abc import Iterable, Iterator
from decimal import Decimal, InvalidOperation
from typing import Any

Node = dict[str, Any]

DECIMAL = "decimal"
"""The `type` of a Decimal in an outline. Its real schema is also that of `float | str`."""

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789.E", b"0000000000e")
_TAKE_NO_SCALAR = ("object", "array", "null", "boolean")


class _Digits(str):
    """A number with a fraction or an exponent, as it was written."""

    def is_rounded_by_a_float(self) -> bool:
        """An overflow is not: Pydantic refuses it."""
        number = float(self)
        try:
            return math.isfinite(number) and Decimal(self) != Decimal(repr(number))
        except InvalidOperation:  # No Decimal holds the exponent, and Pydantic will say so.
            return True


class Outline:
    """Where a type has fields and Decimals, from a JSON Schema that Pydantic made of it."""

    def __init__(self, schema: Node) -> None:
        self._definitions = {f"#/$defs/{k}": node for k, node in schema.get("$defs", {}).items()}
        self._roots = self._branches([schema])
        self._fields = {name for root in self._roots for name in root.get("properties", ())}

    def may_be_blank(self) -> bool:
        """Whether it has fields and needs none of them."""
        return any("properties" in root and not root.get("required") for root in self._roots)

    def _branches(self, nodes: Iterable[object]) -> list[Node]:
        """The nodes, with unions and references opened."""
        pending, seen, found = list(nodes), set(), []
        while pending:
            node = pending.pop()
            if not isinstance(node, dict) or id(node) in seen:
                continue
            seen.add(id(node))
            if "$ref" in node:
                pending.append(self._definitions.get(node["$ref"]))
            elif "anyOf" in node or "oneOf" in node:
                pending += node.get("anyOf", []) + node.get("oneOf", [])
            else:
                found.append(node)
        return found

    def with_exact_decimals(self, text: bytes) -> bytes:
        """Pydantic reads a number through a float, and a string exactly. So a Decimal whose
        value would change is put in quotes."""
        # A float holds 15 digits. This look takes a fraction of a regular expression's time.
        shape = text.translate(_DIGITS_AS_ZEROS)
        if b"0" * 16 not in shape and b"0e-000" not in shape:
            return text
        try:
            value = json.loads(text, parse_float=_Digits)
            return json.dumps(self._quoted(value, self._roots)).encode()
        except (ValueError, RecursionError):  # Past Pydantic's limits too, which it will report.
            return text

    def _quoted(self, value: object, nodes: list[Node]) -> object:
        if isinstance(value, dict):
            return {k: self._quoted(v, self._branches(_under(nodes, k))) for k, v in value.items()}
        if isinstance(value, list):
            return [self._quoted(v, self._branches(_at(nodes, i))) for i, v in enumerate(value)]
        if not isinstance(value, _Digits):
            return value
        takers = [node.get("type") for node in nodes if node.get("type") not in _TAKE_NO_SCALAR]
        is_decimal = DECIMAL in takers and all(kind in (DECIMAL, "integer") for kind in takers)
        return str(value) if is_decimal and value.is_rounded_by_a_float() else float(value)

    def wrapper_in(self, value: object) -> str | None:
        """The key under which the fields stand, if none stands at the top."""
        if not isinstance(value, dict) or not self._fields.isdisjoint(value):
            return None
        return next((key for key, inner in value.items() if self._holds_fields(inner)), None)

    def _holds_fields(self, value: object) -> bool:
        pending = [value]
        while pending:
            inner = pending.pop()
            if isinstance(inner, dict):
                if not self._fields.isdisjoint(inner):
                    return True
                pending += inner.values()
            elif isinstance(inner, list):
                pending += inner
            elif isinstance(inner, str) and any(f'"{name}":' in inner for name in self._fields):
                return True
        return False


def _under(nodes: list[Node], key: str) -> Iterator[object]:
    for node in nodes:
        if key in node.get("properties", ()):
            yield node["properties"][key]
        else:
            yield node.get("additionalProperties")
            yield from node.get("patternProperties", {}).values()


def _at(nodes: list[Node], index: int) -> Iterator[object]:
    for node in nodes:
        prefix = node.get("prefixItems", ())
        yield prefix[index] if index < len(prefix) else node.get("items")
