"""Finds a page's formulas, and gives each its place in the text.

Most pages have none, and a glance at their fonts is all that they cost.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from layoutcli.content.passages import Passage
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


def _passages_to_read(passages: Sequence[Passage]) -> list[int]:
    """The numbers of those that have mathematics, and of the scraps that may belong to it."""
    wanted, scraps = [], []
    for at, passage in enumerate(passages):
        if passage.label in ("picture", "code"):
            continue
        signs = "".join([word.text for word in passage.words if word.mathematical])
        if passage.label == "table":  # its cells are passages of their own, unless it is a matrix
            wanted += [at] if _MATRIX.search(signs) else []
        elif passage.label == "formula" or not _ORDINARY.fullmatch(signs):
            wanted.append(at)
        elif signs or "=" in passage.text or len(passage.words) <= FRAGMENT:
            scraps.append(at)
    return sorted(wanted + scraps) if wanted else []


def _placed(formulas: Iterable["Formula"], passages: Sequence[Passage]) -> dict[int, Formulas]:
    """Lines and regions may cut a formula's characters apart. One stretch of them gets its LaTeX."""
    found: defaultdict[int, Formulas] = defaultdict(Formulas)
    for formula in formulas:
        stretches = defaultdict(list)
        for at, start, end in formula.sources:
            stretches[at].append((start, end))
        latex, (home, place, _) = formula.latex, formula.anchor
        for at in sorted(stretches, key=lambda at: at != home):
            joined = passages[at].joined(stretches[at])
            for start, end in sorted(joined, key=lambda each: not each[0] <= place < each[1]):
                found[at].spans.append(Span(start, end, latex=latex))
                latex = ""
    for at, own in found.items():
        own.spans.sort(key=lambda span: span.start)
        passage, first = passages[at], own.spans[0]
        is_whole = passage.text[first.start : first.end] == passage.text.strip()
        if is_whole and passage.label in ("formula", "table"):
            own.latex, own.spans = first.latex, []
    return found


def formulas_of(passages: Sequence[Passage], bars: Sequence[Box]) -> dict[int, Formulas]:
    """By the passage's number, for those that have any."""
    if not (wanted := _passages_to_read(passages)):
        return {}
    from layoutcli.content.formulas.reading import read_formulas  # its tables take time to build

    return _placed(read_formulas(passages, wanted, bars), passages)
