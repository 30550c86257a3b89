"""Vertical writing: upright characters that follow one another down the page.

Such a column is read like a line that is turned a quarter clockwise: downwards, with the next one
on its left. So it is given that direction, and all that follows treats it as any other line.
"""

import numpy as np

from layoutcli.text.glyphs import CJK, Glyphs, groups_of, starts_of, upright, usual

STEP = 0.4, 1.45  # ems from one character's middle down to the next one's
ASTRAY = 0.45  # ems sideways
PUNCTUATION_ASTRAY = 0.9  # a full stop sits in a corner of its square
PUNCTUATION = (0x3001, 0x3002), (0x3008, 0x3011), (0xFF0C, 0xFF0E), (0xFE10, 0xFE48)
SHORTEST = 3  # characters, unless the page is written so
MIDDLE = 0.275  # ems from the baseline up to the middle of a line


def stand_columns(glyphs: Glyphs) -> None:
    """Turns the glyphs of each vertical column, so that it reads as a line."""
    if not glyphs.has(CJK):
        return
    is_stop = np.any([glyphs.within(*marks) for marks in PUNCTUATION], axis=0)
    is_cjk, is_digit = (glyphs.writing == CJK) | is_stop, glyphs.within(ord("0"), ord("9"))
    left, top, right, bottom = glyphs.upright_ink().T
    x, y, size = (left + right) / 2, (top + bottom) / 2, glyphs.joint_sizes()
    aside, down = np.abs(np.diff(x)) / size, np.diff(y) / size
    at_stop = is_stop[1:] | is_stop[:-1]
    shortest, longest = STEP
    stacked = np.where(
        at_stop,
        (aside < PUNCTUATION_ASTRAY) & (down > aside / 2) & (down < longest + ASTRAY),
        (aside < ASTRAY) & (down > shortest) & (down < longest),
    )
    # Two or three digits may stand side by side in one square.
    paired = is_digit[1:] & is_digit[:-1] & (np.abs(down) < shortest) & (aside < PUNCTUATION_ASTRAY)
    ends = ~(stacked | paired) | (np.diff(glyphs.turn) != 0)
    starts, group = starts_of(ends), groups_of(ends)
    length = np.diff(starts, append=len(glyphs))
    is_written = np.add.reduceat(is_cjk, starts) >= length / 2
    is_column = is_written & (np.add.reduceat(is_cjk & ~is_stop, starts) >= SHORTEST)
    if length[is_column].sum() > is_cjk.sum() / 2:  # then its short ends are columns too
        beside = np.append(aside < longest, False) & np.append(np.abs(down) < shortest, False)
        in_line = beside | np.roll(beside, 1)
        is_column |= is_written & ((length > 1) | ~in_line[starts])
    for start, count in zip(starts[is_column].tolist(), length[is_column].tolist(), strict=True):
        column = slice(start, start + count)
        glyphs.turn[column] = (glyphs.turn[column] + 90) % 360
        begin, near, end, far = upright(glyphs.ink[column], glyphs.turn[column]).T
        middles, em = (near + far) / 2, glyphs.size[column]
        axis = usual(middles if is_stop[column].all() else middles[~is_stop[column]])
        glyphs.baseline[column] = axis + MIDDLE * em
        centre = (begin + end) / 2
        glyphs.left[column], glyphs.right[column] = centre - em / 2, centre + em / 2
    standing = is_column[group]
    # PDFium takes each step down for a space or a line's end.
    inside = standing[1:] & standing[:-1] & ~ends
    guessed = (np.diff(glyphs.spaces) - np.diff(glyphs.typed_spaces)) * inside
    glyphs.spaces = glyphs.spaces - groups_of(guessed)
    glyphs.right[:-1][inside] = glyphs.left[1:][inside]
