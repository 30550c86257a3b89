"""Needs the `train` extra. Any typefaces will do: Typst falls back to its own."""

import json
import subprocess
import sys

import numpy as np
import onnxruntime
import pypdfium2 as pdfium
import pytest
import torch
import typst
from PIL import Image

from layoutcli import Detector
from layoutcli.labels import LABELS
from layoutcli.models.catalog import find_card
from layoutcli.pages.render import render
from layoutcli.quality.verify import verify
from models.labelled import LabelledPage, generated_pages, read_coco, write_coco
from models.pagegen.corpus import write_documents
from models.pagegen.dice import Dice
from models.pagegen.documents import KINDS, LINE_NUMBERS, PRELUDE, document
from models.pagegen.markup import hanging, region
from models.pagegen.truth import true_regions
from models.wren.export import (
    HeronContract,
    calibration_feeds,
    copy_of_cards,
    export,
    load_exported,
    mean_of,
    publish,
)
from models.wren.learner import Learner
from models.wren.losses import ABSENT, UNKNOWN, Truth, decoder_loss, match
from models.wren.network import Guess, Wren
from models.wren.pool import Pool
from models.wren.proposals import _scan
from models.wren.samples import draw_sample, spliced
from models.wren.sources import CHUNK, as_chunk
from models.wren.wear import banded
from tests.support.command import ROOT


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    write_documents(folder, range(14))
    assert len(list(folder.glob("*.json"))) == 14
    return sorted(folder.glob("*.json"))


def sample(seed, corpus):
    return draw_sample(Dice(seed), generated_pages(corpus[seed])[0])


def test_documents_are_seeded():
    assert document(5) == document(5) != document(6)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_document_typesets(kind, tmp_path, monkeypatch):
    monkeypatch.setattr("models.pagegen.documents.KINDS", {kind: 1})
    write_documents(tmp_path, range(2))
    first_pages = [generated_pages(tmp_path / f"{seed}.json")[0] for seed in range(2)]
    assert all(page.regions for page in first_pages) == (kind != "blank")


def test_boxes_hug_the_ink(corpus):
    slack = []
    for path in corpus:
        for index, page in enumerate(json.loads(path.read_text())):
            size = tuple(round(2 * side) for side in page["size"])
            pixels = render(pdfium.PdfDocument(path.with_suffix(".pdf"))[index], size).astype(int)
            for label, box in page["regions"]:
                x0, y0, x1, y1 = (round(2 * edge) for edge in box)
                patch = pixels[y0:y1, x0:x1]
                ys, xs = np.nonzero(np.abs(patch - patch[0, 0]).max(axis=2) > 20)
                if label != "picture":
                    slack.append(
                        max(xs.min(), ys.min(), x1 - x0 - xs.max(), y1 - y0 - ys.max()) / 2
                    )
    assert len(slack) > 200
    assert np.percentile(slack, 97) < 3


def test_the_rest_of_a_list_item_is_text():
    item = region("list_item", hanging("1\\.", "#lorem(80)", 2))
    source = f"{PRELUDE}#set page(width: 200pt, height: 200pt)\n{item}"
    begun = set()
    pages = pdfium.PdfDocument(typst.compile(source.encode()))
    first, *rest = [label for page in pages for label, _ in true_regions(page, begun)]
    assert (first, set(rest)) == ("list_item", {"text"})


def test_every_character_lies_in_a_region(corpus):
    overhang = 3  # pt: Typst hangs a line's last stop in the margin
    checked = 0
    for path in corpus:
        if LINE_NUMBERS in document(int(path.stem)):  # they are meant to be no region
            continue
        pdf = pdfium.PdfDocument(path.with_suffix(".pdf"))
        for index, page in enumerate(json.loads(path.read_text())):
            text = pdf[index].get_textpage()
            inked = [k for k in range(text.count_chars()) if text.get_text_range(k, 1).strip()]
            left, bottom, right, top = np.reshape([text.get_charbox(k) for k in inked], (-1, 4)).T
            centres = np.stack([(left + right) / 2, page["size"][1] - (bottom + top) / 2], axis=1)
            corners = np.reshape([box for _, box in page["regions"]], (-1, 2, 1, 2))
            inside = (corners[:, 0] - overhang <= centres) & (centres <= corners[:, 1] + overhang)
            assert inside.all(axis=2).any(axis=0).all(), f"{path.name}, page {index + 1}"
            checked += len(inked)
    assert checked > 20_000


def test_the_scan_solves_its_recurrence():
    torch.manual_seed(0)
    stop, offset, distance, expected = torch.rand(80) ** 8, torch.rand(80), 0, []
    for p, x in zip(stop.flip(0), offset.flip(0), strict=True):
        distance = p * x + (1 - p) * (1 + distance)
        expected.insert(0, distance)
    assert torch.allclose(_scan(stop, offset), torch.stack(expected), atol=1e-4)


def test_boxes_follow_the_page_through_every_change(tmp_path):
    image = np.full((1025, 1025, 3), 255, np.uint8)
    image[100:250, 200:700] = image[700:900, 300:500] = 0
    Image.fromarray(image).save(tmp_path / "page.png")
    regions = (("picture", (200, 100, 700, 250)), ("unknown", (300, 700, 500, 900)))
    write_coco(
        tmp_path / "set.json", [LabelledPage(tmp_path / "page.png", 1, (1025, 1025), regions)]
    )
    [page] = read_coco(tmp_path / "set.json")
    dice, pool = Dice(0), Pool(CHUNK, "cpu")
    pairs = [spliced(dice, draw_sample(dice, page), draw_sample(dice, page)) for _ in range(4)]
    pool.add(as_chunk([one for pair in pairs for one in pair]))
    torch.manual_seed(0)
    images, truth = pool.batch(12)
    assert set(truth.labels.unique().tolist()) == {LABELS.index("picture"), UNKNOWN, ABSENT}
    for image, labels, boxes in zip(images, *truth, strict=True):
        grey, boxed = image.mean(0), torch.zeros(640, 640, dtype=torch.bool)
        marked = (grey - grey.median()).abs() > 0.45
        for x0, y0, x1, y1 in (boxes[labels != ABSENT] * 8).round().int().tolist():
            boxed[y0:y1, x0:x1] = True
        assert (marked & boxed).sum() > 0.93 * (marked | boxed).sum()


def test_each_region_gets_one_query_and_an_unknown_label_is_not_taught():
    boxes = torch.tensor([[[0.0, 0, 10, 9], [0, 0, 10, 10], [0, 20, 10, 30], [60, 60, 70, 70]]])
    classes = torch.zeros(1, 4, len(LABELS), requires_grad=True)
    guess = Guess(torch.zeros(1, 4), classes, boxes)
    truth = Truth(torch.tensor([[3, UNKNOWN, ABSENT]]), boxes[:, 1:])
    assert match(guess, truth)[0].nonzero().tolist() == [[1, 0], [2, 1]]
    decoder_loss(guess, truth).backward()
    assert classes.grad[0].any(dim=1).tolist() == [False, True, False, False]


def test_a_band_of_colour_cuts_no_region():
    white = np.full((640, 640, 3), 255, np.uint8)
    boxes = np.array([[50.0, 60, 300, 200], [330, 300, 600, 580]])
    shares = set()
    for seed in range(60):
        is_coloured = (banded(Dice(seed), white, boxes) != 255).any(axis=2)
        shares |= {is_coloured[y0:y1, x0:x1].mean() for x0, y0, x1, y1 in boxes.astype(int)}
    assert shares == {0, 1}


def test_a_few_steps_lower_the_loss(corpus):
    torch.manual_seed(0)
    learner, (pixels, *truth) = Learner(Wren(), "cpu"), as_chunk([sample(1, corpus)])
    learner.rate.fill_(2e-3)
    losses = [learner.step(pixels.permute(0, 3, 1, 2) / 255, Truth(*truth)) for _ in range(16)]
    assert losses[-1] < 0.8 * losses[0]


def test_training_resumes_where_it_stopped(corpus, tmp_path):
    def train(steps):
        command = [
            sys.executable,
            "-m",
            "models.wren.train",
            corpus[0].parent,
            tmp_path / "w.pt",
            "--batch=1",
        ]
        subprocess.run([*command, f"--steps={steps}"], cwd=ROOT, check=True)
        return torch.load(tmp_path / "w.pt")

    train(2)
    saved = train(3)
    assert saved["step"] == saved["adamw"]["state"][0]["step"] == 3


def test_the_export_equals_the_torch_model(corpus, tmp_path):
    wren = load_exported(find_card("wren-float").origin.file)
    export(wren, tmp_path / "again.onnx")
    images = np.stack([sample(seed, corpus).pixels.transpose(2, 0, 1) for seed in (1, 2)])
    sizes = np.array([[500, 700], [800, 300]])
    with torch.no_grad():
        labels, boxes, scores = (
            x.numpy() for x in HeronContract(wren).eval()(torch.tensor(images), torch.tensor(sizes))
        )
    sure = scores > 0.3
    assert sure.sum() > 5
    for path in (tmp_path / "again.onnx", find_card("wren-float").origin.file):
        found = onnxruntime.InferenceSession(path).run(
            None, {"images": images, "orig_target_sizes": sizes}
        )
        assert np.array_equal(found[0][sure], labels[sure])
        assert np.allclose(found[1][sure], boxes[sure], atol=0.05)
        assert np.allclose(found[2][sure], scores[sure], atol=1e-3)


def test_the_mean_of_two_models_lies_between_them():
    one, other = Wren(), Wren()
    assert torch.allclose(
        mean_of([one, other]).start.weight * 2, one.start.weight + other.start.weight
    )


def test_publishing_writes_and_pins_both_files(corpus, tmp_path):
    cards = copy_of_cards(tmp_path)
    wren = load_exported(find_card("wren-float").origin.file)
    with torch.no_grad():
        next(wren.parameters()).mul_(1.001)  # so that neither old hash can fit
    publish(wren, calibration_feeds(corpus, generated_pages(corpus[0]), 4), cards)
    in_float, in_int8 = (Detector(cards / name).model for name in ("wren-float.toml", "wren.toml"))
    assert verify(in_float).ok
    assert verify(in_int8).ok
    assert in_int8.graph.metadata["names"] == in_float.graph.metadata["names"]
    assert in_int8.weights.data.stat().st_size < 0.8 * in_float.weights.data.stat().st_size
