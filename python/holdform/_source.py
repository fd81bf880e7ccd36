"""Turns what a user passes as `source=` into text, and reads for the engine what it cannot."""

import importlib.util
import os

from holdform import _core


def source_text(source: str | bytes | os.PathLike[str]) -> str:
    """A `str` is the text itself. A path names a file, and bytes are one's content: PDF or UTF-8.

    Raises OSError if the file cannot be read, ValueError if it gives no whole text, and
    ImportError for a PDF without the extra.
    """
    if isinstance(source, str):
        return source
    if isinstance(source, bytes):
        return _content_text(source)
    with open(source, "rb") as file:
        content = file.read(_core.max_source_file_bytes + 1)
    try:
        return _content_text(content)
    except ValueError as error:
        raise ValueError(f"{os.fspath(source)}: {error}") from None


def _content_text(content: bytes) -> str:
    return _core.source_text(content, convert)


def convert(kind: str, content: bytes) -> str:
    """The text of a file of one of the kinds in the engine's `files/file_kind.cpp`."""
    return _READERS[kind](content)


def _read_pdf(content: bytes) -> str:
    if importlib.util.find_spec("pypdfium2") is None:
        raise ImportError("reading a PDF needs the pdf extra: pip install 'holdform[pdf]'")
    from holdform._pdf import pdf_text

    return pdf_text(content)


_READERS = {"pdf": _read_pdf}
