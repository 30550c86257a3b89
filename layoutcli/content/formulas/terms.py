"""Divides a row of atoms into terms: each a base with its scripts."""

from collections.abc import Sequence

from layoutcli.content.formulas.atoms import LEVEL, SMALLER, Atom, by_left, largest_size
from layoutcli.content.formulas.symbols import Role

PRIME = r"\prime"
PRIMES = frozenset({PRIME, PRIME * 2, PRIME * 3})
SCRIPT_REACH = 0.75  # of a script's size: its own scripts' axes lie no further from its axis
SCRIPT_GAP = 0.3  # a small atom that begins further after a term is not its script
SAME_SIZE = 0.97


class Term:
    """A base with its scripts. It has no base if they stand before theirs."""

    __slots__ = ("above", "base", "below", "em", "left", "right", "role", "symbol")

    def __init__(self, base: Atom | None, left: float, right: float, em: float) -> None:
        self.base, self.left, self.right = base, left, right
        self.em = em  # the size of its row's type
        self.role, self.symbol = (base.role, base.latex) if base else (Role.VARIABLE, "")
        self.above: list[Atom] = []
        self.below: list[Atom] = []

    @property
    def has_scripts(self) -> bool:
        return bool(self.above or self.below)

    def atoms(self) -> list[Atom]:
        return [self.base, *self.above, *self.below] if self.base else self.above + self.below


def main_atom(atoms: Sequence[Atom]) -> Atom:
    """One that stands on the row's own line: the first, unless it is a script of a later one."""
    least = SMALLER * largest_size(atoms)
    return min([atom for atom in atoms if atom.size > least or atom.is_centred], key=by_left)


def _side(term: Term, atom: Atom, axis: float) -> list[Atom]:
    """The superscript or the subscript. A script's script may lie beyond the row's axis."""
    sides = [side for side in (term.above, term.below) if side]
    for side in sorted(sides, key=lambda side: abs(side[0].axis - atom.axis)):
        size = largest_size(side)
        is_next = atom.left - max([each.right for each in side]) < SCRIPT_GAP * size
        is_near = abs(side[0].axis - atom.axis) < SCRIPT_REACH * size
        is_later = atom.left > side[0].middle
        if atom.size < SAME_SIZE * size and is_next and is_near and is_later:
            return side
    return term.above if atom.axis < axis else term.below


def _is_base(atom: Atom, axis: float, em: float, last: Term | None) -> bool:
    if atom.latex in PRIMES and last and last.base and last.symbol not in PRIMES:
        return False  # OpenType's primes are raised in their font
    if atom.size > SMALLER * em and not atom.is_centred:
        return abs(atom.axis - axis) < 1.5 * LEVEL * em
    if abs(atom.axis - axis) >= LEVEL * em:
        return False
    is_after_script = last and last.has_scripts and atom.left - last.right < LEVEL * em
    return atom.is_centred or not is_after_script


def terms_of(atoms: Sequence[Atom]) -> list[Term]:
    """From left to right."""
    atoms = sorted(atoms, key=by_left)
    main = main_atom(atoms)
    axis, slack = main.axis, LEVEL * main.size
    level = [atom for atom in atoms if -slack < atom.axis - axis < slack]
    em = largest_size([atom for atom in level if not atom.is_centred] or level)
    terms: list[Term] = []
    last = None
    for atom in atoms:
        is_like_main = atom.axis == axis and atom.size == em and atom.latex not in PRIMES
        if is_like_main or _is_base(atom, axis, em, last):
            terms.append(last := Term(atom, atom.left, atom.right, em))
            continue
        if last is None or atom.left - last.right > SCRIPT_GAP * em * (1 + last.has_scripts):
            terms.append(last := Term(None, atom.left, atom.right, em))
        side = last.above if atom.latex in PRIMES and atom.size >= em else None
        (_side(last, atom, axis) if side is None else side).append(atom)
        last.right = max(last.right, atom.right)
    return terms
