"""The installed header and shared library, as a C program and a foreign caller meet them."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.apps.cli.test_package import output_of


@pytest.fixture
def prefix(program, tmp_path):
    folder = tmp_path / "prefix"
    output_of("cmake", "--install", program.parent, "--prefix", folder)
    return folder


def test_the_example_builds_as_c99_and_judges(root, prefix, tmp_path):
    source, build = shutil.copytree(root / "examples/c", tmp_path / "source"), tmp_path / "build"
    flags = "-DCMAKE_C_FLAGS=-std=c99 -pedantic-errors -Wall -Wextra -Werror"
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON", flags]
    output_of("cmake", "-S", source, "-B", build, "-GNinja", *options)
    output_of("cmake", "--build", build)

    def judge(schema, response):
        return subprocess.run([build / "judge", schema, response], capture_output=True, text=True)

    schema = '{"type": "array", "items": {"enum": ["low", "high"]}}'
    assert judge(schema, "Here: ['HIGH']").stdout == '["high"]\n'
    rejected = judge(schema, '["mid"]')
    assert (rejected.returncode, json.loads(rejected.stdout)["cause"]) == (1, "enum_violation")
    failed = judge("{", "[]")
    assert (failed.returncode, json.loads(failed.stderr)["kind"]) == (2, "schema")


def test_ctypes_finds_every_function_of_the_header(prefix):
    header = (prefix / "include/holdform/holdform.h").read_text()
    names = re.findall(r"^HOLDFORM_API [^(]*?(\w+)\(", header, re.M)
    assert "holdform_check" in names
    script = (
        "import ctypes, sys\n"
        "library = ctypes.CDLL(sys.argv[1])\n"
        "for name in sys.argv[2:]: getattr(library, name)\n"
        "library.holdform_version.restype = ctypes.c_char_p\n"
        "print('holdform', library.holdform_version().decode())"
    )
    library = next(prefix.glob("lib*/libholdform_c.*"))
    version = output_of(prefix / "bin/holdform", "--version")
    assert output_of(sys.executable, "-c", script, library, *names) == version
