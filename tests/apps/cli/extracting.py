"""What the tests of `extract` share."""

import json

from tests.support.loopback import environment

GOOD = '{"name": "Ada", "level": "low"}'
TOO_LONG = '{"name": "Adalbert", "level": "low"}'


def arguments(provider, *options, model="openai/m"):
    address = ("--model", model, "--base-url", provider.url)
    return ["extract", "--schema", "schema.json", *address, *options]


def extract(holdform, provider, *options, model="openai/m", env=None, **settings):
    command = arguments(provider, *options, model=model)
    return holdform.run(*command, env=environment() | (env or {}), **settings)


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]
