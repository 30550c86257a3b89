"""Gives every visible word to exactly one region."""

from collections.abc import Sequence

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import area
from layoutcli.labels import WRAPPERS
from layoutcli.pages.frame import as_rows
from layoutcli.regions.block import Block
from layoutcli.regions.paragraphs import recovered
from layoutcli.text.lines import Line, runs_of
from layoutcli.text.words import Word

CLAIM = 0.35  # share of a word that a box must cover
FULL_CLAIM = 0.7  # covering more than this is no better claim
SPECIFIC = 0.05  # what being the smallest box adds to a claim
HAIR = 0.01  # page units: gives a word of no width an area
NOBODY = -1


def bodies_of(words: Sequence[Word]) -> Floats:
    return as_rows([word.body for word in words])


def coverage(bodies: Floats, blocks: Sequence[Block]) -> Floats:
    """[blocks, words]: the share of each word that lies in each block."""
    left, top, right, bottom = (bodies + np.array([-HAIR, -HAIR, HAIR, HAIR])).T.copy()
    x0, y0, x1, y1 = as_rows([block.box for block in blocks]).T[:, :, None]
    across = np.maximum(np.minimum(right, x1) - np.maximum(left, x0), 0)
    down = np.maximum(np.minimum(bottom, y1) - np.maximum(top, y0), 0)
    return np.asarray(across * down / ((right - left) * (bottom - top)))


def _claims(bodies: Floats, blocks: list[Block]) -> Array:
    """For each word, the position of its block."""
    # A picture never erases text, and a form only groups: their words go to their children.
    able = [i for i, b in enumerate(blocks) if b.label != "picture" and b.label not in WRAPPERS]
    if not able:
        return np.full(len(bodies), NOBODY)
    shares = coverage(bodies, [blocks[i] for i in able])
    claims: Array = shares > CLAIM
    is_claimed = claims.any(axis=0)
    if np.count_nonzero(claims) > np.count_nonzero(is_claimed):  # some word is claimed twice
        # Among boxes that cover a word about equally, the smallest is the most specific.
        ranks = np.array([area(blocks[i].box) for i in able]).argsort().argsort()
        smallness = 1 - ranks / len(able)
        claims = claims * (np.minimum(shares, FULL_CLAIM) + SPECIFIC * smallness[:, None])
    return np.where(is_claimed, np.array(able)[claims.argmax(axis=0)], NOBODY)


def _in_line_with(words: Sequence[Word], bodies: Floats, chosen: Array) -> Array:
    """The words that may share a line with one of the chosen."""
    _, top, _, bottom = bodies.T
    order = np.argsort(top[chosen])
    reach = np.append(-np.inf, np.maximum.accumulate(bottom[chosen][order]))
    is_level = reach[np.searchsorted(top[chosen][order], bottom)] > top
    return np.flatnonzero(chosen | is_level | np.array([word.turn % 180 != 0 for word in words]))


def _complete_lines(words: Sequence[Word], bodies: Floats, owners: Array) -> list[Line]:
    """A box that stops short of a line's end still owns the line. Returns the lines of no box."""
    rows = {words[row]: row for row in _in_line_with(words, bodies, owners == NOBODY).tolist()}
    missed, first_owners = [], owners.tolist()
    for run in runs_of(rows):
        places = [rows[word] for word in run.words]
        claimed = [at for at, row in enumerate(places) if first_owners[row] != NOBODY]
        if not claimed:
            missed.append(run)
        elif len(claimed) < len(places):
            middles = (np.array(claimed[1:]) + claimed[:-1]) / 2
            nearest = np.take(claimed, np.searchsorted(middles, np.arange(len(places))))
            owners[places] = owners[np.take(places, nearest)]
    return missed


def assign_words(
    blocks: list[Block], words: Sequence[Word], whole_lines: bool = True
) -> list[Block]:
    """The blocks with their words, followed by new ones for the words that were missed."""
    if not words:
        return blocks
    bodies = bodies_of(words)
    owners = _claims(bodies, blocks)
    if whole_lines and owners.min() == NOBODY:
        missed = _complete_lines(words, bodies, owners)
    else:
        missed = runs_of(words[row] for row in np.flatnonzero(owners == NOBODY).tolist())
    held: list[list[Word]] = [[] for _ in range(len(blocks) + 1)]  # the last is nobody's
    for word, owner in zip(words, owners.tolist(), strict=True):
        held[owner].append(word)
    worded = [block.at(block.box, tuple(own)) for block, own in zip(blocks, held, strict=False)]
    return worded + recovered(missed)
