"""The real server, with so small a default context that short prompts outgrow it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from scripts.installing import Unavailable
from scripts.local_model.install import MODEL
from scripts.local_model.ollama import serve

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("HOLDFORM", ROOT / "build/holdform")).resolve()
CONTEXT = 128
SCHEMA = json.loads((ROOT / "examples/tutorial/person.json").read_text())
SHORT = "Who is this about?"
LONG = "Mara is 34 and lives in Oslo. " + "It rained all day. " * 30 + SHORT


@pytest.fixture(scope="module")
def extract(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ollama")
    (folder / "scan.png").write_bytes(b"\x89PNG\r\n\x1a\n")

    def run(prompt, *options, schema=SCHEMA):
        (folder / "schema.json").write_text(json.dumps(schema))
        command = [PROGRAM, "extract", "--schema", "schema.json", "--model", f"ollama/{MODEL}"]
        command += ["--base-url", url, "--temperature", "0", "--json", *options]
        done = subprocess.run(
            command, input=prompt, cwd=folder, capture_output=True, text=True, timeout=300
        )
        return json.loads(done.stdout)

    try:
        with serve(CONTEXT) as url:
            yield run
    except Unavailable as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.mark.parametrize("streaming", [[], ["--stream"]], ids=["plain", "streamed"])
def test_all_of_a_long_prompt_is_read(extract, streaming):
    result = extract(LONG, *streaming)
    assert (result["value"]["name"], result["attempts"]) == ("Mara", 1)
    assert result["usage"]["input_tokens"] > CONTEXT


def test_an_answer_that_fills_the_context_gets_a_larger_one(extract):
    sentence = " ".join(f"{number}" for number in range(10, 25))
    result = extract("Count.", schema={"const": sentence})
    assert (result["value"], result["attempts"]) == (sentence, 2)


def test_the_users_own_context_is_never_exceeded(extract):
    result = extract(LONG, "--extra-body", json.dumps({"options": {"num_ctx": CONTEXT}}))
    assert "context" in result["error"]["message"]


def test_a_prompt_beyond_the_model_is_an_error(extract):
    assert "does not fit the largest context" in extract("word " * 9000)["error"]["message"]


def test_a_model_that_cannot_see_gives_no_answer_about_an_image(extract):
    assert (
        "image" in extract(SHORT, "--attach", "scan.png", schema={"const": 1})["error"]["message"]
    )
