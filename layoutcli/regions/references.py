"""Finds the entries of a bibliography, which the model often takes for paragraphs."""

from layoutcli.regions.block import Block
from layoutcli.text.lexicon import CITATION_KEY, YEAR

FEWEST = 3  # one paragraph may just cite
# Lengths are in ems.
LEAST_HANG, MOST_HANG = 0.7, 4.5
ALIGNED = 0.3
RAGGED = 6


def _hangs(block: Block) -> bool:
    """Its first line is full and begins with a name, and all the others are indented alike."""
    first, *rest = block.lines
    if not rest or not LEAST_HANG < (rest[0].left - first.left) / block.size < MOST_HANG:
        return False
    return (
        all(abs(line.left - rest[0].left) < ALIGNED * block.size for line in rest)
        and block.right - first.right < RAGGED * block.size
        and first.words[0].text[0].isalpha()
    )


def _is_dated(block: Block) -> bool:
    return any(map(YEAR.search, block.line_texts))


def _entries_in(block: Block, margins: list[Block]) -> list[Block]:
    """Every line at the margin begins one. Without a year in each, it is a paragraph."""
    near = ALIGNED * block.size
    if not any(abs(one.left - block.left) < near and one.size == block.size for one in margins):
        return []
    margin = min(line.left for line in block.lines)
    starts = [at for at, line in enumerate(block.lines) if line.left - margin < near]
    entries = block.cut(starts)
    return entries if _hangs(block) or (0 in starts and all(map(_is_dated, entries))) else []


def references_among(blocks: list[Block]) -> dict[Block, list[Block]]:
    """Each block's entries, if several begin with a key in brackets, or hang and name a year."""
    paragraphs = [block for block in blocks if block.label in ("text", "list_item") and block.words]
    keyed = [block for block in paragraphs if CITATION_KEY.match(block.line_texts[0])]
    if len(keyed) >= FEWEST:
        return {block: [block] for block in keyed}
    hanging = [block for block in paragraphs if _hangs(block)]
    dated = [block for block in hanging if _is_dated(block)]
    if len(dated) < max(FEWEST, len(hanging) / 2):
        return {}
    return {block: entries for block in paragraphs if (entries := _entries_in(block, dated))}
