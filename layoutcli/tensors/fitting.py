"""Stretching or letterboxing a raster to a model's input."""

import numpy as np

from layoutcli.arrays import Pixels
from layoutcli.geometry import Box, Size


def fitted_size(size: tuple[float, float], target: Size, letterbox: bool) -> Size:
    """The pixels that a page of this shape takes up in the input."""
    if not letterbox:
        return target
    gain = min(target[0] / size[0], target[1] / size[1])
    return max(1, round(size[0] * gain)), max(1, round(size[1] * gain))


def _corner(fitted: Size, target: Size) -> tuple[int, int]:
    """Centred; an odd pixel of padding goes to the right and the bottom."""
    return (target[0] - fitted[0]) // 2, (target[1] - fitted[1]) // 2


def content_box(fitted: Size, target: Size) -> Box:
    """Where the page lies in the input, in fractions of it."""
    (left, top), (width, height) = _corner(fitted, target), target
    return left / width, top / height, (left + fitted[0]) / width, (top + fitted[1]) / height


def padded(pixels: Pixels, target: Size, value: int) -> Pixels:
    height, width = pixels.shape[:2]
    if (width, height) == target:
        return pixels
    left, top = _corner((width, height), target)
    canvas = np.full((target[1], target[0], 3), value, np.uint8)
    canvas[top : top + height, left : left + width] = pixels
    return canvas
