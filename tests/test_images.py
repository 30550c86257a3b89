import io
import struct
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageOps

from layoutcli import Detector, InputError
from layoutcli.geometry import iou
from layoutcli.pages.source import open_source
from tests.support import pdfs

ARTICLE = pdfs.drawn(pdfs.article)
SCAN = pdfium.PdfDocument(ARTICLE)[0].render(1.5).to_pil().convert("RGB")
COLOURS = Image.fromarray(
    np.random.default_rng(0).integers(0, 256, (3, 4, 3), np.uint8).repeat(32, 0).repeat(32, 1)
)


def encoded(image, kind, **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def decoded(data):
    with closing(open_source(data)) as source, source.page(1) as page:
        return page.pixels(page.frame.raster).astype(int)


@pytest.mark.parametrize(
    ("kind", "mode"),
    [(kind, mode) for kind, modes in {"png": "RGB L 1 P", "jpeg": "RGB L CMYK", "tiff": "RGB L 1 P CMYK",
                                      "webp": "RGB"}.items() for mode in modes.split()],
)  # fmt: skip
def test_colour_modes(kind, mode):
    data = encoded(COLOURS.convert(mode), kind)
    assert np.abs(decoded(data) - np.array(Image.open(io.BytesIO(data)).convert("RGB"))).mean() < 2


@pytest.mark.parametrize("kind", ["png", "tiff"])
def test_sixteen_bits(kind):
    grey = np.array(COLOURS.convert("L"))
    assert np.array_equal(
        decoded(encoded(Image.fromarray(grey.astype(np.uint16) * 257), kind))[..., 1], grey
    )


@pytest.mark.parametrize(
    ("kind", "mode"), [("png", "RGBA"), ("png", "LA"), ("tiff", "RGBA"), ("webp", "RGBA")]
)
def test_alpha_lies_on_white(kind, mode):
    image = COLOURS.convert(mode)
    image.putalpha(Image.linear_gradient("L").resize(image.size))
    expected = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    assert (
        np.abs(decoded(encoded(image, kind, lossless=True)) - np.array(expected)[..., :3]).max()
        <= 2
    )


@pytest.mark.parametrize("kind", ["jpeg", "png", "webp", "tiff"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation(kind, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    data = encoded(COLOURS, kind, exif=exif, lossless=True)
    assert (
        np.abs(
            decoded(data) - np.array(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
        ).mean()
        < 2
    )


def test_grey_transparency(detector):
    grey = Image.fromarray(np.array([[0, 60]], np.uint8))
    assert decoded(encoded(grey, "png", transparency=0))[0, :, 0].tolist() == [255, 60]
    (page,) = detector.detect(encoded(grey.convert("LA"), "tiff"))
    assert [warning.code for warning in page.warnings] == ["alpha_ignored"]


def test_an_unknown_compression_is_not_called_damage(detector):
    plain, zstd = (struct.pack("<HHIH", 259, 3, 1, code) for code in (1, 50000))
    (page,) = detector.detect(encoded(COLOURS, "tiff").replace(plain, zstd))
    assert (page.error.code, "ZSTD" in page.error.message) == ("unsupported", True)


def test_a_scan_gives_the_pdfs_boxes_in_pixels(detector):
    blank = Image.new("1", (300, 200), 1)
    first, second = detector.detect(
        pdfs.save("named.pdf", encoded(SCAN, "tiff", save_all=True, append_images=[blank]))
    )
    (original,) = detector.detect(ARTICLE)
    assert (first.unit, first.width, first.dpi, first.text_layer) == ("px", 750, None, "none")
    assert (second.width, second.regions) == (300, ())
    for found, true in zip(first.regions, original.regions, strict=True):
        assert iou(found.box, tuple(1.5 * edge for edge in true.box)) > 0.75


def test_pdf_coordinates_need_a_pdf():
    with pytest.raises(InputError, match="needs a PDF"):
        list(Detector("wren", resize="bilinear", coords="pdf").detect(encoded(SCAN, "png")))


@pytest.mark.parametrize("kind", ["png", "jpeg", "tiff", "webp"])
@pytest.mark.parametrize("keep", [14, 0.5])
def test_truncated_images_are_errors(kind, keep):
    data = encoded(SCAN, kind)
    with pytest.raises(InputError, match="damaged or truncated"):
        decoded(data[: keep if keep > 1 else len(data) // 2])


def test_a_huge_image_is_refused_from_its_header(detector):
    data = bytearray(encoded(COLOURS, "png"))
    data[16:24] = struct.pack(">II", 40_000, 40_000)
    assert next(detector.detect(bytes(data))).error.code == "too_large"
