"""What data frames have in common, known without importing any."""


def is_gap(value: object) -> bool:
    """Data frames mark an empty cell with NaN, NaT or NA."""
    if isinstance(value, float):
        return value != value
    return type(value).__name__ in ("NAType", "NaTType")
