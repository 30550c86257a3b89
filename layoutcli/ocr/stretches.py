"""Finds the stretches of a line that its reading does not account for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.ocr.engine import OcrToken, Reading
from layoutcli.ocr.legibility import legibility_of, share_read
from layoutcli.ocr.spotter import FOREIGN
from layoutcli.ocr.strips import FAINT_INK, INK, paper_gaps

# Lengths are in heights of the strip.
WORD_GAP = 0.18
SMUDGE = 0.25
MISPLACED = 0.2  # how far beside its ink the reader may place a character
# From where the spotter sees a foreign word end: back to the space after it, or on to that space.
OVERSHOOT, REACH = 0.7, 2.5
WELL_READ_WEIGHT = 0.1  # of the spotter's evidence; where nothing was read it is 1 more
LEAST_CHANCE = 1e-6


@dataclass(frozen=True)
class LinePart:
    left: int
    right: int
    # Of another script: the spotter's log odds, summed along it and weighed by how little was read.
    evidence: float = 0.0

    @property
    def columns(self) -> slice:
        return slice(self.left, self.right)

    @property
    def width(self) -> int:
        return self.right - self.left


def smudged(strip: Pixels) -> Array:
    """For each column, whether it has as much ink as a letter, however faint."""
    return np.asarray(np.count_nonzero(strip < FAINT_INK, axis=0) >= SMUDGE * len(strip))


def inked(strip: Pixels) -> Array:
    """For each column."""
    return np.asarray((strip.min(axis=0) < INK) | smudged(strip))


def _spaces(strip: Pixels) -> tuple[Array, Array]:
    """The starts and the ends of the paper between words, and at the line's ends."""
    height, width = strip.shape
    starts, ends = paper_gaps(inked(strip))
    is_wide = (ends - starts >= WORD_GAP * height) | (starts == 0) | (ends == width)
    return np.r_[0, starts[is_wide], width], np.r_[0, ends[is_wide], width]


def tokens_in(reading: Reading, left: float, right: float) -> list[OcrToken]:
    def is_in(token: OcrToken) -> bool:
        if token.places:
            return any(left <= place <= right for place in token.places)
        return token.left < right and token.right > left

    return list(filter(is_in, reading))


def _joined(stretches: Iterable[LinePart], strip: Pixels) -> list[LinePart]:
    """From the left. Those with no ink between them are one."""
    joined: list[LinePart] = []
    for each in sorted(stretches, key=lambda stretch: stretch.left):
        if joined and not inked(strip[:, joined[-1].right : each.left]).any():
            last = joined.pop()
            each = LinePart(last.left, max(last.right, each.right), last.evidence + each.evidence)
        joined.append(each)
    return joined


def passed_over(reading: Reading, strip: Pixels) -> list[LinePart]:
    """The words of ink for which no character was given."""
    starts, ends = _spaces(strip)
    slack = MISPLACED * len(strip)
    unread = (
        LinePart(left, right)
        for left, right in zip(ends[:-1].tolist(), starts[1:].tolist(), strict=True)
        if right - left > slack and not tokens_in(reading, left - slack, right + slack)
    )
    return _joined(unread, strip)


def foreign_looking(reading: Reading, strip: Pixels, kinds: Floats, sure: float) -> list[LinePart]:
    """What the spotter takes for another script, unless the reader is so sure of its letters."""
    height, (starts, ends) = len(strip), _spaces(strip)
    chances = kinds[FOREIGN].clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    odds = np.log(chances / (1 - chances))

    def at_space(column: int, edges: Array, outwards: int) -> int:
        """A word is foreign as a whole, though the spotter may see it in only some letters."""
        distances = (edges - column) * outwards / height
        near = np.flatnonzero((distances > -OVERSHOOT) & (distances < REACH))
        return int(edges[near[np.abs(distances[near]).argmin()]]) if len(near) else column

    def runs() -> Iterator[LinePart]:
        for start, end in zip(*(each.tolist() for each in paper_gaps(odds < 0)), strict=True):
            left, right = at_space(start, ends, -1), at_space(end, starts, 1)
            own = tokens_in(reading, left, right)
            if left < right and min((token.weakest for token in own), default=0) < sure:
                unread = 1 - share_read([legibility_of(own, strip[:, left:right])])
                summed = float(odds[start:end].sum()) / height
                yield LinePart(left, right, (WELL_READ_WEIGHT + unread) * summed)

    return _joined(runs(), strip)
