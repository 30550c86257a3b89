"""A region while it is being refined."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from layoutcli.geometry import Box, grown, union
from layoutcli.labels import CONTAINERS
from layoutcli.pages.content import Word
from layoutcli.refine.lines import Line, lines_of, reads_from_the_right, type_size

AIR = 0.15  # ems around the ink of text, so that a crop does not touch the letters


@dataclass(frozen=True, eq=False)
class Block:
    label: str
    score: float | None  # None: recovered from text that the model missed
    box: Box
    model_label: str | None = None
    rank: int | None = None
    words: tuple[Word, ...] = ()
    parent: int | None = None  # a position in the finished list

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self.words)

    @cached_property
    def size(self) -> float:
        return type_size(self.words)

    @cached_property
    def line_texts(self) -> list[str]:
        right_to_left = reads_from_the_right(self.words)
        return [line.text(right_to_left) for line in self.lines]

    @property
    def is_container(self) -> bool:
        return self.label in CONTAINERS

    def text(self) -> str:
        return "\n".join(self.line_texts)

    def holding(self, words: Iterable[Word]) -> "Block":
        """With these words, and the box that fits them."""
        held = tuple(words)
        return replace(
            self, words=held, box=grown(union(w.box for w in held), AIR * type_size(held))
        )

    def labelled(self, label: str) -> "Block":
        return self if label == self.label else replace(self, label=label)
