"""Parquet and xlsx, which Python reads for the engine."""

import gzip
import io
import json
import subprocess
import sys
import zipfile
from datetime import datetime
from decimal import Decimal

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import holdform
from tests.support.loopback import Answer, Provider, environment

SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
GOOD = '{"name": "Ann"}'


def parquet(columns, **options):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), file, **options)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def as_workbook(columns):
    return workbook(
        calls=[["Calls in May"], [], list(columns), *zip(*columns.values(), strict=True)]
    )


def verdicts(path, content, **options):
    path.write_bytes(content)
    found = []
    holdform.analyze(path, SCHEMA, on_verdict=found.append, **options)
    return [(verdict.get("id"), verdict["outcome"]) for verdict in found]


@settings(max_examples=20)
@given(
    st.lists(st.just(GOOD) | st.text('{}",;\t\n\\a한 ').map(lambda text: text + "."), min_size=1),
    st.sampled_from([parquet, as_workbook, lambda columns: gzip.compress(parquet(columns))]),
)
def test_a_table_gives_the_report_of_its_records(tmp_path_factory, responses, write):
    records = [{"id": n, "fast": n > 1, "response": text} for n, text in enumerate(responses)]
    path = tmp_path_factory.mktemp("logs") / "log"
    path.write_bytes(write({name: [record[name] for record in records] for name in records[0]}))
    found, plain = (holdform.analyze(log, SCHEMA, by="id,fast") for log in (path, records))
    assert found.to_dict()["groups"] == plain.to_dict()["groups"]


@pytest.mark.parametrize("write", [parquet, as_workbook])
def test_a_table_of_several_pieces_is_read_whole(tmp_path, write):
    columns = {"id": list(range(300)), "response": [GOOD + " " * 9000] * 300}
    assert verdicts(tmp_path / "log", write(columns), threads=3) == [
        (n, "valid") for n in range(300)
    ]


def test_a_folder_gives_its_tables_but_not_the_lock_of_an_open_one(tmp_path):
    (tmp_path / "a.parquet").write_bytes(parquet({"response": [GOOD]}))
    (tmp_path / "b.xlsx").write_bytes(as_workbook({"response": [GOOD]}))
    (tmp_path / "~$b.xlsx").write_bytes(b"\5Ann")
    assert holdform.analyze(tmp_path, SCHEMA).to_dict()["records"] == 2


def test_a_formula_gives_its_saved_result_or_a_reason(tmp_path):
    rows = [["id", "response", "unused"], ["=1+1", GOOD, "=9"], ["=2+2", GOOD], [5, "#N/A"]]
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(a=rows))) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"1+1</f><v />", b"1+1</f><v>2</v>"))
    with pytest.warns(holdform.LogWarning, match=r"(?s):3: .*A3 is a formula.*B4 holds the error"):
        assert verdicts(tmp_path / "log", saved.getvalue()) == [(2, "valid")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (parquet({"response": [GOOD]})[:-9], "damaged or cut short"),
        (b"PK\3\4....", "damaged workbook"),
        (workbook(a=[["id", "Answer"]]), "no sheet has .* id, Answer"),
    ],
    ids=["parquet", "zip", "column"],
)
def test_an_unusable_table_names_the_cause(tmp_path, content, cause):
    with pytest.raises(OSError, match=cause):
        verdicts(tmp_path / "log", content)


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(OSError, match=r"pip install 'holdform\[parquet\]'"):
        verdicts(tmp_path / "log", b"PAR1")


def test_python_takes_an_encoding(tmp_path):
    content = "id,response\nZoë,{}".encode("cp1252")
    assert verdicts(tmp_path / "log", content, encoding="cp1252") == [("Zoë", "invalid")]


def prompts(folder, content, template):
    """Those that the package's command sends for a piped table, and its messages."""
    (folder / "schema.json").write_text(json.dumps(SCHEMA))
    with Provider(lambda _: Answer(GOOD)) as provider:
        command = [sys.executable, "-m", "holdform", "extract", "--schema", folder / "schema.json"]
        command += ["--model", "openai/m", "--base-url", provider.url, "--template", template]
        command += ["--input", "-", "--output", folder / "out.jsonl", "-j", "1"]
        done = subprocess.run(command, input=content, capture_output=True, env=environment())
    assert done.returncode == 0, done.stderr
    return [request.prompt for request in provider.requests], done.stderr.decode()


def test_the_values_of_parquet_reach_a_prompt_unchanged(tmp_path):
    nanoseconds = pyarrow.struct([("at", pyarrow.timestamp("ns", "UTC"))])
    columns = {
        "big": pyarrow.array([2**64 - 1], pyarrow.uint64()),
        "price": [Decimal("12345678901234567890.10")],
        "share": pyarrow.array([0.7], pyarrow.float32()),
        "gap": [float("nan")],
        "times": pyarrow.array([[{"at": 1_000_001_001}]], pyarrow.list_(nanoseconds)),
        "tags": pyarrow.array([[("a", 1)]], pyarrow.map_(pyarrow.string(), pyarrow.int8())),
        "meta": pyarrow.array(['{"n":\n1.50}'], pyarrow.json_()),
    }
    sent, _ = prompts(
        tmp_path, parquet(columns), "{big} {price} {share} ({gap}) {times} {tags.a} {meta.n}"
    )
    times = '[{"at":"1970-01-01T00:00:01.000001+00:00"}]'
    assert sent == [f"18446744073709551615 12345678901234567890.10 0.7 () {times} 1 1.50"]


def test_a_batch_reads_each_visible_sheet_and_tells_what_it_leaves_out(tmp_path):
    header = ["item", "price", "day"]
    content = workbook(
        notes=[["Made by hand"]],
        may=[["Sales"], header, ["a\nb", 0.1 + 0.2, datetime(2026, 5, 1, 9)], ["Total", "=B3"]],
        hidden=[header, ["old", 1]],
        june=[header, ["c", 1001.0, None, "a note beside the table"]],
    )
    sent, messages = prompts(tmp_path, content, "{item}|{price}|{day}")
    assert sent == ["a\nb|0.3|2026-05-01T09:00:00", "c|1001|"]
    assert "[may]: line 4: left out as a row of totals" in messages
    assert "[notes]: left out" in messages
