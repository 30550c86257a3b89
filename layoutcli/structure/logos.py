"""Logos and ornaments: small pictures, clear of the text, that keep their place from page to page."""

from collections.abc import Sequence

from layoutcli.geometry import area, iou, union
from layoutcli.structure.drafts import Draft, by_page
from layoutcli.text.lexicon import letters

LARGEST = 0.06  # of what the page's regions cover
SAME_PLACE = 0.8  # IoU
REACH = 4  # pages
REPEATS = 3


def _outlying(page: Sequence[Draft]) -> list[Draft]:
    limit = LARGEST * area(union(draft.first.box for draft in page))
    small = [d for d in page if d.kind == "figure" and not d.caption and area(d.first.box) < limit]
    text = [draft.first.box for draft in page if draft.is_prose or draft.kind == "caption"]
    if not text:
        return small
    _, top, _, bottom = union(text)
    return [draft for draft in small if draft.first.bottom < top or draft.first.top > bottom]


def _are_alike(a: Draft, b: Draft) -> bool:
    return iou(a.first.box, b.first.box) > SAME_PLACE and letters(a.text) == letters(b.text)


def without_logos(drafts: Sequence[Draft]) -> list[Draft]:
    outlying = {page[0].page: _outlying(page) for page in by_page(drafts)}

    def repeats(figure: Draft) -> int:
        near = (outlying.get(figure.page + step, ()) for step in range(-REACH, REACH + 1))
        return sum(any(_are_alike(figure, other) for other in page) for page in near)

    logos = {f for figures in outlying.values() for f in figures if repeats(f) >= REPEATS}
    return [draft for draft in drafts if draft not in logos]
