"""The things that a formula is made of, and how to find them by their place."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter

from msgspec import Struct

from layoutcli.content.formulas.symbols import Role
from layoutcli.geometry import Box

# Distances in this package are in ems, unless they say otherwise.
AXIS = 0.25  # above the baseline: the height of a minus sign and of a fraction's bar
LEVEL = 0.12  # between the axes of two atoms on one line
SMALLER = 0.86  # times the size of its base: a script is at most so large
INSIDE = 0.5  # share of a bar that lies within what it belongs to

Source = tuple[int, int, int]  # a passage's number, and the start and end of some of its text
_LEFT_OVER = (Role.ACCENT, Role.PIECE)
by_left, by_axis = attrgetter("left"), attrgetter("axis")


class Atom(Struct, eq=False, gc=False):
    """A symbol, a word, or a finished part of a formula such as a fraction."""

    latex: str  # for a word or a mark of prose, its plain characters
    role: str  # a `Role`
    left: float
    right: float
    top: float  # of its ink
    bottom: float
    axis: float
    size: float
    passage: int  # which region or cell it belongs to
    sources: list[Source]
    alphabet: str = ""  # the command for its typeface, such as `mathbb`
    is_math: bool = False  # its font or its build shows that it is mathematics
    is_centred: bool = False  # on the axis, as a fraction is, so that its size tells no level
    is_doubtful: bool = False  # it holds something that could not be read
    is_built: bool = False  # of several parts
    has_limits: bool = False  # so that further scripts need braces around it
    is_taken: bool = False  # it has become part of another

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def is_level_with(self, other: "Atom") -> bool:
        return abs(self.axis - other.axis) < LEVEL * max(self.size, other.size)


def extent(atoms: Sequence[Atom]) -> tuple[float, float]:
    return min([atom.left for atom in atoms]), max([atom.right for atom in atoms])


def largest_size(atoms: Iterable[Atom]) -> float:
    return max([atom.size for atom in atoms])


def any_doubtful(atoms: Iterable[Atom]) -> bool:
    """Whether one could not be read, or is an accent or a piece that has found no place."""
    return any(atom.is_doubtful or atom.role in _LEFT_OVER for atom in atoms)


def built(latex: str, role: str, parts: Sequence[Atom], base: Atom) -> Atom:
    """One atom in place of these, on the line of `base` and in its size."""
    left, right = extent(parts)
    return Atom(
        latex,
        role,
        left,
        right,
        top=min([part.top for part in parts]),
        bottom=max([part.bottom for part in parts]),
        axis=base.axis,
        size=base.size,
        passage=base.passage,
        sources=[source for part in parts for source in part.sources],
        is_math=True,
        is_centred=base.is_centred,
        is_doubtful=any(part.is_doubtful for part in parts),
        is_built=True,
    )


class Board:
    """A page's atoms, while parts are joined into wholes."""

    def __init__(self, atoms: Iterable[Atom]) -> None:
        self._atoms = sorted(atoms, key=by_axis)
        self._axes = [atom.axis for atom in self._atoms]

    def atoms(self) -> list[Atom]:
        return [atom for atom in self._atoms if not atom.is_taken]

    def within(self, left: float, top: float, right: float, bottom: float) -> list[Atom]:
        """Those that reach into this box sideways, and whose axis runs through it."""
        first, last = bisect_left(self._axes, top), bisect_right(self._axes, bottom)
        return [
            atom
            for atom in self._atoms[first:last]
            if atom.left < right and atom.right > left and not atom.is_taken
        ]

    def replace(self, parts: Iterable[Atom], whole: Atom) -> Atom:
        for part in parts:
            part.is_taken = True
        at = bisect_right(self._axes, whole.axis)
        self._atoms.insert(at, whole)
        self._axes.insert(at, whole.axis)
        return whole
