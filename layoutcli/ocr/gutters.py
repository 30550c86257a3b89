"""Keeps a scan's columns apart.

In a newspaper the gutters are narrower than the spaces of its justified lines, so no width of gap
tells them apart. Lines of prose are numbered instead, and later stages keep to the numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby, pairwise
from operator import attrgetter

import numpy as np
from msgspec import structs

from layoutcli.arrays import Floats
from layoutcli.geometry import Box, share_inside, union
from layoutcli.labels import FURNITURE, WRAPPERS
from layoutcli.models.detection import Detection
from layoutcli.pages.frame import as_rows
from layoutcli.text.words import Word

# Lengths are in ems.
NARROWEST_GUTTER = 0.45
FLUSH = 0.3  # lines that begin so near one another begin together
REACH = 7  # up and down from a line
NARROWEST_COLUMN = 7
FLUSH_LINES = 5  # beside a gutter, within that reach
FEWEST_WORDS = 3  # of a line of prose
LETTERS = 0.7  # the share of its characters, at least
INSIDE = 0.6  # share of a line in a region
FEWEST_LINES, FEWEST_ROWS = 2, 12  # on each side of a gutter: in a text, and in a supposed table
EQUAL_WIDTH = 0.8  # of a page's columns, and seldom of a table's
PROSE = 0.7  # share of the words in a supposed table
UNPARTED = WRAPPERS | FURNITURE | {"picture", "formula", "code", "document_index"}

by_line = attrgetter("line")


def _is_gutter(before: Word, after: Word, bodies: Floats) -> bool:
    """Whether this gap goes on up or down the page, with lines beginning at its right side."""
    em, (start, top, _, bottom) = after.size, after.body
    if start - before.body[2] < NARROWEST_GUTTER * em:
        return False
    left, tops, right, _ = bodies.T
    in_the_way = tops[(left < start - FLUSH * em) & (right > start - NARROWEST_GUTTER * em)]
    highest = in_the_way[in_the_way < top].max(initial=top - REACH * em)
    lowest = in_the_way[in_the_way > top].min(initial=bottom + REACH * em)
    is_flush = (np.abs(left - start) < FLUSH * em) & (tops > highest) & (tops < lowest)
    return int(is_flush.sum()) >= FLUSH_LINES


def _is_prose(words: Sequence[Word]) -> bool:
    text = "".join(word.text for word in words)
    return (
        len(words) >= FEWEST_WORDS
        and words[-1].body[2] - words[0].body[0] > NARROWEST_COLUMN * words[0].size
        and sum(map(str.isalpha, text)) > LETTERS * len(text)
    )


def _parted(line: Sequence[Word], bodies: Floats) -> Iterator[Sequence[Word]]:
    start = 0
    for at, (before, after) in enumerate(pairwise(line), 1):
        is_wide = before.body[2] - line[start].body[0] > NARROWEST_COLUMN * before.size
        if is_wide and _is_gutter(before, after, bodies):
            yield line[start:at]
            start = at
    yield line[start:]


def with_lines_numbered(lines: Sequence[Sequence[Word]]) -> tuple[Word, ...]:
    """The words of these lines, each given from the left, with `line` set in those of prose."""
    bodies = as_rows([word.body for line in lines for word in line])
    numbers, words = count(1), list[Word]()
    for line in lines:
        for part in [line] if line[0].turn else _parted(line, bodies):
            number = next(numbers) if not part[0].turn and _is_prose(part) else 0
            words += [structs.replace(word, line=number) for word in part]
    return tuple(words)


def _columns(lines: Sequence[Box]) -> list[list[Box]]:
    """These lines in groups from the left, of which none reaches into the next."""
    columns: list[list[Box]] = []
    edge = -np.inf
    for line in sorted(lines):
        left, _, right, _ = line
        if left > edge:
            columns.append([])
        columns[-1].append(line)
        edge = max(edge, right)
    return columns


def _are_page_columns(columns: list[list[Box]], table: Detection, words: Sequence[Word]) -> bool:
    widths = [right - left for left, _, right, _ in map(union, columns)]
    inside = [word.line > 0 for word in words if share_inside(word.body, table.box) > INSIDE]
    return (
        min(map(len, columns)) >= FEWEST_ROWS
        and min(widths) > EQUAL_WIDTH * max(widths)
        and sum(inside) > PROSE * len(inside)
    )


def in_columns(detections: Sequence[Detection], words: Sequence[Word]) -> list[Detection]:
    """With a box of text for each column, in place of one that lies across a gutter."""
    numbered = groupby(sorted((word for word in words if word.line), key=by_line), by_line)
    lines = [union(word.body for word in own) for _, own in numbered]
    result = []
    for found in detections:
        own = [line for line in lines if share_inside(line, found.box) > INSIDE]
        columns = [] if found.label in UNPARTED else _columns(own)
        is_parted = len(columns) > 1 and min(map(len, columns)) >= FEWEST_LINES
        if is_parted and (found.label != "table" or _are_page_columns(columns, found, words)):
            _, top, _, bottom = found.box
            label = "text" if found.label == "table" else found.label
            boxes = ((left, top, right, bottom) for left, _, right, _ in map(union, columns))
            result += [replace(found, label=label, box=box) for box in boxes]
        else:
            result.append(found)
    return result
