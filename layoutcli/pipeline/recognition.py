"""Once the model has shown where the text is: judges the text layer, and fills its gaps by OCR.

The OCR modules are imported where they are needed, so that other runs do not wait for them.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from layoutcli.arrays import Pixels
from layoutcli.geometry import Box, area, grown, share_inside, share_of_smaller, shared_area
from layoutcli.models.detection import Detection
from layoutcli.ocr.coverage import NEEDS_OCR, Gaps, gaps_in, words_to_read
from layoutcli.ocr.engine import OcrEngine
from layoutcli.options import Options
from layoutcli.pages.frame import Frame
from layoutcli.pages.source import Source
from layoutcli.pipeline.orientation import fine_raster
from layoutcli.pipeline.preparing import Prepared
from layoutcli.regions.block import Block
from layoutcli.results.types import ILLEGIBLE, UNREADABLE, Notice
from layoutcli.text.lines import runs_of
from layoutcli.text.scripts import UNREAD_MARK
from layoutcli.text.words import Word

if TYPE_CHECKING:
    from layoutcli.ocr.reading import Recognised

NEARLY_ALL = 0.8  # of a page's text
SLACK = 0.01  # of the page, around a gap
SAME_PLACE = 0.3  # of the smaller of two words: those of the next line overlap by less
DOUBTFUL = 0.85  # confidence
INSIDE = 0.5  # share of a word in a line, or of a line in a region

NO_TEXT = Notice("no_text", "the file does not give this page's text: use --ocr auto")
PARTIAL_TEXT = Notice("partial_text", "the file gives only part of the text: use --ocr auto")
OCR_DOUBTFUL = Notice(
    "ocr_doubtful", "OCR read little with confidence: is there text, and is it clear print?"
)
ILLEGIBLE_TEXT = Notice(
    ILLEGIBLE, f"OCR cannot make out some words: {UNREAD_MARK} stands in their place"
)
UNREADABLE_SCRIPT = Notice(
    UNREADABLE, "OCR cannot read this script: name its language with --ocr-language"
)


@dataclass(frozen=True)
class _Pixels:
    """What OCR needs of a page. None of it is made until it is asked for."""

    source: Source
    prepared: Prepared
    options: Options
    threads: int

    @cached_property
    def grey(self) -> Pixels:
        """The upright page in grey."""
        lying = self.prepared.fine
        if lying is None:
            with self.source.page(self.prepared.number) as page:
                lying = fine_raster(page)
        return self.prepared.pose.pixels(lying)

    @property
    def frame(self) -> Frame:
        height, width = self.grey.shape
        return replace(self.prepared.plan.frame, raster=(width, height))

    @property
    def engine(self) -> OcrEngine:
        from layoutcli.ocr.loading import engine_for

        return engine_for(self.options, self.threads)


def _warned(prepared: Prepared, warning: Notice) -> Prepared:
    content = prepared.content
    return replace(prepared, content=replace(content, warnings=(*content.warnings, warning)))


def _with(prepared: Prepared, words: Sequence[Word]) -> Prepared:
    return replace(prepared, content=replace(prepared.content, words=tuple(words)))


def _over_layer(found: "Recognised", layer: Sequence[Word]) -> "Recognised":
    """Where OCR has only a mark, the layer's words are all that there is."""
    marks = {*found.foreign, *found.illegible}
    boxes = [word.box for word in found.words]
    kept = [
        word
        for word in layer
        if _lies_on(word.box, marks) or (found.foreign and not _lies_on(word.box, boxes))
    ]
    covered = {box for box in boxes if _lies_on(box, (word.box for word in kept))}
    return replace(
        found,
        words=(*kept, *(word for word in found.words if word.box not in covered)),
        foreign=tuple(mark for mark in found.foreign if mark not in covered),
        illegible=tuple(mark for mark in found.illegible if mark not in covered),
    )


def _lies_on(box: Box, others: Iterable[Box]) -> bool:
    return any(share_of_smaller(box, each) > SAME_PLACE for each in others)


def _recognised(
    prepared: Prepared,
    pixels: _Pixels,
    detections: Sequence[Detection],
    parts: Sequence[Box] = (),
    anew: bool = False,
) -> Prepared:
    """With the words of these parts added, or of the whole page. `anew`: in place of the layer's."""
    from layoutcli.ocr.reading import recognise

    frame, layer = pixels.frame, prepared.content.words
    kept = () if anew else layer
    found = recognise(
        pixels.engine, pixels.grey, frame, parts or [(0, 0, *frame.size)], kept, detections
    )
    is_all_foreign = 0 < len(found.foreign) == len(found.words)
    if is_all_foreign and prepared.content.text_layer in NEEDS_OCR:
        return _warned(_with(prepared, kept), UNREADABLE_SCRIPT)
    if not is_all_foreign and (found.words or not parts):
        prepared = replace(prepared, recognised=True)
        if found.confidence < DOUBTFUL:
            prepared = _warned(prepared, OCR_DOUBTFUL)
    if anew:
        found = _over_layer(found, layer)
    prepared = replace(prepared, foreign=found.foreign, illegible=found.illegible)
    return _with(prepared, kept + found.words)


def _has_bad_layer(prepared: Prepared, pixels: _Pixels) -> bool:
    if prepared.content.text_layer != "ocr":
        return False
    from layoutcli.ocr.layer_check import is_bad_layer

    return is_bad_layer(pixels.engine, pixels.grey, pixels.frame, prepared.content.words)


def _with_layer_in_lines(prepared: Prepared) -> Prepared:
    """An OCR layer that is kept has its lines numbered, as a new reading would."""
    if prepared.content.text_layer != "ocr":
        return prepared
    from layoutcli.ocr.gutters import with_lines_numbered

    lines = [run.words for run in runs_of(prepared.content.words)]
    numbered = dict(zip(chain(*lines), with_lines_numbered(lines), strict=True))
    return _with(prepared, [numbered[word] for word in prepared.content.words])


def _with_unknown_read(
    prepared: Prepared, pixels: _Pixels, detections: Sequence[Detection]
) -> Prepared:
    words = prepared.content.words
    if not (doubted := words_to_read(words, detections)):
        return prepared
    from layoutcli.ocr.unknown_glyphs import with_unknown_read

    return _with(
        prepared, with_unknown_read(pixels.engine, pixels.grey, pixels.frame, words, doubted)
    )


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
        prepared = replace(prepared, content=replace(content, text_layer="none"))
    needs_ocr = prepared.content.text_layer in NEEDS_OCR
    if options.ocr == "off":
        if options.text and needs_ocr and (detections or prepared.ink.around((0, 0, *size))):
            return _warned(prepared, NO_TEXT)
        return _warned(prepared, PARTIAL_TEXT) if options.text and gaps.boxes else prepared

    pixels = _Pixels(source, prepared, options, threads)
    if options.ocr == "always" or _has_bad_layer(prepared, pixels):
        return _recognised(prepared, pixels, detections, anew=True)
    prepared = _with_unknown_read(_with_layer_in_lines(prepared), pixels, detections)
    if needs_ocr or gaps.boxes:
        parts = [] if needs_ocr else [grown(box, SLACK * max(size)) for box in gaps.boxes]
        return _recognised(prepared, pixels, detections, parts)
    return prepared


def parted_at_gutters(prepared: Prepared, detections: list[Detection]) -> list[Detection]:
    """On a scan that has words, no box of text lies across a gutter."""
    if not (prepared.recognised or prepared.content.text_layer == "ocr"):
        return detections
    from layoutcli.ocr.gutters import in_columns

    return in_columns(detections, prepared.content.words)


def _owners(marks: Sequence[Box], blocks: Sequence[Block]) -> list[int | None]:
    """The regions that have these marks, in order."""
    owners: set[int | None] = set()
    for mark in marks:
        around = [at for at, each in enumerate(blocks) if share_inside(mark, each.box) > INSIDE]
        touched = [at for at, each in enumerate(blocks) if shared_area(mark, each.box)]
        owners.add(min(around or touched, key=lambda at: area(blocks[at].box), default=None))
    return sorted(owners, key=lambda at: -1 if at is None else at)


def unread_warnings(
    prepared: Prepared, blocks: Sequence[Block], labels: Collection[str] | None
) -> tuple[Notice, ...]:
    """One for each region with these labels that has a mark. A picture's is part of the picture."""
    foreign, illegible = _owners(prepared.foreign, blocks), _owners(prepared.illegible, blocks)
    pictures = {at for at, block in enumerate(blocks) if block.label == "picture"}
    notices = [replace(UNREADABLE_SCRIPT, region=at) for at in foreign]
    notices += [replace(ILLEGIBLE_TEXT, region=at) for at in illegible if at not in pictures]
    return tuple(
        each
        for each in notices
        if labels is None or each.region is None or blocks[each.region].label in labels
    )
