"""Running headers and footers: what repeats at the edges of pages."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from layoutcli.geometry import share_inside
from layoutcli.labels import FURNITURE
from layoutcli.results.types import Style
from layoutcli.structure.drafts import Draft, by_page
from layoutcli.structure.notes import note_marker
from layoutcli.text.lexicon import PAGE_NUMBER, SOURCE_NOTE, ends_sentence, is_caseless, letters

ROWS = 3  # so many rows at the top, and at the foot, can be furniture
MOST_LINES = 3
MOST_CHARACTERS = 200
REACH = 2  # pages: a header comes again on the next page, or on the next of its side
REPEATS = 3
MOST_PAGES = 0.6
SENTENCE_WORDS = 5
SIDEWAYS = 5  # a box this many times as high as wide holds a line that runs up the margin
COVERED = 0.5  # of the box that a header or footer has on another page
RUNNING_TEXT = ("paragraph", "list_item", "note", "heading")
_NUMBER = re.compile(r"\d{1,9}")
_IMPRINT = re.compile(r"©|\(c\) \d|(?i:copyright|all rights reserved)")


def _is_short(draft: Draft) -> bool:
    return len(draft.lines) <= MOST_LINES and len(draft.text) <= MOST_CHARACTERS


def _is_claimed(draft: Draft) -> bool:
    """The model took it for furniture, and no earlier step knew better."""
    return draft.kind == "paragraph" and draft.label in FURNITURE


def _is_sideways(draft: Draft) -> bool:
    is_tall = draft.first.height > SIDEWAYS * draft.first.width and len(draft.lines) == 1
    return is_tall and not is_caseless(draft.text)  # which may be written downwards


def _outer_rows(page: Sequence[Draft]) -> dict[Draft, str]:
    """What has nothing above, below or beside it: "top", "foot" or "side"."""
    words = [draft for draft in page if draft.kind != "figure"]  # pictures may lie behind these
    places = {draft: "side" for draft in words if _is_sideways(draft)}
    if flow := [draft for draft in words if draft not in places]:
        first_row_ends = min(draft.first.bottom for draft in flow)
        last_row_begins = max(draft.first.top for draft in flow)
        places |= {d: "foot" for d in flow if d.first.bottom > last_row_begins}
        places |= {d: "top" for d in flow if d.first.top < first_row_ends}
    return places


def _wording(draft: Draft) -> str:
    """The same whatever the page's number, and whichever side of the text it stands on."""
    return "".join(sorted(letters(re.sub(r"\b[ivxl]+\b", "", draft.text))))


def _are_level(a: Draft, b: Draft) -> bool:
    return abs(a.first.top - b.first.top) < min(a.style.size, b.style.size)


def _differ_as_their_pages(a: Draft, b: Draft) -> bool:
    """A page number counts the pages. The totals at the foot of a statement's pages do not."""
    own, other = ({int(number) for number in _NUMBER.findall(draft.text)} for draft in (a, b))
    moved = {number + b.page - a.page for number in own}
    return other <= own | moved


def _comes_again(draft: Draft, other: Draft, is_footer: bool) -> bool:
    """A numbered footer may follow the text, and so change its height."""
    is_placed = _are_level(draft, other) or (is_footer and other.text != draft.text)
    if not is_placed or not other.first.has_size_of(draft.first):
        return False
    return _is_claimed(draft) or _differ_as_their_pages(draft, other)


def _recurring(group: Sequence[Draft], is_footer: bool) -> Iterator[Draft]:
    pages = {number: list(same) for number, same in groupby(group, key=lambda draft: draft.page)}
    for draft in group:
        near = (pages.get(draft.page + step, ()) for step in range(-REACH, REACH + 1) if step)
        if any(_comes_again(draft, other, is_footer) for page in near for other in page[:ROWS]):
            yield draft


def _running(group: Sequence[Draft], place: str, page_count: int, body: Style) -> list[Draft]:
    """Of drafts that say the same at one edge, those that are furniture."""
    found = list(_recurring(group, place == "foot"))
    if any(draft.label in FURNITURE and not draft.is_larger_than(body) for draft in found):
        return found
    if len(found) < min(REPEATS, page_count) or all(draft.kind == "note" for draft in found):
        return []
    if place != "top" or any(d.kind != "heading" and not d.is_larger_than(body) for d in found):
        # The same sentence may well open or close several pages of text.
        is_text = all(ends_sentence(d.text) and d.style.size >= body.size for d in found)
        return [] if is_text else found
    # Headings repeat too: "Question 4" and "Question 5", or the title of a run of slides.
    is_constant = len({draft.text for draft in found}) == 1
    is_everywhere = len(found) >= max(REPEATS, MOST_PAGES * page_count)
    if not is_constant or not found[0].is_larger_than(body):
        return found if is_constant else []
    return found[1:] if is_everywhere else []  # the first says it for all


def _repeated(pages: Sequence[Sequence[Draft]], body: Style) -> set[Draft]:
    """Row by row from the edge, so that nothing counts which has content beyond it."""
    found: set[Draft] = set()
    for _ in range(ROWS):
        groups: defaultdict[tuple[str, str], list[Draft]] = defaultdict(list)
        for page in pages:
            rest = [draft for draft in page if draft not in found and draft.text]
            places = _outer_rows(rest)
            for draft in rest:
                place = {"page_header": "top", "page_footer": "foot"}.get(draft.label)
                place = places.get(draft, place) if len(rest) > 1 else place
                is_able = draft.kind in ("paragraph", "heading", "note") and _is_short(draft)
                if place and (is_able or _is_claimed(draft)):
                    groups[place, _wording(draft)].append(draft)
        for (place, _), group in groups.items():
            found.update(_running(group, place, len(pages), body))
    return found


def _banners(drafts: Sequence[Draft], page_count: int) -> Iterator[Draft]:
    """A long line in one place on most pages, such as "This guidance is withdrawn": all but the first."""
    places: defaultdict[tuple[str, int], list[Draft]] = defaultdict(list)
    for draft in drafts:
        if draft.kind == "heading" and draft.word_count >= SENTENCE_WORDS:
            places[draft.text, round(draft.first.top)].append(draft)
    for group in places.values():
        if len(group) >= max(REPEATS, MOST_PAGES * page_count):
            yield from group[1:]


def _in_a_running_row(draft: Draft, running: Mapping[int, Sequence[Draft]]) -> bool:
    """A header that names the section changes its words, but keeps its place."""
    near = [running[n] for n in range(draft.page - REACH, draft.page + REACH + 1) if n in running]
    count = sum(
        any(_are_level(draft, other) and other.first.has_size_of(draft.first) for other in page)
        for page in near
    )
    return _is_short(draft) and count >= min(REPEATS, max(1, len(near) - 1))


def _is_title(draft: Draft, page: Sequence[Draft], body: Style) -> bool:
    """A header in the largest type of the first page, and larger than the text."""
    if draft.page != 1 or draft.label != "page_header" or draft.first.is_guessed:
        return False
    upright = [d for d in page if d.kind != "figure" and not _is_sideways(d)]
    is_largest = all(other.style.size < draft.style.size for other in upright if other is not draft)
    is_name = len(letters(draft.text)) > 1 and not PAGE_NUMBER.fullmatch(draft.line)
    return draft in upright and is_largest and is_name and draft.is_larger_than(body)


def _as_content(draft: Draft, body: Style, is_long_document: bool) -> list[Draft]:
    """What the model took for furniture, but does not repeat, is kept if it reads as content."""
    if not letters(draft.text) or PAGE_NUMBER.fullmatch(draft.line):
        return []
    is_sentence = ends_sentence(draft.text) and draft.word_count >= SENTENCE_WORDS
    is_text = is_sentence or not _is_short(draft)
    if SOURCE_NOTE.match(draft.text) or (is_text and note_marker(draft.text)):
        return [draft.called("note")]
    # In a page or two nothing has the chance to repeat, and the model's word counts for more.
    if not is_long_document and (not is_text or _IMPRINT.search(draft.text)):
        return []
    if draft.label == "page_footer" or _is_sideways(draft):
        return [draft.called("note")]
    if draft.is_larger_than(body):
        return [draft.called("heading")]
    is_numbered = draft.text.split()[-1].isdecimal() and len(draft.lines) == 1
    return [] if is_numbered else [draft]


def _as_on_page(running: Draft, page: int) -> str:
    """A pattern for its words, in which a number may have counted the pages."""
    step = page - running.page
    words = r"\s+".join(map(re.escape, running.text.split()))
    return _NUMBER.sub(lambda number: f"(?:{number[0]}|{int(number[0]) + step})", words)


def _less_running_words(draft: Draft, running: Mapping[int, Sequence[Draft]]) -> Draft:
    """The model may box a header or a footer together with the text beside it."""
    if draft.kind not in RUNNING_TEXT:
        return draft
    for number in range(draft.page - REACH, draft.page + REACH + 1):
        for other in running.get(number, ()):
            if share_inside(other.first.box, draft.first.box) < COVERED:
                continue
            if any(_wording(own) == _wording(other) for own in running[draft.page]):
                continue  # this page has it in a region of its own
            words = _as_on_page(other, draft.page)
            if found := re.search(rf"\s{words}\Z", draft.text):
                draft = replace(draft, text=draft.text[: found.start()])
            elif found := re.match(rf"{words}\s+", draft.text):
                style = replace(draft.style, lead=max(0, draft.style.lead - found.end()))
                parts = (replace(draft.first, style=style), *draft.parts[1:])
                draft = replace(draft, text=draft.text[found.end() :], parts=parts)
    return draft


def without_furniture(drafts: Sequence[Draft], body: Style) -> list[Draft]:
    pages = by_page(drafts)
    repeated = _repeated(pages, body) | set(_banners(drafts, len(pages)))
    wordings = {_wording(draft) for draft in repeated}
    running = {page[0].page: [draft for draft in page if draft in repeated] for page in pages}
    kept = []
    for draft in drafts:
        if draft in repeated:
            continue
        if _is_claimed(draft) and _is_title(draft, pages[0], body):
            kept.append(draft.called("heading"))
        elif _is_claimed(draft):
            is_running = _wording(draft) in wordings or _in_a_running_row(draft, running)
            if not is_running or (draft.page == drafts[0].page and draft.is_larger_than(body)):
                kept += _as_content(draft, body, len(pages) >= REPEATS)
        elif draft.kind != "paragraph" or not _is_short(draft):
            kept.append(draft)
        elif _wording(draft) not in wordings or not _in_a_running_row(draft, running):
            kept.append(draft.called("note") if _is_sideways(draft) else draft)
    return [_less_running_words(draft, running) for draft in kept]
