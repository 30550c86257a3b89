"""Finds the file's bookmarks among the drafts: each is a heading, and gives it a level."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate

from layoutcli.results.structure import Bookmark
from layoutcli.structure.drafts import Draft, by_page
from layoutcli.structure.figures import is_named
from layoutcli.structure.headings import MOST_WORDS
from layoutcli.structure.numbering import number_of
from layoutcli.text.lexicon import begins_small, letters

MOST_LINES = 3
ABRIDGED = 0.7  # a bookmark may leave out the end of a heading, down to this share of it
ABLE = ("heading", "paragraph", "list_item")


@lru_cache(maxsize=1024)  # each bookmark of a page asks again
def _name(text: str) -> str:
    """Bookmarks often leave out the number. A heading that is only one is known by it."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    number = number_of(text)
    return letters(text[number.end :] if number else text) or letters(text)


def _readings(page: Sequence[Draft], name: str) -> Iterator[tuple[Draft, str, str]]:
    """Each draft that could hold this heading, as the heading and the rest; the likeliest first."""
    free = [d for d in page if d.kind in ABLE and d.level is None and not is_named(d)]
    free.sort(key=lambda draft: draft.kind != "heading")
    short = [draft for draft in free if draft.word_count <= MOST_WORDS]
    yield from ((draft, draft.text, "") for draft in short if _name(draft.text) == name)
    for draft in free:  # the model may have boxed it with what follows
        line_ends = accumulate(len(line) + 1 for line in draft.lines[:MOST_LINES])
        for end in (*line_ends, draft.style.lead):
            head, rest = draft.text[:end].strip(), draft.text[end:].strip()
            if rest and _name(head) == name and not begins_small(rest):
                yield draft, head, rest
    for draft in short:
        whole = _name(draft.text)
        if (
            draft.kind == "heading"
            and whole.startswith(name)
            and len(name) >= ABRIDGED * len(whole)
        ):
            yield draft, draft.text, ""


def _marked(page: list[Draft], bookmark: Bookmark) -> list[Draft] | None:
    """The page with this bookmark's heading in it; None when it is not there."""
    for draft, head, rest in _readings(page, _name(bookmark.title)):
        at, heading = (
            page.index(draft),
            replace(draft, kind="heading", text=head, level=bookmark.level),
        )
        return [
            *page[:at],
            heading,
            *([replace(draft, text=rest)] if rest else []),
            *page[at + 1 :],
        ]
    return None


def with_bookmarks(drafts: Sequence[Draft], bookmarks: Sequence[Bookmark]) -> list[Draft]:
    """A bookmark that names nothing on its page, such as "Slide 3", changes nothing."""
    pages = defaultdict(list, {page[0].page: page for page in by_page(drafts)})
    for bookmark in bookmarks:
        if bookmark.page is None or not _name(bookmark.title):
            continue
        # An anchor that was set before a page break leads to the page before its heading.
        for number in (bookmark.page, bookmark.page + 1):
            if marked := _marked(pages[number], bookmark):
                pages[number] = marked
                break
    return [draft for page in pages.values() for draft in page]
