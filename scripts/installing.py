"""Installs programs that the system's packages lack, with only the standard library."""

from __future__ import annotations

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


class Unavailable(Exception):
    """A program or a model cannot be had on this machine."""


def cache_folder() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "holdform"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def installed_once(folder: Path, install: Callable[[], None]) -> None:
    """Has `install` make the folder, unless it is whole. Processes that ask together take turns."""
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # An installation cannot be moved into place, so a mark says that it is whole.
        if not (folder / "installed").exists():
            shutil.rmtree(folder, ignore_errors=True)
            install()
            (folder / "installed").touch()


def conda_program() -> str | None:
    return next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)


def conda_environment(name: str, *packages: str) -> Path:
    """The folder `name` in the cache, after installing the packages from conda-forge if need be."""
    prefix = cache_folder() / name

    def install() -> None:
        conda = conda_program()
        if conda is None:
            raise Unavailable(
                f"{name} was not found. Install it, or else Homebrew, micromamba, mamba or conda, "
                "with which it is installed for you."
            )
        create = [conda, "create", "-q", "-y", "--prefix", str(prefix)]
        run_installer(name, [*create, "--override-channels", "--channel", "conda-forge", *packages])

    installed_once(prefix, install)
    return prefix


def run_installer(package: str, command: list[str]) -> None:
    print(f"Installing {package} with {command[0]}", file=sys.stderr)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise Unavailable(f"{command[0]} could not install {package}:\n{done.stdout}")
