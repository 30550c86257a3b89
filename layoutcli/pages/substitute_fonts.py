"""Keeps a page's result from depending on what PDFium drew before.

For a font that a file does not embed, PDFium often uses one of two variable fonts, which the whole
process shares. Drawing a letter sets their width and weight, and they stay so. Measuring a letter
does not set them, so its box depends on the last letter that was drawn, in whatever document.
"""

import atexit
from functools import cache
from itertools import count

import pypdfium2 as pdfium

from layoutcli.pages.render import render

SIDE = 1000
SERIF_FLAGS, SANS_FLAGS = 34, 32
# As wide and as heavy as an "n" of ordinary type, so that boxes fit most text.
_FONT = (
    "<</Type/Font/Subtype/Type1/BaseFont/Unknown{0}/FirstChar 110/LastChar 110/Widths[{1}]"
    "/FontDescriptor<</Flags {0}/StemV 80/ItalicAngle 0/Ascent 750/Descent -250/CapHeight 700>>>>"
)
_CONTENT = f"BT /A 4 Tf 1 {SIDE - 4} Td (n) Tj /B 4 Tf (n) Tj ET"
_TWO_LETTERS = f"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 {SIDE} {SIDE}]/Contents 4 0 R
/Resources<</Font<</A{_FONT.format(SERIF_FLAGS, 500)}/B{_FONT.format(SANS_FLAGS, 556)}>>>>>>endobj
4 0 obj<</Length {len(_CONTENT)}>>stream
{_CONTENT}
endstream endobj
trailer<</Root 1 0 R>>""".encode()
_WINDOW = 0, 0, 16, 16
DRAWINGS_PER_OPENING = 64  # while the page is open, PDFium keeps all letters drawn in these fonts
_drawings = count()


@cache
def _two_letters() -> pdfium.PdfPage:
    """Kept open: loading the fonts takes longer than drawing in them."""
    return pdfium.PdfDocument(_TWO_LETTERS)[0]


@atexit.register  # or pypdfium2 would, with a warning
def _close() -> None:
    if _two_letters.cache_info().currsize:
        _two_letters().pdf.close()
        _two_letters.cache_clear()


def reset_substitute_fonts(*, afresh: bool = False) -> None:
    """Draws one letter in each. Call it before PDFium measures text.

    `afresh` also drops the letters drawn so far. That matters where PDFium measures between
    drawing, as in a form's fields: a letter that it has kept would set nothing.
    """
    drawing = next(_drawings)
    if afresh or drawing % DRAWINGS_PER_OPENING == 0:
        _close()
    # At a new size each time: a letter that comes from PDFium's cache sets nothing.
    taller, wider = divmod(drawing % SIDE**2, SIDE)
    render(_two_letters(), (SIDE + wider, SIDE + taller), _WINDOW)
