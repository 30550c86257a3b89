"""Finds a table's columns, from its plumb rules and from the gutters between its phrases."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import inf
from operator import attrgetter
from statistics import median

from layoutcli.content.tables.phrases import Phrase, TextLine, extent
from layoutcli.content.tables.ruling import GRAZE, Rule, Ruling, covered, meets

# In ems.
ONE_RULE = 0.5  # plumb rules that lie closer mark one edge
NARROWEST_BLANK = 1.5  # an empty ruled column that is narrower is only a spacer
OVERHANG = 0.3  # by which a phrase may pass an edge and stay in its column
INDENT = 2.0  # a heading of rows begins within this of the table's left
WIDE = 1.5  # a gutter for which one line is witness enough
ALIGNED = 0.25
ALIGNED_THRICE = 1.2  # three pieces or more seldom fall under their columns by chance

RULED_SHARE = 0.25  # of the table's height
LONE_WEIGHT = 0.3  # a line of one phrase, such as a heading, says little against a gutter
STRAY = 0.15  # lines that cross a gutter among ruled columns, for each that it parts
CROSSING_WEIGHT = 0.7
FEW = 3  # phrases
MOST_VALLEYS = 256  # the clearest are judged: scattered labels have thousands
PIECE_WORDS = 3
_LEFT = attrgetter("left")


@dataclass(slots=True)
class Edge:
    """Between two columns: a rule, or the stretch from `low` to `high` that the fewest cross."""

    low: float
    high: float
    is_ruled: bool = False

    @property
    def at(self) -> float:
        return (self.low + self.high) / 2


def _ruled_edges(lines: Sequence[TextLine], ruling: Ruling, em: float) -> list[Edge]:
    _, top, _, bottom = extent(lines)
    groups: list[list[Rule]] = []
    for rule in ruling.plumb.all:
        if rule.end > top and rule.start < bottom:
            if not groups or rule.at - groups[-1][-1].at > ONE_RULE * em:
                groups.append([])
            groups[-1].append(rule)
    edges = [
        Edge(group[0].at, group[-1].at, is_ruled=True)
        for group in groups
        if covered(group) > RULED_SHARE * (bottom - top)
        or any(all(meets(rule, end, ruling.level, em) for end in rule[1:]) for rule in group)
    ]
    centres = sorted(phrase.centre for line in lines for phrase in line.phrases)
    kept: list[Edge] = []
    for edge in edges:
        is_blank = kept and bisect_right(centres, kept[-1].at) == bisect_right(centres, edge.at)
        if is_blank and edge.low - kept[-1].high < NARROWEST_BLANK * em:
            kept[-1].high = edge.high
        else:
            kept.append(edge)
    return [edge for edge in kept if centres[0] < edge.at < centres[-1]]


def _valleys(lines: Sequence[TextLine]) -> list[Edge]:
    """Every stretch that fewer phrases cover than cover what lies on both its sides."""
    phrases = [phrase for line in lines for phrase in line.phrases]
    events = sorted([(p.left, False) for p in phrases] + [(p.right, True) for p in phrases])
    depths = accumulate(-1 if ends else 1 for _, ends in events)
    found = [
        (depth, x, beyond)
        for ((x, ends), (beyond, too)), depth in zip(pairwise(events), depths, strict=False)
        if ends and not too
    ]
    return [Edge(low, high) for _, low, high in sorted(found)[:MOST_VALLEYS]]


class _Tally:
    """The phrases on each side of an edge and across it, as far as the edges beside it."""

    def __init__(
        self, lines: Sequence[TextLine], low: float, at: float, high: float, margin: float
    ) -> None:
        self.before: list[TextLine] = []
        self.after: list[TextLine] = []
        self.parted = 0  # lines with a phrase on each side
        self.numbers = 0  # those of them with a number after the gap, unlike "12 (3%)"
        self.crossing = 0.0
        self.crossing_below = 0  # lines that cross after one was parted, and so are no headings
        self.last_crossing = 0.0  # how far down, as a share of the lines
        for number, line in enumerate(lines):
            index = bisect_right(line.phrases, at, key=_LEFT)
            left = line.phrases[index - 1] if index else None
            right = line.phrases[index] if index < len(line.phrases) else None
            if left and left.right > at:
                is_heading = len(line.phrases) == 1 and left.left < margin
                self.crossing += LONE_WEIGHT if is_heading else 1
                self.crossing_below += self.parted > 0 and not is_heading
                self.last_crossing = number / len(lines)
                continue
            has_left = left is not None and left.right > low
            if has_left:
                self.before.append(line)
            if right and right.left < high:
                self.after.append(line)
                self.parted += has_left
                self.numbers += has_left and right.is_value and right.text[0] not in "([±"

    @property
    def side_by_side(self) -> bool:
        """Cells that are centred in their row need not share a line to stand side by side."""
        return self.parted > 0 or any(
            a.top < b.bottom and b.top < a.bottom for a in self.before[:FEW] for b in self.after
        )


def _strength(tally: _Tally, among_rules: bool, is_wide: bool) -> float:
    """Above 0 for a true gutter; between -1 and 0 for a clear one that parts nothing."""
    fewer, more = sorted((len(tally.before), len(tally.after)))
    crossed = -1 - tally.crossing - tally.last_crossing
    if among_rules:
        # Where the other columns are ruled, a gap is more often a tab or a stretched space.
        is_regular = (tally.numbers if tally.crossing else tally.parted) >= max(2, more / 2)
        is_clear = tally.crossing_below <= STRAY * tally.parted and tally.parted > tally.crossing
        return 1 if is_regular and is_clear else crossed
    if not tally.crossing:
        return 1 if tally.side_by_side or fewer > FEW else -1 / (1 + fewer)
    is_attested = tally.parted > 1 or tally.crossing < 1 or (is_wide and not tally.crossing_below)
    is_true = tally.parted > CROSSING_WEIGHT * tally.crossing and is_attested
    return 1 if is_true else crossed


def _true_edges(
    lines: Sequence[TextLine], edges: list[Edge], em: float, among_rules: bool
) -> list[Edge]:
    """Drops the weakest of the edges until all that remain are true."""
    edges = list(edges)
    margin = min(line.phrases[0].left for line in lines) + INDENT * em

    def strength(index: int) -> float:
        if edges[index].is_ruled:
            return 1
        low = edges[index - 1].at if index else -inf
        high = edges[index + 1].at if index + 1 < len(edges) else inf
        is_wide = edges[index].high - edges[index].low > WIDE * em
        return _strength(_Tally(lines, low, edges[index].at, high, margin), among_rules, is_wide)

    strengths = [strength(index) for index in range(len(edges))]
    while strengths and min(strengths) <= 0:
        weakest = strengths.index(min(strengths))
        if weakest + 1 < len(edges) and -1 < strengths[weakest] == strengths[weakest + 1]:
            # A heading alone in a wide gutter: it spans the columns on both sides.
            edges[weakest + 1] = Edge(edges[weakest].high, edges[weakest + 1].low)
        del edges[weakest], strengths[weakest]
        for index in range(max(0, weakest - 1), min(len(edges), weakest + 1)):
            strengths[index] = strength(index)
    return edges


def _edges(lines: Sequence[TextLine], ruling: Ruling, em: float) -> list[Edge]:
    ruled = _ruled_edges(lines, ruling, em)
    places, slack = [edge.at for edge in ruled], GRAZE * em
    valleys = [
        valley
        for valley in _valleys(lines)
        if bisect_right(places, valley.low - slack) == bisect_right(places, valley.high + slack)
    ]
    edges = sorted(ruled + valleys, key=lambda edge: edge.at)
    edges = _true_edges(lines, edges, em, among_rules=False)
    is_mostly_ruled = len(ruled) >= len(edges) / 2
    return _true_edges(lines, edges, em, among_rules=True) if is_mostly_ruled else edges


def place(line: TextLine, places: list[float], em: float) -> None:
    for phrase in line.phrases:
        overhang = min(OVERHANG * em, (phrase.right - phrase.left) / 2)
        phrase.first = bisect_right(places, phrase.left + overhang)
        phrase.last = max(phrase.first, bisect_right(places, phrase.right - overhang))
    for before, after in pairwise(line.phrases):  # a long entry that runs under its neighbour
        if before.first < after.first <= before.last:
            before.last = after.first - 1
        elif after.first <= before.last < after.last:
            after.first = before.last + 1


class Alignments:
    """Where each column's phrases begin, are centred and end."""

    def __init__(self, lines: Sequence[TextLine]) -> None:
        self._phrases = [p for line in lines for p in line.phrases if p.first == p.last]
        self._marks: dict[int, list[float]] = {}

    def offset(self, column: int, left: float, right: float) -> float:
        """How far this stretch is from lining up with the column, in the nearest of those ways."""
        if column not in self._marks:
            held = [(p.left, p.centre, p.right) for p in self._phrases if p.first == column]
            self._marks[column] = [median(side) for side in zip(*held, strict=True)] or [inf] * 3
        own = (left, (left + right) / 2, right)
        return min(abs(mark - x) for mark, x in zip(self._marks[column], own, strict=True))


def _parted(phrase: Phrase, edges: list[Edge], alignments: Alignments, em: float) -> list[Phrase]:
    """The phrase's pieces, when it is several cells that only a space keeps apart."""
    tokens, start, pieces = phrase.tokens, 0, []
    is_ruled = any(edge.is_ruled for edge in edges[phrase.first : phrase.last])
    if is_ruled or len(tokens) > PIECE_WORDS * len(phrase.columns):
        return [phrase]
    for column in phrase.columns:
        ends = [len(tokens)]
        if column < phrase.last:
            edge = edges[column]
            ends = [
                end
                for end in range(start + 1, len(tokens))
                if tokens[end - 1].right < edge.high + em and tokens[end].left > edge.low - em
            ]
        offset, end = min(
            ((alignments.offset(column, tokens[start].left, tokens[e - 1].right), e) for e in ends),
            default=(inf, 0),
        )
        if offset > (ALIGNED if len(phrase.columns) == 2 else ALIGNED_THRICE) * em:
            return [phrase]
        piece = Phrase.of(tokens[start:end])
        piece.first = piece.last = column
        pieces.append(piece)
        start = end
    return pieces


def _regrouped(
    line: TextLine, edges: list[Edge], alignments: Alignments, em: float
) -> list[Phrase]:
    """One phrase for each cell: stretched spaces are closed, and tight neighbours parted."""
    phrases: list[Phrase] = []
    for phrase in line.phrases:
        if phrases and phrases[-1].last >= phrase.first:
            before = phrases.pop()
            whole = Phrase.of(before.tokens + phrase.tokens, phrase.has_leader)
            whole.first, whole.last = before.first, max(before.last, phrase.last)
            phrases.append(whole)
        elif phrase.first < phrase.last and len(line.phrases) > 1:
            phrases += _parted(phrase, edges, alignments, em)
        else:
            phrases.append(phrase)
    return phrases


def find_columns(lines: Sequence[TextLine], ruling: Ruling, em: float) -> list[Edge]:
    """The edges between the columns. Tells each phrase which columns it lies in."""
    edges = _edges(lines, ruling, em)
    places = [edge.at for edge in edges]
    for line in lines:
        place(line, places, em)
    alignments = Alignments(lines)
    for line in lines:
        line.phrases = _regrouped(line, edges, alignments, em)
    return edges
