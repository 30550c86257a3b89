"""Rules that give loose pieces of text to the region that they belong to."""

from collections.abc import Callable
from dataclasses import replace
from statistics import median

from layoutcli.geometry import Box, gap, share_inside, union, x_overlap, y_overlap
from layoutcli.refine import patterns
from layoutcli.refine.block import Block
from layoutcli.refine.survey import Survey

PROSE = {"text", "list_item", "caption", "footnote"}


def _absorb(
    blocks: list[Block], pieces: list[Block], belongs: Callable[[Block, Block], bool]
) -> list[Block]:
    """Merges each piece into the nearest block that it belongs to."""
    blocks = list(blocks)
    for piece in pieces:
        hosts = [block for block in blocks if block is not piece and belongs(piece, block)]
        if piece in blocks and hosts:
            host = min(hosts, key=lambda block: gap(block.box, piece.box))
            joined = replace(host, words=host.words + piece.words, box=union((host.box, piece.box)))
            blocks = [joined if block is host else block for block in blocks if block is not piece]
    return blocks


def stray_lines(blocks: list[Block], page: Survey) -> list[Block]:
    """A missed marker or line joins the paragraph that it begins or continues."""

    def belongs(piece: Block, host: Block) -> bool:
        if not host.words or host.label not in PROSE or gap(piece.box, host.box) > 4 * host.size:
            return False
        first, size = host.lines[0].box, host.size
        if (
            len(piece.words) == 1
            and len(piece.words[0].text) <= 4
            and piece.box[2] < first[0] + size
        ):
            return y_overlap(piece.box, first) > 0 and first[0] - piece.box[2] < 3.5 * size
        upper, lower = sorted((piece, host), key=lambda block: block.box[1])
        narrow = min(block.box[2] - block.box[0] for block in (piece, host))
        return (
            len(piece.lines) == 1
            and 0.85 < piece.size / size < 1.15
            and x_overlap(piece.box, host.box) > 0.8 * narrow
            and lower.lines[0].box[1] - upper.lines[-1].box[3] < 0.6 * size
            and not upper.line_texts[-1].endswith((".", ":", "?", "!"))
            and not _starts_an_item(lower.line_texts[0])
        )

    return _absorb(blocks, [block for block in blocks if block.score is None], belongs)


def _starts_an_item(line: str) -> bool:
    return any(p.match(line) for p in (patterns.BULLET, patterns.ENUMERATOR, patterns.CAPTION))


def figure_labels(blocks: list[Block], page: Survey) -> list[Block]:
    """A picture grows over the missed legends and axis labels next to it."""
    blocks = list(blocks)
    scraps = [
        block
        for block in blocks
        if block.score is None and block.label == "text" and not patterns.SOURCE_NOTE.match(block.text())
        and max(len(line.words) for line in block.lines) <= 6
    ]  # fmt: skip
    for picture in [block for block in blocks if block.label == "picture"]:
        box = picture.box
        others = [block for block in blocks if block is not picture and block not in scraps]
        for scrap in sorted(scraps, key=lambda scrap: gap(scrap.box, picture.box)):
            wider = union((box, scrap.box))
            swallows = any(
                share_inside(other.box, wider) > share_inside(other.box, box) + 0.1
                for other in others
            )
            if gap(scrap.box, box) < 2.5 * scrap.size and not swallows:
                box = wider
        blocks[blocks.index(picture)] = replace(picture, box=box)
    return blocks


def _is_grid(cells: list[Block]) -> bool:
    """Whether several rows each have several of these side by side."""
    lines = sorted((line.box for cell in cells for line in cell.lines), key=lambda box: box[1])[
        :400
    ]
    beside = [a for a in lines if any(y_overlap(a, b) > 0 > x_overlap(a, b) for b in lines)]
    return len({round(box[3] / (box[3] - box[1] or 1)) for box in beside}) >= 3 and len(
        beside
    ) > 0.6 * len(lines)


def missed_cells(blocks: list[Block], page: Survey) -> list[Block]:
    """Many missed scraps in rows and columns, with no region between them, are a table."""
    found = [block for block in blocks if block.score is not None or block.label != "text"]
    groups: list[tuple[Box, list[Block]]] = []
    for cell in sorted(
        (b for b in blocks if b.score is None and b.label == "text"),
        key=lambda block: (block.box[1], block.box[0]),
    ):
        box, cells = cell.box, [cell]
        for group in groups[::-1]:
            whole = union((group[0], box))
            is_near = -y_overlap(group[0], box) < 3 * cell.size
            if is_near and not any(share_inside(other.box, whole) > 0.3 for other in found):
                groups.remove(group)
                box, cells = whole, group[1] + cells
        groups.append((box, cells))
    for _, cells in groups:
        # Columns of running text, which a high threshold also leaves uncovered, are no table.
        is_terse = median(len(line.words) for cell in cells for line in cell.lines) <= 4
        if len(cells) >= 6 and is_terse and _is_grid(cells):
            cells = [
                cells[0].holding(word for cell in cells for word in cell.words).labelled("table")
            ]
        found += cells
    return found


def formula_parts(blocks: list[Block], page: Survey) -> list[Block]:
    """Missed mathematics is a formula, and takes in the fractions and the number on its line."""

    def is_maths(block: Block) -> bool:
        text = block.text()
        spelt_out = sum(len(word.text) > 3 and word.text.isalpha() for word in block.words)
        return bool(patterns.RELATION.search(text)) and spelt_out <= len(block.words) / 8

    def belongs(piece: Block, host: Block) -> bool:
        numbered = patterns.EQUATION_NUMBER.fullmatch(piece.text())
        if host.label != "formula" or y_overlap(piece.box, host.box) <= 0:
            return False
        if numbered:
            line = union((piece.box, host.box))
            return not any(
                share_inside(b.box, line) > 0.1
                for b in blocks
                if b.label in PROSE and len(b.words) > 8
            )
        return gap(piece.box, host.box) < 1.5 * piece.size and len(piece.words) < 12

    blocks = [
        b.labelled("formula") if b.score is None and b.label == "text" and is_maths(b) else b
        for b in blocks
    ]
    pieces = [
        b
        for b in blocks
        if b.words and (b.score is None or patterns.EQUATION_NUMBER.fullmatch(b.text()))
    ]
    return _absorb(blocks, sorted(pieces, key=lambda block: block.label == "formula"), belongs)
