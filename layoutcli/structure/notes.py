"""Notes: the mark that each begins with, and the place in the text that bears it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from layoutcli.structure.drafts import CELL_GAP, HEADINGS, Draft
from layoutcli.text.lexicon import NOTE_SIGNS, RAISED_DIGITS, letters

CITING = ("title", "heading", "paragraph", "list_item", "caption")
BRACKETS = "()[]"
_PLAIN = str.maketrans(RAISED_DIGITS + "∗⁾", "0123456789*)")
_MARKER = re.compile(
    rf"([{RAISED_DIGITS}]{{1,3}}|[{NOTE_SIGNS.replace('§', '')}]{{1,3}}|§(?! ?\d))[)⁾]?\s*(?=\S)"
    r"|([(\[][0-9]{1,3}[)\]]|[0-9]{1,3})(?:[.)]?\s+|(?=[A-Z“\"]|http))(?=\S)"
)
_RAISED = re.compile(
    rf"(?<=\S)(?: ?⁽?([{RAISED_DIGITS}]{{1,3}})⁾?(?![{RAISED_DIGITS}])|([{NOTE_SIGNS}]{{1,3}})(?!\w))"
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
    rf"(?:^|(?<![⁻⁺{RAISED_DIGITS}]) ?)(?:⁽([{RAISED_DIGITS}]{{1,3}})⁾|([{RAISED_DIGITS}]{{1,3}})⁾?)"
    rf"|(?:^|(?<=\S)(?=[{NOTE_SIGNS}]++(?!\w))| (?=[{NOTE_SIGNS}]+$))([{NOTE_SIGNS}]{{1,3}})"
)
_BASE_IN_A_CELL = re.compile(r"(?:(?<![\d.,])10|\b[^\W\d]{1,2})$")
_CELL = re.compile(rf"(.*?)(?:{re.escape(CELL_GAP)}|\n|\Z)")
_SIGNIFICANCE = re.compile(r"(?i)\bp ?[<≤]|signifi[ck]")  # stars that are part of a value
_ENDNOTES = ("notes", "endnotes", "footnotes", "anmerkungen", "notas")


@dataclass(frozen=True, eq=False)
class Mention:
    draft: Draft
    start: int
    end: int
    doubt: int  # 0 for a raised mark after a word, 1 for what could be an exponent, 2 if not raised


Links = dict[Draft, list[Mention]]  # by note


def note_marker(text: str) -> tuple[str, str] | None:
    """The mark in plain characters, and the rest."""
    found = _MARKER.match(text)
    return found and ((found[1] or found[2]).translate(_PLAIN), text[found.end() :])


def _is_next(marker: str, before: str) -> bool:
    own, other = marker.strip(BRACKETS), before.strip(BRACKETS)
    return not other.isdecimal() or int(own) == int(other) + 1


def _separated(note: Draft) -> Iterator[Draft]:
    """The model may box several notes as one. A number begins one only if it is the next."""
    marker, lines = None, list[str]()
    for line in note.lines:
        found = note_marker(line)
        is_plain = line.lstrip(BRACKETS)[:1].isdecimal()
        if found and (not lines or not is_plain or (marker and _is_next(found[0], marker))):
            if lines:
                yield replace(note, marker=marker, text="\n".join(lines))
            marker, lines = found[0], [found[1]]
        else:
            lines.append(line)
    yield replace(note, marker=marker, text="\n".join(lines))


def with_notes(drafts: Sequence[Draft]) -> list[Draft]:
    """One draft for each note, with its mark taken off. So too under a heading such as "Endnotes"."""
    result: list[Draft] = []
    are_endnotes = False
    for draft in drafts:
        if draft.kind in HEADINGS:
            are_endnotes = letters(draft.text) in _ENDNOTES
        elif draft.kind in ("paragraph", "list_item") and note_marker(draft.text):
            is_raised = draft.text[0] in RAISED_DIGITS
            draft = draft.called("note") if are_endnotes or is_raised else draft
        result += _separated(draft) if draft.kind == "note" else [draft]
    return result


def _page_at(draft: Draft, offset: int) -> int:
    starts = zip(draft.starts, draft.parts, strict=False)
    return max((part.page for start, part in starts if start <= offset), default=draft.page)


def _mentions(draft: Draft) -> Iterator[tuple[str, Mention]]:
    for found in _RAISED.finditer(draft.text):
        doubt = bool(_BASE.search(draft.text, max(0, found.start() - 3), found.start()))
        marker = (found[1] or found[2]).translate(_PLAIN)
        yield marker, Mention(draft, found.start(), found.end(), doubt)
    for found in _CLINGING.finditer(draft.text):
        # With styles come superscripts, and the digit of "Python3" is then known to be none.
        if draft.first.is_guessed or not draft.text[found.start() - 1].isalpha():
            yield found[1] or found[2], Mention(draft, found.start(), found.end(), 2)


def _marks_in_cells(table: Draft) -> Iterator[tuple[str, Mention]]:
    for cell in _CELL.finditer(table.text):
        for found in _IN_A_CELL.finditer(cell[1]):
            if not (found[2] and _BASE_IN_A_CELL.search(cell[1], 0, found.start())):
                start, end = (cell.start() + edge for edge in found.span())
                marker = (found[1] or found[2] or found[3]).translate(_PLAIN)
                yield marker, Mention(table, start, end, 0)


def _table_links(drafts: Sequence[Draft]) -> Links:
    """Any number of cells may cite a note: the next with that mark, on a page of their table."""
    links: Links = {}
    waiting: defaultdict[str, list[Mention]] = defaultdict(list)
    for draft in drafts:
        if draft.kind == "table":
            own = defaultdict(list)
            for marker, mention in _marks_in_cells(draft):
                own[marker].append(mention)
            waiting |= own  # each table counts its notes afresh
        elif draft.kind == "note" and draft.marker and not _SIGNIFICANCE.search(draft.text):
            marker = draft.marker.strip(BRACKETS)
            near = [m for m in waiting[marker] if m.draft.last.page >= draft.page]
            waiting[marker] = [m for m in near if _page_at(m.draft, m.start) > draft.page]
            if cited_by := [m for m in near if _page_at(m.draft, m.start) <= draft.page]:
                links[draft] = cited_by
    return links


def linked_notes(drafts: Sequence[Draft]) -> Links:
    """A footnote's mark is on its page; an endnote's is the last of its number before it."""
    on_page: defaultdict[tuple[int, str], list[Mention]] = defaultdict(list)
    for draft in drafts:
        for marker, mention in _mentions(draft) if draft.kind in CITING else ():
            on_page[_page_at(draft, mention.start), marker].append(mention)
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


def with_notes_placed(drafts: Sequence[Draft], links: Links) -> list[Draft]:
    """A footnote comes before the section that cites it ends, and does not cut a list in two."""
    cited: defaultdict[Draft, list[Draft]] = defaultdict(list)
    for note, (mention, *_) in links.items():
        if _page_at(mention.draft, mention.start) == note.page:
            cited[mention.draft].append(note)
    ordered: dict[Draft, None] = {}  # a note that is added again keeps its first place
    due: list[Draft] = []
    held: list[Draft] = []
    is_in_list = False
    for draft in drafts:
        if draft.kind == "note" and is_in_list:
            held.append(draft)
            continue
        if draft.kind != "list_item":
            ordered |= dict.fromkeys(held)
            held = []
        if draft.kind in HEADINGS:
            ordered |= dict.fromkeys(due)
            due = []
        ordered[draft] = None
        due += cited.get(draft, ())
        is_in_list = draft.kind == "list_item"
    return list(ordered | dict.fromkeys(held))
