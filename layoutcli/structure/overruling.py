"""The one place where a block gets another kind than its region's label gives it.

The evidence is what a page cannot see alone: what repeats, the document's types, the bookmarks and
numbering. Other modules gather it, and this one decides. None of it runs on corrected regions.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from layoutcli.geometry import grown, share_inside, union
from layoutcli.results.structure import Bookmark
from layoutcli.results.types import Style
from layoutcli.structure.bookmarks import bookmarked
from layoutcli.structure.drafts import FAR_LARGER, REPEATS, Draft, by_page, merged, pages_near
from layoutcli.structure.figures import speaks_of_a_float, with_figures
from layoutcli.structure.furniture import are_level, logos, repeats, running_lines
from layoutcli.structure.heading_lines import opening_line, run_ins, unstacked, unwrapped
from layoutcli.structure.headings import false_headings, missed_headings
from layoutcli.structure.lists import counted_items, lone_names, unmarked_among_marked
from layoutcli.structure.margins import edge_of, is_short, is_sideways
from layoutcli.structure.notes import unlabelled_notes
from layoutcli.structure.page_numbers import PageNumbers
from layoutcli.structure.title import title_of
from layoutcli.text.lexicon import SOURCE_NOTE, letters, note_mark


def _called(draft: Draft, kind: str) -> Draft:
    return replace(draft, kind=kind, furniture=None)


def _all_called(drafts: Sequence[Draft], chosen: Iterable[Draft], kind: str) -> list[Draft]:
    chosen = set(chosen)
    return [_called(draft, kind) if draft in chosen else draft for draft in drafts]


def with_captions(page: Sequence[Draft]) -> list[Draft]:
    """One page's figures, whole. A numbered text beside a figure or table is its caption."""
    page = with_figures(_all_called(page, filter(speaks_of_a_float, page), "paragraph"))
    linked = {draft.caption for draft in page}
    return _all_called(page, (draft for draft in page if draft.first in linked), "caption")


def _is_heading(header: Draft, pages: dict[int, list[Draft]], body: Style) -> bool:
    """Whether a header that does not repeat is set as a heading, here or on the pages around."""
    if header.furniture != "header" or not is_short(header) or len(letters(header.text)) < 2:
        return False
    near = (other for page in pages_near(header.page) for other in pages.get(page, ()))
    if any(d.kind == "heading" and are_level(d, header) and d.style == header.style for d in near):
        return True
    return header.is_larger_than(body) and len(pages) >= REPEATS and not header.first.is_guessed


def _is_in_type_area(draft: Draft, pages: dict[int, list[Draft]]) -> bool:
    """Whether the running text of the pages around reaches as far out as it does."""
    near = (other for page in pages_near(draft.page) for other in pages.get(page, ()))
    text = [other.first.box for other in near if other.is_prose and not other.furniture]
    return (
        bool(text) and share_inside(draft.first.box, grown(union(text), draft.style.size / 2)) == 1
    )


def _is_title(header: Draft, page: Sequence[Draft], body: Style) -> bool:
    """Whether a header is in the largest type of the first page, and far larger than the body."""
    if header.page != 1 or header.furniture != "header" or header.first.is_guessed:
        return False
    others = [d for d in page if d is not header and d.text and not is_sideways(d)]
    is_largest = all(other.style.size < header.style.size for other in others)
    return (
        is_largest and len(letters(header.text)) > 1 and header.style.size > FAR_LARGER * body.size
    )


def _is_note(footer: Draft) -> bool:
    mark = note_mark(footer.text)
    is_marked = bool(mark and mark.is_clear and letters(footer.text))
    return footer.furniture == "footer" and (is_marked or bool(SOURCE_NOTE.match(footer.text)))


def _with_furniture(drafts: Sequence[Draft], body: Style, numbers: PageNumbers) -> list[Draft]:
    """What repeats at a page's edge is furniture, and what lies within its text is not."""
    placed = []
    for page in by_page(drafts):
        text = [draft for draft in page if not draft.furniture]
        placed += [replace(d, furniture=edge_of(d, text)) if d.furniture else d for d in page]
    edges, dropped = running_lines(placed, body, numbers), logos(placed)
    drafts = [
        replace(draft, kind="paragraph", furniture=edges[draft]) if draft in edges else draft
        for draft in placed
        if draft not in dropped
    ]
    pages, repeated = {page[0].page: page for page in by_page(drafts)}, repeats(drafts, numbers)
    single = [draft for draft in drafts if draft.furniture and draft not in repeated]
    headings = [draft for draft in single if _is_heading(draft, pages, body)]
    headings += [draft for draft in pages.get(1, ()) if _is_title(draft, pages[1], body)]
    notes = [draft for draft in single if _is_note(draft)]
    text = [d for d in single if _is_in_type_area(d, pages) and d not in (*headings, *notes)]
    for chosen, kind in ((headings, "heading"), (notes, "note"), (text, "paragraph")):
        drafts = _all_called(drafts, chosen, kind)
    return drafts


def _with_opening_lines(drafts: Sequence[Draft]) -> list[Draft]:
    """A bold first line is a heading above prose, or above a remark such as "(In millions)"."""
    result = []
    for draft in drafts:
        head, rest = opening_line(draft) or (None, None)
        if head and rest and (draft.is_prose or rest.text.startswith("(")):
            result += [_called(head, "heading"), _called(rest, "paragraph")]
        else:
            result.append(draft)
    return result


def _with_run_ins(drafts: Sequence[Draft]) -> list[Draft]:
    sections: list[list[Draft]] = [[]]
    for draft in drafts:
        if draft.kind == "heading":
            sections.append([])
        sections[-1].append(draft)
    cut = {
        draft: [_called(head, "heading"), rest]
        for section in sections
        for draft, (head, rest) in run_ins(section).items()
    }
    return [part for draft in drafts for part in cut.get(draft, [draft])]


def _with_headings(drafts: Sequence[Draft], body: Style) -> list[Draft]:
    drafts = _with_opening_lines(drafts)
    drafts = unwrapped(_all_called(drafts, missed_headings(drafts, body), "heading"))
    drafts = _all_called(drafts, false_headings(drafts, body), "paragraph")
    return _with_run_ins(
        [p for d in drafts for p in (unstacked(d) if d.kind == "heading" else [d])]
    )


def _with_title(drafts: Sequence[Draft], body: Style) -> list[Draft]:
    """The authors, dates and imprints around the title are no headings."""
    lines, front_matter = title_of(drafts, body)
    changed = {draft: _called(draft, "paragraph") for draft in front_matter}
    if lines:
        changed[lines[0]] = _called(merged(lines), "title")
    return [changed.get(draft, draft) for draft in drafts if draft not in lines[1:]]


def _with_bookmarks(drafts: Sequence[Draft], bookmarks: Sequence[Bookmark]) -> list[Draft]:
    """Each bookmark names a heading, and gives it a level."""
    found, result = bookmarked(drafts, bookmarks), []
    for draft in drafts:
        if mark := found.get(draft):
            head, *rest = draft.cut_at([mark.length] if mark.length < len(draft.text) else [])
            result += [replace(_called(head, "heading"), level=mark.level), *rest]
        else:
            result.append(draft)
    return result


def _with_series(drafts: Sequence[Draft]) -> list[Draft]:
    """What counts on from an item is an item, and what has a note's mark is a note."""
    drafts = _all_called(drafts, counted_items(drafts), "list_item")
    drafts = _all_called(drafts, unlabelled_notes(drafts), "note")
    return _all_called(drafts, [*unmarked_among_marked(drafts), *lone_names(drafts)], "paragraph")


def _between_margins(text: Sequence[Draft], furniture: Collection[Draft]) -> list[Draft]:
    """Each page's headers, its text, and its footers."""
    ranks = {"header": 0, None: 1, "footer": 2}
    return sorted([*text, *furniture], key=lambda draft: (draft.page, ranks[draft.furniture]))


def overruled(
    drafts: Sequence[Draft], body: Style, numbers: PageNumbers, bookmarks: Sequence[Bookmark]
) -> list[Draft]:
    """The drafts with their kinds settled. A later step has the last word."""
    # A document has one title, and several pages may each have a region that is labelled so.
    drafts = _all_called(drafts, (draft for draft in drafts if draft.kind == "title"), "heading")
    drafts = [draft for page in by_page(drafts) for draft in with_captions(page)]
    drafts = _with_furniture([d for d in drafts if d.text or d.kind != "caption"], body, numbers)
    text = _with_headings([draft for draft in drafts if not draft.furniture], body)
    text = _with_series(_with_bookmarks(_with_title(text, body), bookmarks))
    return _between_margins(text, [draft for draft in drafts if draft.furniture])
