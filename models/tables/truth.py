"""A table whose grid is known."""

from dataclasses import dataclass
from typing import NamedTuple

from layoutcli.geometry import Box
from layoutcli.text.words import Word


class Place(NamedTuple):
    """The first and last row and column of a cell."""

    row: int
    last_row: int
    column: int
    last_column: int


@dataclass(frozen=True)
class KnownTable:
    words: list[Word]  # in the file's order
    places: list[Place]  # of each word's cell
    rules: list[Box]
    box: Box
    header: int | None  # rows; None when the source does not say
    source: str = "generated"
