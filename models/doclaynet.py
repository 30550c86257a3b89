"""Writes a COCO file to train on from DocLayNet's PDFs, with their missing pictures restored.

The public sample stores its labels by line of text, so a picture without words has no box. Such a
picture is a large patch of ink outside all boxes. A page is left out if it has other unlabelled ink.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array
from layoutcli.geometry import Box, area, grown, iou, share_inside
from layoutcli.pages.render import render
from models.labelled import LabelledPage, read_coco, write_coco

CONTRAST = 24  # grey levels between neighbouring pixels that make an edge
LONGEST_STROKE = 45  # points: a straight edge longer than this is a rule or a panel's border
REACH = 15  # points over which the strokes of one picture join
SMALLEST_PICTURE = 22  # points, each way
MOST_STRAY_INK = 0.002  # of the page


def _unlabelled_edges(page: pdfium.PdfPage, boxes: list[Box]) -> Array:
    """A pixel for each point: 1 where something is drawn outside the boxes, rules aside."""
    size = round(page.get_width()), round(page.get_height())
    grey = cv2.cvtColor(render(page, size), cv2.COLOR_RGB2GRAY)
    gradient = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    edges = (gradient > CONTRAST).astype(np.uint8)
    rules = [
        cv2.morphologyEx(edges, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        for shape in ((1, LONGEST_STROKE), (LONGEST_STROKE, 1))
    ]
    edges[np.logical_or(*rules)] = 0
    for box in boxes:
        left, top, right, bottom = (max(0, round(edge)) for edge in grown(box, 4))
        edges[top:bottom, left:right] = 0
    return edges


def _image_boxes(page: pdfium.PdfPage) -> list[Box]:
    x0, y0, x1, y1 = page.get_cropbox()
    images = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE], max_depth=1)
    return [
        (max(left, x0) - x0, y1 - min(top, y1), min(right, x1) - x0, y1 - max(bottom, y0))
        for left, bottom, right, top in (image.get_bounds() for image in images)
    ]


def _patches(edges: Array) -> list[Box]:
    joined = cv2.morphologyEx(edges, cv2.MORPH_CLOSE, np.ones((REACH, REACH), np.uint8))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:].tolist()
    return [
        (x, y, x + width, y + height)
        for x, y, width, height, pixels in stats
        if pixels > 0.15 * width * height
    ]


def with_pictures(labelled: LabelledPage) -> LabelledPage | None:
    """The page with a box for each picture that had none, or None if ink is left unexplained."""
    boxes = [box for _, box in labelled.regions]
    with pdfium.PdfDocument(labelled.path) as pdf:
        page = pdf[labelled.number - 1]
        edges, images = _unlabelled_edges(page, boxes), _image_boxes(page)
    pictures: list[Box] = []
    # An image's own edges are exact, so images come first; drawings are found by their ink.
    for box in sorted(images, key=area, reverse=True) + sorted(_patches(edges), key=area)[::-1]:
        left, top, right, bottom = (round(edge) for edge in box)
        is_large = min(right - left, bottom - top) >= SMALLEST_PICTURE
        is_free = all(
            share_inside(other, box) < 0.5
            and share_inside(box, other) < 0.5
            and iou(box, other) < 0.1
            for other in boxes + pictures
        )
        if is_large and is_free and edges[top:bottom, left:right].mean() > 0.01:
            pictures.append(box)
            edges[top:bottom, left:right] = 0
    if edges.mean() > MOST_STRAY_INK:
        return None
    return replace(labelled, regions=(*labelled.regions, *(("picture", box) for box in pictures)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("truth", type=Path, help="the set's COCO file")
    parser.add_argument("coco", type=Path, help="the file to write")
    args = parser.parse_args()
    # Only the sample with missing boxes says `likely_complete` of its pages.
    has_gaps = [
        "likely_complete" in image for image in json.loads(args.truth.read_bytes())["images"]
    ]
    pages = zip(read_coco(args.truth), has_gaps, strict=True)
    restored = [with_pictures(page) if may_lack else page for page, may_lack in pages]
    write_coco(args.coco, [page for page in restored if page])
    print(f"{len(restored) - restored.count(None)} of {len(restored)} pages kept")


if __name__ == "__main__":
    main()
