"""The judge's first question: which of the proposed boxes stay, and as text, table or picture?"""

import re
from dataclasses import dataclass, replace

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import area, iou, share_inside, shared_area
from layoutcli.labels import HOLDERS, LABELS, WRAPPERS
from layoutcli.pages.frame import as_boxes
from layoutcli.regions.block import Block, block_for, fills_page
from layoutcli.regions.boxes import (
    NOBODY,
    areas,
    coverage,
    ious,
    least,
    most,
    overlaps,
    shared_areas,
)
from layoutcli.regions.grids import FEWEST_CELLS
from layoutcli.regions.judge.network import Evidence, columns, ratio
from layoutcli.regions.judge.proposals import FOUND, ORIGINS, Proposals
from layoutcli.regions.judge.scene import IS_TEXT, Scene
from layoutcli.regions.runs import Runs
from layoutcli.text import lexicon
from layoutcli.text.lines import main_turn

KINDS = ("nothing", "text", "table", "picture", "document_index")
# The chance from which a box stays. A missed table costs more than a false one, and text with
# words is only a first guess at a paragraph.
STAYS = {"text": 0.25, "table": 0.35, "document_index": 0.35, "picture": 0.55}
STAYS_WITHOUT_WORDS = 0.4
OF_KIND = np.column_stack([IS_TEXT, *(np.equal(LABELS, kind) for kind in KINDS[2:])])
DETECTORS_SAY = 0.35  # its vote's weight in a geometric mean
UNVOTED, INHERITED = 0.2, 0.6
RULED = 0.7  # the least chance of a ruled grid
BENEFIT = 0.3  # of the doubt, for a table against the text in it
FINAL = 4  # in place of a chance
INSIDE = 0.6  # share of a run or a region that lies in a box
MOST = 0.85  # share of a table's runs
SIDEWAYS_CELLS = 8
LEAST_TEXT = 0.1  # share of a ruled grid
CONFLICT = 0.4  # share of the smaller of two boxes
SAME_THING = 0.6  # IoU
NEAR, FAR = 2.5, 30  # ems
ALIGNED = 0.3  # ems
SIDES = ("left", "top", "right", "bottom")
VOTE_GROUPS = ("text", "heading", "table", "picture", "wrapper")
IN_GROUP = np.column_stack(
    [
        IS_TEXT,
        np.isin(LABELS, ("section_header", "title", "caption")),
        np.isin(LABELS, ("table", "document_index")),
        np.isin(LABELS, "picture"),
        np.isin(LABELS, tuple(WRAPPERS)),
    ]
)
CAPTION_NAMES = {
    kind: re.compile(lexicon.any_word(kind) + r"\.?\d*$") for kind in ("tables", "figures")
}


@dataclass(frozen=True)
class Verdicts:
    proposals: Proposals
    chances: Floats  # a row for each proposal, and a column for each of KINDS


def _rivals(scene: Scene, proposals: Proposals) -> Evidence:
    """What the detector said of the boxes that lie on each, in it and around it."""
    boxes, votes = proposals.boxes, np.minimum(scene.votes @ IN_GROUP, 1)
    shared, own, other = shared_areas(boxes, scene.boxes), areas(boxes)[:, None], areas(scene.boxes)
    np.fill_diagonal(shared, 0)
    alike, holds, lies_in = shared / (own + other - shared), shared / other, shared / own
    is_alike = alike > SAME_THING
    is_part, is_whole = (holds > INSIDE) & ~is_alike, (lies_in > INSIDE) & ~is_alike
    is_cut = ~(is_alike | is_part | is_whole)

    def best(weight: Array) -> Floats:
        return np.asarray((weight[:, None, :] * votes.T).max(axis=2, initial=0))

    return {
        **columns("vote", LABELS, proposals.votes),
        "best vote": most(proposals.votes),
        "vote for any text": np.minimum(proposals.votes @ IS_TEXT, 1),
        **columns("proposed as", ORIGINS, proposals.origins),
        **columns("vote for a like box", VOTE_GROUPS, best(alike * is_alike)),
        **columns("vote for a part", VOTE_GROUPS, best(is_part)),
        **columns("parts", VOTE_GROUPS, is_part @ votes**3),
        **columns("share in parts", VOTE_GROUPS, (is_part * lies_in) @ votes**2),
        **columns("vote for a whole", VOTE_GROUPS, best(is_whole)),
        **columns("share of a whole", VOTE_GROUPS, best(is_whole * holds)),
        **columns("vote for a cut box", VOTE_GROUPS, best(is_cut * np.maximum(holds, lies_in))),
        "lead over rivals": most(proposals.votes)
        - most((np.maximum(holds, lies_in) > CONFLICT) * most(scene.votes)),
        "best vote on the page": np.full(len(boxes), scene.votes.max(initial=0)),
    }


def _run_traits(runs: Runs, squares: Array) -> Evidence:
    """Of each run, what tells a table's cell from a line of prose or a chart's label."""
    left, top, right, bottom = runs.boxes.T
    em, below, beside = runs.size, runs.near.below, runs.near.right
    has_below = (below != NOBODY) & (top[below] - bottom < NEAR * em)
    firsts, lasts = ([line.words[at].text for line in runs.lines] for at in (0, -1))
    numbers = np.array([int(t) if t.isdecimal() and len(t) < 4 else -1 for t in lasts], int)
    return {
        **columns("type", Runs.FACE, runs.face),
        "prose": runs.is_prose,
        "length": np.arcsinh(runs.length),
        "turned": runs.turn != 0,
        "in a square": np.bincount(squares.ravel(), minlength=len(runs)) > 0,
        "flush left": has_below & (np.abs(left[below] - left) < ALIGNED * em),
        "flush right": has_below & (np.abs(right[below] - right) < ALIGNED * em),
        "gap below": has_below * np.abs(top[below] - bottom) / em,
        "level with the next": (beside != NOBODY)
        & (np.abs(bottom[beside] - bottom) < ALIGNED * em),
        "opens small": np.array([text[0].islower() for text in firsts], bool),
        "opens with a bullet": np.array([bool(lexicon.BULLET.match(t)) for t in firsts], bool),
        "ends in a stop": np.array([text[-1] in ".;,-" for text in lasts], bool),
        "ends in a colon": np.array([text[-1] == ":" for text in lasts], bool),
        "rising number": has_below & (numbers >= 0) & (numbers[below] >= numbers),
    }


def _text_in(scene: Scene, proposals: Proposals) -> Evidence:
    runs, boxes, em = scene.runs, proposals.boxes, scene.em
    shares = coverage(boxes, runs.placed)
    inside = shares > INSIDE
    held, count = inside.astype(np.float32), inside.sum(axis=1)
    each = held / np.maximum(count, 1)[:, None]
    traits, sizes = _run_traits(runs, proposals.squares), ratio(runs.size, em)
    is_cell = traits["in a square"]
    evidence = {
        "runs": count,
        "letters": held @ runs.letters / 10,
        "share of the page's letters": held @ runs.letters / max(runs.letters.sum(), 1),
        "share under text": held @ areas(runs.placed) / areas(boxes),
        "runs cut": (shares * (1 - shares)).sum(axis=1),
        "type size": each @ sizes,
        "spread of type sizes": each @ sizes**2 - (each @ sizes) ** 2,
        "runs in larger type": (inside & (sizes > (each @ sizes)[:, None] + 1)).sum(axis=1),
        **columns("runs", tuple(traits), each @ np.array(list(traits.values()), np.float32).T),
    }
    for at, (side, beyond) in enumerate(zip(SIDES, runs.near, strict=True)):
        outwards = 1 if at > 1 else -1
        room = outwards * (boxes[:, at, None] - runs.placed[:, at])
        evidence[f"room at the {side}"] = least(room / em, inside, FAR) * (count > 0)
        distance = outwards * (runs.boxes[beyond, at - 2] - runs.boxes[:, at]) / em
        stays, exists = inside[:, beyond], beyond != NOBODY
        leaves = inside & ~stays & exists
        evidence[f"runs with a neighbour to the {side}"] = (each * (stays & exists)).sum(axis=1)
        evidence[f"gap beyond the {side}"] = least(distance, leaves, FAR)
        is_near = (distance < NEAR) | (at % 2 == 0)
        evidence[f"cells beyond the {side}"] = leaves @ (is_near & is_cell[beyond]).astype(float)
        evidence[f"short runs beyond the {side}"] = leaves @ (
            is_near & ~runs.is_prose[beyond]
        ).astype(float)
    for kind, name in CAPTION_NAMES.items():
        named = [at for at, line in enumerate(runs.lines) if name.match(line.words[0].text)]
        across, down = overlaps(boxes, runs.placed[named])
        evidence[f"distance to a caption of {kind}"] = least(
            -down / em, (across > 0) & ~inside[:, named], FAR
        )
        evidence[f"captions of {kind} in it"] = inside[:, named].sum(axis=1)
    return evidence


def _drawn_in(scene: Scene, proposals: Proposals) -> Evidence:
    boxes, em, evidence = proposals.boxes, scene.em, {}
    sides = np.maximum(boxes[:, 2:] - boxes[:, :2], em)
    for axis, (name, rules) in enumerate(
        (("level", scene.level_rules), ("plumb", scene.plumb_rules))
    ):
        along, into = overlaps(boxes, rules)[:: -1 if axis else 1]
        along, length = np.maximum(along, 0) * (into > -em), rules[:, axis + 2] - rules[:, axis]
        share = along / sides[:, axis, None]
        evidence[f"{name} rules"] = (along > 0).sum(axis=1)
        across = 1 - axis
        is_inner = (rules[:, across] > boxes[:, across, None] + em) & (
            rules[:, across] < boxes[:, across + 2, None] - em
        )
        evidence[f"length of inner {name} rules"] = (share * is_inner).sum(axis=1)
        evidence[f"{name} rules that go on"] = ((along > em) & (length - along > NEAR * em)).sum(
            axis=1
        )
        for edge in (1 - axis, 3 - axis):
            is_on_edge = np.abs(rules[:, edge] - boxes[:, edge, None]) < em
            evidence[f"rule at the {SIDES[edge]}"] = np.minimum((share * is_on_edge).sum(axis=1), 1)
    is_lattice = proposals.origins[:, ORIGINS.index("lattice")]
    lattices, alike = boxes[is_lattice], ious(boxes, boxes[is_lattice])
    inner = (coverage(boxes, lattices) > INSIDE) & (alike < SAME_THING)
    evidence |= {
        "likeness to a lattice": most(alike),
        "in a larger lattice": most(coverage(lattices, boxes).T * (alike < SAME_THING)),
        "smaller lattices in it": np.minimum(inner.sum(axis=1), 2),
        "share in smaller lattices": np.minimum(inner @ areas(lattices) / areas(boxes), 1),
    }
    for name, things in (("images", scene.images), ("shapes", scene.shapes)):
        shared, own = shared_areas(boxes, things), areas(boxes)[:, None]
        is_inside = shared > INSIDE * areas(things)
        evidence |= {
            f"{name} in it": is_inside.sum(axis=1),
            f"share under its {name}": np.minimum((shared * is_inside / own).sum(axis=1), 1),
            f"share on larger {name}": most(shared * ~is_inside / own),
            f"likeness to one of the {name}": most(shared / (own + areas(things) - shared)),
        }
    return evidence


def candidate_evidence(scene: Scene, proposals: Proposals) -> Evidence:
    boxes, count = proposals.boxes, len(proposals.boxes)
    left, top, right, bottom = (boxes / ((scene.width, scene.height) * 2)).T
    return {
        **columns("margin", SIDES, 10 * np.column_stack([left, top, 1 - right, 1 - bottom])),
        "width": 30 * (right - left),
        "height": 30 * (bottom - top),
        "share of the page": (right - left) * (bottom - top),
        "page has words": np.full(count, len(scene.runs) > 0),
        "page is native": np.full(count, scene.is_native),
        **_rivals(scene, proposals),
        **_text_in(scene, proposals),
        **_drawn_in(scene, proposals),
    }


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
    is_bare = evidence["length of inner level rules"] + evidence["length of inner plumb rules"] < 1
    is_bare &= evidence["runs: type: without_letters"] < 1 - MOST
    prose, in_rows = evidence["runs: prose"], evidence["runs with a neighbour to the right"]
    has_sections = (evidence["runs in larger type"] > 1) & (in_rows < 1 / 2)
    has_side_headings = (prose > 2 / 3) & (evidence["runs: type: bold"] > in_rows / 2)
    return np.asarray(is_bare & (has_sections | has_side_headings | (prose > MOST)))


def _is_ruled_grid(evidence: Evidence) -> Array:
    """A lattice with rules across it both ways, and with words in rows between them."""
    return np.asarray(
        evidence["proposed as: lattice"]
        & (evidence["length of inner level rules"] > 1 + INSIDE)
        & (evidence["length of inner plumb rules"] > INSIDE)
        & (evidence["share under text"] > LEAST_TEXT)
        & (evidence["runs with a neighbour to the right"] > LEAST_TEXT)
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
    return shared_area(block.box, other.box) > CONFLICT * min(area(block.box), area(other.box))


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


def _without_edge(holder: Block, text: Block, scene: Scene) -> Block | None:
    """The table or picture without this text, if that lies at its top or foot, as a caption does."""
    left, top, right, bottom = holder.box
    if text.height > holder.height / 2:
        return None
    if text.top - top < scene.em:
        return holder.at((left, max(top, text.bottom), right, bottom))
    if bottom - text.bottom < scene.em:
        return holder.at((left, top, right, min(bottom, text.top)))
    return None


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
    for row in _is_ruled_grid(evidence).nonzero()[0]:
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
    holders, texts = list[Block](), list[tuple[Block, float]]()
    for row in np.argsort(-chance, kind="stable").tolist():
        kind, own = kinds[row], inside[row]
        if chance[row] < (STAYS[kind] if own.any() else max(STAYS[kind], STAYS_WITHOUT_WORDS)):
            continue
        block = _candidate(scene, proposals, row, kind)
        if kind == "text":
            if not any(_conflicts(block, other) for other, _ in texts):
                texts.append((block, chance[row]))
            continue
        # A table does not swallow paragraphs that are far likelier than it is.
        is_open = kind != "picture" and own.any() and not block.is_final
        if is_open and as_text[own].mean() > chance[row] + BENEFIT:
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
            may_be_cut = is_likely and not is_ground and text.label == "caption"
            if may_be_cut and (rest := _without_edge(holder, text, scene)):
                holders[at] = rest
            elif holder.label != "picture" or not (is_likely or is_ground):
                continue
        kept.append(text)
    return holders + kept
