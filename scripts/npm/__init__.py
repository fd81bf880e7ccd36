"""Builds the npm package."""
