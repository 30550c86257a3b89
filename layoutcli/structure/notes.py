"""Notes: the mark that each begins with, and the place in the text that bears it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from layoutcli.structure.drafts import FLOWING, HEADINGS, Draft
from layoutcli.structure.tables import cell_starts
from layoutcli.text.lexicon import (
    ENDNOTES,
    NOTE_SIGNS,
    RAISED,
    OpeningMark,
    letters,
    lowered,
    note_mark,
)

CITING = ("title", "heading", "paragraph", "list_item", "caption")
BRACKETS = "()[]"
_RAISED = re.compile(
    rf"(?<=\S)(?: ?⁽?([{RAISED}]{{1,3}})⁾?(?![{RAISED}])|([{NOTE_SIGNS}]{{1,3}})(?!\w))"
)
# Where no superscript was known, the mark is a plain number that clings to a word or ends a sentence.
_CLINGING = re.compile(
    r"(?:(?<=[^\W\d_]{2})|(?<=[^\W\d_]{2}[.,;:)”’])|(?<=[)”’][.,;])|(?<=[.][)”’]))"
    r"([0-9]{1,3})(?![\w%]|[.,-]\w)"
    r"|(?:(?<=[a-z]{4}\.)|(?<=\.\))) ([0-9]{1,3})(?=$| [A-Z][a-z])"
)
# What comes before an exponent: a number, a variable or a unit.
_BASE = re.compile(r"(?:\d|\b[^\W\d]{1,2}|[⁻⁺])$")
# In a table a mark may also open its cell or follow a number, but not a unit or a ten.
_IN_A_CELL = re.compile(
    rf"(?:^|(?<![⁻⁺{RAISED}]) ?)(?:⁽([{RAISED}]{{1,3}})⁾|([{RAISED}]{{1,3}})⁾?)"
    rf"|(?:^|(?<=\S)(?=[{NOTE_SIGNS}]++(?!\w))| (?=[{NOTE_SIGNS}]+$))([{NOTE_SIGNS}]{{1,3}})"
)
_BASE_IN_A_CELL = re.compile(r"(?:(?<![\d.,])10|\b[^\W\d]{1,2})$")
_SIGNIFICANCE = re.compile(r"(?i)\bp ?[<≤]|signifi[ck]")  # stars that are part of a value


@dataclass(frozen=True, eq=False)
class Mention:
    draft: Draft
    start: int
    end: int
    doubt: int  # 0 for a raised mark after a word, 1 for what could be an exponent, 2 if not raised

    @property
    def page(self) -> int:
        starts = zip(self.draft.starts, self.draft.parts, strict=False)
        pages = (part.page for start, part in starts if start <= self.start)
        return max(pages, default=self.draft.page)

    @property
    def is_in_formula_or_code(self) -> bool:
        spans = (s for s in self.draft.content.spans if s.latex is not None or s.code)
        return any(span.start < self.end and self.start < span.end for span in spans)


Links = dict[Draft, list[Mention]]  # by note


def unlabelled_notes(drafts: Sequence[Draft]) -> Iterator[Draft]:
    """Texts that begin with a raised mark, or with any mark under a heading such as "Endnotes"."""
    are_endnotes = False
    for draft in drafts:
        if draft.kind in HEADINGS:
            are_endnotes = letters(draft.text) in ENDNOTES
        elif draft.kind in FLOWING and not draft.has_fields and _mark(draft.lines[0]):
            is_raised = (
                draft.text[0] in RAISED and not Mention(draft, 0, 1, 0).is_in_formula_or_code
            )
            if are_endnotes or is_raised:
                yield draft


def _mark(line: str) -> OpeningMark | None:
    found = note_mark(line)
    return found if found and found.end < len(line) else None


def _is_next(mark: str, before: str) -> bool:
    own, other = mark.strip(BRACKETS), before.strip(BRACKETS)
    if own.isdecimal():
        return not other.isdecimal() or int(own) == int(other) + 1
    return len(own) == len(other) == 1 and ord(own) == ord(other) + 1


def _separated(note: Draft) -> Iterator[Draft]:
    """The model may box several notes as one. A plain mark begins one only if it is the next."""
    starts, last = [], _mark(note.lines[0])
    for start, line in zip(note.line_starts(), note.lines[1:], strict=True):
        mark, is_plain = _mark(line), line.lstrip(BRACKETS)[:1] not in RAISED + NOTE_SIGNS
        if mark and (not is_plain or (last and _is_next(mark.text, last.text))):
            starts.append(start)
            last = mark
    for one in note.cut_at(starts):
        mark = _mark(one.text)
        yield replace(one, marker=mark.text, content=one.content[mark.end :]) if mark else one


def with_note_marks(drafts: Sequence[Draft]) -> list[Draft]:
    """One draft for each note, with its mark taken off its text."""
    return [one for d in drafts for one in (_separated(d) if d.kind == "note" else [d])]


def _marks_in_text(draft: Draft) -> Iterator[tuple[str, Mention]]:
    for found in _RAISED.finditer(draft.text):
        doubt = bool(_BASE.search(draft.text, max(0, found.start() - 3), found.start()))
        yield lowered(found[1] or found[2]), Mention(draft, *found.span(), doubt)
    for found in _CLINGING.finditer(draft.text):
        # With styles come superscripts, and the digit of "Python3" is then known to be none.
        if draft.first.is_guessed or not draft.text[found.start() - 1].isalpha():
            yield found[1] or found[2], Mention(draft, *found.span(), 2)


def _marks_in_cells(table: Draft) -> Iterator[tuple[str, Mention]]:
    for start, cell in cell_starts(table.cells):
        for found in _IN_A_CELL.finditer(cell.text):
            if not (found[2] and _BASE_IN_A_CELL.search(cell.text, 0, found.start())):
                mention = Mention(table, start + found.start(), start + found.end(), 0)
                yield lowered(found[1] or found[2] or found[3]), mention


def _mentions(draft: Draft) -> Iterator[tuple[str, Mention]]:
    """What could cite a note in the draft, each with its mark in plain characters."""
    found = _marks_in_cells(draft) if draft.kind == "table" else _marks_in_text(draft)
    return ((mark, mention) for mark, mention in found if not mention.is_in_formula_or_code)


def _table_links(drafts: Sequence[Draft]) -> Links:
    """Any number of cells may cite a note: the next with that mark, on a page of their table."""
    links: Links = {}
    waiting: defaultdict[str, list[Mention]] = defaultdict(list)
    for draft in drafts:
        if draft.kind == "table":
            own = defaultdict(list)
            for mark, mention in _mentions(draft):
                own[mark].append(mention)
            waiting |= own  # each table counts its notes afresh
        elif draft.kind == "note" and draft.marker and not _SIGNIFICANCE.search(draft.text):
            mark = draft.marker.strip(BRACKETS)
            near = [mention for mention in waiting[mark] if mention.draft.last.page >= draft.page]
            waiting[mark] = [mention for mention in near if mention.page > draft.page]
            if cited_by := [mention for mention in near if mention.page <= draft.page]:
                links[draft] = cited_by
    return links


def linked_notes(drafts: Sequence[Draft]) -> Links:
    """A footnote's mark is on its page; an endnote's is the last of its number before it."""
    if not any(draft.kind == "note" and draft.marker for draft in drafts):
        return {}
    on_page: defaultdict[tuple[int, str], list[Mention]] = defaultdict(list)
    for draft in drafts:
        for marker, mention in (
            _mentions(draft) if draft.kind in CITING and not draft.furniture else ()
        ):
            on_page[mention.page, marker].append(mention)
    links = _table_links(drafts)
    # The text's marks go first to the notes that no table cites.
    for note in sorted((draft for draft in drafts if draft.kind == "note"), key=links.__contains__):
        found = on_page[note.page, (note.marker or "").strip(BRACKETS)]
        best = min(found, key=lambda mention: mention.doubt, default=None)
        if best and not (best.doubt and note in links):
            links.setdefault(note, []).append(best)
            found.remove(best)
    earlier: defaultdict[str, list[tuple[int, Mention]]] = defaultdict(list)
    for (page, marker), found in on_page.items():
        earlier[marker] += [(page, mention) for mention in found if not mention.doubt]
    for note in reversed(drafts):
        is_endnote = note.kind == "note" and note.label not in ("footnote", "page_footer")
        if is_endnote and note.marker and note not in links:
            waiting = earlier[note.marker.strip(BRACKETS)]
            while waiting and waiting[-1][0] > note.page:
                waiting.pop()
            if waiting:
                links[note] = [waiting.pop()[1]]
    return links
