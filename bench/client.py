"""The CPU of one call from Python, with the provider in another process."""

import asyncio
import multiprocessing
import statistics
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any, Literal

import httpx
import instructor
import openai
import pydantic

import holdform
from bench.common import WORK, print_table
from tests.support.loopback import KEY, Answer, Provider

CALLS = 50
ROUNDS = 15
IN_FLIGHT = 100
PROMPT = "Find the invoice: " + "word " * 200
MESSAGES: Any = [{"role": "user", "content": PROMPT}]


class Item(pydantic.BaseModel):
    description: str = pydantic.Field(max_length=200)
    quantity: int = pydantic.Field(ge=1)
    price: float


class Invoice(pydantic.BaseModel):
    vendor: str
    currency: Literal["EUR", "GBP", "USD"]
    items: list[Item]
    note: str | None


ITEMS = [Item(description=f"Loose tea, blend {n}", quantity=n, price=n * 2.5) for n in range(1, 9)]
INVOICE = Invoice(vendor="Acme Ltd", currency="GBP", items=ITEMS, note=None)

Tool = Callable[[], list[Any]]
"""Makes some calls, and returns their values."""


def serve(pipe: Connection) -> None:
    answer = Answer(INVOICE.model_dump_json())
    with Provider(lambda _: answer) as provider:
        pipe.send(provider.url)
        pipe.recv()


def in_turn(call: Callable[[], object]) -> Tool:
    return lambda: [call() for _ in range(CALLS)]


def read(reply: httpx.Response) -> Invoice:
    return Invoice.model_validate_json(reply.json()["choices"][0]["message"]["content"])


def tools(url: str, loop: asyncio.AbstractEventLoop) -> dict[str, Tool]:
    """Bare httpx comes first. It posts our request, built beforehand, and validates the answer."""
    ours = holdform.Client("openai/m", base_url=url, api_key=KEY)
    ours_async = holdform.AsyncClient("openai/m", base_url=url, api_key=KEY)
    request = ours.dry_run(Invoice, PROMPT)
    post = {"url": request["url"], "json": request["body"], "headers": {"Authorization": KEY}}
    bare, bare_async = httpx.Client(trust_env=False), httpx.AsyncClient(trust_env=False)
    sdk = openai.OpenAI(base_url=url, api_key=KEY)
    patched = instructor.from_openai(openai.OpenAI(base_url=url, api_key=KEY))
    journal = WORK / "client-journal.jsonl"
    journal.parent.mkdir(parents=True, exist_ok=True)
    journal.unlink(missing_ok=True)
    journalled = holdform.Client("openai/m", base_url=url, api_key=KEY, journal=journal)
    prompts = [PROMPT] * 5 * IN_FLIGHT

    async def await_bare() -> list[Invoice]:
        return [read(await bare_async.post(**post)) for _ in range(CALLS)]

    async def await_ours() -> list[Invoice]:
        return [await ours_async.extract(Invoice, PROMPT) for _ in range(CALLS)]

    def parse() -> Invoice | None:
        reply = sdk.chat.completions.parse(model="m", messages=MESSAGES, response_format=Invoice)
        return reply.choices[0].message.parsed

    return {
        "httpx": in_turn(lambda: read(bare.post(**post))),
        "`Client`": in_turn(lambda: ours.extract(Invoice, PROMPT)),
        "`Client` with a journal": in_turn(lambda: journalled.extract(Invoice, PROMPT)),
        f"`Client`, {IN_FLIGHT} in flight": lambda: ours.extract_many(
            Invoice, prompts, concurrency=IN_FLIGHT
        ),
        "httpx, async": lambda: loop.run_until_complete(await_bare()),
        "`AsyncClient`": lambda: loop.run_until_complete(await_ours()),
        f"`AsyncClient`, {IN_FLIGHT} in flight": lambda: loop.run_until_complete(
            ours_async.extract_many(Invoice, prompts, concurrency=IN_FLIGHT)
        ),
        "OpenAI SDK, `parse`": in_turn(parse),
        "instructor": in_turn(
            lambda: patched.create(model="m", messages=list(MESSAGES), response_model=Invoice)
        ),
    }


def seconds_a_call(name: str, tool: Tool) -> float:
    began = time.process_time()
    values = tool()
    spent = time.process_time() - began
    if any(value.model_dump() != INVOICE.model_dump() for value in values):
        raise SystemExit(f"bench: {name} gave a wrong value")
    return spent / len(values)


def run() -> None:
    pipe, far_end = multiprocessing.Pipe()
    server = multiprocessing.get_context("fork").Process(target=serve, args=(far_end,), daemon=True)
    server.start()
    by_name = tools(pipe.recv(), asyncio.new_event_loop())
    # Tools take turns, so that noise falls on all alike. The first round warms them up.
    rounds = [{n: seconds_a_call(n, t) for n, t in by_name.items()} for _ in range(ROUNDS + 1)][1:]
    pipe.send("stop")
    server.join()

    def row(name: str) -> list[str]:
        floor = "httpx, async" if "async" in name.lower() else "httpx"
        milliseconds = statistics.median(each[name] for each in rounds) * 1e3
        ratio = statistics.median(each[name] / each[floor] for each in rounds)
        return [name, f"{milliseconds:.2f}", f"{ratio:.2f}x"]

    print_table(("A valid answer", "CPU ms a call", "Against bare httpx"), map(row, by_name))
