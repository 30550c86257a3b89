"""What the judge should have answered, by a page's true regions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, share_inside
from layoutcli.labels import HOLDERS, WRAPPERS
from layoutcli.pages.frame import as_rows
from layoutcli.regions.boxes import NOBODY, areas, coverage, ious
from layoutcli.regions.judge.candidates import KINDS
from layoutcli.regions.judge.labels import ANSWERS
from layoutcli.regions.judge.paragraphs import Unlabelled
from layoutcli.regions.runs import Runs
from layoutcli.text.lines import lines_of
from layoutcli.text.words import Word
from models.judge.cases import Case

INSIDE = 0.6  # share of a run or a block that lies in its true region
# A box is worth nothing at the first IoU with a true region, and everything from the second.
TEXT_FIT, HOLDER_FIT = (0.4, 0.7), (0.5, 0.9)


@dataclass(frozen=True)
class Source:
    """A kind of labelled set."""

    weight: float
    has_all_labels: bool = True  # DocLayNet calls code text, and a table of contents a table


SOURCES = {"doclaynet": Source(1, False), "corrected": Source(0.7), "generated": Source(0.35)}


def _other_label(label: str, box: Box, words: Sequence[Word]) -> str:
    """What else a region of DocLayNet may be."""
    if label not in ("text", "table"):
        return label
    own = [word for word in words if share_inside(word.box, box) > INSIDE]
    if label == "text":
        return "code" if all(word.fixed_pitch for word in own[:1]) else label
    ends = [line.words[-1].text.rpartition(".")[-1] for line in lines_of(own)] if own else []
    numbers = [int(end) for end in ends if end.isdecimal()]
    rising = sum(upper <= lower for upper, lower in pairwise(numbers))
    return "document_index" if rising >= INSIDE * len(ends) else label


@dataclass(frozen=True)
class Answers:
    """Each array has a row for each thing that was asked about."""

    right: Array  # a column for each answer: true for all that are right, for none if unknown
    share: Floats  # how far they are; for the rest, the first answer is


class Truth:
    def __init__(self, case: Case, source: Source) -> None:
        regions = [(label, box) for label, box in case.truth if label not in WRAPPERS]
        self.labels = [
            {
                label,
                label if source.has_all_labels else _other_label(label, box, case.content.words),
            }
            for label, box in regions
        ]
        self.boxes = as_rows([box for _, box in regions])
        self.is_holder = np.array([*(label in HOLDERS for label, _ in regions), False])

    def _flags(self, rows: Array, answers: Sequence[str], other: str = "") -> Array:
        """For each of these regions, the answers that are right: `other` if none names it."""
        names = [own.intersection(answers) or {other} for own in self.labels]
        return np.array([[answer in own for answer in answers] for own in (*names, set())])[rows]

    def _regions_of(self, boxes: Floats) -> Array:
        """The smallest true region that each box lies in, or NOBODY."""
        inside = coverage(self.boxes, boxes) > INSIDE
        smallest = np.where(inside, areas(self.boxes)[:, None], np.inf).argmin(axis=0)
        return np.where(inside.any(axis=0), smallest, NOBODY)

    def of_candidates(self, boxes: Floats) -> Answers:
        alike = ious(boxes, self.boxes)
        best, fit = alike.argmax(axis=1), alike.max(axis=1)
        as_holder, as_text = np.interp(fit, HOLDER_FIT, (0, 1)), np.interp(fit, TEXT_FIT, (0, 1))
        share = np.where(self.is_holder[best], as_holder, as_text)
        return Answers(self._flags(best, KINDS, "text"), share)

    def of_seams(self, runs: Runs, seams: Array) -> Answers:
        """Nothing is known inside a table or a picture, or outside every region."""
        a, b = self._regions_of(runs.placed)[seams.T]
        is_known = (a != NOBODY) & (b != NOBODY) & ~((a == b) & self.is_holder[a])
        return Answers(np.column_stack([a != b, a == b]) & is_known[:, None], np.ones(len(a)))

    def of_blocks(self, draft: Unlabelled) -> Answers:
        boxes = as_rows([block.box for block in draft.blocks])
        alike = ious(boxes, self.boxes)
        rows = np.where(
            alike.max(axis=1) > min(TEXT_FIT), alike.argmax(axis=1), self._regions_of(boxes)
        )
        rows[[block.is_container for block in draft.blocks]] = NOBODY
        return Answers(self._flags(rows, ANSWERS), np.ones(len(rows)))
