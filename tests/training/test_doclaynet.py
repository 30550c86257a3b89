"""DocLayNet's PDFs: restoring their pictures, and setting documents aside."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from benchmarks.scoring import f1_interval
from benchmarks.set_aside import Entry, every_nth_document
from layoutcli.quality.evaluate import Counts
from models.doclaynet import with_pictures
from models.labelled import LabelledPage
from tests.support import pdfs

PARAGRAPH = ("text", (65, 88, 440, 160))


def page_with(more):
    def paint(canvas):
        pdfs.paragraph(canvas, 70, 600)
        canvas.line(40, 50, 460, 50)
        more(canvas)

    return LabelledPage(pdfs.save("a.pdf", pdfs.drawn(paint)), 1, pdfs.SIZE, (PARAGRAPH,))


def test_a_photograph_gets_its_box_and_a_rule_none():
    noise = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    page = page_with(lambda c: c.drawImage(ImageReader(Image.fromarray(noise)), 100, 200, 200, 150))
    paragraph, (label, box) = with_pictures(page).regions
    assert (paragraph, label, box) == (PARAGRAPH, "picture", pytest.approx((100, 350, 300, 500)))


def test_a_page_with_unlabelled_text_is_left_out():
    assert with_pictures(page_with(lambda canvas: pdfs.paragraph(canvas, 70, 300, lines=1))) is None


def test_documents_are_set_aside_whole_and_from_each_category():
    images = [{"document": f"d{n // 3}", "category": n // 24} for n in range(48)]
    aside, others = every_nth_document([Entry(Path(), image, []) for image in images], 4)
    assert sorted(entry.image["category"] for entry in aside) == [0] * 6 + [1] * 6
    assert {e.image["document"] for e in aside}.isdisjoint(e.image["document"] for e in others)


def test_the_interval_narrows_with_more_documents():
    few = [Counts(9, 10, 10), Counts(5, 10, 10)] * 2
    (low, high), (less_low, less_high) = f1_interval(few), f1_interval(few * 25)
    assert low < less_low < 0.7 < less_high < high
