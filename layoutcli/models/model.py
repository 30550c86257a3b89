"""A loaded model: tensors in, labelled boxes on the page out."""

from collections.abc import Sequence

import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.errors import ModelError
from layoutcli.geometry import Box, area
from layoutcli.labels import LABELS
from layoutcli.models import heads
from layoutcli.models.card import SURE_SHARE, Card, Preprocessing, Weights
from layoutcli.models.detection import Detection, certainty_of
from layoutcli.models.graph import Graph
from layoutcli.models.session import graph_of, open_session, runtime_cause
from layoutcli.models.synonyms import is_of_either_margin
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.tensors.normalizer import Normalizer

NOMINAL_SIDE = 1024  # size inputs are whole numbers, so a page's own size would be too coarse
WEAKEST = 0.3  # of a label's threshold: the least score that is shown to the judge
FAMILIAR = ("wren", "wren-float")  # the models that the judge was trained on


def normalizer_for(pre: Preprocessing) -> Normalizer:
    return Normalizer(pre.scale, pre.mean, pre.std, pre.channels, "chw", pre.dtype)


def contradiction(card: Card, graph: Graph) -> str | None:
    """The first thing that the card says and the graph denies."""
    actual, image, head = heads.recognise(graph), graph.image, heads.BY_NAME[card.head]
    if actual is None or image is None:
        return f"not a layout detector of a known kind: {graph}"
    if not head.fits(graph):
        return f"the card says head = {card.head}, but the graph is {actual}"
    if card.input.dtype != ("float32" if image.dtype == "float16" else image.dtype):
        return f"the card says dtype = {card.input.dtype}, but the graph takes {image}"
    width, height = card.input.size
    if any(image.length(axis) not in (None, n) for axis, n in enumerate((3, height, width), 1)):
        return f"the card says {width} x {height}, but the graph takes {image}"
    if (count := head.class_count(graph)) not in (None, len(card.labels)):
        return f"the card lists {len(card.labels)} labels, but the graph has {count} classes"
    return None


def _label_at(card: Card, own: str, box: Box, frame: Frame) -> str:
    """Our label. A page number is a header where it stands in the upper half of the page."""
    label, (_, top, _, bottom) = card.our_label(own), box
    if label == "page_footer" and is_of_either_margin(own) and top + bottom < frame.size[1]:
        return "page_header"
    return label


def _certainty(card: Card, own: str, score: float, threshold: float | None) -> float:
    """A `threshold` under the card's own makes more of the model's boxes count as found."""
    usual = card.threshold(own)
    sure = usual + SURE_SHARE * (1 - usual) if card.sure is None else card.sure
    return certainty_of(score, usual if threshold is None else min(usual, threshold), sure)


def _doubted_labels(card: Card) -> frozenset[str]:
    """Those that the judge may overrule even where the model is sure."""
    if card.name in FAMILIAR:
        return frozenset(LABELS)
    # A model that knows no list items calls them text.
    return frozenset() if "list_item" in map(card.our_label, card.labels) else frozenset({"text"})


class Model:
    def __init__(self, weights: Weights, device: str = "auto", threads: int = 1) -> None:
        self.weights, self.card, self.threads = weights, weights.card, threads
        self._session, self.device = open_session(weights, device, threads)
        self.graph = graph_of(self._session)
        if problem := contradiction(self.card, self.graph):
            raise ModelError(f"{weights.name}: {problem}")
        assert self.graph.image is not None
        self._image, self._head = self.graph.image, heads.BY_NAME[self.card.head]
        self._buffer: Array = np.empty(0)
        self._doubted = _doubted_labels(self.card)

    def tensor(self, images: Sequence[Pixels]) -> Array:
        """RGB images of the input's size as a batch, in a buffer that the next call reuses."""
        normalizer, (width, height) = normalizer_for(self.card.input), self.card.input.size
        if len(self._buffer) < len(images):
            self._buffer = np.empty((len(images), 3, height, width), normalizer.dtype)
        return self._buffer[: normalizer.fill(self._buffer, images, "rgb")]

    def _sizes(self, frames: Sequence[Frame]) -> Array:
        if self.card.input.letterbox:
            return np.array([self.card.input.size] * len(frames))
        sizes = np.array([frame.size for frame in frames])
        shares = sizes / sizes.max(axis=1, keepdims=True)
        return np.asarray(np.ceil(shares * NOMINAL_SIDE), np.int64)

    def feeds(self, batch: Array, frames: Sequence[Frame]) -> dict[str, Array]:
        feeds = {self._image.name: batch} | self._head.size_feeds(self._sizes(frames), self.card)
        ports = (port for port in self.graph.inputs.values() if port.name in feeds)
        return {port.name: np.ascontiguousarray(feeds[port.name], port.dtype) for port in ports}

    def _run(self, batch: Array, frames: Sequence[Frame], floor: float) -> list[heads.Candidates]:
        head = self._head
        try:
            outputs = self._session.run(head.outputs(self.graph), self.feeds(batch, frames))
            pages = zip(head.by_page(outputs), self._sizes(frames), strict=True)
            return [head.decode(page, size, self.card, floor) for page, size in pages]
        except MemoryError:
            raise
        except Exception as error:
            raise ModelError(f"{self.weights.name}: cannot run: {runtime_cause(error)}") from error

    def detect(
        self, batch: Array, frames: Sequence[Frame], threshold: float | None, weak: bool = False
    ) -> list[list[Detection]]:
        """For each page, what passes `threshold` or else the card's own, best first.

        `weak` adds the candidates under the card's thresholds, but none under `threshold`.
        """
        card, slots = self.card, self._image.length(0) or len(batch)
        share = WEAKEST if weak else 1
        limits = np.array(
            [share * card.threshold(n) if threshold is None else threshold for n in card.labels]
        )
        found = []
        for start in range(0, len(batch), slots):
            part, these = batch[start : start + slots], list(frames[start : start + slots])
            if len(part) < slots:  # a graph with a fixed batch size wants every slot filled
                part, these = np.resize(part, (slots, *part.shape[1:])), (these * slots)[:slots]
            found += self._run(part, these, float(limits.min()))
        return [
            self._on_page(one, frame, limits, threshold)
            for one, frame in zip(found, frames, strict=False)
        ]

    def _on_page(
        self, found: heads.Candidates, frame: Frame, limits: Array, threshold: float | None
    ) -> list[Detection]:
        card, classes = self.card, found.classes.astype(int)
        usable = (found.scores >= limits.min()) & (classes >= 0)
        usable &= np.isfinite(found.boxes).all(axis=1)
        if (classes[usable] >= len(card.labels)).any():
            raise ModelError(
                f"{self.weights.name}: the card lists {len(card.labels)} labels, "
                f"but the graph gives class {classes[usable].max()}"
            )
        rows = np.flatnonzero(usable)
        rows = rows[found.scores[rows] >= limits[classes[rows]]]
        rows = rows[np.argsort(-found.scores[rows], kind="stable")]
        foreign, detections = card.labels != LABELS, []
        boxes = as_boxes(frame.clipped(frame.from_input(found.boxes[rows])))
        for row, box in zip(rows, boxes, strict=True):
            own = card.labels[classes[row]]
            if (label := _label_at(card, own, box, frame)) and area(box):
                score = float(found.scores[row])
                rank = None if found.ranks is None else int(found.ranks[row])
                certainty = _certainty(card, own, score, threshold)
                is_final = certainty >= 1 and label not in self._doubted
                model_label = own if foreign else None
                detections.append(
                    Detection(label, score, box, model_label, rank, certainty, is_final)
                )
        return detections
