"""A model card: all that must be known, besides the weights, to run a model correctly."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from layoutcli.geometry import Size

CARD_SCHEMA = "layoutcli-card/1"
HEADS = ("rtdetr", "transformers", "paddle", "yolo", "yolo-end-to-end", "ultralytics-rtdetr")
SIZED_HEADS = ("rtdetr", "paddle")  # these take the page's size as an input
SURE_SHARE = 0.77  # of the way from a label's threshold to 1, for a card that does not say
Triple = tuple[float, ...]


@dataclass(frozen=True)
class Preprocessing:
    size: Size
    letterbox: bool = False
    pad: int = 114
    dtype: str = "float32"
    channels: str = "rgb"
    scale: float = 1.0
    mean: Triple = (0.0, 0.0, 0.0)
    std: Triple = (1.0, 1.0, 1.0)
    height_first: bool = False  # in the graph's size input, if it has one

    @property
    def size_order(self) -> str:
        return "height-first" if self.height_first else "width-first"

    def formula(self) -> str:
        value = f"{self.channels.upper()} pixel"
        if self.scale != 1:
            value += f" / {1 / self.scale:g}"
        if any(self.mean):
            value = f"({value} - {list(self.mean)})"
        if set(self.std) != {1}:
            value += f" / {list(self.std)}"
        fit = f"letterboxed with {self.pad}" if self.letterbox else "stretched"
        return f"{self.dtype} = {value}, {fit} to {self.size[0]} x {self.size[1]}"


@dataclass(frozen=True)
class Origin:
    """Where the weights are: a file on this machine, or one in a hub repository."""

    file: Path
    sha256: str | None = None
    repo: str | None = None
    revision: str | None = None
    size: int | None = None


@dataclass(frozen=True)
class Card:
    name: str
    head: str
    labels: tuple[str, ...]  # the model's own, by class number
    input: Preprocessing
    origin: Origin
    label_map: Mapping[str, str] = field(default_factory=dict)  # to ours; "" drops a label
    thresholds: Mapping[str, float] = field(default_factory=lambda: {"default": 0.5})
    trained_resize: str | None = None
    trained_antialias: bool = False
    nms_iou: float = 0.7
    nms_across_labels: bool = False
    licence: str = "unknown"
    description: str = ""
    built_in: bool = False
    sure: float | None = None  # the score from which this model's labels are not doubted

    def our_label(self, own: str) -> str:
        return self.label_map.get(own, own)

    def threshold(self, own: str) -> float:
        by_ours = self.thresholds.get(self.our_label(own), self.thresholds["default"])
        return self.thresholds.get(own, by_ours)

    def certainty(self, own: str, score: float) -> float:
        """A score on a scale that all models share: 0 at the threshold, and 1 once it is sure."""
        doubtful = self.threshold(own)
        sure = doubtful + SURE_SHARE * (1 - doubtful) if self.sure is None else self.sure
        if score >= sure:
            return 1.0
        return (score - doubtful) / (sure - doubtful) if score > doubtful else 0.0

    @property
    def trained_flags(self) -> str | None:
        if self.trained_resize is None:
            return None
        return f"--resize {self.trained_resize}" + " --antialias" * self.trained_antialias

    def fingerprint(self) -> str:
        """A hash of what can change a result. Stored results hold it, so it must stay stable."""
        pre = self.input
        facts = [
            self.head,
            [(own, self.our_label(own), float(self.threshold(own))) for own in self.labels],
            [pre.size, pre.letterbox, pre.pad, pre.dtype, pre.channels, pre.height_first],
            [float(number) for number in (pre.scale, *pre.mean, *pre.std, self.nms_iou)],
            self.nms_across_labels,
        ]
        if self.sure is not None:
            facts.append(float(self.sure))
        return hashlib.sha256(repr(facts).encode()).hexdigest()


@dataclass(frozen=True)
class Weights:
    """A card with the weights that it describes: a model that is ready to load."""

    name: str  # as the user gave it, and as results record it
    card: Card
    sha256: str
    data: Path | bytes = field(repr=False)
