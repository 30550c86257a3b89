"""Small questions about a text: how it begins, and how it ends."""

import re
import unicodedata

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NOTE_SIGNS = "*∗†‡§¶"
# These head a boxed remark, not a section.
ADMONITIONS = frozenset(
    "note tip warning caution important attention anmerkung hinweis tipp warnung achtung wichtig "
    "remarque astuce avertissement nota aviso advertencia sugerencia 注意 注記 警告 ヒント 提示".split()
)
CONTINUED = re.compile(
    r"(?i)\b(?:continued|cont'?d?\.?|fortsetzung|suite|continuación)\W*$|[(（][续続]"
)
_CLOSERS = rf"[\"'”’»«“)\]」』）{SUPERSCRIPTS}{NOTE_SIGNS}]*"
# A result without superscripts has its note marks as plain digits: "as shown.12".
_SENTENCE_END = re.compile(rf"(?:[.!?…。！？؟।]{_CLOSERS}|(?<=[^\W\d]\.) ?\d{{1,3}})$")
_ABBREVIATION = r"\b(?:e\.g|i\.e|et al|cf|vs|Figs?|Eqs?|No|Dr|Mrs?|Ms|St|z\. ?B|bzw|vgl)\."
_ENDS_IN_ABBREVIATION = re.compile(_ABBREVIATION + "$")
_SENTENCE_BREAK = re.compile(
    rf"{_ABBREVIATION}|\b[A-Z]\.|(?P<end>[.!?…؟।]{_CLOSERS} (?![a-z])|[。！？]{_CLOSERS} ?)"
)
_CONNECTIVES = frozenset(
    "a an the and or of to in on for with by from at as that is are was were & "
    "der die das den des und oder von für mit zu im le la les du de et pour el los del y para".split()
)
_ENDING = 24  # characters: enough to judge an end by, however long the text


def ends_sentence(text: str) -> bool:
    end = text[-_ENDING:]
    return bool(_SENTENCE_END.search(end)) and not _ENDS_IN_ABBREVIATION.search(end)


def breaks_off(text: str) -> bool:
    """It ends where nothing can: in a comma, half a word, or a word such as "of"."""
    words = text[-_ENDING:].split()
    return bool(words) and (
        words[-1] in _CONNECTIVES or bool(re.search(r"[,，、]$|\w-$", words[-1]))
    )


def begins_small(text: str) -> bool:
    return text.lstrip("([“‘\"'")[:1].islower()


def is_caseless(text: str) -> bool:
    """It begins in a script whose letters do not show where a sentence starts."""
    return text[:1].isalpha() and text[0].upper() == text[0].lower()


def reads_from_the_right(text: str) -> bool:
    first = next(filter(str.isalpha, text), "a")
    return unicodedata.bidirectional(first) in ("R", "AL")


def sentence_starts(text: str) -> list[int]:
    """Where each sentence but the first begins, in one line of text."""
    return [match.end() for match in _SENTENCE_BREAK.finditer(text) if match["end"]]


def raised(marker: str) -> str:
    """A note's mark, as it is printed."""
    return (
        marker.translate(str.maketrans("0123456789", SUPERSCRIPTS))
        if marker.isdecimal()
        else marker
    )
