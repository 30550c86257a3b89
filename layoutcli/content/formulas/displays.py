"""Writes the rows of a displayed formula: their alignment and their equation numbers."""

from collections import Counter
from collections.abc import Sequence

from layoutcli.content.formulas.atoms import Atom
from layoutcli.content.formulas.latex import row_latex
from layoutcli.content.formulas.rows import AtomRow
from layoutcli.content.formulas.symbols import Role, as_text
from layoutcli.content.formulas.terms import Term, terms_of

PLUMB = 0.08  # between the left ends of two terms that are aligned
INDENT = 1.0  # beyond the place of alignment: a row that begins further in is written indented


def _place_of_alignment(rows: Sequence[Sequence[Term]]) -> float | None:
    """Where most rows have a relation, or else where the later ones begin."""
    slack = PLUMB * rows[0][0].em
    relations = [[term.left for term in row if term.role is Role.RELATION] for row in rows]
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


def aligned(rows: Sequence[Sequence[Atom]], numbers: Sequence[str] = ()) -> str:
    """Several rows as one formula. `numbers` has each row's equation number, or an empty string."""
    terms = [terms_of(row) for row in rows]
    place, lines = _place_of_alignment(terms), []
    for row, number in zip(terms, numbers or [""] * len(rows), strict=True):
        if place is None:
            line = row_latex(row)
        else:
            before = [term for term in row if term.left < place]
            indent = r"\quad " * (row[0].left > place + INDENT * row[0].em)
            line = f"{row_latex(before)} &{indent}{row_latex(row[len(before) :])}".strip()
        if number:
            line += (r" \qquad " if place is None else " && ") + as_text(number)
        lines.append("{}" * line.startswith("[") + line)
    name = "gathered" if place is None else "aligned"
    return rf"\begin{{{name}}} " + r" \\ ".join(lines) + rf" \end{{{name}}}"


def display_latex(rows: Sequence[AtomRow], numbers: Sequence[Atom], may_tag: bool) -> str:
    """`\\tag` sets a number in the margin, but only a formula that is displayed may have one."""
    own = [""] * len(rows)
    for number in numbers:
        nearest = min(range(len(rows)), key=lambda at: abs(rows[at].axis - number.axis))
        own[nearest] += number.latex
    if len(numbers) == 1 and may_tag:
        own, tag = [], rf" \tag{{{numbers[0].latex[1:-1].replace('′', chr(39))}}}"
    else:
        tag = ""
    if len(rows) > 1:
        return aligned([row.atoms for row in rows], own) + tag
    return row_latex(terms_of(rows[0].atoms)) + (rf" \qquad {as_text(own[0])}" if any(own) else tag)
