import json
import os
import subprocess
from pathlib import Path

import pytest

from scripts.installing import Unavailable
from scripts.local_model.install import MODEL
from scripts.local_model.server import serve

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("HOLDFORM", ROOT / "build/holdform")).resolve()
INVOICE = ROOT / "examples/invoice"


@pytest.fixture(scope="module")
def base_url():
    try:
        with serve() as url:
            yield url
    except Unavailable as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


def extract(base_url, journal, *options):
    """The verdict on one answer, and that answer's line in the journal."""
    done = subprocess.run(
        [PROGRAM, "extract", "--schema", INVOICE / "schema.json", "--model", f"llamacpp/{MODEL}"]
        + ["--base-url", base_url, "--temperature", "0", "--max-tokens", "100"]
        + ["--max-attempts", "1", "--journal", journal, "--json", *options, "-"],
        input=(INVOICE / "invoice.txt").read_text(),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode in (0, 1), done.stderr
    verdict = json.loads(done.stdout)
    assert (done.returncode == 0) == ("value" in verdict)
    return verdict, json.loads(journal.read_text())


def test_150_boxes_are_refused_and_not_bent_to_fit_the_maximum(base_url, tmp_path):
    boxes = {"type": "integer", "maximum": 100}
    schema = {"type": "object", "properties": {"boxes": boxes}, "required": ["boxes"]}
    (tmp_path / "schema.json").write_text(json.dumps(schema))

    def ask(*options):
        done = subprocess.run(
            [PROGRAM, "extract", "--schema", tmp_path / "schema.json", "--base-url", base_url]
            + ["--model", f"llamacpp/{MODEL}", "--temperature", "0", "--max-tokens", "20"]
            + ["--max-attempts", "1", "--json", *options, "The order is for 150 boxes."],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=300,
        )
        return json.loads(done.stdout)

    refused = ask()
    assert (refused["outcome"], "value" in refused) == ("invalid", False)
    assert [(f["keyword"], f["actual"]) for f in refused["findings"]] == [("maximum", 150)]
    assert ask("--enforce-limits")["value"]["boxes"] <= 100


@pytest.mark.parametrize("streaming", [[], ["--stream"]], ids=["plain", "streamed"])
@pytest.mark.parametrize("mode", ["native", "prompt"])
def test_a_real_model_is_asked_and_judged(base_url, tmp_path, mode, streaming):
    verdict, record = extract(base_url, tmp_path / "journal.jsonl", "--mode", mode, *streaming)

    assert verdict["usage"]["input_tokens"] > 50
    assert 10 < verdict["usage"]["output_tokens"] <= 100
    if mode == "native":
        assert verdict["outcome"] == "valid"
        assert verdict["value"]["invoice_number"] == "INV-2041"
        assert verdict["value"]["total"] == 185.5

    # So small a model may fail without a grammar, but the verdict must be that of its own words.
    checked = subprocess.run(
        [PROGRAM, "check", "--schema", INVOICE / "schema.json", "--json"]
        + ["--finish-reason", record["finish_reason"]],
        input=record["response"],
        capture_output=True,
        text=True,
    )
    expected = json.loads(checked.stdout)
    assert record["response"].strip()
    assert verdict["outcome"] == expected["outcome"]
    assert verdict.get("value") == expected.get("value")


# Last, since what the server has cached can tip so small a model to another answer.
@pytest.mark.parametrize("name", ["invoice.txt", "lunch.txt"])
def test_only_the_invoice_gives_an_invoice_and_its_evidence(base_url, name):
    done = subprocess.run(
        [PROGRAM, "extract", "--schema", INVOICE / "schema.json", "--model", f"llamacpp/{MODEL}"]
        + ["--base-url", base_url, "--temperature", "0", "--max-tokens", "100", "--json"]
        + ["--source", INVOICE / name],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=300,
    )
    result = json.loads(done.stdout)
    if name == "lunch.txt":
        assert (done.returncode, "value" in result) == (1, False)
    else:
        found = [one["text"] for one in result["evidence"]]
        assert found == ["INV-2041", "Example Paper Company", "2026-03-14", "185.50"]
        assert result["value"]["total"] == 185.5
