"""The grid's training data, and the match between the trained networks and their numpy twin."""

import numpy as np
import torch

from layoutcli.content.tables import network
from layoutcli.content.tables.grid import grid_of
from models.tables.examples import case_of, grid_examples
from models.tables.score import f1_of
from models.tables.train import Network, Plan, fit, generated_table


def test_numpy_gives_what_torch_gives_for_a_padded_grid(monkeypatch):
    model, features = Network(6, 2, Plan(8, 2, 1)), torch.rand(1, 5, 4, 6)
    weights = {name: value.numpy().T for name, value in model.state_dict().items()}
    monkeypatch.setattr(network, "stored_weights", lambda _: weights)
    mask = torch.zeros(1, 5, 4, 1)
    mask[:, :3, :2] = 1
    padded = model(torch.from_numpy(network.squashed(features.numpy())), mask)
    alone = network.logits("any", features[0, :3, :2].numpy())
    assert np.allclose(alone, padded[0, :3, :2].detach().numpy(), atol=1e-4)


def test_the_packaged_weights_read_generated_tables_that_they_did_not_learn_from():
    tables = [generated_table(-seed - 100_000) for seed in range(1, 41)]
    scores = [f1_of(grid_of(table.words, table.rules, table.box), table) for table in tables]
    assert np.mean(scores) > 0.85


def test_a_short_training_learns_most_row_breaks(monkeypatch):
    cases = filter(None, (case_of(generated_table(seed)) for seed in range(40)))
    examples = [each for case in cases for name, each in grid_examples(case) if name == "rows"]
    weights = fit("rows", examples, Plan(16, 1, 20))
    stored = {name.partition(".")[2]: value.astype(np.float32) for name, value in weights.items()}
    monkeypatch.setattr(network, "stored_weights", lambda _: stored)
    monkeypatch.setattr(network, "squashed", lambda features: features.astype(np.float32))
    found = np.concatenate([network.logits("rows", e.features).mean(1)[1:, 0] for e in examples])
    true = np.concatenate([e.answers[1:, 0, 0] for e in examples]) > 0
    assert min((found[true] > 0).mean(), (found[~true] < 0).mean()) > 0.8
