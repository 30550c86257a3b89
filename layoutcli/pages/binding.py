"""Keeps the side on which a book is bound from changing its text.

Where a file prefers pages from right to left, as Japanese and Hebrew books do, PDFium reverses the
spaces and punctuation of every line: "(young), stand" becomes "( young ,) stand".
"""

import ctypes
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_LEFT_TO_RIGHT = b"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R/ViewerPreferences<</Direction/L2R>>>>endobj
2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/Parent 2 0 R>>endobj
trailer<</Root 1 0 R>>"""


def ignore_binding(document: pdfium.PdfDocument) -> None:
    """Changes the open document. PDFium can set its preferences only by copying another's."""
    direction = ctypes.create_string_buffer(len(b"R2L") + 1)
    raw.FPDF_VIEWERREF_GetName(document, b"Direction", direction, len(direction))
    if direction.value == b"R2L":
        with closing(pdfium.PdfDocument(_LEFT_TO_RIGHT)) as plain:
            raw.FPDF_CopyViewerPreferences(document, plain)
