"""Finds the line of a region that each glyph belongs to, and its characters in that region's text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box
from layoutcli.pages.sketches import UNKNOWN
from layoutcli.results.types import Page, Region
from layoutcli.tagging.aligning import agreement, letters_of, places_in
from layoutcli.tagging.drawing import Paints
from layoutcli.text.scripts import RIGHT_TO_LEFT

# In the size of the larger of two glyphs:
WORD_GAP = 0.3
OFF_THE_BASELINE = 0.6
SLACK = 0.5  # page units around a line, or around a box without area
SHORTEST_PAGE = 400  # units along it
IN_LINE = 0.25  # the share of a word that must lie in a line
AS_WELL = 0.9  # a smaller line that holds a word so nearly as well is its own


@dataclass(frozen=True)
class PlacedLine:
    """Glyphs in the order of reading or, if the line runs from the right, as the file has them."""

    region: Region
    glyphs: list[int]
    offsets: list[int]  # for each, where its character is in the region's text
    runs_from_the_right: bool


def zoom_of(page: Page) -> float:
    """What enlarges a page that is only a few units long, so that tolerances in points hold."""
    return max(1, SHORTEST_PAGE / max(page.width, page.height))


def levelled(boxes: ArrayLike, page: Page) -> Floats:
    """From boxes around things that lie aslant on a crooked scan to those of the things, zoomed."""
    rows: Floats = np.asarray(boxes, float).reshape(-1, 4) * zoom_of(page)
    if not (skew := page.skew):
        return rows
    cos, sin = math.cos(math.radians(skew)), math.sin(math.radians(skew))
    centres = (rows[:, :2] + rows[:, 2:]) / 2 @ np.array([[cos, sin], [-sin, cos]])
    spread = np.array([[cos, abs(sin)], [abs(sin), cos]])
    halves = ((rows[:, 2:] - rows[:, :2]) / 2 @ np.linalg.inv(spread)).clip(0)
    return np.hstack([centres - halves, centres + halves])


def padded(boxes: Floats, margin: float) -> Floats:
    return np.asarray(boxes + np.array([-margin, -margin, margin, margin]))


def areas(boxes: Floats) -> Floats:
    return np.asarray((boxes[..., 2:] - boxes[..., :2]).clip(0).prod(axis=-1))


def shares_inside(inner: Floats, outer: Floats) -> Floats:
    """For each of `inner` a row, with the share of it that lies in each of `outer`."""
    inner = padded(inner, SLACK / 10)
    x0, y0, x1, y1 = inner.T[:, :, None]
    across = (np.minimum(x1, outer[:, 2]) - np.maximum(x0, outer[:, 0])).clip(0)
    down = (np.minimum(y1, outer[:, 3]) - np.maximum(y0, outer[:, 1])).clip(0)
    return np.asarray(across * down / areas(inner)[:, None])


def distances(boxes: Floats, box: ArrayLike) -> Floats:
    """From each of `boxes` to this one: a row of the gaps across and down, which may be 0."""
    other = np.asarray(box)
    return np.asarray(np.maximum(boxes[:, :2] - other[2:], other[:2] - boxes[:, 2:]).clip(0))


def _words(paints: Paints, glyphs: Array) -> tuple[list[list[int]], Floats]:
    """Glyphs that are painted in turn and side by side, with the blanks after them; and their ink."""
    boxes, is_blank = paints.boxes[glyphs], np.array([not paints.texts[g] for g in glyphs.tolist()])
    sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    size = np.maximum(np.maximum(sizes[:-1], sizes[1:]), SLACK)
    gap = np.maximum(boxes[1:, :2] - boxes[:-1, 2:], boxes[:-1, :2] - boxes[1:, 2:]).max(axis=1)
    (across, down), (x, y) = (
        np.diff(paints.origins[glyphs], axis=0).T,
        paints.directions[glyphs][1:].T,
    )
    leaves_line = np.abs(x * down - y * across) > OFF_THE_BASELINE * size
    breaks = leaves_line | (~is_blank[1:] & (is_blank[:-1] | (gap > WORD_GAP * size)))
    starts = np.flatnonzero(np.r_[True, breaks])
    first = np.repeat(starts, np.diff(starts, append=len(glyphs)))
    inked = np.where(is_blank[:, None], boxes[first], boxes)
    lows, highs = (
        np.minimum.reduceat(inked[:, :2], starts),
        np.maximum.reduceat(inked[:, 2:], starts),
    )
    numbers, ends = glyphs.tolist(), [*starts[1:].tolist(), len(glyphs)]
    words = [numbers[start:end] for start, end in zip(starts.tolist(), ends, strict=True)]
    return words, np.hstack([lows, highs])


def _lines(region: Region) -> Iterator[tuple[Region, int, str, Box]]:
    """Each with where it begins in the text."""
    start, texts = 0, []
    for text in (region.text or "").split("\n"):
        texts += [(start, text)] if text.strip() else []
        start += len(text) + 1
    if len(texts) == len(region.lines):
        yield from ((region, *line, box) for line, box in zip(texts, region.lines, strict=True))
    elif texts:
        yield region, 0, region.text or "", region.box


def _homes(words: Floats, lines: Floats) -> list[int]:
    """For each word the number of its line, or -1."""
    lines = padded(lines, SLACK)
    homes: list[int] = []
    for some in np.array_split(words, 1 + len(words) * len(lines) // 2**20):
        shares = shares_inside(some, lines)
        best = shares.max(axis=1, keepdims=True)
        smallest = np.where(shares >= AS_WELL * best, areas(lines), np.inf).argmin(axis=1)
        homes += np.where(best[:, 0] >= IN_LINE, smallest, -1).tolist()
    return homes


def _matched(glyphs: list[int], paints: Paints, target: str) -> tuple[int, list[int | None]]:
    """How many letters agree, and for each glyph its first letter's place in `target`."""
    letters, owners = letters_of(paints.texts[glyph] for glyph in glyphs)
    places = places_in(target, letters)
    firsts: list[int | None] = [None] * len(glyphs)
    for owner, place in zip(reversed(owners), reversed(places), strict=True):
        firsts[owner] = firsts[owner] if place is None else place
    return len(target) if letters == target else agreement(target, letters, places), firsts


def _along(glyph: int, paints: Paints, direction: Floats) -> float:
    return float(paints.origins[glyph] @ direction)


def _without_copies(
    glyphs: list[int], places: list[int | None], paints: Paints
) -> list[tuple[int, int | None]]:
    """Leaves out each operation whose letters the line does not have: a shadow, or hidden text."""
    pairs = list(zip(glyphs, places, strict=True))
    # PDFium names no character for a glyph that it takes for a copy.
    unmatched = ((glyph, paints.texts[glyph]) for glyph, place in pairs if place is None)
    lost = {paints.steps[glyph] for glyph, text in unmatched if text.isalnum() or text == UNKNOWN}
    if lost:
        lost -= {paints.steps[glyph] for glyph, place in pairs if place is not None}
    return [pair for pair in pairs if paints.steps[pair[0]] not in lost] if lost else pairs


def _placed(
    region: Region, start: int, text: str, words: Sequence[list[int]], paints: Paints
) -> PlacedLine:
    target, offsets = letters_of(text, start)
    glyphs, direction = [glyph for word in words for glyph in word], paints.directions[words[0][0]]
    if from_the_right := bool(RIGHT_TO_LEFT.search(text)):
        glyphs.sort(key=lambda glyph: -_along(glyph, paints, direction))
    agreeing, places = _matched(glyphs, paints, target)
    if agreeing < len(target) and not from_the_right:
        in_turn = sorted(words, key=lambda word: _along(word[0], paints, direction))
        others = [glyph for word in in_turn for glyph in word]
        if others != glyphs and (again := _matched(others, paints, target))[0] > agreeing:
            glyphs, places = others, again[1]
    # Letters that run the other way are matched too loosely to tell what is a copy.
    pairs = (
        zip(glyphs, places, strict=True)
        if from_the_right
        else _without_copies(glyphs, places, paints)
    )
    found, offset = [], offsets[0]
    for glyph, place in pairs:
        offset = offset if place is None else offsets[place]
        found.append((glyph, offset))
    if from_the_right:
        found.sort()
    return PlacedLine(region, [g for g, _ in found], [at for _, at in found], from_the_right)


def placed_lines(page: Page, paints: Paints, glyphs: Array) -> list[PlacedLine]:
    """The lines that hold some of these glyphs, in the order of the regions. `paints` are level."""
    lines = [line for region in page.regions for line in _lines(region)]
    if not lines or not len(glyphs):
        return []
    words, boxes = _words(paints, glyphs)
    homes = _homes(boxes, levelled([box for *_, box in lines], page))
    by_line = groupby(sorted(range(len(words)), key=homes.__getitem__), key=homes.__getitem__)
    return [
        _placed(*lines[home][:3], [words[number] for number in numbers], paints)
        for home, numbers in by_line
        if home >= 0
    ]
