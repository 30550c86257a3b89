"""Once the model has shown where the text is: judges the text layer, and fills its gaps by OCR."""

import ctypes
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from layoutcli.arrays import Pixels
from layoutcli.geometry import Box, grown
from layoutcli.models.detection import Detection
from layoutcli.ocr.coverage import NEEDS_OCR, Gaps, gaps_in
from layoutcli.ocr.engine import OcrEngine
from layoutcli.options import Options
from layoutcli.pages.letter_shapes import scaled
from layoutcli.pages.source import Source
from layoutcli.pipeline.orientation import rendered
from layoutcli.pipeline.planning import POINTS_PER_INCH
from layoutcli.pipeline.preparing import Prepared
from layoutcli.results.types import Notice

NEARLY_ALL = 0.8  # of a page's text
OCR_DPI = 200
OCR_AREAS = (3e6, 16e6)  # pixels: a scan's page size can be anything, so DPI alone will not do
SLACK = 0.01  # of the page, around a gap
DOUBTFUL = 0.85  # confidence

NO_TEXT = Notice("no_text", "the file does not give this page's text: use --ocr auto")
PARTIAL_TEXT = Notice("partial_text", "the file gives only part of the text: use --ocr auto")
OCR_DOUBTFUL = Notice(
    "ocr_doubtful", "OCR read little with confidence: is there text, and in a script that it knows?"
)


@cache
def _engine(threads: int) -> OcrEngine:
    """One for the life of the process."""
    from layoutcli.ocr.rapid import RapidEngine

    engine = RapidEngine(threads)
    # Never freed: in a forked child, that would wait at exit for threads that stayed behind.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))
    return engine


def _warned(prepared: Prepared, warning: Notice) -> Prepared:
    content = prepared.content
    return replace(prepared, content=replace(content, warnings=(*content.warnings, warning)))


def _fine_raster(source: Source, prepared: Prepared) -> Pixels:
    least, most = OCR_AREAS
    with source.page(prepared.number) as page:
        usual = math.prod(page.frame.scaled(OCR_DPI / POINTS_PER_INCH))
        raster = rendered(page, min(max(usual, least), most))
    if (scale := math.sqrt(most / math.prod(raster.shape[:2]))) < 1:
        raster = scaled(raster, scale)
    return prepared.pose.pixels(raster)


def _recognised(
    source: Source, prepared: Prepared, parts: Sequence[Box] | None, threads: int
) -> Prepared:
    """With the words of these parts added, or of the whole page."""
    from layoutcli.ocr.reading import recognise

    pixels, content = _fine_raster(source, prepared), prepared.content
    frame = replace(prepared.plan.frame, raster=(pixels.shape[1], pixels.shape[0]))
    found = recognise(
        _engine(threads), pixels, frame, parts or [(0, 0, *frame.size)], content.words
    )
    if parts and not found.words:
        return prepared
    content = replace(content, words=content.words + found.words)
    prepared = replace(prepared, content=content, recognised=True)
    return _warned(prepared, OCR_DOUBTFUL) if found.confidence < DOUBTFUL else prepared


def with_words(
    source: Source,
    prepared: Prepared,
    detections: Sequence[Detection],
    options: Options,
    threads: int,
) -> Prepared:
    if prepared.is_blank:
        return prepared
    content, size = prepared.content, prepared.plan.frame.size
    gaps = Gaps()
    if content.text_layer not in NEEDS_OCR:
        gaps = gaps_in(content, detections, prepared.ink, size)
    if gaps.share > NEARLY_ALL:  # a stamp on a scan is no text layer
        content = replace(content, text_layer="none")
    needs_ocr = content.text_layer in NEEDS_OCR
    if options.ocr == "always":
        content = replace(content, words=())
    prepared = replace(prepared, content=content)

    if options.ocr == "always" or (options.ocr == "auto" and needs_ocr):
        return _recognised(source, prepared, None, threads)
    if options.ocr == "auto" and gaps.boxes:
        parts = [grown(box, SLACK * max(size)) for box in gaps.boxes]
        return _recognised(source, prepared, parts, threads)
    if options.text and needs_ocr and (detections or prepared.ink.around((0, 0, *size))):
        return _warned(prepared, NO_TEXT)
    return _warned(prepared, PARTIAL_TEXT) if options.text and gaps.boxes else prepared
