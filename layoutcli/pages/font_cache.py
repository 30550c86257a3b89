"""Keeps fonts loaded from one page to the next.

PDFium drops a font, and every glyph that it has drawn in it, when the last page that uses it closes.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import pypdfium2 as pdfium
import pypdfium2.raw as raw

Reading = TypeVar("Reading")
IDLE_PAGES = 3  # after so many without it, a font is let go


@dataclass
class _Entry:
    holder: raw.FPDF_PAGEOBJECT  # a text object on no page
    reading: Any
    last_page: int


def new_text_object(document: pdfium.PdfDocument, font: int) -> raw.FPDF_PAGEOBJECT:
    """An empty one of size 1, in the font at this address."""
    return raw.FPDFPageObj_CreateTextObj(document, ctypes.cast(font, raw.FPDF_FONT), 1)


def _is_substituted(font: raw.FPDF_FONT) -> bool:
    """Whether PDFium draws another in its place. A Type 3 font has no program, and no name."""
    return not raw.FPDFFont_GetIsEmbedded(font) and raw.FPDFFont_GetBaseFontName(font, None, 0) > 1


class FontCache:
    """The fonts of one open document, by their addresses. Close it before the document."""

    def __init__(self, document: pdfium.PdfDocument) -> None:
        self._document, self._entries, self._page = document, dict[int, _Entry](), 0

    def read(self, font: int, reader: Callable[[int], Reading]) -> Reading:
        """What `reader` makes of the font. It is asked once for as long as the font is kept."""
        if font not in self._entries:
            # A substitute's measures depend on what was drawn before, so it is loaded afresh.
            if _is_substituted(ctypes.cast(font, raw.FPDF_FONT)):
                return reader(font)
            reading: Reading = reader(font)
            self._entries[font] = _Entry(new_text_object(self._document, font), reading, 0)
        entry = self._entries[font]
        entry.last_page, reading = self._page, entry.reading
        return reading

    def end_page(self) -> None:
        self._page += 1
        for font, entry in list(self._entries.items()):
            if self._page - entry.last_page > IDLE_PAGES:
                raw.FPDFPageObj_Destroy(self._entries.pop(font).holder)

    def close(self) -> None:
        while self._entries:
            _, entry = self._entries.popitem()
            raw.FPDFPageObj_Destroy(entry.holder)
