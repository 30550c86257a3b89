"""What a text's own characters say: where sentences end, and how items, notes and captions begin.

Every stage asks here, so that none disagrees with another. The words are in `languages.py`.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from layoutcli.text.languages import words_for


def any_word(*fields: str) -> str:
    """A pattern for the words that `Language` lists under these fields, in any case."""
    longest_first = sorted(words_for(*fields), key=lambda word: (-len(word), word))
    return f"(?i:{'|'.join(map(re.escape, longest_first))})"


def letters(text: str) -> str:
    """What is left to compare when case, spacing, punctuation and numbers do not count."""
    return "".join(filter(str.isalpha, text.casefold()))


# Characters, for use in character classes.
PRIVATE_USE = "\ue000-\uf8ff"  # where fonts keep their symbols and icons
BULLETS = f"•●○◦▪▫■□‣⁃∙►▶➢➤⮚✓✔❖◆◇❑❒◉➔⇨★{PRIVATE_USE}"
DASHES = "-–—*·o"  # these mark an item only before a space
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
RAISED = RAISED_DIGITS + RAISED_LETTERS
NOTE_SIGNS = "*∗†‡§¶"

# Headings, as their `letters`.
CONTENTS = words_for("contents")
BACK_MATTER = words_for("back_matter")
STOCK_HEADINGS = words_for("contents", "back_matter", "sections")
ADMONITIONS = words_for("admonitions")
ENDNOTES = words_for("endnotes")

_INDEX = r"(?:[A-Z][.-]?)?\d+(?:[.\-–]\d+)*[a-z]?|[IVX]+\b"
# "Figure 3: ..." or "Table 2 Results", but not the sentence "Figure 3 shows ...".
CAPTION = re.compile(
    rf"{any_word('figures', 'tables')}\.?\s*(?::|(?>{_INDEX})\s*(?:$|[.:|–—-]|(?![a-z,;()\s])))",
    re.MULTILINE,
)
CONTINUED = re.compile(rf"\b{any_word('continued')}\W*$|[(（][续続]")
SOURCE_NOTE = re.compile(rf"{any_word('sources')}\s*[:：]|[*∗†]\s*\w")
FONT_SYMBOL = re.compile(f"[{PRIVATE_USE}]")
BULLET = re.compile(f"[{BULLETS}]")
CITATION_KEY = re.compile(r"\[(?:\d{1,3}|[A-Z][A-Za-z+⁺]{1,6}\d\d[a-z]?)\]")  # [12] or [Knu84]
YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")  # as a reference gives it: 1999 or 2020a
SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*\.?\s+[^\W\d]")
EQUATION_NUMBER = re.compile(r"[(（](?:[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,3})*[a-z]?[)）]")
RELATION = re.compile("[=≈≤≥≪≫≠≡∈∑∫√±→]")

# Sentences

_CLOSERS = rf"[\"'”’»«“)\]」』）{RAISED}{NOTE_SIGNS}]*"
# Where a note's mark was not seen to be raised, it is a plain number: "as shown.12".
_SENTENCE_END = re.compile(rf"(?:[.!?…。！？؟।]{_CLOSERS}|(?<=[^\W\d]\.) ?\d{{1,3}})$")
_ABBREVIATION = rf"\b(?!no\.){any_word('abbreviations')}\."  # "No. 5", but "he said no."
_ENDS_IN_ABBREVIATION = re.compile(_ABBREVIATION + "$")
_SENTENCE_BREAK = re.compile(
    rf"{_ABBREVIATION}|\b[A-Z]\.|(?P<end>[.!?…؟।]{_CLOSERS} (?![a-z])|[。！？]{_CLOSERS} ?)"
)
_CONNECTIVES = words_for("connectives", "conjunctions")
_ENDING = 24  # characters: enough to judge an end by, however long the text


def ends_sentence(text: str) -> bool:
    """Whether it ends in a full stop or the like, perhaps before quotes or a note's mark.

    A colon ends no sentence, and neither does "e.g.".
    """
    end = text[-_ENDING:]
    return bool(_SENTENCE_END.search(end)) and not _ENDS_IN_ABBREVIATION.search(end)


def breaks_off(text: str) -> bool:
    """Whether it ends where no text can: in a comma, half a word, or a word such as "of"."""
    words = text[-_ENDING:].split()
    return bool(words) and (
        words[-1] in _CONNECTIVES or bool(re.search(r"[,，、]$|\w-$", words[-1]))
    )


def begins_small(text: str) -> bool:
    """Whether its first letter, after any bracket or quote, is a small one."""
    return text.lstrip("([“‘\"'")[:1].islower()


def is_caseless(text: str) -> bool:
    """Whether it begins in a script whose letters do not show where a sentence starts."""
    return text[:1].isalpha() and text[0].upper() == text[0].lower()


def is_right_to_left(text: str) -> bool:
    first = next(filter(str.isalpha, text), "a")
    return unicodedata.bidirectional(first) in ("R", "AL")


def sentence_starts(text: str) -> list[int]:
    """Where each sentence but the first begins, in one line of text."""
    return [match.end() for match in _SENTENCE_BREAK.finditer(text) if match["end"]]


# List markers and notes' marks


@dataclass(frozen=True, slots=True)
class ListMarker:
    text: str
    end: int  # where the item's own text begins
    # "•"; "-" or a glyph without a name; "3." or "(b)"; "2.1"; "[12]" or "[Knu84]".
    kind: Literal["bullet", "dash", "counter", "decimal", "key"]


@dataclass(frozen=True, slots=True)
class OpeningMark:
    """The mark that a note begins with."""

    text: str  # in plain characters: "1" for "¹", and "a" for "ᵃ"
    end: int  # where the note's own text begins
    is_clear: bool  # raised, a sign or in brackets; a bare number may as well count pages or items


_COUNT = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
_LIST_MARKER = re.compile(
    rf"(?P<bullet>[{BULLETS}])\s*"
    rf"|(?P<dash>[·・\ufffd]|[{DASHES}](?=\s|$))\s*"
    rf"|(?P<counter>(?:\(?{_COUNT}\)|{_COUNT}\.)(?=\s|$)|[①-⒛]|（\w{{1,3}}）|\d{{1,3}}[．、）](?!\d))\s*"
    r"|(?P<decimal>\d\d?(?:\.\d\d?)+\.?)(?:\s+|$)"
    rf"|(?P<key>{CITATION_KEY.pattern})(?:\s+|$)"
)
_NOTE_MARK = re.compile(
    rf"⁽?(?P<raised>[{RAISED}]{{1,3}}|[*∗†‡¶]{{1,3}}|§(?! ?\d))[)⁾]?\s*"
    r"|(?P<bracketed>[(\[][0-9]{1,3}[)\]])[.)]?(?:\s+|$|(?=[A-Z“\"]|http))"
    r"|(?P<bare>[0-9]{1,3})(?:[.)]?(?:\s+|$)|(?=[A-Z“\"]|http))"
    r"|(?P<letter>\(?[a-z]\))(?:\s+|$)"
)
_RAISE = str.maketrans("0123456789abcdefghijklmnoprstuvwxyz", RAISED)
_LOWER = str.maketrans(RAISED + "∗", "0123456789abcdefghijklmnoprstuvwxyz*")


def list_marker(text: str) -> ListMarker | None:
    """The bullet or number that the text begins with. The text may be the marker alone."""
    if not (found := _LIST_MARKER.match(text)):
        return None
    kinds = ("bullet", "dash", "counter", "decimal", "key")
    return next(ListMarker(found[kind], found.end(), kind) for kind in kinds if found[kind])


def note_mark(text: str) -> OpeningMark | None:
    """The mark that the text begins with, if it is a note. The text may be the mark alone."""
    if not (found := _NOTE_MARK.match(text)):
        return None
    clear = found["raised"] or found["bracketed"]
    return OpeningMark(lowered(clear or found["bare"] or found["letter"]), found.end(), bool(clear))


def lowered(mark: str) -> str:
    """A note's mark in plain characters."""
    return mark.translate(_LOWER)


def raised(mark: str) -> str:
    """A note's mark as it is printed: a bare number or letter is raised."""
    return mark.translate(_RAISE) if mark.isalnum() else mark


# Page numbers

_ROMAN = "(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_NUMERAL = rf"(?:[A-Z]-)?\d{{1,4}}|{_ROMAN}"  # "F-12" in an annual report
_TOTAL = rf"(?:\s*(?:{any_word('out_of')}|/)\s*(?P<total>\d{{1,4}}))?"
_WORDED_PAGE = re.compile(
    rf"(?<![\w.])(?:{any_word('page')}[.:]?\s*|第\s*(?=\d+\s*[页頁]))"
    rf"(?P<number>{_NUMERAL}){_TOTAL}(?:\s*[页頁](?:\W*共\s*\d+\s*[页頁])?)?(?![\w/–-]|[.,]\d)"
)
_BARE_PAGE = re.compile(rf"(?P<number>{_NUMERAL}|{_ROMAN.upper()}){_TOTAL}")
_ORNAMENTS = "-–—|·•~[]() "
_NOT_A_PAGE = re.compile(  # what a number at the end of a running header may count instead
    rf"(?:\b(?:{any_word('chapters', 'divisions', 'figures', 'tables')}|{any_word('months')}\w*"
    r"|(?i:no|nr|vol|volume|issue|version|rev|revision|form))\.?|[\d:#,])$"
)


def page_number(line: str) -> str | None:
    """The number, if the line could be a page number and no more: "7", "- vii -", "Page 7 of 9"."""
    line = line.strip(_ORNAMENTS)
    found = _WORDED_PAGE.fullmatch(line) or _BARE_PAGE.fullmatch(line)
    if not found:
        return None
    number, total = found["number"], found["total"]
    return None if total and number.isdecimal() and int(number) > int(total) else number


def worded_page_number(line: str) -> re.Match[str] | None:
    """Where a longer line says "Page 7" or "Seite 7 von 9". The group `number` is the 7."""
    return _WORDED_PAGE.search(line)


def _number_at_an_end(line: str) -> str | None:
    first, _, after = line.partition(" ")
    before, _, last = line.rpartition(" ")
    if last.isdecimal() and letters(before) and not _NOT_A_PAGE.search(before):
        return page_number(last)
    begins_a_date = re.match(rf"{any_word('months')}\w*\.? \d{{4}}", after)
    return (
        page_number(first) if first.isdecimal() and letters(after) and not begins_a_date else None
    )


def printed_page(furniture: Iterable[str]) -> str | None:
    """A page's number, given the texts of its headers and footers. None when they disagree."""
    lines = [line for text in furniture for line in text.split("\n")]
    worded = {found["number"] for found in map(worded_page_number, lines) if found}
    for numbers in (set(map(page_number, lines)), worded, set(map(_number_at_an_end, lines))):
        if likely := [number for number in numbers if number and not YEAR.fullmatch(number)]:
            return likely[0] if len(likely) == 1 else None
    return None


# Patterns that the functions above replace, kept until their last users have moved.
ENUMERATOR = re.compile(
    rf"(?:\(?(?:\d{{1,3}}|[a-z]|[ivx]{{1,4}})[.)]|\[\d{{1,3}}\]|[{DASHES}])(?:\s|$)"
)
MARKER = re.compile(
    rf"[{BULLETS}]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{1,4}})[.)]|\d\d?(?:\.\d\d?)+\.?|{CITATION_KEY.pattern}"
)
LEADING_BULLET = re.compile(rf"^(?:[{BULLETS}·\ufffd]\s*|[{DASHES}]\s+)")
CLEAR_NOTE_MARK = re.compile(rf"[*∗†‡{RAISED}]|⁽|\[\d{{1,3}}\]|\(\d{{1,2}}\)")
NOTE_MARK = re.compile(rf"\d{{1,3}}(?![\d%]|[.,]\d)|§|\(?[a-z]\)|{CLEAR_NOTE_MARK.pattern}")
SENTENCE_END = re.compile(rf"[.?!:。！？][\"'”’)」{RAISED}]*$")
PAGE_NUMBER = re.compile(
    r"(?i:page\s+)?[-–]?\s*(?:\d{1,4}|[ivxl]{1,6})\s*[-–]?(?:\s*(?:of|/)\s*\d+)?"
)
PLAIN_WORD = re.compile("[a-z]{2,},?")
MID_SENTENCE = re.compile(f"{PLAIN_WORD.pattern} [a-z]")
PLAIN_OPENING = re.compile(f"(?ai:{PLAIN_WORD.pattern}) [a-z]")
