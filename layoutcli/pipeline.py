"""Joins the stages: from pages of an open document to their results."""

from collections.abc import Sequence

from layoutcli.errors import InputError
from layoutcli.models.model import Detection, Model
from layoutcli.options import Options
from layoutcli.pages.frame import as_boxes, turned
from layoutcli.pages.source import Source
from layoutcli.preparing import Drawn, plan_warnings, prepare
from layoutcli.refine.layout import raw_layout, refined_layout
from layoutcli.results import Notice, Page, Region
from layoutcli.stopwatch import Stopwatch


def finish(
    drawn: Drawn,
    detections: list[Detection],
    options: Options,
    without: frozenset[str] = frozenset(),
) -> Page:
    frame, content = drawn.plan.frame, drawn.content
    if options.raw:
        blocks = raw_layout(detections, content, frame)
    else:
        blocks = refined_layout(detections, content, drawn.ink, frame, without)
    digits = 5 if options.coords == "normalized" else 2
    shown = turned([block.box for block in blocks], frame.size, drawn.turn)
    frame = frame.rotated(drawn.turn)
    boxes = frame.to_coords(shown, options.coords).round(digits) + 0.0  # no -0.0
    kept = {
        i
        for i, block in enumerate(blocks)
        if options.labels is None or block.label in options.labels
    }
    regions = tuple(
        Region(
            id=index,
            label=block.label,
            score=None if block.score is None else round(block.score, 4),
            box=box,
            order=index,
            parent=block.parent if block.parent in kept else None,
            text=block.text() if options.text else None,
            recovered=block.score is None,
            model_label=block.model_label,
        )
        for index, (block, box) in enumerate(zip(blocks, as_boxes(boxes), strict=True))
        if index in kept
    )
    return Page(
        page=drawn.number,
        width=round(float(frame.size[0]), 2),
        height=round(float(frame.size[1]), 2),
        unit=frame.unit,
        rotation=frame.rotation,
        dpi=None if drawn.plan.dpi is None else round(float(drawn.plan.dpi), 2),
        text_layer=content.text_layer,
        warnings=content.warnings + plan_warnings(drawn.plan, options),
        regions=regions,
    )


def detect_pages(
    source: Source, numbers: Sequence[int], model: Model, options: Options, timed: Stopwatch
) -> list[Page]:
    """These pages as one batch. One that fails comes back with its `error`."""
    pages: dict[int, Page] = {}
    ready = []
    for number in numbers:
        try:
            ready.append(prepare(source, number, model.card, options, timed))
        except InputError as error:
            pages[number] = Page(number, error=Notice.of(error))
    found: dict[int, list[Detection]] = {}
    if inked := [drawn for drawn in ready if not drawn.is_blank]:
        with timed("tensor"):
            batch = model.tensor([drawn.image for drawn in inked])
        with timed("inference"):
            results = model.detect(batch, [drawn.plan.frame for drawn in inked], options.threshold)
        found = {drawn.number: result for drawn, result in zip(inked, results, strict=True)}
    with timed("refine"):
        pages |= {
            drawn.number: finish(drawn, found.get(drawn.number, []), options) for drawn in ready
        }
    return [pages[number] for number in numbers]
