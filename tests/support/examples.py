"""What the manual's examples meet when they run as tests, in any language."""

import json
import re
import shutil
from pathlib import Path

from tests.support.loopback import Answer, environment

ROOT = Path(__file__).resolve().parents[2]
MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BASE_URLS = [
    "OPENAI_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "GOOGLE_GEMINI_BASE_URL",
    "LLAMACPP_BASE_URL",
    "VLLM_BASE_URL",
    "OLLAMA_HOST",
]
SCHEMA_KEYS = ("schema", "input_schema", "parameters", "parametersJsonSchema", "responseJsonSchema")


def blocks_of(page, language):
    """Matches, with the mark `<!-- not run: REASON -->` as group 1 and the code as group 2."""
    block = rf"^(<!-- not run: .+? -->\n+)?```(?:{language})\n((?s:.*?))^```$"
    return list(re.finditer(block, page.read_text(), re.MULTILINE))


def program_of(blocks):
    """Every line keeps its number, so that a traceback points into the page."""
    program = ""
    for block in blocks:
        if not block[1]:
            line = block.string.count("\n", 0, block.start(2))
            program += "\n" * (line - program.count("\n")) + block[2]
    return program


def lay_out_files(folder, writes_journal):
    shutil.copytree(ROOT / "examples", folder / "examples")
    if not writes_journal:
        shutil.copy(ROOT / "examples/tickets/synthetic.jsonl", folder / "calls.jsonl")


def environment_for(provider):
    return environment() | dict.fromkeys(BASE_URLS, provider.url)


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
