"""What a stream yields, in either client. src/client/exchange/item_stream.hpp has the rule."""

from __future__ import annotations

import types
from collections import deque
from collections.abc import (
    Callable,
    Collection,
    Iterable,
    Iterator,
    Mapping,
    MutableSequence,
    Sequence,
    Set,
)
from typing import Annotated, Any, get_args, get_origin

from holdform import _core
from holdform._client.call import Call
from holdform._extraction import Partial, Retracted
from holdform._json import loads
from holdform._schema import Schema, as_schema

Look = Callable[[int], Iterable[Any]]
"""Takes a turn after each piece of its reply, and gives what a stream is to yield."""


def partials_of(call: Call, turn: int) -> Iterator[Partial]:
    if partial := call.take_partial(turn):
        yield partial


def _bare(hint: Any) -> Any:
    """Without `Annotated`, and without the name that a `type` statement gives it."""
    origin = get_origin(hint)
    if origin is Annotated:
        return _bare(get_args(hint)[0])
    if type(alias := origin or hint).__name__ != "TypeAliasType":
        return hint
    value = _bare(alias.__value__)
    given = dict(zip(alias.__type_params__, get_args(hint), strict=False))
    parameters = getattr(value, "__parameters__", ())
    return value[tuple(given.get(each, each) for each in parameters)] if parameters else value


def _is_other_collection(hint: Any) -> bool:
    """Whether a reader could take the type for the whole list as well as for one item."""
    if getattr(hint, "__pydantic_root_model__", False):
        root = _bare(hint.model_fields["root"].annotation)
        return (get_origin(root) or root) is list or _is_other_collection(root)
    kind = get_origin(hint) or hint
    if kind is tuple:
        return ... in get_args(hint)
    return kind in (set, frozenset, deque, Sequence, MutableSequence, Set, Collection, Iterable)


def _with_target(schema: Schema[Any], target: object) -> Schema[Any]:
    """Shared between calls, so that the client need not plan again, unless it is read otherwise."""
    shared = as_schema(target)
    if shared._reading == schema._reading:
        return shared
    formats, draft, folders = schema._reading
    return Schema(target, formats=formats, draft=draft, ref_dirs=dict(folders))


def list_schema(shape: object) -> Schema[Any]:
    """A JSON Schema and a `list[T]` describe the list, and any other type describes an item."""
    schema = as_schema(shape)
    hint = _bare(schema._target)
    if schema._judge is None or (get_origin(hint) or hint) is list:
        return schema
    if _is_other_collection(hint):
        raise TypeError(
            f"{hint!r} could be the list or one item of it; give stream_items the type of an item, "
            "or a list[...] of that type"
        )
    return _with_target(schema, types.GenericAlias(list, (schema._target,)))


def _sees_whole_list(judge: Any) -> bool:
    """A validator of the list itself may sort, drop or change its items."""
    root: Mapping[str, Any] = judge._definitions.root
    return bool(root["type"] != "list")


class Items:
    def __init__(self, schema: Schema[Any], call: Call) -> None:
        self._call = call
        self._waits = schema._judge is not None and _sees_whole_list(schema._judge)
        self._yielded = 0
        judge = schema._judge and _with_target(schema, _bare(schema._target))._judge
        stream = call.consult(lambda task: _core.Items(task, judge, call.settings.context))
        assert stream is not None
        self._stream = stream

    def closed(self, _turn: int) -> Iterator[Any]:
        """Those that have closed and held since the last time."""
        while not self._waits and (one := self._call.consult(self._next)) is not None:
            self._yielded += len(one)
            yield from one

    def _next(self, _task: _core.EngineTask) -> list[Any] | None:
        return self._stream.next(loads)

    def rest(self) -> list[Any]:
        """Once the call has ended. Raises unless all that was yielded stands."""
        value: list[Any] = self._call.results.value()
        if (index := self._stream.retracted()) is None:
            return list(value)[self._yielded :]
        ended = self._call.results.extraction()
        raise Retracted(
            f"{self._yielded} item{'s' * (self._yielded != 1)} had been yielded, but the final "
            f"answer differs from index {index} on; take the whole list from this error's `value`",
            ended.attempts,
            ended.usage,
            index,
            value,
        )
