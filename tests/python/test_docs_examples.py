"""Runs the Python blocks of each page in order, as one program, against a loopback provider.

The working directory holds a copy of examples/, and its synthetic log as calls.jsonl unless the
page writes a journal of that name. A block after `<!-- not run: REASON -->` is only parsed.
"""

import ast
import re
import subprocess
import sys

import pytest

from tests.support import examples
from tests.support.loopback import Provider

PAGES = [page for page in examples.MANUAL if examples.blocks_of(page, "python")]
# An example that names another provider, or a cloud's credentials, must fail and not reach out.
RUN_ON_THIS_MACHINE = """
import runpy, sys

def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        host = arguments[1][0] if event == "socket.connect" else arguments[0]
        if host not in ("127.0.0.1", b"127.0.0.1"):
            raise SystemExit(f"the example reaches for {host}; mark it as not run")

sys.addaudithook(refuse_other_hosts)
runpy.run_path("page.py", run_name="__main__")
"""


def test_every_page_with_python_is_found():
    folders = {page.parent.name for page in PAGES}
    assert folders >= {"start", "check", "extract", "analyze", "constrain"}
    for page in examples.MANUAL:
        fences = re.findall(r"``` *py", page.read_text())
        assert len(examples.blocks_of(page, "python")) == len(fences), page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, tmp_path):
    blocks = examples.blocks_of(page, "python")
    for block in blocks:
        ast.parse(block[2])
    program = examples.program_of(blocks)
    examples.lay_out_files(tmp_path, writes_journal='journal="calls.jsonl"' in program)
    (tmp_path / "page.py").write_text(program)
    with Provider(examples.answer) as provider:
        done = subprocess.run(
            [sys.executable, "-c", RUN_ON_THIS_MACHINE],
            cwd=tmp_path,
            env=examples.environment_for(provider),
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert done.returncode == 0, done.stderr.replace("page.py", str(page))
