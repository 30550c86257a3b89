"""Whether a phrase goes on with the one above it in its column, or begins something new."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from statistics import median

from layoutcli.content.tables.phrases import Phrase
from layoutcli.content.tables.sheet import Sheet
from layoutcli.text.lexicon import BULLET

# In ems.
CLEARLY = 0.2  # by this much, one gap differs from another
BLANK_LINE = 1.1
FLUSH = 2.0  # lines that begin this near each other share a margin
OUTDENT = 1.0

_UNFINISHED = re.compile(r"(?:[,/&(]|\w[-–]|\b(?:and|or|of|the|for|to|in|by|with|from))$")
_OPEN_RANGE = re.compile(r"\d ?[-–,/]$")


class Bond(Enum):
    WRAPS = auto()  # the words say that one text goes on
    UNKNOWN = auto()
    CLOSED = auto()  # the upper text has ended
    VALUES = auto()  # one number over another


@dataclass(slots=True)
class Link:
    above: Phrase
    below: Phrase
    start: int  # the index of the upper phrase's line
    end: int
    gap: float  # ems
    bond: Bond = Bond.UNKNOWN


def _unjudged(sheet: Sheet, first_line: int) -> list[Link]:
    links = []
    latest: dict[int, tuple[int, Phrase]] = {}
    for index in range(first_line, len(sheet.lines)):
        line = sheet.lines[index]
        if sheet.rules_above[index]:
            latest = {}
        for phrase in line.phrases:
            if phrase.first in latest:
                start, above = latest[phrase.first]
                gap = (line.top - sheet.lines[start].bottom) / sheet.em
                links.append(Link(above, phrase, start, index, gap))
            latest[phrase.first] = index, phrase
    return links


def _had_room(link: Link, sheet: Sheet) -> bool:
    """Whether the lower phrase's first word would have fitted on the line above."""
    above, word = link.above, link.below.tokens[0]
    left, right = sheet.extents[above.first]
    room = right - above.right
    if abs(above.left - link.below.left) > FLUSH * sheet.em:
        room += above.left - left
    return room > word.right - word.left + sheet.em


def _is_unfinished(text: str) -> bool:
    return bool(_UNFINISHED.search(text[-6:])) or text.count("(") > text.count(")")


def _by_form(link: Link, sheet: Sheet) -> Bond:
    above, below = link.above, link.below
    if above.is_value and below.is_value and below.first in sheet.value_columns:
        return Bond.WRAPS if _OPEN_RANGE.search(above.text) else Bond.VALUES
    if link.gap > BLANK_LINE or above.has_leader or BULLET.match(below.text):
        return Bond.CLOSED
    if not above.is_value and _is_unfinished(above.text) and above.bold == below.bold:
        return Bond.WRAPS
    shifts = (
        above.left - below.left,
        abs(above.centre - below.centre),
        abs(above.right - below.right),
    )
    is_closed = (
        above.text.endswith(":")
        or above.tokens[-1].word.bold != below.tokens[0].word.bold
        or above.is_value
        or (min(shifts) > OUTDENT * sheet.em and not below.text[0].islower())
    )
    return Bond.CLOSED if is_closed else Bond.UNKNOWN


def _begins_small(phrase: Phrase) -> bool:
    return phrase.text.removeprefix("(")[:1].islower()


def links_of(sheet: Sheet, first_line: int) -> list[Link]:
    """From this line on, each phrase with the next in its column, unless a rule parts them."""
    links = _unjudged(sheet, first_line)
    for link in links:
        link.bond = _by_form(link, sheet)
    # A small letter shows a wrapped line, except in a column whose entries begin with one.
    roomy = {link.below for link in links if link.bond is Bond.UNKNOWN and _had_room(link, sheet)}
    doubtful = {link.below for link in links if link.bond in (Bond.UNKNOWN, Bond.WRAPS)} - roomy
    small: Counter[int] = Counter()
    for line in sheet.lines[first_line:]:
        for phrase in line.phrases:
            if phrase not in doubtful:
                small[phrase.first] += 1 if _begins_small(phrase) else -1
    for link in links:
        if link.bond is Bond.UNKNOWN and _begins_small(link.below) and small[link.below.first] < 0:
            is_alone = any(len(sheet.lines[at].phrases) == 1 for at in (link.start, link.end))
            link.bond = Bond.WRAPS if is_alone or link.below not in roomy else Bond.UNKNOWN
    # A short line ends a cell, and so does a gap that is wider than a wrapped cell's leading.
    gaps = [link.gap for link in links if link.bond is Bond.WRAPS]
    leading = median(gaps) if gaps else min((link.gap for link in links), default=0)
    for link in links:
        is_apart = link.gap > max(leading, 0) + CLEARLY
        if link.bond is Bond.UNKNOWN and (is_apart or link.below in roomy):
            link.bond = Bond.CLOSED
    return links
