"""What the reviser reads from a line: how it opens, how it ends, and its type."""

import re

from msgspec import Struct

from layoutcli.text import lexicon
from layoutcli.text.lines import Line

OPENINGS = (
    lexicon.BULLET, lexicon.ENUMERATOR, lexicon.CAPTION, lexicon.CLEAR_NOTE_MARK,
    lexicon.SOURCE_NOTE, re.compile(r"(?:[A-Z]{1,3}\.)?\d{1,2}(?:\.\d{1,2})+\.?\s"),
    re.compile(r"\d{1,3}\s"), re.compile(r"[A-Z]\.\s|[IVX]+\.\s"), re.compile(r"[\[【]\d{4}"),
    re.compile(r"[・※①-⒛]|[(（]\w{1,3}[)）]|\w{1,3}[．、）]"),
)  # fmt: skip


class Row(Struct, frozen=True, eq=False):
    """A line, with what was read from its text."""

    line: Line
    text_left: float  # where its second word begins: after the marker, if it has one
    opening: list[float]
    ending: list[float]
    face: list[float]

    @property
    def is_marked(self) -> bool:
        """Whether it begins with a bullet, a number or another mark."""
        marker = self.line.words[0].text
        return any(self.opening[: len(OPENINGS)]) or not marker[0].isalpha()

    @property
    def ends_a_sentence(self) -> bool:
        return self.line.words[-1].text.endswith((".", "。"))


def row_of(line: Line, text: str) -> Row:
    words, first, last = line.words, text[0], text[-1]
    opening = [0.0] * len(OPENINGS)
    if not lexicon.PLAIN_OPENING.match(text):
        opening = [pattern.match(text) is not None for pattern in OPENINGS]
    opening += first.islower(), first.isupper(), first.isdigit(), len(words[0].text) == 1
    ending: list[float] = [
        lexicon.SENTENCE_END.search(text[-4:]) is not None,
        last == ":", last == ";", last == ",", last == "-", last.isalpha(), last.isdigit(),
    ]  # fmt: skip
    bold = italic = 0
    for word in words:
        bold += word.bold
        italic += word.italic
    face = [
        bold / len(words), italic / len(words),
        words[0].bold, words[-1].bold, words[0].italic, words[0].fixed_pitch, text.isupper(),
    ]  # fmt: skip
    return Row(line, words[1 if len(words) > 1 else 0].left, opening, ending, face)
