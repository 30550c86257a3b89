"""Which of a table's lines are its header, and the rows that they make."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from msgspec.structs import replace

from layoutcli.content.tables.links import CLEARLY
from layoutcli.content.tables.phrases import TextLine
from layoutcli.content.tables.rows import LOOSE, TableRow
from layoutcli.content.tables.ruling import covered
from layoutcli.content.tables.sheet import Sheet

MOST_LINES = 12
FULL_RULE = 0.85  # share of the text's width
CENTRED = 1.0  # ems
UNRULED_SPAN = 4  # columns: over fewer, a centred word is as likely the middle one's name
TERSE = 0.5  # a header's cells are at most this long, beside the body's
_PERIOD = re.compile(
    r"\W*(?:19|20)\d\d(?:\W*\d{2,4})?\D{0,3}|\d{1,2}[./]\d{1,2}[./]\d{2,4}|\W+|\W*0{3}s?\W*"
)


def _is_data(line: TextLine, sheet: Sheet) -> bool:
    """Years and dates head columns more often than they fill them."""
    cells = [p for p in line.phrases if p.first > 0 and p.first in sheet.value_columns]
    values = sum(p.is_value and not _PERIOD.fullmatch(p.text) for p in cells)
    return values > 0 and 2 * sum(p.is_value for p in cells) > len(cells)


def _is_bold(lines: Sequence[TextLine]) -> bool:
    flags = [phrase.bold for line in lines for phrase in line.phrases]
    return 2 * sum(flags) > len(flags)


def _names_the_columns(lines: Sequence[TextLine], sheet: Sheet) -> bool:
    """Not so a title, or headings that each stand over several columns."""
    named = {p.first for line in lines for p in line.phrases if p.first == p.last}
    return len(named - {0}) > (sheet.column_count - 1) / 2 or sheet.column_count == 1


def _is_stub_only(line: TextLine) -> bool:
    return len(line.phrases) == 1 and line.phrases[0].first == 0


def _letters_a_cell(lines: Sequence[TextLine], rows: int) -> float:
    return sum(len(phrase.text) for line in lines for phrase in line.phrases) / rows


def _stands_out(count: int, ruled: list[int], sheet: Sheet) -> bool:
    """Whether the lines over a rule differ from the rest, as a header does."""
    head, body = sheet.lines[:count], sheet.lines[count:]
    rows_below = sum(index >= count for index in ruled)
    return (
        (_is_bold(head[:1]) and not _is_bold(body))
        or (rows_below == 1 and len(body) > 1)
        or min(line.phrases[0].first for line in head) > min(line.phrases[0].first for line in body)
        or _letters_a_cell(head, 1) < TERSE * _letters_a_cell(body, rows_below)
    )


def _before_the_first_row(data: int, sheet: Sheet) -> int:
    """Above the first numbers there may be a group's heading, or the start of their own row."""
    lines = sheet.lines
    if not any(len(line.phrases) > 1 or line.phrases[0].first for line in lines[:data]):
        return 0
    gaps = [(below.top - above.bottom) / sheet.em for above, below in pairwise(lines[: data + 1])]
    count = data
    while _is_stub_only(lines[count - 1]) and gaps[count - 2] > gaps[count - 1] - CLEARLY:
        count -= 1
    bold = next((index for index in range(data) if not _is_bold([lines[index]])), count)
    is_set_off = bold and gaps[bold - 1] > gaps[count - 1] + CLEARLY
    return bold if is_set_off and _names_the_columns(lines[:bold], sheet) else count


def _over_a_rule(sheet: Sheet, data: int | None) -> int | None:
    """The lines over the first rule across the table, if they are a header."""
    lines = sheet.lines
    left, _, right, _ = sheet.text_box
    ruled = [
        index
        for index, rules in enumerate(sheet.rules_above)
        if covered(rules) > FULL_RULE * (right - left)
    ]
    named = (i for i in ruled if i <= MOST_LINES and _names_the_columns(lines[:i], sheet))
    count = next(named, None)
    if count is None or (data is not None and count <= data):
        return count
    if data is None:
        return count if _stands_out(count, ruled, sheet) else None
    # The columns' names may be numbers, on one line, when nothing above has named them.
    if _names_the_columns(lines[:data], sheet) and sheet.rules_above[data]:
        return None
    is_headed = not all(map(_is_stub_only, lines[:data])) or _stands_out(count, ruled, sheet)
    is_one_line = sum(_is_data(line, sheet) for line in lines[:count]) == 1
    return count if is_headed and is_one_line else None


def header_lines(sheet: Sheet) -> int:
    """How many, from the top."""
    lines = sheet.lines[: MOST_LINES + 1]
    data = next((index for index, line in enumerate(lines) if _is_data(line, sheet)), None)
    count = _over_a_rule(sheet, data)
    if count is None and data is not None:
        count = _before_the_first_row(data, sheet)
    if count is None:
        bold = next((index for index, line in enumerate(lines) if not _is_bold([line])), 0)
        return bold if _names_the_columns(lines[:bold], sheet) else 0
    # A lone phrase under the header's rule heads the first group of rows.
    is_lone = count > 1 and len(lines[count - 1].phrases) == 1 and sheet.rules_above[count - 1]
    return count - 1 if is_lone and _names_the_columns(lines[: count - 1], sheet) else count


def _widened(line: TextLine, below: TextLine, sheet: Sheet) -> TextLine:
    """A phrase that is alone between two rules, and centred there, heads the columns between."""
    walls = [index for index, edge in enumerate(sheet.edges, 1) if edge.is_ruled]
    starts, least = ([0, *walls], 2) if walls else ([1], UNRULED_SPAN)
    wider = {}
    for first, stop in pairwise([*starts, sheet.column_count]):
        here, under = (
            [p for p in each.phrases if first <= p.first < stop] for each in (line, below)
        )
        if len(here) == 1 and stop - first >= least and len(under) > 1:
            (left, _), (_, right) = sheet.extents[first], sheet.extents[stop - 1]
            if abs(here[0].centre - (left + right) / 2) < CENTRED * sheet.em:
                wider[here[0]] = replace(here[0], first=first, last=max(stop - 1, here[0].last))
    return replace(line, phrases=[wider.get(phrase, phrase) for phrase in line.phrases])


def _is_under_a_span(line: TextLine, row: TableRow, later: Sequence[TextLine]) -> bool:
    """Whether the row has a heading over several columns, and those have headings of their own."""
    for above in row.phrases:
        under = {p.first for each in later for p in each.phrases if p.first in above.columns}
        begins_here = any(
            p.first in above.columns and p.columns != above.columns for p in line.phrases
        )
        if begins_here and len(under) > 1:
            return True
    return False


def header_rows(sheet: Sheet, count: int, row_gap: float | None) -> list[TableRow]:
    """The first `count` lines as rows. `row_gap` is the space between the body's, in ems."""
    lines = sheet.lines[:count]
    lines = [_widened(*pair, sheet) for pair in pairwise(lines)] + lines[-1:]
    rows = [TableRow([line]) for line in lines[:1]]
    is_ruled = any(sheet.rules_above[1:count]) or sheet.is_grid
    for index, (above, line) in enumerate(pairwise(lines), 1):
        gap = (line.top - above.bottom) / sheet.em
        is_apart = not is_ruled and gap > max(LOOSE, (row_gap or inf) - CLEARLY)
        stop = next((i for i in range(index + 1, count) if sheet.rules_above[i]), count)
        if (
            sheet.rules_above[index]
            or is_apart
            or _is_under_a_span(line, rows[-1], lines[index:stop])
        ):
            rows.append(TableRow(stands_apart=is_apart))
        rows[-1].lines.append(line)
    return rows
