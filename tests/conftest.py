"""Lets the tests, and the processes that they start, import the package that `make test` built."""

import os
import sys
from pathlib import Path

# It comes last, so that PYTHONPATH can name another build.
BUILT = str(Path(__file__).resolve().parents[1] / "build/python")
sys.path.append(BUILT)
folders = [*filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)), BUILT]
os.environ["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders))
