import json
import os
import random
import subprocess
import sys

import pytest

SCHEMA = {
    "type": "object",
    "properties": {"name": {"type": "string", "maxLength": 5}, "size": {"type": "integer"}},
    "required": ["name"],
}
MODELS = """
from pydantic import BaseModel, Field, field_validator

print("models imported")

class Item(BaseModel):
    name: str = Field(max_length=5)
    size: int = 0

    @field_validator("size")
    @classmethod
    def is_even(cls, size):
        if size == 13:
            raise KeyError("unlucky")
        if size % 2:
            raise ValueError("the size must be even")
        return size

class Loose(BaseModel):
    name: str
"""


def response(rng):
    value = json.dumps({"name": "é" * rng.randint(1, 7), "size": rng.randint(0, 9)})
    return rng.choice([value, value, f"```json\n{value}\n```", value[:-4], "No.", "{}"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working directory, with schema.json and the package `app`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "schema.json").write_text(json.dumps(SCHEMA))
    (tmp_path / "app").mkdir()
    (tmp_path / "app/models.py").write_text(MODELS)
    return tmp_path


@pytest.fixture
def make_records():
    def make(count, seed=0):
        rng = random.Random(seed)
        return [
            {
                "id": f"{seed}-{number}",
                "model": rng.choice(["small", "large"]),
                "question_id": rng.randrange(40),
                "attempt": rng.choice([1, 1, 2]),
                "response": response(rng),
            }
            for number in range(count)
        ]

    return make


@pytest.fixture
def save(folder):
    def save(records, name="log.jsonl"):
        lines = (line if isinstance(line, str) else json.dumps(line) for line in records)
        (folder / name).write_text("".join(f"{line}\n" for line in lines))
        return name

    return save


@pytest.fixture
def command():
    def run(*arguments, text="", env=os.environ):
        return subprocess.run(
            [sys.executable, "-m", "holdform", *arguments],
            input=text,
            env=env,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )

    return run
