"""Scans without OCR: which way up they are, and what is said of their text."""

import random
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from layoutcli import Detector, Options
from layoutcli.geometry import area, iou, union
from layoutcli.models.catalog import find_card
from layoutcli.models.detection import Detection
from layoutcli.pages.frame import Frame, turned
from layoutcli.pages.source import open_source
from layoutcli.pages.upright import Pose
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.recognition import with_words
from layoutcli.pipeline.stopwatch import Stopwatch
from tests.support.pdfs import article, drawn, edited, paragraph
from tests.support.scans import lying, paste, png, scan, scanned_pdf, stamp

BILINEAR = Options(resize="bilinear", text=True, ocr="off")
PARAGRAPHS = [(68, top, 360, top + 70) for top in (120, 210, 300)]


@pytest.fixture(scope="module")
def detector():
    with Detector("wren", resize="bilinear", threads=1) as loaded:
        yield loaded


@pytest.fixture(scope="module")
def sheet():
    return scan(article)


def prepared(data, options=BILINEAR, card=None):
    with closing(open_source(data)) as source:
        return prepare(source, 1, card or find_card("wren"), options, Stopwatch())


def judged(data, found, options=BILINEAR):
    """The text layer and the warnings, had the model found these."""
    with closing(open_source(data)) as source:
        detections = [Detection(label, 0.9, box) for label, box in found]
        content = with_words(source, prepared(data), detections, options, 1).content
    return content.text_layer, [warning.code for warning in content.warnings]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_image_has_the_regions_of_the_upright_one(detector, sheet, degrees):
    (upright,) = detector.detect(png(sheet))
    (page,) = detector.detect(png(lying(sheet, degrees)))
    assert (upright.turned, page.turned, page.skew) == (0, 360 - degrees, 0)
    assert (page.width, page.height) == lying(sheet, degrees).size
    assert upright.regions
    expected = turned([region.box for region in upright.regions], sheet.size, degrees)
    assert np.allclose([region.box for region in page.regions], expected, atol=0.02)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("options", [BILINEAR, Options(direct=True)], ids=["resized", "direct"])
def test_a_scan_is_turned_by_its_pixels_and_not_by_its_stamp(sheet, degrees, options):
    page = prepared(scanned_pdf(lying(sheet, degrees), stamp), options)
    assert page.pose.turn == -degrees % 360


def test_a_scan_is_judged_as_it_is_displayed(sheet):
    def rotate(pdf):
        pdf.pages[0].Rotate = 270

    assert prepared(edited(scanned_pdf(lying(sheet, 90)), rotate)).pose.turn == 0


def test_light_type_on_dark_paper_is_turned(sheet):
    assert prepared(png(ImageOps.invert(lying(sheet, 180)))).pose.turn == 180


@pytest.mark.parametrize("letterbox", [False, True])
@pytest.mark.parametrize("direct", [False, True])
def test_a_model_with_an_oblong_input_sees_the_page_upright(sheet, letterbox, direct):
    card = find_card("wren")
    card = replace(card, input=replace(card.input, size=(480, 640), letterbox=letterbox))
    options = Options(direct=True) if direct else BILINEAR
    upright, sideways = (prepared(scanned_pdf(lying(sheet, d)), options, card) for d in (0, 90))
    assert sideways.image.shape == (640, 480, 3)
    assert np.abs(sideways.image.astype(int) - upright.image).mean() < 2


def test_no_filter_is_used_unasked_to_turn_a_page(sheet):
    image, card = lying(sheet, 90), find_card("wren")
    card = replace(card, input=replace(card.input, size=image.size))
    page = prepared(png(image), Options(), card)
    assert page.pose.turn == 0
    assert np.array_equal(page.image, image)


@pytest.mark.parametrize("raw", [False, True])
def test_a_turn_that_is_named_is_obeyed_on_scans_alone(sheet, raw):
    options = replace(BILINEAR, turn="270", raw=raw)
    assert prepared(png(sheet), options).pose.turn == 270
    assert prepared(png(lying(sheet, 180)), replace(options, turn="0")).pose.turn == 0
    assert prepared(drawn(article), options).pose.turn == 0


def test_raw_leaves_a_scan_as_it_lies(sheet):
    assert prepared(png(lying(sheet, 90)), replace(BILINEAR, raw=True)).pose.turn == 0


@pytest.mark.parametrize(("quarter", "skew"), [(0, 2), (0, -6), (90, 1), (180, -3), (270, 4)])
def test_a_crooked_scan_is_straightened(sheet, quarter, skew):
    pose = prepared(scanned_pdf(lying(lying(sheet, skew), quarter))).pose
    assert (pose.turn, pose.skew) == (-quarter % 360, pytest.approx(-skew, abs=0.2))


def test_boxes_of_a_crooked_scan_lie_on_the_displayed_page(detector, sheet):
    image = lying(lying(sheet, 4), 90)
    (page,) = detector.detect(png(image))
    ink = ImageOps.invert(image).point(lambda level: 255 * (level > 128)).getbbox()
    assert iou(union(region.box for region in page.regions), ink) > 0.85


def test_columns_whose_lines_are_out_of_step_have_no_skew():
    def columns(canvas):
        paragraph(canvas, 30, 650, lines=40, words=7)
        paragraph(canvas, 265, 647, lines=40, words=7)

    assert prepared(png(scan(columns))).pose.skew == 0


@pytest.mark.parametrize("shape", [(600, 800), (1, 1), (3, 4000), (4000, 2)])
def test_an_image_without_text_is_left_as_it_lies(shape):
    noise = np.random.default_rng(0).integers(0, 255, shape, np.uint8)
    clouds = cv2.equalizeHist(cv2.GaussianBlur(noise, (0, 0), 3))
    pose = prepared(png(Image.fromarray(clouds))).pose
    assert (pose.turn, pose.skew) == (0, 0)


@pytest.mark.parametrize("seed", range(20))
def test_a_mark_is_not_lost_by_straightening_and_is_found_again(seed):
    dice = random.Random(seed)
    frame = Frame((0, 0, dice.randint(200, 400), dice.randint(200, 400)), raster=(300, 420))
    x, y = dice.choice((0, 140, 290)), dice.choice((0, 200, 410))
    raster = np.full((420, 300, 3), 255, np.uint8)
    raster[y : y + 10, x : x + 10] = 0
    mark = frame.from_raster((x, y, x + 10, y + 10))
    pose = Pose(frame, dice.choice((0, 90, 180, 270))).straightened(dice.uniform(-9, 9), mark)
    left, top, width, height = cv2.boundingRect((pose.pixels(raster)[..., 0] < 128).view(np.uint8))
    seen = pose.frame.from_raster((left, top, left + width, top + height))
    assert area(seen[0]) > 0.8 * area(mark[0])
    assert np.allclose(pose.to_displayed(seen), mark, atol=3)


def test_a_stamp_is_no_text_layer(sheet):
    found = [*(("text", box) for box in PARAGRAPHS), ("page_footer", (28, 675, 100, 688))]
    assert judged(scanned_pdf(sheet, stamp), found) == ("none", ["no_text"])
    assert judged(scanned_pdf(sheet, stamp), found, Options()) == ("none", [])
    assert judged(drawn(article, stamp), found) == ("native", [])


def test_nor_is_a_watermark(sheet):
    def watermark(canvas):
        canvas.setFont("Helvetica", 130)
        canvas.drawString(40, 400, "DRAFT")

    found = [("text", box) for box in PARAGRAPHS]
    assert judged(scanned_pdf(sheet, watermark), found) == ("none", ["no_text"])


@pytest.mark.parametrize(
    ("labels", "warnings"),
    [(["table"], ["partial_text"]), (["picture", "text"], []), (["caption"], [])],
)
def test_an_image_of_text_on_a_born_digital_page(sheet, labels, warnings):
    def paint(canvas):
        article(canvas)
        paste(canvas, sheet.crop((130, 230, 730, 390)), 70, 100)

    found = [("text", box) for box in PARAGRAPHS] + [(x, (70, 520, 370, 600)) for x in labels]
    assert judged(drawn(paint), found) == ("native", warnings)


def test_ink_earns_the_warning_and_blank_paper_does_not(sheet):
    assert judged(png(sheet), []) == ("none", ["no_text"])
    assert judged(png(Image.new("RGB", (300, 400), "ivory")), []) == ("none", [])
