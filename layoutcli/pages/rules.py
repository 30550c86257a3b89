"""A page's rules: level and plumb lines, and the edges of shading, as boxes without thickness."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import compress

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.geometry import Box
from layoutcli.pages.frame import Frame, as_boxes, as_rows
from layoutcli.pages.ink import outlines_in
from layoutcli.pages.objects import PATH, PageObjects
from layoutcli.pages.paths import ColouredBox, read_paint

# Lengths are in steps, 800 to the page's longer side: about a point on Letter or A4.
STEPS = 800
THIN = 3.5  # a thicker mark is shading
SHORTEST = 5.0
SNAP = 1.0  # lines that lie closer are one
BREAK = 1.6  # a shorter gap in a line is a seam
SEAM = 0.5  # by which fills are widened, to close the hairlines between a row's cells
SHORTEST_INKED = 18.0  # longer than the stroke of any letter in a table
INK_CONTRAST = 20
PAPER = 0xFFFFFF


def _swapped(boxes: Iterable[Box]) -> list[Box]:
    """With x and y changing places, so that what is done for level lines serves plumb ones."""
    return [(top, left, bottom, right) for left, top, right, bottom in boxes]


def _level_rules(marks: Iterable[Box], step: float) -> list[Box]:
    """Through the marks that are wider than high. Pieces that continue one another are joined."""
    pieces = sorted(((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in marks if x1 - x0 > y1 - y0)
    levels: list[list[tuple[float, float, float]]] = []
    last = -math.inf
    for y, left, right in pieces:
        if y - last > SNAP * step:
            levels.append([])
        levels[-1].append((left, y, right))
        last = y
    lines: list[Box] = []
    for level in levels:
        (start, height, end), *others = sorted(level)
        for left, y, right in others:
            if left - end > BREAK * step:
                lines.append((start, height, end, height))
                start, height = left, y
            end = max(end, right)
        lines.append((start, height, end, height))
    return [(x0, y0, x1, y1) for x0, y0, x1, y1 in lines if x1 - x0 >= SHORTEST * step]


def _rules(marks: list[Box], step: float) -> tuple[Box, ...]:
    return *_level_rules(marks, step), *_swapped(_level_rules(_swapped(marks), step))


def _level_edges(canvas: Array, xs: list[float], ys: list[float]) -> list[Box]:
    differs = canvas[1:] != canvas[:-1]
    # The canvas has a margin of paper, so starts and ends take turns.
    rows, columns = (each.tolist() for each in (differs[:, 1:] != differs[:, :-1]).nonzero())
    edges = zip(rows[::2], columns[::2], columns[1::2], strict=True)
    return [(xs[start], ys[row], xs[end], ys[row]) for row, start, end in edges]


class _Shading:
    """The page's fills, painted on a grid whose only lines are their edges."""

    def __init__(self, fills: list[ColouredBox], step: float) -> None:
        def snapped(edge: float) -> float:  # which bounds the grid's size
            return round(edge / step * 2) * step / 2

        boxes = [
            (snapped(x0 - SEAM * step), snapped(y0), snapped(x1 + SEAM * step), snapped(y1))
            for (x0, y0, x1, y1), _ in fills
        ]
        self._xs = sorted({x for left, _, right, _ in boxes for x in (left, right)})
        self._ys = sorted({y for _, top, _, bottom in boxes for y in (top, bottom)})
        self._canvas = np.full((len(self._ys) + 1, len(self._xs) + 1), PAPER, np.int32)
        for (left, top, right, bottom), (_, colour) in zip(boxes, fills, strict=True):
            across = slice(bisect_right(self._xs, left), bisect_right(self._xs, right))
            down = slice(bisect_right(self._ys, top), bisect_right(self._ys, bottom))
            self._canvas[down, across] = colour

    def colour_at(self, x: float, y: float) -> int:
        return int(self._canvas.item(bisect_left(self._ys, y), bisect_left(self._xs, x)))

    def edges(self) -> list[Box]:
        """Where the colour changes: fills of one colour that touch or overlap have none between."""
        plumb = _swapped(_level_edges(self._canvas.T, self._ys, self._xs))
        return _level_edges(self._canvas, self._xs, self._ys) + plumb


def drawn_rules(objects: PageObjects) -> tuple[Box, ...]:
    """From the page's paths. A line in the colour of what lies beside it is none."""
    if not objects.has(PATH):
        return ()
    frame = objects.frame
    step = max(frame.size) / STEPS
    thin = THIN * step
    painted = list(read_paint(objects, thin))
    if not painted:
        return ()
    in_user_space, colours = zip(*painted, strict=True)
    places = np.fmax(frame.clipped(frame.from_user(as_rows(in_user_space))), 0)  # and never NaN
    boxes = as_boxes(places)
    is_line = [right - left < thin or bottom - top < thin for left, top, right, bottom in boxes]
    # A thin fill in the colour of wider ones may be a narrow cell of a shaded row.
    shades = {colour for colour, line in zip(colours, is_line, strict=True) if not line}
    paint = list(zip(boxes, colours, strict=True))
    if shades <= {PAPER}:
        return _rules([box for box, colour in paint if colour != PAPER], step)
    shading = _Shading([(box, colour) for box, colour in paint if colour in shades], step)

    def shows(line: Box, colour: int) -> bool:
        left, top, right, bottom = line
        x, y = (left + right) / 2, (top + bottom) / 2
        beside = shading.colour_at(x - thin, y - thin), shading.colour_at(x + thin, y + thin)
        return colour not in beside

    lines = [box for box, colour in compress(paint, is_line) if shows(box, colour)]
    return _rules(lines + shading.edges(), step)


def _inked_lines(grey: Array, lettered: Array, scale: float) -> list[Box]:
    """The level ones, in pixels."""
    thin, long = 2 * round(THIN * scale) + 1, round(SHORTEST_INKED * scale) | 1
    darker = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((thin, 1), np.uint8))
    marks: Array = ((darker > INK_CONTRAST) & ~lettered).view(np.uint8)
    # Thickened and mended first, so that a line which is askew or broken stays whole.
    for step, shape in (
        (cv2.MORPH_DILATE, (3, 1)),
        (cv2.MORPH_CLOSE, (1, thin)),
        (cv2.MORPH_OPEN, (1, long)),
    ):
        marks = cv2.morphologyEx(marks, step, np.ones(shape, np.uint8))
    return [(x, y, x + wide, y + high) for x, y, wide, high in outlines_in(marks, nested=False)]


def inked_rules(pixels: Pixels, frame: Frame, words: list[Box]) -> tuple[Box, ...]:
    """From a raster of the page, for a scan. `words` are boxes whose ink is no rule."""
    scale = max(frame.raster) / STEPS
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    lettered = np.zeros(grey.shape, bool)
    for left, top, right, bottom in frame.to_raster(words).round().clip(0).astype(int).tolist():
        lettered[top:bottom, left:right] = True
    level = _inked_lines(grey, lettered, scale)
    swapped = _inked_lines(np.ascontiguousarray(grey.T), np.ascontiguousarray(lettered.T), scale)
    return _rules(as_boxes(frame.from_raster(level + _swapped(swapped))), max(frame.size) / STEPS)
