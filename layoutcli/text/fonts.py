"""A font's name and style: bold, italic, of fixed pitch, for mathematics."""

import ctypes
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import pypdfium2.raw as raw

from layoutcli.pages.pdfium_calls import handle_at, handle_to, unchecked

BOLD = re.compile(
    r"bold|black|heavy|demi|-medi|(?:cm|sf|ec)(?:ss)?bx|cmb\d|[-,.](?:bd|bi?)\b|-W[6-9]", re.I
)
# TeX's fonts, such as CMR10, are among them: Ghostscript gives those the stems of bold ones.
NOT_BOLD = re.compile(r"regu|roman|book|light|medium|normal|^(?:cm|sf|ec|ms|eu)[a-z]{1,4}\d", re.I)
ITALIC = re.compile(r"ital|obli|slant|kursiv|(?:cm|sf|ec)(?:bx)?ti|(?-i:It)\b|[-,.]b?i\b", re.I)
# By name: CJK fonts and OCR layers also set the descriptor's fixed-pitch flag.
FIXED_PITCH = re.compile(
    "mono(?!type)|monl-|couri|cursor|consol|menlo|monaco|typewriter|(source|fira|cascadia) ?code|(cm|sf|tx)tt",
    re.IGNORECASE,
)
MATHEMATICAL = re.compile(
    r"math|^(?:cm|lm|ec|xy)(?:br)?(?:mib?|b?sy|ex)\d|^ms[abxy]m|^eu[fsre][mbx]\d|^(?:rsfs|stmary|wasy|lasy|bbm|bbold)"
    r"|^(?:dsrom|esint|mnsymbol|fdsymbol)|(?:tx|px)b?(?:mi|sy|ex)|^[rb]?mt2?b?(?:mi|sy|ex)|^mt-?extra|^euclid"
    r"|^symbol(?:mt|neu)?\b|^standardsym|yhcmex|esstix|opensymbol|^r[tp]xr",
    re.IGNORECASE,
)
SUBSET = re.compile(r"^(?:[A-Z]{6}\+)+")
SYMBOLIC_FLAG, ITALIC_FLAG, FORCE_BOLD_FLAG = 1 << 2, 1 << 6, 1 << 18  # of the font descriptor
BOLD_WEIGHT = 600
# PDFium works a weight out from /StemV, which many programs guess: only a clear one counts.
BOLD_STEM_WEIGHT = 680
TRUETYPE_TAGS = (b"\0\1\0\0", b"true")
SFNT_TAGS = (*TRUETYPE_TAGS, b"OTTO")
LONGEST_NAME = 256
CFF_HEAD = 1024  # bytes in which a CID-keyed program states its character collection

_name = unchecked(raw.FPDFFont_GetBaseFontName, ctypes.c_size_t)
_family = unchecked(raw.FPDFFont_GetFamilyName, ctypes.c_size_t)
_program = unchecked(raw.FPDFFont_GetFontData)
_is_embedded = unchecked(raw.FPDFFont_GetIsEmbedded)
_flags = unchecked(raw.FPDFFont_GetFlags)
_weight = unchecked(raw.FPDFFont_GetWeight)


@dataclass(frozen=True, eq=False)
class Font:
    address: int  # PDFium's, while the page is open
    name: str  # empty for a Type 3 font
    embedded: bool
    may_have_names: bool  # for its glyphs
    bold: bool
    italic: bool
    fixed_pitch: bool
    mathematical: bool

    @property
    def is_advent(self) -> bool:
        """Whether it may be a symbol font of Advent's typesetting system, whose names are false."""
        return self.name.startswith("AdvP") and self.name[len("AdvP") :][:1].isdigit()


def without_subset(name: str) -> str:
    """A font's name without the six letters and the plus sign that name a subset of it."""
    return SUBSET.sub("", name)


def program_in(address: int) -> bytes:
    font, length = handle_at(address), ctypes.c_size_t()
    _program(font, None, length, ctypes.byref(length))
    program = bytearray(length.value or 1)
    _program(font, handle_to(program), length, ctypes.byref(length))
    return bytes(program)


def _program_is_bold(program: bytes) -> bool | None:
    """By the embedded font's own tables, if it is TrueType or OpenType."""
    try:
        kind, count = struct.unpack_from(">4sH", program)
        if kind not in SFNT_TAGS:
            return None
        tables = dict(struct.unpack_from(">4s4xI", program, 12 + 16 * n) for n in range(count))
        if b"OS/2" in tables:
            (weight,) = struct.unpack_from(">4xH", program, tables[b"OS/2"])
            return bool(weight >= BOLD_WEIGHT)
        (mac_style,) = struct.unpack_from(">44xH", program, tables[b"head"])
        return bool(mac_style & 1)
    except (struct.error, KeyError):
        return None


def _may_have_names(program: bytes) -> bool:
    """A TrueType program seldom names its glyphs, and a CID-keyed one cannot."""
    return not program.startswith(TRUETYPE_TAGS) and b"AdobeIdentity" not in program[:CFF_HEAD]


@lru_cache(maxsize=512)
def _by_name(face: str) -> tuple[bool | None, bool, bool]:
    """Bold (None where the name does not tell), italic and fixed pitch."""
    bold = True if BOLD.search(face) else False if NOT_BOLD.search(face) else None
    return bold, bool(ITALIC.search(face)), bool(FIXED_PITCH.search(face))


def _name_of(address: int, getter: Callable[..., int]) -> str:
    buffer = bytearray(LONGEST_NAME)
    getter(handle_at(address), handle_to(buffer), ctypes.c_size_t(LONGEST_NAME))
    return without_subset(buffer.partition(b"\0")[0].decode("utf-8", "replace"))


def family_of(font: Font) -> str:
    """The name in its program, which may tell more than the file's `CIDFont+F3`."""
    return _name_of(font.address, _family) if font.embedded else ""


def read_font(address: int) -> Font:
    font, name = handle_at(address), _name_of(address, _name)
    embedded, flags = bool(_is_embedded(font)), max(0, _flags(font))
    bold, italic, fixed_pitch = _by_name(name.rpartition("+")[2])
    program = program_in(address) if embedded else b""
    if bold is None:
        bold = _program_is_bold(program)
    if bold is None:
        bold = bool(flags & FORCE_BOLD_FLAG) or _weight(font) >= BOLD_STEM_WEIGHT
    italic = italic or bool(flags & ITALIC_FLAG)
    may_have_names, mathematical = _may_have_names(program), bool(MATHEMATICAL.search(name))
    return Font(address, name, embedded, may_have_names, bold, italic, fixed_pitch, mathematical)


def lacks_letters(address: int) -> bool:
    """Whether it has other than Latin letters, and the file does not hold them."""
    font = handle_at(address)
    return not _is_embedded(font) and bool(_flags(font) & SYMBOLIC_FLAG)
