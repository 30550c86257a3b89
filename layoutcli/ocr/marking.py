"""Puts a mark in a line's reading for each word that it leaves out or makes up."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np

from layoutcli.arrays import Floats, Pixels
from layoutcli.ocr.engine import OcrEngine, OcrToken, Reading
from layoutcli.ocr.legibility import is_legible
from layoutcli.ocr.overlooked import OFF_CENTRE, dash_of
from layoutcli.ocr.spotter import NO_WRITING, kinds_of_ink
from layoutcli.ocr.stretches import (
    WORD_GAP,
    LinePart,
    foreign_looking,
    inked,
    passed_over,
    smudged,
    tokens_in,
)
from layoutcli.ocr.strips import FAINT_INK, PAPER, paper_gaps

# Evidence of another script. One word must be plain, and then less will do for the page's others.
# On a page without one, a word that is suspect is called illegible.
PLAIN, SUSPECT, LIKELY = 6.0, 1.8, 0.5
SYMBOL = 0.9  # heights: ink that is no wider, and cannot be read, is a bullet or an ornament
MOSTLY = 0.5  # of a line
BULLETS = tuple("•●■▪·-–")
LARGE = 1.6  # times the usual line: a signature or a logo, which can look like any script
NUMBER_OR_LONG = re.compile(r"\d\d|\w{6}")
# Confidence in a word's weakest character.
DOUBTED, READ, GUESSED = 0.9, 0.6, 0.4
OTHER_SCRIPT = re.compile("[\u0386-\u1dff\uac00-\ud7af]{3}")
# Letters of Vietnamese. Croatian has the barred d, and French the circumflexes; none has both.
VIETNAMESE, NOT_CROATIAN = re.compile("[đươ]"), re.compile("[ươâêô]")
VIETNAMESE_WORDS = 3  # different ones with each kind, at least
VIETNAMESE_PAGE = 0.03  # the share of the words that have the first kind


@dataclass(frozen=True)
class _Doubted:
    """A line that the spotter has looked at."""

    engine: OcrEngine
    strip: Pixels
    kinds: Floats

    def has_writing(self, stretch: LinePart) -> bool:
        """Words that are blurred into blots look like none to the spotter."""
        part = self.strip[:, stretch.columns]
        starts, ends = paper_gaps(~smudged(part))
        chances = self.kinds[NO_WRITING, stretch.columns][inked(part)]
        return bool((ends - starts > len(part)).any() or (len(chances) and chances.mean() < 0.5))

    def mark_if_a_word(self, stretch: LinePart) -> Reading:
        is_word = stretch.width > SYMBOL * len(self.strip) and self.has_writing(stretch)
        return [OcrToken.mark(stretch.left, stretch.right)] if is_word else []

    def read_alone(self, parts: Sequence[LinePart]) -> list[Reading]:
        margin = math.ceil(WORD_GAP * len(self.strip))
        strips = [
            np.pad(self.strip[:, part.columns], ((0, 0), (margin, margin)), constant_values=PAPER)
            for part in parts
        ]
        return [
            [token.moved(part.left - margin).within(part.left, part.right) for token in reading]
            for part, reading in zip(parts, self.engine.read_lines(strips), strict=True)
        ]


def _around(
    line: _Doubted, reading: Reading, stretches: Sequence[LinePart], are_foreign: bool
) -> Reading:
    """Their marks, and the rest of the line."""
    width = line.strip.shape[1]
    edges = [0, *(edge for each in stretches for edge in (each.left, each.right)), width]
    between = [LinePart(*ends) for ends in list(pairwise(edges))[::2]]
    parts = [part for part in between if inked(line.strip[:, part.columns]).any()]
    tokens = [OcrToken.mark(each.left, each.right, are_foreign) for each in stretches]
    if line.engine.reads_other_scripts and reading:
        marked = [
            token for each in stretches for token in tokens_in(reading, each.left, each.right)
        ]
        tokens += [token for token in reading if token not in marked]
    else:  # the built-in reader stumbles for a while after such a word
        for part, alone in zip(parts, line.read_alone(parts), strict=True):
            tokens += alone if is_legible(alone) else line.mark_if_a_word(part)
    if are_foreign and sum(each.width for each in stretches) > MOSTLY * width:
        return [token if _is_beyond_doubt(token) else token.as_foreign() for token in tokens]
    return tokens


def _is_beyond_doubt(token: OcrToken) -> bool:
    """Among foreign words, a short one is far more likely one of them that looks Latin."""
    is_telling = token.weakest >= DOUBTED and NUMBER_OR_LONG.search(token.text)
    return bool(is_telling) or token.text in BULLETS


def _made_good(line: _Doubted, stretch: LinePart, alone: Reading) -> Reading:
    """What stands in a stretch that was passed over, given how it reads by itself."""
    height = len(line.strip)
    rows = np.flatnonzero((line.strip[:, stretch.columns] < FAINT_INK).any(axis=1))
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


def _marked(line: _Doubted, reading: Reading, looks: Sequence[LinePart], is_mixed: bool) -> Reading:
    """`looks`: what looks foreign in it. `is_mixed`: its page has a word that plainly is."""
    whole = LinePart(0, line.strip.shape[1])
    if suspects := [each for each in looks if each.evidence >= (LIKELY if is_mixed else SUSPECT)]:
        reading = _around(line, reading, suspects, is_mixed)
    elif not is_legible(reading):
        return [OcrToken.mark(whole.left, whole.right)] if line.has_writing(whole) else []
    return _with_passed_over(line, reading)


def in_order(reading: Reading) -> Reading:
    """From the left, with one mark for several in a row."""
    tokens: list[OcrToken] = []
    for token in sorted(reading, key=lambda token: token.left):
        if token.is_mark and tokens and tokens[-1].is_mark:
            last = tokens.pop()
            token = OcrToken.mark(last.left, token.right, last.is_foreign or token.is_foreign)
        tokens.append(token)
    return tokens


def _without_vietnamese(readings: Sequence[Reading]) -> list[Reading]:
    """The built-in reader drops most of its vowels, and is sure of what is left."""
    texts = [token.text for reading in readings for token in reading]
    telling = [list(filter(letters.search, texts)) for letters in (VIETNAMESE, NOT_CROATIAN)]
    if any(len(set(words)) < VIETNAMESE_WORDS for words in telling):
        return list(readings)
    is_all = len(telling[0]) > VIETNAMESE_PAGE * len(texts)

    def checked(reading: Reading) -> Reading:
        is_own = is_all or any(VIETNAMESE.search(token.text) for token in reading)
        return [
            token.as_foreign()
            if is_own and any(map(str.isalpha, token.text)) and (is_all or not token.text.isascii())
            else token
            for token in reading
        ]

    return list(map(checked, readings))


def _has_read_other_script(readings: Sequence[Reading]) -> bool:
    """Then the spotter's verdict means little: it cannot tell that script from a third."""
    tokens = (token for reading in readings for token in reading)
    return any(token.confidence >= READ and OTHER_SCRIPT.search(token.text) for token in tokens)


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
    is_polyglot = engine.reads_other_scripts and _has_read_other_script(readings)
    sure = GUESSED if is_polyglot else DOUBTED
    looks = {
        index: foreign_looking(readings[index], line.strip, line.kinds, sure)
        for index, line in doubted.items()
    }
    usual = median([len(strip) for strip in strips] or [0])
    is_mixed = any(
        each.evidence >= PLAIN
        for index, own in looks.items()
        if len(strips[index]) < LARGE * usual and not (is_polyglot and readings[index])
        for each in own
    )
    marked = list(readings)
    for index, line in doubted.items():
        marked[index] = _marked(line, readings[index], looks[index], is_mixed)
    if not engine.reads_other_scripts:
        marked = _without_vietnamese(marked)
    return list(map(in_order, marked))
