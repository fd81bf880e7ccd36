import contextlib
import datetime
import itertools
import json
import os
import pickle
import random
import signal
import threading
import time
from html.parser import HTMLParser
from pathlib import Path

import pandas
import polars
import pytest
from pydantic import BaseModel, Field, ValidationInfo, field_validator

import holdform


class Item(BaseModel):
    name: str = Field(max_length=5)
    size: int = 0

    @field_validator("size")
    @classmethod
    def is_even(cls, size, info: ValidationInfo):
        if size == 13:
            raise KeyError("unlucky")
        if size % (info.context or 2):
            raise ValueError("the size must be even")
        return size


class Loose(BaseModel):
    name: str


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, ""),
        ({"by": "model, attempt", "strict": True}, "--by model,attempt --strict"),
        ({"by": ["who"], "fields": {"who": "/model"}}, "--by who --field who=/model"),
        ({"taxonomy": "paper", "redact": True}, "--taxonomy paper --redact"),
        ({"dialect": "openai-strict", "threads": 3}, "--for openai-strict"),
        ({"accept": "null-as-absent", "draft": 7}, "--accept null-as-absent --draft 7"),
    ],
)
def test_a_report_is_what_the_command_prints(save, make_records, command, options, flags):
    save([*make_records(300), {"model": "small", "response": '{"name": "a", "size": null}'}])
    arguments = ["analyze", "log.jsonl", "--schema", "schema.json", *flags.split()]
    report = holdform.analyze("log.jsonl", schema="schema.json", **options)
    assert report.to_dict() == json.loads(command(*arguments, "--json").stdout)
    assert f"{report}\n" == command(*arguments).stdout


def test_a_comparison_is_what_the_command_prints(save, make_records, command):
    save(make_records(300))
    comparison = holdform.compare("log.jsonl", schema=Item, against=Loose)
    schemas = ["--schema", "app.models:Item", "--against", "app.models:Loose"]
    printed = json.loads(command("compare", "log.jsonl", *schemas, "--json").stdout)
    assert comparison.to_dict() == printed
    assert printed["fixed"] > 0 == printed["broken"]
    assert sum(row["fixed"] for row in comparison.rows()) == printed["fixed"]
    assert "rule_violation" in {row["category"] for row in comparison.rows("fixed")}


@pytest.mark.parametrize("threads", [1, 4])
def test_each_verdict_is_that_of_check_with_the_class(save, make_records, threads):
    records = make_records(25_000)
    verdicts = []
    log = save(records)
    holdform.analyze(log, Item, on_verdict=verdicts.append, context=3, threads=threads)
    expected = [holdform.check(record["response"], Item, context=3).outcome for record in records]
    assert [verdict["outcome"] for verdict in verdicts] == expected
    assert [verdict["id"] for verdict in verdicts] == [record["id"] for record in records]


@pytest.mark.parametrize("taxonomy", ["holdform", "paper"])
def test_the_class_overrules_its_schema_both_ways(taxonomy):
    records = [{"response": {"name": "a", "size": size}} for size in ("2", 3)]
    total = holdform.analyze(records, Item, taxonomy=taxonomy).to_dict()["total"]
    assert (total["outcomes"]["valid"], total["outcomes"]["invalid"]) == (1, 1)
    plain = holdform.analyze(records, Item.model_json_schema()).to_dict()["total"]
    assert plain["outcomes"]["invalid"] == 0


def test_a_redacted_report_holds_no_text_even_if_a_validator_quotes_it():
    class Quoting(BaseModel):
        name: str
        size: int

        @field_validator("name")
        @classmethod
        def refuses(cls, name):
            raise ValueError(f"{name} is unknown")

    records = [{"response": '{"name": "s3cret", "size": "s3cret", "s3cret": 1}'}] * 5
    for redact in (False, True):
        for schema in (Quoting, Quoting.model_json_schema()):
            report = holdform.analyze(records, schema, redact=redact)
            for shown in (report.to_dict(), report, report.to_html(), pickle.dumps(report)):
                assert ("s3cret" in str(shown)) != redact


@pytest.mark.parametrize(("cores", "threads"), [(4, 4), (128, 16)])
def test_default_threads_stop_growing_with_the_machine(monkeypatch, cores, threads):
    monkeypatch.setattr("os.cpu_count", lambda: cores)
    assert holdform._analysis.functions._survey([{}], {}).threads == threads


def test_a_fault_in_a_validator_is_raised_as_it_is():
    with pytest.raises(KeyError, match="unlucky"):
        holdform.analyze([{"response": '{"name": "a", "size": 13}'}], Item, threads=2)


def test_schemas_by_name_come_from_a_mapping_or_a_folder(folder):
    text = '{"name": "too long"}'
    records = [{"schema": name, "response": text} for name in ("item", "loose", "other")]
    (folder / "schemas").mkdir()
    schemas = {"item": Item.model_json_schema(), "loose": Loose.model_json_schema()}
    for name, schema in schemas.items():
        (folder / f"schemas/{name}.json").write_text(json.dumps(schema))
    paths = {name: f"schemas/{name}.json" for name in schemas}
    for given in ({"item": Item, "loose": holdform.Schema(Loose)}, schemas, paths, "schemas"):
        with pytest.warns(holdform.LogWarning, match="<records>:3: skipped: unknown schema"):
            report = holdform.analyze(records, given, by="schema")
        assert [(row["schema"], row["valid"]) for row in report.rows()] == [
            ("item", 0),
            ("loose", 1),
        ]


def test_a_schema_of_dicts_alone_is_not_taken_for_names():
    schema = {"properties": {"name": {"type": "integer"}}}
    total = holdform.analyze([{"response": '{"name": []}'}], schema).to_dict()["total"]
    assert total["cause"] == {"type_mismatch": 1}


def test_a_name_that_is_a_keyword_does_not_make_names_a_schema():
    named = {"items": {"type": "array"}, "ticket": {"required": ["summary"]}}
    records = [{"schema": name, "response": "{}"} for name in named]
    assert holdform.analyze(records, named).to_dict()["total"]["outcomes"]["invalid"] == 2


def test_a_dict_of_columns_is_not_taken_for_one_record():
    with pytest.raises(TypeError, match="dict of columns"):
        holdform.analyze({"response": ["[]", "[1"], "model": ["a", "b"]}, {"type": "array"})


def test_records_give_the_report_of_their_file(save, make_records, monkeypatch):
    monkeypatch.setattr("holdform._analysis.logs._RECORD_BYTES_A_PART", 5_000)
    records = make_records(500)
    records[7] = {"id": "gap", "response": "\ud800"}
    expected = holdform.analyze(save(records, "<records>"), Item)
    assert holdform.analyze(iter(records), Item) == expected


@pytest.mark.parametrize("frame", [pandas.DataFrame, polars.DataFrame])
def test_a_data_frame_with_gaps_counts_as_its_records(make_records, frame):
    records = [*make_records(50), {"id": "gaps", "response": "{}"}]
    assert holdform.analyze(frame(records), Item) == holdform.analyze(records, Item)


def test_records_may_hold_dates_and_the_replies_of_an_sdk():
    from openai.types.chat import ChatCompletion

    message = {"role": "assistant", "content": '{"name": "a'}
    choice = {"index": 0, "finish_reason": "length", "message": message}
    reply = ChatCompletion(id="1", object="chat.completion", created=0, model="m", choices=[choice])
    record = {"day": datetime.date(2026, 1, 2), "response": reply}
    (row,) = holdform.analyze([record], Item, by="day").rows()
    assert (row["day"], row["truncated"]) == ("2026-01-02", 1)


def test_rows_load_into_pandas_and_polars_whatever_the_keys_are():
    labels = [None] * 120 + [1, "a", [2], 2.5]
    records = [
        {"response": "{}", "valid": label, "n": n, "attempt": 1 + (n < 110)}
        for n, label in enumerate(labels)
    ]
    report = holdform.analyze(records, Item, by=["n", "valid"])
    for table in ("groups", "fields"):
        rows = report.rows(table)
        shape = (len(rows), len(rows[0]))
        assert pandas.DataFrame(rows).shape == polars.DataFrame(rows).shape == shape
    frame = polars.DataFrame(report.rows())
    assert frame["n"].dtype == polars.Int64
    assert set(frame["key_valid"]) == {"", "1", "a", "[2]", "2.5"}
    assert frame["cause_missing_field"].sum() == len(labels)


def test_rows_have_the_columns_of_the_csv(make_records):
    for result in (
        holdform.analyze(make_records(200), Item),
        holdform.compare(make_records(200), Item, Loose),
    ):
        assert set(result.rows()[0]) == set(result.to_csv().splitlines()[0].split(","))


def test_a_notebook_gets_the_page_as_the_text_of_one_sandboxed_frame():
    report = holdform.analyze([{"response": '"></iframe><script>alert(1)</script>'}], Item)
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(report._repr_html_())
    ((tag, attributes),) = tags
    assert (tag, attributes["sandbox"]) == ("iframe", "allow-scripts")
    assert attributes["srcdoc"] == report.to_html()
    assert "<script>" not in report.to_html()


def test_the_filter_works_in_a_notebooks_frame(browser, tmp_path):
    report = holdform.analyze([{"response": '{"name": "a'}], Item)
    (tmp_path / "notebook.html").write_text(report._repr_html_(), encoding="utf-8-sig")
    browser.open(tmp_path / "notebook.html")
    assert browser.evaluate_in_frames("document.getElementById('filter').hidden") == [False]
    assert browser.errors() == []


def test_the_suggested_schema_fixes_what_the_advice_says(make_records):
    records = make_records(600)
    advised = holdform.analyze(records, "schema.json").suggested_schema()
    assert advised["properties"]["name"]["maxLength"] > 5
    assert holdform.compare(records, "schema.json", advised).to_dict()["fixed"] > 0


@pytest.mark.parametrize("seed", range(3))
def test_pickled_parts_merge_in_any_order_into_the_whole(save, make_records, seed):
    logs = [save(make_records(150, part + 10 * seed), f"{part}.jsonl") for part in range(5)]
    for run in (
        lambda log: holdform.analyze(log, Item),
        lambda log: holdform.compare(log, Item, Loose),
    ):
        first, *rest = (pickle.loads(pickle.dumps(run(log))) for log in logs)
        random.Random(seed).shuffle(rest)
        assert rest[0].merge(first).merge(*rest[1:]).to_dict() == run(logs).to_dict()


def test_unlike_reports_refuse_to_merge(make_records):
    records = make_records(20)
    report = holdform.analyze(records, Item)
    with pytest.raises(ValueError, match="taxonomy"):
        report.merge(holdform.analyze(records, Item, taxonomy="paper"))
    with pytest.raises(ValueError, match="different schemas"):
        report.merge(holdform.analyze(records, Loose))
    with pytest.raises(TypeError, match="only with another"):
        report.merge(holdform.compare(records, Item, Loose))


@pytest.mark.parametrize(
    ("logs", "options", "error", "words"),
    [
        ("absent.jsonl", {}, FileNotFoundError, "absent.jsonl"),
        ([], {}, ValueError, "no log or record"),
        ([{"id": 1}], {}, ValueError, "no record could be judged"),
        ([{"response": "{}"}, 5], {}, TypeError, "record 2 is a int"),
        ([{"response": object()}], {}, TypeError, "record 1 .* holds a object"),
        ("log.jsonl", {"group": "x"}, TypeError, "no option is named group"),
        ("log.jsonl", {"by": [1]}, TypeError, "by and fields take"),
        ("log.jsonl", {"threads": 0}, ValueError, "threads takes"),
        ("log.jsonl", {"taxonomy": "x"}, ValueError, "taxonomy takes"),
        ("log.jsonl", {"dialect": "x"}, ValueError, "openai-strict"),
        ("log.jsonl", {"by": "response", "redact": True}, ValueError, "redact cannot"),
    ],
)
def test_bad_input_names_its_cause(logs, options, error, words):
    with pytest.raises(error, match=words):
        holdform.analyze(logs, Item, **options)


def test_a_field_that_no_record_has_is_pointed_out(make_records):
    with pytest.warns(holdform.LogWarning, match='no record has "modle"'):
        holdform.analyze(make_records(5), Item, by=["modle"])


@pytest.mark.parametrize("threads", [1, 3])
def test_other_threads_run_and_ctrl_c_ends_an_endless_log(threads):
    # Only a thread that gets the GIL can feed the pipe, and only the interrupt stops the reading.
    os.mkfifo("pipe")
    lines = b'{"response": "{}"}\n' * 60_000
    deadline = time.monotonic() + 30

    def feed():
        with Path("pipe").open("wb", buffering=0) as pipe, contextlib.suppress(BrokenPipeError):
            for turn in itertools.count():
                pipe.write(lines)
                if turn == 3:
                    os.kill(os.getpid(), signal.SIGINT)
                if time.monotonic() > deadline:
                    break

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    feeder = threading.Thread(target=feed, daemon=True)
    feeder.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            holdform.analyze("pipe", "schema.json", threads=threads)
    finally:
        feeder.join()
        signal.signal(signal.SIGINT, before)
    assert time.monotonic() < deadline
