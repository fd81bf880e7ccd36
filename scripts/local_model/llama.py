"""Prints the folder that llama.cpp is installed in, after installing it if need be.

It needs only the standard library.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.installing import Unavailable, cache_folder, conda_environment, run_installer


def server_program() -> Path:
    return Path(shutil.which("llama-server") or install() / "bin/llama-server")


def library_prefix() -> Path:
    """The folder with include/llama.h."""
    if named := os.environ.get("HOLDFORM_LLAMA"):
        return Path(named)
    prefix = server_program().parent.parent
    return prefix if (prefix / "include/llama.h").exists() else install()


def install() -> Path:
    if shutil.which("brew") and not (cache_folder() / "llama.cpp/installed").exists():
        run_installer("llama.cpp", ["brew", "install", "llama.cpp"])
        return Path(subprocess.check_output(["brew", "--prefix"], text=True).strip())
    return conda_environment("llama.cpp", "llama.cpp=*=cpu*")


if __name__ == "__main__":
    try:
        print(library_prefix())
    except Unavailable as error:
        sys.exit(str(error))
