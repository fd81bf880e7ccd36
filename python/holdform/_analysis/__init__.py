"""Feeds logs to the engine for `analyze` and `compare`."""
