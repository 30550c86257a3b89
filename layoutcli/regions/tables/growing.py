"""The regions above, below and beside a table that are more of its rows and columns."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise, takewhile
from statistics import median_high, median_low

from layoutcli.content.tables.columns import Alignments, place
from layoutcli.content.tables.header import header_lines
from layoutcli.content.tables.phrases import TextLine, read_lines
from layoutcli.content.tables.ruling import Rule, ruling_of
from layoutcli.content.tables.sheet import Sheet, sheet_of
from layoutcli.geometry import Box, grown, share_inside, union, x_overlap, y_overlap
from layoutcli.labels import FURNITURE, WRAPPERS
from layoutcli.regions.block import Block
from layoutcli.regions.relabelling import is_named_caption
from layoutcli.text.lexicon import CAPTION

# In ems.
REACH = 2.4  # between rows, unless the table has wider gaps of its own
HEADING_REACH = 1.2
SIDE_SLACK = 2.0
ALIGNED = 1.5
RULE_BREAK = 1.0

SAME_TYPE = 0.7  # least ratio of sizes
HEADING_WORDS = 8
MOST_LABELS = 4  # lines in a row that have nothing but a label
LONG = 0.8  # share of the table's width
FEWEST_RULES = 3
INSIDE = 0.5  # share of a region


class Kind(Enum):
    RECORD = auto()  # cells in several of the table's columns
    HEADING = auto()  # over columns other than the first
    WRAPPED = auto()  # one phrase that lines up with a column of words
    LABEL = auto()  # in the first column, which any short line of text may be
    FOREIGN = auto()


class _Judge:
    def __init__(self, sheet: Sheet, rules: Sequence[Box]) -> None:
        self._sheet, self._alignments = sheet, Alignments(sheet.lines)
        self._rules = [sheet.view.from_page(rule) for rule in rules]

    def lines_of(self, blocks: Sequence[Block]) -> list[TextLine]:
        sheet = self._sheet
        ruling = ruling_of(
            self._rules, sheet.view.from_page(union(b.box for b in blocks)), sheet.em
        )
        words = [word for block in blocks for word in block.words]
        lines, _ = read_lines(words, ruling, sheet.view, sheet.em)
        for line in lines:
            place(line, sheet.sides[1:-1], sheet.em)
            for phrase in line.phrases:  # an entry may be longer than any so far
                start, _ = sheet.extents[phrase.last]
                if phrase.first < phrase.last and phrase.right < start:
                    phrase.last -= 1
        return lines

    def kind_of(self, line: TextLine) -> Kind:
        sheet, phrases = self._sheet, line.phrases
        size = phrases[0].tokens[0].word.size
        if CAPTION.match(phrases[0].text) or not SAME_TYPE < size / sheet.em < 1 / SAME_TYPE:
            return Kind.FOREIGN
        if phrases[-1].last == 0:
            return Kind.LABEL
        cells = [phrase for phrase in phrases if phrase.last > 0]
        fits = [
            phrase.first == phrase.last
            and phrase.is_value == (phrase.first in sheet.value_columns)
            and self._alignments.offset(phrase.first, phrase.left, phrase.right)
            < ALIGNED * sheet.em
            for phrase in cells
        ]
        if all(fits) and len(phrases) > 1:
            return Kind.RECORD
        if all(fits) and not phrases[0].is_value:
            return Kind.WRAPPED
        is_terse = all(len(phrase.tokens) <= HEADING_WORDS for phrase in phrases)
        return Kind.HEADING if is_terse and cells[0].first > 0 else Kind.FOREIGN

    def is_ruled(self, line: TextLine) -> bool:
        """Whether a rule runs just over it or under it, as the table's own do."""
        em, phrase = self._sheet.em, line.phrases[-1]
        return any(
            left < phrase.right
            and phrase.left < right
            and line.top - em < top
            and bottom < line.bottom + em
            for left, top, right, bottom in self._rules
        )


def _strips(sheet: Sheet, blocks: Sequence[Block], upwards: bool) -> Iterator[list[Block]]:
    """The blocks on one side of the table, from the nearest: those side by side together."""
    gaps = (below.top - above.bottom for above, below in pairwise(sheet.lines))
    reach = max(REACH * sheet.em, max(gaps, default=0) + sheet.em / 2)
    _, top, _, bottom = sheet.text_box
    edge = -top if upwards else bottom
    placed = []
    for block in blocks:
        box = sheet.view.from_page(block.box)
        _, start, _, end = box
        near, far = (-end, -start) if upwards else (start, end)
        if x_overlap(box, sheet.box) > 0 and near + far > 2 * edge and block.label not in WRAPPERS:
            placed.append((near, far, block))
    strip: list[Block] = []
    for near, far, block in sorted(placed, key=lambda item: item[:2]):
        if strip and near > edge - sheet.em / 2:
            yield strip
            strip = []
        if near - edge > reach:
            return
        strip.append(block)
        edge = max(edge, far)
    if strip:
        yield strip


def _may_be_rows(strip: Sequence[Block], sheet: Sheet) -> bool:
    left, _, right, _ = sheet.box
    start, _, end, _ = sheet.view.from_page(union(block.box for block in strip))
    slack = SIDE_SLACK * sheet.em
    return (
        left - slack < start
        and end < right + slack
        and all(block.words and block.label not in FURNITURE for block in strip)
        and not all(len(block.lines) == 1 and is_named_caption(block) for block in strip)
    )


def _strips_of_rows(sheet: Sheet, blocks: Sequence[Block], upwards: bool) -> Iterator[list[Block]]:
    return takewhile(lambda strip: _may_be_rows(strip, sheet), _strips(sheet, blocks, upwards))


def _has_a_header(table: Block, rules: Sequence[Box]) -> bool:
    sheet = sheet_of(table.words, rules, table.box)
    return sheet is None or header_lines(sheet) > 0


def _may_head_rows(line: TextLine) -> bool:
    is_short = len(line.phrases) == 1 and len(line.phrases[0].tokens) <= HEADING_WORDS
    return is_short and not CAPTION.match(line.text) and not line.text.endswith(".")


def _rows_below(
    sheet: Sheet, judge: _Judge, blocks: Sequence[Block], rules: Sequence[Box]
) -> list[Block]:
    taken, waiting = list[Block](), list[Block]()
    for strip in _strips_of_rows(sheet, blocks, upwards=False):
        if len(waiting) > MOST_LABELS:
            break
        if any(block.label == "table" and _has_a_header(block, rules) for block in strip):
            break
        lines = judge.lines_of(strip)
        kinds = [judge.kind_of(line) for line in lines]
        is_subheading = len(lines) == 1 and _may_head_rows(lines[0])
        if (
            kinds.count(Kind.FOREIGN) + kinds.count(Kind.HEADING) > kinds.count(Kind.RECORD) / 2
            and not is_subheading
        ):
            break
        waiting += strip
        if Kind.RECORD in kinds:
            taken, waiting = taken + waiting, []
    return taken


def _rows_above(sheet: Sheet, judge: _Judge, blocks: Sequence[Block]) -> list[Block]:
    taken, waiting = list[Block](), list[Block]()
    if not (strips := list(_strips_of_rows(sheet, blocks, upwards=True))):
        return []
    is_headed, (_, top, _, _) = header_lines(sheet) > 0, sheet.text_box
    for strip in strips:
        if len(waiting) > MOST_LABELS or any(block.label == "table" for block in strip):
            break
        lines = judge.lines_of(strip)
        if not lines or Kind.FOREIGN in (kinds := {judge.kind_of(line) for line in lines}):
            break
        is_near = top - lines[-1].bottom < HEADING_REACH * sheet.em
        if is_headed and not (is_near and all(line.phrases[0].first for line in lines)):
            break
        if kinds != {Kind.LABEL} and max(len(line.phrases) for line in lines) == 1:
            # One phrase may be the table's title. A heading of columns stands off to their side.
            left, _, right, _ = sheet.text_box
            phrase = lines[-1].phrases[0]
            is_centred = abs(phrase.centre - (left + right) / 2) < SIDE_SLACK * sheet.em
            if is_centred or phrase.text[0] in "([" or not judge.is_ruled(lines[-1]):
                break
        waiting += strip
        if kinds != {Kind.LABEL}:
            taken, waiting = taken + waiting, []
            is_headed, top = bool(kinds & {Kind.HEADING, Kind.WRAPPED}), lines[0].top
    return taken


def more_rows(sheet: Sheet, blocks: Sequence[Block], rules: Sequence[Box]) -> list[Block]:
    if sheet.column_count < 2:
        return []
    judge = _Judge(sheet, rules)
    return _rows_above(sheet, judge, blocks) + _rows_below(sheet, judge, blocks, rules)


def _ruled_width(sheet: Sheet, rules: Sequence[Box]) -> tuple[float, float] | None:
    """How far the table's level rules run: several whole ones, or one that breaks at each column."""
    left, top, right, bottom = grown(sheet.box, sheet.em)
    level = sorted(
        (round(y0), x0, x1)
        for x0, y0, x1, y1 in map(sheet.view.from_page, rules)
        if y0 == y1 and top < y0 < bottom
    )
    chains: list[list[Rule]] = []
    for piece in map(Rule._make, level):
        last = chains[-1][-1] if chains else None
        if last is None or piece.at != last.at or piece.start - last.end > RULE_BREAK * sheet.em:
            chains.append([])
        chains[-1].append(piece)
    long = [
        c for c in chains if min(c[-1].end, right) - max(c[0].start, left) > LONG * (right - left)
    ]
    if sum(map(len, long)) < FEWEST_RULES:
        return None
    return median_high(c[0].start for c in long), median_low(c[-1].end for c in long)


def more_columns(sheet: Sheet, blocks: Sequence[Block], rules: Sequence[Box]) -> list[Block]:
    """What stands beside the table, along the same level rules."""
    if not (width := _ruled_width(sheet, rules)):
        return []
    (start, end), (_, top, _, bottom) = width, sheet.box
    wider = grown((start, top, end, bottom), sheet.em)
    beside = {
        block: share_inside(box, wider)
        for block in blocks
        if block.words
        and x_overlap(box := sheet.view.from_page(block.box), sheet.text_box) < 0
        and y_overlap(box, sheet.box) > 0 < x_overlap(box, wider) - sheet.em
    }
    is_clean = all(share > INSIDE and block.label != "caption" for block, share in beside.items())
    return list(beside) if is_clean else []
