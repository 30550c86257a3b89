"""A font's glyphs, each with its code, its name and the characters that the name stands for.

PDFium tells neither a glyph's code nor its name. So the names come from the file, and PDFium is
given every code of the font to read: a character of the page is then the code that reads the same.
"""

import ctypes
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.pages.dictionaries import (
    PdfObject,
    data_of,
    entry,
    members,
    number_of,
    resources_of,
    text_of,
)
from layoutcli.pages.font_cache import new_text_object
from layoutcli.pages.pdf import PdfPage
from layoutcli.pages.text_page import TextPage
from layoutcli.text.fonts import Font, program_in, without_subset
from layoutcli.text.glyph_names import text_of_name
from layoutcli.text.scripts import UNKNOWN
from layoutcli.text.symbol_fonts import TEX_ITALIC, TEX_SYMBOLS, true_codes

CODES = 256  # of a simple font
STEP = 0.1  # ems between the codes that PDFium is given: it guesses no space in so little room
SAME_WIDTH = 0.03  # ems
DASH_HEIGHT = 0.1  # ems
PHIS = frozenset("ϕφ")  # two letters to a mathematician, and one to NFKC
CFF_VERSION = b"\1\0"
MEANINGLESS = re.compile("[\x00-\x20\x7f-\xa0\ue000-\uf8ff\ufffd-\uffff]")
OTHER_SCRIPT = re.compile("[Ѐ-῿\u2e80-\ud7af]")
_TYPE_1_ENTRY = re.compile(rb"dup\s+(\d+)\s*/([^\s/]+)\s+put")
_WORD = re.compile("[a-z]{4,}")  # as TeX's symbols are named
# Advent's typesetting system, which many journals use, names a symbol by its code in TeX's fonts.
_ADVENT_CODE = re.compile(r"C(\d+)")
_ADVENT_LAYOUTS = {"AdvP4C4E74": TEX_SYMBOLS, "AdvP4C4E51": TEX_ITALIC}
_ADVENT_SIGNS = {"eth", "Thorn", "thorn", "onequarter", "C138"}  # they are ( ) + = ]


@dataclass(frozen=True)
class _Reading:
    """What PDFium makes of one code. Lengths are in ems."""

    text: str
    ink: tuple[float, float]  # width and height
    room: float  # its advance, or its ink if that reaches further
    is_unmapped: bool


@dataclass(frozen=True)
class NamedGlyph:
    code: int
    name: str
    text: str  # what the name says, or empty if PDFium's reading stands
    is_known: bool  # the name says something
    ink: tuple[float, float]  # width and height, in ems
    width: float


@dataclass(frozen=True)
class Encoding:
    glyphs: dict[str, list[NamedGlyph]]  # by the first character that PDFium reads
    is_composite: bool = False  # its codes are the numbers of its glyphs, which have no names


_ENCODINGS: WeakKeyDictionary[Font, Encoding] = WeakKeyDictionary()


def _names_in_cff(program: bytes) -> dict[int, str]:
    import freetype  # few files need it

    try:
        face = freetype.Face(io.BytesIO(program))
        face.select_charmap(freetype.FT_ENCODING_ADOBE_CUSTOM)
        glyphs = {code: face.get_char_index(code) for code in range(CODES)}
        return {
            code: face.get_glyph_name(at).decode("latin-1") for code, at in glyphs.items() if at
        }
    except freetype.FT_Exception:  # damaged, or of a standard encoding
        return {}


def _built_in_names(program: bytes) -> dict[int, str]:
    """A Type 1 or CFF program's own encoding, unless it is a standard one."""
    if program.startswith(CFF_VERSION):
        return _names_in_cff(program)
    header, _, _ = program.partition(b"eexec")
    return {int(code): name.decode("latin-1") for code, name in _TYPE_1_ENTRY.findall(header)}


def _differences(dictionary: PdfObject) -> dict[int, str]:
    names, code = {}, 0
    for item in members(entry(dictionary, "/Encoding", "/Differences")):
        if isinstance(item, int):
            code = item
        else:
            names[code] = text_of(item)
            code += 1
    return names


def _widths(dictionary: PdfObject) -> dict[int, float]:
    """Of a simple font, in ems, by code. A subset gives the glyphs that it lacks no width."""
    matrix = members(entry(dictionary, "/FontMatrix"))
    scale = abs(number_of(matrix[0])) if matrix else 0.001
    first = int(number_of(entry(dictionary, "/FirstChar")))
    widths = enumerate(map(number_of, members(entry(dictionary, "/Widths"))), first)
    return {code: width * scale for code, width in widths if width > 0 and 0 <= code < CODES}


def _names(font: Font, dictionary: PdfObject, used: Iterable[int]) -> dict[int, str]:
    """By code. A standard encoding is left out: any glyph may stand in its places."""
    encoding, names = entry(dictionary, "/Encoding"), _differences(dictionary)
    has_base = text_of(encoding) or text_of(entry(encoding, "/BaseEncoding"))
    if font.embedded and not has_base and not (names and names.keys() >= set(used)):
        names = _built_in_names(program_in(font.address)) | names
    return {code: name for code, name in names.items() if 0 <= code < CODES and name != ".notdef"}


def _readings(
    document: pdfium.PdfDocument, font: Font, codes: Sequence[int]
) -> dict[int, _Reading]:
    """What PDFium reads for each code, from a scratch page that shows each once."""
    if not (count := len(codes)):
        return {}
    with closing(pdfium.PdfDocument.new()) as scratch:
        page, shown = scratch.new_page(1, 1), new_text_object(document, font.address)
        raw.FPDFText_SetCharcodes(shown, (ctypes.c_uint32 * count)(*codes), count)
        places = (ctypes.c_float * (count - 1))(*(STEP * at for at in range(1, count)))
        raw.FPDFText_SetPositions(shown, places, count - 1)
        raw.FPDFPage_InsertObject(page, shown)
        with TextPage(page) as text:
            letters = text.codes()
            index = np.flatnonzero(~text.are_generated(np.arange(len(letters))))
            starts, ink = text.origins(index)[:, 0], text.ink_boxes(index)
            rooms = text.loose_boxes(index)[:, 2] - starts
            unmapped = text.are_unmapped(index)
    readings = dict[int, _Reading]()
    positions = np.rint(starts / STEP).clip(0, count - 1).astype(int)
    columns = (
        each.tolist()
        for each in (positions, letters[index], ink[:, 2:] - ink[:, :2], rooms, unmapped)
    )
    for at, letter, (width, height), room, is_unmapped in zip(*columns, strict=True):
        before = readings[codes[at]].text if codes[at] in readings else ""
        readings[codes[at]] = _Reading(before + chr(letter), (width, height), room, is_unmapped)
    return readings


def _folded(text: str) -> str:
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFKC", whole).casefold()


def _correction(named: str, reading: str, is_mathematical: bool) -> str:
    """What a glyph's name says, if that is to be believed rather than PDFium's reading."""
    if not named or named == reading:
        return ""
    if MEANINGLESS.search(reading) or (is_mathematical and named in PHIS):
        return named
    if _folded(named) == _folded(reading) or OTHER_SCRIPT.search(reading):
        return ""
    # Programs that make subsets give any glyph the name of a Latin letter, but never `theta`.
    return named if is_mathematical or max(named) > "ÿ" else ""


def _tex_layout(font: Font, names: dict[int, str], readings: dict[int, _Reading]) -> dict[int, str]:
    """What the glyphs of one of Advent's mathematical fonts are, by their codes in TeX."""
    if not font.is_advent or {each.text for each in readings.values()} >= set("aet"):  # for text
        return {}
    dashes = {names.get(code) for code, each in readings.items() if each.ink[1] < DASH_HEIGHT}
    has_signs = _ADVENT_SIGNS & set(names.values()) or "C0" in dashes
    return _ADVENT_LAYOUTS.get(font.name, TEX_SYMBOLS if has_signs else {})


def _meanings(font: Font, names: dict[int, str], readings: dict[int, _Reading]) -> dict[int, str]:
    """What each code stands for, by its glyph's name or its font's layout. Empty if unknown."""
    if by_code := true_codes(font.name):
        return {code: by_code.get(code, UNKNOWN) for code in readings}
    layout, meanings = _tex_layout(font, names, readings), {}
    for code, reading in readings.items():
        name = names.get(code, "")
        meaning = text_of_name(name, font)
        if not meaning and font.mathematical and reading.is_unmapped and _WORD.fullmatch(name):
            meaning = UNKNOWN  # it is some symbol, and not the letter that has its code
        if layout:
            numbered, letter = _ADVENT_CODE.fullmatch(name), (meaning or reading.text)[0]
            meaning = layout.get(int(numbered[1]) if numbered else ord(letter), meaning)
        meanings[code] = meaning
    return meanings


def _read_encoding(document: pdfium.PdfDocument, font: Font, dictionary: PdfObject) -> Encoding:
    if text_of(entry(dictionary, "/Subtype")) == "Type0":
        return Encoding({}, is_composite=True)
    widths = _widths(dictionary)
    names = _names(font, dictionary, widths)
    # A font may have one glyph at two codes, of which the file uses the one that has a width.
    used = {names.get(code) for code in widths}
    names = {code: name for code, name in names.items() if code in widths or name not in used}
    has_false_names = font.is_advent or bool(true_codes(font.name))
    if not names and not has_false_names:
        return Encoding({})
    # Under a standard encoding, a glyph that has no name here must not be taken for one that has.
    has_unnamed = has_false_names or entry(dictionary, "/Encoding", "/BaseEncoding") is not None
    readings = _readings(
        document, font, sorted(names.keys() | widths.keys() if has_unnamed else names)
    )
    is_mathematical = font.mathematical or bool(_tex_layout(font, names, readings))
    glyphs = defaultdict(list)
    for code, meaning in _meanings(font, names, readings).items():
        reading, name = readings[code], names.get(code, "")
        text, width = (
            _correction(meaning, reading.text, is_mathematical),
            widths.get(code, reading.room),
        )
        glyphs[reading.text[0]].append(
            NamedGlyph(code, name, text, bool(meaning), reading.ink, width)
        )
    return Encoding(dict(glyphs))


def _program_of(dictionary: PdfObject) -> bytes:
    descriptor = entry(dictionary, "/FontDescriptor")
    return b"".join(data_of(entry(descriptor, f"/FontFile{kind}")) for kind in ("", "2", "3"))


class Encodings:
    """Finds the encodings of a page's fonts. Each is read once for as long as its font is loaded."""

    def __init__(self, page: PdfPage) -> None:
        self._page, self._document = page, page.pdfium.pdf

    def of(self, font: Font) -> Encoding:
        if font not in _ENCODINGS:
            if (dictionary := self._dictionary(font)) is None:
                return Encoding({})
            _ENCODINGS[font] = _read_encoding(self._document, font, dictionary)
        return _ENCODINGS[font]

    @cached_property
    def _by_name(self) -> dict[str, list[PdfObject]]:
        fonts, seen = defaultdict(list), set()
        for resources in resources_of(self._page.dictionary()):
            for font in members(entry(resources, "/Font")):
                if entry(font, "/Subtype") is None or (font.is_indirect and font.objgen in seen):
                    continue
                seen.add(font.objgen)
                described = members(entry(font, "/DescendantFonts")) or [font]
                fonts[without_subset(text_of(entry(described[0], "/BaseFont")))].append(font)
        return fonts

    def _dictionary(self, font: Font) -> PdfObject:
        """PDFium does not say which it is, and subsets of one font share its name."""
        namesakes = self._by_name.get(font.name, [])
        if len(namesakes) > 1 and font.embedded:
            program = program_in(font.address)
            described = (
                (each, members(entry(each, "/DescendantFonts")) or [each]) for each in namesakes
            )
            namesakes = [
                each for each, own in described if _program_of(own[0]) == program
            ] or namesakes
        if len(namesakes) < 2:
            return next(iter(namesakes), None)
        readings = _readings(self._document, font, range(CODES))

        def agreement(dictionary: PdfObject) -> tuple[float, int]:
            """The share and the number of the dictionary's widths that are this font's."""
            widths = _widths(dictionary)
            shared = widths.keys() & readings.keys()
            alike = sum(abs(readings[code].room - widths[code]) < SAME_WIDTH for code in shared)
            return alike / (len(widths) or 1), alike

        return max(namesakes, key=agreement)
