"""The small networks that decide the grid. Each reads a grid of slots and answers for every slot.

A layer shows each slot its four neighbours, and the mean and the maximum of its row and of its
column. So the features can be plain local facts, and the network learns how to add them up.
`models/tables` trains the weights.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from layoutcli.arrays import Array, Floats

WEIGHTS = Path(__file__).parents[2] / "models" / "weights" / "tables.npz"
FINE = 8  # an eighth of an em counts, and long distances hardly more than middling ones


@cache
def stored_weights(network: str) -> dict[str, Floats]:
    with np.load(WEIGHTS) as stored:
        names = (name for name in stored if name.startswith(f"{network}."))
        return {name.partition(".")[2]: stored[name].astype(np.float32) for name in names}


def stacked(shape: tuple[int, int], plain: Sequence[Array | float], *blocks: Array) -> Floats:
    """Features as one array of rows, columns and features.

    Each of `plain` is one feature, and each block has several along its last axis. All broadcast.
    """
    features = np.empty((*shape, len(plain) + sum(block.shape[-1] for block in blocks)), np.float32)
    for index, feature in enumerate(plain):
        features[..., index] = feature
    start = len(plain)
    for block in blocks:
        features[..., start : start + block.shape[-1]] = block
        start += block.shape[-1]
    return features


def squashed(features: Floats) -> Floats:
    return np.arcsinh(FINE * features)


def _with_neighbours(state: Floats) -> Floats:
    """Each slot's own state, and then those above, below, left and right of it."""
    rows, columns, width = state.shape
    near = np.zeros((rows, columns, 5, width), np.float32)
    near[:, :, 0] = state
    near[1:, :, 1], near[:-1, :, 2] = state[:-1], state[1:]
    near[:, 1:, 3], near[:, :-1, 4] = state[:, :-1], state[:, 1:]
    return near.reshape(rows, columns, -1)


def logits(network: str, features: Floats) -> Floats:
    """For each slot and each of the network's questions, the log odds of yes."""
    weights = stored_weights(network)

    def linear(name: str, values: Floats) -> Floats:
        flat = values.reshape(-1, values.shape[-1]).dot(weights[f"{name}.weight"])
        flat += weights[f"{name}.bias"]
        return np.asarray(flat.reshape(*values.shape[:-1], -1))

    def pooled(state: Floats, axis: int) -> Floats:
        mean = state.sum(axis, keepdims=True) / state.shape[axis]
        return np.concatenate([mean, state.max(axis, keepdims=True)], axis=-1)

    state, layer = np.maximum(linear("first", squashed(features)), 0), 0
    while f"near.{layer}.weight" in weights:
        change = linear(f"near.{layer}", _with_neighbours(state))
        change += linear(f"row.{layer}", pooled(state, 1))
        change += linear(f"column.{layer}", pooled(state, 0))
        state, layer = state + np.maximum(change, 0), layer + 1
    return linear("out", state)


def probability(log_odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def expected_errors(log_odds: Floats) -> float:
    """How many of these decisions are likely to be wrong."""
    return float(probability(-np.abs(log_odds)).sum())
