"""What a page holds besides words: its unit, rules, drawings and images."""

import gc
import math
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
import pytest

from layoutcli.pages.dictionaries import CHUNK, USER_UNIT, possible_names
from layoutcli.pages.frame import Frame
from layoutcli.pages.ink import Ink
from layoutcli.pipeline.page import finish
from tests.support.page_parts import PHOTO, SAVED_AS, SEEN, in_a_form
from tests.support.pages import OPTIONS, prepared, written


@pytest.mark.parametrize("shift", range(-9, 2))
def test_a_name_is_found_between_two_reads(shift):
    assert possible_names(b" " * (CHUNK + shift) + b"/UserUnit 2") == {USER_UNIT}


@SAVED_AS
@pytest.mark.parametrize("unit", [None, 2.5, 10])
def test_user_unit(options, unit):
    def edit(pdf, page):
        if unit:
            page.UserUnit = pdf.make_indirect(unit) if unit == 10 else unit

    assert prepared(written(SEEN, edit, **options)).content.user_unit == (unit or 1)


def test_a_plot_gives_no_rules_and_leaves_those_after_it():
    wave = " ".join(
        f"{50 + n / 100:.2f} {200 + 9 * math.sin(n / 300):.2f} l" for n in range(31_000)
    )
    dot = "96 300 m 96 304 96 304 100 304 c 104 304 104 304 104 300 c 104 296 96 296 96 300 c S "
    content = prepared(written(f"{SEEN} 50 200 m {wave} S {dot} 60 400 200 100 re S")).content
    assert sorted(content.rules) == [
        (60, 200, 60, 300), (60, 200, 260, 200), (60, 300, 260, 300), (260, 200, 260, 300),
    ]  # fmt: skip


def test_drawings_and_images_are_placed_through_forms():
    page = "q 2 0 0 2 10 20 cm /Form Do Q 1000 1000 5 5 re f " + PHOTO
    content = prepared(written(page, in_a_form("10 10 30 40 re f"))).content
    assert (content.drawings, content.images) == (((30, 580, 90, 660),), ((60, 85, 360, 110),))


def test_a_long_path_gives_rules_unless_most_of_it_slants():
    zigzag = " ".join(f"{50 + 3 * n} {200 + 9 * (n % 2)} l" for n in range(1, 61))
    plot = f"50 200 m {zigzag} 330 200 l S "
    ladder = " ".join(f"60 {300 + 5 * n} m 260 {300 + 5 * n} l" for n in range(30))
    content = prepared(written(f"{SEEN} {plot} 60 300 m 90 320 l {ladder} S")).content
    assert sorted(content.rules) == [(60, y, 260, y) for y in range(255, 405, 5)]


def test_ink_is_placed_as_pdfium_places_it_in_every_style():
    styles = ["1 0 0 1", "1.7 0 0 1.7", ".6 0 0 1", "1 0 .3 1", "-1 0 0 -1", "0 1 -1 0", "1 0 0 -1"]
    lines = (
        f"BT /H 12 Tf {style} {90 + 40 * at} {100 + 70 * at} Tm (jay,jay) Tj ET"
        for at, style in enumerate(styles)
    )
    data = written(" ".join(lines))
    with closing(pdfium.PdfDocument(data)) as document:
        text = document[0].get_textpage()
        rectangles = [text.get_rect(at) for at in range(text.count_rects())]
    expected = [(left, 700 - top, right, 700 - bottom) for left, bottom, right, top in rectangles]
    boxes = [word.box for word in prepared(data).content.words]
    assert np.allclose(sorted(boxes), sorted(expected), atol=0.01)


@pytest.mark.parametrize("slack", [0, 5, 9, 40])
def test_the_ink_in_a_loose_box_is_found_to_the_pixel(slack):
    pixels = np.full((800, 600, 3), 255, np.uint8)
    for y in range(200, 400, 10):
        pixels[y : y + 6, 100:300] = 0
    pixels[190 - slack : 193 - slack, 100:300] = 0  # the line above
    ink = Ink(pixels, Frame((0, 0, 600, 800), raster=(600, 800)))
    assert ink.around((100, 200 - slack, 300 + slack, 396)) == (99.5, 199.5, 300.5, 396.5)


def test_a_refined_page_leaves_nothing_for_the_garbage_collector():
    """A cycle would keep every page's words until the next search."""
    page = prepared(written(SEEN))
    finish(page, [], OPTIONS)  # the first loads the models
    gc.collect()
    gc.disable()
    try:
        assert finish(page, [], OPTIONS).regions
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_bars_are_thin_strokes_fills_and_images():
    image = "q 20 0 0 .5 200 400 cm /Noise Do Q"
    page = f"{SEEN} .5 w 60 400 m 80 400 l S 100 400 20 .5 re f {image} 300 300 50 50 re f"
    expected = [(60, 299.75, 80, 300.25), (100, 299.5, 120, 300), (200, 299.5, 220, 300)]
    assert np.allclose(prepared(written(page)).content.bars, expected, atol=0.01)
