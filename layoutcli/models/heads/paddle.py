"""Paddle's RT-DETR: rows of class, score and box, then the reading order in V2 and V3."""

from collections.abc import Mapping

import numpy as np

from layoutcli.arrays import Array
from layoutcli.models.card import Card
from layoutcli.models.graph import Graph
from layoutcli.models.heads.base import Candidates


def fits(graph: Graph) -> bool:
    return "scale_factor" in graph.inputs and len(outputs(graph)) == 2


def class_count(graph: Graph) -> int | None:
    return None


def outputs(graph: Graph) -> list[str]:
    """The rows and their counts, whose names vary. V3's masks, 48 MB a page, are not fetched."""
    ports = graph.outputs.values()
    rows = [port.name for port in ports if len(port.shape) == 2 and port.dtype.startswith("float")]
    counts = [port.name for port in ports if len(port.shape) <= 1 and port.dtype.startswith("int")]
    return rows[:1] + counts[:1]


def size_feeds(sizes: Array, card: Card) -> dict[str, Array]:
    shape = np.broadcast_to(card.input.size, sizes.shape)
    order = -1 if card.input.height_first else 1
    return {"im_shape": shape[:, ::order], "scale_factor": (shape / sizes)[:, ::order]}


def decode(
    outputs: Mapping[str, Array], sizes: Array, card: Card, floor: float
) -> list[Candidates]:
    all_rows, counts = outputs.values()
    pages = []
    for rows, size in zip(np.split(all_rows, np.cumsum(counts)[:-1]), sizes, strict=True):
        ranks = None
        if rows.shape[1] > 6:  # ties in the seventh column go to the larger eighth
            ranks = np.lexsort((-rows[:, -1], rows[:, 6])).argsort()
        pages.append(Candidates(rows[:, 0], rows[:, 1], rows[:, 2:6] / np.tile(size, 2), ranks))
    return pages
