"""The steps from a page's passages to their formulas.

Glyphs become atoms, which are joined into symbols and then into structures such as fractions. What
is left falls into rows. A passage's rows are a displayed formula, or prose with formulas among its words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby

from layoutcli.content.formulas import displays
from layoutcli.content.formulas.atoms import (
    SMALLER,
    Atom,
    Board,
    Source,
    any_doubtful,
    largest_size,
)
from layoutcli.content.formulas.compounds import join_compounds
from layoutcli.content.formulas.latex import row_latex
from layoutcli.content.formulas.letters import atoms_of, equation_numbers, name_words
from layoutcli.content.formulas.prose import EDGE, formulas_in, may_hold_formula, shows_mathematics
from layoutcli.content.formulas.rows import AtomRow, rows_of
from layoutcli.content.formulas.structures import join_structures
from layoutcli.content.formulas.symbols import Role
from layoutcli.content.formulas.terms import Term, terms_of
from layoutcli.content.passages import DISPLAYED, Passage
from layoutcli.geometry import Box, x_overlap

SPACE = 0.7  # a wider gap between two regions may be a gutter
TALL = 1.6  # a higher fraction has its numerator and its denominator in lines of their own
MOST_ATOMS = 20_000  # a page with more is a plot's labels or a table of symbols


@dataclass(frozen=True)
class Formula:
    latex: str  # which may stand within a line
    sources: list[Source]
    anchor: Source  # one of them, in the line and the passage where it belongs
    tagged: str | None = None  # with its equation number in the margin, as only a display may have


def _may_join(passages: Sequence[Passage], before: Atom, atom: Atom, gap: float) -> bool:
    """Whether a line runs on from one passage into another, since regions may cut a formula up."""
    first, second = passages[before.passage], passages[atom.passage]
    return first is second or gap < SPACE * atom.size or x_overlap(first.box, second.box) > 0


def _home(row: AtomRow) -> int:
    """The passage that holds most of it."""
    counts = Counter([atom.passage for atom in row.atoms])
    return max(counts, key=counts.__getitem__)


def _formula(latex: str, atoms: Sequence[Atom], home: int, tagged: str | None = None) -> Formula:
    sources = [source for atom in atoms for source in atom.sources]
    size = largest_size(atoms)
    anchor = min(
        atoms, key=lambda atom: (atom.passage != home, atom.size < SMALLER * size, atom.is_built)
    )
    return Formula(
        latex, sources, min(anchor.sources, key=lambda source: source[0] != home), tagged
    )


def _display(rows: Sequence[AtomRow], numbers: Sequence[Atom], home: int) -> Formula:
    latex, tagged = displays.display_latex(rows, numbers)
    return _formula(latex, [*(atom for row in rows for atom in row.atoms), *numbers], home, tagged)


def _with_foothold(terms: Sequence[Term], line: Sequence[Term]) -> Sequence[Term]:
    """A lone tall fraction has no character in its line's text, so it takes in the word before it."""
    first, base = terms[0], terms[0].base
    if len(terms) > 1 or base is None or not base.is_centred or base.height < TALL * first.em:
        return terms
    at = line.index(first)
    is_after_word = at > 0 and line[at - 1].role == Role.WORD and line[at - 1].left < first.left
    return [line[at - 1], first] if base.latex.startswith(r"\frac") and is_after_word else terms


def _inline(rows: Sequence[AtomRow], home: int, among_mathematics: bool) -> Iterator[Formula]:
    lines = (terms_of(row.atoms) if may_hold_formula(row.atoms) else [EDGE] for row in rows)
    line = list(chain.from_iterable(lines))
    for found in formulas_in(line, among_mathematics):
        terms = _with_foothold(found, line)
        atoms = [atom for term in terms for atom in term.atoms()]
        if not any_doubtful(atoms):
            yield _formula(row_latex(terms), atoms, home)


def read_formulas(
    passages: Sequence[Passage], wanted: Sequence[int], bars: Sequence[Box]
) -> Iterator[Formula]:
    """Those of the `wanted` passages that can be read beyond doubt."""
    atoms = [atom for at in wanted for atom in atoms_of(passages[at], at)]
    if not 0 < len(atoms) <= MOST_ATOMS:
        return
    name_words(atoms)
    labelled = {at for at in wanted if passages[at].label in DISPLAYED}
    board, may_join = Board(atoms), partial(_may_join, passages)
    displays.set_numbers_apart(
        [n for at in wanted for n in equation_numbers(passages[at], at)], board
    )
    join_compounds(board)
    unread_bars = join_structures(board, bars, may_join, labelled)

    atoms, rows = board.atoms(), defaultdict(list)
    for row in rows_of([atom for atom in atoms if atom.role != Role.NUMBER], may_join):
        rows[_home(row)].append(row)
    for at in labelled:
        if passages[at].label == "table" and not displays.are_matrices(rows.get(at, ())):
            del rows[at]

    displayed = sorted(at for at in rows if at in labelled and displays.is_display(rows[at]))
    loose_numbers = [atom for atom in atoms if atom.role == Role.NUMBER]
    numbers = displays.numbers_by_passage(loose_numbers, displayed, passages)
    for group in displays.grouped(displayed, rows, numbers, passages):
        own = [row for at in group for row in rows[at]]
        if displays.is_clear(own, unread_bars):
            yield _display(own, [number for at in group for number in numbers[at]], group[0])

    among_mathematics = any(map(shows_mathematics, atoms))
    for at in sorted(rows.keys() - displayed):
        if at not in labelled:
            yield from _inline(rows[at], at, among_mathematics)
            continue
        # A formula's region has taken in some prose.
        for own in (list(run) for _, run in groupby(rows[at], displays.is_prose)):
            if not displays.is_display(own):
                yield from _inline(own, at, among_mathematics)
            elif displays.is_clear(own, unread_bars):
                yield _display(own, (), at)
