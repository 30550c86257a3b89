"""The structure stage, on results made by hand."""

import random
from dataclasses import replace

import pytest

from layoutcli.labels import FURNITURE
from layoutcli.options import Options
from layoutcli.pages.frame import Frame, as_boxes, turned
from layoutcli.results.structure import Bookmark
from layoutcli.results.types import Notice, Page, Settings
from layoutcli.structure.document import structure_of
from layoutcli.structure.numbering import numbers_of
from layoutcli.structure.spelling import Spelling
from tests.support import results
from tests.support.results import PROSE, Item, document, heading, item, picture, table, text

LINE = PROSE.replace("\n", " ")
OPEN = "The walkers counted every bird that they saw or heard\nalong the towpath, and wrote down the name of the"
REST = "reach in which it was found."


def texts(result, *kinds):
    return [block.text for block in structure_of(result) if block.kind in kinds]


def outline(result, bookmarks=()):
    blocks = structure_of(result, bookmarks)
    return [(b.level or 0, b.text) for b in blocks if b.kind in ("title", "heading")]


def sections(*headings):
    """After a paragraph, so that none is the title."""
    return document([text(), *(part for one in headings for part in (one, text()))])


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


def test_a_logo_on_every_page_is_no_figure():
    logo = picture(40, 20, top=20, left=500)
    result = document(*([logo, text(top=80), picture(), text()] for _ in range(3)))
    assert [block.regions[0].id for block in structure_of(result) if block.kind == "figure"] == [
        2
    ] * 3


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


def test_lines_of_the_contents_are_neither_headings_nor_footers():
    entries = [
        Item("document_index", "1 Banks 2\n1.1 Reeds . . . . . . 3"),
        heading("2 Water", 11),
        Item("page_footer", "2.1 Weirs . . . . . . 9"),
    ]
    (block,) = structure_of(document(entries))
    assert (block.kind, len(block.regions)) == ("contents", 3)


def test_items_that_were_boxed_as_one_are_parted_and_a_first_lines_indent_is_no_level():
    blocks = structure_of(
        document([item("• Reeds\n• Hedges and\nwalls"), item("• Weirs", left=80)])
    )
    assert [(b.level, b.text) for b in blocks] == [
        (1, "Reeds"),
        (1, "Hedges and walls"),
        (1, "Weirs"),
    ]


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
    assert Spelling([lines, elsewhere]).joined([lines]) == (joined, [0])


def test_a_table_goes_on_over_pages_with_its_header_once():
    head = ("Reach", "Birds")
    parts = [table(head, (name, "7")) for name in ("Weir", "Mill", "Ford")]
    caption = Item("caption", "Table 2: Counts")
    result = document([text(), parts[0]], [parts[1]], [caption, parts[2]])
    assert texts(result, "table") == [
        "Reach | Birds\nWeir | 7\nMill | 7",
        "Reach | Birds\nFord | 7",
    ]
    assert texts(results.as_released(result), "table")[0] == "Reach Birds\nWeir 7\nMill 7"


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


def test_a_listing_in_pieces_is_one_block_with_its_indentation():
    typed = {"fixed_pitch": True}
    pieces = [
        Item("code", "CREATE MASK\nRETURN", top=200, **typed),
        text("birds", left=140, top=200, **typed),
        Item("code", "WHEN a = 1\n  THEN b", left=90, top=224, **typed),
        text("END", top=260, **typed),
    ]
    assert texts(document([text(), *pieces, text()]), "code") == [
        "CREATE MASK   birds\nRETURN\n    WHEN a = 1\n      THEN b\n\nEND"
    ]


def captions(result):
    blocks = structure_of(result)
    return [
        ([region.id for region in b.regions], None if b.caption is None else blocks[b.caption].text)
        for b in blocks
        if b.kind in ("figure", "table")
    ]


def test_a_caption_between_two_goes_to_the_one_that_it_names():
    result = document(
        [picture(), Item("caption", "Figure 1: Reeds"), picture(space=8), text("Figure 2: Hedges"),
         Item("caption", "Table 1: Counts"), table(("a", "b")), Item("caption", "Table 1 lists them.")]
    )  # fmt: skip
    assert captions(result) == [
        ([0], "Figure 1: Reeds"),
        ([2], "Figure 2: Hedges"),
        ([5], "Table 1: Counts"),
    ]
    assert texts(result, "paragraph") == ["Table 1 lists them."]


def test_a_headnote_does_not_part_a_caption_from_its_table():
    result = document([Item("caption", "Table 1: Counts"), text(f"[{PROSE}]"), table(("a", "b"))])
    assert captions(result) == [([2], "Table 1: Counts")]
    assert [block.kind for block in structure_of(result)] == ["caption", "paragraph", "table"]


def test_panels_under_one_caption_are_one_figure():
    result = document(
        [picture(), text(), picture(top=300), picture(top=300, left=290), picture(top=430),
         picture(top=430, left=290), Item("caption", "Figure 3: Four reaches", width=420)]
    )  # fmt: skip
    alone, (panels, caption) = captions(result)
    assert (alone, sorted(panels), caption) == (([0], None), [2, 3, 4, 5], "Figure 3: Four reaches")


def cited(result):
    blocks = structure_of(result)
    return [(b.text[m.start - 5 : m.end], blocks[m.note].text) for b in blocks for m in b.marks]


def test_notes_are_linked_to_their_marks_and_not_to_exponents():
    body = text("An area of 40 m² was cleared in spring.¹ It grew back² by 1987³ at last.")
    notes = Item("footnote", "1 By hand, in\n12 days.\n2 Mostly.\n³ Or 1988.", 8, top=700)
    result = document([body, heading("Hedges"), text(), notes])
    assert cited(result) == [
        ("ring.¹", "By hand, in 12 days."),
        (" back²", "Mostly."),
        (" 1987³", "Or 1988."),
    ]
    assert {block.section for block in structure_of(result) if block.kind == "note"} == {None}


def cited_notes(*items):
    blocks = structure_of(document([text(), *items]))
    return [(b.text[m.start : m.end], blocks[m.note].text) for b in blocks for m in b.marks]


def test_every_cell_may_cite_a_note_but_no_exponent_does():
    rows = ("Reach ¹", "Area, km²"), ("Mill*", "10²"), ("¹Weir", "1,204²"), ("Lock", "*")
    notes = Item("footnote", "¹ As mapped.\n² Rounded.\n* Closed.", 8)
    assert cited_notes(table(*rows), notes) == [
        (" ¹", "As mapped."),
        ("*", "Closed."),
        ("¹", "As mapped."),
        ("²", "Rounded."),
        ("*", "Closed."),
    ]


def test_tables_and_text_each_cite_their_own_note_of_one_number():
    birds, unnoted = table(("Birds¹", "Count"), ("Coot", "4")), table(("Fish¹", "Kind", "Count"))
    items = [unnoted, text("It rained all week.¹"), birds, Item("footnote", "¹ Adults.", 8)]
    found = cited_notes(*items, text(), Item("footnote", "¹ In May.", 8, top=740))
    assert found == [("¹", "In May."), ("¹", "Adults.")]


def test_stars_of_significance_stay_with_their_values():
    estimates = table(("Term", "Effect"), ("Rain", "0.4*"), ("Wind", "0.9**"))
    assert cited_notes(estimates, Item("footnote", "* p < 0.05, ** p < 0.01", 8)) == []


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


def test_marks_in_a_released_result_are_plain_digits():
    result = document(
        [text("It was cleared in 1 spring.1 It grew."), Item("footnote", "1By hand.")]
    )
    assert cited(results.as_released(result)) == [("ring.1", "By hand.")]


def test_endnotes_are_linked_and_stay_where_they_are():
    result = document([text("It was cleared.¹")], [heading("Endnotes"), item("1. By hand.")])
    assert cited(result) == [("ared.¹", "By hand.")]
    assert structure_of(result)[-1].section == 1


WORDS = (
    "reeds Wren 1. 2.1 • Figure 3: the of,  hy- ¹ * 12 end. 河边 https://a.example (a) Notes".split(
        " "
    )
)


@pytest.mark.parametrize("seed", range(150))
def test_any_result_gives_blocks_that_hold_its_text_and_point_truly(seed):
    result = results.random_document(random.Random(seed), WORDS)
    result = results.as_released(result) if seed % 3 == 0 else result
    blocks = structure_of(result, [Bookmark("reeds", 2, 1), Bookmark("Wren", 1, 9)])
    held = {(region.page, region.id) for block in blocks for region in block.regions}
    for page in result.pages:
        for region in page.regions:
            is_long = len(region.text.strip()) > 200 and region.label not in FURNITURE
            assert not is_long or (page.page, region.id) in held
    for index, block in enumerate(blocks):
        assert block.id == index
        assert block.section is None or (
            block.section < index and blocks[block.section].kind in ("title", "heading")
        )
        assert block.caption is None or blocks[block.caption].kind == "caption"
        assert all(blocks[m.note].kind == "note" and m.end <= len(block.text) for m in block.marks)
        assert (block.level is not None) == (block.kind in ("heading", "list_item"))
        assert len(block.starts) in (0, len(block.regions))


@pytest.mark.parametrize(
    ("coords", "rotation", "turn"),
    [("pdf", 0, 0), ("pdf", 90, 0), ("normalized", 0, 0), ("page", 0, 90)],
)
def test_the_structure_is_the_same_in_any_coordinates(coords, rotation, turn):
    result = document(
        [
            item("• Reeds"),
            item("– wren", left=90),
            Item("caption", "Table 1: Counts"),
            table(("a", "b")),
        ]
    )
    size = (results.WIDTH, results.HEIGHT)
    width, height = size[::-1] if rotation or turn else size
    frame = Frame((50, 30, 50 + width, 30 + height), rotation)

    def moved(region):
        return replace(
            region, box=as_boxes(frame.to_coords(turned(region.box, size, -turn), coords))[0]
        )

    (page,) = results.with_regions(result, moved).pages
    page = replace(page, rotation=rotation, turned=turn, width=frame.size[0], height=frame.size[1])
    other = replace(
        result, pages=(page,), settings=Settings("wren", "0" * 64, "cpu", Options(coords=coords))
    )
    assert structure_of(other) == structure_of(result)
