"""What OCR cannot read is marked, and what it could overlook is found."""

from itertools import pairwise

import cv2
import numpy as np
import pytest
from PIL import Image

from layoutcli.models.detection import Detection
from layoutcli.ocr.engine import OcrToken
from layoutcli.ocr.loading import engine_for
from layoutcli.ocr.marking import with_marks
from layoutcli.ocr.strips import cut_out
from layoutcli.pipeline.page import finish
from tests.support.scans import AUTO, SCALE, png, scan, texts, worded

SHEET = (260, 110)


def strip_of(text):
    def paint(canvas):
        canvas.setFont("Helvetica", 12)
        canvas.drawString(3, 5, text)

    grey = np.array(scan(paint, (220, 17)).convert("L"))
    return grey[:, : np.flatnonzero(grey.min(axis=0) < 128)[-1] + 6]


def marked(reading, strip):
    (tokens,) = with_marks(engine_for(AUTO, 1), [reading], [strip])
    return tokens


def test_a_short_line_of_wide_capitals_is_not_dropped():
    def paint(canvas):
        canvas.setFont("Times-Roman", 12)
        canvas.drawString(30, 80, "The substances that were tested:")
        canvas.drawString(30, 50, "MMM")

    assert "MMM" in texts(worded(png(scan(paint, SHEET))))


@pytest.mark.parametrize("lost", [0, 1, 2, 4])
def test_a_word_that_the_reader_passes_over_is_read_by_itself(lost):
    words = "Herons  wait  –  along  rivers"
    strip = strip_of(words)
    (reading,) = engine_for(AUTO, 1).read_lines([strip])
    tokens = marked([token for at, token in enumerate(reading) if at != lost], strip)
    assert " ".join(token.text for token in tokens).replace("-", "–").split() == words.split()
    assert all(a.right <= b.left + 1 for a, b in pairwise(tokens))


@pytest.mark.parametrize("reading", [[], [OcrToken("Hcrnus", 0, 80, 0.3, 0.1)]])
def test_a_line_of_writing_that_is_not_made_out_becomes_a_mark(reading):
    (mark,) = marked(reading, strip_of("Herons wait along rivers"))
    assert (mark.text, mark.is_foreign) == ("[?]", False)


def test_and_a_leader_does_not():
    assert not marked([], strip_of(". " * 20))


def test_a_blurred_line_is_marked_in_its_place_with_a_warning():
    def paint(canvas):
        canvas.setFont("Helvetica", 12)
        canvas.drawString(30, 80, "Herons wait along the quiet river")
        canvas.drawString(30, 62, "where nobody counted the smaller")
        canvas.drawString(30, 44, "birds that came in the morning.")

    pixels = np.array(scan(paint, SHEET))
    coarse = cv2.resize(pixels[74:104], None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA)
    pixels[74:104] = cv2.resize(coarse, (pixels.shape[1], 30), interpolation=cv2.INTER_CUBIC)
    regions = [Detection("text", 0.9, (50, 35, 460, 145))]
    page = finish(worded(png(Image.fromarray(pixels)), regions), regions, AUTO)
    assert [region.text.splitlines() for region in page.regions] == [
        ["Herons wait along the quiet river", "[?]", "birds that came in the morning."]
    ]
    assert ("illegible_text", 0) in [(each.code, each.region) for each in page.warnings]


@pytest.mark.parametrize("dash", "-–—")
def test_a_dash_that_is_alone_in_its_cell_is_read(dash):
    rows = [
        ("Item", "2023", "2024"),
        ("Rent", dash, "310"),
        ("Fuel", "128", dash),
        ("Tax", dash, "7"),
    ]

    def paint(canvas):
        canvas.setFont("Times-Roman", 10)
        for row, cells in enumerate(rows):
            canvas.line(20, 96 - 18 * row, 240, 96 - 18 * row)
            for column, text in enumerate(cells):
                canvas.drawRightString(60 + 80 * column, 83 - 18 * row, text)

    table = [Detection("table", 0.9, (18 * SCALE, 12 * SCALE, 242 * SCALE, 88 * SCALE))]
    (region,) = finish(worded(png(scan(paint, SHEET)), table), table, AUTO).regions
    plain = str.maketrans("–—", "--")
    assert [cell.text.translate(plain) for cell in region.cells] == [
        text.translate(plain) for cells in rows for text in cells
    ]


@pytest.mark.parametrize("is_negative", [False, True])
def test_rules_at_the_rim_do_not_make_a_line_a_negative(is_negative):
    line = strip_of("1,25503")
    ruled = line.copy()
    ruled[:2] = ruled[-2:] = 0
    grey = 255 - line if is_negative else ruled
    strip = cut_out(grey, (0, 0, *grey.shape[::-1]))
    assert np.abs(strip[4:-4].astype(int) - line[4:-4]).mean() < 8
