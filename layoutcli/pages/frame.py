"""The one mapping between a page's four coordinate systems."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from struct import Struct

import numpy as np
from numpy.typing import ArrayLike

from layoutcli.arrays import Floats
from layoutcli.geometry import Box, Size

_PACKED = Struct("4d")  # a box


def _rows(boxes: ArrayLike) -> Floats:
    return np.asarray(boxes, np.float64).reshape(-1, 4)


@dataclass(frozen=True)
class Frame:
    """Maps [N, 4] boxes between the displayed page and, by each method's name, another space.

    The displayed page is what a viewer shows: cropped, rotated, origin top left. User space is
    the PDF's own. The raster is the page in pixels. The model's input is measured in fractions.
    """

    user_box: Box  # the visible part of user space: left, bottom, right, top
    rotation: int = 0
    unit: str = "pt"
    raster: Size = (1, 1)
    input_box: Box = (0, 0, 1, 1)  # the part of the model's input that the page covers

    @cached_property
    def size(self) -> tuple[float, float]:
        left, bottom, right, top = self.user_box
        return (top - bottom, right - left) if self.rotation % 180 else (right - left, top - bottom)

    def scaled(self, scale: float) -> Size:
        """The size of a raster with this many pixels to the unit."""
        width, height = (max(1, round(side * scale)) for side in self.size)
        return width, height

    def rotated(self, degrees: int) -> "Frame":
        """The same page and raster, turned clockwise."""
        raster = self.raster[::-1] if degrees % 180 else self.raster
        return replace(self, rotation=(self.rotation + degrees) % 360, raster=raster)

    @cached_property
    def _extent(self) -> Floats:
        return np.array(self.size * 2)

    @cached_property
    def _raster_extent(self) -> Floats:
        return np.array(self.raster * 2, float)

    def from_user(self, boxes: ArrayLike) -> Floats:
        return self.from_user_edges(*_rows(boxes).T)

    def from_user_edges(self, x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
        """The same, given the boxes' left, bottom, right and top edges."""
        left, bottom, right, top = self.user_box
        boxes = np.array([x0 - left, top - y1, x1 - left, top - y0]).T
        return (
            turned(boxes, (right - left, top - bottom), self.rotation) if self.rotation else boxes
        )

    def to_user(self, boxes: ArrayLike) -> Floats:
        left, _, _, top = self.user_box
        x0, y0, x1, y1 = turned(boxes, self.size, -self.rotation).T
        return np.stack([x0 + left, top - y1, x1 + left, top - y0], axis=1)

    def to_fractions(self, boxes: ArrayLike) -> Floats:
        return _rows(boxes) / self._extent

    def from_fractions(self, boxes: ArrayLike) -> Floats:
        return _rows(boxes) * self._extent

    def to_raster(self, boxes: ArrayLike) -> Floats:
        return self.to_fractions(boxes) * self._raster_extent

    def from_raster(self, boxes: ArrayLike) -> Floats:
        return self.from_fractions(_rows(boxes) / self._raster_extent)

    def from_input(self, boxes: ArrayLike) -> Floats:
        start, end = np.array(self.input_box[:2] * 2), np.array(self.input_box[2:] * 2)
        return self.from_fractions((_rows(boxes) - start) / (end - start))

    def clipped(self, boxes: ArrayLike) -> Floats:
        return np.minimum(np.maximum(_rows(boxes), 0.0), self._extent)

    def to_coords(self, boxes: ArrayLike, coords: str) -> Floats:
        """Into the system that `--coords` names."""
        return {"page": _rows, "pdf": self.to_user, "normalized": self.to_fractions}[coords](boxes)

    def from_coords(self, boxes: ArrayLike, coords: str) -> Floats:
        return {"page": _rows, "pdf": self.from_user, "normalized": self.from_fractions}[coords](
            boxes
        )


def turned(boxes: ArrayLike, size: tuple[float, float], degrees: int) -> Floats:
    """Boxes on a sheet of this size, after the sheet is turned clockwise."""
    x0, y0, x1, y1 = _rows(boxes).T
    width, height = size
    for _ in range(degrees // 90 % 4):
        x0, y0, x1, y1, width, height = height - y1, x0, height - y0, x1, height, width
    return np.array([x0, y0, x1, y1]).T


def as_rows(boxes: Sequence[Box]) -> Floats:
    """For many boxes, at thrice the speed of `np.array`. The array is read-only."""
    return np.frombuffer(b"".join(starmap(_PACKED.pack, boxes))).reshape(-1, 4)


def as_boxes(rows: Floats) -> list[Box]:
    return list(_PACKED.iter_unpack(_rows(rows).tobytes()))
