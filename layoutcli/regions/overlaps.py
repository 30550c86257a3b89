"""Keeps one detection for each thing on the page."""

from layoutcli.geometry import area, iou, share_inside, shared_area
from layoutcli.labels import WRAPPERS
from layoutcli.regions.block import Block

SAME_THING = 0.6  # IoU
INSIDE = 0.75  # share of the inner box
COVERED = 0.6  # share of a box that only groups others


def _repeats(block: Block, better: Block) -> bool:
    if (block.label in WRAPPERS) != (better.label in WRAPPERS):
        return False  # a form may be exactly as large as the table in it
    if iou(block.box, better.box) > SAME_THING:
        return True
    if better.is_container and block.label != better.label:
        return False  # a child
    return (
        share_inside(block.box, better.box) > INSIDE and block.is_container == better.is_container
    )


def _only_groups(block: Block, kept: list[Block]) -> bool:
    """Whether better detections of its own kind already cover most of it."""
    rivals = [
        b for b in kept if b.label == block.label or not (b.is_container or block.is_container)
    ]
    return sum(shared_area(block.box, rival.box) for rival in rivals) > COVERED * area(block.box)


def without_duplicates(blocks: list[Block]) -> list[Block]:
    kept: list[Block] = []
    # Ties are broken by content, so that the model's output order cannot matter.
    for block in sorted(blocks, key=lambda b: (-(b.score or 0), b.box, b.label)):
        met = [better for better in kept if shared_area(block.box, better.box)]
        if not met or not (any(_repeats(block, b) for b in met) or _only_groups(block, met)):
            kept.append(block)
    return kept
