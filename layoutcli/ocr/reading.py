"""Reads the words of an upright, level page, or of some parts of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from layoutcli.arrays import Floats, Pixels
from layoutcli.geometry import Box, area, share_inside, shared_area
from layoutcli.models.detection import Detection
from layoutcli.ocr.engine import OcrEngine, Reading
from layoutcli.ocr.finding import lines_in, lines_within
from layoutcli.ocr.gutters import with_lines_numbered
from layoutcli.ocr.legibility import FEWEST_STROKES, Legibility, legibility_of, share_read
from layoutcli.ocr.lookalikes import respelt, settled
from layoutcli.ocr.strips import cut_out, window_of
from layoutcli.ocr.typefaces import bold_words, even_sizes
from layoutcli.ocr.words import pieces_of
from layoutcli.pages.frame import Frame, as_boxes, turned
from layoutcli.pages.render import Window
from layoutcli.text.scripts import cleaned
from layoutcli.text.words import Word

LEGIBLE, SURE = 0.5, 0.95  # confidence
REPEATED = 0.6  # share of a line that lies in another
POORLY_READ = 0.7  # share of a line
SIDEWAYS, LONE = 1.5, 3  # height over width
KNOWN, KNOWN_LINE = 0.3, 0.5  # shares of a word and of a line that lie under the text layer's
WATERMARK = 3  # times as thick as a line
# Unread lines show another script when they have this share of a page's strokes, or this many.
MOSTLY_UNREAD, UNREAD_STROKES = 0.6, 24
NEARLY_ALL = 0.85  # of a line: on such a page, one that is read less well is in that script too
NO_SCRIPT = ("picture", "formula")  # labels: what is unread in these shows nothing
INSIDE = 0.5  # share of a line in a region


@dataclass(frozen=True)
class Recognised:
    words: tuple[Word, ...] = ()
    confidence: float = 0.0  # over all lines but the unread ones
    unread: tuple[Box, ...] = ()  # the lines in a script that the engine does not know


@dataclass(frozen=True, eq=False)
class _Line:
    window: Window  # in the raster
    turn: int
    strip: Pixels
    reading: Reading
    legibility: Legibility

    def to_raster(self, boxes: Sequence[Box]) -> Floats:
        return np.asarray(turned(boxes, self.strip.shape[::-1], self.turn) + self.window[:2] * 2)


def _read(engine: OcrEngine, grey: Pixels, places: Sequence[tuple[Window, int]]) -> list[_Line]:
    strips = [cut_out(grey, window, turn, engine.reads_joined_letters) for window, turn in places]
    return [
        _Line(window, turn, strip, reading, legibility_of(reading, strip))
        for (window, turn), strip, reading in zip(
            places, strips, engine.read_lines(strips), strict=True
        )
    ]


def _turns(window: Window) -> tuple[int, ...]:
    """A line that is higher than wide is a lone character, or runs up or down the page."""
    left, top, right, bottom = window
    shape = (bottom - top) / (right - left)
    return (0,) if shape < SIDEWAYS else (0, 270, 90) if shape < LONE else (270, 90)


def _read_each_way(engine: OcrEngine, grey: Pixels, windows: Sequence[Window]) -> list[_Line]:
    """Each line the way up that reads best."""
    lines = _read(engine, grey, [(window, _turns(window)[0]) for window in windows])
    best = {line.window: line for line in lines}
    doubted = [line.window for line in lines if line.legibility.confidence <= SURE]
    for line in _read(engine, grey, [(each, t) for each in doubted for t in _turns(each)[1:]]):
        if share_read([line.legibility]) > share_read([best[line.window].legibility]):
            best[line.window] = line
    return list(best.values())


def _letters_read(lines: Sequence[_Line]) -> float:
    return sum(line.legibility.letters * line.legibility.confidence for line in lines)


def _without_repeats(lines: Sequence[_Line]) -> list[_Line]:
    """Of two that lie on one another, the one that gave more."""
    kept: list[_Line] = []
    for line in sorted(lines, key=lambda line: -_letters_read([line])):
        if not any(share_inside(line.window, other.window) > REPEATED for other in kept):
            kept.append(line)
    return [line for line in lines if line in kept]


def _with_small_type_parted(engine: OcrEngine, grey: Pixels, lines: Sequence[_Line]) -> list[_Line]:
    """A box that gives little may hold several lines, of type far smaller than the page's."""
    poor = [
        line
        for line in lines
        if line.legibility.strokes >= FEWEST_STROKES and share_read([line.legibility]) < POORLY_READ
    ]
    if len(poor) > MOSTLY_UNREAD * len(lines):  # then it is the script or the hand
        return list(lines)
    inner = {line: lines_within(engine, grey, line.window) for line in poor if not line.turn}
    windows = [(window_of(box, grey), 0) for boxes in inner.values() for box in boxes]
    again = iter(_read(engine, grey, windows))
    parted = []
    for line in lines:
        own = list(islice(again, len(inner.get(line, ()))))
        parted += own if _letters_read(own) > _letters_read([line]) else [line]
    return _without_repeats(parted) if windows else parted


def _strokes(lines: Sequence[_Line]) -> float:
    return sum(line.legibility.strokes for line in lines)


def _in_another_script(lines: Sequence[_Line], regions: Sequence[Detection]) -> list[_Line]:
    """The unread lines, and those beside them: look-alike letters make them seem read.

    The regions' boxes are in the raster.
    """
    unread = [line for line in lines if line.legibility.is_unread]
    if _strokes(unread) > max(MOSTLY_UNREAD * _strokes(lines), UNREAD_STROKES / 2):
        return list(lines)
    for region in regions:
        if region.label in NO_SCRIPT:
            unread = [line for line in unread if share_inside(line.window, region.box) <= INSIDE]
    if _strokes(unread) < UNREAD_STROKES:
        return []
    beside = [line for line in lines if share_read([line.legibility]) < NEARLY_ALL]
    for region in regions:
        own = [line for line in lines if share_inside(line.window, region.box) > INSIDE]
        if own_unread := [line for line in own if line in unread]:
            is_all = _strokes(own_unread) > MOSTLY_UNREAD * _strokes(own)
            beside += [line for line in own if is_all or share_read([line.legibility]) < SURE]
    return list(dict.fromkeys(unread + beside))


def _words(lines: Sequence[_Line], frame: Frame) -> Iterator[list[Word]]:
    """Those of each line."""
    spelt = settled(respelt([line.reading for line in lines]), [line.window for line in lines])
    pieces = [
        pieces_of([replace(t, text=text) for t, text in zip(x.reading, own, strict=True)], x.strip)
        for x, own in zip(lines, spelt, strict=True)
    ]
    sizes, unit = even_sizes(pieces), frame.size[1] / frame.raster[1]
    for line, own, size, bolds in zip(lines, pieces, sizes, bold_words(pieces, sizes), strict=True):
        boxes = as_boxes(frame.from_raster(line.to_raster([piece.box for piece in own])))
        bodies = as_boxes(frame.from_raster(line.to_raster([piece.body for piece in own])))
        yield [
            Word(text, box, body, size * unit, bold=bold, turn=line.turn)
            for piece, box, body, bold in zip(own, boxes, bodies, bolds, strict=True)
            if (text := cleaned(piece.text))
        ]


def _is_known(box: Box, known: Sequence[Box], share: float) -> bool:
    """Whether words of the text layer lie here. A watermark's are too large to be meant."""
    most = WATERMARK * _thickness(box)
    under = sum(shared_area(other, box) for other in known if _thickness(other) < most)
    return under > share * area(box)


def _thickness(box: Box) -> float:
    left, top, right, bottom = box
    return min(right - left, bottom - top)


def recognise(
    engine: OcrEngine,
    grey: Pixels,
    frame: Frame,
    parts: Sequence[Box],
    known: Sequence[Word] = (),
    regions: Sequence[Detection] = (),
) -> Recognised:
    """The words in these parts of the page, other than the known ones."""
    bodies = [word.body for word in known]
    taken = as_boxes(frame.to_raster(bodies))
    found: list[Box] = []
    for part in as_boxes(frame.to_raster(parts)):
        found += [
            line
            for line in lines_in(engine, grey, part)
            if not _is_known(line, taken, KNOWN_LINE)
            and not any(share_inside(line, earlier) > 0.5 for earlier in found)
        ]
    lines = _read_each_way(engine, grey, [window_of(line, grey) for line in found])
    lines = _with_small_type_parted(engine, grey, lines)
    boxes = as_boxes(frame.to_raster([region.box for region in regions]))
    in_raster = [replace(region, box=box) for region, box in zip(regions, boxes, strict=True)]
    foreign = _in_another_script(lines, in_raster)
    unread = tuple(as_boxes(frame.from_raster([line.window for line in foreign])))
    lines = [line for line in lines if line not in foreign]
    legible = [
        line
        for line in lines
        if line.legibility.confidence >= LEGIBLE and not line.legibility.is_unread
    ]
    if not legible:
        return Recognised(unread=unread)
    new = (
        [w for w in own if not _is_known(w.body, bodies, KNOWN)] for own in _words(legible, frame)
    )
    words = with_lines_numbered([own for own in new if own])
    return Recognised(words, share_read([line.legibility for line in lines]), unread)
