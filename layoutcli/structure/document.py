"""The steps from a document's pages to its blocks, in order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from layoutcli.options import Options
from layoutcli.results.structure import Bookmark, NoteMark, RegionRef, StructureBlock
from layoutcli.results.types import Document, Page, Region
from layoutcli.structure.bookmarks import bookmarked
from layoutcli.structure.continuation import Barriers, with_continuations
from layoutcli.structure.drafts import (
    HEADINGS,
    Draft,
    body_style,
    by_page,
    document_drafts,
    page_drafts,
)
from layoutcli.structure.figures import with_captions_beside, with_captions_linked
from layoutcli.structure.furniture import record_starts, repeats
from layoutcli.structure.levels import with_levels
from layoutcli.structure.lists import with_asides_after_lists, with_markers, with_nesting
from layoutcli.structure.notes import Links, linked_notes, with_note_marks
from layoutcli.structure.overruling import overruled, with_captions
from layoutcli.structure.page_numbers import page_numbers
from layoutcli.structure.paragraphs import reflowed
from layoutcli.text.reflow import Spelling


def _sections(drafts: Sequence[Draft], links: Links) -> dict[Draft, Draft | None]:
    """The heading that each draft stands under. A footnote has that of the text that cites it."""
    sections, open_ = {}, list[Draft]()
    for draft in drafts:
        if draft.kind in HEADINGS:
            open_ = [above for above in open_ if (above.level or 0) < (draft.level or 0)]
        sections[draft] = open_[-1] if open_ else None
        citing = links[draft][0] if draft in links else None
        if citing and citing.page == draft.page and citing.draft in sections:
            is_heading = citing.draft.kind in HEADINGS
            sections[draft] = citing.draft if is_heading else sections[citing.draft]
        if draft.kind in HEADINGS:
            open_.append(draft)
    return sections


def _blocks(drafts: Sequence[Draft], links: Links) -> tuple[StructureBlock, ...]:
    ids = {draft: index for index, draft in enumerate(drafts)}
    captions = {draft.first: ids[draft] for draft in drafts if draft.kind == "caption"}
    marks: defaultdict[Draft, list[NoteMark]] = defaultdict(list)
    each = ((note, mention) for note, mentions in links.items() for mention in mentions)
    for note, mention in sorted(each, key=lambda link: link[1].start):
        marks[mention.draft].append(NoteMark(ids[note], mention.start, mention.end))
    return tuple(
        StructureBlock(
            id=ids[draft],
            kind=draft.kind,
            text=draft.text,
            regions=tuple(part.reference for part in draft.parts),
            section=ids[section] if section else None,
            level=draft.level,
            marker=draft.marker,
            caption=captions.get(draft.caption) if draft.caption else None,
            marks=tuple(marks[draft]),
            starts=draft.starts,
            spans=draft.content.spans,
            latex=draft.first.region.latex if draft.kind == "formula" else None,
            alt=" ".join(filter(None, (part.region.alt for part in draft.parts))) or None,
            furniture=draft.furniture,
        )
        for draft, section in _sections(drafts, links).items()
    )


def _as_labelled(drafts: Sequence[Draft], bookmarks: Sequence[Bookmark]) -> list[Draft]:
    """Corrected regions keep their kinds and their order. Bookmarks only give headings a level."""
    linked = (draft for page in by_page(drafts) for draft in with_captions_linked(page))
    drafts = [draft for draft in linked if draft.text or draft.kind != "caption"]
    found = bookmarked([draft for draft in drafts if draft.kind == "heading"], bookmarks)
    return [replace(d, level=found[d].level) if d in found else d for d in drafts]


def structure_of(
    document: Document, bookmarks: Sequence[Bookmark] | None = None
) -> tuple[StructureBlock, ...]:
    """The blocks of a result that has text, in reading order.

    Running headers and footers, page numbers and logos are in none of them. Without `bookmarks`,
    those count that came with the result.
    """
    options = document.settings.options if document.settings else Options()
    bookmarks = document.bookmarks if bookmarks is None else bookmarks
    drafts = document_drafts(document)
    body, spelling = body_style(drafts), Spelling(draft.text for draft in drafts)
    numbers = page_numbers(drafts, document.page_count)
    if options.corrected:
        drafts = _as_labelled(drafts, bookmarks)
    else:
        drafts = with_captions_beside(overruled(drafts, body, numbers, bookmarks))

    read = {page.page for page in document.pages if page.error is None}
    barriers = Barriers(
        unread=set(range(1, max(read, default=0))) - read,
        record_starts=set(record_starts(drafts, numbers)),
        hides_regions=options.labels is not None,
        keeps_order=options.corrected,
    )
    repeated = repeats(drafts, numbers)
    drafts = with_levels([draft for draft in drafts if draft not in repeated], body)
    drafts = with_continuations(with_markers(with_note_marks(drafts)), spelling, barriers)
    drafts = with_nesting(drafts)
    drafts = drafts if options.corrected else with_asides_after_lists(drafts)
    return _blocks(drafts, linked_notes(drafts))


def blocks_of(document: Document) -> tuple[StructureBlock, ...]:
    """The structure that came with the result, or else one made now."""
    return structure_of(document) if document.structure is None else document.structure


def page_figures(page: Page, coords: str) -> tuple[StructureBlock, ...]:
    """As much as one page can tell: its figures whole, and what each caption describes."""
    drafts = with_captions(page_drafts(page, coords))
    spelling = Spelling(draft.text for draft in drafts)
    return _blocks([reflowed([d], spelling) if d.kind == "caption" else d for d in drafts], {})


def regions_by_reference(document: Document) -> dict[RegionRef, Region]:
    return {RegionRef(page.page, r.id): r for page in document.pages for r in page.regions}
