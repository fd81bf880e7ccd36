"""Runs a holdform command against the local model, by adding --model and --base-url to it."""

import argparse
import signal
import subprocess
import sys

from scripts.installing import Unavailable

from .install import MODEL, REVISIONS
from .server import serve


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=REVISIONS, default=MODEL, help=f"default: {MODEL}")
    parser.add_argument("program")
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    # By default this signal would skip the clean-up, and leave the server running.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with serve(options.model) as url:
            model = ["--model", f"llamacpp/{options.model}", "--base-url", url]
            return subprocess.call([options.program, *options.arguments, *model])
    except Unavailable as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
