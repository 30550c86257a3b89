"""Carries pixels, words and boxes between the displayed page and that page set upright."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from layoutcli.arrays import Floats, Pixels
from layoutcli.geometry import Box
from layoutcli.pages.frame import Frame, turned


def _rotation(degrees: float) -> Floats:
    """Clockwise, for points in rows, with y pointing down."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def _around(boxes: Floats, centre: Floats, degrees: float) -> Floats:
    """The bounds of each box once it is turned about this centre, measured from the centre."""
    corners = boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
    moved = (corners - centre) @ _rotation(degrees)
    return np.hstack([moved.min(axis=1), moved.max(axis=1)])


@dataclass(frozen=True)
class Pose:
    """What sets a page upright: a quarter turn, and then a slight one about its centre."""

    displayed: Frame
    turn: int = 0  # degrees clockwise
    skew: float = 0.0  # likewise
    room: float = 1.0  # times the page's size: a sheet from which no ink is turned away

    @property
    def frame(self) -> Frame:
        """The upright page. With a skew, its user space is no longer the PDF's."""
        frame = self.displayed.rotated(self.turn)
        if not self.skew:
            return frame
        width, height = frame.size
        return replace(frame, user_box=(0, 0, width * self.room, height * self.room), rotation=0)

    @property
    def _centres(self) -> tuple[Floats, Floats]:
        """Of the page before and after it is straightened."""
        before = np.array(self.displayed.rotated(self.turn).size) / 2
        return before, before * self.room

    def straightened(self, skew: float, marks: Floats) -> "Pose":
        """With this skew, and with room for these boxes of the displayed page."""
        centre, _ = self._centres
        reach = _around(turned(marks, self.displayed.size, self.turn), centre, skew)
        room = float(np.abs(reach / np.tile(centre, 2)).max(initial=1))
        return replace(self, skew=skew, room=room)

    def to_displayed(self, boxes: ArrayLike) -> Floats:
        """A box that is level on the upright page lies aslant: this is the box around it."""
        before, after = self._centres
        level = np.asarray(boxes, float).reshape(-1, 4)
        if self.skew:
            level = _around(level, after, -self.skew) + np.tile(before, 2)
            level = level.clip(0, np.tile(2 * before, 2))
        return turned(level, self.displayed.rotated(self.turn).size, -self.turn)

    def to_upright(self, boxes: ArrayLike) -> Floats:
        """The level boxes of which `to_displayed` gives these."""
        around = turned(boxes, self.displayed.size, self.turn)
        if not self.skew:
            return around
        before, after = self._centres
        middles = ((around[:, :2] + around[:, 2:]) / 2 - before) @ _rotation(self.skew) + after
        sides = (around[:, 2:] - around[:, :2]) @ np.linalg.inv(np.abs(_rotation(self.skew)))
        return np.hstack([middles - sides.clip(1) / 2, middles + sides.clip(1) / 2])

    def pixels(self, raster: Pixels) -> Pixels:
        """A raster of the whole displayed page, as one of the upright page."""
        quartered = np.rot90(raster, -self.turn // 90)
        if not self.skew:
            return np.ascontiguousarray(quartered)
        size = np.array(quartered.shape[1::-1])
        # A raster need not have square pixels, so the turn is made in the page's own units.
        scale = np.diag(size / self._centres[0])
        slight = np.linalg.inv(scale) @ _rotation(self.skew) @ scale / self.room
        linear = (_rotation(self.turn) @ slight).T  # both at once: a huge image has no third copy
        middle, lying_middle = (size - 1) / 2, (np.array(raster.shape[1::-1]) - 1) / 2
        paper = np.median(quartered[::16, ::16], axis=(0, 1)).tolist()
        matrix = np.column_stack([linear, middle - linear @ lying_middle])
        level = cv2.warpAffine(
            raster, matrix, size.tolist(), flags=cv2.INTER_CUBIC, borderValue=paper
        )
        return np.asarray(level, np.uint8)

    def carried(self, boxes: Sequence[Box]) -> Floats:
        """Boxes of the displayed page on the upright one, each of the size that it had."""
        rows = turned(boxes, self.displayed.size, self.turn)
        if not self.skew:
            return rows
        before, after = self._centres
        middles = (rows[:, :2] + rows[:, 2:]) / 2
        shifts = (middles - before) @ _rotation(self.skew) + after - middles
        return np.asarray(rows + np.tile(shifts, 2))
