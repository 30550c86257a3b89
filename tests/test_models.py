"""What is asked of onnxruntime, and how one model's answers are put on the common scale."""

import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import onnx
import pytest

from layoutcli import Detector
from layoutcli.models import cache, session
from layoutcli.models.card_file import card_text, read_card
from layoutcli.models.catalog import fetch, find_card
from layoutcli.models.detection import Detection, one_label_each
from layoutcli.quality.sample import SAMPLE
from tests.support.wrappers import WREN, parsed, write_card

BOX, ELSEWHERE = (0, 0, 100, 50), (0, 60, 100, 110)


@pytest.mark.parametrize(
    ("found", "kept"),
    [([("picture", 0.9, BOX), ("table", 0.6, BOX)], ["table"]),
     ([("text", 0.9, BOX), ("list_item", 0.6, (1, 0, 100, 50))], ["list_item"]),
     ([("picture", 0.9, BOX), ("table", 0.3, BOX)], ["picture", "table"]),
     ([("picture", 0.9, BOX), ("table", 0.9, ELSEWHERE)], ["picture", "table"]),
     ([("text", 0.9, BOX), ("table", 0.9, BOX)], ["text", "table"])],
)  # fmt: skip
def test_of_two_labels_on_one_box_the_preferred_stays(found, kept):
    assert [d.label for d in one_label_each([Detection(*row) for row in found])] == kept


def test_certainty_is_on_the_models_own_scale():
    shy = replace(WREN, thresholds={"default": 0.2}, sure=0.6)
    assert [shy.certainty("text", score) for score in (0.1, 0.4, 0.7)] == pytest.approx([0, 0.5, 1])
    assert find_card("heron").certainty("text", 0.86) < 1
    Path("m.toml").write_text(card_text(shy))
    assert read_card(Path("m.toml")).fingerprint() == shy.fingerprint()
    assert shy.fingerprint() != replace(shy, sure=None).fingerprint()


def test_a_page_number_belongs_to_the_margin_that_it_is_in():
    model = parsed("""(uint8[1,3,640,640] images, int64[1,2] orig_target_sizes) =>
        (int64[1,3] labels, float[1,3,4] boxes, float[1,3] scores) {
        labels = Constant<value=int64[1,3] {0, 0, 1}>()
        boxes = Constant<value=float[1,3,4] {9,9,30,30, 9,990,30,1010, 90,40,300,60}>()
        scores = Constant<value=float[1,3] {0.9, 0.8, 0.7}>() }""")
    onnx.save(model, "model.onnx")
    paddles = find_card("pp-doclayout-v3").label_map
    labels = ("number", "footer")
    card = write_card(labels=labels, label_map={own: paddles[own] for own in labels})
    (page,) = Detector(card, resize="bilinear", raw=True).detect(SAMPLE)
    by_score = sorted(page.regions, key=lambda region: -region.score)
    assert [r.label for r in by_score] == ["page_header", "page_footer", "page_footer"]


def test_cuda_is_asked_not_to_use_tf32(monkeypatch):
    asked = []
    monkeypatch.setattr(session, "devices", lambda: {"cuda": "CUDAExecutionProvider"})
    monkeypatch.setattr(session.onnxruntime, "preload_dlls", lambda: None, raising=False)
    monkeypatch.setattr(
        session.onnxruntime, "InferenceSession", lambda *given, **_: asked.extend(given[2])
    )
    with pytest.raises(session.ModelError):
        session.open_session(fetch("wren", WREN, print), "cuda", 1)
    assert asked[0] == ("CUDAExecutionProvider", {"use_tf32": "0"})


def test_the_cache_keeps_only_graphs_used_lately(monkeypatch):
    monkeypatch.setenv("LAYOUT_CACHE", "cache")
    (folder := Path("cache/graphs")).mkdir(parents=True)
    for days in (*range(1, 11), 40):
        (folder / f"{days}.onnx").touch()
        os.utime(folder / f"{days}.onnx", (time.time() - days * 86400,) * 2)
    cache.mark_used(folder / "10.onnx")
    session.open_session(fetch("wren", WREN, print), "cpu", 1)
    old = sorted(int(path.stem) for path in folder.iterdir() if len(path.stem) < 3)
    assert (old, len(os.listdir(folder))) == ([1, 2, 3, 4, 5, 6, 10], session.GRAPHS_KEPT)
    monkeypatch.setattr(cache, "UNUSED_SECONDS", 3600)
    cache.prune(folder, session.GRAPHS_KEPT)
    assert len(os.listdir(folder)) == 2


def test_onnxruntime_leaves_nothing_in_the_home_folder():
    os.mkdir("home")
    # A bare environment, since this process has already set the switch in its own.
    env = {name: os.environ[name] for name in ("PYTHONPATH", "LAYOUT_CACHE") if name in os.environ}
    program = "import layoutcli; layoutcli.Detector('wren', threads=1).model"
    subprocess.run(
        [sys.executable, "-c", program], env=env | {"HOME": os.path.abspath("home")}, check=True
    )
    assert os.listdir("home") == []


def test_paddles_cards_keep_what_paddlexs_pipelines_keep():
    assert find_card("pp-doclayout-v3").threshold("text") == 0.3
    plus = find_card("pp-doclayout-plus-l")
    assert [plus.threshold(name) for name in ("paragraph_title", "text", "table")] == [
        0.3,
        0.4,
        0.5,
    ]
