"""Tells whether the OCR layer that came with a scan is worse than a new reading would be."""

import re
import unicodedata
from collections.abc import Sequence

from layoutcli.arrays import Pixels
from layoutcli.geometry import Box, iou, shared_area
from layoutcli.ocr.engine import OcrEngine
from layoutcli.ocr.finding import lines_in
from layoutcli.ocr.strips import cut_out, window_of
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.text.lines import runs_of
from layoutcli.text.scripts import CJK
from layoutcli.text.words import Word

LINES = 14
SURE = 0.9  # confidence in a word's weakest character
# Of the words that were read: with fewer sure ones, as in Fraktur, the layer may well know better.
MOSTLY_SURE = 0.8
MISREAD = 0.02  # of the sure words: a layer that lacks more is bad
WORD = re.compile(r"\w\w")  # engines differ in what they make of specks and symbols
PLAIN_MARKS = str.maketrans("‘’“”–—¬", "''\"\"---", "„‚")


def _sampled_lines(words: Sequence[Word]) -> list[Box]:
    """From all over the page, and a long one more likely than a short."""
    runs = runs_of(word for word in words if not word.turn)
    runs.sort(key=lambda run: run.top)
    by_word = [run.box for run in runs for _ in run.words]
    step = max(1, len(by_word) // LINES)
    return list(dict.fromkeys(by_word[step // 2 :: step]))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(PLAIN_MARKS)


def is_bad_layer(engine: OcrEngine, grey: Pixels, frame: Frame, words: Sequence[Word]) -> bool:
    """Reads a few of its lines again. `grey` is the upright page, in the frame's raster."""
    bodies = as_boxes(frame.to_raster([word.body for word in words]))
    strips, claims = [], []
    for line in as_boxes(frame.to_raster(_sampled_lines(words))):
        left, top, right, bottom = line
        height = bottom - top
        around = (left - height / 2, top - height, right + height / 2, bottom + height)
        if found := lines_in(engine, grey, around):
            window = window_of(max(found, key=lambda each: iou(each, line)), grey)
            strips.append(cut_out(grey, window, is_joined=engine.reads_joined_letters))
            near = (w for w, body in zip(words, bodies, strict=True) if shared_area(body, around))
            claims.append([_plain(word.text) for word in near])
    total = sure = lacking = 0
    for reading, claimed in zip(engine.read_lines(strips), claims, strict=True):
        total += len(reading)
        for token in (token for token in reading if token.weakest >= SURE):
            text = _plain(token.text)
            sure += 1
            if WORD.search(text):
                lacking += text not in ("".join(claimed) if CJK.search(text) else claimed)
    return sure >= MOSTLY_SURE * total and lacking > MISREAD * sure
