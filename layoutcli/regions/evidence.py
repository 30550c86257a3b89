"""What the reviser is told, as numbers: about two lines in a row, and about a block.

Lengths are in ems or shares of the page, and scores on the scale that all models share. Any change
here needs the reviser trained again.
"""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import pairwise

from msgspec import Struct

from layoutcli.geometry import gap, union, x_overlap
from layoutcli.regions.block import Block
from layoutcli.regions.rows import OPENINGS
from layoutcli.regions.survey import Survey
from layoutcli.text import lexicon
from layoutcli.text.lines import Line

REVISED = (
    "text", "list_item", "section_header", "title", "caption", "footnote", "page_header",
    "page_footer", "formula",
)  # fmt: skip
NEIGHBOURS = (*REVISED, "picture", "table")
VOTED = ("text", "list_item", "section_header", "footnote")
# A key with its value, an address and a year: these speak against a heading.
TELLING = (re.compile(r": \S"), re.compile(r"@|://|www\."), re.compile(r"\b(?:19|20)\d\d\b"))
FAR = 99.0  # ems: stands for no neighbour
WORD = 6  # letters: some scripts have no spaces to count words by
USUAL_PITCH = 1.2  # ems


def usual_pitch(blocks: Iterable[Block]) -> float:
    """From one line of a paragraph to the next."""
    pitches = sorted([_pitch(*pair) for block in blocks for pair in pairwise(block.lines)])
    return pitches[len(pitches) // 3] if pitches else USUAL_PITCH


def _pitch(upper: Line, lower: Line) -> float:
    return (lower.bottom - upper.bottom) / lower.size


def _ratio(size: float, other: float) -> float:
    """Sizes differ by a few per cent, which this makes about one."""
    return 10 * math.log(size / other)


@cache
def _one_hot(label: str, labels: tuple[str, ...]) -> tuple[float, ...]:
    return tuple(float(label == each) for each in labels)


def _verdict(block: Block | None, labels: tuple[str, ...]) -> list[float]:
    """What the detector made of it."""
    if block is None:
        return [0.0] * (len(labels) + 2)
    return [block.certainty, block.score is None, *_one_hot(block.label, labels)]


class Seam(Struct, frozen=True):
    """Two lines, one under the other, in one block or at the ends of two."""

    first: Block
    upper: int  # the line's position in the first block
    second: Block
    lower: int  # in the second


def seam_evidence(seam: Seam, page: Survey, pitch: float) -> list[float]:
    first, second = seam.first, seam.second
    head, upper, lower = first.row(0), first.row(seam.upper), second.row(seam.lower)
    before = first.lines[seam.upper - 1] if seam.upper else None
    after = second.lines[seam.lower + 1] if seam.lower + 1 < len(second.lines) else None
    (left, _, right, bottom), (next_left, next_top, next_right, _) = upper.line.box, lower.line.box
    margin, _, far_margin, _ = first.box if first is second else union((first.box, second.box))
    em, own_pitch, first_word = lower.line.size, _pitch(upper.line, lower.line), lower.line.words[0]
    room, growth = (far_margin - right) / em, _ratio(upper.line.size, em)
    lengths = [
        next_top - bottom, next_left - left, abs(next_left - left), next_right - right,
        abs(next_left - upper.text_left), abs(next_left - head.text_left),
        abs(next_left + next_right - left - right), right - left, next_right - next_left,
        left - margin, next_left - margin, lower.text_left - first_word.right,
        left - before.left if before else 0, after.left - next_left if after else 0,
    ]  # fmt: skip
    return [
        first is second, first.label == second.label, before is None, after is None,
        *_verdict(first, REVISED), *_verdict(second, REVISED),
        *[3 * length / em for length in lengths], room, room - first_word.width / em,
        10 * (own_pitch - pitch),
        10 * (own_pitch - _pitch(before, upper.line)) if before else 0,
        10 * (own_pitch - _pitch(lower.line, after)) if after else 0,
        growth, abs(growth), _ratio(em, page.body_size),
        *head.opening, *upper.face, *upper.ending, *lower.opening, *lower.face, *lower.ending,
    ]  # fmt: skip


def above(block: Block, blocks: Sequence[Block]) -> Block | None:
    """The nearest one in its column."""
    _, top, _, bottom = block.box
    nearest, least = None, math.inf
    for other in blocks:
        _, y0, _, y1 = other.box
        if y0 < top and y1 < bottom and top - y1 < least and x_overlap(block.box, other.box) > 0:
            nearest, least = other, top - y1
    return nearest


def below(block: Block, blocks: Sequence[Block]) -> Block | None:
    """The nearest one in its column."""
    _, top, _, bottom = block.box
    nearest, least = None, math.inf
    for other in blocks:
        _, y0, _, y1 = other.box
        if y0 > top and y1 > bottom and y0 - bottom < least and x_overlap(block.box, other.box) > 0:
            nearest, least = other, y0 - bottom
    return nearest


def _beside(block: Block, other: Block | None, revisable: Collection[Block]) -> list[float]:
    em, own = block.size, block.row(0)
    place = [gap(block.box, other.box) / em, (other.left - block.left) / em] if other else [FAR, 0]
    likeness = [0.0] * 7
    if other and other in revisable:
        head, tail = other.row(0), other.row(-1)
        likeness = [
            _ratio(other.size, em), head.face[0] - own.face[0], head.opening == own.opening,
            any(head.opening[:2]), *tail.ending[:2], len(other.lines),
        ]  # fmt: skip
    return [*_verdict(other, NEIGHBOURS), *place, *likeness]


def stands_by_prose(block: Block, blocks: Sequence[Block]) -> bool:
    """Whether a paragraph begins level with it, to its right."""
    em, (_, top, right, _) = block.size, block.box
    return any(abs(b.top - top) < em and b.left > right and b.height > 2 * em for b in blocks)


def _style(block: Block) -> tuple[float, ...]:
    head = block.row(0)
    bold, italic, *_ = head.face
    return round(bold), round(italic), *head.opening[: len(OPENINGS)]


def _votes(block: Block, as_large: Iterable[Block]) -> list[float]:
    """What the detector made of the other blocks in the same type, with the same kind of marker."""
    style = _style(block)
    labels = [other.label for other in as_large if other is not block and _style(other) == style]
    return [len(labels), *[3 * labels.count(label) / (len(labels) or 1) for label in VOTED]]


def label_evidence(
    wanted: Iterable[Block], blocks: Sequence[Block], revisable: Collection[Block], page: Survey
) -> list[list[float]]:
    """For each of the `wanted`, which are some of the `revisable` among the page's `blocks`."""
    margin, _, far_margin, _ = union([block.box for block in blocks])
    largest = max(block.size for block in revisable)
    figures = [block for block in blocks if block.label in ("picture", "table")]
    by_size: dict[float, list[Block]] = {}
    for block in revisable:
        by_size.setdefault(round(block.lines[0].size, 1), []).append(block)
    found = []
    for block in wanted:
        head, tail, rest = block.row(0), block.row(-1), block.lines[1:]
        em, text, next_left = block.size, block.line_texts[0], (rest or block.lines)[0].left
        lengths = [
            block.width, block.left - margin, far_margin - block.right,
            abs(block.left - margin - far_margin + block.right),
            3 * (next_left - head.line.left), 3 * abs(next_left - head.text_left),
            3 * (head.text_left - head.line.words[0].right),
            min((gap(block.box, figure.box) for figure in figures), default=FAR * em),
        ]  # fmt: skip
        level = [b for b in blocks if abs(b.bottom - block.bottom) < em and b is not block]
        found.append([
            *_verdict(block, REVISED), *[length / em for length in lengths],
            _ratio(em, page.body_size), _ratio(em, largest), _ratio(head.line.words[0].size, em),
            page.body_is_bold, not rest, len(rest), sum(map(len, block.line_texts)) / WORD, len(blocks),
            30 * block.top / page.height, 30 * (1 - block.bottom / page.height),
            *head.opening, *head.face, *tail.face, *tail.ending,
            sum(map(str.isalpha, text)) / len(text), text.istitle(),
            lexicon.PAGE_NUMBER.fullmatch(text) is not None,
            lexicon.RELATION.search(text) is not None,
            *[pattern.search(text) is not None for pattern in TELLING],
            *_votes(block, by_size[round(head.line.size, 1)]),
            stands_by_prose(block, blocks), sum(map(str.isdigit, text)) / len(text),
            len(level), any(other.label in ("page_header", "page_footer") for other in level),
            *_beside(block, above(block, blocks), revisable),
            *_beside(block, below(block, blocks), revisable),
        ])  # fmt: skip
    return found
