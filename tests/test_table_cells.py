"""From a table's words and rules to its cells."""

import io
import random
import re
from itertools import combinations

import numpy as np
import pypdfium2 as pdfium
import pytest
from msgspec.structs import replace
from PIL import Image
from reportlab.pdfbase.pdfmetrics import stringWidth

from layoutcli.content.tables.grid import grid_of
from layoutcli.content.tables.traits import traits_of
from layoutcli.geometry import area, grown, shared_area, union
from layoutcli.pages.frame import Frame
from layoutcli.pages.ink import Ink
from layoutcli.pages.rules import inked_rules
from layoutcli.results.cells import column_count, header_count, row_count, rows_of
from layoutcli.text.page_content import Content, page_rules
from layoutcli.text.words import Word
from tests.support import pdfs
from tests.support.tables import ALL, BOLD_HEAD, LOOKS, Drawing, page_with, read_table, regions

BIRDS = [
    ["Species", "Habitat", "Pairs", "Change"],
    ["Grey heron", "Reed beds and\nshallow water", "1,204", "-12.5"],
    ["Little egret\non the coast", "Mud flats", "", "3.0"],
    ["Bittern", "", "37", ""],
    ["Spoonbill", "Lagoons behind\nthe dunes, and\nsalt marsh", "8", "140.0"],
]
RIGHT = ("ALIGN", (2, 0), (-1, -1), "RIGHT")


def on_one_line(rows):
    return [[text.replace("\n", " ") for text in row] for row in rows]


def spans(region):
    return {
        c.text: (c.row_span, c.column_span) for c in region.cells if c.row_span * c.column_span > 1
    }


def cells_of(words, rules, box):
    return grid_of(words, rules, box).cells


def word(text, left, baseline, size=10.0, **more):
    box = (left, baseline - 0.75 * size, left + 0.5 * size * len(text), baseline + 0.2 * size)
    return Word(text, box, box, size, **more)


@pytest.mark.parametrize("place", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("look", LOOKS)
def test_wrapped_and_empty_cells_in_every_look(look, place):
    table = read_table(BIRDS, [*LOOKS[look], BOLD_HEAD, RIGHT, ("VALIGN", *ALL, place)])
    assert table.rows() == on_one_line(BIRDS)
    assert header_count(table.cells) == 1


def test_a_grid_gives_spans_and_keeps_its_empty_row():
    rows = [["Site", "Spring", "", "Autumn", ""], ["", "Adults", "Young", "Adults", "Young"],
            ["North", "4", "9", "5", "2"], ["", "6", "1", "7", "3"], ["", "", "", "", ""],
            ["South", "Flooded", "", "", ""]]  # fmt: skip
    joined = [
        ((0, 0), (0, 1)),
        ((1, 0), (2, 0)),
        ((3, 0), (4, 0)),
        ((0, 2), (0, 3)),
        ((1, 5), (4, 5)),
    ]
    table = read_table(rows, LOOKS["grid"] + [("SPAN", *corners) for corners in joined])
    assert spans(table) == {
        "Site": (2, 1), "Spring": (1, 2), "Autumn": (1, 2), "North": (2, 1), "Flooded": (1, 4),
    }  # fmt: skip
    assert table.rows() == [
        ["Site", "Spring", "Spring", "Autumn", "Autumn"], ["Site", *rows[1][1:]], rows[2],
        ["North", *rows[3][1:]], rows[4], rows[5],
    ]  # fmt: skip
    assert {cell.row for cell in table.cells if cell.header} == {0, 1}


@pytest.mark.parametrize("underlined", [True, False])
def test_a_short_heading_spans_the_columns_that_it_heads(underlined):
    rows = [["", "Wet", "", "Dry", ""], ["Site", "Adults", "Young", "Adults", "Young"],
            ["North", "14", "19", "15", "12"], ["South", "16", "11", "17", "13"]]  # fmt: skip
    style = [
        ("SPAN", (1, 0), (2, 0)),
        ("SPAN", (3, 0), (4, 0)),
        ("ALIGN", (1, 0), (-1, -1), "CENTER"),
    ]
    style += [("LINEBELOW", (1, 0), (2, 0), 0.5, "black")] * underlined
    table = read_table(rows, style, colWidths=70)
    assert spans(table).items() >= {"Wet": (1, 2), "Dry": (1, 2)}.items()
    assert table.rows()[1:] == rows[1:]


def test_rules_between_groups_leave_each_line_of_numbers_a_row():
    rows = [["Site", "Adults", "Young"]] + [[f"Pond {n}", str(n * 7), str(n)] for n in range(9)]
    style = [("LINEAFTER", *ALL, 0.5, "black")]
    style += [("LINEBELOW", (0, row), (-1, row), 0.5, "black") for row in (0, 3, 6, 9)]
    assert read_table(rows, style).rows() == rows


def test_a_financial_statement():
    page = Drawing()
    lines = [
        (60, "", "2025", "2024"),
        (60, "Current assets:", "", ""),
        (70, "Cash . . . . . . . . . . . . . . . . . .", "$27,502", "$34,940"),
        (70, "Receivables from customers and", "", ""),
        (78, "vendors....................................", "4,103", "(97)"),
        (70, "Inventories . . . . . . . . . . . . . .", "—", "6,580"),
        (90, "Total.....................................", "$31,605", "$41,423"),
    ]
    for index, (left, stub, *amounts) in enumerate(lines):
        page.text(left, 100 + 12 * index, stub)
        for right, amount in zip((300, 380), amounts, strict=True):
            page.text(right - 68, 100 + 12 * index, "$" * amount.startswith("$"))
            page.text(right - 5.5 * len(amount.lstrip("$")), 100 + 12 * index, amount.lstrip("$"))
    (table,) = regions(page, [("table", (58, 90, 384, 176))])
    assert table.rows() == [
        ["", "2025", "2024"],
        ["Current assets:", "", ""],
        ["Cash", "$ 27,502", "$ 34,940"],
        ["Receivables from customers and vendors", "4,103", "(97)"],
        ["Inventories", "—", "6,580"],
        ["Total", "$ 31,605", "$ 41,423"],
    ]
    assert header_count(table.cells) == 1


def typed_out(lines, starts, box):
    """Each line is its baseline and its texts. A negative start is where a flush-right text ends."""
    page = Drawing()
    for baseline, *texts in lines:
        for start, text in zip(starts, texts, strict=True):
            page.text(
                start if start > 0 else -start - stringWidth(text, "Helvetica", 9),
                baseline,
                text,
                9,
            )
    (table,) = regions(page, [("table", box)], raw=True)
    return table


def test_an_invoice_keeps_each_sign_and_each_line_of_a_description_with_its_item():
    table = typed_out(
        [
            (100, "Pos.", "Bezeichnung", "Menge", "Preis", "MwSt.", "Betrag"),
            (118, "1", "Wartung der Hafenkräne", "2 Std.", "85,00 €", "19 %", "170,00 €"),
            (129, "", "Zeitraum: 01.03. bis 31.03.2031", "", "", "", ""),
            (146, "2", "Ankerkette, verzinkt", "12 m", "104,50 €", "19 %", "1.254,00 €"),
            (163, "3", "Seekarte", "1 Stk.", "0,75 €", "7 %", "0,75 €"),
            (174, "", "Ausgabe 2031", "", "", "", ""),
        ],
        (40, 70, -270, -330, -370, -440),
        (38, 90, 442, 178),
    )
    assert table.rows()[1:] == [
        ["1", "Wartung der Hafenkräne Zeitraum: 01.03. bis 31.03.2031", "2 Std.", "85,00 €", "19 %", "170,00 €"],
        ["2", "Ankerkette, verzinkt", "12 m", "104,50 €", "19 %", "1.254,00 €"],
        ["3", "Seekarte Ausgabe 2031", "1 Stk.", "0,75 €", "7 %", "0,75 €"],
    ]  # fmt: skip
    assert [cell.number for cell in table.cells if cell.column == 5] == [None, 170, 1254, 0.75]


def test_a_currency_sign_goes_with_the_number_after_it_however_near_the_one_before():
    table = typed_out(
        [
            (100, "", "", "2031", "Change", "", "2030"),
            (114, "Footwear", "$", "51,217", "10 %", "$", "44,538"),
            (128, "Apparel", "", "13,843", "8 %", "", "12,865"),
            (142, "Equipment", "", "1,727", "6 %", "", "1,382"),
            (156, "Total", "$", "66,787", "9 %", "$", "58,785"),
        ],
        (40, 170, -230, -290, 294, -355),
        (38, 90, 358, 160),
    )
    assert table.rows()[1] == ["Footwear", "$ 51,217", "10 %", "$ 44,538"]


def test_columns_that_a_space_parts_stay_apart():
    rows = [["Date", "Details", "Amount"], ["03.03.2031", "Rent for the yard", "640.00"],
            ["05.03.2031", "Wages", "2,140.00"], ["11.03.2031", "Harbour dues", "96.10"],
            ["19.03.2031", "Diesel and oil", "212.45"]]  # fmt: skip
    lines = [(100 + 14 * at, *row) for at, row in enumerate(rows)]
    assert typed_out(lines, (40, 89, -260), (38, 90, 262, 160)).rows() == rows


def test_a_hyphen_in_a_cell_is_mended_as_the_page_spells_the_word():
    page = Drawing()
    rows = [["Site", "Work"], ["North", "Mend the break-\nwater"], ["South", "A long-\nterm plan"]]
    found = [
        ("table", page.table(rows, LOOKS["grid"])),
        ("text", page.text(60, 300, "Only long-term work is listed.")),
    ]
    table, _ = regions(page, found)
    assert [work for _, work in table.rows()] == ["Work", "Mend the breakwater", "A long-term plan"]


def test_the_networks_are_told_when_a_word_cannot_end_a_cell():
    """Only the lexicon's list of connectives tells these two words apart."""
    unfinished, finished = traits_of([word("for", 0, 10), word("fur", 0, 10)])
    assert (unfinished != finished).sum() == 1


def test_a_table_gets_a_warning_when_its_grid_is_a_guess():
    rng, scattered_page, tidy = random.Random(0), Drawing(), Drawing()
    for _ in range(150):
        scattered_page.text(
            rng.uniform(40, 400), rng.uniform(100, 400), rng.choice(["Pond", "and", "7.5"])
        )
    found = [("table", (30, 80, 450, 410))]
    (warning,) = page_with(scattered_page, found, raw=True).warnings
    assert (warning.code, warning.region) == ("doubtful_table", 0)
    assert (
        page_with(
            tidy, [("table", tidy.table(BIRDS, [*LOOKS["grid"], BOLD_HEAD]))], raw=True
        ).warnings
        == ()
    )


def test_a_number_in_a_sparse_row_stays_in_its_column():
    rows = [["", "2031", "Change", "2030", "Change"], ["Sales", "51,217", "10 %", "46,710", "5 %"],
            ["Margin", "43.5 %", "", "44.8 %", ""], ["Costs", "4,060", "5 %", "3,850", "24 %"]]  # fmt: skip
    assert read_table(rows, [("ALIGN", (1, 0), (-1, -1), "CENTER")], colWidths=70).rows() == rows


def test_a_leader_may_run_up_to_its_number():
    page, rows = (
        Drawing(),
        [["Herons", "12.5"], ["Egrets and others", "104.0"], ["Bitterns", "7.0"]],
    )
    boxes = [
        page.text(60, 100 + 12 * at, name.ljust(36 - len(count), ".") + count, font="Courier")
        for at, (name, count) in enumerate(rows)
    ]
    assert regions(page, [("table", grown(union(boxes), 20))])[0].rows() == rows


@pytest.mark.parametrize("stub", ["Net sales:", "Cash"])
def test_a_shaded_first_row_is_not_the_header(stub):
    first = [stub, "", ""] if stub.endswith(":") else [stub, "$ 100", "$ —"]
    rows = [
        ["", "June 25,\n2025", "June 26,\n2024"],
        first,
        ["Goods", "63", "64"],
        ["Work", "9", "7"],
    ]
    style = [
        ("LINEBELOW", (1, 0), (-1, 0), 1, "black"),
        ("BACKGROUND", (0, 1), (-1, 1), "lightgrey"),
    ]
    table = read_table(rows, style, colWidths=90)
    assert (table.rows(), header_count(table.cells)) == (on_one_line(rows), 1)


def test_a_title_across_ruled_columns_stays_one_cell():
    rows = [
        ["Birds at the ponds in 2025", "", ""],
        ["Site", "Adults", "Young"],
        ["North", "4", "9"],
    ]
    table = read_table(rows, [*LOOKS["grid"], ("SPAN", (0, 0), (-1, 0))], colWidths=44)
    assert spans(table) == {rows[0][0]: (1, 3)}


@pytest.mark.parametrize(
    "lines",
    [
        ["Depth  Jan   Feb", "-----------------", "0.5    960 1,040", "1.0  1,100 1,220", "1.5     80    96"],
        ["+-------+-------+-------+", "| Depth | Jan   | Feb   |", "+-------+-------+-------+",
         "| 0.5   | 960   | 1,040 |", "| 1.0   | 1,100 | 1,220 |", "| 1.5   | 80    | 96    |"],
    ],
)  # fmt: skip
def test_a_typed_table(lines):
    page = Drawing()
    boxes = [page.text(60, 100 + 12 * at, line, font="Courier") for at, line in enumerate(lines)]
    (table,) = regions(page, [("table", grown(union(boxes), 12))])
    assert table.rows() == [
        ["Depth", "Jan", "Feb"], ["0.5", "960", "1,040"], ["1.0", "1,100", "1,220"], ["1.5", "80", "96"],
    ]  # fmt: skip


@pytest.mark.parametrize("degrees", [90, 270])
def test_a_sideways_table_on_an_upright_page(degrees):
    upright = Drawing()
    left, top, right, bottom = upright.table(BIRDS, LOOKS["grid"], at=(100, 280))

    def paint(canvas):
        for index in range(2):
            pdfs.paragraph(canvas, 60, 670 - 70 * index, seed=index)
        canvas.translate(250, 350)
        canvas.rotate(degrees)
        canvas.translate(-(left + right) / 2, (top + bottom) / 2 - 700)
        upright(canvas)

    across, down = (bottom - top) / 2, (right - left) / 2
    found = regions(paint, [("table", (250 - across, 350 - down, 250 + across, 350 + down))])
    (table,) = [region for region in found if region.label == "table"]
    assert table.rows() == on_one_line(BIRDS)
    assert union(cell.box for cell in table.cells) == pytest.approx(table.box, abs=0.02)


def test_a_right_to_left_table_begins_on_the_right():
    rows = [["עיר", "מספר"], ["חיפה", "12"], ["אילת", "7"]]
    words = [
        word(text, 200 - 100 * column, 100 + 16 * row)
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    ]
    cells = cells_of(words, (), (90, 85, 240, 140))
    assert rows_of(cells) == rows
    assert cells[0].box[0] > cells[1].box[0]


def test_underlines_and_unseen_lines_make_no_rows():
    rows = [["Site", "Report"], ["North", "First Link\nSecond Link"], ["South", "None"]]
    page = Drawing()
    box = page.table(rows, LOOKS["grid"])

    def paint(canvas):
        page(canvas)
        canvas.line(box[0] + 44, 700 - 132.5, box[0] + 86, 700 - 132.5)
        canvas.setStrokeColor("white")
        canvas.line(box[0] + 1, 700 - 133.8, box[2] - 1, 700 - 133.8)

    assert regions(paint, [("table", box)])[0].rows() == on_one_line(rows)


def test_shading_that_stops_within_a_cell_makes_no_row():
    rows = [
        ["Site", "Report"],
        ["North", "Herons nest in the\nalders by the\nold mill"],
        ["South", "None"],
    ]
    page = Drawing()
    left, top, *_ = box = page.table(rows, [*LOOKS["grid"], ("VALIGN", *ALL, "TOP")])

    def paint(canvas):
        canvas.setFillColor("lightgreen")
        canvas.rect(left + 4, 700 - top - 33.5, 31, 13, stroke=0, fill=1)
        canvas.setFillColor("black")
        page(canvas)

    (table,) = regions(paint, [("table", box)])
    assert table.rows() == on_one_line(rows)


def test_a_scan_has_its_rules_in_the_ink():
    page = Drawing()
    box = page.table(
        [["Site", "Seen"], ["North\nBank", "Heron\nEgret"], ["South", "None"]], LOOKS["grid"]
    )
    with pdfium.PdfDocument(pdfs.drawn(page)) as document:
        buffer = io.BytesIO()
        document[0].render(scale=2).to_pil().convert("RGB").save(buffer, "JPEG", quality=60)
    pixels = np.asarray(Image.open(buffer))
    texts = [("Site", 66, 113), ("Seen", 105, 113), ("North", 66, 131), ("Heron", 105, 131),
             ("Bank", 66, 143), ("Egret", 105, 143), ("South", 66, 161), ("None", 105, 161)]  # fmt: skip
    words = tuple(word(*text) for text in texts)
    rules = page_rules(
        Content(words, "ocr"), Ink(pixels, Frame((0, 0, *pdfs.SIZE), raster=(1000, 1400)))
    )
    assert [round(top) for _, top, _, bottom in rules if top == bottom] == [100, 118, 148, 166]
    assert rows_of(cells_of(words, rules, box))[1] == ["North Bank", "Heron Egret"]


def test_the_letters_of_a_scan_make_no_rules():
    """An OCR layer's boxes are often a little smaller than the ink, and miss some words."""
    page = Drawing()
    for at in range(12):
        page.text(60, 100 + 11 * at, "Illinois  1  Hill Mill 111", font="Times-Roman")
    with pdfium.PdfDocument(pdfs.drawn(page)) as document:
        pixels = np.asarray(document[0].render(scale=1).to_pil().convert("RGB"))
    boxes = [
        (x0, 94 + 11 * at, x1, 99.4 + 11 * at)
        for at in range(12)
        for x0, x1 in ((61, 88), (104, 154))
    ]
    assert inked_rules(pixels, Frame((0, 0, *pdfs.SIZE), raster=pdfs.SIZE), boxes) == ()


@pytest.mark.parametrize("coords", ["page", "pdf", "normalized"])
@pytest.mark.parametrize("raw", [False, True])
def test_cells_fill_the_region_and_change_no_box(coords, raw):
    page = Drawing()
    found = [("table", grown(page.table(BIRDS, LOOKS["grid"]), 5))]
    (table,), (plain,) = (
        regions(page, found, coords=coords, raw=raw, text=t) for t in (True, False)
    )
    assert union(cell.box for cell in table.cells) == table.box == plain.box
    assert plain.cells is None
    assert table.rows() == on_one_line(BIRDS)


def scattered(rng):
    """Words with unique numbers, on a rough grid or anywhere, among any rules."""
    jitter, forms = rng.choice([0, 1, 6, 40]), ["{}", "w{}", "W{}:", "({})", "{}%", "and{},", "א{}"]
    words = [
        word(rng.choice(forms).format(f"{row:02}{column}"), 45 * column + rng.uniform(0, jitter),
             12 * row + rng.uniform(0, jitter), rng.choice([10, 10, 10, 6, 22]), bold=rng.random() < 0.2)
        for row in range(rng.randint(1, 12))
        for column in range(rng.randint(1, 7))
        if rng.random() < 0.8
    ]  # fmt: skip
    words = [replace(w, turn=rng.choice([90, 180])) if rng.random() < 0.03 else w for w in words]
    rules = []
    for _ in range(rng.choice([0, 3, 25])):
        start, end, at = rng.uniform(-50, 100), rng.uniform(100, 350), rng.uniform(-15, 300)
        rules.append(rng.choice([(start, at / 2, end, at / 2), (at, start, at, end)]))
    return words, rules


def test_every_word_is_in_one_cell_and_no_cells_overlap():
    for seed in range(150):
        words, rules = scattered(random.Random(seed))
        if not words:
            continue
        box = grown(union(w.box for w in words), 2)
        cells = cells_of(words, rules, box)
        numbers = (
            re.findall(r"\d+", " ".join(each.text for each in side)) for side in (cells, words)
        )
        assert sorted(next(numbers)) == sorted(next(numbers)), seed
        slots = [
            (cell.row + down, cell.column + across)
            for cell in cells
            for down in range(cell.row_span)
            for across in range(cell.column_span)
        ]
        assert len(set(slots)) == len(slots) == row_count(cells) * column_count(cells), seed
        assert {cell.column for cell in cells} == set(range(column_count(cells))), seed
        assert sum(area(cell.box) for cell in cells) == pytest.approx(area(box)), seed
        assert not any(shared_area(a.box, b.box) for a, b in combinations(cells, 2)), seed
