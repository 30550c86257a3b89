"""Pictures that the detector missed, and icons from a font."""

from collections.abc import Sequence

import cv2
import numpy as np

from layoutcli.arrays import Array
from layoutcli.geometry import Box, area, gap, iou, share_inside, union
from layoutcli.labels import WRAPPERS
from layoutcli.models.detection import Detection
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.pages.ink import Ink, outlines_in
from layoutcli.regions.block import Block, is_fragment
from layoutcli.text.lexicon import FONT_SYMBOL
from layoutcli.text.lines import type_size
from layoutcli.text.page_content import Content
from layoutcli.text.words import Word

CROWD = 400  # regions: such a page is a map, and is not searched
CELLS = 200  # along the page's long side: ink is examined on this grid
HALVED_FROM = 3.5  # pixels to a cell
CONTRAST = 14  # levels between neighbouring cells
AROUND = 2  # cells beyond a region that are still its own
BRIDGE = np.ones((3, 3), np.uint8)  # marks this close belong together
# Lengths are shares of the page's long side.
SMALLEST_PICTURE = 0.07
SMALLEST_IMAGE = 0.035  # an embedded one, on its short side: a logo is often low and wide
BLEED = 0.015  # from the page's edge: small shapes that reach it are ornament
LARGE_PICTURE = 0.25
THINNEST = 0.004  # of a drawing that may be more than a rule
TALLEST_LETTER = 0.025
FEWEST_LETTERS = 6
RIM = 3  # cells: a frame or a panel has ink only this near its edge
BUSY = 0.06  # share of the cells within the rim that a picture marks
LETTERED = 1 / 3  # share of a picture that recovered words may fill
ICON_SIZE = 1.6  # times the page's type: a smaller one is a bullet
EXPLAINED = 0.6  # share of a box that lies in another


def _is_loose(thing: Box, regions: list[Box], least: float) -> bool:
    """Whether an image or a drawing is no part of any region.

    A large one may reach beyond its region by a strip that is too narrow for the `least` picture.
    """
    x0, y0, x1, y1 = thing
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    is_small = x1 - x0 <= least or y1 - y0 <= least
    for left, top, right, bottom in regions:
        is_inside = left < x < right and top < y < bottom
        if is_inside and (
            is_small or max(left - x0, top - y0, x1 - right, y1 - bottom) < least / 2
        ):
            return False
    return True


def _may_hold_a_picture(content: Content, known: list[Block], long_side: float) -> bool:
    """Whether the file draws enough outside the regions. It spares most pages the look."""
    things, least = content.images + content.drawings, SMALLEST_PICTURE * long_side
    regions = sorted([block.box for block in known], key=area, reverse=True)
    thin = THINNEST * long_side
    solid = ((x0, y0, x1, y1) for x0, y0, x1, y1 in things if x1 - x0 > thin and y1 - y0 > thin)
    extent = next((thing for thing in solid if _is_loose(thing, regions, least)), None)
    if extent is None:
        return False
    for thing in things:
        if _is_loose(thing, regions, least):
            left, top, right, bottom = extent = union((extent, thing))
            if min(right - left, bottom - top) > least / 2:
                return True
    return False


def _loose_edges(ink: Ink, known: list[Block], frame: Frame, scale: float) -> Array:
    pixels, _ = ink.reduced
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    # Halving is fifty times as quick as any other reduction.
    while max(grey.shape) >= HALVED_FROM * CELLS and min(grey.shape) > 1:
        grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    width, height = frame.scaled(scale)
    doubled = cv2.resize(grey, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
    small = cv2.resize(doubled, (width, height), interpolation=cv2.INTER_AREA)
    edges = (cv2.morphologyEx(small, cv2.MORPH_GRADIENT, BRIDGE[1:, 1:]) > CONTRAST).view(np.uint8)
    for block in known:
        left, top, right, bottom = (round(edge * scale) for edge in block.box)
        corners = (left - AROUND, top - AROUND), (right + AROUND, bottom + AROUND)
        cv2.rectangle(edges, *corners, 0, cv2.FILLED)
    return edges


def _clusters(edges: Array) -> list[Sequence[int]]:
    """Left, top, width and height of the marks that belong together, from the largest."""
    outlines = outlines_in(cv2.dilate(edges, BRIDGE), nested=True)
    return sorted(outlines, key=lambda found: -found[2] * found[3])


def _is_writing(box: Box, ink: Ink, long_side: float) -> bool:
    marks = ink.marks(box)
    heights = marks[:, 3] - marks[:, 1]
    is_lettering = (heights > THINNEST * long_side) & (heights < TALLEST_LETTER * long_side)
    return bool(is_lettering.sum() >= FEWEST_LETTERS and heights.max() < TALLEST_LETTER * long_side)


def _picture(box: Box, blocks: list[Block], frame: Frame, smallest: float) -> list[Block]:
    left, top, right, bottom = box
    (width, height), long_side = frame.size, max(frame.size)
    bleeds = min(left, top, width - right, height - bottom) < BLEED * long_side
    least = LARGE_PICTURE if bleeds else smallest
    lettered = sum(area(block.box) for block in blocks if share_inside(block.box, box) > EXPLAINED)
    if min(right - left, bottom - top) < least * long_side or lettered > LETTERED * area(box):
        return []
    return [Block("picture", None, box)]


def _joined(found: list[Block], reach: float) -> list[Block]:
    """Patches of ink that nearly touch are one picture."""
    kept: list[Block] = []
    for block in found:
        near = [
            b for b in kept if b.label == block.label == "picture" and gap(b.box, block.box) < reach
        ]
        kept = [other for other in kept if other not in near] + [block.joined(near)]
    return kept


def unexplained_ink(
    blocks: list[Block], content: Content, ink: Ink, frame: Frame, apart: list[Block]
) -> list[Block]:
    """Pictures that the model missed and, on a page without words, the text that it missed."""
    if ink.is_blank or len(blocks) > CROWD:
        return blocks
    long_side = max(frame.size)
    # Fragments may be the labels of a missed chart, so they do not explain its ink.
    known = [block for block in blocks if not is_fragment(block)] + apart
    if content.words and not _may_hold_a_picture(content, known, long_side):
        return blocks
    scale = CELLS / long_side
    edges = _loose_edges(ink, known, frame, scale)
    found: list[Block] = []
    for left, top, wide, high in _clusters(edges):
        if max(wide, high) < SMALLEST_PICTURE * CELLS:
            continue
        [box] = as_boxes(frame.clipped(np.array([left, top, left + wide, top + high]) / scale))
        if any(
            share_inside(other.box, box) > EXPLAINED or share_inside(box, other.box) > EXPLAINED
            for other in known + found
        ):
            continue  # the ground behind regions, or part of one
        if any(other.label == "picture" and gap(other.box, box) < 0 for other in known):
            continue
        within = edges[top + RIM : top + high - RIM, left + RIM : left + wide - RIM]
        if not content.words and _is_writing(box, ink, long_side):
            found.append(Block("text", None, ink.around(box) or box))
        elif min(wide, high) >= SMALLEST_PICTURE * CELLS and within.mean() > BUSY:
            found += _picture(ink.around(box) or box, blocks, frame, SMALLEST_PICTURE)
        elif logo := next((image for image in content.images if iou(image, box) > EXPLAINED), None):
            found += _picture(logo, blocks, frame, SMALLEST_IMAGE)
    return blocks + _joined(found, BLEED * long_side)


def font_icons(detections: Sequence[Detection], words: Sequence[Word]) -> list[Word]:
    """Large symbols outside any text or formula, where they would be brackets or sums."""
    symbols = [word for word in words if len(word.text) == 1 and FONT_SYMBOL.match(word.text)]
    least = ICON_SIZE * type_size(words) if symbols else 0
    texts = [d.box for d in detections if not d.is_weak and d.label not in {"picture", *WRAPPERS}]
    return [
        symbol
        for symbol in symbols
        if symbol.size > least and all(share_inside(symbol.box, box) < EXPLAINED for box in texts)
    ]


def with_icons(blocks: list[Block], icons: Sequence[Word]) -> list[Block]:
    """With a picture for each that lies in none."""
    pictures = [block.box for block in blocks if block.label == "picture"]
    return blocks + [
        Block("picture", None, icon.box)
        for icon in icons
        if all(share_inside(icon.box, box) < EXPLAINED for box in pictures)
    ]
