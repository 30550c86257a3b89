import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import pytest

from layoutcli import LABELS, Detector, ModelError
from layoutcli.models import checksums
from layoutcli.models.built_in import built_in_names
from layoutcli.models.card_file import card_text, read_card
from layoutcli.models.catalog import fetch, find_card, unquantised
from layoutcli.models.heads import Paddle, UltralyticsRtDetr
from layoutcli.quality.matching import drift, match_regions
from layoutcli.quality.sample import SAMPLE
from layoutcli.quality.verify import verify
from tests.support.command import layout
from tests.support.wrappers import (
    IMAGENET,
    UNIT,
    WREN,
    parsed,
    preprocessing,
    wrapped,
    write_card,
    write_model,
)


def regions(model, **options):
    return next(
        Detector(model, **{"resize": "bilinear", "raw": True, "threads": 1} | options).detect(
            SAMPLE
        )
    ).regions


@pytest.fixture(scope="module")
def own():
    return regions("wren")


def assert_same(found, own, within=0.02):
    matching = match_regions(own, found)
    assert len(matching.same) == len(own) == len(found) > 8
    assert max(map(drift, matching.same)) <= within


@pytest.mark.parametrize(
    ("contract", "pre"),
    [("rtdetr", UNIT), ("rtdetr", IMAGENET), ("rtdetr", IMAGENET | {"channels": "bgr"}),
     ("height-first", UNIT | {"height_first": True}), ("transformers", UNIT), ("yolo", UNIT),
     ("yolo-end-to-end", UNIT), ("ultralytics-rtdetr", UNIT), ("paddle", UNIT | {"height_first": True})],
)  # fmt: skip
def test_each_contract_gives_wrens_regions(own, contract, pre):
    assert_same(regions(write_model(contract, preprocessing(**pre))), own)


@pytest.mark.parametrize("contract", ["yolo", "yolo-end-to-end", "rtdetr"])
@pytest.mark.parametrize("options", [{}, {"direct": True, "resize": "off"}])
def test_letterboxing_gives_wrens_regions(own, contract, options):
    # Wren sees a narrower page here, so its boxes are near and not equal.
    found = regions(
        write_model(contract, preprocessing(**UNIT, letterbox=True, pad=255)), **options
    )
    matching = match_regions(own, found, 0.6)
    assert len(matching.same + matching.relabelled) >= len(own) - 1
    assert np.median([drift(pair) for pair in matching.same]) < 4


def test_paddles_order_is_used_and_its_masks_are_not_fetched():
    detector = Detector(
        write_model("paddle", preprocessing(**UNIT, height_first=True)), resize="bilinear"
    )
    tops = [
        r.box[1]
        for r in next(detector.detect(SAMPLE)).regions
        if r.label == "text" and r.parent is None
    ]
    assert len(tops) > 2
    assert tops == sorted(tops, reverse=True)
    assert Paddle().outputs(detector.model.graph) == ["fetch_name_0", "fetch_name_1"]


def test_paddles_batches_and_eighth_column():
    rows = np.array(
        [
            [0, 1, 0, 0, 1, 1, 5, 0],
            [0, 1, 0, 0, 1, 1, 5, 9],
            [0, 1, 0, 0, 1, 1, 2, 0],
            [1, 1, 0, 0, 4, 4, 0, 0],
        ]
    )
    pages = zip(Paddle().by_page([rows, np.array([3, 1])]), [(1, 1), (4, 8)], strict=True)
    first, second = (Paddle().decode(page, size, WREN, 0) for page, size in pages)
    assert (first.ranks.tolist(), second.boxes.tolist()) == ([2, 1, 0], [[0, 0, 1, 0.5]])


@pytest.mark.parametrize(
    ("contract", "true", "claimed", "named"),
    [("rtdetr", UNIT, UNIT, None),
     ("rtdetr", IMAGENET, UNIT, "mean = [0.485, 0.456, 0.406]"),
     ("transformers", UNIT, {"scale": 1}, 'scale = "1/255", mean = [0.0, 0.0, 0.0]'),
     ("height-first", UNIT | {"height_first": True}, UNIT, 'size_order = "height-first"'),
     ("paddle", UNIT | {"height_first": True}, UNIT, 'size_order = "height-first"')],
)  # fmt: skip
def test_verify_names_a_planted_mistake(contract, true, claimed, named):
    verdict = verify(
        Detector(write_model(contract, preprocessing(**true), preprocessing(**claimed))).model
    )
    assert verdict.ok == (named is None)
    assert named is None or [named in line for line in verdict.better.changes] == [True]


def test_verify_names_the_channel_order_of_a_model_that_minds():
    # Wren is blind to swapped colours. This graph sees nothing unless red exceeds blue on the page.
    model = wrapped("rtdetr", preprocessing(**UNIT, channels="bgr"))
    next(node for node in model.graph.node if node.output == ["scores"]).output[0] = "any_colour"
    gate = parsed("""() => () <int64[1] red = {0}, int64[1] blue = {2}> {
        reds = Gather<axis=1>(rgb, red)
        blues = Gather<axis=1>(rgb, blue)
        excess = Sub(reds, blues)
        warmth = ReduceMean<keepdims=0>(excess)
        sign = Sign(warmth)
        scores = Mul(any_colour, sign) }""").graph
    model.graph.node.extend(gate.node)
    model.graph.initializer.extend(gate.initializer)
    onnx.save(model, "model.onnx")
    assert (
        'channels = "bgr"'
        in layout("models", "verify", write_card(input=preprocessing(**UNIT)), code=1).stdout
    )


@pytest.mark.parametrize("normalise", [False, True])
def test_a_hugging_face_folder_obeys_its_switches(own, normalise):
    os.makedirs("hf/onnx")
    onnx.save(
        wrapped("transformers", preprocessing(**IMAGENET if normalise else UNIT), "N,3,H,W"),
        "hf/onnx/model.onnx",
    )
    names = {str(index): label.replace("_", "-").capitalize() for index, label in enumerate(LABELS)}
    config = {"do_rescale": True, "do_normalize": normalise, "image_mean": IMAGENET["mean"],
              "image_std": IMAGENET["std"], "size": {"height": 640, "width": 640}}  # fmt: skip
    Path("hf/config.json").write_text(json.dumps({"id2label": names}))
    Path("hf/preprocessor_config.json").write_text(json.dumps(config))
    found = regions("hf", threshold=WREN.threshold("text"))
    assert_same(found, own)
    assert (found[0].label, found[0].model_label) == ("section_header", "Section-header")
    del config["do_normalize"]
    Path("hf/preprocessor_config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="does not state mean, std"):
        Detector("hf")


def test_a_bare_file_is_never_guessed_at(own):
    onnx.save(wrapped("rtdetr", preprocessing(**UNIT)), "bare.onnx")
    assert (
        "scale, mean, std"
        in layout("detect", SAMPLE, "--model", "bare.onnx", "--direct", code=3).stderr
    )
    assert "orig_target_sizes int64 [N, 2]" in layout("models", "inspect", "bare.onnx").stdout
    draft = layout("models", "inspect", "bare.onnx", "--card").stdout
    answers = {
        "labels": LABELS,
        "fit": "stretch",
        "channels": "rgb",
        "scale": "1/255",
        "mean": [0] * 3,
        "std": [1] * 3,
    }
    for key, value in answers.items():
        Path("bare.toml").write_text(draft)
        with pytest.raises(ModelError, match="fill it in"):
            find_card("bare.toml")
        draft = draft.replace(f'{key} = "?"', f"{key} = {json.dumps(value)}")
    Path("bare.toml").write_text(draft)
    assert_same(regions("bare.toml", threshold=WREN.threshold("text")), own)


def test_a_bare_file_that_proves_enough_runs(own):
    assert regions(shutil.copy(WREN.origin.file, "copy.onnx")) == own
    model = wrapped("yolo", preprocessing(**UNIT))
    onnx.helper.set_model_props(model, {"names": repr(dict(enumerate(LABELS))), "stride": "32"})
    onnx.save(model, "yolo.onnx")
    assert (
        find_card("yolo.onnx").input.formula()
        == "float32 = RGB pixel / 255, letterboxed with 114 to 640 x 640"
    )


def test_an_ultralytics_rtdetr_is_not_taken_for_yolo(own):
    model = wrapped("ultralytics-top-k", preprocessing(**UNIT))
    facts = {"names": repr(dict(enumerate(LABELS))), "stride": "32", "head": "RTDETRDecoder"}
    onnx.helper.set_model_props(model, facts)
    onnx.save(model, "model.onnx")
    assert_same(regions("model.onnx", threshold=0.5), [r for r in own if r.score >= 0.5])
    with pytest.raises(ModelError, match="but the graph is ultralytics-rtdetr"):
        regions(write_card(head="yolo-end-to-end", input=preprocessing(**UNIT)))


def test_six_columns_may_be_the_scores_of_two_classes():
    rows = np.array([[[0.5, 0.5, 0.2, 0.4, 0.1, 0.8]]])
    page = UltralyticsRtDetr().decode(rows, np.ones(2), WREN, 0)
    assert [*page.classes, *page.scores, *page.boxes[0]] == pytest.approx(
        [1, 0.8, 0.4, 0.3, 0.6, 0.7]
    )


@pytest.mark.parametrize("one_file", [True, False])
def test_external_data(own, one_file):
    os.mkdir("big")
    onnx.save(
        onnx.load(WREN.origin.file),
        "big/m.onnx",
        save_as_external_data=True,
        all_tensors_to_one_file=one_file,
    )
    assert_same(regions("big/m.onnx", threshold=WREN.threshold("text")), own)
    data = next(path for path in Path("big").iterdir() if path.name != "m.onnx")
    before = checksums.weights_hash(Path("big/m.onnx"))
    data.write_bytes(data.read_bytes()[::-1])
    assert checksums.weights_hash(Path("big/m.onnx")) != before
    data.unlink()
    assert (
        f"{data.name} is missing"
        in layout("detect", SAMPLE, "--model", "big/m.onnx", "--direct", code=3).stderr
    )


def test_weights_as_bytes_never_reach_the_disk(own, monkeypatch):
    monkeypatch.setenv("LAYOUT_CACHE", "cache")
    assert regions(write_card(file="encrypted.bin"), weights=WREN.origin.file.read_bytes()) == own
    assert not Path("cache").exists()


def test_the_graph_is_optimised_once_and_a_bad_cache_is_harmless(own, monkeypatch):
    monkeypatch.setenv("LAYOUT_CACHE", "cache")
    assert regions("wren") == own
    (cached,) = Path("cache/graphs").iterdir()
    written = cached.stat().st_ino, cached.stat().st_mtime_ns
    assert regions("wren") == own
    assert (cached.stat().st_ino, cached.stat().st_mtime_ns) == written
    cached.write_bytes(b"damaged")
    assert regions("wren") == own
    monkeypatch.setenv("LAYOUT_CACHE", str(cached / "not-a-folder"))
    assert regions("wren") == own


def test_a_large_file_is_hashed_once_until_it_changes(monkeypatch):
    reads, real = [], checksums.sha256_of
    monkeypatch.setattr(checksums, "WORTH_REMEMBERING", 0)
    monkeypatch.setattr(checksums, "sha256_of", lambda path: reads.append(path) or real(path))
    path = Path(shutil.copy(WREN.origin.file, "m.onnx"))
    assert [checksums.weights_hash(path) for _ in range(2)] == [WREN.origin.sha256] * 2
    assert len(reads) == 1
    onnx.save(parsed("(float[1] x) => (float[1] y) { y = Relu(x) }"), path)
    assert checksums.weights_hash(path) != WREN.origin.sha256


def test_unusable_files_and_devices_exit_3():
    Path("cut.onnx").write_bytes(WREN.origin.file.read_bytes()[:100_000])
    onnx.save(
        parsed("(float[1,3,8,8] x) => (float[1,192] logits) { logits = Flatten(x) }"),
        "classifier.onnx",
    )
    write_card(file=WREN.origin.file, input=preprocessing(**UNIT))
    for flags, cause in {"cut.onnx": "truncated", "classifier.onnx": "not a layout detector",
                         "sparrow": "no such model",
                         "model.toml": "dtype = float32", "wren --device abacus": "not available"}.items():  # fmt: skip
        done = layout("detect", SAMPLE, "--direct", "--model", *flags.split(), code=3)
        assert (done.stdout, [cause in line for line in done.stderr.splitlines()]) == ("", [True])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"head": "yolo"}, "head = yolo"), ({"input": replace(WREN.input, size=(800, 800))}, "800 x 800"),
     ({"labels": LABELS[:3]}, "lists 3 labels")],
)  # fmt: skip
def test_a_card_that_contradicts_its_graph(changes, cause):
    with pytest.raises(ModelError, match=cause):
        regions(write_card(file=WREN.origin.file, **changes))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('channels = "rgb"', "", "input.channels is missing"), ("size_order", "size_oder", "unknown key input.size_oder"),
     ("width = 640", 'width = "640"', "input.width"), ('"caption"', '"legend"', "label_map"),
     ("scale = 1.0", "scale = 0.5", "raw bytes"), ("[input]", "[input", "line"),
     ("default =", "defualt =", "unknown key thresholds.defualt"), ("default = ", "default = 1", "thresholds"),
     ("[input]", "x = " + "[" * 9999, "nested too deeply"), ("[input]", "[" + "a." * 9999 + "a]", "limit of 5000"),
     ("[input]", "#" * 2**20, "limit of 1 MiB")],
    ids=lambda value: value[:20],
)  # fmt: skip
def test_mistakes_in_a_card_are_named(old, new, cause):
    Path("m.toml").write_text(card_text(WREN).replace(old, new))
    with pytest.raises(ModelError, match=rf"m\.toml: .*{cause}"):
        read_card(Path("m.toml"))


@pytest.mark.parametrize("name", built_in_names())
def test_built_in_cards_survive_printing(name):
    Path("m.toml").write_text(card_text(find_card(name)), encoding="utf-8-sig", newline="\r\n")
    assert replace(read_card(Path("m.toml")), built_in=True) == find_card(name)


def test_heron_takes_raw_bytes_and_wren_keeps_its_contract(detector):
    assert find_card("heron").input == WREN.input == preprocessing(dtype="uint8")
    assert find_card("heron").labels == WREN.labels == LABELS
    assert str(detector.model.graph) == (
        "it takes images uint8 [batch, 3, 640, 640]; orig_target_sizes int64 [batch, 2] and gives "
        "labels int64 [batch, 300]; boxes float32 [batch, 300, 4]; scores float32 [batch, 300]"
    )
    assert WREN.origin.file.stat().st_size < 15 * 10**6


def test_the_tensor_command(detector):
    layout("tensor", SAMPLE, "--resize", "bilinear", "--output", "x.npy")
    plain = np.load("x.npy")
    assert plain.dtype == np.uint8
    assert np.array_equal(plain, detector.tensor(SAMPLE))
    flags = "--scale 1/255 --mean 0.1,0.2,0.3 --channels bgr --layout hwc -o y.npy".split()
    layout("tensor", SAMPLE, "--resize", "bilinear", *flags)
    assert np.allclose(
        np.load("y.npy"), plain.transpose(0, 2, 3, 1)[..., ::-1] / 255 - [0.1, 0.2, 0.3], atol=1e-6
    )
    layout(
        "tensor", SAMPLE, "--direct", "--preset", "imagenet-rgb", "--channels", "bgr", "-o", "z.npy"
    )
    assert np.load("z.npy")[0, :, 0, 0] == pytest.approx([2.64, 2.43, 2.25], abs=0.01)
    assert "positive" in layout("tensor", SAMPLE, "--direct", "--std", "0,1,1", code=2).stderr


def test_wrens_two_cards_differ_only_in_their_weights():
    in_float = find_card("wren-float")
    assert in_float.fingerprint() == WREN.fingerprint()
    assert in_float.trained_flags == WREN.trained_flags
    assert in_float.origin.sha256 != WREN.origin.sha256


def test_a_card_over_a_copy_of_wren_is_optimised_from_the_float_weights():
    path = write_card(file=shutil.copy(WREN.origin.file, "copy.onnx"), thresholds={"default": 0.7})
    weights = unquantised(fetch(path, find_card(path), print))
    assert weights.sha256 == find_card("wren-float").origin.sha256
    assert (weights.name, weights.card.threshold("text")) == (path, 0.7)
    assert unquantised(weights) is weights
