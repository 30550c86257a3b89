"""Lets bars, accents, operators and tall delimiters take in the atoms around them.

The narrowest goes first, since what lies within another structure is narrower than that.
"""

from collections.abc import Callable, Iterator, Sequence, Set
from functools import partial
from operator import itemgetter
from statistics import median_high

from layoutcli.content.formulas.atoms import INSIDE, Atom, Board
from layoutcli.content.formulas.bars import read_bar
from layoutcli.content.formulas.compounds import OVERBRACE, UNDERBRACE
from layoutcli.content.formulas.matrices import read_matrix, tall_pairs
from layoutcli.content.formulas.rows import MayJoin
from layoutcli.content.formulas.stacks import read_accent, read_brace, read_limits
from layoutcli.content.formulas.symbols import Role
from layoutcli.geometry import Box, share_inside

_LIMITED = frozenset({Role.OPERATOR, Role.FUNCTION, Role.RELATION})

Step = tuple[float, Callable[[], None]]  # a structure's width, and what joins it


def _unless_taken(read: Callable[[Atom, Board], None], atom: Atom, board: Board) -> None:
    if not atom.is_taken:
        read(atom, board)


def _atom_steps(atoms: Sequence[Atom], board: Board, displayed: Set[int]) -> Iterator[Step]:
    for atom in reversed(atoms):  # of two accents, the lower is the inner
        width = atom.right - atom.left
        is_name = atom.role == Role.WORD and atom.passage in displayed and atom.latex.isascii()
        if atom.role == Role.ACCENT:
            is_over_one_letter = width < atom.size / 2
            yield (
                0 if is_over_one_letter else width,
                partial(_unless_taken, read_accent, atom, board),
            )
        elif atom.role in _LIMITED or (is_name and atom.latex.isalpha()):
            yield width, partial(_unless_taken, read_limits, atom, board)
        elif atom.latex in (OVERBRACE, UNDERBRACE):
            yield width, partial(_unless_taken, read_brace, atom, board)


def join_structures(
    board: Board, bars: Sequence[Box], may_join: MayJoin, displayed: Set[int]
) -> list[Box]:
    """Returns the bars that belong to nothing. Any word of a `displayed` passage may have a limit."""
    atoms = board.atoms()
    em = median_high([atom.size for atom in atoms])
    signs = [atom for atom in atoms if atom.role == Role.RADICAL]
    braces = [atom.box for atom in atoms if atom.latex in (OVERBRACE, UNDERBRACE)]
    unread: list[Box] = []

    def join_bar(bar: Box) -> None:
        if not read_bar(bar, board, signs, em):
            unread.append(bar)

    steps = list(_atom_steps(atoms, board, displayed))
    for bar in bars:
        left, top, right, bottom = bar
        if right - left < bottom - top:
            unread.append(bar)
        elif not any(share_inside(bar, brace) > INSIDE for brace in braces):
            steps.append((right - left, partial(join_bar, bar)))
    for opening, closing in tall_pairs(atoms, may_join):
        width = closing.right - opening.left if closing else float("inf")
        steps.append((width, partial(read_matrix, opening, closing, board, may_join)))
    for _, join in sorted(steps, key=itemgetter(0)):
        join()
    return unread
