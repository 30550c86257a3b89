"""Checks a scan's way up by reading a little of it: the wrong way up, the reader gives next to nothing."""

from functools import cache

import cv2
import numpy as np

from layoutcli.arrays import Pixels
from layoutcli.geometry import Box, area
from layoutcli.ocr.engine import OcrEngine
from layoutcli.ocr.legibility import legibility_of, share_read
from layoutcli.ocr.strips import cut_out, window_of
from layoutcli.pages.letter_shapes import Letters, scaled
from layoutcli.pages.skew import skew_of

LETTER = 16  # pixels in the sample
SAMPLE = (512, 320)  # its width and height
FINDER_ZOOM = 0.5
LINES = 3
LONG = 2.5  # times its height: a shorter line, such as "96" or "NO", can read both ways
# Shares of the sample that were read.
WELL_READ, READ = 0.8, 0.45
CLEARLY_BETTER = 1.5


def _sample(letters: Letters, degrees: float) -> Pixels:
    """Where the letters stand thickest, turned this far clockwise."""
    size = float(np.median(letters.sizes))
    cells = letters.centres // (size * SAMPLE[1] / LETTER)
    _, cell_of, counts = np.unique(cells @ (1, 10_000), return_inverse=True, return_counts=True)
    centre = letters.centres[cell_of == counts.argmax()].mean(axis=0)
    matrix = cv2.getRotationMatrix2D(centre.tolist(), -degrees, LETTER / size)
    matrix[:, 2] += np.divide(SAMPLE, 2) - centre
    sample = cv2.warpAffine(letters.grey, matrix, SAMPLE, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(sample, np.uint8)


def _is_long(line: Box) -> bool:
    left, top, right, bottom = line
    return right - left > LONG * (bottom - top) and 0 < top < bottom < SAMPLE[1]


def checked_turn(engine: OcrEngine, letters: Letters, proposed: int | None) -> int | None:
    """Degrees clockwise from upright of the text. What cannot be read any way up stays `proposed`."""
    if not len(letters.sizes):
        return proposed

    @cache
    def strips(turn: int) -> list[Pixels]:
        if turn >= 180:
            return [np.ascontiguousarray(strip[::-1, ::-1]) for strip in strips(turn - 180)]
        sample = _sample(letters, skew_of(letters, turn) - turn)
        found = np.reshape(engine.find_lines(scaled(sample, FINDER_ZOOM)), (-1, 4)) / FINDER_ZOOM
        lines = sorted(filter(_is_long, map(tuple, found.tolist())), key=area)[-LINES:]
        return [
            cut_out(sample, window_of(line, sample), is_joined=engine.reads_joined_letters)
            for line in lines
        ]

    @cache
    def read(turn: int) -> float:
        own = strips(turn)
        return share_read(list(map(legibility_of, engine.read_lines(own), own)))

    first = proposed or 0
    if read(first) >= WELL_READ:
        return first
    best = max((0, 180, 90, 270), key=read)
    if best == 0 and read(0) >= READ:  # most pages are upright, and need no clear lead
        return 0
    return best if read(best) >= max(READ, CLEARLY_BETTER * read(first)) else proposed
