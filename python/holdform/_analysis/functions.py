"""`analyze` and `compare`."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from holdform._analysis.answers import Answers, Expected
from holdform._analysis.logs import FilePath, Files, Logs, parts_of
from holdform._analysis.prices import Prices, price_table
from holdform._analysis.survey import Survey, schemas_of
from holdform._json import loads
from holdform._options import Doubts, accept_flags, only_warns
from holdform._report import Comparison, Report
from holdform._schema import _Reading
from holdform._survey import Partial, Rules, merged

if TYPE_CHECKING:
    from typing_extensions import Unpack


class AnalysisOptions(TypedDict, total=False):
    """docs/analyze/python-analysis.md explains each."""

    by: str | Iterable[str] | None
    where: str | Iterable[str] | Mapping[str, object] | None
    fields: Mapping[str, str]
    encoding: str | None
    expected: Expected | None
    taxonomy: Literal["holdform", "paper"]
    redact: bool
    strict: bool
    accept: str | Iterable[str]
    doubts: Doubts
    dialect: str | None
    flatten: int
    formats: bool
    draft: str | int
    ref_dirs: Mapping[str, FilePath]
    context: object
    prices: Prices | None
    threads: int
    cluster: Any
    part_bytes: int


class LogWarning(UserWarning):
    """Records were skipped or had no right answer, or none has a field that is grouped by."""


_MOST_THREADS = 256
# Each thread holds a few batches, so memory would otherwise grow with the machine.
_MOST_DEFAULT_THREADS = 16


def analyze(
    logs: Logs,
    schema: object = None,
    *,
    on_verdict: Callable[[dict[str, Any]], object] | None = None,
    **options: Unpack[AnalysisOptions],
) -> Report:
    """Explains why the responses in these files, folders or records fail.

    `schema` is a type, a JSON Schema as a dict or a path, a folder, or a mapping from the records'
    "schema" names to those. Without it, each call is judged against the schema in its logged
    request. `on_verdict` gets each record's verdict, in the order of the input.
    """
    report = Report(_tally(logs, [schema], options, on_verdict))
    _review(report, options)
    return report


def compare(
    logs: Logs, schema: object = None, against: object = None, **options: Unpack[AnalysisOptions]
) -> Comparison:
    """Shows what changing `schema` to `against` would fix and break. See `analyze`."""
    if against is None:
        raise TypeError("compare needs `against`, the changed schema")
    comparison = Comparison(_tally(logs, [schema, against], options, None))
    _review(comparison, options)
    return comparison


def _tally(
    logs: Logs,
    schemas: Sequence[object],
    options: AnalysisOptions,
    on_verdict: Callable[[dict[str, Any]], object] | None,
) -> Partial:
    survey = _survey(schemas, options)
    survey.job()  # A bad option should not cost the first records of an iterator.
    parts = parts_of(logs, options.get("encoding") or "")
    if options.get("cluster") is not None:
        if not isinstance(parts, Files) or on_verdict:
            raise ValueError("cluster takes files, and cannot go with records or on_verdict")
        from holdform._analysis.cluster import survey_on

        part_bytes = _count("part_bytes", options.get("part_bytes", 64 << 20), 1, 1 << 40)
        return survey_on(options["cluster"], survey, parts, part_bytes)
    on_lines = _line_by_line(on_verdict) if on_verdict else None
    if isinstance(parts, Files):
        return survey.run(parts, on_lines)
    return merged(*(survey.run(part, on_lines) for part in parts))


def _line_by_line(on_verdict: Callable[[dict[str, Any]], object]) -> Callable[[str], None]:
    def on_lines(lines: str) -> None:
        for line in lines.split("\n")[:-1]:
            on_verdict(loads(line))

    return on_lines


def _survey(given: Sequence[object], options: AnalysisOptions) -> Survey:
    names = AnalysisOptions.__annotations__
    if unknown := options.keys() - names:
        raise TypeError(f"no option is named {min(unknown)}; there are {', '.join(names)}")
    folders = tuple(
        (uri, os.path.abspath(path)) for uri, path in options.get("ref_dirs", {}).items()
    )
    reading = _Reading(options.get("formats", True), str(options.get("draft", "2020-12")), folders)
    if given[0] is None and options.get("dialect"):
        raise ValueError("dialect needs a schema: a logged request holds it as it was sent")
    schemas = [schemas_of(one, reading) for one in given]
    # Validators hold the GIL, and may not expect other threads. A cluster has its own.
    alone = options.get("cluster") is not None or any(
        one._judge for named in schemas if isinstance(named, dict) for one in named.values()
    )
    threads = options.get(
        "threads", 1 if alone else min(os.cpu_count() or 1, _MOST_DEFAULT_THREADS)
    )
    threads = _count("threads", threads, 1, _MOST_THREADS)
    rules = _rules(options)
    expected = options.get("expected")
    answers = (
        None if expected is None else Answers(expected, rules.fields, options.get("encoding") or "")
    )
    return Survey(
        rules, schemas, options.get("context"), threads, answers, price_table(options.get("prices"))
    )


def _rules(options: AnalysisOptions) -> Rules:
    by = options.get("by")
    if by is None:
        by = ("model", "schema")
    by = by.split(",") if isinstance(by, str) else list(by)
    fields = dict(options.get("fields", {}))
    if not all(isinstance(name, str) for name in (*by, *fields, *fields.values())):
        raise TypeError("by and fields take the names of fields, as strings")
    strict = bool(options.get("strict"))
    return Rules(
        by=tuple(dict.fromkeys(filter(None, map(str.strip, by)))),
        fields=fields,
        taxonomy=options.get("taxonomy", "holdform"),
        redact=bool(options.get("redact")),
        strict=strict,
        accept=accept_flags(options.get("accept") or (), strict=strict),
        dialect=options.get("dialect"),
        flatten=_count("flatten", options.get("flatten", 0), 0, 1000),
        doubts="warn" if only_warns(options.get("doubts")) else "reject",
        where=_conditions(options.get("where") or ()),
    )


def _conditions(where: str | Iterable[str] | Mapping[str, object]) -> tuple[str, ...]:
    if not isinstance(where, Mapping):
        return (where,) if isinstance(where, str) else tuple(where)
    conditions: list[str] = []
    for field, wanted in where.items():
        values = sorted(wanted, key=str) if isinstance(wanted, list | tuple | Set) else [wanted]
        if not values:
            raise ValueError(f'where gives no value for "{field}"')
        conditions += (f"{field}={'' if value is None else value}" for value in values)
    return tuple(conditions)


def _count(name: str, value: int, least: int, most: int) -> int:
    if not isinstance(value, int) or not least <= value <= most:
        raise ValueError(f"{name} takes a whole number from {least} to {most}; not {value!r}")
    return value


def _review(result: Report | Comparison, options: AnalysisOptions) -> None:
    """Says what the command says on standard error."""
    found = result.to_dict()
    reasons = "".join(f"\n  {reason}" for reason in result._partial.skipped)
    if found["records"] == 0 and (why := result._finished.why_none_judged()):
        raise ValueError(why)
    if found["records"] == 0:
        raise ValueError(
            'no record could be judged. Each needs the model\'s text in "response"; '
            f'fields={{"response": POINTER}} names another place{reasons}'
        )
    if found["skipped"]:
        total = found["skipped"] + found["records"]
        message = f"skipped {found['skipped']:,} of {total:,} records{reasons}"
        warnings.warn(message, LogWarning, stacklevel=3)
    for miss in result._finished.misses():
        warnings.warn(f"where: {miss}", LogWarning, stacklevel=3)
    unmatched = result._finished.unmatched()
    if (found.get("total") or found["after"]).get("scored") == 0:
        raise ValueError(
            'no record has a right answer. expected= is joined by "id", and '
            'fields={"expected": NAME} names a field that holds the answer'
            + "".join(f"\n  {note}" for note in unmatched)
        )
    for note in unmatched:
        warnings.warn(note, LogWarning, stacklevel=3)
    for name in result._partial.rules.by if options.get("by") is not None else ():
        if all(group["key"][name] is None for group in found["groups"]):
            warnings.warn(f'by: no record has "{name}"', LogWarning, stacklevel=3)
