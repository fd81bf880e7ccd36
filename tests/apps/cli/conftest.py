import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = Path(os.environ.get("HOLDFORM", ROOT / "build/holdform")).resolve()
SCHEMA = {
    "type": "object",
    "properties": {"name": {"type": "string", "maxLength": 5}, "level": {"enum": ["low", "high"]}},
    "required": ["name"],
    "additionalProperties": False,
}

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


class Holdform:
    """Runs the program in a scratch folder that holds SCHEMA as schema.json."""

    def __init__(self, folder):
        self.folder = folder
        self.save("schema.json", SCHEMA)

    def save(self, name, value):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(value if isinstance(value, bytes) else json.dumps(value).encode())

    def save_log(self, records, name="log.jsonl"):
        self.save(name, "".join(json.dumps(record) + "\n" for record in records).encode())

    def run(self, *args, text="", **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        if "stdin" not in options:
            options["input"] = text
        command = [PROGRAM, *args]
        return subprocess.run(command, cwd=self.folder, encoding="utf-8", timeout=60, **options)

    def check(self, text, *args, **options):
        return self.run("check", "--schema", "schema.json", *args, text=text, **options)

    def analyze(self, *args, schema="schema.json", **options):
        return self.run("analyze", "--schema", schema, *args, "log.jsonl", **options)

    def peak_memory(self, *args):
        """Of a run that succeeds. A child starts at its parent's size, so a small one starts it."""
        measure = (
            "import resource, subprocess, sys;"
            "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command = [sys.executable, "-c", measure, PROGRAM, *args]
        return int(subprocess.check_output(command, cwd=self.folder))

    def on_terminal(self, *args, **environment):
        """What a short run shows on a terminal."""
        screen, terminal = pty.openpty()
        try:
            self.run(*args, stdout=terminal, stderr=terminal, env=environment)
            os.write(terminal, b"\0")
            shown = b""
            while not shown.endswith(b"\0"):
                shown += os.read(screen, 1 << 16)
            return shown[:-1].decode()
        finally:
            os.close(terminal)
            os.close(screen)


@pytest.fixture
def holdform(tmp_path):
    return Holdform(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def program():
    return PROGRAM
