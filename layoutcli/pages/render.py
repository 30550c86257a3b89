"""Draws a PDF page into an array of exactly the size asked for."""

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Pixels
from layoutcli.geometry import Size
from layoutcli.pages.pdfium_calls import handle_to

Window = tuple[int, int, int, int]  # left, top, right and bottom, in pixels
FLAGS = raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER


def render(page: pdfium.PdfPage, size: Size, window: Window | None = None) -> Pixels:
    """The displayed page stretched to `size`, as RGB on opaque white, or a window of that.

    pypdfium2's own `render` takes one scale and rounds up, so it can hit neither a model's
    input size nor a stretched one.
    """
    left, top, right, bottom = window or (0, 0, *size)
    width, height = right - left, bottom - top
    pixels = np.full((height, width, 3), 255, np.uint8)
    buffer = handle_to(pixels)
    bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_BGR, buffer, width * 3)
    if not bitmap:
        raise MemoryError(f"no bitmap of {width} x {height} pixels")
    try:
        placement = (-left, -top, *size, 0, FLAGS)
        raw.FPDF_RenderPageBitmap(bitmap, page, *placement)
        if page.formenv:
            raw.FPDF_FFLDraw(page.formenv, bitmap, page, *placement)
    finally:
        raw.FPDFBitmap_Destroy(bitmap)
    return pixels
