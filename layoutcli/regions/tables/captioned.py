"""A table that the model missed, between the level rules that follow its caption."""

from collections.abc import Iterator, Sequence
from math import inf

from layoutcli.content.tables.sheet import sheet_of
from layoutcli.geometry import Box, gap, share_inside, x_overlap
from layoutcli.regions.block import Block
from layoutcli.text.lexicon import CAPTION

# In ems of the caption's type.
REACH = 2.5
SAME_END = 1.0

FEWEST_RULES = 3  # over the header, under it and at the foot
INSIDE = 0.7  # share of a region
IN_ROWS = 0.4  # share of the lines that have several cells


def _ruled_below(caption: Block, blocks: Sequence[Block], rules: Sequence[Box]) -> Box | None:
    """From the rule under the caption to the last one like it, before the next figure."""
    em = caption.size
    ends = (
        block.top
        for block in blocks
        if (block.is_container or block.label in ("caption", "page_footer"))
        and block.top > caption.bottom
        and x_overlap(block.box, caption.box) > 0
    )
    limit = min(ends, default=inf)
    level = sorted(
        (y, left, right)
        for left, y, right, end in rules
        if y == end and caption.bottom - em / 2 < y < limit and left < caption.left + em < right
    )
    if not level or level[0][0] > caption.bottom + REACH * em:
        return None
    top, left, right = level[0]
    alike = [y for y, x0, x1 in level if max(abs(x0 - left), abs(x1 - right)) < SAME_END * em]
    # A later rule of that width may be the page's own, over its notes.
    return (left, top, right, alike[FEWEST_RULES - 1]) if len(alike) >= FEWEST_RULES else None


def missed_tables(blocks: Sequence[Block], rules: Sequence[Box]) -> Iterator[list[Block]]:
    """For each, the regions that it was found as."""
    for caption in blocks:
        if caption.label != "caption" or not CAPTION.match(caption.text()):
            continue
        reach = REACH * caption.size
        if any(block.is_container and gap(block.box, caption.box) < reach for block in blocks):
            continue
        if box := _ruled_below(caption, blocks, rules):
            parts = [b for b in blocks if b.words and share_inside(b.box, box) > INSIDE]
            sheet = sheet_of([word for part in parts for word in part.words], rules, box)
            rows = sum(len(line.phrases) > 1 for line in sheet.lines) if sheet else 0
            if sheet and rows > max(1, IN_ROWS * len(sheet.lines)):
                yield parts
