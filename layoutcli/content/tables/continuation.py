"""One table that is printed in parts, on several pages or in several columns."""

from collections.abc import Sequence
from dataclasses import replace

from layoutcli.results.cells import column_count, header_count, row_count, rows_of
from layoutcli.results.types import Cell

# Shares of the table's width. An edge that no rule marks lies midway between two columns' texts,
# and so moves with what they hold.
EDGE_DRIFT = 0.12
WIDTH_DRIFT = 0.15


def _repeated_rows(first: Sequence[Cell], part: Sequence[Cell]) -> int:
    """How many of the part's top rows say again what heads the first part."""
    count = max(1, header_count(first))
    head, again = (
        [["".join(text.split()).casefold() for text in row] for row in rows_of(cells)[:count]]
        for cells in (first, part)
    )
    cuts_a_cell = any(cell.row < count < cell.row + cell.row_span for cell in part)
    return count if head == again and any(map(any, head)) and not cuts_a_cell else 0


def _column_edges(cells: Sequence[Cell]) -> tuple[dict[int, float], float]:
    """Where each column begins, from the table's left; and the table's width."""
    sides = [(cell.column, cell.box[0], cell.box[2]) for cell in cells]
    start, end = min(left for _, left, _ in sides), max(right for _, _, right in sides)
    return {column: left - start for column, left, _ in sides}, end - start


def continues(upper: Sequence[Cell], lower: Sequence[Cell]) -> bool:
    """Whether `lower` has the same columns: the same header, or none and the same edges.

    `upper` may be several parts, `joined`. That nothing stands between the two on the pages, and
    that `lower` has no caption of its own, is for the caller to judge.
    """
    if not upper or not lower or column_count(upper) != column_count(lower):
        return False
    if _repeated_rows(upper, lower):
        return True
    if header_count(lower):
        return False
    last_row = row_count(upper) - 1
    edges, width = _column_edges([c for c in upper if c.row + c.row_span > last_row])
    others, other_width = _column_edges(lower)
    return abs(width - other_width) <= WIDTH_DRIFT * width and all(
        abs(edges[column] - others[column]) <= EDGE_DRIFT * width
        for column in edges.keys() & others.keys()
    )


def joined(parts: Sequence[Sequence[Cell]]) -> tuple[Cell, ...]:
    """The parts as one table, with the header once. Each box stays where its own page has it."""
    whole, rows = list(parts[0]), row_count(parts[0])
    for part in parts[1:]:
        repeated = _repeated_rows(parts[0], part)
        whole += [
            replace(cell, row=cell.row - repeated + rows, header=False)
            for cell in part
            if cell.row >= repeated
        ]
        rows += row_count(part) - repeated
    return tuple(whole)
