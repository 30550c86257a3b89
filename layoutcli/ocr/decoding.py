"""From the reader's scores at each step along a line to the line's words."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean, median

import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.ocr.engine import OcrToken
from layoutcli.ocr.strips import INK, paper_gaps
from layoutcli.text.scripts import CJK

BLANK, SPACE = 0, -1  # in the alphabet
SCORE_UNIT = 1 / 4  # of a logit
CONTENDING = 24  # units under the best: a chance of 1 in 400
STRAY_WEIGHT = 3  # a letter that was left out has seldom had a chance of more than 0.1
WIDE_GAP = 0.8  # of the strip's height: so much paper parts two words, whatever was read
# A space that the reader thought of is there if the paper is nearly as wide as at the line's others.
HINTED, NEARLY = 0.02, 0.7
LIKELY = 0.2  # the chance that it needs in a line with no others
SURE_SPACE = 0.8  # one with less chance needs half the usual paper
WIDER = 2  # than the gaps between letters
NARROWEST_SPACE = 0.14  # of the strip's height
# Old books set these off by a thin space, which parts no words.
OPENING, CLOSING, THIN = '"“(', ";:!?", 0.95
IN_PARTS = re.compile('["“”%«»…]')  # characters that are two marks wide
MOST_LACKING = 1  # words in a line


def _widest_gaps(places: Array, starts: Array, ends: Array) -> Array:
    """Between each two characters, the width of the widest of these runs of paper."""
    widths = np.zeros(len(places) + 1)
    np.maximum.at(widths, places.searchsorted((starts + ends) / 2), ends - starts)
    return widths[1:-1]


def _cuts(spaces: Array, starts: Array, ends: Array, reach: float) -> Array:
    """In wide paper near each space: the reader places a character only to within its width."""
    if not len(starts):
        return spaces
    distances = np.maximum(starts - spaces[:, None], spaces[:, None] - ends).clip(0)
    best = (np.minimum(ends - starts, reach) - distances / 2).argmax(axis=1)
    is_near = distances[np.arange(len(spaces)), best] < reach
    return np.maximum.accumulate(np.where(is_near, (starts + ends)[best] / 2, spaces))


def _word_breaks(characters: Sequence[str], spaces: Array, is_read: Array, gaps: Array) -> Array:
    """For each two characters, from the chance of a space, whether one was read, and the paper."""
    usual = median(gaps[is_read].tolist()) if is_read.any() else 0.0
    between_letters = median(gaps.tolist() or [0.0])
    least = max(NEARLY * usual, NARROWEST_SPACE, WIDER * between_letters)
    breaks = is_read | ((spaces > (HINTED if usual else LIKELY)) & (gaps >= least))
    breaks &= (spaces > SURE_SPACE) | (gaps >= usual / 2)
    for at in np.flatnonzero(breaks & (gaps < THIN * usual)).tolist():
        is_opening = characters[at] in OPENING and (at == 0 or breaks[at - 1])
        breaks[at] = not (is_opening or characters[at + 1] in CLOSING)
    return np.asarray(breaks | (gaps > WIDE_GAP))


def _lack_letters(texts: Sequence[str], cuts: Sequence[float], inked: Array) -> list[bool]:
    """Which words have more marks than characters: the reader can take "lli" for "li", and be sure.

    Where that holds of many words, it is the type that is broken.
    """
    mark_starts, _ = paper_gaps(~inked)
    lack = [
        marks > len(text) + len(IN_PARTS.findall(text)) and not CJK.search(text)
        for text, marks in zip(texts, np.diff(mark_starts.searchsorted(cuts)).tolist(), strict=True)
    ]
    return lack if sum(lack) <= MOST_LACKING else [False] * len(lack)


def _chances(scores: Array) -> tuple[Array, Array]:
    """The few of 18,000 characters that have a chance at any step, and their chances at each."""
    best = scores.max(axis=1, keepdims=True)
    is_candidate = (scores > np.maximum(best, CONTENDING) - CONTENDING).any(axis=0)
    is_candidate[[BLANK, SPACE]] = True
    candidates = np.flatnonzero(is_candidate)
    odds = np.exp((scores[:, candidates].astype(np.float32) - best) * SCORE_UNIT)
    return candidates, odds / odds.sum(axis=1, keepdims=True)


def decoded(scores: Array, alphabet: Sequence[str], strip: Pixels) -> list[OcrToken]:
    """Each step names a character or none, and a character may last for several steps."""
    candidates, chances = _chances(scores)
    height, width = strip.shape
    codes, rows = chances.argmax(axis=1), np.arange(len(chances))
    is_space = codes == len(candidates) - 1
    steps = np.flatnonzero((codes != BLANK) & ~is_space & (np.diff(codes, prepend=BLANK) != 0))
    if not len(steps):
        return []
    peaks = np.maximum.reduceat(chances[rows, codes] * ((codes != BLANK) & ~is_space), steps)
    # A letter that was nearly read shows as a step whose chances go to neither of its neighbours.
    latest = (steps.searchsorted(rows, "right") - 1).clip(0)
    before, after = codes[steps][latest], codes[steps][(latest + 1).clip(0, len(steps) - 1)]
    explained = chances[:, BLANK] + chances[:, SPACE] + chances[rows, before]
    explained += chances[rows, after] * (after != before)
    weakest = np.minimum(peaks, np.minimum.reduceat(explained, [0, *steps[1:]]) ** STRAY_WEIGHT)

    characters = [alphabet[code] for code in candidates[codes[steps]].tolist()]
    places = (steps + 0.5) * width / len(codes)
    inked = strip.min(axis=0) < INK
    starts, ends = paper_gaps(inked)
    is_inner = (starts > 0) & (ends < width)
    gaps = starts[is_inner], ends[is_inner]
    spaces = np.maximum.reduceat(chances[:, SPACE], steps)[:-1]
    is_read = np.logical_or.reduceat(is_space, steps)[:-1]
    breaks = np.flatnonzero(
        _word_breaks(characters, spaces, is_read, _widest_gaps(places, *gaps) / height)
    )
    middles = (places[breaks] + places[breaks + 1]) / 2
    cuts = [0.0, *_cuts(middles, *gaps, reach=height / 2).tolist(), float(width)]
    sure, least, at = peaks.tolist(), weakest.tolist(), tuple(places.tolist())
    spans = [slice(*ends) for ends in pairwise([0, *(breaks + 1).tolist(), len(steps)])]
    texts = ["".join(characters[span]) for span in spans]
    return [
        OcrToken(
            text, left, right, fmean(sure[span]), 0.0 if is_short else min(least[span]), at[span]
        )
        for text, span, (left, right), is_short in zip(
            texts, spans, pairwise(cuts), _lack_letters(texts, cuts, inked), strict=True
        )
    ]
