"""Finds or fetches the server and the model. Both are kept outside the checkout."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from huggingface_hub import snapshot_download

from .convert import SOURCE_FILES, convert

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
REVISION = "12fd25f77366fa6b3b4b768ec3050bf629380bac"
MODEL = "SmolLM2-135M-Instruct"


class Unavailable(Exception):
    """The server or the model cannot be had on this machine."""


def cache_folder() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "holdform"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def server_program() -> Path:
    if found := shutil.which("llama-server"):
        return Path(found)
    prefix = cache_folder() / "llama.cpp"
    # A conda environment cannot be moved into place, so a mark says that it is whole.
    installed = prefix / "installed"
    if not installed.exists():
        if shutil.which("brew"):
            run_installer(["brew", "install", "llama.cpp"])
            brew_prefix = subprocess.check_output(["brew", "--prefix"], text=True).strip()
            return Path(brew_prefix) / "bin/llama-server"
        install_from_conda_forge(prefix)
        installed.touch()
    return prefix / "bin/llama-server"


def install_from_conda_forge(prefix: Path) -> None:
    conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
    if conda is None:
        raise Unavailable(
            "llama-server is not on the PATH. Install llama.cpp, or else Homebrew, micromamba, "
            "mamba or conda, with which it is installed for you."
        )
    shutil.rmtree(prefix, ignore_errors=True)
    channel = ["--override-channels", "--channel", "conda-forge"]
    run_installer(
        [conda, "create", "--quiet", "--yes", "--prefix", str(prefix), *channel, "llama.cpp=*=cpu*"]
    )


def run_installer(command: list[str]) -> None:
    print(f"Installing llama.cpp with {command[0]}", file=sys.stderr)
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise Unavailable(f"{command[0]} could not install llama.cpp:\n{done.stdout}")


def model_file() -> Path:
    target = cache_folder() / f"{MODEL}-{REVISION[:8]}-Q8_0.gguf"
    if target.exists():
        return target
    print(f"Downloading {REPOSITORY} and converting it to {target}", file=sys.stderr)
    try:
        source = snapshot_download(
            REPOSITORY,
            revision=REVISION,
            allow_patterns=SOURCE_FILES,
            cache_dir=cache_folder() / "hub",
        )
    except OSError as error:
        raise Unavailable(f"{REPOSITORY} could not be downloaded: {error}") from error
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        partial = Path(scratch) / target.name
        convert(Path(source), partial)
        partial.replace(target)
    return target
