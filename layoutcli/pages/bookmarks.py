"""A PDF's bookmarks."""

import ctypes
from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.results.structure import Bookmark

MOST_BOOKMARKS = 100_000


def _title(mark: pdfium.PdfBookmark) -> str:
    """pypdfium2's own `get_title` raises on half a surrogate pair, which real files have."""
    size = raw.FPDFBookmark_GetTitle(mark, None, 0)
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFBookmark_GetTitle(mark, buffer, size)
    return " ".join(buffer.raw.decode("utf-16-le", "ignore").replace("\0", "").split())


def _page(mark: pdfium.PdfBookmark) -> int | None:
    action = raw.FPDFBookmark_GetAction(mark)
    if action and raw.FPDFAction_GetType(action) != raw.PDFACTION_GOTO:
        return None  # PDFium would give the number of a page in the other file
    destination = mark.get_dest()
    index = destination.get_index() if destination else None
    return None if index is None else index + 1


def bookmarks_of(document: pdfium.PdfDocument) -> tuple[Bookmark, ...]:
    """In the outline's order. The caller holds PDFium's lock."""
    marks = islice(document.get_toc(), MOST_BOOKMARKS)
    return tuple(Bookmark(_title(mark), mark.level + 1, _page(mark)) for mark in marks)
