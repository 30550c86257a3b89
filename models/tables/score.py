"""Scores the grid on the tagged documents that training leaves out, given each table's true box."""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from layoutcli.content.tables.grid import Grid, grid_of
from layoutcli.quality.cells import pair_counts
from layoutcli.results.types import Cell
from models.tables.tagged import is_held_out, tables_in
from models.tables.truth import KnownTable

RIGHT = 0.98  # the F1 from which a table counts as right


def f1_of(grid: Grid, table: KnownTable) -> float:
    """Of pairs of neighbours. A cell's letters are sorted, since a file orders them as it likes."""
    texts: defaultdict[tuple[int, int, int, int], str] = defaultdict(str)
    for word, place in zip(table.words, table.places, strict=True):
        texts[place] += word.text
    true = [
        Cell(row, column, last_row - row + 1, last_column - column + 1, False, table.box, text)
        for (row, last_row, column, last_column), text in texts.items()
    ]
    found, known = (
        [replace(cell, text="".join(sorted(cell.text))) for cell in cells]
        for cells in (grid.cells, true)
    )
    counts = pair_counts([found], [known])
    return 2 * counts["right"] / max(1, counts["found"] + counts["true"])


def summary(tables: Sequence[KnownTable]) -> str:
    grids = [grid_of(table.words, table.rules, table.box) for table in tables]
    scores = [f1_of(grid, table) for grid, table in zip(grids, tables, strict=True)]
    warned = [score for score, grid in zip(scores, grids, strict=True) if grid.doubt]
    return (
        f"{len(tables)} tables, mean F1 {fmean(scores):.3f}, {sum(s < RIGHT for s in scores)} wrong; "
        f"{len(warned)} warnings, {sum(s < RIGHT for s in warned)} of them on a wrong table"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tagged", type=Path, help="a folder of tagged PDFs")
    paths = sorted(parser.parse_args().tagged.glob("*.pdf"))
    tables = [table for path in paths if is_held_out(path) for table in tables_in(path)]
    print("As printed:", summary(tables))
    print("Without rules:", summary([replace(table, rules=[]) for table in tables]))


if __name__ == "__main__":
    main()
