"""What stands over or under an atom without a bar: accents, limits, labels and long braces."""

import unicodedata
from collections.abc import Sequence
from itertools import product

from layoutcli.content.formulas.atoms import LEVEL, SMALLER, Atom, Board, built, by_left, extent
from layoutcli.content.formulas.bars import row_beside
from layoutcli.content.formulas.compounds import OVERBRACE
from layoutcli.content.formulas.latex import latex_of, script
from layoutcli.content.formulas.rows import AtomRow, rows_of
from layoutcli.content.formulas.symbols import FUNCTIONS, Role
from layoutcli.content.formulas.terms import main_atom

ACCENT_GAP = 0.35  # between an accent and the ink under it
SKEW = 0.06  # an accent stands so far to the right of an italic letter's middle
WIDE_ACCENT, WIDE_ARROW = 0.45, 0.7
WIDE = {
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\bar": r"\overline",
    r"\check": r"\widecheck",
    r"\vec": r"\overrightarrow",
}
ARROW_ACCENTS = {r"\longrightarrow": r"\overrightarrow", r"\longleftarrow": r"\overleftarrow"}
ARROW_GAP = 0.22
STRETCHY_ARROWS = {
    r"\to": r"\xrightarrow",
    r"\leftarrow": r"\xleftarrow",
    r"\longrightarrow": r"\xrightarrow",
    r"\longleftarrow": r"\xleftarrow",
}
SHORT_ARROW, LONG_ARROW = (
    1.1,
    (1.58, 1.66),
)  # lengths of those that were not stretched to fit a label
COMBINING = {
    r"\hat": "\u0302", r"\tilde": "\u0303", r"\bar": "\u0304", r"\dot": "\u0307", r"\ddot": "\u0308",
    r"\check": "\u030c", r"\breve": "\u0306", r"\acute": "\u0301", r"\grave": "\u0300",
    r"\mathring": "\u030a",
}  # fmt: skip
LIMIT_GAP, LABEL_GAP, STACK_GAP = 0.6, 0.4, 0.45  # from the ink of an operator, a relation, a limit
NAME_GAP = 0.25  # as in "lim sup"
BRACE_LABEL_GAP = 0.8
WIDEST_LIMIT = 9  # on each side of its operator's middle
LIMIT_SPACE, WIDEST_LIMIT_SPACE = 0.1, 0.75
LIMIT_DEPTH = 0.7  # between the axes of a limit and of its own scripts, at most
NEARLY = 0.95  # times the size of a large operator, whose font may be smaller than the text's
OFF_CENTRE = 0.13
BRACE_GAP, BRACE_SLACK = 1.2, 0.15  # to the ink that it holds, and beyond its ends


def _spell_with(accent: Atom, word: Atom, board: Board) -> None:
    """Puts the accent on its letter in a word of prose."""
    share = (accent.middle - word.left) / (word.right - word.left)
    at = min(max(int(share * len(word.latex)), 0), len(word.latex) - 1)
    near = sorted(range(len(word.latex)), key=lambda other: abs(other - at))[:3]
    at = next((other for other in near if word.latex[other].lower() in "aeiouy"), at)
    spelt = word.latex[: at + 1] + COMBINING.get(accent.latex, "") + word.latex[at + 1 :]
    word.latex, accent.is_taken = unicodedata.normalize("NFC", spelt), True
    word.sources += accent.sources


def _closed(row: AtomRow, board: Board) -> list[Atom]:
    """With the bracket that ends it: TeX's widest accent may fall short of what it stands over."""
    roles = [atom.role for atom in row.atoms]
    if roles.count(Role.OPEN) <= roles.count(Role.CLOSE):
        return row.atoms
    em = row.size
    near = board.within(row.right, row.axis - LEVEL * em, row.right + em / 2, row.axis + LEVEL * em)
    closing = [atom for atom in near if atom.role == Role.CLOSE and atom not in row.atoms]
    return row.atoms + sorted(closing, key=by_left)[:1]


def read_accent(accent: Atom, board: Board) -> None:
    em = accent.size
    is_wide = (
        accent.right - accent.left > (WIDE_ARROW if accent.latex == r"\vec" else WIDE_ACCENT) * em
    )
    under = [
        atom
        for atom in board.within(
            accent.left - LEVEL * em, accent.axis, accent.right, accent.axis + 2 * em
        )
        if atom.role != Role.ACCENT and atom.top > accent.top - LEVEL * em
    ]
    touching = [atom for atom in under if atom.top < accent.bottom + ACCENT_GAP * em]
    if not touching:
        return
    middle = accent.middle - SKEW * em
    base = min(
        touching,
        key=lambda atom: max(atom.left - middle, middle - atom.right) + (em - atom.size) * is_wide,
    )
    if base.role == Role.WORD and len(base.latex) > 1 and not is_wide and not accent.is_math:
        _spell_with(accent, base, board)
        return
    if (base.latex, accent.latex) == ("h", r"\bar") and accent.top > base.top:
        board.replace([base, accent], built(r"\hbar", Role.VARIABLE, [base, accent], base))
        return
    parts = [base]
    if is_wide:
        spanned = [a for a in under if a is base or accent.left < a.middle < accent.right]
        parts = _closed(next(row for row in rows_of(spanned) if base in row.atoms), board)
    command = WIDE.get(accent.latex, accent.latex) if is_wide else accent.latex
    whole = built(f"{command}{{{latex_of(parts)}}}", Role.VARIABLE, parts, main_atom(parts))
    whole.top, whole.sources = accent.top, whole.sources + accent.sources
    whole.is_math = any(atom.is_math or atom.role == Role.VARIABLE for atom in [accent, *parts])
    if base.role == Role.RELATION:
        whole.latex, whole.role = rf"\mathrel{{{whole.latex}}}", base.role
    board.replace([accent, *parts], whole)


def _has_own_base(first: Atom, operator: Atom, board: Board) -> bool:
    """Whether a small atom is a script in the line over or under the operator."""
    em = operator.size
    before = board.within(first.left - em / 4, first.axis - em / 2, first.left, first.axis + em / 2)
    return any(
        atom is not operator
        and first.size < SMALLER * atom.size
        and not atom.is_level_with(operator)
        for atom in before
    )


def _groups(atoms: Sequence[Atom], em: float) -> list[list[Atom]]:
    """Cut at every space."""
    groups: list[list[Atom]] = []
    right = 0.0
    for atom in sorted(atoms, key=by_left):
        if not groups or atom.left - right > LIMIT_SPACE * em:
            groups.append([])
        groups[-1].append(atom)
        right = max(right, atom.right)
    return groups


def _centred(atoms: Sequence[Atom], operator: Atom, board: Board) -> list[Atom]:
    """The widest part of a row that is centred on the operator, and is no other operator's limit."""
    em, middle = operator.size, operator.middle
    reach, shift = WIDEST_LIMIT * em, LEVEL * em
    rivals = [
        atom.middle
        for atom in board.within(
            middle - reach, operator.axis - shift, middle + reach, operator.axis + shift
        )
        if atom.role in (Role.OPERATOR, Role.FUNCTION)
        and not operator.left < atom.middle < operator.right
    ]
    groups = _groups(atoms, em)
    sides = list(map(extent, groups))
    best: list[Atom] = []
    for first, last in product(range(len(groups)), repeat=2):
        left, right = sides[first][0], sides[last][1]
        if first > last or abs((left + right) / 2 - middle) > OFF_CENTRE * em:
            continue
        gaps = [sides[at + 1][0] - sides[at][1] for at in range(first, last)]
        if gaps and (max(gaps) > WIDEST_LIMIT_SPACE * em or any(left < x < right for x in rivals)):
            continue
        best = max(best, [atom for group in groups[first : last + 1] for atom in group], key=len)
    return best


def _limit_row(operator: Atom, edge: float, is_above: bool, gap: float, board: Board) -> list[Atom]:
    """The row of small atoms that is centred just beyond this edge of the operator."""
    em = operator.size
    top, bottom = (edge - (gap + 1) * em, edge) if is_above else (edge, edge + (gap + 1) * em)
    largest = (NEARLY if operator.role == Role.OPERATOR else SMALLER) * em
    seeds = [
        atom
        for atom in board.within(operator.middle - em / 2, top, operator.middle + em / 2, bottom)
        if atom.size < largest
        and -LEVEL * em < (edge - atom.bottom if is_above else atom.top - edge) < gap * em
    ]
    if not seeds:
        return []
    seed = max(
        seeds,
        key=lambda atom: (atom.size, -abs(atom.axis - edge), -abs(atom.middle - operator.middle)),
    )
    reach = WIDEST_LIMIT * em
    near = [
        atom
        for atom in board.within(operator.middle - reach, top, operator.middle + reach, bottom)
        if atom.size < largest and abs(atom.axis - seed.axis) < LIMIT_DEPTH * em
    ]
    row = next(row for row in rows_of(near) if seed in row.atoms)
    limit = _centred(row.atoms, operator, board)
    return limit if seed in limit and not _has_own_base(limit[0], operator, board) else []


def _limit(operator: Atom, is_above: bool, gap: float, board: Board) -> tuple[str, list[Atom]]:
    """Its LaTeX, and its atoms. It may have several rows."""
    rows: list[list[Atom]] = []
    edge = operator.top if is_above else operator.bottom
    while row := _limit_row(operator, edge, is_above, STACK_GAP if rows else gap, board):
        rows.append(row)
        for atom in row:
            atom.is_taken = True
        edge = min(atom.top for atom in row) if is_above else max(atom.bottom for atom in row)
    lines = [latex_of(row) for row in (rows[::-1] if is_above else rows)]
    latex = r"\substack{" + r" \\ ".join(lines) + "}" if len(lines) > 1 else "".join(lines)
    return latex, [atom for row in rows for atom in row]


def _labelled(relation: Atom, above: str, below: str) -> str:
    latex, length = relation.latex, (relation.right - relation.left) / relation.size
    is_stretched = length > SHORT_ARROW or relation.is_built
    if latex in STRETCHY_ARROWS and is_stretched and not min(LONG_ARROW) < length < max(LONG_ARROW):
        return STRETCHY_ARROWS[latex] + (f"[{{{below}}}]" if below else "") + f"{{{above}}}"
    latex = rf"\overset{{{above}}}{{{latex}}}" if above else latex
    return rf"\underset{{{below}}}{{{latex}}}" if below else latex


def _read_arrow_accent(arrow: Atom, board: Board) -> bool:
    row = row_beside(board, arrow.box, arrow.size, False, ARROW_GAP)
    if row is None or row.size < SMALLER * arrow.size:
        return False
    latex = f"{ARROW_ACCENTS[arrow.latex]}{{{latex_of(row.atoms)}}}"
    parts = [arrow, *row.atoms]
    board.replace(parts, built(latex, Role.VARIABLE, parts, main_atom(row.atoms)))
    return True


def _with_limits(operator: str) -> str:
    """So that its scripts go under and over it. Markdown could take the star of `\\operatorname*`."""
    if "{" in operator:
        return rf"\mathop{{{operator}}}\limits"
    return operator + r"\limits" if operator.endswith("int") else operator


def _read_long_name(second: Atom, board: Board) -> bool:
    """Such as "lim sup" and "arg min", where a limit is centred under both words."""
    gap, shift = NAME_GAP * second.size, LEVEL * second.size
    for first in board.within(
        second.left - gap, second.axis - shift, second.left, second.axis + shift
    ):
        if latex := FUNCTIONS.get((first.latex + second.latex).replace("\\", "")):
            name = built(latex, Role.FUNCTION, [first, second], first)
            limit, atoms = _limit(name, False, LIMIT_GAP, board)
            if atoms:
                parts = [first, second, *atoms]
                whole = built(_with_limits(latex) + script("_", limit), Role.FUNCTION, parts, first)
                board.replace(parts, whole).has_limits = True
                return True
    return False


def read_limits(operator: Atom, board: Board) -> None:
    """Of a large operator or a name such as "lim"; or the labels of a relation."""
    if operator.latex in ARROW_ACCENTS and _read_arrow_accent(operator, board):
        return
    if operator.role == Role.FUNCTION and _read_long_name(operator, board):
        return
    is_relation = operator.role == Role.RELATION
    gap = LABEL_GAP if is_relation else LIMIT_GAP
    below, lower = _limit(operator, False, gap, board)
    is_name = operator.role in (Role.FUNCTION, Role.WORD)
    above, upper = ("", []) if is_name else _limit(operator, True, gap, board)
    if not (lower or upper):
        return
    if is_relation:
        latex = _labelled(operator, above, below)
    else:
        name = (
            rf"\operatorname{{{operator.latex}}}" if operator.role == Role.WORD else operator.latex
        )
        latex = _with_limits(name)
        latex += script("_", below) + script("^", above)
    parts = [operator, *lower, *upper]
    role = Role.FUNCTION if is_name else operator.role
    board.replace(parts, built(latex, role, parts, operator)).has_limits = True


def read_brace(brace: Atom, board: Board) -> None:
    is_over = brace.latex == OVERBRACE
    left, top, right, bottom = brace.box
    slack = BRACE_SLACK * brace.size
    row = row_beside(
        board, (left - slack, top, right + slack, bottom), brace.size, not is_over, BRACE_GAP
    )
    if row is None:
        return
    label, atoms = _limit(brace, is_over, BRACE_LABEL_GAP, board)
    command, mark = (r"\overbrace", "^") if is_over else (r"\underbrace", "_")
    parts = [brace, *row.atoms, *atoms]
    latex = f"{command}{{{latex_of(row.atoms)}}}{script(mark, label)}"
    board.replace(parts, built(latex, Role.VARIABLE, parts, main_atom(row.atoms))).has_limits = True
