"""Which drafts are headings: the model's word, corrected by what the whole document shows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from layoutcli.geometry import x_overlap, y_overlap
from layoutcli.labels import CHECKBOXES, FURNITURE
from layoutcli.results.types import Style
from layoutcli.structure.drafts import DOUBLE_SPACED, NEXT_LINE, Draft, merged
from layoutcli.structure.figures import is_named
from layoutcli.structure.numbering import Number, number_of
from layoutcli.structure.run_ins import with_run_ins
from layoutcli.text.lexicon import (
    ADMONITIONS,
    BULLET,
    begins_small,
    breaks_off,
    ends_sentence,
    letters,
)

MOST_WORDS = 30
SHORT, BRIEF = 14, 8  # words
SENTENCE_WORDS = 7
UNDER_ITS_NUMBER = 4  # ems from "Chapter 3" to the chapter's name
ESTABLISHED = 2  # headings in one type show that the document keeps it for headings
SURE = 0.7
INITIALS = 10  # letters: more than this in capitals are words
NEARBY = 8  # drafts
_FIELD = re.compile(r"[^:\d]+: \S")
_ASIDE = re.compile(r"\([^()]*\)|(?:Copyright )?©.*|[*†]\s?\w[^*]*")
_ADDRESS = re.compile(
    r"\S@\w+\.\w|://|\bwww\.|\b[A-Z]\.?[A-Z]\.? \d{5}\b|\(\d{3}\) ?\d{3}-\d{4}|\bP\.? ?O\.? Box\b"
)


def _is_number_alone(draft: Draft) -> bool:
    number = number_of(draft.line)
    return number is not None and number.end >= len(draft.line)


def _leaves_capitals(above: str, line: str) -> bool:
    number = number_of(above)
    name = above[number.end :] if number else above
    is_whole = len(letters(name)) > INITIALS and " " in name and not name.endswith(":")
    return name.isupper() and is_whole and line[0].isupper() and not line.isupper()


def _stacked(draft: Draft) -> list[Draft]:
    """Cuts a heading where the next number begins ("3 Results", "3.1 Speed"), or capitals end."""
    texts: list[str] = []
    above: Number | None = None
    for line in draft.lines:
        number = number_of(line)
        is_next = number and (number.follows(above) if above else len(number.path) > 1)
        if not texts or (
            (is_next or _leaves_capitals(texts[-1], line)) and not breaks_off(texts[-1])
        ):
            texts.append(line)
            above = number
        else:
            texts[-1] += "\n" + line
    return [replace(draft, text=text) for text in texts]


def _numbers(upper: Draft, lower: Draft) -> bool:
    """Whether it is the "Chapter 3" above, or the "3" beside, a heading that has no number."""
    above, below = upper.last, lower.first
    if lower.kind != "heading" or not _is_number_alone(upper):
        return False
    if upper.kind != "heading" and (
        upper.kind != "paragraph" or upper.style.size < lower.style.size
    ):
        return False
    is_above = 0 <= below.top - above.bottom < UNDER_ITS_NUMBER * lower.style.size
    return is_above or y_overlap(above.box, below.box) > 0


def _wraps_to(upper: Draft, lower: Draft) -> bool:
    above, below = upper.last, lower.first
    if (
        upper.kind != "heading"
        or not above.has_size_of(below)
        or x_overlap(above.box, below.box) <= 0
    ):
        return False
    if above.style.bold != below.style.bold or upper.text.isupper() != lower.text.isupper():
        return False
    ems = abs(below.top - above.bottom) / lower.style.size
    is_rest = lower.kind == "paragraph" and len(lower.lines) == 1 and not ends_sentence(lower.text)
    if (lower.kind == "heading" or is_rest) and (
        breaks_off(upper.text) or begins_small(lower.text)
    ):
        return ems < DOUBLE_SPACED
    # A line wraps when it is full, so the next is no longer.
    is_full = upper.word_count > 3 and above.width >= below.width and not ends_sentence(upper.text)
    return lower.kind == "heading" and is_full and ems < NEXT_LINE


def _unwrapped(drafts: Sequence[Draft]) -> list[Draft]:
    joined = list(drafts[:1])
    for draft in drafts[1:]:
        upper = joined[-1]
        is_able = upper.last.page == draft.page and not number_of(draft.text)
        if is_able and _numbers(upper, draft):
            # A chapter's name is in the type that its like share; its number may not be.
            joined[-1] = merged([draft, upper], f"{upper.text}\n{draft.text}")
        elif is_able and _wraps_to(upper, draft):
            joined[-1] = merged([upper, draft], f"{upper.text}\n{draft.text}")
        else:
            joined.append(draft)
    return joined


def _names_a_field(draft: Draft, later: Sequence[Draft]) -> bool:
    """It ends in a colon, and has its value beside it."""
    own = draft.first
    return draft.text.endswith(":") and any(
        other.page == draft.page
        and other.first.left > own.right
        and abs(other.first.top - own.top) < own.style.size / 2
        and other.kind != "heading"
        for other in later
    )


def _is_false(draft: Draft, later: Sequence[Draft], body: Style) -> bool:
    """The more its type stands out, the more a heading may say."""
    text, number = draft.line, number_of(draft.line)
    if not letters(text) or draft.word_count > MOST_WORDS or BULLET.match(text) or is_named(draft):
        return True
    if not number and _ADDRESS.search(text) and draft.label != "title":
        return True
    if _ASIDE.fullmatch(text):
        return True
    if draft.is_larger_than(body):
        return False
    if breaks_off(text) or (text.endswith(".") and draft.word_count > SHORT and not number):
        return True
    if number:
        return False
    if letters(text) in ADMONITIONS or _names_a_field(draft, later):
        return True
    if draft.stands_out_from(body) or text.isupper():
        return False
    runs_on = any(after.is_prose and begins_small(after.text) for after in later[:1])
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
    if (
        before.kind == "heading"
        and (own := number_of(before.line))
        and (later := number_of(after.line))
    ):
        return (
            not later.lies_under(own)
            and draft.style.size <= before.style.size
            and later.follows(own)
        )
    return before.page == draft.page < after.page and after.is_larger_than(draft.style)


def _type_of(draft: Draft) -> tuple[float, bool, bool, bool]:
    style = draft.style
    return round(2 * style.size) / 2, style.bold, style.italic, draft.text.isupper()


def _could_be_heading(draft: Draft) -> bool:
    if draft.kind not in ("paragraph", "list_item") or draft.label in FURNITURE | CHECKBOXES:
        return False
    if draft.first.region.parent is not None or len(draft.lines) > 2 or draft.word_count > SHORT:
        return False
    number = number_of(draft.text)
    name = draft.text[number.end :] if number else draft.text
    return not name.endswith((".", ";", ":", "。")) and not begins_small(name)


def _heads(draft: Draft, after: Draft, body: Style) -> bool:
    """What follows is not just more of the same, as in a list in bold."""
    own, other = number_of(draft.line), number_of(after.line)
    is_deeper = own is not None and other is not None and own.series != other.series
    return is_deeper or after.kind == "heading" or not after.stands_out_from(body)


def _is_numbered_title(draft: Draft, after: Draft, body: Style) -> bool:
    """No list item: it is above a paragraph, and in bold or capitalised ("B. Legal Basis")."""
    if not number_of(draft.line) or after.kind != "paragraph" or number_of(after.text):
        return False
    words = [word for word in draft.text.split()[1:] if len(word) > len("and")]
    is_capitalised = draft.text[0].isupper() and all(word[0].isupper() for word in words)
    is_bold = draft.style.bold and draft.stands_out_from(body)
    return bool(words) and after.is_prose and (is_capitalised or is_bold)


def _promoted(drafts: Sequence[Draft], body: Style) -> list[Draft]:
    """Short lines that are set like the document's headings, or that go on with their numbers."""
    sure = [d for d in drafts if d.kind == "heading" and (d.first.region.score or 0) >= SURE]
    types = Counter(map(_type_of, sure))
    last: Number | None = None
    result = []
    for draft, after in zip(drafts, [*drafts[1:], None], strict=False):
        if _could_be_heading(draft) and after:
            number = number_of(draft.line)
            is_next = number and last and len(number.path) > 1 and number.follows(last)
            is_marked = draft.stands_out_from(body) and not draft.first.is_guessed
            is_like = is_marked and types[_type_of(draft)] >= ESTABLISHED
            if (
                is_next
                or (is_like and _heads(draft, after, body))
                or _is_numbered_title(draft, after, body)
            ):
                draft = draft.called("heading")
        if draft.kind == "heading" and (number := number_of(draft.line)) and number.is_decimal:
            last = number
        result.append(draft)
    return result


def with_headings(drafts: Sequence[Draft], body: Style) -> list[Draft]:
    if all(draft.kind == "heading" for draft in drafts):
        return list(drafts)  # there is no text to judge them by
    drafts = _unwrapped(_promoted(drafts, body))
    marked = sum(d.kind == "heading" and d.stands_out_from(body) for d in drafts)
    sections: list[list[Draft]] = [[]]
    for at, draft in enumerate(drafts):
        later = drafts[at + 1 : at + 1 + NEARBY]
        before, after = drafts[at - 1] if at else None, later[0] if later else None
        is_judged_by_type = marked >= ESTABLISHED and not draft.first.is_guessed
        if draft.kind != "heading":
            sections[-1].append(draft)
        elif (
            _is_false(draft, later, body)
            or _heads_nothing(before, draft, after)
            or (is_judged_by_type and _is_plain_text(draft, after, body))
        ):
            kind = "list_item" if BULLET.match(draft.text) else "paragraph"
            sections[-1].append(draft.called(kind))
        else:
            sections.append(_stacked(draft))
    return [draft for section in sections for draft in with_run_ins(section)]
