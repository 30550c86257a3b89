"""The structure's title, its headings and their levels."""

from dataclasses import replace

import pytest

from layoutcli.results.structure import Bookmark
from layoutcli.structure.document import structure_of
from layoutcli.structure.numbering import numbers_of
from tests.support import results
from tests.support.blocks import LINE, outline, texts
from tests.support.results import PROSE, document, heading, text


def sections(*headings):
    """After a paragraph, so that none is the title."""
    return document([text(), *(part for one in headings for part in (one, text()))])


def test_a_short_first_page_is_no_cover():
    first = [
        heading("Reeds", 20),
        text("They were cut back in the spring."),
        heading("Wrens"),
        text("Two"),
    ]
    assert outline(document(first, [heading("Hedges", 20), text()])) == [
        (1, "Reeds"), (2, "Wrens"), (1, "Hedges"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("names", "levels"),
    [
        ("1 Banks;1.1 Reeds;1.1.1 Wrens;1.2 Hedges;2 Water;References", [1, 2, 3, 2, 1, 1]),
        ("I. Banks;A. Reeds;1. Wrens;2. Rails;B. Hedges;II. Water", [1, 2, 3, 3, 2, 1]),
        ("Abstract;1 Banks;Reeds;Hedges;2 Water;Appendix A Lists;A.1 May", [1, 1, 2, 2, 1, 1, 2]),
        ("Part I Banks;Item 1. Reeds;Item 1A. Rails;Part II Water", [1, 2, 2, 1]),
    ],
)
def test_levels_from_numbers_in_one_type(names, levels):
    found = outline(sections(*(heading(name, 11) for name in names.split(";"))))
    assert found == list(zip(levels, names.split(";"), strict=True))


def test_the_letter_i_after_h_is_no_numeral():
    assert [number.series for number in numbers_of(["I. a", "H. b", "I. c"])] == ["I.", "A.", "A."]


@pytest.mark.parametrize("saved", [lambda result: result, results.as_released])
def test_levels_from_type(saved):
    sizes = [20, 15, 11, 15, 20, 11]
    result = saved(
        sections(*(heading(f"Bridge {'abcdef'[i]}", size) for i, size in enumerate(sizes)))
    )
    assert [level for level, _ in outline(result)] == [1, 2, 3, 2, 1, 2]


def test_a_large_callout_does_not_close_a_numbered_section():
    result = sections(heading("2.1 Reeds"), heading("Did you know?", 20), heading("2.2 Hedges"))
    assert [level for level, _ in outline(result)] == [1, 2, 1]


def test_bookmarks_give_levels_and_find_what_the_model_missed():
    result = sections(
        heading("Banks"), heading("1.1 Reeds", 18), text(f"Hedges\n{PROSE}"), heading("Water")
    )
    marks = [("Slide 1", 1), ("Banks", 1), ("Reeds", 2), ("HEDGES", 2), ("", 1)]
    assert outline(result, [Bookmark(*mark, page=1) for mark in marks]) == [
        (1, "Banks"), (2, "1.1 Reeds"), (2, "Hedges"), (1, "Water"),
    ]  # fmt: skip


def test_stacked_headings_are_two_and_a_wrapped_one_is_one():
    result = document(
        [text(), heading("3 Results\n3.1 Winter"), text(),
         heading("3.2 The return of the warblers in"), heading("April", space=1), text(),
         heading("Chapter 4", 18), heading("Next year", 24, space=20), text()]
    )  # fmt: skip
    assert outline(result) == [
        (1, "3 Results"), (2, "3.1 Winter"), (2, "3.2 The return of the warblers in April"),
        (1, "Chapter 4 Next year"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "false",
    [
        heading("Towpath House, Salem, OR 97301"),
        heading("(15.21)"),
        heading("Warning", 10),
        heading("Counts that were made in the rain, and", 10, bold=False),
        heading("The lists were compared at the last bridge.", 10, bold=False),
    ],
)
def test_false_headings_become_paragraphs(false):
    assert texts(sections(false), "paragraph")[1].startswith(false.text)


def test_where_headings_stand_out_a_plain_one_must_be_brief():
    plain = [heading(words, 10, bold=False) for words in ("Walls", "Responsible: All walkers")]
    result = sections(heading("Reeds"), heading("Hedges"), *plain)
    assert texts(result, "heading") == ["Reeds", "Hedges", "Walls"]


def test_banners_and_slogans_are_no_headings():
    def page(name, slogan):
        banner = heading("This guidance is no longer in effect", 18, top=300)
        return [heading(name, 20), text(), banner, text(), heading(slogan, 13)]

    result = document(page("Reeds", "Cut less"), page("Hedges", "Plant more"), page("Walls", "End"))
    assert texts(result, "heading") == [
        "Reeds",
        "This guidance is no longer in effect",
        "Hedges",
        "Walls",
        "End",
    ]


def test_a_line_set_like_the_headings_is_one():
    result = sections(heading("Reeds"), heading("Hedges"), text("Walls", size=14, bold=True))
    assert outline(result)[-1] == (1, "Walls")


def test_a_typed_line_with_the_next_number_is_a_heading():
    result = sections(heading("6.1 Lists"), results.Item("code", "6.2 attach()", 14))
    assert texts(result, "heading") == ["6.1 Lists", "6.2 attach()"]


def test_stray_letters_from_ocr_are_no_heading():
    result = sections(heading("U U"), heading("Reeds"))
    result = replace(result, pages=(replace(result.pages[0], ocr=True),))
    assert texts(result, "heading") == ["Reeds"]


def test_one_heading_does_not_make_every_line_in_its_type_one():
    assert texts(sections(heading("Reeds"), text("Walls", size=14, bold=True)), "heading") == [
        "Reeds"
    ]


def test_two_headings_do_not_make_a_forms_bold_labels_headings():
    labels = [text(f"Walker {name}", bold=True) for name in "ABCDEFG"]
    result = sections(heading("Reeds", 10), heading("Hedges", 10), *labels)
    assert texts(result, "heading") == ["Reeds", "Hedges"]


def test_all_up_to_the_next_item_is_in_this_one_however_large():
    long = "ITEM 9. CHANGES IN AND DISAGREEMENTS WITH\nACCOUNTANTS ON ACCOUNTING\nAND DISCLOSURE"
    names = [("PART II", 26), ("ITEM 7. RESULTS", 17), ("ITEM 7A. MARKET RISK", 17),
             ("ITEM 8. STATEMENTS", 17), ("RIVER TRUST", 26), ("Note 1: Policies", 17)]  # fmt: skip
    parts = [heading(*one) for one in names]
    result = sections(*parts, text(long, size=17, bold=True), heading("PART III", 26))
    assert [level for level, _ in outline(result)] == [1, 2, 2, 2, 3, 4, 2, 1]


def test_titles_above_a_note_of_units_are_headings_of_one_level_whatever_their_label():
    names = [f"STATEMENT OF {name} (Unaudited)" for name in ("INCOME", "CASH FLOWS", "EQUITY")]
    boxed = [
        results.Item(label, f"{name}\n(In millions)", bold=bold, lead=len(name))
        for name, label, bold in zip(
            names, ("text", "section_header", "text"), (0, 1, 1), strict=True
        )
    ]
    assert outline(sections(*boxed)) == [(1, name) for name in names]


def test_bold_openings_are_headings_unless_they_are_a_glossarys_terms():
    names = ("Data analysis", "Weather", "Route", "Lists")
    led = [text(f"{name}. {PROSE}", lead=len(name) + 1) for name in names]
    result = document([text(), heading("Method"), led[0], text(), *led[1:]])
    assert outline(result) == [(1, "Method"), *((2, name) for name in names)]
    assert texts(result, "paragraph") == [LINE] * 6
    assert outline(document([text(), heading("Terms"), *led])) == [(1, "Terms")]


def test_the_title_is_found_and_its_authors_are_no_heading():
    front = [heading("A Year of Birds", 22), heading("A. Reed¹, B. Rush² & C. Sedge¹", 12)]
    result = document([*front, text(), heading("1 Banks"), text()])
    assert outline(result) == [(0, "A Year of Birds"), (1, "1 Banks")]
    assert [block.section for block in structure_of(result)] == [None, 0, 0, 0, 3]


def test_a_cover_has_a_title_and_no_headings():
    cover = [
        heading("River Trust", 16),
        heading("A Year of Birds", 30),
        heading("March 2026", 18),
        heading("Riverbooks", 50),
    ]
    assert outline(document(cover, [heading("Banks", 30), text()])) == [
        (0, "A Year of Birds"),
        (1, "Banks"),
    ]


def test_the_first_of_equal_headings_is_no_title():
    assert outline(document([heading("Banks", 20), text(), heading("Water", 20), text()])) == [
        (1, "Banks"), (1, "Water"),
    ]  # fmt: skip


def test_pages_that_each_have_a_title_are_sections():
    pages = ([results.Item("title", name, 20, True), text()] for name in ("Banks", "Water"))
    assert outline(document(*pages)) == [(1, "Banks"), (1, "Water")]
