"""Reads the words of an upright, level page, or of some parts of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from layoutcli.arrays import Pixels
from layoutcli.geometry import Box, area, share_inside, shared_area
from layoutcli.models.detection import Detection
from layoutcli.ocr.engine import OcrEngine, OcrToken
from layoutcli.ocr.finding import lines_in
from layoutcli.ocr.gutters import with_lines_numbered
from layoutcli.ocr.legibility import share_read
from layoutcli.ocr.lines import OcrLine, read_each_way, with_overlooked, with_small_type_parted
from layoutcli.ocr.lookalikes import respelt, settled
from layoutcli.ocr.strips import window_of
from layoutcli.ocr.typefaces import bold_words, even_sizes
from layoutcli.ocr.unread import with_unread_marked
from layoutcli.ocr.words import pieces_of
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.text.scripts import cleaned
from layoutcli.text.words import Word

KNOWN, KNOWN_LINE = 0.3, 0.5  # shares of a word and of a line that lie under the text layer's
WATERMARK = 3  # times as thick as a line


@dataclass(frozen=True)
class Recognised:
    words: tuple[Word, ...] = ()
    confidence: float = 0.0  # over all lines but those with foreign words
    # The boxes of those words that are marks:
    foreign: tuple[Box, ...] = ()  # for a script that the engine does not know
    illegible: tuple[Box, ...] = ()


def _words(lines: Sequence[OcrLine], frame: Frame) -> Iterator[list[tuple[Word, OcrToken]]]:
    """Those of each line, with the tokens that they come from."""
    spelt = settled(respelt([line.reading for line in lines]), [line.window for line in lines])
    pieces = [
        pieces_of([replace(t, text=text) for t, text in zip(x.reading, own, strict=True)], x.strip)
        for x, own in zip(lines, spelt, strict=True)
    ]
    sizes, unit = even_sizes(pieces), frame.size[1] / frame.raster[1]
    for line, own, size, bolds in zip(lines, pieces, sizes, bold_words(pieces, sizes), strict=True):
        boxes = as_boxes(frame.from_raster(line.to_raster([piece.box for piece in own])))
        bodies = as_boxes(frame.from_raster(line.to_raster([piece.body for piece in own])))
        each = zip(own, boxes, bodies, bolds, line.reading, strict=True)
        yield [
            (Word(text, box, body, size * unit, bold=bold, turn=line.turn), token)
            for piece, box, body, bold, token in each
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


def _in_raster(regions: Sequence[Detection], frame: Frame) -> list[Detection]:
    boxes = as_boxes(frame.to_raster([region.box for region in regions]))
    return [replace(region, box=box) for region, box in zip(regions, boxes, strict=True)]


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
    lines = read_each_way(engine, grey, [window_of(line, grey) for line in found])
    lines = with_small_type_parted(engine, grey, lines)
    asked = [each for each in regions if any(share_inside(each.box, part) > 0.5 for part in parts)]
    lines = with_overlooked(engine, grey, lines, _in_raster(asked, frame))
    lines = with_unread_marked(engine, lines, _in_raster(regions, frame))
    if not (worded := [line for line in lines if line.reading]):
        return Recognised()
    new = [
        [(word, token) for word, token in own if not _is_known(word.body, bodies, KNOWN)]
        for own in _words(worded, frame)
    ]
    marks = [(word.box, token.is_foreign) for own in new for word, token in own if token.is_mark]
    judged = [line.legibility for line in lines if not line.has_foreign]
    return Recognised(
        with_lines_numbered([[word for word, _ in own] for own in new if own]),
        share_read(judged) if judged else 1.0,
        foreign=tuple(box for box, is_foreign in marks if is_foreign),
        illegible=tuple(box for box, is_foreign in marks if not is_foreign),
    )
