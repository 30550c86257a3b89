"""Cuts a table's lines into fragments: the words of one cell on one line."""

from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.content.tables.network import logits, probability, stacked
from layoutcli.content.tables.tolerances import ALIGNED, GRAZE, MOST_BINS, SIGN_REACH, WIDEST_SPACE
from layoutcli.content.tables.traits import (
    COLON_LAST,
    CURRENCY,
    HAS_DIGIT,
    HAS_LETTERS,
    MISSING,
    NUMBER,
    PERCENT,
)
from layoutcli.content.tables.upright import UprightTable

NEAR_LINES = 3


@dataclass(frozen=True, slots=True)
class Fragments:
    """One entry for each, in the order of the table's words."""

    first: Array  # the index of its first word
    last: Array
    left: Floats
    right: Floats
    line: Array
    letters: Floats  # the share of its words that have letters
    digits: Floats

    @classmethod
    def cut(cls, table: UprightTable, is_last: Array) -> "Fragments":
        """`is_last` says for each word whether a fragment ends with it."""
        last = np.flatnonzero(is_last | table.ends_line)
        first = np.append(0, last[:-1] + 1)
        counts = np.add.reduceat(table.traits[:, [HAS_LETTERS, HAS_DIGIT]], first)
        letters, digits = counts.T / (last - first + 1)
        right = np.maximum.reduceat(table.right, first)
        return cls(first, last, table.left[first], right, table.line[first], letters, digits)

    @property
    def word_count(self) -> Array:
        return np.asarray(self.last - self.first + 1)

    @property
    def of_word(self) -> Array:
        return np.repeat(np.arange(len(self.first)), self.word_count)


def _aligned(places: Floats) -> Array:
    """For each place, how many of the others lie with it."""
    ordered = np.sort(places)
    return ordered.searchsorted(places + ALIGNED) - ordered.searchsorted(places - ALIGNED) - 1


def _cover(table: UprightTable, reach: Floats, before: Array) -> list[Floats]:
    """How much text lies over and under the gap after each of these words, and over its sides.

    Each word covers the line from its left to its `reach`.
    """
    start, lines = table.left.min(), len(table.top)
    step = max(ALIGNED, (table.right.max() - start) / MOST_BINS)
    left, right, reached = (
        ((x - start) / step).astype(int) for x in (table.left, table.right, reach)
    )
    bins = right.max() + 3
    changes = np.zeros((lines + 1, bins), np.int16)
    np.add.at(changes, (table.line + 1, left), 1)
    np.add.at(changes, (table.line + 1, reached + 1), -1)
    above = (changes.cumsum(axis=1, dtype=np.int16) > 0).cumsum(axis=0, dtype=np.int16)
    each = np.arange(lines)
    near_above = above[:-1] - above[np.maximum(each - NEAR_LINES, 0)]
    near_below = above[np.minimum(each + NEAR_LINES + 1, lines)] - above[1:]
    row, low = table.line[before] * bins, right[before] + 1
    gaps = np.column_stack([row + low, row + np.maximum(left[before + 1], low + 1)]).ravel()
    least = [
        np.minimum.reduceat(counts.ravel(), gaps)[::2]
        for counts in (above[:-1], above[-1] - above[1:], near_above, near_below)
    ]
    over_word = above[-1, (left + right) // 2] / lines
    return [*least, (least[0] + least[1]) / lines, over_word[before], over_word[before + 1]]


def gap_features(table: UprightTable) -> Floats:
    """One row, with a slot for each gap between two words of a line."""
    before = np.flatnonzero(~table.ends_line)
    after, line, lines = before + 1, table.line[before], len(table.top)
    low, high = table.right[before], table.left[after]
    gap = high - low
    spaces = np.sort(gap[(gap > 0) & (gap < 2 * WIDEST_SPACE)])
    space = spaces[len(spaces) // 4] if len(spaces) else 0
    least_in_line = np.full(lines, np.inf)
    np.minimum.at(least_in_line, line, gap)
    over_spaces = table.right.copy()
    over_spaces[before] = np.where(gap < WIDEST_SPACE, np.maximum(low, high), low)
    in_gap = table.vertical.between(low - GRAZE, high + GRAZE)
    ruled_length = in_gap.dot(table.vertical.end - table.vertical.start)
    centre = (table.left + table.right) / 2
    each = np.arange(len(before))
    ruled = [table.ruled_between_lines(x) for x in ((low + high) / 2, centre[before])]
    aligned = [_aligned(places) for places in (table.left, table.right, centre)]
    plain: list[Array | float] = [
        gap, gap - space, gap - least_in_line[line], space, len(spaces) / len(gap),
        np.asarray((in_gap & table.vertical.reach(table.middle[line])).any(axis=1)),
        ruled_length / (table.bottom[-1] - table.top[0] + 1), len(table.vertical.at),
        *(rules[line + below, each] for rules in ruled for below in (0, 1)),
        *_cover(table, table.right, before), *_cover(table, over_spaces, before),
        *(count[word] / share for count in aligned for word in (before, after) for share in (1, lines)),
        low - table.left[before], table.right[after] - high,
        table.begins_line[before], table.ends_line[after],
        table.order[after] == table.order[before] + 1,
        line, lines - line, np.bincount(table.line)[line], low - table.left.min(),
    ]  # fmt: skip
    return stacked((1, len(before)), plain, table.traits[before], table.traits[after])


def _with_signs_joined(table: UprightTable, chances: Floats) -> Floats:
    """A sign goes with its number, however near the next column's it stands.

    Which side a currency stands on is told by the table's signs that have a number on one side only.
    """
    is_currency, is_percent = (table.traits[:, kind] > 0 for kind in (CURRENCY, PERCENT))
    if not (is_currency | is_percent).any():
        return chances
    is_value = table.traits[:, [NUMBER, MISSING]].any(axis=1)
    gap = np.where(table.ends_line, np.inf, np.roll(table.left, -1) - table.right)
    may_lead = is_currency & ~table.ends_line & np.roll(is_value, -1)
    may_trail = np.roll(is_value & (gap > 0) & (gap < SIGN_REACH), 1)
    before_words = is_percent & (gap < WIDEST_SPACE) & np.roll(table.traits[:, HAS_LETTERS] > 0, -1)
    chances[before_words & ~may_trail] = 0  # "% of total"
    balance = (may_lead & ~may_trail).sum() - (is_currency & may_trail & ~may_lead).sum()
    leads, trails = may_lead & (balance > 0), may_trail & (is_percent | is_currency & (balance < 0))
    chances[np.roll(leads, -1) & (is_value | trails)] = 1
    chances[leads | np.roll(trails, -1)] = 0
    return chances


def cell_ends(table: UprightTable) -> Floats:
    """For each word, the probability that the next one on its line is in another cell."""
    chances = np.ones(len(table.words), np.float32)
    if not table.ends_line.all():
        chances[~table.ends_line] = probability(logits("fragments", gap_features(table))[0, :, 0])
    following = np.where(table.ends_line, np.inf, np.roll(table.left, -1))
    chances[following == table.left] = 0  # the words of a turned label
    chances[(table.traits[:, COLON_LAST] > 0) & (following - table.right < WIDEST_SPACE)] = 0
    return _with_signs_joined(table, chances)
