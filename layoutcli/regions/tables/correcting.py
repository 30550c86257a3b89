"""Corrects a page's table regions by their rows and columns."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from layoutcli.content.tables.phrases import TextLine
from layoutcli.content.tables.sheet import Sheet, sheet_of
from layoutcli.content.tables.view import View
from layoutcli.geometry import (
    Box,
    area,
    gap,
    intersection,
    iou,
    share_inside,
    shared_area,
    top_then_left,
    union,
)
from layoutcli.labels import FURNITURE
from layoutcli.regions.block import Block
from layoutcli.regions.tables.captioned import missed_tables
from layoutcli.regions.tables.growing import more_columns, more_rows
from layoutcli.regions.tables.lattices import ruled_tables
from layoutcli.regions.tables.rejecting import as_text, is_chart
from layoutcli.regions.tables.trimming import LabelledLines, parts_of
from layoutcli.text.lines import type_size
from layoutcli.text.words import Word

INSIDE = 0.7  # share of one box that lies in another
SAME_BOX = 0.7  # IoU
RULE_REACH = 1.0  # ems from a table's words to its outer rules
WORDED = 0.25  # share of a table's box: with words in less, it is an image, or an empty form
PICTURED = 1 / 3  # share of a grid
FEWEST_RULES = 3
FEWEST_SECTIONS, FEWEST_DOUBTFUL_SECTIONS = 3, 6


def _lies_in(word: Word, box: Box) -> bool:
    left, top, right, bottom = box
    x0, y0, x1, y1 = word.box
    return left < (x0 + x1) / 2 < right and top < (y0 + y1) / 2 < bottom


def _taking(blocks: Sequence[Block], table: Block) -> list[Block]:
    """With this table, whose words the other blocks give up."""
    taken, others = set(table.words), []
    for block in blocks:
        kept = [word for word in block.words if word not in taken]
        if len(kept) == len(block.words):
            others.append(block)
        elif kept:
            others.append(block.holding(kept))
    return [*others, table]


def _levels(blocks: Sequence[Block]) -> int:
    downwards = sorted(blocks, key=top_then_left)
    return sum(lower.top > upper.bottom for upper, lower in pairwise(downwards)) + 1


def _has_sections(grid: Box, blocks: Sequence[Block]) -> bool:
    """Whether the model found headings in it, on several levels: one row of them is a header."""
    headings = [
        b for b in blocks if b.label == "section_header" and share_inside(b.box, grid) > INSIDE
    ]
    sure = [heading for heading in headings if heading.is_sure]
    return _levels(sure) >= FEWEST_SECTIONS or _levels(headings) >= FEWEST_DOUBTFUL_SECTIONS


def _with_ruled_tables(blocks: list[Block], rules: Sequence[Box]) -> list[Block]:
    """Each grid of rules is one table: not none, not two, and not half of one."""
    if len(rules) < FEWEST_RULES or all(x1 - x0 > y1 - y0 for x0, y0, x1, y1 in rules):
        return blocks  # level rules alone make no grid
    words = [word for block in blocks if block.label not in FURNITURE for word in block.words]
    if not words:
        return blocks

    def is_in_a_table(grid: Box) -> bool:
        return any(b.label == "table" and share_inside(grid, b.box) > INSIDE for b in blocks)

    grids = ruled_tables(rules, words, type_size(words[:: len(words) // 50 + 1]), is_in_a_table)
    for grid in sorted(grids, key=area, reverse=True):
        tables = [b for b in blocks if b.label == "table" and gap(b.box, grid) < 0]
        around = [b for b in blocks if b.is_container and share_inside(grid, b.box) > INSIDE]
        inner = [b for b in tables if share_inside(b.box, grid) > INSIDE and b not in around]
        holder = next((b for b in around if b.label == "table"), None)
        if holder:
            held = [other for other in grids if share_inside(other, holder.box) > INSIDE]
            loose = [w for w in holder.words if not any(_lies_in(w, other) for other in held)]
            is_nested = any(share_inside(grid, other) > INSIDE for other in held if other != grid)
            if len(held) < 2 or is_nested or len(loose) > len(holder.words) / 4:
                continue
        elif any(b.label != "picture" or iou(b.box, grid) < SAME_BOX for b in around):
            continue  # part of a form or of a figure
        elif not tables and _has_sections(grid, blocks):
            continue  # the bands and the sidebar of a designed page
        pictures = [b for b in blocks if b.label == "picture" and b not in around]
        if sum(shared_area(b.box, grid) for b in pictures) > PICTURED * area(grid):
            continue  # a gallery
        model = max(
            [holder] if holder else inner + around,
            key=lambda b: area(b.box),
            default=Block("table", None, grid),
        )
        mine = tuple(word for word in words if _lies_in(word, grid))
        others = [block for block in blocks if block.words or block not in inner + around]
        blocks = _taking(others, replace(model, label="table", box=grid, words=mine))
    return blocks


def _fitted(table: Block, words: Iterable[Word], rules: Sequence[Box]) -> Block:
    """With these words, in a box around them and the rules that run beside them."""
    tight = table.holding(words)
    view = View.of(tight.words)
    _, top, _, bottom = view.from_page(tight.box)
    left, _, right, _ = view.from_page(table.box)
    reach = RULE_REACH * tight.size
    near = view.to_page((left, top - reach, right, bottom + reach))
    clipped = (intersection(rule, table.box) for rule in rules if gap(rule, near) <= 0)
    return replace(tight, box=union([tight.box, *(c for c in clipped if union([c, near]) == near)]))


def _words_of(lines: Sequence[TextLine]) -> list[Word]:
    words = (token.word for line in lines for phrase in line.phrases for token in phrase.tokens)
    return list(dict.fromkeys(words))  # a leader may cut a word in two


def _divided(table: Block, parts: list[LabelledLines], rules: Sequence[Box]) -> list[Block]:
    """A block for each part. Leaders and typed rules, which are in no line, go to the nearest."""
    groups = [_words_of(lines) for _, lines in parts]
    boxes = [union(word.box for word in words) for words in groups]
    placed = {word for words in groups for word in words}
    for word in table.words:
        if word not in placed:
            distances = [gap(box, word.box) for box in boxes]
            groups[distances.index(min(distances))].append(word)
    return [
        _fitted(table, words, rules)
        if label == "table"
        else Block(label, None, table.box).holding(words)
        for (label, _), words in zip(parts, groups, strict=True)
    ]


def _grown(
    table: Block, sheet: Sheet | None, others: list[Block], rules: Sequence[Box]
) -> list[Block]:
    """The others and the table, which has taken in those that are more of it."""
    while sheet and (
        added := more_columns(sheet, others, rules) or more_rows(sheet, others, rules)
    ):
        table, others = table.joined(added), [block for block in others if block not in added]
        sheet = sheet_of(table.words, rules, table.box)
    return [*others, table]


def _corrected(blocks: list[Block], table: Block, rules: Sequence[Box]) -> list[Block]:
    others = [block for block in blocks if block is not table]
    if children := [b for b in others if b.words and share_inside(b.box, table.box) > INSIDE]:
        table, others = table.joined(children), [b for b in others if b not in children]
    sheet = sheet_of(table.words, rules, table.box)
    if sheet is None or area(sheet.text_box) < WORDED * area(table.box):
        return [*others, table]
    if is_chart(sheet):
        labels = Block("text", None, table.box).holding(table.words)
        return [*others, replace(table, label="picture", words=()), labels]
    parts = as_text(sheet) or parts_of(sheet)
    if [label for label, _ in parts] == ["table"]:
        return _grown(table, sheet, others, rules)
    # A part that the model had found by itself keeps its label and its score.
    found = {frozenset(child.words): child for child in children}
    pieces = [found.get(frozenset(p.words), p) for p in _divided(table, parts, rules)]
    blocks = others + pieces
    for piece in pieces:
        if piece.label == "table" and piece in blocks:
            others = [block for block in blocks if block is not piece]
            blocks = _grown(piece, sheet_of(piece.words, rules, piece.box), others, rules)
    return blocks


def with_tables_corrected(blocks: list[Block], rules: Sequence[Box]) -> list[Block]:
    """The same list when there is nothing to correct; else a new one, which is in no order."""
    corrected = _with_ruled_tables(blocks, rules)
    while parts := next(missed_tables(corrected, rules), None):
        table = Block("table", None, parts[0].box).joined(parts)
        corrected = [block for block in corrected if block not in parts] + [table]
    for table in sorted((b for b in corrected if b.label == "table"), key=top_then_left):
        if table in corrected:
            corrected = _corrected(corrected, table, rules)
    return blocks if set(corrected) == set(blocks) else corrected
