"""What the judge sees of a page: the detector's votes, the runs of text, and what is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from layoutcli.arrays import Floats
from layoutcli.geometry import Box
from layoutcli.labels import CONTAINERS, LABELS, WRAPPERS
from layoutcli.models.detection import Detection, one_label_each
from layoutcli.pages.frame import as_rows
from layoutcli.regions.boxes import ious
from layoutcli.regions.runs import Runs, page_runs
from layoutcli.text.page_content import Content
from layoutcli.text.words import Word

TEXT_LABELS = tuple(label for label in LABELS if label not in CONTAINERS)
IS_TEXT = np.isin(LABELS, TEXT_LABELS)
SAME_BOX = 0.85  # IoU
# A vote is a certainty on a scale like a probability: none, the threshold, sure and certain.
CERTAINTIES, VOTES = (-1, 0, 1, 2), (0, 0.45, 0.87, 1)
LINES_TO_A_PAGE = 80  # ems along its longer side, where it has no words to tell
THICKEST_RULE = 2.5  # page units
MOST_DRAWINGS = 300  # of more, a sample is enough


@dataclass(frozen=True)
class Scene:
    width: float
    height: float
    em: float  # the size of most of its type
    words: Sequence[Word]
    runs: Runs
    fixed_pitch: float  # the share of its letters that are
    is_native: bool  # its words are the file's own, with their typefaces
    # One row for each box of the detector's, however many labels it gave that box:
    detections: list[Detection]  # with the best label
    boxes: Floats
    votes: Floats  # a column for each of LABELS
    horizontal_rules: Floats
    vertical_rules: Floats
    images: Floats
    drawings: Floats
    shapes: Floats  # the drawings that are more than rules

    @property
    def size(self) -> tuple[float, float]:
        return self.width, self.height

    @property
    def text_votes(self) -> Floats:
        """For each box, that it is text of any kind."""
        return np.asarray(np.minimum(self.votes @ IS_TEXT, 1))


def _votes(detections: Sequence[Detection]) -> tuple[list[Detection], Floats]:
    """The best detection of each box, and that box's vote for each label."""
    found = one_label_each([d for d in detections if d.is_final])
    found += [d for d in detections if not d.is_final]
    if not found:
        return [], np.zeros((0, len(LABELS)))
    # Ties are broken by content, so that the model's output order cannot matter.
    found.sort(key=lambda d: (not d.is_final, -d.certainty, -d.score, d.box, d.label))
    boxes, wraps = as_rows([d.box for d in found]), np.array([d.label in WRAPPERS for d in found])
    is_same = (ious(boxes, boxes) > SAME_BOX) & (wraps == wraps[:, None])
    np.fill_diagonal(is_same, True)
    firsts = is_same.argmax(axis=0)
    leaders = sorted(set(firsts.tolist()))
    rows = np.searchsorted(leaders, firsts)
    votes = np.zeros((len(leaders), len(LABELS)))
    own = np.interp([d.certainty for d in found], CERTAINTIES, VOTES)
    np.maximum.at(votes, (rows, [LABELS.index(d.label) for d in found]), own)
    return [found[leader] for leader in leaders], votes


def _usual_size(runs: Runs, long_side: float) -> float:
    if not len(runs):
        return long_side / LINES_TO_A_PAGE
    order = runs.size.argsort()
    letters = runs.letters[order].cumsum()
    return float(runs.size[order[letters.searchsorted(letters[-1] / 2)]])


def scene_of(
    detections: Sequence[Detection],
    words: Sequence[Word],
    content: Content,
    rules: Sequence[Box],
    size: tuple[float, float],
) -> Scene:
    runs = page_runs(words)
    best, votes = _votes(detections)
    lines = as_rows(rules)
    is_horizontal = lines[:, 2] - lines[:, 0] > lines[:, 3] - lines[:, 1]
    width, height = size
    drawings = as_rows(content.drawings[:: len(content.drawings) // MOST_DRAWINGS + 1])
    fixed_letters = runs.letters @ runs.face[:, Runs.FACE.index("fixed_pitch")]
    return Scene(
        width=width,
        height=height,
        em=_usual_size(runs, max(size)),
        words=words,
        runs=runs,
        fixed_pitch=float(fixed_letters / max(runs.letters.sum(), 1)),
        is_native=content.text_layer == "native",
        detections=best,
        boxes=as_rows([found.box for found in best]),
        votes=votes,
        horizontal_rules=lines[is_horizontal],
        vertical_rules=lines[~is_horizontal],
        images=as_rows(content.images[:: len(content.images) // MOST_DRAWINGS + 1]),
        drawings=drawings,
        shapes=drawings[(drawings[:, 2:] - drawings[:, :2]).min(axis=1) > THICKEST_RULE],
    )
