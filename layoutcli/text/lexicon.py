"""How captions, list items, notes, page numbers and plain lines begin, and stock headings."""

import re

_NOUNS = (
    "figure|fig|table|tab|chart|diagram|graph|exhibit|plate|map|scheme|illustration|photo|image|"
    "listing|abbildung|abb|tabelle|tableau|figura|tabla|tabella|tabela|gráfico|cuadro|figuur|tabel|"
    "рис|рисунок|таблица|图|圖|図|表|그림|표|شكل|جدول"
)
_INDEX = r"(?:[A-Z][.-]?)?\d+(?:[.\-–]\d+)*[a-z]?|[IVX]+\b"
# "Figure 3: ..." or "Table 2 Results", but not the sentence "Figure 3 shows ...".
CAPTION = re.compile(
    rf"(?i:{_NOUNS})\.?\s*(?::|(?>{_INDEX})\s*(?:$|[.:|–—-]|(?![a-z,;()\s])))", re.MULTILINE
)
# For character classes.
PRIVATE_USE = "\ue000-\uf8ff"  # where fonts keep their symbols and icons
BULLETS = f"•●○◦▪▫■□‣⁃∙►▶➢➤⮚✓✔❖◆◇{PRIVATE_USE}"
DASHES = "-–—*·o"  # these mark an item only before a space
FONT_SYMBOL = re.compile(f"[{PRIVATE_USE}]")
BULLET = re.compile(f"[{BULLETS}]")
ENUMERATOR = re.compile(
    rf"(?:\(?(?:\d{{1,3}}|[a-z]|[ivx]{{1,4}})[.)]|\[\d{{1,3}}\]|[{DASHES}])(?:\s|$)"
)
CITATION_KEY = re.compile(r"\[(?:\d{1,3}|[A-Z][A-Za-z+⁺]{1,6}\d\d[a-z]?)\]")  # [12] or [Knu84]
YEAR = re.compile(r"\b(?:1[89]|20)\d\d[a-z]?\b")  # as a reference gives it: 1999 or 2020a
MARKER = re.compile(
    rf"[{BULLETS}]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivx]{{1,4}})[.)]|\d\d?(?:\.\d\d?)+\.?|{CITATION_KEY.pattern}"
)
# What to take off the text of a region that is known to be a list item.
LEADING_BULLET = re.compile(rf"^(?:[{BULLETS}·\ufffd]\s*|[{DASHES}]\s+)")
RAISED = "⁰¹²³⁴-⁹ⁱⁿʰ-ʸˡˢˣᵃ-ᵛᶜᶠᶻ"  # for a character class
# What begins a note and nothing else; a bare number may as well be a page's.
CLEAR_NOTE_MARK = re.compile(rf"[*∗†‡{RAISED}]|⁽|\[\d{{1,3}}\]|\(\d{{1,2}}\)")
NOTE_MARK = re.compile(rf"\d{{1,3}}(?![\d%]|[.,]\d)|§|\(?[a-z]\)|{CLEAR_NOTE_MARK.pattern}")
SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*\.?\s+[^\W\d]")
SENTENCE_END = re.compile(rf"[.?!:。！？][\"'”’)」{RAISED}]*$")
SOURCE_NOTE = re.compile(r"(?i:sources?|notes?|quelle|fuente|fonte)\s*[:：]|[*∗†]\s*\w")
PAGE_NUMBER = re.compile(
    r"(?i:page\s+)?[-–]?\s*(?:\d{1,4}|[ivxl]{1,6})\s*[-–]?(?:\s*(?:of|/)\s*\d+)?"
)
PLAIN_WORD = re.compile("[a-z]{2,},?")
MID_SENTENCE = re.compile(f"{PLAIN_WORD.pattern} [a-z]")
# The same with any capitals in the first word. Most lines begin so, and then have no mark.
PLAIN_OPENING = re.compile(f"(?ai:{PLAIN_WORD.pattern}) [a-z]")
EQUATION_NUMBER = re.compile(r"[(（](?:[A-Z]\.?)?\d{1,3}(?:[.-]\d{1,3})*[a-z]?[)）]")
RELATION = re.compile("[=≈≤≥≪≫≠≡∈∑∫√±→]")
# Headings that any document may have beside its numbered chapters, as their `letters`.
CONTENTS = frozenset(
    "contents tableofcontents inhalt inhaltsverzeichnis sommaire tabledesmatières índice 目录 目次".split()
)
BACK_MATTER = frozenset(
    "references bibliography acknowledgments acknowledgements index glossary literatur "
    "literaturverzeichnis références bibliographie referencias 参考文献".split()
)
STOCK_HEADINGS = (
    CONTENTS
    | BACK_MATTER
    | frozenset(
        "abstract summary executivesummary preface foreword introduction methods materialsandmethods "
        "results discussion conclusion conclusions appendix appendices zusammenfassung vorwort "
        "einleitung résumé resumen 摘要".split()
    )
)


def letters(text: str) -> str:
    """What is left to compare when case, spacing, punctuation and numbers do not count."""
    return "".join(filter(str.isalpha, text.casefold()))
