"""Trains the four networks that find a table's grid, and writes them into the package."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from layoutcli.arrays import Floats
from layoutcli.content.tables import network
from models.pagegen.dice import Dice
from models.tables.contents import copied, made_up
from models.tables.examples import Case, Example, case_of, gap_example, grid_examples
from models.tables.tagged import is_held_out, tables_in
from models.tables.truth import KnownTable
from models.tables.typesetting import Typesetter, look_of
from models.tables.wear import reordered, with_fewer_rules, worn
from models.wren.muon import optimisers

BATCH_SLOTS = 2000
MOST_WORDS = 700  # a longer table teaches little more, and takes far longer
RATE, WARM_UP, CLIP = 1e-2, 40, 30


class Plan(NamedTuple):
    width: int
    layers: int
    epochs: int


PLANS = {
    "fragments": Plan(32, 1, 3),
    "columns": Plan(32, 3, 5),
    "rows": Plan(40, 4, 7),
    "merges": Plan(32, 4, 6),
}


class Network(nn.Module):
    """`layoutcli.content.tables.network.logits`, for a batch of grids that are padded to one size."""

    def __init__(self, features: int, questions: int, plan: Plan) -> None:
        super().__init__()
        width = plan.width
        self.first, self.out = nn.Linear(features, width), nn.Linear(width, questions)
        self.near, self.row, self.column = (
            nn.ModuleList(nn.Linear(inputs * width, width) for _ in range(plan.layers))
            for inputs in (5, 2, 2)
        )

    def forward(self, features: Tensor, mask: Tensor) -> Tensor:
        def pooled(state: Tensor, axis: int) -> Tensor:
            mean = state.sum(axis, keepdim=True) / mask.sum(axis, keepdim=True).clamp(min=1)
            return torch.cat([mean, state.max(axis, keepdim=True).values], -1)

        state = self.first(features).relu() * mask
        for near, row, column in zip(self.near, self.row, self.column, strict=True):
            wide = nn.functional.pad(state, (0, 0, 1, 1, 1, 1))
            sides = wide[:, :-2, 1:-1], wide[:, 2:, 1:-1], wide[:, 1:-1, :-2], wide[:, 1:-1, 2:]
            change = (
                near(torch.cat([state, *sides], -1))
                + row(pooled(state, 2))
                + column(pooled(state, 1))
            )
            state = state + change.relu() * mask
        logits: Tensor = self.out(state)
        return logits


def _batches(examples: Sequence[Example], dice: random.Random) -> list[list[Example]]:
    """Grids of about one shape go together, so that little is padding."""

    def shape(example: Example) -> tuple[float, float]:
        rows, columns, _ = example.features.shape
        return round(4 * np.log(columns) + dice.random()), rows * dice.uniform(1, 1.3)

    batches: list[list[Example]] = [[]]
    rows = columns = 0
    for example in sorted(examples, key=shape):
        high, wide, _ = example.features.shape
        rows, columns = max(rows, high), max(columns, wide)
        if batches[-1] and (len(batches[-1]) + 1) * rows * columns > BATCH_SLOTS:
            batches.append([])
            rows, columns = high, wide
        batches[-1].append(example)
    dice.shuffle(batches)
    return batches


def _padded(arrays: Sequence[Floats], fill: float) -> Tensor:
    batch = np.full((len(arrays), *np.max([a.shape for a in arrays], axis=0)), fill, np.float16)
    for slots, array in zip(batch, arrays, strict=True):
        slots[: array.shape[0], : array.shape[1]] = array
    return torch.from_numpy(batch).float()


def _loss(model: Network, batch: Sequence[Example], mean: Tensor, spread: Tensor) -> Tensor:
    """Summed over the answers that are known."""
    features = _padded([example.features for example in batch], 0)
    mask = _padded([np.ones((*example.features.shape[:2], 1)) for example in batch], 0)
    answers = _padded([example.answers for example in batch], np.nan)
    logits = model((features - mean) / spread, mask)
    for axis in (1, 2):
        if answers.shape[axis] < logits.shape[axis]:
            counts = mask.sum(axis, keepdim=True).clamp(min=1)
            logits = (logits * mask).sum(axis, keepdim=True) / counts
    known = ~answers.isnan()
    return nn.functional.binary_cross_entropy_with_logits(
        logits[known], answers[known], reduction="sum"
    )


def fit(name: str, examples: Sequence[Example], plan: Plan) -> dict[str, Floats]:
    dice = random.Random(name)
    torch.manual_seed(0)
    sample = np.concatenate([e.features.reshape(-1, e.features.shape[-1]) for e in examples[::10]])
    mean, spread = (torch.from_numpy(f(sample, 0, np.float32)) for f in (np.mean, np.std))
    spread = spread.clamp(min=0.5)
    model = Network(len(mean), examples[0].answers.shape[-1], plan)
    batches = [batch for _ in range(plan.epochs) for batch in _batches(examples, dice)]
    rate = torch.tensor(RATE)
    steppers, losses = optimisers(model, rate, torch.float32), []
    for step, batch in enumerate(batches):
        done = step / len(batches)
        rate.fill_(RATE * min((step + 1) / WARM_UP, 1 - done))
        loss = _loss(model, batch, mean, spread)
        model.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), CLIP, foreach=True)
        for stepper in steppers:
            stepper.step()
        losses.append(loss.item())
    last = sum(losses[-(len(losses) // plan.epochs) :]) / len(examples)
    print(
        f"{name}: {len(examples)} tables, {len(batches)} steps, loss {last:.3f} a table", flush=True
    )
    state = model.state_dict()
    state["first.weight"] = state["first.weight"] / spread
    state["first.bias"] = state["first.bias"] - state["first.weight"] @ mean
    return {f"{name}.{key}": value.numpy().T.astype(np.float16) for key, value in state.items()}


def store(weights: dict[str, Floats]) -> None:
    np.savez_compressed(network.WEIGHTS, allow_pickle=False, **weights)
    network.stored_weights.cache_clear()


def generated_table(seed: int) -> KnownTable:
    dice = Dice(seed)
    look = look_of(dice)
    return worn(
        Typesetter(
            made_up(dice, look.is_spaced, look.row_rules == "all"), look, dice
        ).known_table(),
        dice,
    )


def training_tables(real: Sequence[KnownTable], count: int) -> Iterator[KnownTable]:
    """Made-up tables; and each real one as it is, worn, with fewer rules, and set in another style."""
    yield from map(generated_table, range(count))
    dice = Dice("real")
    for table in real:
        yield table
        yield worn(table, dice)
        yield reordered(with_fewer_rules(table, dice), dice)
        if table.header and len(table.words) < MOST_WORDS:
            yield worn(Typesetter(copied(table, dice), look_of(dice), dice).known_table(), dice)


def training_cases(real: Sequence[KnownTable], count: int) -> list[Case]:
    tables = (table for table in training_tables(real, count) if len(table.words) <= MOST_WORDS)
    return list(filter(None, map(case_of, tables)))


def examples_by_network(cases: Sequence[Case]) -> dict[str, list[Example]]:
    examples = defaultdict(list)
    for case in cases:
        for name, example in grid_examples(case):
            examples[name].append(example)
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tagged", type=Path, help="a folder of tagged PDFs")
    parser.add_argument("--tables", type=int, default=16_000, help="how many to make up")
    args = parser.parse_args()
    paths = sorted(args.tagged.glob("*.pdf"))
    real = [table for path in paths if not is_held_out(path) for table in tables_in(path)]
    cases = training_cases(real, args.tables)
    # The later networks learn on the fragments that the first one makes.
    weights = fit("fragments", list(map(gap_example, cases)), PLANS["fragments"])
    store(weights)
    for name, examples in examples_by_network(cases).items():
        weights |= fit(name, examples, PLANS[name])
    store(weights)


if __name__ == "__main__":
    main()
