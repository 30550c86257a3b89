"""The recipe for a page: prepare it, run the model, complete its words, refine and report."""

from collections.abc import Sequence

from layoutcli.errors import InputError
from layoutcli.inputs.identity import Identity
from layoutcli.models.detection import Detection
from layoutcli.models.model import Model
from layoutcli.options import Options
from layoutcli.pages.source import Source
from layoutcli.pipeline.fields import entries_in, with_form_words
from layoutcli.pipeline.parts import with_parts_seen
from layoutcli.pipeline.preparing import Prepared, prepare
from layoutcli.pipeline.recognition import parted_at_gutters, with_words
from layoutcli.pipeline.reporting import page_of
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.regions.fields import with_fields_gathered
from layoutcli.regions.layout import nested, raw_layout, refined_layout
from layoutcli.results.types import Notice, Page


def detect_pages(
    source: Source,
    numbers: Sequence[int],
    model: Model,
    options: Options,
    timed: Stopwatch,
    file: Identity | None = None,
) -> list[Page]:
    """These pages as one batch. One that fails has its `error`, as have all if `file` changes."""
    pages: dict[int, Page] = {}
    ready: list[Prepared] = []
    for number in numbers:
        try:
            ready.append(prepare(source, number, model.card, options, timed, model.threads))
        except InputError as error:
            pages[number] = Page(number, error=Notice.of(error))
    found = infer(ready, model, options, timed)
    for prepared in ready:
        number, detections = prepared.number, found.get(prepared.number, [])
        try:
            with timed("ocr"):
                strong = [detection for detection in detections if not detection.is_weak]
                worded = with_words(source, prepared, strong, options, model.threads)
            if not (options.raw or prepared.is_blank):
                with timed("inference"):
                    detections = with_parts_seen(source, worded, detections, model, options)
                detections = parted_at_gutters(worded, detections)
            with timed("refine"):
                pages[number] = finish(worded, detections, options)
        except InputError as error:
            pages[number] = Page(number, error=Notice.of(error))
    change = file.change() if file else None
    return [Page(number, error=change) if change else pages[number] for number in numbers]


def infer(
    ready: Sequence[Prepared], model: Model, options: Options, timed: Stopwatch
) -> dict[int, list[Detection]]:
    """The model's boxes, by page number. A blank page is not shown to it."""
    inked = [prepared for prepared in ready if not prepared.is_blank]
    if not inked:
        return {}
    with timed("tensor"):
        batch = model.tensor([prepared.image for prepared in inked])
    with timed("inference"):
        frames = [prepared.plan.frame for prepared in inked]
        found = model.detect(batch, frames, options.threshold, weak=not options.raw)
    return {prepared.number: boxes for prepared, boxes in zip(inked, found, strict=True)}


def finish(prepared: Prepared, detections: list[Detection], options: Options) -> Page:
    prepared = with_form_words(prepared)
    frame, content = prepared.plan.frame, prepared.content
    if options.raw:
        return page_of(prepared, raw_layout(detections, content, frame), options)
    blocks = refined_layout(detections, content, prepared.ink, frame, prepared.rules)
    entries = entries_in(blocks, prepared)
    if (gathered := with_fields_gathered(blocks, entries)) is not blocks:
        blocks = nested(gathered, content, frame)
    return page_of(prepared, blocks, options, entries)
