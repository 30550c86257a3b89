"""Finds the entries of a bibliography, which the model often takes for paragraphs."""

from layoutcli.refine.block import Block
from layoutcli.refine.patterns import CITATION_KEY, YEAR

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


def _by_author_and_year(paragraphs: list[Block]) -> list[Block]:
    """An entry of one line cannot hang, and is known by those that do."""
    hanging = [block for block in paragraphs if _hangs(block)]
    dated = [block for block in hanging if _is_dated(block)]
    if len(dated) < max(FEWEST, len(hanging) / 2):
        return []
    return [
        block
        for block in paragraphs
        if (block in hanging or (len(block.lines) == 1 and _is_dated(block)))
        and any(
            abs(entry.left - block.left) < ALIGNED * block.size and entry.size == block.size
            for entry in dated
        )
    ]


def references_among(blocks: list[Block]) -> list[Block]:
    """Several paragraphs that begin with a key in brackets, or that hang and name a year."""
    paragraphs = [block for block in blocks if block.label in ("text", "list_item") and block.words]
    keyed = [block for block in paragraphs if CITATION_KEY.match(block.line_texts[0])]
    return keyed if len(keyed) >= FEWEST else _by_author_and_year(paragraphs)
