"""List items: their markers, and how they nest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from layoutcli.geometry import y_overlap
from layoutcli.labels import CHECKBOXES
from layoutcli.results.structure import CHECKED, UNCHECKED
from layoutcli.structure.drafts import FLOATS, FLOWING, HEADINGS, Draft, Part
from layoutcli.structure.numbering import Number, number_of
from layoutcli.text.lexicon import PRIVATE_USE, YEAR, ListMarker, is_right_to_left, list_marker

INDENT = 0.6  # ems: an item that begins so much further in belongs to the one before
WIDE_INDENT = 1.4  # the same under a like marker, where less is a paragraph's first line
COLUMN = 8  # and one that begins so much further is in another column
NAME_WORDS = 4  # at most
_INITIAL = re.compile(r"[A-Z]\.")
_BOX = re.compile(rf"[☐☑☒□■✓✔✗✘{PRIVATE_USE}\ufffd]\s*|\[[ xX]?\]\s*")


def _marker(draft: Draft) -> ListMarker | None:
    """One that has text after it. "2.1" and "[Knu84]" are names, and stay in the text."""
    found = list_marker(draft.text)
    if found is None or found.end == len(draft.text) or found.kind == "decimal":
        return None
    return None if found.kind == "key" and not found.text[1].isdecimal() else found


def _number(marker: str | None, letter_before: int = 0) -> Number | None:
    return number_of(f"{marker} ", letter_before) if marker else None


def _counts_on(upper: Draft, lower: Draft) -> bool:
    """Whether the lower one's marker is the next after the upper one's: "(b)" after "(a)"."""
    above, below = _marker(upper), _marker(lower)
    if not (above and below and (before := _number(above.text))):
        return False
    own = _number(below.text, before.path[0] if before.is_letter else 0)
    return own is not None and own.series == before.series and own.follows(before)


def _notes_in_lists(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """Notes that go on with the count of the list just above them, in its type: references."""
    last: Draft | None = None
    for draft in drafts:
        is_next = last and last.first.has_size_of(draft.first) and _counts_on(last, draft)
        if draft.kind == "note" and is_next:
            yield draft
        last = draft if draft.kind in FLOWING or (draft.kind == "note" and is_next) else None


def counted_items(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """Paragraphs and notes that have a bullet, or whose number is one of a count."""
    yield from _notes_in_lists(drafts)
    last: Draft | None = None  # the latest item with a marker
    follows_item = False
    for draft, after in zip(drafts, [*drafts[1:], None], strict=False):
        marker = _marker(draft) if draft.kind in FLOWING else None
        is_item = draft.kind == "list_item"
        if marker and not is_item and not draft.has_fields:
            is_counted = (last and _counts_on(last, draft)) or (after and _counts_on(draft, after))
            is_dashed = marker.kind == "dash" and follows_item
            if is_item := bool(is_counted) or is_dashed or marker.kind == "bullet":
                yield draft
        last, follows_item = draft if is_item and marker else last, is_item


def _is_bibliography(items: Sequence[Draft]) -> bool:
    """Most name a year, and what might be markers are initials, which make no series."""
    if not all(_INITIAL.fullmatch(marker.text) for marker in map(_marker, items) if marker):
        return False
    in_series = sum(_counts_on(upper, lower) for upper, lower in pairwise(items))
    dated = sum(YEAR.search(item.text) is not None for item in items)
    return in_series < (len(items) - 1) / 2 and dated > len(items) / 2


def _lists(drafts: Sequence[Draft]) -> Iterator[list[Draft]]:
    text = (draft for draft in drafts if not draft.furniture)
    return (list(run) for kind, run in groupby(text, lambda d: d.kind) if kind == "list_item")


def unmarked_among_marked(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """Items without a marker in a list whose others have one: they are its paragraphs."""
    for items in _lists(drafts):
        unmarked = [item for item in items if item.label not in CHECKBOXES]
        unmarked = [item for item in unmarked if not list_marker(item.text)]
        if len(unmarked) <= len(items) / 2 and not _is_bibliography(items):
            yield from unmarked


def lone_names(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """What only an initial makes an item, as under a letter: "J. Ward"."""
    lettered = [d for d in drafts if (found := _marker(d)) and _INITIAL.fullmatch(found.text)]
    for item, *others in _lists(drafts):
        is_name = not others and len(item.text.split()) <= NAME_WORDS and item in lettered
        if is_name and not any(_counts_on(item, d) or _counts_on(d, item) for d in lettered):
            yield item


def _checkbox(draft: Draft) -> Draft:
    end = len(draft.text.removesuffix(f" {CHECKED}").removesuffix(f" {UNCHECKED}"))
    box = _BOX.match(draft.text, 0, end)
    marker = CHECKED if draft.label == "checkbox_selected" else UNCHECKED
    return replace(draft, marker=marker, content=draft.content[box.end() if box else 0 : end])


def _items(draft: Draft) -> Iterator[Draft]:
    """The model may box several items as one. A dash or a number may begin any line."""
    first = _marker(draft)
    starts = draft.line_starts() if first and first.kind == "bullet" else []
    starts = [at for at in starts if first and draft.text.startswith(f"{first.text} ", at)]
    for item in draft.cut_at(starts):
        marker = _marker(item)
        yield (
            replace(item, marker=marker.text, content=item.content[marker.end :])
            if marker
            else item
        )


def with_markers(drafts: Sequence[Draft]) -> list[Draft]:
    """One draft for each item, with its marker taken off its text."""
    references = {item for items in _lists(drafts) if _is_bibliography(items) for item in items}
    result: list[Draft] = []
    for draft in drafts:
        if draft.kind != "list_item":
            result.append(draft)
        elif draft.label in CHECKBOXES:
            result.append(_checkbox(draft))
        else:
            result += [draft] if draft in references else _items(draft)
    return result


@dataclass(frozen=True)
class _Open:
    """An item that later ones may stand under."""

    item: Draft
    margin: float  # in the column of the latest item
    number: Number | None

    @property
    def series(self) -> str | None:
        return self.number.series if self.number else self.item.marker

    def follows(self, other: "_Open") -> bool:
        if self.number is None or other.number is None:
            return False
        return self.series == other.series and self.number.follows(other.number)


def _margin(part: Part) -> float:
    """Where its lines begin, counted in the direction of reading."""
    is_mirrored = is_right_to_left(part.region.text or "")
    return -part.right if is_mirrored else part.left


def _opened(item: Draft, above: Sequence[_Open]) -> _Open:
    letters = [one.number.path[0] for one in above if one.number and one.number.is_letter]
    return _Open(item, _margin(item.first), _number(item.marker, letters[-1] if letters else 0))


def _is_in_column_of(above: Part, below: Part) -> bool:
    is_near = abs(_margin(below) - _margin(above)) < COLUMN * below.style.size
    return above.page == below.page and below.top >= above.top and is_near


def _is_beside(before: Draft, after: Draft) -> bool:
    """Whether they are checkboxes on one line, as "Yes" and "No" are."""
    is_level = y_overlap(before.first.box, after.first.box) > after.first.height / 2
    return (
        is_level
        and before.first.page == after.first.page
        and {before.label, after.label} <= CHECKBOXES
    )


def _depth_by_margin(open_: Sequence[_Open], own: _Open) -> int:
    size = own.item.style.size
    depth = sum(one.margin < own.margin - INDENT * size for one in open_)
    if depth and (parent := open_[depth - 1]).series == own.series:
        # Numbers may be set flush right, so that "ii." begins further in than "iii.".
        starts_anew = own.number is not None and own.number.path == (1,)
        is_near = own.margin - parent.margin < WIDE_INDENT * size and not starts_anew
        is_sibling = own.follows(parent) or is_near
        return depth - 1 if is_sibling else depth
    return depth


def _placed(open_: Sequence[_Open], own: _Open) -> list[_Open]:
    """The items that this one stands under, and itself."""
    if not open_ or _is_in_column_of(open_[-1].item.last, own.item.first):
        return [*open_[: _depth_by_margin(open_, own)], own]
    # Margins differ between columns and facing pages, so the marker says more than the place.
    like = [depth for depth, one in enumerate(open_) if one.series == own.series]
    if like:
        depth = min(
            like, key=lambda at: (not own.follows(open_[at]), abs(open_[at].margin - own.margin))
        )
        shift = own.margin - open_[depth].margin
        return [*(replace(one, margin=one.margin + shift) for one in open_[:depth]), own]
    if abs(own.margin - open_[-1].margin) < COLUMN * own.item.style.size:
        return [*open_[: _depth_by_margin(open_, own)], own]
    return [own]


def _ends_the_list(draft: Draft, open_: Sequence[_Open]) -> bool:
    if draft.furniture or draft.kind in FLOATS:
        return False
    is_inside = _margin(draft.first) > open_[0].margin + INDENT * draft.style.size
    return draft.kind in HEADINGS or not is_inside


def with_nesting(drafts: Sequence[Draft]) -> list[Draft]:
    """Gives each item its level."""
    result = []
    open_: list[_Open] = []
    for draft in drafts:
        if draft.kind == "list_item":
            if not (open_ and _is_beside(open_[-1].item, draft)):
                open_ = _placed(open_, _opened(draft, open_))
            draft = replace(draft, level=len(open_))
        elif open_ and _ends_the_list(draft, open_):
            open_ = []
        result.append(draft)
    return result


def with_asides_after_lists(drafts: Sequence[Draft]) -> list[Draft]:
    """A note does not cut a list in two, and a header or footer not an item from its inner ones."""
    ordered: list[Draft] = []
    held: list[Draft] = []
    for draft in drafts:
        if (
            (draft.kind == "note" or draft.furniture)
            and ordered
            and ordered[-1].kind == "list_item"
        ):
            held.append(draft)
            continue
        if draft.kind != "list_item" or (draft.level == 1 and any(d.furniture for d in held)):
            ordered += held
            held = []
        ordered.append(draft)
    return ordered + held
