"""Lets the tests, and the processes that they start, import the package that `make test` built."""

import os
import sys
from pathlib import Path

import pytest

from tests.support.browser import Browser, find_browser

# It comes last, so that PYTHONPATH can name another build.
BUILT = str(Path(__file__).resolve().parents[1] / "build/python")
sys.path.append(BUILT)
folders = [*filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)), BUILT]
os.environ["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, folders))
# Else a test without a key would run a cloud's credential chain, which asks a metadata address.
os.environ["HOLDFORM_DEFAULT_CREDENTIALS"] = "0"


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if find_browser() is None:
        assert "CI" not in os.environ, "Chromium is missing: run scripts/setup test"
        pytest.skip("Chromium is not installed")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()
