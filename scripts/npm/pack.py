"""Usage: python3 -m scripts.npm.pack. Puts the package that was last built into build/dist.

The tarball's package.json has no `prepare` script. It would never run, but npm would warn of it.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = ROOT / "build/dist"

if __name__ == "__main__":
    manifest = json.loads((ROOT / "package.json").read_bytes())
    del manifest["scripts"], manifest["devDependencies"]
    TARGET.mkdir(parents=True, exist_ok=True)
    for earlier in TARGET.glob("*.tgz"):
        earlier.unlink()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "typescript/dist", Path(folder, "typescript/dist"))
        for name in ("LICENSE", "README.md"):
            shutil.copy(ROOT / name, folder)
        Path(folder, "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
        command = ["npm", "pack", "--loglevel=warn", "--pack-destination", str(TARGET)]
        sys.exit(subprocess.run(command, cwd=folder).returncode)
