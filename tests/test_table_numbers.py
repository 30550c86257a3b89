"""Tables for analysis: numbers, titles, units and workbooks."""

import io
import random
from dataclasses import replace
from decimal import Decimal

import openpyxl
import pytest

from layoutcli import Document, Page
from layoutcli.content.tables.numbers import decimal_mark, exact_number, with_numbers
from layoutcli.outputs.document_tables import tables_of, units_in, with_plain_numbers
from layoutcli.outputs.workbook import workbook
from layoutcli.results.cells import rows_of
from tests.support.tables import BOLD_HEAD, LOOKS, Drawing, grid, regions


def numbers(*texts, mark=None, beside="a"):
    """Of one column, in a table with a header and labels."""
    cells = grid([["Item", "Amount", "Other"], *(["x", text, beside] for text in texts)])
    return [cell.number for cell in with_numbers(cells, mark) if cell.column == 1][1:]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("(1,204)", -1204), ("1.204,50 €", 1204.5), ("−3.2%", -3.2), ("12 345", 12345),
        ("$ (44,538)", -44538), ("-€ 0,75", -0.75), ("1'234.50", 1234.5), ("12,34,567", 1234567),
        ("1.204.500", 1204500), ("65,00-", -65.0), ("€ 12,-", 12), (".05", 0.05), ("0", 0),
        ("1.5e-3", 0.0015), ("(3) %", -3), ("EUR 7", 7), ("0,750", 0.75), ("+4", 4),
    ],
)  # fmt: skip
def test_a_number_beyond_doubt(text, number):
    (found,) = numbers(text)
    assert (found, type(found)) == (number, type(number))


@pytest.mark.parametrize(
    "text",
    ["1,204", "1.204", "0094", "05.03.2031", "2031-03-05", "3/4", "10-12", "65-", "1.2.3", "12 34",
     "4006381333931", "20310305", "<5", "5 kg", "(1)", "(12", "—", "1,20,4", "$5%", "1.", "1E5", ""],
)  # fmt: skip
def test_no_number(text):
    assert numbers(text) == [None]


def test_the_column_then_the_table_then_the_document_settles_the_mark():
    assert numbers("1,204", "0,5", beside="2.5", mark=".") == [1.204, 0.5]
    assert numbers("1,204", beside="2.5", mark=",") == [1204]
    assert numbers("1.204", mark=",") == [1204]
    assert numbers("1,204", "0,5", "2.5", mark=".") == [None, 0.5, 2.5]


def test_a_section_number_does_not_settle_the_mark():
    assert decimal_mark("siehe 3.2 und 4.1".split()) is None
    assert decimal_mark("siehe 3.2, zu 4,5 Prozent".split()) == ","


def test_a_column_of_codes_has_no_numbers():
    assert numbers("0094", "1250") == [None, None]
    assert numbers("05.03", "12.03") == [None, None]


def test_a_minus_in_one_column_leaves_the_brackets_of_another_negative():
    rows = [
        ["", "Sum", "Change", "Spread"],
        ["Fees", "(280)", "-7", "(3)"],
        ["Dues", "14", "2", "(12)"],
    ]
    assert [cell.number for cell in with_numbers(grid(rows))][5:8] == [-280, -7, None]


def test_a_standard_error_is_not_negative():
    assert numbers("-0.31", "(0.05)") == [-0.31, None]
    cells = grid([["Term", "Fit"], ["Age", "0.31"], ["", "(0.05)"]])
    assert [cell.number for cell in with_numbers(cells)][3:] == [0.31, None, None]


def test_any_amount_is_read_back_in_any_notation():
    for seed in range(300):
        rng = random.Random(seed)
        value = Decimal(rng.randrange(-(10**11), 10**11) // 10 ** rng.randrange(10)).scaleb(-2)
        group, mark = rng.choice([",.", ".,", " ,", "'."])
        digits = f"{abs(value):,}".translate(str.maketrans(",.", group + mark))
        signed = rng.choice(["-{}", "−{}", "({})"]).format(digits) if value < 0 else digits
        text = rng.choice(["{}", "$ {}", "{} €", "{}%"]).format(signed)
        assert exact_number(with_numbers(grid([["x", text]], header=False))[1]) == value, text


SALES = [
    ["", "Sales", ""],
    ["Port", "2031", "2030"],
    ["=Tern", "1,204", "(97)"],
    ["0094", "2,500", "—"],
    ["<r>x</r>", "310", "8,000"],
]


@pytest.fixture(scope="module")
def sales():
    page = Drawing()
    found = [
        ("section_header", page.text(60, 80, "Harbour dues", size=16, font="Helvetica-Bold")),
        ("text", page.text(60, 105, "The dues were as follows (in thousands, at par):")),
    ]
    style = [*LOOKS["grid"], BOLD_HEAD, ("FONT", (0, 1), (-1, 1), "Helvetica-Bold")]
    style += [("SPAN", (1, 0), (2, 0))]
    found.append(("table", page.table(SALES, style, at=(60, 120), colWidths=80)))
    found.append(("text", page.text(60, 260, "They rose by 4.5% in the year.")))
    pages = (Page(1, 500, 700, text_layer="native", regions=regions(page, found)),)
    (table,) = tables_of(Document("dues.pdf", page_count=1, pages=pages))
    return table


def test_a_table_has_its_heading_and_its_units(sales):
    assert (sales.caption, sales.title) == (None, "Harbour dues")
    assert sales.units == "in thousands, at par"


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Revenues (Dollars in millions)", "Dollars in millions"), ("Angaben in Mio. €", ...),
        ("en milliers d'euros", ...), ("bedragen x € 1.000", ...), ("Thousands of US dollars", ...),
        ("Sales (£m)", "£m"), ("TEUR", ...), ("in miljoenen", ...), ("It cost 3 million dollars", None),
        ("Paid in €5 notes", None), ("Birds in Kent", None),
    ],
)  # fmt: skip
def test_a_note_of_units(text, note):
    assert units_in(text) == (text if note is ... else note)


def test_plain_numbers_are_for_machines(sales):
    assert rows_of(with_plain_numbers(sales).cells) == [
        ["Port", "Sales 2031", "Sales 2030"],
        ["=Tern", "1204", "-97"],
        ["0094", "2500", ""],
        ["<r>x</r>", "310", "8000"],
    ]


def test_a_workbook_has_numbers_merged_cells_and_text_that_stays_text(sales):
    data = workbook([sales, replace(sales, place=2)])
    book = openpyxl.load_workbook(io.BytesIO(data))
    assert book.sheetnames == ["p0001-t1", "p0001-t2"]
    sheet = book.active
    assert [row[0] for row in sheet.values][:2] == ["Harbour dues", "in thousands, at par"]
    assert list(sheet.values)[3:] == [
        ("Port", "2031", "2030"), ("=Tern", 1204, -97), ("0094", 2500, "—"), ("<r>x</r>", 310, 8000),
    ]  # fmt: skip
    assert sheet["A5"].data_type == "s"
    assert "B3:C3" in sheet.merged_cells
    assert data == workbook([sales, replace(sales, place=2)])
