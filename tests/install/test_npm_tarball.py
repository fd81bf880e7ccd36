"""The tarball that `make npm` leaves, installed outside the checkout."""

import json
import tarfile

import pytest

import holdform
from tests.install import npm_job
from tests.install.npm_job import ROOT, TARBALL


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    npm_job.install(folder, TARBALL)
    return folder


def test_the_main_job_runs_by_import_and_by_require(project):
    npm_job.run_main_job(project)


def test_the_types_resolve_for_modules_commonjs_and_bundlers(project):
    npm_job.check_types(project)


def test_all_that_the_engine_carries_has_its_licence(project):
    npm_job.check_licences(project)


def test_it_has_the_version_of_the_python_package():
    assert holdform.__version__ == npm_job.VERSION


def test_it_has_not_grown_past_a_megabyte():
    assert TARBALL.stat().st_size < 1_000_000


@pytest.mark.xfail(strict=True, reason="a missed target: see docs/measure/performance.md")
def test_it_is_under_600_kb():
    assert TARBALL.stat().st_size < 600_000


def test_it_names_no_folder_of_the_machine_that_built_it():
    with tarfile.open(TARBALL) as archive:
        files = {file.name: archive.extractfile(file).read() for file in archive}
    assert "package/package.json" in files
    assert [name for name, content in files.items() if bytes(ROOT / "src") in content] == []


@pytest.mark.parametrize("folder", [".", "tests/typescript"])
def test_a_lock_file_names_no_host(folder):
    packages = json.loads((ROOT / folder / "package-lock.json").read_bytes())["packages"]
    assert len(packages) > 1
    assert [name for name, package in packages.items() if "resolved" in package] == []
