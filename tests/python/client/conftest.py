import contextlib
import gc
import os

import pytest

import holdform
from tests.python.client.common import Blocking
from tests.support.loopback import Provider, environment, in_turn


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    wanted = environment()
    for name in set(os.environ) - set(wanted):
        monkeypatch.delenv(name)
    for name, value in wanted.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def uncollected():
    """Whatever is closed must be closed by the client, and not by the collector."""
    gc.disable()
    yield
    gc.enable()


@pytest.fixture(params=[holdform.Client, Blocking], ids=["sync", "async"])
def serve(request):
    """Takes replies in turn, or a function that makes them. Gives a client and its provider."""
    with contextlib.ExitStack() as stack:

        def start(*replies, model="openai/m", tls=None, **options):
            reply = replies[0] if callable(replies[0]) else in_turn(*replies)
            provider = stack.enter_context(Provider(reply, tls))
            client = request.param(model, base_url=provider.url, **options)
            return stack.enter_context(contextlib.closing(client)), provider

        start.is_async = request.param is Blocking
        yield start
