"""The asyncio tasks on which one call has several requests under way."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable

from holdform._client import forks
from holdform._client.call import Call
from holdform._extraction import Partial

Partials = AsyncGenerator[Partial, None]
"""Work that pauses with each partial value that is wanted. Closing it stops the work."""


async def one_by_one(call: Call, take: Callable[[int], Partials]) -> Partials:
    """Takes the turns in the caller's own task."""
    while (turn := call.next_turn()) is not None:
        async with contextlib.aclosing(take(turn)) as partials:
            async for partial in partials:
                yield partial


async def take_turns(
    call: Call, take: Callable[[int], Partials], slots: asyncio.Semaphore
) -> Partials:
    """Gives each turn a task. The caller holds one slot, and any others that are free are used."""
    events: asyncio.Queue[Partial | asyncio.Task[None]] = asyncio.Queue()
    running: dict[asyncio.Task[None], int] = {}
    borrowed = 0

    async def work(turn: int) -> None:
        async with contextlib.aclosing(take(turn)) as partials:
            async for partial in partials:
                events.put_nowait(partial)

    try:
        while True:
            if len(running) > borrowed and not slots.locked():
                await slots.acquire()
                borrowed += 1
            if len(running) <= borrowed and (turn := call.next_turn()) is not None:
                task = asyncio.create_task(work(turn))
                task.add_done_callback(events.put_nowait)
                running[task] = turn
                continue
            if not running:
                return
            while borrowed >= len(running):
                borrowed -= 1
                slots.release()
            while isinstance(event := await events.get(), Partial):
                yield event
                forks.require_process(call.process)
            del running[event]
            event.result()
    finally:
        for _ in range(borrowed):
            slots.release()
        if running and forks.process() == call.process:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)
            for turn in running.values():  # A task may be cancelled before it begins.
                call.end_turn(turn)
