"""Gives each accent, vowel sign and tone mark to the letter that it stands over or under."""

import unicodedata

import numpy as np

from layoutcli.arrays import Array
from layoutcli.text.glyphs import Glyphs

# TeX and typewriters draw an accent as a character of its own. These are the combining forms.
ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛ˋˊˉ",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
        "\u0300\u0301\u0304",
        strict=True,
    )
)
LAST_MARK = 0xFFFF
MAY_BE_MARK = np.array([chr(code) in ACCENTS for code in range(128)] + [True])  # by code
ACCENTED = ord("À")  # the least code of a letter that has marks
DOTLESS = {"ı": "i", "ȷ": "j"}
NEARBY = np.array([-1, 1, -2, 2, -3, 3, -4, 4])  # where to look for the letter, likeliest first
SAME_LINE = 0.6  # ems between the baselines of a mark and its letter
BEYOND = 0.25  # ems by which a combining mark may miss its letter
MOST_STRAYS = 200  # marks whose letters are looked for on the whole page


def _is_mark(letter: str) -> bool:
    return letter in ACCENTS or unicodedata.category(letter) == "Mn"


def _misses(glyphs: Glyphs, marks: Array, letters: Array, is_letter: Array) -> Array:
    """[marks, letters]: by how many ems the mark's middle lies beside the letter. Negative: over it."""
    left, _, right, _ = glyphs.upright_ink()[marks].T
    middle, size = ((left + right) / 2)[:, None], glyphs.size[letters]
    beside = np.maximum(glyphs.left[letters] - middle, middle - glyphs.right[letters]) / size
    level = np.abs(glyphs.baseline[letters] - glyphs.baseline[marks, None]) < SAME_LINE * size
    return np.where(level & is_letter[letters], beside, np.inf)


def _letters_under(glyphs: Glyphs, marks: Array, is_letter: Array) -> Array:
    """For each mark, the row of its letter, or -1."""
    each = np.arange(len(marks))
    near = (marks[:, None] + NEARBY).clip(0, len(glyphs) - 1)
    misses = _misses(glyphs, marks, near, is_letter)
    best = misses.clip(min=0).argmin(axis=1)
    letters, miss = near[each, best], misses[each, best]
    strays = np.flatnonzero(miss > 0)[:MOST_STRAYS]  # perhaps drawn in a later pass
    if len(strays):
        misses = _misses(glyphs, marks[strays], np.arange(len(glyphs)), is_letter)
        letters[strays], miss[strays] = misses.argmin(axis=1), misses.min(axis=1)
    is_spacing = np.array([text in ACCENTS for text in glyphs.text[marks]])
    # An accent beside a letter is an apostrophe or a quotation mark.
    return np.where(miss < np.where(is_spacing, -0.02, BEYOND), letters, -1)


def with_accents_joined(glyphs: Glyphs, read: Glyphs) -> Glyphs:
    """Without the marks, whose letters now hold them. `read` learns each mark's `bearer`."""
    codes = glyphs.code
    unusual = set(codes[MAY_BE_MARK.take(codes, mode="clip")].tolist())
    kinds = [code for code in unusual if code < LAST_MARK and _is_mark(chr(code))]
    if not kinds:
        return glyphs
    is_mark = np.isin(codes, kinds, kind="table")  # its other method imports masked arrays
    # A character that shares its glyph with another is already in its place.
    shared = (glyphs.ink[1:] == glyphs.ink[:-1]).all(axis=1)
    placed = glyphs.is_stand_in | np.append(shared, False) | np.append(False, shared)
    marks = np.flatnonzero(is_mark & ~placed)
    if not len(marks):
        return glyphs
    marks = marks[np.argsort(glyphs.row[marks], kind="stable")]  # as drawn: PDFium sorts by place
    present = map(chr, set(codes[codes < LAST_MARK].tolist()))
    bearers = [ord(c) for c in present if c.isalpha() or unicodedata.category(c) in ("Mc", "Sm")]
    is_letter = np.isin(codes, np.array(bearers, int), kind="table") & ~is_mark
    is_letter[:-1] &= ~shared  # the last of a ligature's letters stands for them all
    is_letter[1:] |= shared
    letters = _letters_under(glyphs, marks, is_letter)
    marks, letters = marks[letters >= 0], letters[letters >= 0]
    for mark, letter in zip(glyphs.text[marks], letters.tolist(), strict=True):
        glyphs.text[letter] = DOTLESS.get(glyphs.text[letter], glyphs.text[letter])
        glyphs.text[letter] += ACCENTS.get(mark, mark)
        glyphs.code[letter] = max(glyphs.code[letter], ACCENTED)
    read.bearer[read.index.searchsorted(glyphs.index[marks])] = glyphs.index[letters]
    keep = np.ones(len(glyphs), bool)
    keep[marks] = False
    alone = ~np.append(False, shared)[letters]  # a ligature is known by its letters' one box
    np.minimum.at(glyphs.ink[:, :2], letters[alone], glyphs.ink[marks[alone], :2])
    np.maximum.at(glyphs.ink[:, 2:], letters[alone], glyphs.ink[marks[alone], 2:])
    return glyphs.take(keep)
