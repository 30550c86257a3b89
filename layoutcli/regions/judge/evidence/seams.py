"""What the judge is told about two runs that may belong together."""

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.labels import LABELS
from layoutcli.regions.boxes import LEVEL, MOST_PAIRS, NOBODY, coverage, gaps, most, overlaps
from layoutcli.regions.judge.network import Evidence, columns, ratio
from layoutcli.regions.judge.scene import Scene
from layoutcli.regions.runs import MARKERS, Runs, Wording
from layoutcli.regions.words import Shares

INSIDE = 0.5  # share of a run that lies in a box
# Lengths are in ems.
REACH = 3.5  # from a line down to the next: a listing goes on over two empty lines
MARKER_REACH = 4
LISTING = "both in fixed pitch among other type"
LARGEST_BULLET = 1.2
USUAL_PITCH = 1.2


def run_votes(scene: Scene, runs: Runs) -> Floats:
    """For each run and label, the best vote among the boxes that it lies in."""
    inside = coverage(scene.boxes, runs.placed) > INSIDE
    boxes, rows = inside.nonzero()
    votes = np.zeros((len(runs), len(LABELS)))
    np.maximum.at(votes, rows, scene.votes[boxes])
    return votes


def has_drawn_marker(scene: Scene, runs: Runs) -> Array:
    """For each run, whether a small shape or image stands just before it."""
    things = np.vstack([scene.drawings, scene.images])
    small = things[(things[:, 2:] - things[:, :2]).max(axis=1) < LARGEST_BULLET * scene.em]
    if not len(small):
        return np.zeros(len(runs), bool)
    across, down = overlaps(runs.placed, small)
    is_before = (small[:, 0] < runs.placed[:, :1]) != runs.from_right
    return np.asarray((is_before & (down > 0) & (across > -MARKER_REACH / 2 * scene.em)).any(1))


def _votes(scene: Scene, runs: Runs, owners: Array, a: Array, b: Array) -> Evidence:
    """Whether the detector's boxes hold both runs or part them. It cannot read turned text."""
    inside = (coverage(scene.boxes, runs.placed) > INSIDE).T & (runs.turn == 0)[:, None]
    votes, by_label = scene.text_votes, run_votes(scene, runs) * (runs.turn == 0)[:, None]
    both, only_a, only_b = inside[a] & inside[b], inside[a] & ~inside[b], inside[b] & ~inside[a]
    owners = np.where(runs.turn == 0, owners, NOBODY)
    return {
        "best vote for both": most(both * votes),
        "votes for both": both @ votes**2,
        "best vote for the first alone": most(only_a * votes),
        "votes for the first alone": only_a @ votes**2,
        "best vote for the second alone": most(only_b * votes),
        "votes for the second alone": only_b @ votes**2,
        "in one chosen box": (owners[a] == owners[b]) & (owners[a] != NOBODY),
        "first in a chosen box": owners[a] != NOBODY,
        "second in a chosen box": owners[b] != NOBODY,
        **columns("first's vote", LABELS, by_label[a]),
        **columns("second's vote", LABELS, by_label[b]),
    }


def _places(runs: Runs, a: Array, b: Array) -> Evidence:
    (left, top, right, bottom), near, em = runs.boxes.T, runs.near, runs.size[b]
    rows, (word_width, second_word) = np.arange(len(runs)), runs.opening_widths.T
    # A run without a line close above or below it stands for that line itself.
    has_above = (near.above != NOBODY) & (top - bottom[near.above] < REACH * runs.size)
    has_below = (near.below != NOBODY) & (top[near.below] - bottom < REACH * runs.size)
    before, after = np.where(has_above, near.above, rows), np.where(has_below, near.below, rows)
    pitches = ((bottom[after] - bottom) / runs.size)[has_below & runs.is_prose]
    usual = np.sort(pitches)[len(pitches) // 3] if len(pitches) else USUAL_PITCH
    is_beside = bottom[a] - top[b] > LEVEL * np.minimum(runs.size[a], em)
    pitch, around = bottom[b] - bottom[a], np.array([before[a], a, b, after[b]])
    room = right[around].max(axis=0) - right[a]
    lengths = {
        "gap down": top[b] - bottom[a],
        "gap across": np.maximum(np.maximum(left[b] - right[a], left[a] - right[b]), 0),
        "indent": left[b] - left[a],
        "any indent": np.abs(left[b] - left[a]),
        "indent from the second word": np.abs(left[b] - left[a] - second_word[a]),
        "longer by": right[b] - right[a],
        "off centre": np.abs(left[b] + right[b] - left[a] - right[a]),
        "first's indent": left[a] - left[before[a]],
        "first shorter than the line before by": right[before[a]] - right[a],
        "next line's indent": left[after[b]] - left[b],
        "next line's indent from the second word": np.abs(
            left[after[b]] - left[b] - second_word[b]
        ),
        "second's indent in its column": left[b] - left[around].min(axis=0),
        "space after the second's first word": np.maximum(second_word[b] - word_width[b], 0),
        "room after the first": room,
        "room left by the next word": room - word_width[b],
        "pitch over the usual": 3 * (pitch - usual * em),
        "pitch over the one before": 3 * has_above[a] * (pitch - bottom[a] + bottom[before[a]]),
        "pitch over the one after": 3 * has_below[b] * (pitch - bottom[after[b]] + bottom[b]),
    }
    return {
        "side by side": is_beside,
        "line before": has_above[a],
        "line after": has_below[b],
        "each other's nearest": np.where(
            is_beside,
            (near.right[a] == b) & (near.left[b] == a),
            (near.below[a] == b) & (near.above[b] == a),
        ),
        "usual pitch": np.full(len(a), usual),
        **columns("ems", tuple(lengths), (np.array(list(lengths.values())) / em).T),
    }


def _has_rule_between(scene: Scene, runs: Runs, a: Array, b: Array) -> Array:
    middles = (runs.placed[:, :2] + runs.placed[:, 2:]) / 2
    between = np.hstack([np.minimum(middles[a], middles[b]), np.maximum(middles[a], middles[b])])
    rules = np.vstack([scene.horizontal_rules, scene.vertical_rules])
    rules = rules[:: len(rules) * len(a) // MOST_PAIRS + 1]  # a sample, on a page of very many
    return np.asarray((gaps(between, rules) <= 0).any(axis=1))


def _box_markers(shares: Shares) -> Array:
    """For each box, and last for NOBODY, which of MARKERS its highest run opens with."""
    from_below = np.argsort(-shares.runs.boxes[:, 1], kind="stable")
    highest = np.full(len(shares.blocks) + 1, NOBODY)
    highest[shares.owners[from_below]] = from_below  # the last one written stays
    highest[NOBODY] = NOBODY
    return shares.runs.wording(highest)[:, : len(MARKERS)]


def seam_evidence(scene: Scene, shares: Shares, seams: Array) -> Evidence:
    runs, owners = shares.runs, shares.owners
    (a, b), (left, _, right, _), before = seams.T, runs.boxes.T, runs.near.left
    growth, is_drawn = ratio(runs.size[a], runs.size[b]), has_drawn_marker(scene, runs)
    lead = np.where(before != NOBODY, (left - right[before]) / runs.size, np.inf)
    leads = np.where((lead < MARKER_REACH) & (runs.word_counts[before] == 1), before, NOBODY)
    follows_marker = runs.wording(leads)[:, Wording._fields.index("only_a_marker")]
    is_fixed = runs.face[:, Runs.FACE.index("fixed_pitch")] > INSIDE
    evidence = {
        **_votes(scene, runs, owners, a, b),
        **_places(runs, a, b),
        "type shrinks": growth,
        "type differs": np.abs(growth),
        "type size": ratio(runs.size[b], scene.em),
        **columns("face differs", Runs.FACE, np.abs(runs.face[a] - runs.face[b])),
        **columns("box opens with", MARKERS, _box_markers(shares)[owners[a]]),
        LISTING: 2 * is_fixed[a] * is_fixed[b] * (1 - scene.fixed_pitch**4),
        "rule between": _has_rule_between(scene, runs, a, b),
        "page is native": np.full(len(a), scene.is_native),
    }
    for name, rows in (("first", a), ("second", b)):
        evidence |= {
            f"{name}: length": runs.length[rows] / 3,
            f"{name}: after a marker": follows_marker[rows],
            f"{name}: after a drawn marker": is_drawn[rows],
            f"{name}: nearness to a run before it": 3 / (1 + np.maximum(lead[rows], 0)),
            **columns(name, Runs.FACE, runs.face[rows]),
            **columns(name, Wording._fields, runs.wording(rows)),
        }
    return evidence
