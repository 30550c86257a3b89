"""Finds the numbers that count a manuscript's or a statute's lines, in a margin or a gutter."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from layoutcli.geometry import Box, gap, share_inside, union, x_overlap, y_overlap
from layoutcli.labels import CONTAINERS
from layoutcli.models.detection import Detection
from layoutcli.text.lines import Line, runs_of
from layoutcli.text.words import Word

STEPS = {1: 5, 5: 3, 10: 3}  # how many numbers in a row it takes, by what they count in
FEWEST = min(STEPS.values())
MOST_DIGITS = 4
MOST_COLUMNS = 6  # more columns of counting numbers are a table
REACH = 8  # ems from a number to its line
LINE_WORDS = 5
FULL = 0.8  # of the longest line's width
PROSE = 0.4  # share of the lines that are full
RUN_ON = 0.25  # share of them that begin inside a sentence
SPARSE = 2.5  # ems between numbers that do not count every line
INSIDE = 0.5
RULER_NUMBERS = 20
RULER_DRIFT = 0.2  # ems: between the steps of a ruler, and between a number and its line
BARE = 0.4  # share of its numbers that stand on no line of text
# What a model makes of lines that begin with numbers.
MISLED = {"list_item", "table", "document_index", "form", "key_value_region"}


def _columns(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Whole numbers that stand under one another and count evenly."""
    numbers = [w for w in words if w.text.isdecimal() and len(w.text) <= MOST_DIGITS and not w.turn]
    columns: list[list[Word]] = []
    reach = 0.0
    for number in sorted(numbers, key=lambda word: word.left):
        if not columns or number.left > reach:
            columns.append([])
            reach = number.right
        columns[-1].append(number)
        reach = max(reach, number.right)
    for column in (column for column in columns if len(column) >= FEWEST):
        column.sort(key=lambda word: word.top)
        steps = [int(lower.text) - int(upper.text) for upper, lower in pairwise(column)]
        for step, least in STEPS.items():
            counting = {end for at, own in enumerate(steps) if own == step for end in (at, at + 1)}
            if len(counting) >= least and len(counting) > len(column) / 2:
                yield [column[at] for at in sorted(counting)]


def _counts_prose(column: list[Word], runs: list[Line]) -> bool:
    """Not so the numbers of a list, a table's rows or a chart's axis."""
    strip = union(word.body for word in column)
    near = [run for run in runs if gap(run.box, strip) < REACH * run.size]
    if any(min(x_overlap(run.box, strip), y_overlap(run.box, strip)) > 0 for run in near):
        return False
    lines = [
        max(level, key=lambda run: run.width)
        for number in column
        if (level := [run for run in near if y_overlap(run.box, number.body) > 0])
    ]
    longest = max((line.width for line in lines), default=0)
    full = sum(line.width > FULL * longest and line.word_count >= LINE_WORDS for line in lines)
    first_letters = [line.words[0].text[0] for line in lines]
    run_on = sum(letter.isalpha() and not letter.isupper() for letter in first_letters)
    return len(lines) > 2 and full >= PROSE * len(lines) and run_on >= RUN_ON * len(lines)


def _foot(word: Word) -> float:
    _, _, _, bottom = word.body
    return bottom


def _is_a_ruler(column: list[Word], beside: list[Word], detections: list[Detection]) -> bool:
    """Evenly spaced down the outer margin, with or without text beside them, as on pleading paper."""
    levels, drift = [_foot(number) for number in column], RULER_DRIFT * column[0].size
    steps = [lower - upper for upper, lower in pairwise(levels)]
    if len(column) < RULER_NUMBERS or max(steps) - min(steps) > drift:
        return False
    strip = union(word.body for word in column)
    sure = (found for found in detections if found.label in CONTAINERS and found.is_sure)
    if any(share_inside(strip, found.box) > INSIDE for found in sure):
        return False  # the numbered rows of a sheet to fill in
    if not beside or x_overlap(union(word.body for word in beside), strip) > 0:
        return False
    lines = set(map(_foot, beside))
    bare = sum(all(abs(line - level) > drift for line in lines) for level in levels)
    return bare >= BARE * len(column)


def _is_misled(found: Detection, column: list[Word], strip: Box) -> bool:
    if y_overlap(found.box, strip) <= 0:
        return False
    held = sum(share_inside(number.body, found.box) > INSIDE for number in column)
    is_strip = share_inside(found.box, strip) > INSIDE
    is_one_line = found.label == "text" and found.height < 2 * max(n.size for n in column)
    is_dense = min(b.top - a.bottom for a, b in pairwise(column)) < SPARSE * column[0].size
    return is_strip or (is_dense and ((held > 0 and found.label in MISLED) or is_one_line))


def without_line_numbers(
    detections: list[Detection], words: list[Word]
) -> tuple[list[Detection], list[Word], list[list[Word]]]:
    """The detections that they did not mislead, the other words, and each column of numbers."""
    columns = list(_columns(words))
    if not 0 < len(columns) <= MOST_COLUMNS:
        return detections, words, []
    numberings = []
    for column in columns:
        strip, numbers = union(word.body for word in column), set(column)
        listings = (found for found in detections if found.label == "code" and not found.is_weak)
        if any(share_inside(strip, listing.box) > INSIDE for listing in listings):
            continue
        others = [word for word in words if word not in numbers]
        beside = [word for word in others if y_overlap(word.body, strip) > 0]
        if _counts_prose(column, runs_of(beside)) or _is_a_ruler(column, beside, detections):
            numberings.append(column)
            detections, words = [d for d in detections if not _is_misled(d, column, strip)], others
    return detections, words, numberings
