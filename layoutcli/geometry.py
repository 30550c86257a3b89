"""Arithmetic on boxes `(x0, y0, x1, y1)`."""

from collections.abc import Iterable

Box = tuple[float, float, float, float]
Size = tuple[int, int]  # width, height


def area(box: Box) -> float:
    return max(0.0, box[2] - box[0]) * max(0.0, box[3] - box[1])


def intersection(a: Box, b: Box) -> Box:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def iou(a: Box, b: Box) -> float:
    shared = area(intersection(a, b))
    return shared / (area(a) + area(b) - shared) if shared else 0.0


def share_inside(inner: Box, outer: Box) -> float:
    """The share of `inner`'s area that lies in `outer`."""
    shared = area(intersection(inner, outer))
    return shared / area(inner) if shared else 0.0


def union(boxes: Iterable[Box]) -> Box:
    x0, y0, x1, y1 = zip(*boxes, strict=True)
    return min(x0), min(y0), max(x1), max(y1)


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def x_overlap(a: Box, b: Box) -> float:
    """Shared width; negative, the horizontal gap."""
    return min(a[2], b[2]) - max(a[0], b[0])


def y_overlap(a: Box, b: Box) -> float:
    """Shared height; negative, the vertical gap."""
    return min(a[3], b[3]) - max(a[1], b[1])


def gap(a: Box, b: Box) -> float:
    """The larger of the horizontal and the vertical gap; negative when the boxes overlap."""
    return max(-x_overlap(a, b), -y_overlap(a, b))
