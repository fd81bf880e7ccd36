"""Shares a survey out over a Dask cluster. No task has an effect, so a lost one is done again."""

import itertools
import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from holdform import _core
from holdform._analysis.logs import ByteRange, Files, Lines
from holdform._analysis.survey import Survey
from holdform._survey import Partial, merged

_TALLIES_A_MERGE = 8


def survey_on(client: Any, survey: Survey, logs: Files, part_bytes: int) -> Partial:
    """`client` is a `distributed.Client` whose workers see the files at the same paths."""
    parts = list(_divided(logs, survey, part_bytes))
    # Dask looks for tasks inside the tuples among its arguments, so ours are bound beforehand.
    shared = client.submit(partial(_same, survey), pure=False)
    futures = [client.submit(partial(_count_lines, part), pure=False) for part in parts]
    try:
        numbered = zip(parts, _first_lines(parts, client.gather(futures)), strict=True)
        futures = [client.submit(partial(_run, *pair), shared, pure=False) for pair in numbered]
        while len(futures) > 1:
            futures = [
                client.submit(merged, *futures[at : at + _TALLIES_A_MERGE], pure=False)
                for at in range(0, len(futures), _TALLIES_A_MERGE)
            ]
        whole: Partial = futures[0].result()
        return whole
    except BaseException:
        client.cancel(futures)
        raise


def _same(survey: Survey) -> Survey:
    """As the result of a task it is sent once and, unlike scattered data, outlives any worker."""
    return survey


def _count_lines(part: Files | ByteRange) -> int:
    return part.read().count(b"\n") if isinstance(part, ByteRange) else 0


def _run(part: Files | ByteRange, first_line: int, survey: Survey) -> Partial:
    if isinstance(part, ByteRange):
        return survey.run(Lines(part.path, first_line, part.read()))
    return survey.run(part)


def _divided(logs: Files, survey: Survey, part_bytes: int) -> Iterator[Files | ByteRange]:
    folder = os.getcwd()
    for path in logs.paths:
        if not os.path.isfile(path):
            raise ValueError(f"{path}: a cluster reads files, and cannot read a pipe")
        size = os.path.getsize(path)
        if size <= part_bytes or not _core.is_divisible(path, survey.rules.fields, logs.encoding):
            yield Files([path], folder, logs.encoding)
            continue
        for start, stop in itertools.pairwise([*range(0, size, part_bytes), size]):
            yield ByteRange(path, folder, start, stop)


def _first_lines(parts: list[Files | ByteRange], counts: list[int]) -> Iterator[int]:
    line = 1
    for part, count in zip(parts, counts, strict=True):
        if not isinstance(part, ByteRange) or part.start == 0:
            line = 1
        yield line
        line += count
