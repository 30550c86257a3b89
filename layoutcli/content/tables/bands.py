"""Where each row begins and ends."""

from dataclasses import dataclass
from itertools import pairwise

from layoutcli.content.tables.rows import TableRow
from layoutcli.content.tables.ruling import Rule
from layoutcli.content.tables.sheet import Sheet

# In ems.
ON_THE_EDGE = 0.4
LOWEST_BLANK = 0.9  # an empty ruled row that is lower is a double rule or a spacer


@dataclass(frozen=True, slots=True)
class Band:
    top: float
    bottom: float
    row: TableRow
    rules: list[Rule]  # along its top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2


def _blank_rows(sheet: Sheet, rules: list[Rule]) -> list[tuple[float, float]]:
    """The tops and bottoms of the rows that a grid draws between these rules."""
    if not sheet.is_grid:
        return []
    low, high = sheet.edges[0].low, sheet.edges[-1].high
    return [
        (upper.at, lower.at)
        for upper, lower in pairwise(rules)
        if lower.at - upper.at > LOWEST_BLANK * sheet.em
        and sheet.ruling.plumb.part(low, high, (upper.at + lower.at) / 2)
    ]


def bands_of(sheet: Sheet, rows: list[TableRow]) -> list[Band]:
    """The rows with their places, and among them the empty rows of a grid."""
    _, top, _, bottom = sheet.box
    between, slack = sheet.ruling.level.between, ON_THE_EDGE * sheet.em
    starts: list[tuple[float, TableRow, list[Rule]]] = [(top, rows[0], [])]
    for above, row in pairwise([*rows, TableRow()]):
        last = above.lines[-1]
        rules = between(last.middle, row.lines[0].middle if row.lines else bottom + slack)
        for start, end in _blank_rows(sheet, rules):
            starts.append((start, TableRow(), between(start - slack, start + slack)))
            rules = [rule for rule in rules if rule.at >= end]
        if row.lines:
            start = rules[0].at if rules else (last.bottom + row.lines[0].top) / 2
            starts.append((start, row, rules))
    tops = sorted(min(max(start, top), bottom) for start, _, _ in starts)
    return [
        Band(start, end, row, rules)
        for (start, end), (_, row, rules) in zip(pairwise([*tops, bottom]), starts, strict=True)
    ]
