"""A model card: all that must be known, besides the weights, to run a model correctly.

Its fields are the keys of its file, which docs/models.md describes.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from layoutcli.geometry import Size

CARD_SCHEMA = "layoutcli-card/1"
HEADS = ("rtdetr", "transformers", "paddle", "yolo", "yolo-end-to-end", "ultralytics-rtdetr")
SIZED_HEADS = ("rtdetr", "paddle")  # these take the page's size as an input
SIZE_ORDERS = ("width-first", "height-first")
SURE_SHARE = 0.77  # of the way from a label's threshold to 1, for a card that does not say
Side = Annotated[int, Meta(ge=1, le=8192)]
Share = Annotated[float, Meta(ge=0, le=1)]
Triple = Annotated[tuple[float, ...], Meta(min_length=3, max_length=3)]


@dataclass(frozen=True, kw_only=True)
class Preprocessing:
    width: Side
    height: Side
    fit: str
    pad: Annotated[int, Meta(ge=0, le=255)] = 114
    dtype: str
    channels: str
    scale: float = 1.0
    mean: Triple = (0.0, 0.0, 0.0)
    std: Triple = (1.0, 1.0, 1.0)
    size_order: str = "width-first"  # in the graph's size input, if it has one

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def letterbox(self) -> bool:
        return self.fit == "letterbox"

    @property
    def height_first(self) -> bool:
        return self.size_order == "height-first"

    def formula(self) -> str:
        value = f"{self.channels.upper()} pixel"
        if self.scale != 1:
            value += f" / {1 / self.scale:g}"
        if any(self.mean):
            value = f"({value} - {list(self.mean)})"
        if set(self.std) != {1}:
            value += f" / {list(self.std)}"
        fit = f"letterboxed with {self.pad}" if self.letterbox else "stretched"
        return f"{self.dtype} = {value}, {fit} to {self.width} x {self.height}"


@dataclass(frozen=True, kw_only=True)
class Origin:
    """Where the weights are: a file on this machine, or one in a hub repository."""

    repo: str | None = None
    revision: str | None = None
    file: Path
    sha256: Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{64}\Z")] | None = None
    bytes: int | None = None


@dataclass(frozen=True)
class Trained:
    resize: str | None = None
    antialias: bool = False


@dataclass(frozen=True)
class Nms:
    iou: Share = 0.7
    across_labels: bool = False


@dataclass(frozen=True, kw_only=True)
class Card:
    schema: str = CARD_SCHEMA
    name: str
    description: str = ""
    licence: str = "unknown"
    head: str
    labels: Annotated[tuple[str, ...], Meta(min_length=1)]  # the model's own, by class number
    source: Origin
    input: Preprocessing
    trained: Trained = Trained()
    thresholds: Mapping[str, Share] = field(default_factory=lambda: {"default": 0.5})
    nms: Nms = Nms()
    label_map: Mapping[str, str] = field(default_factory=dict)  # to ours; "" drops a label
    # No file has these three as keys.
    sure: float | None = None  # the score from which this model's labels are not doubted
    built_in: bool = False
    unknown: tuple[str, ...] = ()  # in a draft, the keys that hold only placeholders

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
        if self.trained.resize is None:
            return None
        return f"--resize {self.trained.resize}" + " --antialias" * self.trained.antialias

    def fingerprint(self) -> str:
        """A hash of what can change a result. Stored results hold it, so it must stay stable."""
        pre = self.input
        facts = [
            self.head,
            [(own, self.our_label(own), float(self.threshold(own))) for own in self.labels],
            [pre.size, pre.letterbox, pre.pad, pre.dtype, pre.channels, pre.height_first],
            [float(number) for number in (pre.scale, *pre.mean, *pre.std, self.nms.iou)],
            self.nms.across_labels,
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
