"""Corrects the characters of fonts whose Unicode map is missing or wrong."""

import re
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from layoutcli.arrays import Array
from layoutcli.pages.pdf import PdfPage
from layoutcli.text.encodings import MEANINGLESS, Encoding, Encodings
from layoutcli.text.fonts import Font, family_of
from layoutcli.text.glyphs import WRITING, Glyphs
from layoutcli.text.scripts import UNKNOWN
from layoutcli.text.symbol_fonts import PRIVATE_PAGE, TEX_LIGATURES, Symbols, symbols_of

# Characters that give no reason to doubt their font: letters, digits and common signs.
COMMON = re.compile("[!-~¡-ɏʰ-˿Ͱ-῿‐-›€™ⅰ-ⅿ←-↕∀-⋿■-◿\u2e80-\ud7afﬀ-ﬆ\ufb1d-\uffef]")
WINDOWS_1252 = bytes(range(256)).decode("cp1252", "replace")
NO_INK = 0.005  # ems
PROSE = 0.6  # share of a text font's glyphs that are small letters, and that follow its own
CONTROL_SHARE = 0.05  # of a font's codes: with more they are glyph numbers, and not Unicode


def _replace(glyphs: Glyphs, rows: Array, texts: Mapping[int, str]) -> None:
    """Gives those of these rows whose codes are in the table their text."""
    for row, code in zip(rows.tolist(), glyphs.code[rows].tolist(), strict=True):
        if text := texts.get(code):
            glyphs.text[row], glyphs.code[row], glyphs.is_unmapped[row] = text, ord(text), False


def _by_name(glyphs: Glyphs, rows: Array, encoding: Encoding) -> None:
    """Of several glyphs that PDFium reads alike, each row is the one whose ink has its size."""
    ink = glyphs.upright_ink()[rows]
    sides = ((ink[:, 2:] - ink[:, :2]) / glyphs.size[rows, None]).tolist()
    for row, letter, (width, height) in zip(rows.tolist(), glyphs.text[rows], sides, strict=True):
        if not (alike := encoding.glyphs.get(letter)):
            continue
        glyph = alike[0]
        if len(alike) > 1:
            glyph = min(
                alike, key=lambda each: abs(each.ink[0] - width) + abs(each.ink[1] - height)
            )
        glyphs.named[row] = glyph
        if glyph.text:
            glyphs.text[row], glyphs.code[row] = glyph.text, ord(glyph.text[0])
        if glyph.is_known:
            glyphs.is_unmapped[row] = False


def _by_symbol_code(glyphs: Glyphs, rows: Array, symbols: Symbols) -> None:
    """A symbol font has no Latin letters, so what reads as one is a code."""
    has_no_name = np.array([not (glyph and glyph.is_known) for glyph in glyphs.named[rows]], bool)
    true_ones = {*symbols.by_code.values(), *"·µ", UNKNOWN}
    false = {
        ord(letter): text
        for code, text in symbols.by_code.items()
        for letter in (chr(code), WINDOWS_1252[code])
        if letter not in true_ones
    }
    is_unmapped = glyphs.is_unmapped[rows]
    _replace(glyphs, rows[has_no_name & ~is_unmapped], false)
    _replace(glyphs, rows[has_no_name & is_unmapped], symbols.by_code)


def _by_glyph_number(glyphs: Glyphs, rows: Array, symbols: Symbols | None) -> None:
    """The unmapped rows of a composite font. Some files number their glyphs as Unicode does."""
    if symbols:
        _replace(glyphs, rows, symbols.by_glyph_number)
        rows = rows[glyphs.is_unmapped[rows]]
    codes = glyphs.code[rows]
    if symbols or (codes < ord(" ")).sum() > CONTROL_SHARE * len(rows):
        glyphs.text[rows], glyphs.code[rows] = UNKNOWN, ord(UNKNOWN)


def _is_prose(glyphs: Glyphs, rows: Array) -> bool:
    is_small = glyphs.within(ord("a"), ord("z"))[rows]
    return bool(is_small.mean() > PROSE and (np.diff(rows) == 1).sum() > PROSE * len(rows))


def _blank_to_spaces(glyphs: Glyphs, rows: Array) -> None:
    """An unknown glyph that draws nothing, among others that do, is a space."""
    _, top, _, bottom = glyphs.upright_ink()[rows].T
    is_blank = bottom - top < NO_INK * glyphs.size[rows]
    if not is_blank.all():
        blank = [row for row in rows[is_blank].tolist() if MEANINGLESS.match(glyphs.text[row])]
        glyphs.text[blank], glyphs.code[blank] = " ", ord(" ")


def _correct_font(
    glyphs: Glyphs, rows: Array, font: Font, is_odd: bool, encodings: Encodings
) -> None:
    """`rows` are all of the font's glyphs. `is_odd`: it has characters that are not `COMMON`."""
    symbols = symbols_of(font.name) or (symbols_of(family_of(font)) if is_odd else None)
    if symbols:
        _replace(
            glyphs, rows, {PRIVATE_PAGE + code: text for code, text in symbols.by_code.items()}
        )
    letters = "".join(set(glyphs.text[rows]))
    is_unknown = bool(MEANINGLESS.search(letters) or glyphs.is_unmapped[rows].any())
    is_suspect = (
        font.is_advent or bool(COMMON.sub("", letters)) or (font.mathematical and not symbols)
    )
    # Names cost the import of pikepdf, which most runs are spared.
    if is_unknown or (is_suspect and font.may_have_names):
        encoding = encodings.of(font)
        _by_name(glyphs, rows, encoding)
        _blank_to_spaces(glyphs, rows)
        unmapped = rows[glyphs.is_unmapped[rows] & (glyphs.code[rows] != ord(" "))]
        if encoding.is_composite:
            _by_glyph_number(glyphs, unmapped, symbols)
        elif not font.name and _is_prose(glyphs, rows):  # TeX's bitmap fonts
            _replace(glyphs, unmapped, TEX_LIGATURES)
    if symbols:
        _by_symbol_code(glyphs, rows, symbols)


def decode(glyphs: Glyphs, fonts: list[Font], page: PdfPage) -> Array:
    """Names and corrects the glyphs of doubtful fonts. Returns which rows are then left over."""
    is_odd = defaultdict(bool, dict.fromkeys(glyphs.font[glyphs.is_unmapped].tolist(), True))
    unusual = ~glyphs.within(ord("!"), ord("~"))
    for number, letter in set(
        zip(glyphs.font[unusual].tolist(), glyphs.text[unusual], strict=True)
    ):
        is_odd[number] |= not COMMON.match(letter)
    doubtful = [
        (number, font)
        for number, font in enumerate(fonts)
        if is_odd[number] or font.mathematical or font.is_advent or symbols_of(font.name)
    ]
    if not doubtful:
        return np.zeros(len(glyphs), bool)
    goes_on, before, encodings = glyphs.goes_on(), glyphs.text.copy(), Encodings(page)
    is_own = ~goes_on & ~glyphs.is_stand_in
    for number, font in doubtful:
        if len(rows := np.flatnonzero((glyphs.font == number) & is_own)):
            _correct_font(glyphs, rows, font, is_odd[number], encodings)
    glyphs.writing = WRITING.take(glyphs.code, mode="clip")
    # A corrected glyph has all its characters in its first row.
    later = np.flatnonzero(goes_on)
    first = np.maximum.accumulate(np.where(goes_on, 0, np.arange(len(glyphs))))[later]
    goes_on[later] = glyphs.text[first] != before[first]
    return goes_on
