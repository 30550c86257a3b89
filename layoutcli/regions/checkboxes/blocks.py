"""Makes a checkbox region of each box that can be ticked, with the words that it stands for."""

from collections.abc import Iterator
from itertools import groupby

from layoutcli.geometry import Box, grown, iou, share_inside, union
from layoutcli.labels import CHECKBOXES, WRAPPERS
from layoutcli.pages.ink import Ink
from layoutcli.regions.block import Block
from layoutcli.regions.checkboxes.choices import Choice, choices_of
from layoutcli.regions.checkboxes.ticks import ticks_of
from layoutcli.results.structure import CHECKED, UNCHECKED
from layoutcli.text.lines import reads_from_the_right
from layoutcli.text.page_content import Content
from layoutcli.text.words import Word

# These give up their checkboxes and keep the rest. Any other region goes whole or stays whole.
DIVISIBLE = CHECKBOXES | {"text", "list_item", "section_header", "caption", "footnote"}
INSIDE = 0.6
ONLY_CHECKBOXES = 0.7  # the IoU of a picture with the checkboxes in it, when it is nothing else
AROUND = 2.0  # page units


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
    """Its box is written as a ballot box, whatever drew it."""
    tick, first = choice.tick, choice.words[0]
    _, top, _, bottom = first.body
    body = tick.left, top, tick.right, bottom
    sign = Word(CHECKED if tick.is_ticked else UNCHECKED, tick.box, body, first.size)
    label = "checkbox_selected" if tick.is_ticked else "checkbox_unselected"
    return owner.labelled(label).holding([sign, *choice.words])


def _remains(block: Block, taken: set[Word]) -> Iterator[Block]:
    """One block for each stretch between its checkboxes, so that a question precedes its answers."""
    plain = block.labelled("text") if block.label in CHECKBOXES else block
    in_order = (word for line in block.lines for word in line.words)
    for is_taken, stretch in groupby(in_order, taken.__contains__):
        if not is_taken:
            yield plain.holding(stretch)


def _is_replaced(block: Block, made: list[Block]) -> bool:
    """Whether a region without words, such as a picture, showed only tick boxes or their words."""
    if block.words or block.label in WRAPPERS:
        return False
    near = [one.box for one in made if share_inside(one.box, block.box)]
    return bool(near) and share_inside(block.box, grown(union(near), AROUND)) > INSIDE


def checkboxes(blocks: list[Block], content: Content, ink: Ink) -> list[Block]:
    if not (ticks := ticks_of(content, ink)) or reads_from_the_right(content.words):
        return blocks
    owners = {word: block for block in blocks for word in block.words}
    if not (choices := _outside_wholes(choices_of(ticks, owners), blocks)):
        return blocks
    taken = _words_of(choices)
    made = [_checkbox(choice, owners[choice.words[0]]) for choice in choices]
    kept: list[Block] = []
    for block in blocks:
        if not taken.isdisjoint(block.words):
            kept += _remains(block, taken)
        elif not _is_replaced(block, made):
            kept.append(block)
    return kept + made
