"""Finds the ink that the line finder overlooks: what is alone in a cell, and faint or blurred lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.geometry import Box, grown, share_inside
from layoutcli.ocr.strips import kernel_of, window_of
from layoutcli.pages.render import Window

# Lengths are in heights of a line's window, which is about 1.4 ems.
DASHES = (("-", 0.12), ("–", 0.33), ("—", 0.6))  # each with its least length
LONGEST, THICKEST = 1.0, 0.16  # of a dash
FLAT = 2  # times as long as thick
DIGIT = (0.4, 0.8)  # its height
OFF_CENTRE = 0.2  # from the middle of the lines in its row
CLEAR, CLEAR_ABOVE = 0.3, 0.2  # paper beside it and over it: else it is part of a broken rule
LINE, SHORTEST_LINE = (0.3, 1.2), 1.2  # the height of a line's ink, and its length
SPACE, MARGIN = 0.6, 0.15  # at most between its words, and around it
NEXT_LINE = 1.5
SURROUNDINGS = 3
RULE = 1.2  # times the highest line: an upright stroke so long is no letter's
DARK, FAINT = 44, 30  # levels of grey
INSIDE = 0.5  # share of a line in a region


@dataclass(frozen=True)
class LoneMark:
    window: Window  # as high as the lines of its row
    dash: str = ""  # or else it is yet to be read


def _ink(grey: Pixels, height: float, contrast: int, highest: float) -> Array:
    """What is so much darker than its surroundings, without upright rules.

    `height` is that of the lines, and `highest` the most that their letters have.
    """
    around = max(round(SURROUNDINGS * height) | 1, 3)
    ink: Array = cv2.adaptiveThreshold(
        grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, around, contrast
    )
    return np.asarray(ink - cv2.morphologyEx(ink, cv2.MORPH_OPEN, kernel_of(RULE * highest, 1)))


def dash_of(length: float, thickness: float) -> str:
    """The dash that a mark of this size is, if any."""
    if thickness > min(THICKEST, length / FLAT) or length > LONGEST:
        return ""
    return next((dash for dash, least in reversed(DASHES) if length >= least), "")


def lone_marks(grey: Pixels, table: Box, lines: Sequence[Window]) -> Iterator[LoneMark]:
    """Those in this table that lie in a row of its lines, and in none of them."""
    own = [line for line in lines if share_inside(line, table) > INSIDE]
    if not own:
        return
    height = median(bottom - top for _, top, _, bottom in own)
    middles = np.array([(top + bottom) / 2 for _, top, _, bottom in own])
    x0, y0, x1, y1 = window_of(table, grey)
    ink = _ink(grey[y0:y1, x0:x1], height, DARK, height)
    lefts, tops, rights, bottoms = (np.array(lines) - (x0, y0, x0, y0)).T
    beside, above = round(CLEAR * height), round(CLEAR_ABOVE * height)
    for left, top, across, down, inked in cv2.connectedComponentsWithStats(ink)[2][1:].tolist():
        dash = dash_of(across / height, down / height)
        is_digit = DIGIT[0] < down / height < DIGIT[1] and across < down
        x, y = left + across / 2, top + down / 2
        is_in_line = (lefts < x) & (x < rights) & (tops < y) & (y < bottoms)
        if not (dash or is_digit) or is_in_line.any():
            continue
        middle = float(middles[np.abs(middles - y0 - y).argmin()])
        rows = slice(max(top - above * bool(dash), 0), top + down + above * bool(dash))
        around = ink[rows, max(left - beside, 0) : left + across + beside]
        is_alone = np.count_nonzero(around) <= inked + across  # but for a speck
        if is_alone and abs(middle - y0 - y) < OFF_CENTRE * height:
            start, end = x0 + left - beside / 2, x0 + left + across + beside / 2
            box = (start, middle - height / 2, end, middle + height / 2)
            yield LoneMark(window_of(box, grey), dash)


def unfound_lines(
    grey: Pixels, region: Box, lines: Sequence[Window], figures: Sequence[Window]
) -> Iterator[Window]:
    """Runs of ink that have the shape of this region's lines, and lie in no line or figure.

    The model too can miss a blurred line, so the rows above and below the region are searched.
    """
    left, top, right, bottom = region
    own = [line for line in lines if share_inside(line, region) > INSIDE]
    height = median([end - start for _, start, _, end in own or lines] or [bottom - top])
    highest = LINE[1] * height if own else bottom - top  # a heading's type may be of any size
    beside, beyond = MARGIN * height, NEXT_LINE * height
    x0, y0, x1, y1 = window_of((left - beside, top - beyond, right + beside, bottom + beyond), grey)
    if x1 <= x0 or y1 <= y0:
        return
    ink = _ink(grey[y0:y1, x0:x1], height, FAINT, highest)
    for left, top, right, bottom in (*lines, *figures):
        ink[max(top - y0, 0) : max(bottom - y0, 0), max(left - x0, 0) : max(right - x0, 0)] = 0
    runs = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, kernel_of(1, SPACE * height))
    for x, y, across, down, inked in cv2.connectedComponentsWithStats(runs)[2][1:].tolist():
        is_whole = y > 0 and y + down < len(runs)
        is_line = LINE[0] * height < inked / across and down <= highest
        if is_whole and is_line and across > SHORTEST_LINE * height:
            box = (x0 + x, y0 + y, x0 + x + across, y0 + y + down)
            yield window_of(grown(box, MARGIN * height), grey)
