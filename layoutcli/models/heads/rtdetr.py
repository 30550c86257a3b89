"""Upstream RT-DETR and D-FINE exports, heron and wren: decoded inside the graph."""

from collections.abc import Mapping

import numpy as np

from layoutcli.arrays import Array
from layoutcli.models.card import Card
from layoutcli.models.graph import Graph
from layoutcli.models.heads.base import Candidates

OUTPUTS = ["labels", "scores", "boxes"]


def fits(graph: Graph) -> bool:
    return "orig_target_sizes" in graph.inputs and set(OUTPUTS) <= set(graph.outputs)


def class_count(graph: Graph) -> int | None:
    return None


def outputs(graph: Graph) -> list[str]:
    return OUTPUTS


def size_feeds(sizes: Array, card: Card) -> dict[str, Array]:
    return {"orig_target_sizes": sizes[:, ::-1] if card.input.height_first else sizes}


def decode(
    outputs: Mapping[str, Array], sizes: Array, card: Card, floor: float
) -> list[Candidates]:
    pages = zip(outputs["labels"], outputs["scores"], outputs["boxes"], sizes, strict=True)
    return [
        Candidates(labels, scores, boxes / np.tile(size, 2))
        for labels, scores, boxes, size in pages
    ]
