"""One small PDF for each thing that goes wrong with real ones."""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pikepdf
import pypdfium2 as pdfium
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont

from layoutcli import Detector, InputError, read_bookmarks
from tests.support import pdfs
from tests.support.command import REPORT

ARTICLE = pdfs.drawn(pdfs.article)


def text_of(page):
    return "\n".join(region.text for region in page.regions)


def line(text, **options):
    return pdfs.drawn(lambda canvas: canvas.drawString(70, 400, text), **options)


@pytest.mark.parametrize("threshold", [None, 0.02, 1.0])
def test_every_visible_word_is_in_exactly_one_region(threshold):
    document = pdfium.PdfDocument(REPORT)
    for page in Detector("wren", resize="bilinear", text=True, threshold=threshold).detect(REPORT):
        stored = document[page.page - 1].get_textpage().get_text_range().replace("\ufffe", "- ")
        assert Counter(text_of(page).replace("¹", "1").split()) == Counter(stored.split())
        assert ("reach.¹" in text_of(page)) == ("reach.1" in stored)  # raised by its font


def test_thousands_of_scattered_words_are_all_kept():
    def paint(canvas):
        canvas.setFont("Helvetica", 2.5)
        for index in range(3000):
            canvas.drawString(10 + index % 40 * 12, 10 + index // 40 * 9, str(index))

    (page,) = Detector("wren", resize="bilinear", text=True, threshold=1).detect(pdfs.drawn(paint))
    assert sorted(map(int, text_of(page).split())) == list(range(3000))
    assert [region.label for region in page.regions] == ["table"]


def test_only_visible_text_counts(detector):
    def paint(canvas):
        pdfs.article(canvas)
        canvas.drawString(70, 750, "cropped")
        canvas.drawString(70, 120, "invisible", mode=3)
        canvas.addLiteral("q 0 0 9 9 re W n")
        canvas.drawString(70, 570, "clipped, where other words are")
        canvas.addLiteral("Q")
        canvas.setFillGray(1)
        canvas.drawString(70, 80, "white")

    (page,), (plain,) = detector.detect(pdfs.drawn(paint)), detector.detect(ARTICLE)
    assert text_of(page) == text_of(plain)


@pytest.mark.parametrize("strips", [1, 200])
def test_an_ocr_layer_is_used(detector, strips):
    scan = Image.fromarray(pdfium.PdfDocument(ARTICLE)[0].render(2).to_numpy())

    def paint(canvas):
        height = 700 / strips
        for top in np.arange(strips) * height:
            strip = scan.crop((0, 2 * top, 1000, 2 * (top + height)))
            canvas.drawImage(ImageReader(strip), 0, 700 - top - height, 500, height)
        canvas.addLiteral("3 Tr")
        pdfs.article(canvas)

    (page,) = detector.detect(pdfs.drawn(paint))
    assert (page.text_layer, page.regions[0].text) == ("ocr", "Counting the birds")


def test_a_garbage_layer_is_noticed():
    with Detector("wren", resize="bilinear", text=True, threads=1, ocr="off") as detector:
        (page,) = detector.detect(
            pdfs.remapped(ARTICLE, {chr(c): chr(0xE000 + c) for c in range(65, 123)})
        )
    assert page.text_layer == "unreadable"
    assert len(page.regions) >= 4
    assert not text_of(page).strip()


def test_form_values_are_drawn_and_read(detector):
    def form(value):
        return pdfs.drawn(
            lambda canvas: canvas.acroForm.textfield(name="n", value=value, x=90, y=400)
        )

    assert text_of(*detector.detect(form("Towpath"))).strip() == "Towpath"
    assert not np.array_equal(detector.tensor(form("Towpath")), detector.tensor(form("")))


def test_a_missing_cjk_font_is_named_and_its_text_kept(detector):
    pdfmetrics.registerFont(UnicodeCIDFont("STSong-Light"))
    (page,) = detector.detect(line("河边的鸟类调查", initialFontName="STSong-Light"))
    assert [(w.code, "STSong-Light" in w.message) for w in page.warnings] == [
        ("missing_font", True)
    ]
    assert text_of(page).strip() == "河边的鸟类调查"


@pytest.mark.parametrize(
    ("glyphs", "table", "expected"),
    [
        ("Xne Yb", {"X": "\ufb01", "Y": "e\u0301"}, "fine éb"),
        ("X1", {"X": "\U0001d465"}, "\U0001d4651"),
        ("12 GFE xy zw DCBA", dict(zip("ABCDEFG", "שלוםאבג", strict=True)), "שלום xy zw אבג 12"),
        ("CBA", {"A": "س", "B": "لا", "C": "م"}, "سلام"),
        ("CBA", {"A": "\ufeb3", "B": "\ufefc", "C": "\ufee1"}, "سلام"),
        (
            "some words BA DC more words",
            dict(zip("ABCD", "אבגד", strict=True)),
            "some words גד אב more words",
        ),
    ],
)
def test_text_is_logical_and_normalised(detector, glyphs, table, expected):
    (page,) = detector.detect(pdfs.remapped(line(glyphs), table))
    assert text_of(page).strip() == expected


def test_accents_join_only_the_letter_under_them(detector):
    def paint(canvas):
        canvas.drawString(70, 400, "l´an")
        canvas.addLiteral("BT /F1 12 Tf 70 200 Td [(\\264) 450 (et)] TJ ET")

    assert sorted(text_of(*detector.detect(pdfs.drawn(paint))).split()) == ["l´an", "ét"]


def test_hyphens_at_the_ends_of_short_lines(detector):
    def paint(canvas):
        for index, text in enumerate(["A pro-", "ab-", "normal day"]):
            canvas.drawString(70, 400 - 13 * index, text)

    assert text_of(*detector.detect(pdfs.drawn(paint))).split() == [
        "A",
        "pro-",
        "ab-",
        "normal",
        "day",
    ]


def test_text_as_bright_as_its_ground_is_seen(detector):
    def paint(canvas):
        canvas.addLiteral("0 0.51 0 rg 0 0 500 700 re f 1 0 0 rg")
        canvas.drawString(70, 400, "red")

    assert text_of(*detector.detect(pdfs.drawn(paint))).strip() == "red"


def test_transparency_is_drawn_on_white(detector):
    clear = ImageReader(Image.new("RGBA", (9, 9), (0, 0, 0, 0)))
    assert (
        detector.tensor(pdfs.drawn(lambda c: c.drawImage(clear, 0, 0, 400, 400, mask="auto"))).min()
        == 255
    )


def test_xfa_is_a_warning(detector):
    def edit(pdf):
        pdf.Root.NeedsRendering = True
        pdf.Root.AcroForm = pikepdf.Dictionary(XFA=pdf.make_stream(b"<xdp/>"), Fields=[])

    (page,) = detector.detect(pdfs.edited(ARTICLE, edit))
    assert [warning.code for warning in page.warnings] == ["xfa_form"]


@pytest.mark.parametrize(
    ("data", "password"),
    [(b"x" * 900 + ARTICLE, None), (ARTICLE.replace(b"startxref\n", b"startxref\n1"), None),
     (pdfs.locked(ARTICLE), "secret"), (pdfs.locked(ARTICLE), "owner"), (pdfs.locked(ARTICLE, "pä"), "pä"),
     (pdfs.locked(ARTICLE, user=""), "meant for another file")],
    ids=["leading bytes", "broken xref", "user", "owner", "accented", "needs none"],
)  # fmt: skip
def test_odd_files_open(detector, data, password):
    assert list(detector.detect(data, password=password)) == list(detector.detect(ARTICLE))


@pytest.mark.parametrize(
    ("data", "options", "code"),
    [(b"", {}, "unreadable"), (b"hello", {}, "unsupported"), (ARTICLE[:700], {}, "unreadable"),
     (pdfs.locked(ARTICLE), {}, "password"), (pdfs.locked(ARTICLE), {"password": "no"}, "password"),
     (ARTICLE, {"pages": "2-"}, "no_pages"), (pdfs.edited(ARTICLE, lambda pdf: pdf.pages.remove(p=1)), {}, "no_pages")],
    ids=["empty", "text", "truncated", "no password", "wrong password", "range", "no pages"],
)  # fmt: skip
def test_bad_files_raise_with_their_name(detector, data, options, code):
    with pytest.raises(InputError, match=r"^bad\.pdf: ") as raised:
        list(detector.detect(pdfs.save("bad.pdf", data), **options))
    assert raised.value.code == code


def test_limits_refuse_at_once(detector):
    (page,) = Detector("wren", resize="bilinear", dpi=2400).detect(ARTICLE)
    assert page.error.code == "too_large"
    os.truncate(pdfs.save("sparse.pdf", ARTICLE), 9 * 2**30)
    with pytest.raises(InputError, match="limit of 8 GiB"):
        list(detector.detect("sparse.pdf"))


def test_threads_can_share_a_detector(detector):
    documents = [pdfs.articles(2, name) for name in "ABCD"]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda data: list(detector.detect(data)), documents))
    assert together == [list(detector.detect(data)) for data in documents]


def test_files_are_released(detector):
    path = pdfs.save("a.pdf", pdfs.articles(3))
    list(detector.detect(path))
    before = len(os.listdir("/proc/self/fd"))
    pages = detector.detect(path)
    assert next(pages).page == 1
    pages.close()
    assert len(os.listdir("/proc/self/fd")) == before


def test_a_blank_page_skips_the_network():
    fresh = Detector("wren", resize="bilinear")
    assert next(fresh.detect(pdfs.drawn(lambda canvas: None))).regions == ()
    assert "inference" not in fresh.stopwatch.seconds


def test_a_bookmark_into_another_file_has_no_page():
    def add(pdf):
        jump = pikepdf.Dictionary(S=pikepdf.Name.GoToR, F="other.pdf", D=[1, pikepdf.Name.Fit])
        with pdf.open_outline() as outline:
            outline.root += [
                pikepdf.OutlineItem("Here", 1),
                pikepdf.OutlineItem("There", action=jump),
            ]

    path = pdfs.save("a.pdf", pdfs.edited(pdfs.articles(2), add))
    assert [(mark.title, mark.page) for mark in read_bookmarks(path)] == [
        ("Here", 2),
        ("There", None),
    ]
