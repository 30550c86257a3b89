"""Makes a line's reading into words, whose boxes and type come from the ink."""

import re
from dataclasses import dataclass
from statistics import fmean, median

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.geometry import Box, union
from layoutcli.ocr.engine import Reading
from layoutcli.ocr.strips import INK, PAPER
from layoutcli.text.scripts import CJK

# Above the baseline, in ems, in ordinary typefaces.
TALL, SHORT = 0.71, 0.48
IDEOGRAPH, IDEOGRAPH_DROP = 0.9, 0.1  # its whole height, and the part under the baseline
ASCENT, DESCENT = 0.75, 0.2  # of a line of type
SHORT_LETTERS = re.compile(r"[acegmnopqrsuvwxyzавг-ик-ух-я.,:;=+-]+")
CYRILLIC, TALL_CYRILLIC = re.compile("[а-я]"), re.compile(r"[А-ЯA-Zбйёфі\d]")
FLAT_MARKS = re.compile(r"[^\w()\[\]{}$%&@#?!/|]+")
SIZE_OF_STRIP = 0.75  # for marks that show nothing of their type
# A comma, in ems: it begins under its rise above the baseline, and reaches below its drop.
COMMA_RISE, COMMA_DROP, COMMA_WIDTH = 0.25, 0.06, 0.24
# The reader does not know the low quotation marks: it leaves them out, or gives one of these.
AFTER_LOW_QUOTE = re.compile(r"""[,."'“”]*(?=\w)""")
POINT_IN_NUMBER = re.compile(r"\d\.\d")


@dataclass(frozen=True)
class Piece:
    """A word, in the pixels of its strip."""

    text: str
    box: Box
    body: Box
    size: float
    stroke: float  # the mean width of its strokes


def _marks(strip: Pixels) -> list[Box]:
    """The boxes of the line's marks from the left, without what reaches in from above or below."""
    stats = cv2.connectedComponentsWithStats((strip < INK).view(np.uint8))[2][1:]
    boxes, height = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]), len(strip)
    _, top, _, bottom = boxes.T
    intrudes = ((top == 0) & (bottom < height / 3)) | ((bottom == height) & (top > height * 2 / 3))
    return sorted(map(tuple, boxes[~intrudes].tolist()))


def _percentile(values: list[float], percent: int) -> float:
    return sorted(values)[round((len(values) - 1) * percent / 100)]


def _type(text: str, marks: list[Box], height: int) -> tuple[float, float]:
    """The size of a line's type, and its baseline."""
    if not marks or FLAT_MARKS.fullmatch(text):
        return SIZE_OF_STRIP * height, SIZE_OF_STRIP * height
    extents = [(top, bottom) for _, top, _, bottom in marks]
    if len(CJK.findall(text)) > len(text) / 2:
        highest = _percentile([top for top, _ in extents], 5)
        lowest = _percentile([bottom for _, bottom in extents], 95)
        size = max(lowest - highest, 1) / IDEOGRAPH
        return size, lowest - IDEOGRAPH_DROP * size
    least = 0.45 * _percentile([bottom - top for top, bottom in extents], 90)
    letters = [(top, bottom) for top, bottom in extents if bottom - top >= least]
    baseline = _percentile([bottom for _, bottom in letters], 40)
    rises = [max(baseline - top, 1) for top, _ in letters]
    if SHORT_LETTERS.fullmatch(text):
        return median(rises) / SHORT, baseline
    if CYRILLIC.search(text) and (count := len(TALL_CYRILLIC.findall(text))):  # it has few
        return median(sorted(rises)[-count:]) / TALL, baseline
    tall = 0.88 * _percentile(rises, 92)
    return fmean(rise for rise in rises if rise >= tall) / TALL, baseline


def _with_low_quote(text: str, marks: list[Box], size: float, baseline: float) -> str:
    """With „ or ‚ if the word's ink begins with commas."""
    commas = [
        mark
        for mark in marks[:2]
        if mark[1] > baseline - COMMA_RISE * size and mark[3] > baseline + COMMA_DROP * size
    ]
    if not commas or commas[0] != marks[0] or not (misread := AFTER_LOW_QUOTE.match(text)):
        return text
    left, top, right, bottom = union(commas)
    is_underscore = right - left > 2.5 * (bottom - top)
    is_tail = any(x0 < (left + right) / 2 for x0, *_ in marks[len(commas) :])  # of a broken "y"
    if is_underscore or is_tail:
        return text
    if right - left > COMMA_WIDTH * size:
        return "„" + text[misread.end() :]
    return "‚" + text[1:] if misread[0] == "," and text[1].isalpha() else text


def _with_commas(text: str, marks: list[Box], size: float) -> str:
    """In a number, a comma for each point that has a tail: in worn type the reader misses it."""
    digits = [bottom for _, top, _, bottom in marks if bottom - top > SHORT * size]
    if not digits or not POINT_IN_NUMBER.search(text):
        return text
    baseline = median(digits)
    low = [
        (bottom - baseline, bottom - top, right - left)
        for left, top, right, bottom in marks
        if top > baseline - COMMA_RISE * size and bottom - top > COMMA_DROP * size
    ]
    places = [at for at, character in enumerate(text) if character in ".,"]
    characters = list(text)
    for at, (drop, height, width) in (
        zip(places, low, strict=True) if len(low) == len(places) else ()
    ):
        if drop > max(COMMA_DROP * size, 1) and height > width:
            characters[at] = ","
    return "".join(characters)


def _ink_and_outline(strip: Pixels) -> tuple[Array, Array]:
    """Their running totals along the strip: a stroke's width is twice the one over the other."""
    across, down = (cv2.Sobel(strip, cv2.CV_32F, *way, ksize=1) for way in ((1, 0), (0, 1)))
    outline = cv2.magnitude(across, down).sum(axis=0) / 2
    ink = (PAPER - strip).sum(axis=0, dtype=np.float32)
    return np.append(0, ink.cumsum() / PAPER), np.append(0, outline.cumsum() / PAPER)


def pieces_of(reading: Reading, strip: Pixels) -> list[Piece]:
    height, width = strip.shape
    marks = _marks(strip)
    size, baseline = _type("".join(token.text for token in reading), marks, height)
    ink, outline = _ink_and_outline(strip)
    pieces = []
    for token in reading:
        start = min(max(round(token.left), 0), width - 1)
        end = min(max(round(token.right), start + 1), width)
        own = [mark for mark in marks if mark[2] > start and mark[0] < end]
        left, top, right, bottom = union(own) if own else (start, 0, end, height)
        left, right = max(left, start), min(right, end)
        body = (left, baseline - ASCENT * size, right, baseline + DESCENT * size)
        stroke = float(2 * (ink[end] - ink[start]) / max(outline[end] - outline[start], 1))
        text = _with_low_quote(_with_commas(token.text, own, size), own, size, baseline)
        pieces.append(Piece(text, (left, top, right, bottom), body, size, stroke))
    return pieces
