"""A document in pieces for a search index, each of which can say where it came from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from layoutcli.results.cells import header_count
from layoutcli.results.structure import (
    CHUNK_SIZE,
    Chunk,
    Citation,
    RegionRef,
    StructureBlock,
    check_chunk_size,
)
from layoutcli.results.types import Document, Region
from layoutcli.structure.document import blocks_of, regions_by_reference
from layoutcli.structure.drafts import HEADINGS
from layoutcli.text.lexicon import raised, sentence_starts
from layoutcli.text.styled import printable

BETWEEN = "\n\n"


@dataclass(frozen=True)
class _Piece:
    """Some of a block, or all of it."""

    text: str
    regions: tuple[RegionRef, ...]
    leads: bool  # it belongs with what comes next: a heading, or a caption above its table
    before: str = BETWEEN


def _spans(text: str, start: int, room: int, taken: int) -> Iterator[tuple[int, int]]:
    """Cuts between lines, else between sentences, else between words, else anywhere.

    The first span leaves `taken` characters free for a heading, if that cuts no line or sentence.
    """
    lines = [found.end() for found in re.finditer("\n", text)]
    words = [found.end() for found in re.finditer(" ", text)]
    sentences = [] if lines else sentence_starts(text)
    while start + room < len(text):
        choices = [(lines, room - taken), (sentences, room - taken)] if 0 < taken < room else []
        end = start + room
        for places, length in (*choices, (lines, room), (sentences, room), (words, room)):
            # The space or line break before a cut is dropped, so it may lie just past the limit.
            at = bisect_right(places, start + length + text[start + length].isspace())
            if at and places[at - 1] > start:
                end = places[at - 1]
                break
        yield start, end
        start, taken = end, 0
    yield start, len(text)


def _header(block: StructureBlock, regions: Mapping[RegionRef, Region], room: int) -> str:
    """The rows that each piece of a table repeats; none if they would leave no room for a row."""
    if block.kind != "table":
        return ""
    count = max(1, header_count(regions[block.regions[0]].cells or ()))
    rows = block.text.split("\n")
    header = "\n".join(rows[:count]) + "\n"
    longest = max(map(len, rows[count:]), default=room)
    return header if len(header) + min(longest, room // 2) <= room else ""


def _regions_within(block: StructureBlock, start: int, end: int) -> tuple[RegionRef, ...]:
    if not block.starts:
        return block.regions
    first = bisect_left(block.starts, block.starts[bisect_right(block.starts, start) - 1])
    return block.regions[first : bisect_left(block.starts, end) if end < len(block.text) else None]


def _opening(block: StructureBlock) -> str:
    if block.kind == "list_item":
        marker = block.marker or "-"
        is_shown = marker.isprintable() and marker != "\ufffd"
        return f"{'  ' * ((block.level or 1) - 1)}{marker if is_shown else '-'} "
    return f"{raised(block.marker)} " if block.marker else ""


def _parts(block: StructureBlock, header: str, room: int, taken: int) -> Iterator[_Piece]:
    """A block that is too long for a chunk."""
    opening = _opening(block)[-(room // 2) :]
    for start, end in _spans(block.text, len(header), room - len(opening + header), taken):
        cited = (*block.regions[: bool(header)], *_regions_within(block, start, end))
        if text := block.text[start:end].rstrip():
            yield _Piece(opening + header + text, cited, leads=False)
        opening = ""


def _pieces(
    section: Sequence[StructureBlock], regions: Mapping[RegionRef, Region], room: int
) -> Iterator[_Piece]:
    captions_above = {block.caption for block in section if block.caption == block.id - 1}
    taken, is_in_list = 0, False
    for block in section:
        text = _opening(block) + block.text
        leads = block.kind in HEADINGS or block.id in captions_above or not block.text
        if len(text) > room:
            yield from _parts(block, _header(block, regions, room), room, taken)
        else:
            is_next_item = is_in_list and block.kind == "list_item"
            yield _Piece(text, block.regions, leads, "\n" if is_next_item else BETWEEN)
        taken = taken + len(BETWEEN + text) if leads else 0
        is_in_list = block.kind == "list_item"


def _text(pieces: Sequence[_Piece]) -> str:
    return "".join(piece.before + piece.text for piece in pieces if piece.text).lstrip("\n")


def _packed(pieces: Iterable[_Piece], room: int) -> Iterator[list[_Piece]]:
    """As many as fit. What leads to the next piece goes with it, where there is room."""
    held: list[_Piece] = []
    length = 0
    for piece in pieces:
        held.append(piece)
        if piece.text:
            length += len(piece.text) + (len(piece.before) if length else 0)
        if length > room:
            cut = len(held) - 1
            while cut and held[cut - 1].leads and len(_text(held[cut - 1 :])) <= room:
                cut -= 1
            yield held[:cut]
            held = held[cut:]
            length = len(_text(held))
    yield held


def _sections(
    blocks: Sequence[StructureBlock],
) -> Iterator[tuple[int | None, list[StructureBlock]]]:
    """Headings with no text of their own go with their first subsection, which lies in them."""
    waiting: list[StructureBlock] = []
    groups = [
        (section, list(group))
        for section, group in groupby(blocks, lambda b: b.id if b.kind in HEADINGS else b.section)
    ]
    for (section, group), after in zip(groups, [*groups[1:], None], strict=False):
        waiting += group
        is_bare = all(block.kind in HEADINGS or not block.text for block in group)
        if not (is_bare and after and after[1][0].section == section):
            yield section, waiting
            waiting = []


def _path(blocks: Sequence[StructureBlock], section: int | None) -> tuple[str, ...]:
    if section is None:
        return ()
    return (*_path(blocks, blocks[section].section), printable(blocks[section].text))


def chunks_of(document: Document, size: int = CHUNK_SIZE) -> Iterator[Chunk]:
    """Plain text, shorter than `size` characters, and never of two sections."""
    check_chunk_size(size)
    blocks, regions, room = blocks_of(document), regions_by_reference(document), size - 1
    for section, own in _sections(blocks):
        for held in _packed(_pieces(own, regions, room), room):
            cited = dict.fromkeys(reference for piece in held for reference in piece.regions)
            if (text := printable(_text(held))).strip():
                citations = tuple(Citation(r.page, r.id, regions[r].box) for r in cited)
                yield Chunk(document.source, text, _path(blocks, section), citations)
