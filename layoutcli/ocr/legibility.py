"""Judges a reading by its line's ink.

An engine passes over letters that it does not know, and stays sure of the few that it gives. So its
confidence says too little, and the characters are counted against the strokes that the line has.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Pixels
from layoutcli.ocr.engine import Reading
from layoutcli.ocr.strips import INK
from layoutcli.pages.letter_shapes import scaled
from layoutcli.text.scripts import CJK

# Characters to a stroke. A line that was read has 0.5 to 1.2, even in handwriting; one in another
# script, or upside down, has under 0.3.
ALL_READ, UNREAD = 0.5, 0.35
LEGIBLE = 0.5  # confidence: a line with less is mostly made up
HEIGHT = 24  # pixels: larger type is reduced, or its grain and its hairlines would count
IDEOGRAPH = 2  # letters
FEWEST_STROKES = 8  # of a line that can be judged
ROUNDED = (
    0.1  # of the inked columns of text cross ink twice; none of a bar code's or a dotted rule's
)


@dataclass(frozen=True)
class Legibility:
    strokes: float  # that cross the middle of the line
    letters: int  # that were read
    confidence: float

    @property
    def is_unread(self) -> bool:
        return self.strokes >= FEWEST_STROKES and self.letters < UNREAD * self.strokes


def _strokes(strip: Pixels) -> float:
    ink = (scaled(strip, HEIGHT / len(strip)) if len(strip) > 2 * HEIGHT else strip) < INK
    crossings = np.count_nonzero(ink[1:] > ink[:-1], axis=0) + ink[0]
    if np.count_nonzero(crossings > 1) < ROUNDED * np.count_nonzero(crossings):
        return 0.0
    middle = ink[len(ink) * 2 // 5 : len(ink) * 3 // 5 + 1]
    return int(np.count_nonzero(middle[:, 1:] > middle[:, :-1])) / len(middle)


def _confidence(reading: Reading) -> float:
    length = sum(len(token.text) for token in reading)
    return sum(token.confidence * len(token.text) for token in reading) / max(length, 1)


def is_legible(reading: Reading) -> bool:
    return _confidence(reading) >= LEGIBLE


def legibility_of(reading: Reading, strip: Pixels) -> Legibility:
    text = "".join(token.text for token in reading)
    letters = len(text) + (IDEOGRAPH - 1) * len(CJK.findall(text))
    return Legibility(_strokes(strip), letters, _confidence(reading))


def share_read(lines: Sequence[Legibility]) -> float:
    """How much of these lines was read with confidence, from 0 to 1."""
    strokes = [max(line.strokes, 1) for line in lines]
    read = (
        line.confidence * min(line.letters / ALL_READ, own)
        for line, own in zip(lines, strokes, strict=True)
    )
    return sum(read) / max(sum(strokes), 1)
