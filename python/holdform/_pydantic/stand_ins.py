"""Puts a guarded schema to work for a class, and leaves the class as it is.

Given a model or a dataclass, Pydantic reuses the class's own validator and ignores the schema. So
it is given a stand-in, which makes and recognises instances of the real class.
"""

import functools
from collections.abc import Callable
from typing import Any

from pydantic_core import SchemaValidator


class _StandIn(type):
    real: Any
    validator: Callable[[], SchemaValidator]

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, cls.real)

    def __call__(cls, /, **fields: object) -> object:
        """Pydantic calls only a model that has its own `__init__`. That passes the fields on to
        `self.__pydantic_validator__`, which for this instance is the guarded one."""
        instance = cls.real.__new__(cls.real, **fields)
        vars(instance)["__pydantic_validator__"] = cls.validator()
        try:
            instance.__init__(**fields)
        finally:
            vars(instance).pop("__pydantic_validator__", None)
        return instance


def stand_in(real: Any, make_validator: Callable[[], SchemaValidator]) -> type:
    """`make_validator` gives what the class's own `__init__` is to use, if it has one."""
    members = {
        "real": real,
        "validator": staticmethod(functools.cache(make_validator)),
        "__new__": lambda _: real.__new__(real),
    }
    return _StandIn(real.__name__, (), members)
