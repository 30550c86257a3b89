"""The document's title, and the authors, dates and imprints around it that are no headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from layoutcli.results.types import Style
from layoutcli.structure.drafts import (
    DOUBLE_SPACED,
    FAR_LARGER,
    LARGER,
    SENTENCE_WORDS,
    Draft,
    by_page,
)
from layoutcli.structure.numbering import number_of
from layoutcli.text.lexicon import RAISED_DIGITS, STOCK_HEADINGS, any_word, ends_sentence, letters

FIRST_PAGES = 3  # a cover may be a picture, or follow a blank leaf
COVER_WORDS = 120
MOST_WORDS = 40
LOGO = 2.5  # times the size of the title
DISPLAY = 1.7  # times the body's size
_DATE = re.compile(rf"(?:\d\d?\.? )?{any_word('months')}\w{{0,6}}\.? (?:\d\d?, )?\d{{4}}")
_NAMES = re.compile(rf"[^\W\d][{RAISED_DIGITS}\d*∗†‡]+ ?[,&]|, .+, |\b[A-Z]\. [A-Z]")


def _is_section(draft: Draft) -> bool:
    """By its number or its name. "A. Reed" is more likely an author."""
    if draft.kind != "heading" or draft.label == "title":
        return False
    number = number_of(draft.line)
    return (number is not None and number.series != "A.") or letters(draft.text) in STOCK_HEADINGS


def _is_cover(page: Sequence[Draft], body: Style) -> bool:
    """It has few words, and no sentence but in small print or display type."""
    return sum(draft.word_count for draft in page) < COVER_WORDS and not any(
        draft.kind in ("table", "contents")
        or _is_section(draft)
        or (
            ends_sentence(draft.text)
            and draft.word_count >= SENTENCE_WORDS
            and body.size / LARGER < draft.style.size < body.size * LARGER
        )
        for draft in page
    )


def _repeats(draft: Draft, title: Draft) -> bool:
    return draft.line.casefold() == title.line.casefold()


def _could_be_title(draft: Draft, body: Style) -> bool:
    is_display = draft.is_larger_than(body) and not draft.first.is_guessed
    if draft.kind != "heading" and not (draft.kind == "paragraph" and is_display):
        return False
    is_name = len(letters(draft.text)) > 1 and not _DATE.fullmatch(draft.line)
    return is_name and draft.word_count <= MOST_WORDS and not draft.has_fields


def _largest(able: Sequence[Draft]) -> Draft:
    """The text in the largest type. One word below several that are nearly as large is a logo."""
    best = max(able, key=lambda draft: (draft.label == "title", draft.style.size))
    if best.word_count > 1 or best.label == "title":
        return best
    higher = [d for d in able if d.first.bottom < best.first.top and d.word_count > 2]
    large = [draft for draft in higher if LOGO * draft.style.size > best.style.size]
    return max(large, key=lambda draft: draft.style.size, default=best)


def _is_unrivalled(title: Draft, drafts: Sequence[Draft], body: Style) -> bool:
    """No heading is as large, but for numbered chapters and the title itself, said again."""
    others = [d for d in drafts if d.kind == "heading" and not _repeats(d, title)]
    if not others:  # a lone heading may as well be a section's
        return title.style.size > DISPLAY * body.size
    return all(
        number_of(other.line)
        if other.first.has_size_of(title.first)
        else other.style.size < title.style.size
        for other in others
    )


def _has_a_like(title: Draft, drafts: Sequence[Draft]) -> bool:
    """Whether a later page has a heading set the same, which a label cannot know."""
    return any(
        other.page > title.page
        and other.kind == "heading"
        and other.style == title.style
        and not (_repeats(other, title) or number_of(other.line))
        for other in drafts
    )


def _title_on(
    page: Sequence[Draft], is_cover: bool, drafts: Sequence[Draft], body: Style
) -> Draft | None:
    """The largest type on the page, unless it is just the first of the document's headings."""
    if not (able := [draft for draft in page if _could_be_title(draft, body)]):
        return None
    title = _largest(able)
    down_to_it = page[: page.index(title) + 1]
    if any(map(_is_section, down_to_it)):
        return None
    is_labelled = title.label == "title" and not _has_a_like(title, drafts)
    if is_labelled or (is_cover and title.is_larger_than(body)):
        return title
    if any(draft.is_prose for draft in down_to_it):
        is_prominent = title.style.size > FAR_LARGER * body.size
    else:
        is_prominent = title.stands_out_from(body)
    return title if is_prominent and _is_unrivalled(title, drafts, body) else None


def _is_byline(draft: Draft, after: Draft, title: Draft) -> bool:
    """Names; or a line above an address, or centred under the title, that heads no text."""
    own, above = draft.first, title.first
    off_centre = abs(own.left + own.right - above.left - above.right)
    is_centred = off_centre < 2 * own.style.size < abs(own.left - above.left)
    heads_little = after.kind == "paragraph" and not after.is_prose
    return bool(_NAMES.search(draft.line)) or (heads_little and (is_centred or "@" in after.text))


def _front_matter(page: Sequence[Draft], title: Draft) -> Iterator[Draft]:
    """What stands around the title, before the text begins."""
    for draft, after in pairwise(page):
        if _is_section(draft) or (draft.is_prose and ends_sentence(draft.text)):
            return
        if (
            draft.first.top < title.first.bottom
            or draft.label == "title"
            or _is_byline(draft, after, title)
        ):
            yield draft


def _lines_of(title: Draft, page: Sequence[Draft]) -> list[Draft]:
    """A cover's title may be set in lines so far apart that each is a region."""
    lines = [title]
    for draft in page[page.index(title) + 1 :]:
        is_near = 0 <= draft.first.top - lines[-1].last.bottom < DOUBLE_SPACED * title.style.size
        if draft.style != title.style or not is_near or not draft.text:
            break
        lines.append(draft)
    return lines


def title_of(drafts: Sequence[Draft], body: Style) -> tuple[list[Draft], list[Draft]]:
    """The drafts that are the title's lines, and the headings around it that head no section.

    It is on the first page that has words. Pages from the middle of a file have no title.
    """
    opening = takewhile(lambda draft: draft.page <= FIRST_PAGES, drafts)
    page = next((p for p in by_page(opening) if any(letters(draft.text) for draft in p)), None)
    if page is None:
        return [], []
    is_cover = page[-1] is not drafts[-1] and _is_cover(page, body)
    title = _title_on(page, is_cover, drafts, body)
    if title is None:
        return [], []
    # A title page after the cover says the title again.
    near = takewhile(lambda draft: draft.page <= title.page + FIRST_PAGES, drafts)
    front = [
        *(page if is_cover else _front_matter(page, title)),
        *(draft for draft in near if _repeats(draft, title)),
    ]
    lines = _lines_of(title, page) if is_cover else [title]
    return lines, [draft for draft in front if draft.kind == "heading"]
