"""The threads on which a blocking client has several requests under way."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable

from holdform._client import forks
from holdform._client.call import Call
from holdform._client.connections import Brake
from holdform._extraction import Partial

Partials = Generator[Partial, None, None]
"""Work that pauses with each partial value that is wanted. Closing it stops the work."""

_SECONDS_TO_STOP = 2.0


def start_thread(work: Callable[[], None]) -> threading.Thread:
    """A daemon, since a transfer on the user's own httpx client cannot be cut off."""
    run = contextvars.copy_context().run
    thread = threading.Thread(target=run, args=(work,), name="holdform", daemon=True)
    thread.start()
    return thread


def join_briefly(threads: Iterable[threading.Thread]) -> None:
    deadline = time.monotonic() + _SECONDS_TO_STOP
    for thread in threads:
        if thread.is_alive():
            thread.join(max(0, deadline - time.monotonic()))


def take_turns(
    call: Call, take: Callable[[int, Brake], Partials], outer: Brake, slots: threading.Semaphore
) -> Partials:
    """Gives each turn a thread. The caller holds one slot, and any that are free are used too."""
    # A partial value, the end of a turn, or the exception that ended one.
    events: queue.SimpleQueue[Partial | BaseException | None] = queue.SimpleQueue()
    threads: list[threading.Thread] = []
    running = borrowed = 0

    def work(turn: int) -> None:
        try:
            with contextlib.closing(take(turn, brake)) as partials:
                for partial in partials:
                    events.put(partial)
        except BaseException as error:
            events.put(error)
        else:
            events.put(None)

    with outer.inner() as brake:
        try:
            while True:
                if running > borrowed and slots.acquire(blocking=False):
                    borrowed += 1
                if running <= borrowed and (turn := call.next_turn()) is not None:
                    threads.append(start_thread(functools.partial(work, turn)))
                    running += 1
                    continue
                if running == 0:
                    return
                while borrowed >= running:
                    borrowed -= 1
                    slots.release()
                while (event := events.get()) is not None:
                    if isinstance(event, BaseException):
                        raise event
                    yield event
                    forks.require_process(call.process)
                running -= 1
        finally:
            if forks.process() == call.process:
                brake.pull()
                join_briefly(threads)
                for _ in range(borrowed):
                    slots.release()
