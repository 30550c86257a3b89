"""Box arithmetic on tensors whose last axis is x0, y0, x1, y1."""

import torch
from torch import Tensor


def _area(low: Tensor, high: Tensor) -> Tensor:
    sides = (high - low).clamp(min=0)
    return sides[..., 0] * sides[..., 1]


def overlap(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The shared area, and the area of each."""
    # An axis at a time: onnxruntime broadcasts slowly over a last axis of two.
    width, height = (
        (torch.minimum(a[..., high], b[..., high]) - torch.maximum(a[..., low], b[..., low])).relu()
        for low, high in ((0, 2), (1, 3))
    )
    shared = width * height
    return shared, _area(a[..., :2], a[..., 2:]), _area(b[..., :2], b[..., 2:])


def iou_and_giou(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    shared, area_a, area_b = overlap(a, b)
    union = area_a + area_b - shared + 1e-6
    hull = (
        _area(torch.minimum(a[..., :2], b[..., :2]), torch.maximum(a[..., 2:], b[..., 2:])) + 1e-6
    )
    return shared / union, shared / union - (hull - union) / hull
