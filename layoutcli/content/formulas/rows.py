"""Puts atoms into rows: those that stand on one line, with their scripts."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

from layoutcli.content.formulas.atoms import LEVEL, SMALLER, Atom, by_left

TOUCHING = 0.3  # the widest gap before a script
PRESCRIPT_GAP, PRESCRIPT_SHIFT = 1.2, 0.45  # for a script that stands before its base
TUCKED = 0.45  # by which a script may reach back under its base
HIGHEST_SCRIPT, LOWEST_SCRIPT = 0.75, 0.62  # from the row's axis to the script's
BEYOND_BASE = 0.3  # likewise, from the top or the foot of a tall base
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
    if gap > PRESCRIPT_GAP * em or atom.left < base.right - TUCKED * em or atom.left < base.left:
        return None
    shift = atom.axis - row.axis
    if atom.size > SMALLER * em and not (atom.is_centred and abs(shift) < LOWEST_SCRIPT * em):
        return abs(shift) if abs(shift) < 2 * LEVEL * em and gap < TOUCHING * em else None
    if gap > TOUCHING * em:
        return abs(shift) + gap if abs(shift) < PRESCRIPT_SHIFT * em else None
    margin = BEYOND_BASE * em
    if shift < 0:
        is_near = -shift < HIGHEST_SCRIPT * em or atom.axis > base.top - margin
        distance = min(-shift, base.top + margin - atom.axis)
    else:
        is_near = shift < LOWEST_SCRIPT * em or atom.axis < base.bottom + margin
        distance = min(shift, atom.axis - base.bottom + margin)
    return max(distance, 0) + max(gap, 0) if is_near else None


def _is_prescript(row: AtomRow, atom: Atom) -> bool:
    """Whether a short row of small type is the script that stands before this atom."""
    em = atom.size
    is_near = abs(atom.left - row.right) < LEVEL * em and abs(row.axis - atom.axis) < em / 2
    return is_near and row.size < SMALLER * em and row.right - row.left < em and atom.is_math


def rows_of(atoms: Iterable[Atom], may_join: MayJoin | None = None) -> list[AtomRow]:
    """From the top down. Without `may_join`, no gap ends a row."""
    rows: list[AtomRow] = []
    axes: list[float] = []
    for atom in sorted(atoms, key=by_left):
        axis, size, left = atom.axis, atom.size, atom.left
        level = None
        for row in rows[bisect_left(axes, axis - size / 2) : bisect_right(axes, axis + size / 2)]:
            is_level = abs(row.axis - axis) < LEVEL * (size if size > row.size else row.size)
            if is_level and (level is None or row.right > level.right):
                level = row
        if level and may_join and atom.passage != level.base.passage:
            level = level if may_join(level.base, atom, left - level.right) else None
        if not level or left - level.right > size or size < SMALLER * level.size:
            reach = TALLEST_BASE * size
            near = rows[bisect_left(axes, axis - reach) : bisect_right(axes, axis + reach)]
            host, least = None, size
            for row in near:
                if row is not level or (size < SMALLER * row.size and not atom.is_centred):
                    cost = _script_cost(row, atom)
                    if cost is not None and (host is None or cost < least):
                        host, least = row, cost
            if host and not (level and atom.is_centred):
                host.atoms.append(atom)
                host.right = max(host.right, atom.right)
                continue
            if not level:
                level = AtomRow([], axis, size, atom.right, atom)
                for row in [row for row in near if _is_prescript(row, atom)]:
                    level.atoms += row.atoms
                    del axes[rows.index(row)]
                    rows.remove(row)
                at = bisect_right(axes, axis)
                rows.insert(at, level)
                axes.insert(at, axis)
        level.atoms.append(atom)
        level.base = atom
        if atom.right > level.right:
            level.right = atom.right
        if size > level.size:
            level.size = size
    return sorted(rows, key=attrgetter("axis"))
