"""Arithmetic on boxes `(left, top, right, bottom)`.

A box is a plain tuple, and refinement compares very many: hence the unpacking, and comparisons
where `min` and `max` would take three times as long.
"""

from collections.abc import Iterable

Box = tuple[float, float, float, float]
Size = tuple[int, int]  # width, height


class Placed:
    """Names the edges of anything that has a box."""

    __slots__ = ()
    box: Box

    @property
    def left(self) -> float:
        return self.box[0]

    @property
    def top(self) -> float:
        return self.box[1]

    @property
    def right(self) -> float:
        return self.box[2]

    @property
    def bottom(self) -> float:
        return self.box[3]

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]


def top_then_left(item: Placed) -> tuple[float, float]:
    """A key to sort by."""
    left, top, _, _ = item.box
    return top, left


def area(box: Box) -> float:
    left, top, right, bottom = box
    return (right - left) * (bottom - top) if right > left and bottom > top else 0.0


def intersection(a: Box, b: Box) -> Box:
    left, top, right, bottom = a
    x0, y0, x1, y1 = b
    return (
        x0 if x0 > left else left,
        y0 if y0 > top else top,
        x1 if x1 < right else right,
        y1 if y1 < bottom else bottom,
    )


def shared_area(a: Box, b: Box) -> float:
    left, top, right, bottom = a
    x0, y0, x1, y1 = b
    if y0 >= bottom or top >= y1 or x0 >= right or left >= x1:
        return 0.0
    return area(intersection(a, b))


def iou(a: Box, b: Box) -> float:
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared) if shared else 0.0


def share_inside(inner: Box, outer: Box) -> float:
    """The share of `inner`'s area that lies in `outer`."""
    shared = shared_area(inner, outer)
    return shared / area(inner) if shared else 0.0


def share_of_smaller(a: Box, b: Box) -> float:
    """The share of the smaller one's area that lies in the other."""
    shared = shared_area(a, b)
    return shared / min(area(a), area(b)) if shared else 0.0


def union(boxes: Iterable[Box]) -> Box:
    (left, top, right, bottom), *others = boxes
    for x0, y0, x1, y1 in others:
        if x0 < left:
            left = x0
        if y0 < top:
            top = y0
        if x1 > right:
            right = x1
        if y1 > bottom:
            bottom = y1
    return left, top, right, bottom


def grown(box: Box, margin: float) -> Box:
    left, top, right, bottom = box
    return left - margin, top - margin, right + margin, bottom + margin


def x_overlap(a: Box, b: Box) -> float:
    """Shared width; negative, the horizontal gap."""
    left, _, right, _ = a
    x0, _, x1, _ = b
    return (x1 if x1 < right else right) - (x0 if x0 > left else left)


def y_overlap(a: Box, b: Box) -> float:
    """Shared height; negative, the vertical gap."""
    _, top, _, bottom = a
    _, y0, _, y1 = b
    return (y1 if y1 < bottom else bottom) - (y0 if y0 > top else top)


def gap(a: Box, b: Box) -> float:
    """The larger of the horizontal and the vertical gap; negative when the boxes overlap."""
    across, down = x_overlap(a, b), y_overlap(a, b)
    return -down if down < across else -across
