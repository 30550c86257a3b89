"""What a glyph is in a formula, by its character and its font."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from layoutcli.content.formulas.symbols import ENLARGED, GREEK, SYMBOLS, Role, styled_letter

# TeX's fonts give the letters of every alphabet the same names. The first that matches holds.
_ALPHABETS = {
    "mathbb": r"^msbm|^bbm|^bbold|^ds(?:rom|ss|serif)|(?:tx|px)b?syb|blackboard|mathbb|^mt2?hrb|esstix-?fourteen",
    "mathfrak": r"^euf[mb]|frak|(?:tx|px)b?mia|esstix-?fifteen",
    "mathscr": r"^rsfs|mathscr|^mt2?ms|esstix-?thirteen",
    "mathcal": r"^(?:cm|lm)(?:br)?b?sy|^eus[mb]|mathsymbols|(?:tx|px)b?sy|^mt2?b?sy|symbol-?\d|mathcal|calligra",
    "boldsymbol": r"^(?:cm|lm)mib|mathitalic\d*-bold|bold-?mathitalic|(?:tx|px)bmi|^eurb|^r?mt2?(?:bmi|mib)",
    "": r"^(?:cm|lm)(?:br)?mi|math-?italic|(?:tx|px)mi|^eurm|^r?mt2?mi|math-?letters",
}
_ALPHABET_FONTS = {command: re.compile(names, re.I) for command, names in _ALPHABETS.items()}
_EXTENSION_FONT = re.compile(r"(?:cm|lm|eu|tx|px|mt2?)b?ex|extension|mathx|esint|mathex", re.I)
_SANS_FONT = re.compile(r"^(?:cm|sf|ec)ss|^lmsans", re.I)
# Word processors take these for any Greek letter, so that they show no formula by themselves.
_SYMBOL_FONT = re.compile(r"^symbol|^standardsym|^opensymbol", re.I)
_DIAGRAM_FONT = re.compile(r"^xy[a-z]{3,4}|^l?(?:line|circle)w?10", re.I)


class Symbol(NamedTuple):
    latex: str
    role: str
    alphabet: str = ""
    is_math: bool = False
    is_centred: bool = False


UNKNOWN = Symbol("", Role.UNKNOWN)


def text_alphabet(bold: bool, italic: bool, fixed_pitch: bool, font: str = "") -> str:
    """The command for the letters of a text font."""
    if fixed_pitch:
        return "mathtt"
    if bold:
        return "boldsymbol" if italic else "mathbf"
    return "mathit" if italic else "mathsf" if _SANS_FONT.search(font) else "mathrm"


def _alphabet_of(font: str) -> str | None:
    return next((name for name, fonts in _ALPHABET_FONTS.items() if fonts.search(font)), None)


def _styled(letter: str, alphabet: str) -> Symbol:
    """One of Unicode's mathematical letters or digits."""
    if letter.isascii():
        return Symbol(letter, Role.DIGIT if letter.isdigit() else Role.VARIABLE, alphabet, True)
    if letter not in SYMBOLS:
        return UNKNOWN
    is_bold = alphabet in ("mathbf", "boldsymbol")
    return Symbol(SYMBOLS[letter][0], Role.VARIABLE, "boldsymbol" if is_bold else "", True)


@lru_cache(maxsize=4096)
def symbol_of(
    text: str, font: str, mathematical: bool, bold: bool, italic: bool, fixed: bool
) -> Symbol:
    """What a glyph is in a formula. The arguments are a `Glyph`'s fields."""
    if len(text) == 2 and text[0] == text[1] and styled_letter(text[0]):
        text = text[0]  # Word maps each such letter to itself twice
    text = text.rstrip("\ufe00\ufe01\ufe0e")
    if not text or _DIAGRAM_FONT.search(font):
        return UNKNOWN
    if styled := styled_letter(text):
        return _styled(*styled)
    alphabet = _alphabet_of(font)
    if text.isascii() and text.isalnum():
        if alphabet is not None and text.isalpha():
            return Symbol(text, Role.VARIABLE, alphabet, True)
        if alphabet == "mathbb":
            return Symbol(text, Role.VARIABLE, alphabet, True)
        own = text_alphabet(bold, italic, fixed, font)
        if text.isalpha():
            return Symbol(text, Role.WORD, own)
        return Symbol(text, Role.DIGIT, own if own in ("mathbf", "mathit") else "")
    if fixed and not mathematical and text.isascii():
        return Symbol(text, Role.PROSE)  # the signs of a program
    is_extension = bool(_EXTENSION_FONT.search(font))
    if is_extension:
        text = ENLARGED.get(text, text)
    if known := SYMBOLS.get(text) or SYMBOLS.get(unicodedata.normalize("NFC", text)):
        latex, role = known
        if text in GREEK:
            is_bold = alphabet == "boldsymbol" or (bold and not mathematical)
            is_math = mathematical and not _SYMBOL_FONT.search(font)
            return Symbol(latex, role, "boldsymbol" if is_bold else "", is_math)
        if text == "-" and mathematical:
            return Symbol(text, Role.BINARY, "", True)
        is_slanted = italic and not mathematical and role in (Role.OPEN, Role.CLOSE)
        is_centred = role == Role.OPERATOR or (is_extension and role != Role.ACCENT)
        return Symbol(latex, Role.PROSE if is_slanted else role, "", mathematical, is_centred)
    if text.isalpha() and not mathematical:
        return Symbol(text, Role.WORD, text_alphabet(bold, italic, fixed, font))
    is_punctuation = unicodedata.category(text[0])[0] == "P" and not mathematical
    return Symbol(text, Role.PROSE) if is_punctuation else UNKNOWN
