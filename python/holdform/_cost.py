"""The cost of a usage, by the prices that come with genai-prices. Nothing is fetched."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from datetime import datetime, timezone
from decimal import Decimal

from holdform._usage import Group, Groups, size_class

try:
    import genai_prices
    from genai_prices.types import ModelPrice, TieredPrices
except ImportError as error:
    raise ImportError("a cost needs genai-prices: pip install 'holdform[cost]'") from error

_NAMES_IN_THE_LIBRARY = {
    "bedrock": "aws",
    "gemini": "google",
    "openai-responses": "openai",
    "vertex": "google",
    "xai": "x-ai",
}


class _Unpriced(Exception):
    pass


def price(groups: Groups) -> tuple[Decimal, tuple[str, ...]]:
    """The cost of the groups that have a price, and the reasons why the others have none."""
    cost = Decimal(0)
    reasons: set[str] = set()
    for key, (requests, *tokens) in groups.items():
        group = Group(*key)
        try:
            cost += _cost_of(group, requests, tokens) if group.origin else 0
        except _Unpriced as reason:
            reasons.add(f"{group.model}: {reason}")
    return cost, tuple(sorted(reasons))


def _cost_of(group: Group, requests: int, tokens: Sequence[int]) -> Decimal:
    if not group.is_reported:
        raise _Unpriced("a call ended before the provider had told of all its tokens")
    input_tokens, output_tokens, cached, written, reasoning = tokens
    options = json.loads(group.options or "{}")
    usage = genai_prices.Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cache_read_tokens=cached,
        cache_write_tokens=written,
        cache_write_1h_tokens=written if options.pop("cache_ttl", "") == "1h" else 0,
        output_reasoning_tokens=reasoning,
    )
    # The library would choose a tier by the input of all the requests together.
    rates = {
        unit: _rate_for(rate, input_tokens // requests, requests)
        for unit, rate in vars(_prices_of(group, options)).items()
        if rate is not None
    }
    if "requests_kcount" in rates:
        rates["requests_kcount"] *= requests
    try:
        return ModelPrice(**rates).calc_price(usage)["total_price"]
    except ValueError as error:
        raise _Unpriced(f"its counts of tokens do not fit together ({error})") from None


def _rate_for(rate: Decimal | TieredPrices, input_tokens: int, requests: int) -> Decimal:
    if not isinstance(rate, TieredPrices):
        return rate
    chosen, size = rate.base, size_class(input_tokens)
    for tier in rate.tiers:
        if requests > 1 and size_class(tier.start) == size == size_class(tier.start + 1):
            raise _Unpriced(f"its calls may lie on both sides of a tier at {tier.start} tokens")
        if input_tokens > tier.start:
            chosen = tier.price
    return chosen


def _seller_of(group: Group) -> str:
    """The library would guess from part of a name, and take "openai-compatible" for OpenAI."""
    known = genai_prices.data_snapshot.get_snapshot().providers
    # "openai/" with another address reaches many services, each with prices of its own.
    for each in known:
        if re.match(each.api_pattern, group.origin):
            return each.id
    name = group.model.partition("/")[0]
    if (name := _NAMES_IN_THE_LIBRARY.get(name, name)) not in (each.id for each in known):
        raise _Unpriced(f"genai-prices does not know the provider at {group.origin}")
    return name


def _prices_of(group: Group, options: dict[str, str]) -> ModelPrice:
    provider, asked = _seller_of(group), group.model.partition("/")[2]
    names = [group.served_model or asked]
    if re.fullmatch(re.escape(asked) + r"[-@][\d-]{4,}", group.served_model):
        names.append(asked)  # A dated version that is newer than the prices.
    for name in names:
        try:
            return genai_prices.calc_price(
                genai_prices.Usage(input_tokens=0),
                name,
                provider_id=provider,
                genai_request_timestamp=datetime.fromtimestamp(group.period, timezone.utc),
                price_context=options,
            ).model_price
        except LookupError:
            continue
    raise _Unpriced(f"genai-prices has no price for {names[0]!r} at {provider}")
