"""From a table's words and rules to its cells: fragments, columns, rows, merged cells and texts."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from layoutcli.content.tables.columns import Columns, find_columns
from layoutcli.content.tables.fragments import cell_ends
from layoutcli.content.tables.merged_cells import CellSlots, find_areas
from layoutcli.content.tables.numbers import with_numbers
from layoutcli.content.tables.rows import Rows, blank_rows, find_rows, without_rows
from layoutcli.content.tables.tolerances import DOUBTFUL
from layoutcli.content.tables.upright import UprightTable, upright_table
from layoutcli.geometry import Box
from layoutcli.results.types import Cell
from layoutcli.text.lines import Line, lines_of, reads_from_the_right, upright
from layoutcli.text.reflow import Spelling
from layoutcli.text.styled import Styled
from layoutcli.text.words import Word

Styler = Callable[[Sequence[Line], bool], Styled]


@dataclass(frozen=True, slots=True)
class Grid:
    cells: tuple[Cell, ...] = ()
    # How many breaks are likely to be wrong, by the networks' own probabilities:
    column_errors: float = 0
    row_errors: float = 0

    @property
    def doubt(self) -> str | None:
        """What a reader should check against the page, if anything."""
        if self.column_errors + self.row_errors < DOUBTFUL:
            return None
        parts = "columns" if self.column_errors > self.row_errors else "rows"
        return f"the table's {parts} may be cut or joined wrongly; compare its cells with the page"


def plain_text(lines: Sequence[Line], right_to_left: bool) -> Styled:
    """A line of text for each line, with no spans."""
    return Styled("\n".join(line.text(right_to_left) for line in lines))


def _words_by_area(
    table: UprightTable, columns: Columns, rows: Rows, areas: Sequence[CellSlots]
) -> list[list[Word]]:
    of_word = columns.fragments.of_word
    slots = zip(rows.of_line[table.line].tolist(), columns.first[of_word].tolist(), strict=True)
    held = defaultdict(list)
    for slot, word in zip(slots, table.words, strict=True):
        held[slot].append(word)
    return [[w for r in area.rows for c in area.columns for w in held[r, c]] for area in areas]


def _lines(words: list[Word]) -> list[Line]:
    if len(words) > 1:
        return lines_of(words)
    (word,) = words  # as most cells are, and a page may have 1,400
    return [Line((word,), upright(word.body, word.turn), word.size)]


def _texts(cells: Sequence[list[Word]], styled: Styler, context: Iterable[str]) -> list[Styled]:
    """Each cell's text on one line."""
    texts = [styled(_lines(w), reads_from_the_right(w)) if w else Styled() for w in cells]
    has_hyphen = any("-\n" in text.text for text in texts)
    spelling = Spelling(chain((text.text for text in texts), context) if has_hyphen else ())
    return [spelling.reflowed(text) if "\n" in text.text else text for text in texts]


def _row_tops(rows: Rows, blanks: list[tuple[float, float]]) -> tuple[list[float], list[int]]:
    """Where each row begins, blank ones included; and where among them each of `rows` stands."""
    tops: list[float] = []
    places = []
    waiting, height = list(blanks), float(rows.sides[-1])
    for top, middle in zip(rows.sides.tolist(), [*rows.middles, float("inf")], strict=True):
        while waiting and waiting[0][0] < middle:
            start, top = waiting.pop(0)
            tops.append(min(max(start, tops[-1]), height))
        places.append(len(tops))
        tops.append(min(max(top, *tops[-1:], 0), height))
    return [*tops[:-1], height], places[:-1]


def grid_of(
    words: Sequence[Word],
    rules: Sequence[Box],
    box: Box,
    styled: Styler = plain_text,
    context: Iterable[str] = (),
) -> Grid:
    """Cells that fill the box, by row and then by column, with each word in one of them.

    The words are in the file's order. `styled` gives a cell's text from its lines, and `context`
    is more of the page's text, whose spelling tells which hyphens at the ends of lines to keep.
    """
    table = upright_table(words, rules, box)
    if table is None:
        return Grid()
    columns, column_errors = find_columns(table, cell_ends(table))
    rows, row_errors = find_rows(table, columns)
    areas = find_areas(table, columns, rows)
    held = _words_by_area(table, columns, rows, areas)
    begun = {area.rows.start for area, own in zip(areas, held, strict=True) if own}
    if idle := set(range(1, len(rows))) - begun:  # they have only the ends of the cells above
        rows = without_rows(table, rows, idle)
        areas = find_areas(table, columns, rows)
        held = _words_by_area(table, columns, rows, areas)
    texts = _texts(held, styled, context)
    cells = _cells(table, columns, rows, zip(areas, texts, strict=True))
    return Grid(with_numbers(cells), column_errors, row_errors)


def _cells(
    table: UprightTable, columns: Columns, rows: Rows, texts: Iterable[tuple[CellSlots, Styled]]
) -> list[Cell]:
    tops, places = _row_tops(rows, blank_rows(table, columns, rows))
    placed = [
        (places[area.rows.start], places[area.rows[-1]] + 1, area.columns, text)
        for area, text in texts
    ]
    for row in set(range(len(tops) - 1)).difference(places):
        taken = {c for top, stop, spanned, _ in placed if top < row < stop for c in spanned}
        free = (column for column in range(len(columns)) if column not in taken)
        placed += [(row, row + 1, range(column, column + 1), Styled()) for column in free]
    placed.sort(key=lambda each: (each[0], each[2].start))
    # A row or a column in which no cell begins is none.
    row_starts = sorted({top for top, _, _, _ in placed})
    column_starts = sorted({spanned.start for _, _, spanned, _ in placed})
    sides = columns.sides.tolist()
    header = places[rows.header - 1] + 1 if rows.header else 0
    cells = []
    for top, stop, spanned, text in placed:
        row, column = bisect_left(row_starts, top), bisect_left(column_starts, spanned.start)
        box = sides[spanned.start], tops[top], sides[spanned.stop], tops[stop]
        cells.append(
            Cell(
                row=row,
                column=column,
                row_span=bisect_left(row_starts, stop) - row,
                column_span=bisect_left(column_starts, spanned.stop) - column,
                header=top < header,
                box=table.placement.to_page(box),
                text=text.text,
                spans=text.spans,
            )
        )
    return cells
