"""No output takes the place of a log, a journal, a schema or a batch's results."""

import gzip
import json

import pytest
from extracting import GOOD, extract

from tests.support.loopback import Answer, Provider, environment, in_turn

RECORD = json.dumps({"response": GOOD, "schema": "used"}).encode() + b"\n"
VERDICT = b'"id":1,"outcome":"valid","value":{},"findings":[]'
PRECIOUS = {
    "a.jsonl": RECORD,
    "a.jsonl.gz": gzip.compress(RECORD, mtime=0),
    "bom.log": b"\xef\xbb\xbf\r\n" + RECORD,
    "utf16.txt": RECORD.decode().encode("utf-16"),
    "a.csv": b"response\nhello\n",
    "log.html": RECORD,
    "journal": b'{"v":1,"response":"{}",' + VERDICT + b"}\n",
    "results.jsonl": b"{" + VERDICT + b',"attempts":1}\n',
    "prompts.jsonl": b'{"id": 1, "prompt": "x"}\n',
    "schemas/unused.json": b'{\n  "type": "array"\n}\n',
    "template.txt": b"Find the total: {text}\n",
    "plan.toml": b"version = 1\n",
}


@pytest.fixture(autouse=True)
def files(holdform):
    holdform.save("log.jsonl", RECORD)
    holdform.save("schemas/used.json", {"type": "object"})
    for name, content in PRECIOUS.items():
        holdform.save(name, content)


def is_kept(holdform, name, done):
    assert (holdform.folder / name).read_bytes() == PRECIOUS[name]
    return done.returncode == 2 and f"{name}: " in done.stderr and "leaves it" in done.stderr


@pytest.mark.parametrize("name", PRECIOUS)
@pytest.mark.parametrize("option", ["--html", "--verdicts", "--suggest"])
def test_analyze_replaces_no_file_that_a_pattern_gave_to_an_option(holdform, option, name):
    assert is_kept(holdform, name, holdform.analyze(option, name))


def test_an_empty_log_does_not_become_a_page(holdform):
    holdform.save("new.jsonl", b"")
    assert holdform.analyze("--html", "new.jsonl").returncode == 2


def test_a_folder_of_suggestions_replaces_no_other_schema(holdform):
    holdform.save("other/used.json", {"type": "array"})
    assert holdform.analyze("--suggest", "other", schema="schemas").returncode == 2
    assert json.loads((holdform.folder / "other/used.json").read_text()) == {"type": "array"}


@pytest.mark.parametrize("options", [(), ("--redact",), ("--taxonomy", "paper")])
def test_the_reports_of_an_earlier_run_are_replaced(holdform, options):
    outputs = ("--html", "report", "--verdicts", "verdicts.jsonl", "--suggest", "advised.json")
    for count in (1, 3):
        holdform.save("log.jsonl", RECORD * count)
        done = holdform.analyze(*outputs, *options)
        assert done.returncode == 0, done.stderr
        assert len((holdform.folder / "verdicts.jsonl").read_text().splitlines()) == count


@pytest.mark.parametrize("name", ["a.jsonl", "journal", "schemas/unused.json"])
def test_the_page_of_bench_replaces_none_either(holdform, name):
    with Provider(in_turn(Answer(GOOD))) as provider:
        model = ("--model", "openai/m", "--base-url", provider.url)
        done = holdform.run("bench", *model, "--runs", "1", "--html", name, env=environment())
    assert (is_kept(holdform, name, done), provider.requests) == (True, [])


@pytest.mark.parametrize(
    "name",
    [
        "schemas/unused.json",
        "prompts.jsonl",
        "results.jsonl",
        "a.csv",
        "a.jsonl.gz",
        "template.txt",
    ],
)
def test_a_journal_is_added_to_no_file_of_another_kind(holdform, name):
    with Provider(in_turn(Answer(GOOD))) as provider:
        done = extract(holdform, provider, "Who?", "--journal", name)
        assert (is_kept(holdform, name, done), provider.requests) == (True, [])
        assert extract(holdform, provider, "Who?", "--journal", "a.jsonl").returncode == 0
