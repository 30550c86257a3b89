"""`--from`: a person's boxes, labels, order and alternative text are final."""

import codecs
import json
import random
from pathlib import Path

import numpy as np
import pytest

from layoutcli import Options, Resources, Run, UsageError, find_inputs, markdown, read_results
from layoutcli.geometry import iou
from layoutcli.outputs.coco import coco
from layoutcli.outputs.corrections import read_corrections
from layoutcli.outputs.label_studio import tasks
from layoutcli.outputs.records import document_record
from layoutcli.pages.frame import Frame
from layoutcli.pages.upright import Pose
from tests.support import pdfs
from tests.support.command import layout
from tests.support.pages import HEIGHT, put, written
from tests.support.tables import Drawing

PAGE = Drawing()
FIRST = PAGE.text(60, 100, "This sentence stands first on the page.")
SECOND = PAGE.text(60, 200, "Plain words")
GRID = PAGE.table([["Bird", "Count"], ["Heron", "12"], ["Wren", "7"]], at=(60, 300), colWidths=90)
LAST = PAGE.text(60, 450, "Nobody drew a box here.")
PICTURE = (300, 500, 420, 600)
EDITED = [
    {"label": "text", "box": FIRST, "order": 5, "text": "stale", "cells": "stale"},
    {"label": "section_header", "box": SECOND, "order": 0.5},
    {"label": "picture", "box": PICTURE, "order": 7, "alt": "An empty frame"},
    {"label": "table", "box": GRID, "order": 6},
]
LABELS = ["section_header", "text", "table", "picture"]


def result(regions=EDITED, **more):
    pages = [{"page": 1, "regions": regions}]
    return {"schema": "layoutcli/1", "source": "a.pdf", "pages": pages} | more


def save(value, path="fixed.json"):
    return pdfs.save(path, json.dumps(value).encode())


def corrected(value, *names):
    options, resources = Options(text=True), Resources(workers=1)
    inputs = find_inputs(names or "a.pdf")
    with Run(inputs, options, resources=resources, corrections=save(value)) as run:
        return list(run.documents())


def given(document):
    return [region for region in document.pages[0].regions if not region.recovered]


@pytest.fixture(autouse=True)
def _input(_in_scratch_folder):
    pdfs.save("a.pdf", pdfs.drawn(PAGE))


def test_an_edited_result_is_final_and_its_content_is_made_again():
    (document,) = corrected(result())
    heading, text, table, picture = given(document)
    assert [region.label for region in given(document)] == LABELS
    assert (heading.box, picture.box) == (pytest.approx(SECOND, abs=0.01), PICTURE)
    assert (text.text, picture.alt) == ("This sentence stands first on the page.", "An empty frame")
    assert table.rows() == [["Bird", "Count"], ["Heron", "12"], ["Wren", "7"]]
    assert [r.text for r in document.pages[0].regions if r.recovered] == ["Nobody drew a box here."]
    assert document.settings.options.corrected
    assert markdown(document).lstrip("# ").startswith("Plain words\n\nThis sentence")


def test_a_box_without_an_order_goes_where_it_is_read():
    regions = [
        {"label": "text", "box": FIRST, "order": 0},
        {"label": "text", "box": LAST, "order": 1},
        {"label": "table", "box": GRID},
    ]
    (document,) = corrected(result(regions))
    assert [region.label for region in given(document)] == ["text", "table", "text"]


def exported_by_label_studio(document, pictures):
    (task,) = tasks([document], pictures, "/data/upload/3/0a1b2c3d-")
    kept = task["predictions"][0]["result"]
    attempts = [
        {"result": kept, "updated_at": "2026-05-02T10:00:00Z"},
        {"result": kept[:1], "updated_at": "2026-05-01T10:00:00Z"},
        {"result": [], "updated_at": "2026-05-03T10:00:00Z", "was_cancelled": True},
    ]
    return [{"data": {"image": task["data"]["image"]}, "annotations": attempts, "predictions": [4]}]


def test_coco_and_label_studio_come_back_as_they_went():
    (document,) = corrected(result())
    pictures = {("a.pdf", 1): ("a.pdf-p0001.png", 1000, 1400)}
    for value in (
        coco([document]),
        coco([document], pictures),
        exported_by_label_studio(document, pictures),
    ):
        (back,) = corrected(value)
        for old, new in zip(document.pages[0].regions, back.pages[0].regions, strict=True):
            assert (new.label, new.text, new.alt) == (old.label, old.text, old.alt)
            assert iou(new.box, old.box) > 0.98


def test_a_changed_file_and_a_missing_page_each_get_one_line():
    (document,) = corrected(result())
    save([document_record(document), result(source="long.pdf")])
    pdfs.save("a.pdf", pdfs.articles(1))
    pdfs.save("long.pdf", pdfs.drawn(PAGE, PAGE, PAGE))
    pdfs.save("other.pdf", pdfs.articles(2))
    flags = ("--from", "fixed.json", "--format", "markdown", "--workers", "1")
    done = layout("detect", "a.pdf", "long.pdf", "other.pdf", *flags, code=1)
    assert done.stderr.splitlines() == [
        "layout: a.pdf: the file has changed since fixed.json was made of it",
        "layout: long.pdf: fixed.json lacks pages 2-3: add them, or choose with --pages",
        "layout: other.pdf: fixed.json has no regions for this file",
    ]
    assert "Plain words" in done.stdout


def test_folders_follow_the_corrections_and_need_no_model():
    no_model = {"LAYOUT_MODEL": "missing.onnx"}
    for regions, label, count in ((EDITED, "section_header", 1), (EDITED[:1], "text", 0)):
        flags = ("a.pdf", "--from", save(result(regions)), "--workers", "1", "--out-dir")
        layout("detect", *flags, "out", env=no_model)
        layout("tables", *flags, "tables", env=no_model)
        assert read_results("out/a.pdf.json")[0].pages[0].regions[0].label == label
        assert len(list(Path("tables").glob("*.csv"))) == count
    assert "1 skipped" in layout("detect", *flags, "out").stderr


def test_the_corrections_are_not_written_over():
    before = save(result()).read_bytes()
    layout("detect", "a.pdf", "--from", "fixed.json", "--output", "fixed.json", code=2)
    assert Path("fixed.json").read_bytes() == before


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (result([{"label": "tabel", "box": GRID}]), "unknown label 'tabel'"),
        (result([{"label": "table"}]), r"regions\[0\].box is missing"),
        ([result(), result(EDITED[:1])], "page 1 of a.pdf twice"),
        ({"name": "package.json"}, "not a saved result"),
        ([], "no page"),
    ],
)
def test_a_bad_file_is_one_line(value, cause):
    with pytest.raises(UsageError, match=f"^fixed.json: .*{cause}"):
        read_corrections(save(value))


def test_a_file_as_an_editor_saves_it_is_the_same_corrections():
    text = json.dumps(result(), indent=4).replace("\n", "\r\n")
    saved = (save(result()), pdfs.save("bom.json", codecs.BOM_UTF8 + text.encode()))
    assert len({read_corrections(path).sha256 for path in saved}) == 1


@pytest.mark.parametrize("seed", range(20))
def test_a_box_on_a_crooked_scan_comes_back_where_it_was(seed):
    dice = random.Random(seed)
    pose = Pose(Frame((0, 0, 500, 700)), dice.choice([0, 90, 180, 270]), dice.uniform(-8, 8), 1.05)
    left, top = dice.uniform(100, 200), dice.uniform(100, 200)
    box = (left, top, left + dice.uniform(5, 200), top + dice.uniform(5, 200))
    assert np.allclose(pose.to_upright(pose.to_displayed([box])), [box])


def test_drawn_tick_boxes_are_read_again_and_a_checkboxs_label_is_its_state():
    def ticked(x, y, mark):
        return f"{x} {HEIGHT - y - 1} 10 10 re S\n" + (put(x + 1.5, y, mark) if mark else "")

    page = ticked(70, 100, "X") + put(85, 100, "Paid") + ticked(70, 130, "") + put(85, 130, "Sent")
    page += put(70, 200, "Bird") + put(200, 200, "Seen")
    for y, bird, mark in ((220, "Heron", "X"), (240, "Wren", "")):
        page += put(70, y, bird) + ticked(205, y, mark)
    pdfs.save("a.pdf", written(page))
    regions = [{"label": "checkbox_selected", "box": (68, y - 12, 120, y + 4)} for y in (100, 130)]
    (document,) = corrected(result([*regions, {"label": "table", "box": (68, 188, 240, 246)}]))
    *boxes, table = given(document)
    assert [(f.label, f.value) for box in boxes for f in box.fields] == [
        ("Paid", "☒"),
        ("Sent", "☒"),
    ]
    assert table.rows() == [["Bird", "Seen"], ["Heron", "☒"], ["Wren", "☐"]]
