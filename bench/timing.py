"""Times tools that live in other processes.

A worker reads a line `{"tool", "schema", "text", "count"}`, does that job `count` times, and
answers `[CPU seconds, faults found]`.
"""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from bench.common import ROOT, WORK

BATCH_SECONDS = 0.02
ROUNDS = 11


@dataclass(frozen=True)
class Timing:
    seconds: float
    faults: int


class Workers:
    def __init__(self) -> None:
        native = self._start(str(ROOT / "build" / "bench" / "native_worker"))
        python = self._start(sys.executable, "-m", "bench.workers.peers")
        self._by_tool = {
            "holdform": native,
            "compile": native,
            "simdjson": native,
            "Ajv": self._start("node", "bench/workers/ajv.cjs"),
            "Pydantic": python,
            "jsonschema-rs": python,
            "json_repair": python,
        }

    @staticmethod
    def _start(*command: str) -> "subprocess.Popen[str]":
        environment = os.environ | {"NODE_PATH": str(WORK / "node_modules")}
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, stdin=pipe, stdout=pipe, text=True, cwd=ROOT, env=environment
        )

    def time(self, tool: str, schema: str, text: str, count: int) -> Timing:
        worker = self._by_tool[tool]
        assert worker.stdin is not None
        assert worker.stdout is not None
        request = {"tool": tool, "schema": schema, "text": text, "count": count}
        print(json.dumps(request), file=worker.stdin, flush=True)
        seconds, faults = json.loads(worker.stdout.readline())
        return Timing(seconds / count, faults)

    def compare(self, tools: Sequence[str], schema: str, text: str) -> dict[str, Timing]:
        """The median of several batches. Tools take turns, so that noise falls on all alike."""
        counts = {tool: self._batch_size(tool, schema, text) for tool in tools}
        rounds = [{t: self.time(t, schema, text, counts[t]) for t in tools} for _ in range(ROUNDS)]
        return {
            tool: Timing(statistics.median(r[tool].seconds for r in rounds), rounds[0][tool].faults)
            for tool in tools
        }

    def _batch_size(self, tool: str, schema: str, text: str) -> int:
        """Finding it also warms the tool up."""
        count = 1
        while self.time(tool, schema, text, count).seconds * count < BATCH_SECONDS:
            count *= 2
        return count
