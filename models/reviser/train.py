"""Trains the reviser on what detectors make of labelled PDFs that they did not learn from."""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import torch
from torch import nn

from layoutcli import Detector
from layoutcli.arrays import Floats
from layoutcli.regions import reviser
from layoutcli.regions.evidence import REVISED
from models.labelled import read_coco
from models.reviser.examples import Case, Example, break_examples, cases_of, label_examples

HIDDEN = 64
BATCH = 256
STEPS = 4000


def fit(examples: list[Example], answers: int) -> list[nn.Linear]:
    inputs = torch.from_numpy(reviser.squashed([evidence for evidence, _ in examples]))
    targets = torch.tensor([answer for _, answer in examples])
    layers = [
        nn.Linear(inputs.shape[1], HIDDEN),
        nn.Linear(HIDDEN, HIDDEN),
        nn.Linear(HIDDEN, answers),
    ]
    network = nn.Sequential(layers[0], nn.ReLU(), nn.Dropout(0.2), layers[1], nn.ReLU(), layers[2])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.2)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=STEPS)
    for _ in range(STEPS):
        chosen = torch.randint(len(inputs), (BATCH,))
        loss = nn.functional.cross_entropy(
            network(inputs[chosen]), targets[chosen], label_smoothing=0.02
        )
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    return layers


def train(cases: list[Case]) -> None:
    """The labels are learnt second, on blocks that the new breaks have made."""
    torch.manual_seed(0)
    weights: dict[str, Floats] = {}
    tasks: dict[str, tuple[Callable[[Case], Iterator[Example]], int]] = {
        "breaks": (break_examples, 2),
        "labels": (label_examples, len(REVISED)),
    }
    for name, (examples_of, answers) in tasks.items():
        examples = [example for case in cases for example in examples_of(case)]
        print(f"{name}: {len(examples)} examples", flush=True)
        for index, layer in enumerate(fit(examples, answers)):
            weights[f"{name}.{index}.weight"] = layer.weight.detach().numpy().T.copy()
            weights[f"{name}.{index}.bias"] = layer.bias.detach().numpy()
        np.savez(reviser.WEIGHTS, allow_pickle=False, **weights)
        reviser.stored_weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sets", type=Path, nargs="+", help="COCO files; name one twice to weigh it double"
    )
    parser.add_argument(
        "--model", action="append", required=True, help="may be given several times"
    )
    args = parser.parse_args()
    detectors = [Detector(model, resize="bilinear") for model in args.model]
    cases = {
        path: [case for page in read_coco(path) for case in cases_of(page, detectors)]
        for path in set(args.sets)
    }
    train([case for path in args.sets for case in cases[path]])


if __name__ == "__main__":
    main()
