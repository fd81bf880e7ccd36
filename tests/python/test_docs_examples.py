"""Runs the Python blocks of each page in order, as one program, against a loopback provider.

The working directory holds a copy of examples/, and its synthetic log as calls.jsonl unless the
page writes a journal of that name. A block after `<!-- not run: REASON -->` is only parsed.
"""

import ast
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.loopback import Answer, Provider, environment

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^(<!-- not run: .+? -->\n+)?```python\n((?s:.*?))^```$", re.MULTILINE)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if BLOCK.search(page.read_text())
]
BASE_URLS = [
    "OPENAI_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "GOOGLE_GEMINI_BASE_URL",
    "LLAMACPP_BASE_URL",
    "VLLM_BASE_URL",
    "OLLAMA_HOST",
]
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
SCHEMA_KEYS = ("schema", "input_schema", "parameters", "parametersJsonSchema", "responseJsonSchema")


def program_of(page):
    """Every line keeps its number, so that a traceback points into the page."""
    text, program = page.read_text(), ""
    for block in BLOCK.finditer(text):
        ast.parse(block[2])
        if not block[1]:
            program += "\n" * (text.count("\n", 0, block.start(2)) - program.count("\n")) + block[2]
    return program


def schema_in(part):
    if isinstance(part, dict):
        for key in SCHEMA_KEYS:
            if key in part:
                return part[key]
        part = list(part.values())
    return next(filter(None, map(schema_in, part)), None) if isinstance(part, list) else None


def value_for(schema, root):
    if "$ref" in schema:
        return value_for(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return value_for(schema["anyOf"][0], root)
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if "properties" in schema:
        return {name: value_for(member, root) for name, member in schema["properties"].items()}
    if "items" in schema:
        return [value_for(schema["items"], root)]
    kind = schema["type"][0] if isinstance(schema["type"], list) else schema["type"]
    text = "2026-01-31" if schema.get("format") == "date" else "Acme"
    return {"string": text, "number": 12.5, "integer": 1, "boolean": True, "null": None}[kind]


def answer(request):
    schema = schema_in(request.body)
    return Answer(json.dumps(value_for(schema, schema)) if schema else "{}")


def test_every_page_with_python_is_found():
    folders = {page.parent.name for page in PAGES}
    assert folders >= {"start", "check", "extract", "analyze", "constrain"}
    for page in ROOT.glob("docs/**/*.md"):
        text = page.read_text()
        assert len(BLOCK.findall(text)) == len(re.findall(r"``` *py", text)), page


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, tmp_path):
    program = program_of(page)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    if 'journal="calls.jsonl"' not in program:
        shutil.copy(ROOT / "examples/tickets/synthetic.jsonl", tmp_path / "calls.jsonl")
    (tmp_path / "page.py").write_text(program)
    with Provider(answer) as provider:
        variables = environment() | dict.fromkeys(BASE_URLS, provider.url)
        done = subprocess.run(
            [sys.executable, "-c", RUN_ON_THIS_MACHINE],
            cwd=tmp_path,
            env=variables,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert done.returncode == 0, done.stderr.replace("page.py", str(page))
