"""Headings that are the opening words of a paragraph, in bold."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from layoutcli.structure.drafts import Draft
from layoutcli.structure.figures import is_named
from layoutcli.structure.numbering import number_of
from layoutcli.text.lexicon import ADMONITIONS, begins_small, breaks_off, letters

FEWEST_LETTERS = 3
MOST_WORDS = 8
SERIES = 4  # so many divide a section; a few only give emphasis


def _cut(draft: Draft) -> tuple[Draft, Draft] | None:
    """The bold opening, if it ends in a full stop or is a line to itself; and the rest."""
    lead = draft.style.lead
    if not lead or draft.kind != "paragraph" or len(draft.parts) > 1 or is_named(draft):
        return None
    if number_of(draft.text) and "\n" in draft.text[:lead] and not begins_small(draft.lines[1]):
        lead = draft.text.index("\n")  # more bold follows a numbered heading
    head, rest = draft.text[:lead].strip(), draft.text[lead:].lstrip(" .")
    if len(letters(head)) < FEWEST_LETTERS or breaks_off(head):
        return None
    is_line = rest.startswith("\n") and not head.endswith((".", ":")) and "\n" not in head
    is_name = "." in draft.text[lead - 1 : lead + 1] and len(head.split()) <= MOST_WORDS
    rest = rest.lstrip()
    if not (is_line or is_name) or not rest or begins_small(head) or begins_small(rest):
        return None
    if head.rstrip(".")[-1].isdecimal():  # "Theorem 2."
        return None
    if letters(head) in ADMONITIONS:
        return (replace(draft, text=head), replace(draft, text=rest)) if is_line else None
    if is_line and not draft.is_prose:  # a name above its address
        return None
    bold = replace(draft.first, style=replace(draft.style, bold=True))
    heading = Draft("heading", head.removesuffix("."), (bold,), is_run_in=not is_line)
    return heading, replace(draft, text=rest)


def with_run_ins(section: Sequence[Draft]) -> list[Draft]:
    """They are headings where one heads more than its own paragraph, as no glossary's term does."""
    cut = {draft: parts for draft in section if (parts := _cut(draft))}
    heads_more = any(
        draft in cut and after not in cut and after.is_prose and not begins_small(after.text)
        for draft, after in pairwise(section)
    )
    if not heads_more or len(cut) < SERIES:
        cut = {draft: (head, rest) for draft, (head, rest) in cut.items() if not head.is_run_in}
    return [part for draft in section for part in cut.get(draft, [draft])]
