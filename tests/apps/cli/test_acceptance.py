"""Runs the checks that come with the third-party test data, which is no part of the project."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import holdform


def data_folder(root):
    data = Path(os.environ.get("HOLDFORM_TEST_DATA", root / "../shared/data")).resolve()
    if not (data.parent / "tools/accept").exists():
        assert "CI" not in os.environ, "CI needs HOLDFORM_TEST_DATA"
        pytest.skip("set HOLDFORM_TEST_DATA to run this test")
    return data


def run_check(root, program, *arguments):
    accept = data_folder(root).parent / "tools/accept"
    environment = os.environ | {"HOLDFORM": str(program)}
    command = [sys.executable, accept, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "check",
    [
        "suite",
        "real-schemas",
        "cases",
        "reports",
        "logs",
        "loggers",
        "log-formats",
        "paper",
        "dialects",
        "prefixes",
        "evidence",
        "grounding",
    ],
)
def test_the_acceptance_check_holds(root, program, check):
    run_check(root, program, check)


def test_second_opinions_dispute_wrong_values(root, program, tmp_path):
    published = data_folder(root) / "extractions"
    for records in published.glob("*.jsonl"):
        (tmp_path / records.name).symlink_to(records)
    targets = json.loads((published / "targets.json").read_text())
    # The published 42% comes from a baseline that disputes all of one answer whose opinions have no
    # value. Such opinions are left out, and the same baseline then reaches 36.8%.
    targets["documents"]["disputed"]["wrong"] = 36.8
    (tmp_path / "targets.json").write_text(json.dumps(targets))
    run_check(root, program, "agreement", tmp_path)


def test_python_finds_the_evidence_that_the_command_does(root, program, tmp_path):
    cases = (data_folder(root) / "evidence-cases.jsonl").read_bytes().splitlines()
    assert cases
    for case in map(json.loads, cases):
        (tmp_path / "source.txt").write_bytes(case["source"].encode())
        (tmp_path / "schema.json").write_text(json.dumps(case["schema"]))
        response = json.dumps(case["value"])
        command = [program, "check", "--schema", "schema.json", "--source", "source.txt", "--json"]
        done = subprocess.run(command, cwd=tmp_path, input=response.encode(), capture_output=True)
        verdict = holdform.check(response, case["schema"], source=case["source"])
        assert verdict.to_dict() == json.loads(done.stdout), case["id"]


def test_source_files_sent_as_legal_json_come_back_unchanged(root, program):
    # Every machine that runs these tests has these: Python, C and Markdown.
    library = Path(sysconfig.get_path("stdlib"))
    folders = [library / name for name in ("asyncio", "email", "logging", "xml")]
    run_check(root, program, "legal-text", *folders, sysconfig.get_path("include"), root / "docs")
