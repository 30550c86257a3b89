"""The blocks that Markdown and chunks show: the structure, with more or fewer headers and footers.

With `once`, a line is left out only if it is a page number, or if the same words and numbers are
shown elsewhere. That is settled here, from the regions that are in no block, so it holds for a
structure that an earlier release saved too.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from layoutcli.options import check_choice
from layoutcli.results.structure import FURNITURE_MODES, StructureBlock
from layoutcli.results.types import Document
from layoutcli.structure.document import blocks_of
from layoutcli.structure.drafts import HEADINGS, Draft, by_page, document_drafts
from layoutcli.structure.margins import edge_of
from layoutcli.structure.page_numbers import PageNumbers, page_numbers, wording, words_of
from layoutcli.structure.paragraphs import reflowed
from layoutcli.text.lexicon import AMOUNT
from layoutcli.text.reflow import Spelling


@dataclass(frozen=True)
class Shown:
    blocks: list[StructureBlock]  # in reading order, so a block's `id` is not its place here
    page_numbers: PageNumbers


def _left_out(drafts: Sequence[Draft], blocks: Sequence[StructureBlock]) -> list[tuple[Draft, str]]:
    """The drafts with words that are in no block, each with its edge; a page's headers first."""
    held = {reference for block in blocks for reference in block.regions}
    found = []
    for page in by_page(drafts):
        body = [draft for draft in page if draft.first.reference in held and not draft.furniture]
        rest = [draft for draft in page if draft.text and draft.first.reference not in held]
        edges = [(draft, draft.furniture or edge_of(draft, body) or "footer") for draft in rest]
        found += sorted(edges, key=lambda pair: pair[1] == "footer")
    return found


def _states_an_amount(draft: Draft) -> bool:
    """Each bill of a batch has a total of its own, though two may come to the same."""
    return any(AMOUNT.search(field.value) for field in draft.first.region.fields)


def _first_sayings(
    left_out: Sequence[tuple[Draft, str]], blocks: Sequence[StructureBlock], numbers: PageNumbers
) -> Iterator[tuple[Draft, str]]:
    said = {
        words_of(line)
        for block in blocks
        if block.kind in HEADINGS or block.furniture
        for line in block.text.split("\n")
    }
    for draft, edge in left_out:
        if not (lines := wording(draft, numbers)) <= said or _states_an_amount(draft):
            said |= lines
            yield draft, edge


def _is_tied(before: StructureBlock, after: StructureBlock) -> bool:
    """Whether nothing may come between them: a figure and its caption, or a list's inner item."""
    is_captioned = before.caption == after.id or after.caption == before.id
    return is_captioned or (after.kind == "list_item" and after.level != 1)


def _woven(
    blocks: Sequence[StructureBlock], furniture: Sequence[tuple[Draft, str]]
) -> Iterator[StructureBlock]:
    """Headers before the first block that begins on their page, and footers after the last."""
    waiting = deque(enumerate(furniture, len(blocks)))
    before = None
    for block in (*blocks, None):
        while waiting and not (before and block and _is_tied(before, block)):
            number, (draft, edge) = waiting[0]
            if block and draft.page + (edge == "footer") > block.regions[0].page:
                break
            waiting.popleft()
            content = reflowed([draft], Spelling([draft.text])).content
            section = before and (before.id if before.kind in HEADINGS else before.section)
            regions = (draft.first.reference,)
            yield StructureBlock(
                number, "paragraph", content.text, regions, section, spans=content.spans,
                furniture=edge,
            )  # fmt: skip
        if block:
            yield block
        before = block


def shown_blocks(document: Document, furniture: str) -> Shown:
    """`furniture` is "once", "drop" or "keep"."""
    check_choice("--furniture", furniture, FURNITURE_MODES)
    blocks, drafts = blocks_of(document), document_drafts(document)
    numbers = page_numbers(drafts, document.page_count)
    if furniture == "drop":
        return Shown([block for block in blocks if not block.furniture], numbers)
    added = _left_out(drafts, blocks)
    if furniture == "once":
        added = list(_first_sayings(added, blocks, numbers))
    return Shown(list(_woven(blocks, added)), numbers)
