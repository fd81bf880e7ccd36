"""`Grounded[T]` and `Free[T]`, which are `T` with the keyword `x-grounded` in its JSON Schema."""

import enum
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar

T = TypeVar("T")


class _Mark(enum.Enum):
    GROUNDED = True
    FREE = False

    def __get_pydantic_json_schema__(
        self, core: object, draw: Callable[[object], dict[str, Any]]
    ) -> dict[str, Any]:
        return {**draw(core), "x-grounded": self.value}


Grounded: TypeAlias = Annotated[T, _Mark.GROUNDED]
"""Must be found in the source, or without one, in the user's own messages."""

Free: TypeAlias = Annotated[T, _Mark.FREE]
"""The model's own words or figures, such as a summary, which need not be in the source."""
