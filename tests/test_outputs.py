import json
import math
import random
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import numpy as np
import pypdfium2 as pdfium
import pytest
from markdown_it import MarkdownIt
from PIL import Image
from pycocotools.coco import COCO

from layoutcli import (
    LABELS,
    Cell,
    Document,
    Options,
    Page,
    Region,
    StructureBlock,
    Style,
    UsageError,
    read_results,
)
from layoutcli.outputs.markdown import markdown
from layoutcli.outputs.painting import COLOURS
from layoutcli.outputs.reading import parse_results
from layoutcli.outputs.records import document_lines
from layoutcli.outputs.schema import json_schema
from layoutcli.results.structure import RegionRef
from tests.support import pdfs
from tests.support.command import REPORT, ROOT, WREN, layout, tree

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def as_markdown(*labelled):
    regions = tuple(
        Region(id=i, label=label, score=1, box=(0, 0, 1, 1), order=i, text=text)
        for i, (label, text) in enumerate(labelled)
    )
    return markdown(Document("a.pdf", pages=(Page(1, regions=regions),)))


def test_markdown_of_the_example():
    text = layout("detect", REPORT, *WREN, "--format", "markdown").stdout
    parts = [
        "# A Year of Birds",
        "## 2 Method",
        "\n- Record birds",
        "## 3 Results",
        "*Figure 1: Birds",
        "\n2. Note the height",
    ]
    assert [text.index(part) for part in parts] == sorted(text.index(part) for part in parts)
    assert text.count("River Survey") == 1


@pytest.mark.parametrize("seed", range(60))
def test_a_documents_text_never_becomes_markup(seed):
    dice = random.Random(seed)
    pieces = [
        *"*_`#>[]()!|~\\=+-& a",
        "<b>",
        "&amp;",
        "1.",
        "2)",
        "```",
        "---",
        "<http://a.example>",
        "[a](b)",
    ]
    text = " ".join("".join(dice.choices(pieces, k=dice.randint(1, 8))).split()) or "a"
    for label, opening in (("text", "paragraph_open"), ("section_header", "heading_open")):
        first, inline, _ = PARSER.parse(as_markdown((label, text)))
        assert (first.type, [(t.type, t.content) for t in inline.children]) == (
            opening,
            [("text", text)],
        )
    (fence,) = PARSER.parse(as_markdown(("code", f"{text}\n```\n<b>")))
    assert fence.content == f"{text}\n```\n<b>\n"


def test_markdown_reflows_lines():
    english, chinese = (
        "a line that ends in a hy-\nphen is well-known as well-\nknown",
        "河边的鸟" * 6,
    )
    assert (
        as_markdown(("text", english))
        == "a line that ends in a hyphen is well-known as well-known\n"
    )
    assert as_markdown(("text", f"{chinese}\n{chinese}")) == f"{chinese}{chinese}\n"


def test_coco_loads_and_fits_its_images(detector):
    layout(
        "detect", REPORT, *WREN, "--format", "coco", "--images", "images", "--output", "set.json"
    )
    coco, page = COCO("set.json"), next(detector.detect(REPORT))
    image, first = coco.loadImgs(1)[0], coco.loadAnns(coco.getAnnIds(imgIds=1))[0]
    assert Image.open(f"images/{image['file_name']}").size == (image["width"], image["height"])
    assert coco.cats[first["category_id"]]["name"] == page.regions[0].label
    assert first["bbox"][1] == pytest.approx(
        page.regions[0].box[1] * image["height"] / page.height, abs=0.01
    )


def test_label_studio_tasks_fit_their_config_and_images(detector):
    pdfs.save("a b#.pdf", REPORT.read_bytes())
    task, _ = json.loads(
        layout("detect", "a b#.pdf", *WREN, "--format", "label-studio", "--images", "pages").stdout
    )
    picture = Image.open(unquote(task["data"]["image"].removeprefix("/data/local-files/?d=")))
    control = ElementTree.parse("pages/label-config.xml").find("RectangleLabels")
    assert {label.get("value") for label in control} == set(LABELS)
    for result, region in zip(
        task["predictions"][0]["result"], next(detector.detect(REPORT)).regions, strict=True
    ):
        assert (result["from_name"], result["to_name"]) == (
            control.get("name"),
            control.get("toName"),
        )
        assert (result["original_width"], result["original_height"]) == picture.size
        assert result["value"]["rectanglelabels"] == [region.label]
        assert result["value"]["y"] + result["value"]["height"] == pytest.approx(
            region.box[3] / 7.92, abs=0.001
        )


def test_crops_are_drawn_afresh(detector):
    done = layout(
        "draw",
        REPORT,
        *WREN,
        "--out-dir",
        "out",
        "--crops",
        "--labels",
        "table",
        "--crop-dpi",
        "288",
    )
    first, _ = done.stdout.splitlines()
    table = next(r for r in next(detector.detect(REPORT)).regions if r.label == "table")
    assert first == f"out/report.pdf-p0001-r{table.id:03d}-table.png"
    crop, (left, top) = np.array(Image.open(first), int), (int(4 * edge) for edge in table.box[:2])
    whole = pdfium.PdfDocument(REPORT)[0].render(4).to_numpy()
    assert crop.shape[1] == pytest.approx(4 * (table.box[2] - table.box[0]), abs=2)
    assert np.abs(crop - whole[top : top + crop.shape[0], left : left + crop.shape[1]]).mean() < 1


def test_a_saved_result_draws_the_same_overlay():
    pdfs.save("a.pdf", pdfs.reframed(pdfs.drawn(pdfs.article), 90, (30, -40), (5, 6, 7, 8)))
    layout("draw", "a.pdf", *WREN, "--out-dir", "direct")
    layout("detect", "a.pdf", *WREN, "--coords", "pdf", "--output", "a.json")
    layout("draw", "--from", "a.json", "--out-dir", "saved", "--model", "not-needed")
    assert tree("saved")["a.pdf-p0001.png"] == tree("direct")["a.pdf-p0001.png"]
    colours = {colour for _, colour in Image.open("saved/a.pdf-p0001.png").getcolors(10**6)}
    assert tuple(bytes.fromhex(COLOURS["text"][1:])) in colours
    assert len(set(COLOURS.values())) == len(LABELS)
    assert (
        "changed" in layout("draw", REPORT, "--from", "a.json", "--out-dir", "other", code=1).stderr
    )


SAVED = (ROOT / "tests/data/result-1.json").read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stored_result_still_opens(encoding):
    Path("a.json").write_text(SAVED(), encoding=encoding, newline="\r\n")
    (document,) = read_results("a.json")
    assert (document.settings.options.resize, document.pages[0].regions[0].text) == (
        "bilinear",
        "Counting the birds",
    )


DAMAGE = {
    (): {"schema": "x", "source": None, "source_sha256": 1, "page_count": "2", "settings": [],
         "pages": [None]},
    ("settings",): {"model": None, "version": 1, "resize": "x", "raw": "yes", "dpi": "72",
                    "labels": ["x"], "pages": "0", "ocr": "x"},
    ("pages", 0): {"page": 1.5, "width": "1", "height": math.nan, "unit": None, "rotation": True,
                   "dpi": math.inf, "warnings": [{}], "regions": {}, "error": "x"},
    ("pages", 0, "regions", 0): {"id": None, "label": "x", "score": "1", "box": [0, 0, 1],
                                 "order": [], "parent": "0", "text": 1, "cells": [{"row": 0}]},
}  # fmt: skip


def stored_with(place, change):
    record = json.loads(SAVED())
    change(reduce(getitem, place, record))
    Path("a.json").write_text(json.dumps(record))
    return "a.json"


@pytest.mark.parametrize(
    ("place", "key"), [(place, key) for place in DAMAGE for key in DAMAGE[place]]
)
def test_a_damaged_result_is_refused_by_name(place, key):
    path = stored_with(place, lambda holder: holder.update({key: DAMAGE[place][key]}))
    with pytest.raises(UsageError, match=rf"^a.json: .*({key}|NaN|Infinity).*$"):
        read_results(path)


@pytest.mark.parametrize(
    ("place", "key"),
    [((), "pages"), (("settings",), "raw"), (("pages", 0), "regions"), (("pages", 0), "width"),
     (("pages", 0, "regions", 0), "box")],
)  # fmt: skip
def test_a_result_without_a_released_key_is_refused(place, key):
    with pytest.raises(UsageError, match=key):
        read_results(stored_with(place, lambda holder: holder.pop(key)))


@pytest.mark.parametrize("text", ["[" * 10**5, '{"width": 1e999}', "7", "", "{"], ids=len)
def test_what_is_no_result_is_refused(text):
    Path("a.json").write_text(text)
    with pytest.raises(UsageError, match=r"a\.json: cannot be read as a saved result"):
        read_results("a.json")


@pytest.mark.parametrize("place", DAMAGE)
def test_keys_of_a_later_release_are_passed_over(place):
    later = stored_with(place, lambda holder: holder.update(novelty=[1], password="secret"))
    (document,) = read_results(later)
    assert [document] == read_results(ROOT / "tests/data/result-1.json")
    assert document.settings.options.password is None


def test_a_result_may_be_kept_without_its_scores():
    path = stored_with(("pages", 0, "regions", 0), lambda holder: holder.pop("score"))
    assert read_results(path)[0].pages[0].regions[0].score is None


def test_the_added_keys_come_back_and_fit_the_schema():
    (stored,) = read_results(ROOT / "tests/data/result-1.json")
    cell = Cell(0, 0, 1, 2, True, (0.0, 0.0, 1.0, 1.0), "a\u202eb")
    table = replace(stored.pages[0].regions[0], cells=(cell,), style=Style(9.5, True, italic=True))
    document = replace(
        stored,
        settings=replace(stored.settings, options=Options(ocr="auto"), ocr_model="reader"),
        pages=(replace(stored.pages[0], regions=(table,), turned=90, ocr=True, user_unit=10.0),),
        structure=(StructureBlock(0, "table", "a", (RegionRef(1, 0),), level=2),),
    )
    text = "".join(document_lines(document))
    assert (parse_results(text), "\u202e" in text) == ([document], False)
    assert json.loads(text) == json.loads("".join(document_lines(document, indent=True)))
    jsonschema.validate(json.loads(text), json_schema())
