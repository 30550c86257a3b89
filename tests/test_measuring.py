"""check, eval, sweep, bench and optimize."""

import json
from dataclasses import replace
from pathlib import Path

import onnx
import pytest

from layoutcli import Detector, LayoutError, Page, Region, find_inputs
from layoutcli.quality import optimize
from layoutcli.quality.check import differences
from layoutcli.quality.dataset import read_dataset
from layoutcli.quality.evaluate import Counts, evaluate
from layoutcli.quality.sample import SAMPLE
from tests.support import pdfs
from tests.support.command import REPORT, WREN, layout


def shifted(canvas):
    canvas.translate(0, -12)
    pdfs.article(canvas)


def test_check_guards_a_layout():
    pdfs.save("a.pdf", pdfs.drawn(pdfs.article))
    check = ("check", "a.pdf", "--against", "a.json")
    Path("a.json").touch()
    layout(*check, "--update", "--model", "wren", "--direct")
    Path("a.json").write_text(
        Path("a.json").read_text().replace('"version": "', '"version": "old ')
    )
    pdfs.save("a.pdf", pdfs.drawn(pdfs.article) + b"\n% another hash")
    assert layout(*check).stdout == ""
    pdfs.save("a.pdf", pdfs.drawn(shifted, pdfs.article))
    report = layout(*check, code=1).stdout
    assert "a.pdf: page 1: moved: text" in report
    assert "a.pdf: page 2: the page appeared" in report
    layout(*check, "--update")
    layout(*check, "--pages", "2")
    good = Path("a.json").read_text()
    pdfs.save("a.pdf", b"")
    layout(*check, "--update", code=1)
    assert Path("a.json").read_text() == good
    Path("a.json").write_text(good.replace('"wren"', '"heron"'))
    layout(*check, code=3)


@pytest.mark.parametrize(
    ("change", "expected"),
    [(lambda r: r[1:], ["vanished"]), (lambda r: (*r, replace(r[0], box=(0, 0, 9, 9))), ["appeared"]),
     (lambda r: (replace(r[0], label="code"), *r[1:]), ["relabelled"]),
     (lambda r: (replace(r[0], order=99), *r[1:]), ["reordered"]),
     (lambda r: (replace(r[0], box=tuple(edge + 1.5 for edge in r[0].box), score=0.1), *r[1:]), [])],
)  # fmt: skip
def test_kinds_of_difference(detector, change, expected):
    old = detector.detect_document(SAMPLE)
    new = replace(old, pages=(replace(old.pages[0], regions=change(old.pages[0].regions)),))
    assert [line.split(": ")[2] for line in differences([old], [new])] == expected


def test_another_model_and_moved_folders(detector):
    one = detector.detect_document(SAMPLE)
    (line,) = differences(
        [one], [replace(one, settings=replace(one.settings, model="heron", model_sha256="f" * 64))]
    )
    assert line.startswith("different model: model was wren")
    saved = [replace(one, source="old/a/x.pdf"), replace(one, source="old/b/x.pdf", pages=())]
    assert differences(saved, [replace(one, source="new/a/x.pdf")]) == [
        "old/b/x.pdf: the document vanished"
    ]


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
        Region(i, label, score, box, i, parent)
        for i, (label, score, box, parent) in enumerate(found)
    )
    result = evaluate(read_dataset(Path()), lambda _: Page(1, 100, 100, regions=regions))
    assert result.labels == {"picture": Counts(1, 1, 1), "text": Counts(1, 2, 2)}
    assert (result.overall.f1, result.ap50) == pytest.approx((2 / 3, (1 + 51 / 101) / 2))


def test_eval_of_our_own_coco_file():
    layout("detect", REPORT, *WREN, "--format", "coco", "--output", "set.json")
    result = json.loads(
        layout("eval", "set.json", *WREN, "--format", "json", "--min-f1", "1").stdout
    )
    assert (result["pages"], result["f1"], result["ap50"]) == (2, 1, 1)
    assert (
        "precision"
        in layout("eval", "set.json", *WREN, "--threshold", "1", "--min-f1", "0.9", code=1).stdout
    )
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
    assert (
        list(result["stage_ms"]) == "open render text resize tensor inference refine write".split()
    )
    assert result["pages"] == 3
    assert (
        min(*result["stage_ms"].values(), result["pages_per_second"], result["peak_memory_mb"]) > 0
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
