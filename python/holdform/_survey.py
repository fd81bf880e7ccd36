"""What a report keeps of the records that it has counted.

Stored pickles name these classes by module and name, so neither may change.
"""

from typing import NamedTuple

from holdform import _core


class Rules(NamedTuple):
    """The options that decide what is counted. Tallies merge only under equal rules."""

    by: tuple[str, ...]
    fields: dict[str, str]
    taxonomy: str
    redact: bool
    strict: bool
    accept: int
    dialect: str | None
    flatten: int
    doubts: str = "reject"
    where: tuple[str, ...] = ()


class Partial(NamedTuple):
    """What is kept of some records."""

    rules: Rules
    tally: bytes
    sources: tuple[dict[str, str], ...]
    """The text of each schema by name: once for an analysis, and twice for a comparison."""
    skipped: tuple[str, ...]
    """Why the first few records that were not judged were not."""


def merged(*partials: Partial) -> Partial:
    first = partials[0]
    if len(partials) == 1:
        return first
    sources: tuple[dict[str, str], ...] = tuple({} for _ in first.sources)
    for partial in partials:
        for option, ours, theirs in zip(Rules._fields, first.rules, partial.rules, strict=True):
            if ours != theirs:
                raise ValueError(f"reports that differ in `{option}` cannot merge")
        for known, more in zip(sources, partial.sources, strict=True):
            if any(known.setdefault(name, text) != text for name, text in more.items()):
                raise ValueError("reports on different schemas of the same name cannot merge")
    merge = _core.Report.merge if len(sources) == 1 else _core.Comparison.merge
    skipped = [message for partial in partials for message in partial.skipped]
    tally = merge([partial.tally for partial in partials])
    return Partial(first.rules, tally, sources, tuple(skipped[: _core.max_skips_named]))
