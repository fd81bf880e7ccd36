"""The sources of PCRE2 and utf8proc, which WebAssembly cannot take from the system.

The build downloads each release from its makers. A machine that reaches only its package mirror can
still have them, since Debian keeps the same files. The build checks their hashes either way.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

_RELEASES = {"pcre2": "10.42", "utf8proc": "2.8.0"}


def fetch_from_apt(archives: Path) -> None:
    """Puts in `archives` those of the releases that the system's package sources hold."""
    lacking = [
        name
        for name, version in _RELEASES.items()
        if not (archives / f"{name}-{version}.tar.gz").exists()
    ]
    if not lacking or shutil.which("apt-get") is None:
        return
    archives.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        apt = ["apt-get", "-qq", *_options_for_sources(folder)]
        for arguments in (["update"], ["source", "--download-only", "--tar-only", *lacking]):
            subprocess.run([*apt, *arguments], cwd=folder, capture_output=True, check=False)
        for name in lacking:
            for found in folder.glob(f"{name}_{_RELEASES[name]}.orig.tar.gz"):
                shutil.move(found, archives / f"{name}-{_RELEASES[name]}.tar.gz")


def _options_for_sources(folder: Path) -> list[str]:
    """Has apt read its own lists as lists of source packages, and change nothing in the system."""
    for part in ("parts", "lists/partial", "cache"):
        (folder / part).mkdir(parents=True)
    for listed in [
        *Path("/etc/apt").glob("sources.list"),
        *Path("/etc/apt").glob("sources.list.d/*"),
    ]:
        text = re.sub(r"^(Types: )?deb\b(?!-)", r"\1deb-src", listed.read_text(), flags=re.M)
        (folder / "parts" / listed.name).write_text(text)
    places = {
        "Etc::SourceList": "/dev/null",
        "Etc::SourceParts": folder / "parts",
        "State::Lists": folder / "lists",
        "Cache": folder / "cache",
    }
    return [f"-oDir::{name}={place}" for name, place in places.items()]
