"""What `extract_many` takes its prompts from."""

import io
import math
from pathlib import Path

import numpy
import pandas
import polars
import pytest

from tests.python.client.common import Person, aged

TEXTS = ["1", "2"]
CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "1"}]


@pytest.mark.parametrize(
    "prompts",
    [
        pandas.Series(TEXTS, index=[7, 3]),
        pandas.DataFrame({"text": TEXTS}),
        polars.Series(TEXTS),
        polars.DataFrame({"text": TEXTS}),
        polars.Series([[{"role": "user", "content": text}] for text in TEXTS]),
        numpy.array(TEXTS),
        dict(zip("ab", TEXTS, strict=True)).values(),
    ],
    ids=lambda prompts: f"{type(prompts).__module__}.{type(prompts).__name__}",
)
def test_a_column_gives_its_cells(serve, prompts):
    client, _ = serve(aged)
    assert [person.age for person in client.extract_many(Person, prompts)] == [1, 2]


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: pandas.DataFrame({"id": TEXTS, "text": TEXTS}), "pass that column"),
        (lambda: polars.DataFrame({"id": TEXTS, "text": TEXTS}), "pass that column"),
        (lambda: polars.LazyFrame({"text": TEXTS}), "pass that column"),
        (lambda: {"text": TEXTS}, r"values\(\)"),
        (lambda: Path("prompts.txt"), "pass a list"),
        (lambda: bytearray(b"12"), "pass a list"),
        (lambda: CHAT, "a list of its own"),
        (lambda: iter(CHAT), "a list of its own"),
        (lambda: [CHAT[1], CHAT[1]], "a list of its own"),
        (lambda: [{"text": text} for text in TEXTS], "not records"),
    ],
)
def test_anything_else_is_refused_before_any_call(serve, make, advice):
    client, provider = serve(aged)
    with pytest.raises(TypeError, match=advice):
        client.extract_many(Person, make())
    assert provider.requests == []


@pytest.mark.parametrize("library", [pandas, polars])
def test_a_table_is_not_one_prompt_either(serve, library):
    client, provider = serve(aged)
    table = library.DataFrame({"1": TEXTS})
    with pytest.raises(TypeError, match="not DataFrame"):
        client.extract(Person, table)
    (failure,) = client.extract_many(Person, [table])
    assert (type(failure), provider.requests) == (TypeError, [])


@pytest.mark.parametrize(
    "prompts",
    [
        ["1", None, "2"],
        ["1", ["Read this:", math.nan], "2"],
        pandas.read_csv(io.StringIO("id,text\na,1\nb,\nc,2"), dtype=str)["text"],
        pandas.Series(["1", None, "2"], dtype="string"),
        polars.Series(["1", None, "2"]),
    ],
)
def test_a_missing_cell_is_not_sent(serve, prompts):
    client, provider = serve(aged)
    first, gap, last = client.extract_many(Person, prompts)
    assert (first.age, type(gap), last.age, len(provider.requests)) == (1, TypeError, 2, 2)
    assert "is missing" in str(gap)
