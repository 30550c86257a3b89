"""Gives every visible word to exactly one region."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.labels import WRAPPERS
from layoutcli.pages.frame import as_rows
from layoutcli.regions.block import Block
from layoutcli.regions.boxes import NOBODY, areas, coverage
from layoutcli.regions.runs import Runs
from layoutcli.text.lines import Line, line_of
from layoutcli.text.words import Word

CLAIM = 0.35  # share of a word that a box must cover
FULL_CLAIM = 0.7  # covering more than this is no better claim
SPECIFIC = 0.05  # what being the smallest box adds to a claim


def claims(bodies: Floats, blocks: Sequence[Block]) -> Array:
    """For each word's body, the position of the smallest block that covers it, or NOBODY."""
    # A picture never erases text, and a form only groups: their words go to their children.
    able = [at for at, b in enumerate(blocks) if b.label != "picture" and b.label not in WRAPPERS]
    if not able:
        return np.full(len(bodies), NOBODY)
    boxes = as_rows([blocks[at].box for at in able])
    shares = coverage(boxes, bodies)
    smallness = 1 - areas(boxes).argsort().argsort() / len(able)
    strength = (shares > CLAIM) * (np.minimum(shares, FULL_CLAIM) + SPECIFIC * smallness[:, None])
    return np.where(strength.any(axis=0), np.array(able)[strength.argmax(axis=0)], NOBODY)


def _parts(run: Line, owners: list[int]) -> list[tuple[Line, int]]:
    """Of a run that boxes share. One that stops short of the run's end still gets the rest."""
    claimed = [at for at, owner in enumerate(owners) if owner != NOBODY]
    nearest = np.searchsorted(np.add(claimed[1:], claimed[:-1]) / 2, np.arange(len(owners)))
    pairs = zip((owners[claimed[at]] for at in nearest.tolist()), run.words, strict=True)
    parts = [(owner, [word for _, word in own]) for owner, own in groupby(pairs, itemgetter(0))]
    return [(run if len(parts) == 1 else line_of(words), owner) for owner, words in parts]


@dataclass(frozen=True)
class Shares:
    """A page's words, shared out among its boxes."""

    blocks: list[Block]  # the tables with their words, and the others without
    runs: Runs  # of the words outside tables, cut where two boxes meet
    owners: Array  # for each run, the position of its block, or NOBODY


def shared_out(runs: Runs, blocks: Sequence[Block], words: Sequence[Word]) -> Shares:
    """`words` are those of the runs. A table keeps them in this order, which is the file's."""
    owners = claims(runs.bodies, blocks).tolist()
    parts: list[tuple[Line, int]] = []
    for run, start in zip(runs.lines, runs.starts.tolist(), strict=True):
        own = owners[start : start + len(run.words)]
        parts += [(run, own[0])] if own.count(own[0]) == len(own) else _parts(run, own)
    held: dict[int, list[Word]] = {at: [] for at, block in enumerate(blocks) if block.is_container}
    table_of = {word: owner for run, owner in parts if owner in held for word in run.words}
    for word in filter(table_of.__contains__, words):
        held[table_of[word]].append(word)
    loose = [(run, owner) for run, owner in parts if owner not in held]
    if table_of or len(loose) != len(runs):
        runs = Runs([run for run, _ in loose], runs.from_right)
    return Shares(
        [block.at(block.box, tuple(held.get(at, ()))) for at, block in enumerate(blocks)],
        runs,
        np.array([owner for _, owner in loose], int),
    )
