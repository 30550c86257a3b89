"""A page's characters as parallel arrays, which each step towards words reads and corrects."""

from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.pages.frame import turned
from layoutcli.text.scripts import CJK_RANGES, CLUSTERED_RANGES, RIGHT_TO_LEFT_RANGES

LINE_END_HYPHEN = 0xFFFE  # in place of its code; the next line follows with no break
NEW_LINE = 0.7  # ems between two baselines
CAPITAL_HEIGHT = 0.72  # ems
SPACE = 0.17  # ems: the narrowest gap between the words of ordinary type
FAR = 0.95  # ems: a gap that is never inside a word
SLANTED = 8  # degrees
# Kinds of writing that need steps of their own.
ORDINARY, RIGHT_TO_LEFT, CJK, CLUSTERED = range(4)


def _writing_by_code() -> Array:
    ranges = {RIGHT_TO_LEFT: RIGHT_TO_LEFT_RANGES, CJK: CJK_RANGES, CLUSTERED: CLUSTERED_RANGES}
    table = np.full(max(last for _, last in CJK_RANGES) + 2, ORDINARY, np.uint8)
    for writing, own in ranges.items():
        for first, last in own:
            table[first : last + 1] = writing
    return table


WRITING = _writing_by_code()  # its last entry stands for all higher codes


@dataclass
class Glyphs:
    """A row for each character that is not a space. What lies between two rows is a joint."""

    text: Array  # of str; a letter takes in its marks
    code: Array
    writing: Array  # its kind
    index: Array  # in PDFium's text page
    row: Array  # of its object in `PageObjects`, and so its turn to be drawn
    font: Array  # a position in the page's list of fonts
    size: Floats
    bold: Array
    italic: Array
    turn: Array  # degrees clockwise from upright, a multiple of 90
    slant: Floats  # degrees beyond that
    ink: Floats  # boxes on the displayed page
    origin: Floats  # points there
    advance: Floats  # from the origin to the end of its room
    # With the page turned so that the character is upright:
    left: Floats  # of the room that it takes in its line
    right: Floats
    baseline: Floats
    is_stand_in: Array  # from /ActualText, which gives each character a slice of the first glyph
    is_unmapped: Array  # its font does not say which character it is
    named: Array  # of `NamedGlyph`, or None where the font's names were not read
    precedes_space: Array  # one that the file holds
    # How many of these come before it on the page:
    spaces: Array  # PDFium's guesses and line breaks included
    typed_spaces: Array  # those that the file holds
    line_breaks: Array  # PDFium's guesses
    hidden: Array  # glyphs that were left out as unseen
    # Filled in on the way to words:
    bearer: Array  # the index of the character that has taken it in, as a letter its accent
    word: Array  # the number of its word, or -1

    def __len__(self) -> int:
        return len(self.code)

    def take(self, rows: Array) -> "Glyphs":
        if rows.dtype == bool and rows.all():
            return self
        return Glyphs(**{name: column[rows] for name, column in vars(self).items()})

    def goes_on(self) -> Array:
        """Whether each is a further character of the glyph before it, as in a ligature."""
        return np.append(False, (self.ink[1:] == self.ink[:-1]).all(axis=1) & ~changes(self.row))

    def copy(self) -> "Glyphs":
        return Glyphs(**{name: column.copy() for name, column in vars(self).items()})

    def has(self, writing: int) -> bool:
        return writing in self.writing

    def within(self, first: int, last: int) -> Array:
        """Whether each code is one of these or lies between them."""
        return (self.code >= first) & (self.code <= last)

    def in_right_to_left_line(self) -> Array:
        """Whether each shares its line with a letter of that direction."""
        line = groups_of(self.line_ends())
        return np.bincount(line, self.writing == RIGHT_TO_LEFT)[line] > 0

    def upright_ink(self) -> Floats:
        return upright(self.ink, self.turn)

    def gaps(self) -> Floats:
        """For each joint, the room between its characters, in ems."""
        return np.asarray((self.left[1:] - self.right[:-1]) / self.joint_sizes())

    def joint_sizes(self) -> Floats:
        return np.maximum(self.size[1:], self.size[:-1])

    def line_ends(self) -> Array:
        """For each joint, whether the next character is on another line."""
        apart = np.abs(np.diff(self.baseline)) > NEW_LINE * self.joint_sizes()
        return np.asarray(apart | changes(self.turn))


def upright(boxes: Floats, turns: Array) -> Floats:
    """Each box as seen with the page turned so that text of its direction reads across."""
    if not np.count_nonzero(turns):
        return boxes
    result = boxes.copy()
    for turn in (90, 180, 270):
        result[turns == turn] = turned(boxes[turns == turn], (0, 0), -turn)
    return result


def usual(values: Floats) -> float:
    """The middle one by size. NumPy's median would import its masked arrays."""
    return float(np.sort(values)[len(values) // 2])


def changes(values: Array) -> Array:
    """For each joint, whether the value changes there."""
    return np.not_equal(values[1:], values[:-1])


def either(flags: Array) -> Array:
    """For each joint, whether a row beside it has the flag."""
    return np.logical_or(flags[1:], flags[:-1])


def starts_of(breaks: Array) -> Array:
    """The first row of each group, when groups end at these joints."""
    return np.flatnonzero(np.append(True, breaks))


def groups_of(breaks: Array) -> Array:
    """The number of each row's group."""
    return np.append(0, breaks).cumsum()
