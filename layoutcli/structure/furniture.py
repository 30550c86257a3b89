"""Headers, footers and logos: which of them repeat, and what is left to say of them.

The structure holds a header or footer only if it says something that no page nearby says, as an
invoice's number does. `shown_blocks` puts the others back for Markdown and chunks.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from layoutcli.geometry import area, iou, union, y_overlap
from layoutcli.results.types import Style
from layoutcli.structure.drafts import (
    FAR_LARGER,
    HEADINGS,
    MOST_PAGES,
    REACH,
    REPEATS,
    Draft,
    by_page,
    pages_near,
)
from layoutcli.structure.margins import is_in_margin, is_short, outer_rows
from layoutcli.structure.page_numbers import PageNumbers, wording, words_of
from layoutcli.text.lexicon import ends_sentence

ROWS = 3  # so many rows at the top, and at the foot, can be furniture
DRIFT = 2  # ems
LARGEST_LOGO = 0.06  # of what the page's regions cover
SAME_PLACE = 0.8  # IoU


def are_level(a: Draft, b: Draft) -> bool:
    """Whether they stand at one height on their pages, in one size."""
    is_level = abs(a.first.top - b.first.top) < min(a.style.size, b.style.size)
    return is_level and a.first.has_size_of(b.first)


def _has_place_of(a: Draft, b: Draft) -> bool:
    """Pages that were printed from a browser move the same line up or down a little."""
    is_alike = a.style == b.style and abs(a.first.left - b.first.left) < a.style.size
    return are_level(a, b) or (is_alike and abs(a.first.top - b.first.top) < DRIFT * a.style.size)


def _running(
    group: Sequence[Draft], page_count: int, body: Style, numbers: PageNumbers
) -> Sequence[Draft]:
    """Of drafts that say the same at one edge of their pages, those that are furniture."""
    pages = {page[0].page: page for page in by_page(group)}

    def comes_again(draft: Draft) -> bool:
        near = [other for page in pages_near(draft.page) for other in pages.get(page, ())[:ROWS]]
        if wording(draft, numbers) != wording(draft, {}):  # it may follow the text, at any height
            return any(other.first.has_size_of(draft.first) for other in near)
        return is_in_margin(draft) and any(_has_place_of(draft, other) for other in near)

    found = list(filter(comes_again, group))
    if any(draft.furniture and not draft.is_larger_than(body) for draft in found):
        return found
    if len(found) < min(REPEATS, page_count) or all(draft.kind == "note" for draft in found):
        return []
    if all(ends_sentence(draft.text) and draft.style.size >= body.size for draft in found):
        return []  # the same sentence may well open or close several pages of text
    if any(draft.kind in HEADINGS and draft.is_larger_than(body) for draft in found):
        # The title of a run of slides repeats too. One on most pages is said by the first.
        return found[1:] if len(found) >= max(REPEATS, MOST_PAGES * page_count) else []
    return found


def _row_mates(page: Sequence[Draft], edges: Mapping[Draft, str]) -> dict[Draft, str]:
    """Small words on the line of a header or footer, such as the name of the section."""
    rows = outer_rows(page)
    return {
        draft: edge
        for draft, edge in rows.items()
        if is_short(draft) and is_in_margin(draft) and len(draft.lines) == 1
        if draft.label not in ("title", "footnote")
        if any(
            edges.get(other) == rows.get(other) == edge
            and draft.style.size < FAR_LARGER * other.style.size
            and other.first.height < 2 * draft.first.height
            and y_overlap(other.first.box, draft.first.box) > draft.first.height / 2
            for other in page
        )
    }


def running_lines(drafts: Sequence[Draft], body: Style, numbers: PageNumbers) -> dict[Draft, str]:
    """Headers and footers, whatever their label, with their edge.

    They are found row by row from the edge, so that nothing counts which has content beyond it.
    """
    pages = by_page(drafts)
    edges = {draft: draft.furniture for draft in drafts if draft.furniture}
    for _ in range(ROWS):
        groups: defaultdict[tuple[str, frozenset[str]], list[Draft]] = defaultdict(list)
        for page in pages:
            rows = outer_rows([draft for draft in page if draft not in edges])
            for draft in page:
                if (edge := edges.get(draft) or rows.get(draft)) and is_short(draft):
                    groups[edge, wording(draft, numbers)].append(draft)
        known = len(edges)
        for (edge, words), group in groups.items():
            if words:
                found = _running(group, len(pages), body, numbers)
            else:
                found = [draft for draft in group if draft.kind == "paragraph"]  # page numbers
            edges |= dict.fromkeys(found, edge)
        if len(edges) == known:
            break
    mates = {d: edge for page in pages for d, edge in _row_mates(page, edges).items()}
    return mates | edges


def _small_outlying_pictures(page: Sequence[Draft]) -> list[Draft]:
    limit = LARGEST_LOGO * area(union(draft.first.box for draft in page))
    small = [d for d in page if d.kind == "figure" and not d.caption and area(d.first.box) < limit]
    text = [draft.first.box for draft in page if draft.is_prose or draft.kind == "caption"]
    if not text:
        return small
    _, top, _, bottom = union(text)
    return [draft for draft in small if draft.first.bottom < top or draft.first.top > bottom]


def logos(drafts: Sequence[Draft]) -> set[Draft]:
    """Small pictures, clear of the text, that keep their place and their words from page to page."""
    outlying = {page[0].page: _small_outlying_pictures(page) for page in by_page(drafts)}

    def count(figure: Draft) -> int:
        near = (outlying.get(figure.page + step, ()) for step in range(-2 * REACH, 2 * REACH + 1))
        return sum(
            any(
                iou(figure.first.box, d.first.box) > SAME_PLACE and d.text == figure.text
                for d in page
            )
            for page in near
        )

    return {f for figures in outlying.values() for f in figures if count(f) >= REPEATS}


def _lines_by_page(
    drafts: Sequence[Draft], numbers: PageNumbers, edge: str | None = None
) -> defaultdict[int, set[str]]:
    lines: defaultdict[int, set[str]] = defaultdict(set)
    for draft in drafts:
        if draft.furniture and edge in (None, draft.furniture):
            lines[draft.page] |= wording(draft, numbers)
    return lines


def repeats(drafts: Sequence[Draft], numbers: PageNumbers) -> set[Draft]:
    """Furniture that says nothing but the page's number, a heading, or what a page nearby says."""
    lines = _lines_by_page(drafts, numbers)
    headings = {words_of(draft.line) for draft in drafts if draft.kind in HEADINGS}
    return {
        draft
        for draft in drafts
        if draft.furniture
        if all(
            line in headings or any(line in lines[page] for page in pages_near(draft.page))
            for line in wording(draft, numbers)
        )
    }


def record_starts(drafts: Sequence[Draft], numbers: PageNumbers) -> Iterator[int]:
    """Pages that begin another document, such as the next customer's statement.

    Their count starts again, or a running line gives way to another.
    """
    yield from (page for page, printed in numbers.items() if printed.number == "1")
    for edge in ("header", "footer"):
        lines = _lines_by_page(drafts, numbers, edge)
        for page in list(lines):
            before, after = lines[page - 1] | lines[page - 2], lines[page] | lines[page + 1]
            if lines[page - 1] - after and lines[page] - before:
                yield page
