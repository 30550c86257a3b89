"""Where words end: at a typed space, and at a gap that is wide for its line.

PDFium's guessed spaces rest on the fonts' true widths, so they count wherever the gaps allow them.
"""

import re
from itertools import pairwise

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.text.glyphs import (
    CJK,
    CLUSTERED,
    FAR,
    LINE_END_HYPHEN,
    RIGHT_TO_LEFT,
    SLANTED,
    SPACE,
    Glyphs,
    changes,
    either,
    starts_of,
    upright,
    usual,
)
from layoutcli.text.overprint import overprinted

# All in ems.
TYPED_SPACE = 0.04  # the least room that a space in the file must leave where the gap decides
NARROWEST = 0.065  # a gap between words; less is kerning
NARROWEST_ALONE = 0.1  # when it is the only one in its line
TOUCHING = 0.03
KERNED = -0.25  # the most by which the letters of a word overlap
LEVEL = 0.1  # between baselines
NEIGHBOURS = 3  # joints on each side, which show how widely letters are spaced
TIGHT = 0.2  # lines with wider word gaps are left to PDFium
OVERHANG = 0.04  # what an "f" takes from the gap after it
TRACKED = 0.07, 0.75  # the usual gap in a letter-spaced line
WORD_IN_TRACKED = 0.17  # beyond that gap
TRACKED_LETTERS, TYPED_TRACKED_LETTERS = 4, 6
SAME_SIZE = 0.3  # small capitals are of one size with their initials
CAPITALS, SMALL_LETTERS = (ord("A"), ord("Z")), (ord("a"), ord("z"))
SEPARATORS = frozenset("|•·–—&")
_VOWEL = re.compile("[aeiouy]|[^\0-\x7f]", re.IGNORECASE)


def _is_spelt(letters: str) -> bool:
    """Whether spaced letters may be a word. "A B C D" are choices, and "1 2 3 4" columns."""
    alphabet = all(ord(b[0]) - ord(a[0]) == 1 for a, b in pairwise(letters))
    varied = len(set(letters)) > 2 and sum(map(str.isalpha, letters)) > len(letters) / 2
    return varied and not alphabet and bool(_VOWEL.search(letters))


def _tracked_breaks(glyphs: Glyphs, start: int, gaps: Floats) -> Array | None:
    """The breaks of a letter-spaced stretch, or None if it is not one."""
    tracking, (least, most), end = usual(gaps), TRACKED, start + len(gaps)
    letters = "".join(text[0] for text in glyphs.text[start : end + 1])
    if not (least < tracking < most and _is_spelt(letters)):
        return None
    if (gaps < tracking / 3).mean() > 0.25:  # short words, with some letters that touch
        return None
    typed = changes(glyphs.typed_spaces[start : end + 1])
    is_typed_out = typed.mean() > 0.6
    if is_typed_out and len(letters) < TYPED_TRACKED_LETTERS:
        return None
    wide = gaps > tracking + WORD_IN_TRACKED
    is_separator = np.array([letter in SEPARATORS for letter in letters])
    wide |= is_separator[1:] | is_separator[:-1]
    return wide if is_typed_out else wide | typed


def _overhung(glyphs: Glyphs, rows: slice = slice(None)) -> Array:
    """For each joint of these rows, whether ink reaches into its gap, and makes it seem narrower."""
    left, _, right, _ = upright(glyphs.ink[rows], glyphs.turn[rows]).T
    reaches_on, reaches_back = right >= glyphs.right[rows] - 1e-3, left <= glyphs.left[rows] + 1e-3
    return np.asarray(reaches_on[:-1] | reaches_back[1:])


def _tight_breaks(glyphs: Glyphs, start: int, gaps: Floats) -> Array | None:
    """The breaks of a stretch whose words are closer than ordinary, or None if it is not one."""
    rows = slice(start, start + len(gaps) + 1)
    overhung = _overhung(glyphs, rows)
    gaps = gaps - usual(gaps)
    wide = gaps[gaps > NARROWEST]
    if not len(wide) or usual(wide) > TIGHT or (len(wide) == 1 and wide[0] < NARROWEST_ALONE):
        return None
    begins_word = np.array([text[0].isalnum() or text in "(“‘[" for text in glyphs.text[rows]])
    if begins_word.mean() < 0.75:  # mathematics
        return None
    room = gaps + OVERHANG * (overhung & (gaps > OVERHANG / 4))
    return np.asarray((room > max(NARROWEST, usual(wide) / 2)) & begins_word[1:])


def _by_own_spacing(glyphs: Glyphs, gaps: Floats, ends: Array, breaks: Array) -> None:
    """Corrects `breaks` in each stretch of one font that is letter-spaced or tightly set."""
    ends = ends | changes(glyphs.font)
    ends |= np.abs(np.diff(glyphs.size)) > SAME_SIZE * glyphs.joint_sizes()
    starts = starts_of(ends)
    joints, stretch, inside = np.diff(starts, append=len(glyphs)) - 1, ends.cumsum(), ~ends

    def count(flags: Array) -> Array:
        return np.bincount(stretch[flags], minlength=len(starts))

    is_open = (gaps > NARROWEST) & inside
    open_joints, broken = count(is_open), count(breaks & inside)
    loose = (open_joints > joints / 2) & (broken > 0) & (joints >= TRACKED_LETTERS - 1)
    tight = (count(is_open & ~breaks) > 0) & (joints >= TRACKED_LETTERS)
    tight &= count(is_open & (gaps < TIGHT)) >= open_joints / 2
    for at in (loose | tight).nonzero()[0].tolist():
        start, end = starts[at], starts[at] + joints[at]
        if loose[at]:
            found = _tracked_breaks(glyphs, start, gaps[start:end])
        elif glyphs.typed_spaces[start] != glyphs.typed_spaces[end]:
            continue
        elif (found := _tight_breaks(glyphs, start, gaps[start:end])) is not None:
            found |= breaks[start:end]
        if found is not None:
            breaks[start:end] = found


def _false_guesses(glyphs: Glyphs, gaps: Floats) -> Array:
    """The joints at which PDFium has guessed a space or a line break that the page does not show."""
    is_level = np.abs(np.diff(glyphs.baseline)) < LEVEL * glyphs.joint_sizes()
    in_word = changes(glyphs.line_breaks) & (gaps > KERNED) & (gaps < NARROWEST_ALONE)
    in_word |= (np.abs(gaps) < TOUCHING) & ~_overhung(glyphs)
    return np.asarray(in_word & is_level & ~changes(glyphs.typed_spaces))


def _missed_spaces(gaps: Floats, is_unbroken: Array) -> list[int]:
    """Those of these joints that are a space wider than the letters around them are spaced."""

    def tracking(joint: int) -> float:
        return max(0, usual(gaps[max(0, joint - NEIGHBOURS) : joint + NEIGHBOURS + 1]))

    wide = np.flatnonzero(is_unbroken & (gaps > SPACE)).tolist()
    return [joint for joint in wide if gaps[joint] > SPACE + 2 * tracking(joint)]


def _ends(glyphs: Glyphs, gaps: Floats, slanted: Array) -> Array:
    """The joints that no word can cross, however its line is spaced."""
    back = (glyphs.left[:-1] - glyphs.right[1:]) / glyphs.joint_sizes()
    ends = glyphs.line_ends() | (np.maximum(gaps, back) > FAR) | overprinted(glyphs)
    if slanted.any():  # their boxes overlap, and tell nothing
        leap = np.abs(np.diff(glyphs.ink, axis=0)).max(axis=1) > 2 * glyphs.joint_sizes()
        ends = np.where(slanted, leap | (np.abs(np.diff(glyphs.slant)) > 2 * SLANTED), ends)
    if glyphs.has(RIGHT_TO_LEFT):
        # A prefix may lean on a Latin word, but what follows one is another word.
        is_latin = glyphs.within(*CAPITALS) | glyphs.within(*SMALL_LETTERS)
        ends |= (glyphs.writing == RIGHT_TO_LEFT)[:-1] & is_latin[1:]
    return np.asarray(ends | (glyphs.code[:-1] == LINE_END_HYPHEN))


def word_breaks(glyphs: Glyphs) -> tuple[Array, Floats]:
    """For each joint, whether a word ends there, and its gap in ems."""
    gaps, slanted = glyphs.gaps(), either(np.abs(glyphs.slant) > SLANTED)
    ends, is_typed = _ends(glyphs, gaps, slanted), changes(glyphs.typed_spaces)
    spaces, skip = np.abs(np.diff(glyphs.spaces)), np.abs(np.diff(glyphs.index))
    breaks = (spaces > 0) & (slanted | ~_false_guesses(glyphs, gaps))

    # PDFium guessed for other neighbours where characters were joined, dropped or reordered,
    # and it measures from the wrong glyph in a cluster.
    clustered = glyphs.writing == CLUSTERED
    by_gap = (skip - spaces > 1) | (clustered[1:] & clustered[:-1])
    if glyphs.has(RIGHT_TO_LEFT):
        is_backward = glyphs.writing == RIGHT_TO_LEFT
        by_gap |= glyphs.in_right_to_left_line()[1:]
        # An Arabic letter may reach across the whole of a space.
        is_spaced = is_backward[1:] & is_backward[:-1] & (skip == 2) & is_typed
        by_gap &= ~is_spaced
    by_gap &= ~slanted
    breaks[by_gap] = ((gaps > SPACE) | (is_typed & (gaps > TYPED_SPACE)))[by_gap]

    unspaced = either((glyphs.writing == CJK) | clustered | glyphs.is_stand_in)
    breaks[_missed_spaces(gaps, ~(breaks | ends | slanted | unspaced))] = True
    # /ActualText also stands in for small capitals, which may well be letter-spaced.
    is_latin = glyphs.within(*CAPITALS) | glyphs.within(*SMALL_LETTERS)
    unspaced &= either(~is_latin)
    _by_own_spacing(glyphs, gaps, ends | slanted | unspaced, breaks)
    return breaks | ends, gaps
