"""How one page's regions differ from those saved for it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise
from math import hypot

from layoutcli.errors import UsageError
from layoutcli.geometry import Box, iou
from layoutcli.labels import HOLDERS
from layoutcli.options import Options
from layoutcli.quality.contents import content_change
from layoutcli.quality.matching import Matching, Pair, drift, match_regions
from layoutcli.results.types import Page, Region

RECOGNISABLE = 0.3  # IoU above which a region has moved, and below which it is another one
ROUNDING = 0.011  # saved boxes have two decimals
ALIKE = 1.0  # two sizes, or two displacements, that differ by less are the same to a reader
SAME_KIND = {"title": "section_header"}  # for --loose: its words decide which a heading is
Offset = tuple[float, float]


@dataclass(frozen=True)
class Tolerance:
    """A region has stayed if it meets either bound: IoU alone is harsh on a page number."""

    iou: float = 0.9
    shift: float = 2.0  # of any edge, in the page's unit
    loose: bool = False  # only the kinds and the order of regions count
    labels: Sequence[str] | None = None  # only regions with these labels count
    text: bool = False  # the words of each region count too

    def __post_init__(self) -> None:
        if not (0 <= self.iou <= 1 and self.shift >= 0):
            raise UsageError("--iou must lie between 0 and 1, and --shift cannot be negative")
        object.__setattr__(self, "labels", Options(labels=self.labels).labels)

    def allows(self, pair: Pair) -> bool:
        overlap = iou(pair[0].box, pair[1].box)
        return drift(pair) <= self.shift + ROUNDING or (overlap > 0 and overlap >= self.iou)


@dataclass(frozen=True)
class Change:
    """`carried` is a move that keeps the region's size. `reordered` holds two saved regions."""

    kind: str  # carried, moved, relabelled, vanished, appeared, reordered or changed
    regions: tuple[Region, ...]  # before, then after
    detail: str = ""  # what has changed inside the region

    def touches(self, other: "Change") -> bool:
        return any(
            mine.box == theirs.box or iou(mine.box, theirs.box) > 0
            for mine in self.regions
            for theirs in other.regions
        )


def mapped(page: Page, scale: Offset = (1, 1), offset: Offset = (0, 0)) -> Page:
    """With every box scaled, then displaced."""

    def box_of(region: Region) -> Box:
        left, top, right, bottom = (
            edge * factor + step
            for edge, factor, step in zip(region.box, scale * 2, offset * 2, strict=True)
        )
        return left, top, right, bottom

    return replace(page, regions=tuple(replace(r, box=box_of(r)) for r in page.regions))


def in_page_units(page: Page, coords: str) -> Page:
    return mapped(page, scale=(page.width, page.height)) if coords == "normalized" else page


def edge_steps(pair: Pair) -> list[float]:
    """How far the left, top, right and bottom edges went."""
    return [after - before for before, after in zip(pair[0].box, pair[1].box, strict=True)]


def _displacement(pair: Pair) -> Offset:
    left, top, right, bottom = edge_steps(pair)
    return (left + right) / 2, (top + bottom) / 2


def _is_carried(pair: Pair) -> bool:
    left, top, right, bottom = edge_steps(pair)
    return pair[0].label == pair[1].label and max(abs(right - left), abs(bottom - top)) < ALIKE


def _each_once(candidates: Sequence[Pair]) -> list[Pair]:
    """The earlier candidate wins."""
    olds, news, pairs = set(), set(), []
    for old, new in candidates:
        if id(old) not in olds and id(new) not in news:
            olds.add(id(old))
            news.add(id(new))
            pairs.append((old, new))
    return pairs


def _unpaired(regions: Sequence[Region], pairs: Sequence[Pair], side: int) -> list[Region]:
    paired = {id(pair[side]) for pair in pairs}
    return [region for region in regions if id(region) not in paired]


def pairs_in_place(
    olds: Sequence[Region], news: Sequence[Region], tolerance: Tolerance
) -> list[Pair]:
    candidates = [(old, new) for old in olds for new in news if tolerance.allows((old, new))]
    return _each_once(sorted(candidates, key=lambda p: (p[0].label != p[1].label, drift(p))))


def _carried_pairs(olds: Sequence[Region], news: Sequence[Region]) -> list[Pair]:
    """Of several regions of one size, each takes the partner that lies where the crowd went."""
    candidates = [(old, new) for old in olds for new in news if _is_carried((old, new))]

    def way(pair: Pair) -> tuple[int, ...]:
        return tuple(round(step / ALIKE) for step in _displacement(pair))

    crowd = Counter(map(way, candidates))
    return _each_once(sorted(candidates, key=lambda pair: (-crowd[way(pair)], drift(pair))))


def _unmatched(matching: Matching) -> Iterator[Change]:
    yield from (Change("vanished", (region,)) for region in matching.lost)
    yield from (Change("appeared", (region,)) for region in matching.gained)


def _changes_inside(pairs: Iterable[Pair], tolerance: Tolerance) -> Iterator[Change]:
    for old, new in pairs:
        if detail := content_change(old, new, tolerance.loose, tolerance.text):
            yield Change("changed", (old, new), detail)


def _changes_of_place(olds: list[Region], news: list[Region], tolerance: Tolerance) -> list[Change]:
    stayed = pairs_in_place(olds, news, tolerance)
    olds, news = _unpaired(olds, stayed, 0), _unpaired(news, stayed, 1)
    carried = _carried_pairs(olds, news)
    rest = match_regions(_unpaired(olds, carried, 0), _unpaired(news, carried, 1), RECOGNISABLE)
    relabelled = [(old, new) for old, new in stayed if old.label != new.label] + rest.relabelled
    kept = sorted([*stayed, *carried, *rest.same], key=lambda pair: pair[0].order)
    return [
        *_unmatched(rest),
        *(Change("relabelled", pair) for pair in relabelled),
        *(Change("moved", pair) for pair in rest.same),
        *(Change("carried", pair) for pair in sorted(carried, key=lambda pair: pair[0].order)),
        *_changes_inside(kept, tolerance),
        *(
            Change("reordered", (first, second))
            for (first, now_first), (second, now_second) in pairwise(kept)
            if now_second.order < now_first.order
        ),
    ]


def _changes_of_kind(
    olds: list[Region], news: list[Region], tolerance: Tolerance
) -> Iterator[Change]:
    before, after = ([SAME_KIND.get(r.label, r.label) for r in side] for side in (olds, news))
    steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for step, old_start, old_end, new_start, new_end in steps:
        if step == "equal":
            pairs = zip(olds[old_start:old_end], news[new_start:new_end], strict=True)
            yield from _changes_inside(pairs, tolerance)
            continue
        rest = match_regions(olds[old_start:old_end], news[new_start:new_end], RECOGNISABLE)
        yield from _unmatched(rest)
        yield from (Change("relabelled", pair) for pair in rest.relabelled)


def _counted(page: Page, tolerance: Tolerance) -> list[Region]:
    """What lies inside a table or a picture is data, which --loose lets vary."""
    holders = {region.id for region in page.regions if tolerance.loose and region.label in HOLDERS}
    return [
        region
        for region in sorted(page.regions, key=lambda region: region.order)
        if region.parent not in holders
        and (tolerance.labels is None or region.label in tolerance.labels)
    ]


def changes_between(old: Page, new: Page, tolerance: Tolerance) -> list[Change]:
    """The boxes of both are in the page's unit."""
    olds, news = _counted(old, tolerance), _counted(new, tolerance)
    if tolerance.loose:
        return list(_changes_of_kind(olds, news, tolerance))
    return _changes_of_place(olds, news, tolerance)


def _numbers(values: Sequence[float]) -> str:
    return str([round(value, 2) + 0.0 for value in values])  # no -0.0


def _at(region: Region) -> str:
    return f"{region.label} at {_numbers(region.box)}"


def _sentence(change: Change) -> str:
    first, last = change.regions[0], change.regions[-1]
    match change.kind:
        case "moved" | "carried":
            return (
                f"moved: {_at(first)} to {_numbers(last.box)} (IoU {iou(first.box, last.box):.2f})"
            )
        case "relabelled":
            return f"relabelled: {_at(first)} is now {last.label}"
        case "changed":
            return f"changed: {_at(first)} {change.detail}"
        case "reordered":
            return f"reordered: {_at(last)} is now read before {_at(first)}"
    return f"{change.kind}: {_at(first)}"


def sentences(changes: Sequence[Change]) -> Iterator[str]:
    """One for each change, except that regions which went the same way share one."""
    convoys: dict[Offset, list[Change]] = {}
    for change in changes:
        if change.kind != "carried":
            yield _sentence(change)
            continue
        across, down = own = _displacement((change.regions[0], change.regions[1]))
        way = next((w for w in convoys if hypot(w[0] - across, w[1] - down) < ALIKE), own)
        convoys.setdefault(way, []).append(change)
    for way, (first, *others) in convoys.items():
        if others:
            yield f"moved: {_at(first.regions[0])} and {len(others)} more, all by {_numbers(way)}"
        else:
            yield _sentence(first)
