"""Structured output from language models: judge it, recover it, and learn why it fails."""

import importlib
from typing import TYPE_CHECKING

from holdform._analysis.functions import AnalysisOptions, LogWarning, analyze, compare
from holdform._core import SchemaError
from holdform._evidence import Evidence, Source
from holdform._marks import Free, Grounded
from holdform._report import Comparison, Report
from holdform._review import Review, review
from holdform._schema import Schema, check, compile, lint
from holdform._verdict import Finding, Outcome, Verdict

if TYPE_CHECKING:
    from holdform._client.asynchronous import AsyncClient
    from holdform._client.blocking import Client
    from holdform._client.settings import Options
    from holdform._extraction import (
        Attempt,
        Change,
        Extraction,
        ExtractionError,
        InputError,
        Invalid,
        LeftOutOpinion,
        NotFound,
        Partial,
        ProviderError,
        Refused,
        Retracted,
        Truncated,
        Usage,
    )
else:
    # httpx, asyncio and dataclasses take longer to import than all the rest.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'holdform' has no attribute {name!r}")
        homes = {
            "AsyncClient": "_client.asynchronous",
            "Client": "_client.blocking",
            "Options": "_client.settings",
        }
        return getattr(importlib.import_module(f"holdform.{homes.get(name, '_extraction')}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = "0.1.0"

__all__ = [
    "AnalysisOptions",
    "AsyncClient",
    "Attempt",
    "Change",
    "Client",
    "Comparison",
    "Evidence",
    "Extraction",
    "ExtractionError",
    "Finding",
    "Free",
    "Grounded",
    "InputError",
    "Invalid",
    "LeftOutOpinion",
    "LogWarning",
    "NotFound",
    "Options",
    "Outcome",
    "Partial",
    "ProviderError",
    "Refused",
    "Report",
    "Retracted",
    "Review",
    "Schema",
    "SchemaError",
    "Source",
    "Truncated",
    "Usage",
    "Verdict",
    "analyze",
    "check",
    "compare",
    "compile",
    "lint",
    "review",
]
