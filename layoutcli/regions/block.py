"""A block: a label, a box and the words in it. `Region` is its public form."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, groupby, takewhile
from operator import attrgetter

from layoutcli.geometry import Box, Placed, area, grown, union
from layoutcli.labels import CONTAINERS
from layoutcli.models.detection import Detection
from layoutcli.results.types import Style
from layoutcli.text.lines import Line, lines_of, main_turn, reads_from_the_right, type_size
from layoutcli.text.words import Word

SIZE_DIGITS = 2
SCRAP_WORDS = 4  # to a line
WHOLE_PAGE = 0.7  # share of its area
AIR = 0.15  # ems around the ink of text, so that a crop does not touch the letters


class Words(tuple[Word, ...]):
    """Remembers its lines, which outlive the copies that are made of a block."""

    def __init__(self, _: Iterable[Word]) -> None:
        self.size, self.turn = type_size(self), main_turn(self)

    @cached_property
    def lines(self) -> list[Line]:
        return lines_of(self, self.size)

    @cached_property
    def writing(self) -> tuple[list[str], bool]:
        """The text of each line, and whether they read from the right."""
        texts = [line.text() for line in self.lines]
        if all(map(str.isascii, texts)) or not reads_from_the_right(self):
            return texts, False
        return [line.text(right_to_left=True) for line in self.lines], True

    def fitted_box(self) -> Box:
        return grown(union([word.box for word in self]), AIR * self.size)


def as_words(words: Iterable[Word]) -> Words:
    return words if isinstance(words, Words) else Words(words)


NO_WORDS = Words(())


@dataclass(slots=True, eq=False)  # never changed, but a frozen one is slow to make
class Block(Placed):
    label: str
    score: float | None  # None: recovered from text that the model missed
    box: Box
    model_label: str | None = None
    rank: int | None = None
    words: tuple[Word, ...] = NO_WORDS
    parent: int | None = None  # a position in the finished list
    certainty: float = 0.0  # 0 at the model's threshold, 1 where it is sure
    is_final: bool = False  # its label is a model's that the judge may not overrule
    _words: Words = field(init=False, repr=False)  # the same, by their own type

    def __post_init__(self) -> None:
        self.words = self._words = as_words(self.words)

    @property
    def turn(self) -> int:
        return self._words.turn

    @property
    def is_sure(self) -> bool:
        return self.certainty >= 1

    @property
    def lines(self) -> list[Line]:
        return self._words.lines

    @property
    def size(self) -> float:
        return self._words.size

    @property
    def line_texts(self) -> list[str]:
        return self._words.writing[0]

    @property
    def reads_from_the_right(self) -> bool:
        return self._words.writing[1]

    @property
    def is_container(self) -> bool:
        return self.label in CONTAINERS

    def text(self) -> str:
        return "\n".join(self.line_texts)

    def style(self) -> Style | None:
        """The type of most of its letters."""
        if not self.words:
            return None
        letters = bold = italic = fixed = 0
        for word in self.words:
            count = len(word.text)
            letters += count
            bold += count if word.bold else 0
            italic += count if word.italic else 0
            fixed += count if word.fixed_pitch else 0
        size, half = round(self.size, SIZE_DIGITS), letters / 2
        return Style(size, bold > half, italic > half, fixed > half, self._bold_opening())

    def _bold_opening(self) -> int:
        """How much of the text is bold before what is not, as a run-in heading is."""
        if not self.lines[0].words[0].bold or self.reads_from_the_right:
            return 0
        opening = list(
            takewhile(attrgetter("bold"), (w for line in self.lines for w in line.words))
        )
        if len(opening) == len(self.words):
            return 0
        wanted = len("".join("".join(word.text for word in opening).split()))
        counts = accumulate(not letter.isspace() for letter in self.text())
        return next((at + 1 for at, count in enumerate(counts) if count >= wanted), 0)

    def at(self, box: Box, words: tuple[Word, ...] | None = None) -> "Block":
        """With another box, and perhaps other words. `replace` takes five times as long."""
        words = self.words if words is None else words
        return Block(
            self.label, self.score, box, self.model_label, self.rank, words, self.parent,
            self.certainty, self.is_final,
        )  # fmt: skip

    def holding(self, words: Iterable[Word]) -> "Block":
        """With these words, and the box that fits them."""
        held = as_words(words)
        return self.at(held.fitted_box(), held)

    def spanning(self, parts: Sequence["Block"]) -> "Block":
        """With the words of these, in their order, and the box around them."""
        words = tuple(word for part in parts for word in part.words)
        return self.at(union(part.box for part in parts), words)

    def joined(self, others: Iterable["Block"]) -> "Block":
        return self.spanning([self, *others])

    def without(self, taken: set[Word]) -> list["Block"]:
        """One block for each stretch of its other words, so that they keep their order."""
        in_order = (word for line in self.lines for word in line.words)
        stretches = groupby(in_order, taken.__contains__)
        return [self.holding(words) for is_taken, words in stretches if not is_taken]

    def with_lines(self, lines: Sequence[Line]) -> "Block":
        """With its words set out in these lines, as fields are, in place of the printed ones."""
        words = Words(self.words)
        words.lines = list(lines)
        return self.at(self.box, words)

    def labelled(self, label: str) -> "Block":
        return self if label == self.label else replace(self, label=label)


def block_of(words: Iterable[Word], label: str = "text") -> Block:
    """For words that no detection has."""
    held = Words(words)
    return Block(label, None, held.fitted_box(), words=held)


def block_for(found: Detection) -> Block:
    """Without words as yet."""
    return Block(
        found.label,
        found.score,
        found.box,
        found.model_label,
        found.rank,
        certainty=found.certainty,
        is_final=found.is_final,
    )


def fills_page(block: Block, size: tuple[float, float]) -> bool:
    return area(block.box) > WHOLE_PAGE * area((0, 0, *size))


def is_fragment(block: Block) -> bool:
    """Whether it is a few words that the model missed, as a chart's ticks and legends are."""
    if block.score is not None or not block.words or block.is_container or block.label == "caption":
        return False
    return all(line.word_count <= SCRAP_WORDS for line in block.lines)
