"""The steps from a page's passages to their formulas.

Glyphs become atoms. Bars, accents, operators and tall delimiters then join the atoms around them,
the narrowest first, since what lies inside another is narrower. What is left falls into rows. A
passage's rows are one displayed formula, or lines of prose with formulas among their words.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import itemgetter
from statistics import median_high

from layoutcli.content.formulas.atoms import LEVEL, SMALLER, Atom, Board, Source, largest_size
from layoutcli.content.formulas.bars import read_bar
from layoutcli.content.formulas.compounds import OVERBRACE, UNDERBRACE, join_compounds
from layoutcli.content.formulas.displays import display_latex
from layoutcli.content.formulas.latex import row_latex
from layoutcli.content.formulas.letters import atoms_of, equation_numbers, name_words
from layoutcli.content.formulas.matrices import read_matrix, tall_pairs
from layoutcli.content.formulas.prose import formulas_in, shows_mathematics
from layoutcli.content.formulas.rows import AtomRow, MayJoin, rows_of
from layoutcli.content.formulas.stacks import read_accent, read_brace, read_limits
from layoutcli.content.formulas.symbols import Role
from layoutcli.content.formulas.terms import terms_of
from layoutcli.content.passages import Passage
from layoutcli.geometry import Box, share_inside, x_overlap

SPACE = 0.7  # a wider gap between two regions may be a gutter
NUMBER_GAP = 0.9  # between a formula and its equation number, at least
NUMBER_SHIFT = 1.0  # by which that number may stand over or under the formula's region
MOST_WORDS = 6  # of prose in one row of a displayed formula
MOST_ATOMS = 20_000  # a page with more is a plot's labels or a table of symbols
_LIMITED = (Role.OPERATOR, Role.FUNCTION, Role.RELATION)
_LEFT_OVER = (Role.ACCENT, Role.PIECE)


@dataclass(frozen=True)
class Formula:
    latex: str
    sources: list[Source]
    anchor: Source  # one of them, in the line and the passage where it belongs


def _may_join(passages: Sequence[Passage], before: Atom, atom: Atom, gap: float) -> bool:
    """Whether a line runs on from one passage into another, since regions may cut a formula up."""
    first, second = passages[before.passage], passages[atom.passage]
    return first is second or gap < SPACE * atom.size or x_overlap(first.box, second.box) > 0


def _set_numbers_apart(numbers: Sequence[Atom], board: Board) -> None:
    """Takes those off the board that stand alone, as an equation's number does."""
    for number in numbers:
        gap, shift = NUMBER_GAP * number.size, number.size / 2
        near = board.within(
            number.left - gap, number.axis - shift, number.right + gap, number.axis + shift
        )
        if all(number.left < atom.middle < number.right for atom in near):
            board.replace(near, number)


def _join_structures(board: Board, bars: Sequence[Box], may_join: MayJoin) -> list[Box]:
    """Returns the bars that belong to nothing."""
    atoms = board.atoms()
    em = median_high([atom.size for atom in atoms])
    signs = [atom for atom in atoms if atom.role is Role.RADICAL]
    braces = [atom for atom in atoms if atom.latex in (OVERBRACE, UNDERBRACE)]
    unread: list[Box] = []

    def bar_step(bar: Box) -> None:
        if not read_bar(bar, board, signs, em):
            unread.append(bar)

    def step(read: Callable[[Atom, Board], None], atom: Atom) -> None:
        if not atom.is_taken:
            read(atom, board)

    steps: list[tuple[float, Callable[[], None]]] = []
    for bar in bars:
        left, top, right, bottom = bar
        in_brace = any(share_inside(bar, (b.left, b.top, b.right, b.bottom)) > 0.5 for b in braces)
        if right - left > bottom - top and not in_brace:
            steps.append((right - left, partial(bar_step, bar)))
    for atom in reversed(atoms):  # of two accents, the lower is the inner
        width = atom.right - atom.left
        if atom.role is Role.ACCENT:
            steps.append((width * (width > atom.size / 2) * 0.9, partial(step, read_accent, atom)))
        elif atom.role in _LIMITED:
            steps.append((width, partial(step, read_limits, atom)))
    steps += [(brace.right - brace.left, partial(step, read_brace, brace)) for brace in braces]
    for opening, closing in tall_pairs(atoms, may_join):
        width = closing.right - opening.left if closing else float("inf")
        steps.append((width, partial(read_matrix, opening, closing, board, may_join)))
    for _, run in sorted(steps, key=itemgetter(0)):
        run()
    return unread


def _is_doubtful(atoms: Sequence[Atom]) -> bool:
    return any(atom.is_doubtful or atom.role in _LEFT_OVER for atom in atoms)


def _formula(latex: str, atoms: Sequence[Atom], home: int) -> Formula:
    sources = [source for atom in atoms for source in atom.sources]
    size = largest_size(atoms)
    anchor = min(
        atoms, key=lambda atom: (atom.passage != home, atom.size < SMALLER * size, atom.is_built)
    )
    return Formula(latex, sources, min(anchor.sources, key=lambda source: source[0] != home))


def _word_count(row: AtomRow) -> int:
    return sum([a.role is Role.WORD and len(a.latex) > 1 and a.size >= row.size for a in row.atoms])


def _is_display(passage: Passage, rows: Sequence[AtomRow]) -> bool:
    atoms = [atom for row in rows for atom in row.atoms]
    if passage.label not in ("formula", "table"):
        return False
    if any(_word_count(row) > max(MOST_WORDS, len(row.atoms) / 2) for row in rows):
        return False
    return any(shows_mathematics(a) or (a.role is Role.RELATION and a.latex != ":") for a in atoms)


def _home(row: AtomRow) -> int:
    """The passage that holds most of it."""
    counts = Counter([atom.passage for atom in row.atoms])
    return max(counts, key=counts.__getitem__)


def _numbers_by_passage(
    numbers: Sequence[Atom], displays: Sequence[int], passages: Sequence[Passage]
) -> dict[int, list[Atom]]:
    """A number may have a region of its own. It then belongs to the nearest formula in its line."""
    owned = defaultdict(list)
    for number in numbers:
        if number.passage in displays:
            owned[number.passage].append(number)
            continue
        box, shift = passages[number.passage].box, LEVEL * number.size
        level = [
            at
            for at in displays
            if passages[at].box[1] - shift < number.axis < passages[at].box[3] + shift
        ]
        if level and all(word.text[-1] == ")" for word in passages[number.passage].words):
            owned[max(level, key=lambda at: x_overlap(box, passages[at].box))].append(number)
    return owned


def read_formulas(
    passages: Sequence[Passage], wanted: Sequence[int], bars: Sequence[Box]
) -> Iterator[Formula]:
    """Those of the `wanted` passages that can be read beyond doubt."""
    atoms = [atom for at in wanted for atom in atoms_of(passages[at], at)]
    if not 0 < len(atoms) <= MOST_ATOMS:
        return
    name_words(atoms)
    board, may_join = Board(atoms), partial(_may_join, passages)
    _set_numbers_apart([n for at in wanted for n in equation_numbers(passages[at], at)], board)
    join_compounds(board)
    _join_structures(board, bars, may_join)
    atoms = board.atoms()
    has_mathematics = any(map(shows_mathematics, atoms))
    rows = defaultdict(list)
    for row in rows_of([atom for atom in atoms if atom.role is not Role.NUMBER], may_join):
        rows[_home(row)].append(row)
    displays = [at for at, own in rows.items() if _is_display(passages[at], own)]
    numbers = _numbers_by_passage([a for a in atoms if a.role is Role.NUMBER], displays, passages)
    for at, own in rows.items():
        if at in displays:
            parts = [atom for row in own for atom in row.atoms]
            if not _is_doubtful(parts):
                latex = display_latex(own, numbers[at], may_tag=True)
                yield _formula(latex, parts + numbers[at], at)
            continue
        for terms in formulas_in([t for row in own for t in terms_of(row.atoms)], has_mathematics):
            parts = [atom for term in terms for atom in term.atoms()]
            if not _is_doubtful(parts):
                yield _formula(row_latex(terms), parts, at)
