"""The judge's networks, and the file that holds their weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

import numpy as np

from layoutcli.arrays import Array, Floats

WEIGHTS = Path(__file__).parents[2] / "models" / "weights" / "judge.npz"

Evidence = dict[str, Array]  # by a feature's name, its value for each thing that is judged


@cache
def _names(prefix: str, names: tuple[str, ...]) -> list[str]:
    return [f"{prefix}: {name}" for name in names]


def columns(prefix: str, names: tuple[str, ...], table: Array) -> Evidence:
    """A feature for each column of the table."""
    return dict(zip(_names(prefix, names), table.T, strict=True))


def ratio(size: Floats, other: Floats | float) -> Floats:
    """Sizes of type differ by a few per cent, which this makes about one."""
    return np.asarray(10 * np.log(size / other))


def as_inputs(evidence: Evidence) -> Floats:
    """A row for each thing. Small differences count, and large ones hardly more than middling."""
    return np.asarray(np.arcsinh(2 * np.array(list(evidence.values()), np.float32).T))


@dataclass(frozen=True)
class Network:
    """Several perceptrons whose answers are averaged. Each array's first axis counts them."""

    features: Sequence[str]
    weights: Sequence[Floats]
    biases: Sequence[Floats]

    def logits(self, evidence: Evidence) -> Floats:
        if list(evidence) != self.features:
            changed = sorted(set(evidence) ^ set(self.features)) or "their order"
            raise ValueError(f"the judge must be trained again, as its features changed: {changed}")
        values = as_inputs(evidence)
        for layer, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            values = (np.maximum(values, 0) if layer else values) @ weight + bias
        return np.asarray(values.mean(axis=0))

    def chances(self, evidence: Evidence) -> Floats:
        logits = self.logits(evidence)
        return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)))


@dataclass(frozen=True)
class Judge:
    candidates: Network
    seams: Network
    labels: Network


def save(judge: Judge, path: Path) -> None:
    arrays: dict[str, Array] = {}
    for name, network in vars(judge).items():
        arrays[f"{name}.features"] = np.array(network.features, bytes)
        for layer, (weight, bias) in enumerate(zip(network.weights, network.biases, strict=True)):
            arrays[f"{name}.weight.{layer}"] = weight.astype(np.float16)
            arrays[f"{name}.bias.{layer}"] = bias
    np.savez(path, allow_pickle=False, **arrays)


def _network(stored: Mapping[str, Array], name: str) -> Network:
    def layers(part: str) -> list[Floats]:
        keys = sorted(key for key in stored if key.startswith(f"{name}.{part}."))
        return [stored[key].astype(np.float32) for key in keys]

    features = stored[f"{name}.features"].astype(str).tolist()
    return Network(features, layers("weight"), layers("bias"))


@cache
def load(path: Path = WEIGHTS) -> Judge:
    with np.load(path) as stored:
        return Judge(*(_network(stored, field.name) for field in fields(Judge)))
