"""The text of a PDF, with a form feed between pages.

Nothing that a reader sees may be lost in silence, since a model would then give a shorter list
that looks right. So what was typed into a form is added, and a page that shows something but has
no text for it is an error.
"""

import contextlib
import ctypes
import math
import os
import re
import threading
from collections.abc import Callable, Iterator
from typing import Any

import pypdfium2
from pypdfium2 import raw

# PDFium has one state for all documents, and no locks.
_lock = threading.Lock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)

# PDFium puts one of these in the place of a hyphen and the line break after it.
_HYPHEN_MARKS = re.compile("[\x02\ufffe]")
_LINE_BREAKS = re.compile("\r\n?|[\f\v]")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ufffd]")
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
_DIGITS = range(ord("0"), ord("9") + 1)

_MARGIN = 0.15  # Of a page's sides. Page numbers and a scanner's stamp stand there.
_SCAN_SHARE = 0.03  # Of a page without text, what a picture must cover to be more than a logo.
_STAMPED_SCAN_SHARE = 0.5
_OUTLINE_SEGMENTS = 1000  # Letters that are drawn as shapes take about twenty each.
_LISTED_PAGES = 10
_END_SLACK = 1024  # Viewers allow this many bytes after the end mark.

_DAMAGED = "the PDF is damaged or cut short. Fetch or export it again"


def pdf_text(content: bytes) -> str:
    """Raises ValueError, which says what to do, unless every page can be read."""
    # PDFium would rebuild what it can of a file that is cut short, and leave the rest blank.
    if b"%%EOF" not in content.rstrip(b"\0\t\n\r ")[-_END_SLACK:]:
        raise ValueError(_DAMAGED)
    with _lock:
        try:
            with pypdfium2.PdfDocument(content) as document:
                pages = _read_pages(document)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise ValueError(
                    "the PDF is encrypted. Save a copy without the password, "
                    "such as with qpdf --decrypt --password=PASSWORD"
                ) from None
            raise ValueError(_DAMAGED) from None
    if not any(page and page.strip() for page in pages):
        raise ValueError(
            "the PDF has no text, as with a scan. Add the text with OCR, "
            "such as with ocrmypdf --force-ocr"
        )
    if unread := [number for number, page in enumerate(pages, 1) if page is None]:
        raise ValueError(
            f"the PDF has no text for {_listed(unread)}, as with a scan. Add the text with OCR, "
            "such as with ocrmypdf --force-ocr. To do without what stands there, give the rest "
            "as text, such as from pdftotext -layout"
        )
    # Only a text with a form feed has page numbers.
    return "\f".join(page or "" for page in pages) + ("\f" if len(pages) == 1 else "")


def _listed(pages: list[int]) -> str:
    shown = ", ".join(map(str, pages[:_LISTED_PAGES]))
    more = f" and {len(pages) - _LISTED_PAGES} more" if len(pages) > _LISTED_PAGES else ""
    return f"page{'s' if len(pages) > 1 else ''} {shown}{more}"


def _read_pages(document: Any) -> list[str | None]:
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise ValueError(
            "the PDF is an XFA form, whose pages only ask for another viewer. "
            "Open it in one that shows the form, and print it to a new PDF"
        )
    document.init_forms()
    pages = []
    for page in document:
        with contextlib.closing(page):
            pages.append(_read_page(page))
    return pages


def _read_page(page: Any) -> str | None:
    """None if the page shows more than its text tells."""
    text_page = page.get_textpage()
    text = _cleaned(_characters(text_page.raw))
    if _is_garbled(text) or _is_picture(page, text_page, bool(text.strip())):
        return None
    lines = [_UNMAPPED.sub("\ufffd", text), *map(_cleaned, _entries(page))]
    return "".join(f"{line}\n" for line in lines if line)


def _cleaned(text: str) -> str:
    return _LINE_BREAKS.sub("\n", _HYPHEN_MARKS.sub("-\n", text))


def _characters(text_page: Any) -> str:
    characters = []
    digit_size = 0.0
    for index in range(raw.FPDFText_CountChars(text_page)):
        code = raw.FPDFText_GetUnicode(text_page, index)
        size = _size(text_page, index) if code in _DIGITS else 0.0
        # PDFium joins a power or a footnote's mark to its number, which makes 103 of ten cubed.
        if 0 < min(size, digit_size) < 0.87 * max(size, digit_size):
            characters.append(" ")
        digit_size = size
        characters.append(chr(code) if code <= 0x10FFFF else "\ufffd")
    # A character outside the basic plane may come as two surrogates.
    return "".join(characters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _size(text_page: Any, index: int) -> float:
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text_page, index, matrix)
    return abs(float(raw.FPDFText_GetFontSize(text_page, index))) * math.hypot(matrix.c, matrix.d)


def _is_garbled(text: str) -> bool:
    """Whether a font lacks the table from its glyphs to characters."""
    unknown = len(_UNMAPPED.findall(text)) + len(_PRIVATE_USE.findall(text))
    return unknown > 10 and unknown > len(text) / 5


def _is_picture(page: Any, text_page: Any, has_text: bool) -> bool:
    left, bottom, right, top = page.get_bbox()
    width, height = right - left, top - bottom
    across, down = width * _MARGIN, height * _MARGIN
    if text_page.get_text_bounded(left + across, bottom + down, right - across, top - down).strip():
        return False
    pictured = segments = 0.0
    for drawn in page.get_objects():
        if drawn.type == raw.FPDF_PAGEOBJ_PATH:
            segments += raw.FPDFPath_CountSegments(drawn)
        elif drawn.type == raw.FPDF_PAGEOBJ_IMAGE:
            pictured += _area(drawn)
    share = _STAMPED_SCAN_SHARE if has_text else _SCAN_SHARE
    return bool(pictured > share * width * height or segments > _OUTLINE_SEGMENTS)


def _area(image: Any) -> float:
    """On the page, through the scale of each form that the image is in."""
    area = 1.0
    while image is not None:
        matrix = image.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        image = image.container
    return area


def _entries(page: Any) -> Iterator[str]:
    """What was typed onto the page or into its form, which is no part of the page's text."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            yield _entry(page.formenv, annotation)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _entry(form: Any, annotation: Any) -> str:
    if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET or form is None:
        return ""
    field_type = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    is_box = field_type in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    if not value or (is_box and not raw.FPDFAnnot_IsChecked(form, annotation)):
        return ""
    label = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
    return f"{label or _string(raw.FPDFAnnot_GetFormFieldName, form, annotation)}: {value}"


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """PDFium's getters give the bytes that they need, and then fill them with UTF-16 and a NUL."""
    buffer = (ctypes.c_ushort * (getter(*arguments, None, 0) // 2))()
    getter(*arguments, buffer, ctypes.sizeof(buffer))
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")
