import json
import random
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pypdfium2 as pdfium
import pytest
from markdown_it import MarkdownIt
from PIL import Image
from pycocotools.coco import COCO

from layoutcli import LABELS, Document, Page, Region, UsageError, read_results
from layoutcli.outputs.markdown import markdown
from layoutcli.outputs.painting import COLOURS
from tests.support import pdfs
from tests.support.command import REPORT, ROOT, WREN, layout, tree

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def as_markdown(*labelled):
    regions = tuple(
        Region(i, label, 1, (0, 0, 1, 1), i, text=text) for i, (label, text) in enumerate(labelled)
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
    assert "River Survey" not in text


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
    assert (
        as_markdown(("text", "a hy-\nphen, well-\nknown as well-known\n河边\n的鸟"))
        == "a hyphen, well-known as well-known 河边的鸟\n"
    )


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
    assert tree("saved") == tree("direct")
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


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_result_is_read_or_refused_by_name(seed):
    dice, record = random.Random(seed), json.loads(SAVED())
    holder = dice.choice(
        [record, record["settings"], record["pages"][0], record["pages"][0]["regions"][0]]
    )
    holder[dice.choice(list(holder))] = dice.choice([None, "x", [], {}, -1, [None]])
    Path("a.json").write_text(json.dumps(record))
    try:
        outcome = read_results("a.json")[0].source
    except UsageError as error:
        outcome = str(error).split(":")[0]
    assert outcome in ("a.json", record["source"])
