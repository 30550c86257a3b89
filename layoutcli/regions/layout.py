"""From a detector's boxes to a page's regions: the steps, in order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from layoutcli.geometry import Box, area, intersection, iou, share_inside
from layoutcli.models.detection import Detection
from layoutcli.pages.frame import Frame, as_boxes, as_rows
from layoutcli.pages.ink import Ink
from layoutcli.regions.block import Block, block_for, block_of, fills_page, is_fragment
from layoutcli.regions.boxes import NOBODY, coverage
from layoutcli.regions.checkboxes.choices import checkboxes
from layoutcli.regions.fit import fitted
from layoutcli.regions.judge import network
from layoutcli.regions.judge.questions import judged, which_join
from layoutcli.regions.judge.scene import scene_of
from layoutcli.regions.line_numbers import without_line_numbers
from layoutcli.regions.listings import with_listings_whole
from layoutcli.regions.order import by_rank, reading_order
from layoutcli.regions.pictures import font_icons, unexplained_ink, with_icons
from layoutcli.regions.words import Shares, claims
from layoutcli.text.lines import main_turn, reads_from_the_right
from layoutcli.text.page_content import Content
from layoutcli.text.words import Word

CHILD = 0.7  # share of a region that lies in its parent
RAW_CLAIM = 0.5  # share of a word that lies in a raw box


def _parent_of(block: Block, containers: Sequence[Block], frame: Frame) -> Block | None:
    if not containers or (block.words and block.words[0].watermark):
        return None
    around = [
        other
        for other in containers
        if (area(other.box) > area(block.box) or not block.is_container)
        and share_inside(block.box, other.box) > CHILD
        # A picture behind the whole page is its ground, and does not swallow its text.
        and not (
            other.label == "picture" and fills_page(other, frame.size) and not is_fragment(block)
        )
    ]
    return min(around, key=lambda container: area(container.box), default=None)


def _with_fragments_joined(blocks: list[Block], frame: Frame) -> list[Block]:
    """A chart's ticks and legends become one child, not dozens. Sentences stay apart."""
    if not any(block.label == "picture" for block in blocks):
        return blocks
    containers = [block for block in blocks if block.is_container]
    kept: list[Block] = []
    fragments: dict[Block, list[Word]] = {}
    for block in blocks:
        parent = _parent_of(block, containers, frame) if is_fragment(block) else None
        if parent and parent.label == "picture":
            fragments.setdefault(parent, []).extend(block.words)
        else:
            kept.append(block)
    for picture, words in fragments.items():
        whole = block_of(words)
        kept.append(whole.at(intersection(whole.box, picture.box)))
    return kept


# Not inside `nested`: an inner function that calls itself is a cycle, which keeps the words alive.
def _add_family(
    ordered: list[Block],
    children: Mapping[Block | None, list[Block]],
    parent: Block | None,
    position: int | None,
) -> None:
    for block in children.get(parent, ()):
        ordered.append(block if block.parent == position else replace(block, parent=position))
        _add_family(ordered, children, block, len(ordered) - 1)


def nested(
    blocks: list[Block], content: Content, frame: Frame, is_ranked: bool = False
) -> list[Block]:
    """In reading order, each parent followed by its children. `is_ranked`: by their ranks alone."""
    containers = [block for block in blocks if block.is_container]
    children: dict[Block | None, list[Block]] = {}
    for block in blocks:
        children.setdefault(_parent_of(block, containers, frame), []).append(block)
    direction = main_turn(content.words), reads_from_the_right(content.words)
    for parent, own in children.items():
        in_order = reading_order(own, max(frame.size), *direction)
        children[parent] = by_rank(in_order) if is_ranked else in_order
    ordered: list[Block] = []
    _add_family(ordered, children, None, None)
    return ordered


def raw_layout(detections: Sequence[Detection], content: Content, frame: Frame) -> list[Block]:
    """The model's boxes untouched, in reading order, each with the words inside it."""
    words = content.words
    shares = coverage(as_rows([d.box for d in detections]), as_rows([w.body for w in words]))
    blocks = [
        block_for(found).at(found.box, tuple(compress(words, inside)))
        for found, inside in zip(detections, (shares > RAW_CLAIM).tolist(), strict=True)
    ]
    return reading_order(blocks, max(frame.size), main_turn(words), reads_from_the_right(words))


def given_layout(detections: Sequence[Detection], content: Content, frame: Frame) -> list[Block]:
    """These regions as they are, each with its words, in the order of their ranks.

    Words outside every box become recovered paragraphs. Those, and regions without a rank, go where
    the reading order puts them.
    """
    given, apart = [block_for(found) for found in detections], []
    if watermark := tuple(word for word in content.words if word.watermark):
        # Its box lies across the others, and must take none of their words.
        mark = block_of(watermark, "page_footer")
        own = next((block for block in given if iou(block.box, mark.box) > CHILD), mark)
        given, apart = [block for block in given if block is not own], [own.at(own.box, watermark)]
    words = [word for word in content.words if not word.watermark]
    held: dict[int, list[Word]] = {}
    owners = claims(as_rows([word.body for word in words]), given)
    for word, owner in zip(words, owners.tolist(), strict=True):
        held.setdefault(owner, []).append(word)
    blocks = [block.at(block.box, tuple(held.get(at, ()))) for at, block in enumerate(given)]
    if missed := held.get(NOBODY):
        scene = scene_of([], missed, content, content.rules, frame.size)
        unclaimed = Shares([], scene.runs, np.full(len(scene.runs), NOBODY))
        blocks += which_join(scene, unclaimed, network.load().seams).blocks
    return nested(_with_fragments_joined(blocks, frame) + apart, content, frame, is_ranked=True)


def refined_layout(
    detections: Sequence[Detection], content: Content, ink: Ink, frame: Frame, rules: Sequence[Box]
) -> list[Block]:
    """The page's regions in reading order. Every visible word is in exactly one."""
    words = [word for word in content.words if not word.watermark]
    found, words, numberings = without_line_numbers(list(detections), words)
    apart = [block_of(numbers, "page_header") for numbers in numberings]
    if watermark := [word for word in content.words if word.watermark]:
        apart.append(block_of(watermark, "page_footer"))
    if icons := font_icons(found, words):
        words = [word for word in words if word not in icons]

    blocks = judged(scene_of(found, words, content, rules, frame.size), network.load())
    blocks = with_icons([fitted(block, content, ink) for block in blocks], icons)
    blocks = with_listings_whole(blocks)
    if words and main_turn(words) == 0:
        blocks = checkboxes(blocks, content, ink)
    blocks = unexplained_ink(blocks, content, ink, frame, apart)
    blocks = _with_fragments_joined(blocks, frame) + apart
    return nested([block.at(_clipped(block.box, frame)) for block in blocks], content, frame)


def _clipped(box: Box, frame: Frame) -> Box:
    (left, top, right, bottom), (width, height) = box, frame.size
    if 0 <= left <= right <= width and 0 <= top <= bottom <= height:
        return box
    return as_boxes(frame.clipped(box))[0]
