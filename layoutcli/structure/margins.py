"""What lies at the edges of one page."""

from collections.abc import Sequence

from layoutcli.structure.drafts import Draft
from layoutcli.text.lexicon import is_caseless

MARGIN = 0.13  # of the paper's height
SIDEWAYS = 5  # a box this many times as high as wide holds a line that runs up the margin
MOST_LINES, MOST_CHARACTERS = 3, 200


def is_short(draft: Draft) -> bool:
    """Whether it is words, and no more of them than a header has."""
    is_words = draft.kind in ("paragraph", "heading", "title", "note", "caption") and draft.text
    return bool(is_words) and len(draft.text) <= MOST_CHARACTERS and len(draft.lines) <= MOST_LINES


def is_sideways(draft: Draft) -> bool:
    is_tall = draft.first.height > SIDEWAYS * draft.first.width and len(draft.lines) == 1
    return is_tall and not is_caseless(draft.text)  # which may be written downwards


def is_in_margin(draft: Draft) -> bool:
    """Whether it lies near the top or the foot of the paper, or runs up its side."""
    own, (_, height) = draft.first, draft.first.paper
    return own.top < MARGIN * height or own.bottom > (1 - MARGIN) * height or is_sideways(draft)


def outer_rows(page: Sequence[Draft]) -> dict[Draft, str]:
    """What has no words above it, as "header"; and none below it or beside it, as "footer"."""
    words = [draft for draft in page if draft.kind != "figure"]  # pictures may lie behind these
    edges = {draft: "footer" for draft in words if is_sideways(draft)}
    if flow := [draft for draft in words if draft not in edges]:
        first_row_ends = min(draft.first.bottom for draft in flow)
        last_row_begins = max(draft.first.top for draft in flow)
        for draft in flow:
            own, (_, height) = draft.first, draft.first.paper
            is_first, is_last = own.top < first_row_ends, own.bottom > last_row_begins
            if is_first and (not is_last or own.top < height / 2):
                edges[draft] = "header"
            elif is_last:
                edges[draft] = "footer"
    return edges


def edge_of(draft: Draft, body: Sequence[Draft]) -> str | None:
    """Whether it is a "header" or a "footer" to the page's body. None if it lies within the body."""
    own = draft.first
    is_beside = all(own.right < d.first.left or own.left > d.first.right for d in body)
    has_above = any(other.first.bottom <= own.top for other in body)
    has_below = any(other.first.top >= own.bottom for other in body)
    if is_sideways(draft) or (has_above and not has_below):
        return "footer"
    if has_above and not is_beside and not is_in_margin(draft):
        return None
    _, height = own.paper
    return "header" if own.top < height / 2 or (has_below and not has_above) else "footer"
