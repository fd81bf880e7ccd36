"""The progress bar of `extract_many`, on standard error."""

from __future__ import annotations

import contextlib
import datetime
import logging
import os
import shutil
import sys
import threading
import time

from holdform._client.results import logger
from holdform._client.threads import start_thread

_SECONDS_BETWEEN_DRAWINGS = 0.2
_BAR_WIDTH = 20


def _can_redraw() -> bool:
    """A notebook obeys a carriage return, as a terminal does, though it says that it is none."""
    stream = sys.stderr
    in_notebook = type(stream).__module__.partition(".")[0] in ("ipykernel", "marimo")
    return in_notebook or (stream is not None and stream.isatty())


def _write(text: str) -> None:
    """A closed pipe must not cost the results."""
    if sys.stderr is not None:
        with contextlib.suppress(OSError, ValueError):
            print(text, end="", file=sys.stderr, flush=True)


def _clock(seconds: float) -> str:
    return str(datetime.timedelta(seconds=round(seconds)))


class Progress:
    """Where a line cannot be drawn again, as in a log, only the last one is written."""

    def __init__(self, total: int | None) -> None:
        self._total = total
        self._done = self._failed = self._resumed = 0
        self._began = time.monotonic()
        self._redraws = _can_redraw()
        self._process = os.getpid()
        self._drawn = 0
        self._lock = threading.RLock()
        self._closed = threading.Event()
        if self._redraws:
            logger.addFilter(self._erase)
            self._draw()
            start_thread(self._keep_drawing)

    def count(self, *, failed: bool, resumed: bool) -> None:
        self._done += 1
        self._failed += failed
        self._resumed += resumed

    def close(self) -> None:
        logger.removeFilter(self._erase)
        with self._lock:
            self._closed.set()
            self._erase()
            _write(f"{self._line()}\n")

    def _keep_drawing(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_DRAWINGS):
            self._draw()

    def _draw(self) -> None:
        with self._lock:
            if not self._closed.is_set():
                # A line that wraps cannot be drawn over.
                line = self._line()[: shutil.get_terminal_size().columns - 1]
                _write(f"\r{line.ljust(self._drawn)}")
                self._drawn = len(line)

    def _erase(self, _record: logging.LogRecord | None = None) -> bool:
        """Also a filter of the log, so that a warning gets a line of its own."""
        if os.getpid() != self._process:  # A child may have been forked with the lock taken.
            return True
        with self._lock:
            if self._drawn:
                _write(f"\r{' ' * self._drawn}\r")
            self._drawn = 0
        return True

    def _line(self) -> str:
        done, total, seconds = self._done, self._total, time.monotonic() - self._began
        words = [f"{done:,} done" if total is None else f"{done:,}/{total:,} done"]
        counts = {"failed": self._failed, "resumed": self._resumed}
        words += [f"{count:,} {name}" for name, count in counts.items() if count]
        words.append(_clock(seconds))
        if total and not self._closed.is_set() and (asked := done - self._resumed):
            words.append(f"{_clock(seconds / asked * max(0, total - done))} left")
        filled = "#" * min(_BAR_WIDTH, _BAR_WIDTH * done // total) if total else ""
        bar = f"[{filled:{_BAR_WIDTH}}] " if total and self._redraws else ""
        return bar + ", ".join(words)
