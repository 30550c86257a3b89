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
from layoutcli.pages.frame import as_rows
from layoutcli.regions.block import Block, block_of
from layoutcli.regions.boxes import LEVEL, NOBODY, coverage
from layoutcli.regions.judge.evidence.seams import MARKER_REACH, REACH
from layoutcli.regions.judge.scene import Scene
from layoutcli.regions.runs import FLUSH, NARROWEST_GUTTER, Runs
from layoutcli.regions.words import Shares
from layoutcli.text.lexicon import CAPTION
from layoutcli.text.words import Word

LEADING = 0.8  # between the lines of a sentence
RAGGED = 4  # by which a full line may be shorter than the next
ROUND_BULLETS = "•●◦▪‣"  # other signs also tick boxes, or are the keys of a legend
LEAD_WORDS = 2
SUREST = 6.0  # logit: no one seam outweighs many
FINAL = 1000.0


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

    They lie inside a sentence in one box, in the gutter between two columns of prose, at a bullet,
    or between a caption's name and its title.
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
    is_gutter = runs.is_prose[a] & runs.is_prose[b] & (left[b] - right[a] > NARROWEST_GUTTER * em)
    is_flush = (np.abs(left[[runs.near.above[b], runs.near.below[b]]] - left[b]) < FLUSH).any(
        axis=0
    )
    logits[is_gutter & (is_flush | (first != second))] = -SUREST
    is_close = is_next | ((runs.near.right[a] == b) & (left[b] - right[a] < MARKER_REACH * em))
    may_be_name = (
        is_close & (runs.word_counts[a] == LEAD_WORDS) & (runs.word_counts[b] > LEAD_WORDS)
    )
    for seam in may_be_name.nonzero()[0].tolist():
        if CAPTION.fullmatch(runs.texts[a[seam]]) and not CAPTION.match(runs.texts[b[seam]]):
            logits[seam] = SUREST
    if (has_bullet := np.array([text[0] in ROUND_BULLETS for text in runs.texts], bool)).any():
        before = runs.near.left
        is_led = (before != NOBODY) & (left - right[before] < MARKER_REACH * runs.size)
        is_led &= has_bullet[before] & (runs.letters[before] == 1)
        is_under = runs.near.below[a] == b
        logits[(has_bullet | is_led)[b] & (is_under | (runs.near.above[b] == a))] = -SUREST
        logits[is_led[b] & (before[b] == a)] = SUREST
    return logits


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
    word, em = name.words[0], name.size
    is_lead = len(name.words) <= LEAD_WORDS and not (
        word.turn or word.mathematical or word.fixed_pitch
    )
    is_centred = first.top + em / 3 < name.top and any(
        o.bottom > name.bottom + em / 3 for o in rest
    )
    if is_lead and is_centred and name.right < rest[0].left:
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
