"""Finds a page's formulas, and gives each its place in the text.

Most pages have none, and a glance at their fonts is all that they cost.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from layoutcli.content.passages import DISPLAYED, Passage, Stretch
from layoutcli.geometry import Box
from layoutcli.results.spans import Span

if TYPE_CHECKING:
    from layoutcli.content.formulas.reading import Formula

FRAGMENT = 6  # words: a shorter passage may be a limit or a numerator that has strayed
# Bullets, leaders, note marks and signs that prose takes from a mathematical font.
_ORDINARY = re.compile(r"[\s!-/:-@\[-`{-¿×÷‐-⁞™←-↓−∗∙∘■-◿☐-➿\ue000-\uf8ff\d]*")
_MATRIX = re.compile("[⎛⎡].*[⎠⎦]", re.DOTALL)  # pieces of tall brackets


@dataclass
class Formulas:
    """Those of one passage. Empty LaTeX marks a part of a formula that is written elsewhere."""

    latex: str | None = None  # if the whole passage is a displayed formula
    spans: list[Span] = field(default_factory=list)


def _is_typed(listing: Passage) -> bool:
    """As a program is. An algorithm in a paper is set like prose, and has formulas."""
    return sum([word.fixed_pitch for word in listing.words]) > len(listing.words) / 2


def _may_belong(passage: Passage) -> bool:
    """On a page with mathematics: whether it may be part of a formula, or has one in text fonts."""
    if len(passage.words) <= FRAGMENT or "=" in passage.text:
        return True
    return any(word.mathematical or (word.mixed and word.italic) for word in passage.words)


def _passages_to_read(passages: Sequence[Passage]) -> list[int]:
    """The numbers of those that have mathematics, or may have."""
    wanted, others = [], []
    for at, passage in enumerate(passages):
        if passage.label == "picture" or (passage.label == "code" and _is_typed(passage)):
            continue
        signs = "".join([word.text for word in passage.words if word.mathematical])
        if passage.label == "table":  # its cells are passages of their own, unless it is a matrix
            wanted += [at] if _MATRIX.search(signs) else []
        elif passage.label == "formula" or not _ORDINARY.fullmatch(signs):
            wanted.append(at)
        else:
            others.append(at)
    return sorted(wanted + [at for at in others if _may_belong(passages[at])]) if wanted else []


def _covers(stretches: Sequence[Stretch], passage: Passage) -> bool:
    return [passage.text[start:end] for start, end in passage.joined(stretches)] == [
        passage.text.strip()
    ]


def _placed(formulas: Iterable["Formula"], passages: Sequence[Passage]) -> dict[int, Formulas]:
    """Lines and regions may cut a formula's characters apart. One stretch of them gets its LaTeX."""
    found: dict[int, Formulas] = defaultdict(Formulas)
    tagged: dict[int, str] = {}
    for formula in formulas:
        stretches = defaultdict(list)
        for at, start, end in formula.sources:
            stretches[at].append((start, end))
        latex, (home, place, _) = formula.latex, formula.anchor
        if passages[home].label == "table" and not _covers(stretches[home], passages[home]):
            continue  # it stays a table, whose cells are read apart
        if formula.tagged:
            tagged[home] = formula.tagged
        for at in sorted(stretches, key=lambda at: at != home):
            joined = passages[at].joined(stretches[at])
            for start, end in sorted(joined, key=lambda each: not each[0] <= place < each[1]):
                found[at].spans.append(Span(start, end, latex=latex))
                latex = ""
    for at, own in found.items():
        own.spans.sort(key=lambda span: span.start)
        passage, written = passages[at], [span.latex for span in own.spans if span.latex]
        is_whole = _covers([(span.start, span.end) for span in own.spans], passage)
        if is_whole and len(written) < 2 and passage.label in DISPLAYED:
            own.latex, own.spans = tagged.get(at, "".join(written)), []
    return found


def formulas_of(passages: Sequence[Passage], bars: Sequence[Box]) -> dict[int, Formulas]:
    """By the passage's number, for those that have any."""
    if not (wanted := _passages_to_read(passages)):
        return {}
    from layoutcli.content.formulas.reading import read_formulas  # its tables take time to build

    return _placed(read_formulas(passages, wanted, bars), passages)
