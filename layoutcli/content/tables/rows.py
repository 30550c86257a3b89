"""Groups a table's lines into rows, and says how many of them are the header."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.content.tables.columns import Columns
from layoutcli.content.tables.network import expected_errors, logits, stacked
from layoutcli.content.tables.tolerances import (
    BLANK_LINE,
    GRAZE,
    LEANING,
    LOWEST_BLANK_ROW,
    RULE_REACH,
    RULES_MEET,
)
from layoutcli.content.tables.traits import CLOSES_BRACKET, OPENS_BRACKET
from layoutcli.content.tables.upright import UprightTable


@dataclass(frozen=True, slots=True)
class Rows:
    starts: Array  # the first line of each
    of_line: Array
    middles: Floats  # of their first lines
    sides: Floats  # where each begins, and where the last one ends
    header: int

    def __len__(self) -> int:
        return len(self.starts)


def ruled_over_slots(table: UprightTable, columns: Columns) -> list[Array]:
    """Above each line and below the last, whether each column has a rule.

    It is sought at the column's centre, and past each end of its text, where no underline goes.
    """
    points = columns.centres, columns.text_left - GRAZE, columns.text_right + GRAZE
    return [table.ruled_between_lines(x) for x in points]


def _spacing(table: UprightTable, is_ruled: Array) -> list[Array]:
    """For each line: the space above it beside the table's other spaces, and its ruled band."""
    gap = np.append(0, table.top[1:] - table.bottom[:-1])
    pitch = np.diff(table.bottom, prepend=table.bottom[0])
    ordered = np.sort(gap[1:]) if len(gap) > 1 else gap
    apart = ordered[ordered > -GRAZE]  # lines that overlap are of cells centred in their row
    band = is_ruled.cumsum()
    line = np.arange(len(gap))
    return [
        gap, pitch, gap - (apart[0] if len(apart) else 0), gap - ordered[len(ordered) // 2],
        gap - ordered[3 * len(ordered) // 4], np.diff(gap, prepend=0), np.diff(gap, append=0),
        line, len(gap) - line, band - band[0], band[-1] - band, np.bincount(band)[band],
        line - band.searchsorted(band),
    ]  # fmt: skip


def _interleaving(table: UprightTable) -> list[Array]:
    """For each line, whether the file has some of its words before words of the lines above.

    A file that is written cell by cell does so only within a row.
    """
    starts = np.flatnonzero(table.begins_line)
    earliest, latest = (
        np.minimum.reduceat(table.order, starts),
        np.maximum.reduceat(table.order, starts),
    )
    with_last = np.append(False, earliest[1:] < latest[:-1])
    from_here_on = np.minimum.accumulate(earliest[::-1])[::-1]
    with_any = np.append(False, from_here_on[1:] < np.maximum.accumulate(latest)[:-1])
    return [with_last, with_any, np.full(len(starts), with_any.mean())]


def line_features(table: UprightTable, columns: Columns) -> Floats:
    """A slot for each line and column: its fragment, and how that follows the one above it."""
    fragments, shape = columns.fragments, (len(table.top), len(columns))
    line, column = np.arange(shape[0])[:, None], np.arange(shape[1])
    own = np.full(shape, -1)
    own[fragments.line, columns.first] = np.arange(len(fragments.line))
    above = np.vstack([np.full(shape[1], -1), np.maximum.accumulate(own)[:-1]])
    is_filled = own >= 0
    follows = is_filled & (above >= 0)
    left, right, first, last = fragments.left, fragments.right, fragments.first, fragments.last
    brackets = np.add.reduceat(
        table.traits[:, OPENS_BRACKET] - table.traits[:, CLOSES_BRACKET], first
    )
    word_width = (table.right - table.left)[first[own]]
    room = columns.text_right - columns.text_left - (right - left)[above]
    opening, ending = table.traits[first], table.traits[last]
    is_next_in_file = table.order[first[own]] == table.order[last[above]] + 1
    ruled = ruled_over_slots(table, columns)
    rules_so_far = (ruled[0] & ruled[1] & ruled[2])[:-1].cumsum(axis=0)
    is_cut_off = rules_so_far > rules_so_far[fragments.line[above], column]
    is_ruled = ruled[0][:-1].mean(axis=1)
    underline = table.horizontal.cross(table.middle, table.bottom + GRAZE, columns.centres)
    of_own = [
        left[own] - columns.text_left, columns.text_right - right[own], (right - left)[own],
        (left + right)[own] / 2 - columns.centres, (columns.last - columns.first)[own],
        fragments.word_count[own], fragments.letters[own], fragments.digits[own], brackets[own],
        table.ends_line[last[own]], table.begins_line[first[own]],
    ]  # fmt: skip
    of_pair = [
        line - fragments.line[above], table.top[line] - table.bottom[fragments.line[above]],
        left[own] - left[above], right[own] - right[above], (left + right)[own] - (left + right)[above],
        room, room - word_width, columns.sides[1:] - right[above] - word_width,
        brackets[above], fragments.letters[above], fragments.word_count[above],
        np.abs(opening[own] - opening[above]).sum(axis=-1),
        is_next_in_file, is_next_in_file & ~(table.ends_line[last[above]] & table.begins_line[first[own]]),
        is_cut_off,
    ]  # fmt: skip
    plain = [
        is_filled, follows, column, shape[1] - column, columns.text_right - columns.text_left,
        columns.ruled[:, :-1], columns.ruled[:, 1:], underline, *(rules[:-1] for rules in ruled),
        *(feature * is_filled for feature in of_own), *(feature * follows for feature in of_pair),
        *(feature[:, None] for feature in _spacing(table, is_ruled > 0.5) + _interleaving(table)),
        is_ruled[line], (follows & is_cut_off).any(axis=1)[line], is_filled.mean(axis=1)[line],
    ]  # fmt: skip
    filled = is_filled[..., None]
    return stacked(
        shape,
        plain,
        opening[own] * filled,
        ending[own] * filled,
        ending[above] * follows[..., None],
    )


def rows_at(table: UprightTable, begins_row: Array, header: int) -> Rows:
    """The rows that begin at these lines: each at a rule, or else midway between two lines."""
    starts = np.flatnonzero(np.append(True, begins_row[1:]))
    above, below = starts[1:] - 1, starts[1:]
    tops = (table.bottom[above] + table.top[below]) / 2
    rules = table.horizontal
    lengths = rules.between(table.middle[above], table.middle[below]) * (rules.end - rules.start)
    if lengths.size:
        tops = np.where(lengths.any(axis=1), rules.at[lengths.round().argmax(axis=1)], tops)
    sides = np.concatenate([[0], np.sort(tops).clip(0, table.height), [table.height]])
    of_line = starts.searchsorted(np.arange(len(table.top)), "right") - 1
    return Rows(starts, of_line, table.middle[starts], sides, header)


def _leaning(table: UprightTable, columns: Columns) -> Floats:
    """Log odds for each line's break, which settle the cases that the network finds close.

    Two values in one cell cost a reader more than a row too many. But lines of words between
    vertical rules are seldom rows where other rows are ruled, or the file writes each cell whole,
    unless a blank line comes before them.
    """
    fragments, shape = columns.fragments, (len(table.top), len(columns))
    is_filled, is_value = np.zeros((2, *shape), bool)
    is_filled[fragments.line, columns.first] = True
    is_value[fragments.line, columns.first] = (fragments.letters == 0) & (columns.first > 0)
    repeats_value = (is_value & (is_value.cumsum(axis=0) > 1)).any(axis=1)
    begins_anew = is_filled.all(axis=1) & (table.top - np.roll(table.bottom, 1) > BLANK_LINE)
    has_row_rules = table.ruled_between_lines(columns.centres)[1:-1].all(axis=1).sum() > 1
    is_one_cell = (_interleaving(table)[0] | has_row_rules) & columns.ruled[:, 1:-1].all(axis=1)
    return np.select([repeats_value, begins_anew, is_one_cell], [LEANING, LEANING, -2 * LEANING])


def _with_ruled_breaks(table: UprightTable, columns: Columns, begins: Floats) -> Array:
    """Which lines begin rows. A rule between two texts of a column always parts their rows."""
    begins_row = begins > 0
    is_ruled = np.all(ruled_over_slots(table, columns), axis=0)[:-1]
    for column in np.flatnonzero(is_ruled[~begins_row].any(axis=0)):
        lines = columns.fragments.line[columns.first == column]
        for upper, lower in pairwise(lines.tolist()):
            between = slice(upper + 1, lower + 1)
            if is_ruled[between, column].any() and not begins_row[between].any():
                begins_row[upper + 1 + is_ruled[between, column].argmax()] = True
    return begins_row


def find_rows(table: UprightTable, columns: Columns) -> tuple[Rows, float]:
    """The rows, and how many of their breaks are likely to be wrong."""
    begins, is_header = logits("rows", line_features(table, columns)).mean(axis=1).T
    begins_row = _with_ruled_breaks(
        table, columns, begins + _leaning(table, columns) * (is_header < 0)
    )
    starts = np.flatnonzero(np.append(True, begins_row[1:]))
    header = int(np.append(0, is_header.cumsum())[starts].argmax())
    return rows_at(table, begins_row, header), expected_errors(begins[1:])


def without_rows(table: UprightTable, rows: Rows, idle: set[int]) -> Rows:
    """With each of these rows joined to the one above it."""
    begins_row = np.zeros(len(table.top), bool)
    begins_row[np.delete(rows.starts, list(idle))] = True
    return rows_at(table, begins_row, len(set(range(rows.header)) - idle))


def blank_rows(table: UprightTable, columns: Columns, rows: Rows) -> list[tuple[float, float]]:
    """The tops and bottoms of the rows that a grid draws and no word fills."""
    if 2 * columns.ruled[:, 1:-1].any(axis=0).sum() < len(columns):
        return []
    rules = table.horizontal
    at = rules.at[rules.reach(columns.centres).all(axis=0)]
    tops, bottoms = at[:-1], at[1:]
    next_line = table.middle.searchsorted(tops)
    edges = columns.sides[1:-1]
    walls = table.vertical.cross(edges - RULES_MEET, edges + RULES_MEET, (tops + bottoms) / 2)
    is_blank = (
        (bottoms - tops > LOWEST_BLANK_ROW)
        & (next_line == table.middle.searchsorted(bottoms))
        & np.isin(next_line, [*rows.starts[1:], len(table.top)])
        & walls.any(axis=0)
        & (bottoms < table.height + RULE_REACH)
    )
    return list(zip(tops[is_blank].tolist(), bottoms[is_blank].tolist(), strict=True))
