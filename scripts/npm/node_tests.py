"""Usage: python3 -m scripts.npm.node_tests [FILE...]. Runs the tests in tests/typescript."""

import os
import sys
from pathlib import Path

from scripts.installing import Unavailable
from scripts.npm.toolchain import node_for_tests

FOLDER = Path(__file__).resolve().parents[2] / "tests/typescript"

if __name__ == "__main__":
    files = [str(file) for file in FOLDER.rglob("*.test.js") if "node_modules" not in file.parts]
    if not files:
        sys.exit(f"{FOLDER} holds no test")
    try:
        node = node_for_tests()
    except Unavailable as error:
        sys.exit(str(error))
    options = ["--test", "--test-reporter=spec", "--test-timeout=300000"]
    os.execvp(node, [node, *options, *(sys.argv[1:] or sorted(files))])
