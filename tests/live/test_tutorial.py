"""Types the commands of the tutorial in order, and compares what they print with the page.

A command follows `$ ` in a `console` block. Each line shown below it must be printed, in that
order, and `...` stands for any text. The page's `sh` block installs, which `make test` has done.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.installing import Unavailable
from scripts.local_model.install import model_file
from scripts.local_model.llama import server_program

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("HOLDFORM", ROOT / "build/holdform")).resolve()
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND_AND_OUTPUT = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


@pytest.fixture
def checkout(tmp_path):
    """What the tutorial uses of a checkout, with an empty build folder to write to."""
    try:
        server_program()
        model_file()
    except Unavailable as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    for name in ("examples", "scripts"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "build").mkdir()
    (tmp_path / "build/holdform").symlink_to(PROGRAM)
    return tmp_path


def test_each_command_prints_what_the_page_shows(checkout):
    page = (ROOT / "docs/start/tutorial.md").read_text()
    steps = COMMAND_AND_OUTPUT.findall("".join(BLOCK.findall(page)))
    assert len(steps) == page.count("\n$ ") > 0
    for command, shown in steps:
        done = subprocess.run(
            ["sh", "-c", command],
            cwd=checkout,
            env=os.environ | {"PATH": f"{checkout / 'build'}{os.pathsep}{os.environ['PATH']}"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        report = f"$ {command}\n{done.stdout}"
        assert done.returncode in (0, 1), report
        printed = iter(done.stdout.splitlines())
        for line in shown.splitlines():
            pattern = ".*".join(map(re.escape, line.split("...")))
            assert any(re.fullmatch(pattern, each) for each in printed), f"No {line!r} in\n{report}"
    assert "no_json" in (checkout / "build/report.html").read_text()
