"""The usage of all of a client's calls."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from holdform._client import forks
from holdform._usage import Groups, Usage, add_charges, tokens_in, usage_of

if TYPE_CHECKING:
    from holdform._core import _Charge


class RunningTotal:
    """For any thread. A forked process begins at zero, so that the totals of several add up."""

    def __init__(self) -> None:
        self._process = forks.process()
        self._groups: Groups = {}

    def add(self, charges: Iterable[_Charge]) -> None:
        with forks.lock:
            add_charges(self._own_groups(), charges)

    def usage(self) -> Usage:
        with forks.lock:
            groups = dict(self._own_groups())
        return usage_of(groups, tokens_in(groups))

    def _own_groups(self) -> Groups:
        if self._process != (process := forks.process()):
            self._process, self._groups = process, {}
        return self._groups
