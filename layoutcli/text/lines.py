"""Puts words into lines, from geometry alone: the order in which a PDF stores them is arbitrary."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter

from msgspec import Struct

from layoutcli.geometry import Box, Placed, union, x_overlap
from layoutcli.text.direction import left_to_right_line, right_to_left_line
from layoutcli.text.scripts import CJK, RIGHT_TO_LEFT
from layoutcli.text.words import Word

SPACE_LIMIT = 1.1  # ems: a wider gap is a gutter or a tab, not a space
ROW = 4.0  # height of the buckets that open runs are kept in
MOST_ROWS = 99  # buckets that one huge word looks through
CJK_SPACE = 0.9  # ems: a narrower gap between such letters is only their spacing
SAME_LINE = 0.5  # share of the lower word's height
TALLER = 1.05
INITIAL_SIZE, INITIAL_LETTERS = 2, 2  # a drop capital: times the body's size; with a quote mark
# About a word, in a script that has no spaces.
UNSPACED_WORD = re.compile("[\u3040-\u30ff\u3400-\u9fff]{2}|[\u0e00-\u0eff]{5}")
# All but Latin letters, punctuation and symbols, which read from the left and keep their spaces.
UNUSUAL_LETTER = re.compile("[^\x00-\u02ff\u2000-\u20cf\u2100-\u2bff]")

by_place, size_of = itemgetter(0), attrgetter("size")
line_number = attrgetter("line")


def upright(box: Box, turn: int) -> Box:
    """The box as seen with the page turned so that text of this direction reads across."""
    if turn == 0:
        return box
    x0, y0, x1, y1 = box
    if turn == 90:
        return y0, -x1, y1, -x0
    if turn == 180:
        return -x1, -y1, -x0, -y0
    return -y1, x0, -y0, x1


def main_turn(words: Iterable[Word]) -> int:
    turns = [word.turn for word in words]
    return max(sorted(set(turns)), key=turns.count) if any(turns) else 0


def type_size(words: Collection[Word]) -> float:
    """The size of the middle letter, were they all sorted by size."""
    sizes = [word.size for word in words]
    if sizes and sizes.count(sizes[0]) == len(sizes):
        return sizes[0]
    letters: defaultdict[float, int] = defaultdict(int)
    for size, alike in groupby(words, size_of):
        letters[size] += len("".join([word.text for word in alike]))
    left = sum(letters.values()) / 2
    for size in sorted(letters):
        left -= letters[size]
        if left < 0:
            return size
    return 0.0


def reads_from_the_right(words: Sequence[Word]) -> bool:
    text = "".join([word.text for word in words])
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return False
    return len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text)) / 2


class Line(Placed, Struct, frozen=True, eq=False, gc=False):
    words: tuple[Word, ...]  # left to right, when upright
    box: Box  # upright, from the words' bodies
    size: float

    @property
    def is_bold(self) -> bool:
        return all(word.bold for word in self.words)

    @property
    def word_count(self) -> int:
        """As a reader would count them, in any script."""
        return sum([len(UNSPACED_WORD.findall(word.text)) or 1 for word in self.words])

    def text(self, right_to_left: bool = False) -> str:
        texts = [word.text for word in self.words]
        if right_to_left:
            return right_to_left_line(texts)
        plain = " ".join(texts)
        if plain.isascii() or not UNUSUAL_LETTER.search(plain):
            return plain
        if RIGHT_TO_LEFT.search(plain):
            return left_to_right_line(texts)
        rest = [" " * _spaced(before, word) + word.text for before, word in pairwise(self.words)]
        return texts[0] + "".join(rest)


def _spaced(before: Word, word: Word) -> bool:
    if word.text.isascii():
        return True
    if unicodedata.combining(word.text[0]):
        return False
    if CJK.match(before.text[-1]) and CJK.match(word.text[0]) and not "가" <= word.text[0] <= "힣":
        distance = -x_overlap(upright(word.body, word.turn), upright(before.body, word.turn))
        return distance > CJK_SPACE * word.size
    return True


def line_of(words: list[Word]) -> Line:
    """Of words that have one direction."""
    turn = words[0].turn
    words.sort(key=(lambda word: upright(word.body, turn)) if turn else attrgetter("body"))
    box = upright(union([word.body for word in words]), turn)
    return Line(tuple(words), box, type_size(words))


def _stretches(words: Sequence[Word], turn: int, largest: float) -> Iterator[Line]:
    """Words that follow one another on one baseline, in one size of type up to the `largest`.

    Most files store a whole line so, and it then needs neither sorting nor measuring.
    """
    start = 0
    (left, top, right, bottom), size = upright(words[0].body, turn), words[0].size
    for at, word in enumerate(words[1:], 1):
        x0, y0, x1, y1 = upright(word.body, turn) if turn else word.body
        if not (y0 == top and y1 == bottom and x0 > right and word.size == size <= largest):
            yield Line(tuple(words[start:at]), (left, top, right, bottom), size)
            start, left, top, bottom, size = at, x0, y0, y1, word.size
        right = x1
    yield Line(tuple(words[start:]), (left, top, right, bottom), size)


def _rows(words: Sequence[Word], turn: int, size: float) -> list[Line]:
    placed = []
    for stretch in _stretches(words, turn, INITIAL_SIZE * size):
        _, top, _, bottom = stretch.box
        if stretch.size > INITIAL_SIZE * size and len(stretch.words[0].text) <= INITIAL_LETTERS:
            _, top, _, _ = upright(stretch.words[0].box, turn)  # it joins the first line beside it
            bottom = top + size
        placed.append(((top + bottom) / 2, stretch.size if stretch.size < size else size, stretch))
    placed.sort(key=by_place)
    rows: list[list[Line]] = []
    guide = guide_height = 0.0
    for middle, height, stretch in placed:
        if not rows or middle - guide >= (height if height > guide_height else guide_height) / 2:
            rows.append([])
            guide, guide_height = middle, height
        elif height > TALLER * guide_height:  # the row began with a superscript
            guide, guide_height = middle, height
        rows[-1].append(stretch)
    return [
        row[0] if len(row) == 1 else line_of([word for stretch in row for word in stretch.words])
        for row in rows
    ]


def lines_of(words: Sequence[Word], size: float | None = None) -> list[Line]:
    """The lines of one region, top to bottom, however wide their gaps. `size` is its type's."""
    turns = {word.turn for word in words}
    if len(turns) == 1:
        return _rows(words, turns.pop(), size or type_size(words))
    usual, lines = main_turn(words), []
    for turn in sorted(turns, key=lambda turn: (turn != usual, turn)):
        lines += lines_of([word for word in words if word.turn == turn])
    return lines


def _phrases(words: Sequence[Word]) -> Iterator[Line]:
    """Words that the file stores in a row, on one baseline and no more than a space apart."""
    start, first = 0, words[0]
    left, top, right, bottom = upright(first.body, first.turn)
    for at, word in enumerate(words[1:], 1):
        x0, y0, x1, y1 = upright(word.body, word.turn) if word.turn else word.body
        is_alike = (
            y0 == top and y1 == bottom and word.size == first.size and word.turn == first.turn
        )
        if not (is_alike and 0 < x0 - right < SPACE_LIMIT * word.size):
            yield Line(tuple(words[start:at]), (left, top, right, bottom), first.size)
            start, first, left, top, bottom = at, word, x0, y0, y1
        right = x1
    yield Line(tuple(words[start:]), (left, top, right, bottom), first.size)


def _with_numbered_lines(words: list[Word]) -> list[Line]:
    """A scan's lines of prose are known, however wide their spaces and narrow the gutters."""
    lines = groupby(sorted(words, key=line_number), line_number)
    runs = [run for number, own in lines for run in ([line_of([*own])] if number else runs_of(own))]
    return sorted(runs, key=attrgetter("box"))


def runs_of(words: Iterable[Word]) -> list[Line]:
    """A page's lines, broken at every gap wider than a space."""
    runs: list[list[Line]] = []
    open_runs: defaultdict[tuple[int, int], list[list[Line]]] = defaultdict(list)
    words = list(words)
    if any(map(line_number, words)):
        return _with_numbered_lines(words)
    for phrase in sorted(_phrases(words), key=attrgetter("box")) if words else ():
        (_, top, right, bottom), turn = phrase.box, phrase.words[0].turn
        first, last = int(top // ROW), int(bottom // ROW)
        for row in range(first, min(last, first + MOST_ROWS) + 1):
            bucket = open_runs.get((turn, row))
            if bucket and (run := _continued(bucket, phrase)):
                run.insert(len(run) if right >= run[-1].right else -1, phrase)
                break
        else:
            runs.append([phrase])
            open_runs[turn, (first + last) // 2].append(runs[-1])
    return [
        run[0] if len(run) == 1 else line_of([word for phrase in run for word in phrase.words])
        for run in runs
    ]


def _continued(bucket: list[list[Line]], phrase: Line) -> list[Line] | None:
    """The run that this phrase continues. They come from the left, so those left behind are shed."""
    left, top, _, bottom = phrase.box
    for run in bucket[:]:
        last = run[-1]
        _, last_top, last_right, last_bottom = last.box
        small, large = sorted((phrase.size, last.size))
        if left - last_right >= SPACE_LIMIT * INITIAL_SIZE * last.size:
            bucket.remove(run)
        elif left - last_right < SPACE_LIMIT * large and large < INITIAL_SIZE * small:
            shared = min(bottom, last_bottom) - max(top, last_top)
            if shared > SAME_LINE * min(bottom - top, last_bottom - last_top):
                return run
    return None
