"""Installs programs that the system's packages lack, with only the standard library."""

import os
import shutil
import subprocess
import sys
from pathlib import Path


class Unavailable(Exception):
    """A program or a model cannot be had on this machine."""


def cache_folder() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "holdform"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def conda_environment(name: str, *packages: str) -> Path:
    """The folder `name` in the cache, after installing the packages from conda-forge if need be."""
    prefix = cache_folder() / name
    # A conda environment cannot be moved into place, so a mark says that it is whole.
    installed = prefix / "installed"
    if installed.exists():
        return prefix
    conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if conda is None:
        raise Unavailable(
            f"{name} was not found. Install it, or else Homebrew, micromamba, mamba or conda, "
            "with which it is installed for you."
        )
    shutil.rmtree(prefix, ignore_errors=True)
    channel = ["--override-channels", "--channel", "conda-forge"]
    run_installer(name, [conda, "create", "-q", "-y", "--prefix", str(prefix), *channel, *packages])
    installed.touch()
    return prefix


def run_installer(package: str, command: list[str]) -> None:
    print(f"Installing {package} with {command[0]}", file=sys.stderr)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise Unavailable(f"{command[0]} could not install {package}:\n{done.stdout}")
