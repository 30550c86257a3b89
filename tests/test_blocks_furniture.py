"""Headers, footers and page numbers: what the structure holds, and what each mode shows."""

import random
import re
from dataclasses import replace

import pytest

from layoutcli import UsageError, chunks_of, markdown, structure_of
from tests.support import results
from tests.support.blocks import LINE, outline, texts
from tests.support.results import Item, document, heading, item, picture, table, text

HEAD = ("Reach", "Birds")


def header(words, size=9, **options):
    return Item("page_header", words, size, **{"top": 30} | options)


def footer(words, size=9, **options):
    return Item("page_footer", words, size, **{"top": 760} | options)


def shown(result, furniture="once"):
    return [b for b in markdown(result, furniture=furniture).strip().split("\n\n") if b != LINE]


def test_a_footer_is_known_by_repeating_whatever_its_label_height_or_side():
    footers = [
        heading("River Trust | Report 2026 | 1", 8, top=400),
        text("2 | River Trust | Report 2026", size=8, top=700),
        heading("River Trust | Report 2026 | 3", 8, top=520),
        Item("page_header", "4 | River Trust | Report 2026", 8, top=300),
    ]
    result = document(*([text(), one] for one in footers))
    assert [block.text for block in structure_of(result)] == [LINE] * 4
    assert shown(result) == [footers[0].text]
    assert shown(result, "keep") == [one.text for one in footers]
    assert shown(result, "drop") == []


def test_a_header_may_move_a_little():
    pages = ([heading("River Trust", 10, top=top), text(top=120)] for top in (61, 61, 73, 62))
    assert shown(document(*pages), "drop") == []


def test_another_mode_is_refused():
    with pytest.raises(UsageError, match="--furniture 'all'"):
        markdown(document([text()]), furniture="all")


def test_what_a_margin_says_once_is_a_block_that_only_drop_leaves_out():
    result = document(
        [header("Invoice 81736"), text(), footer("Due: 771.10"), footer("1", left=500)]
    )
    assert [(b.furniture, b.text) for b in structure_of(result)] == [
        ("header", "Invoice 81736"), (None, LINE), ("footer", "Due: 771.10"),
    ]  # fmt: skip
    assert shown(result) == ["Invoice 81736", "Due: 771.10"]
    assert shown(result, "drop") == []


@pytest.mark.parametrize(
    "line",
    ["Invoice No. {n}", "Invoice {n}", "Sales for week {n}", "Sales in 202{n}", "100{n}",
     "Order 50{n}", "{n} March 2026", "Acme Shipping Order 100{n}", "Total: {n}"],
)  # fmt: skip
@pytest.mark.parametrize("label", ["page_header", "text", "section_header"])
def test_a_number_that_rises_by_one_is_not_thereby_a_page_number(line, label):
    lines = [line.format(n=n) for n in range(1, 5)]
    result = document(*([Item(label, one, 9, top=30), text(top=120)] for one in lines))
    assert [block.strip("# ") for block in shown(result)] == lines


@pytest.mark.parametrize(
    ("line", "said"),
    [("{n}", 0), ("- {n} -", 0), ("Page {n} of 4", 0), ("Seite {n}", 0), ("{n} / 4", 0),
     ("F-{n}", 0), ("21{n}", 0), ("Birds, page {n}", 1), ("River Trust Report {n}", 1)],
)  # fmt: skip
@pytest.mark.parametrize("label", ["page_footer", "text"])
def test_page_numbers_are_left_out(line, said, label):
    pages = ([text(), Item(label, line.format(n=n), 9, top=760)] for n in range(1, 5))
    assert len(shown(document(*pages))) == said


def test_a_long_page_number_is_known_by_changing_sides():
    pages = ([header(f"4770{n}", left=500 if n % 2 else 70), text()] for n in range(1, 5))
    assert shown(document(*pages)) == []


@pytest.mark.parametrize("totals", [["310", "75", "120"], ["Total 310", "Total 75", "Total 1200"]])
@pytest.mark.parametrize("label", ["page_footer", "text"])
def test_totals_at_the_foot_of_every_page_stay(totals, label):
    assert shown(document(*([text(), Item(label, one, top=760)] for one in totals))) == totals


def test_of_two_counts_only_one_is_the_pages():
    pages = ([text(), footer(f"50{n}"), footer(str(n), left=500)] for n in range(1, 4))
    assert shown(document(*pages)) == ["501", "502", "503"]


@pytest.mark.parametrize("label", ["page_footer", "text"])
def test_only_what_lies_at_an_edge_is_furniture(label):
    paid = Item(label, "Amount paid: 250.00", top=300)
    result = document(*([text(), paid, text(top=500)] for _ in range(3)))
    assert shown(result, "drop") == [paid.text] * 3


def test_a_header_within_the_other_pages_text_area_is_text():
    result = document([text(top=72)], [header("as follows", 10, top=72), item("• Reeds")])
    assert shown(result, "drop") == ["as follows", "- Reeds"]


def test_a_running_header_is_never_inside_a_paragraph_a_table_or_a_heading_path():
    cut = text(results.PROSE.removesuffix(" weather."))
    pages = [
        [heading("1 Banks"), cut],
        [text("weather."), table(HEAD, ("Weir", "7"))],
        [table(HEAD, ("Mill", "8"))],
    ]
    result = document(*([header("River Trust"), *page, footer("Draft")] for page in pages))
    rows = "| Reach | Birds |\n| --- | --- |\n| Weir | 7 |\n| Mill | 8 |"
    assert shown(result) == ["River Trust", "## 1 Banks", "Draft", rows]
    assert shown(result, "keep").count("Draft") == 3
    assert [chunk.headings for chunk in chunks_of(result)] == [("1 Banks",)]


def test_a_header_that_names_its_section_is_said_by_the_heading():
    pages = ([header(name), heading(name), text()] for name in ("Herons", "Wrens"))
    assert shown(document(*pages)) == ["## Herons", "## Wrens"]


@pytest.mark.parametrize(
    ("names", "tables"), [("AAAA", 1), ("ABAB", 1), ("ABCD", 4), ("AABB", 2), ("AAABBB", 2)]
)
def test_a_table_ends_where_the_header_names_someone_else(names, tables):
    pages = ([header(f"Customer {name}"), table(HEAD, ("Weir", "7"))] for name in names)
    assert len(texts(document(*pages), "table")) == tables


def test_a_table_ends_where_the_pages_are_counted_afresh():
    pages = ([table(HEAD, ("Weir", "7")), footer(f"Page {n} of 2")] for n in (1, 2, 1, 2))
    assert len(texts(document(*pages), "table")) == 2


def test_a_records_header_is_in_the_chunk_of_its_own_page():
    pages = ([header(f"Account {n}"), heading(f"Walks of {name}"), text()]
             for n, name in ((4821, "Ann"), (7731, "Bob")))  # fmt: skip
    assert [chunk.text.split("\n\n")[:2] for chunk in chunks_of(document(*pages))] == [
        ["Account 4821", "Walks of Ann"], ["Account 7731", "Walks of Bob"],
    ]  # fmt: skip


@pytest.mark.parametrize(
    "names", [["Question 1", "Question 2", "Question 3"], [*"ABCD", *["Duties"] * 3]]
)
def test_headings_at_the_top_of_every_page_stay(names):
    result = document(*([heading(name, 20), text()] for name in names))
    assert texts(result, "heading", "title") == names


@pytest.mark.parametrize("label", ["section_header", "page_header"])
def test_a_title_on_every_page_is_said_once(label):
    result = document(*([Item(label, "Monthly Statement", 20), text()] for _ in range(4)))
    assert shown(result) == ["# Monthly Statement"]


@pytest.mark.parametrize(("size", "expected"), [(16, [(0, "A Year of Birds")]), (9, [])])
def test_a_large_header_of_a_single_page_is_its_title(size, expected):
    page = [Item("page_header", "A Year of Birds", size), heading("1 Banks", 12), text()]
    assert outline(document(page)) == [*expected, (1, "1 Banks")]


def test_a_logo_on_every_page_is_no_figure_and_its_words_are_said_once():
    logo = [picture(40, 20, top=20, left=500), text("Trust", size=6, top=25, left=505, parent=0)]
    result = document(*([*logo, text(top=80), picture(), text()] for _ in range(3)))
    assert shown(result) == ["Trust", *["<!-- picture -->"] * 3]


def test_lines_that_a_saved_structure_lacks_come_back():
    result = document([text(), footer("Due: 771.10")])
    assert shown(replace(result, structure=structure_of(result)[:1])) == ["Due: 771.10"]


MARGIN_LINES = (
    "River Trust", "Invoice {rising}", "Invoice No. {page}", "Sales in {year}", "Due: {any}.50",
    "{any}7", "Account {pair}", "Balance -{pair}", "Lot {page}\nRiver Trust", "* See note {any}",
    "{page}", "Page {page} of 9", "Yearly Report | {page}",
)  # fmt: skip
MARGIN_LABELS = "page_header page_footer text section_header title footnote caption".split()


def margins_document(dice):
    """Lines that repeat, count or vary at both edges, under any label, around tables and text."""
    slots = [
        (dice.choice(MARGIN_LINES), dice.choice(MARGIN_LABELS), dice.choice([8, 10, 16]), top, left)
        for top, left in dice.sample([(20, 70), (20, 400), (50, 70), (730, 70), (765, 300)], 3)
    ]
    pages = []
    for page in range(1, dice.randint(2, 7)):
        values = {
            "page": page,
            "rising": 1000 + page,
            "year": 2018 + page,
            "pair": 4000 + page // 2,
        }
        own = [
            Item(
                label if dice.random() < 0.7 else dice.choice(MARGIN_LABELS),
                line.format(any=dice.randint(1000, 9999), **values), size, top=top, left=left,
            )
            for line, label, size, top, left in slots
        ]  # fmt: skip
        kinds = [text(), item(f"• Reach {page}0"), table(HEAD, (f"Weir {page}1", "7")), picture()]
        body = dice.sample(kinds, dice.randint(0, 3))
        body[:1] = [replace(one, top=140) for one in body[:1]]
        pages.append([*(i for i in own if i.top < 400), *body, *(i for i in own if i.top > 400)])
    return document(*pages)


def words(line):
    return f" {' '.join(re.findall(r'[A-Za-z]+|[0-9]+', line))} "


@pytest.mark.parametrize("seed", range(80))
def test_a_line_is_missing_only_if_it_is_a_page_number_or_was_said(seed):
    result = margins_document(random.Random(seed))
    lines = [line for page in result.pages for r in page.regions for line in r.text.splitlines()]
    unnumbered = [re.sub(r"^\d$|^Page \d of 9|(?<=Report) \| \d", "", line) for line in lines]
    for furniture, wanted in (("once", unnumbered), ("keep", lines)):
        chunks = " ".join(chunk.text for chunk in chunks_of(result, furniture=furniture))
        for output in map(words, (markdown(result, furniture=furniture), chunks)):
            assert [line for line in wanted if line and words(line) not in output] == []
