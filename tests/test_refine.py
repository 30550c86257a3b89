"""Refinement on real pages, from detections that are wrong in a known way."""

import itertools
import random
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
from layoutcli.regions.block import Block
from layoutcli.regions.lettering import with_icons_as_pictures
from layoutcli.regions.order import reading_order
from layoutcli.regions.rows import OPENINGS
from layoutcli.regions.rules import RULES
from layoutcli.text.lexicon import CAPTION, PLAIN_OPENING
from layoutcli.text.words import Word
from tests.support import pdfs

BODY = [
    (70, 100 + 13 * i, "the running text of this page goes on for a while here.") for i in range(4)
]
BODY_BOX = ("text", (68, 90, 340, 143))
PICTURE = (100, 300, 300, 420)


def refined(lines, found, without=(), rectangles=(), certainty=0.9, **options):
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
        Detection(label, score[0] if score else 0.8, box, certainty=certainty)
        for label, box, *score in found
    ]
    return finish(drawn, detections, chosen, frozenset(without)).regions


# By rule: more lines, more detections, and what follows the body once the rule has run.
CASES = {
    "opening_title": ([(380, 120, "Birds", 24, "Helvetica-Bold")], [("section_header", (378, 98, 445, 124))],
                      [("title", "Birds")]),
    "fixed_pitch": ([(70, 200, "for x in y:", 9, "Courier"), (90, 222, "f(x)", 9, "Courier")],
                    [("text", (68, 190, 140, 203)), ("list_item", (88, 213, 115, 225))],
                    [("code", "for x in y:\n\n    f(x)")]),
    "stray_lines": ([(70, 200, "a paragraph that the box cut off before"), (70, 212, "its last line.")],
                    [("text", (68, 190, 260, 203))],
                    [("text", "a paragraph that the box cut off before\nits last line.")]),
    "tabbed_lines": ([(70, 200, "38.", 10, "Helvetica-Bold"), (105, 200, "Returning officer", 10, "Helvetica-Bold")],
                     [("section_header", (103, 190, 195, 203))], [("section_header", "38. Returning officer")]),
    "named_captions": ([(100, 436, "Figure 3: A map")], [("picture", PICTURE), ("text", (98, 426, 200, 440))],
                       [("picture", ""), ("caption", "Figure 3: A map")]),
    "figure_labels": ([(308, 350, "North")], [("picture", PICTURE)], [("picture", ""), ("child", "North")]),
    "formula_parts": ([(150, 200, "y = 2 x + 1"), (400, 200, "(4)")], [], [("formula", "y = 2 x + 1 (4)")]),
    "missed_cells": ([(100 + 90 * x, 200 + 22 * y, f"{x}{y}") for y in range(3) for x in range(2)], [],
                     [("table", "00 10\n01 11\n02 12")]),
    "list_markers": ([(70, 200, "1. first"), (70, 212, "2. second")], [("text", (68, 190, 140, 215))],
                     [("list_item", "1. first"), ("list_item", "2. second")]),
    "doubtful_labels": ([(70, 200, "Further work", 13, "Helvetica-Bold"), (240, 670, "17")], [],
                        [("section_header", "Further work"), ("page_footer", "17")]),
    "small_type_at_the_foot": ([(70, 600, "3 See the notes.", 8)], [("text", (68, 590, 140, 603))],
                               [("footnote", "3 See the notes.")]),
    "unmarked_notes": ([(70, 660, "Printed on recycled paper.", 8)], [("footnote", (68, 650, 170, 663))],
                       [("page_footer", "Printed on recycled paper.")]),
    "content_in_margins": ([(70, 660, "[1] Counted from the bridge.", 8)], [("page_footer", (68, 650, 180, 663))],
                           [("footnote", "[1] Counted from the bridge.")]),
    "line_breaks": ([(70, 200, "2 Methods", 14), (70, 216, "2.1 Counting", 11)],
                    [("section_header", (68, 186, 150, 219))],
                         [("section_header", "2 Methods"), ("section_header", "2.1 Counting")]),
}  # fmt: skip


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_makes_its_correction(rule):
    lines, found, expected = CASES[rule]
    frames = [PICTURE] if any(label == "picture" for label, _ in found) else []
    # The reviser can often do a rule's work, so it is kept out of the others' cases.
    idle = {"line_breaks", "doubtful_labels"} - {rule}
    regions = refined(BODY + lines, [BODY_BOX, *found], idle, frames)
    assert [(r.label if r.parent is None else "child", r.text) for r in regions[1:]] == expected
    assert refined(BODY + lines, [BODY_BOX, *found], {rule, *idle}, frames) != regions


@pytest.mark.parametrize(
    ("text", "is_caption"),
    [("Figure 3: Map", True), ("TABLE IV", True), ("Fig. 2.1 Results", True), ("图1 结果", True),
     ("Figure 3 shows", False), ("Table 2.1 lists", False), ("Table 12, above", False), ("Tables 1", False)],
)  # fmt: skip
def test_a_sentence_about_a_figure_is_no_caption(text, is_caption):
    assert bool(CAPTION.match(text)) == is_caption


def test_a_captions_name_takes_the_title_under_it():
    lines = [(100, 436, "Diagram 2", 10, "Helvetica-Bold"), (100, 449, "Herons by month")]
    *_, caption = refined(
        BODY + lines, [BODY_BOX, ("picture", PICTURE)], ["line_breaks"], [PICTURE]
    )
    assert (caption.label, caption.text) == ("caption", "Diagram 2\nHerons by month")


def test_a_captions_name_takes_the_title_beside_it():
    lines = [(100, 442, "Diagram 2"), (170, 436, "Herons by month"), (170, 448, "and by pond")]
    *_, caption = refined(BODY + lines, [BODY_BOX, ("picture", PICTURE)], rectangles=[PICTURE])
    assert (caption.label, caption.text) == ("caption", "Diagram 2 Herons by month\nand by pond")


def test_a_caption_at_the_foot_needs_no_figure_on_its_page():
    lines = [(70, 600, "Figure 4.16. Options of the tool", 10, "Helvetica-Bold")]
    _, last = refined(
        BODY + lines, [BODY_BOX, ("section_header", (68, 590, 230, 603))], certainty=1
    )
    assert last.label == "caption"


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


def test_a_note_may_be_carried_over_from_the_last_page():
    lines = [
        (70, 600, "Book of the Weir, in its second edition.", 8),
        (70, 611, "3 See the notes.", 8),
    ]
    found = [BODY_BOX, ("text", (68, 592, 230, 603)), ("footnote", (68, 603, 140, 614))]
    _, *notes = refined(BODY + lines, found, ["line_breaks"], certainty=1)
    assert [note.label for note in notes] == ["footnote", "footnote"]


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


@pytest.mark.parametrize(("over", "label"), [("section_header", "list_item"), ("text", "footnote")])
def test_small_references_under_their_heading_are_no_notes(over, label):
    lines = [(70, 580, "References"), (70, 600, "[1] The Weir.", 8), (70, 611, "[2] A Heron.", 8)]
    items = [("list_item", (68, top, 130, top + 10)) for top in (593, 604)]
    found = [BODY_BOX, (over, (68, 570, 130, 583)), *items]
    regions = refined(BODY + lines, found, certainty=1)
    assert [region.label for region in regions[2:]] == [label] * 2


def test_a_page_number_and_a_name_are_no_note():
    found = [BODY_BOX, ("footnote", (68, 650, 170, 663))]
    _, footer = refined([*BODY, (70, 660, "220 The Weir", 8)], found, ["doubtful_labels"])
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


def test_a_page_taken_for_a_picture_keeps_its_text():
    picture, child = refined(BODY, [("picture", (0, 0, 500, 700))], certainty=1)
    assert (picture.text, child.parent, child.recovered, child.score) == (
        "",
        picture.id,
        True,
        None,
    )
    (alone,) = refined(BODY, [("picture", (0, 0, 500, 700))], certainty=1, labels=["text"])
    assert (alone.id, alone.order, alone.parent, alone.text) == (1, 1, None, child.text)


def test_a_doubtful_picture_of_mere_words_is_text():
    assert [region.label for region in refined(BODY, [("picture", (60, 80, 350, 150))])] == ["text"]


@pytest.mark.parametrize(
    ("size", "around", "labels", "is_a_word"),
    [(30, None, ["picture"], False), (30, "picture", ["picture"], False), (30, "formula", ["formula"], True),
     (10, None, [], True)],
)  # fmt: skip
def test_a_large_icon_from_a_font_is_a_picture(size, around, labels, is_a_word):
    box = (70, 200, 70 + size, 200 + size)
    icon = Word("\uf0e0", box, box, size)
    text = Word("running", (70, 100, 110, 110), (70, 100, 110, 110), 10)
    blocks, words = with_icons_as_pictures(
        [Block(around, 0.9, box)] if around else [], [text, icon]
    )
    assert [block.label for block in blocks] == labels
    assert (icon in words) == is_a_word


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


@pytest.mark.parametrize("from_right", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_columns_are_finished_between_full_width_blocks(seed, from_right):
    dice, y = random.Random(seed), 40
    blocks = [Block("page_header", 1, (400, 10, 500, 20))]
    for _ in range(dice.randint(1, 3)):
        blocks.append(Block("section_header", 1, (0, y, 600, y + 15)))
        count = dice.randint(2, 3)
        for column in range(count)[:: -1 if from_right else 1]:
            top, left = y + 25, column * 600 / count
            for _ in range(dice.randint(1, 3)):
                height = dice.choice([30, 60])  # so that gaps often line up across the columns
                blocks.append(Block("text", 1, (left, top, left + 600 / count - 20, top + height)))
                top += height + 10
        y += 250
    blocks += [Block("footnote", 1, (0, 800, 200, 810)), Block("page_footer", 1, (0, 820, 20, 830))]
    assert reading_order(dice.sample(blocks, len(blocks)), 840, from_right=from_right) == blocks


def test_a_plain_opening_is_none_of_the_marked_ones():
    words = [
        "Figure",
        "table",
        "Note",
        "sources",
        "o",
        "iv",
        "IV",
        "A",
        "a",
        "2",
        "2.1",
        "•",
        "the",
    ]
    marks = ["", ".", ",", ":", ")"]
    lines = [f"{a}{b} {c}{d} on" for a, b, c, d in itertools.product(words, marks, repeat=2)]
    marked = {line for line in lines if any(opening.match(line) for opening in OPENINGS)}
    plain = set(filter(PLAIN_OPENING.match, lines))
    assert min(len(marked), len(plain)) > 100
    assert not marked & plain


def test_captions_stay_with_their_figures():
    places = [("picture", (0, 0, 200, 100)), ("caption", (0, 105, 200, 115)), ("picture", (220, 0, 420, 100)),
              ("caption", (220, 105, 420, 115)), ("text", (0, 130, 420, 200))]  # fmt: skip
    blocks = [Block(label, 1, box) for label, box in places]
    assert reading_order(blocks[::-1], 800) == blocks
