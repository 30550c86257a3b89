"""Puts a mark in a line's reading for each word that it leaves out or makes up."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.ocr.engine import OcrEngine, OcrToken, Reading
from layoutcli.ocr.legibility import is_legible
from layoutcli.ocr.overlooked import OFF_CENTRE, dash_of
from layoutcli.ocr.spotter import NO_WRITING, kinds_of_ink
from layoutcli.ocr.stretches import DOUBTED, WORD_GAP, Extent, foreign_looking, passed_over
from layoutcli.ocr.strips import INK, PAPER

# Evidence of another script. One word must be plain, and then less will do for the page's others.
# On a page without one, a word that is suspect is called illegible.
PLAIN, SUSPECT, LIKELY = 4.0, 1.5, 0.25
SYMBOL = 0.9  # heights: ink that is no wider, and cannot be read, is a bullet or an ornament
LATIN, FEWEST_LETTERS = re.compile("[a-zA-Z0-9]"), 4  # different ones: a row of ornaments has few
MOSTLY = 0.5  # of a line
NUMBER_OR_LONG = re.compile(r"\d\d|\w{6}")
VIETNAMESE = re.compile("[đươ]"), re.compile("[âêô]")  # no other language has both kinds
VIETNAMESE_WORDS = 0.01  # the share that has each, at least
SURE, GUESSED = 0.98, 0.5  # confidence in a word's weakest character


@dataclass(frozen=True)
class _Doubted:
    """A line that the spotter has looked at."""

    engine: OcrEngine
    strip: Pixels
    kinds: Floats

    def inked(self, stretch: Extent) -> Array:
        return np.asarray(self.strip[:, stretch.columns] < INK)

    def has_writing(self, stretch: Extent) -> bool:
        chances = self.kinds[NO_WRITING, stretch.columns][self.inked(stretch).any(axis=0)]
        return bool(len(chances) and chances.mean() < 0.5)

    def mark_if_a_word(self, stretch: Extent) -> Reading:
        is_word = stretch.width > SYMBOL * len(self.strip) and self.has_writing(stretch)
        return [OcrToken.mark(stretch.left, stretch.right)] if is_word else []

    def read_alone(self, parts: Sequence[Extent]) -> list[Reading]:
        margin = math.ceil(WORD_GAP * len(self.strip))
        strips = [
            np.pad(self.strip[:, part.columns], ((0, 0), (margin, margin)), constant_values=PAPER)
            for part in parts
        ]
        return [
            [token.moved(part.left - margin).within(part.left, part.right) for token in reading]
            for part, reading in zip(parts, self.engine.read_lines(strips), strict=True)
        ]


def _around(line: _Doubted, stretches: Sequence[Extent], are_foreign: bool) -> Reading:
    """Their marks, and the rest of the line read again: the reader stumbles after such a word."""
    width = line.strip.shape[1]
    edges = [0, *(edge for each in stretches for edge in (each.left, each.right)), width]
    between = [Extent(*ends) for ends in list(pairwise(edges))[::2]]
    parts = [part for part in between if line.inked(part).any()]
    tokens = [OcrToken.mark(each.left, each.right, are_foreign) for each in stretches]
    for part, reading in zip(parts, line.read_alone(parts), strict=True):
        tokens += reading if is_legible(reading) else line.mark_if_a_word(part)
    if are_foreign and sum(each.width for each in stretches) > MOSTLY * width:
        return [token if _is_beyond_doubt(token) else token.as_foreign() for token in tokens]
    return tokens


def _is_beyond_doubt(token: OcrToken) -> bool:
    """Among foreign words, a short one is far more likely one of them that looks Latin."""
    return token.weakest >= DOUBTED and bool(NUMBER_OR_LONG.search(token.text))


def _made_good(line: _Doubted, stretch: Extent, alone: Reading) -> Reading:
    """What stands in a stretch that was passed over, given how it reads by itself."""
    height = len(line.strip)
    rows = np.flatnonzero(line.inked(stretch).any(axis=1))
    dash = dash_of(stretch.width / height, (rows[-1] - rows[0] + 1) / height)
    if dash and abs(rows.mean() / height - 0.5) < OFF_CENTRE:
        return [OcrToken(dash, stretch.left, stretch.right, 1.0, 1.0)]
    if alone and all(token.weakest >= DOUBTED and token.text[0].isalnum() for token in alone):
        return alone
    return line.mark_if_a_word(stretch)


def _with_passed_over(line: _Doubted, reading: Reading) -> Reading:
    stretches = passed_over(reading, line.strip)
    for stretch, alone in zip(stretches, line.read_alone(stretches), strict=True):
        if new := _made_good(line, stretch, alone):
            reading = [*(token.beside(stretch.left, stretch.right) for token in reading), *new]
    return reading


def _marked(line: _Doubted, reading: Reading, looks: Sequence[Extent], is_mixed: bool) -> Reading:
    """`looks`: what looks foreign in it. `is_mixed`: its page has a word that plainly is."""
    whole = Extent(0, line.strip.shape[1])
    if suspects := [each for each in looks if each.evidence >= (LIKELY if is_mixed else SUSPECT)]:
        reading = _around(line, suspects, is_mixed)
    elif not is_legible(reading):
        # Badly blurred words look like specks to the spotter, and like letters to the reader.
        letters = {letter for token in reading for letter in LATIN.findall(token.text)}
        is_writing = len(letters) >= FEWEST_LETTERS or line.has_writing(whole)
        return [OcrToken.mark(whole.left, whole.right)] if is_writing else []
    return _with_passed_over(line, reading)


def _in_order(reading: Reading) -> Reading:
    """From the left, with one mark for several in a row."""
    tokens: list[OcrToken] = []
    for token in sorted(reading, key=lambda token: token.left):
        if token.is_mark and tokens and tokens[-1].is_mark:
            last = tokens.pop()
            token = OcrToken.mark(last.left, token.right, last.is_foreign or token.is_foreign)
        tokens.append(token)
    return tokens


def _without_vietnamese(readings: Sequence[Reading]) -> list[Reading]:
    """The built-in reader lacks most of its vowels, and gives others, which make other words."""
    texts = [token.text for reading in readings for token in reading]
    counts = (sum(bool(letters.search(text)) for text in texts) for letters in VIETNAMESE)
    if min(counts) <= VIETNAMESE_WORDS * len(texts):
        return list(readings)

    def checked(reading: Reading) -> Reading:
        least = GUESSED if all(token.text.isascii() for token in reading) else SURE
        return [
            token.as_foreign() if token.weakest < least and not token.text[0].isdigit() else token
            for token in reading
        ]

    return list(map(checked, readings))


def _is_in_doubt(reading: Reading, strip: Pixels) -> bool:
    is_sure = reading and all(token.weakest >= DOUBTED for token in reading)
    return not is_sure or bool(passed_over(reading, strip))


def with_marks(
    engine: OcrEngine, readings: Sequence[Reading], strips: Sequence[Pixels]
) -> list[Reading]:
    """The readings of a page's lines, with a mark for all writing that they do not give."""
    doubted = {
        index: _Doubted(engine, strip, kinds_of_ink(strip))
        for index, (reading, strip) in enumerate(zip(readings, strips, strict=True))
        if _is_in_doubt(reading, strip)
    }
    looks = {
        index: foreign_looking(readings[index], line.strip, line.kinds)
        for index, line in doubted.items()
        if not engine.reads_other_scripts
    }
    is_mixed = any(each.evidence >= PLAIN for own in looks.values() for each in own)
    marked = list(readings)
    for index, line in doubted.items():
        marked[index] = _marked(line, readings[index], looks.get(index, ()), is_mixed)
    if not engine.reads_other_scripts:
        marked = _without_vietnamese(marked)
    return list(map(_in_order, marked))
