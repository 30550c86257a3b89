"""Writes a row of terms as LaTeX."""

import re
from collections.abc import Sequence
from itertools import pairwise

from layoutcli.content.formulas.atoms import Atom
from layoutcli.content.formulas.symbols import COMMON_WORDS, DELIMITERS, Role, as_text
from layoutcli.content.formulas.terms import PRIME, Term, terms_of

SAME_HEIGHT = 0.1
DELIMITER_SIZES = ((2.7, r"\Bigg"), (2.1, r"\bigg"), (1.5, r"\Big"), (0, r"\big"))
SPACE, QUAD, DOUBLE_QUAD = 0.21, 0.85, 1.8  # the least gaps that are written so
RELATION_SPACE = 0.25  # on both sides of a | that means "such that"
WIDE_SPACE = 0.3  # the least gap between two symbols that is written
PADDED_SPACE = (
    0.5  # likewise, where an italic correction or a fraction's padding is part of the gap
)
WIDEST_INFIX_SPACE = 1.2  # `eqnarray` leaves so much around a relation
LONGEST_NAME = 4  # letters: a longer word between spaces is prose
INFIXES = (Role.BINARY, Role.RELATION)
WORDS = (Role.WORD, Role.PROSE)
_SELF_SPACING = frozenset({Role.OPERATOR, Role.FUNCTION, Role.FENCE})
UNSIZED = frozenset({r"\llbracket", r"\rrbracket"})  # KaTeX cannot enlarge these
_INFIX_FORMS = {"|": r"\mid", r"\backslash": r"\setminus", r"\Vert": r"\parallel"}
_COMMAND_END = re.compile(r"\\[A-Za-z]+$")
_ALPHABET_SEAM = re.compile(r"(\\math[a-z]+\{)([A-Za-z0-9]+)\}\1(?=[A-Za-z0-9]+\})")
_PRIMES = re.compile(rf"(?:{re.escape(PRIME)})+")
# What a text font sets in a formula, where no words stand beside it.
_SIGNS = {"-": "-", "–": "-", "(": "(", ")": ")", "[": "[", "]": "]"}


def is_tall(atom: Atom) -> bool:
    return atom.is_centred and atom.role in DELIMITERS


def are_a_pair(opening: Atom, closing: Atom) -> bool:
    """Whether two tall delimiters have one height and one place."""
    slack = SAME_HEIGHT * opening.size
    return abs(opening.top - closing.top) < slack and abs(opening.bottom - closing.bottom) < slack


def _joined(pieces: Sequence[str]) -> str:
    """With a space wherever a letter would lengthen a command's name."""
    latex = last = ""
    for piece in filter(None, pieces):
        if piece[0] == " " and last.endswith(" "):
            piece = piece[1:]
        elif piece[0].isalnum() and "\\" in last and _COMMAND_END.search(last):
            latex += " "
        latex, last = latex + piece, piece
    count = 1
    while count and r"}\math" in latex:
        latex, count = _ALPHABET_SEAM.subn(r"\1\2", latex)
    return latex.strip(" ")


def _symbol(atom: Atom) -> str:
    if atom.role == Role.PROSE and atom.latex in _SIGNS:
        return _SIGNS[atom.latex]
    if atom.role in WORDS and not (atom.latex.isascii() and atom.latex.isalpha()):
        return as_text(atom.latex)
    if not atom.alphabet or (atom.alphabet == "mathit" and len(atom.latex) == 1):
        return atom.latex
    return rf"\{atom.alphabet}{{{atom.latex}}}"


def script(mark: str, latex: str) -> str:
    if not latex:
        return ""
    if mark == "^" and _PRIMES.fullmatch(latex):
        return "'" * latex.count(PRIME)
    return mark + (latex if len(latex) == 1 and latex.isalnum() else f"{{{latex}}}")


def _delimiter_commands(terms: Sequence[Term]) -> dict[Term, str]:
    """`\\left` and `\\right` for tall delimiters that pair off, and a fixed size for the others."""
    commands: dict[Term, str] = {}
    unclosed: list[tuple[Term, Atom]] = []
    for term in terms:
        atom = term.base
        if (
            atom is None
            or atom.role not in DELIMITERS
            or not is_tall(atom)
            or atom.latex in UNSIZED
        ):
            continue
        height = atom.height / term.em
        commands[term] = next(command for least, command in DELIMITER_SIZES if height > least)
        partners = [
            at
            for at, (_, opening) in enumerate(unclosed)
            if atom.role != Role.OPEN
            and (opening.role == Role.FENCE) == (atom.role == Role.FENCE)
            and are_a_pair(opening, atom)
        ]
        if partners:
            commands[unclosed[partners[-1]][0]], commands[term] = r"\left", r"\right"
            del unclosed[partners[-1] :]
        elif atom.role != Role.CLOSE and not term.has_scripts:
            unclosed.append((term, atom))
    return commands


def _is_text(terms: Sequence[Term], gaps: Sequence[float], at: int) -> bool:
    """Whether a word or a mark is prose within a formula, and not the name of something."""
    term = terms[at]
    word = term.symbol
    if term.has_scripts or (term.base and term.base.is_math):
        return False
    if word in _SIGNS:
        is_hyphen = word == "-" and at > 0
        return is_hyphen and any(other.role == Role.WORD for other in terms[at - 1 : at + 2])
    if term.role == Role.PROSE or not word.isalpha():
        return True
    if len(word) > 1 and word.lower() in COMMON_WORDS:
        return len(terms) > 1 or len(word) > LONGEST_NAME
    spaced = [
        terms[other]
        for other, gap in ((at - 1, gaps[at]), (at + 1, gaps[at + 1]))
        if 0 <= other < len(terms) and gap > SPACE
    ]
    if any(other.role == Role.WORD and len(other.symbol) > 1 for other in spaced):
        return True
    is_applied = at + 1 < len(terms) and terms[at + 1].role == Role.OPEN and gaps[at + 1] < SPACE
    is_apart = any(other.role not in INFIXES for other in spaced)
    is_long = len(word) > LONGEST_NAME or (at == 0 and word.islower() and gaps[1] > WIDE_SPACE)
    return is_long and is_apart and not is_applied


def _space(terms: Sequence[Term], gaps: Sequence[float], at: int) -> str:
    """What stands before a term of mathematics. A plain space only makes the LaTeX easier to read."""
    before, term, gap = terms[at - 1], terms[at], gaps[at]
    if term.role == Role.PUNCTUATION:
        return ""
    if before.role == Role.RELATION == term.role and gap < SPACE / 2:
        return ""
    if term.role in INFIXES or before.role in INFIXES:
        infix = at if term.role in INFIXES else at - 1
        if gap < WIDEST_INFIX_SPACE:
            room = [gaps[side] for side in (infix, infix + 1) if 0 < side < len(terms)]
            return " " if min(room) > SPACE / 2 or max(room) > RELATION_SPACE else ""
    if gap > QUAD:
        return r" \qquad " if gap > DOUBLE_QUAD else r" \quad "
    if before.role == Role.PUNCTUATION:
        return " " if gap > SPACE / 2 else ""
    has_limits = before.has_scripts or (before.base is not None and before.base.has_limits)
    if gap > WIDE_SPACE and _SELF_SPACING.isdisjoint((before.role, term.role)):
        # An italic letter, a fraction and a tall bracket bring some room of their own.
        is_padded = any(each.base and each.base.is_centred for each in (before, term))
        is_padded = is_padded or (before.role == Role.VARIABLE and not has_limits)
        if gap > PADDED_SPACE or not is_padded:
            return r"\ "
    return " " if has_limits and term.role not in DELIMITERS else ""


def _term(terms: Sequence[Term], gaps: Sequence[float], at: int, size_command: str) -> str:
    term, base = terms[at], terms[at].base
    scripts = ""
    if term.has_scripts:
        scripts = script("_", latex_of(term.below)) + script("^", latex_of(term.above))
    if base is None:
        return scripts.replace("'", PRIME) if not scripts.strip("'") else "{}" + scripts
    if size_command:
        return size_command + base.latex + scripts
    if base.latex in _INFIX_FORMS and not scripts and min(gaps[at : at + 2]) > SPACE / 2:
        is_between = terms[at - 1].role not in INFIXES and terms[at + 1].role not in INFIXES
        if base.role == Role.BINARY or (is_between and min(gaps[at : at + 2]) > RELATION_SPACE):
            return f" {_INFIX_FORMS[base.latex]} "
    is_name = base.role == Role.WORD and base.alphabet == "mathrm" and len(base.latex) > 1
    if is_name and base.latex.isascii() and base.latex.isalpha() and at + 1 < len(terms):
        is_applied = terms[at + 1].role in (Role.OPEN, Role.VARIABLE) and gaps[at + 1] < QUAD
        if is_applied:
            return rf"\operatorname{{{base.latex}}}{scripts}"
    return f"{{{base.latex}}}{scripts}" if scripts and base.has_limits else _symbol(base) + scripts


def gaps_between(terms: Sequence[Term]) -> list[float]:
    """Before each term, and after the last. A line's end counts as a space."""
    inner = [
        WIDE_SPACE if term.right < before.left else (term.left - before.right) / term.em
        for before, term in pairwise(terms)
    ]
    return [0.0, *inner, 0.0]


def row_latex(terms: Sequence[Term]) -> str:
    """Terms that go on in another line are written as if they were in one."""
    gaps = gaps_between(terms)
    if len(terms) == 1 and terms[0].role == Role.VARIABLE:
        return _term(terms, gaps, 0, "")
    sizes = _delimiter_commands(terms)
    is_text = [term.role in WORDS and _is_text(terms, gaps, at) for at, term in enumerate(terms)]
    pieces, words = [], ""
    for at, term in enumerate(terms):
        gap = gaps[at]
        if words and (not is_text[at] or gap > QUAD):
            pieces.append(as_text(words + " " * (SPACE / 2 < gap <= QUAD)))
            words = ""
        if at and (gap > QUAD or not (is_text[at] or is_text[at - 1])):
            pieces.append(_space(terms, gaps, at))
        if is_text[at]:
            words += " " * (SPACE / 2 < gap <= QUAD) + term.symbol
        else:
            pieces.append(_term(terms, gaps, at, sizes.get(term, "")))
    return _joined([*pieces, as_text(words) if words else ""])


def latex_of(atoms: Sequence[Atom]) -> str:
    """Of atoms that make one row, in any order."""
    if not atoms:
        return ""
    if len(atoms) == 1 and atoms[0].latex not in COMMON_WORDS and not is_tall(atoms[0]):
        return _symbol(atoms[0])
    return row_latex(terms_of(atoms))
