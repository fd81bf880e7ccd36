import hashlib
import os
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def configure(source, build, *flags, **variables):
    command = ["cmake", "-G", "Ninja", "-S", source, "-B", build, *flags]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_a_build_names_every_missing_package_at_once(tmp_path):
    done = configure(ROOT, tmp_path / "build", PKG_CONFIG_LIBDIR=str(tmp_path), PKG_CONFIG_PATH="")
    assert done.returncode != 0
    for package in ("libpcre2-dev", "libzstd-dev", "libutf8proc-dev", "pcre2-devel"):
        assert package in done.stderr


@pytest.mark.parametrize(
    ("release", "is_genuine", "warning"),
    [("lib-1.tgz", True, ""), ("lib-1.tgz", False, "SHA-256"), ("absent", True, "Cannot")],
)
def test_a_release_is_unpacked_only_if_it_has_the_pinned_hash(
    tmp_path, release, is_genuine, warning
):
    with tarfile.open(tmp_path / "lib-1.tgz", "w:gz") as archive:
        archive.add(ROOT / "LICENSE", "lib-1/LICENSE")
    pinned = hashlib.sha256((tmp_path / "lib-1.tgz").read_bytes() if is_genuine else b"")
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(fetching NONE)
        include("{ROOT}/cmake/Dependencies.cmake")
        holdform_fetch(folder lib-1 "file://{tmp_path / release}" {pinned.hexdigest()})
        message(STATUS "folder=[${{folder}}]")
    """)
    done = configure(tmp_path, tmp_path / "build", "-DHOLDFORM_FETCH=ON")
    unpacked = tmp_path / "build/fetched/lib-1"
    assert warning in done.stderr
    assert unpacked.exists() == (not warning)
    assert f"folder=[{'' if warning else unpacked}]" in done.stdout
