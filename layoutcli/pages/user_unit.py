"""A page's /UserUnit: how many points one of its units is. PDFium has no call for it."""

import io
import math
import re

import pypdfium2 as pdfium

_ENTRY = re.compile(
    rb"/Type\s*/Page\b(?:(?!endobj).)*?/UserUnit\s+([\d.]+)(\s+\d+\s+R)?", re.DOTALL
)


def user_unit(document: pdfium.PdfDocument, index: int) -> float:
    """Read from a copy of the page, which PDFium writes unpacked, unencrypted, its keys sorted."""
    copy, saved = pdfium.PdfDocument.new(), io.BytesIO()
    try:
        copy.import_pages(document, [index])
        copy.save(saved)
        entry = _ENTRY.search(saved.getbuffer())
        if entry and entry[2]:  # a reference to the number
            entry = re.search(rb"\s%b 0 obj\s+([\d.]+)" % entry[1], saved.getbuffer())
        unit = float(entry[1]) if entry else 1.0
    except (pdfium.PdfiumError, ValueError):
        return 1.0
    finally:
        copy.close()
    return unit if 0 < unit < math.inf else 1.0
