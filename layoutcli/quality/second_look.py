"""Tells a change of the page from a change of the model's mind.

A network's doubtful answers flip when a page moves by a fraction of a pixel. So a page that seems
to differ is moved back to where it was saved, then slightly about that place, and the model runs
on each. Only what differs every time is a difference. No score is judged, so this serves any model.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain, cycle
from math import dist
from statistics import fmean, median

from layoutcli.labels import CONTAINERS
from layoutcli.quality.changes import (
    ROUNDING,
    Change,
    Offset,
    Tolerance,
    changes_between,
    edge_steps,
    in_page_units,
    mapped,
    pairs_in_place,
)
from layoutcli.quality.matching import Pair, drift
from layoutcli.results.types import Page

# Detects these pages again, each with its content moved back by its offset. Offsets run along the
# axes of the result's boxes, in the page's unit. A page that cannot be done is left out.
SecondLook = Callable[[Mapping[int, Offset]], Mapping[int, Page]]

# Around the saved place. They round to the eight neighbours of an image's pixel, and on a PDF
# they meet the pixel grid at different fractions.
NUDGES = (
    (0.6, 0.3), (-0.2, -0.7), (-0.8, 0.6), (1.1, -1.2),
    (0.4, 0.9), (-1.3, -0.3), (0.8, 1.3), (-0.6, -0.9),
)  # fmt: skip
MOST_WAYS = 3
CONVOY = 5  # so many regions carried off prove a change, with no further look


@dataclass(frozen=True)
class Dispute:
    """A page that seems to differ. The boxes are in the page's unit."""

    old: Page
    new: Page
    changes: list[Change]


def _commonest(steps: list[float]) -> float:
    """Boxes fitted to words move exactly as the page did; others only roughly."""
    steps = sorted(steps)
    groups = (
        steps[bisect_left(steps, step - ROUNDING) : bisect_right(steps, step + ROUNDING)]
        for step in steps
    )
    largest = max(groups, key=len, default=[0.0])
    return fmean(largest) if 4 * len(largest) > len(steps) else median(steps)


def _displacements(stayed: list[Pair]) -> list[Offset]:
    """How far the content went as a whole, then how far any parts went that took their own way."""
    textual = [pair for pair in stayed if pair[0].label not in CONTAINERS]
    steps = [edge_steps(pair) for pair in textual or stayed]
    flat = list(chain.from_iterable(steps))
    found = [(_commonest(flat[0::2]), _commonest(flat[1::2]))]
    rigid = Counter(
        (round(left, 2), round(top, 2))
        for left, top, right, bottom in steps
        if dist((left, top), (right, bottom)) < 2 * ROUNDING
    )
    for way, _ in rigid.most_common():
        if all(dist(way, known) > 3 * ROUNDING for known in found):
            found.append(way)
    return found[:MOST_WAYS]


def _offsets(dispute: Dispute, tolerance: Tolerance) -> list[Offset]:
    if sum(change.kind == "carried" for change in dispute.changes) >= CONVOY:
        return []
    ways = _displacements(pairs_in_place(dispute.old.regions, dispute.new.regions, tolerance))
    about = [(x + across, y + down) for (x, y), (across, down) in zip(cycle(ways), NUDGES)]
    digits = 0 if dispute.new.unit == "px" else 3
    offsets = dict.fromkeys((round(x, digits), round(y, digits)) for x, y in (*ways, *about))
    return [offset for offset in offsets if any(offset)]  # unmoved, it was the first look


def _is_renaming(change: Change, tolerance: Tolerance) -> bool:
    """Words that fill the same box as before, and have only been given another label."""
    if change.kind != "relabelled":
        return False
    old, new = change.regions
    is_text = not {old.label, new.label} & CONTAINERS
    return is_text and old.text == new.text and drift((old, new)) <= tolerance.shift + ROUNDING


def _without_renamings(dispute: Dispute, tolerance: Tolerance) -> list[Change]:
    """The changes, less those of text that only has another label, if any region has moved.

    A shift can flip a label, and no look can move back parts that went different ways. Where
    nothing has moved, the model had no cause to change its answer.
    """
    stayed = pairs_in_place(dispute.old.regions, dispute.new.regions, tolerance)
    if all(drift(pair) <= ROUNDING for pair in stayed):
        return dispute.changes
    return [change for change in dispute.changes if not _is_renaming(change, tolerance)]


def _confirmed(changes: list[Change], again: list[Change], tolerance: Tolerance) -> list[Change]:
    if tolerance.loose:  # without places, nothing ties one look's change to another's
        return min(changes, again, key=len)
    return [change for change in changes if any(change.touches(other) for other in again)]


def standing_changes(
    disputes: Mapping[int, Dispute], look: SecondLook, coords: str, tolerance: Tolerance
) -> dict[int, list[Change]]:
    """By page, the changes that every further look confirms."""
    standing = {
        number: _without_renamings(dispute, tolerance) for number, dispute in disputes.items()
    }
    untried = {number: _offsets(dispute, tolerance) for number, dispute in disputes.items()}
    while offsets := {n: left.pop(0) for n, left in untried.items() if left and standing[n]}:
        for number, page in look(offsets).items():
            page = in_page_units(page, coords)
            # Back to where the content really is, so that a look excuses no true move.
            # A PDF's own coordinates went along with the content.
            page = page if coords == "pdf" else mapped(page, offset=offsets[number])
            again = changes_between(disputes[number].old, page, tolerance)
            standing[number] = _confirmed(standing[number], again, tolerance)
    return standing
