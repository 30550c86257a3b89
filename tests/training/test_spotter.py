"""The spotter's lessons, and that what is trained can be run."""

import numpy as np
import onnxruntime
import pytest

from layoutcli.ocr.spotter import FOREIGN, HEIGHT, KNOWN, NO_WRITING, STEP
from models.pagegen.dice import Dice
from models.spotter.phrases import UNTAUGHT, kind_of
from models.spotter.strips import in_steps, worn
from models.spotter.train import export, train
from models.spotter.typesetting import TaughtLine


@pytest.mark.parametrize(
    ("word", "kind"),
    [("Zürich", KNOWN), ("1,204.50", KNOWN), ("東京", KNOWN), ("μm", KNOWN), ("αβ+γ", KNOWN),
     ("договор,", FOREIGN), ("λόγος", FOREIGN), ("שלום", FOREIGN), ("수", FOREIGN),
     ("сахар", UNTAUGHT), ("и", UNTAUGHT), (". . . .", NO_WRITING)],
)  # fmt: skip
def test_a_word_is_taught_only_where_its_script_shows(word, kind):
    assert kind_of(word) == kind


def two_words():
    """Upright strokes, which are known, and then a comb, which is foreign."""
    pixels = np.full((72, 400), 255, np.uint8)
    pixels[24:50, 10:390] = np.where(np.arange(380) % 14 < 4, 0, 255)
    pixels[24:50, 200:390][np.arange(26) % 12 < 4] = 0
    return TaughtLine(pixels, np.repeat(np.int8([KNOWN, FOREIGN]), 200))


def test_the_exported_network_gives_what_it_was_taught_at_any_width(tmp_path):
    dice = Dice(0)
    lines = [in_steps(worn(dice, two_words())) for _ in range(40)]
    assert all(line.pixels.shape == (HEIGHT, STEP * len(line.kinds)) for line in lines)
    export(train(lines, steps=60), tmp_path / "spotter.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "spotter.onnx")
    right = [
        session.run(None, {"strips": line.pixels[None]})[0][0].argmax(axis=0) == line.kinds
        for line in lines
    ]
    assert np.concatenate(right).mean() > 0.8
