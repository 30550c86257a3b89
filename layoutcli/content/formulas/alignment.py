"""Writes several rows as one formula, aligned as they are on the page."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from layoutcli.content.formulas.atoms import Atom
from layoutcli.content.formulas.latex import row_latex
from layoutcli.content.formulas.symbols import Role, as_text
from layoutcli.content.formulas.terms import Term, terms_of

ALIGNED = 0.08  # between the left ends of two terms that are aligned
INDENT = 1.0  # beyond the place of alignment: a row that begins further in is written indented


def _place_of_alignment(rows: Sequence[Sequence[Term]]) -> float | None:
    """Where most rows have a relation, or else where the later ones begin."""
    slack = ALIGNED * rows[0][0].em
    relations = [[term.left for term in row if term.role == Role.RELATION] for row in rows]
    counts = Counter(
        {
            place: sum(any(abs(left - place) < slack for left in own) for own in relations)
            for lefts in relations
            for place in lefts
        }
    )
    for place, count in counts.most_common(1):
        if count > 1:
            return place - slack
    goes_on = all(row[0].role in (Role.BINARY, Role.RELATION) for row in rows[1:])
    if goes_on and relations[0] and all(row[0].left > relations[0][0] - slack for row in rows[1:]):
        return relations[0][0] - slack
    middles = [(row[0].left + row[-1].right) / 2 for row in rows]
    is_centred = max(middles) - min(middles) < 4 * slack
    return None if is_centred else min(row[0].left for row in rows) - slack


def _cut(row: Sequence[Term], place: float) -> str:
    """With an ampersand at the place, or before the term that stands across it."""
    is_in_place = any(0 < term.left - place < 2 * ALIGNED * term.em for term in row)
    before = [
        term for term in row if (term.left if is_in_place else term.right - term.em / 2) < place
    ]
    indent = r"\quad " if row[0].left > place + INDENT * row[0].em else ""
    return f"{row_latex(before)} &{indent}{row_latex(row[len(before) :])}".strip()


def environment(name: str, lines: Sequence[str], columns: str = "") -> str:
    # After a line's end, LaTeX would take a bracket for the start of a length.
    body = r" \\ ".join("{}" + line if line.startswith("[") else line for line in lines)
    return rf"\begin{{{name}}}{columns} {body} \end{{{name}}}"


class Alignment:
    def __init__(self, rows: Sequence[Sequence[Atom]]) -> None:
        terms = [terms_of(row) for row in rows]
        self._place = place = _place_of_alignment(terms) if len(rows) > 1 else None
        self._lines = [row_latex(row) if place is None else _cut(row, place) for row in terms]

    def latex(self, numbers: Sequence[str] = ()) -> str:
        """`numbers` has each row's equation number, or an empty string."""
        name, margin = ("gathered", r" \qquad ") if self._place is None else ("aligned", " && ")
        lines = [
            line + margin + as_text(number) if number else line
            for line, number in zip_longest(self._lines, numbers)
        ]
        return environment(name, lines) if len(lines) > 1 else lines[0]
