"""Rules that give loose pieces of text to the region that they belong to."""

from collections.abc import Callable
from itertools import compress
from statistics import median

import numpy as np

from layoutcli.geometry import Box, gap, share_inside, top_then_left, union, x_overlap, y_overlap
from layoutcli.regions.block import Block
from layoutcli.regions.survey import Survey
from layoutcli.regions.tabular import SECTION_TYPE, are_cells, are_running_text
from layoutcli.text import lexicon

PROSE = {"text", "list_item", "caption", "footnote"}
# Distances are in ems.
STRAY_REACH = 4
LEADING = 0.6  # between the lines of one paragraph
SAME_SIZE = 0.15  # share by which two sizes of type may differ
ALIGNED = 0.8  # share of the narrower block that stands over or under the other
LABEL_REACH = 2.5
LABEL_WORDS = 6  # to a line
ENCROACHING = 0.1  # share of a region that a box may take in as it grows
ROW_REACH = 3
BETWEEN = 0.3  # share of a region that puts it between two cells
LONG_HOST = 300  # words: it takes its pieces all at once, or its lines would be made again for each
OPEN_GROUPS = 40
LEAST_CELLS, LEAST_ROWS = 6, 3
CELLS_IN_TWO_ROWS = 10  # with fewer, they may be authors over their addresses
SIDE_BY_SIDE = 0.6  # share of a table's lines that have a neighbour
GRID_SAMPLE = 400  # lines
FORMULA_REACH = 1.5
FORMULA_PART_WORDS = 12
SENTENCE_WORDS = 8
SYMBOL_LETTERS = 3  # "sin" and "log" are mathematics
SPELT_OUT = 1 / 8  # share of a formula's words that may be longer


def _absorb(
    blocks: list[Block], pieces: list[Block], belongs: Callable[[Block, Block], bool]
) -> list[Block]:
    """Merges each piece into the nearest block that it belongs to."""
    blocks = list(blocks)
    waiting: dict[Block, list[Block]] = {}
    for piece in pieces:
        if piece not in blocks or piece in waiting:
            continue
        hosts = [block for block in blocks if block is not piece and belongs(piece, block)]
        if not hosts:
            continue
        host = min(hosts, key=lambda block: gap(block.box, piece.box))
        blocks.remove(piece)
        if len(host.words) > LONG_HOST:
            waiting.setdefault(host, []).append(piece)
        else:
            blocks[blocks.index(host)] = host.joined([piece])
    return [block.joined(waiting[block]) if block in waiting else block for block in blocks]


def stray_lines(blocks: list[Block], page: Survey) -> list[Block]:
    """A missed line joins the paragraph that it begins or continues."""

    def belongs(piece: Block, host: Block) -> bool:
        if (
            not host.words
            or host.label not in PROSE
            or gap(piece.box, host.box) > STRAY_REACH * host.size
        ):
            return False
        size = host.size
        upper, lower = sorted((piece, host), key=lambda block: block.top)
        return (
            len(piece.lines) == 1
            and 1 - SAME_SIZE < piece.size / size < 1 + SAME_SIZE
            and x_overlap(piece.box, host.box) > ALIGNED * min(piece.width, host.width)
            and lower.lines[0].top - upper.lines[-1].bottom < LEADING * size
            and not upper.line_texts[-1].endswith((".", ":", "?", "!"))
            and not _starts_an_item(lower.line_texts[0])
        )

    return _absorb(blocks, [block for block in blocks if block.score is None], belongs)


def _starts_an_item(line: str) -> bool:
    return any(p.match(line) for p in (lexicon.BULLET, lexicon.ENUMERATOR, lexicon.CAPTION))


def _has_bullets(block: Block) -> bool:
    """Round ones: squares and ticks are also the keys of a legend, or what a cell holds."""
    return any(text.startswith("• ") for text in block.line_texts)


def _may_label_a_figure(block: Block) -> bool:
    return (
        block.score is None
        and block.label == "text"
        and max(len(line.words) for line in block.lines) <= LABEL_WORDS
        and not lexicon.SOURCE_NOTE.match(block.text())
        and not _has_bullets(block)
    )


def figure_labels(blocks: list[Block], page: Survey) -> list[Block]:
    """A picture grows over the missed legends and axis labels next to it."""
    if not (pictures := [block for block in blocks if block.label == "picture"]):
        return blocks
    blocks = list(blocks)
    scraps = [block for block in blocks if _may_label_a_figure(block)]
    for picture in pictures:
        box = picture.box
        others = [block for block in blocks if block is not picture and block not in scraps]
        for scrap in sorted(scraps, key=lambda scrap: gap(scrap.box, picture.box)):
            if gap(scrap.box, box) >= LABEL_REACH * scrap.size:
                continue
            wider = union((box, scrap.box))
            swallows = any(
                share_inside(other.box, wider) > share_inside(other.box, box) + ENCROACHING
                for other in others
            )
            if not swallows:
                box = wider
        blocks[blocks.index(picture)] = picture.at(box)
    return blocks


def _is_grid(cells: list[Block]) -> bool:
    """Whether several rows each have several of these side by side."""
    highest = sorted(cells, key=top_then_left)[:GRID_SAMPLE]
    lines = [line for cell in highest for line in cell.lines]
    lines = sorted(lines, key=lambda line: line.top)[:GRID_SAMPLE]
    left, top, right, bottom = np.array([line.box for line in lines]).T
    is_level = np.minimum(bottom, bottom[:, None]) > np.maximum(top, top[:, None])
    is_apart = np.minimum(right, right[:, None]) < np.maximum(left, left[:, None])
    beside = list(compress(lines, (is_level & is_apart).any(axis=1)))
    rows = {round(line.bottom / (line.height or 1)) for line in beside}
    is_large = len(rows) >= LEAST_ROWS or (len(rows) == 2 and len(beside) >= CELLS_IN_TWO_ROWS)
    return is_large and len(beside) > SIDE_BY_SIDE * len(lines)


def _scrap_groups(scraps: list[Block], found: list[Block]) -> list[list[Block]]:
    """Those that are near one another from top to bottom, with no region between them."""
    boxes: list[Box] = []
    groups: list[list[Block]] = []
    passed: list[list[Block]] = []
    for scrap in sorted(scraps, key=top_then_left):
        box, members, reach = scrap.box, [scrap], ROW_REACH * scrap.size
        for at in reversed(range(len(groups))):
            whole = union((boxes[at], box))
            if -y_overlap(boxes[at], box) >= reach or at < len(groups) - OPEN_GROUPS:
                passed.append(groups[at])
            elif not any(share_inside(other.box, whole) > BETWEEN for other in found):
                members, fewer = sorted((groups[at], members), key=len, reverse=True)
                members += fewer
                box = whole
            else:
                continue
            del boxes[at], groups[at]
        boxes.append(box)
        groups.append(members)
    return passed + groups


def _may_be_a_cell(block: Block) -> bool:
    """A paragraph, which a high threshold also leaves uncovered, parts the scraps around it."""
    if block.score is not None or block.label != "text":
        return False
    return len(block.lines) == 1 or not are_running_text(line.word_count for line in block.lines)


def _without_headings(scraps: list[Block]) -> list[Block]:
    largest = SECTION_TYPE * median(scrap.size for scrap in scraps) if scraps else 0
    return [s for s in scraps if s.size <= largest or not s.line_texts[0][0].isalpha()]


def missed_cells(blocks: list[Block], page: Survey) -> list[Block]:
    """Many missed scraps in rows and columns, with no region between them, are a table."""
    if not (scraps := _without_headings(list(filter(_may_be_a_cell, blocks)))):
        return blocks
    loose = set(scraps)
    found = [block for block in blocks if block not in loose]
    for cells in _scrap_groups(scraps, found):
        sample = cells[:: len(cells) // GRID_SAMPLE + 1]
        counts = (line.word_count for cell in sample for line in cell.lines)
        is_list = sum(map(_has_bullets, sample)) > len(sample) / 2
        if len(cells) >= LEAST_CELLS and not is_list and are_cells(counts) and _is_grid(cells):
            cells = [
                cells[0].holding(word for cell in cells for word in cell.words).labelled("table")
            ]
        found += cells
    return found


def formula_parts(blocks: list[Block], page: Survey) -> list[Block]:
    """Missed mathematics is a formula, and takes in the fractions and the number on its line."""

    def is_maths(block: Block) -> bool:
        text = block.text()
        spelt_out = sum(
            len(word.text) > SYMBOL_LETTERS and word.text.isalpha() for word in block.words
        )
        return bool(lexicon.RELATION.search(text)) and spelt_out <= SPELT_OUT * len(block.words)

    def is_number(block: Block) -> bool:
        return len(block.lines) == 1 and bool(lexicon.EQUATION_NUMBER.fullmatch(block.text()))

    def belongs(piece: Block, host: Block) -> bool:
        if host.label != "formula" or y_overlap(piece.box, host.box) <= 0:
            return False
        if is_number(piece):
            line = union((piece.box, host.box))
            return not any(
                share_inside(b.box, line) > ENCROACHING
                for b in blocks
                if b.label in PROSE and len(b.words) > SENTENCE_WORDS
            )
        return (
            gap(piece.box, host.box) < FORMULA_REACH * piece.size
            and len(piece.words) < FORMULA_PART_WORDS
        )

    blocks = [
        b.labelled("formula") if b.score is None and b.label == "text" and is_maths(b) else b
        for b in blocks
    ]
    if not any(block.label == "formula" for block in blocks):
        return blocks
    pieces = [b for b in blocks if b.words and (b.score is None or is_number(b))]
    return _absorb(blocks, sorted(pieces, key=lambda block: block.label == "formula"), belongs)
