"""Where a page may have tables, by its rules and by the alignment of its words. The judge decides."""

from collections.abc import Iterator
from itertools import compress, pairwise
from statistics import median

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, union, x_overlap, y_overlap
from layoutcli.pages.frame import as_boxes
from layoutcli.regions.boxes import NOBODY, coverage, gaps
from layoutcli.regions.runs import Runs

MOST_RULES = 1500  # each way: more are a map's or a plot's
FEWEST_RULES = 5  # of a lattice: four are a frame
FEWEST_CELLS = 4
# Lengths are in ems.
TOUCH = 0.25
SHORTEST_RULE = 8
SAME_BASELINE = 0.4
ROW_GAP = 2.5  # between the rows of a grid
SECTION_GAP = 4.5  # between two parts of one table, or its header and its body
ACROSS = 0.7  # share of a table's width: a line as long is a sentence between two tables


def lattices(horizontal: Floats, vertical: Floats, em: float) -> list[Box]:
    """The box around each web of rules that cross."""
    if not 0 < len(vertical) <= MOST_RULES or len(horizontal) > MOST_RULES:
        return []
    webs: list[tuple[set[int], list[int]]] = []
    for rule, flags in enumerate((gaps(vertical, horizontal) <= TOUCH * em).tolist()):
        if not (across := set(compress(range(len(horizontal)), flags))):
            continue
        down, apart = [rule], []
        for web in webs:
            other_across, other_down = web
            if across.isdisjoint(other_across):
                apart.append(web)
            else:
                across |= other_across
                down += other_down
        webs = [*apart, (across, down)]
    return [
        union(as_boxes(horizontal[list(across)]) + as_boxes(vertical[down]))
        for across, down in webs
        if len(across) > 1 and len(across) + len(down) >= FEWEST_RULES
    ]


def rule_stacks(horizontal: Floats, runs: Runs, em: float) -> Iterator[Box]:
    """From the first to the last of horizontal rules of one width, up to any sentence between them."""
    stacks: dict[tuple[int, int], list[Box]] = {}
    for rule in as_boxes(
        horizontal[horizontal[:, 2] - horizontal[:, 0] > SHORTEST_RULE * em][:MOST_RULES]
    ):
        left, _, right, _ = rule
        stacks.setdefault((round(left / em), round(right / em)), []).append(rule)
    for stack in (sorted(stack, key=lambda rule: rule[1]) for stack in stacks.values()):
        if len(stack) < 2:
            continue
        bands = np.array([union(pair) for pair in pairwise(stack)])
        inside = coverage(bands, runs.placed) > ACROSS
        left, _, right, _ = stack[0]
        has_sentence = inside @ (runs.length * runs.size > ACROSS * (right - left))
        for stretch in np.split(np.arange(len(bands)), has_sentence.nonzero()[0]):
            own = stretch[~has_sentence[stretch]]
            if inside[own].sum() >= FEWEST_CELLS:
                yield union(as_boxes(bands[own]))


def cell_squares(runs: Runs) -> Array:
    """Rows of four runs that stand two by two, and of which at least one column is not prose."""
    _, top, _, bottom = runs.boxes.T
    right, below, em = runs.near.right, runs.near.below, runs.size
    in_row = (right != NOBODY) & (np.abs(bottom[right] - bottom) < SAME_BASELINE * em)
    in_column = (below != NOBODY) & (top[below] - bottom < ROW_GAP * em)
    is_terse = ~runs.is_prose & ~runs.is_prose[below]
    is_square = in_row & in_column & in_row[below] & (right[below] == below[right])
    corners = (is_square & (is_terse | is_terse[right])).nonzero()[0]
    return np.column_stack([corners, right[corners], below[corners], right[below[corners]]])


def _piles(parts: list[tuple[Box, list[int]]], reach: float) -> list[tuple[Box, list[int]]]:
    """Joins the sets of runs whose boxes stand over one another, within this reach."""
    piles: list[tuple[Box, list[int]]] = []
    for box, members in sorted(parts, key=lambda part: part[0][1]):
        members = list(members)
        for at in reversed(range(len(piles))):
            other, others = piles[at]
            if y_overlap(other, box) > -reach and x_overlap(other, box) > 0:
                others += members
                box, members = union((other, box)), others
                del piles[at]
        piles.append((box, members))
    return piles


def _with_outer_rows(box: Box, members: list[int], runs: Runs, em: float) -> list[int]:
    """With the short runs that stand in rows just above and below: a header, or totals."""
    left, top, right, bottom = box
    x0, y0, x1, y1 = runs.boxes.T
    in_row = (runs.near.left != NOBODY) | (runs.near.right != NOBODY)
    is_near = (y1 > top - ROW_GAP * em) & (y0 < bottom + ROW_GAP * em)
    is_cell = in_row & ~runs.is_prose & is_near & (x1 > left) & (x0 < right)
    return [*members, *is_cell.nonzero()[0].tolist()]


def aligned_grids(runs: Runs, squares: Array) -> list[Box]:
    """The boxes around runs that stand in rows and columns: close ones, and those in sections."""
    if not len(squares):
        return []
    em, corners = median(runs.size[squares[:, 0]].tolist()), runs.boxes[squares]
    boxes = as_boxes(np.hstack([corners[:, :, :2].min(axis=1), corners[:, :, 2:].max(axis=1)]))
    close = _piles(list(zip(boxes, squares.tolist(), strict=True)), 0)
    groups = [members for _, members in close]
    groups += [_with_outer_rows(*pile, runs, em) for pile in _piles(close, SECTION_GAP * em)]
    places = (runs.placed[members] for members in groups if len(set(members)) > FEWEST_CELLS)
    return [(*own[:, :2].min(axis=0).tolist(), *own[:, 2:].max(axis=0).tolist()) for own in places]
