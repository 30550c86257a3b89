"""What a model finds. Apart from the session, so that later stages need no onnxruntime."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from layoutcli.geometry import Box, Placed, iou

# A detector without NMS can give one box two labels. As in Docling, the first of these pairs wins:
# it says more, and has words or cells that the other would lose.
PREFERRED = frozenset({("table", "picture"), ("list_item", "text")})
SAME_BOX = 0.8  # IoU
LIKELY = 0.5  # a label that is less likely than not displaces nothing


@dataclass(frozen=True, slots=True)
class Detection(Placed):
    label: str
    score: float
    box: Box  # on the displayed page
    model_label: str | None = None
    rank: int | None = None  # the model's own reading order
    certainty: float = 1.0  # the score, on the scale of `certainty_of`
    is_final: bool = False  # the judge must keep it, whole and with its label

    @property
    def is_weak(self) -> bool:
        """Whether it is under the threshold, and so only a candidate for the judge."""
        return self.certainty < 0

    @property
    def is_sure(self) -> bool:
        return self.certainty >= 1


def certainty_of(score: float, threshold: float, sure: float) -> float:
    """A score on a scale that all models share.

    It is -1 for a score of 0, 0 at the threshold, 1 where the model is sure and 2 for a score of 1.
    """
    if score < threshold:
        return score / threshold - 1
    if score < sure:
        return (score - threshold) / (sure - threshold)
    return float(np.interp(score, (sure, 1), (1, 2)))


def one_label_each(detections: Sequence[Detection]) -> list[Detection]:
    """Without those whose box also has a label that is preferred, whichever scores higher."""
    winning_labels = {winner for winner, _ in PREFERRED}
    winners = [d for d in detections if d.label in winning_labels and d.score >= LIKELY]
    return [
        detection
        for detection in detections
        if not any(
            (winner.label, detection.label) in PREFERRED
            and iou(winner.box, detection.box) > SAME_BOX
            for winner in winners
        )
    ]
