"""A table block's cells, and its text: a line to a row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from layoutcli.content.tables.continuation import joined
from layoutcli.results.cells import rows_of
from layoutcli.results.structure import RegionRef, StructureBlock
from layoutcli.results.types import Cell, Region
from layoutcli.text.styled import Styled, stacked

CELL_GAP = " | "


def table_cells(block: StructureBlock, regions: Mapping[RegionRef, Region]) -> tuple[Cell, ...]:
    """Of all its parts, as one table. Empty for a table whose cells are not known."""
    parts = [regions[reference].cells or () for reference in block.regions]
    return joined(parts) if all(parts) else ()


def _grid(cells: Sequence[Cell]) -> list[list[Cell | None]]:
    """The cell whose text `rows_of` puts in each place."""
    places = rows_of([replace(cell, text=str(at)) for at, cell in enumerate(cells)])
    return [[cells[int(at)] if at else None for at in row] for row in places]


def _content(cell: Cell | None) -> Styled:
    return Styled(cell.text.replace("\n", " "), cell.spans) if cell else Styled()


def table_text(cells: Sequence[Cell]) -> Styled:
    return stacked(stacked(map(_content, row), CELL_GAP) for row in _grid(cells))


def cell_starts(cells: Sequence[Cell]) -> Iterator[tuple[int, Cell]]:
    """Where in `table_text` each cell begins; one that spans, several times."""
    start = 0
    for row in _grid(cells):
        for cell in row:
            if cell:
                yield start, cell
            start += len(cell.text if cell else "") + len(CELL_GAP)
        start += len("\n") - len(CELL_GAP)
