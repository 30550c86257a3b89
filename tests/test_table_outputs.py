"""Tables on their way out: files, Markdown, pictures and scores."""

import csv
import io
import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

from layoutcli import Region
from layoutcli.content.tables.continuation import continues, first_rows, joined
from layoutcli.outputs.coco import coco
from layoutcli.outputs.overlay import overlay
from layoutcli.outputs.tables import table_csv, table_html, table_markdown
from layoutcli.quality.cells import pair_counts
from layoutcli.results.cells import rows_of
from layoutcli.results.spans import Span
from tests.support import pdfs
from tests.support.command import WREN, layout
from tests.support.tables import BOLD_HEAD, LOOKS, Drawing, grid

HEAD = ["Site", "Adults", "Change"]
PONDS = [[f"Pond {n}", f"{n * 131:,}", f"-{n}.5"] for n in range(1, 41)]


def read_csv(text):
    assert text.startswith("\ufeff")
    return list(csv.reader(io.StringIO(text[1:], newline="")))


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+SUM(A1)",
        "-2+3",
        "@cmd",
        "-1+cmd|' /C calc'!A0",
        " =A1",
        "＝1+1",
        "- a point",
        "-1*A1",
        "-1 SUM(A1)",
    ],
)
def test_a_formula_stays_text_in_csv(text):
    assert read_csv(table_csv(grid([[text]]))) == [["'" + text]]


@pytest.mark.parametrize(
    "text",
    [
        "-12.5",
        "+3",
        "-1,204.50",
        "-4%",
        "-1e-5",
        "-",
        'a, "b"',
        "Größe",
        "-5 kg",
        "-0.31*",
        "-3 km/h",
        "-0.3 (0.1)",
        "a; -5",
    ],
)
def test_numbers_and_words_are_untouched_in_csv(text):
    assert read_csv(table_csv(grid([[text, ""]]))) == [[text, ""]]


@pytest.mark.parametrize("text", ["see note;=1+1", 'a;"=1+1', "a; @cmd;+A1", "a\t=1+1", "-5;-A1"])
@pytest.mark.parametrize("delimiter", [";", "\t"])
def test_no_formula_appears_where_a_spreadsheet_splits_at_another_mark(text, delimiter):
    (row,) = csv.reader(io.StringIO(table_csv(grid([["x", text]]))[1:]), delimiter=delimiter)
    assert not [field for field in row if field.lstrip().startswith(tuple("=+-@"))]


@pytest.mark.parametrize("spans", [False, True])
def test_a_cell_cannot_act_as_markup(spans):
    texts = ["a|b", "<script>x</script>", "*bold*", "[x](y)", "&amp;", "`c` \\"]
    cells = grid([["Head"], *([text] for text in texts)])
    if spans:
        cells = tuple(replace(cell, column_span=2) for cell in cells)
    markdown = table_markdown(cells)
    assert markdown.startswith("<table>" if spans else "| Head |")
    page = MarkdownIt("commonmark").enable("table").render(markdown)
    table = ElementTree.fromstring(page)
    assert [cell.text for cell in table.iter("td")] == texts


def test_html_has_spans_headers_and_a_caption():
    top, _, *body = grid([["A & B", ""], ["1", "2"]])
    assert table_html([replace(top, column_span=2), *body], "<T>").splitlines() == [
        "<table>", "<caption>&lt;T&gt;</caption>", '<tr><th colspan="2">A &amp; B</th></tr>',
        "<tr><td>1</td><td>2</td></tr>", "</table>",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("lower", "goes_on"),
    [
        (grid([HEAD, PONDS[1]], width=70), True),
        (grid([PONDS[1]], header=False), True),
        (grid([PONDS[1]], header=False, width=90), False),
        (grid([["Lake", "Nests", "Eggs"], PONDS[1]]), False),
        (grid([PONDS[1][:2]], header=False, width=20), False),
    ],
)
def test_a_table_goes_on_in_the_same_columns(lower, goes_on):
    upper = grid([HEAD, PONDS[0]])
    assert continues(upper, lower) == goes_on
    if goes_on:
        assert rows_of(joined([upper, lower])) == [HEAD, *PONDS[:2]]


def at_sides(rows, sides, header=False):
    return [
        replace(cell, box=(sides[cell.column], cell.box[1], sides[cell.column + 1], cell.box[3]))
        for cell in grid(rows, header)
    ]


@pytest.mark.parametrize(
    ("sides", "row"),
    [
        ([0, 60, 245, 350, 420], ["3 May", "Rope", "", "9.50", "91.00"]),
        ([0, 60, 195, 315, 420], ["3 May", "Rope", "9.50", "", "91.00"]),
        ([0, 60, 225, 332, 420], None),  # it could be either, and a guess might make it a credit
    ],
)
def test_a_column_that_is_empty_after_the_break_keeps_its_place(sides, row):
    rows = [["Date", "Details", "Debit", "Credit", "Balance"], ["1 May", "Tar", "4.00", "", "96.00"],
            ["2 May", "Fees", "", "4.50", "100.50"]]  # fmt: skip
    upper = at_sides(rows, [0, 60, 210, 280, 350, 420], header=True)
    lower = at_sides([["3 May", "Rope", "9.50", "91.00"]], sides)
    assert continues(upper, lower) == bool(row)
    if row:
        assert rows_of(joined([upper, lower])) == [*rows, row]


@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize(
    ("end", "rest", "whole"),
    [
        (["2", "Lift the old", ""], ["", "piles.", "80"], ["2", "Lift the old piles.", "80"]),
        (["2", "Mend the break-", "80"], ["", "water", ""], ["2", "Mend the breakwater", "80"]),
        (["2", "Lift the piles.", "80"], ["", "Paint them", ""], None),
        (["2", "Lift piles", "80"], ["", "by night", "20"], None),
        (["2", "Lift piles", ""], ["3", "iron rails", "20"], None),
    ],
)
def test_a_row_that_the_break_cuts_is_one_row(end, rest, whole, repeats):
    head, first, last = ["No.", "Work", "Cost"], ["1", "Dredge", "50"], ["4", "Tar", "7"]
    parts = grid([head, first, end]), grid([*[head] * repeats, rest, last], header=repeats)
    assert continues(*parts)
    assert rows_of(joined(parts)) == [head, first, *([whole] if whole else [end, rest]), last]
    assert first_rows(parts) == [0, 3]


def test_emphasis_is_written_only_within_a_cell():
    cells = [replace(c, spans=(Span(0, 5, bold=True),)) for c in grid([["Ponds"], ["North bank"]])]
    assert table_markdown(cells).splitlines() == ["| Ponds |", "| --- |", "| **North** bank |"]
    assert "<th>Ponds</th></tr>\n<tr><td><b>North</b> bank</td>" in table_html(cells)


def test_an_overlay_shows_the_grid():
    cells = grid([HEAD, PONDS[0]])
    table, paper = (
        Region(id=0, label="table", score=0.9, box=(0, 0, 150, 40), order=0, cells=cells),
        np.full((90, 300, 3), 255, np.uint8),
    )
    plain = overlay(paper, [table], [table.box])
    ruled = overlay(paper, [table], [table.box], [cell.box for cell in cells])
    assert (ruled[30, 100] != plain[30, 100]).any()
    assert (ruled[30, 110] == plain[30, 110]).all()


def test_cells_are_scored_by_their_neighbours():
    true = grid([["a", "b"], ["c", "d"]])
    spaced = grid([["A", "", "b."], ["", "", ""], ["c", "", "d"]])
    assert pair_counts([spaced], [true]) == {"right": 4, "found": 4, "true": 4}
    assert pair_counts([grid([["a", "b"], ["c d", ""]])], [true]) == {
        "right": 1,
        "found": 2,
        "true": 4,
    }


@pytest.fixture
def long_table():
    first, second = Drawing(), Drawing()
    first.text(60, 230, "Table 1: Birds at each pond")
    first.table([HEAD, *PONDS[:22]], [*LOOKS["grid"], BOLD_HEAD], at=(60, 240), colWidths=120)
    second.table([HEAD, *PONDS[22:]], [*LOOKS["grid"], BOLD_HEAD], at=(60, 60), colWidths=120)
    return pdfs.save("birds.pdf", pdfs.drawn(first, second))


def test_the_command_writes_one_file_for_a_table_of_two_pages(long_table):
    pdfs.save("broken.pdf", b"%PDF-1.7 and no more")
    done = layout(
        "tables", "broken.pdf", "birds.pdf", *WREN, "--out-dir", "out", "--workers", "1", code=1
    )
    assert "broken.pdf" in done.stderr
    (path,) = done.stdout.split()
    assert read_csv(Path(path).read_text("utf-8")) == [HEAD, *PONDS]
    (entry,) = json.loads(Path("out/index.json").read_text())
    assert Path("out", entry["file"]) == Path(path) == Path("out/birds.pdf-p0001-t1.csv")
    assert (entry["source"], entry["page"], entry["rows"]) == ("birds.pdf", 1, 41)
    assert entry["caption"] == "Table 1: Birds at each pond"
    assert [part["page"] for part in entry["parts"]] == [1, 2]
    assert entry["box"] == pytest.approx([60, 240, 420, 654], abs=3)

    layout("tables", "birds.pdf", *WREN, "--out-dir", "out", "--format", "html", "--pages", "2")
    files = [entry["file"] for entry in json.loads(Path("out/index.json").read_text())]
    assert files == ["birds.pdf-p0001-t1.csv", "birds.pdf-p0002-t1.html"]


def test_the_command_leaves_another_index_alone(long_table):
    index = pdfs.save("out/index.json", b'{"mine": true}')
    done = layout("tables", "birds.pdf", *WREN, "--out-dir", "out", code=2)
    assert "index.json" in done.stderr
    assert index.read_bytes() == b'{"mine": true}'


def test_eval_scores_cells_when_the_truth_has_them(long_table, detector):
    truth = coco([detector.detect_document(long_table)])
    table = next(note for note in truth["annotations"] if "cells" in note)
    table["cells"][4]["text"] = "another"
    Path("truth.json").write_text(json.dumps(truth))
    cells = json.loads(layout("eval", "truth.json", *WREN, "--format", "json").stdout)["cells"]
    assert cells["found"] == cells["true"] == cells["right"] + 4
