"""--structure, Markdown, chunks and the index of crops, through the command."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pikepdf
import pytest
from PIL import Image

from layoutcli import read_results
from layoutcli.outputs.crops import crops_of
from layoutcli.outputs.markdown import markdown
from layoutcli.outputs.painting import Painting
from layoutcli.outputs.schema import json_schema
from layoutcli.pipeline.document import read_bookmarks
from layoutcli.results.structure import Bookmark
from layoutcli.structure.document import structure_of
from tests.support import pdfs
from tests.support.command import REPORT, ROOT, WREN, layout, records, tree
from tests.support.results import Item, document, picture


def outlined(pdf):
    with pdf.open_outline() as outline:
        outline.root[:] = [first := pikepdf.OutlineItem("Part number 1", 0)]
        first.children += [pikepdf.OutlineItem("Part number 2", 1), pikepdf.OutlineItem("Lost")]


def test_bookmarks_reach_the_saved_structure():
    pdfs.save("a.pdf", pdfs.edited(pdfs.articles(2), outlined))
    layout("detect", "a.pdf", *WREN, "--structure", "--output", "a.json")
    jsonschema.validate(json.loads(Path("a.json").read_text()), json_schema())
    (saved,), bookmarks = read_results("a.json"), read_bookmarks("a.pdf")
    assert bookmarks[1:] == (Bookmark("Part number 2", 2, 2), Bookmark("Lost", 2, None))
    assert [block.level for block in saved.structure if block.kind == "heading"] == [1, 2]
    assert structure_of(saved, bookmarks) == saved.structure != structure_of(saved)
    assert "\n### Part number 2\n" in markdown(saved)


def test_a_result_of_the_first_release_has_a_structure():
    (saved,) = read_results(ROOT / "tests/data/result-1.json")
    held = {
        region.text for page in saved.pages for region in page.regions if region.label == "text"
    }
    assert {" ".join(text.split()) for text in held} <= {
        block.text for block in structure_of(saved)
    }


def test_chunks_in_a_folder_resume_and_follow_their_size():
    command = ("detect", REPORT, *WREN, "--pages", "2", "--format", "chunks", "--out-dir", "out")
    layout(*command)
    before = tree("out")
    assert "1 skipped as already done" in layout(*command).stderr
    assert tree("out") == before
    layout(*command, "--chunk-size", "120")
    chunks = records(Path("out/report.pdf.chunks.jsonl").read_text())
    assert max(len(chunk["text"]) for chunk in chunks) < 120
    last = chunks[-1]
    assert list(last) == [
        "source", "text", "headings", "regions", "id", "source_sha256", "kinds", "printed_page",
    ]  # fmt: skip
    assert (last["headings"], last["printed_page"]) == (["5 Next year"], "2")
    assert list(last["regions"][0]) == ["page", "id", "box", "printed_page"]


def test_markdown_links_its_pictures_and_a_resumed_run_replaces_lost_ones():
    pdfs.save("in/deep/a (1).pdf", REPORT.read_bytes())
    command = ("detect", "in", *WREN, "--pages", "1", "--format", "markdown", "--out-dir", "out")
    for _ in range(2):
        shutil.rmtree("my pictures", ignore_errors=True)
        layout(*command, "--images", "my pictures")
        (file,) = Path("out").rglob("*.md")
        (address,) = re.findall(r"!\[Figure 1: Birds.*\]\(([^() ]+)\)", file.read_text())
        assert Image.open(file.parent / unquote(address)).width > 500


def test_a_files_name_is_text_too():
    name = pdfs.save("*a*\x1b[2J\u202e.pdf", pdfs.articles(1))
    text = layout(
        "detect", name, pdfs.save("b.pdf", name.read_bytes()), *WREN, "--format", "markdown"
    ).stdout
    assert text.startswith("# \\*a\\*[2J.pdf\n")


@pytest.mark.parametrize(
    "flags",
    [
        "--structure --format jsonl",
        "--page-markers",
        "--chunk-size 99",
        "--format chunks --chunk-size 0",
    ],
)
def test_a_flag_of_another_format_is_refused(flags):
    said = layout("detect", REPORT, *WREN, *flags.split(), code=2).stderr
    assert re.search("--structure|--page-markers|--chunk-size", flags)[0] in said


def test_the_index_gives_each_crop_its_page_box_and_caption():
    Path("crops").mkdir()
    Path("crops/other.png").touch()
    earlier = {"source": "b.pdf", "page": 1, "ids": [0], "label": "table", "box": [0, 0, 9, 9]}
    lines = (json.dumps({"file": name} | earlier) + "\n" for name in ("other.png", "gone.png"))
    Path("crops/index.jsonl").write_text("".join(lines))
    done = layout(
        "draw", REPORT, *WREN, "--pages", "2", "--crops", "--labels", "table", "--out-dir", "crops"
    )
    other, entry = records(Path("crops/index.jsonl").read_text())
    assert (other["file"], done.stdout) == ("other.png", f"crops/{entry['file']}\n")
    assert (entry["page"], entry["caption"]) == (2, "Table 2: Mean counts for each reach.")
    left, _, right, _ = entry["box"]
    assert Image.open(done.stdout.strip()).width == pytest.approx((right - left) * 200 / 72, abs=2)


def test_panels_under_one_caption_are_one_crop():
    panels = [picture(top=100), picture(top=100, left=290)]
    (page,) = document([*panels, Item("caption", "Figure 1: Two\nreaches", width=420)]).pages
    painting = Painting("crops", labels=["picture"])
    (crop,) = crops_of(page, "page", painting)
    assert (crop.ids, crop.box, crop.caption) == (
        (0, 1),
        (70, 100, 490, 220),
        "Figure 1: Two reaches",
    )
    wordless = replace(page, regions=tuple(replace(r, text=None, style=None) for r in page.regions))
    assert crops_of(wordless, "page", painting) == [replace(crop, caption=None)]
