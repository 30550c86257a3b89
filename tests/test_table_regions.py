"""Table regions, from detections that are wrong in a known way."""

import random
from collections import Counter

import pytest

from layoutcli.geometry import grown, union
from layoutcli.regions.block import Block
from layoutcli.regions.tables.correcting import with_tables_corrected
from tests.support.tables import BOLD_HEAD, HEIGHT, LOOKS, Drawing, regions
from tests.test_table_cells import scattered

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


@pytest.mark.parametrize("look", ["bare", "shaded", "grid"])
@pytest.mark.parametrize(
    "pieces",
    [
        [("table", 0, 5)],
        [("section_header", 0, 1), ("table", 1, 7)],
        [("table", 0, 4), ("table", 4, 7)],
        [("table", 0, 3), ("text", 3, 4), ("table", 4, 7)],
    ],
)
def test_a_table_takes_its_header_and_its_last_rows(look, pieces):
    page = Drawing()
    box = counts(page, look)
    around = [("text", page.text(60, baseline, SENTENCE)) for baseline in (92, 240)]
    found = [(label, rows_of(box, *rows)) for label, *rows in pieces]
    assert summary(regions(page, found + around)) == ["text", COUNTS, "text"]


@pytest.mark.parametrize("look", ["three rules", "grid"])
def test_a_table_gives_up_its_caption_and_its_note(look):
    page = Drawing()
    caption = page.text(60, 94, "Table 2: Birds at each of the ponds in the spring")
    boxes = [caption, counts(page, look), page.text(60, 238, "Source: the wardens", 8)]
    found = regions(page, [("table", union(boxes))])
    assert summary(found) == ["caption", COUNTS, "footnote"]
    assert found[0].box[3] <= found[1].box[1] < found[1].box[3] <= found[2].box[1]


@pytest.mark.parametrize("look", ["bare", "grid"])
@pytest.mark.parametrize("is_merged", [True, False])
def test_stacked_tables_stay_two(look, is_merged):
    page = Drawing()
    boxes = [counts(page, look), counts(page, look, top=238)]
    found = [("table", box) for box in ([union(boxes)] if is_merged else boxes)]
    assert summary(regions(page, found)) == [COUNTS, COUNTS]


def test_a_caption_between_rows_parts_two_tables():
    page, other = Drawing(), [["Lake", "Nests", "Eggs"], *COUNTS[1:]]
    boxes = [counts(page), page.text(60, 250, "Table 3: Nests"), counts(page, top=258, rows=other)]
    assert summary(regions(page, [("table", union(boxes))])) == [COUNTS, "caption", other]


@pytest.mark.parametrize("label", ["text", "picture"])
def test_a_ruled_grid_is_a_table_whatever_the_model_says(label):
    page = Drawing()
    found = [(label, counts(page, "grid"))]
    assert summary(regions(page, found)) == [COUNTS]
    assert summary(regions(page, found, raw=True)) == [label]


def test_a_caption_over_three_rules_marks_a_table():
    page = Drawing()
    caption = page.text(60, 94, "Table 2: Birds at each of the ponds")
    found = [("caption", caption), ("text", counts(page, "three rules"))]
    assert summary(regions(page, found)) == ["caption", COUNTS]


def test_a_chart_with_grid_lines_stays_a_picture():
    page, plot = Drawing(), [[""] * 5 for _ in range(6)]
    plot[0][4], plot[2][1], plot[4][3] = "Legend", "12", "7"
    found = regions(page, [("picture", page.table(plot, LOOKS["grid"], colWidths=50))])
    assert found[0].label == "picture"
    assert "table" not in {region.label for region in found}


def test_the_ticks_of_a_chart_are_no_table():
    page = Drawing()
    boxes = [page.text(60, 100 + 30 * step, str(80 - 20 * step)) for step in range(5)]
    boxes += [page.text(110 + 60 * step, 240, str(2020 + step)) for step in range(4)]
    picture, labels = regions(page, [("table", union(boxes))])
    assert (picture.label, labels.parent) == ("picture", picture.id)


def test_a_table_takes_the_columns_between_its_rules():
    page = Drawing()
    left, top, _, bottom = counts(page, "row rules")
    assert summary(regions(page, [("table", (left, top, left + 200, bottom))])) == [COUNTS]


def test_side_headings_are_no_table():
    page, boxes = Drawing(), []
    for top, heading in ((100, "Method"), (170, "Results")):
        boxes.append(page.text(30, top, heading, font="Helvetica-Bold"))
        boxes += [page.text(110, top + 12 * line, SENTENCE) for line in range(4)]
    found = regions(page, [("table", union(boxes))])
    assert Counter(summary(found)) == {"section_header": 2, "text": 2}


def test_a_numbered_list_is_no_table():
    page, boxes = Drawing(), []
    for number in (1, 2, 3):
        boxes += [
            page.text(x, 100 + 14 * number, text)
            for x, text in ((60, f"{number}."), (90, SENTENCE))
        ]
    assert summary(regions(page, [("table", union(boxes))])) == ["list_item"] * 3


def test_every_word_stays_in_one_region():
    for seed in range(300):
        rng = random.Random(seed)
        words, rules = scattered(rng)
        cuts = sorted(rng.randint(0, len(words)) for _ in range(3))
        groups = [words[a:b] for a, b in zip([0, *cuts], [*cuts, len(words)], strict=True) if a < b]
        blocks = [
            Block(rng.choice(["table", "table", "text"]), 0.9, grown(union(w.box for w in own), 1), words=tuple(own))
            for own in groups
        ]  # fmt: skip
        corrected = with_tables_corrected(blocks, rules)
        assert Counter(word for block in corrected for word in block.words) == Counter(words), seed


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


def test_a_numbered_heading_under_a_table_is_no_note():
    page = Drawing()
    boxes = [counts(page, "three rules"), page.text(60, 250, "5 Next year at the ponds", 14)]
    assert summary(regions(page, [("table", union(boxes))])) == [COUNTS, "section_header"]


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


def test_more_rows_may_begin_with_the_name_of_a_figure():
    page, rows = Drawing(), [*COUNTS[:3], ["Exhibit 4", "12", "7"], *COUNTS[3:]]
    box = counts(page, rows=rows)
    found = [("table", rows_of(box, 0, 3)), ("text", rows_of(box, 3, 8))]
    assert summary(regions(page, found)) == [rows]
