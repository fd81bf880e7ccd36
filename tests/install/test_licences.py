import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def gather(folder, *origins):
    command = [sys.executable, ROOT / "cmake/licences.py", folder, *origins]
    return subprocess.run(command, capture_output=True, text=True)


def test_texts_come_from_a_source_folder_and_from_a_homebrew_keg(tmp_path):
    for name in (
        "source/LICENCE",
        "source/a.c",
        "keg/COPYING.LESSER",
        "keg/INSTALL_RECEIPT.json",
        "keg/include/b.h",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "b.h").symlink_to(tmp_path / "keg/include/b.h")
    out = tmp_path / "out"
    assert gather(out, f"a={tmp_path}/source", f"b={tmp_path}/b.h").returncode == 0
    texts = {str(file.relative_to(out)): file.read_text() for file in out.glob("[ab]/*")}
    assert texts == {"a/LICENCE": "source/LICENCE", "b/COPYING.LESSER": "keg/COPYING.LESSER"}


@pytest.mark.parametrize("origin", [".", "stray.h", "absent.h"])
def test_a_library_without_a_text_stops_the_build(tmp_path, origin):
    (tmp_path / "stray.h").touch()
    done = gather(tmp_path / "out", f"bare={tmp_path / origin}")
    assert done.returncode == 1
    assert "licence text" in done.stderr
    assert "bare" in done.stderr


@pytest.mark.skipif(not shutil.which("dpkg-query"), reason="needs Debian's packages")
def test_the_build_finds_every_text_and_the_whole_lgpl(tmp_path):
    options = ["-DHOLDFORM_PYTHON=ON", "-DHOLDFORM_LICENCES=ON", "-DSKBUILD_METADATA_DIR=unused"]
    subprocess.run(["cmake", "-G", "Ninja", "-S", ROOT, "-B", tmp_path, *options], check=True)
    found = tmp_path / "licenses"
    carried = "cldr cli11 fmt libcsv libyaml nanobind pcre2 robin-map tomlplusplus utf8proc zstd"
    assert sorted(folder.name for folder in found.iterdir()) == carried.split()
    assert "END OF TERMS AND CONDITIONS" in (found / "libcsv/LGPL-2.1").read_text()
