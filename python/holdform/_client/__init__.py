"""Asks a model over httpx. The engine decides each step, and these modules carry it out."""
