"""Merges slots into cells that span rows or columns."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from layoutcli.content.tables.bands import ON_THE_EDGE
from layoutcli.content.tables.rows import LOOSE
from layoutcli.content.tables.slots import Merge, Slots, only

# In ems.
CENTRED = 1.0
RIVAL_SLACK = 2.0

WRAPPED_LINES = 4


def _runs(breaks: list[bool], start: int = 0) -> Iterator[range]:
    """The stretches of several slots that have no break. `breaks[0]` lies after slot `start`."""
    for index, is_break in enumerate([*breaks, True], start):
        if is_break:
            if index > start:
                yield range(start, index + 1)
            start = index + 1


def _join_across(slots: Slots) -> None:
    """Where a column's rule is left out in one row, and one text has the space to itself."""
    edges = slots.sheet.edges
    if not any(edge.is_ruled for edge in edges):
        return
    for row, band in enumerate(slots.bands):
        walls = [edge.is_ruled and slots.is_walled(row, at) for at, edge in enumerate(edges)]
        if not (any(walls) or band.rules or row == 0):
            continue
        for run in _runs(walls):
            is_left_out = any(edges[column].is_ruled for column in run[:-1])
            is_heading = row < slots.header_rows - 1 and any(walls)
            if (is_left_out or is_heading) and len(slots.texts(only(row), run)) == 1:
                slots.merge(only(row), run)


def _underlined(slots: Slots, span: Merge) -> range:
    """The columns of a rule that lies under this heading and under no other."""
    for rule in slots.bands[span.rows.stop].rules:
        inside = [c for c, x in enumerate(slots.sheet.centres) if rule.start <= x <= rule.end]
        if rule.start <= span.centre <= rule.end and 0 < len(inside) < len(slots.columns):
            columns = range(
                min(inside[0], span.columns.start), max(inside[-1], span.columns[-1]) + 1
            )
            if slots.texts(span.rows, columns) == [span]:
                return columns
    return span.columns


def _centred(slots: Slots, span: Merge) -> range:
    """The widest run of free columns over which the heading is centred."""
    sheet, row, centre = slots.sheet, span.rows.start, span.centre
    rivals = [
        other.centre
        for other in slots.texts(span.rows, slots.columns[1:])
        if other is not span and other.columns.start > 0
    ]

    def is_free(column: int) -> bool:
        distance = abs(sheet.centres[column] - centre) - RIVAL_SLACK * sheet.em
        return (
            not slots.at(row, column).phrases
            and not slots.is_walled(row, column if column < span.columns.start else column - 1)
            and all(distance <= abs(sheet.centres[column] - rival) for rival in rivals)
        )

    firsts = [span.columns.start, *takewhile(is_free, range(span.columns.start - 1, 0, -1))]
    lasts = [span.columns[-1], *takewhile(is_free, slots.columns[span.columns.stop :])]
    fitting = (
        range(first, last + 1)
        for first in firsts
        for last in lasts
        if abs((sheet.extents[first][0] + sheet.extents[last][1]) / 2 - centre) < CENTRED * sheet.em
    )
    return max(fitting, key=len, default=span.columns)


def _widen_headings(slots: Slots) -> None:
    """A heading stands over all the columns that it heads, however short it is."""
    for row in range(slots.header_rows - 1):
        for span in slots.texts(only(row), slots.columns[1:]):
            slots.merge(span.rows, _underlined(slots, span))
        for span in slots.texts(only(row), slots.columns[1:]):
            if len(span.columns) > 1 or slots.is_roofed(row + 1, span.columns.start):
                slots.merge(span.rows, _centred(slots, span))
    for row in slots.rows[slots.header_rows :]:
        phrases = slots.bands[row].row.phrases
        if len(phrases) == 1 and 0 < phrases[0].first < phrases[0].last:
            slots.merge(only(row), _centred(slots, slots.at(row, phrases[0].first)))


def _stack_headings(slots: Slots) -> None:
    """A heading reaches through the header's rows, as far as a rule or a wider heading."""
    for row in range(1, slots.header_rows):
        if slots.bands[row].row.stands_apart:
            continue
        for span in slots.within(only(row), slots.columns):
            above = slots.at(row - 1, span.columns.start)
            if above.columns == span.columns and not slots.is_roofed(row, span.columns.start):
                slots.merge(range(above.rows.start, row + 1), span.columns)


def _wraps(texts: list[Merge], slots: Slots) -> bool:
    """Whether these are the lines of one label, and not a label for each row."""
    return 1 < len(texts) <= WRAPPED_LINES and all(
        lower.phrases[0].tokens[0].top - upper.phrases[-1].tokens[0].bottom < LOOSE * slots.sheet.em
        or lower.phrases[0].text[0].islower()
        for upper, lower in pairwise(texts)
    )


def _is_one_cell(slots: Slots, rows: range, columns: range) -> bool:
    """For slots that have no rule between them, in a column that has rules elsewhere."""
    texts = slots.texts(rows, columns)
    values = sum(span.phrases[0].is_value for span in texts)
    if all(slots.bands[row].rules for row in rows[1:]):  # the rules stop short of this column
        return len(texts) == 1 or (slots.sheet.is_grid and values < 2 and _wraps(texts, slots))
    if len(texts) != 1 or values or columns.start > 0:
        return False
    tokens = [token for phrase in texts[0].phrases for token in phrase.tokens]
    middle = (min(token.top for token in tokens) + max(token.bottom for token in tokens)) / 2
    offset = middle - (slots.bands[rows[0]].top + slots.bands[rows[-1]].bottom) / 2
    return abs(offset) < ON_THE_EDGE * slots.sheet.em  # a label that is centred on its group


def _join_down(slots: Slots) -> None:
    first = slots.header_rows
    if not any(band.rules for band in slots.bands[first + 1 :]):
        return
    for column in slots.columns:
        roofs = [slots.is_roofed(row, column) for row in slots.rows[first + 1 :]]
        for rows in _runs(roofs, first):
            columns = slots.at(rows.start, column).columns
            is_closed = any(roofs) or slots.sheet.is_grid
            if is_closed and column == columns.start and _is_one_cell(slots, rows, columns):
                slots.merge(rows, columns)


def merge_spans(slots: Slots) -> None:
    _join_across(slots)
    _widen_headings(slots)
    _stack_headings(slots)
    _join_down(slots)
