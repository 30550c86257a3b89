"""What tells a table's cells and a picture's labels from running text."""

from collections.abc import Iterable
from statistics import median

CELL_WORDS = 4
PROSE_WORDS = 6  # to a line
IN_PROSE = 0.3  # share of the words
SECTION_TYPE = 1.15  # times the type around it: a heading, where a table's would be merely bold


def are_cells(word_counts: Iterable[float]) -> bool:
    """Whether phrases of these lengths are short enough. How many it takes is for the caller."""
    return median(word_counts) <= CELL_WORDS


def are_running_text(word_counts: Iterable[float]) -> bool:
    """Whether enough of the words are in long phrases."""
    counts = list(word_counts)
    return sum(count for count in counts if count >= PROSE_WORDS) > IN_PROSE * sum(counts)
