import random

import numpy as np
import pypdfium2 as pdfium
import pytest

from layoutcli import Detector
from layoutcli.pages.frame import Frame
from layoutcli.tensors.fitting import content_box, fitted_size, padded
from tests.support import pdfs

ARTICLE = pdfs.drawn(pdfs.article)


def random_framing(seed):
    dice = random.Random(seed)
    origin = [dice.randint(-1200, 1200) / 4 for _ in range(2)]
    margins = [dice.choice([0, dice.randint(1, 90)]) for _ in range(4)]
    return pdfs.reframed(ARTICLE, seed % 4 * 90, origin, margins, inherited=dice.random() < 0.5)


@pytest.mark.parametrize("seed", range(24))
def test_every_mapping_has_its_inverse(seed):
    rng = np.random.default_rng(seed)
    corner, sides = rng.uniform(-500, 500, 2), rng.uniform(3, 3000, 2)
    frame = Frame(
        (*corner, *corner + sides), seed % 4 * 90, raster=(613, 811), input_box=(0.1, 0, 0.85, 1)
    )
    boxes = np.sort(rng.uniform(0, 1, (5, 2, 2)) * frame.size, axis=1).reshape(5, 4)
    for space in ("user", "raster", "fractions"):
        there = getattr(frame, f"to_{space}")(boxes)
        assert (there[:, :2] <= there[:, 2:]).all()
        assert np.allclose(getattr(frame, f"from_{space}")(there), boxes)
    assert np.allclose(frame.from_input(frame.input_box), (0, 0, *frame.size))


@pytest.mark.parametrize("seed", range(12))
def test_same_visible_content_gives_same_boxes(detector, seed):
    (plain,), (page,) = detector.detect(ARTICLE), detector.detect(random_framing(seed))
    assert (page.width, page.height, page.rotation) == (*pdfs.SIZE, seed % 4 * 90)
    assert len(plain.regions) >= 4
    assert [(r.label, r.text) for r in page.regions] == [(r.label, r.text) for r in plain.regions]
    assert np.allclose([r.box for r in page.regions], [r.box for r in plain.regions], atol=0.05)


@pytest.mark.parametrize("seed", range(8))
def test_pdf_coordinates_land_on_the_same_glyphs(seed):
    data = random_framing(seed)
    (page,) = Detector("wren", resize="bilinear", text=True, coords="pdf", threads=1).detect(data)
    text_page = pdfium.PdfDocument(data)[0].get_textpage()
    assert len(page.regions) >= 4
    for region in page.regions:
        under = text_page.get_text_bounded(*region.box)
        assert sorted("".join(under.split())) == sorted("".join(region.text.split()))


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_a_page_shown_sideways_is_read_upright(detector, rotate):
    sideways = pdfs.edited(ARTICLE, lambda pdf: pdf.pages[0].rotate(rotate, relative=False))
    in_user_space = Detector("wren", resize="bilinear", text=True, coords="pdf", threads=1)
    (plain,), (page,) = in_user_space.detect(ARTICLE), in_user_space.detect(sideways)
    assert (page.rotation, page.width) == (rotate, pdfs.SIZE[rotate // 90 % 2])
    assert [(r.text, r.box) for r in page.regions] == [(r.text, r.box) for r in plain.regions]


@pytest.mark.parametrize("seed", range(10))
def test_letterbox_is_undone_exactly(seed):
    size, target = tuple(np.random.default_rng(seed).integers(20, 2000, 2).tolist()), (640, 480)
    fitted = fitted_size(size, target, letterbox=True)
    ys, xs, _ = np.nonzero(padded(np.zeros((*fitted[::-1], 3), np.uint8), target, 114) == 0)
    seen = np.array([xs.min(), ys.min(), xs.max() + 1, ys.max() + 1]) / np.array(target * 2)
    frame = Frame((0, 0, *size), input_box=content_box(fitted, target))
    assert np.allclose(frame.from_input(seen), [0, 0, *size])


@pytest.mark.parametrize(("size", "dpi"), [((612, 792), 72), ((4, 4), 11520), ((9600, 4800), 7.2)])
def test_default_resolution_suits_the_model(detector, size, dpi):
    (page,) = detector.detect(pdfs.drawn(lambda canvas: None, size=size))
    assert (page.dpi, page.regions, page.text_layer) == (dpi, (), "none")
