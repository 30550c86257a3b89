"""The upright rectangles and straight strokes that a PDF page paints.

Most pages have only a few, so this is plain Python: arrays would take longer to make.
"""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.geometry import Box
from layoutcli.pages.bulk import Address, Getter, Handle, handle_at, unchecked
from layoutcli.pages.objects import PATH, PageObjects

Point = tuple[float, float]
Paint = tuple[Box, int]  # in user space, with its colour as 0xRRGGBB

MOST_STEPS = 30_000  # paths and their points: a page with more is a map or a plot
ROUNDED_BOX = 20  # points: a longer path with a curve is a drawing or a letter's outline
PLAIN_BOX = 5  # points
ASKEW = 0.02  # the slope of a line that still counts as level or plumb
MOVE, CURVE = raw.FPDF_SEGMENT_MOVETO, raw.FPDF_SEGMENT_BEZIERTO
UNPAINTED = -1  # in place of a colour

_count_segments = unchecked(raw.FPDFPath_CountSegments)
_segment = unchecked(raw.FPDFPath_GetPathSegment, Address)
_segment_kind = unchecked(raw.FPDFPathSegment_GetType)
_point = Getter(raw.FPDFPathSegment_GetPoint, ctypes.c_float, 2, separately=True).one
_matrix = Getter(raw.FPDFPageObj_GetMatrix, ctypes.c_float, 6).one
_draw_mode = Getter(raw.FPDFPath_GetDrawMode, ctypes.c_int, 2, separately=True).one
_fill_colour = Getter(raw.FPDFPageObj_GetFillColor, ctypes.c_uint, 4, separately=True).one
_stroke_colour = Getter(raw.FPDFPageObj_GetStrokeColor, ctypes.c_uint, 4, separately=True).one


def _colour(red: int, green: int, blue: int, alpha: int) -> int:
    """A pattern gives no colour, and counts as black."""
    colour = red << 16 | green << 8 | blue
    return UNPAINTED if colour and not alpha else colour


def _around(points: Sequence[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _straight_sides(points: Sequence[Point]) -> list[tuple[Point, Point]]:
    sides = []
    for start, end in pairwise(points):
        across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
        if start != end and (down <= ASKEW * across or across <= ASKEW * down):
            sides.append((start, end))
    return sides


def _subpaths(path: Handle, count: int, holder: pdfium.PdfMatrix) -> tuple[list[list[Point]], int]:
    """Their points in user space, or none for a drawing; and how many points were looked at."""
    a, b, c, d, e, f = pdfium.PdfMatrix(*_matrix(path)).multiply(holder).get()
    subpaths: list[list[Point]] = []
    for step in range(min(count, MOST_STEPS)):
        segment = handle_at(_segment(path, step))
        kind = _segment_kind(segment)
        if kind == CURVE and count > ROUNDED_BOX:
            return [], step + 1
        if kind == MOVE or not subpaths:
            subpaths.append([])
        x, y = _point(segment)
        subpaths[-1].append((a * x + c * y + e, b * x + d * y + f))
    return subpaths, min(count, MOST_STEPS)


def read_paint(objects: PageObjects, thin: float) -> Iterator[Paint]:
    """In the order of painting. Marks smaller than `thin` each way are left out."""
    rows, steps = objects.rows_of(PATH)[:MOST_STEPS], 0
    for row, (left, bottom, right, top) in zip(
        rows.tolist(), objects.user_bounds[rows].tolist(), strict=True
    ):
        is_narrow, is_low = right - left < thin, top - bottom < thin
        if is_narrow and is_low:
            continue
        path = objects.handles[row]
        is_filled, is_stroked = _draw_mode(path)
        fill = _colour(*_fill_colour(path)) if is_filled else UNPAINTED
        stroke = _colour(*_stroke_colour(path)) if is_stroked else UNPAINTED
        if fill == stroke == UNPAINTED:
            continue
        count = _count_segments(path)
        is_line = (is_narrow or is_low) and count <= PLAIN_BOX
        if is_line or (stroke == UNPAINTED and count == PLAIN_BOX):
            yield (left, bottom, right, top), fill if stroke == UNPAINTED else stroke
        elif steps <= MOST_STEPS:
            subpaths, taken = _subpaths(path, count, objects.matrices[objects.holders[row]])
            steps += taken
            for points in subpaths:
                sides = _straight_sides(points)
                if fill != UNPAINTED and len(sides) >= 2:
                    yield _around(points), fill
                if stroke != UNPAINTED:
                    yield from ((_around(side), stroke) for side in sides)
