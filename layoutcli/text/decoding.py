"""Corrects characters by their glyphs' names, where a font's Unicode map is missing or wrong.

PDFium tells neither a glyph's code nor its name. So it is given every code of the font to read,
and a character of the page is the code that reads the same and has ink of the same size.
"""

import ctypes
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array
from layoutcli.pages.dictionaries import (
    Dictionaries,
    PdfObject,
    entry,
    members,
    resources_of,
    text_of,
)
from layoutcli.text.encodings import names_by_code, program_of, widths_by_code
from layoutcli.text.fonts import Font, program_in, without_subset
from layoutcli.text.glyph_names import text_of_name
from layoutcli.text.glyphs import WRITING, Glyphs

STEP = 0.1  # ems between the codes that PDFium is given: it guesses no space in so little room
SAME_WIDTH = 0.03  # ems
# Characters that give no reason to doubt their font: letters, digits and common punctuation.
ORDINARY = re.compile("[!-~¡-ýÿ-ɏͰ-῿‐-›€™ⅰ-ⅿ−■-◿\u2e80-\ud7afﬀ-ﬆ\ufb1d-\uffef]")
MEANINGLESS = re.compile("[\x00-\x20\x7f-\xa0\ue000-\uf8ff\ufffd-\uffff]")
OTHER_SCRIPT = re.compile("[Ѐ-῿\u2e80-\ud7af]")


@dataclass(frozen=True)
class _Reading:
    """What PDFium makes of one code. Lengths are in ems."""

    text: str
    ink: tuple[float, float]  # width and height
    room: float  # its advance, or its ink if that reaches further


@dataclass(frozen=True)
class NamedGlyph:
    code: int
    name: str
    text: str  # what the name says, or empty if PDFium's reading stands
    ink: tuple[float, float]
    width: float


NamedGlyphs = dict[str, list[NamedGlyph]]  # of one font, by the first character that PDFium reads
_FONTS_READ: WeakKeyDictionary[Dictionaries, dict[object, NamedGlyphs]] = WeakKeyDictionary()


def _readings(font: Font, codes: Sequence[int]) -> dict[int, _Reading]:
    """From a page of its own, on which each code is shown once."""
    count, readings = len(codes), dict[int, _Reading]()
    with closing(pdfium.PdfDocument.new()) as document:
        page = document.new_page(1, 1)
        shown = raw.FPDFPageObj_CreateTextObj(document, ctypes.cast(font.address, raw.FPDF_FONT), 1)
        raw.FPDFText_SetCharcodes(shown, (ctypes.c_uint32 * count)(*codes), count)
        places = (ctypes.c_float * (count - 1))(*(STEP * at for at in range(1, count)))
        raw.FPDFText_SetPositions(shown, places, count - 1)
        raw.FPDFPage_InsertObject(page, shown)
        text_page, x, y = page.get_textpage(), ctypes.c_double(), ctypes.c_double()
        for index in range(text_page.count_chars()):
            if raw.FPDFText_IsGenerated(text_page, index):
                continue
            raw.FPDFText_GetCharOrigin(text_page, index, x, y)
            code = codes[min(max(0, round(x.value / STEP)), count - 1)]
            text = chr(min(raw.FPDFText_GetUnicode(text_page, index), 0x10FFFF))
            left, bottom, right, top = text_page.get_charbox(index)
            _, _, end, _ = text_page.get_charbox(index, loose=True)
            before = readings[code].text if code in readings else ""
            readings[code] = _Reading(before + text, (right - left, top - bottom), end - x.value)
    return readings


def _folded(text: str) -> str:
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFKC", whole).casefold()


def _correction(name: str, reading: str, font: Font) -> str:
    """What the name says, if it is to be believed rather than PDFium's reading."""
    named = text_of_name(name)
    if not named or named == reading:
        return ""
    if MEANINGLESS.search(reading):
        return named
    if _folded(named) == _folded(reading) or OTHER_SCRIPT.search(reading):
        return ""
    # Programs that make subsets give any glyph the name of a Latin letter, but never `theta`.
    return named if font.mathematical or max(named) > "ÿ" else ""


def _read_names(font: Font, dictionary: PdfObject) -> NamedGlyphs:
    names, widths, glyphs = names_by_code(dictionary), widths_by_code(dictionary), defaultdict(list)
    codes = sorted(names.keys() | {code for code, width in widths.items() if width > 0})
    for code, reading in _readings(font, codes).items() if names else ():
        name = names.get(code, "")
        text = _correction(name, reading.text, font)
        glyphs[reading.text[0]].append(
            NamedGlyph(code, name, text, reading.ink, widths.get(code, reading.room))
        )
    return dict(glyphs)


def _agreement(font: Font, dictionary: PdfObject) -> float:
    """The share of the dictionary's widths that are this font's."""
    widths = {code: width for code, width in widths_by_code(dictionary).items() if width > 0}
    readings = _readings(font, list(widths)) if widths else {}
    alike = sum(abs(each.room - widths[code]) < SAME_WIDTH for code, each in readings.items())
    return alike / (len(widths) or 1)


def _dictionary_of(font: Font, namesakes: list[PdfObject]) -> PdfObject:
    """PDFium does not say which it is, and subsets of one font share its name."""
    if len(namesakes) > 1:
        program = program_in(font.address) if font.embedded else b""
        namesakes = [each for each in namesakes if program_of(each) == program] or namesakes
    if len(namesakes) > 1:
        return max(namesakes, key=lambda each: _agreement(font, each))
    return namesakes[0]


def _fonts_by_name(page: PdfObject) -> dict[str, list[PdfObject]]:
    fonts, seen = defaultdict(list), set()
    for resources in resources_of(page):
        for font in members(entry(resources, "/Font")):
            if entry(font, "/Subtype") is None or (font.is_indirect and font.objgen in seen):
                continue
            seen.add(font.objgen)
            fonts[without_subset(text_of(entry(font, "/BaseFont")))].append(font)
    return fonts


def _doubtful(glyphs: Glyphs, fonts: list[Font]) -> Iterator[int]:
    """The numbers of the fonts whose names are worth reading."""
    is_odd = glyphs.is_unmapped.copy()
    for code in set(glyphs.code[~glyphs.within(ord("!"), ord("~"))].tolist()):
        if not ORDINARY.match(chr(code)):
            is_odd |= glyphs.code == code
    odd = set(glyphs.font[is_odd].tolist())
    return (number for number, font in enumerate(fonts) if font.mathematical or number in odd)


def _name_glyphs(glyphs: Glyphs, rows: Array, named: NamedGlyphs) -> None:
    """These rows are of one font, and each is the first character of its glyph."""
    left, top, right, bottom = (glyphs.upright_ink()[rows] / glyphs.size[rows, None]).T
    for row, width, height in zip(rows.tolist(), right - left, bottom - top, strict=True):
        if not (alike := named.get(glyphs.text[row])):
            continue
        glyph = min(alike, key=lambda each: abs(each.ink[0] - width) + abs(each.ink[1] - height))
        glyphs.named[row] = glyph
        if glyph.text:
            glyphs.text[row], glyphs.code[row] = glyph.text, ord(glyph.text[0])
        if text_of_name(glyph.name):
            glyphs.is_unmapped[row] = False


def decode(glyphs: Glyphs, fonts: list[Font], file: Dictionaries, page_index: int) -> Array:
    """Names and corrects the glyphs of the doubtful fonts. Returns which rows are left over."""
    doubtful = list(_doubtful(glyphs, fonts))
    if not doubtful:
        return np.zeros(len(glyphs), bool)
    by_name, read = _fonts_by_name(file.page(page_index)), _FONTS_READ.setdefault(file, {})
    goes_on, before = glyphs.goes_on(), glyphs.text.copy()
    for number in doubtful:
        font = fonts[number]
        if not (namesakes := by_name.get(font.name)):
            continue
        dictionary = _dictionary_of(font, namesakes)
        key = dictionary.objgen if dictionary.is_indirect else (page_index, number)
        if key not in read:
            read[key] = _read_names(font, dictionary)
        is_own = (glyphs.font == number) & ~goes_on & ~glyphs.is_stand_in
        _name_glyphs(glyphs, np.flatnonzero(is_own), read[key])
    glyphs.writing = WRITING.take(glyphs.code, mode="clip")
    # A corrected glyph has all its characters in its first row.
    first = np.maximum.accumulate(np.where(goes_on, 0, np.arange(len(glyphs))))
    return np.asarray(goes_on & (glyphs.text != before)[first])
