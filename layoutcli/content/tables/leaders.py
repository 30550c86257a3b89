"""Takes out of a table's lines the marks that only draw: dot leaders, and rules that are typed."""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from layoutcli.content.tables.tolerances import DOT_SPACING, FEWEST_MARKS
from layoutcli.geometry import Box
from layoutcli.text.words import Word

_DOTS = ".·…․‥"
_TYPED_RULE = re.compile(r"[-=_+|:–—─-╿]+")
_TYPED_BAR = frozenset("|│┃║")
_MAY_LEAD = re.compile(f"[{_DOTS}] ?[{_DOTS}]| [{_DOTS}]|…")  # not a full stop or a decimal point
_INNER_LEADER = re.compile(rf"(.*[{_DOTS}]{{{FEWEST_MARKS}}})([^{_DOTS}]+(?:\.\d+)?)")


class PlacedWord(Struct, frozen=True, gc=False):
    """A word in its table, which is upright and measured in ems."""

    left: float
    top: float
    right: float
    bottom: float
    order: int  # in the file
    word: Word
    has_leader: bool = False

    @property
    def text(self) -> str:
        return self.word.text

    def part(self, start: int, stop: int) -> "PlacedWord":
        """These characters, about where they lie. A dot is half as wide as a letter."""
        widths = [1 if letter in _DOTS else 2 for letter in self.text]
        unit = (self.right - self.left) / sum(widths)
        left, right = (self.left + unit * sum(widths[:count]) for count in (start, stop))
        word = replace(self.word, text=self.text[start:stop])
        return replace(self, left=left, right=right, word=word)


def without_typed_rules(line: list[PlacedWord]) -> tuple[list[PlacedWord], list[Box]]:
    """The line without the rules that are typed in dashes and bars; and those rules."""
    is_rule = all(_TYPED_RULE.fullmatch(word.text) for word in line)
    if is_rule and max(len(word.text) for word in line) >= FEWEST_MARKS:
        return [], [(w.left, (w.top + w.bottom) / 2, w.right, (w.top + w.bottom) / 2) for w in line]
    bars = [w for w in line if w.word.fixed_pitch and w.text in _TYPED_BAR]
    rules = [(w.left, w.top - 0.5, w.right, w.bottom + 0.5) for w in bars]
    return [word for word in line if word not in bars] if bars else line, rules


def _cut_after_leaders(line: list[PlacedWord]) -> Iterator[PlacedWord]:
    """A leader that runs right up to its number makes one word of two cells."""
    for word in line:
        if match := _INNER_LEADER.fullmatch(word.text):
            yield from (word.part(*match.span(group)) for group in (1, 2))
        else:
            yield word


def _dots_end(line: list[PlacedWord], start: int) -> int:
    """The index after the run of dots that follows this word."""
    end = start + 1
    while (
        end < len(line)
        and not line[end].text.strip(_DOTS)
        and line[end].left - line[end - 1].right < DOT_SPACING
    ):
        end += 1
    return end


def without_leaders(line: list[PlacedWord]) -> list[PlacedWord]:
    """The words that are no leader. Those that one follows say so."""
    if not _MAY_LEAD.search(" ".join([placed.word.text for placed in line])):
        return line
    line = list(_cut_after_leaders(line))
    kept: list[PlacedWord] = []
    at = 0
    while at < len(line):
        word, end = line[at], _dots_end(line, at)
        stem = word.text.rstrip(_DOTS)
        dots = "".join(each.text for each in line[at:end])[len(stem) :].replace("…", "...")
        # After a long entry there is room for only a dot or two before the number.
        is_remnant = (
            at + 1 < end < len(line) and stem[-1:].isalpha() and not line[end].text[0].isalpha()
        )
        if len(dots) < FEWEST_MARKS and not is_remnant:
            kept += line[at:end]
        else:
            kept += [word.part(0, len(stem))] if stem else []
            kept[-1:] = [replace(last, has_leader=True) for last in kept[-1:]]
        at = end
    return kept
