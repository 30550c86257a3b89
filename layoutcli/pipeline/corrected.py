"""The recipe for a page whose regions the user gives: no model runs, and nothing judges them."""

import math
from dataclasses import replace
from functools import cache

from layoutcli.errors import InputError
from layoutcli.geometry import area
from layoutcli.models.card import Card
from layoutcli.models.catalog import find_card
from layoutcli.models.detection import Detection
from layoutcli.options import Options
from layoutcli.pages.frame import as_boxes
from layoutcli.pages.source import Source
from layoutcli.pages.upright import Pose
from layoutcli.pipeline.fields import entries_in, with_form_words
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.recognition import with_words
from layoutcli.pipeline.reporting import page_of
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.regions.checkboxes.choices import with_boxes_read
from layoutcli.regions.layout import given_layout
from layoutcli.results.corrections import GivenPage
from layoutcli.results.types import PACKAGED, Notice, Page

SAME_SHAPE = 0.02  # relative difference between two pages' proportions


@cache
def _usual_card() -> Card:
    """A page's ink is measured on a raster of this card's size, as it was before the correction."""
    return find_card(PACKAGED)


def _detections(given: GivenPage, pose: Pose) -> list[Detection]:
    """One for each region, on the upright page. Raises InputError if they cannot be this page's."""
    frame = pose.displayed
    (width, height), (given_width, given_height) = frame.size, given.size or frame.size
    if not math.isclose(width * given_height, height * given_width, rel_tol=SAME_SHAPE):
        raise InputError("unreadable", "the corrections are of a page of another shape")
    boxes = frame.clipped(frame.from_coords([r.box for r in given.regions], given.coords))
    for region, box in zip(given.regions, as_boxes(boxes), strict=True):
        if area(region.box) and not area(box):
            raise InputError(
                "unreadable", f"the {region.label} at {list(region.box)} is off the page"
            )
    ordered = sorted((r.order, i) for i, r in enumerate(given.regions) if r.order is not None)
    ranks = {index: rank for rank, (_, index) in enumerate(ordered)}
    return [
        Detection(given.regions[index].label, 1.0, box, rank=ranks.get(index))
        for index, box in enumerate(as_boxes(pose.to_upright(boxes)))
    ]


def corrected_page(
    source: Source, number: int, given: GivenPage, options: Options, timed: Stopwatch
) -> Page:
    """The page made from its given regions. One that fails has its `error`."""
    try:
        prepared = prepare(
            source, number, _usual_card(), replace(options, resize="bilinear"), timed
        )
        detections = _detections(given, prepared.pose)
        with timed("ocr"):
            prepared = with_words(source, prepared, detections, options, 1)
    except InputError as error:
        return Page(number, error=Notice.of(error))
    prepared = with_form_words(prepared)
    blocks = given_layout(detections, prepared.content, prepared.plan.frame)
    blocks = with_boxes_read(blocks, prepared.content, prepared.ink)
    page = page_of(prepared, blocks, options, entries_in(blocks, prepared))
    alts = {
        d.box: r.alt for d, r in zip(detections, given.regions, strict=True) if r.alt is not None
    }
    regions = (replace(r, alt=alts.get(blocks[r.id].box, r.alt)) for r in page.regions)
    return replace(page, regions=tuple(regions))
