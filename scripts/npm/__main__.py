"""Usage: python3 -m scripts.npm. Builds the package into typescript/dist.

npm runs this when it installs from a git URL, so it installs nothing into the system. Standard
output stays empty, since `npm pack` gives the tarball's name there.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from scripts.installing import Unavailable, cache_folder
from scripts.npm.dependencies import install_locked
from scripts.npm.licences import copy_licences
from scripts.npm.sources import fetch_from_apt
from scripts.npm.toolchain import emscripten_environment

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/wasm"
DIST = ROOT / "typescript/dist"
TSC = str(ROOT / "node_modules/.bin/tsc")


def require_one_version(root: Path) -> None:
    """npm reads the version before any script runs, so package.json has to repeat it."""
    packaged = json.loads((root / "package.json").read_bytes())["version"]
    declared = re.findall(r"project\(holdform VERSION (\S+)", (root / "CMakeLists.txt").read_text())
    if declared != [packaged]:
        sys.exit(f"package.json has version {packaged}, but CMakeLists.txt has {declared[0]}")


def require_build_tools() -> None:
    if lacking := [name for name in ("cmake", "ninja", "pkg-config") if not shutil.which(name)]:
        sys.exit(
            f"Building holdform needs {', '.join(lacking)}. Install with one of:\n"
            "  apt-get install cmake ninja-build pkg-config\n  brew install cmake ninja pkgconf"
        )


def discard_if_stale(build: Path, emscripten: Path) -> None:
    """CMake keeps a folder's first compiler, and refuses a folder that has moved."""
    cache = build / "CMakeCache.txt"
    if not cache.exists():
        return
    kept = dict(re.findall(r"^(\w+):\w+=(.*)$", cache.read_text(), re.MULTILINE))
    wanted = {
        "CMAKE_CACHEFILE_DIR": build,
        "CMAKE_TOOLCHAIN_FILE": emscripten / "cmake/Modules/Platform/Emscripten.cmake",
    }
    if any(Path(kept.get(name, "")).resolve() != path.resolve() for name, path in wanted.items()):
        shutil.rmtree(build)


def build_engine(environment: dict[str, str]) -> None:
    archives = cache_folder() / "archives"
    fetch_from_apt(archives)
    configure = ["emcmake", "cmake", "--preset", "wasm", "--log-level=WARNING"]
    run([*configure, f"-DHOLDFORM_ARCHIVES={archives}"], environment)
    jobs = os.environ.get("JOBS") or str(os.cpu_count())
    run(["cmake", "--build", str(BUILD), "--target", "holdform_wasm", "-j", jobs], environment)


def join_modules(environment: dict[str, str]) -> None:
    """Node takes most of a millisecond to load a module, so each entry gets a few joined ones.

    The others stay for the tests, and package.json leaves them out.
    """
    entries = [DIST / "index.js", DIST / "ai-sdk/index.js", *DIST.glob("entries/*.js")]
    esbuild = [str(ROOT / "node_modules/.bin/esbuild"), "--log-level=warning", "--allow-overwrite"]
    joining = ["--bundle", "--splitting", "--format=esm", "--keep-names", "--platform=neutral"]
    # One folder down, where "../holdform.wasm" is still right.
    places = [f"--outdir={DIST}", f"--outbase={DIST}", "--chunk-names=chunks/[hash]"]
    outside = ["--external:holdform", "--external:*.wasm"]
    # Node prints the whole line of an uncaught error.
    shrinking = ["--minify", "--line-limit=100"]
    run([*esbuild, *joining, *shrinking, *places, *outside, *map(str, entries)], environment)


def remove_private_types() -> None:
    """Keeps the declarations that the entries lead to."""
    entries = [DIST / "index.d.ts", DIST / "ai-sdk/index.d.ts"]
    listing = ["--ignoreConfig", "--listFilesOnly", "--module", "nodenext"]
    listed = subprocess.check_output([TSC, *listing, *entries], cwd=ROOT, text=True)
    public = {(ROOT / line).resolve() for line in listed.splitlines()}
    for declaration in set(DIST.rglob("*.d.ts")) - public:
        declaration.unlink()


def run(command: list[str], environment: dict[str, str]) -> None:
    if subprocess.run(command, cwd=ROOT, env=environment, stdout=sys.stderr).returncode != 0:
        sys.exit(f"{command[0]} failed")


def main() -> None:
    require_one_version(ROOT)
    require_build_tools()
    install_locked(ROOT)
    # Each install from git has a new folder. With relative paths, ccache still knows the files.
    environment = {"CCACHE_BASEDIR": str(ROOT)} | emscripten_environment()
    named = subprocess.check_output(["em-config", "EMSCRIPTEN_ROOT"], env=environment, text=True)
    emscripten = Path(named.strip())
    discard_if_stale(BUILD, emscripten)
    build_engine(environment)

    shutil.rmtree(DIST, ignore_errors=True)
    run([TSC, "--project", "typescript"], environment)
    join_modules(environment)
    remove_private_types()
    shutil.copyfile(BUILD / "holdform.wasm", DIST / "holdform.wasm")
    copy_licences(DIST / "licenses", ROOT / "src", BUILD / "fetched", emscripten)


if __name__ == "__main__":
    try:
        main()
    except Unavailable as error:
        sys.exit(str(error))
