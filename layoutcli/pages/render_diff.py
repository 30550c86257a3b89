"""Draws a part of the page with some objects and without them, to see where they show."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import cv2
import numpy as np
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.pages.ink import any_in, running_total
from layoutcli.pages.objects import PageObjects
from layoutcli.pages.pdfium_calls import unchecked
from layoutcli.pages.render import render

SIDE = 1000  # pixels along the page, whatever the raster that the model gets
LEGIBLE = 6  # pixels across a line of text: a page that is too long for that is drawn larger
SNAPPED = 2  # pixels: a thinner glyph may be drawn a pixel beside its box
NOTICEABLE = 3  # levels by which a pixel changes
RIM = 0.25  # of a box's thickness: left out of the test, as neighbours reach into it
ELONGATED = 2.5
BLUR = 4  # pixels by which an object may draw beyond its box
HAIR = 0.01  # page units: gives a box of no height an area
QUICK_PAIRS = 50_000  # of boxes: comparing more takes longer than drawing them
# Bounds on the work for one page.
MOST_PIXELS = 8e6
MOST_PAIRS = 2_000_000
MOST_DRAWINGS = 4

set_active = unchecked(raw.FPDFPageObj_SetIsActive)


def thickness_of(boxes: Floats) -> Floats:
    left, top, right, bottom = boxes.T
    return np.asarray(np.minimum(right - left, bottom - top))


def shares_covered(boxes: Floats, others: Floats) -> Floats:
    """How much of each box the others cover, added up."""
    left, top, right, bottom = (boxes + np.array([-HAIR, -HAIR, HAIR, HAIR])).T[:, :, None]
    x0, y0, x1, y1 = others[: MOST_PAIRS // len(boxes)].T
    across = np.maximum(np.minimum(right, x1) - np.maximum(left, x0), 0)
    down = np.maximum(np.minimum(bottom, y1) - np.maximum(top, y0), 0)
    return np.asarray((across * down / ((right - left) * (bottom - top))).sum(axis=1))


def cores(boxes: Floats) -> Floats:
    """The middle band of each line or word, and all of a single letter, which may be hollow."""
    low, high = boxes[:, :2], boxes[:, 2:]
    sides = high - low
    rim = RIM * sides * (ELONGATED * sides < sides[:, ::-1])
    return np.concatenate([low + rim, high - rim], axis=1)


class _View:
    """The part of a page that holds some of its objects."""

    def __init__(self, objects: PageObjects, rows: Array) -> None:
        frame, boxes = objects.frame, objects.frame.clipped(objects.boxes[rows])
        extent = np.prod(boxes[:, 2:].max(axis=0) - boxes[:, :2].min(axis=0) + 1)
        legible = LEGIBLE / max(LEGIBLE, thickness_of(boxes).mean())
        self.scale = max(SIDE / max(frame.size), min(legible, np.sqrt(MOST_PIXELS / extent)))
        self._page, self._frame = objects.page, replace(frame, raster=frame.scaled(self.scale))
        places = self._frame.to_raster(boxes)
        self._corner = np.floor(places[:, :2].min(axis=0)).clip(0, np.array(self._frame.raster) - 1)
        end = np.ceil(places[:, 2:].max(axis=0)).clip(self._corner + 1, self._frame.raster)
        self.width, self.height = (int(side) for side in end - self._corner)

    def drawn(self) -> Pixels:
        left, top = (int(edge) for edge in self._corner)
        window = left, top, left + self.width, top + self.height
        return render(self._page, self._frame.raster, window)

    def places(self, boxes: Floats) -> Array:
        """Boxes on the page, as whole pixels of the view: at least one, if they lie in it."""
        places = self._frame.to_raster(boxes) - np.tile(self._corner, 2)
        low = places[:, :2].round()
        whole = np.hstack([low, np.maximum(places[:, 2:].round(), low + 1)])
        return np.asarray(whole.clip(0, (self.width, self.height) * 2).astype(int))


@dataclass(frozen=True)
class RenderDiff:
    """The pixels that change when the objects in these rows are left out."""

    rows: Array
    view: _View
    changed: Array  # as a running total

    def shows(self, boxes: Floats) -> Array:
        """For each box on the page, whether the objects change anything in it."""
        margins = (boxes[:, 2:] - boxes[:, :2] < SNAPPED / self.view.scale) / self.view.scale
        return any_in(self.changed, self.view.places(boxes + np.hstack([-margins, margins])))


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


def _diff(objects: PageObjects, rows: Array, view: _View, whole: Pixels) -> RenderDiff:
    with _left_out(objects, rows):
        return RenderDiff(rows, view, running_total(cv2.absdiff(whole, view.drawn()), NOTICEABLE))


def _untouched(objects: PageObjects, rows: Array, view: _View) -> Array:
    """The objects that touch none of these. Drawing them would take most of the time."""
    if len(rows) == 1 or len(rows) * len(objects.boxes) > QUICK_PAIRS:
        return rows[:0]  # the view holds little else, or the search would take longer
    blur = BLUR / view.scale
    surroundings = objects.boxes[rows] + (-blur, -blur, blur, blur)
    return np.flatnonzero(shares_covered(objects.boxes, surroundings) == 0)


def _apart(objects: PageObjects, rows: Array, view: _View) -> list[Array]:
    """In groups whose members do not overlap."""
    if len(rows) == 1:
        return [rows]
    taken = np.zeros((MOST_DRAWINGS, view.height, view.width), bool)
    groups = []
    for left, top, right, bottom in view.places(cores(objects.boxes[rows])).tolist():
        place = taken[:, top:bottom, left + 1 : right - 1]  # letters may touch
        groups.append(group := place.any(axis=(1, 2)).argmin())
        place[group] = True
    return [rows[np.equal(groups, group)] for group in set(groups)]


def render_diffs(objects: PageObjects, rows: Array) -> list[RenderDiff]:
    """Each of these objects is in one. Those that lie apart are left out together."""
    if not len(rows):
        return []
    view = _View(objects, rows)
    with _left_out(objects, _untouched(objects, rows, view)):
        whole = view.drawn()
        return [_diff(objects, group, view, whole) for group in _apart(objects, rows, view)]


def is_drawn(objects: PageObjects, row: int) -> bool:
    """Whether this object changes any pixel of the page."""
    rows = np.array([row])
    view = _View(objects, rows)
    return bool(_diff(objects, rows, view, view.drawn()).changed[-1, -1])
