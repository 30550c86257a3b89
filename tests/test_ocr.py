"""Recognised words. The pages are short, since OCR costs by the line."""

import socket
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

from layoutcli import Detector, Options
from layoutcli.errors import UsageError
from layoutcli.geometry import iou
from layoutcli.models.catalog import find_card
from layoutcli.models.detection import Detection
from layoutcli.ocr import engine, rapid
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import finish
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.recognition import with_words
from layoutcli.pipeline.stopwatch import Stopwatch
from tests.support.command import WREN, layout, records
from tests.support.pdfs import article, drawn, save
from tests.support.scans import SCALE, lying, paste, png, scan, scanned_pdf, stamp

CARD = (260, 150)
LINES = ("Herons wait along the quiet river", "and we counted 42 of them today.")
WORDS = ["Field", "notes", *" ".join(LINES).split()]
AUTO = Options(resize="bilinear", text=True, ocr="auto")
WHOLE = Detection("text", 0.9, (15, 15, 245, 110))


def note(canvas):
    canvas.setFont("Helvetica-Bold", 18)
    canvas.drawString(30, 110, "Field notes")
    canvas.setFont("Helvetica", 12)
    for index, line in enumerate(LINES):
        canvas.drawString(30, 85 - 15 * index, line)


@pytest.fixture(scope="module")
def card():
    return scan(note, CARD)


def worded(data, detections=(), options=AUTO):
    with closing(open_source(data)) as source:
        page = prepare(source, 1, find_card("wren"), options, Stopwatch())
        return with_words(source, page, detections, options, 1)


def texts(page):
    return [word.text for word in page.content.words]


def test_words_have_the_places_and_the_type_of_the_originals(card):
    originals = worded(drawn(note, size=CARD)).content.words
    page = worded(scanned_pdf(card))
    assert (texts(page), page.recognised, page.content.warnings) == (WORDS, True, ())
    for word, original in zip(page.content.words, originals, strict=True):
        assert np.allclose(word.box, original.box, atol=1.2)
        assert iou(word.body, original.body) > 0.75
        assert (word.size, word.bold) == (pytest.approx(original.size, rel=0.12), original.bold)


@pytest.mark.parametrize("options", [AUTO, replace(AUTO, raw=True)], ids=["refined", "raw"])
def test_a_crooked_sideways_negative_is_read(card, options):
    image = ImageOps.invert(lying(lying(card, 3), 90))
    assert texts(worded(png(image), options=options)) == WORDS


def test_auto_keeps_a_stamp_and_does_not_read_it_again(card):
    page = worded(scanned_pdf(card, stamp), [WHOLE])
    assert (texts(page), page.content.text_layer) == (["BATES-000123", *WORDS], "none")


def test_auto_reads_under_a_watermark(card):
    def watermark(canvas):
        canvas.setFont("Helvetica", 75)
        canvas.setFillGray(0, alpha=0.06)
        canvas.drawString(25, 55, "COPY")

    found = [Detection("text", 0.9, (28, top, 215, top + 14)) for top in (54, 69)]
    assert set(texts(worded(scanned_pdf(card, watermark), found))) >= set(WORDS[2:])


def test_auto_leaves_a_born_digital_page_alone(detector, monkeypatch):
    monkeypatch.delattr(rapid.RapidEngine, "find_lines")
    with Detector("wren", resize="bilinear", text=True, threads=1, ocr="off") as off:
        assert list(off.detect(drawn(article))) == list(detector.detect(drawn(article)))


def test_always_ignores_a_layer_that_is_wrong(card):
    def wrong_layer(canvas):
        text = canvas.beginText(30, 85)
        text.setTextRenderMode(3)
        text.textLine("Hcrons vvait a1ong")
        canvas.drawText(text)

    data = scanned_pdf(card, wrong_layer)
    assert texts(worded(data)) == ["Hcrons", "vvait", "a1ong"]
    page = worded(data, options=replace(AUTO, ocr="always"))
    assert (texts(page), page.content.text_layer) == (WORDS, "ocr")


def test_a_pasted_table_gets_its_cells():
    rows = [["Bird", "Count"], ["Heron", "42"], ["Wren", "7"]]

    def table(canvas):
        canvas.grid([5, 90, 175], [5, 25, 45, 65])
        for down, row in enumerate(rows):
            for across, text in enumerate(row):
                canvas.drawString(8 + 85 * across, 51 - 20 * down, text)

    def paint(canvas):
        article(canvas)
        paste(canvas, scan(table, (180, 70)), 70, 200)

    found = [
        Detection("text", 0.9, (68, 80, 360, 380)),
        Detection("table", 0.9, (74, 434, 246, 496)),
    ]
    page = finish(worded(drawn(paint), found), found, AUTO)
    assert (page.text_layer, page.ocr, page.warnings) == ("native", True, ())
    assert [region.rows() for region in page.regions if region.label == "table"] == [rows]


def test_a_label_that_runs_up_the_page_is_read():
    def paint(canvas):
        note(canvas)
        canvas.rotate(90)
        canvas.drawString(40, -245, "Birds seen")

    words = worded(png(scan(paint, CARD))).content.words
    assert sorted(word.text for word in words if word.turn == 270) == ["Birds", "seen"]


@pytest.mark.parametrize("shape", [(1, 2), (40, 40), (3, 3000), (3000, 3)])
def test_noise_is_doubted_and_gives_no_words(shape):
    noise = np.random.default_rng(0).integers(0, 255, shape, np.uint8)
    content = worded(png(Image.fromarray(noise))).content
    assert (content.words, [warning.code for warning in content.warnings]) == ((), ["ocr_doubtful"])


def test_letters_that_the_reader_passes_over_earn_a_warning(card, monkeypatch):
    """So it treats Cyrillic, for which the tests have no font."""
    monkeypatch.setattr(rapid.RapidEngine, "read_line", lambda *_: engine.Reading(",", [9], 0.99))
    assert [warning.code for warning in worded(png(card)).content.warnings] == ["ocr_doubtful"]


def test_the_engine_loads_without_the_network_and_obeys_threads(card, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    loaded = rapid.RapidEngine(threads=2)
    strip = np.asarray(card.crop((25 * SCALE, 20 * SCALE, 130 * SCALE, 46 * SCALE)))
    assert "".join(loaded.read_line(strip).characters) == "Field notes"
    assert loaded._reader.get_session_options().intra_op_num_threads == 2


def test_without_the_extra_nothing_is_begun(monkeypatch):
    monkeypatch.setattr(engine, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match=r"--ocr needs the 'ocr' extra.*pip install"):
        Detector("wren", ocr="auto")


def test_a_folder_records_the_model_and_resumes(card, tmp_path):
    save("in/note.png", png(card))
    command = ("detect", "in", *WREN, "--out-dir", "out", "--format", "markdown", "--workers", "1")
    layout(*command, "--ocr", "auto")
    (result,) = records(next(tmp_path.glob("out/note*.json")).read_text().replace("\n", ""))
    assert (result["settings"]["ocr_model"], result["pages"][0]["ocr"]) == (engine.MODEL, True)
    assert LINES[0] in next(tmp_path.glob("out/note*.md")).read_text()
    assert "1 skipped" in layout(*command, "--ocr", "auto").stderr
    assert "ocr was auto" in layout(*command, "--ocr", "off", code=2).stderr
