"""Looks again at the parts of a crowded or very large page.

A detector makes only so many proposals, and at its input size a newspaper's gutters close up.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from layoutcli.arrays import Pixels
from layoutcli.geometry import Box, share_inside, union, x_overlap, y_overlap
from layoutcli.labels import FURNITURE
from layoutcli.models.card import Card
from layoutcli.models.detection import Detection
from layoutcli.models.model import Model
from layoutcli.options import Options
from layoutcli.pages.frame import Frame, as_rows
from layoutcli.pages.source import Source
from layoutcli.pipeline.preparing import Prepared
from layoutcli.tensors.fitting import content_box, fitted_size, padded
from layoutcli.tensors.resize import resize
from layoutcli.text.lines import type_size

# The size of the body's type in the model's input, in pixels. Ten points on A4 at 640 have 7.6.
TOO_SMALL, LARGE_ENOUGH = 4.8, 7.0
FEWEST_WORDS = 400  # outside tables and pictures
CROWDED = 100  # boxes
MOST_PARTS = 4  # along each side
OVERLAP = 0.25  # of a part
EDGE = 0.015  # of a part: a box that comes so near an inner edge was cut by it
SAME = 0.7  # share of one box that lies in another
WHOLE = ("table", "picture", "title")  # labels that only the whole page shows well


def _grid(prepared: Prepared, detections: Sequence[Detection]) -> tuple[int, int]:
    """How many parts the page needs, across and down."""
    words, (width, height) = prepared.content.words, prepared.plan.frame.size
    found = [detection for detection in detections if not detection.is_weak]
    least = 2 if len(found) >= CROWDED else 1
    if len(words) < FEWEST_WORDS:
        return least, least
    across, down = np.divide(prepared.plan.fitted, (width, height))
    # Most pages are settled by a few of their words.
    if type_size(words[:: len(words) // 40]) * min(across, down) >= TOO_SMALL:
        return least, least
    bodies = as_rows([word.body for word in words])
    is_loose = np.ones(len(words), bool)
    for detection in found:
        if detection.label in WHOLE and detection.is_sure:
            left, top, right, bottom = detection.box
            is_loose &= ((bodies[:, 2:] < (left, top)) | (bodies[:, :2] > (right, bottom))).any(1)
    if is_loose.sum() < FEWEST_WORDS:
        return least, least
    size = type_size(words)
    columns, rows = (math.ceil(LARGE_ENOUGH / max(size * zoom, 0.1)) for zoom in (across, down))
    return min(max(columns, least), MOST_PARTS), min(max(rows, least), MOST_PARTS)


def _spans(count: int) -> list[tuple[float, float]]:
    """Of overlapping parts along one side, in fractions of it."""
    length = 1 / (count - (count - 1) * OVERLAP)
    starts = np.linspace(0, 1 - length, count).tolist()
    return [(start, start + length) for start in starts]


def _image(
    raster: Pixels, part: Box, size: tuple[float, float], card: Card, options: Options
) -> tuple[Pixels, Frame]:
    """A part of the page as the model's input. `part` is in fractions."""
    left, top, right, bottom = np.rint(np.multiply(part, raster.shape[1::-1] * 2)).astype(int)
    shape = (part[2] - part[0]) * size[0], (part[3] - part[1]) * size[1]
    fitted = fitted_size(shape, card.input.size, card.input.letterbox)
    kernel = "bilinear" if options.resize == "off" else options.resize
    cut = np.ascontiguousarray(raster[top:bottom, left:right])
    image = padded(resize(cut, fitted, kernel, options.antialias), card.input.size, card.input.pad)
    return image, Frame((0, 0, *shape), input_box=content_box(fitted, card.input.size))


def _is_cut(box: Box, part: Box, size: tuple[float, float]) -> bool:
    left, top, right, bottom = part
    x, y = EDGE * (right - left), EDGE * (bottom - top)
    return (
        (left > 0 and box[0] < left + x)
        or (top > 0 and box[1] < top + y)
        or (right < size[0] - x and box[2] > right - x)
        or (bottom < size[1] - y and box[3] > bottom - y)
    )


def _are_one(a: Box, b: Box) -> bool:
    """Whether two cut boxes overlap, and are as wide or as high as each other."""
    left, top, right, bottom = union((a, b))
    across, down = x_overlap(a, b), y_overlap(a, b)
    return min(across, down) > 0 and max(across / (right - left), down / (bottom - top)) > SAME


def joined(
    parts: Sequence[Box], found: Sequence[Sequence[Detection]], size: tuple[float, float]
) -> list[Detection]:
    """What was found in overlapping parts, with each thing once and whole. Boxes are the page's."""
    seen = [(each, at) for at, own in enumerate(found) for each in own]
    seen.sort(key=lambda pair: -pair[0].score)
    whole: list[tuple[Detection, int]] = []
    for each, at in seen:
        if not _is_cut(each.box, parts[at], size) and not any(
            other_part != at and share_inside(each.box, other.box) > SAME
            for other, other_part in whole
        ):
            whole.append((each, at))
    mended: list[Detection] = []
    for each, at in seen:
        if not _is_cut(each.box, parts[at], size) or each.is_weak:
            continue
        if any(not o.is_weak and share_inside(each.box, o.box) > SAME for o, _ in whole):
            continue
        same = [other for other in mended if _are_one(other.box, each.box)]
        mended = [other for other in mended if other not in same]
        mended.append(replace([*same, each][0], box=union(o.box for o in (*same, each))))
    return [each for each, _ in whole] + mended


def with_parts_seen(
    source: Source,
    prepared: Prepared,
    detections: list[Detection],
    model: Model,
    options: Options,
) -> list[Detection]:
    """The detections of a closer look, if the page needs one."""
    columns, rows = _grid(prepared, detections)
    if columns * rows == 1:
        return detections
    size, pose = prepared.plan.frame.size, prepared.pose
    fractions = [(a, b, c, d) for (b, d), (a, c) in product(_spans(rows), _spans(columns))]
    with source.page(prepared.number) as page:
        width, height = prepared.plan.frame.raster
        finer = page.frame.scaled(max(columns, rows) * max(width, height) / max(page.frame.size))
        raster = pose.pixels(page.pixels(page.frame.raster if page.frame.unit == "px" else finer))
    parts = [(a * size[0], b * size[1], c * size[0], d * size[1]) for a, b, c, d in fractions]
    found = []
    for fraction, part in zip(fractions, parts, strict=True):
        image, frame = _image(raster, fraction, size, model.card, options)
        (own,) = model.detect(model.tensor([image]), [frame], options.threshold, weak=True)
        found.append([_on_page(each, part) for each in own])
    kept = [d for d in detections if d.label in FURNITURE or (d.label in WHOLE and d.is_sure)]
    closer = [
        each
        for each in joined(parts, found, size)
        if not any(
            share_inside(each.box, other.box) > SAME
            and not other.is_weak
            and (other.label != "picture" or each.label == "picture")
            for other in kept
        )
    ]
    return sorted(kept + closer, key=lambda detection: -detection.score)


def _on_page(found: Detection, part: Box) -> Detection:
    """A part's top is not the page's, and its reading order says nothing of the other parts."""
    left, top, right, bottom = found.box
    x, y, _, _ = part
    label = "text" if found.label in FURNITURE else found.label
    label = "section_header" if label == "title" else label
    return replace(found, box=(left + x, top + y, right + x, bottom + y), label=label, rank=None)
