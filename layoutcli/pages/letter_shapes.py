"""Finds the marks on a scan that have the size and shape of letters, without reading them."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from layoutcli.arrays import Array, Floats, Pixels

AREA = 2e6  # pixels: about 145 DPI on A4, where the shapes of small print still show
MOST_ENLARGED = 2
NEIGHBOURHOOD = 41  # pixels over which the paper's shade is taken
CONTRAST = 22  # levels below that shade
SMALLEST, LARGEST = 5, 90  # pixels
LONGEST = 8  # times its thickness: letters that touch pass, and a rule does not
SPECKS = 40  # percent of the letters, from the smallest
PATCH = 48  # pixels
PATCH_SPAN = 5.5  # letters


@dataclass(frozen=True)
class Letters:
    grey: Pixels  # the page, dark on light
    centres: Floats  # [N, 2], in its pixels
    sizes: Floats  # [N]
    ink: Array  # [M]: the pixels of the letters, as indices into the flattened page
    marks: Array  # [K, 4]: the boxes of all marks, letters or not

    def patches(self, count: int) -> Pixels:
        """Squares around letters from all over the page, brought to one type size."""
        if not len(self.sizes):
            return np.empty((0, PATCH, PATCH), np.uint8)
        # The smallest are dots, specks and parts of letters.
        whole = np.flatnonzero(self.sizes >= np.percentile(self.sizes, SPECKS))
        chosen = whole[np.linspace(0, len(whole) - 1, min(count, len(whole))).astype(int)]
        patches = np.empty((len(chosen), PATCH, PATCH), np.uint8)
        for patch, index in zip(patches, chosen, strict=True):
            side = round(PATCH_SPAN * self.sizes[index])
            square = cv2.getRectSubPix(self.grey, (side, side), self.centres[index].tolist())
            square = cv2.resize(square, (PATCH, PATCH), interpolation=cv2.INTER_AREA)
            cv2.normalize(square, patch, 0, 255, cv2.NORM_MINMAX)
        return patches


def scaled(pixels: Array, scale: float) -> Pixels:
    size = [max(1, round(side * scale)) for side in pixels.shape[1::-1]]
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, size, interpolation=how), np.uint8)


def _dark_on_light(pixels: Pixels) -> Pixels:
    grey = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    scale = min(math.sqrt(AREA / grey.size), MOST_ENLARGED)
    grey = scaled(grey, scale)
    sample = grey[::4, ::4]
    is_negative = np.median(sample) < min(sample.mean(), 128)
    return np.asarray(255 - grey if is_negative else grey, np.uint8)


def find_letters(pixels: Pixels) -> Letters:
    grey = _dark_on_light(pixels)
    dark = cv2.adaptiveThreshold(
        grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, NEIGHBOURHOOD, CONTRAST
    )
    _, owners, stats, _ = cv2.connectedComponentsWithStats(dark)
    corners, sides = stats[:, :2], stats[:, 2:4]
    short, long = sides.min(axis=1), sides.max(axis=1)
    is_mark = long >= SMALLEST
    is_mark[0] = False  # the paper
    is_letter = is_mark & (short > 2) & (short <= LARGEST) & (long <= LONGEST * short)
    inked = np.flatnonzero(dark.view(bool))
    return Letters(
        grey,
        centres=(corners + (sides - 1) / 2)[is_letter],
        sizes=np.minimum(long, 1.5 * short).clip(SMALLEST)[is_letter],
        ink=inked[is_letter.take(owners.take(inked))],
        marks=np.hstack([corners, corners + sides])[is_mark],
    )
