"""From glyphs to words: copies, watermarks, gaps, drop capitals, scripts, accents and hyphens."""

from contextlib import closing

import pypdfium2 as pdfium
import pytest

from tests.support import pages
from tests.support.pages import letter_by_letter, prepared, put, read, width, written

BOLD = "All small boats will follow"
FILLER = "".join(put(70, 300 + 12 * at, str(at), before="3 Tr") for at in range(7))


@pytest.mark.parametrize(
    ("page", "bold"),
    [(put(70, 100, BOLD) + FILLER + put(70.4, 100, BOLD), True),
     ("".join(put(70 + dx, 100 + dy, BOLD) + FILLER for dx in (0, 0.3) for dy in (0, 0.3)), True),
     (put(71.5, 101.5, BOLD, before=".6 g") + FILLER + put(70, 100, BOLD), False),
     (put(70, 100, BOLD) + letter_by_letter(70.8, 100, BOLD, space=0.278), True),
     (put(70, 600, BOLD, 9.96) + FILLER + put(70.3, 600, BOLD), True),
     (put(70, 100, BOLD, before="2 Tr .3 w"), True), (put(70, 100, BOLD), False)],
    ids=["twice", "four times", "shadow", "by letter", "in two sizes", "stroked", "once"],
)  # fmt: skip
def test_words_printed_twice_come_once(page, bold):
    data = written(page)
    assert read(data) == BOLD
    assert {word.bold for word in prepared(data).content.words} == {bold}


def test_crooked_lines_that_are_printed_twice_come_once():
    lines = (
        f"BT /H 10 Tf 1 .087 -.087 1 {70 + shift} {600 - 12 * row - shift} Tm ({BOLD} {row}) Tj ET "
        for shift in (0, 0.3)
        for row in range(30)
    )
    assert read(written("".join(lines))).count("o") == 30 * BOLD.count("o")


@pytest.mark.parametrize(
    "matrix", [".8 .6 -.6 .8 90 520", ".5 -.87 .87 .5 160 660", "1 0 0 1 90 575"]
)
@pytest.mark.parametrize("first", [True, False])
def test_a_watermark_stays_out_of_the_sentences(matrix, first):
    mark = f"q .8 g BT /B 36 Tf {matrix} Tm (DRAFT COPY) Tj ET Q "
    body = pages.prose(70, 100) + pages.prose(70, 160)
    found = [("text", (68, 90, 432, 140)), ("text", (68, 150, 432, 200))]
    regions = pages.regions_of(written(mark + body if first else body + mark), found)
    assert [" ".join(r.text.split()) for r in regions] == [pages.PROSE, pages.PROSE, "DRAFT COPY"]


def kerned(text, tracking, space, font="H"):
    parts = (f"{-space * 1000}" if c == " " else f"({c}) {-tracking * 1000}" for c in text)
    return f"BT /{font} 10 Tf 70 600 Td [{' '.join(parts)}] TJ ET"


@pytest.mark.parametrize(
    ("text", "tracking", "space"),
    [
        ("RIVER SURVEY", 0.25, 0.4),
        ("Next steps", 0.15, 0.3),
        ("CONTENTS", 0.5, 0),
        ("ANNUAL REPORT 2031", 0.3, 0.5),
        ("a cheaper plan is to open half of the sluice", 0, 0.12),
        ("Go on, they said", 0, 0.1),
        ("it is up to us", 0, 0.3),
    ],
)
@pytest.mark.parametrize("font", "HT")
def test_word_gaps_come_from_the_line(text, tracking, space, font):
    assert read(written(kerned(text, tracking, space, font))) == text
    assert read(written(letter_by_letter(70, 100, text, 10, font, tracking, space))) == text


@pytest.mark.parametrize("text", ["A B C D E", "1 2 3 4 5 6", "x y z"])
def test_single_letters_are_no_word(text):
    assert read(written(kerned(text, 0, 0.33))) == text


def test_tracking_by_character_spacing():
    assert read(written(put(70, 100, "RIVER SURVEY", before="3 Tc"))) == "RIVER SURVEY"


@pytest.mark.parametrize(
    ("capital", "rest", "opening"),
    [("D", "redging was", "Dredging was"), ("A", "fter the", "After the"), ("A ", "cheap plan", "A cheap plan"),
     ("T", "HE RIVER", "THE RIVER")],
)  # fmt: skip
@pytest.mark.parametrize(("lines", "drawn_last"), [(2, False), (3, True)])
def test_a_drop_capital_joins_its_word(capital, rest, opening, lines, drawn_last):
    size = (12 * (lines - 1) + 7.2) / 0.72
    initial, left = put(70, 88 + 12 * lines, capital, size), 72 + width(capital.strip(), size)
    texts = [f"{rest} goes on", "beside its capital", "for some lines", "and under it"]
    body = "".join(
        put(left if at < lines else 70, 100 + 12 * at, text) for at, text in enumerate(texts)
    )
    (region,) = pages.regions_of(
        written(body + initial if drawn_last else initial + body), [("text", (68, 90, 250, 140))]
    )
    assert region.text.split("\n") == [f"{opening} goes on", *texts[1:]]


def scripted(*parts, last=False):
    """Each part is plain text, or a text, its size and its rise."""
    x, plain, moved = 70, [], []
    for part in parts:
        text, size, rise = (part, 10, 0) if isinstance(part, str) else part
        (moved if rise and last else plain).append(put(x, 100 - rise, text, size))
        x += width(text, size)
    return "".join(plain + moved)


@pytest.mark.parametrize(
    ("page", "expected"),
    [(scripted("about 10", ("5", 7, 4), " tonnes"), "about 10⁵ tonnes"),
     (scripted("in 1987", ("2,3", 6, 3.5), " or so", last=True), "in 1987 ²,³ or so"),
     (scripted("H", ("2", 7, -2), "O and 10", ("-3", 7, 4)), "H₂O and 10⁻³"),
     (scripted(("1", 6, 4), "See below"), "¹See below"),
     (scripted("10", ("Q", 7, 4), "5"), "10 Q 5"),
     ("BT /H 10 Tf 70 600 Td (about 10) Tj 4 Ts (5) Tj 0 Ts ( tonnes) Tj ET", "about 10⁵ tonnes"),
     ("BT /H 1 Tf 0 10 -10 0 70 100 Tm (10) Tj 0 6 -6 0 66 111.2 Tm (5) Tj ET", "10⁵"),
     (scripted("S", ("MALL", 8, 0), " capitals"), "SMALL capitals")],
)  # fmt: skip
def test_raised_and_lowered_characters_do_not_fuse(page, expected):
    assert read(written(page)) == expected


@pytest.mark.parametrize("order", ["before", "after", "in a later pass"])
@pytest.mark.parametrize(
    ("word", "at", "accent", "expected"),
    [
        ("riviere", 4, "`", "rivière"),
        ("recu", 2, "¸", "reçu"),
        ("Ecole", 0, "´", "École"),
        ("ano", 1, "˜", "año"),
    ],
)
def test_accents_are_composed(order, word, at, accent, expected):
    x = 70 + width(word[:at])
    mark = put(x + (width(word[at]) - width(accent)) / 2, 100 - 2 * word[at].isupper(), accent)
    start, letter = put(70, 100, word[:at]), put(x, 100, word[at:] + " `q`")
    other = put(70, 112, "next")
    page = {"before": start + mark + letter + other, "after": start + letter + mark + other}
    assert read(written(page.get(order, start + letter + other + mark))) == f"{expected} `q` next"


@pytest.mark.parametrize("hyphen", [
    "BT /H 10 Tf 95.6 600 Td /Span <</ActualText <feff002d00ad>>> BDC (-) Tj EMC ET ", put(95.6, 100, "~"),
])  # fmt: skip
@pytest.mark.parametrize(
    ("x", "y", "expected"), [(99, 100, "single-cell"), (70, 112, "single- cell")]
)
def test_a_doubled_hyphen_comes_once(hyphen, x, y, expected):
    page = put(70, 100, "single") + hyphen + put(x, y, "cell")
    assert read(written(page, meanings={"~": "-\xad"})) == expected


def test_line_breaks_that_pdfium_guesses_inside_words_are_not_believed():
    """As a browser prints a long page: letter by letter, far down a flipped space."""
    text, x, letters = "North America 21,608", 70, ""
    for letter in text:
        letters += "" if letter == " " else f"BT /H 10 Tf 1 0 0 -1 {x} 100 Tm ({letter}) Tj ET "
        x += width(letter)
    column = "".join(put(20, 20 + 9 * at, "i") for at in range(70))  # makes the page seem vertical
    data = written(f"q 1 0 0 -1 0 700 cm {letters} Q {column}")
    with closing(pdfium.PdfDocument(data)) as document:
        assert "6\r\n0" in document[0].get_textpage().get_text_range()
    assert [word.text for word in prepared(data).content.words][:3] == text.split()


@pytest.mark.parametrize("sign", "$7")
@pytest.mark.parametrize("shift", [-2.5, -0.5, 2])
def test_a_glyph_printed_over_a_number_does_not_enter_it(sign, shift):
    page = letter_by_letter(70, 100, "21,608") + put(70 + width("21,60") + shift, 100, sign)
    assert [word.text for word in prepared(written(page)).content.words] == ["21,608", sign]


def test_spaced_small_capitals_keep_their_word_gaps():
    page, x = "", 70
    pieces = zip(
        "A DAM : A M ETHOD".split(), (17, 14, 17, 17, 17, 14), (0, 0, 5, 5, 0, 0), strict=True
    )
    for text, size, gap in pieces:
        page += put(x, 100, text, size, "T", before=".8 Tc")
        x += width(text, size, "T") + 0.8 * len(text) + gap
    assert read(written(page)) == "ADAM: A METHOD"


def test_sheared_letters_keep_their_words():
    page = "q 1 0 .25 1 -150 0 cm " + letter_by_letter(70, 100, "charges of 0.17 per share") + " Q"
    assert read(written(page)) == "charges of 0.17 per share"


def test_a_letter_spaced_word_may_have_stand_ins():
    page, x = "", 70
    for letter in "articles":
        drawn = put(x, 100, letter.upper())
        page += f"/Span <</ActualText ({letter})>> BDC {drawn} EMC " if letter in "ics" else drawn
        x += width(letter.upper()) + 3
    assert read(written(page)).lower() == "articles"
