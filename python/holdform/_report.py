"""What `analyze` and `compare` return."""

from typing import Any, Literal, TypeVar

from holdform import _core
from holdform._analysis.rows import accuracy_rows, field_rows, group_rows, shift_rows
from holdform._cached import cached_property
from holdform._json import loads
from holdform._review import framed
from holdform._survey import Partial, merged

Self = TypeVar("Self", bound="_Result")


class _Result:
    """It never changes, pickles, and merges exactly with others of its kind."""

    def __init__(self, partial: Partial) -> None:
        self._partial = partial

    @cached_property
    def _finished(self) -> _core.Report | _core.Comparison:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`, as a new dict."""
        found: dict[str, Any] = loads(self._finished.json())
        return found

    def to_text(self, *, all: bool = False) -> str:
        """What the command prints. With `all`, long lists are whole."""
        return self._finished.text(all)

    def to_csv(self) -> str:
        """What the command prints with `--csv`."""
        return self._finished.csv()

    def merge(self: Self, *others: Self) -> Self:
        """The result for the records of all, just as if they had been read together."""
        if any(type(other) is not type(self) for other in others):
            raise TypeError(f"a {type(self).__name__} merges only with another")
        return type(self)(merged(self._partial, *(other._partial for other in others)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _Result):
            return NotImplemented
        return self._finished.json() == other._finished.json()

    def __str__(self) -> str:
        return self.to_text().rstrip("\n")

    __repr__ = __str__

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._partial,)


class Report(_Result):
    """Why the responses in a log fail."""

    @cached_property
    def _finished(self) -> _core.Report:
        return _core.Report(self._partial.tally)

    def rows(
        self, table: Literal["groups", "fields", "accuracy"] = "groups"
    ) -> list[dict[str, Any]]:
        """Flat rows for a data frame: groups, kinds of fault at a field, or scored fields."""
        if table == "groups":
            return group_rows(self.to_dict())
        if table == "fields":
            return field_rows(self.to_dict()["fields"])
        if table == "accuracy":
            return accuracy_rows(self.to_dict())
        raise ValueError(f"rows takes groups, fields or accuracy; not {table!r}")

    def to_html(self) -> str:
        """One self-contained page, which loads nothing."""
        return self._finished.html()

    def suggested_schema(self, name: str = "") -> Any:
        """The JSON Schema with the advised changes. If there were several, `name` says which."""
        sources = self._partial.sources[0] or self._finished.logged_schemas
        if not sources:
            raise ValueError("there is no one schema to change: it differs from call to call")
        if not name and not self._partial.sources[0] and len(sources) == 1:
            (name,) = sources
        if name not in sources:
            known = f"one of {', '.join(sorted(sources))}" if "" not in sources else "no name"
            raise ValueError(f"suggested_schema takes {known} here; not {name!r}")
        return loads(self._finished.suggest(name, sources[name]))

    def _repr_html_(self) -> str:
        return framed(self.to_html(), "holdform report")


class Comparison(_Result):
    """What a change of schema would fix and break."""

    @cached_property
    def _finished(self) -> _core.Comparison:
        return _core.Comparison(self._partial.tally)

    def rows(self, table: Literal["groups", "fixed", "broken"] = "groups") -> list[dict[str, Any]]:
        """Flat rows for a data frame: the groups, or the faults that were fixed or brought in."""
        if table == "groups":
            return shift_rows(self.to_dict())
        if table in ("fixed", "broken"):
            return field_rows(self.to_dict()[f"{table}_fields"])
        raise ValueError(f"rows takes groups, fixed or broken; not {table!r}")
