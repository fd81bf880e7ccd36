"""Judges one part of a log into a tally. All that is here pickles, so any process can do a part."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from holdform import _core
from holdform._analysis.answers import Answers
from holdform._analysis.logs import Files, Lines
from holdform._schema import Schema, _Reading, as_schema
from holdform._survey import Partial, Rules


class Folder(NamedTuple):
    path: str
    reading: _Reading


class Requests(NamedTuple):
    """Each call's logged request holds its schema."""

    reading: _Reading


Schemas = Folder | Requests | dict[str, Schema[Any]]
"""By the name in each record. One with the empty name serves every record."""


def schemas_of(given: object, reading: _Reading) -> Schemas:
    if given is None:
        return Requests(reading)
    if isinstance(given, str | os.PathLike) and os.path.isdir(given):
        return Folder(os.path.abspath(given), reading)
    if not (isinstance(given, Mapping) and _maps_names(given)):
        return {"": _compiled(given, reading)}
    if not all(isinstance(name, str) and name for name in given):
        raise ValueError("the names of schemas must be strings that are not empty")
    return {name: _compiled(one, reading) for name, one in given.items()}


def _compiled(given: object, reading: _Reading) -> Schema[Any]:
    if reading == _Reading():
        return as_schema(given)
    if isinstance(given, Schema):
        raise ValueError("a Schema is already compiled: give it formats, draft and ref_dirs itself")
    return Schema(
        given, formats=reading.formats, draft=reading.draft, ref_dirs=dict(reading.ref_dirs)
    )


# Every JSON Schema that constrains anything, and every tool definition, has one of these.
_KEYWORDS = """
    $schema $id $ref $dynamicRef $recursiveRef $defs definitions type enum const allOf anyOf oneOf
    not if properties patternProperties additionalProperties unevaluatedProperties propertyNames
    required dependencies dependentRequired dependentSchemas minProperties maxProperties items
    prefixItems unevaluatedItems contains minItems maxItems uniqueItems minLength maxLength pattern
    format minimum maximum exclusiveMinimum exclusiveMaximum multipleOf x-rules input_schema
    inputSchema parameters function json_schema schema
"""
# These may hold a schema, or what looks like one.
_OTHER_KEYWORDS = """
    then else additionalItems contentSchema default example components title description id $comment
"""


def _maps_names(mapping: Mapping[Any, Any]) -> bool:
    """Whether this is names with their schemas, and not one JSON Schema."""
    data = (str, int, float, list, tuple, Mapping, type(None))
    if any(not isinstance(value, data) for value in mapping.values()):
        return not any(isinstance(mapping.get(word), str | list) for word in ("type", "$schema"))
    if not all(isinstance(one, Mapping) or _is_path(one) for one in mapping.values()):
        return False
    keywords = set(_KEYWORDS.split())
    if keywords.isdisjoint(mapping):
        return bool(mapping)
    # A name may be a keyword such as "items". A JSON Schema has no schema under any other word.
    others = mapping.keys() - keywords - set(_OTHER_KEYWORDS.split())
    return any(
        _is_path(mapping[name]) or not keywords.isdisjoint(mapping[name])
        for name in others
        if not str(name).startswith("x-")
    )


def _is_path(value: object) -> bool:
    return isinstance(value, str) and value.partition("#/")[0].endswith(
        (".json", ".jsonc", ".yaml", ".yml")
    )


class Survey(NamedTuple):
    rules: Rules
    schemas: Sequence[Schemas]
    """One to analyse with, or two to compare."""
    context: object
    threads: int
    answers: Answers | None
    prices: str = "{}"
    """As the JSON of a price file."""

    def job(self) -> _core.Job:
        job = _core.Job(*self.rules[:8], self.rules.doubts == "warn", self.threads)
        job.set_prices(self.prices)
        for condition in self.rules.where:
            job.keep(condition)
        return job

    def run(
        self, part: Files | Lines, on_verdicts: Callable[[str], object] | None = None
    ) -> Partial:
        job = self.job()
        if self.answers is not None:
            job.expect(self.answers.read())
        if isinstance(part, Files):
            job.read_files(*part)
        else:
            job.read_lines(*part)
        sets = [self._opened(schemas) for schemas in self.schemas]
        if len(sets) == 1:
            tally, skipped = job.analyze(sets[0], on_verdicts)
        else:
            tally, skipped = job.compare(*sets)
        return Partial(self.rules, tally, tuple(one.sources() for one in sets), tuple(skipped))

    def _opened(self, schemas: Schemas) -> _core.SchemaSet:
        if isinstance(schemas, Requests):
            return _core.SchemaSet(schemas.reading.formats, schemas.reading.draft)
        if isinstance(schemas, Folder):
            return _core.SchemaSet(schemas.path, *schemas.reading)
        members = [(name, one._compiled, one._judge) for name, one in schemas.items()]
        return _core.SchemaSet(members, self.context)
