"""What goes on over regions, columns and pages is one block."""

from dataclasses import replace

import pytest

from layoutcli.results.types import Notice, Page
from layoutcli.structure.document import structure_of
from layoutcli.text.reflow import Spelling
from layoutcli.text.styled import Styled
from tests.support import results
from tests.support.blocks import LINE, texts
from tests.support.results import PROSE, Item, document, heading, item, picture, table, text

OPEN = "The walkers counted every bird that they saw or heard\nalong the towpath, and wrote down the name of the"
REST = "reach in which it was found."


def test_a_paragraph_goes_on_past_a_note_a_footer_and_a_figure():
    first = [text(OPEN, top=600), Item("footnote", "1 In pencil.", 8), Item("page_footer", "1")]
    second = [picture(), Item("caption", "Figure 1: Reeds"), text(REST), text()]
    whole, *rest = structure_of(document(first, second))
    assert whole.text == " ".join([*OPEN.split(), REST])
    assert [(region.page, region.id) for region in whole.regions] == [(1, 0), (2, 2)]
    assert whole.text[whole.starts[1] :] == REST
    assert [block.kind for block in rest] == ["note", "figure", "caption", "paragraph"]


def test_a_sentence_goes_on_in_slightly_other_type():
    assert len(structure_of(document([text(OPEN, size=9)], [text(REST)]))) == 1


def test_double_spaced_lines_that_were_boxed_apart_are_one_paragraph():
    lines = [text(line, space=14) for line in PROSE.split("\n")]
    assert texts(document(lines), "paragraph") == [LINE]


def test_an_item_goes_on_in_the_next_column():
    result = document([item(f"• {OPEN}", top=700), text(REST, left=340, top=70)])
    assert [(b.kind, len(b.regions)) for b in structure_of(result)] == [("list_item", 2)]


@pytest.mark.parametrize(
    "pages",
    [
        ([text()], [text()]),
        ([text(OPEN)], [heading("Reeds"), text(REST)]),
        ([text(OPEN)], [item("• wrens")]),
        ([text(OPEN)], [text(REST, size=7)]),
        ([text(f"{OPEN} reach,")], [text(f"Theorem 2. {PROSE}", lead=10)]),
    ],
)
def test_what_does_not_go_on(pages):
    assert all(len(block.regions) == 1 for block in structure_of(document(*pages)))


def test_nothing_goes_on_over_a_page_that_failed():
    result = document([text(OPEN)], [], [text(REST)])
    assert len(structure_of(result)) == 1
    first, _, third = result.pages
    failed = Page(2, error=Notice("timeout", "too slow"))
    assert len(structure_of(replace(result, pages=(first, failed, third)))) == 2


@pytest.mark.parametrize(
    ("lines", "elsewhere", "joined"),
    [
        ("a dual-\nencoder", "the dual-encoder", "a dual-encoder"),
        ("a data-\nbase", "data in a database, a base", "a database"),
        ("hy-\nphen", "", "hyphen"),
        ("non-\nEnglish", "", "non-English"),
        ("pre-\nand post-war", "", "pre- and post-war"),
        ("in 1914-\n18", "", "in 1914-18"),
        ("https://a.example/\nbirds/wren", "", "https://a.example/birds/wren"),
        ("at https://a.example.\nThen", "", "at https://a.example. Then"),
        ("河边\n的鸟", "", "河边的鸟"),
        ("이\n미\n지급", "이미", "이미 지급"),
        ("가 " * 10 + "보\n험", "", "가 " * 10 + "보험"),
    ],
)
def test_lines_join_as_the_document_spells(lines, elsewhere, joined):
    assert Spelling([lines, elsewhere]).reflowed(Styled(lines)).text == joined


def test_a_table_goes_on_over_pages_with_its_header_once():
    head = ("Reach", "Birds")
    parts = [table(head, (name, "7")) for name in ("Weir", "Mill", "Ford")]
    caption = Item("caption", "Table 2: Counts")
    result = document([text(), parts[0]], [parts[1]], [caption, parts[2]])
    assert texts(result, "table") == [
        "Reach | Birds\nWeir | 7\nMill | 7",
        "Reach | Birds\nFord | 7",
    ]


def test_no_table_goes_on_where_labels_hide_what_stands_between():
    head = ("Reach", "Birds")
    result = document([table(head, ("Weir", "7"))], [table(head, ("Mill", "7"))])
    assert len(structure_of(result)) == 1
    assert len(structure_of(results.made_with(result, labels=["table"]))) == 2


@pytest.mark.parametrize(
    ("lines", "breaks"),
    [
        ("Towpath House\n12 Mill Lane,\nSalem 97301\ninfo@birds.example", 3),
        (f"Dear Ms Reed\n{PROSE}", 1),
        (PROSE, 0),
        ("Counts of the\nLower River", 0),
        ("河边的鸟很多很多很多\n河边的鸟很多很多很多\n河边", 0),
    ],
)
def test_only_the_authors_line_breaks_stay(lines, breaks):
    (block,) = structure_of(document([text(lines)]))
    assert block.text.count("\n") == breaks


def test_an_indented_line_on_the_next_page_begins_a_paragraph():
    full = text(OPEN.removesuffix("of the") + "Salem")
    result = document([full], [text()])

    def indented(region):
        left, top, right, bottom = region.box
        lines = ((left + 15, top, right, top + 12), *[(left, top + 12, right, bottom)] * 2)
        return replace(region, lines=lines) if region.text == PROSE else region

    assert len(structure_of(result)) == 1
    assert len(structure_of(results.with_regions(result, indented))) == 2
