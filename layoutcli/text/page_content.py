"""What a page holds besides its pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from layoutcli.arrays import Floats
from layoutcli.geometry import Box
from layoutcli.pages.frame import as_boxes
from layoutcli.results.types import Notice
from layoutcli.text.words import Word


@dataclass(frozen=True)
class Content:
    words: tuple[Word, ...] = ()  # the visible ones
    text_layer: str = "none"
    images: tuple[Box, ...] = ()
    warnings: tuple[Notice, ...] = ()
    rules: tuple[Box, ...] = ()  # level and plumb lines, and the edges of shading
    drawings: tuple[Box, ...] = ()  # of paths and shadings, seen or not; of many specks, a sample
    user_unit: float = 1.0

    def moved(self, place: Callable[[Sequence[Box]], Floats], turn: int = 0) -> "Content":
        """With every box where `place` puts it, and the words turned clockwise."""
        boxes = as_boxes(place([word.box for word in self.words]))
        bodies = as_boxes(place([word.body for word in self.words]))
        words = tuple(
            structs.replace(word, box=box, body=body, turn=(word.turn + turn) % 360)
            for word, box, body in zip(self.words, boxes, bodies, strict=True)
        )
        others = (self.images, self.rules, self.drawings)
        images, rules, drawings = (tuple(as_boxes(place(each))) for each in others)
        return replace(self, words=words, images=images, rules=rules, drawings=drawings)
