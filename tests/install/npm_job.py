"""Usage: python3 -m tests.install.npm_job SPECIFIER

Installs the npm package into a new project outside the checkout, and uses it there as a user would.
It needs only the standard library.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.npm.toolchain import node_for_tests
from tests.support.loopback import Answer, Provider, environment

ROOT = Path(__file__).resolve().parents[2]
VERSION = json.loads((ROOT / "package.json").read_bytes())["version"]
TARBALL = ROOT / f"build/dist/holdform-{VERSION}.tgz"
WRONG = '{"vendor": "Acme", "total": -1}'
FENCED = '```json\n{"vendor": "Acme", "total": 12.5}\n```'
LICENSED = "cldr compiler-rt emscripten libcxx libcxxabi libunwind musl pcre2 utf8proc"


def quietly(project, *command):
    """The output of a command that succeeds without a warning."""
    done = subprocess.run(command, cwd=project, env=environment(), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def install(project, specifier):
    shutil.copytree(ROOT / "tests/install/npm", project, dirs_exist_ok=True)
    # From git the package has to run its build, for which npm asks the user's approval.
    approved = {specifier: True} if str(specifier).startswith("git+") else {}
    (project / "package.json").write_text(json.dumps({"private": True, "allowScripts": approved}))
    quietly(project, "npm", "install", "--no-audit", "--no-update-notifier", specifier)
    # The package brings nothing along.
    assert [folder.name for folder in project.glob("node_modules/[!.]*")] == ["holdform"]
    (project / "node_modules/zod").symlink_to(ROOT / "tests/typescript/node_modules/zod")


def answer(request):
    return Answer(FENCED if "must be positive" in json.dumps(request.body) else WRONG)


def run_main_job(project):
    for node in {"node", node_for_tests()}:
        for script in ("by-import.mjs", "by-require.cjs"):
            with Provider(answer) as provider:
                assert quietly(project, node, script, provider.url) == "done\n"
            journal = project / "calls.jsonl"
            attempts = map(json.loads, journal.read_text().splitlines())
            assert [attempt["response"] for attempt in attempts] == [WRONG, FENCED]
            journal.unlink()
        print("holdform works on Node.js", quietly(project, node, "--version"), end="")


def check_types(project):
    """The package's own declarations are checked too, and without Node's types."""
    for suffix in (".mts", ".cts"):
        shutil.copy(project / "types.ts", project / f"types{suffix}")
    tsc = [ROOT / "node_modules/.bin/tsc", "--strict", "--noEmit", "--target", "es2022"]
    quietly(project, *tsc, "--module", "nodenext", "types.mts", "types.cts")
    quietly(project, *tsc, "--module", "esnext", "--moduleResolution", "bundler", "types.ts")


def check_licences(project):
    package = project / "node_modules/holdform"
    texts = package.glob("typescript/dist/licenses/*/*")
    assert sorted({re.sub(r"-[\d.]+$", "", text.parent.name) for text in texts}) == LICENSED.split()
    assert (package / "LICENSE").exists()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        install(Path(folder), sys.argv[1])
        for step in (run_main_job, check_types, check_licences):
            step(Path(folder))
