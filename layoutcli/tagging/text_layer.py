"""Invisible text, in a font of our own: a scan's words, and the spaces that a file leaves out."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import pikepdf
from pikepdf import Dictionary, Name

from layoutcli.geometry import Box
from layoutcli.pages.dictionaries import PdfObject
from layoutcli.pages.frame import Frame
from layoutcli.results.types import UnwrittenWord
from layoutcli.text.scripts import RIGHT_TO_LEFT

FONT, FONT_NAME = "/LayoutInvisible", "LayoutInvisible"  # among the resources, and in itself
EM, WIDTH, ASCENT, DESCENT = 1000, 500, 800, -200
PROGRAM = Path(__file__).with_name("invisible.ttf")  # its glyphs: .notdef, a space and a letter
SPACE = b"<0001>"  # it has no shape and no width, so that nothing moves where it is put in
BLANK = b"<0002>"  # a space that takes room
FIRST_LETTER = 3
SMALLEST = 0.01  # page units
CMAP_ROWS = 100  # in one section of a CMap, at most


def _to_unicode(meanings: Sequence[str]) -> bytes:
    """`meanings` are those of the codes from 1."""
    rows = [
        f"<{code:04x}> <{text.encode('utf-16-be').hex()}>" for code, text in enumerate(meanings, 1)
    ]
    sections = (rows[at : at + CMAP_ROWS] for at in range(0, len(rows), CMAP_ROWS))
    lines = [
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def",
        "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
        "1 begincodespacerange <0000> <ffff> endcodespacerange",
        *(line for some in sections for line in (f"{len(some)} beginbfchar", *some, "endbfchar")),
        "endcmap CMapName currentdict /CMap defineresource pop end end",
    ]
    return "\n".join(lines).encode()


class InvisibleFont:
    """Has a code for each character of these words."""

    def __init__(self, pdf: pikepdf.Pdf, words: Iterable[str]) -> None:
        letters = sorted(set("".join(words)))
        self._codes = {letter: code for code, letter in enumerate(letters, FIRST_LETTER)}
        program = PROGRAM.read_bytes()
        descriptor = Dictionary(
            Type=Name.FontDescriptor, FontName=Name("/" + FONT_NAME), Flags=4, ItalicAngle=0,
            FontBBox=[0, DESCENT, WIDTH, ASCENT], Ascent=ASCENT, Descent=DESCENT, CapHeight=ASCENT,
            StemV=80, FontFile2=pdf.make_stream(program, Length1=len(program)),
        )  # fmt: skip
        glyph_numbers = b"\0\0" + b"\0\1" + b"\0\2" * (1 + len(letters))
        glyphs = Dictionary(
            Type=Name.Font, Subtype=Name.CIDFontType2, BaseFont=descriptor.FontName,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
            FontDescriptor=pdf.make_indirect(descriptor), DW=WIDTH, W=[1, [0]],
            CIDToGIDMap=pdf.make_stream(glyph_numbers),
        )  # fmt: skip
        font = Dictionary(
            Type=Name.Font, Subtype=Name.Type0, BaseFont=descriptor.FontName,
            Encoding=Name("/Identity-H"), DescendantFonts=[pdf.make_indirect(glyphs)],
            ToUnicode=pdf.make_stream(_to_unicode([" ", " ", *letters])),
        )  # fmt: skip
        self._dictionary = pdf.make_indirect(font)

    def add_to(self, resources: PdfObject) -> bytes:
        """Gives its name there: a file that was tagged before has another such font."""
        if not isinstance(resources.get("/Font"), Dictionary):
            resources.Font = Dictionary()
        name = FONT
        while name in resources.Font and resources.Font[name].objgen != self._dictionary.objgen:
            name += "_"
        resources.Font[name] = self._dictionary
        return name.encode()

    def _shown(self, word: UnwrittenWord, frame: Frame, name: bytes) -> bytes:
        text, (x0, y0, x1, y1), size = word
        (x, y, _, _), (end_x, end_y, _, _) = frame.to_user([(x0, y0) * 2, (x1, y1) * 2]).tolist()
        angle, length = math.atan2(end_y - y, end_x - x), math.hypot(end_x - x, end_y - y)
        cos, sin, size = math.cos(angle), math.sin(angle), max(size, SMALLEST)
        stretch = 100 * max(length, SMALLEST) / (len(text) * size * WIDTH / EM)
        letters = text[::-1] if RIGHT_TO_LEFT.search(text) else text  # a PDF has them as they stand
        codes = "".join(f"{self._codes[letter]:04x}" for letter in letters).encode()
        return b"%b %.3f Tf %.2f Tz %.5f %.5f %.5f %.5f %.3f %.3f Tm <%b>Tj" % (
            name, size, stretch, cos, sin, -sin, cos, x, y, codes,
        )  # fmt: skip

    def layer(self, words: Sequence[UnwrittenWord], frame: Frame, resources: PdfObject) -> bytes:
        """Content that shows the words, each in one operation, and leaves the state as it was."""
        name = self.add_to(resources)
        return b"\n".join([b"q BT 3 Tr", *(self._shown(w, frame, name) for w in words), b"ET Q"])

    def stand_in(self, box: Box, frame: Frame, resources: PdfObject) -> bytes:
        """A blank as large as the box. Readers skip a figure without content, as one in a scan is."""
        left, bottom, right, top = frame.to_user([box])[0].tolist()
        across, up = (right - left) * EM / WIDTH, (top - bottom) * EM / (ASCENT - DESCENT)
        return b"q BT 3 Tr %b 1 Tf %.2f 0 0 %.2f %.2f %.2f Tm %bTj ET Q" % (
            self.add_to(resources), across, up, left, bottom - up * DESCENT / EM, BLANK,
        )  # fmt: skip
