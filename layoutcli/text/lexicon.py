"""What a text's own characters say: where sentences end, and how items, notes and captions begin.

Every stage asks here, so that none disagrees with another. The words are in `languages.py`.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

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
AMOUNT = re.compile(r"(?<![\d.,])\d+(?:[.,]\d{3})*[.,]\d\d(?![\d.,])")  # with cents; no date
YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")  # as a reference gives it: 1999 or 2020a
SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*\.?\s+[^\W\d]")
EQUATION_NUMBER = re.compile(r"[(（](?:[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,3})*[a-z]?[)）]")
LEADER = re.compile(r"\.(?: ?\.){3}")  # the dots that lead to a page number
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

# "•"; "-" or a glyph without a name; "3." or "(b)"; "2.1"; "[12]" or "[Knu84]".
MarkerKind = Literal["bullet", "dash", "counter", "decimal", "key"]


@dataclass(frozen=True, slots=True)
class ListMarker:
    text: str
    end: int  # where the item's own text begins
    kind: MarkerKind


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
    rf"|(?P<key>{CITATION_KEY.pattern}\.?)(?:\s+|$)"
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
    kind = next(kind for kind in get_args(MarkerKind) if found[kind])
    return ListMarker(found[kind], found.end(), kind)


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
_BARE_PAGE = re.compile(rf"(?P<number>{_NUMERAL}|{_ROMAN.upper()}|\d{{5}}){_TOTAL}")
_ORNAMENTS = "-–—|·•~[]() "
_END_NUMBER = rf"(?P<number>\d{{1,4}}|{_ROMAN}){_TOTAL}"
_NUMBER_FIRST = re.compile(rf"{_END_NUMBER}(?P<gap>\s*[|•·]\s*|\s+(?:[-–—]\s+)?)(?P<rest>\S.*)")
_NUMBER_LAST = re.compile(rf"(?P<rest>.*?\S)(?P<gap>\s*[|•·]\s*|\s+(?:[-–—]\s+)?){_END_NUMBER}")
_NOT_A_PAGE = re.compile(  # what a number at the end of a running header may count instead
    rf"(?:\b(?:{any_word('chapters', 'divisions', 'figures', 'tables')}|{any_word('months')}\w*"
    r"|(?i:no|nr|number|vol|volume|issue|version|rev|revision|form))\.?|[:#,$€£¥])$"
)
_DATE = re.compile(rf"{any_word('months')}\w*\.?,? \d{{4}}")
_LONGEST_HEADER = 200  # characters


@dataclass(frozen=True, slots=True)
class PageNumber:
    """A number that could be the page's, in a line of a header or footer."""

    number: str  # "7", "vii" or "F-7"
    rest: str = ""  # what else the line says
    is_named: bool = False  # as in "Page 7"
    is_apart: bool = False  # a bar or a bullet parts it from the rest
    is_first: bool = False  # it stands before the rest

    @property
    def is_usual(self) -> bool:
        """Only the pages around can tell a gazette's page 47702 from an invoice's number."""
        return not re.fullmatch(r"\d{5}", self.number)


def _is_in_range(found: re.Match[str]) -> bool:
    number, total = found["number"], found["total"]
    return bool(number) and not (total and number.isdecimal() and int(number) > int(total))


def page_number(line: str) -> str | None:
    """The number, if the line could be a page number and no more: "7", "- vii -", "Page 7 of 9"."""
    return next(
        (one.number for one in page_numbers_in(line) if one.is_usual and not one.rest), None
    )


def page_numbers_in(line: str) -> list[PageNumber]:
    """Each number that could be the page's: the whole line, "Page 7" in it, or one at an end."""
    if len(line) > _LONGEST_HEADER:
        return []
    if (found := _BARE_PAGE.fullmatch(line.strip(_ORNAMENTS))) and _is_in_range(found):
        return [PageNumber(found["number"])]
    if (found := _WORDED_PAGE.search(line)) and _is_in_range(found):
        rest = f"{line[: found.start()]} {line[found.end() :]}".strip(_ORNAMENTS)
        return [PageNumber(found["number"], rest, is_named=True)]
    numbers = []
    for pattern in (_NUMBER_FIRST, _NUMBER_LAST):
        if not (found := pattern.fullmatch(line)) or not _is_in_range(found):
            continue
        number, rest, is_first = found["number"], found["rest"], pattern is _NUMBER_FIRST
        is_apart = bool(found["gap"].strip("-–— "))
        if rest.casefold() in words_for("page"):  # "7 | Page"
            return [PageNumber(number, is_named=True)]
        counts_other = _DATE.match(rest) if is_first else _NOT_A_PAGE.search(rest)
        if letters(rest) and (is_apart or not counts_other):
            numbers.append(PageNumber(number, rest, is_apart=is_apart, is_first=is_first))
    return numbers


def printed_page(furniture: Iterable[str]) -> str | None:
    """A page's number, given the texts of its headers and footers. None where they leave doubt."""
    lines = [line for text in furniture for line in text.split("\n")]
    found = [one for line in lines for one in page_numbers_in(line)]
    found = [one for one in found if one.is_usual and not YEAR.fullmatch(one.number)]
    for numbers in (
        {one.number for one in found if one.is_named and not one.rest},
        {one.number for one in found if not one.rest},
        {one.number for one in found if one.is_named or one.is_apart},
    ):
        if numbers:
            return numbers.pop() if len(numbers) == 1 else None
    return None
