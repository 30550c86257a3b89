"""The steps from a document's pages to its blocks, in order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from layoutcli.results.structure import PICTURED, Bookmark, NoteMark, RegionRef, StructureBlock
from layoutcli.results.types import Document, Page, Region
from layoutcli.structure.bookmarks import with_bookmarks
from layoutcli.structure.contents import with_contents
from layoutcli.structure.continuation import with_continuations
from layoutcli.structure.drafts import HEADINGS, Draft, body_style, by_page, page_drafts
from layoutcli.structure.figures import with_captions_beside, with_figures
from layoutcli.structure.furniture import without_furniture
from layoutcli.structure.headings import with_headings
from layoutcli.structure.levels import with_levels
from layoutcli.structure.listings import with_listings
from layoutcli.structure.lists import with_markers, with_nesting
from layoutcli.structure.logos import without_logos
from layoutcli.structure.notes import Links, linked_notes, with_notes, with_notes_placed
from layoutcli.structure.title import with_title
from layoutcli.text.reflow import Spelling


def _blocks(drafts: Sequence[Draft], links: Links) -> tuple[StructureBlock, ...]:
    ids = {draft: index for index, draft in enumerate(drafts)}
    captions = {draft.first: ids[draft] for draft in drafts if draft.kind == "caption"}
    marks: defaultdict[Draft, list[NoteMark]] = defaultdict(list)
    each = ((note, mention) for note, mentions in links.items() for mention in mentions)
    for note, mention in sorted(each, key=lambda link: link[1].start):
        marks[mention.draft].append(NoteMark(ids[note], mention.start, mention.end))
    blocks, open_ = [], list[Draft]()
    for draft in drafts:
        if draft.kind in HEADINGS:
            open_ = [above for above in open_ if (above.level or 0) < (draft.level or 0)]
        blocks.append(
            StructureBlock(
                id=ids[draft],
                kind=draft.kind,
                text=draft.text,
                regions=tuple(RegionRef(part.page, part.region.id) for part in draft.parts),
                section=ids[open_[-1]] if open_ else None,
                level=draft.level,
                marker=draft.marker,
                caption=captions.get(draft.caption) if draft.caption else None,
                marks=tuple(marks[draft]),
                starts=draft.starts,
            )
        )
        if draft.kind in HEADINGS:
            open_.append(draft)
    return tuple(blocks)


def structure_of(
    document: Document, bookmarks: Sequence[Bookmark] | None = None
) -> tuple[StructureBlock, ...]:
    """The blocks of a result that has text, in reading order. Furniture is in none of them.

    Without `bookmarks`, those count that came with the result.
    """
    coords = document.settings.options.coords if document.settings else "page"
    drafts = [draft for page in document.pages for draft in page_drafts(page, coords)]
    body, spelling = body_style(drafts), Spelling(draft.text for draft in drafts)
    read = {page.page for page in document.pages if page.error is None}
    unread = set(range(1, max(read, default=0))) - read

    drafts = [d for page in by_page(drafts) for d in with_figures(with_listings(page, body))]
    drafts = [draft for draft in drafts if draft.text or draft.kind in PICTURED]
    drafts = without_furniture(without_logos(with_contents(drafts, body)), body)
    drafts = with_headings(drafts, body)
    drafts = with_title(drafts, body)
    drafts = with_bookmarks(drafts, document.bookmarks if bookmarks is None else bookmarks)
    drafts = with_markers(with_notes(with_levels(drafts, body)))
    drafts = with_continuations(with_captions_beside(drafts), spelling, unread)
    drafts = with_nesting(drafts)
    links = linked_notes(drafts)
    return _blocks(with_notes_placed(drafts, links), links)


def blocks_of(document: Document) -> tuple[StructureBlock, ...]:
    """The structure that came with the result, or else one made now."""
    return structure_of(document) if document.structure is None else document.structure


def page_figures(page: Page, coords: str) -> tuple[StructureBlock, ...]:
    """As much as one page can tell: its figures whole, and what each caption describes."""
    drafts = page_drafts(page, coords)
    spelling = Spelling(draft.text for draft in drafts)
    drafts = with_figures(drafts)
    return _blocks([replace(draft, text=spelling.joined([draft.text])[0]) for draft in drafts], {})


def regions_by_reference(document: Document) -> dict[RegionRef, Region]:
    return {RegionRef(page.page, r.id): r for page in document.pages for r in page.regions}
