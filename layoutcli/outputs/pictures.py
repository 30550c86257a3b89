"""Page images, overlays and crops, as PNG files."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2

from layoutcli.arrays import Pixels
from layoutcli.geometry import Box, Size
from layoutcli.outputs.crops import crops_of
from layoutcli.outputs.overlay import overlay
from layoutcli.outputs.painting import Painting
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.pages.render import Window
from layoutcli.pages.source import SourcePage
from layoutcli.results.types import Page
from layoutcli.tensors.resize import resize

LONG_SIDE = 1600  # pixels of a page's picture
ROUNDING = 1e-6  # pixels: an edge this near a whole pixel lies on it


def _png(pixels: Pixels) -> bytes:
    return cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes()


def _at_scale(frame: Frame, scale: float) -> Frame:
    return replace(frame, raster=frame.scaled(scale))


def _window(box: Box, raster: Size) -> Window:
    """The whole pixels that hold the box, and at least one."""
    (left, top, right, bottom), (width, height) = box, raster
    x0, y0 = min(int(left + ROUNDING), width - 1), min(int(top + ROUNDING), height - 1)
    x1, y1 = math.ceil(right - ROUNDING), math.ceil(bottom - ROUNDING)
    return x0, y0, max(x0 + 1, x1), max(y0 + 1, y1)


def _on_raster(frame: Frame, boxes: Sequence[Box], coords: str) -> list[Box]:
    return as_boxes(frame.to_raster(frame.clipped(frame.from_coords(boxes, coords))))


def _crops(source: SourcePage, page: Page, coords: str, painting: Painting) -> dict[str, bytes]:
    frame, crops = source.frame, crops_of(page, coords, painting)
    frame = frame if frame.unit == "px" else _at_scale(frame, painting.crop_dpi / 72)
    boxes = _on_raster(frame, [crop.box for crop in crops], coords)
    return {
        crop.ending: _png(source.pixels(frame.raster, _window(box, frame.raster)))
        for crop, box in zip(crops, boxes, strict=True)
    }


def paint(source: SourcePage, page: Page, coords: str, painting: Painting) -> dict[str, bytes]:
    """PNG files by the ends of their names: p0001.png, or p0001-r003-table.png for a crop."""
    if painting.kind in ("crops", "figures"):
        return _crops(source, page, coords, painting)
    frame, is_image, name = source.frame, source.frame.unit == "px", f"p{page.page:04d}.png"
    if painting.kind == "page" and is_image:
        return {name: _png(source.pixels(frame.raster))}
    shown = _at_scale(frame, LONG_SIDE / max(frame.size))
    pixels = source.pixels(frame.raster if is_image else shown.raster)
    pixels = resize(pixels, shown.raster, "bilinear", True)
    if painting.kind == "overlay":
        boxes = _on_raster(shown, [region.box for region in page.regions], coords)
        cells = [cell.box for region in page.regions for cell in region.cells or ()]
        pixels = overlay(pixels, page.regions, boxes, _on_raster(shown, cells, coords))
    return {name: _png(pixels)}
