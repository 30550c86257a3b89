"""Makes atoms of a passage's words: one of a word of prose, and one of each glyph of the rest."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from layoutcli.content.formulas.atoms import AXIS, Atom
from layoutcli.content.formulas.symbols import COMMON_WORDS, DELIMITERS, FUNCTIONS, Role
from layoutcli.content.formulas.typefaces import symbol_of, text_alphabet
from layoutcli.content.passages import Passage, glyph_offsets
from layoutcli.text.assembly import DESCENT
from layoutcli.text.words import Word

BEARING = 0.03  # between a word's ink and the ends of its room
TINIEST = 0.1  # points: nothing here may be divided by a size of 0
KERN = 0.1  # letters of one word are no further apart
STRETCHED = 1.13  # a higher delimiter has been enlarged, and its origin says nothing of its line
LONGEST_PRODUCT = 3  # italic letters that may be variables side by side
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏЀ-ӿ\u3040-\ud7af]"
_PROSE = re.compile(rf"[A-Za-z]{{2,}}|[(“]?(?:{_LETTER}|[ά-ώ]){{4,}}(?:[-’]{_LETTER}*)*[.,:;)”]*")
_EQUATION_NUMBER = re.compile(r"\((?:[A-Z]{1,3}[.-]?)?\d{1,3}(?:[.-]\d{1,3}){0,3}\.?[a-z]?[′'’]?\)")


def _whole(word: Word, role: str, passage: int, start: int) -> Atom:
    (left, top, right, bottom), em = word.box, max(word.size, TINIEST)
    return Atom(
        word.text, role, left - BEARING * em, right + BEARING * em, top, bottom,
        word.body[3] - (DESCENT + AXIS) * em, em, passage,
        [(passage, start, start + len(word.text))],
        text_alphabet(word.bold, word.italic, word.fixed_pitch),
    )  # fmt: skip


def _of_glyphs(word: Word, passage: int, start: int) -> Iterator[Atom]:
    glyphs = word.glyphs
    offsets = glyph_offsets(word, glyphs)
    for at, glyph in enumerate(glyphs):
        latex, role, alphabet, is_math, is_centred = symbol_of(
            glyph.text, glyph.font, glyph.mathematical,
            glyph.bold, glyph.italic, glyph.fixed_pitch,
        )  # fmt: skip
        (left, baseline), (ink_left, top, ink_right, bottom) = glyph.origin, glyph.box
        em, right = max(glyph.size, TINIEST), left + glyph.advance
        if role == Role.ACCENT or right - left < BEARING * em:
            left, right = ink_left, ink_right
        if role in DELIMITERS and bottom - top > STRETCHED * em:
            is_centred = True
        is_by_ink = is_centred or role == Role.ACCENT or role == Role.PIECE
        axis = (top + bottom) / 2 if is_by_ink else baseline - AXIS * em
        yield Atom(
            latex, role, left, right, top, bottom, axis, em, passage,
            [(passage, start + offsets[at], start + offsets[at + 1])],
            alphabet, is_math, is_centred, role == Role.UNKNOWN,
        )  # fmt: skip


def _goes_on(word: Atom, letter: Atom) -> bool:
    return (
        word.role == Role.WORD
        and word.alphabet == letter.alphabet
        and abs(letter.axis - word.axis) < BEARING * word.size
        and abs(letter.left - word.right) < 2 * KERN * word.size
        and letter.left - word.right < KERN * word.size
    )


def _with_words_joined(atoms: Iterator[Atom]) -> list[Atom]:
    """The letters of a text font, as in "sin", become one atom."""
    joined: list[Atom] = []
    last = None
    for atom in atoms:
        if atom.role == Role.WORD and last and _goes_on(last, atom):
            last.latex += atom.latex
            last.right, last.sources = atom.right, last.sources + atom.sources
            last.top, last.bottom = min(last.top, atom.top), max(last.bottom, atom.bottom)
            continue
        joined.append(atom)
        if atom.role != Role.ACCENT:
            last = atom
    return joined


def atoms_of(passage: Passage, number: int) -> list[Atom]:
    atoms: list[Atom] = []
    for word, start in passage.starts.items():
        if word.turn or word.watermark or not word.page_glyphs:
            continue
        if not (word.mathematical or word.mixed) and _PROSE.fullmatch(word.text):
            atoms.append(_whole(word, Role.WORD, number, start))
        else:
            atoms += _with_words_joined(_of_glyphs(word, number, start))
    return atoms


def equation_numbers(passage: Passage, number: int) -> list[Atom]:
    """Its words that look like "(2.1)", wherever they stand."""
    return [
        _whole(word, Role.NUMBER, number, start)
        for word, start in passage.starts.items()
        if word.text[-1] == ")" and _EQUATION_NUMBER.fullmatch(word.text) and not word.turn
    ]


def _may_be_product(letters: str) -> bool:
    is_word = len(letters) > 1 and letters.lower() in COMMON_WORDS
    return len(letters) <= LONGEST_PRODUCT and not is_word


def name_words(atoms: Sequence[Atom]) -> None:
    """Finds the functions among a page's words, and the variables if a text font sets those."""
    has_math_italic = any(
        atom.is_math and atom.role == Role.VARIABLE and not atom.alphabet and atom.latex.isalpha()
        for atom in atoms
    )
    for atom in atoms:
        if atom.role != Role.WORD:
            continue
        letters = atom.latex
        if letters in FUNCTIONS and atom.alphabet != "mathit":
            atom.latex, atom.role, atom.alphabet = FUNCTIONS[letters], Role.FUNCTION, ""
        elif not letters.isascii():
            atom.latex = unicodedata.normalize("NFC", letters)
        elif len(letters) == 1 and atom.alphabet in ("mathbf", "boldsymbol", "mathsf"):
            atom.role = Role.VARIABLE
        elif atom.alphabet == "mathit" and not has_math_italic and _may_be_product(letters):
            atom.role, atom.alphabet = Role.VARIABLE, ""
