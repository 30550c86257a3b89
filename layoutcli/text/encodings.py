"""The names that a font gives its glyphs, from its dictionary and from its program."""

import io
import re

from layoutcli.pages.dictionaries import PdfObject, data_of, entry, members, number_of, text_of

CODES = 256  # of a simple font
_TYPE_1_ENTRY = re.compile(rb"dup\s+(\d+)\s*/([^\s/]+)\s+put")
CFF_VERSION = b"\1\0"


def program_of(font: PdfObject) -> bytes:
    descriptor = entry(font, "/FontDescriptor")
    return b"".join(data_of(entry(descriptor, f"/FontFile{kind}")) for kind in ("", "2", "3"))


def _in_cff(program: bytes) -> dict[int, str]:
    from fontTools.cffLib import CFFFontSet

    fonts = CFFFontSet()
    try:
        fonts.decompile(io.BytesIO(program), None)
        encoding = fonts[0].Encoding
    except Exception:  # fontTools raises whatever a damaged program leads it into
        return {}
    return {} if isinstance(encoding, str) else dict(enumerate(encoding))


def _built_in(program: bytes) -> dict[int, str]:
    """A Type 1 or CFF program's own encoding, unless it is a standard one."""
    if program.startswith(CFF_VERSION):
        return _in_cff(program)
    header, _, _ = program.partition(b"eexec")
    return {int(code): name.decode("latin-1") for code, name in _TYPE_1_ENTRY.findall(header)}


def _differences(font: PdfObject) -> dict[int, str]:
    names, code = {}, 0
    for item in members(entry(font, "/Encoding", "/Differences")):
        if isinstance(item, int):
            code = item
        else:
            names[code] = text_of(item)
            code += 1
    return names


def names_by_code(font: PdfObject) -> dict[int, str]:
    """Of a simple font. A standard encoding is left out: any glyph may stand in its places."""
    encoding = entry(font, "/Encoding")
    has_base = text_of(encoding) or text_of(entry(encoding, "/BaseEncoding"))
    names = ({} if has_base else _built_in(program_of(font))) | _differences(font)
    return {code: name for code, name in names.items() if 0 <= code < CODES and name != ".notdef"}


def widths_by_code(font: PdfObject) -> dict[int, float]:
    """Of a simple font, in ems."""
    matrix = members(entry(font, "/FontMatrix"))
    scale = abs(number_of(matrix[0])) if matrix else 0.001
    first = int(number_of(entry(font, "/FirstChar")))
    widths = members(entry(font, "/Widths"))
    return {code: number_of(width) * scale for code, width in enumerate(widths, first)}
