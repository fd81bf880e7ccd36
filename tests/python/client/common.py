"""What the tests of the clients share."""

import asyncio
import inspect
import json
import os
import ssl
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import httpx
import pydantic

import holdform
from tests.support.loopback import Answer, Raw, anthropic, event_lines

MODELS = ["openai/m", "openai-responses/m", "anthropic/m", "gemini/m"]
GOOD, BAD = '{"name": "Ada", "age": 36}', '{"name": "Ada", "age": -1}'


class Person(pydantic.BaseModel):
    name: str
    age: int = pydantic.Field(ge=0)


ADA = Person(name="Ada", age=36)


def error(status, message="no", headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def busy(milliseconds=1):
    return error(429, "slow down", {"retry-after-ms": str(milliseconds)})


def aged(request, delay=0):
    """The answer to a prompt that is a number."""
    return Answer(json.dumps({"name": "Ada", "age": int(request.prompt)}), delay=delay)


def piece_from_claude(text, reason, input_tokens, *, streamed):
    """A reply of ten output tokens, which ends for this reason."""
    body, events = anthropic(Answer(text), None)
    usage = {"input_tokens": input_tokens, "output_tokens": 10}
    head = {"model": "claude-sonnet-4-5", "usage": usage}
    if not streamed:
        return Raw(200, body | head | {"stop_reason": reason})
    events[0]["message"] |= head
    events[-2] |= {"delta": {"stop_reason": reason}, "usage": usage}
    return Raw(200, "".join(event_lines(events)).encode(), {"content-type": "text/event-stream"})


def certified(folder):
    """A server's TLS context, whose certificate is in `folder` as cert.pem."""
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1"
    names = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(f"{make} {names}".split(), cwd=folder, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return tls


def httpx_client(serve, **options):
    return (httpx.AsyncClient if serve.is_async else httpx.Client)(**options)


def run_script(script, *arguments):
    """For what must not happen to the process of the tests. `script` has all of this module."""
    paths = [str(Path(holdform.__file__).parents[1]), str(Path(__file__).parents[3])]
    script = f"from {__name__} import *\n{textwrap.dedent(script)}"
    ended = subprocess.run(
        [sys.executable, "-c", script, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ended.returncode == 0, ended.stderr
    return ended


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def wait_for(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class Blocking:
    """An AsyncClient behind the methods of a Client, so that one test serves both."""

    def __init__(self, *arguments, **options):
        self.client = holdform.AsyncClient(*arguments, **options)
        self.loop = asyncio.new_event_loop()

    def __getattr__(self, name):
        def call(*arguments, **options):
            result = getattr(self.client, name)(*arguments, **options)
            return self.loop.run_until_complete(result) if inspect.isawaitable(result) else result

        return call

    @property
    def usage(self):
        return self.client.usage

    def stream(self, *arguments, **options):
        return self._each(self.client.stream(*arguments, **options))

    def _each(self, items):
        try:
            while True:
                yield self.loop.run_until_complete(anext(items))
        except StopAsyncIteration:
            pass
        finally:
            self.loop.run_until_complete(items.aclose())

    def close(self):
        if not self.loop.is_closed():
            self.aclose()
            self.loop.run_until_complete(self.loop.shutdown_asyncgens())
            self.loop.close()
