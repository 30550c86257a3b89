"""What wren is taught: every cell its region's edges, and one query each region.

No shape depends on the data, so that a GPU can replay a whole step without waiting for Python.
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from layoutcli.labels import LABELS, WRAPPERS
from models.wren.boxes import iou_and_giou
from models.wren.encoder import GRID
from models.wren.network import Guess
from models.wren.proposals import PLANES, Proposals, boxes_at

UNKNOWN = -1  # a region whose label is not taught
ABSENT = -2  # a spare place in a page's list of regions
MATCHING_ROUNDS = 4
FARTHEST_MATCH = 0.1  # GIoU: a query from elsewhere on the page could learn nothing
FEWEST_REGIONS = 20  # losses are averaged over at least this many

bce = functional.binary_cross_entropy_with_logits


class Truth(NamedTuple):
    labels: Tensor  # [N, regions], the largest region first
    boxes: Tensor  # [N, regions, 4], in cells


def _rows(table: Tensor, index: Tensor) -> Tensor:
    """From [N, rows, 4], the rows that [N, picks] names."""
    return table.gather(1, index[..., None].expand(-1, -1, 4))


def _spans(boxes: Tensor) -> Tensor:
    """The first and last cell with its centre in each box, or the nearest one."""
    low, high = boxes[..., :2], boxes[..., 2:]
    first, last, nearest = (low - 0.5).ceil(), (high - 0.5).floor(), ((low + high) / 2).floor()
    is_thin = first > last
    spans = [torch.where(is_thin, nearest, first), torch.where(is_thin, nearest, last)]
    return torch.cat(spans, -1).clamp(0, GRID - 1)


def _owners(truth: Truth, spans: Tensor) -> Tensor:
    """[N, PLANES * GRID * GRID]: the smallest region that each cell lies in, or -1."""
    steps = torch.arange(GRID, device=spans.device)
    left, top, right, bottom = spans[..., None].unbind(2)
    columns, rows = (steps >= left) & (steps <= right), (steps >= top) & (steps <= bottom)
    numbers = torch.arange(1, truth.labels.shape[1] + 1, device=spans.device, dtype=torch.uint8)
    wraps = torch.stack([truth.labels == LABELS.index(label) for label in WRAPPERS]).any(0)
    planes = [
        (((numbers * members)[..., None] * rows)[..., None] * columns[:, :, None]).amax(1)
        for members in ((truth.labels != ABSENT) & ~wraps, wraps)
    ]
    return torch.stack(planes, 1).flatten(1).long() - 1


def edge_error(found: Tensor, wanted: Tensor, boxes: Tensor) -> Tensor:
    sides = (boxes[..., 2:] - boxes[..., :2]).repeat(1, 1, 2)
    return ((found - wanted).abs() / (sides + 2)).clamp(max=2).sum(-1)


def _label_loss(classes: Tensor, labels: Tensor, smoothing: float = 0) -> Tensor:
    return functional.cross_entropy(
        classes, labels.clamp(min=UNKNOWN), reduction="none", ignore_index=UNKNOWN,
        label_smoothing=smoothing,
    )  # fmt: skip


def proposal_loss(proposals: Proposals, truth: Truth) -> Tensor:
    spans = _spans(truth.boxes)
    owner = _owners(truth, spans)
    is_owned, region = (owner >= 0).float(), owner.clamp(min=0)
    # Large regions have many cells; without this they would drown page numbers and headings.
    sizes = torch.zeros_like(truth.boxes[..., 0]).scatter_add(1, region, is_owned)
    weight = is_owned * sizes.gather(1, region).clamp(min=1) ** -0.6
    presence = bce(
        proposals.presence.flatten(1), is_owned, weight + 0.06 * (1 - is_owned), reduction="sum"
    )

    cells = torch.arange(GRID * GRID, device=owner.device).repeat(PLANES)
    at = torch.stack([cells % GRID, cells // GRID], -1).repeat(1, 2)
    boxes, ends = _rows(truth.boxes, region), (_rows(spans, region) == at).float()
    to_edges = boxes - at - 0.5
    true_reach = torch.cat([-to_edges[..., :2], to_edges[..., 2:]], -1)
    stops, offsets, reach = (x.permute(0, 1, 3, 4, 2).flatten(1, 3) for x in proposals[2:])
    _, giou = iou_and_giou(boxes_at(reach, cells), boxes)
    per_cell = (
        _label_loss(
            proposals.classes.flatten(2).repeat(1, 1, PLANES), truth.labels.gather(1, region)
        )
        + 1.5 * bce(stops, ends, reduction="none").sum(-1)
        + ((offsets - true_reach).abs() * ends).sum(-1)
        + 0.5 * edge_error(reach, true_reach, boxes)
        + 2 * (1 - giou)
    )
    return (2 * presence + (per_cell * weight).sum()) / weight.sum().clamp(min=FEWEST_REGIONS)


@torch.no_grad()
def match(guess: Guess, truth: Truth) -> Tensor:
    """[N, queries, regions]: pairs that are each other's best, taken in a few rounds."""
    _, giou = iou_and_giou(guess.boxes[:, :, None], truth.boxes[:, None])
    labels = truth.labels[:, None].expand_as(giou)
    agreement = guess.classes.softmax(-1).gather(2, labels.clamp(min=0)) * (labels >= 0)
    gain = 3 * giou + guess.quality.sigmoid()[..., None] + 0.5 * agreement
    gain = gain * ((giou > FARTHEST_MATCH) & (labels != ABSENT))
    pairs = torch.zeros_like(gain)
    for _ in range(MATCHING_ROUNDS):
        best_region, best_query = (
            torch.zeros_like(gain).scatter(axis, gain.argmax(axis, keepdim=True), 1)
            for axis in (2, 1)
        )
        pairs += best_region * best_query * (gain > 0)
        gain = gain * (1 - pairs.sum(2, keepdim=True)) * (1 - pairs.sum(1, keepdim=True))
    return pairs


def decoder_loss(guess: Guess, truth: Truth) -> Tensor:
    is_matched, region = match(guess, truth).max(2)
    boxes = _rows(truth.boxes, region)
    iou, giou = iou_and_giou(guess.boxes, boxes)
    per_query = (
        2 * _label_loss(guess.classes.transpose(1, 2), truth.labels.gather(1, region), 0.02)
        + 2 * (1 - giou)
        + 0.5 * edge_error(guess.boxes, boxes, boxes)
    )
    quality = bce(guess.quality, iou.detach() * is_matched, reduction="sum")
    total = 1.5 * quality + (per_query * is_matched).sum()
    return total / is_matched.sum().clamp(min=FEWEST_REGIONS)


def total_loss(proposals: Proposals, guesses: list[Guess], truth: Truth) -> Tensor:
    loss = proposal_loss(proposals, truth)
    for guess in guesses:
        loss = loss + 0.5 * decoder_loss(guess, truth)
    return loss
