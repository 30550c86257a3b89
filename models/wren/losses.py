"""What wren is taught: every cell its region's edges, and one query each region."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor
from torch.nn import functional

from layoutcli.labels import LABELS, WRAPPERS
from models.wren.boxes import iou_and_giou
from models.wren.encoder import GRID
from models.wren.network import Guess
from models.wren.proposals import PLANES, Proposals, boxes_at

bce = functional.binary_cross_entropy_with_logits


class Truth(NamedTuple):
    labels: Tensor  # [regions]
    boxes: Tensor  # [regions, 4], in cells


def _span(low: float, high: float) -> tuple[int, int]:
    """The first and last cell with its centre in the interval, or the nearest one."""
    first, last = int(np.ceil(low - 0.5)), int(np.floor(high - 0.5))
    if first > last:
        first = last = int((low + high) / 2)
    return min(max(first, 0), GRID - 1), min(max(last, 0), GRID - 1)


def _assign(truths: list[Truth]) -> tuple[Tensor, Tensor]:
    """Which region owns each cell (-1: none; the smaller wins), and each region's span of cells."""
    owner = np.full((len(truths), PLANES, GRID, GRID), -1)
    spans: list[tuple[int, int, int, int]] = []
    for page, truth in enumerate(truths):
        boxes, labels, first = truth.boxes.cpu().numpy(), truth.labels.tolist(), len(spans)
        for x0, y0, x1, y1 in boxes:
            (left, right), (top, bottom) = _span(x0, x1), _span(y0, y1)
            spans.append((left, top, right, bottom))
        for index in np.argsort(-(boxes[:, 2:] - boxes[:, :2]).prod(axis=1)):
            left, top, right, bottom = spans[first + index]
            plane = int(LABELS[labels[index]] in WRAPPERS)
            owner[page, plane, top : bottom + 1, left : right + 1] = first + index
    return torch.from_numpy(owner), torch.tensor(spans, dtype=torch.long).reshape(-1, 4)


def proposal_loss(proposals: Proposals, truths: list[Truth]) -> Tensor:
    owner, spans = (x.to(proposals.reach.device) for x in _assign(truths))
    page, plane, row, column = (owner >= 0).nonzero(as_tuple=True)
    region = owner[page, plane, row, column]
    # Large regions have many cells; without this they would drown page numbers and headings.
    weight = torch.bincount(region)[region].float() ** -0.6
    total = weight.sum().clamp(min=20)
    everywhere = torch.full_like(proposals.presence, 0.06).index_put(
        (page, plane, row, column), weight
    )
    presence = bce(proposals.presence, (owner >= 0).float(), everywhere, reduction="sum")

    boxes, labels = (
        torch.cat(parts)[region]
        for parts in zip(*((t.boxes, t.labels) for t in truths), strict=True)
    )
    at = torch.stack([column, row, column, row], -1)
    ends = (spans[region] == at).float()
    true_reach = (boxes - at - 0.5) * boxes.new_tensor([-1, -1, 1, 1])
    stops, offsets, reach = (x[page, plane, :, row, column] for x in proposals[2:])
    _, giou = iou_and_giou(boxes_at(reach, row * GRID + column), boxes)
    sides = (boxes[:, 2:] - boxes[:, :2]).repeat(1, 2)
    per_cell = (
        functional.cross_entropy(proposals.classes[page, :, row, column], labels, reduction="none")
        + 1.5 * bce(stops, ends, reduction="none").sum(-1)
        + ((offsets - true_reach).abs() * ends).sum(-1)
        + 0.5 * ((reach - true_reach).abs() / (sides + 2)).clamp(max=2).sum(-1)
        + 2 * (1 - giou)
    )
    return (2 * presence + (per_cell * weight).sum()) / total


@torch.no_grad()
def _match(guess: Guess, page: int, truth: Truth) -> tuple[Tensor, Tensor]:
    _, giou = iou_and_giou(guess.boxes[page, :, None], truth.boxes[None])
    agreement = guess.classes[page].softmax(-1)[:, truth.labels]
    gain = 3 * giou + guess.quality[page].sigmoid()[:, None] + 0.5 * agreement
    pairs = linear_sum_assignment(gain.cpu().numpy(), maximize=True)
    queries, regions = (torch.from_numpy(x).to(giou.device) for x in pairs)
    near = giou[queries, regions] > 0.1  # a query from elsewhere on the page could learn nothing
    return queries[near], regions[near]


def decoder_loss(guess: Guess, truths: list[Truth]) -> Tensor:
    matches = [_match(guess, page, truth) for page, truth in enumerate(truths)]
    page = torch.cat(
        [torch.full_like(queries, index) for index, (queries, _) in enumerate(matches)]
    )
    query = torch.cat([queries for queries, _ in matches])
    boxes = torch.cat([t.boxes[regions] for t, (_, regions) in zip(truths, matches, strict=True)])
    labels = torch.cat([t.labels[regions] for t, (_, regions) in zip(truths, matches, strict=True)])
    found = guess.boxes[page, query]
    iou, giou = iou_and_giou(found, boxes)
    wanted = torch.zeros_like(guess.quality).index_put((page, query), iou.detach())
    sides = (boxes[:, 2:] - boxes[:, :2]).repeat(1, 2)
    loss = (
        1.5 * bce(guess.quality, wanted, reduction="sum")
        + 2
        * functional.cross_entropy(
            guess.classes[page, query], labels, reduction="sum", label_smoothing=0.02
        )
        + 2 * (1 - giou).sum()
        + 0.5 * ((found - boxes).abs() / (sides + 2)).clamp(max=2).sum()
    )
    return loss / max(len(query), 20)


def total_loss(proposals: Proposals, guesses: list[Guess], truths: list[Truth]) -> Tensor:
    loss = proposal_loss(proposals, truths)
    for guess in guesses:
        loss = loss + 0.5 * decoder_loss(guess, truths)
    return loss
