"""Runs the checks that come with the third-party test data, which is no part of the project."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest


def run_check(root, program, *arguments):
    data = Path(os.environ.get("HOLDFORM_TEST_DATA", root / "../shared/data")).resolve()
    accept = data.parent / "tools/accept"
    if not accept.exists():
        assert "CI" not in os.environ, "CI needs HOLDFORM_TEST_DATA"
        pytest.skip("set HOLDFORM_TEST_DATA to run this test")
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
        "log-formats",
        "paper",
        "agreement",
        "dialects",
        "prefixes",
        "evidence",
        "grounding",
    ],
)
def test_the_acceptance_check_holds(root, program, check):
    run_check(root, program, check)


def test_source_files_sent_as_legal_json_come_back_unchanged(root, program):
    # Every machine that runs these tests has these: Python, C and Markdown.
    library = Path(sysconfig.get_path("stdlib"))
    folders = [library / name for name in ("asyncio", "email", "logging", "xml")]
    run_check(root, program, "legal-text", *folders, sysconfig.get_path("include"), root / "docs")
