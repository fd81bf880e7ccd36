"""Tokens that add up, and that remember enough of their requests to be priced later.

A price depends on the model, the time and the size of each request, so it cannot be found from the
totals. Yet prices are slow to load, and most programs never ask. So a usage keeps its requests in
groups that are sure to be priced alike, which also keeps the total of a busy client small.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from decimal import Decimal

    from holdform._core import _Charge

# Prices change at midnight, and off-peak hours begin on the hour or the half hour.
_SECONDS_A_PERIOD = 1800

SizeClass = tuple[int, int, int]


def size_class(input_tokens: int) -> SizeClass:
    """Price tiers begin at or just after a multiple of 4,000, or just after one of 32,768."""
    return input_tokens // 4000, (input_tokens - 1) // 4000, (input_tokens - 1) // 32768


class Group(NamedTuple):
    """What the price of a request depends on. Pickles hold it as a plain tuple."""

    model: str
    """As it was asked for: "PROVIDER/NAME"."""
    served_model: str
    origin: str
    """The scheme and host of its address; empty for a model that the user runs."""
    options: str
    """A JSON object of what else in the request bears on its price, or empty."""
    is_reported: bool
    """False if the provider may have billed more tokens than it told of."""
    period: int
    """Its start, in seconds since 1970."""
    size: SizeClass


Groups = dict[tuple[Any, ...], tuple[int, ...]]
"""For each `Group`, the number of its requests and then the counts of a `Usage`."""


def _add_group(groups: Groups, key: tuple[Any, ...], counts: tuple[int, ...]) -> None:
    known = groups.get(key)
    groups[key] = counts if known is None else tuple(map(operator.add, known, counts))


def add_charges(groups: Groups, charges: Iterable[_Charge]) -> Groups:
    for terms, time, tokens in charges:
        key = (*terms, time - time % _SECONDS_A_PERIOD, size_class(tokens[0]))
        _add_group(groups, key, (1, *tokens))
    return groups


def tokens_in(groups: Groups) -> tuple[int, ...]:
    return tuple(map(sum, zip((0,) * 6, *groups.values(), strict=True)))[1:]


@dataclass(frozen=True)
class Usage:
    """Tokens, which add up and can be subtracted. Two are equal if their counts are."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """Of the input, those read from the provider's cache."""
    cache_write_tokens: int = 0
    """Of the input, those written to it."""
    reasoning_tokens: int = 0
    """Of the output."""

    @property
    def total_tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    @property
    def cost(self) -> Decimal | None:
        """In US dollars, at list prices. None if any call is `unpriced`. Needs holdform[cost]."""
        cost, unpriced = self._priced()
        return None if unpriced else cost

    @property
    def known_cost(self) -> Decimal:
        """The cost of the calls that are not `unpriced`."""
        return self._priced()[0]

    @property
    def unpriced(self) -> tuple[str, ...]:
        """Each reason why `cost` is None."""
        return self._priced()[1]

    def __add__(self, other: Usage) -> Usage:
        if not isinstance(other, Usage):
            return NotImplemented
        groups = dict(self._groups())
        for key, counts in other._groups().items():
            _add_group(groups, key, counts)
        return usage_of(groups, map(operator.add, self._tokens(), other._tokens()))

    def __sub__(self, other: Usage) -> Usage:
        """What was used since `other`, which must be a part of this usage."""
        if not isinstance(other, Usage):
            return NotImplemented
        groups = dict(self._groups())
        for key, counts in other._groups().items():
            _add_group(groups, key, tuple(map(operator.neg, counts)))
        tokens = tuple(map(operator.sub, self._tokens(), other._tokens()))
        if min(map(min, (tokens, *groups.values()))) < 0 or any(
            any(counts) for counts in groups.values() if counts[0] == 0
        ):
            raise ValueError("a usage can be subtracted only from one that includes it")
        return usage_of({key: counts for key, counts in groups.items() if counts[0]}, tokens)

    def __radd__(self, other: int) -> Usage:
        """`sum` begins with 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def _tokens(self) -> tuple[int, ...]:
        cache = self.cached_tokens, self.cache_write_tokens
        return self.input_tokens, self.output_tokens, *cache, self.reasoning_tokens

    def _groups(self) -> Groups:
        groups: Groups = vars(self).get("_requests", {})
        return groups

    def _priced(self) -> tuple[Decimal, tuple[str, ...]]:
        from holdform._cost import price

        cost, unpriced = price(self._groups())
        if tokens_in(self._groups()) != self._tokens():
            unpriced += ("some tokens are of calls whose model is not recorded",)
        return cost, unpriced


def usage_of(groups: Groups, tokens: Iterable[int]) -> Usage:
    """`groups` must never change. They are no field, so that `asdict` gives only the counts."""
    usage = Usage(*tokens)
    vars(usage)["_requests"] = groups
    return usage


def usage_from(tokens: Iterable[int], charges: Iterable[_Charge]) -> Usage:
    return usage_of(add_charges({}, charges), tokens)
