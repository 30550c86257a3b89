"""A file that parts its words by gaps gets real spaces, in its own fonts."""

import io
import struct
from pathlib import Path

import pytest
import reportlab
from fontTools.cffLib import CFFFontSet, FDArrayIndex, FDSelect, FontDict
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont
from pikepdf import Dictionary, Name

from layoutcli.tagging.font_programs import FAULTS, cff_with, true_type_with_glyph, type_1_with
from layoutcli.tagging.spaces import program_of
from tests.support.pages import written
from tests.support.tags import Tags, pixels, tagged

FONTS = Path(reportlab.__file__).parent / "fonts"
LETTERS = "abcde"
WORDS = ("abe", "dec", "bad")


def cff(has_cids=False):
    builder = FontBuilder(1000, isTTF=False)
    names = [".notdef", *(f"cid{n:05d}" if has_cids else c for n, c in enumerate(LETTERS, 1))]
    builder.setupGlyphOrder(names)
    glyphs = {}
    for number, name in enumerate(names):
        pen = T2CharStringPen(500 - 300, None)
        pen.moveTo((50, 0))
        pen.lineTo((450, 0))
        pen.lineTo((50 + 70 * number, 600))
        pen.closePath()
        glyphs[name] = pen.getCharString()
    builder.setupCFF("Made", {}, glyphs, {"nominalWidthX": 300})
    top = builder.font["CFF "].cff[0]
    if has_cids:
        font, top.FDArray, top.FDSelect = FontDict(), FDArrayIndex(), FDSelect(format=3)
        font.Private, top.FDSelect.gidArray = top.Private, [0] * len(names)
        top.FDArray.append(font)
        top.ROS = ("Adobe", "Identity", 0)
        del top.Private
    return builder.font["CFF "].compile(builder.font)


def type_1_parts():
    data, parts = (FONTS / "DarkGardenMK.pfb").read_bytes(), []
    while data[1] != 3:
        [size] = struct.unpack_from("<I", data, 2)
        parts.append(data[6 : 6 + size])
        data = data[6 + size :]
    return parts


def simple(subtype, **entries):
    widths = {"FirstChar": ord("a"), "LastChar": ord("e"), "Widths": [500] * len(LETTERS)}
    return Dictionary(
        Type=Name.Font, Subtype=Name(subtype), BaseFont=Name.Made, **widths, **entries
    )


def descriptor(**entries):
    return Dictionary(FontName=Name.Made, Flags=32, Ascent=700, Descent=-200, **entries)


def composite(pdf, subtype, codes, **entries):
    rows = "\n".join(f"<{code:04x}> <{ord(letter):04x}>" for letter, code in codes.items())
    cmap = f"1 begincodespacerange <0000> <ffff> endcodespacerange {len(codes)} beginbfchar\n{rows}\nendbfchar endcmap"
    glyphs = Dictionary(
        Subtype=Name(subtype), BaseFont=Name.Made, DW=600, FontDescriptor=descriptor(**entries)
    )
    font = Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=Name.Made, Encoding=Name("/Identity-H"),
                      DescendantFonts=[glyphs], ToUnicode=pdf.make_stream(cmap.encode()))  # fmt: skip
    return font, lambda word: "".join(f"{codes[letter]:04x}" for letter in word)


def font_of(kind, pdf):
    """The font, and what writes a word in its codes."""
    if kind == "CID CFF":
        program = pdf.make_stream(cff(has_cids=True), Subtype=Name.CIDFontType0C)
        return composite(
            pdf, "/CIDFontType0", {c: n for n, c in enumerate(LETTERS, 1)}, FontFile3=program
        )
    if kind == "CID TrueType":
        codes = {letter: TTFont(FONTS / "Vera.ttf").getGlyphID(letter) for letter in LETTERS}
        return composite(
            pdf,
            "/CIDFontType2",
            codes,
            FontFile2=pdf.make_stream((FONTS / "Vera.ttf").read_bytes()),
        )
    if kind == "Type 1":
        parts = type_1_parts()
        program = pdf.make_stream(
            b"".join(parts), **{f"Length{n}": len(p) for n, p in enumerate(parts, 1)}
        )
        font = simple(
            "/Type1", Encoding=Name.WinAnsiEncoding, FontDescriptor=descriptor(FontFile=program)
        )
    elif kind == "CFF":
        font = simple(
            "/Type1",
            FontDescriptor=descriptor(FontFile3=pdf.make_stream(cff(), Subtype=Name.Type1C)),
        )
    else:
        shape = pdf.make_stream(b"500 0 50 0 450 600 d1 50 0 400 600 re f")
        names = [each for letter in LETTERS for each in (ord(letter), Name(f"/{letter}"))]
        font = simple(
            "/Type3", FontMatrix=[0.001, 0, 0, 0.001, 0, 0], FontBBox=[0, 0, 500, 600],
            CharProcs={f"/{letter}": shape for letter in LETTERS}, Encoding=Dictionary(Differences=names),
        )  # fmt: skip
    return font, lambda word: word.encode().hex()


@pytest.mark.parametrize("kind", ["Type 1", "CFF", "Type 3", "CID CFF", "CID TrueType"])
def test_the_line_gets_spaces_and_stays_one_operation(kind):
    def write(pdf, page):
        page.Resources.Font.Made, coded = font_of(kind, pdf)
        shown = " -400 ".join(f"<{coded(word)}>" for word in WORDS)
        page.Contents = pdf.make_stream(f"BT /Made 12 Tf 60 600 Td [{shown}] TJ ET".encode())

    data = written("", write)
    result = tagged(data, [("text", (50, 85, 200, 105))]).data
    tags = Tags(result)
    assert tags.outline == [("P", " ".join(WORDS) + " ")]
    assert tags.pdf.pages[0].Contents.read_bytes().count(b"TJ") == 1
    assert pixels(result, 1.37) == pixels(data, 1.37) != pixels(written(""), 1.37)
    if "CFF" in kind:
        fonts = CFFFontSet()
        fonts.decompile(
            io.BytesIO(program_of(tags.pdf.pages[0].Resources.Font.Made).read_bytes()), None
        )
        glyphs = [fonts[0].CharStrings[name] for name in fonts[0].charset]
        assert [bool(glyph.calcBounds(None)) for glyph in glyphs] == [True] * 6 + [False]
        assert [glyph.width for glyph in glyphs] == [500] * 6 + [0]


def test_a_true_type_font_keeps_its_widths():
    before = TTFont(FONTS / "Vera.ttf")
    data, number = true_type_with_glyph((FONTS / "Vera.ttf").read_bytes())
    after = TTFont(io.BytesIO(data), checkChecksums=0)
    old, new = ([font["hmtx"][name] for name in font.getGlyphOrder()] for font in (before, after))
    assert new == [*old, (0, 0)]
    assert number == len(old)


def test_a_program_that_is_cut_short_raises_only_known_faults():
    changes = (
        (lambda data: cff_with("x", data), cff(has_cids=True)),
        (lambda data: type_1_with("x", data), type_1_parts()[1][:300]),
        (true_type_with_glyph, (FONTS / "Vera.ttf").read_bytes()[:400]),
    )
    for change, data in changes:
        for size in range(0, len(data) // 2, 3):
            with pytest.raises(FAULTS):
                change(data[:size])
