"""Regions on real pages, from detections that are wrong in a known way. Every stage is on."""

from contextlib import closing

import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from layoutcli import Options
from layoutcli.geometry import grown, iou
from layoutcli.models.catalog import find_card
from layoutcli.models.detection import Detection
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import finish
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.regions.pictures import font_icons
from layoutcli.text.words import Word
from tests.support import pdfs
from tests.support.pages import OPTIONS, line, prepared, prose, put, regions_of, written

BODY = [
    (70, 100 + 13 * i, "the running text of this page goes on for a while here.") for i in range(4)
]
BODY_BOX = ("text", (68, 90, 340, 143))
PICTURE = (100, 300, 300, 420)


def refined(lines, found, rectangles=(), certainty=0.9, is_final=False, **options):
    """Lines are (x, baseline from the top, text, size, font); detections (label, box, score)."""

    def paint(canvas):
        for x, y, text, *more in lines:
            canvas.setFont(more[1] if more[1:] else "Helvetica", more[0] if more else 10)
            canvas.drawString(x, 700 - y, text)
        for x0, y0, x1, y1 in rectangles:
            canvas.rect(x0, 700 - y1, x1 - x0, y1 - y0)

    chosen = Options(resize="bilinear", text=True, **options)
    with closing(open_source(pdfs.drawn(paint))) as source:
        drawn = prepare(source, 1, find_card("wren"), chosen, Stopwatch())
    detections = [
        Detection(label, score[0] if score else 0.8, box, certainty=certainty, is_final=is_final)
        for label, box, *score in found
    ]
    return finish(drawn, detections, chosen).regions


BOLD = "Helvetica-Bold"
NEXT = [(x, y + 135, text) for x, y, text in BODY], ("text", (68, 225, 340, 278))
NEXT_TEXT = "text", "\n".join(text for _, _, text in BODY)
# More lines, more detections, and what should follow the body.
CASES = {
    "a listing in pieces": (
        [(70, 200, "for x in y:", 9, "Courier"), (90, 222, "f(x)", 9, "Courier")],
        [("text", (68, 190, 140, 203)), ("list_item", (88, 213, 115, 225))],
        [("code", "for x in y:\n\n    f(x)")],
    ),
    "a missed last line": (
        [(70, 200, "a paragraph that the box cut off before"), (70, 212, "its last line.")],
        [("text", (68, 190, 260, 203))],
        [("text", "a paragraph that the box cut off before\nits last line.")],
    ),
    "a heading's missed number": (
        [(70, 215, "38.", 10, BOLD), (105, 215, "Returning officer", 10, BOLD), *NEXT[0]],
        [("section_header", (103, 205, 195, 218)), NEXT[1]],
        [("section_header", "38. Returning officer"), NEXT_TEXT],
    ),
    "a caption taken for text": (
        [(100, 436, "Figure 3: A map")],
        [("picture", PICTURE), ("text", (98, 426, 200, 440))],
        [("picture", ""), ("caption", "Figure 3: A map")],
    ),
    "a picture's missed label": (
        [(308, 350, "North")],
        [("picture", PICTURE)],
        [("picture", ""), ("child", "North")],
    ),
    "a missed formula": (
        [(150, 200, "y = 2 x + 1"), (400, 200, "(4)")],
        [],
        [("formula", "y = 2 x + 1 (4)")],
    ),
    "a missed table": (
        [(100 + 90 * x, 200 + 22 * y, f"{x}{y}") for y in range(3) for x in range(2)],
        [],
        [("table", "00 10\n01 11\n02 12")],
    ),
    "two items in one box": (
        [(70, 200, "• Count the herons."), (70, 212, "• Close the gate.")],
        [("text", (68, 190, 160, 215))],
        [("list_item", "• Count the herons."), ("list_item", "• Close the gate.")],
    ),
    "a missed heading and page number": (
        [(70, 215, "Further work", 12, BOLD), *NEXT[0], (240, 670, "17")],
        [NEXT[1]],
        [("section_header", "Further work"), NEXT_TEXT, ("page_footer", "17")],
    ),
    "a note taken for text": (
        [(70, 600, "3 See the notes.", 8)],
        [("text", (68, 590, 140, 603))],
        [("footnote", "3 See the notes.")],
    ),
    "a footer taken for a note": (
        [(70, 660, "Printed on recycled paper.", 8)],
        [("footnote", (68, 650, 170, 663))],
        [("page_footer", "Printed on recycled paper.")],
    ),
    "a note taken for a footer": (
        [(70, 660, "[1] Counted from the bridge.", 8)],
        [("page_footer", (68, 650, 180, 663))],
        [("footnote", "[1] Counted from the bridge.")],
    ),
    "two headings in one box": (
        [(70, 200, "2 Methods", 14, BOLD), (70, 218, "2.1 Counting", 11, BOLD), *NEXT[0]],
        [("section_header", (68, 186, 150, 221)), NEXT[1]],
        [("section_header", "2 Methods"), ("section_header", "2.1 Counting"), NEXT_TEXT],
    ),
}


@pytest.mark.parametrize("fault", CASES)
def test_a_detectors_fault_is_mended(fault):
    lines, found, expected = CASES[fault]
    frames = [PICTURE] if any(label == "picture" for label, _ in found) else []
    regions = refined(BODY + lines, [BODY_BOX, *found], frames, certainty=0.3)
    assert [(r.label if r.parent is None else "child", r.text) for r in regions[1:]] == expected


@pytest.mark.parametrize(
    "part",
    [
        line("text", 70, 300, "Do not feed the birds.", font="B"),
        line("section_header", 70, 70, "3 Results", font="B"),
        line("section_header", 70, 70, "Chapter 2", 20, "B"),
        line("page_header", 70, 40, "3 Results", 9),
        line("page_footer", 70, 670, "12 Mill Lane, Dunwich", 8),
        line("list_item", 70, 600, "3. Go back to the office."),
        line("footnote", 70, 660, "[1] Counted from the bridge.", 8),
        line("footnote", 70, 660, "a) Counted twice", 8),
    ],
)
def test_a_right_page_is_left_alone(part):
    page, found = part
    body = [("text", (68, y - 10, 432, y + 39)) for y in (100, 204)]
    regions = regions_of(written(prose(70, 100) + prose(70, 204) + page), [*body, found])
    assert sorted(region.label for region in regions) == sorted(["text", "text", found[0]])


@pytest.mark.parametrize("label", ["page_header", "page_footer"])
def test_only_what_lies_at_an_edge_is_a_header_or_a_footer(label):
    page, found = line(label, 220, 350, "Page 12")
    regions = regions_of(written(prose(70, 100) + page + prose(70, 500)), [found], certainty=2)
    assert not {"page_header", "page_footer"} & {region.label for region in regions}


@pytest.mark.parametrize("label", ["title", "caption", "footnote", "formula", "table", "picture"])
def test_another_models_confident_label_and_box_stand(label):
    lines = [(70, 200 + 12 * row, "• A heron") for row in range(3)]
    found = [BODY_BOX, (label, (68, 190, 120, 228))]
    regions = refined(BODY + lines, found, certainty=1.2, is_final=True)
    assert [region.label for region in regions if region.parent is None] == ["text", label]


def test_the_judge_weighs_candidates_under_the_threshold():
    page = prose(70, 100) + put(240, 670, "17")
    body = Detection("text", 0.9, (68, 90, 432, 140), certainty=1.2)
    weak = [
        Detection("page_footer", 0.3, (238, 661, 253, 672), certainty=-0.3),
        Detection("table", 0.1, (60, 400, 300, 500), certainty=-0.6),
    ]
    regions = finish(prepared(written(page)), [body, *weak], OPTIONS).regions
    assert [(region.label, region.score) for region in regions] == [
        ("text", 0.9),
        ("page_footer", 0.3),
    ]


def test_a_captions_name_takes_the_title_under_it():
    lines = [(100, 436, "Diagram 2", 10, "Helvetica-Bold"), (100, 449, "Herons by month")]
    *_, caption = refined(BODY + lines, [BODY_BOX, ("picture", PICTURE)], [PICTURE])
    assert (caption.label, caption.text) == ("caption", "Diagram 2\nHerons by month")


def test_a_captions_name_takes_the_title_beside_it():
    lines = [(100, 442, "Diagram 2"), (170, 436, "Herons by month"), (170, 448, "and by pond")]
    *_, caption = refined(BODY + lines, [BODY_BOX, ("picture", PICTURE)], rectangles=[PICTURE])
    assert (caption.label, caption.text) == ("caption", "Diagram 2 Herons by month\nand by pond")


def test_a_picture_gives_up_the_caption_at_its_foot():
    found = [BODY_BOX, ("picture", (98, 298, 302, 440))]
    _, picture, caption = refined([*BODY, (100, 436, "Figure 3: A map")], found, [PICTURE])
    assert (caption.label, caption.parent) == ("caption", None)
    assert picture.box[3] < 430


def test_a_column_of_missed_bullets_parts_the_items_beside_it():
    lines = [
        (x, 200 + 12 * row, text) for row in range(3) for x, text in ((70, "•"), (95, "A heron"))
    ]
    _, *items = refined(BODY + lines, [BODY_BOX, ("list_item", (93, 190, 140, 227))])
    assert [(item.label, item.text) for item in items] == [("list_item", "• A heron")] * 3


@pytest.mark.parametrize(
    ("text", "bullets", "label"),
    [("and so the item goes on.", [], "text"), ("and so the item goes on.", [(72, 195, 75, 198)], "list_item"),
     ("n Letters are bullets in some fonts.", [], "list_item")],
)  # fmt: skip
def test_the_rest_of_an_item_is_text_unless_a_marker_is_drawn(text, bullets, label):
    found = [BODY_BOX, ("list_item", (70, 190, 250, 203))]
    _, item = refined([*BODY, (85, 200, text)], found, rectangles=bullets, certainty=1)
    assert item.label == label
    assert (item.box[0] < 73) == bool(bullets)


@pytest.mark.parametrize("text", ["(Wardens, 2018)", "https://example.org"])
def test_a_remark_in_brackets_or_an_address_is_no_heading(text):
    found = [BODY_BOX, ("section_header", (68, 190, 170, 203))]
    _, remark = refined([*BODY, (70, 200, text)], found, certainty=1)
    assert remark.label == "text"


def test_one_large_paragraph_does_not_make_notes_of_a_list():
    lines = [
        (70, 40, "A summary in larger type.", 12),
        (70, 200, "More of the text."),
        (70, 620, "1. Count."),
    ]
    boxes = [
        ("text", (68, 28, 220, 44)),
        ("text", (68, 190, 160, 203)),
        ("list_item", (68, 610, 120, 623)),
    ]
    assert refined(BODY + lines, [BODY_BOX, *boxes], certainty=1)[-1].label == "list_item"


def test_small_references_under_their_heading_are_no_notes():
    lines = [(70, 580, "References"), (70, 600, "[1] The Weir.", 8), (70, 611, "[2] A Heron.", 8)]
    items = [("list_item", (68, top, 130, top + 10)) for top in (593, 604)]
    found = [BODY_BOX, ("section_header", (68, 570, 130, 583)), *items]
    regions = refined(BODY + lines, found, certainty=1)
    assert [region.label for region in regions[2:]] == ["list_item"] * 2


def test_a_page_number_and_a_name_are_no_note():
    found = [BODY_BOX, ("footnote", (68, 650, 170, 663))]
    _, footer = refined([*BODY, (70, 660, "220 The Weir", 8)], found)
    assert footer.label == "page_footer"


def test_terminal_output_without_symbols_is_one_listing():
    output = ["Cloning the repository.", "Done.", "Output truncated", "...", "Checking", "Ready."]
    lines = [(70, 200 + 11 * row, text, 9, "Courier") for row, text in enumerate(output)]
    _, listing = refined(BODY + lines, [BODY_BOX, ("text", (68, 190, 200, 258))])
    assert (listing.label, listing.text.split("\n")) == ("code", output)


def test_a_typewritten_page_and_a_bare_address_are_no_code():
    (typed,) = refined(
        [(70, 200, "see (a) and (b);", 10, "Courier")], [("text", (68, 190, 170, 203))]
    )
    address = [(70, 200, "https://example.org/birds", 10, "Courier")]
    _, alone = refined(BODY + address, [BODY_BOX, ("text", (68, 190, 225, 203))])
    assert (typed.label, alone.label) == ("text", "text")


def test_duplicates_resolve_the_same_in_any_order():
    found = [
        ("text", BODY_BOX[1], 0.9),
        ("code", BODY_BOX[1], 0.6),
        ("text", (68, 90, 340, 116), 0.5),
    ]
    (region,) = refined(BODY, found)
    assert (region.label, region.score) == ("text", 0.9)
    assert refined(BODY, found[::-1]) == (region,)


def test_a_picture_behind_the_whole_page_does_not_swallow_its_text():
    found = [("picture", (0, 0, 500, 700))]
    picture, text = refined(BODY, found, certainty=1, is_final=True)
    assert (picture.text, text.parent, text.recovered, text.score) == ("", None, True, None)


def test_a_child_keeps_its_number_when_its_parent_is_filtered_out():
    found = [("picture", (60, 80, 350, 300))]
    _, child = refined(BODY, found, certainty=1, is_final=True)
    (alone,) = refined(BODY, found, certainty=1, is_final=True, labels=["text"])
    assert (child.parent, alone.id, alone.parent, alone.text) == (0, 1, None, child.text)


def test_a_doubtful_picture_of_mere_words_is_text():
    assert [region.label for region in refined(BODY, [("picture", (60, 80, 350, 150))])] == ["text"]


@pytest.mark.parametrize(
    ("size", "around", "is_icon"),
    [(30, None, True), (30, "picture", True), (30, "formula", False), (10, None, False)],
)
def test_a_large_symbol_from_a_font_is_an_icon(size, around, is_icon):
    box = (70, 200, 70 + size, 200 + size)
    symbol = Word("\uf0e0", box, box, size)
    text = Word("running", (70, 100, 110, 110), (70, 100, 110, 110), 10)
    found = [Detection(around, 0.9, box)] if around else []
    assert font_icons(found, [text, symbol]) == [symbol] * is_icon


def test_raw_boxes_stay_and_may_share_words():
    regions = refined(BODY, [BODY_BOX, ("code", BODY_BOX[1])], raw=True)
    assert [(r.box, r.text.count("running")) for r in regions] == [(BODY_BOX[1], 4)] * 2


def test_boxes_are_fitted_to_words_and_rules():
    text, picture = refined(
        BODY, [("text", (60, 85, 280, 150)), ("picture", (97, 303, 304, 417))], rectangles=[PICTURE]
    )
    ink = (70, 92.8, 70 + stringWidth(BODY[0][2], "Helvetica", 10), 141)
    assert text.box == pytest.approx(grown(ink, 1.5), abs=1)
    assert iou(picture.box, PICTURE) > 0.96
