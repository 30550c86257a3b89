"""Two small networks that weigh the detector's answer against the text layer.

One says where a region ends between two lines, and the other what a region is. They overrule the
detector only when they are confident. docs/refinement.md says how they are trained.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import starmap
from pathlib import Path
from struct import Struct

import numpy as np

from layoutcli.arrays import Floats
from layoutcli.geometry import gap, top_then_left
from layoutcli.labels import FURNITURE
from layoutcli.regions.block import Block
from layoutcli.regions.evidence import (
    REVISED,
    Seam,
    above,
    below,
    label_evidence,
    seam_evidence,
    stands_by_prose,
    usual_pitch,
)
from layoutcli.regions.fit import MARKER_ROOM
from layoutcli.regions.listings import is_fixed_pitch
from layoutcli.regions.relabelling import MARGIN
from layoutcli.regions.survey import Survey
from layoutcli.text import lexicon
from layoutcli.text.lines import Line

WEIGHTS = Path(__file__).parents[1] / "models" / "weights" / "reviser.npz"
LAYERS = 3
HEADING_LINES = 2
LARGER = 1.05  # than the body's type
SIDE_HEADING = 1.2  # times the body's type
JOIN_REACH = 1.6  # ems between two blocks that may be one
LEADING = 0.8  # ems between the lines of a sentence
INDENT = 0.3  # ems
NO_HEADING = re.compile(r"[*©]|https?://|www\.|\(.*\)$|(?:[a-z]+,? ){4}")
# The probabilities from which the detector is overruled.
CUT, JOIN, RELABEL = 0.8, 0.8, 0.6
CUT_SURE = 0.95  # for a block that the detector is sure of


@cache
def stored_weights(network: str) -> list[tuple[Floats, Floats]]:
    """Each layer's weight and bias."""
    with np.load(WEIGHTS) as stored:
        layers = (f"{network}.{layer}" for layer in range(LAYERS))
        return [(stored[f"{layer}.weight"], stored[f"{layer}.bias"]) for layer in layers]


def squashed(evidence: Sequence[Sequence[float]]) -> Floats:
    """Small differences count, and large ones hardly more than middling ones."""
    row = Struct(f"{len(evidence[0])}f")  # quicker than numpy at reading Python's numbers
    values = np.frombuffer(b"".join(starmap(row.pack, evidence)), np.float32)
    return np.arcsinh(values).reshape(len(evidence), -1)


def probabilities(network: str, evidence: Sequence[Sequence[float]]) -> Floats:
    values = squashed(evidence)
    for layer, (weight, bias) in enumerate(stored_weights(network)):
        values = (np.maximum(values, 0) if layer else values).dot(weight) + bias
    return np.asarray(np.exp(values - np.logaddexp.reduce(values, axis=1, keepdims=True)))


def revisable(blocks: Sequence[Block]) -> list[Block]:
    """Its evidence is measured from the left, so it leaves right-to-left text alone."""
    return [
        block
        for block in blocks
        if block.label in REVISED and block.words and not block.reads_from_the_right
    ]


def _is_running_text(block: Block) -> bool:
    """The lines of formulas and of terminal output end anywhere."""
    return block.label != "formula" and not is_fixed_pitch(block)


def seams_of(blocks: Sequence[Block], able: Sequence[Block]) -> Iterator[Seam]:
    """Inside each of the revisable, and between two that are each other's nearest."""
    running = [block for block in able if _is_running_text(block)]
    for block in running:
        last = len(block.lines) - 1
        yield from (Seam(block, at, block, at + 1) for at in range(last))
        other = below(block, blocks)
        if other is None or gap(block.box, other.box) >= JOIN_REACH * block.size:
            continue
        if other in running and above(other, blocks) is block:
            yield Seam(block, last, other, 0)


def _runs_on(block: Block, upper: Line, lower: Line) -> bool:
    """A full line, and the next goes on with its sentence or, if the detector is sure, its type."""
    last, word, em = upper.words[-1], lower.words[0], lower.size
    (left, _, right, bottom), (next_left, next_top, _, _) = upper.box, lower.box
    is_full = block.right - right < word.width + em
    if not (is_full and upper.size == em and next_top - bottom < LEADING * em):
        return False
    if block.is_sure and last.bold == word.bold and word.text[0].isalpha():
        return next_left - left < INDENT * em or not lexicon.SENTENCE_END.search(last.text)
    ending = last.text[-1]
    return (ending.isalpha() or ending in ",-") and bool(lexicon.PLAIN_WORD.fullmatch(word.text))


def _is_settled(seam: Seam) -> bool:
    """Whether it is as plain as the detector says. Most seams are, and need no network."""
    first, second = seam.first, seam.second
    upper = first.lines[seam.upper]
    if first is second:
        return _runs_on(first, upper, first.lines[seam.lower])
    are_paragraphs = first.is_sure and second.is_sure and first.label == second.label
    return are_paragraphs and bool(lexicon.SENTENCE_END.search(upper.words[-1].text))


def _joined(parts: list[Block]) -> Block:
    """It takes after the part that the detector found with the most words."""
    main = max(parts, key=lambda part: (part.score is not None, len(part.words)))
    return main.spanning(parts)


def line_breaks(blocks: list[Block], page: Survey) -> list[Block]:
    """Cuts the blocks that hold several regions, and joins those that are parts of one."""
    able = revisable(blocks)
    if not (seams := [seam for seam in seams_of(blocks, able) if not _is_settled(seam)]):
        return blocks
    pitch = usual_pitch(able)
    chances = probabilities("breaks", [seam_evidence(seam, page, pitch) for seam in seams])
    cuts: dict[Block, list[int]] = {}
    follows: dict[Block, Block] = {}
    for seam, (together, apart) in zip(seams, chances.tolist(), strict=True):
        upper, lower = seam.first, seam.second
        if upper is lower and apart > (CUT_SURE if upper.is_sure else CUT):
            cuts.setdefault(upper, []).append(seam.lower)
        elif upper is not lower and together > JOIN:
            follows[lower] = upper
    groups: list[list[Block]] = []
    last_group: dict[Block, list[Block]] = {}
    for block in sorted(blocks, key=top_then_left):
        for index, part in enumerate(block.cut(cuts.get(block, ()))):
            if index == 0 and block in follows:
                group = last_group[follows[block]]
            else:
                groups.append(group := [])
            group.append(part)
            last_group[block] = group
    return [_joined(group) if len(group) > 1 else group[0] for group in groups]


def _is_possible(label: str, block: Block, page: Survey) -> bool:
    """Rare kinds of page can fool the network, but not into an item with no marker, and the like."""
    if label == "list_item":
        return block.row(0).is_marked
    if label in FURNITURE:  # Markdown drops it, so a paragraph must lie in the margin
        is_in_margin = min(block.bottom, page.height - block.top) < MARGIN * page.height
        return is_in_margin or len(block.lines) <= HEADING_LINES
    if label in ("section_header", "title"):
        head = block.row(0)
        stands_out = any(head.face) or head.is_marked or head.line.size > LARGER * page.body_size
        return (
            stands_out and len(block.lines) <= HEADING_LINES and not block.row(-1).ends_a_sentence
        )
    return True


def _is_contradicted(block: Block) -> bool:
    """Whether the words rule out the detector's label, however sure it is."""
    if block.label == "list_item" and lexicon.MID_SENTENCE.match(block.line_texts[0]):
        first, *rest = block.lines
        indents = [first.left - block.left, *(line.left - first.left for line in rest[:1])]
        has_room_for_a_marker = max(indents) > MARKER_ROOM * block.size
        return not has_room_for_a_marker  # the rest of an item from the last page
    if block.label == "section_header":
        return bool(NO_HEADING.match(block.line_texts[0])) and not block.row(0).face[0]
    return False


def _is_side_heading(block: Block, blocks: Sequence[Block], page: Survey) -> bool:
    """Missed words in large type. The network doubts them, as a CV has its dates there."""
    return (
        block.score is None
        and block.size > SIDE_HEADING * page.body_size
        and not any(map(str.isdigit, block.line_texts[0]))
        and stands_by_prose(block, blocks)
    )


def doubtful_labels(blocks: list[Block], page: Survey) -> list[Block]:
    """Where the detector is unsure, the label that type, words and neighbours speak for."""
    blocks = [b.labelled("text") if b.words and _is_contradicted(b) else b for b in blocks]
    able = revisable(blocks)
    if not (doubtful := [block for block in able if not block.is_sure]):
        return blocks
    chances = probabilities("labels", label_evidence(doubtful, blocks, able, page))
    revised = {}
    for block, own in zip(doubtful, chances.tolist(), strict=True):
        label = REVISED[own.index(max(own))] if max(own) > RELABEL else block.label
        if label == "text" and _is_side_heading(block, blocks, page):
            label = "section_header"
        if label != block.label and _is_possible(label, block, page):
            revised[block] = block.labelled(label)
    return [revised.get(block, block) for block in blocks]
