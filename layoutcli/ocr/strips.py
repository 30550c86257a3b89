"""Cuts one line out of a page, without what the reader would take for part of it.

A strip is grey and upright, and its paper is white and its ink black, whatever they were.
"""

import math

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.geometry import Box, grown, intersection
from layoutcli.pages.render import Window

PAPER = 255
INK, FAINT_INK = 128, 191  # a pixel of a strip that is darker is ink, or may be
FULL_INK = 0.1  # the share of the ink that is darkest
SOLID, DENSEST_INK = 0.9, 0.42  # dark shares of a row: a rule's, and the most that letters have
FOREIGN = 0.4  # a mark with a smaller share of it in a line's box belongs to another line
VERTICAL_RULE, HORIZONTAL_RULE = (
    1.15,
    1.8,
)  # times the strip's height: longer than any letter's stroke
LONG = 6  # likewise: a line, and no short cell
LEVELS = np.arange(256)


def window_of(box: Box, pixels: Pixels) -> Window:
    height, width = pixels.shape[:2]
    left, top, right, bottom = intersection(box, (0, 0, width, height))
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)


def _is_negative(is_light: Array) -> bool:
    """A dark rim is not enough: in a tight table it is the rules above and below the line."""
    darkness = 1 - is_light.mean(axis=1)
    lettered = darkness[darkness < SOLID]
    has_dark_rim = darkness[[0, -1]].mean() > 1 - darkness.mean()
    return bool(has_dark_rim and (not len(lettered) or lettered.mean() > DENSEST_INK))


def _contrast_table(line: Pixels) -> Array:
    """For each grey of this line, the grey that makes its ink black and its paper white."""
    parting, is_light = cv2.threshold(line, 0, 1, cv2.THRESH_OTSU)
    counts = cv2.calcHist([line], [0], None, [256], [0, 256]).ravel()
    levels, dark = LEVELS, counts[: int(parting) + 1].sum()
    if dark in (0, line.size):
        return np.full(256, PAPER, np.uint8)
    if _is_negative(is_light):
        levels, counts, dark = LEVELS[::-1], counts[::-1], line.size - dark
    ink, paper = counts.cumsum().searchsorted([FULL_INK * dark, (dark + line.size) / 2])
    return np.asarray(((levels - ink) * PAPER / max(paper - ink, 1)).clip(0, PAPER), np.uint8)


def kernel_of(down: float, across: float) -> Array:
    """A rectangle for morphology. Its sides are odd, so that it moves nothing."""
    return np.ones((round(down) | 1, round(across) | 1), np.uint8)


def _shaped(marks: Array, operation: int, down: float, across: float) -> Array:
    kernel = kernel_of(down, across)
    return cv2.morphologyEx(marks.view(np.uint8), operation, kernel, borderValue=0).view(bool)


def _rules(ink: Array, height: int, letters: slice) -> Array:
    """No horizontal rule is looked for in the rows of `letters`."""
    rules = np.zeros_like(ink)
    for axis, down, across in ((0, VERTICAL_RULE * height, 1), (1, 1, HORIZONTAL_RULE * height)):
        length = round(max(down, across)) | 1
        # Only a row or a column with that much ink can hold one.
        inked = cv2.reduce(ink.view(np.uint8), axis, cv2.REDUCE_SUM, dtype=cv2.CV_32S).ravel()
        if axis == 1:
            inked[letters] = 0
        if (chosen := np.flatnonzero(inked >= length)).size:
            lines = (slice(None), chosen) if axis == 0 else (chosen, slice(None))
            rules[lines] |= _shaped(np.ascontiguousarray(ink[lines]), cv2.MORPH_OPEN, down, across)
    return rules


def _clutter(ink: Array, line: Window, is_joined: bool) -> Array:
    """Rules, which are read as "1" or "I", and tails of other lines, which are read as accents.

    `ink` is that of the line's surroundings, and the answer is for the line alone.
    """
    left, top, right, bottom = line
    height = bottom - top
    letters = slice(0)
    if is_joined:
        letters = slice(top + height // 8, bottom - height // 6)
    elif right - left > LONG * height:  # its box is tight, and blurred letters run together
        letters = slice(top + height // 4, bottom - height // 4)
    rules = _rules(ink, height, letters)
    marks = ink & ~_shaped(rules, cv2.MORPH_DILATE, 3, 3) if rules.any() else ink
    count, numbered = cv2.connectedComponents(marks.view(np.uint8))
    labelled = np.asarray(numbered, np.int32)
    owners, inside = labelled[top:bottom, left:right], marks[top:bottom, left:right]
    sizes = np.bincount(labelled[marks], minlength=count)
    is_own = np.bincount(owners[inside], minlength=count) >= FOREIGN * sizes
    middle = slice(height // 4, height - height // 4)
    is_own[owners[middle][inside[middle]]] = True  # also if it touches a letter of the next line
    is_own[0] = False
    own = _shaped(
        is_own.take(owners), cv2.MORPH_CLOSE, height / 6, 1
    )  # a tail crosses an underline
    return np.asarray(_shaped(ink[top:bottom, left:right] & ~own, cv2.MORPH_DILATE, 3, 3) & ~own)


def cut_out(grey: Pixels, window: Window, turn: int = 0, is_joined: bool = False) -> Pixels:
    """The strip in this window of the page. `turn` is how far clockwise its line lies.

    `is_joined`: its letters may hang from one stroke, or stand on one.
    """
    left, top, right, bottom = window
    thickness = right - left if turn % 180 else bottom - top
    x0, y0, x1, y1 = window_of(grown(window, thickness / 2), grey)
    line = np.rot90(grey[top:bottom, left:right], turn // 90)
    table = _contrast_table(np.ascontiguousarray(line))
    around = np.rot90(cv2.LUT(grey[y0:y1, x0:x1], table), turn // 90)
    # The margins on the left and at the top, once the surroundings are upright too.
    margins = np.roll((left - x0, top - y0, x1 - right, y1 - bottom), -turn // 90)
    (left, top), (height, width) = margins[:2].tolist(), line.shape
    strip = np.array(around[top : top + height, left : left + width], np.uint8)
    strip[_clutter(around < FAINT_INK, (left, top, left + width, top + height), is_joined)] = PAPER
    return strip


def paper_gaps(inked: Array) -> tuple[Array, Array]:
    """Where each run of columns without ink starts, and where it ends."""
    edges = np.flatnonzero(np.diff(inked, prepend=True, append=True))
    return edges[0::2], edges[1::2]
