"""The judge's first question: which of the proposed boxes stay, and as text, table or picture?"""

from dataclasses import dataclass, replace

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import iou, share_inside, share_of_smaller
from layoutcli.labels import FURNITURE, HOLDERS, LABELS, WRAPPERS
from layoutcli.pages.frame import as_boxes
from layoutcli.regions.block import Block, block_for, fills_page
from layoutcli.regions.boxes import (
    coverage,
    most,
    overlaps,
)
from layoutcli.regions.grids import FEWEST_CELLS
from layoutcli.regions.judge.evidence.candidates import CONFLICT, INSIDE, SAME_THING
from layoutcli.regions.judge.gathering import without_edge
from layoutcli.regions.judge.network import Evidence
from layoutcli.regions.judge.proposals import FOUND, ORIGINS, Proposals
from layoutcli.regions.judge.scene import IS_TEXT, Scene
from layoutcli.text.lines import main_turn

KINDS = ("nothing", "text", "table", "picture", "document_index")
# The chance from which a box stays. A missed table costs more than a false one, and text with
# words is only a first guess at a paragraph.
STAYS = {"text": 0.25, "table": 0.35, "document_index": 0.35, "picture": 0.4}
STAYS_WITHOUT_WORDS = 0.4
STAYS_UNDETECTED = 0.55  # a picture under the detector's threshold
OF_KIND = np.column_stack([IS_TEXT, *(np.equal(LABELS, kind) for kind in KINDS[2:])])
DETECTORS_SAY = 0.35  # its vote's weight in a geometric mean
UNVOTED, INHERITED = 0.2, 0.6
RULED = 0.7  # the least chance of a ruled grid
BENEFIT = 0.3  # of the doubt, for a table against the text in it
FINAL = 4  # in place of a chance
MOST = 0.85  # share of a table's runs
SIDEWAYS_CELLS = 8
LETTERED = 0.25  # share of a box under text
LEAST_TEXT = 0.1  # share of a ruled grid


@dataclass(frozen=True)
class Verdicts:
    proposals: Proposals
    chances: Floats  # a row for each proposal, and a column for each of KINDS


def _sideways_tables(scene: Scene, proposals: Proposals, inside: Array) -> list[int]:
    """Grids of runs that are turned against their page, best first. Detectors see pictures."""
    runs = scene.runs
    if not runs.turn.any():
        return []
    is_cell = np.bincount(proposals.squares.ravel(), minlength=len(runs)) > 0
    cells = (inside & is_cell & (runs.turn != main_turn(runs.words))).sum(axis=1)
    is_grid = proposals.origins[:, ORIGINS.index("aligned grid")] & (cells >= SIDEWAYS_CELLS)
    rows = (is_grid & (cells > INSIDE * inside.sum(axis=1))).nonzero()[0].tolist()
    return sorted(rows, key=lambda row: (-cells[row], inside[row].sum(), -row))


def _is_running_text(evidence: Evidence) -> Array:
    """Without rules or figures, and a CV's sections, prose with side headings, or two columns."""
    is_bare = (
        evidence["length of inner horizontal rules"] + evidence["length of inner vertical rules"]
        < 1
    )
    is_bare &= evidence["runs: type: without_letters"] < 1 - MOST
    prose, in_rows = evidence["runs: prose"], evidence["runs with a neighbour to the right"]
    has_sections = (evidence["runs in larger type"] > 1) & (in_rows < 1 / 2)
    has_side_headings = (prose > 2 / 3) & (evidence["runs: type: bold"] > in_rows / 2)
    return np.asarray(is_bare & (has_sections | has_side_headings | (prose > MOST)))


def _is_mere_text(evidence: Evidence) -> Array:
    """Whether the file draws words there, and nothing else but horizontal rules."""
    drawn = sum(evidence[name] for name in ("images in it", "shapes in it", "vertical rules"))
    is_bare = (drawn == 0) & (evidence["share on larger images"] == 0) & evidence["page is native"]
    return np.asarray(is_bare & (evidence["share under text"] > LETTERED))


def _is_ruled_grid(evidence: Evidence) -> Array:
    """A lattice with words in rows and columns between its rules, or with a line in each row."""
    rows, runs = evidence["length of inner horizontal rules"] + 1, evidence["runs"]
    has_columns = evidence["length of inner vertical rules"] > INSIDE
    has_columns &= evidence["runs with a neighbour to the right"] > LEAST_TEXT
    is_one_column = (rows > FEWEST_CELLS) & (np.abs(runs - rows) < rows / 2)
    return np.asarray(
        evidence["proposed as: lattice"]
        & ((has_columns & (rows > 2 + INSIDE)) | is_one_column)
        & (evidence["share under text"] > LEAST_TEXT)
        & (evidence["runs in larger type"] < 2)
        & (evidence["share under its images"] < LEAST_TEXT)
        & (evidence["vote for a whole: picture"] < FOUND)
        & (evidence["vote for a part: picture"] < FOUND)
    )


def _ruled_parts(proposals: Proposals, inside: Array, row: int) -> list[int]:
    """If this table is really several: its lattices, or its stacks of rules side by side."""
    own = inside[row]
    for origin in ("lattice", "rule stack"):
        held, parts = np.zeros_like(own), list[int]()
        for part in proposals.origins[:, ORIGINS.index(origin)].nonzero()[0].tolist():
            count = (inside[part] & own).sum()
            across, _ = overlaps(proposals.boxes[[part]], proposals.boxes[parts])
            is_apart = not (inside[part] & held).any() and (
                origin == "lattice" or (across < 0).all()
            )
            has_rows = inside[part][proposals.squares].all(axis=1).any() or origin == "lattice"
            if FEWEST_CELLS <= count < own.sum() and is_apart and has_rows:
                parts.append(part)
                held |= inside[part]
        if len(parts) > 1 and held[own].mean() > MOST:
            return parts
    return []


def _wrappers(scene: Scene) -> list[Block]:
    """Forms and key-value regions have no words of their own, and are left to the detector."""
    kept: list[Block] = []
    for found in scene.detections:
        is_found = found.label in WRAPPERS and not found.is_weak
        if is_found and not any(_conflicts(block_for(found), other) for other in kept):
            kept.append(block_for(found))
    return kept


def _conflicts(block: Block, other: Block) -> bool:
    if block.is_final and other.is_final and block.label != other.label and block.is_container:
        return iou(block.box, other.box) > SAME_THING  # else one is the other's child
    return share_of_smaller(block.box, other.box) > CONFLICT


def _candidate(scene: Scene, proposals: Proposals, row: int, kind: str) -> Block:
    """A proposed box takes its score from the detection of its kind that is most like it."""
    [box] = as_boxes(proposals.boxes[row])
    if row < len(scene.detections):
        block = block_for(scene.detections[row])
        return block if kind == "text" and not block.is_container else block.labelled(kind)
    parts = (d for d in scene.detections if d.label == kind and share_inside(d.box, box) > INSIDE)
    return (
        replace(block_for(part), box=box) if (part := next(parts, None)) else Block(kind, None, box)
    )


def _weighed(scene: Scene, verdicts: Verdicts) -> tuple[list[str], Floats]:
    """Each box's kind and its chance: a mean of the judge's and of the detector's vote.

    A box that the detector did not give inherits part of the vote for what it takes in.
    """
    boxes, own = verdicts.proposals.boxes, len(scene.boxes)
    votes = np.minimum(verdicts.proposals.votes @ OF_KIND, 1)
    takes_in = coverage(boxes[own:], scene.boxes) > INSIDE
    votes[own:] = INHERITED * (takes_in[:, :, None] * votes[:own]).max(axis=1, initial=0)
    votes = np.maximum(votes, UNVOTED) ** DETECTORS_SAY
    best = (verdicts.chances[:, 1:] ** (1 - DETECTORS_SAY) * votes).argmax(axis=1)
    chance = (1 - verdicts.chances[:, 0]).clip(0) ** (1 - DETECTORS_SAY) * votes[
        np.arange(len(best)), best
    ]
    return [KINDS[1 + at] for at in best.tolist()], chance


def chosen(scene: Scene, verdicts: Verdicts, evidence: Evidence) -> list[Block]:
    """The boxes that stay, without their words."""
    proposals = verdicts.proposals
    inside = coverage(proposals.boxes, scene.runs.placed) > INSIDE
    kinds, chance = _weighed(scene, verdicts)
    chance[_is_running_text(evidence) & np.equal(kinds, "table")] = 0
    chance[_is_mere_text(evidence) & np.equal(kinds, "picture")] = 0
    for row in _is_ruled_grid(evidence).nonzero()[0].tolist():
        kinds[row], chance[row] = "table", max(chance[row], RULED)
    for place, row in enumerate(_sideways_tables(scene, proposals, inside), 1):
        kinds[row], chance[row] = "table", 1 + 1 / place
    for row, found in enumerate(scene.detections):
        if found.label in WRAPPERS:
            chance[row] = 0
        elif found.is_final:
            kinds[row] = found.label if found.label in HOLDERS else "text"
            chance[row] = FINAL + found.score
    is_text = np.array([kind == "text" for kind in kinds], bool)
    as_text = most(inside.T * (chance * is_text))  # for each run
    has_support = (evidence["vote: table"] > 0) | (evidence["horizontal rules"] > 0)
    benefit = BENEFIT * (has_support | (evidence["vote for a part: table"] > 0))
    holders, texts = list[Block](), list[tuple[Block, float]]()
    for row in np.argsort(-chance, kind="stable").tolist():
        kind, own = kinds[row], inside[row]
        needed = STAYS[kind] if own.any() else max(STAYS[kind], STAYS_WITHOUT_WORDS)
        if kind == "picture" and proposals.votes[row, LABELS.index(kind)] < FOUND:
            needed = STAYS_UNDETECTED
        if chance[row] < needed:
            continue
        block = _candidate(scene, proposals, row, kind)
        if kind == "text":
            if not any(_conflicts(block, other) for other, _ in texts):
                texts.append((block, chance[row]))
            continue
        # A table does not swallow paragraphs that are far likelier than it is.
        is_open = kind != "picture" and own.any() and not block.is_final
        if is_open and as_text[own].mean() > chance[row] + benefit[row]:
            continue
        rivals = (b for b in holders if b.label != "picture" or not fills_page(b, scene.size))
        if not any(_conflicts(block, other) for other in rivals):
            parts = _ruled_parts(proposals, inside, row) if kind == "table" and is_open else []
            holders += [block.at(box) for box in as_boxes(proposals.boxes[parts])] or [block]
    return [*_apart(holders, texts, scene), *_wrappers(scene)]


def _apart(holders: list[Block], texts: list[tuple[Block, float]], scene: Scene) -> list[Block]:
    """A table holds all its words: text in it either lies at its edge and is cut off, or goes."""
    kept = []
    for text, chance in texts:
        around = (at for at, b in enumerate(holders) if share_inside(text.box, b.box) > INSIDE)
        if (at := next(around, None)) is not None:
            holder, is_likely = holders[at], chance > INSIDE
            is_ground = holder.label == "picture" and fills_page(holder, scene.size)
            may_be_cut = is_likely and not is_ground and text.label in {"caption", *FURNITURE}
            if may_be_cut and (rest := without_edge(holder, text, scene)):
                holders[at] = rest
            elif holder.label != "picture" or not (is_likely or is_ground):
                continue
        kept.append(text)
    return holders + kept
