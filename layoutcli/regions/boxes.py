"""Arithmetic on many boxes at once. Each is a row of left, top, right and bottom."""

from typing import NamedTuple

import numpy as np

from layoutcli.arrays import Array, Floats

NOBODY = -1  # in place of a row's number
HAIR = 1e-3  # page units: gives an area to a box that has none
LEVEL = 0.3  # share of the lower box's height that two on one row have in common
MOST_PAIRS = 10**6  # where there would be more, a sample of the boxes is compared
WINDOW = 48  # a box's neighbours are sought among so many before and after it, from the top


def areas(boxes: Floats) -> Floats:
    left, top, right, bottom = boxes.T
    return np.asarray(np.maximum((right - left) * (bottom - top), HAIR))


def overlaps(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """[a, b]: the width and the height that each pair shares; negative, the gap between them."""
    (left, top, right, bottom), (x0, y0, x1, y1) = a.T[:, :, None], b.T.copy()
    across = np.minimum(right, x1) - np.maximum(left, x0)
    return across, np.minimum(bottom, y1) - np.maximum(top, y0)


def gaps(a: Floats, b: Floats) -> Floats:
    """[a, b]: the larger of the horizontal and the vertical gap."""
    return np.asarray(-np.minimum(*overlaps(a, b)))


def shared_areas(a: Floats, b: Floats) -> Floats:
    across, down = overlaps(a, b)
    return np.asarray(np.maximum(across, 0) * np.maximum(down, 0))


def coverage(outer: Floats, inner: Floats) -> Floats:
    """[outer, inner]: the share of each inner box that lies in each outer one."""
    inner = inner + np.array([-HAIR, -HAIR, HAIR, HAIR]) * 100
    return shared_areas(outer, inner) / areas(inner)


def ious(a: Floats, b: Floats) -> Floats:
    shared = shared_areas(a, b)
    return np.asarray(shared / (areas(a)[:, None] + areas(b) - shared))


def extents(boxes: Floats, groups: Array, count: int) -> Floats:
    """The box around each of `count` groups, given each box's group. None may be empty."""
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(low, groups, boxes[:, :2])
    np.maximum.at(high, groups, boxes[:, 2:])
    return np.hstack([low, high])


def least(values: Floats, among: Array, default: float | Floats) -> Floats:
    """In each row, the least of the values that are `among` those wanted."""
    return np.asarray(np.minimum(np.where(among, values, np.inf).min(1, initial=np.inf), default))


def most(values: Array) -> Floats:
    """In each row, the largest value or 0."""
    return np.asarray(values.max(axis=1, initial=0))


class Neighbours(NamedTuple):
    """For each box, the number of the nearest one on each side, or NOBODY."""

    left: Array
    above: Array
    right: Array
    below: Array


def neighbours(boxes: Floats, slack: Floats) -> Neighbours:
    """A box is above or below another if they are no further apart sideways than its `slack`."""
    count = len(boxes)
    if not count:
        return Neighbours(*np.empty((4, 0), int))
    others = np.arange(count)[None, :]
    if count > 2 * WINDOW:
        order = np.argsort(boxes[:, 1], kind="stable")
        places = order.argsort()[:, None] + np.arange(-WINDOW, WINDOW + 1)
        others = order.take(places, mode="clip")
    edges = boxes.T.astype(np.float32, order="C")
    (left, top, right, bottom), (x0, y0, x1, y1) = edges[:, :, None], edges.take(others, axis=1)
    down = np.minimum(bottom, y1) - np.maximum(top, y0)
    is_level = down > LEVEL * np.minimum(bottom - top, y1 - y0)
    in_column = ~is_level & (np.minimum(right, x1) - np.maximum(left, x0) > -slack[:, None])
    # Of several on one row, the one that begins at the same place is the nearest.
    vertical = np.abs(x0 - left) / 100 - down
    rows, others = np.arange(count), np.broadcast_to(others, down.shape)

    def nearest(distance: Floats, able: Array) -> Array:
        best = np.where(able, distance, np.inf).argmin(axis=1)
        return np.where(able[rows, best], others[rows, best], NOBODY)

    return Neighbours(
        left=nearest(-x1, is_level & (x0 < left)),
        above=nearest(vertical, in_column & (y0 < top)),
        right=nearest(x0, is_level & (x0 > left)),
        below=nearest(vertical, in_column & (y0 > top)),
    )
