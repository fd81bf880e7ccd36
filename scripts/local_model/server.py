"""Runs llama-server for the length of a `with` block."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from typing import IO

from .install import MODEL, model_file
from .llama import server_program

HOST = "127.0.0.1"
START_SECONDS = 120
STOP_SECONDS = 10


@contextmanager
def serve(model: str = MODEL) -> Iterator[str]:
    """Gives the base URL of an OpenAI-compatible API. Raises Unavailable if none can be had."""
    command = [str(server_program()), "--model", str(model_file(model)), "--alias", model]
    port = free_port()
    command += ["--host", HOST, "--port", str(port), "--jinja", "--offline", "--parallel", "1"]
    # Threads spin while they wait for each other, which is ruinous on a small, busy machine.
    command += ["--threads", "1"]
    # The user's settings for a server of their own, such as a key, are not meant for this one.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("LLAMA_")}
    with running(command, environment, port, "/health"):
        yield f"http://{HOST}:{port}/v1"


@contextmanager
def running(
    command: list[str], environment: dict[str, str], port: int, path: str
) -> Iterator[None]:
    """Runs a server, which is ready once it answers at `path`."""
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=environment
        ) as process,
    ):
        try:
            wait_until_ready(process, port, path, log)
            yield
        finally:
            process.terminate()
            try:
                process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until_ready(
    process: subprocess.Popen[bytes], port: int, path: str, log: IO[bytes]
) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), closing(HTTPConnection(HOST, port, timeout=5)) as connection:
            connection.request("GET", path)
            if connection.getresponse().status == 200:
                return
        time.sleep(0.1)
    log.seek(0)
    last_words = log.read()[-2000:].decode(errors="replace")
    raise RuntimeError(f"The server did not start. Its log ends:\n{last_words}")
