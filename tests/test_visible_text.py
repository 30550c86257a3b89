"""Only what a reader sees is text. Each fault is built in several ways."""

from contextlib import closing

import pypdfium2 as pdfium
import pytest
from pikepdf import Dictionary, Name

from layoutcli.pages.dictionaries import LAYER, possible_names
from tests.support import pages
from tests.support.page_parts import NEW, OLD, PATCH, PHOTO, SAVED_AS, SEEN, in_a_form
from tests.support.pages import letter_by_letter, prepared, put, read, width, written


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


@pytest.mark.parametrize(
    ("content", "inside"),
    [
        (SEEN + "/Clear gs /Form Do", ""),
        (SEEN + "0 0 9 9 re W n /Form Do", ""),
        ("/Form Do " + SEEN, "0 0 m 500 0 l 500 700 l h W n"),
    ],
    ids=["clear", "clipped", "clipped from within"],
)
def test_a_hidden_form_is_tried_in_a_file_without_layers(content, inside):
    def edit(pdf, page):
        in_a_form(f"{inside} {put(70, 100, OLD)}")(pdf, page)
        if not inside:
            page.Resources.XObject.Form.Group = Dictionary(S=Name.Transparency)
        del pdf.Root.OCProperties, page.Resources.Properties

    data = written(content, edit)
    assert LAYER not in possible_names(data)
    assert read(data) == NEW


@SAVED_AS
def test_a_layer_is_noticed_however_the_file_is_packed(options):
    assert read(written(*UNSEEN["layer"], **options)) == NEW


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


def test_text_between_two_doubtful_lines_is_kept():
    """The test leaves it undrawn for a while, but not the photographs that decide."""
    lower_photo = f"q 1 0 0 1 0 -500 cm {PHOTO} Q"
    page = put(70, 100, OLD) + PHOTO + put(70, 300, NEW) + put(70, 600, OLD) + lower_photo
    assert read(written(page)) == NEW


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


def patch_over(before, covered, colour="0 g"):
    return f"q {colour} {70 + width(before)} 596 {width(covered)} 13 re f Q "


@pytest.mark.parametrize("colour", ["0 g", "1 g"])
@pytest.mark.parametrize("write", [put, letter_by_letter])
@pytest.mark.parametrize(
    ("before", "covered", "expected"),
    [("No. ", "123-45-", "No. 6789 paid"), ("No. 123", "-45-", "No. 123 6789 paid"),
     ("No. 123-45-", "6789", "No. 123-45- paid")],
)  # fmt: skip
def test_covered_digits_are_left_out(colour, write, before, covered, expected):
    page = written(write(70, 100, "No. 123-45-6789 paid") + patch_over(before, covered, colour))
    assert [word.text for word in prepared(page).content.words] == expected.split()


def test_a_covered_digit_that_is_drawn_again_as_an_outline_is_unknown_and_not_missing():
    x = 70.8 + width("Low -4")
    ring = f"{x} 603.5 m {x} 608 {x + 4} 608 {x + 4} 603.5 c {x + 4} 599 {x} 599 {x} 603.5 c S"
    page = written(put(70, 100, "Low -40 today") + patch_over("Low -4", "0", "1 g") + ring)
    assert read(page) == "Low -4\ufffd today"


def test_a_number_under_a_veil_keeps_its_sign_and_point():
    page = put(70, 100, "-0.15 and 2.5.", size=5) + "q /Pale gs 1 g 60 590 300 25 re f Q"
    assert read(written(page)) == "-0.15 and 2.5."


@pytest.mark.parametrize("in_form", [False, True])
def test_clipped_text_does_not_join_the_next_cell(in_form):
    edge, long = 70 + width("Anchor chain"), put(70, 100, "Anchor chains of 12 mm")
    page = f"q 60 590 {edge - 60} 20 re W n {'/Form Do' if in_form else long} Q {put(edge + 1, 100, '7730')}"
    assert read(written(page, in_a_form(long))) == "Anchor chain 7730"


def test_a_digit_that_is_half_clipped_stays_inside_its_clip():
    edge = 70 + width("12") + 2
    page = written(f"60 590 {edge - 60} 20 re W n " + put(70, 100, "120"))
    [word] = prepared(page).content.words
    assert (word.text, word.right) == ("120", pytest.approx(edge))


def test_text_that_is_drawn_tile_by_tile_is_whole():
    page = "".join(f"q {x} 590 40 20 re W n {SEEN} Q " for x in range(60, 260, 40))
    assert read(written(page)) == NEW


@pytest.mark.parametrize(("size", "expected"), [(0.3, NEW), (2, f"{NEW} {OLD}")])
def test_microscopic_text_is_left_out(size, expected):
    assert read(written(SEEN + put(70, 200, OLD, size))) == expected


@pytest.mark.parametrize("hidden_first", [False, True])
@pytest.mark.parametrize("count", [3, 30])
def test_layers_that_share_a_name_are_told_apart(hidden_first, count):
    def edit(pdf, page):
        page.Resources.Properties.Off.Name = "On"

    shown = "".join(f"/OC /On BDC {put(70, 100 + 12 * at, NEW)} EMC " for at in range(count))
    hidden = f"/OC /Off BDC {put(70, 100, OLD)} EMC "
    page = written(hidden + shown if hidden_first else shown + hidden, edit)
    assert read(page) == " ".join([NEW] * count)


@pytest.mark.parametrize(
    ("mode", "paint", "expected"),
    [(7, "0 0 .5 rg 60 590 300 25 re f", NEW), (7, PHOTO, NEW), (4, PHOTO, NEW), (7, "", "")],
)
def test_text_that_is_a_stencil_is_read(mode, paint, expected):
    assert read(written(f"q BT {mode} Tr /B 12 Tf 70 600 Td ({NEW}) Tj ET {paint} Q")) == expected


def with_print(pdf, page):
    """Adds the image /Print, a scan of a page that has the line `OLD`."""
    with closing(pdfium.PdfDocument(written(put(70, 300, OLD)))) as document:
        grey = document[0].render(2, grayscale=True).to_pil()
    page.Resources.XObject.Print = pdf.make_stream(
        grey.tobytes(), Type=Name.XObject, Subtype=Name.Image, Width=grey.width, Height=grey.height,
        BitsPerComponent=8, ColorSpace=Name.DeviceGray,
    )  # fmt: skip


@pytest.mark.parametrize(("image", "expected"), [("Noise", NEW), ("Print", f"{NEW} {OLD}")])
def test_invisible_text_beside_real_text_must_lie_on_print(image, expected):
    page = f"q 500 0 0 700 0 0 cm /{image} Do Q " + SEEN + put(70, 300, OLD, before="3 Tr")
    assert read(written(page, with_print)) == expected


@pytest.mark.parametrize("by_word", [False, True])
def test_two_ocr_layers_give_each_word_once(by_word):
    first = "".join(put(70, y, OLD, before="3 Tr") for y in (300, 312))
    pieces = OLD.split() if by_word else [OLD]
    second = "".join(
        put(71 + width(OLD[: OLD.index(piece)]), y + 1, piece + " ", 8.5, "T", "3 Tr 125 Tz")
        for y in (300, 312)
        for piece in pieces
    )
    assert read(written(f"q 500 0 0 700 0 0 cm /Noise Do Q {first}{second}")) == f"{OLD} {OLD}"


@pytest.mark.parametrize("size", [(500, 14_000), (14_000, 700), (14_000, 14_000)])
def test_a_vast_page_keeps_its_text_and_hides_the_rest(size):
    def edit(pdf, page):
        page.MediaBox = [0, 0, *size]

    words = prepared(written(put(70, 100, OLD) + PATCH + SEEN, edit)).content.words
    assert " ".join(word.text for word in words) == NEW
