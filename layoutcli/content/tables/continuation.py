"""One table that is printed in parts, on several pages or in several columns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from layoutcli.content.tables.numbers import printed_number
from layoutcli.content.tables.tolerances import (
    CLEARLY_NEARER,
    EDGE_DRIFT,
    MOST_EMPTY_COLUMNS,
    RAGGED_EDGE,
    WIDTH_DRIFT,
)
from layoutcli.results.cells import column_count, header_count, row_count, rows_of
from layoutcli.results.types import Cell
from layoutcli.text.lexicon import begins_small, breaks_off, ends_sentence
from layoutcli.text.reflow import Spelling
from layoutcli.text.styled import Styled, stacked


def _repeated_rows(first: Sequence[Cell], part: Sequence[Cell]) -> int:
    """How many of the part's top rows say again what heads the first part."""
    count = max(1, header_count(first))
    head, again = (
        [["".join(text.split()).casefold() for text in row] for row in rows_of(cells)[:count]]
        for cells in (first, part)
    )
    cuts_a_cell = any(cell.row < count < cell.row + cell.row_span for cell in part)
    return count if head == again and any(map(any, head)) and not cuts_a_cell else 0


def _sides(cells: Sequence[Cell]) -> list[float]:
    """Where each column begins, and where the last one ends. Of joined parts, the first's."""
    from_last = list(reversed(cells))
    lefts = {cell.column: cell.box[0] for cell in from_last}
    rights = {cell.column + cell.column_span: cell.box[2] for cell in from_last}
    sides = rights | lefts
    return [sides[side] for side in sorted(sides)]


def _holds_numbers(cells: Sequence[Cell]) -> dict[int, bool]:
    """For each column that has any text in the body, whether most of it is numbers."""
    votes: dict[int, int] = {}
    for cell in cells:
        if cell.text and not cell.header and cell.column_span == 1:
            votes[cell.column] = votes.get(cell.column, 0) + (
                1 if printed_number(cell.text) else -1
            )
    return {column: vote > 0 for column, vote in votes.items()}


def _has_same_edges(upper: Sequence[Cell], lower: Sequence[Cell]) -> bool:
    sides, others = _sides(upper), _sides(lower)
    width, other_width = (
        max(cell.box[2] for cell in top) - min(cell.box[0] for cell in top)
        for top in ([cell for cell in cells if cell.row == 0] for cells in (upper, lower))
    )
    return abs(width - other_width) <= WIDTH_DRIFT * width and all(
        abs(side - sides[0] - other + others[0]) <= EDGE_DRIFT * width
        for side, other in zip(sides[:-1], others, strict=False)
    )


def _columns_taken(upper: Sequence[Cell], lower: Sequence[Cell]) -> tuple[int, ...] | None:
    """Under which of `upper`'s columns those of `lower` stand, which lacks some that are empty.

    None unless one answer is clearly the best, since a wrong one moves numbers to another column.
    """
    sides, others = _sides(upper), _sides(lower)
    count, own = column_count(upper), column_count(lower)
    is_level = sides == sorted(sides) and others == sorted(others) and sides[0] < sides[-1]
    if not is_level or (len(sides), len(others)) != (count + 1, own + 1) or own < 2:
        return None
    numbers, own_numbers = _holds_numbers(upper), _holds_numbers(lower)
    # Flush-left text ends anywhere, so the edge after it says little.
    weights = [1, *(1 if own_numbers.get(column) else RAGGED_EDGE for column in range(own))]

    def misfit(taken: tuple[int, ...]) -> float:
        """The worst edge. One that replaces empty columns lies about midway through them."""
        inner = [(sides[before + 1] + sides[after]) / 2 for before, after in pairwise(taken)]
        # A frame, or a rule across the table, keeps the width of an empty column at either end.
        offsets = [
            [
                left - others[0],
                *(a - b for a, b in zip(inner, others[1:], strict=False)),
                right - others[-1],
            ]
            for left in (sides[0], sides[taken[0]])
            for right in (sides[-1], sides[taken[-1] + 1])
        ]
        shifts = (0, sides[0] - others[0])  # the same place on the page, or the same left side
        return min(
            max(abs(offset - shift) * weight for offset, weight in zip(each, weights, strict=True))
            for each in offsets
            for shift in shifts
        ) / (sides[-1] - sides[0])

    ranked = sorted(
        (misfit(taken), taken)
        for taken in combinations(range(count), own)
        if all(numbers.get(taken[column], kind) == kind for column, kind in own_numbers.items())
    )
    if not ranked or ranked[0][0] > EDGE_DRIFT / 2:
        return None
    is_clear = len(ranked) == 1 or ranked[1][0] - ranked[0][0] > CLEARLY_NEARER
    return ranked[0][1] if is_clear else None


def _widened(upper: Sequence[Cell], lower: Sequence[Cell]) -> list[Cell]:
    """`lower` with the columns that it lacks, as empty cells of no width; or as it is."""
    count = column_count(upper)
    if not 0 < count - column_count(lower) <= MOST_EMPTY_COLUMNS:
        return list(lower)
    taken = _columns_taken(upper, lower)
    if taken is None:
        return list(lower)
    cells = []
    for cell in lower:
        first, last = taken[cell.column], taken[cell.column + cell.column_span - 1]
        following = next((column for column in taken if column > last), count)
        left, top, right, bottom = cell.box
        lacking = [(column, left) for column in range(first) if cell.column == 0]
        lacking += [(column, right) for column in range(last + 1, following)]
        cells.append(replace(cell, column=first, column_span=last - first + 1))
        cells += [
            Cell(cell.row, column, cell.row_span, 1, cell.header, (x, top, x, bottom), "")
            for column, x in lacking
        ]
    return sorted(cells, key=lambda cell: (cell.row, cell.column))


def _cut_row(upper: Sequence[Cell], lower: Sequence[Cell]) -> list[tuple[Cell, Cell]]:
    """The cells of `upper`'s last row, each with its rest in `lower`, if the break cut that row."""
    last, first = row_count(upper), min((cell.row for cell in lower), default=0)
    ends = {(c.column, c.column_span): c for c in upper if c.row + c.row_span == last}
    rests = [cell for cell in lower if cell.row == first]
    if any(c.row_span > 1 or (c.column, c.column_span) not in ends for c in rests):
        return []
    pairs = [(ends[cell.column, cell.column_span], cell) for cell in rests]
    worded = [(end, rest) for end, rest in pairs if end.text and rest.text]

    def runs_on(end: Cell, rest: Cell) -> bool:
        entries = [c.text for c in upper if c.column == end.column and c.text and not c.header]
        is_telling = 2 * sum(map(begins_small, entries)) < len(entries)
        is_open = is_telling and begins_small(rest.text) and not ends_sentence(end.text)
        return is_open or breaks_off(end.text)

    begins_anew = any(
        end.header
        or (printed_number(end.text) and printed_number(rest.text))
        or (rest.column == 0 and not runs_on(end, rest))
        for end, rest in worded
    )
    return pairs if not begins_anew and any(runs_on(*pair) for pair in worded) else []


def _fused(end: Cell, rest: Cell) -> Cell:
    if not end.text or not rest.text:
        own = end if end.text else rest
        return replace(end, text=own.text, spans=own.spans, number=own.number)
    lines = stacked(Styled(cell.text, cell.spans) for cell in (end, rest))
    text = Spelling([lines.text]).reflowed(lines)
    return replace(end, text=text.text, spans=text.spans, number=None)


def _has_own_header(upper: Sequence[Cell], lower: Sequence[Cell]) -> bool:
    """A part's first row may only look like one: it ends a cut row, or has the body's numbers."""
    names, numbers = rows_of(upper)[max(0, header_count(upper) - 1)], _holds_numbers(upper)
    has_values = any(
        numbers.get(cell.column)
        and printed_number(cell.text)
        and not printed_number(names[cell.column])
        for cell in lower
        if cell.row == 0
    )
    return bool(header_count(lower)) and not has_values and not _cut_row(upper, lower)


def continues(upper: Sequence[Cell], lower: Sequence[Cell]) -> bool:
    """Whether `lower` has the same columns: the same header, or none and the same edges.

    `upper` may be several parts, `joined`. That nothing stands between the two on the pages, and
    that `lower` has no caption of its own, is for the caller to judge.
    """
    if not upper or not lower:
        return False
    widened = _widened(upper, lower)
    if column_count(widened) != column_count(upper):
        return False
    if _repeated_rows(upper, widened):
        return True
    is_in_line = column_count(lower) < column_count(upper) or _has_same_edges(upper, lower)
    return is_in_line and not _has_own_header(upper, widened)


def _joined(parts: Sequence[Sequence[Cell]]) -> tuple[list[Cell], list[int]]:
    first, *rest = parts
    whole, starts = list(first), [0]
    for part in (_widened(first, part) for part in rest):
        skipped, rows = _repeated_rows(first, part), row_count(whole)
        if pairs := _cut_row(whole, [cell for cell in part if cell.row >= skipped]):
            fused = {id(end): _fused(end, rest) for end, rest in pairs}
            whole, skipped = [fused.get(id(cell), cell) for cell in whole], skipped + 1
        starts.append(rows)
        whole += [
            replace(cell, row=cell.row - skipped + rows, header=False)
            for cell in part
            if cell.row >= skipped
        ]
    return whole, starts


def joined(parts: Sequence[Sequence[Cell]]) -> tuple[Cell, ...]:
    """The parts as one table, with the header once and a cut row whole.

    Each box stays where its own page has it, and a cut cell keeps that of its beginning.
    """
    return tuple(_joined(parts)[0])


def first_rows(parts: Sequence[Sequence[Cell]]) -> list[int]:
    """For each part, the first row of `joined` that begins in it; a cut row counts as the last's."""
    return _joined(parts)[1]
