"""What speaks for and against a new row between two lines of a table's body."""

from dataclasses import dataclass, field

from layoutcli.content.tables.links import CLEARLY, Bond, Link
from layoutcli.content.tables.sheet import Sheet


@dataclass(slots=True, eq=False)
class Cut:
    index: int  # of the line below it
    gap: float  # ems
    is_ruled: bool
    arriving: list[Link] = field(default_factory=list)  # the links that end on that line
    passing: list[Link] = field(default_factory=list)  # those across it that may be one text
    parts_values: bool = False  # it is the likeliest place between two numbers of a column

    @property
    def wraps(self) -> int:
        """How many texts are known to run on."""
        return sum(link.bond is Bond.WRAPS for link in self.passing)

    @property
    def closed(self) -> int:
        """How many are known to have ended."""
        return sum(link.bond is Bond.CLOSED for link in self.arriving)

    @property
    def is_record(self) -> bool:
        """Whether the line has numbers of its own, which need no rule to set them apart."""
        values = [link.below for link in self.arriving if link.bond is Bond.VALUES]
        if not values or 2 * len(values) < len(self.arriving) - 1:
            return False
        opening = self.arriving[0]
        is_named = opening.below.first < values[-1].first and opening.bond is not Bond.WRAPS
        if all(value.text[0] in "([" for value in values):  # errors or shares, under their numbers
            return is_named and opening.bond is not Bond.VALUES
        return is_named or len(values) > 1


def cuts_of(sheet: Sheet, first_line: int, links: list[Link]) -> list[Cut]:
    """One above each line after the first."""
    lines = sheet.lines
    cuts = [
        Cut(at, (lines[at].top - lines[at - 1].bottom) / sheet.em, bool(sheet.rules_above[at]))
        for at in range(first_line + 1, len(lines))
    ]
    crossed = [cuts[link.start - first_line : link.end - first_line] for link in links]
    for link, across in zip(links, crossed, strict=True):
        across[-1].arriving.append(link)
        if link.bond in (Bond.WRAPS, Bond.UNKNOWN):
            for cut in across:
                cut.passing.append(link)
    for link, across in zip(links, crossed, strict=True):
        if link.bond is Bond.VALUES:
            _likeliest(across).parts_values = True
    return cuts


def _likeliest(cuts: list[Cut]) -> Cut:
    """The last that is as wide as any and parts no text."""
    if len(cuts) == 1:
        return cuts[0]
    least = max(cut.gap for cut in cuts) - CLEARLY
    return min((cut for cut in reversed(cuts) if cut.gap > least), key=lambda cut: cut.wraps)
