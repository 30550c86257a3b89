"""A word's glyphs, and the characters that their names stand for."""

from contextlib import closing

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.psCharStrings import T2CharString
from pikepdf import Dictionary, Name
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import finish
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.stopwatch import Stopwatch
from tests.support import pages
from tests.support.page_parts import NEW, OLD, SEEN, in_a_form
from tests.support.pages import prepared, put, read, width, written
from tests.support.pdfs import drawn, edited

SEEN_IN_TIMES = put(70, 50, NEW, font="T")


def renamed(base, names, meanings=None, **entries):
    """An edit that gives the font /H these glyphs, from the code of `a` on."""

    def edit(pdf, page):
        font = pages.font(pdf, base, meanings, **entries)
        font.Encoding = Dictionary(Differences=[ord("a"), *(Name(f"/{name}") for name in names)])
        page.Resources.Font.H = font

    return edit


def test_a_glyph_knows_its_place_and_type():
    [word] = prepared(written(put(70, 100, "W", font="B") + put(79.44, 100, "ad"))).content.words
    assert [(glyph.text, glyph.font, glyph.bold, glyph.text_object) for glyph in word.glyphs] == [
        ("W", "Helvetica-Bold", True, 0), ("a", "Helvetica", False, 1), ("d", "Helvetica", False, 1),
    ]  # fmt: skip
    origins = [glyph.origin for glyph in word.glyphs]
    assert origins == [pytest.approx((x, 100), abs=0.01) for x in (70, 79.44, 79.44 + width("a"))]
    assert word.glyphs[1].advance == pytest.approx(width("a"), abs=0.01)
    assert word.mixed


def test_text_objects_are_counted_through_forms():
    page = written(SEEN + "/Form Do " + put(70, 300, "last"), in_a_form(put(70, 200, "inner")))
    *_, inner, last = prepared(page).content.words
    assert (inner.glyphs[0].text_object, last.glyphs[0].text_object) == (1, 2)


def test_an_accent_is_a_glyph_of_its_word():
    page = put(70, 100, "cafe") + put(70 + width("caf") + 1, 100, "´")
    [word] = prepared(written(page)).content.words
    assert (word.text, sorted(glyph.text for glyph in word.glyphs)) == ("café", [*"acef", "´"])


def test_a_name_overrules_a_false_unicode_map():
    edit = renamed("Symbol", ["theta", "summation"], {"a": "✓", "b": "X"})
    data = written(put(70, 100, "a b") + put(70, 200, "Heron", font="T"), edit)
    assert read(data) == "θ ∑ Heron"
    theta = prepared(data).content.words[0]
    assert [(glyph.name, glyph.code) for glyph in theta.glyphs] == [("theta", ord("a"))]
    assert theta.mathematical


@pytest.mark.parametrize(
    ("font", "names", "expected"),
    [("MathematicalPi-One", ["H11002", "H11349"], "− ≤"), ("CMEX10", ["summationdisplay", "parenleftBig"], "∑ ("),
     ("AdvP4C4E74", ["onequarter", "C0"], "= −"), ("AdvP4C4E51", ["colon", "C22"], ". μ"),
     ("TeX-matha10", ["a", "b"], "⊖ ⊗"), ("txsyc", ["nequal", "bbR"], "≠ ℝ"), ("CMMI10", ["phi", "phi1"], "ϕ φ"),
     ("Face", ["uni2212", "f_f_i"], "− ffi"), ("MyDingbats", ["a73", "a19"], "■ ✓")],
)  # fmt: skip
def test_publishers_names_are_understood(font, names, expected):
    edit = embedded(square_cff(dict(enumerate(names, ord("a")))), font, {"a": "\x01", "b": "\x02"})
    words = prepared(
        written(SEEN_IN_TIMES + put(70, 100, "a") + put(90, 100, "b"), edit)
    ).content.words
    assert " ".join(word.text for word in words[-2:]) == expected


def test_a_name_that_a_subset_made_up_does_not_overrule_the_map():
    assert (
        read(written(put(70, 100, "ab"), renamed("Face", ["x", "y"], {"a": "✓", "b": "ж"}))) == "✓ж"
    )


@pytest.mark.parametrize(
    ("font", "meaning", "expected"),
    [("SymbolMT", "\uf073", "σ"), ("SymbolMT", "m", "μ"), ("SymbolMT", "×", "×"), ("Wingdings", "\uf0a8", "☐"),
     ("Wingdings", "\uf0fe", "☑"), ("Wingdings", "§", "▪"), ("Wingdings 2", "\uf0a3", "☐"),
     ("Wingdings", "•", "•"), ("Wingdings3", "\x84", "►")],
)  # fmt: skip
def test_a_symbol_font_gives_its_symbols(font, meaning, expected):
    def edit(pdf, page):
        page.Resources.Font.H = pages.font(pdf, font, {"n": meaning})

    assert (
        prepared(written(SEEN_IN_TIMES + put(70, 100, "n"), edit)).content.words[-1].text
        == expected
    )


def embedded(program, base, meanings):
    """An edit that makes /H a font with this CFF program, and no encoding but the program's own."""

    def edit(pdf, page):
        descriptor = Dictionary(
            Type=Name.FontDescriptor, Flags=4, FontFile3=pdf.make_stream(program)
        )
        widths = {"FirstChar": 0, "LastChar": 98, "Widths": [600] * 99}
        page.Resources.Font.H = pages.font(pdf, base, meanings, FontDescriptor=descriptor, **widths)
        del page.Resources.Font.H["/Encoding"]

    return edit


def square_cff(names_by_code):
    """A CFF program whose glyphs are squares."""
    builder, names = FontBuilder(1000, isTTF=False), [".notdef", *names_by_code.values()]
    builder.setupGlyphOrder(names)
    square = [600, 50, 0, "rmoveto", 500, 500, -500, "hlineto", "endchar"]
    builder.setupCFF("Squares", {}, {name: T2CharString(program=square) for name in names}, {})
    table = builder.font["CFF "]
    table.cff[0].Encoding = [names_by_code.get(code, ".notdef") for code in range(256)]
    builder.font.recalcBBoxes = False
    return table.compile(builder.font)


def test_names_come_from_a_programs_own_encoding():
    edit = embedded(square_cff({97: "summationtext", 32: "parenleftBigg"}), "CMEX10", {"a": "X"})
    words = prepared(
        written(SEEN_IN_TIMES + put(70, 100, "a") + put(90, 100, " "), edit)
    ).content.words
    assert [word.text for word in words[-2:]] == ["∑", "("]


def test_unknown_characters_are_counted_in_a_warning():
    page = prepared(written(SEEN + put(70, 200, "#0.42 #0.07"), meanings={"#": "\x02"}))
    assert [word.text for word in page.content.words[-2:]] == ["\ufffd0.42", "\ufffd0.07"]
    [warning] = finish(page, [], pages.OPTIONS).warnings
    assert (warning.code, ": 2," in warning.message) == ("unknown_characters", True)


def in_truetype(*texts):
    """A page for each text, in one embedded font."""
    registerFont(TTFont("Vera", "Vera.ttf"))
    return drawn(
        *(lambda c, t=text: (c.setFont("Vera", 12), c.drawString(70, 500, t)) for text in texts)
    )


def test_glyph_numbers_are_not_taken_for_letters():
    def edit(pdf):
        fonts = pdf.pages[0].Resources.Font
        [simple] = [font for font in fonts.values() if "/FontDescriptor" in font]
        system = Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0)
        glyphs = Dictionary(Type=Name.Font, Subtype=Name.CIDFontType2, BaseFont=simple.BaseFont, DW=700,
                            FontDescriptor=simple.FontDescriptor, CIDSystemInfo=system,
                            CIDToGIDMap=Name.Identity)  # fmt: skip
        fonts.N = Dictionary(Type=Name.Font, Subtype=Name.Type0, BaseFont=simple.BaseFont,
                             Encoding=Name("/Identity-H"), DescendantFonts=[glyphs])  # fmt: skip
        pdf.pages[0].contents_add(b" BT /N 12 Tf 70 300 Td <000300040005> Tj ET")

    words = prepared(edited(in_truetype(NEW), edit)).content.words
    assert [word.text for word in words] == [*NEW.split(), "\ufffd" * 3]


def test_a_page_is_read_alike_after_others_have_loaded_its_font():
    def read_pages(numbers):
        with closing(open_source(data)) as source:
            *_, last = (prepare(source, n, pages.CARD, pages.OPTIONS, Stopwatch()) for n in numbers)
        return [(word.text, word.box) for word in last.content.words], last.image.tobytes()

    data = in_truetype(OLD, NEW)
    assert read_pages([1, 2, 1, 2]) == read_pages([2])


def test_a_symbol_with_an_unknown_name_is_not_taken_for_a_letter():
    edit = embedded(square_cff({97: "squigglything"}), "CMSY10", None)
    assert (
        prepared(written(SEEN_IN_TIMES + put(70, 100, "a"), edit)).content.words[-1].text
        == "\ufffd"
    )


def test_a_bracket_in_pieces_has_the_box_of_all():
    pieces = "".join(f"BT /H 10 Tf 70 {600 + 8 * at} Td (|) Tj ET " for at in range(5))
    [word] = prepared(written(f"/Span <</ActualText ([)>> BDC {pieces} EMC")).content.words
    [glyph] = word.glyphs
    assert (glyph.text, round(glyph.height, -1)) == ("[", 40)
