"""The judge's training, from a COCO file to weights that the product reads."""

import sys

import numpy as np
import pytest

from layoutcli.regions.judge import network
from layoutcli.regions.judge.questions import judged
from models.judge import train
from models.judge.answers import SOURCES
from models.judge.cases import cases_of
from models.pagegen.held_out import write_set


def test_training_gives_a_judge_that_knows_its_pages(tmp_path, monkeypatch):
    write_set(tmp_path, 3)
    truth, weights = tmp_path / "truth.json", tmp_path / "judge.npz"
    arguments = f"--pages generated {truth} wren --cache {tmp_path} --output {weights} --steps 150"
    monkeypatch.setattr(sys, "argv", ["train", *arguments.split()])
    monkeypatch.setattr("gc.disable", lambda: None)
    train.main()
    judge, case = network.load(weights), cases_of(truth, "wren", tmp_path)[0]
    lesson = next(train.lessons_of([case], SOURCES["generated"]))
    found = [block.label for block in judged(lesson.scene, judge) if block.words]
    assert set(found) <= {label for label, _ in case.truth} | {"text"}
    assert len(set(found)) > 1


def test_weights_refuse_other_features():
    labels = network.load().labels
    evidence = {name: np.zeros(1) for name in labels.features}
    assert labels.chances(evidence).sum() == pytest.approx(1)
    with pytest.raises(ValueError, match=r"trained again.*a new one"):
        labels.chances(evidence | {"a new one": np.zeros(1)})
