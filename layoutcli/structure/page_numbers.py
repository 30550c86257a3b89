"""Which number on each page is the page's own.

An invoice's number or a year rises by one too, so to count the pages is not enough. Where doubt
remains there is no page number, and the line is kept.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from layoutcli.geometry import x_overlap
from layoutcli.structure.drafts import Draft, by_page, pages_near
from layoutcli.structure.margins import is_short, outer_rows
from layoutcli.structure.numbering import roman
from layoutcli.text.lexicon import YEAR, PageNumber, page_numbers_in

WIDEST_LETTER = 0.75  # ems: a line that is wider than its letters can be has a gap in it
CENTRED = 0.05  # of the paper's width
LONG_NUMBER = 1000
NAME_WORDS = 3  # a running title has so many words, where "Invoice 7" has fewer
_WORD_OR_NUMBER = re.compile(r"[-−(]?\d[\d.,]*(?<![.,])|[^\s.,:;|•·–—-]+")


@dataclass(frozen=True)
class Folio:
    """The number that is printed on a page."""

    number: str
    rests: Mapping[str, str]  # each line that bears it, and what else that line says


PageNumbers = Mapping[int, Folio]  # by the page's place in the file


@dataclass(frozen=True)
class _Candidate:
    draft: Draft
    edge: str
    line: str
    found: PageNumber
    is_spread: bool  # its line has a wide gap

    @property
    def value(self) -> int:
        digits = self.found.number.rpartition("-")[2]
        return int(digits) if digits.isdecimal() else roman(digits)

    @property
    def series(self) -> tuple[str, bool]:
        """The same for numbers that count together: "iv" and "v", or "F-1" and "F-2"."""
        prefix, _, digits = self.found.number.rpartition("-")
        return prefix, digits.isdecimal()

    def counts_with(self, other: "_Candidate") -> bool:
        step = other.draft.page - self.draft.page
        return self.series == other.series and other.value - self.value == step

    def is_like(self, other: "_Candidate") -> bool:
        return self.edge == other.edge and bool(self.found.rest) == bool(other.found.rest)

    def faces(self, other: "_Candidate") -> bool:
        """Whether they mirror each other, as the numbers of a left and a right page do."""
        if self.found.rest and other.found.rest and self.found.is_first != other.found.is_first:
            return True
        is_across = x_overlap(self.draft.first.box, other.draft.first.box) < 0
        return is_across and self.found.rest == other.found.rest


def _candidates(page: Sequence[Draft]) -> Iterator[_Candidate]:
    edges = outer_rows([draft for draft in page if not draft.furniture])
    for draft in page:
        edge = draft.furniture or (edges.get(draft) if is_short(draft) else None)
        if edge is None:
            continue
        for line, (left, _, right, _) in zip(draft.lines, draft.first.lines, strict=False):
            is_spread = right - left > WIDEST_LETTER * draft.style.size * len(line)
            for found in page_numbers_in(line):
                if found.rest or draft.kind == "paragraph":  # a heading may be a chapter's number
                    yield _Candidate(draft, edge, line, found, is_spread)


def _is_set_as_one(own: _Candidate, fellows: Sequence[_Candidate], page_count: int) -> bool:
    """Whether a number that counts the pages, with these fellows, also looks like their number."""
    found, part = own.found, own.draft.first
    beside = (other for other in fellows if abs(other.draft.page - own.draft.page) == 1)
    sides = [own.faces(other) for other in beside if other.is_like(own)]
    if found.is_named or (sides and all(sides)):
        return True
    if not found.rest:
        width, _ = part.paper
        is_centred = abs(part.left + part.right - width) < 2 * CENTRED * width
        is_usual = is_centred or own.value < LONG_NUMBER
        is_placed = own.edge == "footer" and is_usual and not YEAR.fullmatch(found.number)
        return own.value <= page_count or is_placed
    if own.value > page_count:
        return own.value < LONG_NUMBER and (own.is_spread or found.is_apart)
    words = found.rest.split()
    is_title = len(words) >= NAME_WORDS and not words[-1].islower() and not part.style.bold
    is_plain = any(
        one.draft.kind == "paragraph" for one in (own, *fellows) if one.found.rest == found.rest
    )
    return found.is_apart or own.is_spread or (is_title and is_plain)


def _is_page_number(own: _Candidate, near: Sequence[_Candidate], page_count: int) -> bool:
    found = own.found
    if found.is_named and (not found.rest or own.value == own.draft.page):
        return True
    if fellows := [other for other in near if own.counts_with(other)]:
        return _is_set_as_one(own, fellows, page_count)
    if found.rest or not own.draft.furniture:
        return False
    # On its own, it has only its label to show; and totals, which do not count, have that too.
    has_rival = any(other.series == own.series and not other.found.rest for other in near)
    return own.value == own.draft.page or (not has_rival and own.value < LONG_NUMBER)


def page_numbers(drafts: Sequence[Draft], page_count: int) -> PageNumbers:
    """Of two numbers that could be a page's, the plainer is, and then the nearer to its place."""
    candidates = {page[0].page: list(_candidates(page)) for page in by_page(drafts)}
    numbers = {}
    for page, own in candidates.items():
        near = [other for number in pages_near(page) for other in candidates.get(number, ())]
        if likely := [one for one in own if _is_page_number(one, near, page_count)]:
            best = min(
                likely,
                key=lambda one: (
                    not one.found.is_named or bool(one.found.rest),
                    abs(one.value - page),
                ),
            )
            number = best.found.number
            rests = {one.line: one.found.rest for one in likely if one.found.number == number}
            numbers[page] = Folio(number, rests)
    return numbers


def words_of(line: str) -> str:
    """A line's words and numbers alone, to compare it with others by."""
    return " ".join(_WORD_OR_NUMBER.findall(line.casefold())) or line.strip()


def wording(draft: Draft, numbers: PageNumbers) -> frozenset[str]:
    """The words and numbers of each of its lines, less the page's number."""
    rests = numbers[draft.page].rests if draft.page in numbers else {}
    return frozenset(words_of(rests.get(line, line)) for line in draft.lines) - {""}
