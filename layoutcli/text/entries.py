"""A label with its value, as words and lines: what regions and content both know of a field."""

from dataclasses import dataclass
from typing import Literal

from layoutcli.results.types import Field
from layoutcli.text.lines import Line
from layoutcli.text.words import Word

# Where a value stands. docs/fields.md shows each.
Place = Literal[
    "inline",  # a space after its label
    "right",  # a wide gap after it
    "blank",  # there too, on a line or in a box of its own
    "below",
    "column",  # below it, in a row of labels over a row of values
    "box",  # in a ruled box with it
    "caption",  # on a line, which has the label under it
    "widget",  # in a widget that has a printed label
    "described",  # in one whose label is only its tooltip or its name
]


@dataclass(frozen=True, eq=False)
class Entry:
    field: Field
    place: Place
    words: tuple[Word, ...]  # the page's own
    # As the region's text gives them, without leaders. The first has the label before the value.
    lines: tuple[Line, ...]
