"""Evens out the type of recognised words, so that headings stand out as in a text layer."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from layoutcli.ocr.words import Piece

SAME_SIZE = 1.09  # a size that is measured on pixels is no more exact than this
BOLD = 1.22  # times the strokes of the running text
SPREADS = 5  # median deviations of the words from the usual weight
STROKE_GROWTH = 0.75  # blur widens thin strokes, so they grow more slowly than the type
SHORTEST_JUDGED = 3  # characters


def even_sizes(lines: Sequence[Sequence[Piece]]) -> list[float]:
    """For each line, the commonest size that its own cannot be told from."""
    sizes = np.array([line[0].size for line in lines])
    lengths = np.array([sum(len(piece.text) for piece in line) for line in lines])
    even, is_open = sizes.copy(), np.ones(len(lines), bool)
    alike = np.abs(np.log(sizes[:, None] / sizes)) < np.log(SAME_SIZE)
    while is_open.any():
        support = (alike & is_open) @ lengths
        group = alike[np.where(is_open, support, -1).argmax()] & is_open
        centre = np.average(sizes[group], weights=lengths[group])
        group |= is_open & (np.abs(np.log(sizes / centre)) < np.log(SAME_SIZE))
        even[group], is_open[group] = centre, False
    return [float(size) for size in even]


def bold_words(lines: Sequence[Sequence[Piece]], sizes: Sequence[float]) -> list[list[bool]]:
    """Which words are heavier than most. A short one goes with its line."""
    weights = [
        [piece.stroke / size**STROKE_GROWTH for piece in line]
        for line, size in zip(lines, sizes, strict=True)
    ]
    usual = median(weight for line in weights for weight in line)
    spread = median(abs(weight - usual) for line in weights for weight in line)
    heavy = BOLD * usual
    # In worn print the words differ by chance, and one in a light line must stand well out.
    heavy_alone = max(heavy, usual + SPREADS * spread)
    bolds = []
    for line, own in zip(lines, weights, strict=True):
        middle = median(own)
        least = heavy if middle > heavy else heavy_alone
        judged = (
            w if len(p.text) >= SHORTEST_JUDGED else middle for p, w in zip(line, own, strict=True)
        )
        bolds.append([weight > least for weight in judged])
    return bolds
