"""What the rules need to know about the page as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass

from layoutcli.refine.block import Block
from layoutcli.refine.lines import type_size


@dataclass(frozen=True)
class Survey:
    height: float
    body_size: float  # of the running text
    body_is_bold: bool


def survey(blocks: Sequence[Block], height: float) -> Survey:
    running = [
        word for block in blocks if block.label in ("text", "list_item") for word in block.words
    ]
    words = running or [word for block in blocks for word in block.words]
    return Survey(height, type_size(words), sum([word.bold for word in words]) > len(words) / 2)
