"""Draws a PDF page into an array of exactly the size asked for."""

from dataclasses import replace

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.geometry import Size
from layoutcli.pages.frame import Frame
from layoutcli.pages.pdfium_calls import handle_to

Window = tuple[int, int, int, int]  # left, top, right and bottom, in pixels
FLAGS = raw.FPDF_ANNOT | raw.FPDF_REVERSE_BYTE_ORDER
LENS_SIDE = 1000  # pixels along the page, whatever the raster that the model gets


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


class Lens:
    """Draws the part of a page that holds some boxes, to see what a change to the page does."""

    def __init__(self, page: pdfium.PdfPage, frame: Frame, boxes: Floats) -> None:
        self._page = page
        self._frame = replace(frame, raster=frame.scaled(LENS_SIDE / max(frame.size)))
        places = self._frame.to_raster(boxes)
        self._corner = np.floor(places[:, :2].min(axis=0)).clip(0, np.array(self._frame.raster) - 1)
        end = np.ceil(places[:, 2:].max(axis=0)).clip(self._corner + 1, self._frame.raster)
        self.width, self.height = (int(side) for side in end - self._corner)

    def look(self) -> Pixels:
        left, top = (int(edge) for edge in self._corner)
        window = left, top, left + self.width, top + self.height
        return render(self._page, self._frame.raster, window)

    def places(self, boxes: Floats) -> Array:
        """Boxes on the page, as whole pixels of the picture: at least one, if they lie in it."""
        places = self._frame.to_raster(boxes) - np.tile(self._corner, 2)
        low = places[:, :2].round()
        whole = np.hstack([low, np.maximum(places[:, 2:].round(), low + 1)])
        return np.asarray(whole.clip(0, (self.width, self.height) * 2).astype(int))
