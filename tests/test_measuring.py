"""eval, sweep, bench and optimize."""

import json
from dataclasses import replace
from pathlib import Path

import onnx
import pytest

from layoutcli import Detector, Document, LayoutError, Page, Region, UsageError, find_inputs
from layoutcli.outputs.coco import coco
from layoutcli.quality import optimize
from layoutcli.quality.dataset import read_dataset
from layoutcli.quality.evaluate import Counts, evaluate
from layoutcli.quality.sample import SAMPLE
from tests.support import pdfs
from tests.support.command import REPORT, WREN, layout


def test_scores_worked_out_on_paper():
    notes = [(1, [0, 0, 20, 20]), (1, [0, 40, 20, 20]), (2, [100, 0, 80, 80])]
    Path("truth.json").write_text(json.dumps({
        "images": [{"id": 7, "file_name": "a.png", "width": 200, "height": 200}],
        "categories": [{"id": 1, "name": "Text"}, {"id": 2, "name": "figure"}],
        "annotations": [{"image_id": 7, "category_id": kind, "bbox": box} for kind, box in notes],
    }))  # fmt: skip
    found = [("text", 0.9, (0, 0, 10, 10), None), ("text", 0.8, (0, 0, 10, 9), None),
             ("picture", 0.7, (50, 0, 90, 40), None), ("text", None, (55, 5, 60, 9), 2)]  # fmt: skip
    regions = tuple(
        Region(id=i, label=label, score=score, box=box, order=i, parent=parent)
        for i, (label, score, box, parent) in enumerate(found)
    )
    result = evaluate(read_dataset(Path()), lambda _: Page(1, 100, 100, regions=regions))
    assert result.labels == {"picture": Counts(1, 1, 1), "text": Counts(1, 2, 2)}
    assert (result.overall.f1, result.ap50) == pytest.approx((2 / 3, (1 + 51 / 101) / 2))


def one_picture():
    Path("truth.json").write_text(json.dumps({
        "images": [{"id": "a", "file_name": "a.png", "width": "100", "height": 100}],
        "categories": [{"id": 1, "name": "picture"}], "info": [],
        "annotations": [{"image_id": "a", "category_id": 1, "bbox": [0, 0, 80, 80], "iscrowd": "0"}],
    }), encoding="utf-16")  # fmt: skip
    return read_dataset(Path())


def test_a_raw_box_inside_a_picture_is_not_scored_and_a_repeat_is():
    found = [("picture", (0, 0, 80, 80)), ("text", (5, 5, 30, 15)), ("table", (0, 0, 80, 79))]
    regions = tuple(
        Region(id=i, label=label, score=0.9, box=box, order=i)
        for i, (label, box) in enumerate(found)
    )
    result = evaluate(one_picture(), lambda _: Page(1, 100, 100, regions=regions), False, raw=True)
    assert result.labels == {"picture": Counts(1, 1, 1), "table": Counts(0, 1, 0)}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("80, 80]", "80]", r"annotations\[0\].bbox"), ("80, 80]", "NaN, 80]", "bbox cannot be"),
     ('"100"', "0", r"images\[0\].width"), ("file_name", "name", r"images\[0\].file_name is missing"),
     ("[]", "[" * 100_000, "recursion")],
    ids=range(5),
)  # fmt: skip
def test_mistakes_in_a_coco_file_are_named(old, new, cause):
    one_picture()
    Path("truth.json").write_text(Path("truth.json").read_text("utf-16").replace(old, new))
    with pytest.raises(UsageError, match=rf"truth\.json: .*{cause}"):
        read_dataset(Path())


def test_coco_sizes_are_whole_and_boxes_stay_in_the_pages_unit():
    page = Page(
        1,
        595.28,
        841.89,
        regions=(Region(id=0, label="text", score=0.9, box=(500, 800, 595.28, 841.89), order=0),),
    )
    data = coco([Document("a4.pdf", pages=(page,))])
    assert json.dumps([data["images"][0][side] for side in ("width", "height")]) == "[596, 842]"
    assert data["annotations"][0]["bbox"] == [500, 800, 95.28, 41.89]
    Path("truth.json").write_text(json.dumps(data))
    assert evaluate(read_dataset(Path()), lambda _: page).map == pytest.approx(1)


def test_eval_of_our_own_coco_file():
    layout("detect", REPORT, *WREN, "--format", "coco", "--output", "set.json")
    result = json.loads(
        layout("eval", "set.json", *WREN, "--format", "json", "--min-f1", "1").stdout
    )
    assert (result["pages"], result["f1"], result["ap50"]) == (2, 1, 1)
    nothing_found = ("--threshold", "1", "--raw")
    failed = layout("eval", "set.json", *WREN, *nothing_found, "--min-f1", "0.1", code=1)
    assert "precision" in failed.stdout
    Path("set.json").write_text("{}")
    assert "categories is missing" in layout("eval", "set.json", *WREN, code=2).stderr


def test_sweep_finds_drift_only_where_pixels_are_resampled():
    def variants(path):
        return json.loads(
            layout("sweep", path, "--model", "wren", "--raw", "--format", "json").stdout
        )["variants"]

    resampled = variants(SAMPLE)
    assert [v["variant"].split()[-1] for v in resampled] == [
        "--antialias",
        "nearest",
        "bicubic",
        "--antialias",
        "--direct",
    ]
    assert all(v["max_box_drift"] > 0 and v["max_score_drift"] > 0 for v in resampled)
    square = variants(pdfs.save("square.pdf", pdfs.drawn(pdfs.article, size=(640, 640))))
    assert {(v["agreement"], v["max_box_drift"], v["max_score_drift"]) for v in square} == {
        (1, 0, 0)
    }


def test_bench_reports_every_stage():
    result = json.loads(
        layout("bench", "--model", "wren", "--repeat", "3", "--format", "json").stdout
    )
    stages = "open render text resize tensor inference refine write".split()
    assert [stage for stage in result["stage_ms"] if stage in stages] == stages
    assert result["pages"] == 3
    assert (
        min(
            *map(result["stage_ms"].get, stages),
            result["pages_per_second"],
            result["peak_memory_mb"],
        )
        > 0
    )
    methods = json.loads(layout("bench", "--tensor", "--format", "json").stdout)["methods"]
    assert [method["agrees"] for method in methods] == [True] * 7


def test_optimize_writes_a_model_that_runs():
    pdfs.save("a.pdf", pdfs.articles(6))
    assert (
        "held-out"
        in layout("models", "optimize", "wren", "--calibrate", "a.pdf", REPORT, SAMPLE).stdout
    )
    layout("models", "verify", "wren-int8.toml")
    graph = onnx.load("wren-int8.onnx").graph
    restored = {node.output[0] for node in graph.node if node.op_type == "DequantizeLinear"}
    assert "BatchNormalization" not in {node.op_type for node in graph.node}
    assert not any(
        node.input[1] in restored for node in graph.node if node.op_type in ("MatMul", "Gemm")
    )
    weights = [
        onnx.numpy_helper.to_array(w)
        for w in graph.initializer
        if w.data_type == onnx.TensorProto.INT8
    ]
    assert 60 < max(abs(array.astype(int)).max() for array in weights) <= 64


def test_optimize_refuses_a_model_that_disagrees():
    detector = Detector("wren", resize="bilinear")
    (page,) = optimize.sample_pages(
        find_inputs([SAMPLE]).files, detector.model, detector.options, print
    )
    faint = replace(page, image=page.image // 64 + 252)  # ranges measured on this clip real ink
    with pytest.raises(LayoutError, match=r"under 0\.97"):
        optimize.optimize(detector.model, [faint, page], Path("small.toml"))
    assert list(Path().iterdir()) == []
