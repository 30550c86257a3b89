"""What the page's raster shows of a tick box: its outline, and whether it has a mark."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from layoutcli.arrays import Array
from layoutcli.geometry import Box, grown
from layoutcli.pages.frame import as_boxes
from layoutcli.pages.ink import CLEAR, Ink, outlines_in

FEWEST_PIXELS = 6
THIN_OUTLINE = 0.25  # share of the pixels within its rim
WHOLE = 0.6  # of a path's bounds, which allow for mitres, is spanned by its ink
# Shares of a box's side, from its edge.
CORNER, RIM, MIDDLE = 0.1, 0.25, 0.35
MORE_INK = 1.2  # times that of the same character elsewhere: a pen has been over it
STROKE = 0.05  # of that ink: the least that the pen leaves within the rim
AROUND = 0.3  # times its side: the paper that sets a box apart from a table's cell
TOUCHES = 2  # at most, on the edge of that paper: a letter, or a rule that passes by
# On a scan, in ems of the page's type.
STRAIGHT = 0.6  # the shortest stroke that can be a side
SMALLEST, LARGEST = 0.7, 2.4
SQUARE = 0.8  # the least ratio of its sides
SIDE = 0.85  # share of each side that is inked
MARK = 0.12  # share of its inside that a tick covers, at least

Rectangle = tuple[int, int, int, int]  # left, top, width and height in pixels


def _grey(box: Box, ink: Ink) -> Array:
    """The box's pixels, and one more on each side."""
    pixels, frame = ink.reduced
    left, top, right, bottom = frame.to_raster([box])[0].round().clip(1).astype(int)
    part = pixels[top - 1 : bottom + 1, left - 1 : right + 1]
    return cv2.cvtColor(part, cv2.COLOR_RGB2GRAY) if part.size else np.zeros((1, 1), np.uint8)


def dark_pixels(box: Box, ink: Ink) -> Array | None:
    """Which pixels of the thing are darker than the paper. None if they are too few to judge."""
    grey = _grey(box, ink)
    dark: Array = grey < int(grey.max()) - CLEAR
    x, y, width, height = cv2.boundingRect(dark.view(np.uint8))
    is_whole = min(width, height) >= max(FEWEST_PIXELS, WHOLE * (grey.shape[1] - 2))
    return dark[y : y + height, x : x + width] if is_whole else None


def _within(pixels: Array, share: float) -> Array:
    down, across = (max(1, round(share * side)) for side in pixels.shape)
    return pixels[down:-down, across:-across]


def is_outlined(dark: Array) -> bool:
    """Whether the middle of each side is drawn."""
    rim = int(RIM * min(dark.shape)) + 1
    each_side_up = dark, dark[::-1], dark.T, dark.T[::-1]
    return all(turned[:rim, rim:-rim].any(axis=0).all() for turned in each_side_up)


def has_corners(dark: Array) -> bool:
    reach = int(CORNER * min(dark.shape)) + 1
    return all(np.rot90(dark, turns)[:reach, :reach].any() for turns in range(4))


def has_mark(dark: Array) -> bool | None:
    """None for what is too heavy to be ticked or empty: a swatch, a bullet or an icon."""
    inked = _within(dark, RIM).mean()
    if _within(dark, MIDDLE).any():
        return True if inked < 1 else None
    return False if inked < THIN_OUTLINE else None


def stands_free(box: Box, ink: Ink) -> bool:
    """Whether no rule goes on from its corners, as one does from a table's cell."""
    left, _, right, _ = box
    grey = _grey(grown(box, AROUND * (right - left)), ink)
    edge = np.concatenate([grey[0], grey[:, -1], grey[-1, ::-1], grey[::-1, 0]])
    is_dark = edge < int(grey.max()) - CLEAR
    return bool(np.count_nonzero(is_dark & ~np.roll(is_dark, 1)) <= TOUCHES)


def inked_over(boxes: Sequence[Box], ink: Ink) -> list[bool]:
    """For the boxes of one character in one size: which have more ink in them than the cleanest."""
    shades = [int(grey.max()) - grey.astype(int) for grey in (_grey(box, ink) for box in boxes)]
    totals = [shade.sum() for shade in shades]
    insides = [_within(shade, RIM).sum() for shade in shades]  # a rule beside it adds none here
    return [
        total > MORE_INK * min(totals) and inside - min(insides) > STROKE * min(totals)
        for total, inside in zip(totals, insides, strict=True)
    ]


def _is_square(dark: Array) -> bool:
    rim = max(2, round(CORNER * max(dark.shape)))
    each_side_up = dark, dark[::-1], dark.T, dark.T[::-1]
    inked = min(turned[:rim].any(axis=0).mean() for turned in each_side_up)
    return bool(inked > SIDE) and has_corners(dark)


def _squares(dark: Array, em: float) -> dict[Rectangle, bool]:
    """With whether each has a mark. Only straight strokes count, so a tick may overshoot."""
    length = round(STRAIGHT * em) | 1
    level, plumb = (
        cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, length), (length, 1))
    )
    squares = {}
    for x, y, width, height in outlines_in(cv2.bitwise_or(level, plumb), nested=True):
        short, long = sorted((width, height))
        if short >= max(SMALLEST * em, SQUARE * long) and long <= LARGEST * em:
            square = dark[y : y + height, x : x + width] > 0
            if _is_square(square) and (marked := has_mark(square)) is not None:
                squares[x, y, width, height] = marked
    return squares


def _ticked_twins(dark: Array, empty: Sequence[Rectangle]) -> Iterator[Rectangle]:
    """The places that have all of an empty box's outline and a mark, in a row or column of those.

    A heavy tick hides the shape of its box.
    """
    x, y, width, height = sorted(empty, key=lambda square: square[2])[len(empty) // 2]
    outline = dark[y : y + height, x : x + width]
    thickened = cv2.dilate(dark, np.ones((2, 2), np.uint8))
    covered = cv2.matchTemplate(thickened, outline, cv2.TM_CCORR) / outline.sum()
    for left, top, wide, high in outlines_in((covered > SIDE).view(np.uint8), nested=False):
        peak = covered[top : top + high, left : left + wide]
        down, across = np.unravel_index(peak.argmax(), peak.shape)
        x, y = left + int(across), top + int(down)
        is_in_line = any(min(abs(x - x0), abs(y - y0)) < RIM * width for x0, y0, _, _ in empty)
        inside = _within(dark[y : y + height, x : x + width], RIM).mean()
        if (
            is_in_line
            and max(wide, high) < width / 2
            and inside > _within(outline, RIM).mean() + MARK
        ):
            yield x, y, width, height


def scanned_squares(ink: Ink, size: float) -> list[tuple[Box, bool]]:
    """The squares in a scan whose type has this size, and whether each has a mark."""
    pixels, frame = ink.reduced
    em = size * frame.raster[0] / frame.size[0]
    if SMALLEST * em < FEWEST_PIXELS:
        return []
    grey, window = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), 2 * round(em) + 1
    dark = cv2.adaptiveThreshold(
        grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, window, CLEAR / 2
    )
    squares = _squares(dark, em)
    if len(empty := [square for square, marked in squares.items() if not marked]) > 1:
        for x, y, width, height in _ticked_twins(dark, empty):
            if all(max(abs(x - x0), abs(y - y0)) > width / 2 for x0, y0, _, _ in squares):
                squares[x, y, width, height] = True
    corners = [(x, y, x + width, y + height) for x, y, width, height in squares]
    boxes = as_boxes(frame.from_raster(corners)) if corners else []
    return list(zip(boxes, squares.values(), strict=True))
