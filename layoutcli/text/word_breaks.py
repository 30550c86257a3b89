"""Where words end. PDFium's guesses hold for ordinary type; other lines are judged by their own gaps."""

import re
from itertools import pairwise

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.pages.objects import TEXT, PageObjects
from layoutcli.text.glyphs import (
    CJK,
    CLUSTERED,
    LINE_END_HYPHEN,
    RIGHT_TO_LEFT,
    Glyphs,
    changes,
    either,
    padded,
    starts_of,
    steps,
    upright,
    usual,
)
from layoutcli.text.overprint import SLANTED
from layoutcli.text.spaces import Spaces

# All in ems.
FAR = 0.95  # never inside a word
SPACE = 0.17  # where PDFium's guesses are of no use
TYPED_SPACE = 0.04  # the least room that a space in the file must leave there
NARROWEST = 0.065  # a gap between words; less is kerning
NARROWEST_ALONE = 0.1  # when it is the only one in its line
TIGHT = 0.2  # lines with wider word gaps are left to PDFium
OVERHANG = 0.04  # what an "f" takes from the gap after it
TRACKED = 0.07, 0.75  # the usual gap in a letter-spaced line
WORD_IN_TRACKED = 0.17  # beyond that gap
TRACKED_LETTERS, TYPED_TRACKED_LETTERS = 4, 6
SAME_SIZE = 0.3  # small capitals are of one size with their initials
CAPITALS, SMALL_LETTERS = (ord("A"), ord("Z")), (ord("a"), ord("z"))
SEPARATORS = frozenset("|•·–—&")
_VOWEL = re.compile("[aeiouy]|[^\0-\x7f]", re.IGNORECASE)


def widen_clusters(glyphs: Glyphs, objects: PageObjects) -> None:
    """/ActualText is placed on a cluster's first object. The others have no characters at all."""
    if not glyphs.is_stand_in.any():
        return
    silent = np.zeros(len(objects.kinds) + 1, bool)
    silent[objects.rows_of(TEXT)] = True
    silent[glyphs.row] = False
    is_last = padded(changes(glyphs.row), True)
    for at in np.flatnonzero(glyphs.is_stand_in & is_last & silent[glyphs.row + 1]).tolist():
        row, size = glyphs.row[at] + 1, glyphs.size[at]
        while silent[row]:
            box = objects.boxes[row]
            left, top, right, bottom = upright(box[None], glyphs.turn[at, None])[0]
            is_level = top - size < glyphs.baseline[at] < bottom + size
            if not (
                is_level and right > left and -2 * size < left - glyphs.right[at] < SPACE * size
            ):
                break
            glyphs.right[at] = max(glyphs.right[at], right)
            ink = glyphs.ink[at]
            ink[:2], ink[2:] = np.minimum(ink[:2], box[:2]), np.maximum(ink[2:], box[2:])
            row += 1


def _is_spelt(letters: str) -> bool:
    """Not so "A B C D", which are choices or columns, nor "1 2 3 4"."""
    alphabet = all(ord(b[0]) - ord(a[0]) == 1 for a, b in pairwise(letters))
    varied = len(set(letters)) > 2 and sum(map(str.isalpha, letters)) > len(letters) / 2
    return varied and not alphabet and bool(_VOWEL.search(letters))


def _tracked_breaks(glyphs: Glyphs, start: int, gaps: Floats, spaces: Spaces) -> Array | None:
    tracking, (least, most), end = usual(gaps), TRACKED, start + len(gaps)
    letters = "".join(text[0] for text in glyphs.text[start : end + 1])
    if not (least < tracking < most and _is_spelt(letters)):
        return None
    if (gaps < tracking / 3).mean() > 0.25:  # short words, with some letters that touch
        return None
    typed = spaces.typed_at(np.arange(start, end), glyphs.index) > 0
    is_typed_out = typed.mean() > 0.6
    if is_typed_out and len(letters) < TYPED_TRACKED_LETTERS:
        return None
    wide = gaps > tracking + WORD_IN_TRACKED
    is_separator = np.array([letter in SEPARATORS for letter in letters])
    wide |= is_separator[1:] | is_separator[:-1]
    return wide if is_typed_out else wide | typed


def _tight_breaks(glyphs: Glyphs, start: int, gaps: Floats) -> Array | None:
    rows = slice(start, start + len(gaps) + 1)
    left, _, right, _ = upright(glyphs.ink[rows], glyphs.turn[rows]).T
    overhung = (right >= glyphs.right[rows] - 1e-3)[:-1] | (left <= glyphs.left[rows] + 1e-3)[1:]
    gaps = gaps - usual(gaps)
    wide = gaps[gaps > NARROWEST]
    if not len(wide) or usual(wide) > TIGHT or (len(wide) == 1 and wide[0] < NARROWEST_ALONE):
        return None
    begins_word = np.array([text[0].isalnum() or text in "(“‘[" for text in glyphs.text[rows]])
    if begins_word.mean() < 0.75:  # mathematics
        return None
    room = gaps + OVERHANG * (overhung & (gaps > OVERHANG / 4))
    return np.asarray((room > max(NARROWEST, usual(wide) / 2)) & begins_word[1:])


def _by_own_spacing(
    glyphs: Glyphs, gaps: Floats, ends: Array, spaces: Spaces, breaks: Array
) -> None:
    """Corrects `breaks` in each stretch of one font that is letter-spaced or tightly set."""
    ends = ends | changes(glyphs.font)
    ends |= np.abs(steps(glyphs.size)) > SAME_SIZE * glyphs.joint_sizes()
    starts = starts_of(ends)
    joints, stretch, inside = steps(padded(starts, len(glyphs))) - 1, ends.cumsum(), ~ends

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
            found = _tracked_breaks(glyphs, start, gaps[start:end], spaces)
        elif spaces.typed_between(glyphs.index[start], glyphs.index[end]):
            continue
        elif (found := _tight_breaks(glyphs, start, gaps[start:end])) is not None:
            found |= breaks[start:end]
        if found is not None:
            breaks[start:end] = found


def word_breaks(glyphs: Glyphs, spaces: Spaces) -> tuple[Array, Floats]:
    """For each joint, whether a word ends there, and its gap in ems."""
    size = glyphs.joint_sizes()
    gaps = (glyphs.left[1:] - glyphs.right[:-1]) / size
    back = (glyphs.left[:-1] - glyphs.right[1:]) / size
    spaces_at, skip = np.abs(steps(glyphs.spaces)), np.abs(steps(glyphs.index))
    slanted = either(np.abs(glyphs.slant) > SLANTED)  # their boxes overlap, and tell nothing
    ends = glyphs.line_ends() | (np.maximum(gaps, back) > FAR)
    if slanted.any():
        leap = np.abs(steps(glyphs.ink)).max(axis=1) > 2 * size
        ends = np.where(slanted, leap | (np.abs(steps(glyphs.slant)) > 2 * SLANTED), ends)
    ends |= glyphs.code[:-1] == LINE_END_HYPHEN

    # PDFium guessed for other neighbours where characters were joined, dropped or reordered,
    # and it measures from the wrong glyph in a cluster.
    clustered = glyphs.writing == CLUSTERED
    by_gap = (skip - spaces_at > 1) | (clustered[1:] & clustered[:-1])
    if glyphs.has(RIGHT_TO_LEFT):
        is_backward = glyphs.writing == RIGHT_TO_LEFT
        by_gap |= glyphs.in_right_to_left_line()[1:]
        # An Arabic letter may reach across the whole of a space.
        spaced = (is_backward[1:] & is_backward[:-1] & (skip == 2)).nonzero()[0]
        by_gap[spaced] &= spaces.typed_at(spaced, glyphs.index) == 0
        # A prefix may lean on a Latin word, but what follows one is another word.
        ends |= is_backward[:-1] & (glyphs.within(*CAPITALS) | glyphs.within(*SMALL_LETTERS))[1:]
    breaks = spaces_at > 0
    if len(judged := (by_gap & ~slanted).nonzero()[0]):
        narrow = judged[breaks[judged] & (gaps[judged] > TYPED_SPACE)]
        breaks[judged] = gaps[judged] > SPACE
        breaks[narrow] |= spaces.typed_at(narrow, glyphs.index) > 0
    unspaced = (glyphs.writing == CJK) | clustered | glyphs.is_stand_in
    _by_own_spacing(glyphs, gaps, ends | slanted | either(unspaced), spaces, breaks)
    return breaks | ends, gaps
