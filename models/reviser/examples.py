"""Labelled pages as the reviser meets them, and what it should have answered."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile

from layoutcli import Detector
from layoutcli.geometry import Box, iou, share_inside
from layoutcli.models.detection import Detection
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import infer
from layoutcli.pipeline.preparing import Prepared, prepare
from layoutcli.regions.block import Block
from layoutcli.regions.evidence import REVISED, label_evidence, seam_evidence, usual_pitch
from layoutcli.regions.layout import body_and_rest, fitted_blocks
from layoutcli.regions.reviser import line_breaks, revisable, seams_of
from layoutcli.regions.rules import RULES
from layoutcli.regions.survey import Survey, survey
from layoutcli.text.lines import Line
from models.labelled import LabelledPage
from models.tagged.mending import UNKNOWN

Example = tuple[list[float], int]
MATCH = 0.5  # IoU of a block with its true region
LINE_INSIDE = 0.6
MISSED_ON_ONE_IN = 2  # pages


@dataclass(frozen=True)
class Case:
    blocks: list[Block]
    page: Survey
    truth: tuple[tuple[str, Box], ...]


def _case(prepared: Prepared, found: list[Detection], page: LabelledPage) -> Case:
    blocks, _ = fitted_blocks(found, prepared.content, prepared.ink)
    body, _ = body_and_rest(blocks)
    whole = survey(body, prepared.plan.frame.size[1])
    for rule in takewhile(lambda rule: rule is not line_breaks, RULES.values()):
        body = rule(body, whole)
    return Case(body, whole, page.regions)


def cases_of(page: LabelledPage, detectors: list[Detector]) -> Iterator[Case]:
    """One for each detector. The boxes must be in points, and the models' inputs alike."""
    first = detectors[0]
    with closing(open_source(page.path)) as source:
        prepared = prepare(source, page.number, first.card, first.options, first.stopwatch)
    if prepared.pose.turn or not prepared.content.words:
        return
    for detector in detectors:
        found = infer([prepared], detector.model, detector.options, detector.stopwatch)[page.number]
        yield _case(prepared, found, page)
    # Detectors miss too little text to teach how to judge it by its type alone.
    if len(prepared.content.words) % MISSED_ON_ONE_IN == 0:
        yield _case(prepared, [each for each in found if each.label not in REVISED], page)


def _region_of(line: Line, case: Case) -> int | None:
    shares = [
        share_inside(line.box, box) if label in (*REVISED, UNKNOWN) else 0
        for label, box in case.truth
    ]
    return shares.index(max(shares)) if max(shares, default=0) > LINE_INSIDE else None


def break_examples(case: Case) -> Iterator[Example]:
    able = revisable(case.blocks)
    pitch = usual_pitch(able)
    for seam in seams_of(case.blocks, able):
        upper = _region_of(seam.first.lines[seam.upper], case)
        lower = _region_of(seam.second.lines[seam.lower], case)
        if upper is not None and lower is not None:
            yield seam_evidence(seam, case.page, pitch), int(upper != lower)


def label_examples(case: Case) -> Iterator[Example]:
    blocks = line_breaks(case.blocks, case.page)
    if not (able := revisable(blocks)) or not case.truth:
        return
    for block, evidence in zip(able, label_evidence(able, blocks, able, case.page), strict=True):
        fit, label = max((iou(block.box, box), label) for label, box in case.truth)
        if fit > MATCH and label in REVISED:
            yield evidence, REVISED.index(label)
