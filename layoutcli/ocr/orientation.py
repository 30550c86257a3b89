"""Tells which way up a scan is. A small packaged network votes on patches of text."""

from functools import cache
from pathlib import Path

import numpy as np

from layoutcli.arrays import Floats, Pixels
from layoutcli.models.session import Session, cpu_session
from layoutcli.pages.letter_shapes import Letters

WEIGHTS = Path(__file__).parents[1] / "models" / "weights" / "upright.onnx"
FIRST_LOOK, CLOSER_LOOK = 32, 96  # patches
SURE = 0.65  # a patch of a photograph, or of letters such as "o" and "H", does not vote
FEWEST_VOTES = 8
MAJORITY, AT_A_GLANCE = 0.8, 0.9  # of the votes
# Of the votes for a turn and for its opposite: an unfamiliar type, such as Fraktur, splits them.
OVER_OPPOSITE = 0.9


@cache
def _classifier() -> Session:
    return cpu_session(WEIGHTS, threads=1)


def _chances(patches: Pixels, quarters: int = 0) -> Floats:
    """[N, 4]: of each turn, as judged with the patches turned by so many quarters more."""
    shown = np.ascontiguousarray(np.rot90(patches, -quarters, (1, 2)))
    chances: Floats = _classifier().run(None, {"patches": shown})[0]
    return np.roll(chances, -quarters, axis=1)


def is_plainly_upright(letters: Letters) -> bool:
    """At a glance, which settles most pages."""
    if len(letters.sizes) < FEWEST_VOTES:
        return False
    votes = (_chances(letters.patches(FIRST_LOOK)) > SURE).sum(axis=0)
    return bool(votes[0] >= max(FIRST_LOOK / 2, AT_A_GLANCE * votes.sum()))


def text_turn(letters: Letters) -> int | None:
    """Degrees clockwise from upright of most of the text. None: too little, or it disagrees."""
    if len(letters.sizes) < FEWEST_VOTES:
        return None
    glanced = letters.patches(FIRST_LOOK)
    as_it_lies = _chances(glanced)
    votes = (as_it_lies > SURE).sum(axis=0)
    if votes[0] >= FEWEST_VOTES:  # most doubt is between up and down, and this settles it
        votes = ((as_it_lies + _chances(glanced, 2)) / 2 > SURE).sum(axis=0)
        if votes[0] >= max(FEWEST_VOTES, MAJORITY * votes.sum()):
            return 0
    # Before a page is turned it is judged all four ways round, so that no leaning of the
    # network's own can decide.
    patches = letters.patches(CLOSER_LOOK)
    chances = np.mean([_chances(patches, quarters) for quarters in range(4)], axis=0)
    votes = (chances > SURE).sum(axis=0)
    enough = max(FEWEST_VOTES, MAJORITY * votes.sum())
    best = int(np.argmax(votes))
    if votes[best] >= max(enough, OVER_OPPOSITE * (votes[best] + votes[best - 2])):
        return 90 * best
    upright, _, upside_down, _ = votes
    return 0 if upright + upside_down >= enough else None  # its lines at least run across
