"""Columns of numbers: those that count lines, and the page numbers of a contents list."""

import pytest

from tests.support.pages import PROSE, prose, put, regions_of, summary, width, wrapped, written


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
@pytest.mark.parametrize("misread_as", ["table", None])
def test_entries_before_rising_page_numbers_are_contents(entry, misread_as):
    page, _ = contents(entry, [2, 3, 3, 8, 11, 15])
    found = [
        ("text", (278, 106, 482, 195)),
        *[(misread_as, (68, 107, 262, 199))] * bool(misread_as),
    ]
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


def test_lines_that_end_in_amounts_are_no_contents():
    page, _ = contents("{name}", ["12.50", "44.05", "644.05", "650.00", "701.20", "990.00"])
    (region,) = regions_of(written(page), [("document_index", (68, 107, 262, 199))], certainty=1.5)
    assert region.label == "table"
