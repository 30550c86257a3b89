"""Finds the lines of text in a part of an upright, level page. None of them crosses a gutter."""

import math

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
    scale = np.clip(LETTER / (zoom * np.percentile(letters.sizes, SMALL_LETTERS)), least, most)
    scale = min(scale, MOST_ENLARGED)
    marks = letters.marks * zoom + (left, top, left, top)
    inked = (*marks[:, :2].min(axis=0), *marks[:, 2:].max(axis=0))
    left, top, right, bottom = window_of(grown(inked, MARGIN / scale), grey)
    reduced = scaled(grey[top:bottom, left:right], scale)
    found = np.reshape(engine.find_lines(reduced), (-1, 4))
    stretch = np.divide((right - left, bottom - top) * 2, reduced.shape[::-1] * 2)
    lines = as_boxes(found * stretch + (left, top, left, top))
    return [line for line in lines if share_inside(line, part) > 0.5]
