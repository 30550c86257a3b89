"""Reads the lines that were found, each in the way that gives the most."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from layoutcli.arrays import Floats, Pixels
from layoutcli.geometry import Box, share_inside, share_of_smaller, shared_area
from layoutcli.models.detection import Detection
from layoutcli.ocr.coverage import NOT_PROSE
from layoutcli.ocr.engine import OcrEngine, OcrToken, Reading
from layoutcli.ocr.finding import lines_within
from layoutcli.ocr.legibility import (
    FEWEST_STROKES,
    IDEOGRAPH,
    Legibility,
    is_legible,
    legibility_of,
    share_read,
)
from layoutcli.ocr.overlooked import LoneMark, lone_marks, unfound_lines
from layoutcli.ocr.strips import cut_out, window_of
from layoutcli.pages.frame import turned
from layoutcli.pages.render import Window

FIGURES = ("picture", "formula")  # labels: what is unread in these shows no script
SURE = 0.95  # confidence
REPEATED = 0.6  # share of a line that lies in another
POORLY_READ = 0.7  # share of a line
MOST_LINES = 0.6  # of a page
SIDEWAYS, LONE = 1.5, 3  # height over width
INSIDE = 0.5  # share of a line in another


@dataclass(frozen=True, eq=False)
class OcrLine:
    window: Window  # in the raster
    turn: int
    strip: Pixels
    reading: Reading
    legibility: Legibility

    @property
    def has_foreign(self) -> bool:
        return any(token.is_foreign for token in self.reading)

    def to_raster(self, boxes: Sequence[Box]) -> Floats:
        return np.asarray(turned(boxes, self.strip.shape[::-1], self.turn) + self.window[:2] * 2)


def _read(engine: OcrEngine, grey: Pixels, places: Sequence[tuple[Window, int]]) -> list[OcrLine]:
    strips = [cut_out(grey, window, turn, engine.reads_joined_letters) for window, turn in places]
    return [
        OcrLine(window, turn, strip, reading, legibility_of(reading, strip))
        for (window, turn), strip, reading in zip(
            places, strips, engine.read_lines(strips), strict=True
        )
    ]


def _turns(window: Window) -> tuple[int, ...]:
    """A line that is higher than wide is a lone character, or runs up or down the page."""
    left, top, right, bottom = window
    shape = (bottom - top) / (right - left)
    return (0,) if shape < SIDEWAYS else (0, 270, 90) if shape < LONE else (270, 90)


def read_each_way(engine: OcrEngine, grey: Pixels, windows: Sequence[Window]) -> list[OcrLine]:
    """Each line the way up that reads best."""
    lines = _read(engine, grey, [(window, _turns(window)[0]) for window in windows])
    best = {line.window: line for line in lines}
    doubted = [line.window for line in lines if line.legibility.confidence <= SURE]
    for line in _read(engine, grey, [(each, t) for each in doubted for t in _turns(each)[1:]]):
        if share_read([line.legibility]) > share_read([best[line.window].legibility]):
            best[line.window] = line
    return list(best.values())


def _letters_read(lines: Sequence[OcrLine]) -> float:
    return sum(line.legibility.letters * line.legibility.confidence for line in lines)


def _without_repeats(lines: Sequence[OcrLine]) -> list[OcrLine]:
    """Of two that lie on one another, the one that gave more."""
    kept: list[OcrLine] = []
    for line in sorted(lines, key=lambda line: -_letters_read([line])):
        if not any(share_inside(line.window, other.window) > REPEATED for other in kept):
            kept.append(line)
    return [line for line in lines if line in kept]


def with_small_type_parted(
    engine: OcrEngine, grey: Pixels, lines: Sequence[OcrLine]
) -> list[OcrLine]:
    """A box that gives little may hold several lines, of type far smaller than the page's."""
    poor = [
        line
        for line in lines
        if line.legibility.strokes >= FEWEST_STROKES and share_read([line.legibility]) < POORLY_READ
    ]
    if len(poor) > MOST_LINES * len(lines):  # then it is the script or the hand
        return list(lines)
    inner = {line: lines_within(engine, grey, line.window) for line in poor if not line.turn}
    windows = [(window_of(box, grey), 0) for boxes in inner.values() for box in boxes]
    again = iter(_read(engine, grey, windows))
    parted = []
    for line in lines:
        own = list(islice(again, len(inner.get(line, ()))))
        parted += own if _letters_read(own) > _letters_read([line]) else [line]
    return _without_repeats(parted) if windows else parted


def _as_unread(grey: Pixels, line: OcrLine) -> OcrLine:
    """With all its ink: words that are blurred into a blot have been cleared away as a rule."""
    strip = cut_out(grey, line.window, line.turn, is_joined=True)
    return replace(line, strip=strip, reading=())


def _is_credible(line: OcrLine) -> bool:
    """What the finder overlooks is mostly blurred, and the reader can be sure that a blot is a dash."""
    height, width = line.strip.shape
    return line.legibility.confidence > SURE and line.legibility.letters >= width / height


def _with_unfound(
    engine: OcrEngine, grey: Pixels, lines: Sequence[OcrLine], regions: Sequence[Detection]
) -> list[OcrLine]:
    """With the lines that the texts and tables have besides. All that read badly lose their reading."""
    windows = [line.window for line in lines]
    figures = [window_of(each.box, grey) for each in regions if each.label in FIGURES]
    for region in regions:
        if region.label not in NOT_PROSE:
            windows += list(unfound_lines(grey, region.box, windows, figures))
    new = _read(engine, grey, [(window, 0) for window in windows[len(lines) :]])
    return [
        *(line if is_legible(line.reading) else _as_unread(grey, line) for line in lines),
        *(line if _is_credible(line) else _as_unread(grey, line) for line in new),
    ]


def _dash_line(grey: Pixels, mark: LoneMark) -> OcrLine:
    strip = cut_out(grey, mark.window)
    reading = [OcrToken(mark.dash, 0, strip.shape[1], 1.0, 1.0)]
    return OcrLine(mark.window, 0, strip, reading, legibility_of(reading, strip))


def _with_lone_marks(
    engine: OcrEngine, grey: Pixels, lines: Sequence[OcrLine], tables: Sequence[Box]
) -> list[OcrLine]:
    """A dash is told by its shape: alone in a box of its own size, it is read as "1" or "一".

    The reader is asked about any other mark that it has not read, and must be sure.
    """
    legible = [line for line in lines if is_legible(line.reading)]
    longer = [line.window for line in legible if line.legibility.letters > IDEOGRAPH]
    marks = dict.fromkeys(mark for table in tables for mark in lone_marks(grey, table, longer))
    unread = [
        (mark.window, 0)
        for mark in marks
        if not mark.dash and not any(shared_area(mark.window, line.window) for line in legible)
    ]
    new = [line for line in _read(engine, grey, unread) if line.legibility.confidence > SURE]
    new += [_dash_line(grey, mark) for mark in marks if mark.dash]
    kept = [
        line
        for line in lines
        if line.window in longer
        or not any(share_of_smaller(line.window, other.window) > INSIDE for other in new)
    ]
    return kept + new


def with_overlooked(
    engine: OcrEngine, grey: Pixels, lines: Sequence[OcrLine], regions: Sequence[Detection]
) -> list[OcrLine]:
    """With what the line finder has left in the texts and tables, whose boxes are in the raster."""
    tables = [region.box for region in regions if region.label == "table"]
    return _with_lone_marks(engine, grey, _with_unfound(engine, grey, lines, regions), tables)
