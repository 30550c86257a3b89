"""Corrects a page's table regions by their rows and columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from layoutcli.geometry import (
    Box,
    area,
    gap,
    iou,
    share_inside,
    shared_area,
    top_then_left,
)
from layoutcli.labels import FURNITURE
from layoutcli.regions.block import Block
from layoutcli.regions.tables.lattices import ruled_tables
from layoutcli.text.lines import type_size
from layoutcli.text.words import Word

INSIDE = 0.7  # share of one box that lies in another
SAME_BOX = 0.7  # IoU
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


def with_tables_corrected(blocks: list[Block], rules: Sequence[Box]) -> list[Block]:
    """The same list when there is nothing to correct; else a new one, which is in no order."""
    corrected = _with_ruled_tables(blocks, rules)
    for table in [block for block in corrected if block.label == "table"]:
        inner = [
            b
            for b in corrected
            if b is not table and b.words and share_inside(b.box, table.box) > INSIDE
        ]
        if inner and table in corrected:
            corrected = [b for b in corrected if b is not table and b not in inner]
            corrected.append(table.joined(inner))
    return blocks if set(corrected) == set(blocks) else corrected
