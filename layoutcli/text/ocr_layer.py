"""Which invisible words are the OCR layer of a scan, and so stand for something that is seen."""

from collections.abc import Sequence

import cv2
import numpy as np

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.geometry import Box
from layoutcli.pages.ink import Ink
from layoutcli.pages.render_diff import MOST_PAIRS, shares_covered

MOSTLY = 0.5
SAMPLE = 24  # words whose pixels are looked at
LEADING = 0.4  # of a word's height: the paper above and below it that is looked at too
CONTRAST = 40  # levels between print and its paper
PAPER = 0.33  # of that contrast: so near to the paper's shade lie half of the pixels
STROKES = 1.0  # times that contrast: the steps from pixel to pixel, over a length like the height
SAME_LINE = 0.35  # of a line's height, between the middles of two readings of a word
SAME_HEIGHT = 2  # times


def _is_print(grey: Pixels) -> bool:
    """Whether this is mostly plain paper, light or dark, with fine strokes on it."""
    if min(grey.shape) < 2:
        return True  # too small to tell
    levels = np.sort(grey, axis=None).astype(int)
    extremes = len(levels) // 50
    darkest, middle, lightest = levels[extremes], levels[len(levels) // 2], levels[-1 - extremes]
    contrast, step = lightest - darkest, cv2.absdiff(grey[:, 1:], grey[:, :-1]).mean()
    has_paper = min(lightest - middle, middle - darkest) < PAPER * contrast
    return bool(contrast > CONTRAST and has_paper and step * min(grey.shape) > STROKES * contrast)


def _lie_on_print(boxes: Floats, ink: Ink) -> bool:
    pixels, frame = ink.reduced
    sample = boxes[:: len(boxes) // SAMPLE + 1]
    margins = LEADING * (sample[:, 2:] - sample[:, :2]).min(axis=1, keepdims=True) * (-1, -1, 1, 1)
    places = frame.to_raster(frame.clipped(sample + margins)).round().astype(int).tolist()
    parts = (pixels[top:bottom, left:right].min(axis=2) for left, top, right, bottom in places)
    return sum(map(_is_print, parts)) > MOSTLY * len(sample)


def stand_for_print(boxes: Floats, images: Sequence[Box], ink: Ink, has_real_text: bool) -> Array:
    """For each invisible word, whether it is an OCR layer's.

    It must lie on an image. On a page with real text that may be a photograph, so there the words
    must also lie on what looks like print.
    """
    on_image = shares_covered(boxes, np.reshape(images, (-1, 4))) > MOSTLY
    if has_real_text and on_image.any() and not _lie_on_print(boxes[on_image], ink):
        on_image[:] = False
    return np.asarray(on_image)


def read_again(bodies: Floats) -> Array:
    """For each word, whether a later run of OCR has put words in its place.

    The bodies are upright, and in the order of drawing.
    """
    left, top, right, bottom = bodies.T
    middle, height = (top + bottom) / 2, bottom - top
    # The words of one line may overlap. Another reading of it begins further left again.
    line = np.append(0, np.diff(left) < height[1:] * SAME_LINE).cumsum()
    order = middle.argsort()
    firsts, ends = middle[order].searchsorted(
        [middle - SAME_LINE * height, middle + SAME_LINE * height]
    )
    counts = np.minimum(ends - firsts, MOST_PAIRS // len(bodies))
    word = np.arange(len(bodies)).repeat(counts)
    other = order[np.arange(len(word)) + (firsts - counts.cumsum() + counts).repeat(counts)]
    is_rival = (line[other] > line[word]) & (height[other] < SAME_HEIGHT * height[word])
    shared = np.minimum(right[word], right[other]) - np.maximum(left[word], left[other])
    covered = np.bincount(word, shared.clip(min=0) * is_rival, len(bodies))
    return np.asarray(covered > MOSTLY * (right - left))
