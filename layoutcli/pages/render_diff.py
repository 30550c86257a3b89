"""Draws a part of the page with some text and without it, to see whether that text shows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import cv2
import numpy as np
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.pages.objects import PageObjects
from layoutcli.pages.pdfium_calls import unchecked
from layoutcli.pages.render import LENS_SIDE, Lens

NOTICEABLE = 3  # levels by which a pixel changes
RIM = 0.25  # of a box's thickness: left out of the test, as neighbours reach into it
ELONGATED = 2.5
BLUR = 4  # pixels by which an object may draw beyond its box
HAIR = 0.01  # page units: gives a box of no height an area
QUICK_PAIRS = 50_000  # of boxes: comparing more takes longer than drawing them
# Bounds on the work for one page.
MOST_PAIRS = 2_000_000
MOST_TRIALS = 4

set_active = unchecked(raw.FPDFPageObj_SetIsActive)


def shares_covered(boxes: Floats, others: Floats) -> Floats:
    """How much of each box the others cover, added up."""
    left, top, right, bottom = (boxes + np.array([-HAIR, -HAIR, HAIR, HAIR])).T[:, :, None]
    x0, y0, x1, y1 = others[: MOST_PAIRS // len(boxes)].T
    across = np.maximum(np.minimum(right, x1) - np.maximum(left, x0), 0)
    down = np.maximum(np.minimum(bottom, y1) - np.maximum(top, y0), 0)
    return np.asarray((across * down / ((right - left) * (bottom - top))).sum(axis=1))


def _cores(boxes: Floats) -> Floats:
    """The middle band of each line or word, and all of a single letter, which may be hollow."""
    low, high = boxes[:, :2], boxes[:, 2:]
    sides = high - low
    rim = RIM * sides * (ELONGATED * sides < sides[:, ::-1])
    return np.concatenate([low + rim, high - rim], axis=1)


def _differ(before: Pixels, after: Pixels) -> bool:
    return before.size > 0 and cv2.norm(before, after, cv2.NORM_INF) > NOTICEABLE


@dataclass(frozen=True)
class TextTrial:
    """A part of the page, before and after some text objects are left out."""

    rows: Array
    lens: Lens
    before: Pixels
    after: Pixels

    def shows(self, boxes: Floats) -> Array:
        """For each box, whether the text changes anything in it."""
        places = self.lens.places(_cores(boxes)).tolist()
        parts = (np.s_[top:bottom, left:right] for left, top, right, bottom in places)
        return np.array([_differ(self.before[part], self.after[part]) for part in parts], bool)


@contextmanager
def _left_out(objects: PageObjects, rows: Array) -> Iterator[None]:
    handles = objects.handles_at(rows)
    for handle in handles:
        set_active(handle, False)
    try:
        yield
    finally:
        for handle in handles:
            set_active(handle, True)


def _without(objects: PageObjects, rows: Array, lens: Lens) -> Pixels:
    with _left_out(objects, rows):
        return lens.look()


def _bystanders(objects: PageObjects, rows: Array) -> Array:
    """The objects that touch none of these. Drawing them would take most of a trial's time."""
    if len(rows) == 1 or len(rows) * len(objects.boxes) > QUICK_PAIRS:
        return rows[:0]  # the lens holds little else, or the search would take longer
    blur = BLUR * max(objects.frame.size) / LENS_SIDE
    surroundings = objects.boxes[rows] + (-blur, -blur, blur, blur)
    return np.flatnonzero(shares_covered(objects.boxes, surroundings) == 0)


def is_drawn(objects: PageObjects, rows: Array) -> bool:
    """A quick look at the middle one."""
    one = rows[len(rows) // 2, None]
    lens = Lens(objects.page, objects.frame, objects.boxes[one])
    return _differ(lens.look(), _without(objects, one, lens))


def _apart(objects: PageObjects, rows: Array, lens: Lens) -> list[Array]:
    """In groups whose members do not overlap."""
    if len(rows) == 1:
        return [rows]
    taken = np.zeros((MOST_TRIALS, lens.height, lens.width), bool)
    turns = []
    for left, top, right, bottom in lens.places(_cores(objects.boxes[rows])).tolist():
        place = taken[:, top:bottom, left + 1 : right - 1]  # letters may touch
        turns.append(turn := place.any(axis=(1, 2)).argmin())
        place[turn] = True
    return [rows[np.equal(turns, turn)] for turn in set(turns)]


def trials_of(objects: PageObjects, rows: Array) -> list[TextTrial]:
    """Objects that lie apart are tried together."""
    if not len(rows):
        return []
    lens = Lens(objects.page, objects.frame, objects.boxes[rows])
    with _left_out(objects, _bystanders(objects, rows)):
        before = lens.look()
        return [
            TextTrial(group, lens, before, _without(objects, group, lens))
            for group in _apart(objects, rows, lens)
        ]
