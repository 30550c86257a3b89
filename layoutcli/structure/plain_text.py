"""A block as plain text, for chunks: formulas are LaTeX, and struck words are marked."""

from collections.abc import Mapping

from layoutcli.results.structure import RegionRef, StructureBlock
from layoutcli.results.types import Region
from layoutcli.text.lexicon import raised
from layoutcli.text.styled import Styled, printable, stacked


def plain(content: Styled) -> str:
    edits = []
    for span in content.spans:
        words = content.text[span.start : span.end]
        if span.latex is not None:
            words = span.latex and f"${span.latex}$"
        if span.struck and words.strip():
            words = words.replace(words.strip(), f"~~{words.strip()}~~")
        edits.append((span.start, span.end, words))
    return printable(Styled(content.text).edited(edits).text)


def content_of(block: StructureBlock) -> Styled:
    """What the block says, after its marker."""
    if block.latex:
        return Styled(f"$${block.latex}$$")
    content = Styled(block.text, block.spans)
    return stacked([Styled(block.alt), content]).strip() if block.alt else content


def printed_mark(note: StructureBlock, regions: Mapping[RegionRef, Region]) -> str:
    """A note's mark, raised only if it is on the page: a plain number may be no mark at all."""
    mark = note.marker or ""
    lines = (regions[note.regions[0]].text or "").split("\n")
    return (
        raised(mark) if any(line.lstrip("⁽").startswith(raised(mark)) for line in lines) else mark
    )


def opening_of(block: StructureBlock, regions: Mapping[RegionRef, Region]) -> str:
    """An item's indent and marker, or a note's mark, with the space after it."""
    if block.kind == "list_item":
        marker = block.marker or "-"
        is_shown = marker.isprintable() and marker != "\ufffd"
        return f"{'  ' * ((block.level or 1) - 1)}{marker if is_shown else '-'} "
    return f"{printed_mark(block, regions)} " if block.marker else ""
