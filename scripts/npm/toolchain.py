"""Finds or installs Emscripten, and a Node.js that is new enough for the tests."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from scripts.installing import (
    cache_folder,
    conda_environment,
    conda_program,
    installed_once,
    run_installer,
)

EMSCRIPTEN = "4.0.9"
"""The release that is installed, and the oldest that is used."""
NODE_FOR_TESTS = "22"
"""What the AI SDK asks for."""


def emscripten_environment() -> dict[str, str]:
    """The variables under which `emcmake` and `emcc` run."""
    # Flags for this machine's linker mean nothing to WebAssembly's.
    environment = {name: value for name, value in os.environ.items() if name != "LDFLAGS"}
    if _is_at_least(EMSCRIPTEN, "emcc", "-dumpversion"):
        return environment
    if shutil.which("brew"):
        programs = _from_homebrew("emscripten")
    elif conda_program():
        name = f"emscripten-{EMSCRIPTEN}"
        programs = conda_environment(name, f"emscripten={EMSCRIPTEN}", "nodejs>=22") / "bin"
        # conda-forge pairs this Emscripten with a Binaryen that lacks the options it passes.
        binaryen = conda_environment("binaryen-121", "binaryen=121")
        environment["EM_BINARYEN_ROOT"] = str(binaryen)
    else:
        programs = _from_emsdk()
    # An older Emscripten's settings would lead this one to that one's compiler.
    for name in ("EM_CONFIG", "EM_CACHE"):
        environment.pop(name, None)
    return environment | {"PATH": f"{programs}{os.pathsep}{environment['PATH']}"}


def node_for_tests() -> str:
    if _is_at_least(NODE_FOR_TESTS, "node", "--version"):
        return "node"
    if shutil.which("brew"):
        return str(_from_homebrew("node") / "node")
    name = f"Node.js-{NODE_FOR_TESTS}-or-later"
    return str(conda_environment(name, f"nodejs>={NODE_FOR_TESTS}") / "bin/node")


def _is_at_least(version: str, program: str, option: str) -> bool:
    if shutil.which(program) is None:
        return False
    printed = subprocess.run([program, option], capture_output=True, text=True).stdout
    return _numbers(printed) >= _numbers(version)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _from_homebrew(formula: str) -> Path:
    run_installer(formula, ["brew", "install", formula])
    return Path(subprocess.check_output(["brew", "--prefix", formula], text=True).strip(), "bin")


def _from_emsdk() -> Path:
    """With Emscripten's own installer, which changes nothing outside its folder."""
    folder = cache_folder() / f"emsdk-{EMSCRIPTEN}"

    def install() -> None:
        clone = ["git", "clone", "--quiet", "--depth=1", f"--branch={EMSCRIPTEN}"]
        run_installer("emsdk", [*clone, "https://github.com/emscripten-core/emsdk", str(folder)])
        for step in ("install", "activate"):
            run_installer("Emscripten", [str(folder / "emsdk"), step, EMSCRIPTEN])

    installed_once(folder, install)
    return folder / "upstream/emscripten"
