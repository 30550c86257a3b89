"""The judge's third question: what is each piece of text? A page's labels are settled here."""

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.labels import FURNITURE
from layoutcli.pages.frame import as_rows
from layoutcli.regions.block import Block
from layoutcli.regions.judge.evidence.labels import (
    MARGIN,
    SHORT_HEIGHT,
    marker_kinds,
    peer_groups,
)
from layoutcli.regions.judge.gathering import gathered
from layoutcli.regions.judge.network import Evidence
from layoutcli.regions.judge.paragraphs import Unlabelled
from layoutcli.regions.judge.proposals import FOUND
from layoutcli.regions.judge.scene import TEXT_LABELS, Scene

PARTS = ("table", "document_index", "picture")
ANSWERS = (*TEXT_LABELS, *PARTS)  # of the last three, it is a part of one
# The chance from which text is taken for such a part, by what the detector made of it.
PART_IF_MISSED, PART, PART_IF_SURE = 0.25, 0.55, 0.8
DETECTORS_SAY, UNVOTED = 0.7, 0.1  # the power of its vote, and what no vote counts as
# Patterns that are plainer than the few labelled pages can teach, and the odds that they add.
PLAIN = {
    "first run: bullet": "list_item",
    "drawn marker": "list_item",
    "looks like: program": "code",
    "looks like: one of several references": "list_item",
    "looks like: running header": "page_header",
    "looks like: running footer": "page_footer",
    "looks like: named caption": "caption",
    "looks like: heading beside prose": "section_header",
}
PATTERNS_SAY = 16
TABLE_NOTES = 15  # ems from a table
OUTERMOST = 0.3  # of the page: or they lie in this, and nothing lies beyond them


def _possible(scene: Scene, boxes: Floats, evidence: Evidence) -> Array:
    """For each block and label. Only what lies at an edge can be a header or a footer.

    Markdown may drop those, so a marked note is none either. A last line such as "220 The Weir" is no
    note, and typewritten prose is no code.
    """
    left, top, right, bottom = (boxes / (scene.size * 2)).T
    middle, is_at_a_side = (top + bottom) / 2, np.minimum(right, 1 - left) < MARGIN
    is_line = (bottom - top) * scene.height < SHORT_HEIGHT * scene.em
    is_first, is_last = evidence["blocks above"] == 0, evidence["blocks below"] == 0
    is_low = (top > 1 - OUTERMOST) | (evidence["reads as: page_number"] > 0)
    is_head = (middle < MARGIN) | (is_line & is_first & ~is_last & (bottom < OUTERMOST))
    is_foot = (middle > 1 - MARGIN) | (is_line & is_last & ~is_first & is_low)
    possible = np.ones((len(boxes), len(TEXT_LABELS)), bool)
    possible[:, TEXT_LABELS.index("page_header")] = is_head | is_at_a_side
    is_note = (evidence["first run: clear_note_mark"] > 0) & (evidence["letters"] > 1)
    possible[:, TEXT_LABELS.index("page_footer")] = (is_foot | is_at_a_side) & ~is_note
    is_folio = is_line & is_last & (evidence["reads as: number_at_an_end"] > 0) & ~is_note
    for telling in (
        "reads as: mark_is_called",
        "first run: opens_in_smaller_type",
        "last run: ends_sentence",
    ):
        is_folio &= evidence[telling] == 0
    possible[:, TEXT_LABELS.index("footnote")] = ~(is_folio & (middle > 1 - MARGIN))
    is_typed = evidence["looks like: fixed pitch among other type"] > 0
    possible[:, TEXT_LABELS.index("code")] = is_typed | (evidence["vote: code"] > 0)
    return possible


def _weighed(evidence: Evidence, chances: Floats) -> Floats:
    """The judge's chances for each text label, times the detector's say and the patterns'.

    An item of a list also leans to the label of the other items.
    """
    votes = np.array([evidence[f"vote: {label}"] for label in TEXT_LABELS]).T
    weighed = (chances + 1 / PATTERNS_SAY**2) * (UNVOTED + votes) ** DETECTORS_SAY
    for feature, label in PLAIN.items():
        weighed[evidence[feature] > 0, TEXT_LABELS.index(label)] *= PATTERNS_SAY
    # Items of a list and the notes under a table look the same, and the detector knows them better.
    is_note = (evidence["looks like: marked note"] > 0) & (evidence["vote: list_item"] < FOUND)
    is_note &= evidence["distance to a table"] > TABLE_NOTES
    weighed[is_note, TEXT_LABELS.index("footnote")] *= PATTERNS_SAY
    weighed /= weighed.sum(axis=1, keepdims=True)
    peers, is_item = peer_groups(evidence), marker_kinds(evidence) > 0
    totals = np.zeros_like(weighed)
    np.add.at(totals, peers, weighed)
    return np.asarray(weighed + is_item[:, None] * totals[peers] / np.bincount(peers)[peers, None])


def labelled(scene: Scene, draft: Unlabelled, evidence: Evidence, chances: Floats) -> list[Block]:
    """`chances` has a row for each block, and a column for each of ANSWERS."""
    as_text, as_part = np.split(chances.astype(float), [len(TEXT_LABELS)], axis=1)
    boxes = as_rows([block.box for block in draft.blocks])
    best = (_weighed(evidence, as_text) * _possible(scene, boxes, evidence)).argmax(axis=1)
    is_item = (evidence["first run: bullet"] > 0) & (evidence["first run: only_a_marker"] == 0)
    as_part[is_item | (evidence["first run: caption"] > 0), PARTS.index("picture")] = 0
    blocks, part_of = [], {}
    for block, label, own in zip(draft.blocks, best.tolist(), as_part.tolist(), strict=True):
        if not block.is_container and not block.is_final:
            block = block.labelled(TEXT_LABELS[label])
            is_doubted = block.score is None and block.label not in FURNITURE
            if sum(own) > (
                PART_IF_MISSED if is_doubted else PART_IF_SURE if block.is_sure else PART
            ):
                part_of[block] = PARTS[own.index(max(own))]
        blocks.append(block)
    return gathered(scene, blocks, part_of)
