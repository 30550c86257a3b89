"""What the judge is told about each proposed box."""

import re

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.labels import LABELS, WRAPPERS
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
from layoutcli.regions.judge.network import Evidence, columns, ratio
from layoutcli.regions.judge.proposals import ORIGINS, Proposals
from layoutcli.regions.judge.scene import IS_TEXT, Scene
from layoutcli.regions.runs import Runs
from layoutcli.text import lexicon

INSIDE = 0.6  # share of a run or a region that lies in a box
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
        (("horizontal", scene.horizontal_rules), ("vertical", scene.vertical_rules))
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
