"""How the build of the npm package meets machines that differ from this one."""

import os
import shutil
from pathlib import Path

import pytest

from scripts.npm.__main__ import discard_if_stale, require_build_tools, require_one_version
from scripts.npm.licences import copy_licences
from scripts.npm.toolchain import EMSCRIPTEN, emscripten_environment


@pytest.fixture
def provide(tmp_path, monkeypatch):
    """Empties the PATH and the cache, and gives a way to put a stand-in for a program there."""
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("mkdir", "cp"):
        (programs / name).symlink_to(shutil.which(name))
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def provide(name, script):
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
        return programs / name

    return provide


def first_on_path(environment):
    return Path(environment["PATH"].split(os.pathsep)[0])


@pytest.mark.parametrize("version", [EMSCRIPTEN, "4.0.10-git", "10.0.0"])
def test_an_emscripten_that_is_new_enough_is_used(provide, version):
    emcc = provide("emcc", f"echo {version}")
    assert first_on_path(emscripten_environment()) == emcc.parent


@pytest.mark.parametrize("emcc", ["echo 3.1.69", "echo 4.0.8", "exit 1"])
def test_an_old_or_broken_emscripten_gives_way_to_one_from_conda(
    provide, emcc, tmp_path, monkeypatch
):
    provide("emcc", emcc)
    provide("conda", 'mkdir "$5"')
    monkeypatch.setenv("EM_CONFIG", "/old/.emscripten")
    environment = emscripten_environment()
    assert first_on_path(environment) == tmp_path / f"holdform/emscripten-{EMSCRIPTEN}/bin"
    assert "EM_CONFIG" not in environment


def test_without_conda_or_homebrew_emsdk_installs_it_once(provide, tmp_path):
    emsdk = provide("emsdk-stand-in", f'echo "$@" >>{tmp_path}/steps')
    provide("git", f'mkdir "$6" && cp {emsdk} "$6/emsdk"')
    for _ in range(2):
        programs = first_on_path(emscripten_environment())
        assert programs == tmp_path / f"holdform/emsdk-{EMSCRIPTEN}/upstream/emscripten"
    assert (tmp_path / "steps").read_text() == f"install {EMSCRIPTEN}\nactivate {EMSCRIPTEN}\n"


def test_missing_build_tools_are_named_together(provide):
    provide("cmake", "")
    with pytest.raises(SystemExit, match="needs ninja, pkg-config"):
        require_build_tools()


@pytest.mark.parametrize(
    ("folder", "emscripten", "is_kept"),
    [("build", "new", True), ("elsewhere", "new", False), ("build", "old", False)],
)
def test_a_build_folder_is_kept_only_in_its_place_and_with_its_compiler(
    tmp_path, folder, emscripten, is_kept
):
    build = tmp_path / "build"
    build.mkdir()
    toolchain = tmp_path / emscripten / "cmake/Modules/Platform/Emscripten.cmake"
    (build / "CMakeCache.txt").write_text(
        f"CMAKE_CACHEFILE_DIR:INTERNAL={tmp_path / folder}\n"
        f"CMAKE_TOOLCHAIN_FILE:FILEPATH={toolchain}\n"
    )
    discard_if_stale(build, tmp_path / "new")
    assert build.exists() == is_kept


def test_two_versions_stop_the_build(tmp_path):
    (tmp_path / "package.json").write_text('{"version": "0.1.0"}')
    (tmp_path / "CMakeLists.txt").write_text("project(holdform VERSION 0.2.0 LANGUAGES CXX)")
    with pytest.raises(SystemExit, match="0.1.0, but CMakeLists.txt has 0.2.0"):
        require_one_version(tmp_path)


def test_a_library_without_a_licence_text_stops_the_build(tmp_path):
    (tmp_path / "fetched/bare-1.0").mkdir(parents=True)
    with pytest.raises(SystemExit, match="No licence text was found for bare-1.0"):
        copy_licences(tmp_path / "out", tmp_path, tmp_path / "fetched", tmp_path)
