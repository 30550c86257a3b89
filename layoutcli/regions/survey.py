"""What the rules need to know about the page as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from layoutcli.regions.block import Block
from layoutcli.text.lines import type_size


@dataclass(frozen=True)
class Survey:
    height: float
    body_size: float  # of the running text
    body_is_bold: bool


def survey(blocks: Sequence[Block], height: float) -> Survey:
    worded = [block for block in blocks if block.words]
    running = [block for block in worded if block.label in ("text", "list_item")] or worded
    words = list(chain.from_iterable(block.words for block in running))
    sizes = {block.size for block in running}
    body_size = sizes.pop() if len(sizes) == 1 else type_size(words)
    return Survey(height, body_size, sum([word.bold for word in words]) > len(words) / 2)
