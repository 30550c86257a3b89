"""Reads the words of an upright, level raster, or of some parts of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Floats, Pixels
from layoutcli.geometry import Box, area, grown, share_inside, shared_area
from layoutcli.ocr.engine import OcrEngine, Reading
from layoutcli.ocr.strips import cut_out, darkness, window_of
from layoutcli.ocr.typefaces import bold_words, even_sizes
from layoutcli.ocr.words import pieces_of
from layoutcli.pages.frame import Frame, as_boxes, turned
from layoutcli.pages.letter_shapes import MOST_ENLARGED, find_letters, scaled
from layoutcli.pages.render import Window
from layoutcli.text.scripts import cleaned
from layoutcli.text.words import Word

LETTER = 8.0  # pixels: lines are found on a copy that is reduced until its letters have this size
SMALL_LETTERS = 25  # the percentile of the page's letters that is meant
FINDER_AREAS = (0.5e6, 3e6)  # pixels of the whole page, at least and at most
MARGIN = 16  # pixels of that copy, around the ink
LEGIBLE = 0.5  # confidence
SIDEWAYS, LONE = 1.5, 3  # height over width
SURE = 0.95
KNOWN, KNOWN_LINE = 0.3, 0.5  # shares of a word and of a line that lie under the text layer's
ABOVE_DOTS = 0.15  # of a strip's height: a column with more ink is part of a letter
WATERMARK = 3  # times as thick as a line


@dataclass(frozen=True)
class Recognised:
    words: tuple[Word, ...]
    confidence: float = 0.0  # over all lines, those that could not be read too


@dataclass(frozen=True)
class _Strip:
    window: Window  # in the raster
    turn: int
    pixels: Pixels
    reading: Reading

    def to_raster(self, boxes: Sequence[Box]) -> Floats:
        height, width = self.pixels.shape[:2]
        return np.asarray(turned(boxes, (width, height), self.turn) + self.window[:2] * 2)


def _lines(engine: OcrEngine, pixels: Pixels, part: Box) -> list[Box]:
    """Finding lines costs by the pixel, so it sees only the ink, and no larger than it must."""
    left, top, right, bottom = window_of(part, pixels)
    if right <= left or bottom <= top:
        return []
    letters = find_letters(pixels[top:bottom, left:right])
    if not len(letters.sizes):
        return []
    zoom = (right - left) / letters.grey.shape[1]
    least, most = (math.sqrt(limit / math.prod(pixels.shape[:2])) for limit in FINDER_AREAS)
    scale = np.clip(LETTER / (zoom * np.percentile(letters.sizes, SMALL_LETTERS)), least, most)
    scale = min(scale, MOST_ENLARGED)
    marks = letters.marks * zoom + (left, top, left, top)
    inked = (*marks[:, :2].min(axis=0), *marks[:, 2:].max(axis=0))
    left, top, right, bottom = window_of(grown(inked, MARGIN / scale), pixels)
    reduced = scaled(pixels[top:bottom, left:right], scale)
    found = np.reshape(engine.find_lines(reduced), (-1, 4))
    stretch = np.divide((right - left, bottom - top) * 2, reduced.shape[1::-1] * 2)
    lines = as_boxes(found * stretch + (left, top, left, top))
    return [line for line in lines if share_inside(line, part) > 0.5]


def _read(engine: OcrEngine, pixels: Pixels, line: Box) -> _Strip:
    """A line that is higher than wide is a lone character, or runs up or down the page."""
    left, top, right, bottom = window = window_of(line, pixels)
    shape = (bottom - top) / (right - left)
    turns = (0,) if shape < SIDEWAYS else (0, 270, 90) if shape < LONE else (270, 90)
    tried = []
    for turn in turns:
        strip = cut_out(pixels, window, turn)
        tried.append(_Strip(window, turn, strip, engine.read_line(strip)))
        if tried[-1].reading.confidence > SURE:
            break
    return max(tried, key=lambda strip: strip.reading.confidence)


def _words(strips: Sequence[_Strip], frame: Frame) -> Iterator[Word]:
    lines = [pieces_of(strip.reading, strip.pixels) for strip in strips]
    sizes, unit = even_sizes(lines), frame.size[1] / frame.raster[1]
    for strip, line, size, bolds in zip(
        strips, lines, sizes, bold_words(lines, sizes), strict=True
    ):
        boxes = as_boxes(frame.from_raster(strip.to_raster([piece.box for piece in line])))
        bodies = as_boxes(frame.from_raster(strip.to_raster([piece.body for piece in line])))
        for piece, box, body, bold in zip(line, boxes, bodies, bolds, strict=True):
            if text := cleaned(piece.text):
                yield Word(text, box, body, size * unit, bold=bold, turn=strip.turn)


def _confidence(strips: Sequence[_Strip]) -> float:
    """The reader passes over letters that it does not know and stays sure: they count as wrong."""
    right = total = 0.0
    for strip in strips:
        height = len(strip.pixels)
        is_lettered = darkness(strip.pixels).sum(axis=0) > ABOVE_DOTS * height
        expected = float(is_lettered.sum()) / height
        read = sum(not character.isspace() for character in strip.reading.characters)
        right, total = right + strip.reading.confidence * min(read, expected), total + expected
    return right / total if total else 1.0


def _is_known(box: Box, known: Sequence[Box], share: float) -> bool:
    """Whether words of the text layer lie here. A watermark's are too large to be meant."""
    most = WATERMARK * _thickness(box)
    under = sum(shared_area(other, box) for other in known if _thickness(other) < most)
    return under > share * area(box)


def _thickness(box: Box) -> float:
    left, top, right, bottom = box
    return min(right - left, bottom - top)


def recognise(
    engine: OcrEngine, pixels: Pixels, frame: Frame, parts: Sequence[Box], known: Sequence[Word]
) -> Recognised:
    """The words in these parts of the page, other than the known ones."""
    bodies = [word.body for word in known]
    taken = as_boxes(frame.to_raster(bodies))
    lines: list[Box] = []
    for part in as_boxes(frame.to_raster(parts)):
        lines += [
            line
            for line in _lines(engine, pixels, part)
            if not _is_known(line, taken, KNOWN_LINE)
            and not any(share_inside(line, earlier) > 0.5 for earlier in lines)
        ]
    strips = [_read(engine, pixels, line) for line in lines]
    legible = [
        strip
        for strip in strips
        if strip.reading.confidence >= LEGIBLE and "".join(strip.reading.characters).strip()
    ]
    if not legible:
        return Recognised(())
    words = (word for word in _words(legible, frame) if not _is_known(word.body, bodies, KNOWN))
    return Recognised(tuple(words), _confidence(strips))
