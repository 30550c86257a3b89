"""Pairs the regions of two results for the same page."""

from collections.abc import Sequence
from dataclasses import dataclass

from layoutcli.geometry import iou
from layoutcli.results.types import Region

Pair = tuple[Region, Region]


@dataclass(frozen=True)
class Matching:
    same: list[Pair]  # before, after
    relabelled: list[Pair]
    lost: list[Region]
    gained: list[Region]

    @property
    def total(self) -> int:
        """Regions on both sides together."""
        return 2 * len(self.same + self.relabelled) + len(self.lost + self.gained)


def f1(right: int, total: int) -> float:
    """`total` counts both sides. Two empty results agree."""
    return 2 * right / total if total else 1.0


def agreement(matchings: Sequence[Matching]) -> float:
    """F1 over all their pages, with labels."""
    return f1(sum(len(each.same) for each in matchings), sum(each.total for each in matchings))


def match_regions(
    before: Sequence[Region], after: Sequence[Region], min_iou: float = 0.5
) -> Matching:
    """Greedy: equal labels first, then the larger overlap."""
    candidates = sorted(
        (old.label != new.label, -overlap, i, j)
        for i, old in enumerate(before)
        for j, new in enumerate(after)
        if (overlap := iou(old.box, new.box)) >= min_iou or old.box == new.box
    )
    olds, news = dict(enumerate(before)), dict(enumerate(after))
    pairs = [(olds.pop(i), news.pop(j)) for *_, i, j in candidates if i in olds and j in news]
    pairs.sort(key=lambda pair: pair[0].order)
    return Matching(
        same=[(old, new) for old, new in pairs if old.label == new.label],
        relabelled=[(old, new) for old, new in pairs if old.label != new.label],
        lost=list(olds.values()),
        gained=list(news.values()),
    )


def drift(pair: Pair) -> float:
    """How far the edge that moved most has moved."""
    return max(abs(a - b) for a, b in zip(pair[0].box, pair[1].box, strict=True))
