"""A word: its letters, its place, its type and the glyphs that draw it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from msgspec import Struct

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, Placed
from layoutcli.pages.frame import as_boxes
from layoutcli.text.fonts import Font
from layoutcli.text.glyphs import Glyphs
from layoutcli.text.scripts import cleaned

_cleaned = lru_cache(maxsize=4096)(cleaned)  # a page has few different glyphs


class Glyph(Placed, Struct, frozen=True, eq=False, gc=False):
    """One shape as the file draws it: an accent is a glyph of its own, and a ligature is one."""

    text: str  # as on the line, even if it is raised; U+FFFD if unknown
    box: Box  # around its ink, on the page of its word's box
    origin: tuple[float, float]  # likewise: where it begins on its baseline
    advance: float  # from there along the line; for one without a name, at least to its ink's end
    size: float
    font: str  # without the letters that name a subset
    bold: bool
    italic: bool
    fixed_pitch: bool
    mathematical: bool  # by its font's name
    # Read only for TeX's and other mathematical fonts, and for those whose characters are in doubt:
    name: str  # or empty
    code: int | None
    # Its place in the file, and so its turn to be drawn:
    text_object: int  # of the page's operators that show text, from 0, with forms' in their place
    index: int  # of its first character in PDFium's text page


@dataclass(frozen=True, eq=False, repr=False)
class PageGlyphs:
    """A page's characters as they were read. They become `Glyph`s when a word asks."""

    read: Glyphs
    fonts: list[Font]
    text_objects: Array  # the rows of the page's objects that are text
    first_object: int  # the number of the first of them: annotations' follow the page's own

    def moved(self, place: Callable[[Sequence[Box]], Floats]) -> "PageGlyphs":
        ink = place(as_boxes(self.read.ink))
        origin = place(as_boxes(np.tile(self.read.origin, 2)))[:, :2]
        return replace(self, read=replace(self.read, ink=ink, origin=origin))

    @cached_property
    def _by_word(self) -> tuple[Array, list[int]]:
        """A record for each glyph, sorted by the number of its word; and where each word's begin."""
        read = self.read
        starts = np.flatnonzero(~read.goes_on())
        ends = np.append(starts[1:], len(read))
        words = np.maximum.reduceat(read.word, starts)
        order = words.argsort(kind="stable")
        rows = starts[order]
        text_objects = self.first_object + self.text_objects.searchsorted(read.row)
        values = (*read.ink.T, *read.origin.T, read.advance, read.size, read.font, read.bold,
                  read.italic, text_objects, read.index)  # fmt: skip
        columns = [rows, ends[order], *(column[rows] for column in values)]
        records = np.empty(len(rows), [("", column.dtype) for column in columns])
        for name, column in zip(records.dtype.names or (), columns, strict=True):
            records[name] = column
        return records, words[order].searchsorted(np.arange(read.word.max() + 2)).tolist()

    def of(self, word_number: int) -> list[Glyph]:
        (records, bounds), texts, names = self._by_word, self.read.text, self.read.named
        glyphs = []
        for record in records[bounds[word_number] : bounds[word_number + 1]].tolist():
            row, end, left, top, right, bottom, x, y, advance, size, font, bold, italic, *place = (
                record
            )
            font, named = self.fonts[font], names[row]
            name, code = (named.name, named.code) if named else ("", None)
            glyphs.append(Glyph(
                _cleaned(texts[row] if end == row + 1 else "".join(texts[row:end])),
                (left, top, right, bottom), (x, y),
                min(advance, named.width * size) if named else advance,
                size, font.name, bold, italic, font.fixed_pitch, font.mathematical, name, code, *place,
            ))  # fmt: skip
        return glyphs


class Word(Placed, Struct, frozen=True, eq=False, gc=False):
    """A run of characters between two breaks, with its place and type. It equals only itself."""

    text: str
    box: Box  # around its ink, on the displayed page
    body: Box  # as long as the ink, and as high as a line of its type whatever its letters
    size: float
    bold: bool = False
    turn: int = 0  # degrees clockwise from upright, a multiple of 90
    fixed_pitch: bool = False
    italic: bool = False
    watermark: bool = False  # it runs across other text; its body is where it would lie if level
    mathematical: bool = False  # one of its glyphs is in a font for mathematics
    mixed: bool = False  # its glyphs differ in font, weight or slope
    page_glyphs: PageGlyphs | None = None
    numbers: tuple[int, ...] = ()  # by which `page_glyphs` knows it: two, with a drop capital
    line: int = 0  # on a scan, the number of its line of prose: gaps alone do not show the gutters

    @property
    def glyphs(self) -> tuple[Glyph, ...]:
        """In the order of PDFium's text page; made at each call. A word from OCR has none."""
        if self.page_glyphs is None:
            return ()
        return tuple([glyph for number in self.numbers for glyph in self.page_glyphs.of(number)])
