"""Whether calls are traced. A program without a tracer pays for no import."""

from __future__ import annotations

import os
import sys


def is_set_up() -> bool:
    # Whoever sets up a tracer has imported this.
    if "opentelemetry.trace" not in sys.modules:
        return False
    from opentelemetry import trace

    if isinstance(
        trace.get_tracer_provider(), trace.ProxyTracerProvider | trace.NoOpTracerProvider
    ):
        return False
    disabled = os.environ.get("OTEL_PYTHON_DISABLED_INSTRUMENTATIONS", "")
    return "holdform" not in map(str.strip, disabled.split(","))
