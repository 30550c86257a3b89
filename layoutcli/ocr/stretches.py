"""Finds the stretches of a line that its reading does not account for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.ocr.engine import OcrToken, Reading
from layoutcli.ocr.legibility import legibility_of, share_read
from layoutcli.ocr.spotter import FOREIGN
from layoutcli.ocr.strips import INK, paper_gaps

# Lengths are in heights of the strip.
WORD_GAP = 0.18
MISPLACED = 0.2  # how far beside its ink the reader may place a character
REACH = 0.7  # from where the spotter sees a foreign word end, to the space after it
DOUBTED = 0.9  # confidence in a word's weakest character
WELL_READ_WEIGHT = 0.2  # of the spotter's evidence; where nothing was read it is 1 more
LEAST_CHANCE = 1e-6


@dataclass(frozen=True)
class Extent:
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


def _spaces(strip: Pixels) -> tuple[Array, Array]:
    """The starts and the ends of the paper between words, and at the line's ends."""
    height, width = strip.shape
    starts, ends = paper_gaps(strip.min(axis=0) < INK)
    is_wide = (ends - starts >= WORD_GAP * height) | (starts == 0) | (ends == width)
    return np.r_[0, starts[is_wide], width], np.r_[0, ends[is_wide], width]


def _tokens_in(reading: Reading, left: float, right: float) -> list[OcrToken]:
    def is_in(token: OcrToken) -> bool:
        if token.places:
            return any(left <= place <= right for place in token.places)
        return token.left < right and token.right > left

    return list(filter(is_in, reading))


def _joined(stretches: Iterable[Extent], strip: Pixels) -> list[Extent]:
    """From the left. Those with no ink between them are one."""
    joined: list[Extent] = []
    for each in sorted(stretches, key=lambda stretch: stretch.left):
        if joined and not (strip[:, joined[-1].right : each.left] < INK).any():
            last = joined.pop()
            each = Extent(last.left, max(last.right, each.right), last.evidence + each.evidence)
        joined.append(each)
    return joined


def passed_over(reading: Reading, strip: Pixels) -> list[Extent]:
    """The words of ink for which no character was given."""
    starts, ends = _spaces(strip)
    slack = MISPLACED * len(strip)
    unread = (
        Extent(left, right)
        for left, right in zip(ends[:-1].tolist(), starts[1:].tolist(), strict=True)
        if right - left > slack and not _tokens_in(reading, left - slack, right + slack)
    )
    return _joined(unread, strip)


def foreign_looking(reading: Reading, strip: Pixels, kinds: Floats) -> list[Extent]:
    """What the spotter takes for another script, unless the reader is sure of its letters."""
    height, (starts, ends) = len(strip), _spaces(strip)
    chances = kinds[FOREIGN].clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    odds = np.log(chances / (1 - chances))

    def at_space(column: int, edges: Array) -> int:
        nearest = int(edges[np.abs(edges - column).argmin()])
        return nearest if abs(nearest - column) < REACH * height else column

    def runs() -> Iterator[Extent]:
        for start, end in zip(*(each.tolist() for each in paper_gaps(odds < 0)), strict=True):
            left, right = at_space(start, ends), at_space(end, starts)
            own = _tokens_in(reading, left, right)
            if left < right and min((token.weakest for token in own), default=0) < DOUBTED:
                unread = 1 - share_read([legibility_of(own, strip[:, left:right])])
                summed = float(odds[start:end].sum()) / height
                yield Extent(left, right, (WELL_READ_WEIGHT + unread) * summed)

    return _joined(runs(), strip)
