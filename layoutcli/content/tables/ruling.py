"""The rules of one table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.content.tables.tolerances import RULE_REACH, RULES_MEET, SHORTEST_RULE
from layoutcli.geometry import Box


@dataclass(frozen=True, slots=True)
class Rules:
    """Rules that run one way, in the order of their places."""

    at: Floats  # y of a horizontal one, x of a vertical one
    start: Floats
    end: Floats

    def __getitem__(self, chosen: Array) -> "Rules":
        return Rules(self.at[chosen], self.start[chosen], self.end[chosen])

    def between(self, lows: Floats, highs: Floats) -> Array:
        """For each stretch and each rule, whether the rule lies in the stretch."""
        return (lows[:, None] <= self.at) & (self.at <= highs[:, None])

    def reach(self, points: Floats) -> Array:
        """For each point along the rules and each rule, whether the rule is there."""
        return (self.start <= points[:, None]) & (points[:, None] <= self.end)

    def cross(self, lows: Floats, highs: Floats, points: Floats) -> Array:
        """For each stretch and each point, whether a rule in the stretch reaches the point."""
        between, reach = self.between(lows, highs), self.reach(points)
        return np.asarray(between.astype(np.float32).dot(reach.T.astype(np.float32)) > 0)

    def ends_meet(self, others: "Rules") -> Array:
        """For each rule, whether one of its ends lies on one of those that run the other way."""
        along = Rules(others.at, others.start - RULES_MEET, others.end + RULES_MEET).reach(self.at)
        first, last = (
            others.between(end - RULES_MEET, end + RULES_MEET) for end in (self.start, self.end)
        )
        return np.asarray((along & (first | last)).any(axis=1))


def _rules(at: Floats, start: Floats, end: Floats, length: float) -> Rules:
    return Rules(at, np.maximum(start, 0), np.minimum(end, length))[np.argsort(at)]


def table_rules(boxes: Sequence[Box] | Floats, width: float, height: float) -> tuple[Rules, Rules]:
    """The horizontal and the vertical rules, as far as they lie in a table at the origin."""
    x0, y0, x1, y1 = np.reshape(boxes, (-1, 4)).T
    near = (np.minimum(x1, y1) > -RULE_REACH) & (np.maximum(x0 - width, y0 - height) < RULE_REACH)
    wide, tall = near & (x1 - x0 > y1 - y0), near & (x1 - x0 <= y1 - y0)
    across = _rules((y0 + y1)[wide] / 2, x0[wide], x1[wide], width)
    down = _rules((x0 + x1)[tall] / 2, y0[tall], y1[tall], height)
    across = across[across.end - across.start > SHORTEST_RULE]
    length = down.end - down.start
    return across, down[(length > SHORTEST_RULE) | ((length > RULE_REACH) & down.ends_meet(across))]
