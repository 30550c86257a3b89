"""What holds for the structure of any result."""

import random
from dataclasses import replace

import pytest

from layoutcli.labels import FURNITURE
from layoutcli.options import Options
from layoutcli.pages.frame import Frame, as_boxes, turned
from layoutcli.results.structure import Bookmark, RegionRef
from layoutcli.results.types import Settings
from layoutcli.structure.document import structure_of
from layoutcli.structure.drafts import KIND_OF
from tests.support import results
from tests.support.results import Item, document, item, table

WORDS = (
    "reeds Wren 1. 2.1 • Figure 3: the of,  hy- ¹ * 12 end. 河边 https://a.example (a) Notes".split(
        " "
    )
)


@pytest.mark.parametrize("seed", range(150))
def test_any_result_gives_blocks_that_hold_its_text_and_point_truly(seed):
    result = results.random_document(random.Random(seed), WORDS)
    result = results.as_released(result) if seed % 3 == 0 else result
    blocks = structure_of(result, [Bookmark("reeds", 2, 1), Bookmark("Wren", 1, 9)])
    held = {(region.page, region.id) for block in blocks for region in block.regions}
    for page in result.pages:
        for region in page.regions:
            is_long = len(region.text.strip()) > 200 and region.label not in FURNITURE
            assert not is_long or (page.page, region.id) in held
    for index, block in enumerate(blocks):
        assert block.id == index
        assert block.section is None or (
            block.section < index and blocks[block.section].kind in ("title", "heading")
        )
        assert block.caption is None or blocks[block.caption].kind == "caption"
        assert all(blocks[m.note].kind == "note" and m.end <= len(block.text) for m in block.marks)
        assert (block.level is not None) == (block.kind in ("heading", "list_item"))
        assert len(block.starts) in (0, len(block.regions))


@pytest.mark.parametrize("seed", range(60))
def test_corrected_regions_keep_their_labels_and_their_order(seed):
    result = results.made_with(results.random_document(random.Random(seed), WORDS), corrected=True)
    labels = {RegionRef(p.page, r.id): r.label for p in result.pages for r in p.regions}
    blocks = structure_of(result, [Bookmark("reeds", 2, 1)])
    assert [b.kind for b in blocks] == [
        KIND_OF.get(labels[b.regions[0]], "paragraph") for b in blocks
    ]
    order = [(r.page, r.id) for b in blocks if not b.furniture for r in b.regions]
    assert order == sorted(order)


@pytest.mark.parametrize(
    ("coords", "rotation", "turn"),
    [("pdf", 0, 0), ("pdf", 90, 0), ("normalized", 0, 0), ("page", 0, 90)],
)
def test_the_structure_is_the_same_in_any_coordinates(coords, rotation, turn):
    result = document(
        [
            item("• Reeds"),
            item("– wren", left=90),
            Item("caption", "Table 1: Counts"),
            table(("a", "b")),
        ]
    )
    size = (results.WIDTH, results.HEIGHT)
    width, height = size[::-1] if rotation or turn else size
    frame = Frame((50, 30, 50 + width, 30 + height), rotation)

    def moved(region):
        return replace(
            region, box=as_boxes(frame.to_coords(turned(region.box, size, -turn), coords))[0]
        )

    (page,) = results.with_regions(result, moved).pages
    page = replace(page, rotation=rotation, turned=turn, width=frame.size[0], height=frame.size[1])
    other = replace(
        result,
        pages=(page,),
        settings=Settings(
            model="wren", model_sha256="0" * 64, device="cpu", options=Options(coords=coords)
        ),
    )
    assert structure_of(other) == structure_of(result)


def test_an_address_keeps_its_lines_though_one_begins_small():
    address = "Het Hoekje\nt.a.v. P. de Vries\nOudegracht 210\n3511 NS Utrecht"
    (block,) = structure_of(document([results.text(address, width=80)]))
    assert block.text == address
