"""pickles-1/ was written by release 0.1.0, and must never be written again.

Its reports are of examples/tickets/synthetic.jsonl, and figures.jsonl has what they showed then.
report-2.pickle holds such a report in version 2 of the format, with its totals.
"""

import json
import pickle
from pathlib import Path

import pytest

import holdform

FOLDER = Path(__file__).parent / "pickles-1"
FIGURES = [json.loads(line) for line in (FOLDER / "figures.jsonl").read_text().splitlines()]


@pytest.fixture
def stored():
    return pickle.loads((FOLDER / "stored.pickle").read_bytes())


def assert_holds(found, expected):
    """Later releases may add keys."""
    if isinstance(expected, dict):
        for key in expected:
            assert_holds(found[key], expected[key])
    else:
        assert found == expected


@pytest.mark.parametrize("then", FIGURES, ids=lambda then: then["name"])
def test_a_stored_report_shows_what_it_showed(stored, then):
    report = stored[then["name"]]
    now = report.to_dict()
    for table in now.keys() & {"fields", "fixed_fields", "broken_fields"}:
        now[table] = [
            [row["field"], row["category"], row["attempts"], len(row["examples"])]
            for row in now[table]
        ]
    assert_holds(now, then["shown"])
    assert [[item["kind"], item["saved"]] for item in now.get("advice", [])] == then["advice"]
    assert report.merge(report).to_dict()["records"] == 2 * now["records"]


def test_a_stored_report_merges_with_a_new_one(stored):
    schema = json.loads((FOLDER.parents[2] / "examples/tickets/schema.json").read_text())
    both = stored["report"].merge(holdform.analyze([{"response": "No."}], schema=schema))
    assert both.to_dict()["records"] == stored["report"].to_dict()["records"] + 1


def test_a_report_of_version_2_shows_what_it_showed():
    report, shown = pickle.loads((FOLDER.parent / "report-2.pickle").read_bytes())
    assert_holds(report.to_dict(), shown)
    assert report.merge(report).to_dict()["records"] == 2 * shown["records"]


def test_stored_schemas_verdicts_and_results_load(stored):
    assert stored["schema"].check('{"age": "old"}').cause == "type_mismatch"
    assert (stored["verdict"].value, stored["verdict"].primary) == ({"age": 36}, "markdown_wrap")
    assert stored["extraction"].value == {"age": 36}
    assert [attempt.outcome for attempt in stored["extraction"].attempts] == ["invalid", "valid"]
    assert (stored["verdict"].evidence, stored["extraction"].evidence) == ([], ())
    assert not stored["extraction"].attempts[0].findings[0].warning
    assert "Attempt(number=1" in repr(stored["extraction"])
    assert isinstance(stored["invalid"], holdform.Invalid)
    assert stored["invalid"].attempts[0].findings[0].path == "/age"
    assert stored["provider_error"].status == 401
    assert stored["vocabulary"][1] == b"}"
    assert stored["forced"].limit == "maxLength"
