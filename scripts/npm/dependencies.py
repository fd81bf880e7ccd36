"""Usage: python3 -m scripts.npm.dependencies FOLDER. Installs what the folder's lock file pins."""

import json
import os
import subprocess
import sys
from pathlib import Path


def install_locked(folder: Path) -> None:
    """Does nothing if each package that package.json names is there in its locked version."""
    locked = json.loads((folder / "package-lock.json").read_bytes())["packages"]
    paths = [f"node_modules/{name}" for name in locked[""]["devDependencies"]]
    if all(_version(folder / path) == locked[path]["version"] for path in paths):
        return
    print(f"Installing into {folder / 'node_modules'}: its locked packages", file=sys.stderr)
    # An npm that runs this script hands down its own options, which are not meant for this folder.
    options = ["--include=dev", "--include=optional", "--global=false", "--dry-run=false"]
    command = ["npm", "ci", "--ignore-scripts", "--loglevel=error", *options]
    # Its answer must stay out of standard output, where `npm pack` gives a tarball's name.
    done = subprocess.run([*command, "--prefix", os.path.abspath(folder)], stdout=sys.stderr)
    if done.returncode != 0:
        sys.exit("npm ci failed")


def _version(package: Path) -> object:
    manifest = package / "package.json"
    return json.loads(manifest.read_bytes())["version"] if manifest.exists() else None


if __name__ == "__main__":
    install_locked(Path(sys.argv[1]))
