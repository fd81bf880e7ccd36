"""Structured output from language models: judge it, recover it, and learn why it fails."""

__version__ = "0.1.0"

__all__: list[str] = []
