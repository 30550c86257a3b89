"""The text of a region or a cell, and where in it each word and glyph stands."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from layoutcli.geometry import Box
from layoutcli.text.accents import ACCENTS
from layoutcli.text.words import Glyph, Word

CELL = "cell"  # in place of a region's label
DISPLAYED = (
    "formula",
    "table",
)  # the labels that a displayed formula may have: a matrix looks like a table
Stretch = tuple[int, int]  # the start and the end of some characters


@dataclass(frozen=True, eq=False)
class Passage:
    label: str
    box: Box
    text: str
    words: Sequence[Word]  # line by line, each from the left

    @cached_property
    def starts(self) -> dict[Word, int]:
        """Where each word begins in the text. One that is spelt otherwise there is left out."""
        starts, text, at = {}, self.text, 0
        for word in self.words:
            start = text.find(word.text, at)
            if start < 0 or (start > at + 1 and not text[at:start].isspace()):
                return self._starts_in_any_order()
            starts[word], at = start, start + len(word.text)
        return starts

    def _starts_in_any_order(self) -> dict[Word, int]:
        """As in a line that reads from the right. Long words go first, since they hold short ones."""
        starts, rest = {}, self.text
        for word in sorted(self.words, key=lambda word: -len(word.text)):
            if (start := rest.find(word.text)) >= 0:
                starts[word] = start
                rest = rest.replace(word.text, "\0" * len(word.text), 1)
        return starts

    def joined(self, stretches: Sequence[Stretch]) -> list[Stretch]:
        """In order, with one for those that overlap or that only white space parts."""
        joined: list[Stretch] = []
        text, first, last = self.text, 0, 0
        for start, end in sorted(stretches):
            if first < last and (start <= last or text[last:start].isspace()):
                last = end if end > last else last
                continue
            if first < last:
                joined.append((first, last))
            first, last = start, end
        return [*joined, (first, last)] if first < last else joined


def _is_mark(text: str) -> bool:
    return text in ACCENTS or (len(text) == 1 and unicodedata.category(text) == "Mn")


def glyph_offsets(word: Word, glyphs: Sequence[Glyph]) -> Sequence[int]:
    """Where each glyph begins in the word's text, and at last the text's end.

    An accent that the text has joined to its letter takes no characters of its own.
    """
    text = word.text
    if len(text) == len(glyphs):
        return range(len(text) + 1)
    offsets, at = [], 0
    for glyph in glyphs:
        offsets.append(at)
        if _is_mark(glyph.text) and not text.startswith(glyph.text, at):
            continue
        at = min(at + len(glyph.text), len(text))
        while at < len(text) and unicodedata.combining(text[at]):
            at += 1
    return [*offsets, len(text)]
