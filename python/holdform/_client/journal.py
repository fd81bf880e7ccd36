"""The journal, which is open from before a call is paid for until its answers are written."""

from __future__ import annotations

import os
import weakref

from holdform import _core
from holdform._client import forks


class Journal:
    """Opening it for each line would fail once connections have used up the descriptors."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._file: _core.Journal | None = None
        self._opened: os.stat_result | None = None

    def file(self) -> _core.Journal:
        """Opens it again if it has been rotated meanwhile. Raises OSError."""
        with forks.lock:
            if self._file is None or self._was_replaced():
                self.close()
                # Python's error says more than the engine's, as FileNotFoundError does.
                os.close(os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666))
                self._opened = os.stat(self._path)
                self._file = _core.Journal(os.fsencode(self._path))
            return self._file

    def close(self) -> None:
        self._file = None

    def _was_replaced(self) -> bool:
        try:
            return self._opened is None or not os.path.samestat(self._opened, os.stat(self._path))
        except FileNotFoundError:
            return True


_in_use: weakref.WeakValueDictionary[str, Journal] = weakref.WeakValueDictionary()


def journal_at(path: str) -> Journal:
    """All calls that are under way share one descriptor. Raises OSError."""
    with forks.lock:
        journal = _in_use.setdefault(path, Journal(path))
    journal.file()
    return journal


@forks.in_each_child
def _close_inherited() -> None:
    """Processes that share a descriptor share its lock, so neither would wait for the other."""
    for journal in _in_use.values():
        journal.close()
