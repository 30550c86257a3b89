"""Rules that cut a region where its text shows that two things were boxed as one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from layoutcli.geometry import share_inside
from layoutcli.refine import patterns
from layoutcli.refine.block import Block
from layoutcli.refine.survey import Survey


def _cut(block: Block, starts: Sequence[int]) -> list[Block]:
    """One block for each run of lines."""
    edges = sorted({0, *starts, len(block.lines)})
    return [
        block.holding(word for line in block.lines[start:end] for word in line.words)
        for start, end in pairwise(edges)
    ]


def table_notes(blocks: list[Block], page: Survey) -> list[Block]:
    """A "Source:" or "Note:" in a table's last lines stands under it, not in it."""
    out = []
    for block in blocks:
        count = len(block.lines) if block.label == "table" else 0
        last = range(max(2, count - 3), count)
        start = next((i for i in last if patterns.SOURCE_NOTE.match(block.line_texts[i])), None)
        if start is None:
            out.append(block)
            continue
        table, note = _cut(block, [start])
        out += [
            replace(table, box=(*block.box[:3], max(note.box[1], table.box[3]))),
            note.labelled("text"),
        ]
    return out


def captions_outside(blocks: list[Block], page: Survey) -> list[Block]:
    """A picture that runs into its caption, above or below, ends where the caption begins."""
    captions = [block.box for block in blocks if block.label == "caption" and block.words]

    def trimmed(picture: Block) -> Block:
        left, top, right, bottom = picture.box
        edge = (bottom - top) / 4
        for box in captions:
            if share_inside(box, picture.box) > 0.2:
                if box[1] > bottom - edge and box[3] > bottom - page.body_size:
                    bottom = box[1]
                elif box[3] < top + edge and box[1] < top + page.body_size:
                    top = box[3]
        return replace(picture, box=(left, top, right, bottom))

    return [trimmed(block) if block.label == "picture" else block for block in blocks]


def _item_starts(block: Block) -> list[int]:
    """A dash or a number can begin any wrapped line: it marks an item only when others do too."""
    bullets = [i for i, text in enumerate(block.line_texts) if patterns.BULLET.match(text)]
    margin = min(line.box[0] for line in block.lines) + block.size
    counted = [
        i
        for i, text in enumerate(block.line_texts)
        if patterns.ENUMERATOR.match(text) and block.lines[i].box[0] < margin
    ]
    return bullets or (counted if len(counted) > 1 and counted[0] == 0 else [])


def list_markers(blocks: list[Block], page: Survey) -> list[Block]:
    """Each line that begins with a bullet, or with one of a series of numbers, begins a list item."""
    out = []
    for block in blocks:
        starts = _item_starts(block) if block.words and block.label in ("text", "list_item") else []
        if not starts:
            out.append(block)
            continue
        parts = _cut(block, starts) if starts != [0] else [block]
        out += [
            part if i == 0 and starts[0] else part.labelled("list_item")
            for i, part in enumerate(parts)
        ]
    return out
