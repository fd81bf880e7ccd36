"""What both clients do before anything is sent: check the options, and plan the calls."""

from __future__ import annotations

import dataclasses
import os
import types
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Union, get_args, get_origin

from holdform import _core
from holdform._client.call import Call, Job
from holdform._client.http_libraries import is_of_class
from holdform._client.inputs import one_input
from holdform._client.journal import journal_at
from holdform._client.prompt import Prompt
from holdform._client.settings import Options, OptionsWithSource, Settings
from holdform._client.total import RunningTotal
from holdform._schema import Schema, as_schema
from holdform._usage import Usage

if TYPE_CHECKING:
    from typing_extensions import Unpack

Untyped = Mapping[str, Any] | str | os.PathLike[str]
"""A JSON Schema, as a dict, text or path."""


def _is_record(member: object) -> bool:
    if not isinstance(member, type) or get_origin(member) is not None:
        return False
    marks = ("__pydantic_fields__", "__required_keys__")
    return dataclasses.is_dataclass(member) or any(hasattr(member, mark) for mark in marks)


def _choices(shape: object) -> tuple[object, ...]:
    """The classes of a union, each of which can be a tool; or else the shape as a whole."""
    target = shape._target if isinstance(shape, Schema) else shape
    if get_origin(target) in (Union, types.UnionType):
        members = get_args(target)
        if all(map(_is_record, members)) and len({m.__name__ for m in members}) == len(members):
            return members
    return (shape,)


def _name_of(schema: Schema[Any]) -> str:
    """The journal's `schema`, and the name of the tool."""
    target = schema._target
    if isinstance(target, type) and get_origin(target) is None:
        return target.__name__
    return os.path.splitext(os.path.basename(getattr(target, "path", "")))[0]


class BaseClient:
    def __init__(
        self, model: str, options: Options, http_client: object, http_type: type, ca_file: object
    ) -> None:
        if not isinstance(model, str):
            raise TypeError(f'the model is named "PROVIDER/NAME", not by a {type(model).__name__}')
        kind = http_type.__name__
        if http_client is not None and not is_of_class(http_client, kind):
            given = f"{type(http_client).__module__}.{type(http_client).__name__}"
            raise TypeError(f"http_client takes an httpx.{kind}, not {given} (httpx2 will do too)")
        if http_client is not None and ca_file is not None:
            raise ValueError("ca_file cannot go with http_client, which has its own `verify`")
        self._settings = Settings(model, options, awaits=kind == "AsyncClient")
        self._session = _core.Session()
        self._runtime = _core.Runtime()
        # Also at exit, when a model must not be left running.
        weakref.finalize(self, self._runtime.close)
        self._closed = False
        self._total = RunningTotal()

    @property
    def usage(self) -> Usage:
        """That of all prompts that have ended in this process, with a value or without."""
        return self._total.usage()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._settings.model!r})"

    def __reduce__(self) -> str:
        raise TypeError("a client holds a key and connections; make one in each process")

    def dry_run(
        self, shape: object, prompt: Prompt | None = None, **options: Unpack[OptionsWithSource]
    ) -> dict[str, Any]:
        """The first request, with keys masked. It needs no key, and sends and writes nothing."""
        given = one_input(prompt, options.pop("source", None))
        settings = self._settings.override(options, has_source=given.source is not ...)
        return Call(self._plan(shape, settings, dry_run=True), given).first_request()

    def _job(self, shape: object, options: Options, *, has_source: bool) -> Job:
        if self._closed:
            raise RuntimeError("the client is closed")
        settings = self._settings.override(options, has_source=has_source)
        job = self._plan(shape, settings, dry_run=False)
        if job.settings.journal is None:
            return job
        # A journal that cannot be written is an error now, before anything is paid for.
        return job._replace(journal=journal_at(job.settings.journal))

    def _call(self, shape: object, prompt: Prompt | None, options: OptionsWithSource) -> Call:
        given = one_input(prompt, options.pop("source", None))
        return Call(self._job(shape, options, has_source=given.source is not ...), given)

    def _streamed_call(
        self, shape: object, prompt: Prompt | None, options: OptionsWithSource
    ) -> Call:
        if options.get("stream") is False:
            raise ValueError("stream() cannot go with stream=False; use extract()")
        call = self._call(shape, prompt, {**options, "stream": True})
        call.gives_partials = True
        return call

    def _plan(self, shape: object, settings: Settings, *, dry_run: bool) -> Job:
        schemas = tuple(map(as_schema, _choices(shape) if settings.offers_tools else (shape,)))
        answer_types = [(schema._compiled, _name_of(schema)) for schema in schemas]
        plan = self._session.plan(answer_types, settings.call_options, dry_run)
        judges = tuple(schema._judge for schema in schemas)
        return Job(plan, judges, settings, self._runtime, self._total)
