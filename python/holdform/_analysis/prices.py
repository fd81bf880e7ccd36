"""The `prices` option, which the engine checks."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from holdform._analysis.logs import FilePath

Price = Sequence[float] | Mapping[str, float]
Prices = Mapping[str, Price] | tuple[float, float] | FilePath


def price_table(prices: Prices | None) -> str:
    """The text of a price file that says the same."""
    if prices is None:
        return "{}"
    if isinstance(prices, str | os.PathLike):
        return Path(prices).read_text(encoding="utf-8-sig")
    return json.dumps(dict(prices) if isinstance(prices, Mapping) else {"*": prices}, default=float)
