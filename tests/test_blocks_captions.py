"""Which caption belongs to which figure or table."""

from layoutcli.structure.document import structure_of
from tests.support.blocks import texts
from tests.support.results import PROSE, Item, document, picture, table, text


def captions(result):
    blocks = structure_of(result)
    return [
        ([region.id for region in b.regions], None if b.caption is None else blocks[b.caption].text)
        for b in blocks
        if b.kind in ("figure", "table")
    ]


def test_a_caption_between_two_goes_to_the_one_that_it_names():
    result = document(
        [picture(), Item("caption", "Figure 1: Reeds"), picture(space=8), text("Figure 2: Hedges"),
         Item("caption", "Table 1: Counts"), table(("a", "b")), Item("caption", "Table 1 lists them.")]
    )  # fmt: skip
    assert captions(result) == [
        ([0], "Figure 1: Reeds"),
        ([2], "Figure 2: Hedges"),
        ([5], "Table 1: Counts"),
    ]
    assert texts(result, "paragraph") == ["Table 1 lists them."]


def test_a_headnote_does_not_part_a_caption_from_its_table():
    result = document([Item("caption", "Table 1: Counts"), text(f"[{PROSE}]"), table(("a", "b"))])
    assert captions(result) == [([2], "Table 1: Counts")]
    assert [block.kind for block in structure_of(result)] == ["caption", "paragraph", "table"]


def test_panels_under_one_caption_are_one_figure():
    result = document(
        [picture(), text(), picture(top=300), picture(top=300, left=290), picture(top=430),
         picture(top=430, left=290), Item("caption", "Figure 3: Four reaches", width=420)]
    )  # fmt: skip
    alone, (panels, caption) = captions(result)
    assert (alone, sorted(panels), caption) == (([0], None), [2, 3, 4, 5], "Figure 3: Four reaches")
