"""Adds a space of no width to a font, for files that part their words by gaps alone, as TeX does.

A space in another font would cut each line into words. PDFium then rounds their places otherwise,
and on about one page in six a letter moves by a third of a pixel.
"""

import re

import pikepdf
from pikepdf import Dictionary, Name

from layoutcli.pages.dictionaries import (
    PdfObject,
    data_of,
    entry,
    is_dictionary,
    members,
    number_of,
    text_of,
)
from layoutcli.tagging.font_programs import FAULTS, cff_with, true_type_with_glyph, type_1_with

# A program may have a `space` already, with a width. This is U+0020's other name in Adobe's list.
GLYPH = "spacehackarabic"
CODES, WORD_SPACE = 256, 32  # of a simple font; and the one that Tw widens
CFF_VERSION = b"\1\0"
_TYPE_1_CODE = re.compile(rb"dup\s+(\d+)\s*/([\w.]+)\s+put")


def program_of(font: PdfObject) -> PdfObject:
    """The stream of its embedded program, or None."""
    glyphs = next(iter(members(entry(font, "/DescendantFonts"))), font)
    found = (entry(glyphs, "/FontDescriptor", f"/FontFile{kind}") for kind in ("", "2", "3"))
    return next((each for each in found if isinstance(each, pikepdf.Stream)), None)


def _glyph_names(font: PdfObject) -> dict[int, Name]:
    """By code, as far as the font spells them out.

    A Type 1 program's own names are among them, since some readers ignore those beside an /Encoding.
    """
    names, code = dict[int, Name](), 0
    if entry(font, "/Encoding") is None:
        header, _, _ = data_of(program_of(font)).partition(b"eexec")
        names = {int(at): Name(f"/{name.decode()}") for at, name in _TYPE_1_CODE.findall(header)}
    for item in members(entry(font, "/Encoding", "/Differences")):
        if isinstance(item, Name):
            names[code] = item
        code = code + 1 if isinstance(item, Name) else int(number_of(item))
    return {code: name for code, name in names.items() if name != Name("/.notdef")}


def _free_code(widths: dict[int, PdfObject], names: dict[int, Name]) -> int:
    """One that has no width, or else a control code that has no name."""
    free = [code for code in range(1, CODES) if code not in names and code != WORD_SPACE]
    best = min(free, key=lambda code: (code in widths, bool(widths.get(code))))
    if not widths or (widths.get(best) and not (names and best < WORD_SPACE)):
        raise ValueError("no code is free")
    return best


class Spacer:
    """Changes the fonts of one file, each when it is first asked for its space."""

    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._codes: dict[tuple[int, int], bytes | None] = {}
        self._glyphs: dict[tuple[int, int], int] = {}  # by program, which fonts may share

    @property
    def has_changed_fonts(self) -> bool:
        return bool(self._glyphs) or any(self._codes.values())

    def code_in(self, font: PdfObject) -> bytes | None:
        """None for a font that cannot be given a space."""
        if font.objgen not in self._codes:
            is_composite = text_of(entry(font, "/Subtype")) == "Type0"
            try:
                code = self._add_cid(font) if is_composite else self._add_code(font)
            except (*FAULTS, OverflowError):
                code = None
            if code and (meanings := data_of(entry(font, "/ToUnicode"))):
                added = b"1 beginbfchar\n<%b> <0020>\nendbfchar\nendcmap" % code.hex().encode()
                font.ToUnicode = self._pdf.make_stream(meanings.replace(b"endcmap", added, 1))
            self._codes[font.objgen] = code
        return self._codes[font.objgen]

    def _add_glyph(self, program: PdfObject, is_true_type: bool) -> int:
        """Gives its CID or its number, which a Type 1 program has no use for."""
        if program.objgen not in self._glyphs:
            data, number = data_of(program), 0
            if is_true_type:
                data, number = true_type_with_glyph(data)
                program.Length1 = len(data)
            elif data.startswith(CFF_VERSION):
                data, number = cff_with(GLYPH, data)
            else:
                start, length = (
                    int(number_of(entry(program, key))) for key in ("/Length1", "/Length2")
                )
                encrypted = type_1_with(GLYPH, data[start : start + length])
                data, program.Length2 = (
                    data[:start] + encrypted + data[start + length :],
                    len(encrypted),
                )
            program.write(data)
            self._glyphs[program.objgen] = number
        return self._glyphs[program.objgen]

    def _add_name(self, font: PdfObject) -> Name:
        """Gives a simple font the glyph, unless it relies on the reader's fonts."""
        descriptor, program = entry(font, "/FontDescriptor"), program_of(font)
        if is_dictionary(entry(font, "/CharProcs")):
            font.CharProcs[f"/{GLYPH}"] = self._pdf.make_stream(b"0 0 0 0 0 0 d1")
        elif program is None:
            return Name.space
        else:
            self._add_glyph(program, is_true_type=False)
            if (listed := text_of(entry(descriptor, "/CharSet"))) and f"/{GLYPH}" not in listed:
                descriptor.CharSet = f"{listed}/{GLYPH}"
        return Name(f"/{GLYPH}")

    def _add_code(self, font: PdfObject) -> bytes | None:
        if text_of(entry(font, "/Subtype")) == "TrueType":  # it finds its glyphs by other means
            return None
        first, encoding = int(number_of(entry(font, "/FirstChar"))), entry(font, "/Encoding")
        names, widths = _glyph_names(font), dict(enumerate(members(entry(font, "/Widths")), first))
        code = _free_code(widths, names)
        names[code], widths[code] = self._add_name(font), 0
        differences = [each for pair in sorted(names.items()) for each in pair]
        base = entry(encoding, "/BaseEncoding") if is_dictionary(encoding) else encoding
        font.Encoding = Dictionary(Type=Name.Encoding, Differences=differences)
        if base is not None:
            font.Encoding.BaseEncoding = base
        missing = entry(font, "/FontDescriptor", "/MissingWidth") or 0
        font.FirstChar, font.LastChar = min(widths), max(widths)
        font.Widths = [widths.get(at, missing) for at in range(min(widths), max(widths) + 1)]
        return bytes([code])

    def _add_cid(self, font: PdfObject) -> bytes | None:
        [glyphs], program = members(entry(font, "/DescendantFonts")), program_of(font)
        is_plain = text_of(entry(font, "/Encoding")) == "Identity-H"
        if program is None or not is_plain or not data_of(entry(font, "/ToUnicode")):
            return None
        descriptor, numbers = glyphs.FontDescriptor, data_of(entry(glyphs, "/CIDToGIDMap"))
        cid = glyph = self._add_glyph(program, "/FontFile2" in descriptor)
        if is_mapped := numbers and "/FontFile2" in descriptor:
            cid = len(numbers) // 2
        code = cid.to_bytes(2)
        if is_mapped:
            glyphs.CIDToGIDMap = self._pdf.make_stream(numbers[: 2 * cid] + glyph.to_bytes(2))
        glyphs.W = [cid, [0], *members(entry(glyphs, "/W"))]
        if listed := data_of(entry(descriptor, "/CIDSet")):
            bits = bytearray(listed.ljust(cid // 8 + 1, b"\0"))
            bits[cid // 8] |= 0x80 >> cid % 8
            descriptor.CIDSet = self._pdf.make_stream(bytes(bits))
        return code
