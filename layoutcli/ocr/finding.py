"""Finds the lines of text in a part of an upright, level page."""

import math
from collections.abc import Sequence

import numpy as np

from layoutcli.arrays import Pixels
from layoutcli.geometry import Box, grown, share_inside
from layoutcli.ocr.engine import OcrEngine
from layoutcli.ocr.strips import window_of
from layoutcli.pages.frame import as_boxes
from layoutcli.pages.letter_shapes import MOST_ENLARGED, find_letters, scaled

LETTER = 8.0  # pixels: lines are found on a copy that is reduced until its letters have this size
SMALL_LETTERS = 25  # the percentile of the page's letters that is meant
FINDER_AREAS = (0.5e6, 3e6)  # pixels of the whole page, at least and at most
MARGIN = 16  # pixels of that copy, around the ink
LINE, THINNEST_LINE = 18, 13  # pixels of that copy: lines that are thinner run together
CLOSE_UP = 56  # pixels: the height at which one box is searched again
THINNER = 0.65  # of that box's height


def _found(engine: OcrEngine, grey: Pixels, box: Box, scale: float) -> list[Box]:
    left, top, right, bottom = window_of(box, grey)
    resized = scaled(grey[top:bottom, left:right], scale)
    found = np.reshape(engine.find_lines(resized), (-1, 4))
    stretch = np.divide((right - left, bottom - top) * 2, resized.shape[::-1] * 2)
    return as_boxes(found * stretch + (left, top, left, top))


def _thin_line(lines: Sequence[Box]) -> float:
    thicknesses = sorted(min(right - left, bottom - top) for left, top, right, bottom in lines)
    return thicknesses[len(thicknesses) * SMALL_LETTERS // 100]


def lines_in(engine: OcrEngine, grey: Pixels, part: Box) -> list[Box]:
    """Finding lines costs by the pixel, so it sees only the ink, and no larger than it must."""
    left, top, right, bottom = window_of(part, grey)
    if right <= left or bottom <= top:
        return []
    letters = find_letters(grey[top:bottom, left:right])
    if not len(letters.sizes):
        return []
    zoom = (right - left) / letters.grey.shape[1]
    least, most = (math.sqrt(limit / grey.size) for limit in FINDER_AREAS)
    scale = LETTER / (zoom * float(np.percentile(letters.sizes, SMALL_LETTERS)))
    scale = min(max(scale, least), most, MOST_ENLARGED)
    marks = letters.marks * zoom + (left, top, left, top)
    inked = grown((*marks[:, :2].min(axis=0), *marks[:, 2:].max(axis=0)), MARGIN / scale)
    lines = _found(engine, grey, inked, scale)
    # On a very large page the letters are too small to be measured, and its lines tell better.
    if scale == most < 1 and lines and (thin := _thin_line(lines)) * scale < THINNEST_LINE:
        lines = _found(engine, grey, inked, min(LINE / thin, 1))
    return [line for line in lines if share_inside(line, part) > 0.5]


def lines_within(engine: OcrEngine, grey: Pixels, line: Box) -> list[Box]:
    """The lines of small type that were taken for this one, if there are several."""
    _, top, _, bottom = line
    scale = min(CLOSE_UP / (bottom - top), MOST_ENLARGED)
    found = _found(engine, grey, grown(line, MARGIN / scale), scale)
    thin = [
        each
        for each in found
        if share_inside(each, line) > 0.5 and each[3] - each[1] < THINNER * (bottom - top)
    ]
    return thin if len(thin) > 1 else []
