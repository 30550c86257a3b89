"""Makes one picture of what the model saw in pieces."""

import re
from dataclasses import replace
from itertools import combinations

from layoutcli.geometry import area, gap, share_inside, union, x_overlap
from layoutcli.labels import FURNITURE
from layoutcli.pages.frame import Frame
from layoutcli.regions.block import Block
from layoutcli.text.page_content import Content

INSIDE = 0.8  # share of a region that lies in an image
LARGEST_IMAGE = 0.5  # of the page: a larger one is a scan or a background
MOST_PIECES = 30  # images or panels: they are compared in pairs
LETTER_REACH = 2  # ems
# Distances are shares of the page's long side.
PANEL_REACH = 0.05
CAPTION_REACH = 0.06
ENCROACHING = 0.2  # share of another region that joined panels may take in
PICTURED = FURNITURE | {"picture", "title", "section_header"}
PANEL_LETTER = re.compile(r"\(?[a-zA-Z]\)|[a-zA-Z]")


def _as_one(blocks: list[Block], parts: list[Block]) -> list[Block]:
    """Parts with words stay, and become its children."""
    main = max(parts, key=lambda part: (part.label == "picture", area(part.box)))
    whole = replace(main, label="picture", box=union(part.box for part in parts), words=())
    return [block for block in blocks if block.words or block not in parts] + [whole]


def whole_images(blocks: list[Block], content: Content, frame: Frame) -> list[Block]:
    """What the model found in one embedded image, where the file has no words, is one picture.

    Not so an image of text, or of a table that the model is sure of: OCR can read those. A heading,
    header or footer there is a logo.
    """
    if content.text_layer != "native":
        return blocks
    for image in sorted(content.images, key=area, reverse=True)[:MOST_PIECES]:
        parts = [block for block in blocks if share_inside(block.box, image) > INSIDE]
        if area(image) > LARGEST_IMAGE * area((0, 0, *frame.size)) or any(p.words for p in parts):
            continue
        pictured = sum(
            area(part.box)
            for part in parts
            if part.label in PICTURED or (part.label == "table" and not part.is_sure)
        )
        is_sure_caption = any(p.label == "caption" and p.is_sure for p in parts)
        if pictured > sum(area(part.box) for part in parts) / 2 and not is_sure_caption:
            blocks = _as_one(blocks, parts)
    return blocks


def _is_panel_letter(block: Block) -> bool:
    return 0 < len(block.words) <= 2 and all(PANEL_LETTER.fullmatch(w.text) for w in block.words)


def _share_a_caption(a: Block, b: Block, blocks: list[Block], long_side: float) -> bool:
    if gap(a.box, b.box) > PANEL_REACH * long_side:
        return False
    whole = union((a.box, b.box))
    if any(
        share_inside(other.box, whole) > ENCROACHING
        for other in blocks
        if other.label != "picture"
        and not _is_panel_letter(other)
        and max(share_inside(other.box, a.box), share_inside(other.box, b.box)) < INSIDE
    ):
        return False
    captions = [
        other
        for other in blocks
        if other.label == "caption"
        and not _is_panel_letter(other)
        and x_overlap(other.box, whole) > 0
        and gap(other.box, whole) < CAPTION_REACH * long_side
    ]
    return len(captions) == 1 and all(x_overlap(captions[0].box, p.box) > 0 for p in (a, b))


def panels(blocks: list[Block], frame: Frame) -> list[Block]:
    """Neighbouring pictures with one caption between them are one figure, with their letters."""
    long_side = max(frame.size)
    while any(block.label == "caption" for block in blocks):
        pictures = [block for block in blocks if block.label == "picture"][:MOST_PIECES]
        pairs = (p for p in combinations(pictures, 2) if _share_a_caption(*p, blocks, long_side))
        if (pair := next(pairs, None)) is None:
            break
        letters = [
            block
            for block in blocks
            if _is_panel_letter(block)
            and any(gap(block.box, panel.box) < LETTER_REACH * block.size for panel in pair)
        ]
        blocks = _as_one(blocks, [*pair, *letters])
    return blocks
