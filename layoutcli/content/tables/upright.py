"""A table as its reader sees it: upright, its first column on the left, and measured in ems."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.content.tables.leaders import PlacedWord, without_leaders, without_typed_rules
from layoutcli.content.tables.ruling import Rules, table_rules
from layoutcli.content.tables.traits import traits_of
from layoutcli.geometry import Box, union
from layoutcli.text.lines import (
    lines_of,
    main_turn,
    reads_from_the_right,
    runs_of,
    type_size,
    upright,
)
from layoutcli.text.words import Word


@dataclass(frozen=True)
class Placement:
    """How a table lies on its page."""

    box: Box
    em: float
    turn: int
    mirrored: bool  # it reads from the right

    @cached_property
    def _upright_box(self) -> Box:
        return upright(self.box, self.turn)

    def from_page(self, box: Box) -> Box:
        left, top, right, _ = self._upright_box
        x0, y0, x1, y1 = upright(box, self.turn)
        x0, x1 = (right - x1, right - x0) if self.mirrored else (x0 - left, x1 - left)
        return x0 / self.em, (y0 - top) / self.em, x1 / self.em, (y1 - top) / self.em

    def to_page(self, box: Box) -> Box:
        left, top, right, _ = self._upright_box
        x0, y0, x1, y1 = (side * self.em for side in box)
        x0, x1 = (right - x1, right - x0) if self.mirrored else (left + x0, left + x1)
        return upright((x0, top + y0, x1, top + y1), -self.turn % 360)


@dataclass(frozen=True)
class UprightTable:
    placement: Placement
    width: float
    height: float
    horizontal: Rules
    vertical: Rules
    # One entry for each word, line by line and from the left:
    words: list[Word]
    left: Floats
    right: Floats
    line: Array
    order: Array  # its place among these words in the file
    traits: Floats
    # One entry for each line:
    top: Floats
    bottom: Floats

    @cached_property
    def middle(self) -> Floats:
        return (self.top + self.bottom) / 2

    @cached_property
    def begins_line(self) -> Array:
        return np.append(True, self.line[1:] != self.line[:-1])

    @cached_property
    def ends_line(self) -> Array:
        return np.append(self.begins_line[1:], True)

    def ruled_between_lines(self, points: Floats) -> Array:
        """Above each line and below the last: whether a rule is there at each of these x."""
        limits = np.concatenate([[-np.inf], self.middle, [np.inf]])
        return self.horizontal.cross(limits[:-1], limits[1:], points)


def _extent(line: list[PlacedWord]) -> tuple[float, float]:
    """The top and bottom of its middle word, which is seldom a superscript or a tall sign."""
    word = sorted(line, key=attrgetter("bottom"))[len(line) // 2]
    return word.top, word.bottom


def _add_turned(
    lines: list[list[PlacedWord]], order: dict[Word, int], placement: Placement
) -> None:
    """A label that is turned on its side joins the line nearest its middle, or makes one."""
    for run in runs_of(word for word in order if word.turn != placement.turn):
        left, top, right, bottom = placement.from_page(union(word.body for word in run.words))
        middle = (top + bottom) / 2
        beside = [line for line in lines if top <= sum(_extent(line)) / 2 <= bottom]
        if beside:
            line = min(beside, key=lambda line: abs(sum(_extent(line)) / 2 - middle))
            top, bottom = _extent(line)
        else:
            lines.append(line := [])
            top, bottom = middle - 0.5, middle + 0.5
        line += [PlacedWord(left, top, right, bottom, order[word], word) for word in run.words]


def _placed_lines(words: Sequence[Word], placement: Placement) -> list[list[PlacedWord]]:
    order = {word: index for index, word in enumerate(words)}
    lines = [
        [PlacedWord(*placement.from_page(word.body), order[word], word) for word in line.words]
        for line in lines_of([word for word in words if word.turn == placement.turn])
    ]
    _add_turned(lines, order, placement)
    return [sorted(line, key=attrgetter("left")) for line in lines]


def upright_table(words: Sequence[Word], rules: Sequence[Box], box: Box) -> UprightTable | None:
    """None when there are no words, or only leaders and typed rules."""
    if not words:
        return None
    placement = Placement(box, type_size(words) or 1, main_turn(words), reads_from_the_right(words))
    lines, ruled = [], [placement.from_page(rule) for rule in rules]
    for line in _placed_lines(words, placement):
        worded, typed = without_typed_rules(line)
        ruled += typed
        if worded := without_leaders(worded):
            lines.append(worded)
    if not lines:
        return None
    lines.sort(key=lambda line: sum(_extent(line)))
    placed = [word for line in lines for word in line]
    kept = [each.word for each in placed]
    left, right, order, size, has_leader = np.array(
        [(each.left, each.right, each.order, each.word.size, each.has_leader) for each in placed]
    ).T
    _, _, width, height = placement.from_page(box)
    return UprightTable(
        placement,
        width,
        height,
        *table_rules(ruled, width, height),
        kept,
        left,
        right,
        np.repeat(np.arange(len(lines)), [len(line) for line in lines]),
        order.argsort(kind="stable").argsort(),
        np.column_stack([traits_of(kept), size / placement.em - 1, has_leader]),
        *np.array([_extent(line) for line in lines]).T,
    )
