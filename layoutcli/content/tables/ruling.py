"""The rules of one table. Lengths are in ems of its type."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from layoutcli.geometry import Box

REACH = 0.6  # how far outside its box a table's rules may lie
GRAZE = 0.1  # by which a word may run over a rule beside it
TOUCH = 0.4  # rules that come this near have met
SHORTEST_LEVEL = 1.5  # longer than a tick box's side
FREE_STANDING = 2.0  # a shorter plumb line must meet a long level one
LONG = 3.0


class Rule(NamedTuple):
    at: float  # its y when level, its x when plumb
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start


class Rules:
    """Rules that run one way."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.all = sorted(rules)
        self._places = [rule.at for rule in self.all]

    def between(self, low: float, high: float) -> list[Rule]:
        return self.all[bisect_left(self._places, low) : bisect_right(self._places, high)]

    def part(self, low: float, high: float, where: float) -> bool:
        """Whether one lies between `low` and `high`, at this point along its length."""
        near = self.between(low, high)
        return bool(near) and any(rule.start <= where <= rule.end for rule in near)


class Ruling(NamedTuple):
    level: Rules
    plumb: Rules


def covered(rules: Iterable[Rule]) -> float:
    """The length that these rules cover between them."""
    total, reached = 0.0, float("-inf")
    for rule in sorted(rules, key=lambda rule: rule.start):
        total += max(0.0, rule.end - max(rule.start, reached))
        reached = max(reached, rule.end)
    return total


def meets(rule: Rule, end: float, others: Rules, em: float) -> bool:
    """Whether this end of a rule lies on a long rule that runs the other way."""
    touch = TOUCH * em
    return any(
        other.length > LONG * em and other.start - touch <= rule.at <= other.end + touch
        for other in others.between(end - touch, end + touch)
    )


def ruling_of(rules: Iterable[Box], box: Box, em: float) -> Ruling:
    """Of a page's rules, the parts that lie in a table's box."""
    left, top, right, bottom = box
    reach = REACH * em
    level, plumb = [], []
    for x0, y0, x1, y1 in rules:
        if x1 < left - reach or x0 > right + reach or y1 < top - reach or y0 > bottom + reach:
            continue
        if x1 - x0 > y1 - y0:
            level.append(Rule((y0 + y1) / 2, max(x0, left), min(x1, right)))
        else:
            plumb.append(Rule((x0 + x1) / 2, max(y0, top), min(y1, bottom)))
    across = Rules(rule for rule in level if rule.length > SHORTEST_LEVEL * em)
    down = Rules(
        rule
        for rule in plumb
        if rule.length > FREE_STANDING * em
        or (rule.length > REACH * em and any(meets(rule, end, across, em) for end in rule[1:]))
    )
    return Ruling(across, down)
