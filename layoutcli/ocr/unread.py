"""Judges what is left unread on a page: words, whole lines, or all of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from layoutcli.geometry import Box, share_inside
from layoutcli.models.detection import Detection
from layoutcli.ocr.engine import OcrEngine, OcrToken, Reading
from layoutcli.ocr.legibility import is_legible
from layoutcli.ocr.lines import FIGURES, SURE, OcrLine
from layoutcli.ocr.marking import in_order, with_marks
from layoutcli.ocr.strips import INK

# Unread lines show a page in another script when they have this share of its strokes, and so many.
MOSTLY_UNREAD, FEWEST_STROKES = 0.6, 12
SCRAWL = 24  # strokes of an unread line: whatever was made of it is made up, as of a signature
PROSE_LETTERS = 15
NUMBER = re.compile(r"\W*\d[\d.,:/-]*\d\W*")
SPECK = 1.5  # times its height
SOLID = 0.75  # share of its box that a bullet fills, and no letter
INSIDE = 0.5  # share of a line in a region


def _is_speck(line: OcrLine, regions: Sequence[Box]) -> bool:
    """One shape that gave no letter: a solid one, or one in which the model saw nothing either."""
    height, width = line.strip.shape
    if width >= SPECK * height or is_legible(line.reading):
        return False
    ink = (line.strip < INK).view(np.uint8)
    _, _, across, down = cv2.boundingRect(ink)
    is_solid = across > down / 2 and ink.sum() > SOLID * across * down
    return is_solid or not any(share_inside(line.window, region) > INSIDE for region in regions)


def _marked(engine: OcrEngine, lines: Sequence[OcrLine]) -> list[OcrLine]:
    readings = with_marks(engine, [line.reading for line in lines], [line.strip for line in lines])
    return [replace(line, reading=own) for line, own in zip(lines, readings, strict=True)]


def _share_unread(line: OcrLine) -> float:
    """The count of strokes tells a script that the spotter has missed."""
    if not line.has_foreign:
        return float(line.legibility.is_unread)
    foreign = sum(token.right - token.left for token in line.reading if token.is_foreign)
    return float(foreign / line.strip.shape[1])


def _is_mostly_foreign(lines: Sequence[OcrLine]) -> bool:
    strokes = sum(line.legibility.strokes for line in lines)
    unread = sum(line.legibility.strokes * _share_unread(line) for line in lines)
    return unread > max(MOSTLY_UNREAD * strokes, FEWEST_STROKES)


def _is_number(token: OcrToken) -> bool:
    return token.confidence > SURE and bool(NUMBER.fullmatch(token.text))


def _on_foreign_page(line: OcrLine) -> Reading:
    """Only numbers are trusted there, and lines that foreign letters could not all look like."""
    is_sure = all(token.confidence > SURE for token in line.reading)
    letters = sum(letter.isalpha() for token in line.reading for letter in token.text)
    is_telling = letters >= PROSE_LETTERS or any(map(_is_number, line.reading))
    if is_sure and is_telling and not line.legibility.is_unread:
        return line.reading
    if not any(map(_is_number, line.reading)):
        return [OcrToken.mark(0, line.strip.shape[1], is_foreign=True)] if line.reading else []
    return in_order([token if _is_number(token) else token.as_foreign() for token in line.reading])


def _on_known_page(line: OcrLine, is_in_figure: bool) -> Reading:
    is_scrawl = line.legibility.is_unread and line.legibility.strokes >= SCRAWL
    if is_scrawl and line.reading and not line.has_foreign:
        return [OcrToken.mark(0, line.strip.shape[1])]
    return [replace(t, is_foreign=False) for t in line.reading] if is_in_figure else line.reading


def with_unread_marked(
    engine: OcrEngine, lines: Sequence[OcrLine], regions: Sequence[Detection]
) -> list[OcrLine]:
    """The regions' boxes are in the raster."""
    boxes = [region.box for region in regions]
    figures = [region.box for region in regions if region.label in FIGURES]
    drawn = [x for x in lines if any(share_inside(x.window, box) > INSIDE for box in figures)]
    others = [line for line in lines if line not in drawn and not _is_speck(line, boxes)]
    # Apart, so that a logo or a formula cannot make the prose suspect.
    prose, in_figures = _marked(engine, others), _marked(engine, drawn)
    marked = prose + in_figures
    if _is_mostly_foreign(marked):
        return [replace(line, reading=_on_foreign_page(line)) for line in marked]
    return [replace(line, reading=_on_known_page(line, line in in_figures)) for line in marked]
