"""Rows that stand between tall delimiters: matrices, binomials and cases."""

from collections.abc import Iterator, Sequence

from layoutcli.content.formulas.alignment import Alignment, environment
from layoutcli.content.formulas.atoms import LEVEL, SMALLER, Atom, Board, built, by_left
from layoutcli.content.formulas.latex import UNSIZED, are_a_pair, is_tall, latex_of
from layoutcli.content.formulas.rows import AtomRow, MayJoin, rows_of
from layoutcli.content.formulas.symbols import Role

COLUMN_GAP, SMALL_COLUMN_GAP, CASES_GAP = 0.45, 0.3, 0.72
BINOMIAL_PITCH = 1.3, 1.42  # between its two rows, where a matrix has 1.2
LOWEST_CASES = 1.7
WIDEST = 60
ENVIRONMENTS = {
    ("(", ")"): "pmatrix", ("[", "]"): "bmatrix", (r"\{", r"\}"): "Bmatrix",
    ("|", "|"): "vmatrix", (r"\Vert", r"\Vert"): "Vmatrix",
}  # fmt: skip

Pair = tuple[Atom, Atom | None]  # a brace before cases has no partner


def tall_pairs(atoms: Sequence[Atom], may_join: MayJoin) -> Iterator[Pair]:
    unclosed: list[Atom] = []
    for atom in sorted(filter(is_tall, atoms), key=by_left):
        partners = [
            opening
            for opening in unclosed
            if atom.role != Role.OPEN
            and (opening.role == Role.FENCE) == (atom.role == Role.FENCE)
            and are_a_pair(opening, atom)
            and may_join(opening, atom, atom.left - opening.right)
        ]
        if partners:
            unclosed.remove(partners[-1])
            yield partners[-1], atom
        elif atom.role != Role.CLOSE:
            unclosed.append(atom)
    for atom in unclosed:
        if atom.latex == r"\{" and atom.height > LOWEST_CASES * atom.size:
            yield atom, None


def _cells(rows: Sequence[AtomRow], gap: float) -> list[list[str]]:
    """Columns part where every row leaves this much room."""
    starts: list[float] = []
    right = float("-inf")
    for atom in sorted((atom for row in rows for atom in row.atoms), key=by_left):
        if atom.left - right > gap:
            starts.append(atom.left)
        right = max(right, atom.right)
    ends = [*starts[1:], float("inf")]
    return [
        [
            latex_of([atom for atom in row.atoms if start <= atom.left < end])
            for start, end in zip(starts, ends, strict=True)
        ]
        for row in rows
    ]


def _environment(name: str, cells: Sequence[Sequence[str]], columns: str = "") -> str:
    return environment(name, [" & ".join(row).strip() for row in cells], columns)


def _matrix(opening: Atom, closing: Atom, rows: Sequence[AtomRow]) -> str:
    em = max(row.size for row in rows)
    is_small = em < SMALLER * opening.size
    cells = _cells(rows, (SMALL_COLUMN_GAP if is_small else COLUMN_GAP) * em)
    sides = opening.latex, closing.latex
    if sides == ("(", ")") and len(rows) == 2 and len(cells[0]) == 1:
        pitch = (rows[1].axis - rows[0].axis) / em
        if is_small or min(BINOMIAL_PITCH) < pitch < max(BINOMIAL_PITCH):
            return rf"\binom{{{cells[0][0]}}}{{{cells[1][0]}}}"
    if sides in ENVIRONMENTS and not is_small:
        return _environment(ENVIRONMENTS[sides], cells)
    body = _environment("smallmatrix" if is_small else "matrix", cells)
    if not UNSIZED.isdisjoint(sides):
        return f"{opening.latex} {body} {closing.latex}"
    return rf"\left{opening.latex} {body} \right{closing.latex}"


def _cases(rows: Sequence[AtomRow]) -> str:
    em = max(row.size for row in rows)
    lefts = [row.left for row in rows]
    if max(lefts) - min(lefts) > 2 * LEVEL * em:
        return rf"\left\{{ {Alignment([row.atoms for row in rows]).latex()} \right."
    cells = _cells(rows, CASES_GAP * em)
    if len(cells[0]) > 2:
        return rf"\left\{{ {_environment('array', cells, '{' + 'l' * len(cells[0]) + '}')} \right."
    return _environment("cases", cells)


def _after_brace(brace: Atom, board: Board, may_join: MayJoin) -> list[AtomRow]:
    """The rows of its cases, without what goes on in the brace's own line after them."""
    em = brace.size
    near = board.within(brace.right, brace.top, brace.right + WIDEST * em, brace.bottom)
    inside = [a for a in near if a is not brace and a.role != Role.NUMBER and a.left > brace.middle]
    rows = [
        row
        for row in rows_of(inside, may_join)
        if may_join(brace, row.atoms[0], row.left - brace.right)
    ]
    others = [row for row in rows if abs(row.axis - brace.axis) > LEVEL * em]
    end = max((row.right for row in others), default=0)
    return [row for row in rows if row.left < end]


def read_matrix(opening: Atom, closing: Atom | None, board: Board, may_join: MayJoin) -> None:
    if closing is None:
        rows = _after_brace(opening, board, may_join)
    else:
        inside = board.within(opening.right, opening.top, closing.left, opening.bottom)
        rows = rows_of(a for a in inside if opening.middle < a.middle < closing.middle)
    if len(rows) < 2:
        return
    sizes = sorted(row.size for row in rows)
    if sizes[-2] < SMALLER * sizes[-1] and any(row.base.is_level_with(opening) for row in rows):
        return  # one row, and scripts that have strayed from it
    latex = _matrix(opening, closing, rows) if closing else _cases(rows)
    parts = [opening, *(atom for row in rows for atom in row.atoms), *filter(None, [closing])]
    whole = built(latex, Role.VARIABLE, parts, opening)
    whole.size = max(opening.size, sizes[-1])
    board.replace(parts, whole)
