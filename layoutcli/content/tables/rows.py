"""Groups the lines of a table's body into rows.

A rule always begins a row. Between rules, the lines are first cut wherever no text runs on, and
each such piece then begins a row or joins the one above.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from layoutcli.content.tables.cuts import Cut, cuts_of
from layoutcli.content.tables.links import CLEARLY, Bond, Link, links_of
from layoutcli.content.tables.phrases import Phrase, TextLine
from layoutcli.content.tables.sheet import Sheet
from layoutcli.text.lexicon import LEADING_BULLET

# In ems.
STAGGERED = -0.2  # lines that overlap more belong to cells that are centred in one row
LOOSE = 0.5  # a wider gap is more than a wrapped cell's leading
INDENT = 0.3

FULL = 0.6  # share of the columns
PROSE = 0.3  # share of the links that wrap
WRAPPED_WORDS = 3  # a shorter line has hardly wrapped
# The rules make the rows, unless more are found between them: so many lines of numbers for each
# ruled band, or full rows as such a share of all. Lists in the cells of a grid line up by chance.
FOR_EACH_BAND, SHARE, SHARE_IN_A_GRID = 0.34, 0.5, 0.9


@dataclass(slots=True, eq=False)
class TableRow:
    lines: list[TextLine] = field(default_factory=list)
    stands_apart: bool = False  # by space alone, from the header row above

    @property
    def phrases(self) -> list[Phrase]:
        return [phrase for line in self.lines for phrase in line.phrases]


class Body:
    def __init__(self, sheet: Sheet, first_line: int) -> None:
        self._sheet, self._lines, self._first_line = sheet, sheet.lines, first_line
        links = links_of(sheet, first_line)
        self._cuts = cuts_of(sheet, first_line, links)
        self._is_prose = sum(link.bond is Bond.WRAPS for link in links) > PROSE * len(links)
        self._leading = min((link.gap for link in links), default=0)
        self.row_gap = self._usual_row_gap()

    def _columns(self, start: int, stop: int) -> set[int]:
        return {phrase.first for line in self._lines[start:stop] for phrase in line.phrases}

    def _is_full(self, columns: set[int]) -> bool:
        return 0 in columns and len(columns) >= max(2, FULL * self._sheet.column_count)

    def _is_entry(self, cut: Cut) -> bool:
        """Whether nearly every column begins anew."""
        return (
            self._is_full({link.below.first for link in cut.arriving})
            and cut.gap > STAGGERED
            and not cut.wraps
            and 2 * cut.closed >= len(cut.arriving)
        )

    def _usual_row_gap(self) -> float | None:
        """In ems, from where it is certain that a row begins."""
        unruled = [cut for cut in self._cuts if not cut.is_ruled]
        certain = {cut for cut in unruled if cut.parts_values}
        if not certain:
            entries = set(filter(self._is_entry, unruled))
            wide = {cut for cut in unruled if cut.gap > self._leading + CLEARLY}
            certain = wide if len(wide) >= len(entries - wide) else entries
        return median(cut.gap for cut in certain) if certain else None

    def _is_tight(self, cut: Cut) -> bool:
        return self.row_gap is not None and cut.gap < self.row_gap - CLEARLY

    def _may_part(self, cut: Cut) -> bool:
        if cut.is_ruled or cut.parts_values:
            return True
        if cut.gap < STAGGERED or (self._is_tight(cut) and (cut.gap < LOOSE or cut.passing)):
            return False
        if self._is_prose:
            return not cut.wraps and len(cut.passing) <= cut.closed
        return not cut.wraps or cut.closed > cut.wraps + 1

    def _hangs(self, stub: Link, stop: int, row_is_filled: bool) -> bool:
        """Whether a first cell goes on, when neither its words nor the gap tell."""
        indent = INDENT * self._sheet.em
        after = self._lines[stop].phrases[0] if stop < len(self._lines) else None
        step = after.left - stub.below.left if after and after.first == 0 else None
        if stub.below.text.endswith(":"):
            return False
        if stub.below.left > stub.above.left + indent:
            # A hanging line is followed by a return to the margin; a heading's first item is not.
            return step is None or step < -indent or (row_is_filled and step < indent)
        is_heading = step is not None and step > indent
        return row_is_filled and not is_heading and len(stub.above.tokens) >= WRAPPED_WORDS

    def _begins_row(self, start: int, cut: Cut, stop: int) -> bool:
        """The row so far begins at line `start`, and the piece below the cut ends at `stop`."""
        below = self._cuts[cut.index - self._first_line - 1 : stop - self._first_line - 1]
        links = [
            link for each in below for link in each.arriving if start <= link.start < cut.index
        ]
        row, piece = self._columns(start, cut.index), self._columns(cut.index, stop)
        if any(link.bond is Bond.VALUES for link in links):
            return True
        if 0 not in piece:
            is_wide = len(piece) >= max(2, len(row) - 1)
            return self._heads_columns(start, cut) or self._is_sub_row(cut, links, is_wide)
        rows_are_spaced = (self.row_gap or 0) > self._leading + CLEARLY
        if min(len(row), len(piece)) > 1 or (
            0 in row and rows_are_spaced and not self._is_tight(cut)
        ):
            return True
        stub = next((link for link in links if link.below.first == 0), None)
        if stub is None:  # in prose, this is a first cell that is centred on its row
            return not self._is_prose
        return stub.bond is not Bond.UNKNOWN or not self._hangs(stub, stop, len(row) > 1)

    def _heads_columns(self, start: int, cut: Cut) -> bool:
        above = {
            phrase.columns for line in self._lines[start : cut.index] for phrase in line.phrases
        }
        return any(
            p.first < p.last and p.columns not in above for p in self._lines[cut.index].phrases
        )

    def _is_sub_row(self, cut: Cut, links: list[Link], is_wide: bool) -> bool:
        """For a piece that has no first cell: as likely another paragraph of the cells above."""
        are_closed = all(link.bond is Bond.CLOSED for link in links)
        if self._is_prose:
            return is_wide and are_closed
        is_listed = any(LEADING_BULLET.match(link.below.text) for link in links)
        return cut.gap > LOOSE or is_wide or (bool(links) and are_closed and not is_listed)

    def _starts_by_text(self) -> dict[int, bool]:
        """The lines that begin rows between the rules, and whether each row is a full one."""
        cuts = [cut for cut in self._cuts if self._may_part(cut)]
        stops = [cut.index for cut in cuts[1:]] + [len(self._lines)]
        starts, start = {}, self._first_line
        for cut, stop in zip(cuts, stops, strict=False):
            if cut.is_ruled:
                start = cut.index
            elif self._begins_row(start, cut, stop):
                start, phrases = cut.index, self._lines[cut.index].phrases
                is_listed = any(LEADING_BULLET.match(p.text) and not p.is_value for p in phrases)
                starts[start] = self._is_full(self._columns(start, stop)) and not is_listed
        return starts

    def _unruled_starts(self, bands: int) -> set[int]:
        records = {cut.index for cut in self._cuts if cut.is_record}
        starts = self._starts_by_text()
        full = sum(starts.values())
        if self._sheet.is_grid:
            is_loose = full > bands and full >= SHARE_IN_A_GRID * len(starts)
        else:
            is_loose = bands == 1 or full >= max(bands - 1, SHARE * len(starts))
        return set(starts) if is_loose or len(records) >= FOR_EACH_BAND * bands else records

    def rows(self) -> list[TableRow]:
        ruled = {self._first_line, *(cut.index for cut in self._cuts if cut.is_ruled)}
        starts = sorted({*ruled, *self._unruled_starts(len(ruled)), len(self._lines)})
        return [TableRow(self._lines[start:stop]) for start, stop in pairwise(starts)]
