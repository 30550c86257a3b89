"""Right-to-left, clustered and vertical writing come in the order of reading."""

import pytest
from pikepdf import Dictionary, Name

from tests.support import pages
from tests.support.pages import letter_by_letter, put, read, written

HEBREW = dict(zip("ABCDEFG", "שלוםאבג", strict=True))
ARABIC = dict(zip("ABCDEFG", "سلامبجد", strict=True))


@pytest.mark.parametrize("draw", [put, letter_by_letter])
@pytest.mark.parametrize("brackets", [{}, {"(": ")", ")": "("}], ids=["by shape", "by meaning"])
@pytest.mark.parametrize(
    ("shown", "letters", "expected"),
    [("DC (GF EB) BA", HEBREW, "של (לא בג) ום"), ("GFE %12 DCBA", ARABIC, "سلام 12% بجد"),
     ("GFE 12% DCBA", HEBREW, "שלום 12% אבג"), (".1987 GFE (12) DCBA", HEBREW, "שלום (12) אבג 1987."),
     ("GFE (xy zw) DCBA", HEBREW, "שלום (xy zw) אבג"), ("GFE 20 10 DCBA", HEBREW, "שלום 10 20 אבג")],
)  # fmt: skip
def test_right_to_left_punctuation(draw, brackets, shown, letters, expected):
    assert read(written(draw(70, 100, shown), meanings=letters | brackets)) == expected


def test_a_book_that_is_bound_on_the_right_keeps_its_punctuation():
    def edit(pdf, page):
        pdf.Root.ViewerPreferences = Dictionary(Direction=Name.R2L)

    line = "Grey herons, 12 of them (young), stand"
    assert read(written(put(70, 100, line), edit)) == line


def test_thai_marks_stay_with_their_consonants():
    meanings = {"a": "เ", "n": "จ", "´": "้", "o": "า", "u": "บ", "¨": "ั", "e": "น"}
    # A shaper sets a mark's pen beyond the next letter's, and PDFium sorts by the pen.
    glyphs = [
        ("a", 0),
        ("n", 5.6),
        ("´", 7),
        ("o", 11.1),
        ("u", 16.7),
        ("e", 22.2),
        ("¨", 18),
        ("n", 31),
    ]
    page = "".join(put(70 + x, 100, glyph) for glyph, x in glyphs)
    assert read(written(page, meanings=meanings)) == "เจ้าบัน จ"


def test_indic_clusters_make_whole_words():
    def cluster(x, glyphs, text):
        actual = ("\ufeff" + text).encode("utf-16-be").hex()
        return f"/Span <</ActualText <{actual}>>> BDC {letter_by_letter(x, 100, glyphs)} EMC "

    meanings = {"n": "क", "o": "ा", "u": "म", "e": "ि"}
    page = (
        cluster(70, "no", "का")
        + put(81.1, 100, "u")
        + cluster(90, "en", "कि")
        + cluster(101.1, "uo", "मा")
    )
    assert read(written(page, meanings=meanings)) == "काम किमा"
    assert read(written(put(70, 100, "nou enuo"), meanings=meanings)) == "काम किमा"


COLUMNS = ["港の事務所では毎朝潮の高さを", "記録している。水路は浅くなっ", "た。"]


@pytest.mark.parametrize("vertical_font", [True, False])
@pytest.mark.parametrize("with_prose", [True, False])
def test_vertical_japanese_reads_from_the_right(vertical_font, with_prose):
    def place(x, y, text):
        return f"BT /J 12 Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET "

    page = pages.prose(70, 100) * with_prose
    for at, column in reversed(list(enumerate(COLUMNS))):
        pieces = [column] if vertical_font else column
        page += "".join(place(300 - 17 * at, 400 - 12 * n, piece) for n, piece in enumerate(pieces))

    def edit(pdf, own):
        own.Resources.Font.J = pages.cjk_font("UniJIS-UCS2-" + "HV"[vertical_font])

    assert pages.regions_of(written(page, edit))[-1].text.split("\n") == COLUMNS
