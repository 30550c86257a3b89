"""What tells a table's cells from running text, before its rows and columns are known."""

from collections.abc import Iterable
from statistics import median

CELL_WORDS = 4


def are_cells(word_counts: Iterable[float]) -> bool:
    """Whether phrases of these lengths are short enough. How many it takes is for the caller."""
    return median(word_counts) <= CELL_WORDS
