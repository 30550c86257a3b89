"""Whole pages that detectors misread or miss."""

import pytest

from layoutcli.regions.layout import refined_layout
from layoutcli.results.types import Style
from tests.support import pages
from tests.support.pages import PROSE, prose, put, regions_of, summary, width, written


def sections(right_hand):
    return "".join(
        put(70, y, heading, 13)
        + "".join(put(70, y + d, "Keeper") + put(200, y + d, right_hand) for d in (22, 44))
        for y, heading in ((120, "Education"), (200, "Work"), (280, "Languages"))
    )


@pytest.mark.parametrize("certainty", [0.5, 1])
def test_the_headings_of_a_cv_are_not_lost_in_a_table(certainty):
    found = [("table", (68, 108, 330, 328))]
    regions = summary(regions_of(written(sections("The weir at Oxford")), found, certainty))
    headings = [text for label, text in regions if label == "section_header"]
    assert headings == ["Education", "Work", "Languages"]


def test_figures_under_large_headings_stay_a_table():
    regions = regions_of(written(sections("1,250")), [("table", (68, 108, 230, 328))])
    assert [region.label for region in regions] == ["table"]


def test_two_long_missed_rows_are_a_table():
    page = "".join(
        put(70 + 50 * at, 200, "ABCDEFG"[at]) + put(70 + 50 * at, 222, f"0.{at}") for at in range(7)
    )
    assert [region.label for region in regions_of(written(page))] == ["table"]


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
    (block,) = refined_layout([], ready.content, ready.ink, ready.plan.frame, ())
    assert block.style() == Style(11, bold=False, italic=True, fixed_pitch=False, lead=len(lead))


@pytest.mark.parametrize(("label", "size"), [("section_header", 13), ("text", 10)])
def test_a_ruled_grid_of_paragraphs_is_a_table_unless_it_has_headings(label, size):
    page, found = "".join(pages.rule(x, 100, x, 400) for x in (30, 140, 470)), []
    page += "".join(pages.rule(30, y, 470, y) for y in (100, 200, 300, 400))
    for y, heading in ((120, "Education"), (220, "Experience"), (320, "Interests")):
        page += put(40, y, heading, size, "B") + prose(150, y, 300)
        found += [(label, (38, y - 11, 110, y + 3)), ("text", (148, y - 9, 452, y + 52))]
    labels = [region.label for region in regions_of(written(page), found)]
    assert ("table" in labels) == (label == "text")


def test_the_two_columns_of_a_dictionary_are_no_table():
    page = "".join(
        prose(x, 100 + 95 * n, 190, text=f"Heron, noun. {PROSE}")
        for x in (50, 260)
        for n in range(4)
    )
    regions = regions_of(written(page), [("table", (48, 90, 455, 475))], certainty=0.5)
    assert {region.label for region in regions} == {"text"}
    assert all(region.box[2] - region.box[0] < 200 for region in regions)


def test_falling_years_beside_paragraphs_are_no_axis():
    page = "".join(
        put(40, 120 + 80 * n, str(2020 - n)) + prose(110, 120 + 80 * n, 250)
        + put(400, 120 + 80 * n, "Leeds")
        for n in range(4)
    )  # fmt: skip
    found = regions_of(written(page), [("table", (38, 108, 455, 425))])
    assert "picture" not in [region.label for region in found]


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
    found = regions_of(written(page))
    assert [region.label for region in found] == ["table", "text", "table"]


@pytest.mark.parametrize("found", [[], [("text", (68, 90, 460, 200))]])
def test_columns_are_not_read_across_a_narrow_gutter(found):
    row = "the keeper walks the bank at dawn and"
    second = 70 + width(row) + 7
    page = "".join(
        put(70, 100 + 12 * at, row)
        + put(second, 100 + 12 * at, "herons stand in the shallow water")
        for at in range(8)
    )
    left, right = regions_of(written(page), found, certainty=0.5)
    assert (left.text, right.text[:6]) == ("\n".join([row] * 8), "herons")
