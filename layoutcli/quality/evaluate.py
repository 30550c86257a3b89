"""Accuracy against a labelled set."""

import io
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import combinations
from typing import Any

from layoutcli.geometry import Box, area, iou, share_inside, union
from layoutcli.labels import CHECKBOXES, HOLDERS, WRAPPERS
from layoutcli.outputs.coco import boxes_alone
from layoutcli.quality.cells import pair_counts
from layoutcli.quality.changes import mapped
from layoutcli.quality.dataset import Dataset, TruePage
from layoutcli.results.codec import Record
from layoutcli.results.types import Page, Region

MIN_IOU = 0.5
INSIDE = 0.7  # share of a box that lies in another
SAME_BOX = 0.8  # ratio of areas
# Scored only by a set that has labelled some: most sets leave forms and checkboxes out.
OPTIONAL = WRAPPERS | CHECKBOXES


@dataclass(frozen=True)
class Counts:
    right: int
    found: int
    true: int

    @property
    def precision(self) -> float:
        return self.right / (self.found or 1)

    @property
    def recall(self) -> float:
        return self.right / (self.true or 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / (self.found + self.true or 1)


@dataclass(frozen=True)
class Evaluation:
    pages: int
    pages_failed: int  # their regions count as missed
    overall: Counts
    labels: dict[str, Counts]
    map: float | None  # None without pycocotools
    ap50: float | None
    cells: Counts | None = None  # pairs of neighbouring cells, when the set has cells


def _joined_runs(found: list[Region], truth: TruePage, dataset: Dataset) -> list[Region]:
    """Where the set has one box around a whole list, the items found in it count as one."""
    for true in (region for region in truth.regions if region.label in dataset.runs):
        alike = (region for region in found if region.label == true.label)
        items = [region for region in alike if share_inside(region.box, true.boxes[0]) >= INSIDE]
        if len(items) > 1 and all(iou(a.box, b.box) <= 0.3 for a, b in combinations(items, 2)):
            whole = union(item.box for item in items)
            if sum(area(item.box) for item in items) >= area(whole) / 4:
                found = [region for region in found if region not in items]
                found.append(replace(items[0], box=whole))
    return found


def _held(regions: Sequence[Region], raw: bool) -> set[int]:
    """The ids of what lies inside a table or a picture. Raw regions name no parents."""
    holders = {r.id: r.box for r in regions if r.label in HOLDERS}
    if not raw:
        return {region.id for region in regions if region.parent in holders}
    return {
        region.id
        for region in regions
        for box in holders.values()
        if share_inside(region.box, box) > INSIDE
        and area(region.box) < SAME_BOX * area(box)  # else it is that box again, and wrong
    }


def comparable(
    page: Page | None, truth: TruePage, dataset: Dataset, ignored: frozenset[str], raw: bool = False
) -> list[Region]:
    """The page's regions in the set's labels and unit, less what the set does not label."""
    if page is None or page.error:
        return []
    across, down = truth.size[0] / page.width, truth.size[1] / page.height
    if truth.size == (math.ceil(page.width), math.ceil(page.height)):
        across = down = 1  # the page's own unit: COCO has only whole sizes
    held = set() if dataset.nests else _held(page.regions, raw)
    found = []
    for region in mapped(page, scale=(across, down)).regions:
        label = dataset.merges.get(region.label, region.label)
        if label not in ignored and region.id not in held:
            found.append(replace(region, label=label))
    return _joined_runs(found, truth, dataset)


def _tally(found: list[Region], truth: TruePage, right: Counter[str], extra: Counter[str]) -> None:
    free = [region for region in truth.regions if not region.crowd]
    crowds = [region.boxes[0] for region in truth.regions if region.crowd]
    for region in sorted(found, key=lambda region: -(region.score or 0)):
        alike = (true for true in free if true.label == region.label)
        fits = {true: max(iou(region.box, box) for box in true.boxes) for true in alike}
        if max(fits.values(), default=0) >= MIN_IOU:
            free.remove(max(fits, key=fits.__getitem__))
            right[region.label] += 1
        elif all(share_inside(region.box, crowd) < MIN_IOU for crowd in crowds):
            extra[region.label] += 1


def _cell_counts(pages: Sequence[tuple[TruePage, list[Region]]]) -> Counts:
    """A table that the set boxes without giving its cells is left out."""
    total: Counter[str] = Counter()
    for truth, found in pages:
        bare = [t.boxes[0] for t in truth.regions if t.label == "table" and not t.cells]
        scored = [r for r in found if all(share_inside(r.box, box) < MIN_IOU for box in bare)]
        total += pair_counts(
            [r.cells or () for r in scored], [t.cells or () for t in truth.regions]
        )
    return Counts(total["right"], total["found"], total["true"])


def _average_precision(pages: Sequence[tuple[TruePage, list[Region]]]) -> tuple[float, float]:
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    names = sorted({region.label for truth, _ in pages for region in truth.regions})

    def indexed(by_page: Iterable[list[tuple[str, Box, Record]]]) -> Any:
        data: Any = COCO()
        data.dataset = boxes_alone(list(by_page), names)
        data.createIndex()
        return data

    true = ([(t.label, t.boxes[0], {"iscrowd": int(t.crowd)}) for t in p.regions] for p, _ in pages)
    found = ([(r.label, r.box, {"score": r.score or 0.0}) for r in regions] for _, regions in pages)
    with redirect_stdout(io.StringIO()):  # it narrates
        evaluator = COCOeval(indexed(true), indexed(found), "bbox")
        evaluator.evaluate()
        evaluator.accumulate()
        evaluator.summarize()
    return float(evaluator.stats[0]), float(evaluator.stats[1])


def evaluate(
    dataset: Dataset,
    result_for: Callable[[TruePage], Page | None],
    with_map: bool = True,
    raw: bool = False,
) -> Evaluation:
    """`raw` says that the results were made without refinement."""
    true = Counter(
        region.label for page in dataset.pages for region in page.regions if not region.crowd
    )
    ignored = frozenset(label for label in OPTIONAL if not true[label])
    right: Counter[str] = Counter()
    extra: Counter[str] = Counter()
    pages, failed = [], 0
    for truth in dataset.pages:
        page = result_for(truth)
        failed += page is None or page.error is not None
        pages.append((truth, comparable(page, truth, dataset, ignored, raw)))
        _tally(pages[-1][1], truth, right, extra)
    labels = {
        name: Counts(right[name], right[name] + extra[name], true[name])
        for name in sorted(true + extra)
    }
    overall = Counts(right.total(), right.total() + extra.total(), true.total())
    has_map = with_map and true and find_spec("pycocotools")
    mean_ap, ap50 = _average_precision(pages) if has_map else (None, None)
    cells = _cell_counts(pages) if dataset.has_cells else None
    return Evaluation(len(pages), failed, overall, labels, mean_ap, ap50, cells)
