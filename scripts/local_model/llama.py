"""Prints the folder that llama.cpp is installed in, after installing it if need be.

It needs only the standard library.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path


class Unavailable(Exception):
    """A server or the model cannot be had on this machine."""


def cache_folder() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "holdform"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def server_program() -> Path:
    return Path(shutil.which("llama-server") or install() / "bin/llama-server")


def library_prefix() -> Path:
    """The folder with include/llama.h."""
    if named := os.environ.get("HOLDFORM_LLAMA"):
        return Path(named)
    prefix = server_program().parent.parent
    return prefix if (prefix / "include/llama.h").exists() else install()


def install() -> Path:
    prefix = cache_folder() / "llama.cpp"
    # A conda environment cannot be moved into place, so a mark says that it is whole.
    installed = prefix / "installed"
    if not installed.exists():
        if shutil.which("brew"):
            run_installer("llama.cpp", ["brew", "install", "llama.cpp"])
            return Path(subprocess.check_output(["brew", "--prefix"], text=True).strip())
        install_from_conda_forge("llama.cpp", prefix)
        installed.touch()
    return prefix


def install_from_conda_forge(package: str, prefix: Path) -> None:
    conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if conda is None:
        raise Unavailable(
            f"{package} was not found. Install it, or else Homebrew, micromamba, mamba or conda, "
            "with which it is installed for you."
        )
    shutil.rmtree(prefix, ignore_errors=True)
    channel = ["--override-channels", "--channel", "conda-forge"]
    create = [conda, "create", "--quiet", "--yes", "--prefix", str(prefix)]
    run_installer(package, [*create, *channel, f"{package}=*=cpu*"])


def run_installer(package: str, command: list[str]) -> None:
    print(f"Installing {package} with {command[0]}", file=sys.stderr)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise Unavailable(f"{command[0]} could not install {package}:\n{done.stdout}")


if __name__ == "__main__":
    try:
        print(library_prefix())
    except Unavailable as error:
        sys.exit(str(error))
