"""Headers, footers and logos that repeat are left out of the structure."""

from dataclasses import replace

import pytest

from layoutcli.structure.document import structure_of
from tests.support.blocks import LINE, outline, texts
from tests.support.results import Item, document, heading, picture, text


def test_a_footer_is_known_by_repeating_whatever_its_label_height_or_side():
    footers = [
        heading("River Trust | Report 2026 | 1", 8, top=400),
        text("2 | River Trust | Report 2026", size=8, top=700),
        heading("River Trust | Report 2026 | 3", 8, top=520),
        Item("page_header", "4 | River Trust | Report 2026", 8, top=300),
    ]
    blocks = structure_of(document(*([text(), footer] for footer in footers)))
    assert [block.text for block in blocks] == [LINE] * 4


def test_a_header_that_names_its_section_goes_with_the_number_beside_it():
    def page(name, number):
        return [
            Item("page_header", name, top=30),
            Item("page_header", number, top=30, left=500),
            text(),
        ]

    result = document(page("Herons", "ii"), page("Wrens", "iii"), page("Swans", "iv"))
    assert len(structure_of(result)) == 3


@pytest.mark.parametrize(
    "names", [["Question 1", "Question 2", "Question 3"], [*"ABCD", *["Duties"] * 3]]
)
def test_headings_at_the_top_of_every_page_stay(names):
    result = document(*([heading(name, 20), text()] for name in names))
    assert texts(result, "heading", "title") == names


def test_a_footer_that_occurs_once_and_reads_as_content_is_kept():
    remark = Item("page_footer", "The March walk was cut short by a flood.", top=700)
    assert texts(document([text(), remark]), "note") == [remark.text]
    assert texts(document([text(), replace(remark, text="12 | River Trust")]), "note") == []


def test_totals_at_the_foot_of_every_page_stay():
    totals = ["Total 310", "Total 75", "Total 1200"]
    assert (
        texts(document(*([text(), text(total)] for total in totals)), "paragraph")[1::2] == totals
    )


@pytest.mark.parametrize("label", ["section_header", "page_header"])
def test_a_title_on_every_page_is_said_once(label):
    result = document(*([Item(label, "Monthly Statement", 20), text()] for _ in range(4)))
    assert outline(result) == [(0, "Monthly Statement")]


@pytest.mark.parametrize(("size", "expected"), [(16, [(0, "A Year of Birds")]), (9, [])])
def test_a_large_header_of_a_single_page_is_its_title(size, expected):
    page = [Item("page_header", "A Year of Birds", size), heading("1 Banks", 12), text()]
    assert outline(document(page)) == [*expected, (1, "1 Banks")]


def test_a_logo_on_every_page_is_no_figure():
    logo = picture(40, 20, top=20, left=500)
    result = document(*([logo, text(top=80), picture(), text()] for _ in range(3)))
    assert [block.regions[0].id for block in structure_of(result) if block.kind == "figure"] == [
        2
    ] * 3


@pytest.mark.parametrize(
    ("top", "words", "left"),
    [(728, "Counts are rounded. River Trust (2026) 3", "Counts are rounded."),
     (740, "River Trust (2026) 3\nCounts are rounded.", "Counts are rounded."),
     (728, "Counts are rounded. River Trust (2026) 9", None),
     (400, "Counts are by the River Trust (2026) 3", None)],
)  # fmt: skip
def test_a_footer_that_was_boxed_with_text_is_taken_out_of_it(top, words, left):
    pages = [[text(), Item("page_footer", f"River Trust (2026) {n}", 8, top=740)] for n in (1, 2)]
    last = [text(), text(words, size=8, top=top, width=400, height=24)]
    assert structure_of(document(*pages, last))[-1].text == (left or words)
