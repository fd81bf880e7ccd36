"""Finds or installs Emscripten, and a Node.js that is new enough for the tests."""

import os
import shutil
from pathlib import Path

from scripts.installing import conda_environment, run_installer


def emscripten_environment() -> dict[str, str]:
    """The variables under which `emcmake` and `emcc` run."""
    if shutil.which("emcc") is None and shutil.which("brew"):
        run_installer("Emscripten", ["brew", "install", "emscripten"])
    if shutil.which("emcc"):
        return dict(os.environ)
    prefix = _conda_emscripten()
    return {
        **os.environ,
        "PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}",
        # conda-forge pairs this Emscripten with a Binaryen that lacks the options it passes.
        "EM_BINARYEN_ROOT": str(conda_environment("binaryen-121", "binaryen=121")),
    }


def _conda_emscripten() -> Path:
    return conda_environment("emscripten-4.0.9", "emscripten=4.0.9", "nodejs>=22")
