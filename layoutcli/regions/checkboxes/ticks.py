"""Finds the boxes on a page that may be there to be ticked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from layoutcli.arrays import Array
from layoutcli.geometry import Box, Placed, area, grown, share_inside, y_overlap
from layoutcli.pages.frame import as_rows
from layoutcli.pages.ink import CLEAR, Ink
from layoutcli.text.lexicon import FONT_SYMBOL, PRIVATE_USE
from layoutcli.text.page_content import Content
from layoutcli.text.tick_boxes import ANY_BOX, BALLOT_BOXES, FILLED, MARKS, TICKED
from layoutcli.text.words import Word

MARK = re.compile(f"[{MARKS}{FILLED}●•{PRIVATE_USE}]")
SMALLEST, LARGEST = 4.5, 26.0  # page units
SQUARE = 0.85  # the least ratio of a box's sides
MOST = 400  # more are the markers of a plot, or the cells of a grid
SAME_BOX, IN_BOX = 0.5, 0.25  # the share of a box, or of a mark, that lies in a box
BESIDE = 3  # times its side: the furthest that a box lies from its words
FEWEST_PIXELS = 6
THIN_OUTLINE = 0.25  # share of the pixels within its rim
WHOLE = 0.6  # of a path's bounds, which allow for mitres, is spanned by its ink
# Shares of a box's side, from its edge.
CORNER, RIM, MIDDLE = 0.1, 0.25, 0.35


@dataclass(frozen=True, eq=False)
class Tick(Placed):
    box: Box
    is_ticked: bool
    is_plain: bool  # else it may as well be a bullet or an icon
    words: tuple[Word, ...]  # the character that it is, or the mark in it

    @property
    def body(self) -> Box:
        return self.box


def _ink_in(box: Box, ink: Ink) -> Array | None:
    """Which pixels of the thing are darker than the paper. None if they are too few to judge."""
    pixels, frame = ink.reduced
    left, top, right, bottom = frame.to_raster([box])[0].round().clip(1).astype(int)
    with_paper = pixels[top - 1 : bottom + 1, left - 1 : right + 1]
    if not with_paper.size:
        return None
    grey = cv2.cvtColor(with_paper, cv2.COLOR_RGB2GRAY)
    dark: Array = grey < int(grey.max()) - CLEAR
    x, y, width, height = cv2.boundingRect(dark.view(np.uint8))
    is_whole = min(width, height) >= max(FEWEST_PIXELS, WHOLE * (right - left))
    return dark[y : y + height, x : x + width] if is_whole else None


def _within(dark: Array, share: float) -> Array:
    down, across = (round(share * side) for side in dark.shape)
    return dark[down:-down, across:-across]


def _is_outlined(dark: Array) -> bool:
    """Whether the middle of each side is drawn."""
    rim = int(RIM * min(dark.shape)) + 1
    each_side_up = dark, dark[::-1], dark.T, dark.T[::-1]
    return all(turned[:rim, rim:-rim].any(axis=0).all() for turned in each_side_up)


def _has_corners(dark: Array) -> bool:
    reach = int(CORNER * min(dark.shape)) + 1
    return all(np.rot90(dark, turns)[:reach, :reach].any() for turns in range(4))


def _is_ticked(dark: Array) -> bool | None:
    """None for what is too heavy to be either: a swatch, a bullet or an icon."""
    inked = _within(dark, RIM).mean()
    if _within(dark, MIDDLE).any():
        return True if inked < 1 else None
    return False if inked < THIN_OUTLINE else None


def _is_square(box: Box) -> bool:
    left, top, right, bottom = box
    return SQUARE * (bottom - top) < right - left < (bottom - top) / SQUARE


def _is_drawn_over(box: Box, drawings: Sequence[Box], ink: Ink) -> bool:
    around = grown(box, 1)
    if all(share_inside(drawn, around) < SAME_BOX for drawn in drawings):
        return False
    dark = _ink_in(box, ink)
    return dark is not None and bool(_is_ticked(dark))


def _box_character(word: Word, letters: list[Word], drawings: Sequence[Box], ink: Ink) -> Tick:
    """Whoever fills in a form may type or draw over its empty box."""
    if word.text in TICKED:
        return Tick(word.box, True, True, (word,))
    typed = [o for o in letters if MARK.match(o.text) and share_inside(o.box, word.box) > IN_BOX]
    is_ticked = bool(typed) or _is_drawn_over(word.box, drawings, ink)
    return Tick(word.box, is_ticked, is_ticked or word.text in BALLOT_BOXES, (word, *typed))


def _characters(content: Content, ink: Ink) -> Iterator[Tick]:
    """A symbol font's codes mean nothing, so its characters are judged by their ink."""
    letters = [word for word in content.words if len(word.text) == 1]
    signs = [word for word in letters if not word.text.isascii()]
    boxes = [word for word in signs if ANY_BOX.match(word.text)]
    if len(boxes) > MOST:
        return
    for word in signs:
        if ANY_BOX.match(word.text):
            yield _box_character(word, letters, content.drawings, ink)
        elif word.text == FILLED:
            if any(y_overlap(word.box, other.box) > word.height / 2 for other in boxes):
                yield Tick(word.box, True, False, (word,))
        elif FONT_SYMBOL.match(word.text) and _is_square(word.box):
            dark = _ink_in(word.box, ink)
            is_box = dark is not None and _is_outlined(dark) and _has_corners(dark)
            if dark is not None and is_box and (is_ticked := _is_ticked(dark)) is not None:
                yield Tick(word.box, is_ticked, False, (word,))


def _drawn(box: Box, words: Sequence[Word], ink: Ink) -> Tick | None:
    dark = _ink_in(box, ink)
    if dark is None or not _is_outlined(dark):
        return None
    if marks := tuple(word for word in words if share_inside(word.box, box) > IN_BOX):
        is_marked = all(MARK.fullmatch(word.text) for word in marks)
        return Tick(box, True, True, marks) if is_marked and not dark.all() else None
    if (is_ticked := _is_ticked(dark)) is None:
        return None
    return Tick(box, is_ticked, not is_ticked and _has_corners(dark), ())


def _squares_by_words(content: Content) -> list[tuple[Box, list[Word]]]:
    """With those words, the largest first. A chart has many squares, and ink is dear to look at."""
    squares = [
        (left, top, right, bottom)
        for left, top, right, bottom in content.drawings
        if SMALLEST < right - left < LARGEST and _is_square((left, top, right, bottom))
    ]
    if not 0 < len(squares) <= MOST:
        return []
    squares.sort(key=area, reverse=True)
    left, top, right, bottom = as_rows(squares).T[:, :, None]
    x0, y0, x1, y1 = as_rows([word.box for word in content.words]).T
    reach = BESIDE * (right - left)
    is_beside = (y0 < bottom) & (y1 > top) & (x0 < right + reach) & (x1 > left - reach)
    near = ([content.words[at] for at in flags.nonzero()[0]] for flags in is_beside)
    return [(box, words) for box, words in zip(squares, near, strict=True) if words]


def ticks_of(content: Content, ink: Ink) -> list[Tick]:
    ticks = list(_characters(content, ink))
    if len(ticks) > MOST:
        return []
    for box, words in _squares_by_words(content):
        is_new = all(share_inside(box, grown(tick.box, 1)) < SAME_BOX for tick in ticks)
        if is_new and (drawn := _drawn(box, words, ink)):
            ticks = [tick for tick in ticks if share_inside(tick.box, box) < SAME_BOX] + [drawn]
    return ticks
