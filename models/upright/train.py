"""Trains the classifier on patches, each under a random quarter turn, and exports it."""

import argparse
import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from layoutcli.ocr.orientation import WEIGHTS
from layoutcli.pages.letter_shapes import PATCH
from models.wren.muon import optimisers

BATCH = 96
RATE, WARM_UP = 0.005, 100
CROP = 32  # pixels: the network takes any size, and learns faster from parts of patches
# Channels out, kernel and stride.
LAYERS = ((16, 5, 2), (32, 3, 2), (48, 3, 1), (64, 3, 2), (64, 3, 1))


class Upright(nn.Module):
    """Bytes [N, side, side] in; a logit for each quarter turn clockwise out."""

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        before = 1
        for channels, kernel, stride in LAYERS:
            convolution = nn.Conv2d(before, channels, kernel, stride, kernel // 2, bias=False)
            layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU(inplace=True)]
            before = channels
        self.features, self.out = nn.Sequential(*layers), nn.Linear(before, 4)

    def forward(self, patches: Tensor) -> Tensor:
        logits: Tensor = self.out(self.features(1 - patches[:, None].float() / 255).mean((2, 3)))
        return logits


def turned_batch(patches: Tensor, is_text: Tensor) -> tuple[Tensor, Tensor]:
    """Patches, and the chance of each turn: even, for clutter."""
    # Each appears both ways up: else training lingers where it knows only across from down.
    chosen = torch.randint(len(patches), (2, BATCH // 4)).repeat(2, 1)
    top, left = torch.randint(2, PATCH - CROP - 1, (2,)).tolist()
    crops = patches[chosen][..., top : top + CROP, left : left + CROP]
    batch = torch.cat([some.rot90(-turn, (1, 2)) for turn, some in enumerate(crops)])
    batch = torch.where(torch.rand(BATCH, 1, 1) < 0.02, 255 - batch, batch)
    turns = torch.eye(4).repeat_interleave(BATCH // 4, dim=0)
    return batch, torch.where(is_text[chosen.flatten(), None], turns, 0.25)


def train(patches: Tensor, is_text: Tensor, steps: int) -> Upright:
    network: Upright = Upright().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    rate = torch.tensor(RATE)
    steppers = optimisers(network, rate, torch.float32)
    for step in range(steps):
        batch, chances = turned_batch(patches, is_text)
        loss = functional.cross_entropy(network(batch), chances)
        network.zero_grad()
        torch.autograd.backward(loss)
        rate.fill_(RATE * min((step + 1) / WARM_UP, 1 - step / steps))
        for stepper in steppers:
            stepper.step()
        if step % 250 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patches", type=Path)
    parser.add_argument("--steps", type=int, default=9000)
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    sets = np.load(args.patches)
    text = np.concatenate([sets["made"], sets["real"], sets["real"]])
    patches = torch.from_numpy(np.concatenate([text, sets["clutter"]]))
    network = train(patches, torch.arange(len(patches)) < len(text), args.steps)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the tracing exporter is the older one
        torch.onnx.export(
            nn.Sequential(network, nn.Softmax(-1)).eval(),
            (torch.zeros(1, PATCH, PATCH, dtype=torch.uint8),), WEIGHTS,
            input_names=["patches"], output_names=["chances"], opset_version=18, dynamo=False,
            dynamic_axes={"patches": {0: "batch"}, "chances": {0: "batch"}},
        )  # fmt: skip


if __name__ == "__main__":
    main()
