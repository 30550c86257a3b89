"""Gives tables and pictures the text that the judge takes for a part of one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations
from statistics import mode

import numpy as np

from layoutcli.arrays import Floats
from layoutcli.geometry import Box, gap, share_inside, top_then_left, union, x_overlap, y_overlap
from layoutcli.labels import FURNITURE, WRAPPERS
from layoutcli.pages.frame import as_rows
from layoutcli.regions.block import Block, block_of, is_fragment
from layoutcli.regions.boxes import coverage, overlaps
from layoutcli.regions.grids import cell_squares
from layoutcli.regions.judge.scene import Scene
from layoutcli.regions.runs import PROSE_LENGTH
from layoutcli.text.lexicon import AMOUNT, LEADER, SECTION_NUMBER

REACH = 4  # ems from a table or a picture to its next part
ENCROACHING = 0.3  # share of another region that it may take in as it grows
MOSTLY = 0.7  # of a box's width or area
PAGE_DIGITS = 3  # longer numbers that rise are more often years
STEPS = 4  # from a table's cells to the runs that line up with them, and on
FEWEST_CELLS = 4
MOST_FOOTER_PARTS = 5  # on one line
SAMPLE = 40  # parts, of which two must stand side by side in a table


@dataclass(eq=False)
class _Figure:
    box: Box
    found: Block | None  # the table or picture, unless only parts of it were found
    parts: list[Block]


def _may_join(a: _Figure, b: _Figure, label: str, others: Floats, em: float) -> bool:
    """A table's columns may stand any distance apart."""
    distance = -y_overlap(a.box, b.box) if label == "table" else gap(a.box, b.box)
    if distance > REACH * em or (a.found and b.found):
        return False
    in_a, in_b, in_both = coverage(as_rows([a.box, b.box, union((a.box, b.box))]), others)
    return not (in_both > in_a + in_b + ENCROACHING).any()


def _figures(
    found: Sequence[Block], parts: Sequence[Block], label: str, others: Floats, em: float
) -> list[_Figure]:
    figures = [_Figure(block.box, block, []) for block in found]
    for part in sorted(parts, key=top_then_left):
        own = _Figure(part.box, None, [part])
        for figure in sorted(figures, key=lambda figure: gap(figure.box, part.box))[:SAMPLE]:
            if _may_join(own, figure, label, others, em):
                figures.remove(figure)
                figure.parts += own.parts
                own = _Figure(union((own.box, figure.box)), own.found or figure.found, figure.parts)
        figures.append(own)
    return figures


def _table(figure: _Figure, scene: Scene, part_of: Mapping[Block, str]) -> list[Block]:
    label = mode([part_of[part] for part in figure.parts] or ["table"])
    if not figure.found:
        pairs = combinations((part.box for part in figure.parts[:SAMPLE]), 2)
        has_columns = any(y_overlap(a, b) > 0 > x_overlap(a, b) for a, b in pairs)
        cells = [p for p in figure.parts if not p.words or p.width < PROSE_LENGTH * p.size]
        if len(figure.parts) < FEWEST_CELLS or len(cells) < len(figure.parts) / FEWEST_CELLS:
            return figure.parts
        if not (has_columns or label == "document_index"):
            return figure.parts
    table = figure.found or Block(label, None, figure.box)
    own = {word for block in (table, *figure.parts) for word in block.words}
    return [table.at(figure.box, tuple(filter(own.__contains__, scene.words)))]


def _picture(figure: _Figure) -> list[Block]:
    """Its text stays text. Without a picture, the search for unexplained ink may yet find one."""
    if figure.found:
        return [figure.found.at(figure.box), *(p.labelled("text") for p in figure.parts if p.words)]
    fragments = set(filter(is_fragment, figure.parts))
    words = [word for part in figure.parts if part in fragments for word in part.words]
    others = [part for part in figure.parts if part not in fragments]
    return [*others, block_of(words)] if len(fragments) > 1 else figure.parts


def _lists_contents(table: Block) -> bool:
    """Whether its lines are numbered or dotted, and end in page numbers that rise unevenly."""
    ends = [line.words[-1].text.rpartition(".")[-1] for line in table.lines]
    pages = [int(end) for end in ends if end.isdecimal() and len(end) <= PAGE_DIGITS]
    steps = [lower - upper for upper, lower in pairwise(pages)]
    if len(pages) < max(FEWEST_CELLS, len(ends) / 2) or min(steps) < 0 or len(set(steps)) < 2:
        return False
    texts = table.line_texts
    return sum(bool(SECTION_NUMBER.match(t) or LEADER.search(t)) for t in texts) > len(texts) / 2


def _table_or_contents(block: Block) -> Block:
    """Most labelled sets have one name for both, so the judge cannot tell them well."""
    if block.label not in ("table", "document_index") or block.is_final or not block.words:
        return block
    if (
        sum(bool(AMOUNT.search(line.words[-1].text)) for line in block.lines)
        >= len(block.lines) / 3
    ):
        return block.labelled("table")
    if _lists_contents(block):
        return block.labelled("document_index")
    is_dotted = block.label == "document_index" and LEADER.search(block.text())
    return block if block.score is not None or is_dotted else block.labelled("table")


def _is_header_of(upper: Block, lower: Block, em: float) -> bool:
    """A row or two that the model took for a table of their own, just over a table as wide."""
    is_over = upper.top < lower.top and lower.top - upper.bottom < REACH / 2 * em
    is_as_wide = x_overlap(upper.box, lower.box) > MOSTLY * max(upper.width, lower.width)
    return is_over and is_as_wide and upper.height < min(REACH * em, lower.height / 2)


def _detached_headers(blocks: Sequence[Block], em: float) -> dict[Block, str]:
    tables = [block for block in blocks if block.label == "table"]
    pairs = permutations(tables[:SAMPLE], 2)
    return {a: "table" for a, b in pairs if not a.is_final and _is_header_of(a, b, em)}


def without_edge(holder: Block, text: Block, scene: Scene) -> Block | None:
    """The table or picture without this text, if that lies at its top or foot, as a caption does."""
    left, top, right, bottom = holder.box
    if text.height > holder.height / 2:
        return None
    if text.top - top < scene.em:
        return holder.at((left, max(top, text.bottom), right, bottom))
    if bottom - text.bottom < scene.em:
        return holder.at((left, top, right, min(bottom, text.top)))
    return None


def _lined_up(scene: Scene, blocks: Sequence[Block]) -> dict[Block, str]:
    """Short text that continues a table's rows and columns: a column or a header left outside."""
    runs, held = scene.runs, {word for b in blocks if b.label == "table" for word in b.words}
    if not held:
        return {}
    is_cell, squares = np.array([line.words[0] in held for line in runs.lines]), cell_squares(runs)
    for _ in range(STEPS):
        is_cell[squares[is_cell[squares].sum(axis=1) > 1]] = True
    tables = as_rows([block.box for block in blocks if block.label == "table"])
    across, down = overlaps(runs.placed, tables)
    is_over = ((across > 0) & (down > -scene.em) & (runs.placed[:, 1:2] < tables[:, 1])).any(axis=1)
    is_cell |= is_over & np.append(is_over & ~runs.is_prose, False)[
        [runs.near.left, runs.near.right]
    ].any(axis=0)
    cells = {
        word for at in (is_cell & ~runs.is_prose).nonzero()[0] for word in runs.lines[at].words
    }
    texts = (b for b in blocks if b.label in ("text", "section_header") and not b.is_final)
    return {block: "table" for block in texts if block.words and cells.issuperset(block.words)}


def _rows_in_the_margin(blocks: Sequence[Block], part_of: Mapping[Block, str]) -> dict[Block, str]:
    """A table's first or last row, taken for a header or footer: none of those has so many parts."""
    if not any("table" in (block.label, part_of.get(block)) for block in blocks):
        return {}
    edge = [b for b in blocks if b.label in FURNITURE and len(b.lines) == 1 and not b.is_final]
    rows = ([other for other in edge if y_overlap(block.box, other.box) > 0] for block in edge)
    return {block: "table" for row in rows if len(row) > MOST_FOOTER_PARTS for block in row}


def _clear_of_captions(picture: Block, blocks: Sequence[Block], scene: Scene) -> Block:
    for block in blocks:
        if block.label == "caption" and share_inside(block.box, picture.box) > MOSTLY:
            picture = without_edge(picture, block, scene) or picture
    return picture


def gathered(scene: Scene, blocks: list[Block], part_of: Mapping[Block, str]) -> list[Block]:
    """`part_of` says what some blocks are a part of. One that finds nothing to join is left be."""
    part_of = {**part_of, **_lined_up(scene, blocks), **_detached_headers(blocks, scene.em)}
    part_of |= _rows_in_the_margin(blocks, part_of)
    for label, kinds in (("table", ("table", "document_index")), ("picture", ("picture",))):
        if not (parts := [block for block in blocks if part_of.get(block) in kinds]):
            continue
        found = [block for block in blocks if block.label in kinds and block not in part_of]
        blocks = [b for b in blocks if b.label not in kinds and part_of.get(b) not in kinds]
        obstacles = [b for b in blocks if b.label not in WRAPPERS and b not in part_of] + found
        others = as_rows([block.box for block in obstacles])
        for figure in _figures(found, parts, label, others, scene.em):
            blocks += _table(figure, scene, part_of) if label == "table" else _picture(figure)
    return [
        _clear_of_captions(block, blocks, scene)
        if block.label == "picture"
        else _table_or_contents(block)
        for block in blocks
    ]
