"""The upright rectangles and straight strokes that a PDF page paints.

Most pages have only a few, so this is plain Python: arrays would take longer to make.
"""

import ctypes
from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.geometry import Box
from layoutcli.pages.frame import as_boxes
from layoutcli.pages.objects import IMAGE, PATH, PageObjects
from layoutcli.pages.pdfium_calls import Address, Getter, Handle, handle_at, unchecked

Point = tuple[float, float]
Segment = tuple[int, list[float]]  # its kind, and the point to which it leads
ColouredBox = tuple[Box, int]  # in user space, with its colour as 0xRRGGBB

MOST_STEPS = 30_000  # paths and their points: a page with more is a map or a plot
LONGEST = 10_000  # points: a longer path is a plot, where a table would need 2,000 cells
ROUNDED_BOX = 20  # points: a longer path with a curve is a drawing or a letter's outline
GLANCE = 40  # points: so many show whether a long path is a plot or a coast
PLAIN_BOX = 5  # points
LETTER = 4  # times a thin line: a smaller outline, unless a plain box, is a letter or a dot
ASKEW = 0.02  # the slope of a line that still counts as horizontal or vertical
THICKEST_BAR = 3.0  # page units
ELONGATED = 1.5  # a bar is so many times as long as it is thick
MOST_BARS = 3000
WHITE = 0xFFFFFF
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


def _straight_sides(points: Sequence[Point]) -> list[Box]:
    sides = []
    for (x0, y0), (x1, y1) in pairwise(points):
        left, right = (x0, x1) if x0 < x1 else (x1, x0)
        low, high = (y0, y1) if y0 < y1 else (y1, y0)
        across, down = right - left, high - low
        if (across or down) and (down <= ASKEW * across or across <= ASKEW * down):
            sides.append((left, low, right, high))
    return sides


def _is_plot(segments: list[Segment]) -> bool:
    """Whether most of its lines slant."""
    steps = [
        (abs(x1 - x0), abs(y1 - y0))
        for (_, (x0, y0)), (kind, (x1, y1)) in pairwise(segments)
        if kind != MOVE
    ]
    return sum(ASKEW * across < down < across / ASKEW for across, down in steps) > len(steps) / 2


def _segments(path: Handle, count: int) -> list[Segment]:
    """All its segments, or the first few if they show it to be a drawing."""
    segments: list[Segment] = []
    for index in range(count):
        segment = handle_at(_segment(path, index))
        kind = _segment_kind(segment)
        if (kind == CURVE and count > ROUNDED_BOX) or (index == GLANCE and _is_plot(segments)):
            break
        segments.append((kind, _point(segment)))
    return segments


def _subpaths(segments: list[Segment], matrix: pdfium.PdfMatrix) -> list[list[Point]]:
    a, b, c, d, e, f = matrix.get()
    subpaths: list[list[Point]] = []
    for kind, (x, y) in segments:
        if kind == MOVE or not subpaths:
            subpaths.append([])
        subpaths[-1].append((a * x + c * y + e, b * x + d * y + f))
    return subpaths


def _outlines(subpaths: list[list[Point]], fill: int, stroke: int) -> Iterator[ColouredBox]:
    for points in subpaths:
        sides = _straight_sides(points)
        if fill != UNPAINTED and len(sides) >= 2:
            yield _around(points), fill
        if stroke != UNPAINTED:
            yield from zip(sides, repeat(stroke))


def read_paint(objects: PageObjects, thin: float) -> Iterator[ColouredBox]:
    """The rectangles and straight strokes, in the order of painting.

    Marks smaller than `thin` each way are left out.
    """
    rows, steps = objects.rows_of(PATH)[:MOST_STEPS], 0
    x0, y0, x1, y1 = objects.user_bounds[rows].T
    rows = rows[np.maximum(x1 - x0, y1 - y0) >= thin]
    for row, box in zip(rows.tolist(), as_boxes(objects.user_bounds[rows]), strict=True):
        left, bottom, right, top = box
        width, height = right - left, top - bottom
        is_small = width < LETTER * thin and height < LETTER * thin
        count = _count_segments(path := objects.handles[row])
        if count > (PLAIN_BOX if is_small or steps > MOST_STEPS else LONGEST):
            continue
        is_filled, is_stroked = _draw_mode(path)
        fill = _colour(*_fill_colour(path)) if is_filled else UNPAINTED
        stroke = _colour(*_stroke_colour(path)) if is_stroked else UNPAINTED
        if fill == stroke == UNPAINTED:
            continue
        is_line = (width < thin or height < thin) and count <= PLAIN_BOX
        if is_line or (stroke == UNPAINTED and count == PLAIN_BOX):
            yield box, fill if stroke == UNPAINTED else stroke
        elif steps <= MOST_STEPS:
            segments = _segments(path, count)
            steps += min(len(segments) + 1, count)
            if len(segments) == count:
                holder = objects.matrices[objects.holders[row]]
                matrix = pdfium.PdfMatrix(*_matrix(path)).multiply(holder)
                yield from _outlines(_subpaths(segments, matrix), fill, stroke)


def _painted_part(path: Handle, box: Box) -> Box | None:
    """Of a thin path's box, or None if the path is no plain bar or is white."""
    count, (is_filled, is_stroked) = _count_segments(path), _draw_mode(path)
    colour = _colour(*(_stroke_colour if is_stroked else _fill_colour)(path))
    if count > PLAIN_BOX or not (is_filled or is_stroked) or colour in (WHITE, UNPAINTED):
        return None
    if not is_stroked or count > 2:
        return box
    # PDFium's bounds reach a whole line width beyond a line, on every side.
    left, top, right, bottom = box
    width = min(right - left, bottom - top) / 2
    across, down = (width, width / 2) if right - left > bottom - top else (width / 2, width)
    return left + across, top + down, right - across, bottom - down


def bars_of(objects: PageObjects) -> tuple[Box, ...]:
    """The thin horizontal and vertical lines, fills and images, on the displayed page."""
    rows = objects.rows_of(PATH, IMAGE)
    left, top, right, bottom = objects.boxes[rows].T
    thickness, length = np.sort([right - left, bottom - top], axis=0)
    rows = rows[(thickness < THICKEST_BAR) & (length > ELONGATED * thickness)][:MOST_BARS]
    bars = (
        box if objects.kinds[row] == IMAGE else _painted_part(objects.handles[row], box)
        for row, box in zip(rows.tolist(), as_boxes(objects.boxes[rows]), strict=True)
    )
    return tuple(filter(None, bars))
