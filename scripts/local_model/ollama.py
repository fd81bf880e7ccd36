"""Runs Ollama with the local model for the length of a `with` block, installing it if need be."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scripts.installing import conda_environment, run_installer

from .install import MODEL, model_file
from .server import HOST, free_port, running


def ollama_program() -> str:
    if found := shutil.which("ollama"):
        return found
    if shutil.which("brew"):
        run_installer("ollama", ["brew", "install", "ollama"])
        return "ollama"
    return str(conda_environment("ollama", "ollama=*=cpu*") / "bin/ollama")


@contextmanager
def serve(context: int) -> Iterator[str]:
    """Gives the base URL. `context` is the server's default, in tokens. Raises Unavailable."""
    program, weights, port = ollama_program(), model_file(), free_port()
    with tempfile.TemporaryDirectory() as home:
        # Nothing of the user's own Ollama is read or changed, and nothing leaves this machine.
        environment = {key: value for key, value in os.environ.items() if "OLLAMA" not in key} | {
            "HOME": home,
            "OLLAMA_MODELS": f"{home}/models",
            "OLLAMA_HOST": f"{HOST}:{port}",
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_CONTEXT_LENGTH": str(context),
        }
        recipe = Path(home, "Modelfile")
        recipe.write_text(f'FROM "{weights}"\nPARAMETER num_thread 1\n')
        with running([program, "serve"], environment, port, "/api/version"):
            create = [program, "create", MODEL, "--file", str(recipe)]
            subprocess.run(create, env=environment, check=True, capture_output=True)
            yield f"http://{HOST}:{port}"
