"""Where things are, and how results are printed."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "bench"
PROGRAM = ROOT / "build" / "holdform"
TEST_DATA = Path(os.environ.get("HOLDFORM_TEST_DATA", ROOT.parent / "shared" / "data"))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """In Markdown, ready for docs/measure/performance.md."""
    for row in (header, ["---"] + ["--:"] * (len(header) - 1), *rows):
        print("| " + " | ".join(row) + " |", flush=True)
    print()


def peak_megabytes(command: Sequence[str]) -> float:
    """Through GNU time, since a child of this process would be charged with our memory too."""
    timer = shutil.which("gtime") or "time"
    done = subprocess.run([timer, "-f", "%M", *command], check=True, capture_output=True, text=True)
    return int(done.stderr.splitlines()[-1]) * 1024 / 1e6
