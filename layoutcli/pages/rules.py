"""A page's rules: horizontal and vertical lines, and the edges of shading, as boxes without thickness."""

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
SHORTEST_PIECE = 11.0  # of a broken line in the ink: longer than a letter's stroke
SHORTEST_INKED = 18.0
SHORTEST_BESIDE_WORDS = 70.0
INK_CONTRAST = 20
PAPER = 0xFFFFFF


def _swapped(boxes: Iterable[Box]) -> list[Box]:
    """With x and y changing places, so that what is done for horizontal lines serves vertical ones."""
    return [(top, left, bottom, right) for left, top, right, bottom in boxes]


def _horizontal_rules(marks: Iterable[Box], step: float) -> list[Box]:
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
    return *_horizontal_rules(marks, step), *_swapped(_horizontal_rules(_swapped(marks), step))


def _horizontal_edges(canvas: Array, xs: list[float], ys: list[float]) -> list[Box]:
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
        vertical = _swapped(_horizontal_edges(self._canvas.T, self._ys, self._xs))
        return _horizontal_edges(self._canvas, self._xs, self._ys) + vertical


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


def _runs(marks: Array, length: float) -> Array:
    """The marks that lie in a horizontal run of this length. One that is askew stays whole."""
    thickened = cv2.dilate(marks.view(np.uint8), np.ones((2, 1), np.uint8))
    return cv2.morphologyEx(thickened, cv2.MORPH_OPEN, np.ones((1, round(length) | 1), np.uint8))


def _inked_lines(grey: Array, lettered: Array, scale: float) -> list[Box]:
    """The horizontal ones, in pixels."""
    thin = 2 * round(THIN * scale) + 1
    is_dark = (
        cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((thin, 1), np.uint8)) > INK_CONTRAST
    )
    # Letters blur past their boxes, so beside a word only a long run is a rule.
    is_beside_word = cv2.dilate(lettered.view(np.uint8), np.ones((3, 3), np.uint8)) > 0
    pieces = _runs(is_dark & ~is_beside_word, SHORTEST_PIECE * scale)
    pieces |= _runs(is_dark & ~lettered, SHORTEST_BESIDE_WORDS * scale)
    mended = cv2.morphologyEx(pieces, cv2.MORPH_CLOSE, np.ones((1, thin), np.uint8))
    lines = outlines_in(mended, nested=False)
    return [
        (x, y, x + wide, y + high - 1)  # less the row by which it was thickened
        for x, y, wide, high in lines
        if wide >= SHORTEST_INKED * scale
    ]


def inked_rules(pixels: Pixels, frame: Frame, words: list[Box]) -> tuple[Box, ...]:
    """From a raster of the page, for a scan. `words` are boxes whose ink is no rule."""
    scale = max(frame.raster) / STEPS
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    lettered = np.zeros(grey.shape, bool)
    for left, top, right, bottom in frame.to_raster(words).round().clip(0).astype(int).tolist():
        lettered[top:bottom, left:right] = True
    horizontal = _inked_lines(grey, lettered, scale)
    swapped = _inked_lines(np.ascontiguousarray(grey.T), np.ascontiguousarray(lettered.T), scale)
    return _rules(
        as_boxes(frame.from_raster(horizontal + _swapped(swapped))), max(frame.size) / STEPS
    )
