"""Evidence on headings: how a draft compares with the document's body and its other headings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from layoutcli.labels import CHECKBOXES
from layoutcli.results.types import Style
from layoutcli.structure.drafts import FLOWING, MOST_PAGES, REPEATS, SENTENCE_WORDS, Draft
from layoutcli.structure.figures import is_named
from layoutcli.structure.numbering import Number, number_of
from layoutcli.text.lexicon import (
    ADMONITIONS,
    BULLET,
    begins_small,
    breaks_off,
    ends_sentence,
    letters,
)

MOST_WORDS, SHORT, BRIEF = 30, 14, 8  # words
ESTABLISHED = 2  # headings in one type show that the document keeps it for headings,
HEADINGS_SHARE = 0.3  # if they are this share of the short texts in that type
CAPITALS = 0.8  # share of a heading's letters
FEWEST_CAPITALS = 5  # fewer are an abbreviation
_FIELD = re.compile(r"[^:\d]+: \S")
_BRACKETED = re.compile(r"\([^()]*\)")
_ASIDE = re.compile(rf"{_BRACKETED.pattern}|(?:Copyright )?©.*|[*†]\s?\w[^*]*")
_ADDRESS = re.compile(
    r"\S@\w+\.\w|://|\bwww\.|\b[A-Z]\.?[A-Z]\.? \d{5}\b|\(\d{3}\) ?\d{3}-\d{4}|\bP\.? ?O\.? Box\b"
)


class Look(NamedTuple):
    """How a heading is set. Of two looks, the greater is the more prominent."""

    has_its_own_line: bool
    size: float
    is_bold: bool
    is_in_capitals: bool
    is_upright: bool


def look_of(draft: Draft, size: float | None = None) -> Look:
    """In its own size, to the half point, unless another is given."""
    number, style = number_of(draft.line), draft.style
    name = _BRACKETED.sub("", draft.line[number.end :] if number else draft.line)
    capitals = sum(map(str.isupper, name))
    is_in_capitals = capitals >= max(FEWEST_CAPITALS, CAPITALS * len(letters(name)))
    size = size or round(2 * style.size) / 2
    return Look(not draft.is_run_in, size, style.bold, is_in_capitals, not style.italic)


def _could_be_heading(draft: Draft, body: Style) -> bool:
    """Whether it could be one by its words: the larger its type, the longer it may be."""
    if draft.kind not in FLOWING or draft.label in CHECKBOXES or draft.has_fields:
        return False
    is_brief = len(draft.lines) <= 2 and draft.word_count <= SHORT
    is_large = draft.is_larger_than(body) and draft.word_count <= MOST_WORDS
    if draft.first.region.parent is not None or not (is_brief or is_large):
        return False
    number = number_of(draft.text)
    name = draft.text[number.end :] if number else draft.text
    return not name.endswith((".", ";", ":", "。")) and not begins_small(name)


def _heading_looks(drafts: Sequence[Draft], body: Style) -> set[Look]:
    """The looks that the document keeps for its headings."""
    headings = Counter(look_of(draft) for draft in drafts if draft.kind == "heading")
    others = Counter(look_of(draft) for draft in drafts if _could_be_heading(draft, body))
    return {
        look
        for look, count in headings.items()
        if count >= max(ESTABLISHED, HEADINGS_SHARE * (count + others[look]))
    }


def _heads(draft: Draft, after: Draft, body: Style) -> bool:
    """Whether what follows is not just more of the same, as in a list in bold."""
    own, other = number_of(draft.line), number_of(after.line)
    is_deeper = own is not None and other is not None and own.series != other.series
    return is_deeper or after.kind not in FLOWING or not after.stands_out_from(body)


def missed_headings(drafts: Sequence[Draft], body: Style) -> Iterator[Draft]:
    """Short texts that are set like the document's headings, or that go on with their numbers."""
    looks = _heading_looks(drafts, body)
    last: Number | None = None
    for draft, after in pairwise(drafts):
        is_able = _could_be_heading(draft, body)
        is_typed = draft.kind == "code" and len(draft.lines) == 1 and draft.stands_out_from(body)
        number = number_of(draft.line) if is_able or is_typed or draft.kind == "heading" else None
        is_next = number and last and len(number.path) > 1 and number.follows(last)
        is_marked = is_able and draft.stands_out_from(body) and not draft.first.is_guessed
        is_like = is_marked and look_of(draft) in looks and _heads(draft, after, body)
        is_missed = draft.kind != "heading" and (is_next or is_like)
        if is_missed:
            yield draft
        if number and number.is_decimal and (is_missed or draft.kind == "heading"):
            last = number


def _reads_as_text(draft: Draft, after: Draft | None, body: Style) -> bool:
    """The more its type stands out from the body's, the more a heading may say."""
    text, number = draft.line, number_of(draft.line)
    if not letters(text) or draft.word_count > MOST_WORDS or BULLET.match(text) or is_named(draft):
        return True
    if (
        draft.first.is_guessed
        and not number
        and max(map(len, text.split())) == 1
        and text.isascii()
    ):
        return True  # stray letters that OCR saw in a drawing
    if _ASIDE.fullmatch(text) or (not number and _ADDRESS.search(text) and draft.label != "title"):
        return True
    if draft.is_larger_than(body):
        return False
    if breaks_off(text) or (text.endswith(".") and draft.word_count > SHORT and not number):
        return True
    if number:
        return False
    if letters(text) in ADMONITIONS:
        return True
    if draft.stands_out_from(body) or text.isupper():
        return False
    runs_on = after is not None and after.is_prose and begins_small(after.text)
    is_sentence = runs_on or (ends_sentence(text) and not text.endswith("?"))
    return begins_small(text) or (is_sentence and draft.word_count >= SENTENCE_WORDS)


def _is_plain_text(draft: Draft, after: Draft | None, body: Style) -> bool:
    """Where other headings stand out, one that does not must be brief, and head something."""
    if draft.stands_out_from(body) or draft.text.isupper() or number_of(draft.line):
        return False
    if draft.style.fixed_pitch != body.fixed_pitch or _FIELD.match(draft.line):
        return True
    is_more = after is not None and after.kind == "paragraph" and after.word_count < SENTENCE_WORDS
    return draft.word_count > BRIEF or is_more


def _heads_nothing(before: Draft | None, draft: Draft, after: Draft | None) -> bool:
    """A slogan at the foot of a page, or all that a numbered section says: "Not applicable"."""
    if before is None or after is None or after.kind != "heading" or number_of(draft.line):
        return False
    own, later = number_of(before.line), number_of(after.line)
    if before.kind == "heading" and own and later:
        is_next = later.follows(own) and not later.lies_under(own)
        return is_next and draft.style.size <= before.style.size
    return before.page == draft.page < after.page and after.is_larger_than(draft.style)


def _banners(headings: Sequence[Draft], page_count: int) -> Iterator[Draft]:
    """A long line in one place on most pages, such as "This guidance is withdrawn": all but the first."""
    places: defaultdict[tuple[str, int], list[Draft]] = defaultdict(list)
    for draft in headings:
        if draft.word_count >= SENTENCE_WORDS:
            places[draft.text, round(draft.first.top)].append(draft)
    for group in places.values():
        if len(group) >= max(REPEATS, MOST_PAGES * page_count):
            yield from group[1:]


def false_headings(drafts: Sequence[Draft], body: Style) -> Iterator[Draft]:
    """Headings that are set and worded like the body, that head nothing, or that every page has."""
    headings = [draft for draft in drafts if draft.kind == "heading"]
    if len(headings) == len(drafts):
        return  # there is no text to judge them by
    yield from _banners(headings, len({draft.page for draft in drafts}))
    others_stand_out = sum(draft.stands_out_from(body) for draft in headings) >= ESTABLISHED
    for before, draft, after in zip([None, *drafts], drafts, [*drafts[1:], None], strict=False):
        is_judged_by_type = others_stand_out and not draft.first.is_guessed
        if draft.kind == "heading" and (
            _reads_as_text(draft, after, body)
            or _heads_nothing(before, draft, after)
            or (is_judged_by_type and _is_plain_text(draft, after, body))
        ):
            yield draft
