"""The level of each heading: from bookmarks, else from numbers, else from type."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from layoutcli.results.types import Style
from layoutcli.structure.drafts import SAME_GUESSED_SIZE, Draft
from layoutcli.structure.headings import Look, look_of
from layoutcli.structure.numbering import Number, numbers_of
from layoutcli.text.lexicon import BACK_MATTER, CONTENTS, STOCK_HEADINGS, letters

SAME_SIZE = 0.03
DISPLAY = 1.3  # times the body's size


@dataclass(frozen=True, eq=False)
class Heading:
    draft: Draft
    look: Look
    number: Number | None
    bookmarked: int | None  # its level among the bookmarks
    leads: bool  # the next heading follows it directly, and looks the same
    has_next: bool  # the next number of its series comes later

    @property
    def name(self) -> str:
        return letters(self.draft.text)


def _common_sizes(drafts: Sequence[Draft]) -> dict[float, float]:
    """Maps each size to the commonest that it cannot be told from."""
    slack = SAME_GUESSED_SIZE / 2 if any(d.first.is_guessed for d in drafts) else SAME_SIZE
    common: dict[float, float] = {}
    kept: list[float] = []
    for size, _ in Counter(draft.style.size for draft in drafts).most_common():
        common[size] = next((other for other in kept if abs(size - other) <= slack * other), size)
        if common[size] == size:
            kept.append(size)
    return common


def _is_next(own: Number, later: Number) -> bool:
    """A division's count may have a gap, or a letter: "Item 7A" comes after "Item 7"."""
    return later.follows(own) or (own.is_division and later.path >= own.path != (1,))


def _have_next(numbers: Sequence[Number | None]) -> list[bool]:
    later: dict[str, Number] = {}
    found = []
    for number in reversed(numbers):
        after = number and later.get(number.series)
        found.append(bool(number and after and _is_next(number, after)))
        if number:
            later[number.series] = number
    return found[::-1]


def _headings(drafts: Sequence[Draft]) -> list[Heading]:
    own = [draft for draft in drafts if draft.kind == "heading"]
    sizes, numbers = _common_sizes(own), numbers_of([draft.line for draft in own])
    looks = {draft: look_of(draft, sizes[draft.style.size]) for draft in own}
    leading = {
        d for d, after in pairwise(drafts) if after in looks and looks.get(d) == looks[after]
    }
    return [
        Heading(draft, looks[draft], number, draft.level, draft in leading, has_next)
        for draft, number, has_next in zip(own, numbers, _have_next(numbers), strict=True)
    ]


def _with_levels_of_their_like(headings: Sequence[Heading]) -> list[Heading]:
    """A heading that the bookmarks leave out has the level of those that are set as it is."""

    def sort(heading: Heading) -> tuple[Look, str | None]:
        return heading.look, heading.number.series if heading.number else None

    levels: dict[tuple[Look, str | None], set[int]] = {}
    for heading in headings:
        if heading.bookmarked:
            levels.setdefault(sort(heading), set()).add(heading.bookmarked)
    return [
        replace(heading, bookmarked=min(like))
        if not heading.bookmarked and len(like := levels.get(sort(heading), set())) == 1
        else heading
        for heading in headings
    ]


def _outranks(upper: Heading, lower: Heading, body: Style) -> bool:
    """Whether `lower`, which comes later, stands under `upper`, when no series decides."""
    if lower.name in CONTENTS and not upper.number:
        return False
    if upper.name in CONTENTS or (upper.name in STOCK_HEADINGS and lower.name in BACK_MATTER):
        return False
    are_stock = upper.name in STOCK_HEADINGS and lower.name in STOCK_HEADINGS
    if are_stock and upper.look.size == lower.look.size and not upper.number and not upper.leads:
        return False  # small capitals may be stored as capitals in one, and not in the other
    if upper.look != lower.look:
        return upper.look > lower.look
    if lower.name in STOCK_HEADINGS and not lower.number and not upper.leads:
        return False
    if upper.number:
        return bool(lower.number) or upper.look.size < DISPLAY * body.size
    if lower.number and lower.number.path[-1] != 1:
        return False
    return upper.leads and not lower.leads


def _by_number(open_: Sequence[Heading], heading: Heading) -> int | None:
    """How many of the open headings stay open, when the heading's number says."""
    own = heading.number
    if own is None:
        return None
    is_nested = len(own.path) > 1  # "2.1" says where it stands, and "1." may stand anywhere
    numbered = [(at, above, above.number) for at, above in enumerate(open_) if above.number][::-1]
    for at, above, other in numbered:
        is_alike = is_nested or own.is_division or above.look.size == heading.look.size
        if other.series == own.series and own.follows(other) and is_alike:
            return at
    for at, _, other in numbered:
        if own.lies_under(other):
            return at + 1
    for at, above, other in numbered:
        if other.series == own.series and (is_nested or above.look == heading.look):
            return at
        if other.is_decimal and len(other.path) < len(own.path):
            return at + 1
    if numbered and own.series == "chapter":  # "Appendix A" after "4 Results"
        at, outermost, other = numbered[-1]
        return at if other.series == "1" and heading.look <= outermost.look else None
    return None


def _encloses(above: Heading, coming: Heading | None) -> bool:
    """A section is still open if a part of it, or the "2.4" that ends "2.3", is yet to come."""
    if coming is None:
        return False
    if above.bookmarked and coming.bookmarked:
        return above.bookmarked < coming.bookmarked
    own, other = above.number, coming.number
    if own is None or other is None:
        return False
    is_sibling = len(own.path) > 1 and other.series == own.series and other.follows(own)
    return is_sibling or other.lies_under(own)


def _awaits_its_next(open_: Sequence[Heading], heading: Heading) -> bool:
    """Whether the innermost open section goes on past this heading, up to its next number.

    All between "Item 8" and "Item 9" is in Item 8, however large, but for the like of its parents.
    """
    *parents, above = open_
    if not (above.has_next and above.number):
        return False
    if above.number.is_division and not (heading.number and heading.number.series == "chapter"):
        is_like_a_parent = any(
            parent.look == heading.look and bool(parent.number) == bool(heading.number)
            for parent in parents
        )
        is_outer = bool(heading.number) and heading.look > above.look
        return not is_like_a_parent and not is_outer
    is_smaller = heading.look.size <= above.look.size
    return is_smaller and not heading.number and heading.name not in STOCK_HEADINGS


def _stay_open(
    open_: Sequence[Heading], heading: Heading, coming: Heading | None, body: Style
) -> int:
    """How many of the open sections the heading stands in. Its level is one more."""
    if level := heading.bookmarked:
        outer = (at for at, above in enumerate(open_, 1) if (above.bookmarked or level) < level)
        return max(outer, default=0)
    if (count := _by_number(open_, heading)) is not None:
        return count
    for count in range(len(open_), 0, -1):
        above = open_[count - 1]
        is_inside = _outranks(above, heading, body) or _encloses(above, coming)
        if is_inside or _awaits_its_next(open_[:count], heading):
            return count
    return 0


def with_levels(drafts: Sequence[Draft], body: Style) -> list[Draft]:
    """A heading's level is one more than that of the section that it stands in."""
    headings = _with_levels_of_their_like(_headings(drafts))
    coming: dict[Heading, Heading | None] = {}
    placed = None
    for heading in reversed(headings):
        coming[heading] = placed
        if heading.bookmarked or (heading.number and heading.number.is_decimal):
            placed = heading
    open_: list[Heading] = []
    levels = {}
    for heading in headings:
        open_[_stay_open(open_, heading, coming[heading], body) :] = [heading]
        levels[heading.draft] = len(open_)
    return [replace(draft, level=levels[draft]) if draft in levels else draft for draft in drafts]
