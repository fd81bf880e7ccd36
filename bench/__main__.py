import importlib
import importlib.metadata
import json
import platform
import subprocess
import sys

from bench.common import ROOT, WORK

PARTS = (
    "responses",
    "scaling",
    "program",
    "calls",
    "batch_api",
    "python",
    "client",
    "masks",
    "evidence",
    "changes",
    "accuracy",
)


def print_versions() -> None:
    pins = (ROOT / "bench" / "requirements.txt").read_text().splitlines()
    names = [pin.split("==")[0] for pin in pins if "==" in pin]
    versions = [f"{name} {importlib.metadata.version(name)}" for name in names]
    ajv = json.loads((WORK / "node_modules" / "ajv" / "package.json").read_bytes())["version"]
    node = subprocess.check_output(["node", "--version"], text=True).strip()
    floor = subprocess.check_output(["pkg-config", "--modversion", "simdjson"], text=True).strip()
    print(f"Python {platform.python_version()}, {', '.join(versions)}.")
    print(f"Node {node}, Ajv {ajv}, simdjson {floor}.\n")


if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(
        f"bench: no part named {', '.join(unknown)}; there are {', '.join(PARTS)}"
        " and, in `make bench`, typescript"
    )
print_versions()
for part in sys.argv[1:] or PARTS:
    print(f"## {part}\n", flush=True)
    importlib.import_module(f"bench.{part}").run()
