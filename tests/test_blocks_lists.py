"""The structure's list items, their levels, and tables of contents."""

from layoutcli.structure.document import structure_of
from tests.support.blocks import texts
from tests.support.results import Item, document, item, text


def test_references_that_were_labelled_three_ways_are_one_list():
    labels = ["text", "list_item", "footnote", "footnote", "list_item", "footnote"]
    entries = [Item(label, f"{n}. Reed, A. Herons (2005).", 8) for n, label in enumerate(labels, 1)]
    blocks = structure_of(document([text("As was shown³ before."), *entries]))
    assert [(b.kind, b.marker) for b in blocks[1:]] == [("list_item", f"{n}.") for n in range(1, 7)]


def test_items_that_were_boxed_as_one_are_parted_and_a_first_lines_indent_is_no_level():
    blocks = structure_of(
        document([item("• Reeds\n• Hedges and\nwalls"), item("• Weirs", left=80)])
    )
    assert [(b.level, b.text) for b in blocks] == [
        (1, "Reeds"),
        (1, "Hedges and walls"),
        (1, "Weirs"),
    ]


def test_lists_nest_by_their_margins_and_across_pages_by_their_markers():
    first = [
        item("9. Reeds"),
        item("– wren", left=90),
        item("• young", left=110),
        item("10. Hedges", left=64),
        item("– robin", left=90),
    ]
    second = [item("– thrush", left=130), item("11. Walls", left=104)]
    blocks = structure_of(document(first, second))
    assert [(b.level, b.marker) for b in blocks] == [
        (1, "9."), (2, "–"), (3, "•"), (1, "10."), (2, "–"), (2, "–"), (1, "11."),
    ]  # fmt: skip


def test_paragraphs_that_count_are_items():
    result = document(
        [text("1. Cut the reeds."), text("2. Burn them."), text("7. Oddly numbered.")]
    )
    assert texts(result, "list_item") == ["Cut the reeds.", "Burn them."]


def test_a_list_in_hebrew_nests_by_its_right_margin():
    items = [
        item("• קנים", left=right - width, width=width)
        for right, width in ((500, 200), (500, 60), (480, 300))
    ]
    assert [block.level for block in structure_of(document(items))] == [1, 1, 2]


def test_an_authors_initial_is_no_marker():
    entries = ["D. P. Reed. Herons, 2005.", "Mary Rush. Weirs, 1999.", "J. Sedge. Banks, 2011."]
    blocks = structure_of(document([item(entry) for entry in entries]))
    assert [(b.kind, b.marker, b.text) for b in blocks] == [("list_item", None, e) for e in entries]


def test_a_count_that_starts_anew_further_in_is_an_inner_list():
    blocks = structure_of(document([item("1. Cut"), item("2. Burn"), item("1. Dry", left=81)]))
    assert [block.level for block in blocks] == [1, 1, 2]


def test_a_signature_with_an_initial_is_no_item():
    result = document([text("Yours sincerely,"), item("J. Ward")])
    assert texts(result, "paragraph")[-1].endswith("J. Ward")
