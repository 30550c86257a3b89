"""Makes a checkbox region of each tick box, with the words that it stands for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from layoutcli.geometry import (
    Box,
    Placed,
    area,
    grown,
    iou,
    share_inside,
    top_then_left,
    union,
    x_overlap,
    y_overlap,
)
from layoutcli.labels import CHECKBOXES, WRAPPERS
from layoutcli.pages.ink import Ink
from layoutcli.regions.block import Block
from layoutcli.regions.checkboxes import pixels
from layoutcli.regions.checkboxes.boxes import Tick, ticks_of
from layoutcli.text.lexicon import ends_sentence, list_marker, page_number
from layoutcli.text.lines import SPACE_LIMIT, Line, reads_from_the_right, runs_of
from layoutcli.text.page_content import Content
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
# These give up their checkboxes and keep the rest. Any other region goes whole or stays whole.
DIVISIBLE = CHECKBOXES | {"text", "list_item", "section_header", "caption", "footnote"}
INSIDE = 0.6
ONLY_CHECKBOXES = 0.7  # the IoU of a picture with the checkboxes in it, when it is nothing else
AROUND = 2.0  # page units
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


def _ends_a_clause(word: Word) -> bool:
    return word.text.endswith((":", "：")) or ends_sentence(word.text)


def _last_sentence(words: list[Word]) -> list[Word]:
    return list(takewhile(lambda word: not _ends_a_clause(word), words[::-1]))[::-1]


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
    is_item = not inner and len(first) == 1 and closing and list_marker(first[0].text)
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
        and not (len(words) > 1 and page_number(" ".join(word.text for word in words)))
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
    is_open = not _ends_a_clause(last.words[-1]) and last.width > WRAPPED_WIDTH * size
    if abs(line.left - first.left) < ALIGNED * size:
        return is_open or owners[line.words[0]] is owners[first]
    if list_marker(line.words[0].text):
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


def _choices_of(ticks: list[Tick], owners: Owners) -> list[Choice]:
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


def _extent(choice: Choice) -> Box:
    return union([choice.tick.box, *(word.box for word in choice.words)])


def _words_of(choices: list[Choice]) -> set[Word]:
    return {word for choice in choices for word in choice.words + choice.tick.words}


def _outside_wholes(choices: list[Choice], blocks: list[Block]) -> list[Choice]:
    """Without those in a table, a chart or the like that holds more than checkboxes."""
    taken = _words_of(choices)
    for block in blocks:
        if block.label == "picture":
            held = [c for c in choices if share_inside(_extent(c), block.box) > INSIDE]
            if held and iou(union(map(_extent, held)), block.box) < ONLY_CHECKBOXES:
                choices = [choice for choice in choices if choice not in held]
        elif block.label not in DIVISIBLE and not taken.issuperset(block.words):
            kept = set(block.words)
            choices = [c for c in choices if kept.isdisjoint(c.words + c.tick.words)]
    return choices


def _checkbox(choice: Choice, owner: Block) -> Block:
    label = "checkbox_selected" if choice.tick.is_ticked else "checkbox_unselected"
    return owner.labelled(label).holding([choice.tick.as_word(choice.words[0]), *choice.words])


def _is_replaced(block: Block, made: list[Block]) -> bool:
    """Whether a region without words, such as a picture, showed only tick boxes or their words."""
    if block.words or block.label in WRAPPERS:
        return False
    near = [one.box for one in made if share_inside(one.box, block.box)]
    return bool(near) and share_inside(block.box, grown(union(near), AROUND)) > INSIDE


def _with_states(table: Block, ticks: Sequence[Tick], ink: Ink) -> Block:
    """With its tick boxes written as `☐` and `☒`, unless they may all be bullets or icons."""
    own = [
        tick
        for tick in ticks
        if share_inside(tick.box, table.box) > INSIDE
        and SMALLEST < tick.width / table.size < LARGEST
        and (tick.words or pixels.stands_free(tick.box, ink))
    ]
    plain = [area(tick.box) for tick in own if tick.is_plain]
    own = [tick for tick in own if any(ALIKE < one / area(tick.box) < 1 / ALIKE for one in plain)]
    if len(own) < 2 and not any(tick.words for tick in own):
        return table
    held = set(table.words)
    own = [tick for tick in own if held.issuperset(tick.words)]
    gone = {word for tick in own for word in tick.words}
    boxes = [
        tick.as_word(min(table.words, key=lambda word: abs(word.bottom - tick.bottom)))
        for tick in own
    ]
    return table.at(table.box, (*(word for word in table.words if word not in gone), *boxes))


def _parts_from_answers(block: Block, made: Sequence[Block]) -> bool:
    """Whether it wraps questions without their boxes, which would be read after all of them."""
    if block.label not in WRAPPERS:
        return False
    level = [box for box in made if y_overlap(box.box, block.box) > box.height / 2]
    return bool(level) and all(box.left > block.right for box in level)


def checkboxes(blocks: list[Block], content: Content, ink: Ink) -> list[Block]:
    """With a region for each tick box that has words of its own, and the states of those in tables.

    What the model calls a checkbox is text if no box is found, unless it is sure of one on a scan.
    """
    if reads_from_the_right(content.words):
        return blocks
    ticks = ticks_of(content, ink, [block.box for block in blocks if block.label == "table"])
    owners = {word: block for block in blocks for word in block.words} if ticks else {}
    choices = _outside_wholes(_choices_of(ticks, owners), blocks) if ticks else []
    taken = _words_of(choices)
    made = [_checkbox(choice, owners[choice.words[0]]) for choice in choices]
    kept: list[Block] = []
    for block in blocks:
        plain = block.labelled("text") if block.label in CHECKBOXES else block
        if taken and not taken.isdisjoint(block.words):
            kept += plain.without(taken)
        elif block.label == "table" and block.words and ticks:
            kept.append(_with_states(block, ticks, ink))
        elif not (_is_replaced(block, made) or _parts_from_answers(block, made)):
            is_trusted = not block.words or (block.is_sure and content.text_layer != "native")
            kept.append(block if is_trusted else plain)
    return kept + made


def _with_box(checkbox: Block, ticks: Sequence[Tick]) -> Block:
    """With its one tick box as a word, in the state that its label says."""
    held = set(checkbox.words)
    own = [
        tick
        for tick in ticks
        if share_inside(tick.box, checkbox.box) > INSIDE and held.issuperset(tick.words)
    ]
    if len(own) != 1 or not (words := [w for w in checkbox.words if w not in own[0].words]):
        return checkbox
    tick = replace(own[0], is_ticked=checkbox.label == "checkbox_selected")
    return checkbox.at(checkbox.box, (tick.as_word(words[0]), *words))


def with_boxes_read(blocks: list[Block], content: Content, ink: Ink) -> list[Block]:
    """Regions that a person gave, with the tick boxes of their checkboxes and tables as words."""
    tables = [block.box for block in blocks if block.label == "table"]
    if not tables and CHECKBOXES.isdisjoint(block.label for block in blocks):
        return blocks
    ticks = ticks_of(content, ink, tables)

    def read(block: Block) -> Block:
        if block.label == "table" and block.words:
            return _with_states(block, ticks, ink)
        return _with_box(block, ticks) if block.label in CHECKBOXES else block

    return list(map(read, blocks)) if ticks else blocks
