"""Measures how crooked a scan's lines of text are."""

import numpy as np

from layoutcli.arrays import Array
from layoutcli.pages.letter_shapes import Letters

MOST = 10.0  # degrees
LEAST = 0.3  # less does no harm, and straightening would only blur the page
COARSE, FINE = 0.5, 0.05
FEWEST_LETTERS = 40
MOST_POINTS = 12_000
STRIPS = 4  # judged apart: the lines of two columns need not be level with each other
CLEAR_GAIN = 1.05  # over the page as it lies


def _sharpness(x: Array, y: Array, strips: Array, degrees: float) -> float:
    """How unevenly the ink falls into rows, once the page is turned this far clockwise."""
    angle = np.radians(degrees)
    heights = x * np.sin(angle) + y * np.cos(angle)
    rows = (heights - heights.min()).astype(int)
    counts = np.bincount(rows * STRIPS + strips)
    return float(counts @ counts)


def skew_of(letters: Letters, turn: int) -> float:
    """The degrees clockwise that level the lines, on a page whose text has this quarter turn."""
    if len(letters.sizes) < FEWEST_LETTERS:
        return 0.0
    dice = np.random.default_rng(0)
    chosen = letters.ink[dice.integers(len(letters.ink), size=MOST_POINTS)]
    rows, columns = np.unravel_index(chosen, letters.grey.shape)
    points = np.stack([columns, rows], axis=1)
    # Spread within their pixels, or the pixel grid itself would look like level lines.
    x, y = (points + dice.random(points.shape)).T
    if turn % 180:
        x, y = -y, x
    strips = ((x - x.min()) / (np.ptp(x) + 1) * STRIPS).astype(int)

    def sharpness(degrees: float) -> float:
        return _sharpness(x, y, strips, degrees)

    best = max(np.arange(-MOST, MOST + COARSE, COARSE).tolist(), key=sharpness)
    best = max(np.arange(best - COARSE, best + COARSE, FINE).tolist(), key=sharpness)
    is_clear = LEAST <= abs(best) <= MOST and sharpness(best) > CLEAR_GAIN * sharpness(0)
    return round(float(best), 2) if is_clear else 0.0
