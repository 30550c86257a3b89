"""The judge's second question: which runs belong to one paragraph, item, heading or formula?

It is asked of each seam: two runs that stand one under the other, or side by side.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import structs

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import top_then_left
from layoutcli.labels import LABELS
from layoutcli.pages.frame import as_rows
from layoutcli.regions.block import Block, block_of
from layoutcli.regions.boxes import LEVEL, MOST_PAIRS, NOBODY, coverage, gaps, most, overlaps
from layoutcli.regions.judge.network import Evidence, columns, ratio
from layoutcli.regions.judge.scene import Scene
from layoutcli.regions.runs import MARKERS, Runs, Wording
from layoutcli.regions.words import Shares
from layoutcli.text.words import Word

INSIDE = 0.5  # share of a run that lies in a box
# Lengths are in ems.
REACH = 3.5  # from a line down to the next: a listing goes on over two empty lines
LEADING = 0.8  # between the lines of a sentence
RAGGED = 4  # by which a full line may be shorter than the next
MARKER_REACH = 4
LARGEST_BULLET = 1.2
USUAL_PITCH = 1.2
ROUND_BULLETS = "•●◦▪‣"  # other signs also tick boxes, or are the keys of a legend
LEAD_WORDS = 2
SUREST = 6.0  # logit: no one seam outweighs many
FINAL = 1000.0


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
    across, down = overlaps(runs.placed, small)
    is_before = (small[:, 0] < runs.placed[:, :1]) != runs.from_right
    return np.asarray((is_before & (down > 0) & (across > -MARKER_REACH / 2 * scene.em)).any(1))


def seams_of(shares: Shares) -> Array:
    """Pairs of rows: each run with its neighbours, and with the next one in its box."""
    runs, owners = shares.runs, shares.owners
    rows, (_, top, _, bottom), near = np.arange(len(runs)), runs.boxes.T, runs.near
    by_owner = np.lexsort((top, owners))
    in_box = (owners[by_owner[1:]] == owners[by_owner[:-1]]) & (owners[by_owner[1:]] != NOBODY)
    first = np.concatenate([rows, near.above, rows, near.left])
    second = np.concatenate([near.below, rows, near.right, rows])
    is_near = (first != NOBODY) & (second != NOBODY)
    is_near &= top[second] - bottom[first] < REACH * runs.size[second]
    pairs = dict.fromkeys(zip(first[is_near].tolist(), second[is_near].tolist(), strict=True))
    for a, b in zip(by_owner[:-1][in_box].tolist(), by_owner[1:][in_box].tolist(), strict=True):
        if (b, a) not in pairs:
            pairs[a, b] = None
    return np.array(list(pairs), int).reshape(-1, 2)


def _runs_on(upper: str, lower: str) -> bool:
    opening = lower.partition(" ")[0].rstrip(",.")
    return (upper[-1].islower() or upper[-1] in ",-") and len(opening) > 1 and opening.isalpha()


def plain_seams(shares: Shares, seams: Array) -> Floats:
    """A logit for each seam that needs no judge, and 0 for the others. Most need none.

    They lie inside a sentence in one box, in the gutter between two boxes of prose, or at a bullet.
    """
    runs, (a, b), (first, second) = shares.runs, seams.T, shares.owners[seams.T]
    (left, top, right, bottom), em, bold = runs.boxes.T, runs.size[b], runs.face[:, 0].round()
    is_next = (runs.near.below[a] == b) & (top[b] - bottom[a] < LEADING * em)
    is_full = runs.is_prose[a] & (right[b] - right[a] < RAGGED * em)
    is_alike = (runs.size[a] == em) & (bold[a] == bold[b])
    are_boxed = (first != NOBODY) & (second != NOBODY)
    logits = np.zeros(len(seams))
    for seam in (
        (are_boxed & (first == second) & is_next & is_full & is_alike).nonzero()[0].tolist()
    ):
        upper, lower = runs.texts[a[seam]], runs.texts[b[seam]]
        if _runs_on(upper, lower) and (lower[0].islower() or runs.is_prose[b[seam]]):
            logits[seam] = SUREST
    is_gutter = runs.is_prose[a] & runs.is_prose[b] & (left[b] - right[a] > em)
    logits[are_boxed & (first != second) & is_gutter] = -SUREST
    if (has_bullet := np.array([text[0] in ROUND_BULLETS for text in runs.texts], bool)).any():
        before = runs.near.left
        is_led = (before != NOBODY) & (left - right[before] < MARKER_REACH * runs.size)
        is_led &= has_bullet[before] & (runs.letters[before] == 1)
        is_under = runs.near.below[a] == b
        logits[(has_bullet | is_led)[b] & (is_under | (runs.near.above[b] == a))] = -SUREST
        logits[is_led[b] & (before[b] == a)] = SUREST
    return logits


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
    rules = np.vstack([scene.level_rules, scene.plumb_rules])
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
        "both in fixed pitch among other type": 2
        * is_fixed[a]
        * is_fixed[b]
        * (1 - scene.fixed_pitch**4),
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


def _groups(count: int, seams: Array, logits: Floats) -> list[list[int]]:
    """Joins runs from the likeliest seam on, while the seams between two groups agree on the whole.

    So one wrong seam cannot join two columns.
    """
    members, group_of = {run: [run] for run in range(count)}, list(range(count))
    between: list[dict[int, float]] = [{} for _ in range(count)]
    ranked = sorted(zip(logits.tolist(), seams.tolist(), strict=True), reverse=True)
    for logit, (a, b) in ranked:
        between[a][b] = between[b][a] = logit
    for logit, (a, b) in ranked:
        if logit <= 0:
            break
        kept, gone = group_of[a], group_of[b]
        if kept == gone or between[kept][gone] <= 0:
            continue
        if len(members[kept]) < len(members[gone]):
            kept, gone = gone, kept
        for run in members[gone]:
            group_of[run] = kept
        members[kept] += members.pop(gone)
        for other, total in between[gone].items():
            del between[other][gone]
            if other != kept:
                between[kept][other] = between[other][kept] = between[kept].get(other, 0) + total
    return list(members.values())


@dataclass(frozen=True)
class Unlabelled:
    """A page's blocks before their labels are settled. The first are made of the groups of runs."""

    blocks: Sequence[Block]
    runs: Runs
    groups: Sequence[list[int]]


def _words(runs: Runs, group: list[int]) -> list[Word]:
    """A name or a number that is centred beside the lines of its text moves up to the first."""
    lines = [runs.lines[row] for row in group]
    name, *rest = sorted(lines, key=lambda line: line.left)
    first = min(rest, key=top_then_left, default=name)
    is_lead = len(name.words) <= LEAD_WORDS and not (
        name.words[0].turn or name.words[0].mathematical
    )
    if is_lead and first.top + name.size / 3 < name.top and name.right < rest[0].left:
        level = (
            structs.replace(w, body=(w.left, first.top, w.right, first.bottom)) for w in name.words
        )
        return [*level, *(word for line in rest for word in line.words)]
    return [word for line in lines for word in line.words]


def _block(shares: Shares, group: list[int], owners: list[int], held: Counter[int]) -> Block:
    """It takes after the box that holds most of it. `held` counts the runs in each box."""
    words = _words(shares.runs, group)
    own = Counter(owners[row] for row in group if owners[row] != NOBODY)
    if not own:
        return block_of(words)
    [(owner, count)] = own.most_common(1)
    main = shares.blocks[owner]
    # An untouched box may hold more than words: a drawn bullet, or a fraction's bar.
    is_untouched = count == held[owner] == len(group)
    return main.at(main.box, tuple(words)) if is_untouched else main.holding(words)


def drafted(scene: Scene, shares: Shares, seams: Array, logits: Floats) -> Unlabelled:
    """`logits` say of each seam that it lies inside one region."""
    is_final = np.array([*(block.is_final for block in shares.blocks), False])
    a, b = shares.owners[seams.T]
    settled = np.where(a == b, FINAL, -FINAL)
    logits = np.where(is_final[a] & is_final[b], settled, logits.clip(-SUREST, SUREST))
    groups, owners = _groups(len(shares.runs), seams, logits), shares.owners.tolist()
    held = Counter(owners)
    others = [block for at, block in enumerate(shares.blocks) if at not in held]
    # A box of text without words has them in its pixels alone, unless they went to better boxes.
    worded = coverage(scene.runs.placed, as_rows([block.box for block in others])).sum(axis=0)
    others = [b for b, share in zip(others, worded, strict=True) if b.is_container or share < LEVEL]
    blocks = [_block(shares, group, owners, held) for group in groups]
    return Unlabelled(blocks + others, shares.runs, groups)
