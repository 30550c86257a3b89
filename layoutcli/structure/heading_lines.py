"""Where a heading begins and ends, when that is not where its region does."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from layoutcli.geometry import x_overlap, y_overlap
from layoutcli.structure.drafts import DOUBLE_SPACED, NEXT_LINE, Draft, merged
from layoutcli.structure.figures import is_named
from layoutcli.structure.numbering import number_of
from layoutcli.text.lexicon import ADMONITIONS, begins_small, breaks_off, ends_sentence, letters
from layoutcli.text.styled import stacked

UNDER_ITS_NUMBER = 4  # ems from "Chapter 3" to the chapter's name
INITIALS = 10  # letters: more than this in capitals are words
FEWEST_LETTERS = 3
RUN_IN_WORDS = 8
RUN_IN_SERIES = 4  # so many divide a section; a few only give emphasis


def _leaves_capitals(above: str, line: str) -> bool:
    number = number_of(above)
    name = above[number.end :] if number else above
    is_whole = len(letters(name)) > INITIALS and " " in name and not name.endswith(":")
    return name.isupper() and is_whole and line[0].isupper() and not line.isupper()


def unstacked(heading: Draft) -> list[Draft]:
    """Cuts a heading where the next number begins ("3 Results", "3.1 Speed"), or capitals end."""
    starts, above = [0], number_of(heading.lines[0])
    for start, line in zip(heading.line_starts(), heading.lines[1:], strict=True):
        number, before = number_of(line), heading.text[starts[-1] : start - 1]
        is_next = number and (number.follows(above) if above else len(number.path) > 1)
        if (is_next or _leaves_capitals(before, line)) and not breaks_off(before):
            starts.append(start)
            above = number
    return heading.cut_at(starts[1:])


def _is_number_of(upper: Draft, lower: Draft) -> bool:
    """Whether it is the "Chapter 3" above, or the "3" beside, a heading that has no number."""
    above, below, number = upper.last, lower.first, number_of(upper.line)
    if lower.kind != "heading" or number is None or number.end < len(upper.line):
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


def unwrapped(drafts: Sequence[Draft]) -> list[Draft]:
    """With one draft for a heading whose number, or whose second line, is a region of its own."""
    joined = list(drafts[:1])
    for draft in drafts[1:]:
        upper = joined[-1]
        is_able = upper.last.page == draft.page and not number_of(draft.text)
        if is_able and _is_number_of(upper, draft):
            # A chapter's name is in the type that its like share; its number may not be.
            joined[-1] = merged([draft, upper], stacked([upper.content, draft.content]))
        elif is_able and _wraps_to(upper, draft):
            joined[-1] = merged([upper, draft])
        else:
            joined.append(draft)
    return joined


def bold_opening(draft: Draft) -> int:
    """How many characters are bold before the first that is not. None are, if all are."""
    end = 0
    for span in draft.content.spans:
        if not span.bold or draft.text[end : span.start].strip():
            break
        end = span.end
    return end if draft.text[end:].strip() else 0


def _split_after(draft: Draft, end: int) -> tuple[Draft, Draft] | None:
    """Its first characters and the rest, if they could be a heading and its text."""
    rest = draft.text[end:].lstrip(" .").lstrip()
    if len(draft.parts) > 1 or draft.has_fields or is_named(draft) or not rest:
        return None
    head = draft.cut(0, end)
    is_name = len(letters(head.text)) >= FEWEST_LETTERS and not breaks_off(head.text)
    if not is_name or begins_small(head.text) or begins_small(rest):
        return None
    return head, draft.cut(len(draft.text) - len(rest))


def opening_line(draft: Draft) -> tuple[Draft, Draft] | None:
    """A first line in bold that was boxed together with the plain text below it; and that text."""
    end, first = bold_opening(draft), draft.lines[0]
    is_numbered = end > len(first) and number_of(first)  # more bold may follow such a heading
    if not (end == len(first) or is_numbered) or first.endswith((".", ":")):
        return None
    if draft.kind == "heading" and not draft.lines[1].startswith("("):
        return None
    return _split_after(draft, len(first)) if draft.kind in ("paragraph", "heading") else None


def _run_in(draft: Draft) -> tuple[Draft, Draft] | None:
    end = bold_opening(draft) if draft.kind == "paragraph" else 0
    name = draft.text[:end].removesuffix(".")
    if not name or draft.text[len(name)] != "." or len(name.split()) > RUN_IN_WORDS:
        return None
    if name[-1].isdecimal() or letters(name) in ADMONITIONS:  # "Theorem 2." or "Note."
        return None
    parts = _split_after(draft, len(name))
    return parts and (replace(parts[0], is_run_in=True), parts[1])


def run_ins(section: Sequence[Draft]) -> dict[Draft, tuple[Draft, Draft]]:
    """Paragraphs whose opening words, in bold, are a heading; each as those words and the rest.

    There must be several, and one must head more than its own paragraph, as no glossary's term does.
    """
    cut = {draft: parts for draft in section if (parts := _run_in(draft))}
    heads_more = any(
        draft in cut and after not in cut and after.is_prose and not begins_small(after.text)
        for draft, after in pairwise(section)
    )
    return cut if heads_more and len(cut) >= RUN_IN_SERIES else {}
