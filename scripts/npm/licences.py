"""Gathers the licence texts of all that holdform.wasm carries, from where each part came from."""

import shutil
import sys
from pathlib import Path

_NAMES = ("LICEN[CS]E*", "COPYING*", "COPYRIGHT*")
_RUNTIME = ("libc/musl", "libcxx", "libcxxabi", "libunwind", "compiler-rt")


def copy_licences(target: Path, source: Path, fetched: Path, emscripten: Path) -> None:
    data = [text.parent for text in source.rglob("LICENSE")]
    libraries = [folder for folder in fetched.iterdir() if not folder.name.endswith("-build")]
    runtime = [emscripten / "system/lib" / part for part in _RUNTIME]
    origins = {folder.name: folder for folder in [*data, *libraries, *runtime]}
    for name, folder in (origins | {"emscripten": emscripten}).items():
        texts = [text for pattern in _NAMES for text in folder.glob(pattern)]
        if not texts:
            sys.exit(f"No licence text was found for {name} in {folder}")
        (target / name).mkdir(parents=True)
        for text in texts:
            shutil.copyfile(text, target / name / text.name)
