"""Finds the words that each tick box stands for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from layoutcli.geometry import Placed, area, top_then_left, union, x_overlap, y_overlap
from layoutcli.labels import CHECKBOXES
from layoutcli.regions.block import Block
from layoutcli.regions.checkboxes.ticks import Tick
from layoutcli.text.lexicon import MARKER, SENTENCE_END
from layoutcli.text.lines import SPACE_LIMIT, Line, runs_of
from layoutcli.text.words import Word

# Lengths are in ems.
REACH = 2.0  # between a box and its words
NEARER = 0.15  # by so much a box is nearer to its own words than to those on its other side
SMALLEST, LARGEST = 0.55, 3.0  # of a box
LEADING = 0.8
ALIGNED = 0.5
WRAPPED_WIDTH = 10  # a shorter line has ended by itself
LARGER_TYPE = 1.1
LEVEL = 0.3  # share of a box or of a word's body that is level with the other
ALIKE = 0.8  # the least ratio of the areas of boxes of one kind
ANSWER_WORDS = 5  # at most, before a box
LETTER = re.compile(r"\w")

Owners = Mapping[Word, Block]
Row = Sequence[Word | Tick]


@dataclass(frozen=True)
class Choice:
    tick: Tick
    words: tuple[Word, ...]
    is_in_a_row: bool  # with others, as "Yes" and "No" are


def _gap(before: Placed, after: Placed) -> float:
    return -x_overlap(before.box, after.box)


def _level_with(tick: Tick, things: Row) -> Iterator[Word | Tick]:
    _, top, _, bottom = tick.box
    for thing in things:
        _, y0, _, y1 = thing.body
        if y0 < bottom and y1 > top:
            shared = y_overlap(thing.body, tick.box)
            if shared > LEVEL * min(tick.height, y1 - y0):
                yield thing


def _row(tick: Tick, things: Row) -> Row:
    """From the left, the words and boxes that hang together with this box on its line."""
    level = list(_level_with(tick, things)) or [tick]
    level.sort(key=lambda thing: thing.left + thing.right)
    rows = [level[:1]]
    for before, after in pairwise(level):
        sizes = [thing.size for thing in (before, after) if isinstance(thing, Word)]
        limit = SPACE_LIMIT if len(sizes) == 2 else REACH
        if _gap(before, after) >= limit * max(sizes, default=tick.width):
            rows.append([])
        rows[-1].append(after)
    return next(row for row in rows if tick in row)


def _phrases(row: Row) -> list[list[Word]]:
    """The words before the first box, between each two, and after the last."""
    phrases: list[list[Word]] = [[]]
    for thing in row:
        if isinstance(thing, Word):
            phrases[-1].append(thing)
        else:
            phrases.append([])
    return phrases


def _last_sentence(words: list[Word]) -> list[Word]:
    return list(takewhile(lambda word: not SENTENCE_END.search(word.text), words[::-1]))[::-1]


def _boxes_lead(ticks: list[Tick], phrases: list[list[Word]]) -> bool | None:
    """Of a row with words at both ends, by the gaps. None if they are alike, as in a sentence."""
    before = sum(_gap(words[-1], tick) for words, tick in zip(phrases, ticks, strict=False))
    after = sum(_gap(tick, words[0]) for words, tick in zip(phrases[1:], ticks, strict=True))
    size = phrases[-1][0].size
    is_spaced = len(ticks) > 1 or max(before, after) >= SPACE_LIMIT * size
    is_plain = is_spaced and abs(before - after) > NEARER * size * len(ticks)
    return after < before if is_plain else None


def _phrase_for_each(ticks: list[Tick], phrases: list[list[Word]]) -> list[list[Word]]:
    """A row's boxes all stand before their words, or all after them. In doubt, none has any."""
    first, *inner, closing = phrases
    is_item = not inner and len(first) == 1 and closing and MARKER.fullmatch(first[0].text)
    if is_item or not all(inner):  # a numbered item, or a scale
        return []
    opening = _last_sentence(first)
    lead = _boxes_lead(ticks, phrases) if opening and closing else bool(closing)
    if lead is None:
        return []
    if lead:
        return phrases[1:]
    is_sentence = len(opening) > ANSWER_WORDS or (opening and opening[0].text.islower())
    return [] if is_sentence else [opening, *inner]


def _choices_in(row: Row) -> list[Choice]:
    ticks = [thing for thing in row if isinstance(thing, Tick)]
    pairs = [
        (tick, tuple(words))
        for tick, words in zip(ticks, _phrase_for_each(ticks, _phrases(row)), strict=False)
        if any(LETTER.search(word.text) for word in words)
        and words[0].text != "="  # a legend
        and SMALLEST < tick.width / words[0].size < LARGEST
    ]
    is_row = sum(len(words[0].text) > 1 for _, words in pairs) > 1  # "□ p → □ q" is logic
    return [Choice(tick, words, is_row) for tick, words in pairs]


def _is_icon(tick: Tick, choices: list[Choice]) -> bool:
    """A box with a drawing in it is ticked only if an empty one like it is a choice too."""
    empty = (area(choice.tick.box) for choice in choices if not choice.tick.is_ticked)
    has_twin = any(ALIKE < other / area(tick.box) < 1 / ALIKE for other in empty)
    return tick.is_ticked and not tick.is_plain and not has_twin


def _ends_a_proof(choice: Choice, choices: list[Choice]) -> bool:
    """An empty square that is drawn after its words, with no other in its row or column."""
    tick = choice.tick
    if tick.words or tick.is_ticked or choice.is_in_a_row or tick.left < choice.words[0].left:
        return False
    return not any(c is not choice and x_overlap(c.tick.box, tick.box) > 0 for c in choices)


def _without_bullets(choices: list[Choice], owners: Owners) -> list[Choice]:
    """A square or a ring before its line is a bullet, unless the page or the model shows otherwise."""
    choices = [choice for choice in choices if not _is_icon(choice.tick, choices)]
    if any(choice.tick.is_ticked or choice.is_in_a_row for choice in choices):
        return choices
    return [
        choice
        for choice in choices
        if (choice.tick.is_plain and not _ends_a_proof(choice, choices))
        or owners[choice.words[0]].label in CHECKBOXES
    ]


def _runs_on(choice: Choice, last: Line, line: Line, owners: Owners) -> bool:
    """Whether the line hangs under a choice's words, or goes on with them under its box."""
    first, size = choice.words[0], last.size
    if not -size / 2 < line.top - last.bottom < LEADING * size or line.size > LARGER_TYPE * size:
        return False
    is_open = not SENTENCE_END.search(last.words[-1].text) and last.width > WRAPPED_WIDTH * size
    if abs(line.left - first.left) < ALIGNED * size:
        return is_open or owners[line.words[0]] is owners[first]
    if MARKER.fullmatch(line.words[0].text):
        return False
    is_full = last.right + line.words[0].width + size > max(owners[first].right, line.right)
    return abs(line.left - choice.tick.left) < ALIGNED * size and is_open and is_full


def _completed(choice: Choice, free: list[Line], owners: Owners) -> Choice:
    """Takes its further lines out of `free`, which are in order from the top."""
    words = choice.words
    if words[0].left < choice.tick.left:
        return choice
    last = Line(words, union(word.body for word in words), words[0].size)
    for line in free[:]:
        if _runs_on(choice, last, line, owners):
            words, last = words + line.words, line
            free.remove(line)
    return replace(choice, words=words)


def choices_of(ticks: list[Tick], owners: Owners) -> list[Choice]:
    marks = {word for tick in ticks for word in tick.words}
    words = [word for word in owners if word not in marks and not word.turn]
    unseen: list[Word | Tick] = [*words, *ticks]
    choices, seen = list[Choice](), set[Word | Tick]()
    for tick in ticks:
        if tick not in seen:
            row = _row(tick, unseen)
            choices += _choices_in(row)
            seen.update(row)
            unseen = [thing for thing in unseen if thing not in seen]
    if not (choices := _without_bullets(choices, owners)):
        return []
    free = sorted(runs_of(word for word in words if word not in seen), key=top_then_left)
    return [_completed(choice, free, owners) for choice in choices]
