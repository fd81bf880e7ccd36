"""Lets a Python class be the schema, through Pydantic."""
