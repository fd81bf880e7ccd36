"""Bundles one job with the installed tarball, and runs it in Node, in Chromium and in workerd."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.install.npm_job import TARBALL, answer, install
from tests.support.loopback import Provider, Raw, environment

HERE = Path(__file__).resolve().parent
ESBUILD = HERE.parents[1] / "node_modules/.bin/esbuild"
ENGINE = HERE.parents[1] / "typescript/dist/holdform.wasm"
WORKERD = HERE / "node_modules/.bin/workerd"
EXPECTED = {
    "recovered": {"vendor": "Acme", "total": 1250},
    "evidence": ["Acme", "1,250.00"],
    "tooDeep": "limit_exceeded",
    "awaited": "rule_violation",
    "linted": True,
    "middleware": "function",
    "extracted": {"vendor": "Acme", "total": 12.5},
    "streamed": {"vendor": "Acme", "total": 12.5},
}
# Its only way out is to the provider, and it has none of Node's modules.
WORKERD_CONFIG = """
using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (services = [
  (name = "provider", external = (address = "{address}", http = ())),
  (name = "main", worker = (
    compatibilityDate = "2025-01-01",
    modules = [
      (name = "worker.js", esModule = embed "worker.js"),
      (name = "{wasm}", wasm = embed "{wasm}"),
    ],
    bindings = [(name = "BASE_URL", text = "http://{address}")],
    globalOutbound = "provider",
  )),
]);
"""


def run(folder, *command):
    done = subprocess.run(
        command, cwd=folder, env=environment(), capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-2000:]
    return done


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    install(folder, TARBALL)
    shutil.copytree(HERE / "runtimes", folder, dirs_exist_ok=True)
    return folder


@pytest.fixture
def bundle(project, tmp_path):
    """The bundle goes to a folder from which no package can be found."""

    def bundle(entry, *options):
        command = [ESBUILD, project / entry, "--bundle", "--log-level=warning", *options]
        assert run(tmp_path, *command).stderr == ""

    return bundle


@pytest.mark.parametrize(("form", "file"), [("esm", "main.mjs"), ("cjs", "main.cjs")])
def test_a_bundle_runs_in_node(tmp_path, bundle, form, file):
    bundle("node.js", "--platform=node", f"--format={form}", f"--outfile={file}")
    with Provider(answer) as provider:
        assert json.loads(run(tmp_path, "node", file, provider.url).stdout) == EXPECTED


@pytest.mark.parametrize("is_inlined", [True, False])
def test_a_bundle_runs_in_chromium(tmp_path, bundle, browser, is_inlined):
    # Vite and webpack set this condition, and serve the engine as a file of its own.
    options = [] if is_inlined else ["--conditions=production"]
    bundle("browser.js", *options, "--format=esm", "--outfile=main.js")
    files = {
        "/": ("text/html", b'<link rel="icon" href="data:,">'),
        "/main.js": ("text/javascript", (tmp_path / "main.js").read_bytes()),
        "/holdform.wasm": ("application/wasm", ENGINE.read_bytes()),
    }

    def serve(request):
        if request.path not in files:
            return answer(request)
        kind, content = files[request.path]
        return Raw(200, content, {"content-type": kind})

    with Provider(serve) as provider:
        browser.call("Page.navigate", url=provider.url)
        running = 'import("/main.js").then(() => job(location.origin))'
        assert browser.evaluate(running, awaitPromise=True) == EXPECTED
    assert browser.errors() == []
    assert any(request.path == "/holdform.wasm" for request in provider.requests) != is_inlined


def test_a_bundle_runs_in_workerd(tmp_path, bundle):
    # As Cloudflare's own bundler does.
    options = ["--conditions=workerd,worker,browser", "--loader:.wasm=copy"]
    bundle("worker.js", *options, "--format=esm", "--outdir=.")
    [wasm] = tmp_path.glob("*.wasm")
    with Provider(answer) as provider:
        address = provider.url.removeprefix("http://")
        config = WORKERD_CONFIG.format(address=address, wasm=wasm.name)
        (tmp_path / "config.capnp").write_text(config)
        done = run(tmp_path, WORKERD, "test", "config.capnp")
    [results] = re.findall(r"results: (\{.*\})", done.stdout + done.stderr)
    assert json.loads(results) == EXPECTED
