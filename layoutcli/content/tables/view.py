"""A table as its reader sees it: upright, and with the first column on the left."""

from collections.abc import Sequence
from dataclasses import dataclass

from layoutcli.geometry import Box
from layoutcli.text.lines import main_turn, reads_from_the_right, upright
from layoutcli.text.words import Word


@dataclass(frozen=True, slots=True)
class View:
    turn: int = 0
    mirrored: bool = False

    @classmethod
    def of(cls, words: Sequence[Word]) -> "View":
        return cls(main_turn(words), reads_from_the_right(words))

    def _flipped(self, box: Box) -> Box:
        left, top, right, bottom = box
        return (-right, top, -left, bottom) if self.mirrored else box

    def from_page(self, box: Box) -> Box:
        return self._flipped(upright(box, self.turn)) if self.turn or self.mirrored else box

    def to_page(self, box: Box) -> Box:
        return upright(self._flipped(box), -self.turn % 360)
