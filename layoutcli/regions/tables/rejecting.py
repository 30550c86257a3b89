"""What a region is, when the model calls it a table and it has no table's rows and columns."""

import re
from itertools import pairwise
from math import isclose

from layoutcli.content.tables.header import header_lines
from layoutcli.content.tables.phrases import TextLine
from layoutcli.content.tables.sheet import Sheet
from layoutcli.regions.tables.trimming import LabelledLines
from layoutcli.regions.tabular import are_running_text
from layoutcli.text.lexicon import BULLET, CAPTION, ENUMERATOR

PARAGRAPH_GAP = 0.7  # ems
SPARSE = 0.6  # share of the slots
EVEN = 0.1
_TICK = re.compile(r"-?\d+(?:,\d{3})*(?:\.\d+)?")
_MINUS = str.maketrans("–−", "--")


def _column(sheet: Sheet, column: int) -> list[TextLine]:
    lines = (
        TextLine([p for p in line.phrases if p.last == column], line.top, line.bottom)
        for line in sheet.lines
    )
    return [line for line in lines if line.phrases]


def _opens_an_item(line: TextLine) -> bool:
    text = line.phrases[0].text
    return bool(BULLET.match(text) or ENUMERATOR.match(text))


def _paragraphs(lines: list[TextLine], em: float) -> list[LabelledLines]:
    parts: list[LabelledLines] = []
    for line in lines:
        if _opens_an_item(line):
            parts.append(("list_item", []))
        elif not parts or line.top - parts[-1][1][-1].bottom > PARAGRAPH_GAP * em:
            parts.append(("caption" if CAPTION.match(line.phrases[0].text) else "text", []))
        parts[-1][1].append(line)
    return parts


def as_text(sheet: Sheet) -> list[LabelledLines] | None:
    """Its paragraphs or items; None for a true table."""
    if sheet.column_count == 1 and sum(map(bool, sheet.rules_above)) < 2:
        return _paragraphs(sheet.lines, sheet.em)
    if sheet.column_count != 2 or sheet.is_grid or any(sheet.rules_above):
        return None
    side, main = _column(sheet, 0), _column(sheet, 1)
    if not side or not main:
        return None
    are_marks = all(_opens_an_item(line) for line in side) and all(
        " " not in line.text for line in side
    )
    if (are_marks and 1 not in sheet.value_columns) or len(side) == 1 < len(sheet.lines):
        return _paragraphs(sheet.lines, sheet.em)
    return None


def _counts_down(lines: list[TextLine]) -> bool:
    """Whether numbers fall by equal steps at equal distances, as on an upright axis."""
    ticks = [
        (float(match[0].replace(",", "")), line.middle)
        for line in lines
        if (match := _TICK.search(line.text.translate(_MINUS))) and line.phrases[0].is_value
    ]
    steps = [(a - b, lower - upper) for (a, upper), (b, lower) in pairwise(ticks)]
    return any(
        fall > 0 and isclose(fall, next_fall) and isclose(drop, next_drop, rel_tol=EVEN)
        for (fall, drop), (next_fall, next_drop) in pairwise(steps)
    )


def is_chart(sheet: Sheet) -> bool:
    """Its labels leave most of a grid empty, and some of them are the ticks of an axis."""
    phrases = [phrase for line in sheet.lines for phrase in line.phrases]
    return (
        len(phrases) < SPARSE * len(sheet.lines) * sheet.column_count
        and any(_counts_down(_column(sheet, column)) for column in (0, 1))
        and not header_lines(sheet)
        and not are_running_text(len(phrase.tokens) for phrase in phrases)  # a CV's years fall too
    )
