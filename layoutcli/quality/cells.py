"""Scores a table's cells by which text stands next to which.

A missed empty row or another numbering of the columns then costs nothing, and a cell that is cut
or merged costs only the pairs that it is in.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from layoutcli.outputs.coco import TrueCell
from layoutcli.results.types import Cell

Adjacency = tuple[str, str, str]  # "across" or "down", and the two texts
GridCell = Cell | TrueCell


def _essence(text: str) -> str:
    """Its letters and digits: sets differ in their spaces, dashes and quotation marks."""
    return "".join(filter(str.isalnum, text.casefold()))


def _successors(lanes: Iterable[tuple[int, int, int]]) -> set[tuple[int, int]]:
    """From (lane, place in it, cell), the cells that follow one another in some lane."""
    return {
        (first, second)
        for _, lane in groupby(sorted(lanes), lambda entry: entry[0])
        for (*_, first), (*_, second) in pairwise(lane)
    }


def neighbours(cells: Sequence[GridCell]) -> Counter[Adjacency]:
    """Each cell that has text, with the next such cell to its right and the next below."""
    filled = [cell for cell in cells if cell.text.strip()]
    texts = [_essence(cell.text) for cell in filled]
    in_rows = (
        (cell.row + step, cell.column, index)
        for index, cell in enumerate(filled)
        for step in range(cell.row_span)
    )
    in_columns = (
        (cell.column + step, cell.row, index)
        for index, cell in enumerate(filled)
        for step in range(cell.column_span)
    )
    return Counter(
        (direction, texts[first], texts[second])
        for direction, lanes in (("across", in_rows), ("down", in_columns))
        for first, second in _successors(lanes)
    )


def pair_counts(
    found: Iterable[Sequence[GridCell]], true: Iterable[Sequence[GridCell]]
) -> Counter[str]:
    """For one page's tables: how many pairs are `right`, how many `found`, how many `true`."""
    ours, theirs = (sum(map(neighbours, tables), Counter[Adjacency]()) for tables in (found, true))
    return Counter(right=(ours & theirs).total(), found=ours.total(), true=theirs.total())
