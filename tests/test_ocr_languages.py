"""Scans in scripts that the built-in engine does not know, with and without Tesseract."""

import io
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont, features

from layoutcli import Detector
from layoutcli.errors import UsageError
from layoutcli.models.detection import Detection
from layoutcli.pipeline.page import finish
from tests.support.command import WREN, layout
from tests.support.pdfs import save
from tests.support.scans import AUTO, png, scanned_pdf, texts, worded

NOTO = Path("/usr/share/fonts/truetype/noto")
NOTO_CJK = Path("/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc")
PAGES = {
    "rus": ("Serif", "Цапли ждут возле тихой реки", "и сегодня мы видели 42 птицы."),
    "ara": ("NaskhArabic", "تنتظر الطيور على ضفة النهر", "وقد وصلت اليوم إلى الحديقة"),
    "hin": ("SansDevanagari", "पक्षी शांत नदी के किनारे रहते हैं", "और आज हमने बहुत सारे देखे"),
    "ell": ("Serif", "Οι ερωδιοί περιμένουν δίπλα στο ποτάμι", "και σήμερα μετρήσαμε πολλά πουλιά"),
    "eng": ("Serif", "Herons wait along the quiet river", "and we counted many of them today."),
    "vie": ("Serif", "Người ta thường đứng trước dòng sông", "nhưng hôm nay trời mưa nhiều hơn."),
}
ENGLISH = " ".join(PAGES["eng"][1:]).split()

pytestmark = pytest.mark.skipif(
    not ((NOTO / "NotoSerif-Regular.ttf").exists() and features.check("raqm")),
    reason="needs fonts-noto-core, and Pillow with Raqm",
)


def page_in(*languages):
    """A paragraph of two lines in each, 130 pixels apart."""
    image = Image.new("RGB", (640, 40 + 130 * len(languages)), "white")
    for index, language in enumerate(languages):
        face, *lines = PAGES[language]
        font = ImageFont.truetype(NOTO / f"Noto{face}-Regular.ttf", 28)
        for row, line in enumerate(lines):
            ImageDraw.Draw(image).text((30, 30 + 130 * index + 46 * row), line, "black", font)
    return png(image)


def line_with(word, face):
    image, left = Image.new("RGB", (860, 170), "white"), 30
    for text, name in (("The letter from", "Serif"), (word, face), ("came on 12 May.", "Serif")):
        font = ImageFont.truetype(NOTO / f"Noto{name}-Regular.ttf", 28)
        ImageDraw.Draw(image).text((left, 66), text, "black", font, anchor="ls")
        left += font.getlength(text) + 9
    return png(image)


def paragraphs(count):
    return [Detection("text", 0.9, (25, 30 + 130 * n, 615, 125 + 130 * n)) for n in range(count)]


def needs_tesseract(language):
    listed = shutil.which("tesseract") and subprocess.getoutput("tesseract --list-langs").split()
    if not listed or language not in listed:
        pytest.skip(f"needs Tesseract with {language}")


@pytest.mark.parametrize("language", ["rus", "ara", "hin", "ell"])
def test_an_unknown_script_gives_a_warning_and_no_words(language):
    page = finish(worded(page_in(language), paragraphs(1)), paragraphs(1), AUTO)
    assert [warning.code for warning in page.warnings] == ["unreadable_script"]
    assert {word for region in page.regions for word in region.text.split()} <= {"[?]", "42"}


def test_a_paragraph_in_an_unknown_script_is_named_and_the_others_are_read():
    prepared = worded(page_in("eng", "rus", "eng"), paragraphs(3))
    assert [text for text in texts(prepared) if text not in ("[?]", "42")] == 2 * ENGLISH
    page = finish(prepared, paragraphs(3), AUTO)
    (warning,) = page.warnings
    _, top, _, bottom = page.regions[warning.region].box
    assert (warning.code, top < 200 < bottom) == ("unreadable_script", True)


def test_capitals_that_look_latin_are_not_given_beside_an_unknown_script(monkeypatch):
    monkeypatch.setitem(PAGES, "capitals", ("Serif", "ДОГОВОР АРЕНДЫ № 12"))
    prepared = worded(page_in("capitals", "rus", "eng", "eng"), paragraphs(4))
    assert [text for text in texts(prepared) if text not in ("[?]", "12")] == 2 * ENGLISH


def test_plain_prose_and_numbers_are_kept_on_a_page_that_is_mostly_foreign(monkeypatch):
    monkeypatch.setitem(PAGES, "bill", ("Serif", "Invoice 4471", "Всего к оплате 1,250.00"))
    prepared = worded(page_in("rus", "rus", "eng", "rus", "bill"), paragraphs(5))
    read = [text for text in texts(prepared) if text not in ("[?]", "42")]
    assert sorted(read) == sorted([*ENGLISH, "Invoice", "4471", "1,250.00"])


def test_a_name_with_a_barred_d_does_not_make_french_vietnamese(monkeypatch):
    lines = ("Monsieur Đorđević sera à l'hôtel", "pour la fête de l'été, qu'à Genève.")
    monkeypatch.setitem(PAGES, "fra", ("Serif", *lines))
    assert "[?]" not in texts(worded(page_in("fra")))


def test_a_foreign_item_or_value_keeps_its_place(monkeypatch):
    lines = ("Customer: Фёдор Шишкин", "Invoice number: 4471")
    monkeypatch.setitem(PAGES, "bill", ("Sans", *lines))
    page = finish(worded(page_in("bill", "eng"), paragraphs(2)), paragraphs(2), AUTO)
    fields = {field.label: field.value for region in page.regions for field in region.fields}
    assert fields == {"Customer": "[?]", "Invoice number": "4471"}


def test_a_region_that_is_not_asked_for_gives_no_warning():
    prepared = worded(page_in("eng", "rus", "eng"), paragraphs(3))
    assert finish(prepared, paragraphs(3), replace(AUTO, labels=("table",))).warnings == ()


def test_a_script_that_is_not_named_to_tesseract_is_marked():
    needs_tesseract("eng")
    prepared = worded(
        line_with("Людмила Жуковская", "Serif"), options=replace(AUTO, ocr_language="eng")
    )
    assert " ".join(texts(prepared)) == "The letter from [?] came on 12 May."
    assert prepared.foreign


@pytest.mark.parametrize(
    ("word", "face"),
    [("договора", "Serif"), ("Петербурга", "Sans"), ("Иван Петров", "Serif"), ("περιμένουν δίπλα", "Serif"),
     ("الحديقة", "NaskhArabic"), ("ירושלים", "SerifHebrew"), ("किनारे", "SansDevanagari"),
     ("กรุงเทพ", "SerifThai"), ("Հայաստան", "SerifArmenian")],
)  # fmt: skip
def test_a_foreign_word_is_marked_and_the_rest_of_its_line_is_read(word, face):
    page = finish(worded(line_with(word, face), paragraphs(1)), paragraphs(1), AUTO)
    assert [region.text for region in page.regions] == ["The letter from [?] came on 12 May."]
    assert [(each.code, each.region) for each in page.warnings] == [("unreadable_script", 0)]


@pytest.mark.parametrize("word", ["Zürich", "MMMCMWM", "Łódź", "π", "(ΔH)", "X7-BP/03"])
def test_an_odd_word_in_a_known_script_is_no_foreign_one(word):
    page = finish(worded(line_with(word, "Serif"), paragraphs(1)), paragraphs(1), AUTO)
    assert ("[?]" in page.regions[0].text, page.warnings) == (False, ())


def test_one_foreign_word_fails_the_run_until_its_language_is_named():
    needs_tesseract("rus")
    command = (
        "detect",
        save("a.png", line_with("договора", "Serif")),
        *WREN,
        "--format",
        "markdown",
    )
    failed = layout(*command, code=1)
    assert "--ocr-language" in failed.stderr
    assert "<!-- unreadable text on page 1 -->" in failed.stdout
    assert "from договора came" in layout(*command, "--ocr-language", "rus,eng").stdout


def test_a_layer_keeps_the_word_that_ocr_cannot_read():
    def layer(canvas):
        text = canvas.beginText(135, 52)
        text.setTextRenderMode(3)
        text.setFont("Helvetica", 12)
        text.textOut("dogovora")
        canvas.drawText(text)

    image = Image.open(io.BytesIO(line_with("договора", "Serif")))
    prepared = worded(scanned_pdf(image, layer), options=replace(AUTO, ocr="always"))
    assert sorted(texts(prepared)) == sorted("The letter from dogovora came on 12 May.".split())
    assert not prepared.foreign


def test_rare_and_dense_ideographs_are_not_passed_over():
    if not NOTO_CJK.exists():
        pytest.skip("needs fonts-noto-cjk")
    line, image = "苍鹭在安静的河边撤销醫療體系變遷", Image.new("RGB", (640, 120), "white")
    ImageDraw.Draw(image).text((30, 40), line, "black", ImageFont.truetype(NOTO_CJK, 30))
    assert "".join(texts(worded(png(image)))) == line


def test_vietnamese_gives_no_words_with_other_vowels():
    prepared = worded(page_in("vie"))
    assert [warning.code for warning in prepared.content.warnings] == ["unreadable_script"]
    assert not texts(prepared)


@pytest.mark.parametrize("language", ["rus", "ara", "hin"])
def test_tesseract_reads_it(language):
    needs_tesseract(language)
    with Detector("wren", resize="bilinear", threads=1, text=True, ocr_language=language) as reader:
        (page,) = reader.detect(page_in(language))
        assert f" {language}" in reader.settings.ocr_model
    read = " ".join(region.text for region in page.regions).split()
    assert (read, page.warnings, page.turned) == (" ".join(PAGES[language][1:]).split(), (), 0)


def test_the_run_fails_until_the_language_is_named():
    needs_tesseract("rus")
    command = ("detect", save("ru.png", page_in("rus")), *WREN, "--format", "markdown")
    assert "--ocr-language" in layout(*command, code=1).stderr
    assert PAGES["rus"][1] in layout(*command, "--ocr-language", "rus,eng").stdout


def test_a_language_that_is_not_installed_is_refused_before_any_work():
    needs_tesseract("rus")
    with pytest.raises(UsageError, match=r"'klingon'.*it has .*rus"):
        Detector("wren", ocr_language="rus,klingon")


def test_and_so_is_a_missing_tesseract(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match="needs the program tesseract"):
        Detector("wren", ocr_language="fra")
