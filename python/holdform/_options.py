"""Options that every function that judges responses shares."""

from collections.abc import Iterable
from typing import Literal

Doubts = Literal["reject", "warn"]

# In the order of the bits that the engine reads.
_RECOVERIES = ("enum-case", "null-as-absent", "extra-fields")


def only_warns(doubts: object) -> bool:
    """Whether a doubted value stays. None stands for the default."""
    if doubts not in (None, "reject", "warn"):
        raise ValueError(f"doubts takes reject or warn; not {doubts!r}")
    return doubts == "warn"


def accept_names(flags: int) -> list[str]:
    """What `accept_flags` read, as the engine spells it."""
    return [name for bit, name in enumerate(_RECOVERIES) if flags >> bit & 1]


def accept_flags(accept: str | Iterable[str], *, strict: bool = False) -> int:
    """Reads names such as "enum-case" or "enum_case", in a list or apart by commas."""
    if not isinstance(accept, Iterable):
        raise TypeError(f"accept takes names, of {', '.join(_RECOVERIES)}; not {accept!r}")
    flags = 0
    for name in accept.replace(",", " ").split() if isinstance(accept, str) else accept:
        spelling = name.lower().replace("_", "-") if isinstance(name, str) else None
        if spelling not in _RECOVERIES:
            raise ValueError(f"accept takes {', '.join(_RECOVERIES)}; not {name!r}")
        flags |= 1 << _RECOVERIES.index(spelling)
    if flags and strict:
        raise ValueError("strict allows no recovery, so it cannot go with accept")
    return flags
