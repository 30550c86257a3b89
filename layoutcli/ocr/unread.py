"""Judges what is left unread on a page: words, whole lines, or all of it."""

from collections.abc import Sequence
from dataclasses import replace

from layoutcli.geometry import Box, share_inside
from layoutcli.models.detection import Detection
from layoutcli.ocr.engine import OcrEngine, OcrToken
from layoutcli.ocr.legibility import is_legible, legibility_of, share_read
from layoutcli.ocr.lines import SURE, OcrLine
from layoutcli.ocr.marking import with_marks
from layoutcli.ocr.stretches import DOUBTED

# Unread lines show another script when they have this share of a page's strokes, or this many.
MOSTLY_UNREAD, UNREAD_STROKES = 0.6, 24
NEARLY_ALL = 0.85  # of a line: on such a page, one that is read less well is in that script too
PROSE_LETTERS = 15
SPECK = 1.5  # times its height
NO_SCRIPT = ("picture", "formula")  # labels: what is unread in these shows nothing
INSIDE = 0.5  # share of a line in a region


def _strokes(lines: Sequence[OcrLine]) -> float:
    return sum(line.legibility.strokes for line in lines)


def _is_speck(line: OcrLine, regions: Sequence[Box]) -> bool:
    """One shape that gave no letter, and in which the model saw nothing either."""
    height, width = line.strip.shape
    is_unseen = not any(share_inside(line.window, region) > INSIDE for region in regions)
    return width < SPECK * height and not is_legible(line.reading) and is_unseen


def _marked(engine: OcrEngine, lines: Sequence[OcrLine]) -> list[OcrLine]:
    """What was taken for a foreign word's letters no longer counts as read."""
    readings = with_marks(engine, [line.reading for line in lines], [line.strip for line in lines])
    marked = [replace(line, reading=own) for line, own in zip(lines, readings, strict=True)]
    return [
        replace(line, legibility=legibility_of(line.reading, line.strip))
        if line.has_foreign
        else line
        for line in marked
    ]


def _is_mostly_foreign(lines: Sequence[OcrLine]) -> bool:
    unread = [line for line in lines if line.legibility.is_unread]
    return _strokes(unread) > max(MOSTLY_UNREAD * _strokes(lines), UNREAD_STROKES / 2)


def _is_sure_prose(line: OcrLine) -> bool:
    """Too long to be foreign letters that all look Latin."""
    is_sure = all(token.weakest >= DOUBTED for token in line.reading)
    letters = sum(letter.isalpha() for token in line.reading for letter in token.text)
    return is_sure and letters >= PROSE_LETTERS and not line.legibility.is_unread


def _unread_by_count(lines: Sequence[OcrLine], regions: Sequence[Box]) -> list[OcrLine]:
    """The unread lines, and those beside them: look-alike letters make them seem read.

    This tells a script that the spotter has missed, or one that was not named to Tesseract.
    """
    unread = [line for line in lines if line.legibility.is_unread]
    if _strokes(unread) < UNREAD_STROKES:
        return []
    beside = [line for line in lines if share_read([line.legibility]) < NEARLY_ALL]
    for region in regions:
        own = [line for line in lines if share_inside(line.window, region) > INSIDE]
        if own_unread := [line for line in own if line in unread]:
            is_all = _strokes(own_unread) > MOSTLY_UNREAD * _strokes(own)
            beside += [line for line in own if is_all or share_read([line.legibility]) < SURE]
    return unread + beside


def with_unread_marked(
    engine: OcrEngine, lines: Sequence[OcrLine], regions: Sequence[Detection]
) -> list[OcrLine]:
    """The regions' boxes are in the raster."""
    boxes = [region.box for region in regions]
    figures = [region.box for region in regions if region.label in NO_SCRIPT]
    in_figures = [x for x in lines if any(share_inside(x.window, box) > INSIDE for box in figures)]
    others = [line for line in lines if line not in in_figures and not _is_speck(line, boxes)]
    prose = _marked(engine, others)
    in_figures = _marked(engine, in_figures)
    if _is_mostly_foreign(prose + in_figures):
        unread = [line for line in prose + in_figures if not _is_sure_prose(line)]
    else:
        unread = _unread_by_count([line for line in prose if not line.has_foreign], boxes)
        in_figures = [
            replace(line, reading=[replace(token, is_foreign=False) for token in line.reading])
            for line in in_figures
        ]
    return [
        replace(line, reading=[OcrToken.mark(0, line.strip.shape[1], is_foreign=True)])
        if line in unread
        else line
        for line in prose + in_figures
    ]
