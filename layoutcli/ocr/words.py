"""Makes a line's reading into words, whose boxes and type come from the ink."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.geometry import Box
from layoutcli.ocr.engine import Reading
from layoutcli.ocr.strips import darkness
from layoutcli.text.scripts import CJK

# Above the baseline, in ems, in ordinary typefaces.
TALL, SHORT = 0.71, 0.48
IDEOGRAPH, IDEOGRAPH_DROP = 0.9, 0.1  # its whole height, and the part under the baseline
ASCENT, DESCENT = 0.75, 0.2  # of a line of type
SHORT_LETTERS = re.compile(r"[acegmnopqrsuvwxyz.,:;=+-]+")
FLAT_MARKS = re.compile(r"[^\w()\[\]{}$%&@#?!/|]+")
SIZE_OF_STRIP = 0.75  # for marks that show nothing of their type
SHARE_OF_TALL = 10  # percent: at least so many of a line's marks reach its top
GAP = 1.1  # ems: so much paper parts two words, whatever was read


@dataclass(frozen=True)
class Piece:
    """A word, in the pixels of its strip."""

    text: str
    box: Box
    body: Box
    size: float
    stroke: float  # the mean width of its strokes


def _marks(shade: Array) -> Array:
    """The boxes of the line's marks, without what still reaches in from above or below."""
    stats = cv2.connectedComponentsWithStats((shade > 0.5).view(np.uint8))[2][1:]
    boxes, height = np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]), len(shade)
    _, top, _, bottom = boxes.T
    intrudes = ((top == 0) & (bottom < height / 3)) | ((bottom == height) & (top > height * 2 / 3))
    return np.asarray(boxes[~intrudes])


def _type(text: str, marks: Array, height: int) -> tuple[float, float]:
    """The size of a line's type, and its baseline."""
    if not len(marks) or FLAT_MARKS.fullmatch(text):
        return SIZE_OF_STRIP * height, SIZE_OF_STRIP * height
    _, tops, _, bottoms = marks.T
    if len(CJK.findall(text)) > len(text) / 2:
        top, bottom = np.percentile(tops, 5), np.percentile(bottoms, 95)
        size = float(bottom - top) / IDEOGRAPH
        return size, float(bottom) - IDEOGRAPH_DROP * size
    is_letter = bottoms - tops >= 0.45 * np.percentile(bottoms - tops, 90)
    tops, bottoms = tops[is_letter], bottoms[is_letter]
    baseline = float(np.percentile(bottoms, 40, method="lower"))
    rises = baseline - tops
    if SHORT_LETTERS.fullmatch(text):
        return max(float(np.median(rises)), 1) / SHORT, baseline
    highest = np.percentile(rises, 100 - SHARE_OF_TALL, method="higher")
    return max(float(rises[rises >= 0.88 * highest].mean()), 1) / TALL, baseline


def _spans(reading: Reading, inked: Array, size: float) -> Iterator[tuple[str, int, int]]:
    """Each word with its columns. The reader places characters roughly, so cuts seek the paper."""
    edges = np.flatnonzero(np.diff(inked, prepend=True, append=True))
    gap_starts, gap_ends = edges[0::2], edges[1::2]
    places = [i for i, character in enumerate(reading.characters) if not character.isspace()]
    text, start = reading.characters[places[0]], 0
    for before, after in pairwise(places):
        low, high = reading.places[before], reading.places[after]
        first, last = np.searchsorted(gap_ends, low), np.searchsorted(gap_starts, high)
        widths = np.minimum(gap_ends[first:last], high) - np.maximum(gap_starts[first:last], low)
        if after > before + 1 or widths.max(initial=0) > GAP * size:
            cut = (low + high) / 2
            if len(widths):
                widest = first + widths.argmax()
                cut = (gap_starts[widest] + gap_ends[widest]) / 2
            end = max(round(cut), start + 1)
            yield text, start, end
            text, start = "", end
        text += reading.characters[after]
    yield text, start, max(len(inked), start + 1)


def _stroke(shade: Array) -> float:
    """Twice the ink's area over its outline."""
    if min(shade.shape) < 2:
        return 0.0
    down, across = np.gradient(shade)
    return 2 * float(shade.sum()) / max(float(np.hypot(down, across).sum()), 1)


def pieces_of(reading: Reading, strip: Pixels) -> list[Piece]:
    height, width = strip.shape[:2]
    shade = darkness(strip)
    marks = _marks(shade)
    size, baseline = _type("".join(reading.characters).replace(" ", ""), marks, height)
    inked = np.zeros(width, bool)
    for left, _, right, _ in marks.tolist():
        inked[left:right] = True
    pieces = []
    for text, start, end in _spans(reading, inked, size):
        own = marks[(marks[:, 2] > start) & (marks[:, 0] < end)]
        left, top, right, bottom = start, 0, end, height
        if len(own):
            left, top = np.maximum(own[:, :2].min(axis=0), (start, 0)).tolist()
            right, bottom = np.minimum(own[:, 2:].max(axis=0), (end, height)).tolist()
        body = (left, baseline - ASCENT * size, right, baseline + DESCENT * size)
        stroke = _stroke(shade[max(top - 1, 0) : bottom + 1, max(left - 1, 0) : right + 1])
        pieces.append(Piece(text, (left, top, right, bottom), body, size, stroke))
    return pieces
