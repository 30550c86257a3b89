"""What a page holds besides its pixels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from msgspec import structs

from layoutcli.arrays import Floats
from layoutcli.geometry import Box
from layoutcli.pages.annotations import Hyperlink, Widget
from layoutcli.pages.frame import as_boxes
from layoutcli.pages.ink import Ink
from layoutcli.pages.rules import inked_rules
from layoutcli.pages.upright import Pose
from layoutcli.results.types import Notice
from layoutcli.text.scripts import count_unknown
from layoutcli.text.words import Word

Item = TypeVar("Item", Hyperlink, Widget)


@dataclass(frozen=True)
class Content:
    words: tuple[Word, ...] = ()  # the visible ones
    text_layer: str = "none"
    images: tuple[Box, ...] = ()
    warnings: tuple[Notice, ...] = ()
    rules: tuple[Box, ...] = ()  # horizontal and vertical lines, and the edges of shading
    drawings: tuple[Box, ...] = ()  # of paths and shadings, seen or not; of many specks, a sample
    user_unit: float = 1.0
    bars: tuple[Box, ...] = ()  # thin strokes, fills and images, each as it is: a fraction's bar
    links: tuple[Hyperlink, ...] = ()  # one for each line of a link
    widgets: tuple[Widget, ...] = ()
    strikeouts: tuple[Box, ...] = ()  # the text under annotations that strike it out
    page_label: str = ""  # what a viewer shows as the page's number

    def unknown_characters(self) -> tuple[Notice, ...]:
        """A warning, if any characters of its words have no known meaning."""
        if not (count := count_unknown("".join([word.text for word in self.words]))):
            return ()
        message = (
            f"characters that their fonts do not name: {count}, given as U+FFFD or private codes"
        )
        return (Notice("unknown_characters", message),)

    def upright(self, pose: Pose) -> "Content":
        """On the page set upright. Rules and drawings that would lie askew there are left out."""
        level = replace(self, rules=(), drawings=()) if pose.skew else self
        return level.moved(pose.carried, pose.turn)

    def moved(self, place: Callable[[Sequence[Box]], Floats], turn: int = 0) -> "Content":
        """With every box where `place` puts it, and the words turned clockwise."""

        def carried(boxes: Sequence[Box]) -> tuple[Box, ...]:
            return tuple(as_boxes(place(boxes)))

        def placed(items: Sequence[Item]) -> tuple[Item, ...]:
            boxes = carried([item.box for item in items])
            return tuple(replace(item, box=box) for item, box in zip(items, boxes, strict=True))

        sources = {word.page_glyphs for word in self.words}
        glyphs = {source: source and source.moved(place) for source in sources}
        boxes = carried([word.box for word in self.words])
        bodies = carried([word.body for word in self.words])
        words = tuple(
            structs.replace(
                word,
                box=box,
                body=body,
                turn=(word.turn + turn) % 360,
                page_glyphs=glyphs[word.page_glyphs],
            )
            for word, box, body in zip(self.words, boxes, bodies, strict=True)
        )
        return replace(
            self,
            words=words,
            images=carried(self.images),
            rules=carried(self.rules),
            drawings=carried(self.drawings),
            bars=carried(self.bars),
            links=placed(self.links),
            widgets=placed(self.widgets),
            strikeouts=carried(self.strikeouts),
        )


def page_rules(content: Content, ink: Ink) -> tuple[Box, ...]:
    """The drawn ones or, where the words were recognised in an image, those in its ink."""
    if content.text_layer == "native" or not content.words:
        return content.rules
    return inked_rules(*ink.reduced, [word.box for word in content.words])
