"""Teaches that a page gives the same answer when it is shifted and toned anew.

Some pages stand twice in a batch, at its start and at its end. What the decoder says of a region
in one view is drawn towards what it says in the other, even where the label is not known.
"""

import torch
from torch import Tensor

from models.wren.losses import FEWEST_REGIONS, Truth, edge_error, match
from models.wren.network import Guess

PAGES_PER_PAIR = 4  # so half of a batch is twins


def pair_count(batch: int) -> int:
    return batch // PAGES_PER_PAIR


def with_twins(pages: Tensor) -> Tensor:
    """The batch with its last pages replaced by its first."""
    count = pair_count(len(pages))
    return torch.cat([pages[: len(pages) - count], pages[:count]])


def _views(values: Tensor) -> tuple[Tensor, Tensor]:
    count = pair_count(len(values))
    return values[:count], values[len(values) - count :]


def _divergence(logits: Tensor) -> Tensor:
    """Kullback-Leibler, the mean of both ways."""
    one, other = _views(logits.log_softmax(-1))
    return ((one.exp() - other.exp()) * (one - other)).sum(-1) / 2


def twin_loss(guess: Guess, truth: Truth) -> Tensor:
    is_found, query = match(guess, truth).max(1)
    quality, classes, boxes = (
        values.take_along_dim(query[..., None], 1)
        for values in (guess.quality[..., None], guess.classes, guess.boxes)
    )
    per_region = (
        2 * _divergence(classes)
        + 2 * _divergence(torch.cat([quality, torch.zeros_like(quality)], -1))
        + 0.5 * edge_error(*_views(boxes - truth.boxes), _views(truth.boxes)[0])
    )
    in_both = torch.mul(*_views(is_found))
    return (per_region * in_both).sum() / in_both.sum().clamp(min=FEWEST_REGIONS)
