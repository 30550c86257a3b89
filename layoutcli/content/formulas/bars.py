"""What a level bar makes of the atoms over and under it: a fraction, a root or an overline."""

from collections.abc import Sequence

from layoutcli.content.formulas.atoms import LEVEL, SMALLER, Atom, Board, built, extent
from layoutcli.content.formulas.latex import latex_of
from layoutcli.content.formulas.rows import AtomRow, rows_of
from layoutcli.content.formulas.symbols import Role
from layoutcli.content.formulas.terms import main_atom
from layoutcli.geometry import Box

OVERHANG = 0.15  # by which an atom may reach beyond its bar
PADDING = 0.3  # by which a bar may reach beyond the wider of its atoms, on each side
OFF_CENTRE = 0.22
FRACTION_GAP = 0.85  # from the bar to the ink of a numerator or a denominator
LINE_GAP = 0.3  # likewise, for an overline or an underline
TALLEST_PART = 3.0  # from the bar to the axis of a numerator
THICKEST = 0.15
NEIGHBOUR = 1.2  # the gap to the next atom of the fraction's line
CLOSE, SPACED = 0.2, 0.6  # to a symbol or a word that continues a would-be numerator's line
SEAM = 0.25  # between a radical sign and its bar


def row_beside(board: Board, box: Box, em: float, is_above: bool, gap: float) -> AtomRow | None:
    """The nearest row over or under this box and within its width, unless its ink is further."""
    left, top, right, bottom = box
    reach, slack = TALLEST_PART * em, OVERHANG * em
    near = board.within(
        left, *((top - reach, right, top) if is_above else (bottom, right, bottom + reach))
    )
    inside = [
        atom
        for atom in near
        if atom.left > left - slack and atom.right < right + slack and left < atom.middle < right
    ]
    rows = rows_of(inside)
    if not rows:
        return None
    row = rows[-1] if is_above else rows[0]
    distance = top - row.bottom if is_above else row.top - bottom
    return row if -OVERHANG * em < distance < gap * em else None


def _spare(row: AtomRow, bar: Box) -> tuple[float, float]:
    """The bar's length on each side of the row."""
    return row.left - bar[0], bar[2] - row.right


def _continues(row: AtomRow, board: Board) -> bool:
    """Whether the row is only a part of a longer line."""
    em = row.size
    margin, shift = SPACED * em, LEVEL * em
    return any(
        max(atom.left - row.right, row.left - atom.right) < CLOSE * em or atom.role == Role.WORD
        for atom in board.within(
            row.left - margin, row.axis - shift, row.right + margin, row.axis + shift
        )
        if atom not in row.atoms
    )


def _is_fraction(bar: Box, above: AtomRow, below: AtomRow, board: Board) -> bool:
    left, top, right, bottom = bar
    em, axis = max(above.size, below.size), (top + bottom) / 2
    spares = _spare(above, bar), _spare(below, bar)
    if any(abs(before - after) > 2 * OFF_CENTRE * em for before, after in spares):
        return False
    if min(map(sum, spares)) > 2 * PADDING * em:
        return False
    reach, shift = NEIGHBOUR * em, LEVEL * em * 1.5
    level = board.within(left - reach, axis - shift, right + reach, axis + shift)
    if any(atom.size > SMALLER * em or atom.is_centred for atom in level):
        return True
    if _continues(above, board) or _continues(below, board):
        return False
    is_math = any(atom.is_math or atom.role == Role.VARIABLE for atom in above.atoms + below.atoms)
    return is_math or above.atoms[0].passage == below.atoms[0].passage


def _spanning(whole: Atom, bar: Box) -> Atom:
    left, top, right, bottom = bar
    whole.left, whole.right = min(whole.left, left), max(whole.right, right)
    whole.top, whole.bottom = min(whole.top, top), max(whole.bottom, bottom)
    return whole


def _fraction(bar: Box, above: AtomRow, below: AtomRow, board: Board) -> None:
    parts = above.atoms + below.atoms
    latex = rf"\frac{{{latex_of(above.atoms)}}}{{{latex_of(below.atoms)}}}"
    whole = _spanning(built(latex, Role.VARIABLE, parts, above.base), bar)
    whole.axis, whole.size = (bar[1] + bar[3]) / 2, max(above.size, below.size)
    whole.is_centred = True
    board.replace(parts, whole)


def _index(sign: Atom, em: float, board: Board) -> list[Atom]:
    """The small atoms in the crook of a radical sign."""
    level = board.within(
        sign.left - em, sign.top - LEVEL * em, sign.middle, (sign.top + sign.bottom) / 2
    )
    small = [atom for atom in level if atom.size < SMALLER * em and atom is not sign]
    index = [atom for atom in small if atom.right > sign.left + LEVEL * em]
    for atom in sorted(small, key=lambda atom: -atom.left) if index else ():
        if (
            atom not in index
            and atom.size <= index[0].size
            and atom.right > extent(index)[0] - LEVEL * em
        ):
            index.append(atom)
    return index


def _root(bar: Box, signs: Sequence[Atom], board: Board) -> bool:
    left, top, right, _ = bar
    for sign in signs:
        seam = SEAM * sign.size
        if sign.is_taken or abs(sign.top - top) > seam or abs(sign.right - left) > seam:
            continue
        under = board.within(left, top, right, sign.bottom)
        parts = [atom for atom in under if left < atom.middle < right and atom is not sign]
        if not parts:
            continue
        main = main_atom(parts)
        index = _index(sign, main.size, board)
        degree = latex_of(index)
        degree = f"[{{{degree}}}]" if "]" in degree else f"[{degree}]" if degree else ""
        parts, latex = [sign, *index, *parts], rf"\sqrt{degree}{{{latex_of(parts)}}}"
        board.replace(parts, _spanning(built(latex, Role.VARIABLE, parts, main), bar))
        return True
    return False


def _lined(command: str, bar: Box, row: AtomRow | None, gap: float, board: Board) -> bool:
    if row is None or gap > LINE_GAP * row.size or max(_spare(row, bar)) > PADDING * row.size:
        return False
    is_math = any(atom.is_math or atom.role == Role.VARIABLE for atom in row.atoms)
    is_name = len(row.atoms) == 1 and (command == "overline" or row.base.role == Role.FUNCTION)
    has_prose = any(atom.role == Role.WORD and atom.size >= row.size for atom in row.atoms)
    if not (is_math or is_name) or (has_prose and command == "underline"):
        return False
    role = Role.FUNCTION if is_name and row.base.role == Role.FUNCTION else Role.VARIABLE
    whole = built(rf"\{command}{{{latex_of(row.atoms)}}}", role, row.atoms, main_atom(row.atoms))
    whole.is_math = is_math or role == Role.FUNCTION
    board.replace(row.atoms, _spanning(whole, bar))
    return True


def read_bar(bar: Box, board: Board, radical_signs: Sequence[Atom], em: float) -> bool:
    """Joins the atoms that belong to it, if any do. `em` is the size of the page's type."""
    _, top, _, bottom = bar
    if bottom - top > THICKEST * em:
        return False
    if _root(bar, radical_signs, board):
        return True
    above = row_beside(board, bar, em, True, FRACTION_GAP)
    below = row_beside(board, bar, em, False, FRACTION_GAP)
    if above and below and _is_fraction(bar, above, below, board):
        _fraction(bar, above, below, board)
        return True
    return _lined("overline", bar, below, below.top - bottom if below else 0, board) or _lined(
        "underline", bar, above, top - above.bottom if above else 0, board
    )
