"""A word: its letters, its place, its type and the glyphs that draw it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from msgspec import Struct

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, Placed
from layoutcli.pages.frame import as_boxes
from layoutcli.text.fonts import Font
from layoutcli.text.glyphs import Glyphs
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
    def _by_word(self) -> tuple[Array, Array, Array]:
        """The first and the end row of every glyph, sorted by the number of its word; and that."""
        starts = np.flatnonzero(~self.read.goes_on())
        ends = np.append(starts[1:], len(self.read))
        words = np.maximum.reduceat(self.read.word, starts)
        order = words.argsort(kind="stable")
        return starts[order], ends[order], words[order]

    def _glyph(self, row: int, end: int) -> Glyph:
        read = self.read
        font, named, size = self.fonts[read.font[row]], read.named[row], read.size.item(row)
        advance, (x, y) = read.advance.item(row), read.origin[row].tolist()
        return Glyph(
            text=cleaned(read.text[row] if end == row + 1 else "".join(read.text[row:end])),
            box=tuple(read.ink[row].tolist()),
            origin=(x, y),
            advance=min(advance, named.width * size) if named else advance,
            size=size,
            font=font.name,
            bold=read.bold.item(row),
            italic=read.italic.item(row),
            fixed_pitch=font.fixed_pitch,
            mathematical=font.mathematical,
            name=named.name if named else "",
            code=named.code if named else None,
            text_object=self._text_objects.item(row),
            index=read.index.item(row),
        )

    @cached_property
    def _text_objects(self) -> Array:
        return self.first_object + self.text_objects.searchsorted(self.read.row)

    def of(self, word_number: int) -> Iterator[Glyph]:
        starts, ends, words = self._by_word
        own = slice(*words.searchsorted((word_number, word_number + 1)).tolist())
        return map(self._glyph, starts[own].tolist(), ends[own].tolist())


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
        return tuple(glyph for number in self.numbers for glyph in self.page_glyphs.of(number))
