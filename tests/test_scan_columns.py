"""Narrow gutters on scans, and pages that are looked at again in parts."""

import random

import pytest

from layoutcli import Detector
from layoutcli.geometry import share_inside
from layoutcli.models.detection import Detection
from layoutcli.models.model import Model
from layoutcli.ocr.gutters import in_columns, with_lines_numbered
from layoutcli.pipeline.parts import joined
from layoutcli.text.lines import runs_of
from layoutcli.text.words import Word
from tests.support.pdfs import article, drawn, paragraph

EM, COLUMN, GUTTER = 10, 160, 7


def justified(dice, left, top):
    """A line whose spaces are wider than the gutter."""
    shares = [dice.uniform(1, 6) for _ in range(4)]
    widths = [0.75 * COLUMN * share / sum(shares) for share in shares]
    space, words = (COLUMN - sum(widths)) / 3, []
    for width in widths:
        box = (left, top, left + width, top + EM)
        words.append(Word("heron", box, box, EM))
        left += width + space
    return words


def two_columns(seed=0, rows=14):
    """Each row as one line, across the gutter."""
    dice = random.Random(seed)
    return [
        justified(dice, 0, 12 * row) + justified(dice, COLUMN + GUTTER, 12 * row)
        for row in range(rows)
    ]


@pytest.mark.parametrize("seed", range(5))
def test_a_run_is_one_line_of_one_column(seed):
    runs = runs_of(with_lines_numbered(two_columns(seed)))
    assert [round(run.width) for run in runs] == [COLUMN] * 28


@pytest.mark.parametrize(
    ("label", "rows", "labels"),
    [("text", 6, ["text"] * 2), ("table", 14, ["text"] * 2), ("table", 6, ["table"])],
)
def test_a_box_across_a_gutter_is_parted_unless_it_may_be_a_table(label, rows, labels):
    across = Detection(label, 0.9, (0, 0, 2 * COLUMN + GUTTER, 12 * rows))
    found = in_columns([across], with_lines_numbered(two_columns(rows=rows)))
    assert [each.label for each in found] == labels
    assert sum(each.width for each in found) == pytest.approx(2 * COLUMN, abs=GUTTER + 1)


def test_what_parts_show_twice_or_cut_is_given_once_and_whole():
    parts = [(0, 0, 100, 60), (0, 40, 100, 100)]
    twice, tall = (55, 45, 95, 55), (5, 20, 45, 90)
    above = [Detection("text", 0.9, twice), Detection("text", 0.8, (5, 20, 45, 60))]
    below = [Detection("text", 0.7, twice), Detection("text", 0.9, (5, 40, 45, 90))]
    assert [each.box for each in joined(parts, [above, below], (100, 100))] == [twice, tall]


def test_only_a_very_large_page_is_looked_at_in_parts(monkeypatch):
    size, places = (
        (1500, 2100),
        [(70 + 470 * x, 2000 - 200 * y) for x in range(3) for y in range(10)],
    )

    def broadsheet(canvas):
        for index, (x, y) in enumerate(places):
            paragraph(canvas, x, y, lines=8, seed=index)

    looks, detect = [], Model.detect
    monkeypatch.setattr(Model, "detect", lambda *a, **k: looks.append(1) or detect(*a, **k))
    with Detector("wren", resize="bilinear", text=True, threads=1) as detector:
        list(detector.detect(drawn(article)))
        assert len(looks) == 1
        (page,) = detector.detect(drawn(broadsheet, size=size))
    assert len(looks) > 4
    sheets = [(x - 5, size[1] - y - 15, x + 450, size[1] - y + 105) for x, y in places]
    assert all(any(share_inside(r.box, sheet) > 0.9 for sheet in sheets) for r in page.regions)
    assert sum(len(region.text.split()) for region in page.regions) == len(places) * 8 * 11
