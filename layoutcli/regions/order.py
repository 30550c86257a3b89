"""Reading order, by cutting the page into columns and bands."""

import math
import re
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import chain, pairwise
from operator import attrgetter

from layoutcli.geometry import (
    Box,
    Placed,
    gap,
    share_inside,
    top_then_left,
    union,
    x_overlap,
    y_overlap,
)
from layoutcli.labels import CHECKBOXES
from layoutcli.pages.frame import as_rows
from layoutcli.regions.block import Block
from layoutcli.regions.boxes import gaps
from layoutcli.text.lexicon import YEAR, ends_sentence
from layoutcli.text.lines import upright

SLACK = 0.004  # of the page: neighbours may overlap this much and still be apart
CAPTION_REACH = 0.05  # of the page
ENCLOSED = 0.1  # share of a region
ALIGNED = 8  # slacks between the left edges of one column's regions
TANGLE = 200  # overlapping regions: more are simply read from the top
COLUMNS, BANDS = 0, 1  # the axis along which a cut divides
DEEPEST = 60  # cuts within cuts
SECTION = 400  # regions: a crowd is not searched for columns that its bands share
SIDE_LEVEL = 1.5  # ems between the top of a heading in the margin and that of its paragraph
SIDE_WORDS = 8
SIDEBAR, NAME_TYPE = 0.7, 1.25  # times the main column's width; times the sidebar's largest type
BEHIND = 0.7  # share of a text that lies on a picture
ANSWER_WORDS, ANSWER_GAP = 6, 3  # with its box; ems between two on a line
TAIL_WORDS, TAIL_LINES = 8, 2  # of a date and a place at the end of a line
PRICE = re.compile(r"[-–−($€£ ]*\d[\d., ]*[$€£)]?")
FIGURES = {"picture", "table"}
FLOATING = {"picture", "caption"}
HEADINGS = {"section_header", "title"}
HEADERS, BODY, NOTES, FOOTERS = range(4)
_BY_BOX = attrgetter("box")
STAGES = {"page_header": HEADERS, "footnote": NOTES, "page_footer": FOOTERS}


@dataclass(slots=True, eq=False)
class _Unit(Placed):
    """Blocks that are read together, with their box as if the page read left to right."""

    box: Box
    blocks: tuple[Block, ...]
    labels: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.labels = {block.label for block in self.blocks}

    def has(self, labels: Set[str]) -> bool:
        return not self.labels.isdisjoint(labels)

    @property
    def is_heading(self) -> bool:
        return self.labels <= HEADINGS


def _groups(units: list[_Unit], axis: int, slack: float) -> list[list[_Unit]]:
    """Split wherever a straight gap runs through, into COLUMNS or BANDS."""
    groups: list[list[_Unit]] = []
    reach = 0.0
    for unit in sorted(units, key=top_then_left if axis == BANDS else _BY_BOX):
        start, end = unit.box[axis], unit.box[axis + 2]
        quarter = (end - start) / 4
        margin = quarter if quarter < slack else slack
        if not groups or start + margin >= reach:
            groups.append([unit])
            reach = end - margin
        else:
            groups[-1].append(unit)
            reach = end - margin if end - margin > reach else reach
    return groups


def _extent(units: list[_Unit]) -> Box:
    return union(unit.box for unit in units)


def _columns(units: list[_Unit], slack: float) -> list[list[_Unit]]:
    """Groups that stand side by side. A short line above a centred one is not a column."""
    columns = _groups(units, COLUMNS, slack)
    if len(columns) == 1:
        return columns
    # Each has a neighbour if, in order from the top, it meets one above it or the next below.
    spans = sorted((top, bottom) for _, top, _, bottom in map(_extent, columns))
    reach = -math.inf
    for (top, bottom), (next_top, _) in pairwise([*spans, (math.inf, math.inf)]):
        if top >= reach and bottom <= next_top:
            return [units]
        reach = max(reach, bottom)
    return columns


def _continues(section: list[_Unit], band: list[_Unit], slack: float) -> bool:
    """Whether the columns above go on through this band. A figure may span some of them."""
    joined = section + band
    count = len(_columns(joined, slack)) if len(joined) <= SECTION else 0
    if count < 2:
        return False
    above = len(_groups(section, COLUMNS, slack))
    if above == 1:
        return _heads_a_column(section, band, slack)
    prose = section + [unit for unit in band if not unit.has({*FIGURES, "caption"})]
    return count >= above or len(_groups(prose, COLUMNS, slack)) >= above


def _sections(bands: list[list[_Unit]], slack: float) -> list[list[_Unit]]:
    """Join the bands that only cut across the same columns."""
    sections = [[bands[0]]]
    for band in bands[1:]:
        if _continues(list(chain(*sections[-1])), band, slack):
            sections[-1].append(band)
            continue
        # A heading under the columns belongs to what follows, however short it is.
        last, headings = sections[-1], list[list[_Unit]]()
        while len(last) > 1 and len(last[-1]) == 1 and last[-1][0].is_heading:
            headings.insert(0, last.pop())
        sections += [[each] for each in (*headings, band)]
    return [list(chain(*section)) for section in sections]


def _heads_a_column(above: list[_Unit], band: list[_Unit], slack: float) -> bool:
    """A later column that starts higher than the first. A title over the first stays first."""
    edge = min(unit.left for unit in above)
    first_edge = min(unit.left for unit in band) + slack
    return edge > first_edge and any(
        abs(edge - unit.left) < ALIGNED * slack and unit.left > first_edge for unit in band
    )


def _name_beside_sidebar(sidebar: list[_Unit], main: list[_Unit]) -> _Unit | None:
    """The heading that opens the wide column of a CV, in larger type than any in the narrow one."""
    (left, _, right, _), (x0, _, x1, _) = _extent(sidebar), _extent(main)
    first = min(main, key=top_then_left)
    largest = max(block.size for unit in sidebar for block in unit.blocks)
    is_name = first.is_heading and first.blocks[0].size > NAME_TYPE * largest > 0
    return first if is_name and right - left < SIDEBAR * (x1 - x0) else None


def _floats(unit: _Unit, units: list[_Unit], slack: float) -> bool:
    """Whether text flows past it on both sides of a gutter, or is printed over it."""
    others = [u for u in units if u is not unit and not u.has(FLOATING)]
    if "picture" in unit.labels and any(share_inside(u.box, unit.box) > BEHIND for u in others):
        return True
    level = [u for u in others if y_overlap(u.box, unit.box) > min(u.height, unit.height) / 2]
    before = [u for u in level if u.left < unit.left - slack and u.right < unit.right]
    after = [u for u in level if u.right > unit.right + slack and u.left > unit.left]
    if not before or not after:
        return False
    # A picture may have short lines beside it, and the full ones above or below.
    crossed = [
        u for u in (others if unit.has(FLOATING) else level) if x_overlap(u.box, unit.box) > slack
    ]
    return any(
        a.right < b.left + slack
        for a in crossed
        if a.left < unit.left - slack
        for b in crossed
        if b.right > unit.right + slack
    )


def _with_floats_inserted(units: list[_Unit], slack: float) -> list[_Unit]:
    """Columns are read past a picture or a quotation between them. It follows what lies over it."""
    boxes = as_rows([unit.box for unit in units])
    meets_two = ((gaps(boxes, boxes) < -slack).sum(axis=1) > 2).tolist()
    able = [u for u, meets in zip(units, meets_two, strict=True) if meets or u.has(FLOATING)]
    floats = [unit for unit in able if _floats(unit, units, slack)]
    ordered = _ordered([unit for unit in units if unit not in floats], slack)
    for unit in sorted(floats, key=top_then_left):
        over = [u for u in ordered if u.top < unit.top and x_overlap(u.box, unit.box) > 0]
        last = max(over, key=lambda u: (u.left < unit.left, u.top), default=None)
        ordered.insert(ordered.index(last) + 1 if last else 0, unit)
    return ordered


def _ordered(units: list[_Unit], slack: float, depth: int = 0) -> list[_Unit]:
    if len(units) < 2:
        return units
    if depth > DEEPEST:
        return sorted(units, key=top_then_left)
    parts = _columns(units, slack)
    if len(parts) == 2 and (name := _name_beside_sidebar(*parts)):
        parts = [[name], parts[0], [unit for unit in parts[1] if unit is not name]]
    if len(parts) == 1:
        bands = _groups(units, BANDS, slack)
        parts = _sections(bands, slack)
        parts = parts if len(parts) > 1 else bands
    if len(parts) == 1:  # interlocked or overlapping: no straight cut exists
        highest = min(unit.top for unit in units) + slack
        first = min(
            (u for u in units if u.top <= highest), key=lambda u: (not u.is_heading, u.top, u.left)
        )
        if len(units) > TANGLE:
            return sorted(units, key=top_then_left)
        parts = [[first], [unit for unit in units if unit is not first]]
    return [unit for part in parts for unit in _ordered(part, slack, depth + 1)]


def _with_captions(units: list[_Unit], scale: float, slack: float) -> list[_Unit]:
    """Each caption joins the nearest figure, unless that would enclose something else."""
    for caption in [unit for unit in units if "caption" in unit.labels and not unit.has(FIGURES)]:
        figures = [unit for unit in units if unit.has(FIGURES)]
        figure = min(figures, key=lambda unit: gap(unit.box, caption.box), default=None)
        if figure is None or gap(figure.box, caption.box) > CAPTION_REACH * scale:
            continue
        box, others = (
            union((figure.box, caption.box)),
            [u for u in units if u is not figure and u is not caption],
        )
        if not any(share_inside(other.box, box) > ENCLOSED for other in others):
            pair = _ordered([figure, caption], slack)
            units = [*others, _Unit(box, pair[0].blocks + pair[1].blocks)]
    return units


def _with_side_headings(units: list[_Unit]) -> list[_Unit]:
    """A heading in the margin is read with the paragraph beside it, and makes no column."""

    def is_heading(unit: _Unit) -> bool:
        words = unit.blocks[0].words
        return unit.is_heading or (0 < len(words) <= SIDE_WORDS and all(w.bold for w in words))

    headings = [unit for unit in units if is_heading(unit)]
    body = [unit for unit in units if unit not in headings]
    rest = []
    for heading in headings:
        reach = SIDE_LEVEL * (heading.blocks[0].size or heading.height or 1)
        _, top, right, _ = heading.box
        level = [u for u in body + headings if u.left > right and abs(u.top - top) < reach]
        text = min(level, key=lambda unit: (round(unit.left / reach), unit.top), default=None)
        if text is None or text not in body:  # what is beside it has a heading of its own
            rest.append(heading)
            continue
        in_column = any(
            x_overlap(other.box, heading.box) > 0 >= x_overlap(other.box, text.box)
            for other in body
        )
        if in_column or text.has(FIGURES) or text.width < heading.width:
            rest.append(heading)
        else:
            body[body.index(text)] = _Unit(text.box, heading.blocks + text.blocks)
    return body + rest


def _left_of(unit: _Unit, units: list[_Unit]) -> _Unit | None:
    """The nearest on its line."""
    level = [
        other
        for other in units
        if other.left < unit.left and y_overlap(other.box, unit.box) > unit.height / 2
    ]
    return max(level, key=attrgetter("right"), default=None)


def _is_answer(unit: _Unit) -> bool:
    return unit.has(CHECKBOXES) and 0 < len(unit.blocks[-1].words) <= ANSWER_WORDS


def _is_close(before: _Unit, answer: _Unit) -> bool:
    return answer.left - before.right < ANSWER_GAP * answer.blocks[0].size


def _joined(units: list[_Unit], before: _Unit, after: _Unit) -> list[_Unit]:
    both = _Unit(union((before.box, after.box)), before.blocks + after.blocks)
    return [unit for unit in units if unit is not before and unit is not after] + [both]


def _with_rows_of_answers(units: list[_Unit]) -> list[_Unit]:
    """Short checkboxes on one line make no columns, unless they stand apart and in lists."""
    answers = sorted(filter(_is_answer, units), key=attrgetter("left"))
    for answer in answers:
        near = (o for o in answers if o is not answer and gap(o.box, answer.box) < answer.height)
        is_listed = any(x_overlap(other.box, answer.box) > 0 for other in near)
        before = _left_of(answer, units)
        if before and _is_answer(before) and (_is_close(before, answer) or not is_listed):
            units = _joined(units, before, answer)
    return units


def _with_answers(units: list[_Unit]) -> list[_Unit]:
    """A row such as "Yes" and "No" is read with the question before it."""
    units = _with_rows_of_answers(units)
    rows = [unit for unit in units if len(unit.blocks) > 1 and _is_answer(unit)]
    for row in sorted(rows, key=attrgetter("left")):
        before = _left_of(row, units)
        if not before or before.has(FIGURES) or not (words := before.blocks[-1].words):
            continue
        asks = ends_sentence(words[-1].text) or words[-1].text.endswith(":")
        is_one_line = before.height < 2 * before.blocks[-1].size and not before.has(CHECKBOXES)
        if _is_close(before, row) or asks or is_one_line:
            units = _joined(units, before, row)
    return units


def _is_tail(unit: _Unit) -> bool:
    block = unit.blocks[0]
    is_brief = 0 < len(block.words) <= TAIL_WORDS and len(block.lines) <= TAIL_LINES
    return is_brief and len(unit.blocks) == 1 and not unit.has(FIGURES)


def _line_before(tail: _Unit, units: list[_Unit]) -> _Unit | None:
    """The nearest text at its left that begins on its line."""
    first = tail.blocks[0].lines[0]
    level = [
        unit
        for unit in units
        if unit.right < tail.left and abs(unit.top - tail.top) < first.height / 2
    ]
    before = max(level, key=attrgetter("right"), default=None)
    return before if before and before.blocks[-1].words and not before.has(FIGURES) else None


def _is_figure(unit: _Unit) -> bool:
    text = unit.blocks[0].text()
    return bool(YEAR.search(text) or PRICE.fullmatch(text))


def _with_tails(units: list[_Unit], slack: float) -> list[_Unit]:
    """Dates and prices that are set flush right, as in a CV or a menu, follow the lines they end."""
    edge = max(unit.right for unit in units) - 2 * slack
    tails = [unit for unit in units if unit.right > edge and _is_tail(unit)]
    figures = sum(map(_is_figure, tails))
    if figures < max(2, len(tails) / 2):
        return units
    rest = [unit for unit in units if unit not in tails]
    ends = {before: tail for tail in tails if (before := _line_before(tail, rest))}
    is_in_a_column = any(
        x_overlap(other.box, tail.box) > 0 and other.left > before.right
        for before, tail in ends.items()
        for other in rest
    )
    if len(ends) < figures or is_in_a_column or all(map(_is_figure, ends)):
        return units
    return [
        _Unit(unit.box, unit.blocks + ends[unit].blocks) if unit in ends else unit
        for unit in units
        if unit not in ends.values()
    ]


def _with_turned_text(units: list[_Unit], scale: float, turn: int) -> list[_Unit]:
    """Paragraphs of another direction than the page's, as vertical writing, have their own order."""
    for other in {unit.blocks[0].turn for unit in units if unit.blocks[0].words} - {turn}:
        turned = [unit for unit in units if unit.blocks[0].words and unit.blocks[0].turn == other]
        rest = [unit for unit in units if unit not in turned]
        box = _extent(turned)
        if not any(share_inside(unit.box, box) > ENCLOSED for unit in rest):
            own = [_Unit(upright(unit.blocks[0].box, other), unit.blocks) for unit in turned]
            blocks = chain(*(unit.blocks for unit in _ordered(own, SLACK * scale)))
            units = [*rest, _Unit(box, tuple(blocks))]
    return units


def reading_order(
    blocks: Sequence[Block], scale: float, turn: int = 0, from_right: bool = False
) -> list[Block]:
    """Headers, the body, footnotes, footers. `scale` is the page's long side."""

    def unit(block: Block) -> _Unit:
        x0, y0, x1, y1 = upright(block.box, turn)
        return _Unit((-x1, y0, -x0, y1) if from_right else (x0, y0, x1, y1), (block,))

    ordered: list[Block] = []
    for stage in (HEADERS, BODY, NOTES, FOOTERS):
        own = [block for block in blocks if STAGES.get(block.label, BODY) == stage]
        if len(own) < 2:
            ordered += own
            continue
        units = [unit(block) for block in own]
        if stage == BODY and len(units) <= SECTION:
            units = _with_captions(_with_turned_text(units, scale, turn), scale, SLACK * scale)
            if any(block.label in CHECKBOXES for block in own):
                units = _with_answers(units)
            units = _with_tails(units, SLACK * scale)
            units = _with_floats_inserted(_with_side_headings(units), SLACK * scale)
        else:
            units = _ordered(units, SLACK * scale)
        ordered += by_rank([block for found in units for block in found.blocks])
    return ordered


def by_rank(blocks: list[Block]) -> list[Block]:
    """A model's own order overrules geometry. A block without a rank follows its neighbour."""
    if all(block.rank is None for block in blocks):
        return blocks
    ranks, last = [], -1
    for block in blocks:
        last = last if block.rank is None else block.rank
        ranks.append(last)
    return [blocks[index] for index in sorted(range(len(blocks)), key=ranks.__getitem__)]
