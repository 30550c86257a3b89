"""Where a raster has marks, whatever the colours of ink and paper."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import cv2
import numpy as np

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.geometry import Box, area, shared_area, union
from layoutcli.pages.frame import Frame, as_rows

LONGEST_SIDE = 1600  # finer rasters are reduced: boxes gain nothing from more
AIR = 0.0008
FAINT = 2  # levels of contrast: anything that is not flat colour
CLEAR = 36  # above paper grain and JPEG noise
NEIGHBOURS = np.ones((3, 3), np.uint8)
SPECK_SIDE = 3  # pixels: a lone one widens to this
PARENT = 3  # in OpenCV's hierarchy of outlines
GREEN, BLUE = 1, 2
MOSTLY = 0.5
SURROUNDINGS = 0.05  # of the page: how far beyond a box a mark may reach and still be its own
NEAR = 0.015  # of the page: most marks end within this
WELL_INSIDE = 0.01  # of the page: a mark that ends nearby and reaches so far into a box is its own
LAST_GLANCE = 6
GLANCES = np.arange(LAST_GLANCE + 1)[:, None]  # along a box
GLANCED_ROWS = 37  # one in so many is enough to show that a page is not blank
CLOSE_LOOKS = 150  # boxes: for more, one pass over the whole page is quicker
SAME_COLOUR = 12  # levels
GROUND_SAMPLES = 2  # of the six around a box


def running_total(differences: Array, least: int) -> Array:
    """An integral image of the pixels that differ by more than this in any colour."""
    _, marked = cv2.threshold(differences, least, 255, cv2.THRESH_BINARY)
    return cv2.integral(cv2.cvtColor(marked, cv2.COLOR_RGB2GRAY))


def any_in(total: Array, places: Array) -> Array:
    """For each box of whole pixels, whether a `running_total` has counted anything in it."""
    x0, y0, x1, y1 = places.T
    return np.asarray(total[y1, x1] - total[y0, x1] - total[y1, x0] + total[y0, x0] > 0)


def outlines_in(marked: Array, nested: bool) -> list[Sequence[int]]:
    """Left, top, width and height of each connected mark. A `nested` one lies within another."""
    mode = cv2.RETR_CCOMP if nested else cv2.RETR_EXTERNAL
    contours, family = cv2.findContours(marked, mode, cv2.CHAIN_APPROX_SIMPLE)
    is_no_hole = family[0, :, PARENT] < 0 if contours else ()
    return list(map(cv2.boundingRect, compress(contours, is_no_hole)))


def _outlines_as_one(marked: Array, rim: int) -> list[Sequence[int]]:
    """The outer ones, with all that reach in beyond this rim as one: a table has hundreds."""
    height, width = marked.shape
    if min(width, height) > 2 * rim:
        filled = marked.copy()
        filled[rim:-rim, rim:-rim] = 1
        outlines = outlines_in(filled, nested=False)
        near_rim = rim - SPECK_SIDE
        if any(max(x, y, width - x - w, height - y - h) < near_rim for x, y, w, h in outlines):
            return outlines  # on every side it is ink, not the filling, that bounds them
    return outlines_in(marked, nested=False)


class Ink:
    """A page's raster, which answers questions about boxes on the page."""

    def __init__(self, pixels: Pixels, frame: Frame) -> None:
        self._pixels = pixels
        self.air = AIR * max(frame.size)  # left around fitted text, whose type size is unknown
        scale = min(1, LONGEST_SIDE / max(frame.raster))
        width, height = (max(1, round(side * scale)) for side in frame.raster)
        self._frame = frame if scale == 1 else replace(frame, raster=(width, height))
        self._pixel = frame.size[0] / width, frame.size[1] / height  # its sides, in page units
        self.pixel_size = max(self._pixel)

    @cached_property
    def is_blank(self) -> bool:
        pixels = self._pixels
        if (pixels[::GLANCED_ROWS] != pixels[0]).any():
            return False
        return bool((pixels[0] == pixels[0, 0]).all() and (pixels == pixels[0]).all())

    @cached_property
    def reduced(self) -> tuple[Pixels, Frame]:
        """The raster at the size at which it is examined, and its frame."""
        pixels: Array = self._pixels
        if pixels.shape[1::-1] != self._frame.raster:
            pixels = cv2.resize(pixels, self._frame.raster, interpolation=cv2.INTER_AREA)
        return pixels, self._frame

    @cached_property
    def _steps(self) -> Array:
        """Where a pixel differs from its neighbour. By channel: red on green can be one grey."""
        pixels, _ = self.reduced
        if pixels.shape[1] == 1:
            return running_total(np.zeros_like(pixels), FAINT)
        return running_total(cv2.absdiff(pixels[:, 1:], pixels[:, :-1]), FAINT)

    def _places(self, boxes: Floats, margins: Box, limits: Box) -> Array:
        """As whole pixels, with a margin added to each edge."""
        places = self._frame.to_raster(boxes) + margins
        return np.asarray(np.minimum(np.fmax(places, 0), limits), int)

    def _levels_at(self, places: Array, channel: int) -> Array:
        """A table like `places`. Pixels are numbered row by row."""
        pixels, _ = self.reduced
        return np.asarray(pixels.take(3 * places + channel, mode="clip"), np.int16)

    def shows(self, boxes: Floats) -> Array:
        """For each box on the page, whether anything at all is drawn in it."""
        pixels, frame = self.reduced
        width, height = frame.raster
        places = self._places(boxes, (-1, 0, 1, 1), (width - 1, height - 1, width - 1, height))
        # A few pixels along its middle settle it for nearly every word.
        left, top, right, bottom = places.T
        along = (top + bottom) // 2 * width + left + (right - left) * GLANCES // LAST_GLANCE
        seen = self._levels_at(along, GREEN)
        shown = (np.abs(seen[1:] - seen[:-1]) > FAINT).any(axis=0)
        unsettled = (~shown).nonzero()[0]
        if len(unsettled) > CLOSE_LOOKS:
            return np.asarray(shown | any_in(self._steps, places))
        for at, (x0, y0, x1, y1) in zip(unsettled, places[unsettled].tolist(), strict=True):
            if x1 > x0 and y1 > y0:
                step = cv2.norm(pixels[y0:y1, x0:x1], pixels[y0:y1, x0 + 1 : x1 + 1], cv2.NORM_INF)
                shown[at] = step > FAINT
        return np.asarray(shown)

    def is_ground(self, boxes: Floats, colours: Array) -> Array:
        """For each box, whether the page around it has that colour."""
        width, height = self._frame.raster
        last = width - 1, height - 1
        left, top, right, bottom = self._places(boxes, (-1, -1, 1, 1), (*last, *last)).T
        xs = np.array([left, (left + right) // 2, right])
        around = np.concatenate([top * width + xs, bottom * width + xs])
        alike = np.ones(around.shape, bool)
        for channel, levels in enumerate(colours.T):
            alike &= np.abs(self._levels_at(around, channel) - levels) < SAME_COLOUR
            if not alike.any():
                break
        return np.asarray(alike.sum(axis=0) >= GROUND_SAMPLES)

    def _marks(self, within: Box, nested: bool, rim: float | None = None) -> list[Box]:
        pixels, frame = self.reduced
        left, top, right, bottom = (
            round(min(1, max(0, edge / side)) * count)
            for edge, side, count in zip(within, frame.size * 2, frame.raster * 2, strict=True)
        )
        if right <= left or bottom <= top:
            return []
        part = pixels[top:bottom, left:right]
        # Yellow is nearly white in grey, and dark in blue.
        grey = cv2.min(cv2.cvtColor(part, cv2.COLOR_RGB2GRAY), cv2.extractChannel(part, BLUE))
        contrast = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, NEIGHBOURS)
        _, marked = cv2.threshold(contrast, CLEAR, 1, cv2.THRESH_BINARY)
        across, down = self._pixel
        if rim is None:
            outlines = outlines_in(marked, nested)
        else:
            outlines = _outlines_as_one(marked, math.ceil(rim / min(across, down)))
        return [
            (
                (left + x + 0.5) * across,
                (top + y + 0.5) * down,
                (left + x + width - 0.5) * across,
                (top + y + height - 0.5) * down,
            )
            for x, y, width, height in outlines
            if width * height > SPECK_SIDE**2
        ]

    def marks(self, within: Box) -> Floats:
        """The boxes of the connected marks in this part of the page: words, rules, outlines of fills."""
        return as_rows(self._marks(within, nested=True))

    def around(self, box: Box) -> Box | None:
        """The box around the marks that lie mostly in this one."""
        left, top, right, bottom = box
        long_side, (pixel_width, pixel_height) = max(self._frame.size), self._pixel
        for margin, nested in ((NEAR, False), (SURROUNDINGS, False), (SURROUNDINGS, True)):
            across = min(right - left + 4 * self.air, margin * long_side)
            down = min(bottom - top + 4 * self.air, margin * long_side)
            window = left - across, top - down, right + across, bottom + down
            rim = (NEAR + WELL_INSIDE) * long_side if margin == NEAR else None
            across, down = across - 2 * pixel_width, down - 2 * pixel_height
            mine, is_framed, is_cut = [], False, False
            for mark in self._marks(window, nested, rim):
                if not (shared := shared_area(mark, box)):
                    continue
                x0, y0, x1, y1 = mark
                is_whole = max(left - x0, x1 - right) < across and max(top - y0, y1 - bottom) < down
                if is_whole and shared > MOSTLY * area(mark):
                    mine.append(mark)
                else:
                    is_framed |= shared > MOSTLY * area(box)
                    is_cut |= not is_whole
            if not is_framed and (margin == SURROUNDINGS or not is_cut):
                break  # no frame hides what is in the box, and no wider look would show more of it
        return union(mine) if mine else None
