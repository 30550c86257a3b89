"""Trains the spotter on strips, and exports it."""

import argparse
import pickle
import warnings
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from layoutcli.ocr.spotter import HEIGHT, STEP, WEIGHTS
from layoutcli.ocr.strips import PAPER
from models.pagegen.dice import Dice
from models.spotter.phrases import UNTAUGHT
from models.spotter.typesetting import TaughtLine
from models.wren.muon import optimisers

BATCH, CROP = 32, 32  # strips, and steps of each
RATE, WARM_UP = 0.004, 100
# Channels out, kernel, and the strides down and across.
LAYERS = ((16, 5, (2, 2)), (32, 3, (2, 2)), (56, 3, (2, 2)), (64, 3, (2, 1)))
WIDE, DILATIONS = 80, (1, 2, 4)  # along the line: it sees three heights to each side


def _layer(convolution: nn.Conv2d) -> nn.Module:
    return nn.Sequential(convolution, nn.BatchNorm2d(convolution.out_channels), nn.ReLU())


class Spotter(nn.Module):
    """Bytes [N, HEIGHT, width] in; logits [N, 3, width / STEP] out."""

    def __init__(self) -> None:
        super().__init__()
        layers, before = [], 1
        for channels, kernel, stride in LAYERS:
            layers.append(
                _layer(nn.Conv2d(before, channels, kernel, stride, kernel // 2, bias=False))
            )
            before = channels
        layers.append(_layer(nn.Conv2d(before, WIDE, (2, 3), padding=(0, 1), bias=False)))
        self.letters = nn.Sequential(*layers)
        self.context = nn.ModuleList(
            _layer(nn.Conv2d(WIDE, WIDE, (1, 3), padding=(0, gap), dilation=(1, gap), bias=False))
            for gap in DILATIONS
        )
        self.out = nn.Conv2d(WIDE, 3, 1)

    def forward(self, strips: Tensor) -> Tensor:
        features = self.letters(1 - strips[:, None].float() / PAPER)
        for layer in self.context:
            features = features + layer(features)
        logits: Tensor = self.out(features)[:, :, 0]
        return logits


def batch_of(dice: Dice, lines: list[TaughtLine]) -> tuple[Tensor, Tensor]:
    strips = np.full((BATCH, HEIGHT, CROP * STEP), PAPER, np.uint8)
    kinds = np.full((BATCH, CROP), UNTAUGHT)
    for strip, own, line in zip(strips, kinds, dice.choices(lines, k=BATCH), strict=True):
        start = dice.randint(0, max(len(line.kinds) - CROP, 0))
        taught = line.kinds[start : start + CROP]
        shift = dice.randrange(STEP // 2)
        pixels = line.pixels[:, start * STEP + shift : (start + CROP) * STEP + shift]
        strip[:, : pixels.shape[1]], own[: len(taught)] = pixels, taught
    return torch.from_numpy(strips), torch.from_numpy(kinds)


def train(lines: list[TaughtLine], steps: int) -> Spotter:
    network: Spotter = Spotter().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    dice, rate, recent = Dice(0), torch.tensor(RATE), 0.0
    steppers = optimisers(network, rate, torch.float32)
    for step in range(steps):
        strips, kinds = batch_of(dice, lines)
        loss = functional.cross_entropy(network(strips), kinds, ignore_index=UNTAUGHT)
        network.zero_grad()
        torch.autograd.backward(loss)
        rate.fill_(RATE * min((step + 1) / WARM_UP, 1 - step / steps))
        for stepper in steppers:
            stepper.step()
        recent += (loss.item() - recent) / 100
        if step % 500 == 0:
            print(f"step {step}: loss {recent:.4f}", flush=True)
    return network


def export(network: Spotter, path: Path) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the tracing exporter is the older one
        torch.onnx.export(
            nn.Sequential(network, nn.Softmax(1)).eval(),
            (torch.zeros(1, HEIGHT, CROP * STEP, dtype=torch.uint8),), path,
            input_names=["strips"], output_names=["chances"], opset_version=18, dynamo=False,
            dynamic_axes={"strips": {2: "width"}, "chances": {2: "steps"}},
        )  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strips", type=Path, nargs="+")
    parser.add_argument("--steps", type=int, default=75_000)
    parser.add_argument("--into", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    lines = [line for path in args.strips for line in pickle.loads(path.read_bytes())]
    export(train(lines, args.steps), args.into)


if __name__ == "__main__":
    main()
