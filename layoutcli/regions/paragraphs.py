"""Makes paragraphs of the lines that no detection covers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import median, median_low

from layoutcli.geometry import top_then_left, x_overlap, y_overlap
from layoutcli.regions.block import Block, block_of
from layoutcli.text import lexicon
from layoutcli.text.lines import Line

SMALLER, LARGER = 0.85, 1.18  # the sizes of one paragraph's lines, as ratios
# Distances are in ems.
LEADING = 0.6  # between the lines of a paragraph
WIDEST_LEADING = 1.7  # in double-spaced prose
EXTRA_LEADING = 0.25  # beyond the page's usual one, between paragraphs
PROSE_WIDTH = 12
INDENT = 0.7
SHORT_BY = 6  # a line that ends a sentence this far from the margin ends its paragraph
PROSE_PAIRS = 3  # of lines, to tell the usual leading
CROWD, CROWD_LEADING = (
    2000,
    3,
)  # so many lines are a huge table's cells, and are taken by the column
STRIP = 24.0  # page units: the width of the buckets that open paragraphs are kept in
MOST_STRIPS = 64


def _is_prose(line: Line) -> bool:
    return line.width > PROSE_WIDTH * line.size


def _leading(upper: Line, lower: Line) -> float:
    return -y_overlap(lower.box, upper.box) / lower.size


def _follows(run: Line, last: Line, leading: float, prose_leading: float) -> bool:
    if x_overlap(run.box, last.box) <= 0 or not SMALLER < run.size / last.size < LARGER:
        return False
    if last.is_bold != run.is_bold and _is_prose(run if last.is_bold else last):
        return False  # a heading
    return _leading(last, run) < (prose_leading if _is_prose(last) else leading)


def _stacks(runs: Sequence[Line], leading: float, prose_leading: float) -> list[list[Line]]:
    """Lines that stand closely under one another. `runs` are in order from the top."""
    stacks: list[list[Line]] = []
    strips: defaultdict[tuple[int, int], set[int]] = defaultdict(set)
    for run in runs:
        first, turn = int(run.left // STRIP), run.words[0].turn
        last = min(int(run.right // STRIP), first + MOST_STRIPS)
        own = [strips[turn, strip] for strip in range(first, last + 1)]
        chosen = len(stacks)
        for at in sorted(set().union(*own), reverse=True):
            above = stacks[at][-1]
            if run.top - above.bottom > LARGER * max(leading, prose_leading) * above.size:
                for strip in own:
                    strip.discard(at)
            elif _follows(run, above, leading, prose_leading):
                chosen = at
                break
        else:
            stacks.append([])
        stacks[chosen].append(run)
        for strip in own:
            strip.add(chosen)
    return stacks


def _prose_leading(runs: Sequence[Line]) -> float:
    stacks = _stacks([run for run in runs if _is_prose(run)], LEADING, WIDEST_LEADING)
    inside = [
        _leading(upper, lower)
        for stack in stacks
        for upper, lower in pairwise(stack)
        if not lexicon.SENTENCE_END.search(upper.words[-1].text)
    ]
    return (
        max(LEADING, median_low(inside) + EXTRA_LEADING) if len(inside) >= PROSE_PAIRS else LEADING
    )


def _paragraphs(stack: list[Line]) -> Iterator[list[Line]]:
    """Prose is cut after a sentence where the next line is indented, or this one stops short."""
    start = 0
    if len(stack) > 2 and sum(map(_is_prose, stack)) > len(stack) / 2:
        left, right = median(line.left for line in stack), max(line.right for line in stack)
        for at, (upper, lower) in enumerate(pairwise(stack), 1):
            is_indented = lower.left - max(left, upper.left) > INDENT * lower.size
            is_short = right - upper.right > SHORT_BY * upper.size
            if (is_indented or is_short) and lexicon.SENTENCE_END.search(upper.words[-1].text):
                yield stack[start:at]
                start = at
    yield stack[start:]


def recovered(runs: Iterable[Line]) -> list[Block]:
    ordered = sorted(runs, key=top_then_left)
    leading = CROWD_LEADING if len(ordered) > CROWD else LEADING
    return [
        block_of([word for line in paragraph for word in line.words])
        for stack in _stacks(ordered, leading, _prose_leading(ordered))
        for paragraph in _paragraphs(stack)
    ]
