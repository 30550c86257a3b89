"""The text that a reader sees, word for word. Each fault is built in several ways."""

import math
import random

import pikepdf
import pytest
from pikepdf import Dictionary, Name

from layoutcli.pages.mentions import CHUNK, LAYERS, USER_UNIT, possible_names
from tests.support import pages
from tests.support.pages import letter_by_letter, prepared, put, read, width, written

NEW, OLD = "Each boat pays by its length", "Every berth costs forty crowns"
SEEN = put(70, 100, NEW)
PATCH = "q 1 g 60 590 300 25 re f Q\n"
PHOTO = "q 300 0 0 25 60 590 cm /Noise Do Q\n"


def in_a_form(content, **entries):
    def edit(pdf, page):
        own = {key: page.Resources.Properties[value] for key, value in entries.items()}
        page.Resources.XObject.Form = pages.form(pdf, content, **own)

    return edit


def annotated(flags):
    def edit(pdf, page):
        look = Dictionary(N=pages.form(pdf, put(70, 100, OLD)))
        note = Dictionary(
            Type=Name.Annot, Subtype=Name.Stamp, Rect=[0, 0, 500, 700], F=flags, AP=look
        )
        page.Annots = [pdf.make_indirect(note)]

    return edit


UNSEEN = {
    "layer": (f"/OC /Off BDC {put(70, 100, OLD)} EMC /OC /On BDC {SEEN} EMC",),
    "layer, drawn last, by letter": (
        f"{letter_by_letter(70, 100, NEW)} /OC /Off BDC {letter_by_letter(70, 100, OLD)} EMC",
    ),
    "layer over a photograph": (
        f"{PHOTO} /OC /Off BDC {put(70, 100, OLD)} EMC {put(70, 300, NEW)}",
    ),
    "layer of a form": (SEEN + "/Form Do", in_a_form(put(70, 100, OLD), OC="/Off")),
    "form in a layer": (SEEN + "/OC /Off BDC /Form Do EMC", in_a_form(put(70, 100, OLD))),
    "print only": (SEEN, annotated(flags=4 | 32)),
    "hidden annotation": (SEEN, annotated(flags=2)),
    "white": (put(70, 101, OLD, before="1 g") + SEEN,),
    "white twin": (put(70, 100, NEW, before="1 g") + SEEN,),
    "colour of a panel": (
        "q .2 .6 .8 rg 50 500 400 150 re f Q " + put(70, 100, OLD, before=".2 .6 .8 rg") + SEEN,
    ),
    "white across a rule": (put(70, 200, OLD, before="1 g") + "60 503 m 400 503 l S " + SEEN,),
    "transparent": (SEEN + put(70, 100, OLD, before="/Clear gs"),),
    "patch": (put(70, 100, OLD) + PATCH + SEEN,),
    "patch in a form": (put(70, 100, OLD) + "/Form Do", in_a_form(PATCH + SEEN)),
    "patch over letters": (
        letter_by_letter(70, 100, OLD) + PATCH + letter_by_letter(70, 100, NEW),
    ),
    "photograph": (put(70, 100, OLD) + PHOTO + put(70, 300, NEW),),
    "clip in a form": (SEEN + "/Form Do", in_a_form(put(70, 100, OLD, before="0 0 9 9 re W n"))),
    "invisible over a photograph": (PHOTO + SEEN + put(70, 100, OLD[:22], before="3 Tr"),),
}


@pytest.mark.parametrize("case", UNSEEN)
def test_what_is_not_seen_is_not_text(case):
    assert read(written(*UNSEEN[case])) == NEW


@pytest.mark.parametrize(
    "page",
    [(SEEN + "q /Pale gs 1 1 0 rg 60 590 300 25 re f Q",), (SEEN + "60 590 300 25 re 62 592 296 21 re f*",),
     ("68 597 135 12 re f " + put(70, 100, NEW, before="1 g"),), (f"/OC /On BDC {SEEN} EMC",),
     (letter_by_letter(70, 100, NEW) + "q /Pale gs 60 590 300 25 re f Q",)],
    ids=["highlight", "frame", "white on a chip", "layer", "veiled letters"],
)  # fmt: skip
def test_doubtful_text_that_is_seen_stays(page):
    assert read(written(*page)) == NEW


def test_a_clear_form_is_tried_in_a_file_without_layers():
    def edit(pdf, page):
        in_a_form(put(70, 100, OLD))(pdf, page)
        page.Resources.XObject.Form.Group = Dictionary(S=Name.Transparency)
        del pdf.Root.OCProperties, page.Resources.Properties

    data = written(SEEN + "/Clear gs /Form Do", edit)
    assert LAYERS not in possible_names(data)
    assert read(data) == NEW


@pytest.mark.parametrize("shift", range(-9, 2))
def test_a_name_is_found_between_two_reads(shift):
    assert possible_names(b" " * (CHUNK + shift) + b"/UserUnit 2") == {USER_UNIT}


def test_a_shown_annotation_is_text():
    assert read(written("", annotated(flags=4))) == OLD


def test_one_word_is_painted_over_and_written_anew():
    start, end = 70 + width("The fee is "), 70 + width("The fee is 120")
    patch = f"q 1 g {start - 1} 596 {end - start + 2} 14 re f Q "
    page = put(70, 100, "The fee is 120 crowns") + patch + put(start, 100, "150")
    assert read(written(page)) == "The fee is 150 crowns"


def test_words_under_a_scan_are_its_ocr_layer():
    content = prepared(written(SEEN + "q 500 0 0 700 0 0 cm /Noise Do Q")).content
    assert (content.text_layer, " ".join(word.text for word in content.words)) == ("ocr", NEW)


BOLD = "All small boats will follow"
FILLER = "".join(put(70, 300 + 12 * at, str(at), before="3 Tr") for at in range(7))


@pytest.mark.parametrize(
    ("page", "bold"),
    [(put(70, 100, BOLD) + FILLER + put(70.4, 100, BOLD), True),
     ("".join(put(70 + dx, 100 + dy, BOLD) + FILLER for dx in (0, 0.3) for dy in (0, 0.3)), True),
     (put(71.5, 101.5, BOLD, before=".6 g") + FILLER + put(70, 100, BOLD), False),
     (put(70, 100, BOLD) + letter_by_letter(70.8, 100, BOLD, space=0.278), True),
     (put(70, 100, BOLD, before="2 Tr .3 w"), True), (put(70, 100, BOLD), False)],
    ids=["twice", "four times", "shadow", "by letter", "stroked", "once"],
)  # fmt: skip
def test_words_printed_twice_come_once(page, bold):
    data = written(page)
    assert read(data) == BOLD
    assert {word.bold for word in prepared(data).content.words} == {bold}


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


@pytest.mark.parametrize("hyphen", [
    "BT /H 10 Tf 95.6 600 Td /Span <</ActualText <feff002d00ad>>> BDC (-) Tj EMC ET ", put(95.6, 100, "~"),
])  # fmt: skip
@pytest.mark.parametrize(
    ("x", "y", "expected"), [(99, 100, "single-cell"), (70, 112, "single- cell")]
)
def test_a_doubled_hyphen_comes_once(hyphen, x, y, expected):
    page = put(70, 100, "single") + hyphen + put(x, y, "cell")
    assert read(written(page, meanings={"~": "-\xad"})) == expected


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


SAVED_AS = pytest.mark.parametrize(
    "options",
    [{}, {"object_stream_mode": pikepdf.ObjectStreamMode.generate},
     {"object_stream_mode": pikepdf.ObjectStreamMode.generate, "encryption": pikepdf.Encryption(user="", owner="o")}],
    ids=["plain", "object stream", "encrypted"],
)  # fmt: skip


@SAVED_AS
def test_a_layer_is_noticed_however_the_file_is_packed(options):
    assert read(written(*UNSEEN["layer"], **options)) == NEW


@SAVED_AS
@pytest.mark.parametrize("unit", [None, 2.5, 10])
def test_user_unit(options, unit):
    def edit(pdf, page):
        if unit:
            page.UserUnit = pdf.make_indirect(unit) if unit == 10 else unit

    assert prepared(written(SEEN, edit, **options)).content.user_unit == (unit or 1)


def absent(name, flags, stem, advance):
    def edit(pdf, page):
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            Flags=flags,
            StemV=stem,
            ItalicAngle=0,
            Ascent=750,
            Descent=-250,
            CapHeight=700,
        )
        page.Resources.Font.H = pages.font(
            pdf,
            name,
            FirstChar=32,
            LastChar=126,
            Widths=[advance(c) for c in range(32, 127)],
            FontDescriptor=descriptor,
        )

    return written(put(70, 100, "With little warning (MD)"), edit)


def helvetica(code):
    return round(width(chr(code), 1000))


@pytest.mark.parametrize("flags", [32, 34])
@pytest.mark.parametrize("reopened_after", [1, 3, 64])
def test_a_result_does_not_depend_on_the_file_before(monkeypatch, flags, reopened_after):
    monkeypatch.setattr("layoutcli.pages.substitutes.DRAWINGS_PER_OPENING", reopened_after)
    page, contents = absent("Plain", flags, 80, helvetica), set()
    for stem, advance in [(40, 300), (180, 900)]:
        prepared(absent("Other", flags, stem, lambda _, advance=advance: advance))
        contents.add(prepared(page).content)
    assert len(contents) == 1


@pytest.mark.parametrize(
    ("name", "flags", "stem", "advance", "expected"),
    [
        ("F1", 32, 80, helvetica, (False, False, False)),
        ("F1", 32, 165, helvetica, (True, False, False)),
        ("F1", 32 | 1 << 18, 80, helvetica, (True, False, False)),
        ("Face-Regular", 32, 165, helvetica, (False, False, False)),
        ("Face-BoldIt", 32, 80, helvetica, (True, True, False)),
        ("F1", 32 | 64, 80, helvetica, (False, True, False)),
        ("F1", 32, 80, lambda _: 600, (False, False, True)),
    ],
)
def test_type_is_known_without_a_telling_name(name, flags, stem, advance, expected):
    word = prepared(absent(name, flags, stem, advance)).content.words[0]
    assert (word.bold, word.italic, word.fixed_pitch) == expected


@pytest.mark.parametrize("seed", range(5))
def test_each_word_has_the_type_of_its_own_object(seed):
    """Only some characters are asked for their object, and a short one may lie between two."""
    rng, page, expected, x = random.Random(seed), "", [], 20
    while x < 400:
        text, font = "herons-nesting"[: rng.choice([1, 2, 3, 5, 14])], rng.choice("HB")
        page += put(x, 100, text + " ", font=font)
        expected.append((text, font == "B"))
        x += width(text + " ", font=font)
    assert [(word.text, word.bold) for word in prepared(written(page)).content.words] == expected


def test_a_plot_gives_no_rules_and_leaves_those_after_it():
    wave = " ".join(
        f"{50 + n / 100:.2f} {200 + 9 * math.sin(n / 300):.2f} l" for n in range(31_000)
    )
    dot = "96 300 m 96 304 96 304 100 304 c 104 304 104 304 104 300 c 104 296 96 296 96 300 c S "
    content = prepared(written(f"{SEEN} 50 200 m {wave} S {dot} 60 400 200 100 re S")).content
    assert sorted(content.rules) == [
        (60, 200, 60, 300), (60, 200, 260, 200), (60, 300, 260, 300), (260, 200, 260, 300),
    ]  # fmt: skip


def test_drawings_and_images_are_placed_through_forms():
    page = "q 2 0 0 2 10 20 cm /Form Do Q 1000 1000 5 5 re f " + PHOTO
    content = prepared(written(page, in_a_form("10 10 30 40 re f"))).content
    assert (content.drawings, content.images) == (((30, 580, 90, 660),), ((60, 85, 360, 110),))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("page", "expected"),
    [(put(70, 100, "7"), "7"), (put(70, 100, "  "), ""), (put(70, 100, "´"), "´"), (put(900, 100, "off"), ""),
     ("BT /H 10 Tf 0 0 0 0 70 600 Tm (flat) Tj ET " + SEEN, NEW), (put(70, 100, "x", before="3 Tr"), ""),
     (put(70, 100, "gone") + PHOTO, ""), ("BT /H 10 Tf 1000000 0 0 1000000 9 9 Tm (o) Tj ET " + SEEN, NEW)],
    ids=["one digit", "spaces", "one accent", "off the page", "no size", "unpainted", "all covered", "vast"],
)  # fmt: skip
def test_pages_with_next_to_no_text(page, expected):
    assert read(written(page)) == expected


def test_a_form_gives_the_same_words_every_time():
    def edit(pdf, page):
        descriptor = Dictionary(Type=Name.FontDescriptor, Flags=32, StemV=150, ItalicAngle=0)
        widths = {"FirstChar": 32, "LastChar": 126, "Widths": [300 + 5 * n for n in range(95)]}
        fonts = Dictionary(A=pages.font(pdf, "Absent", FontDescriptor=descriptor, **widths))
        page.Annots = [
            pdf.make_indirect(Dictionary(
                Type=Name.Annot, Subtype=Name.Widget, FT=Name.Tx, T=value, V=value, F=4,
                DA="/A 11 Tf 0 g", Rect=[70, bottom, 300, bottom + 20],
            ))
            for value, bottom in [("Quay", 500), ("Berth", 400)]
        ]  # fmt: skip
        pdf.Root.AcroForm = Dictionary(
            Fields=page.Annots, NeedAppearances=True, DR=Dictionary(Font=fonts)
        )

    form = written(SEEN, edit)
    first, *later = (prepared(form).content.words for _ in range(3))
    assert [word.text for word in first[-2:]] == ["Quay", "Berth"]
    assert later == [first, first]
