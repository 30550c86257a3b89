"""List items: their markers, and how they nest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from layoutcli.geometry import y_overlap
from layoutcli.labels import CHECKBOXES
from layoutcli.results.structure import CHECKED, UNCHECKED
from layoutcli.structure.drafts import FLOATS, HEADINGS, Draft, Part
from layoutcli.structure.numbering import Number, number_of
from layoutcli.text.lexicon import BULLET, DASHES, LEADING_BULLET, YEAR, is_right_to_left

INDENT = 0.6  # ems: an item that begins so much further in belongs to the one before
WIDE_INDENT = 1.4  # the same under a like marker, where less is a paragraph's first line
COLUMN = 8  # and one that begins so much further is in another column
_COUNT = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
_COUNTER = re.compile(rf"(?:\(?{_COUNT}\)|{_COUNT}\.|\[\d{{1,3}}\]|[①-⑳])\s+")
_INITIAL = re.compile(r"[A-Z]\.")
_BOX = re.compile(r"[☐☑☒□■✓✔✗✘\ue000-\uf8ff\ufffd]\s*|\[[ xX]?\]\s*")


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


def _opened(item: Draft, above: Sequence[_Open] = ()) -> _Open:
    letters = [one.number.path[0] for one in above if one.number and one.number.is_letter]
    number = number_of(f"{item.marker} ", letters[-1] if letters else 0) if item.marker else None
    return _Open(item, _margin(item.first), number)


def _marked(draft: Draft) -> Draft:
    if draft.label in CHECKBOXES:
        text = draft.text.removesuffix(f" {CHECKED}").removesuffix(f" {UNCHECKED}")
        box = _BOX.match(text)
        marker = CHECKED if draft.label == "checkbox_selected" else UNCHECKED
        return replace(draft, marker=marker, text=text[box.end() if box else 0 :])
    found = LEADING_BULLET.match(draft.text) or _COUNTER.match(draft.text)
    if not found or found.end() == len(draft.text):
        return draft
    return replace(draft, marker=found[0].strip(), text=draft.text[found.end() :])


def _at_bullets(item: Draft) -> list[str]:
    """The model may box several items as one. A dash or a number may begin any line."""
    if item.marker and not item.marker.isascii() and item.marker not in DASHES:
        return item.text.split(f"\n{item.marker} ")
    return [item.text]


def _is_bibliography(items: Sequence[Draft]) -> bool:
    """Most name a year, and what might be markers are initials, which make no series."""
    marked = [_marked(item) for item in items]
    if not all(_INITIAL.fullmatch(item.marker) for item in marked if item.marker):
        return False
    in_series = sum(_opened(b, [_opened(a)]).follows(_opened(a)) for a, b in pairwise(marked))
    dated = sum(YEAR.search(item.text) is not None for item in items)
    return in_series < (len(items) - 1) / 2 and dated > len(items) / 2


def _references(drafts: Sequence[Draft]) -> set[Draft]:
    lists = (list(run) for kind, run in groupby(drafts, lambda d: d.kind) if kind == "list_item")
    return {item for items in lists if _is_bibliography(items) for item in items}


def with_markers(drafts: Sequence[Draft]) -> list[Draft]:
    """Takes each item's marker off its text. A paragraph with a bullet, or in a count, is one."""
    result: list[Draft] = []
    last: _Open | None = None
    references = _references(drafts)
    for draft, after in zip(drafts, [*drafts[1:], None], strict=False):
        if draft.kind == "list_item" and draft not in references:
            draft = _marked(draft)
        elif draft.kind == "paragraph" and (item := _marked(draft)).marker:
            is_next = last is not None and _opened(item, [last]).follows(last)
            is_dashed = item.marker in DASHES and bool(result) and result[-1].kind == "list_item"
            is_first = after is not None and _opened(_marked(after)).follows(_opened(item))
            if is_next or is_first or is_dashed or BULLET.match(item.marker):
                draft = item.called("list_item")
        if draft.kind == "list_item" and draft.marker:
            last = _opened(draft, [last] if last else [])
            result += [replace(draft, text=text) for text in _at_bullets(draft)]
        else:
            result.append(draft)
    return result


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
        is_sibling = own.follows(parent) or own.margin - parent.margin < WIDE_INDENT * size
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
    is_inside = _margin(draft.first) > open_[0].margin + INDENT * draft.style.size
    return draft.kind in HEADINGS or not (is_inside or draft.kind in FLOATS)


def with_nesting(drafts: Sequence[Draft]) -> list[Draft]:
    """Gives each item its level. Beside items with markers, one without is a paragraph."""
    result = []
    open_: list[_Open] = []
    for at, draft in enumerate(drafts, 1):
        if draft.kind == "list_item" and not draft.marker:
            beside = [one.item for one in open_] or drafts[at : at + 1]
            if any(other.kind == "list_item" and other.marker for other in beside):
                draft = draft.called("paragraph")
        if draft.kind == "list_item":
            if not (open_ and _is_beside(open_[-1].item, draft)):
                open_ = _placed(open_, _opened(draft, open_))
            draft = replace(draft, level=len(open_))
        elif open_ and _ends_the_list(draft, open_):
            open_ = []
        result.append(draft)
    return result
