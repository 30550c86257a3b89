"""A table's slots. Each is in exactly one span, and each span is a rectangle."""

from dataclasses import dataclass

from layoutcli.content.tables.bands import ON_THE_EDGE, Band
from layoutcli.content.tables.phrases import Phrase
from layoutcli.content.tables.sheet import Sheet


@dataclass(slots=True, eq=False)
class Merge:
    rows: range
    columns: range
    phrases: list[Phrase]

    @property
    def centre(self) -> float:
        """Of its text."""
        return (min(p.left for p in self.phrases) + max(p.right for p in self.phrases)) / 2


def only(index: int) -> range:
    return range(index, index + 1)


class Slots:
    def __init__(self, sheet: Sheet, bands: list[Band], header_rows: int) -> None:
        """At first, only a phrase that lies in several columns makes a span of several slots."""
        self.sheet, self.bands, self.header_rows = sheet, bands, header_rows
        self.rows, self.columns = range(len(bands)), range(sheet.column_count)
        columns = [only(column) for column in self.columns]
        self._spans = [[Merge(row, each, []) for each in columns] for row in map(only, self.rows)]
        for row, (band, spans) in enumerate(zip(bands, self._spans, strict=True)):
            for phrase in band.row.phrases:
                if phrase.first < phrase.last:
                    first, last = spans[phrase.first], spans[phrase.last]
                    self.merge(only(row), range(first.columns.start, last.columns.stop))
                spans[phrase.first].phrases.append(phrase)

    def at(self, row: int, column: int) -> Merge:
        return self._spans[row][column]

    def within(self, rows: range, columns: range) -> list[Merge]:
        """By row and then by column."""
        return list(dict.fromkeys([self._spans[row][column] for row in rows for column in columns]))

    def texts(self, rows: range, columns: range) -> list[Merge]:
        return [span for span in self.within(rows, columns) if span.phrases]

    def merge(self, rows: range, columns: range) -> None:
        """Unless that would cut a span."""
        parts = self.within(rows, columns)
        size = sum(len(part.rows) * len(part.columns) for part in parts)
        if len(parts) > 1 and size == len(rows) * len(columns):
            whole = Merge(rows, columns, [phrase for part in parts for phrase in part.phrases])
            for row in rows:
                self._spans[row][columns.start : columns.stop] = [whole] * len(columns)

    def is_walled(self, row: int, column: int) -> bool:
        """Whether a rule stands after this slot."""
        edge, slack = self.sheet.edges[column], ON_THE_EDGE * self.sheet.em
        return self.sheet.ruling.plumb.part(
            edge.low - slack, edge.high + slack, self.bands[row].middle
        )

    def is_roofed(self, row: int, column: int) -> bool:
        centre = self.sheet.centres[column]
        return any(rule.start <= centre <= rule.end for rule in self.bands[row].rules)
