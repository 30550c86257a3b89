"""Merges the slots of a table's rows and columns into cells that span several."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.content.tables.columns import Columns
from layoutcli.content.tables.network import logits, stacked
from layoutcli.content.tables.rows import Rows, ruled_over_slots
from layoutcli.content.tables.tolerances import LONGEST_RUN, WIDEST_SPACE
from layoutcli.content.tables.upright import UprightTable

LABEL_COLUMNS = 2  # the first, in which a label may be centred on a group of rows


@dataclass(frozen=True, slots=True)
class CellSlots:
    """The slots of one cell."""

    rows: range
    columns: range


@dataclass(frozen=True, slots=True)
class Slots:
    """An entry for each row and column. Those about its text mean nothing in an empty one."""

    is_filled: Array
    first: Array  # its first fragment
    last: Array
    left: Floats
    right: Floats
    reach: Array  # the last column that its text runs into
    is_entered: Array  # by a text from its left
    is_number: Array
    walls: Array  # whether a rule stands at its left; with one more column, for the last side
    roofs: Array  # whether a rule lies over it, at each point of `ruled_over_slots`


def slots_of(table: UprightTable, columns: Columns, rows: Rows) -> Slots:
    fragments, shape = columns.fragments, (len(rows), len(columns))
    column, each = np.arange(len(columns)), np.arange(len(fragments.line))

    def most(values: Array) -> Floats:
        found = np.full(shape, -np.inf)
        np.maximum.at(found, (rows.of_line[fragments.line], columns.first), values)
        return np.where(found > -np.inf, found, 0)

    is_filled = most(each + 1) > 0
    first, last, reach = -most(-each).astype(int), most(each).astype(int), most(columns.last)
    is_entered = np.zeros(shape, bool)
    is_entered[:, 1:] = np.maximum.accumulate(reach, axis=1)[:, :-1] >= column[1:]
    # The lines of a cell that spans rows may lie on either side of their rule, so a slot's roof is
    # sought between its own text and that of the slot above, or the middle lines of empty ones.
    middle = ((rows.starts + np.append(rows.starts[1:], len(table.top)) - 1) // 2)[:, None]
    top, bottom = (np.where(is_filled, fragments.line[end], middle) for end in (first, last))
    passed = np.cumsum(ruled_over_slots(table, columns), axis=1)
    roofs = passed[:, top, column]
    roofs[:, 1:] -= passed[:, bottom[:-1], column]
    return Slots(
        is_filled,
        first,
        last,
        -most(-fragments.left),
        most(fragments.right),
        reach,
        is_entered,
        (most(fragments.letters) == 0) & (most(fragments.digits) > 0),
        np.minimum.reduceat(columns.ruled, rows.starts),
        roofs > 0,
    )


def _centring(is_filled: Array, centres: Floats, starts: Floats, ends: Floats) -> Floats:
    """Along one row or column: how well a text is centred on a run of slots that has no other.

    For each slot, the best such run that holds it and the slot before it: 1 when the text is
    exactly centred, and 0 when there is no run.
    """
    fits = np.zeros(len(is_filled))
    filled = [-1, *np.flatnonzero(is_filled).tolist(), len(is_filled)]
    for before, own, after in zip(filled, filled[1:], filled[2:], strict=False):
        first, stop = max(before + 1, own - LONGEST_RUN), min(after, own + LONGEST_RUN + 1)
        if stop - first > 1:
            offsets = np.abs((starts[first : own + 1, None] + ends[own:stop]) / 2 - centres[own])
            fit = 1 / (1 + offsets)
            leading = np.maximum.accumulate(fit.max(axis=1))[:-1]
            trailing = np.maximum.accumulate(fit.max(axis=0)[::-1])[::-1][1:]
            fits[first + 1 : stop] = np.maximum(fits[first + 1 : stop], [*leading, *trailing])
    return fits


def slot_features(table: UprightTable, columns: Columns, rows: Rows, slots: Slots) -> Floats:
    """Where each slot's text lies in it, and the rules around it."""
    fragments, shape, is_filled = columns.fragments, (len(rows), len(columns)), slots.is_filled
    row, column = np.arange(shape[0])[:, None], np.arange(shape[1])
    left, right, centre = slots.left, slots.right, (slots.left + slots.right) / 2
    top, bottom = table.top[fragments.line[slots.first]], table.bottom[fragments.line[slots.last]]
    row_top, row_bottom = table.top[rows.starts], np.maximum.reduceat(table.bottom, rows.starts)
    across, across_sides, down = np.zeros((3, *shape))
    for at in np.flatnonzero((row[:, 0] < rows.header) | (is_filled.sum(axis=1) == 1)):
        across[at] = _centring(is_filled[at], centre[at], columns.text_left, columns.text_right)
        across_sides[at] = _centring(is_filled[at], centre[at], columns.sides, columns.sides[1:])
    for at in column[:LABEL_COLUMNS]:
        down[:, at] = _centring(is_filled[:, at], (top + bottom)[:, at] / 2, row_top, row_bottom)
    over_side = table.ruled_between_lines(columns.sides[:-1])[[*rows.starts, len(table.top)]]
    opening, ending = fragments.first[slots.first], fragments.last[slots.last]
    above, roof = np.maximum(row[:, 0] - 1, 0), slots.roofs[0]
    is_stacked = is_filled & is_filled[above] & (row > 0)
    of_text = [
        left - columns.text_left, columns.text_right - right, centre - columns.centres,
        left - columns.sides[:-1], columns.sides[1:] - right, slots.reach - column, right - left,
        top - row_top[row], row_bottom[row] - bottom, bottom - top,
        top + bottom - rows.sides[row] - rows.sides[row + 1], slots.is_number,
    ]  # fmt: skip
    plain = [
        is_filled, slots.is_entered, across, across_sides, down, row < rows.header, rows.header - row,
        row, shape[0] - row, column, shape[1] - column, is_filled.sum(axis=1)[row],
        np.diff(columns.sides), np.diff(rows.sides)[row], (row_top - row_bottom[above])[row],
        slots.walls[:, :-1], slots.walls[:, 1:], slots.walls[:, :-1].mean(axis=0),
        over_side[:-1], over_side[1:], *slots.roofs, roof.mean(axis=1)[row], roof.mean(axis=0),
        is_stacked * (top - bottom[above]),
        is_stacked & (table.order[opening] == table.order[ending[above]] + 1),
        *(feature * is_filled for feature in of_text),
    ]  # fmt: skip
    filled = is_filled[..., None]
    return stacked(shape, plain, table.traits[opening] * filled, table.traits[ending] * filled)


def _runs(joins_left: Floats, slots: Slots, row: int) -> list[range]:
    """A row's slots, as runs that are one cell each. Two texts that stand apart are never one."""
    breaks = joins_left <= 0
    if not breaks[1:].all():
        for one, other in pairwise(np.flatnonzero(slots.is_filled[row])):
            is_apart = slots.left[row, other] - slots.right[row, one] > 2 * WIDEST_SPACE
            if is_apart or (slots.is_number[row, one] and slots.is_number[row, other]):
                breaks[one + 1 + joins_left[one + 1 : other + 1].argmin()] = True
    starts = [0, *(np.flatnonzero(breaks[1:]) + 1).tolist(), len(breaks)]
    return [range(start, stop) for start, stop in pairwise(starts)]


def _areas(joins_left: Floats, joins_above: Floats, slots: Slots, header: int) -> list[CellSlots]:
    """Rectangles that fill the grid, by row and then by column.

    None reaches from the header into the body, and none of the body holds two numbers.
    """
    areas: list[CellSlots] = []
    open_areas: dict[range, int] = {}
    for row, odds in enumerate(joins_above.tolist()):
        upper, open_areas = ({} if row == header else open_areas), {}
        for run in _runs(joins_left[row], slots, row):
            if run in upper and sum(odds[run.start : run.stop]) > 0:
                top = areas[upper[run]].rows.start
                if top < header or slots.is_number[top : row + 1, run].sum() <= 1:
                    areas[upper[run]], open_areas[run] = (
                        CellSlots(range(top, row + 1), run),
                        upper[run],
                    )
                    continue
            open_areas[run] = len(areas)
            areas.append(CellSlots(range(row, row + 1), run))
    return areas


def _continues_heading(table: UprightTable, columns: Columns, rows: Rows, slots: Slots) -> Array:
    """Where other headings are underlined, one that is not goes on in the text close below it."""
    line, row = columns.fragments.line, np.arange(len(rows))[:, None]
    is_alone = slots.is_filled & ~slots.is_entered & (slots.reach == np.arange(len(columns)))
    gap = table.top[line[slots.first]] - np.roll(table.bottom[line[slots.last]], 1, axis=0)
    is_bare = ~slots.roofs.any(axis=0) & slots.roofs[0].any(axis=1, keepdims=True)
    is_stacked = is_alone & np.roll(is_alone, 1, axis=0) & (gap < WIDEST_SPACE)
    return np.asarray((row > 0) & (row < rows.header) & is_bare & is_stacked)


def find_areas(table: UprightTable, columns: Columns, rows: Rows) -> list[CellSlots]:
    """Each cell's slots. No cell reaches over a rule, unless its text does.

    In a row of numbers only a missing rule makes a span: CSV would move a number to its first column.
    """
    slots = slots_of(table, columns, rows)
    answers = logits("merges", slot_features(table, columns, rows, slots))
    walls = slots.walls[:, :-1]
    has_numbers = slots.is_number.any(axis=1) & (np.arange(len(rows)) >= rows.header)
    is_left_out = walls.any(axis=0) & walls[:, 1:].any(axis=1, keepdims=True)
    is_closed = walls | (has_numbers[:, None] & ~is_left_out)
    goes_on = _continues_heading(table, columns, rows, slots)
    is_one_wide = goes_on | np.roll(goes_on, -1, axis=0)
    is_closed |= is_one_wide | np.roll(is_one_wide, 1, axis=1)
    joins_left = np.where(is_closed & ~slots.is_entered, -np.inf, answers[..., 0])
    joins_left[slots.is_entered & ~slots.is_filled & is_left_out & ~walls] = np.inf
    joins_above = np.where(slots.roofs.all(axis=0), np.minimum(answers[..., 1], 0), answers[..., 1])
    return _areas(joins_left, np.where(goes_on, 1, joins_above), slots, rows.header)
