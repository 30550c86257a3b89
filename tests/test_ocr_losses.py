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
PARAGRAPH = (
    "Herons wait along the quiet river",
    "where nobody counted the smaller",
    "birds that came in the morning.",
)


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


def blurred(rows, columns, radius):
    def paint(canvas):
        canvas.setFont("Helvetica", 12)
        for row, line in enumerate(PARAGRAPH):
            canvas.drawString(30, 80 - 18 * row, line)

    pixels = np.array(scan(paint, SHEET))
    pixels[rows, columns] = cv2.GaussianBlur(pixels[rows, columns], (0, 0), radius)
    return png(Image.fromarray(pixels))


@pytest.mark.parametrize("radius", [3.2, 4])
@pytest.mark.parametrize(
    ("columns", "middle"),
    [(slice(40, 480), "[?]"), (slice(214, 308), "where nobody [?] the smaller")],
)
def test_blurred_words_are_marked_in_their_place_with_a_warning(columns, middle, radius):
    regions = [Detection("text", 0.9, (50, 35, 460, 145))]
    page = finish(worded(blurred(slice(70, 106), columns, radius), regions), regions, AUTO)
    assert [region.text.splitlines() for region in page.regions] == [
        [PARAGRAPH[0], middle, PARAGRAPH[2]]
    ]
    assert ("illegible_text", 0) in [(each.code, each.region) for each in page.warnings]


def test_so_is_a_line_that_the_model_has_missed_too():
    regions = [Detection("text", 0.9, (50, top, 460, top + 30)) for top in (38, 110)]
    prepared = worded(blurred(slice(70, 106), slice(40, 480), 4), regions)
    assert "[?]" in [
        word for r in finish(prepared, regions, AUTO).regions for word in r.text.split()
    ]


def test_a_signature_does_not_fail_the_run():
    def paint(canvas):
        canvas.setFont("Helvetica", 12)
        canvas.drawString(30, 90, PARAGRAPH[0])
        canvas.drawString(30, 74, "Yours sincerely,")
        canvas.drawString(30, 10, "Jane Smith")
        time = np.linspace(0, 95, 900)
        loops = 8 + 5 * np.sin(time / 3.7)
        points = np.c_[35 + 1.5 * time + 5 * np.cos(time), 45 + loops * np.sin(time)].tolist()
        canvas.lines([(*start, *end) for start, end in pairwise(points)])

    prepared = worded(png(scan(paint, SHEET)))
    assert {"sincerely,", "Jane"} <= set(texts(prepared))
    assert not prepared.foreign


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
                canvas.line(63 + 80 * column, 96, 63 + 80 * column, 24)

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
