"""A word: its letters, its place, its type and the glyphs that draw it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import Struct

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, Placed
from layoutcli.pages.frame import as_boxes
from layoutcli.text.fonts import Font
from layoutcli.text.glyphs import Glyphs, groups_of, starts_of
from layoutcli.text.scripts import cleaned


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
    """A page's characters as they were read. They become `Glyph`s when a word first asks."""

    read: Glyphs
    fonts: list[Font]
    text_objects: Array  # the rows of the page's objects that are text
    first_object: int  # the number of the first of them: annotations' follow the page's own

    def moved(self, place: Callable[[Sequence[Box]], Floats]) -> "PageGlyphs":
        ink = place(as_boxes(self.read.ink))
        origin = place(as_boxes(np.tile(self.read.origin, 2)))[:, :2]
        return replace(self, read=replace(self.read, ink=ink, origin=origin))

    @cached_property
    def _columns(self) -> tuple[list[int], list[tuple]]:  # type: ignore[type-arg]
        """For each character the number of its glyph, and for each glyph its values."""
        read, begins = self.read, ~self.read.goes_on()[1:]
        starts, letters = starts_of(begins), read.text.tolist()
        ends = [*starts[1:].tolist(), len(read)]
        texts = ["".join(letters[a:b]) for a, b in zip(starts.tolist(), ends, strict=True)]
        text_objects = self.first_object + self.text_objects.searchsorted(read.row)
        columns = (read.origin, read.advance, read.size, read.font, read.bold, read.italic,
                   read.named, text_objects, read.index)  # fmt: skip
        values = (column[starts].tolist() for column in columns)
        rows = zip(texts, as_boxes(read.ink[starts]), *values, strict=True)
        return groups_of(begins).tolist(), list(rows)

    def _glyph(self, number: int) -> Glyph:
        _, rows = self._columns
        text, box, (x, y), advance, size, font_number, bold, italic, named, *place = rows[number]
        font = self.fonts[font_number]
        name, code = (named.name, named.code) if named else ("", None)
        advance = min(advance, named.width * size) if named else advance
        return Glyph(
            cleaned(text), box, (x, y), advance, size, font.name, bold, italic,
            font.fixed_pitch, font.mathematical, name, code, *place,
        )  # fmt: skip

    def of(self, word_numbers: Sequence[int]) -> tuple[Glyph, ...]:
        numbers, _ = self._columns
        rows = [row for word in word_numbers for row in self._rows_by_word[word]]
        return tuple(map(self._glyph, dict.fromkeys(numbers[row] for row in rows)))

    @cached_property
    def _rows_by_word(self) -> dict[int, list[int]]:
        rows: dict[int, list[int]] = {}
        for row, word in enumerate(self.read.word.tolist()):
            rows.setdefault(word, []).append(row)
        return rows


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

    @property
    def glyphs(self) -> tuple[Glyph, ...]:
        """In the order of PDFium's text page; made at each call. A word from OCR has none."""
        return self.page_glyphs.of(self.numbers) if self.page_glyphs else ()
