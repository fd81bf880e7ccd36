"""What a user does first, run against an installed package by scripts/test-install."""

import argparse
import importlib
import json
import os
import runpy
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import holdform

MODELS = """
from pydantic import BaseModel, field_validator

class Invoice(BaseModel):
    vendor: str
    total: float

    @field_validator("total")
    @classmethod
    def is_positive(cls, total):
        if total <= 0:
            raise ValueError("the total must be positive")
        return total
"""
WRONG = '{"vendor": "Acme", "total": -1}'
FENCED = '```json\n{"vendor": "Acme", "total": 12.5}\n```'
SCHEMA = ["--schema", "models:Invoice"]


def command(*arguments):
    program = Path(sys.executable).with_name("holdform")
    done = subprocess.run([program, *arguments], stdout=subprocess.PIPE, check=True, timeout=60)
    return json.loads(done.stdout)


def extract_and_analyse(loopback, with_libcurl):
    invoice_class = importlib.import_module("models").Invoice
    expected = invoice_class(vendor="Acme", total=12.5)
    assert holdform.check(FENCED, invoice_class).value == expected

    def answer(request):
        told = "must be positive" in json.dumps(request.body)
        return loopback["Answer"](FENCED if told else WRONG)

    with loopback["Provider"](answer) as provider:
        with holdform.Client("openai/m", base_url=provider.url, journal="calls.jsonl") as client:
            assert client.extract(invoice_class, "Tea for 12.50") == expected
        if with_libcurl:
            asking = ["--model", "openai/m", "--base-url", provider.url, "Tea for 12.50"]
            assert command("extract", *SCHEMA, *asking) == expected.model_dump()

    report = holdform.analyze("calls.jsonl", schema=invoice_class).to_dict()
    assert report["total"]["cause"] == {"rule_violation": 1}
    assert report["total"]["outcomes"]["recovered"] == 1
    assert command("analyze", "calls.jsonl", *SCHEMA, "--json") == report


def assert_self_contained():
    """No library that the package has loaded may be one that a bare system lacks."""
    code = "import holdform; print(open('/proc/self/maps').read())"
    maps = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    files = {line.split()[-1] for line in maps.stdout.splitlines() if ".so" in line}
    for name in ("libpcre2", "libfmt", "libcsv", "libyaml", "libutf8proc", "libzstd", "libcurl"):
        outside = [file for file in files if name in file and not file.startswith(sys.prefix)]
        assert not outside, outside
    assert any("_core" in file for file in files)


def assert_bundled_libraries_have_licences():
    files = metadata.files("holdform")
    licensed = {file.parent.name for file in files if file.parent.parent.name == "licenses"}
    for file in files:
        if file.parent.name in ("holdform.libs", ".dylibs"):
            assert any(name in file.name for name in licensed), f"no licence text for {file}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--self-contained", action="store_true")
    parser.add_argument("--no-libcurl", action="store_true")
    arguments = parser.parse_args()
    package = Path(holdform.__file__).parent
    assert package.is_relative_to(sys.prefix), package
    assert (package / "py.typed").exists()
    assert_bundled_libraries_have_licences()

    loopback = runpy.run_path(str(arguments.checkout.resolve() / "tests/support/loopback.py"))
    harmless = loopback["environment"]()
    os.environ.clear()
    os.environ.update(harmless)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.path.insert(0, folder)
        Path("models.py").write_text(MODELS)
        extract_and_analyse(loopback, not arguments.no_libcurl)
        if arguments.self_contained and sys.platform == "linux":
            assert_self_contained()
    print(f"holdform {holdform.__version__} works on Python {sys.version.split()[0]}")


if __name__ == "__main__":
    main()
