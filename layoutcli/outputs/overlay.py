"""Draws regions on a page, with captions placed where they hide the least."""

from collections.abc import Sequence

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.geometry import Box
from layoutcli.outputs.painting import COLOURS
from layoutcli.results.types import Cell, Region

FONT, FONT_SCALE = cv2.FONT_HERSHEY_SIMPLEX, 0.55
TAG_HEIGHT, PADDING, GAP = 20, 4, 4
TINT, HEADER_TINT = 0.08, 0.2


def _colour(label: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(COLOURS[label][1:]))


def _tint(part: Pixels, colour: tuple[int, ...], strength: float) -> None:
    part[:] = part * (1 - strength) + np.array(colour) * strength


def _tag_width(text: str) -> int:
    return int(cv2.getTextSize(text, FONT, FONT_SCALE, 1)[0][0]) + 2 * PADDING


def _best_place(busy: Array, box: Sequence[int], width: int) -> tuple[int, int, int]:
    """How much ink the tag would hide, and its corner: beside the box if there is room."""
    x0, y0, x1, y1 = box
    above = y0 - TAG_HEIGHT - 1
    spots = [(x0 - width - GAP, y0), (x0, above), (x1 + GAP, y0), (x1 - width, above),
             (x1 - width, y1 - TAG_HEIGHT), (x0, y1 + 1), (x1 - width, y1 + 1)]  # fmt: skip
    places = []
    for x, y in spots:
        x, y = max(0, min(x, busy.shape[1] - width)), max(0, min(y, busy.shape[0] - TAG_HEIGHT))
        places.append((int(busy[y : y + TAG_HEIGHT, x : x + width].sum()), x, y))
    return min(places, key=lambda place: place[0])


def _draw_tag(canvas: Pixels, busy: Array, region: Region, box: Sequence[int]) -> None:
    # Where the name would hide text, the number stands alone; the colour still tells the label.
    for text in (f"{region.order} {region.label}", str(region.order)):
        width = _tag_width(text)
        hidden, x, y = _best_place(busy, box, width)
        if hidden < 8:
            break
    colour = _colour(region.label)
    light = np.dot(colour, (0.299, 0.587, 0.114)) > 140
    cv2.rectangle(canvas, (x, y), (x + width, y + TAG_HEIGHT - 1), colour, cv2.FILLED)
    ink = (0, 0, 0) if light else (255, 255, 255)
    baseline = (x + PADDING, y + TAG_HEIGHT - 5)
    cv2.putText(canvas, text, baseline, FONT, FONT_SCALE, ink, 1, cv2.LINE_AA)
    busy[y : y + TAG_HEIGHT, x : x + width] = 1


def _draw_grid(canvas: Pixels, cells: Sequence[Cell], boxes: Sequence[Box]) -> None:
    colour = _colour("table")
    for cell, box in zip(cells, boxes, strict=True):
        x0, y0, x1, y1 = (max(0, round(edge)) for edge in box)
        if cell.header:
            _tint(canvas[y0:y1, x0:x1], colour, HEADER_TINT)
        cv2.rectangle(canvas, (x0, y0), (x1, y1), colour)


def overlay(
    pixels: Pixels, regions: Sequence[Region], boxes: Sequence[Box], cell_boxes: Sequence[Box] = ()
) -> Pixels:
    """A copy of the RGB page with the regions, whose `boxes` are in its pixels.

    `cell_boxes` are those of all the regions' cells, in order. With them, tables show their grids.
    """
    corners = [[round(edge) for edge in box] for box in boxes]
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    busy = (edges > 50).astype(np.uint8)
    canvas = pixels.copy()
    for region, (x0, y0, x1, y1) in zip(regions, corners, strict=True):
        colour = _colour(region.label)
        if region.parent is None:
            _tint(canvas[y0:y1, x0:x1], colour, TINT)
        for step in (1, 2) if region.parent is None else (1,):  # outwards, to cover no ink
            cv2.rectangle(canvas, (x0 - step, y0 - step), (x1 + step - 1, y1 + step - 1), colour)
    if cell_boxes:
        _draw_grid(canvas, [cell for region in regions for cell in region.cells or ()], cell_boxes)
    for region, box in zip(regions, corners, strict=True):
        _draw_tag(canvas, busy, region, box)
    return canvas
