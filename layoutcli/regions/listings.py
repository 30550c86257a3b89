"""Makes one region of each listing, and gives back the sentences between two listings."""

from collections.abc import Iterator
from itertools import groupby

from layoutcli.geometry import shared_area, top_then_left, union
from layoutcli.regions.block import Block
from layoutcli.text.lines import Line

# Lengths are in ems.
NEXT_LINE = 0.7  # between two boxes of one listing; an empty line is more
INDENT = 8  # the most by which their margins differ
SENTENCE_WORDS = 5


def _is_typed(line: Line) -> bool:
    return 2 * sum(word.fixed_pitch for word in line.words) > len(line.words)


def _without_prose(listing: Block) -> Iterator[Block]:
    """A sentence in another font that begins left of the code is no comment."""
    typed = [line.left for line in listing.lines if _is_typed(line)]
    if listing.turn or len(typed) <= len(listing.lines) / 2:
        yield listing
        return
    margin = min(typed) - listing.size / 2

    def is_prose(line: Line) -> bool:
        return line.left < margin and len(line.words) >= SENTENCE_WORDS

    if not any(map(is_prose, listing.lines)):
        yield listing
        return
    for are_prose, lines in groupby(listing.lines, is_prose):
        part = listing.holding(word for line in lines for word in line.words)
        yield part.labelled("text") if are_prose else part


def _goes_on(upper: Block, lower: Block, others: list[Block]) -> bool:
    em, both = upper.size, union((upper.box, lower.box))
    is_next = abs(lower.top - upper.bottom) < NEXT_LINE * em and not (upper.turn or lower.turn)
    is_under = abs(lower.left - upper.left) < INDENT * em
    return is_next and is_under and not any(shared_area(both, b.box) > em * em for b in others)


def with_listings_whole(blocks: list[Block]) -> list[Block]:
    """A listing's lines are indented from its own margin, so its pieces must be one region."""
    listings = [b for b in blocks if b.label == "code" and b.words and not b.is_final]
    if not listings:
        return blocks
    parts = [part for listing in listings for part in _without_prose(listing)]
    others = [b for b in blocks if b not in listings] + [p for p in parts if p.label != "code"]
    whole: list[Block] = []
    for part in sorted((part for part in parts if part.label == "code"), key=top_then_left):
        above = next((at for at, b in enumerate(whole) if _goes_on(b, part, others)), None)
        if above is None:
            whole.append(part)
        else:
            whole[above] = whole[above].joined([part])
    return others + whole
