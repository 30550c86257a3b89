"""Grids of rules that cross, with words in their boxes: tables, whatever the model says."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, union
from layoutcli.pages.content import Word
from layoutcli.pages.frame import as_boxes, as_rows

MOST_RULES = 1500  # each way: more are a map's or a plot's
TOUCH = 0.25  # ems
ONE_RULE = 0.5  # ems
LONG = 0.5  # share of the grid's side that a dividing line covers
FILLED = 0.4  # share of the boxes that hold words
STRUCK = 0.05  # share of the words that a dividing line may run through
IN_ROWS = 0.6  # share of the words that lie in rows with several filled boxes


def _components(meets: Array) -> list[tuple[Array, Array]]:
    """Which level and which plumb rules hang together, given which meet."""
    found: list[tuple[Array, Array]] = []
    waiting = meets.sum(axis=0) > 1
    while waiting.any():
        plumb = np.arange(len(waiting)) == waiting.argmax()
        while True:
            level = meets[:, plumb].any(axis=1)
            reached = meets[level].any(axis=0)
            if (reached == plumb).all():
                break
            plumb = reached
        waiting &= ~plumb
        found.append((np.asarray(level), plumb))
    return found


def _dividers(
    places: Floats, lengths: Floats, side: tuple[float, float], least: float, em: float
) -> list[float]:
    """Where rules run across most of the grid, between its two sides."""
    totals: dict[float, float] = {}
    last = -np.inf
    for place, length in sorted(zip(places.tolist(), lengths.tolist(), strict=True)):
        last = place if place - last > ONE_RULE * em else last
        totals[last] = totals.get(last, 0) + length
    return [
        place
        for place, total in totals.items()
        if total > least and side[0] + em < place < side[1] - em
    ]


def _holds_a_table(
    level: Floats, plumb: Floats, box: Box, words: Sequence[Word], em: float
) -> bool:
    left, top, right, bottom = box
    xs = _dividers(plumb[:, 0], plumb[:, 3] - plumb[:, 1], (left, right), LONG * (bottom - top), em)
    ys = _dividers(level[:, 1], level[:, 2] - level[:, 0], (top, bottom), LONG * (right - left), em)
    if not xs or not ys:
        return False
    slots: Counter[tuple[int, int]] = Counter()
    struck = 0
    for word in words:
        x0, y0, x1, y1 = word.box
        x, y = (x0 + x1) / 2, (y0 + y1) / 2
        if left < x < right and top < y < bottom:
            slots[bisect_right(ys, y), bisect_right(xs, x)] += 1
            struck += bisect_right(xs, x0 + TOUCH * em) < bisect_right(xs, x1 - TOUCH * em)
    filled = Counter(row for row, _ in slots)
    in_rows = sum(count for (row, _), count in slots.items() if filled[row] > 1)
    return (
        sum(count > 1 for count in filled.values()) > 1
        and len(slots) > FILLED * (len(xs) + 1) * (len(ys) + 1)
        and struck <= STRUCK * slots.total()
        and in_rows > IN_ROWS * slots.total()
    )


def ruled_tables(rules: Sequence[Box], words: Sequence[Word], em: float) -> list[Box]:
    boxes = as_rows(rules)
    is_level = boxes[:, 2] - boxes[:, 0] > boxes[:, 3] - boxes[:, 1]
    level, plumb = boxes[is_level], boxes[~is_level]
    if max(len(level), len(plumb)) > MOST_RULES:
        return []
    touch = TOUCH * em
    (left, top, right, bottom), (x0, y0, x1, y1) = level.T[:, :, None], plumb.T
    meets = (
        (left - touch <= x1) & (right + touch >= x0) & (top - touch <= y1) & (bottom + touch >= y0)
    )
    found = []
    for across, down in _components(meets):
        box = union(as_boxes(level[across]) + as_boxes(plumb[down]))
        if _holds_a_table(level[across], plumb[down], box, words, em):
            found.append(box)
    return found
