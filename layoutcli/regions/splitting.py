"""The rule that cuts a region where its markers show that several were boxed as one."""

from layoutcli.regions.block import Block
from layoutcli.regions.references import references_among
from layoutcli.regions.survey import Survey
from layoutcli.text import lexicon


def _item_starts(block: Block) -> list[int]:
    """A dash or a number can begin any wrapped line: it marks an item only when others do too."""
    texts = block.line_texts
    if bullets := [at for at, text in enumerate(texts) if lexicon.BULLET.match(text)]:
        return bullets
    if not lexicon.ENUMERATOR.match(texts[0]):
        return []
    margin = min(line.left for line in block.lines) + block.size
    counted = [
        at
        for at, text in enumerate(texts)
        if lexicon.ENUMERATOR.match(text) and block.lines[at].left < margin
    ]
    return counted if len(counted) > 1 and counted[0] == 0 else []


def list_markers(blocks: list[Block], page: Survey) -> list[Block]:
    """Each line that begins with a bullet, or with one of a series of numbers, begins a list item."""
    out, references = [], references_among(blocks)
    for block in blocks:
        starts = _item_starts(block) if block.words and block.label in ("text", "list_item") else []
        if not starts:
            out += [entry.labelled("list_item") for entry in references.get(block, ())] or [block]
            continue
        parts = block.cut(starts)
        out += [
            part if i == 0 and starts[0] else part.labelled("list_item")
            for i, part in enumerate(parts)
        ]
    return out
