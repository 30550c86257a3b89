"""The latest samples, kept on the training device.

A GPU learns from pages faster than processors can draw them, so each is shown several times,
every time shifted and toned anew.
"""

import torch
from torch import Tensor

from models.wren.encoder import SIDE, STRIDE
from models.wren.losses import ABSENT, Truth
from models.wren.proposals import QUERIES
from models.wren.sources import CHUNK, Chunk

LARGEST_SHIFT = 8  # pixels


class Pool:
    def __init__(self, capacity: int, device: str) -> None:
        self.capacity, self.added = capacity // CHUNK * CHUNK, 0
        self._pixels = torch.empty((capacity, SIDE, SIDE, 3), dtype=torch.uint8, device=device)
        self._labels = torch.full((capacity, QUERIES), ABSENT, device=device)
        self._boxes = torch.zeros((capacity, QUERIES, 4), device=device)
        self._filled = torch.zeros((), device=device)

    def add(self, chunk: Chunk) -> None:
        start = self.added % self.capacity
        for store, part in zip((self._pixels, self._labels, self._boxes), chunk, strict=True):
            # From pinned memory the copy waits its turn on the GPU, and Python goes on.
            source = part.pin_memory() if store.is_cuda else part
            store[start : start + CHUNK].copy_(source, non_blocking=True)
        self.added += CHUNK
        self._filled.fill_(min(self.added, self.capacity))

    def batch(self, count: int) -> tuple[Tensor, Truth]:
        device = self._filled.device
        chosen = (torch.rand(count, device=device) * (self._filled - 0.01)).long()
        shifts = torch.randint(-LARGEST_SHIFT, LARGEST_SHIFT + 1, (count, 2), device=device)
        columns, rows = (
            (torch.arange(SIDE, device=device) - shifts[..., None]).clamp(0, SIDE - 1).unbind(1)
        )
        pixels = self._pixels[chosen[:, None, None], rows[:, :, None], columns[:, None]]
        boxes = (self._boxes[chosen] + shifts.repeat(1, 2)[:, None] / STRIDE).clamp(
            0, SIDE / STRIDE
        )
        is_visible = (boxes[..., 2:] - boxes[..., :2]).amin(-1) > 0.1
        labels = self._labels[chosen].masked_fill(~is_visible, ABSENT)
        return _toned(pixels / 255).permute(0, 3, 1, 2), Truth(labels, boxes)


def _toned(images: Tensor) -> Tensor:
    """Lighter or heavier ink, tinted paper and other colours, as printers and designers give."""

    def uniform(channels: int = 1) -> Tensor:
        return torch.rand((len(images), 1, 1, channels), device=images.device)

    images = torch.where(uniform() < 0.2, images.roll(1, -1), images)
    images = torch.where(uniform() < 0.1, images[..., 1:2], images)
    images = images ** ((uniform() - 0.5) * 1.1 * (uniform() < 0.6)).exp()
    ink = (0.7 * uniform() + 0.3 * uniform(3)) * 0.4 * (uniform() < 0.25)
    paper = 1 - uniform(3) * 0.15 * (uniform() < 0.08)
    is_reversed = uniform() < 0.015
    ink, paper = torch.where(is_reversed, paper, ink), torch.where(is_reversed, ink, paper)
    return torch.addcmul(ink, images, paper - ink)
