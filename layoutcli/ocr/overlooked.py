"""Finds the ink that the line finder overlooks: what is alone in a cell, and faint or blurred lines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.geometry import Box, grown, share_inside
from layoutcli.ocr.strips import window_of
from layoutcli.pages.letter_shapes import CONTRAST, NEIGHBOURHOOD
from layoutcli.pages.render import Window

# Lengths are in heights of a line's window, which is about 1.3 ems.
DASHES = (("-", 0.17), ("–", 0.33), ("—", 0.6))  # each with its least length
LONGEST, THICKEST = 1.0, 0.16  # of a dash
FLAT = 2  # times as long as thick
DIGIT = (0.4, 0.8)  # its height
OFF_CENTRE = 0.2  # from the middle of the lines in its row
CLEAR, CLEAR_ABOVE = 0.3, 0.2  # paper beside it and over it: else it is part of a broken rule
LINE, SHORTEST_LINE = (0.3, 1.2), 2  # the height of a line's ink, and its length
SPACE, MARGIN = 0.6, 0.15  # at most between its words, and around it
INSIDE = 0.5  # share of a line in a region


@dataclass(frozen=True)
class LoneMark:
    window: Window  # as high as the lines of its row
    dash: str = ""  # or else it is yet to be read


def _ink(grey: Pixels) -> Array:
    return cv2.adaptiveThreshold(
        grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, NEIGHBOURHOOD, 2 * CONTRAST
    )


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
    ink = _ink(grey[y0:y1, x0:x1])
    lefts, tops, rights, bottoms = (np.array(lines) - (x0, y0, x0, y0)).T
    beside, above = round(CLEAR * height), round(CLEAR_ABOVE * height)
    for left, top, across, down, inked in cv2.connectedComponentsWithStats(ink)[2][1:].tolist():
        dash = dash_of(across / height, down / height)
        is_digit = DIGIT[0] < down / height < DIGIT[1] and across < down
        x, y = left + across / 2, top + down / 2
        if (
            not (dash or is_digit)
            or ((lefts < x) & (x < rights) & (tops < y) & (y < bottoms)).any()
        ):
            continue
        middle = float(middles[np.abs(middles - y0 - y).argmin()])
        rows = slice(max(top - above * bool(dash), 0), top + down + above * bool(dash))
        around = ink[rows, max(left - beside, 0) : left + across + beside]
        is_alone = np.count_nonzero(around) <= inked + across  # but for a speck
        if is_alone and abs(middle - y0 - y) < OFF_CENTRE * height:
            start, end = x0 + left - beside / 2, x0 + left + across + beside / 2
            box = (start, middle - height / 2, end, middle + height / 2)
            yield LoneMark(window_of(box, grey), dash)


def unfound_lines(grey: Pixels, region: Box, lines: Sequence[Window]) -> Iterator[Window]:
    """Runs of ink in this region of text that have the shape of its lines, and lie in none."""
    x0, y0, x1, y1 = window_of(region, grey)
    if x1 <= x0 or y1 <= y0:
        return
    own = [line for line in lines if share_inside(line, region) > INSIDE]
    height = median([bottom - top for _, top, _, bottom in own or lines] or [y1 - y0])
    highest = LINE[1] * height if own else y1 - y0  # a heading's type may be of any size
    ink = _ink(grey[y0:y1, x0:x1])
    for left, top, right, bottom in (
        (np.reshape(lines, (-1, 4)) - (x0, y0, x0, y0)).clip(0).tolist()
    ):
        ink[top:bottom, left:right] = 0
    runs = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, round(SPACE * height) | 1), np.uint8))
    for left, top, across, down, _ in cv2.connectedComponentsWithStats(runs)[2][1:].tolist():
        if LINE[0] * height < down <= highest and across > SHORTEST_LINE * height:
            box = (x0 + left, y0 + top, x0 + left + across, y0 + top + down)
            yield window_of(grown(box, MARGIN * height), grey)
