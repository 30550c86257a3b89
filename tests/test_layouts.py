"""Whole pages that detectors misread, and pages on which a rule must not fire."""

import pytest

from layoutcli.refine.block import Block
from layoutcli.refine.layout import refined_layout
from layoutcli.refine.order import reading_order
from layoutcli.refine.rules import RULES
from layoutcli.results.types import Style
from tests.support import pages
from tests.support.pages import PROSE, prose, put, regions_of, width, wrapped, written


def summary(regions):
    return [(region.label, " ".join(region.text.split())) for region in regions]


@pytest.mark.parametrize(("x", "step", "leading"), [(45, 1, 22), (450, 1, 12), (58, 5, 12)])
@pytest.mark.parametrize("misread_as", ["list_item", "table", None])
def test_line_numbers_stay_out_of_their_paragraphs(x, step, leading, misread_as):
    lines = [(paragraph, line) for paragraph in range(4) for line in wrapped(PROSE, 360)]
    page, found = "", []
    for at, (paragraph, line) in enumerate(lines):
        y = 100 + leading * at + 14 * paragraph
        page += put(70, y, line) + put(x, y, str(at + 1), 8) * ((at + 1) % step == 0)
        found += [("list_item", (min(x, 70), y - 9, 465, y + 3))] * (misread_as == "list_item")
    found += [("table", (40, 90, 465, y + 3))] * (misread_as == "table")
    numbers, *rest = summary(regions_of(written(page), found if step == 1 else []))
    assert numbers == ("page_header", " ".join(map(str, range(step, len(lines) + 1, step))))
    assert rest == [("text", PROSE)] * 4


def test_the_numbers_of_a_list_are_no_line_numbers():
    items = [f"Walk the bank at dawn and count bird number {n}." for n in range(1, 7)]
    page = "".join(
        put(50, 100 + 16 * n, str(n + 1)) + put(70, 100 + 16 * n, t) for n, t in enumerate(items)
    )
    found = [("list_item", (48, 91 + 16 * n, 300, 103 + 16 * n)) for n in range(6)]
    assert summary(regions_of(written(page), found)) == [
        ("list_item", f"{n + 1} {t}") for n, t in enumerate(items)
    ]


RULER = "".join(put(40, 60 + 21 * at, str(at + 1), 9) for at in range(28))


def test_a_ruler_of_line_numbers_on_a_sparse_page_is_one_header():
    page = RULER + put(200, 102, "District Court", font="B") + prose(70, 165, leading=12)
    found = [("section_header", (198, 92, 272, 105)), ("text", (68, 155, 432, 205))]
    assert summary(regions_of(written(page), found)) == [
        ("page_header", " ".join(map(str, range(1, 29)))),
        ("section_header", "District Court"),
        ("text", PROSE),
    ]


def test_the_empty_rows_of_a_sheet_keep_their_numbers():
    page = RULER + "".join(put(70, 60 + 21 * at, "Ann Lee", 9) for at in range(3))
    found = regions_of(written(page), [("table", (38, 50, 300, 632))], certainty=1)
    assert [region.label for region in found] == ["table"]


SECTIONS = ["The weir", "The ponds", "Counting", "Herons", "Other birds", "Results"]


def contents(entry, page_numbers):
    rows = list(enumerate(zip(SECTIONS, page_numbers, strict=True), 1))
    page = "".join(
        put(70, 100 + 16 * n, entry.format(n=n, name=name))
        + put(260 - width(str(number)), 100 + 16 * n, str(number))
        for n, (name, number) in rows
    )
    return page, [("list_item", (68, 91 + 16 * n, 200, 103 + 16 * n)) for n, _ in rows]


@pytest.mark.parametrize("entry", ["{n}. {name}", "{name} . . . . . . . . ."])
@pytest.mark.parametrize("misread", [True, False])
@pytest.mark.parametrize(("label", "left"), [("text", 278), ("list_item", 246)])
def test_entries_before_rising_page_numbers_are_contents(entry, misread, label, left):
    page, items = contents(entry, [2, 3, 3, 8, 11, 15])
    found = [(label, (left, 106, 482, 195)), *items * misread]
    index, beside = regions_of(written(page + prose(280, 116, 200)), found, certainty=1)
    assert (index.label, beside.label) == ("document_index", "text")
    assert index.text.split("\n")[3] == entry.format(n=4, name="Herons") + " 8"
    assert " ".join(beside.text.split()) == PROSE


@pytest.mark.parametrize(
    ("entry", "numbers"),
    [
        ("{n}. {name}", [5, 10, 4, 8, 2, 15]),  # marks for each question
        ("{n}. {name}", [1, 2, 3, 4, 5, 6]),  # the boxes of a form
        ("{name}", [2, 3, 3, 8, 11, 15]),  # a sorted count
    ],
)
def test_other_numbers_after_a_list_make_no_contents(entry, numbers):
    page, items = contents(entry, numbers)
    assert "document_index" not in [region.label for region in regions_of(written(page), items)]


def sections(right_hand):
    return "".join(
        put(70, y, heading, 13)
        + "".join(put(70, y + d, "Keeper") + put(200, y + d, right_hand) for d in (22, 44))
        for y, heading in ((120, "Education"), (200, "Work"), (280, "Languages"))
    )


@pytest.mark.parametrize("certainty", [0.5, 1])
def test_the_sections_of_a_cv_are_no_table(certainty):
    found = [("table", (68, 108, 330, 328))]
    regions = summary(regions_of(written(sections("The weir at Oxford")), found, (), certainty))
    assert "table" not in dict(regions)
    headings = [text for label, text in regions if label == "section_header"]
    assert headings == ["Education", "Work", "Languages"]


def test_figures_under_large_headings_stay_a_table():
    regions = regions_of(written(sections("1,250")), [("table", (68, 108, 230, 328))])
    assert [region.label for region in regions] == ["table"]


@pytest.mark.parametrize(("columns", "is_table"), [(7, True), (3, False)])
def test_two_missed_rows_are_a_table_if_they_are_long(columns, is_table):
    page = "".join(
        put(70 + 50 * at, 200, "ABCDEFG"[at]) + put(70 + 50 * at, 222, f"0.{at}")
        for at in range(columns)
    )
    assert ([region.label for region in regions_of(written(page))] == ["table"]) == is_table


@pytest.mark.parametrize(
    ("text", "is_code"),
    [
        ("count birds.csv --by day", True),
        ("cat birds.csv | sort", True),
        ("cd ~/birds", True),
        ("--by day", False),
        ("well-kept birds - and more", False),
    ],
)
def test_a_command_in_a_fixed_pitch_font_is_code(text, is_code):
    page = prose(70, 100) + put(70, 200, text, font="C")
    found = [("text", (68, 90, 432, 140)), ("text", (68, 190, 72 + width(text, font="C"), 203))]
    _, command = regions_of(written(page), found)
    assert (command.label == "code") == is_code


@pytest.mark.parametrize(("size", "font"), [(13, "H"), (10, "B")])
@pytest.mark.parametrize("misread", [True, False])
def test_headings_in_the_margin_precede_their_paragraphs(size, font, misread):
    page, expected = "", []
    for at, heading in enumerate(["Background", "The count", "Next steps"]):
        y = 120 + 160 * at
        page += put(40, y, heading, size, font) + prose(150, y, 300) + prose(150, y + 70, 300)
        expected += [("section_header", heading), ("text", PROSE), ("text", PROSE)]
    assert (
        summary(regions_of(written(page), [("table", (38, 108, 455, 565))] * misread)) == expected
    )


@pytest.mark.parametrize(("is_ruled", "is_table"), [(True, True), (False, False)])
def test_rules_between_its_rows_keep_a_sure_table_of_paragraphs(is_ruled, is_table):
    page = "".join(
        put(40, y, "Term", font="B") + prose(150, y, 300) + pages.rule(38, y + 60, 455, y + 60) * is_ruled
        for y in (120, 200, 280)
    )  # fmt: skip
    found = regions_of(written(page), [("table", (38, 108, 455, 342))], certainty=1)
    assert ([region.label for region in found] == ["table"]) == is_table


def test_terms_beside_short_descriptions_stay_a_table():
    page = "".join(
        put(40, 120 + 20 * n, "Term", font="B") + put(150, 120 + 20 * n, PROSE[:50])
        for n in range(6)
    )
    assert [r.label for r in regions_of(written(page), [("table", (38, 108, 400, 225))])] == [
        "table"
    ]


@pytest.mark.parametrize("turn", ["0 1 -1 0 800 0", "0 -1 1 0 -350 420"])
@pytest.mark.parametrize("misread_as", ["picture", "table", None])
def test_a_sideways_table_is_a_table(turn, misread_as):
    cells = "".join(put(100 + 50 * c, 100 + 16 * r, f"{r}.{c}") for r in range(6) for c in range(4))
    sideways = f"q {turn} cm {put(100, 80, 'Table 3: Depths')} {cells} Q "
    found = [("text", (68, 90, 432, 140)), *[(misread_as, (150, 370, 300, 610))] * bool(misread_as)]
    regions = summary(regions_of(written(prose(70, 100) + sideways), found))
    rows = " ".join(f"{r}.{c}" for r in range(6) for c in range(4))
    assert regions == [("text", PROSE), ("caption", "Table 3: Depths"), ("table", rows)]


def test_columns_without_their_font_are_paragraphs():
    # The lines differ: without their font, PDFium takes equal ones for one that is printed twice.
    lines = [
        "港の事務所では毎朝潮の高さを記録して",
        "船の出入りの時刻とともに帳面に残して",
        "月の終わりには町の役場へ届けています",
    ]
    page = "".join(
        f"BT /J 10 Tf {x} {600 - 70 * paragraph - 16 * row} Td <{(mark + line).encode('utf-16-be').hex()}> Tj ET "
        for x, mark in ((50, "左"), (270, "右")) for paragraph in range(3) for row, line in enumerate(lines)
    )  # fmt: skip

    def edit(pdf, own):
        own.Resources.Font.J = pages.cjk_font("UniJIS-UCS2-H")

    assert [(r.label, r.text[0]) for r in regions_of(written(page, edit))] == [
        ("text", m) for m in "左左左右右右"
    ]


ORDERS = {
    "a figure across the last two columns": [
        ("title", (0, 0, 300, 20)),
        ("text", (0, 30, 180, 100)),
        ("text", (0, 110, 180, 200)),
        ("text", (0, 210, 180, 400)),
        ("text", (200, 30, 380, 100)),
        ("text", (400, 30, 580, 100)),
        ("picture", (200, 115, 580, 280)),
        ("text", (200, 300, 380, 400)),
        ("text", (400, 300, 580, 400)),
    ],
    "a table across the first two": [
        ("title", (0, 0, 580, 20)),
        ("text", (0, 30, 180, 100)),
        ("text", (200, 30, 380, 100)),
        ("table", (0, 110, 380, 200)),
        ("text", (0, 210, 180, 300)),
        ("text", (200, 210, 380, 300)),
        ("text", (400, 30, 580, 100)),
        ("text", (400, 110, 580, 300)),
    ],
    "a short heading under the columns": [
        ("text", (0, 0, 280, 200)),
        ("text", (300, 0, 580, 200)),
        ("section_header", (0, 215, 120, 230)),
        ("text", (0, 235, 580, 300)),
    ],
    "a heading inside a column": [
        ("title", (0, 0, 580, 20)),
        ("text", (0, 30, 280, 100)),
        ("section_header", (0, 110, 120, 125)),
        ("text", (0, 130, 280, 200)),
        ("text", (300, 30, 580, 100)),
        ("text", (300, 110, 580, 200)),
    ],
    "captions above their tables": [
        ("caption", (0, 0, 400, 20)),
        ("table", (0, 18, 400, 200)),
        ("caption", (0, 202, 400, 222)),
        ("table", (0, 226, 400, 400)),
    ],
}


@pytest.mark.parametrize("case", ORDERS)
def test_reading_order(case):
    blocks = [Block(label, 1, box) for label, box in ORDERS[case]]
    assert reading_order(blocks[::-1], 800) == blocks


def line(label, x, y, text, size=10, font="H"):
    return put(x, y, text, size, font), (
        label,
        (x - 1, y - size, x + width(text, size, font) + 1, y + size / 4),
    )


FIGURE = "100 280 200 120 re S ", ("picture", (100, 300, 300, 420))
# By rule: what comes close to making it fire, on a page of prose.
NEAR_MISSES = {
    "fixed_pitch": [line("text", 70, 300, "https://example.org/birds", font="C")],
    "stray_lines": [(put(70, 252, "A new paragraph that the model missed."), None)],
    "tabbed_lines": [line("text", 70, 300, "Count:"), line("text", 120, 300, "twelve herons")],
    "named_captions": [FIGURE, line("text", 100, 436, "Figure 3 shows the weir.")],
    "figure_labels": [FIGURE, (put(100, 436, "Source: the keeper"), None)],
    "formula_parts": [(put(70, 300, "Where herons stand, depth = shallow water"), None)],
    "missed_cells": [(prose(x, y, 170), None) for x in (70, 260) for y in (290, 400, 510)],
    "list_markers": [
        (
            put(70, 300, "They counted until day") + put(70, 312, "3. Then it rained."),
            ("text", (68, 290, 180, 315)),
        )
    ],
    "line_breaks": [
        (
            put(70, 300, "Birds seen in", 14) + put(70, 316, "12 Valleys", 14),
            ("section_header", (68, 286, 180, 320)),
        )
    ],
    "doubtful_labels": [
        line("text", 70, 300, "Do not feed the birds.", font="B"),
        line("section_header", 70, 340, "What we found:", font="B"),
        line("section_header", 70, 70, "3 Results", font="B"),
        line("text", 70, 660, "It rained on day 17"),
    ],
    "content_in_margins": [
        line("page_header", 70, 40, "3 Results", 9),
        line("page_footer", 70, 670, "12 Mill Lane, Dunwich", 8),
    ],
    "small_type_at_the_foot": [line("list_item", 70, 600, "3. Go back to the office.")],
    "unmarked_notes": [line("footnote", 70, 660, "[1] Counted from the bridge.", 8)],
}


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_leaves_a_right_page_alone(rule):
    parts = [(prose(70, y), ("text", (68, y - 10, 432, y + 39))) for y in (100, 204)] + NEAR_MISSES[
        rule
    ]
    data, found = written("".join(page for page, _ in parts)), [box for _, box in parts if box]
    assert regions_of(data, found) == regions_of(data, found, RULES)


@pytest.mark.parametrize(
    ("part", "label"),
    [
        (line("page_header", 70, 80, "3.1 Results", font="B"), "section_header"),
        (line("text", 70, 70, "4 Discussion", 12), "section_header"),
        (line("footnote", 70, 660, "a) Counted twice", 8), "footnote"),
        (line("footnote", 70, 660, "and so it goes on.", 8), "footnote"),
        (line("text", 70, 660, "2 Counted from the bridge.", 8), "footnote"),
        (line("page_footer", 70, 660, "* Estimated", 8), "footnote"),
        (
            (
                put(70, 657, "1", 5) + put(82, 660, "http://example.org", 8),
                ("page_footer", (68, 650, 160, 663)),
            ),
            "footnote",
        ),
    ],
)
def test_content_is_never_furniture(part, label):
    page, found = part
    regions = regions_of(written(prose(70, 100) + page), [("text", (68, 90, 432, 140)), found])
    assert sorted(region.label for region in regions) == sorted(["text", label])


LISTING = (
    "def count(birds):\n    total = 0    # so far\n\n    for bird in birds:\n        total += 1"
)


@pytest.mark.parametrize("by_spaces", [True, False])
def test_a_listing_is_one_region_with_its_indentation(by_spaces):
    page, found = prose(70, 100), [("text", (68, 90, 432, 140))]
    for at, text in enumerate(LISTING.split("\n")):
        indent = 0 if by_spaces else len(text) - len(text.lstrip())
        page += put(70 + 5.4 * indent, 200 + 11 * at, text[indent:], 9, "C")
        found += [("text", (68, 192 + 11 * at, 220, 202 + 11 * at))] * bool(text)
    assert [(r.label, r.text) for r in regions_of(written(page), found)[1:]] == [("code", LISTING)]


def test_style_is_that_of_most_letters():
    lead = "Data analysis."
    page = put(70, 100, lead, 11, "B") + put(
        73 + width(lead, 11, "B"), 100, "All birds were counted twice", 11, "I"
    )
    ready = pages.prepared(written(page))
    (block,) = refined_layout([], ready.content, ready.ink, ready.plan.frame)
    assert block.style() == Style(11, bold=False, italic=True, fixed_pitch=False, lead=len(lead))


@pytest.mark.parametrize(("label", "is_table"), [("section_header", False), ("text", True)])
def test_ruled_bands_with_headings_are_no_table(label, is_table):
    page, found = "".join(pages.rule(x, 100, x, 400) for x in (30, 140, 470)), []
    page += "".join(pages.rule(30, y, 470, y) for y in (100, 200, 300, 400))
    for y, heading in ((120, "Education"), (220, "Experience"), (320, "Interests")):
        page += put(40, y, heading, 12, "B") + prose(150, y, 300)
        found += [(label, (38, y - 11, 110, y + 3)), ("text", (148, y - 9, 452, y + 52))]
    labels = [region.label for region in regions_of(written(page), found, certainty=1)]
    assert ("table" in labels) == is_table


@pytest.mark.parametrize(("count", "is_table"), [(3, True), (6, False)])
def test_it_takes_more_doubtful_headings_to_overrule_a_grid(count, is_table):
    tops = range(100, 100 + 90 * count + 1, 90)
    page, found = "".join(pages.rule(x, 100, x, tops[-1]) for x in (30, 140, 470)), []
    page += "".join(pages.rule(30, y, 470, y) for y in tops)
    for y in (top + 20 for top in tops[:-1]):
        page += put(40, y, "Education", 12, "B") + prose(150, y, 300)
        found += [("section_header", (38, y - 11, 110, y + 3)), ("text", (148, y - 9, 452, y + 52))]
    assert ("table" in [region.label for region in regions_of(written(page), found)]) == is_table


def test_falling_years_beside_paragraphs_are_no_axis():
    page = "".join(
        put(40, 120 + 80 * n, str(2020 - n)) + prose(110, 120 + 80 * n, 250)
        + put(400, 120 + 80 * n, "Leeds")
        for n in range(4)
    )  # fmt: skip
    found = regions_of(written(page), [("table", (38, 108, 455, 425))])
    assert "picture" not in [region.label for region in found]


@pytest.mark.parametrize("key", ["[{}]", "[Knu8{}]"])
@pytest.mark.parametrize(("count", "label"), [(3, "list_item"), (1, "text")])
def test_several_paragraphs_with_citation_keys_are_a_list(key, count, label):
    page = "".join(
        prose(70, 120 + 60 * n, text=f"{key.format(n + 1)} {PROSE}") for n in range(count)
    )
    found = [("text", (68, 110 + 60 * n, 432, 160 + 60 * n)) for n in range(count)]
    assert [r.label for r in regions_of(written(page), found, certainty=1)] == [label] * count


def test_missed_items_in_columns_are_no_table():
    page = "".join(
        put(70 + 150 * column, 120 + 24 * row, "• Bird counts")
        for column in range(2)
        for row in range(3)
    )
    assert [region.label for region in regions_of(written(page))] == ["list_item"] * 6


def test_a_missed_paragraph_parts_two_missed_tables():
    def cells(top):
        return "".join(
            put(70 + 90 * x, top + 22 * y, f"{x}{y}") for y in range(4) for x in range(3)
        )

    page = cells(120) + prose(70, 210) + cells(270)
    found = regions_of(written(page), without=["tables"])
    assert [region.label for region in found] == ["table", "text", "table"]
