"""The `holdform` command: the engine's own, which here takes a class as schema, and more files."""

import functools
import importlib
import importlib.util
import os
import sys

from holdform import _core
from holdform._schema import as_schema
from holdform._source import convert


def main() -> None:
    # The engine writes the results itself. What a user's module prints must not mix with them.
    sys.stdout = sys.stderr
    arguments = [b"holdform", *map(os.fsencode, sys.argv[1:])]
    sys.exit(_core.run_program(arguments, _import_class, convert))


def _import_class(reference: str) -> tuple[str, str, object]:
    """The JSON Schema, the file and the judge of MODULE:NAME or FILE.py:NAME."""
    place, _, name = reference.rpartition(":")
    module = _import(place)
    schema = as_schema(functools.reduce(getattr, name.split("."), module))
    file = getattr(module, "__file__", None) or ""
    return schema._compiled.source(), file, schema._judge


def _import(place: str) -> object:
    # As with `python -m`, the user's own modules are found from the working directory.
    sys.path.insert(0, os.getcwd())
    if not place.endswith(".py"):
        return importlib.import_module(place)
    sys.path.insert(0, os.path.dirname(os.path.abspath(place)))
    # Under a name of its own, since two such files may have the same.
    spec = importlib.util.spec_from_file_location(f"_holdform_schema_{len(sys.modules)}", place)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


if __name__ == "__main__":
    main()
