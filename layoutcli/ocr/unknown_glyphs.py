"""Reads, from their pixels, the words of a text layer in which some glyphs have no known character."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec import structs

from layoutcli.arrays import Pixels
from layoutcli.geometry import union
from layoutcli.ocr.coverage import UNKNOWN
from layoutcli.ocr.engine import OcrEngine, Reading
from layoutcli.ocr.strips import PAPER, cut_out, window_of
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.text.scripts import CJK
from layoutcli.text.words import Word

ACROSS, ALONG = 0.2, 0.08  # ems around a word: a margin, and less than a space
LONGEST_LIGATURE = 3
SURE = 0.8  # confidence in the weakest character
ALIKE = {letter: f"[{group}]" for group in ("'‘’", '"“”', "-–—", "lI1", "O0") for letter in group}


def _strip(grey: Pixels, frame: Frame, word: Word) -> Pixels | None:
    left, top, right, bottom = union((word.body, word.box))
    wider, higher = (ACROSS, ALONG) if word.turn % 180 else (ALONG, ACROSS)
    x, y = wider * word.size, higher * word.size
    (box,) = as_boxes(frame.to_raster((left - x, top - y, right + x, bottom + y)))
    left, top, right, bottom = window = window_of(box, grey)
    if right <= left or bottom <= top:
        return None
    strip = cut_out(grey, window, word.turn)
    return np.pad(strip, ((0, 0), (len(strip) // 4,) * 2), constant_values=PAPER)


def _completed(text: str, reading: Reading, may_be_chinese: bool) -> str:
    """With the unknown characters filled in, if the reading is sure and agrees with all the rest."""
    known, unknown = UNKNOWN.split(text), UNKNOWN.findall(text)
    literals = ["".join(ALIKE.get(each) or re.escape(each) for each in part) for part in known]
    blanks = [f"(.{{{len(run)},{len(run) + LONGEST_LIGATURE - 1}}})" for run in unknown]
    pattern = "".join(a + b for a, b in zip(literals, [*blanks, ""], strict=True))
    match = re.fullmatch(pattern, "".join(token.text for token in reading))
    if not match or min(token.weakest for token in reading) < SURE:
        return text
    if CJK.search("".join(match.groups())) and not may_be_chinese:
        return text
    return "".join(a + b for a, b in zip(known, [*match.groups(), ""], strict=True))


def with_unknown_read(
    engine: OcrEngine, grey: Pixels, frame: Frame, words: Sequence[Word], doubted: Sequence[Word]
) -> tuple[Word, ...]:
    """All the words. The `doubted` among them keep their boxes, their type and their glyphs."""
    cut = ((word, _strip(grey, frame, word)) for word in doubted)
    strips = {word: strip for word, strip in cut if strip is not None}
    may_be_chinese = any(CJK.search(word.text) for word in words)
    texts = {
        word: _completed(word.text, reading, may_be_chinese)
        for word, reading in zip(strips, engine.read_lines(list(strips.values())), strict=True)
    }
    return tuple(structs.replace(w, text=texts[w]) if w in texts else w for w in words)
