"""Each wrapper and repair at two sizes: ten times the text should take about ten times as long."""

import json
from collections.abc import Callable

from bench.common import print_table
from bench.timing import Workers

SCHEMA = json.dumps(
    {
        "type": "object",
        "required": ["a"],
        "properties": {"n": {"items": {"type": "integer"}}, "o": {"items": {"type": "object"}}},
    }
)
VALUE = '{"a": 1}'


def field(key: str, item: str) -> Callable[[int], str]:
    return lambda n: f'{{"a": 1, "{key}": [{",".join([item] * n)}]}}'


RESPONSES: dict[str, Callable[[int], str]] = {
    "fence": lambda n: f"```json\n{field('x', '1')(n)}\n```",
    "many fences": lambda n: "```json\n" * n + VALUE,
    "prose with brackets": lambda n: "see [1] and {x} or (0, 1] " * n + "\n\n" + VALUE,
    "prose on many lines": lambda n: "A line:\nword\n" * n + VALUE,
    "brackets that never close": lambda n: "x [1, y { " * n,
    "tags": lambda n: "<p>text</p>" * n + VALUE,
    "reasoning": lambda n: "<think>" + VALUE * n + "</think>" + VALUE,
    "reasoning without a start": lambda n: (VALUE + "</think>") * n + VALUE,
    "equal values": lambda n: (VALUE + "\n") * n,
    "other values": lambda n: '{"b": 1} ' * n + VALUE,
    "broken values": lambda n: '{"b": x} ' * n + VALUE,
    "trailing commas": field("x", "[1,]"),
    "missing commas": field("x", '{"a": 1\n"b": 2}'),
    "comments": field("x", "1 /* one */"),
    "quotes and bare keys": field("x", "{k: 'v', “c”: None}"),
    "raw line breaks": lambda n: '{"a": "' + "line\n" * n + '"}',
    "backslashes in one string": lambda n: '{"a": "' + r"$\frac \neq \d$ " * n + '"}',
    "backslashes in many strings": field("x", r'"\times"'),
    "repeated keys": lambda n: "{" + '"a": 1,' * n + '"b": 2}',
    "quoted numbers": field("n", '"7"'),
    "JSON in strings": field("o", r'"{\"k\": 1}"'),
    "extra wrapper": lambda n: f'{{"output": {field("x", "1")(n)}}}',
    "violations": field("n", "true"),
    "cut off": lambda n: field("x", '"text"')(n)[:-3],
}


def run() -> None:
    workers = Workers()
    rows = []
    for name, make in RESPONSES.items():
        small, large = (
            workers.compare(["holdform"], SCHEMA, make(n))["holdform"].seconds
            for n in (5_000, 50_000)
        )
        rows.append(
            [name, f"{len(make(50_000)):,}", f"{large * 1e3:.1f} ms", f"{large / small:.1f}x"]
        )
    print_table(("Response", "Bytes", "Time", "Against a tenth of it"), rows)
