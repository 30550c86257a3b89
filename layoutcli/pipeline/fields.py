"""The steps that a form or a bill needs, before a page's regions are found and after."""

from collections.abc import Sequence
from dataclasses import replace

from layoutcli.content.fields.combs import with_combs_whole
from layoutcli.content.fields.cues import may_hold_fields
from layoutcli.pipeline.preparing import Prepared
from layoutcli.regions.block import Block
from layoutcli.regions.checkboxes.boxes import with_boxes_as_words
from layoutcli.text.entries import Entry


def with_form_words(prepared: Prepared) -> Prepared:
    """With a word for each tick box, and one for each value that has a box for each character."""
    content = with_combs_whole(with_boxes_as_words(prepared.content), lambda: prepared.rules)
    return prepared if content is prepared.content else replace(prepared, content=content)


def entries_in(blocks: Sequence[Block], prepared: Prepared) -> list[Entry]:
    """The page's fields. The text in a picture counts as part of it."""
    regions = []
    for block in blocks:
        is_pictured = block.parent is not None and blocks[block.parent].label == "picture"
        if block.words:
            regions.append(("picture" if is_pictured else block.label, block.lines))
    if not prepared.content.widgets and not may_hold_fields(regions):
        return []
    from layoutcli.content.fields.finding import entries_of  # most documents never need it

    return entries_of(regions, prepared.rules, prepared.content.widgets)
