"""A table whose columns are known, and whose rows are still to be found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from layoutcli.content.tables.columns import Edge, find_columns
from layoutcli.content.tables.phrases import Phrase, TextLine, extent, read_lines
from layoutcli.content.tables.ruling import Rule, Ruling, ruling_of
from layoutcli.content.tables.view import View
from layoutcli.geometry import Box
from layoutcli.text.lines import type_size
from layoutcli.text.words import Word


@dataclass(frozen=True)
class Sheet:
    view: View  # everything below is as seen in it
    box: Box
    em: float
    lines: list[TextLine]
    edges: list[Edge]
    ruling: Ruling

    @property
    def column_count(self) -> int:
        return len(self.edges) + 1

    @cached_property
    def text_box(self) -> Box:
        return extent(self.lines)

    @cached_property
    def sides(self) -> list[float]:
        """Where each column begins, and where the last one ends."""
        left, _, right, _ = self.box
        return [left, *(min(max(edge.at, left), right) for edge in self.edges), right]

    @cached_property
    def extents(self) -> list[tuple[float, float]]:
        """Where each column's text begins and ends."""
        held: list[list[Phrase]] = [[] for _ in range(self.column_count)]
        for line in self.lines:
            for phrase in line.phrases:
                if phrase.first == phrase.last:
                    held[phrase.first].append(phrase)
        return [
            (min(p.left for p in phrases), max(p.right for p in phrases)) if phrases else sides
            for phrases, sides in zip(held, pairwise(self.sides), strict=True)
        ]

    @cached_property
    def centres(self) -> list[float]:
        return [(left + right) / 2 for left, right in self.extents]

    @cached_property
    def rules_above(self) -> list[list[Rule]]:
        """For each line, the rules between it and the one before."""
        between = self.ruling.level.between
        return [[], *(between(a.middle, b.middle) for a, b in pairwise(self.lines))]

    @cached_property
    def value_columns(self) -> frozenset[int]:
        """Those that hold mostly numbers."""
        votes: Counter[int] = Counter()
        for line in self.lines:
            for phrase in line.phrases:
                if phrase.first == phrase.last:
                    votes[phrase.first] += 2 if phrase.is_value else -1
        return frozenset(column for column, vote in votes.items() if vote > 0)

    @cached_property
    def is_grid(self) -> bool:
        """Whether most of its columns are ruled."""
        return 2 * sum(edge.is_ruled for edge in self.edges) > len(self.edges)


def sheet_of(words: Sequence[Word], rules: Sequence[Box], box: Box) -> Sheet | None:
    """None when there are no words, or only leaders and typed rules."""
    if not words:
        return None
    view, em = View.of(words), type_size(words)
    box = view.from_page(box)
    ruling = ruling_of(map(view.from_page, rules), box, em)
    lines, ruling = read_lines(words, ruling, view, em)
    return Sheet(view, box, em, lines, find_columns(lines, ruling, em), ruling) if lines else None
