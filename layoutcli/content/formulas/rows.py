"""Puts atoms into rows: those that stand on one line, with their scripts."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from layoutcli.content.formulas.atoms import LEVEL, SMALLER, Atom, by_left
from layoutcli.content.formulas.symbols import Role

TOUCHING = 0.3  # the widest gap before a script
PRESCRIPT_GAP, PRESCRIPT_SHIFT = 1.2, 0.45  # for a script that stands before its base
TUCKED = 0.45  # by which a script may reach back under its base
HIGHEST_SCRIPT, LOWEST_SCRIPT = 0.75, 0.62  # from the row's axis to the script's
SMALLEST, FURTHER = 0.62, 0.15  # a script's script is so small, and may lie so much further out
BEYOND_BASE = 0.3  # to the axis of a script, from the top or the foot of a tall base
TALLEST_BASE = 6  # times its script's size, from its axis

MayJoin = Callable[[Atom, Atom, float], bool]  # two atoms of one level, and the gap between them


@dataclass(slots=True, eq=False)
class AtomRow:
    atoms: list[Atom]  # from the left
    axis: float
    size: float
    right: float
    base: Atom  # the last that stands on the line

    @property
    def left(self) -> float:
        return self.atoms[0].left

    @property
    def top(self) -> float:
        return min([atom.top for atom in self.atoms])

    @property
    def bottom(self) -> float:
        return max([atom.bottom for atom in self.atoms])


def _script_cost(row: AtomRow, atom: Atom) -> float | None:
    """How far the atom is from where a script of the row's last base would be; None if too far."""
    em, base = row.size, row.base
    gap = atom.left - row.right
    earliest = base.left if base.role == Role.OPERATOR else max(base.left, base.right - TUCKED * em)
    if atom.left < earliest:
        return None
    shift = atom.axis - row.axis
    if atom.size > SMALLER * em and not (atom.is_centred and abs(shift) < LOWEST_SCRIPT * em):
        # TeX has no size below that of a script's script.
        touches = abs(shift) < PRESCRIPT_SHIFT * em and gap < LEVEL * em and atom.size <= em
        is_nearly_level = abs(shift) < 2 * LEVEL * em and gap < TOUCHING * em
        return abs(shift) if touches or is_nearly_level else None
    if gap > TOUCHING * em:
        return abs(shift) + gap if abs(shift) < PRESCRIPT_SHIFT * em else None
    margin = BEYOND_BASE * em
    further = FURTHER * em if atom.size < SMALLEST * em else 0
    if shift < 0:
        is_near = -shift < HIGHEST_SCRIPT * em + further or atom.axis > base.top - margin
        distance = min(-shift, base.top + margin - atom.axis)
    else:
        is_near = shift < LOWEST_SCRIPT * em + further or atom.axis < base.bottom + margin
        distance = min(shift, atom.axis - base.bottom + margin)
    return max(distance, 0) + max(gap, 0) if is_near else None


def _is_prescript(row: AtomRow, atom: Atom) -> bool:
    """Whether a short row of small type is the script that stands before this atom."""
    em = atom.size
    is_near = abs(atom.left - row.right) < LEVEL * em and abs(row.axis - atom.axis) < em / 2
    return is_near and row.size < SMALLER * em and row.right - row.left < em and atom.is_math


class _Rows:
    """The rows so far, by their axes. Atoms come from the left."""

    def __init__(self) -> None:
        self.rows: list[AtomRow] = []
        self._axes: list[float] = []

    def _near(self, axis: float, reach: float) -> list[AtomRow]:
        return self.rows[
            bisect_left(self._axes, axis - reach) : bisect_right(self._axes, axis + reach)
        ]

    def level_with(self, atom: Atom) -> AtomRow | None:
        """Of the rows on its level, the one that reaches furthest right."""
        level, axis, size = None, atom.axis, atom.size
        for row in self._near(axis, size / 2):
            is_level = abs(row.axis - axis) < LEVEL * (size if size > row.size else row.size)
            if is_level and (level is None or row.right > level.right):
                level = row
        return level

    def host_of(self, script: Atom, level: AtomRow | None) -> AtomRow | None:
        """The row whose last base it fits best."""
        host, least = None, 0.0
        for row in self._near(script.axis, TALLEST_BASE * script.size):
            em, base = row.size, row.base
            is_other_line = abs(row.axis - script.axis) > em and base.bottom - base.top < em
            if is_other_line or script.left - row.right > PRESCRIPT_GAP * em:
                continue
            if row is not level or script.size < SMALLER * row.size:
                cost = _script_cost(row, script)
                if cost is not None and (host is None or cost < least):
                    host, least = row, cost
        return host

    def begin(self, base: Atom) -> AtomRow:
        """A new row, with the scripts that stand before its first base."""
        new = AtomRow([], base.axis, base.size, base.right, base)
        for row in self._near(base.axis, base.size):
            if _is_prescript(row, base):
                new.atoms += row.atoms
                del self._axes[self.rows.index(row)]
                self.rows.remove(row)
        at = bisect_right(self._axes, base.axis)
        self.rows.insert(at, new)
        self._axes.insert(at, base.axis)
        return new


def rows_of(atoms: Iterable[Atom], may_join: MayJoin | None = None) -> list[AtomRow]:
    """From the top down. Without `may_join`, no gap ends a row."""
    found = _Rows()
    for atom in sorted(atoms, key=by_left):
        row = found.level_with(atom)
        if row and may_join and atom.passage != row.base.passage:
            row = row if may_join(row.base, atom, atom.left - row.right) else None
        may_be_script = not row or (
            (atom.left - row.right > atom.size or atom.size < SMALLER * row.size)
            and not atom.is_centred
        )
        if may_be_script and (host := found.host_of(atom, row)):
            row = host
        else:
            row = row or found.begin(atom)
            row.base = atom
            if atom.size > row.size:
                row.size = atom.size
        row.atoms.append(atom)
        if atom.right > row.right:
            row.right = atom.right
    return found.rows
