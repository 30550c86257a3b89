"""Recognised words. The pages are short, since OCR costs by the line."""

import socket
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

from layoutcli import Detector
from layoutcli.errors import ModelError
from layoutcli.geometry import iou
from layoutcli.models.catalog import find_card
from layoutcli.models.detection import Detection
from layoutcli.ocr import engine, int8, orientation, rapid
from layoutcli.ocr.loading import engine_for
from layoutcli.ocr.lookalikes import respelt, settled
from layoutcli.ocr.strips import cut_out
from layoutcli.ocr.words import pieces_of
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import finish
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.stopwatch import Stopwatch
from tests.support.command import WREN, layout, records
from tests.support.pdfs import article, drawn, remapped, save
from tests.support.scans import (
    AUTO,
    SCALE,
    lying,
    paste,
    png,
    scan,
    scanned_pdf,
    stamp,
    texts,
    worded,
)

CARD = (260, 150)
LINES = ("Herons wait along the quiet river", "and we counted 42 of them today.")
WORDS = ["Field", "notes", *" ".join(LINES).split()]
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


def with_layer(card, lines):
    def layer(canvas):
        canvas.setFont("Helvetica", 12)
        for index, line in enumerate(lines):
            canvas.drawString(30, 85 - 15 * index, line, mode=3)

    return scanned_pdf(card, layer)


def test_a_good_layer_is_kept_unless_ocr_is_always(card):
    page = worded(with_layer(card, LINES))
    assert (texts(page), page.recognised) == (WORDS[2:], False)
    page = worded(with_layer(card, LINES), options=replace(AUTO, ocr="always"))
    assert (texts(page), page.content.text_layer) == (WORDS, "ocr")


def test_a_bad_layer_is_read_again(card):
    page = worded(with_layer(card, ["Hcrons vvait along the quiet river", LINES[1]]))
    assert (texts(page), page.content.text_layer, page.recognised) == (WORDS, "ocr", True)


def test_unknown_glyphs_are_read_from_their_pixels():
    data = remapped(drawn(note, size=CARD), {"q": "\ufffd", "4": "\ufffd"})
    assert texts(worded(data, options=replace(AUTO, ocr="off"))).count("\ufffd2") == 1
    assert texts(worded(data)) == WORDS
    assert "\ufffduiet" in texts(worded(data, [replace(WHOLE, label="formula")]))


@pytest.mark.parametrize(
    ("degrees", "proposed"), [(0, 180), (0, 90), (180, 0), (270, 90), (90, None)]
)
def test_the_reader_overrules_a_wrong_turn(card, monkeypatch, degrees, proposed):
    monkeypatch.setattr(orientation, "is_plainly_upright", lambda letters: False)
    monkeypatch.setattr(orientation, "text_turn", lambda letters: proposed)
    with closing(open_source(png(lying(card, degrees)))) as source:
        page = prepare(source, 1, find_card("wren"), AUTO, Stopwatch())
    assert page.pose.turn == -degrees % 360


def read_card(*lines):
    def paint(canvas):
        for index, cells in enumerate(lines):
            for across, text in enumerate(cells):
                canvas.drawString(20 + 90 * across, 130 - 20 * index, text)

    return texts(worded(png(scan(paint, CARD))))


def test_german_opening_quotes_are_kept():
    line = "Er sagte „Guten Tag“, und „nein“ dazu."
    assert read_card([line], ["Dann ging er, ohne .5 zu zahlen."])[:7] == line.split()


@pytest.mark.parametrize("number", ["28,008.50", "28.008,50"])
def test_a_comma_that_is_read_as_a_point_is_told_by_its_tail(number):
    grey = np.asarray(scan(lambda canvas: canvas.drawString(5, 6, number), (70, 20)).convert("L"))
    misread = engine.OcrToken("28.008.50", 0, grey.shape[1], 1, 1)
    assert [piece.text for piece in pieces_of([misread], grey)] == [number]


def test_a_lone_zero_in_a_column_of_numbers_is_a_digit():
    rows = [["Bird", "Count"], ["Heron", "42"], ["Wren", "0"], ["Owl", "17"], ["Crow", "0"]]
    assert sorted(read_card(*rows)) == sorted(cell for row in rows for cell in row)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("Count 12 O 7.5 一", "Count 12 0 7.5 -"),
        ("Type A O B AB", None),
        ("O 12 7 3", None),
        ("Code E11 I10 J45", None),
        ("Part 1 II 2", None),
        ("Total 1O0 Fee 二", "Total 100 Fee ="),
        ("数量 12 一 7", "数量 12 - 7"),
        ("等级 三 一 二", None),
    ],
)
def test_lookalikes_go_by_their_column_and_the_script(column, expected):
    cells = [[text] for text in column.split()]
    boxes = [(0, 20 * row, 30, 20 * row + 15) for row in range(len(cells))]
    assert [text for (text,) in settled(cells, boxes)] == (expected or column).split()


@pytest.mark.parametrize(
    ("doubted", "expected"),
    [
        ("social securlty, Z1P code", "social security, ZIP code"),
        ("Income and Income", "Income and income"),
        ("a cat 110 l00", None),
    ],
)
def test_a_doubted_word_is_spelt_as_elsewhere_on_the_page(doubted, expected):
    def line(text, weakest):
        return [engine.OcrToken(word, 0, 1, 1, weakest) for word in text.split()]

    sure = "security ZIP income eat IIO 100"
    assert respelt([line(doubted, 0.7), line(sure, 1)]) == [
        (expected or doubted).split(),
        sure.split(),
    ]


def test_a_large_page_is_searched_in_bands_that_cut_no_line(card, monkeypatch):
    grey, finder = np.asarray(card.convert("L")), engine_for(AUTO, 1)
    whole = finder.find_lines(grey)
    monkeypatch.setattr(rapid, "LARGEST_BAND", 128 * card.width)
    assert len(whole) == 3
    assert np.allclose(finder.find_lines(grey), whole, atol=4)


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

    words = worded(scanned_pdf(scan(paint, CARD))).content.words
    assert sorted(word.text for word in words if word.turn == 270) == ["Birds", "seen"]


@pytest.mark.parametrize("shape", [(1, 2), (40, 40), (3, 3000), (3000, 3)])
def test_noise_is_doubted_and_gives_no_words(shape):
    noise = np.random.default_rng(0).integers(0, 255, shape, np.uint8)
    content = worded(png(Image.fromarray(noise))).content
    assert (content.words, [warning.code for warning in content.warnings]) == ((), ["ocr_doubtful"])


def read_heading(card, threads=1):
    """By an engine of its own."""
    grey = np.asarray(card.convert("L"))
    strip = cut_out(grey, (25 * SCALE, 20 * SCALE, 130 * SCALE, 46 * SCALE))
    loaded = rapid.RapidEngine(threads)
    return [token.text for token in loaded.read_lines([strip])[0]], loaded


def test_the_engine_is_derived_once_without_the_network_and_obeys_threads(card, monkeypatch):
    monkeypatch.delattr(socket, "socket")
    monkeypatch.setenv("LAYOUT_CACHE", "cache")
    assert read_heading(card)[0] == ["Field", "notes"]
    monkeypatch.delattr(int8, "int8_reader")
    words, loaded = read_heading(card, threads=2)
    assert words == ["Field", "notes"]
    assert loaded._reader.get_session_options().intra_op_num_threads == 2


def test_a_cache_that_cannot_be_written_is_done_without(card, monkeypatch):
    monkeypatch.setenv("LAYOUT_CACHE", str(save("a-file", b"")))
    assert read_heading(card)[0] == ["Field", "notes"]


def test_other_weights_than_those_that_were_measured_are_refused(card, monkeypatch):
    monkeypatch.setenv("LAYOUT_CACHE", "cache")
    monkeypatch.setattr(rapid, "sha256_of", lambda file: "0" * 64)
    with pytest.raises(ModelError, match="reinstall rapidocr"):
        read_heading(card)


def test_without_the_engine_nothing_is_begun(monkeypatch):
    monkeypatch.setattr(engine, "find_spec", lambda name: None)
    with pytest.raises(ModelError, match=r"rapidocr.*--ocr off"):
        Detector("wren", text=True)


def test_a_folder_records_the_model_and_resumes(card, tmp_path):
    save("in/note.png", png(card))
    command = ("detect", "in", *WREN, "--out-dir", "out", "--format", "markdown", "--workers", "1")
    layout(*command)
    (result,) = records(next(tmp_path.glob("out/note*.json")).read_text().replace("\n", ""))
    assert (result["settings"]["ocr_model"], result["pages"][0]["ocr"]) == (engine.MODEL, True)
    assert LINES[0] in next(tmp_path.glob("out/note*.md")).read_text()
    assert "1 skipped" in layout(*command, "--ocr", "auto").stderr
    assert "ocr was auto" in layout(*command, "--ocr", "off", code=2).stderr
