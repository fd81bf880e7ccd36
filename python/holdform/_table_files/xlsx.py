"""The visible sheets of a workbook as CSV, with one row for each of theirs."""

import functools
import itertools
import re
import warnings
from collections.abc import Callable, Iterator
from datetime import date, datetime, time
from pathlib import Path
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

UNREADABLE = "this is a damaged workbook, or another kind of zip archive, which you must unpack"

_NO_VALUE_MARK = "\uffff"

# It warns of styles and drawings that it would drop if the workbook were saved.
warnings.filterwarnings("ignore", category=UserWarning, module=r"openpyxl\.")


def sheets(path: Path) -> Iterator[tuple[str, Iterator[str]]]:
    with open(path, "rb") as file:
        # openpyxl gives formulas or their results, and only the first tells a result that was never
        # saved from an empty cell. Most workbooks have no formula, and are read once.
        with_results = functools.cache(lambda: _open(file, results=True))
        shown = [
            one for one in _open(file, results=False).worksheets if one.sheet_state == "visible"
        ]
        for sheet in shown:
            yield sheet.title if len(shown) > 1 else "", _lines(sheet, with_results)


def _open(file: IO[bytes], *, results: bool) -> Any:
    return openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)


def _rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # Some writers state too few rows.
    yield from sheet.iter_rows()


def _lines(sheet: Any, with_results: Callable[[], Any]) -> Iterator[str]:
    results = None
    for index, row in enumerate(_rows(sheet)):
        if results is None and any(cell.data_type == "f" for cell in row):
            results = itertools.islice(_rows(with_results()[sheet.title]), index, None)
        texts = map(_text, row, next(results) if results else row)
        yield ",".join('"' + text.replace('"', '""') + '"' for text in texts) + "\n"


def _text(written: Any, cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":
        return f"{_NO_VALUE_MARK}cell {cell.coordinate} holds the error {value}"
    if written.data_type == "f" and value is None and cell.data_type == "n":
        return (
            f"{_NO_VALUE_MARK}cell {cell.coordinate} is a formula with no saved result; "
            "open the workbook in a spreadsheet program, and save it"
        )
    match value:
        case None:
            return ""
        case str():
            return str(unescape(value))
        case bool():
            return "true" if value else "false"
        case int() | float():
            return _digits(value, cell.number_format)
        case datetime() if value.time() == time() and "h" not in cell.number_format.lower():
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
    return str(value)


def _digits(number: float, shown_as: str) -> str:
    """A spreadsheet has 15 digits, and may show an id such as 007 with its zeros."""
    if number != int(number):
        return f"{number:.15g}"
    return str(int(number)).zfill(len(shown_as) if re.fullmatch("0+", shown_as) else 0)
