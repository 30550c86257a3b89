"""The reviser's training, from a COCO file to weights that the product reads."""

import sys

import numpy as np

from layoutcli import Detector
from layoutcli.regions import reviser
from models.labelled import read_coco
from models.pagegen.held_out import write_set
from models.reviser import train
from models.reviser.examples import break_examples, cases_of


def test_training_gives_weights_that_know_their_examples(tmp_path, monkeypatch):
    write_set(tmp_path, 3)
    monkeypatch.setattr(reviser, "WEIGHTS", tmp_path / "reviser.npz")
    monkeypatch.setattr(train, "STEPS", 150)
    monkeypatch.setattr(sys, "argv", ["train", str(tmp_path / "truth.json"), "--model", "wren"])
    detector, page = Detector("wren", resize="bilinear"), read_coco(tmp_path / "truth.json")[0]
    evidence, answers = zip(*break_examples(next(cases_of(page, [detector]))), strict=True)
    try:
        train.main()
        found = reviser.probabilities("breaks", evidence).argmax(axis=1)
    finally:
        reviser.stored_weights.cache_clear()
    assert (tmp_path / "reviser.npz").exists()
    assert set(answers) == {0, 1}
    assert np.mean(found == answers) > 0.95
