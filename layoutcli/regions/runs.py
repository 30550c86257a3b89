"""A page's runs, with their type and wording as arrays. A run is a line, up to any wide gap in it."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.pages.frame import as_rows
from layoutcli.regions.boxes import NOBODY, neighbours
from layoutcli.text import lexicon
from layoutcli.text.lines import Line, line_of, reads_from_the_right, runs_of, upright
from layoutcli.text.words import Word

TURNS_APART = 100  # page units to a degree: runs of two directions are never neighbours
SIDEWAYS_SLACK = 0.8  # ems: a short last line may end before an indented first one begins
PROSE_LENGTH = 14  # ems
NARROWEST_GUTTER, NARROWEST_COLUMN = 0.55, 8  # ems
COLUMN_LINES = 6
FLUSH = 0.3  # page units between the starts of a column's lines
SMALLER = 0.9  # times the size of other type
SMALLEST_TYPE = 0.1  # page units: sizes are divided by
NUMBERED_PARAGRAPH = re.compile(r"[\[【]\d{4}")  # of a patent


MARKERS = ("bullet", "dash", "counter", "decimal", "citation_key")  # of a list


class Wording(NamedTuple):
    """How a run opens and ends."""

    bullet: bool = False
    dash: bool = False
    counter: bool = False
    decimal: bool = False
    citation_key: bool = False
    only_a_marker: bool = False
    clear_note_mark: bool = False
    any_note_mark: bool = False
    caption: bool = False
    source: bool = False
    section_number: bool = False
    paragraph_number: bool = False
    opens_small: bool = False
    opens_with_capital: bool = False
    opens_with_digit: bool = False
    opens_with_one_letter: bool = False
    opens_bold: bool = False
    opens_italic: bool = False
    opens_in_smaller_type: bool = False
    capitals: bool = False
    relation: bool = False
    ends_bold: bool = False
    ends_sentence: bool = False
    ends_in_colon: bool = False
    ends_in_semicolon: bool = False
    ends_in_letter: bool = False
    ends_in_digit: bool = False
    ends_in_equation_number: bool = False
    breaks_off: bool = False


def _wording(line: Line, text: str, from_right: bool) -> Wording:
    words = line.words[::-1] if from_right else line.words
    first, last, marker, mark = (
        words[0],
        words[-1],
        lexicon.list_marker(text),
        lexicon.note_mark(text),
    )
    kind, opening = marker.kind if marker else None, marker or mark
    return Wording(
        bullet=kind == "bullet",
        dash=kind == "dash",
        counter=kind == "counter",
        decimal=kind == "decimal",
        citation_key=kind == "key",
        only_a_marker=opening is not None and opening.end == len(text),
        clear_note_mark=mark is not None and mark.is_clear,
        any_note_mark=mark is not None,
        caption=bool(lexicon.CAPTION.match(text)),
        source=bool(lexicon.SOURCE_NOTE.match(text)),
        section_number=bool(lexicon.SECTION_NUMBER.match(text)),
        paragraph_number=bool(NUMBERED_PARAGRAPH.match(text)),
        opens_small=text[:1].islower(),
        opens_with_capital=text[:1].isupper(),
        opens_with_digit=text[:1].isdigit(),
        opens_with_one_letter=len(first.text) == 1,
        opens_bold=first.bold,
        opens_italic=first.italic,
        opens_in_smaller_type=first.size < SMALLER * last.size,
        capitals=text.isupper(),
        relation=bool(lexicon.RELATION.search(text)),
        ends_bold=last.bold,
        ends_sentence=lexicon.ends_sentence(text),
        ends_in_colon=text.endswith((":", "：")),
        ends_in_semicolon=text.endswith((";", "；")),
        ends_in_letter=text[-1:].isalpha(),
        ends_in_digit=text[-1:].isdigit(),
        ends_in_equation_number=bool(lexicon.EQUATION_NUMBER.fullmatch(last.text)),
        breaks_off=lexicon.breaks_off(text),
    )


class Runs:
    """Each array has a row for each of `lines`."""

    FACE = ("bold", "italic", "fixed_pitch", "mathematical", "without_letters")

    def __init__(self, lines: Sequence[Line], from_right: bool) -> None:
        self.lines, self.from_right = lines, from_right
        self.words = [word for line in lines for word in line.words]
        self.bodies = as_rows([word.body for word in self.words])
        self.word_counts = np.array([len(line.words) for line in lines], int)
        self.starts = self.word_counts.cumsum() - self.word_counts  # in `words`
        self.size = np.maximum([line.size for line in lines], SMALLEST_TYPE)
        turns = [line.words[0].turn for line in lines]
        self.turn = np.array(turns, int)
        # `placed` is where a run lies on the page; `boxes`, as if it read across from the left.
        self.placed = self.boxes = as_rows([line.box for line in lines])
        if any(turns):
            self.placed = as_rows([upright(line.box, -line.words[0].turn % 360) for line in lines])
            self.boxes = self.boxes + TURNS_APART * self.turn[:, None]
        if from_right:
            self.boxes = self.boxes[:, [2, 1, 0, 3]] * (-1, 1, -1, 1)
        self.length = (self.boxes[:, 2] - self.boxes[:, 0]) / self.size  # in ems
        self.near = neighbours(self.boxes, SIDEWAYS_SLACK * self.size)
        self.letters, self.face = self._letters_and_face()
        self.is_prose = self.length > PROSE_LENGTH
        self._wordings = {NOBODY: bytes(Wording())}

    def __len__(self) -> int:
        return len(self.lines)

    def _letters_and_face(self) -> tuple[Floats, Floats]:
        """How many characters each run has, and the share of them that has each trait of FACE."""
        texts = [word.text for word in self.words]
        traits = [[w.bold for w in self.words], [w.italic for w in self.words]]
        traits += [w.fixed_pitch for w in self.words], [w.mathematical for w in self.words]
        traits.append([not text[len(text) // 2].isalpha() for text in texts])
        flags = np.frombuffer(b"".join(map(bytes, traits)), np.uint8).reshape(len(traits), -1)
        lengths = np.fromiter(map(len, texts), float, len(texts))
        letters = np.add.reduceat(lengths, self.starts)
        return letters, (np.add.reduceat(flags * lengths, self.starts, axis=1) / letters).T

    @cached_property
    def texts(self) -> list[str]:
        return [line.text(self.from_right) for line in self.lines]

    def wording(self, rows: Array) -> Array:
        """For these runs, the fields of `Wording`. Most lines of prose are never asked for them."""
        wanted, known = rows.tolist(), self._wordings
        for row in set(wanted).difference(known):
            known[row] = bytes(_wording(self.lines[row], self.texts[row], self.from_right))
        packed = b"".join([known[row] for row in wanted])
        return np.frombuffer(packed, bool).reshape(-1, len(Wording._fields))

    @cached_property
    def opening_widths(self) -> Floats:
        """Two columns: the first word's width, and how far from its start the second begins."""
        rows = []
        for line in self.lines:
            words = line.words[:-3:-1] if self.from_right else line.words[:2]
            left, _, right, _ = upright(words[0].body, words[0].turn)
            x0, _, x1, _ = upright(words[-1].body, words[0].turn)
            rows.append((right - left, right - x1 if self.from_right else x0 - left))
        return np.reshape(rows, (-1, 2))


def _gutters(runs: Runs) -> list[int]:
    """The words, by their place in `runs.words`, at which a column begins inside a run.

    Such words start at one place on many lines, after a wide space and with prose on both sides.
    """
    left, previous = runs.bodies[:, 0], np.roll(runs.bodies[:, 2], 1)
    run = np.repeat(np.arange(len(runs)), runs.word_counts)
    em, start, end = runs.size[run], runs.placed[run, 0], runs.placed[run, 2]
    is_plain = (runs.turn == 0) & (runs.face[:, Runs.FACE.index("fixed_pitch")] < 1 / 2)
    is_wide = (left - previous > NARROWEST_GUTTER * em) & is_plain[run]
    wide = (is_wide & (np.minimum(left - start, end - left) > NARROWEST_COLUMN * em)).nonzero()[0]
    if len(wide) < COLUMN_LINES:
        return []
    edges = np.sort(left[wide])
    flush = edges.searchsorted(left[wide] + FLUSH) - edges.searchsorted(left[wide] - FLUSH)
    columns = np.array(list(set(left[wide[flush >= COLUMN_LINES]].round(1).tolist())))
    # The others are its indented lines, and the short lines that end its paragraphs.
    gutters = columns - NARROWEST_GUTTER * em[:, None]
    begins = ((left[:, None] > columns - FLUSH) & (previous[:, None] < gutters)).any(axis=1)
    return list((begins & is_wide & (left > start)).nonzero()[0])


def page_runs(words: Sequence[Word]) -> Runs:
    """They are also broken at a gutter that is narrower than a wide space."""
    runs = Runs(runs_of(words), reads_from_the_right(words))
    if not (cuts := _gutters(runs)):
        return runs
    starts = sorted({*runs.starts.tolist(), *cuts, len(runs.words)})
    return Runs([line_of(runs.words[a:b]) for a, b in pairwise(starts)], runs.from_right)
