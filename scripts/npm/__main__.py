"""Usage: python3 -m scripts.npm. Builds the package into typescript/dist."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.installing import Unavailable, cache_folder
from scripts.npm.sources import fetch_from_apt
from scripts.npm.toolchain import emscripten_environment

ROOT = Path(__file__).resolve().parents[2]


def build_engine() -> Path:
    environment = emscripten_environment()
    folder = ROOT / "build/wasm"
    if not (folder / "build.ninja").exists():
        archives = cache_folder() / "archives"
        fetch_from_apt(archives)
        configure = ["emcmake", "cmake", "--preset", "wasm", "--log-level=WARNING"]
        run([*configure, f"-DHOLDFORM_ARCHIVES={archives}"], environment)
    jobs = os.environ.get("JOBS") or str(os.cpu_count())
    run(["cmake", "--build", str(folder), "--target", "holdform_wasm", "-j", jobs], environment)
    return folder / "holdform.wasm"


def run(command: list[str], environment: dict[str, str] | None = None) -> None:
    # npm reads the name of a tarball from standard output.
    if subprocess.run(command, cwd=ROOT, env=environment, stdout=sys.stderr).returncode != 0:
        sys.exit(f"{command[0]} failed")


def main() -> None:
    engine = build_engine()
    run([str(ROOT / "node_modules/.bin/tsc"), "--project", "typescript"])
    shutil.copyfile(engine, ROOT / "typescript/dist/holdform.wasm")


if __name__ == "__main__":
    try:
        main()
    except Unavailable as error:
        sys.exit(str(error))
