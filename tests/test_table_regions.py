"""Table regions, from detections that are wrong in a known way."""

import random
from collections import Counter

import pytest

from layoutcli.geometry import grown, union
from tests.support.tables import BOLD_HEAD, HEIGHT, LOOKS, Drawing, regions

HEAD = ["Site", "Adults", "Young"]
COUNTS = [HEAD] + [
    [f"Pond {name}", str(17 * n + 11), str(n + 20)] for n, name in enumerate("ABCDEF")
]
SENTENCE = "The birds were counted from the bank on two mornings in each week."
ROW = 18


def rows_of(box, first, stop):
    left, top, right, _ = box
    return left, top + ROW * first, right, top + ROW * stop


def summary(found):
    return [region.rows() if region.label == "table" else region.label for region in found]


def counts(page, look="bare", top=100, rows=COUNTS):
    return page.table(rows, [*LOOKS[look], BOLD_HEAD], at=(60, top), colWidths=110)


@pytest.mark.parametrize("label", ["text", "picture"])
def test_a_ruled_grid_is_a_table_whatever_the_model_says(label):
    page = Drawing()
    found = [(label, counts(page, "grid"))]
    assert summary(regions(page, found)) == [COUNTS]
    assert summary(regions(page, found, raw=True)) == [label]


def test_a_chart_with_grid_lines_stays_a_picture():
    page, plot = Drawing(), [[""] * 5 for _ in range(6)]
    plot[0][4], plot[2][1], plot[4][3] = "Legend", "12", "7"
    found = regions(page, [("picture", page.table(plot, LOOKS["grid"], colWidths=50))])
    assert found[0].label == "picture"
    assert "table" not in {region.label for region in found}


def test_side_headings_are_no_table():
    page, boxes = Drawing(), []
    for top, heading in ((100, "Method"), (170, "Results")):
        boxes.append(page.text(30, top, heading, font="Helvetica-Bold"))
        boxes += [page.text(110, top + 12 * line, SENTENCE) for line in range(4)]
    found = regions(page, [("table", union(boxes))])
    assert Counter(summary(found)) == {"section_header": 2, "text": 2}


@pytest.mark.parametrize("seed", range(10))
def test_every_word_stays_in_one_region_whatever_the_boxes(seed):
    dice, page, found = random.Random(seed), Drawing(), []
    counts(page, dice.choice(list(LOOKS)))
    page.text(60, 260, SENTENCE)
    for _ in range(4):
        x, y = dice.uniform(40, 250), dice.uniform(80, 250)
        label = dice.choice(["table", "table", "text", "picture", "form", "document_index"])
        found.append((label, (x, y, x + dice.uniform(40, 300), y + dice.uniform(10, 150))))
    words = " ".join(region.text for region in regions(page, found)).split()
    assert sorted(words) == sorted(" ".join([*map(" ".join, COUNTS), SENTENCE]).split())


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("fault", ["missed", "no header", "header apart", "no first column"])
def test_a_table_is_found_whole(look, fault):
    page = Drawing()
    page.text(60, 60, SENTENCE)
    left, top, right, bottom = box = counts(page, look)
    found = {
        "missed": [],
        "no header": [rows_of(box, 1, 7)],
        "header apart": [rows_of(box, 0, 1), rows_of(box, 1, 7)],
        "no first column": [(left + 110, top, right, bottom)],
    }[fault]
    tables = summary(regions(page, [("table", each) for each in found]))
    assert tables == ["text", COUNTS]


@pytest.mark.parametrize("look", ["grid", "three rules"])
def test_two_ruled_tables_side_by_side_are_two(look):
    page, rows = Drawing(), [row[:2] for row in COUNTS]
    boxes = [page.table(rows, LOOKS[look], at=(x, 100), colWidths=90) for x in (40, 260)]
    assert summary(regions(page, [("table", union(boxes))])) == [rows, rows]


def test_one_column_with_a_line_in_each_ruled_row_is_a_table():
    page, rows = Drawing(), [[f"Pond {name}: herons and coots"] for name in "ABCDEF"]
    page.table(rows, LOOKS["grid"], at=(60, 100), colWidths=200)
    assert summary(regions(page, [])) == [rows]


def test_headings_over_several_columns_join_their_table():
    page = Drawing()
    box = counts(page)
    page.text(110, 96, "Where")
    page.text(260, 96, "Birds")
    (table,) = regions(page, [("table", box)])
    assert table.text.startswith("Where Birds")


def test_a_large_title_inside_the_grid_is_a_row():
    page = Drawing()
    style = [*LOOKS["grid"], ("SPAN", (0, 0), (-1, 0)), ("FONTSIZE", (0, 0), (-1, 0), 15)]
    box = page.table([["Birds of the ponds", "", ""], *COUNTS], style, at=(60, 100), colWidths=110)
    assert [region.label for region in regions(page, [("table", box)])] == ["table"]


def test_a_grid_of_pictures_is_no_table():
    page = Drawing()
    names = [["Heron", "Egret"], ["Coot", "Grebe"]]
    page.table(names, LOOKS["grid"], at=(60, 100), colWidths=150, rowHeights=120)
    pictures = [("picture", (x, y, x + 130, y + 90)) for x in (70, 220) for y in (105, 225)]
    assert "table" in [region.label for region in regions(page, [])]
    assert "table" not in [region.label for region in regions(page, pictures)]


def test_a_table_reaches_to_rules_that_are_too_pale_to_see_in_the_ink():
    page = Drawing()
    pale = [(side, (0, 0), (-1, -1), 0.5, (0.93,) * 3) for side in ("LINEABOVE", "LINEBELOW")]
    box = page.table(COUNTS, pale, at=(60, 100), colWidths=110)
    (table,) = regions(page, [("table", grown(box, 2))])
    assert table.box == pytest.approx(box, abs=1.5)


def test_a_table_keeps_a_last_column_that_has_only_drawings():
    page = Drawing()
    left, top, _, bottom = page.table(COUNTS, [], at=(60, 100), colWidths=[200, 150, 35])

    def paint(canvas):
        page(canvas)
        for row in range(len(COUNTS)):
            canvas.circle(460, HEIGHT - top - ROW * (row + 0.5), 4, fill=1)

    (table,) = regions(paint, [("table", (left + 5, top + 3, 465, bottom - 3))])
    assert table.box[2] == pytest.approx(465, abs=2)
