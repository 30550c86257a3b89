"""Layouts that detectors often misread, and that the words' places and directions make plain."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from statistics import median

from layoutcli.geometry import Box, grown, share_inside, shared_area, union
from layoutcli.regions.block import Block, block_of
from layoutcli.regions.tabular import PROSE_WORDS, SECTION_TYPE, are_cells
from layoutcli.text import lexicon
from layoutcli.text.lines import (
    SPACE_LIMIT,
    Line,
    lines_of,
    main_turn,
    runs_of,
    type_size,
    upright,
)
from layoutcli.text.page_content import Content
from layoutcli.text.scripts import CJK
from layoutcli.text.words import Word

ROW_REACH = 2.5  # ems between a table's rows, or up to its caption
LEAST_ROWS, LEAST_CELLS = 3, 8
FULL_ROWS = 0.6  # share of a table's rows that have several cells
CAPTION_LINES = 3
RULE_REACH = 0.6  # ems from a table's words to its outer rules
UPRIGHT_WORDS = 0.1  # among a sideways table's: more make it a chart with turned labels
REPLACED = 0.5
HEADING_WORDS = 5  # to a line
HEADING_LEADING = 0.6
LINES_TO_A_HEADING, LINES_TO_A_LARGER_HEADING = 4, 2
LARGER = 1.08
SECTIONS, SECTIONS_IF_SURE = 2, 3
SECTION_COLUMNS = 2


def _cell_count(row: Line) -> int:
    bodies, limit = [upright(word.body, word.turn) for word in row.words], SPACE_LIMIT * row.size
    return 1 + sum([left - right > limit for (_, _, right, _), (left, _, _, _) in pairwise(bodies)])


def _piles(rows: Sequence[Line], reach: float = ROW_REACH) -> Iterator[Sequence[Line]]:
    start = 0
    for at, (upper, lower) in enumerate(pairwise(rows), 1):
        if lower.top - upper.bottom > reach * upper.size:
            yield rows[start:at]
            start = at
    yield rows[start:]


def _caption(rows: Sequence[Line]) -> list[Block]:
    named = [at for at, row in enumerate(rows) if lexicon.CAPTION.match(row.text())]
    lines = rows[named[0] :][:CAPTION_LINES] if named else []
    return [block_of([word for line in lines for word in line.words], "caption")] if lines else []


def _table_and_caption(pile: Sequence[Line]) -> list[Block]:
    counts = [1 if lexicon.CAPTION.match(row.text()) else _cell_count(row) for row in pile]
    full = [at for at, count in enumerate(counts) if count > 1]
    if len(full) < LEAST_ROWS or len(full) < FULL_ROWS * (full[-1] + 1 - full[0]):
        return []
    is_terse = are_cells(pile[at].word_count / counts[at] for at in full)
    if not is_terse or sum(counts[at] for at in full) < LEAST_CELLS:
        return []
    above, rows, below = pile[: full[0]], pile[full[0] : full[-1] + 1], pile[full[-1] + 1 :]
    table = block_of([word for row in rows for word in row.words], "table")
    table = replace(table, box=grown(table.box, RULE_REACH * table.size))
    return [table, *(_caption(above) or _caption(below))]


def with_sideways_tables(blocks: list[Block], words: Sequence[Word]) -> list[Block]:
    """Rows and columns of words that are turned against their page are a table."""
    turns = {word.turn for word in words}
    for turn in sorted(turns - {main_turn(words)}) if len(turns) > 1 else ():
        own = [word for word in words if word.turn == turn]
        for found in filter(None, map(_table_and_caption, _piles(lines_of(own)))):
            table, whole = found[0], union(block.box for block in found)
            across = sum(w.turn != turn and shared_area(w.box, table.box) > 0 for w in words)
            if across > UPRIGHT_WORDS * len(table.words):
                continue
            replaced = [
                block
                for block in blocks
                if share_inside(block.box, whole) > REPLACED
                or share_inside(table.box, block.box) > REPLACED
            ]
            if any(b.label == "table" and b.is_sure for b in replaced) and len(found) == 1:
                continue
            score = max((block.score or 0 for block in replaced), default=None)
            blocks = [block for block in blocks if block not in replaced]
            blocks += [replace(block, score=score) for block in found]
    return blocks


def _is_ruled(table: Block, margin: float, rules: Sequence[Box]) -> bool:
    """Between its two columns or, where the model is sure of it, across both between its rows."""
    left, top, _, bottom = table.box
    if any(left < x0 == x1 < margin and y0 < bottom and y1 > top for x0, y0, x1, y1 in rules):
        return True
    em = table.size
    across = (y0 for x0, y0, x1, _ in rules if x0 < left + em and x1 > margin + em)
    return table.is_sure and any(top + em < y < bottom - em for y in across)


def _is_prose_with_side_headings(table: Block, content: Content) -> bool:
    """A few short lines in heading type on the left, and one column of paragraphs beside them."""
    leftmost = min(table.words, key=attrgetter("box"))
    if not leftmost.bold and leftmost.size < LARGER * table.size:
        return False
    if len(table.words) < PROSE_WORDS * len(table.lines) / 2:
        return False
    if median(map(_cell_count, table.lines)) > SECTION_COLUMNS:
        return False
    runs = runs_of(table.words)
    prose = [run for run in runs if run.word_count >= PROSE_WORDS]
    if len(prose) < len(runs) / 2:
        return False
    margin = median(run.left for run in prose)
    side = [run for run in runs if run.right < margin]
    column = [run for run in runs if run.right >= margin]
    if not side or len(lines_of([word for run in column for word in run.words])) < len(column):
        return False
    is_larger = type_size([word for run in side for word in run.words]) > LARGER * table.size
    needed = LINES_TO_A_LARGER_HEADING if is_larger else LINES_TO_A_HEADING
    headings = sum(1 for _ in _piles(sorted(side, key=lambda run: run.top), HEADING_LEADING))
    return (
        all(run.word_count <= HEADING_WORDS and (is_larger or run.is_bold) for run in side)
        and len(column) >= needed * headings
        and not _is_ruled(table, margin, content.rules)
    )


def _is_sections(table: Block) -> bool:
    """Headings in larger type, each alone on its line, as in a CV."""
    is_heading = [
        line.size > SECTION_TYPE * table.size
        and _cell_count(line) == 1
        and line.text()[0].isalpha()
        for line in table.lines
    ]
    sections = sum(upper and not lower for upper, lower in pairwise(is_heading))
    if sections < (SECTIONS_IF_SURE if table.is_sure else SECTIONS):
        return False
    # A financial statement may have such headings too, over columns of figures.
    rows = [line for line, heading in zip(table.lines, is_heading, strict=True) if not heading]
    with_figures = sum(not any(map(str.isalpha, row.words[-1].text)) for row in rows)
    return median(map(_cell_count, rows)) <= SECTION_COLUMNS and with_figures < len(rows) / 2


def is_misread(block: Block, content: Content) -> bool:
    """Whether its words are better put into paragraphs by their own places."""
    if not block.words:
        return False
    if block.label == "table":
        if block.turn:
            return False
        return _is_sections(block) or _is_prose_with_side_headings(block, content)
    # Vertical writing on a page that was not turned for it: the model saw no lines.
    is_vertical = block.turn == 90 and bool(CJK.search("".join(word.text for word in block.words)))
    return is_vertical and block.label in ("text", "list_item") and not block.is_sure
