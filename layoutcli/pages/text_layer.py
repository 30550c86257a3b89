"""Reads a PDF page's visible words, and judges what kind of text layer it has."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, share_inside
from layoutcli.pages.content import Content, Word
from layoutcli.pages.frame import Frame, as_boxes, turned
from layoutcli.pages.ink import Ink
from layoutcli.pages.scripts import CJK, RIGHT_TO_LEFT, cleaned, is_garbage, logical_word
from layoutcli.results import Notice

BREAKS = [ord(c) for c in " \t\r\n\xa0\u2002\u2003\u2007\u2009\u202f\u3000"]
BOLD = re.compile("bold|black|heavy|demi|cmbx|-medi", re.IGNORECASE)
LINE_END_HYPHEN = 2  # PDFium's code for it; the next line follows with no break
ASCENT, DESCENT = 0.75, 0.2  # of a line of type, in ems


def _fast(function: Any, result: Any, pointers: int) -> Callable[..., Any]:
    """The same C function taking plain addresses, so that it writes straight into an array."""
    prototype = ctypes.CFUNCTYPE(
        result, ctypes.c_void_p, ctypes.c_int, *[ctypes.c_void_p] * pointers
    )
    return prototype(ctypes.cast(function, ctypes.c_void_p).value or 0)


_unicode = _fast(raw.FPDFText_GetUnicode, ctypes.c_uint, 0)
_tight_box = _fast(raw.FPDFText_GetCharBox, ctypes.c_int, 4)
_origin = _fast(raw.FPDFText_GetCharOrigin, ctypes.c_int, 2)
_text_object = _fast(raw.FPDFText_GetTextObject, ctypes.c_void_p, 0)


@dataclass(frozen=True)
class _Type:
    """How a run of text is set."""

    size: float
    bold: bool
    turn: int
    invisible: bool
    absent_font: str | None  # the font's name, when the file does not embed it
    unmapped: bool  # the font does not say which characters its glyphs are


def _read_font(font: object) -> tuple[bool, str | None]:
    """Whether it is bold, and its name if the file does not embed it."""
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = buffer.value.decode("utf-8", "replace")
    return bool(BOLD.search(name)), None if raw.FPDFFont_GetIsEmbedded(font) else name


class _Characters:
    """The characters that lie on the visible page, and where each word starts among them."""

    def __init__(self, text_page: pdfium.PdfTextPage, frame: Frame) -> None:
        self._text_page, self._frame = text_page, frame
        self._handle = handle = ctypes.cast(text_page.raw, ctypes.c_void_p).value
        count = max(0, text_page.count_chars())
        codes = np.array([_unicode(handle, i) for i in range(count)], np.uint32).clip(max=0x10FFFF)
        indices = np.flatnonzero(~np.isin(codes, BREAKS))
        edges = np.zeros((len(indices), 4))
        for at, index in zip(range(edges.ctypes.data, 2**64, 32), indices.tolist(), strict=False):
            _tight_box(handle, index, at, at + 16, at + 8, at + 24)  # left, right, bottom, top
        boxes = frame.from_user(edges)
        centres = (boxes[:, :2] + boxes[:, 2:]) / 2
        on_page = ((centres >= 0) & (centres <= frame.size)).all(axis=1)
        self.indices, self.boxes, self.codes = (
            indices[on_page],
            boxes[on_page],
            codes[indices[on_page]],
        )
        self._types: dict[int | None, _Type] = {}
        self._fonts: dict[bytes, tuple[bool, str | None]] = {}

    def type_at(self, position: int) -> _Type:
        index = int(self.indices[position])
        key = _text_object(self._handle, index)
        if key not in self._types:
            self._types[key] = self._read_type(index)
        return self._types[key]

    def _read_type(self, index: int) -> _Type:
        text_page, matrix = self._text_page.raw, raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(text_page, index, matrix)
        a, b, c, d = matrix.a, matrix.b, matrix.c, matrix.d
        item = raw.FPDFText_GetTextObject(text_page, index)
        font = raw.FPDFTextObj_GetFont(item)
        if (address := bytes(font)) not in self._fonts:
            self._fonts[address] = _read_font(font)
        bold, absent_font = self._fonts[address]
        size = raw.FPDFText_GetFontSize(text_page, index)
        angle = math.degrees(math.atan2(b, a)) + 180 * (size < 0)
        return _Type(
            size=abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1),
            bold=bold,
            turn=round((self._frame.rotation - angle) / 90) % 4 * 90,
            invisible=raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
            absent_font=absent_font,
            unmapped=raw.FPDFText_HasUnicodeMapError(text_page, index) == 1,
        )

    def word_starts(self) -> Array:
        """At PDFium's spaces, and where the next character is far away with no space between."""
        low, high = self.boxes[:, :2], self.boxes[:, 2:]
        gap = np.maximum(low[1:] - high[:-1], low[:-1] - high[1:]).max(axis=1)
        breaks = np.diff(self.indices) > 1
        for position in np.flatnonzero(~breaks & (gap > 0.6 * self.type_at(0).size / 4)).tolist():
            size = max(self.type_at(position).size, *(high[position] - low[position]))
            breaks[position] = gap[position] > 1.05 * size
        # No word begins with a mark: Word sets a space before one, only to move the pen.
        for position in np.flatnonzero(breaks & (self.codes[1:] >= 0x300)).tolist():
            if unicodedata.combining(chr(self.codes[position + 1])):
                breaks[position] = gap[position] > self.type_at(position).size
        return np.concatenate([[0], np.flatnonzero(breaks) + 1])

    def origins(self, starts: Array) -> Floats:
        """Where the baseline of each of these characters begins, as empty boxes."""
        points = np.zeros((len(starts), 2))
        for at, index in zip(
            range(points.ctypes.data, 2**64, 16), self.indices[starts].tolist(), strict=False
        ):
            _origin(self._handle, index, at, at + 8)
        return self._frame.from_user(np.tile(points, 2))

    def loose_box(self, start: int, end: int) -> Floats:
        """For glyphs that draw nothing, and so have next to no tight box."""
        loose = [self._text_page.get_charbox(int(i), loose=True) for i in self.indices[start:end]]
        boxes = self._frame.from_user(loose)
        return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _bodies(boxes: Floats, origins: Floats, sizes: Floats, turns: Array) -> Floats:
    bodies = boxes.copy()
    for turn in set(turns.tolist()):
        these = turns == turn
        upright, baseline = (
            turned(boxes[these], (0, 0), -turn),
            turned(origins[these], (0, 0), -turn)[:, 1],
        )
        top, bottom = baseline - ASCENT * sizes[these], baseline + DESCENT * sizes[these]
        middle = (upright[:, 1] + upright[:, 3]) / 2
        on_line = (top - 0.1 * sizes[these] < middle) & (
            middle < bottom
        )  # not so in vertical writing
        upright[on_line, 1], upright[on_line, 3] = top[on_line], bottom[on_line]
        bodies[these] = turned(upright, (0, 0), turn)
    return bodies


def read_text_layer(
    page: pdfium.PdfPage, frame: Frame, ink: Ink, images: tuple[Box, ...]
) -> Content:
    with closing(page.get_textpage()) as text_page:
        characters = _Characters(text_page, frame)
        if not len(characters.codes):
            return Content(images=images)
        starts = characters.word_starts()
        spans = list(
            zip(starts.tolist(), [*starts[1:].tolist(), len(characters.codes)], strict=True)
        )
        types = [characters.type_at(start) for start, _ in spans]
        low, high = characters.boxes[:, :2], characters.boxes[:, 2:]
        boxes = np.hstack([np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts)])
        letters = "".join(map(chr, characters.codes.tolist()))
        texts = [letters[start:end] for start, end in spans]
        # Without its font, such text draws as blank or in whatever typeface this machine has.
        absent = [
            bool(t.absent_font and not t.invisible and CJK.search(s))
            for t, s in zip(types, texts, strict=True)
        ]
        for index in np.flatnonzero(
            absent | ((boxes[:, 2:] - boxes[:, :2]).min(axis=1) < 0.02)
        ).tolist():
            boxes[index] = characters.loose_box(*spans[index])
        origins = characters.origins(starts)

    turns, sizes = np.array([t.turn for t in types]), np.array([t.size for t in types])
    # A Type 3 font's nominal size can be anything: the ink knows better.
    thickness = np.where(turns % 180, boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1])
    sizes = np.where(thickness > 3.5 * sizes, thickness, sizes).clip(min=0.01)
    bodies, drawn = as_boxes(_bodies(boxes, origins, sizes, turns)), ink.shows(boxes).tolist()
    kept, words = [], []
    for index, (text, box, kind) in enumerate(
        zip(texts, as_boxes(frame.clipped(boxes)), types, strict=True)
    ):
        if kind.invisible:  # only an OCR layer's words stand for something that can be seen
            visible = drawn[index] and any(share_inside(box, image) > 0.5 for image in images)
        else:
            visible = drawn[index] or absent[index]
        if not visible:
            continue
        if text[-1] == chr(LINE_END_HYPHEN) and len(text) > 1:
            text = text[:-1] + "-"
        if RIGHT_TO_LEFT.search(text):
            along = turned(characters.boxes[slice(*spans[index])], (0, 0), -kind.turn)
            text = logical_word(text, along[:, 0].tolist(), along[:, 2].tolist())
        if text := cleaned(text):
            kept.append(kind)
            words.append(Word(text, box, bodies[index], float(sizes[index]), kind.bold, kind.turn))

    fonts = sorted(
        {t.absent_font or "" for t, lacking in zip(types, absent, strict=True) if lacking}
    )
    warnings = tuple(
        Notice("missing_font", f"the font {font} is not embedded: its text may be drawn blank")
        for font in fonts
    )
    if not words:
        return Content(images=images, warnings=warnings)
    if is_garbage(
        [word.text for word in words], sum(kind.unmapped for kind in kept) > len(kept) / 2
    ):
        return Content((), "unreadable", images, warnings)
    layer = "ocr" if sum(kind.invisible for kind in kept) > len(kept) / 2 else "native"
    return Content(tuple(words), layer, images, warnings)
