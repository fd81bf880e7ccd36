"""Type-checks the TypeScript blocks of each page as one program, and runs it against loopback.

The working directory is laid out as for the Python examples. A block after
`<!-- not run: REASON -->` is only parsed.
"""

import re
import subprocess
from pathlib import Path

import pytest

from scripts.npm.toolchain import node_for_tests
from tests.support import examples
from tests.support.loopback import Provider

HERE = Path(__file__).resolve().parent
LANGUAGE = "ts|typescript"
PAGES = [page for page in examples.MANUAL if examples.blocks_of(page, LANGUAGE)]
TSC = [examples.ROOT / "node_modules/.bin/tsc", "--target", "es2023", "--module", "nodenext"]
TYPES = ["--typeRoots", examples.ROOT / "node_modules/@types", "--types", "node"]


def run(folder, *command, **options):
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=120, **options
    )
    return done.returncode, done.stdout + done.stderr


def run_example(folder, script):
    with Provider(examples.answer) as provider:
        command = [node_for_tests(), "--import", HERE / "loopback-only.js", script]
        return run(folder, *command, env=examples.environment_for(provider))


def test_every_page_with_typescript_is_found():
    assert {page.name for page in PAGES} >= {"README.md", "check.md", "client.md", "ai-sdk.md"}
    for page in examples.MANUAL:
        fences = re.findall(r"``` *(?:ts|typescript|js|javascript)\b", page.read_text())
        assert len(examples.blocks_of(page, LANGUAGE)) == len(fences), page


def test_an_example_can_reach_only_the_provider(tmp_path):
    (tmp_path / "page.mjs").write_text('(await import("node:net")).connect(9, "127.0.0.2");')
    status, output = run_example(tmp_path, "page.mjs")
    assert (status, output) == (1, "the example reaches for 127.0.0.2; mark it as not run\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_compile_and_run(page, tmp_path):
    blocks = examples.blocks_of(page, LANGUAGE)
    for block in blocks:
        if block[1]:
            esbuild = examples.ROOT / "node_modules/.bin/esbuild"
            status, output = run(tmp_path, esbuild, "--loader=ts", input=block[2])
            assert status == 0, output
    program = examples.program_of(blocks)
    examples.lay_out_files(tmp_path, writes_journal='journal: "calls.jsonl"' in program)
    (tmp_path / "node_modules").symlink_to(HERE / "node_modules")
    (tmp_path / "page.mts").write_text(program)
    status, output = run(tmp_path, *TSC, *TYPES, "--strict", "--skipLibCheck", "page.mts")
    assert status == 0, output.replace("page.mts", str(page))
    status, output = run_example(tmp_path, "page.mjs")
    assert status == 0, output
