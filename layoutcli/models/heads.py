"""Each way in which a detector takes sizes and gives boxes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.models.card import Card
from layoutcli.models.graph import Graph

BOX_COLUMNS, CHOSEN_COLUMNS = 4, 6  # a box alone; with its best score and its class
MOST_QUERIES = 1000  # YOLOv5's output is shaped like RT-DETR's, with many thousands of anchors


class Candidates(NamedTuple):
    """One page's boxes, before thresholds."""

    classes: Array
    scores: Floats
    boxes: Floats  # corners, in fractions of the model's input
    ranks: Array | None = None  # the model's own reading order


class Head(ABC):
    """`sizes` is [N, 2], width first: the size in which a graph is asked to give its boxes."""

    OUTPUTS: tuple[str, ...] = ()  # where their names are fixed

    @abstractmethod
    def fits(self, graph: Graph) -> bool: ...

    def class_count(self, graph: Graph) -> int | None:
        return None

    def outputs(self, graph: Graph) -> list[str]:
        """The outputs to fetch."""
        return list(self.OUTPUTS) or [graph.first_output.name]

    def size_feeds(self, sizes: Array, card: Card) -> dict[str, Array]:
        """The inputs other than the image."""
        return {}

    def by_page(self, outputs: Sequence[Array]) -> Iterable[Sequence[Array]]:
        return zip(*outputs, strict=True)

    @abstractmethod
    def decode(self, page: Sequence[Array], size: Array, card: Card, floor: float) -> Candidates:
        """From one page's part of each output. Scores under `floor` may be left out."""


def _corners(centred: Floats) -> Floats:
    """From centre, width and height."""
    top_left = centred[:, :2] - centred[:, 2:] / 2
    return np.hstack([top_left, top_left + centred[:, 2:]])


class RtDetr(Head):
    """Upstream RT-DETR and D-FINE exports, heron and wren: decoded inside the graph."""

    OUTPUTS = ("labels", "scores", "boxes")

    def fits(self, graph: Graph) -> bool:
        return "orig_target_sizes" in graph.inputs and set(self.OUTPUTS) <= set(graph.outputs)

    def size_feeds(self, sizes: Array, card: Card) -> dict[str, Array]:
        return {"orig_target_sizes": sizes[:, ::-1] if card.input.height_first else sizes}

    def decode(self, page: Sequence[Array], size: Array, card: Card, floor: float) -> Candidates:
        labels, scores, boxes = page
        return Candidates(labels, scores, boxes / np.tile(size, 2))


class Transformers(Head):
    """transformers' RT-DETR, RT-DETRv2 and D-FINE: logits, and centred boxes in fractions."""

    OUTPUTS = ("logits", "pred_boxes")

    def fits(self, graph: Graph) -> bool:
        return set(self.OUTPUTS) <= set(graph.outputs)

    def class_count(self, graph: Graph) -> int | None:
        return graph.outputs["logits"].length(-1)

    def decode(self, page: Sequence[Array], size: Array, card: Card, floor: float) -> Candidates:
        """The best Q of the Q x K scores: there is no background class, and a query may recur."""
        logits, boxes = page
        best = np.argsort(-logits, axis=None, kind="stable")[: len(logits)]
        queries, classes = np.divmod(best, logits.shape[1])
        scores = 0.5 + 0.5 * np.tanh(logits[queries, classes] / 2)  # the sigmoid, free of overflow
        return Candidates(classes, scores, _corners(boxes[queries]))


class Paddle(Head):
    """Paddle's RT-DETR: rows of class, score and box, then the reading order in V2 and V3."""

    def fits(self, graph: Graph) -> bool:
        return "scale_factor" in graph.inputs and len(self.outputs(graph)) == 2

    def outputs(self, graph: Graph) -> list[str]:
        """The rows and their counts, whose names vary. V3's masks, 48 MB a page, are not fetched."""
        ports = graph.outputs.values()
        rows = [p.name for p in ports if len(p.shape) == 2 and p.dtype.startswith("float")]
        counts = [p.name for p in ports if len(p.shape) <= 1 and p.dtype.startswith("int")]
        return rows[:1] + counts[:1]

    def size_feeds(self, sizes: Array, card: Card) -> dict[str, Array]:
        shape = np.broadcast_to(card.input.size, sizes.shape)
        order = -1 if card.input.height_first else 1
        return {"im_shape": shape[:, ::order], "scale_factor": (shape / sizes)[:, ::order]}

    def by_page(self, outputs: Sequence[Array]) -> Iterable[Sequence[Array]]:
        all_rows, counts = outputs
        return ([rows] for rows in np.split(all_rows, np.cumsum(counts)[:-1]))

    def decode(self, page: Sequence[Array], size: Array, card: Card, floor: float) -> Candidates:
        (rows,), ranks = page, None
        if rows.shape[1] > CHOSEN_COLUMNS:  # ties in the seventh column go to the larger eighth
            ranks = np.lexsort((-rows[:, -1], rows[:, 6])).argsort()
        return Candidates(rows[:, 0], rows[:, 1], rows[:, 2:6] / np.tile(size, 2), ranks)


def _is_like_ultralytics(graph: Graph) -> bool:
    return len(graph.inputs) == 1 and len(graph.first_output.shape) == 3


def _says_rtdetr(graph: Graph) -> bool:
    """By the exporter's metadata, which alone tells six columns of this kind from YOLO's."""
    if "head" in graph.metadata:
        return graph.metadata["head"] == "RTDETRDecoder"
    description = graph.metadata.get("description", "").lower().replace("-", "")
    return description.startswith("ultralytics rtdetr")


class YoloEndToEnd(Head):
    """YOLOv10, YOLO26 and DocLayout-YOLO: [N, 300, 6], corners in input pixels, score, class."""

    def fits(self, graph: Graph) -> bool:
        plausible = graph.first_output.length(2) == CHOSEN_COLUMNS
        return _is_like_ultralytics(graph) and plausible and not _says_rtdetr(graph)

    def decode(self, page: Sequence[Array], size: Array, card: Card, floor: float) -> Candidates:
        (rows,) = page
        return Candidates(rows[:, 5], rows[:, 4], rows[:, :4] / np.tile(card.input.size, 2))


class Yolo(Head):
    """YOLOv8 and 11: [N, 4 + classes, anchors], centred boxes in input pixels, before NMS."""

    def fits(self, graph: Graph) -> bool:
        rows, anchors = graph.first_output.length(1), graph.first_output.length(2)
        plausible = rows is None or (rows > BOX_COLUMNS and (anchors is None or anchors > rows))
        return _is_like_ultralytics(graph) and plausible and not _says_rtdetr(graph)

    def class_count(self, graph: Graph) -> int | None:
        rows = graph.first_output.length(1)
        return rows and rows - BOX_COLUMNS

    def decode(self, page: Sequence[Array], size: Array, card: Card, floor: float) -> Candidates:
        (columns,) = page
        rows = columns.T[columns[BOX_COLUMNS:].max(axis=0) >= floor]
        boxes, by_class = _corners(rows[:, :BOX_COLUMNS]), rows[:, BOX_COLUMNS:]
        classes, scores = by_class.argmax(axis=1), by_class.max(axis=1)
        groups = (np.zeros_like(classes) if card.nms_across_labels else classes).tolist()
        rectangles = np.hstack([boxes[:, :2], rows[:, 2:4]]).tolist()
        chosen = cv2.dnn.NMSBoxesBatched(rectangles, scores.tolist(), groups, 0, card.nms_iou)
        kept = np.asarray(chosen, int)
        return Candidates(classes[kept], scores[kept], boxes[kept] / np.tile(card.input.size, 2))


class UltralyticsRtDetr(Head):
    """Ultralytics' RT-DETR: [N, queries, columns], centred boxes in fractions of a stretched input.

    After the box come a score for each class or, in later exports, the best score and its class.
    """

    def fits(self, graph: Graph) -> bool:
        queries, columns = graph.first_output.length(1) or 0, graph.first_output.length(2) or 0
        plausible = _says_rtdetr(graph) or BOX_COLUMNS < columns < queries <= MOST_QUERIES
        return _is_like_ultralytics(graph) and plausible

    def class_count(self, graph: Graph) -> int | None:
        columns = graph.first_output.length(2)
        return None if columns is None or columns == CHOSEN_COLUMNS else columns - BOX_COLUMNS

    def decode(self, page: Sequence[Array], size: Array, card: Card, floor: float) -> Candidates:
        (rows,) = page
        boxes, rest = _corners(rows[:, :BOX_COLUMNS]), rows[:, BOX_COLUMNS:]
        # Six columns may also be a box and the scores of two classes; those are not whole numbers.
        if rows.shape[1] == CHOSEN_COLUMNS and np.array_equal(rest[:, 1], rest[:, 1].round()):
            return Candidates(rest[:, 1], rest[:, 0], boxes)
        return Candidates(rest.argmax(axis=1), rest.max(axis=1), boxes)


BY_NAME = {
    "rtdetr": RtDetr(),
    "transformers": Transformers(),
    "paddle": Paddle(),
    "yolo-end-to-end": YoloEndToEnd(),
    "yolo": Yolo(),
    "ultralytics-rtdetr": UltralyticsRtDetr(),
}


def recognise(graph: Graph) -> str | None:
    return next((name for name, head in BY_NAME.items() if head.fits(graph)), None)
