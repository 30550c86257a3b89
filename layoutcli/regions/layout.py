"""The steps of refinement, in order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

from layoutcli.geometry import area, intersection, iou, share_inside
from layoutcli.models.detection import Detection, one_label_each
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.pages.ink import Ink
from layoutcli.regions.block import Block, block_of
from layoutcli.regions.checkboxes.choices import checkboxes
from layoutcli.regions.contents import with_contents_lists
from layoutcli.regions.figures import panels, whole_images
from layoutcli.regions.fit import fit_to_content
from layoutcli.regions.lettering import with_icons_as_pictures, without_pictures_of_words
from layoutcli.regions.line_numbers import without_line_numbers
from layoutcli.regions.misreadings import (
    is_misread,
    with_sideways_tables,
)
from layoutcli.regions.order import by_rank, reading_order
from layoutcli.regions.overlaps import without_duplicates
from layoutcli.regions.relabelling import is_named_caption
from layoutcli.regions.rules import RULES
from layoutcli.regions.survey import survey
from layoutcli.regions.unexplained import unexplained_ink
from layoutcli.regions.words import assign_words, bodies_of, coverage
from layoutcli.text.lines import main_turn, reads_from_the_right
from layoutcli.text.page_content import Content

CROWD = 400  # blocks: such a page is a map or a huge table, and the rules compare every pair
SCRAP_WORDS = 4
CHILD = 0.7  # share of a region that lies in its parent
RAW_CLAIM = 0.5  # share of a word that lies in a raw box


def _blocks(detections: Sequence[Detection]) -> list[Block]:
    return [
        Block(d.label, d.score, d.box, d.model_label, d.rank, certainty=d.certainty)
        for d in detections
    ]


def _parent_of(block: Block, containers: Sequence[Block]) -> Block | None:
    if not containers or (block.words and block.words[0].watermark):
        return None
    around = [
        c
        for c in containers
        if (area(c.box) > area(block.box) or not block.is_container)
        and share_inside(block.box, c.box) > CHILD
    ]
    return min(around, key=lambda container: area(container.box), default=None)


def _with_scraps_joined(blocks: list[Block]) -> list[Block]:
    """A chart's ticks and legends become one child, not dozens. Sentences stay apart."""
    if not any(block.label == "picture" for block in blocks):
        return blocks
    containers = [block for block in blocks if block.is_container]
    scraps: dict[Block, list[Block]] = {}
    for block in blocks:
        if block.score is None and block.words and (parent := _parent_of(block, containers)):
            is_terse = max(len(line.words) for line in block.lines) <= SCRAP_WORDS
            if is_terse and parent.label == "picture":
                scraps.setdefault(parent, []).append(block)
    gone = {block for group in scraps.values() for block in group}
    joined = []
    for picture, group in scraps.items():
        whole = group[0].holding(word for block in group for word in block.words)
        joined.append(whole.at(intersection(whole.box, picture.box)))
    return [block for block in blocks if block not in gone] + joined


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
        children.setdefault(_parent_of(block, containers), []).append(block)
    direction = main_turn(content.words), reads_from_the_right(content.words)
    for parent, own in children.items():
        in_order = reading_order(own, max(frame.size), *direction)
        children[parent] = by_rank(in_order) if is_ranked else in_order
    ordered: list[Block] = []
    _add_family(ordered, children, None, None)
    return ordered


def raw_layout(detections: Sequence[Detection], content: Content, frame: Frame) -> list[Block]:
    """The model's boxes untouched, in reading order, each with the words inside it."""
    blocks = _blocks(detections)
    inside = (coverage(bodies_of(content.words), blocks) > RAW_CLAIM).tolist()
    blocks = [
        replace(block, words=tuple(compress(content.words, flags)))
        for block, flags in zip(blocks, inside, strict=True)
    ]
    return reading_order(
        blocks, max(frame.size), main_turn(content.words), reads_from_the_right(content.words)
    )


def given_layout(detections: Sequence[Detection], content: Content, frame: Frame) -> list[Block]:
    """These regions as they are and in their order, each with its words, and children after parents.

    Words outside every box become recovered paragraphs, each after the region that it follows.
    """
    given = [replace(block, rank=rank) for rank, block in enumerate(_blocks(detections))]
    watermark = tuple(word for word in content.words if word.watermark)
    apart = []
    if watermark:  # its box lies across the others, and must take none of their words
        mark = block_of(watermark, "page_footer")
        own = next((block for block in given if iou(block.box, mark.box) > CHILD), mark)
        given = [block for block in given if block is not own]
        apart = [own.at(own.box, watermark)]
    words = [word for word in content.words if not word.watermark]
    blocks = _with_scraps_joined(assign_words(given, words, whole_lines=False)) + apart
    return nested(blocks, content, frame, is_ranked=True)


def _worded(blocks: list[Block], content: Content) -> tuple[list[Block], list[Block]]:
    """The blocks with their words, and apart from them the text that belongs to no sentence."""
    watermark = [word for word in content.words if word.watermark]
    words = (
        [word for word in content.words if not word.watermark] if watermark else [*content.words]
    )
    blocks, words, numberings = without_line_numbers(blocks, words)
    apart = [block_of(numbers, "page_header") for numbers in numberings]
    if watermark:
        apart.append(block_of(watermark, "page_footer"))
    blocks = with_contents_lists(with_sideways_tables(blocks, words), words)
    if content.text_layer == "native":
        blocks, words = with_icons_as_pictures(blocks, words)
        blocks = without_pictures_of_words(blocks, words, content)
    worded = assign_words(blocks, words)
    kept = [
        block for block, full in zip(blocks, worded, strict=False) if not is_misread(full, content)
    ]
    return worded if len(kept) == len(blocks) else assign_words(kept, words), apart


def fitted_blocks(
    detections: Sequence[Detection], content: Content, ink: Ink
) -> tuple[list[Block], list[Block]]:
    """One block for each thing, with its words; and the text that belongs to no sentence."""
    blocks, apart = _worded(without_duplicates(_blocks(one_label_each(detections))), content)
    return fit_to_content(blocks, content, ink), apart


def body_and_rest(blocks: list[Block]) -> tuple[list[Block], list[Block]]:
    """The rules judge upright running text: not a chart's labels, nor a form's fields."""
    containers = [block for block in blocks if block.is_container]
    body, rest = list[Block](), list[Block]()
    for block in blocks:
        is_inner = _parent_of(block, containers) and block.label != "caption"
        is_aside = (is_inner and not is_named_caption(block)) or block.turn != 0
        (rest if is_aside else body).append(block)
    return body, rest


def _corrected(blocks: list[Block], frame: Frame, without: frozenset[str]) -> list[Block]:
    body, rest = body_and_rest(blocks)
    _, height = frame.size
    page = survey(body, height)
    for name, rule in RULES.items():
        if name not in without and (len(body) <= CROWD or name == "missed_cells"):
            body = rule(body, page)
    return body + rest


def _on_the_page(block: Block, frame: Frame) -> Block:
    (left, top, right, bottom), (width, height) = block.box, frame.size
    if 0 <= left <= right <= width and 0 <= top <= bottom <= height:
        return block
    [box] = as_boxes(frame.clipped(block.box))
    return block.at(box)


def refined_layout(
    detections: Sequence[Detection],
    content: Content,
    ink: Ink,
    frame: Frame,
    without: frozenset[str] = frozenset(),
) -> list[Block]:
    """`without` names rules to leave out, to measure what each is worth."""
    blocks, apart = fitted_blocks(detections, content, ink)
    if content.words and main_turn(content.words) == 0:
        blocks = _corrected(blocks, frame, without)
        if "checkboxes" not in without:
            blocks = checkboxes(blocks, content, ink)
    if "unexplained_ink" not in without and len(blocks) <= CROWD and not ink.is_blank:
        blocks = unexplained_ink(blocks, content, ink, frame, apart)
    if "whole_images" not in without:
        blocks = whole_images(blocks, content, frame)
    if "panels" not in without:
        blocks = panels(blocks, frame)
    blocks = _with_scraps_joined(blocks) + apart
    return nested([_on_the_page(block, frame) for block in blocks], content, frame)
