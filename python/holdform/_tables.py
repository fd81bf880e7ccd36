"""What data frames have in common, known without importing any."""

from typing import Any


def is_gap(value: object) -> bool:
    """Data frames mark an empty cell with NaN, NaT or NA."""
    if isinstance(value, float):
        return value != value
    return type(value).__name__ in ("NAType", "NaTType")


def is_table(given: object) -> bool:
    """Iterating over one gives its columns, their names or whole rows, and never its cells."""
    return any(hasattr(type(given), name) for name in ("columns", "column_names"))


def plain(cell: Any) -> Any:
    """A column of Arrow wraps each of its cells."""
    return cell.as_py() if hasattr(cell, "as_py") else cell
