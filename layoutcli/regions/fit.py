"""Fits boxes to what is really on the page."""

from layoutcli.geometry import Box, gap, grown, iou, share_inside, union
from layoutcli.labels import CHECKBOXES, WRAPPERS
from layoutcli.pages.ink import Ink
from layoutcli.regions.block import Block
from layoutcli.text.page_content import Content

# The least IoU with the detection at which a box is fitted to what lies there.
INK_FIT = 0.6
PICTURE_INK_FIT = 0.8
IMAGE_FIT = 0.88
IMAGE_INSIDE = 0.85  # share of an image that lies in its picture
# Words that fill less of their detection than this, where the ink fills more, are only a part of it.
WORDS_FILL, INK_FILLS = 0.4, 0.7
MARKER_ROOM = 0.5  # ems before the words of an item: its bullet may be drawn there
RULES_FIT = 0.75  # ems between each edge of a detected table and of its words and rules
MOST_DRAWINGS = 200  # with more, a look at the ink is quicker than one at each
EDGE = 1.0  # page units: a rule may lie on the detection's very edge
# Rules, fraction bars and tick boxes are drawn, so words alone would not bound these.
DRAWN = CHECKBOXES | {"table", "formula"}


def _if_close(box: Box, candidate: Box | None, least: float) -> Box:
    """Faint ink and busy backgrounds mislead: a fit may adjust a detection, not replace it."""
    return candidate if candidate and iou(candidate, box) > least else box


def _fitted_picture(box: Box, content: Content, ink: Ink) -> Box:
    # A photograph's edge can be as pale as the paper; its image object knows where it ends.
    parts = [image for image in content.images if share_inside(image, box) > IMAGE_INSIDE]
    if parts and iou(union(parts), box) > IMAGE_FIT:
        return union(parts)
    return _if_close(box, ink.around(box), PICTURE_INK_FIT)


def _has_only_words(box: Box, content: Content) -> bool:
    """Whether the file draws nothing else there."""
    if content.text_layer != "native" or len(content.drawings) > MOST_DRAWINGS:
        return False
    return all(gap(thing, box) > EDGE for thing in content.images + content.drawings)


def _with_its_rules(tight: Block, found: Box, content: Content) -> Box | None:
    """Around a table's words and drawn rules, if they account for the detection without the ink."""
    left, top, right, bottom = grown(found, EDGE)
    own = [
        (x0, y0, x1, y1)
        for x0, y0, x1, y1 in content.rules
        if left < (x0 + x1) / 2 < right and top < (y0 + y1) / 2 < bottom
    ]
    whole = union((tight.box, grown(union(own), EDGE))) if own else tight.box
    misfit = max(abs(edge - detected) for edge, detected in zip(whole, found, strict=True))
    return whole if content.text_layer == "native" and misfit < RULES_FIT * tight.size else None


def fitted(block: Block, content: Content, ink: Ink) -> Block:
    """With its box drawn in or out to its words, its image or its ink."""
    if block.label == "picture":
        return block.at(_fitted_picture(block.box, content, ink))
    if block.label in WRAPPERS:
        return block
    if not block.words:
        marks = ink.around(block.box)
        return block.at(_if_close(block.box, marks and grown(marks, ink.air), INK_FIT))
    tight = block.holding(block.words)
    if block.label == "table" and (ruled := _with_its_rules(tight, block.box, content)):
        return tight.at(ruled)
    is_worded = iou(tight.box, block.box) >= WORDS_FILL
    if block.label == "formula" and is_worded and _has_only_words(block.box, content):
        return tight
    if block.label in DRAWN or not is_worded:
        marks = ink.around(grown(block.box, EDGE))
        if marks and (
            block.label in DRAWN or iou(marks, block.box) > INK_FILLS
        ):  # part is not in the text layer
            return tight.at(union((tight.box, marks)))
    if block.label == "list_item" and tight.left - block.left > MARKER_ROOM * tight.size:
        marker = ink.around((block.left - EDGE, tight.top, tight.left, tight.lines[0].bottom))
        return tight.at(union((tight.box, marker))) if marker else tight
    return tight
