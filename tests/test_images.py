import io
import struct
import zlib
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageOps, PngImagePlugin

from layoutcli import Detector, InputError, Resources
from layoutcli.geometry import iou
from layoutcli.inputs.limits import MAX_PIXELS
from layoutcli.pages.source import open_source
from tests.support import pdfs
from tests.support.command import WREN, layout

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
    ("kind", "mode"),
    [("png", "RGBA"), ("png", "LA"), ("tiff", "RGBA"), ("tiff", "LA"), ("webp", "RGBA")],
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


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_a_transparent_level_of_grey(depth):
    grey = Image.fromarray(np.array([[0, 60]], depth) * depth(np.iinfo(depth).max // 255))
    assert decoded(encoded(grey, "png", transparency=0))[0, :, 0].tolist() == [255, 60]


def test_a_damaged_note_does_not_spoil_a_png():
    data, note_with_a_wrong_checksum = encoded(COLOURS, "png"), b"\0\0\0\3tEXta\0b\0\0\0\0"
    assert np.array_equal(decoded(data[:33] + note_with_a_wrong_checksum + data[33:]), COLOURS)


@pytest.mark.parametrize(
    ("kind", "white"),
    [
        (np.float32, 1),
        (np.float32, 255),
        (np.int32, 255),
        (np.int32, 65_535),
        (np.int32, 2**31 - 1),
    ],
)
def test_a_tiff_of_32_bits_has_the_usual_white_that_fits_it(kind, white):
    levels = np.full((80, 80), white, kind)
    levels[0, :3] = 0, 0.2 * white, min(7 * white, 2**31 - 1)
    assert decoded(encoded(Image.fromarray(levels), "tiff"))[0, :4, 0].tolist() == [0, 51, 255, 255]


def test_a_tiffs_thumbnail_is_no_page():
    thumbnail = COLOURS.resize((16, 12))
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    data = encoded(COLOURS, "tiff", save_all=True, append_images=[thumbnail, COLOURS.rotate(180)])
    with closing(open_source(data)) as source, source.page(2) as page:
        assert (source.page_count, page.frame.raster) == (2, COLOURS.size)


@pytest.mark.parametrize("compression", ["zstd", "lzma", "tiff_lzw", "packbits"])
def test_tiff_compressions(compression):
    assert np.array_equal(decoded(encoded(COLOURS, "tiff", compression=compression)), COLOURS)


def with_compression(data, code):
    """The last page's tag says so, whatever its bytes are."""
    before, _, after = data.rpartition(struct.pack("<HHIH", 259, 3, 1, 1))
    return before + struct.pack("<HHIH", 259, 3, 1, code) + after


def test_an_unknown_compression_is_not_called_damage():
    with pytest.raises(InputError, match="JPEG 2000") as caught:
        decoded(with_compression(encoded(COLOURS, "tiff"), 34712))
    assert caught.value.code == "unsupported"


def codes_of_pages(data):
    codes = []
    with closing(open_source(data)) as source:
        for number in range(1, source.page_count + 1):
            try:
                with source.page(number):
                    codes.append(None)
            except InputError as error:
                codes.append(error.code)
    return codes


def test_a_bad_page_of_a_tiff_fails_alone():
    data = encoded(COLOURS, "tiff", save_all=True, append_images=[COLOURS] * 2)
    middle = data.rindex(struct.pack("<HHIH", 259, 3, 1, 1))
    odd = with_compression(data[:middle], 34712) + data[middle:]
    assert codes_of_pages(odd) == [None, "unsupported", None]
    assert codes_of_pages(data[: len(data) // 2]) == [None, "unreadable", "unreadable"]


def test_a_tiffs_pages_do_not_depend_on_those_read_before():
    turned = Image.Exif()
    turned[274] = 6
    pages = [COLOURS.convert(mode) for mode in ("P", "RGB", "1", "RGB", "LA")]
    data = encoded(pages[0], "tiff", save_all=True, append_images=pages[1:], exif=turned)
    with closing(open_source(data)) as source:
        for index in (3, 3, 1, 0, 4, 0, 2, 1):
            with source.page(index + 1) as page:
                expected = np.rot90(pages[index].convert("RGB"), -1)
                assert np.array_equal(page.pixels(page.frame.raster), expected)


def test_pillows_own_limits_neither_apply_nor_change(monkeypatch):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("history", "x" * 2**21, zip=True)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    for data in (encoded(COLOURS, "tiff"), encoded(COLOURS, "png", pnginfo=notes)):
        assert np.array_equal(decoded(data), COLOURS)
    assert Image.MAX_IMAGE_PIXELS == 10


def test_an_rgba_image_costs_no_more_for_each_pixel_than_the_limits_allow():
    image = Image.new("RGBA", (6000, 6000))
    image.paste(SCAN.resize((3000, 4000), Image.Resampling.NEAREST).rotate(92))
    image.save("a.png", compress_level=1)
    for_any_page = 120 * 2**20  # the networks' working memory, which does not grow with the image
    allowed = for_any_page + (Resources().page_memory - for_any_page) * 6000**2 // MAX_PIXELS
    layout(
        "detect", "a.png", *WREN, "--antialias", "--workers", "1", "--page-memory", f"{allowed}b"
    )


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
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    assert next(detector.detect(bytes(data))).error.code == "too_large"
