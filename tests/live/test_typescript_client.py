import json
import os
import subprocess
from pathlib import Path

import pytest

from scripts.installing import Unavailable
from scripts.local_model.install import MODEL
from scripts.local_model.server import serve

PROGRAM = """
import { Client } from "holdform";
import { z } from "zod";
const [model, baseUrl, journal] = process.argv.slice(1);
const client = new Client(`llamacpp/${model}`, { baseUrl, journal, temperature: 0, maxTokens: 40 });
const Person = z.object({ name: z.string(), age: z.number() });
console.log(JSON.stringify(await client.extract(Person, "Who is this? Ann is 34.")));
"""


def test_a_real_model_fills_in_a_zod_schema(tmp_path):
    journal = tmp_path / "calls.jsonl"
    try:
        with serve() as url:
            done = subprocess.run(
                ["node", "--input-type=module", "--eval", PROGRAM, MODEL, url, journal],
                cwd=Path(__file__).resolve().parents[1] / "typescript",
                capture_output=True,
                text=True,
                timeout=300,
            )
    except Unavailable as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))

    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {"name": "Ann", "age": 34}
    assert json.loads(journal.read_text())["usage"]["output_tokens"] > 0
