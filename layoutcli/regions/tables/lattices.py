"""Grids of rules that cross, with words in their boxes: tables, whatever the model says."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import compress
from math import inf

from layoutcli.geometry import Box, union
from layoutcli.pages.frame import as_rows
from layoutcli.text.words import Word

MOST_RULES = 1500  # each way: more are a map's or a plot's
TOUCH = 0.25  # ems
ONE_RULE = 0.5  # ems
LONG = 0.5  # share of the grid's side that a dividing line covers
FILLED = 0.4  # share of the boxes that hold words
STRUCK = 0.05  # share of the words that a dividing line may run through
IN_ROWS = 0.6  # share of the words that lie in rows with several filled boxes


def _webs(level: list[Box], plumb: list[Box], touch: float) -> list[tuple[list[Box], list[Box]]]:
    """The level and the plumb rules that hang together."""
    (left, top, right, bottom), (x0, y0, x1, y1) = as_rows(level).T, as_rows(plumb).T[:, :, None]
    meets = (
        (left - touch <= x1) & (right + touch >= x0) & (top - touch <= y1) & (bottom + touch >= y0)
    )
    webs: list[tuple[set[int], list[Box]]] = []
    for rule, flags in zip(plumb, meets.tolist(), strict=True):
        if not (met := set(compress(range(len(level)), flags))):
            continue
        down, apart = [rule], []
        for web in webs:
            across, others = web
            if met.isdisjoint(across):
                apart.append(web)
            else:
                met |= across
                down += others
        webs = [*apart, (met, down)]
    return [([level[at] for at in across], down) for across, down in webs if len(across) > 1]


def _dividers(
    rules: list[tuple[float, float]], side: tuple[float, float], least: float, em: float
) -> list[float]:
    """Where rules, each a place and a length, run across most of the grid between its two sides."""
    totals: dict[float, float] = {}
    last = -inf
    for place, length in sorted(rules):
        last = place if place - last > ONE_RULE * em else last
        totals[last] = totals.get(last, 0) + length
    return [
        place
        for place, total in totals.items()
        if total > least and side[0] + em < place < side[1] - em
    ]


def _holds_a_table(
    level: list[Box], plumb: list[Box], box: Box, words: Sequence[Word], em: float
) -> bool:
    left, top, right, bottom = box
    down, across = (
        [(x, y1 - y0) for x, y0, _, y1 in plumb],
        [(y, x1 - x0) for x0, y, x1, _ in level],
    )
    xs = _dividers(down, (left, right), LONG * (bottom - top), em)
    ys = _dividers(across, (top, bottom), LONG * (right - left), em)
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


def ruled_tables(
    rules: Sequence[Box], words: Sequence[Word], em: float, is_known: Callable[[Box], bool]
) -> list[Box]:
    """A page's only grid is passed over if it `is_known`."""
    level = [(x0, y0, x1, y1) for x0, y0, x1, y1 in rules if x1 - x0 > y1 - y0]
    plumb = [(x0, y0, x1, y1) for x0, y0, x1, y1 in rules if x1 - x0 <= y1 - y0]
    if max(len(level), len(plumb)) > MOST_RULES:
        return []
    webs = [
        (across, down, union(across + down)) for across, down in _webs(level, plumb, TOUCH * em)
    ]
    if len(webs) == 1 and is_known(webs[0][-1]):
        return []
    return [box for across, down, box in webs if _holds_a_table(across, down, box, words, em)]
