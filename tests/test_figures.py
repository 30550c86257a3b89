"""Pictures that the model missed or saw in pieces, and paragraphs that it cut wrongly."""

import io
import random
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from layoutcli import Options
from layoutcli.geometry import iou
from layoutcli.models.catalog import find_card
from layoutcli.models.detection import Detection
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import finish
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.stopwatch import Stopwatch
from tests.support import pdfs

LINE = "the running text of this page goes on for a while here and on"
BODY = ("text", (68, 90, 345, 143))
FIGURE = (100, 300, 400, 450)


def write(canvas, x, y, text):
    canvas.setFont("Helvetica", 10)
    canvas.drawString(x, 700 - y, text)


def chart(canvas, box=FIGURE):
    left, top, right, bottom = box
    canvas.line(left, 700 - bottom, right, 700 - bottom)
    for at, x in enumerate(range(left, right - 19, 28)):
        canvas.rect(x, 700 - bottom, 20, (bottom - top) / (1 + at % 3), fill=1)


def photograph(canvas):
    noise = np.random.default_rng(0).integers(0, 255, (15, 30, 3), np.uint8)
    canvas.drawImage(ImageReader(Image.fromarray(noise)), 100, 250, 300, 150)


def regions(paint, found=(), certainty=0.5, scanned=False):
    def page(canvas):
        for row in range(4):
            write(canvas, 70, 100 + 13 * row, LINE)
        paint(canvas)

    data, options = pdfs.drawn(page), Options(resize="bilinear", text=True)
    if scanned:
        pdfium.PdfDocument(data)[0].render().to_pil().save(stream := io.BytesIO(), "PNG")
        data = stream.getvalue()
    with closing(open_source(data)) as source:
        prepared = prepare(source, 1, find_card("wren"), options, Stopwatch())
    detections = [Detection(label, 0.7, box, certainty=certainty) for label, box in (BODY, *found)]
    return finish(prepared, detections, options).regions[1:]


@pytest.mark.parametrize("scanned", [False, True])
@pytest.mark.parametrize("paint", [chart, photograph])
def test_a_missed_picture_gets_a_region(paint, scanned):
    (found,) = regions(paint, scanned=scanned)
    assert (found.label, found.recovered) == ("picture", True)
    assert iou(found.box, FIGURE) > 0.9


def test_a_missed_logo_may_be_low_and_wide():
    def logo(canvas):
        noise = np.random.default_rng(0).integers(0, 255, (5, 20, 3), np.uint8)
        canvas.drawImage(ImageReader(Image.fromarray(noise)), 100, 250, 140, 32)

    (found,) = regions(logo)
    assert found.label == "picture"
    assert iou(found.box, (100, 418, 240, 450)) > 0.9


def test_missed_paragraphs_beside_a_missed_picture_stay_out_of_it():
    def paint(canvas):
        photograph(canvas)
        for row in range(6):
            write(canvas, 100, 461 + 11 * row, LINE)

    picture, text = regions(paint)
    assert iou(picture.box, FIGURE) > 0.9
    assert (text.label, text.parent) == ("text", None)


def test_a_missed_item_beside_a_picture_is_not_its_label():
    def paint(canvas):
        chart(canvas)
        write(canvas, 408, 350, "• Herons")

    found = regions(paint, [("picture", FIGURE)])
    assert [(r.label, r.parent) for r in found] == [("picture", None), ("list_item", None)]


def test_missed_text_on_a_scan_gets_a_region():
    (found,) = regions(lambda canvas: write(canvas, 70, 300, LINE), scanned=True)
    assert (found.label, found.recovered) == ("text", True)


@pytest.mark.parametrize(
    "paint",
    [
        lambda canvas: canvas.rect(100, 250, 300, 150),
        lambda canvas: canvas.rect(0, 0, 500, 60, fill=1),
        lambda canvas: canvas.roundRect(50, 400, 400, 230, 30),
    ],
)
def test_frames_and_bands_are_no_pictures(paint):
    assert regions(paint) == ()


def test_an_image_of_a_table_stays_a_table():
    assert [r.label for r in regions(photograph, [("table", FIGURE)], 1)] == ["table"]


@pytest.mark.parametrize("label", ["title", "section_header", "page_footer"])
def test_a_name_that_is_an_image_is_a_logo(label):
    assert [r.label for r in regions(photograph, [(label, FIGURE)])] == ["picture"]


def test_panels_with_a_caption_each_stay_apart():
    panels = [(100, 300, 240, 450), (260, 300, 400, 450)]

    def paint(canvas):
        for number, panel in enumerate(panels, 1):
            chart(canvas, panel)
            write(canvas, panel[0], 470, f"Figure {number}: Herons")

    found = regions(paint, [("picture", panel) for panel in panels])
    assert [r.label for r in found] == ["picture", "caption"] * 2


def two_paragraphs(canvas):
    for top in (200, 252):
        for row, text in enumerate((LINE.capitalize(), LINE, "until it ends.")):
            write(canvas, 70, top + 13 * row, text)


@pytest.mark.parametrize(
    "boxes",
    [
        [(68, 190, 345, 281)],
        [(68, 190, 345, 203), (68, 204, 345, 229), (68, 242, 345, 281)],
        [(68, 190, 345, 255), (68, 256, 345, 281)],
    ],
)
def test_paragraphs_are_cut_and_joined_where_they_end(boxes):
    found = regions(two_paragraphs, [("text", box) for box in boxes])
    assert [r.text for r in found] == [f"{LINE.capitalize()}\n{LINE}\nuntil it ends."] * 2


@pytest.mark.parametrize("seed", range(8))
def test_every_word_stays_in_one_region_whatever_the_boxes(seed):
    dice, found = random.Random(seed), []
    for _ in range(8):
        x, y = dice.uniform(50, 200), dice.uniform(170, 420)
        label = dice.choice(["text", "list_item", "caption", "picture", "section_header"])
        found.append((label, (x, y, x + dice.uniform(20, 250), y + dice.uniform(8, 60))))
    texts = [r.text for r in regions(lambda c: (two_paragraphs(c), chart(c)), found)]
    expected = f"{LINE.capitalize()} {LINE} until it ends. " * 2
    assert sorted(" ".join(texts).split()) == sorted(expected.split())
