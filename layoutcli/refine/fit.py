"""Fits boxes to what is really on the page."""

from dataclasses import replace

from layoutcli.geometry import Box, grown, iou, share_inside, union
from layoutcli.labels import WRAPPERS
from layoutcli.pages.content import Content
from layoutcli.pages.ink import Ink
from layoutcli.refine.block import Block

INK_FIT = 0.6
# Rules, fraction bars and tick boxes are drawn, so words alone would not bound these.
DRAWN = {"table", "formula", "checkbox_selected", "checkbox_unselected"}


def _if_close(box: Box, candidate: Box | None, least: float) -> Box:
    """Faint ink and busy backgrounds mislead: a fit may adjust a detection, not replace it."""
    return candidate if candidate and iou(candidate, box) > least else box


def _fitted_picture(box: Box, content: Content, ink: Ink) -> Box:
    # A photograph's edge can be as pale as the paper; its image object knows where it ends.
    parts = [image for image in content.images if share_inside(image, box) > 0.85]
    if parts and iou(union(parts), box) > 0.88:
        return union(parts)
    return _if_close(box, ink.around(box), 0.8)


def _fitted(block: Block, content: Content, ink: Ink) -> Block | None:
    if block.label == "picture":
        return replace(block, box=_fitted_picture(block.box, content, ink))
    if block.label in WRAPPERS or block.score is None:
        return block
    if not block.words:
        if (
            any(share_inside(word.box, block.box) > 0.5 for word in content.words)
            and not block.is_container
        ):
            return None  # its words went to better boxes
        marks = ink.around(block.box)
        return replace(block, box=_if_close(block.box, marks and grown(marks, ink.air), INK_FIT))
    tight = block.holding(block.words)
    if block.label in DRAWN or iou(tight.box, block.box) < 0.4:
        marks = ink.around(grown(block.box, 1))
        if marks and (
            block.label in DRAWN or iou(marks, block.box) > 0.7
        ):  # part is not in the text layer
            return replace(tight, box=union((tight.box, marks)))
    return tight


def fit_to_content(blocks: list[Block], content: Content, ink: Ink) -> list[Block]:
    return [fitted for block in blocks if (fitted := _fitted(block, content, ink))]
