"""Finds the file's bookmarks among the drafts."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from layoutcli.results.structure import Bookmark
from layoutcli.structure.drafts import FLOWING, Draft, by_page
from layoutcli.structure.figures import is_named
from layoutcli.structure.heading_lines import bold_opening
from layoutcli.structure.headings import MOST_WORDS
from layoutcli.structure.numbering import number_of
from layoutcli.text.lexicon import begins_small, letters

MOST_LINES = 3
ABRIDGED = 0.7  # a bookmark may leave out the end of a heading, down to this share of it


@dataclass(frozen=True)
class Bookmarked:
    """The first `length` characters of a draft are a heading of this level."""

    level: int
    length: int


@lru_cache(maxsize=1024)  # each bookmark of a page asks again
def _name(text: str) -> str:
    """Bookmarks often leave out the number. A heading that is only one is known by it."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    number = number_of(text)
    return letters(text[number.end :] if number else text) or letters(text)


def _readings(free: Sequence[Draft], name: str) -> Iterator[tuple[Draft, int]]:
    """Each draft that could begin with this heading, with its length; the likeliest first."""
    short = [draft for draft in free if draft.word_count <= MOST_WORDS]
    yield from ((draft, len(draft.text)) for draft in short if _name(draft.text) == name)
    for draft in free:  # the model may have boxed it with what follows
        for end in (*draft.line_starts()[:MOST_LINES], bold_opening(draft)):
            if _name(draft.text[:end]) == name and not begins_small(draft.text[end:].lstrip()):
                yield draft, end
    for draft in short:
        whole = _name(draft.text)
        is_abridged = whole.startswith(name) and len(name) >= ABRIDGED * len(whole)
        if draft.kind == "heading" and is_abridged:
            yield draft, len(draft.text)


def bookmarked(
    drafts: Sequence[Draft], bookmarks: Sequence[Bookmark]
) -> Mapping[Draft, Bookmarked]:
    """A bookmark that names nothing on its page, such as "Slide 3", is passed over."""
    able = (d for d in drafts if d.kind in ("heading", *FLOWING) and not d.furniture)
    free = {
        page[0].page: sorted(page, key=lambda draft: draft.kind != "heading")
        for page in by_page(draft for draft in able if bookmarks and not is_named(draft))
    }
    found = {}
    for bookmark in bookmarks:
        if bookmark.page is None or not (name := _name(bookmark.title)):
            continue
        # An anchor that was set before a page break leads to the page before its heading.
        pages = (free.get(page, []) for page in (bookmark.page, bookmark.page + 1))
        for draft, length in (reading for page in pages for reading in _readings(page, name)):
            found[draft] = Bookmarked(bookmark.level, length)
            free[draft.page].remove(draft)
            break
    return found
