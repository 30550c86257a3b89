"""Writes a row of terms as LaTeX."""

import re
from collections.abc import Sequence
from itertools import pairwise

from layoutcli.content.formulas.atoms import Atom
from layoutcli.content.formulas.symbols import Role, as_text
from layoutcli.content.formulas.terms import PRIME, Term, terms_of

TALL = 1.13  # a higher delimiter has been enlarged
SAME_HEIGHT = 0.1
DELIMITER_SIZES = ((2.7, r"\Bigg"), (2.1, r"\bigg"), (1.5, r"\Big"), (0, r"\big"))
SPACE, QUAD, DOUBLE_QUAD = 0.21, 0.85, 1.8  # the least gaps that are written so
WIDE_SPACE = 0.3  # between two symbols, where an italic correction may take less
DELIMITERS = (Role.OPEN, Role.CLOSE, Role.FENCE)
INFIXES = (Role.BINARY, Role.RELATION)
WORDS = (Role.WORD, Role.PROSE)
_INFIX_FORMS = {"|": r"\mid", r"\backslash": r"\setminus", r"\Vert": r"\parallel"}
_COMMAND_END = re.compile(r"\\[A-Za-z]+$")
_ALPHABET_SEAM = re.compile(r"(\\math[a-z]+\{)([A-Za-z0-9]+)\}\1(?=[A-Za-z0-9]+\})")
_PRIMES = re.compile(rf"(?:{re.escape(PRIME)})+")
# What a text font sets in a formula, where no words stand beside it.
_SIGNS = {"–": "-", "(": "(", ")": ")", "[": "[", "]": "]"}


def is_tall(atom: Atom) -> bool:
    return atom.role in DELIMITERS and atom.height > TALL * atom.size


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
    if atom.role is Role.PROSE and atom.latex in _SIGNS:
        return _SIGNS[atom.latex]
    if atom.role in WORDS and not (atom.latex.isascii() and atom.latex.isalpha()):
        return as_text(atom.latex)
    return rf"\{atom.alphabet}{{{atom.latex}}}" if atom.alphabet else atom.latex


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
        if atom is None or atom.role not in DELIMITERS or not is_tall(atom):
            continue
        height = atom.height / term.em
        commands[term] = next(command for least, command in DELIMITER_SIZES if height > least)
        partners = [
            at
            for at, (_, opening) in enumerate(unclosed)
            if atom.role is not Role.OPEN
            and (opening.role is Role.FENCE) == (atom.role is Role.FENCE)
            and are_a_pair(opening, atom)
        ]
        if partners:
            commands[unclosed[partners[-1]][0]], commands[term] = r"\left", r"\right"
            del unclosed[partners[-1] :]
        elif atom.role is not Role.CLOSE and not term.has_scripts:
            unclosed.append((term, atom))
    return commands


def _is_text(terms: Sequence[Term], gaps: Sequence[float], at: int) -> bool:
    """Whether a word stands among spaces, and so is not the name of something."""
    term = terms[at]
    if term.role not in WORDS or term.has_scripts or (term.base and term.base.is_math):
        return False
    if term.symbol in _SIGNS:
        return False
    if term.role is Role.PROSE or not term.symbol.isalpha():
        return True
    beside = [
        (terms[other], gaps[gap])
        for other, gap in ((at - 1, at), (at + 1, at + 1))
        if 0 <= other < len(terms)
    ]
    if any(
        other.role is Role.WORD and len(other.symbol) > 2 for other, gap in beside if gap > SPACE
    ):
        return True
    is_spaced = any(gap > SPACE and other.role not in INFIXES for other, gap in beside)
    is_applied = at + 1 < len(terms) and terms[at + 1].role is Role.OPEN and gaps[at + 1] < SPACE
    return len(term.symbol) > 1 and is_spaced and not is_applied


def _space(before: Term, term: Term, gap: float) -> str:
    """What stands between two terms of mathematics."""
    if gap > QUAD:
        return r" \qquad " if gap > DOUBLE_QUAD else r" \quad "
    if before.role in INFIXES or term.role in INFIXES or before.role is Role.PUNCTUATION:
        return " " if gap > SPACE / 2 else ""
    is_operator = {before.role, term.role} & {Role.OPERATOR, Role.FUNCTION, Role.FENCE}
    if gap > WIDE_SPACE and not is_operator:
        return r"\ "
    has_scripts = before.has_scripts or (before.base and before.base.has_limits)
    return " " if has_scripts and term.role not in (*DELIMITERS, Role.PUNCTUATION) else ""


def _term(term: Term, size_command: str, is_spaced: bool) -> str:
    scripts = script("_", latex_of(term.below)) + script("^", latex_of(term.above))
    if term.base is None:
        return "{}" + scripts
    base = _symbol(term.base)
    if size_command:
        return size_command + base + scripts
    if is_spaced and base in _INFIX_FORMS and not scripts:
        return f" {_INFIX_FORMS[base]} "
    return f"{{{base}}}{scripts}" if scripts and term.base.has_limits else base + scripts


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
    sizes = _delimiter_commands(terms)
    is_text = [_is_text(terms, gaps, at) for at in range(len(terms))]
    pieces, words = [], ""
    for at, term in enumerate(terms):
        gap = gaps[at]
        if words and (not is_text[at] or gap > QUAD):
            pieces.append(as_text(words + " " * (SPACE < gap <= QUAD)))
            words = ""
        if at and (gap > QUAD or not (is_text[at] or is_text[at - 1])):
            pieces.append(_space(terms[at - 1], term, gap))
        if is_text[at]:
            words += " " * (SPACE < gap <= QUAD) + term.symbol
        else:
            pieces.append(
                _term(
                    term,
                    sizes.get(term, ""),
                    min(gap, gaps[at + 1]) > SPACE
                    and (terms[at - 1].role not in INFIXES and terms[at + 1].role not in INFIXES),
                )
            )
    return _joined([*pieces, as_text(words) if words else ""])


def latex_of(atoms: Sequence[Atom]) -> str:
    """Of atoms that make one row, in any order."""
    if not atoms:
        return ""
    if len(atoms) == 1 and not is_tall(atoms[0]):
        return _symbol(atoms[0])
    return row_latex(terms_of(atoms))
