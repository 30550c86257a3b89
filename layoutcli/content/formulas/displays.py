"""Decides which rows make a displayed formula, and whether all of it has been read."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise, starmap
from operator import attrgetter

from layoutcli.content.formulas.alignment import ALIGNED, Alignment
from layoutcli.content.formulas.atoms import INSIDE, LEVEL, SMALLER, Atom, Board, any_doubtful
from layoutcli.content.formulas.latex import INFIXES
from layoutcli.content.formulas.prose import shows_mathematics
from layoutcli.content.formulas.rows import AtomRow
from layoutcli.content.formulas.symbols import Role
from layoutcli.content.passages import Passage
from layoutcli.geometry import Box, share_inside, union, x_overlap

NUMBER_GAP = 0.9  # between a formula and its equation number, at least
ROW_GAP = 1.3  # between the inks of two rows of one formula, at most
STRAY_GAP = 0.6  # small type that is nearer to a row belongs to it
LEAST_LEADING = 0.9  # between the axes of two rows
MOST_WORDS, MOST_OPENING_WORDS = 7, 3  # of prose in one row of a display; if it begins with one


def is_prose(row: AtomRow) -> bool:
    """A displayed formula has a few words at most, and seldom begins with them."""
    words = [
        a for a in row.atoms if a.role == Role.WORD and len(a.latex) > 1 and a.size >= row.size
    ]
    opens_with_word = bool(words) and words[0] is row.atoms[0]
    return len(words) > (MOST_OPENING_WORDS if opens_with_word else MOST_WORDS)


def is_display(rows: Sequence[AtomRow]) -> bool:
    if any(map(is_prose, rows)):
        return False
    is_equation = any(
        atom.latex == "=" and atom.role == Role.RELATION for row in rows for atom in row.atoms[1:-1]
    )
    return is_equation or any(shows_mathematics(atom) for row in rows for atom in row.atoms)


def are_matrices(rows: Sequence[AtomRow]) -> bool:
    """Whether most rows have one. Otherwise a table with tall brackets is still a table."""
    count = sum(any(r"\begin" in atom.latex for atom in row.atoms) for row in rows)
    return count >= len(rows) / 2


def set_numbers_apart(numbers: Sequence[Atom], board: Board) -> None:
    """Takes those off the board that stand alone, as an equation's number does."""
    for number in numbers:
        gap, shift = NUMBER_GAP * number.size, number.size / 2
        near = board.within(
            number.left - gap, number.axis - shift, number.right + gap, number.axis + shift
        )
        if all(number.left < atom.middle < number.right for atom in near):
            board.replace(near, number)


def numbers_by_passage(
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


def _goes_on(upper: Sequence[AtomRow], lower: Sequence[AtomRow]) -> bool:
    """Whether the rows of two regions, one under the other, are those of one formula."""
    last, first = upper[-1], lower[0]
    em = last.size
    if not -em < first.top - last.bottom < ROW_GAP * em or first.axis < last.axis:
        return False
    if first.atoms[0].role in INFIXES or last.base.role in INFIXES:
        return True
    return any(
        abs(above.left - below.left) < ALIGNED * em
        for above in last.atoms
        if above.role == Role.RELATION
        for below in first.atoms
        if below.role == Role.RELATION
    )


def grouped(
    displays: Sequence[int],
    rows: Mapping[int, list[AtomRow]],
    numbers: Mapping[int, list[Atom]],
    passages: Sequence[Passage],
) -> list[list[int]]:
    """The detector may give each row of a formula its own region. Rows with numbers stay apart."""
    groups: list[list[int]] = []
    for at in displays:
        group = groups[-1] if groups else []
        if (
            group
            and x_overlap(passages[group[-1]].box, passages[at].box) > 0
            and not (numbers[at] and any(numbers[other] for other in group))
            and rows[at][0].atoms[0].role != Role.WORD
            and _goes_on(rows[group[-1]], rows[at])
        ):
            group.append(at)
        else:
            groups.append([at])
    return groups


def _has_strayed(upper: AtomRow, lower: AtomRow) -> bool:
    """Whether one of two rows is only a part of the other that has found no place in it."""
    small, large = sorted((upper, lower), key=attrgetter("size"))
    gap = lower.top - upper.bottom
    if small.size < SMALLER * large.size and not small.base.is_centred:
        return gap < STRAY_GAP * large.size
    shares_width = upper.left < lower.right and lower.left < upper.right
    return shares_width and lower.axis - upper.axis < LEAST_LEADING * large.size


def is_clear(rows: Sequence[AtomRow], unread_bars: Sequence[Box]) -> bool:
    """Whether all of a display is accounted for. A diagram's arrows or a stray script are not."""
    atoms = [atom for row in rows for atom in row.atoms]
    if any_doubtful(atoms) or any(starmap(_has_strayed, pairwise(rows))):
        return False
    boxes = [atom.box for atom in atoms]
    whole = union(boxes)
    inner = [bar for bar in unread_bars if share_inside(bar, whole) > INSIDE]
    return all(any(share_inside(bar, box) > INSIDE for box in boxes) for bar in inner)


def display_latex(rows: Sequence[AtomRow], numbers: Sequence[Atom]) -> tuple[str, str | None]:
    """With each equation number after the row that is nearest to it; and with a lone one as a tag."""
    own = [""] * len(rows)
    for number in numbers:
        nearest = min(range(len(rows)), key=lambda at: abs(rows[at].axis - number.axis))
        own[nearest] += number.latex
    alignment = Alignment([row.atoms for row in rows])
    if len(numbers) != 1:
        return alignment.latex(own), None
    label = re.sub("[′’]", "'", numbers[0].latex[1:-1])
    return alignment.latex(own), rf"{alignment.latex()} \tag{{{label}}}"
