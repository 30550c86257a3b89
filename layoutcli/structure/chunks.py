"""A document in pieces for a search index, each of which can say where it came from."""

import re
import uuid
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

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
from layoutcli.structure.document import regions_by_reference
from layoutcli.structure.drafts import HEADINGS
from layoutcli.structure.plain_text import content_of, opening_of, plain
from layoutcli.structure.showing import shown_blocks
from layoutcli.text.lexicon import sentence_starts
from layoutcli.text.styled import Styled

BETWEEN = "\n\n"

Fits = Callable[[str], bool]  # whether a text is short enough for a chunk
Regions = Mapping[RegionRef, Region]


@dataclass(frozen=True)
class _Piece:
    """Some of a block, or all of it."""

    text: str
    kind: str
    regions: tuple[RegionRef, ...]
    leads: bool = False  # it belongs with what comes next: a heading, or a caption above its table
    before: str = BETWEEN


def _places(content: Styled) -> list[list[int]]:
    """Where the text may be cut, the best first: between lines, sentences and words.

    None of these is inside a formula.
    """
    text = content.text
    inside = {at for s in content.spans if s.latex for at in range(s.start + 1, s.end)}
    lines, words = ([found.end() for found in re.finditer(gap, text)] for gap in ("\n", " "))
    return [
        [at for at in each if at not in inside] for each in (lines, sentence_starts(text), words)
    ]


def _first_cut(content: Styled, prefix: str, lead: str, fits: Fits) -> int:
    """How much of the text goes after `prefix` in one chunk.

    It leaves room for `lead`, a heading, if that cuts no line or sentence.
    """
    lines, sentences, words = _places(content)
    choices: list[tuple[Sequence[int], str]] = [(lines, lead), (sentences, lead)] if lead else []
    choices += [(lines, ""), (sentences, ""), (words, ""), (range(1, len(content)), "")]
    for places, above in choices:

        def is_too_long(end: int, above: str = above) -> bool:
            return not fits(above + prefix + plain(content[:end]).rstrip())

        if count := bisect_left(places, True, key=is_too_long):
            return places[count - 1]
    return 1


def _header(block: StructureBlock, regions: Regions, fits: Fits) -> Styled:
    """The rows that each piece of a table repeats; none if they would leave no room for a row."""
    if block.kind != "table":
        return Styled()
    count = max(1, header_count(regions[block.regions[0]].cells or ()))
    rows = block.text.split("\n")
    header = content_of(block)[: len("\n".join(rows[:count])) + 1]
    longest = max(rows[count:], key=len, default=None)
    has_room = longest is not None and fits(plain(header) + min(longest, plain(header), key=len))
    return header if has_room else Styled()


def _regions_within(block: StructureBlock, start: int, end: int) -> tuple[RegionRef, ...]:
    if not block.starts:
        return block.regions
    first = bisect_left(block.starts, block.starts[bisect_right(block.starts, start) - 1])
    return block.regions[first : bisect_left(block.starts, end) if end < len(block.text) else None]


def _parts(block: StructureBlock, regions: Regions, lead: str, fits: Fits) -> Iterator[_Piece]:
    """The pieces of a block that is too long for a chunk."""
    content, header = content_of(block), _header(block, regions, fits)
    opening = opening_of(block, regions)
    opening = opening if fits(2 * opening) else opening.lstrip()  # a deep item in a tiny chunk
    start, reach = len(header), CHUNK_SIZE
    while start < len(content):
        prefix, rest = opening + plain(header), content[start : start + reach]
        if not fits(prefix + plain(rest)):
            end = start + _first_cut(content[start : start + 2 * reach], prefix, lead, fits)
        elif start + reach < len(content):
            reach *= 2  # only so much is measured, or a long table would take quadratic time
            continue
        else:
            end = len(content)
        cited = (*block.regions[: bool(header)], *_regions_within(block, start, end))
        if text := plain(content[start:end]).rstrip():
            yield _Piece(prefix + text, block.kind, cited)
        start, opening, lead = end, "", ""


def _pieces(section: Sequence[StructureBlock], regions: Regions, fits: Fits) -> Iterator[_Piece]:
    captions_above = {b.caption for b in section if b.caption is not None and b.caption < b.id}
    lead, is_in_list = "", False
    for block in section:
        text = opening_of(block, regions) + plain(content_of(block))
        is_above = block.kind in HEADINGS or block.furniture == "header"
        leads = is_above or block.id in captions_above or not text
        if fits(text):
            before = "\n" if is_in_list and block.kind == "list_item" else BETWEEN
            yield _Piece(text, block.kind, block.regions, leads, before)
            lead = lead + text + BETWEEN if leads else ""
        else:
            yield from _parts(block, regions, lead, fits)
            lead = ""
        is_in_list = block.kind == "list_item"


def _text(pieces: Sequence[_Piece]) -> str:
    return "".join(piece.before + piece.text for piece in pieces if piece.text).lstrip("\n")


def _packed(pieces: Iterable[_Piece], fits: Fits) -> Iterator[list[_Piece]]:
    """As many as fit. What leads to the next piece goes with it, where there is room."""
    held: list[_Piece] = []
    for piece in pieces:
        held.append(piece)
        if len(held) > 1 and not fits(_text(held)):
            cut = len(held) - 1
            while cut and held[cut - 1].leads and fits(_text(held[cut - 1 :])):
                cut -= 1
            yield held[:cut]
            held = held[cut:]
    yield held


def _sections(
    blocks: Sequence[StructureBlock],
) -> Iterator[tuple[int | None, list[StructureBlock]]]:
    """Each heading with its blocks. One with no text of its own opens its first subsection.

    A page's header goes with the block below it, and a footnote with the text that cites it.
    """
    groups: dict[int | None, list[StructureBlock]] = {}
    headers: list[StructureBlock] = []
    section = None
    for block in blocks:
        if block.furniture == "header":
            headers.append(block)
            continue
        if not block.furniture:
            section = block.id if block.kind in HEADINGS else block.section
        groups.setdefault(section, []).extend([*headers, block])
        headers = []
    groups.setdefault(section, []).extend(headers)
    parents = {block.id: block.section for block in blocks if block.kind in HEADINGS}
    waiting: list[StructureBlock] = []
    for (section, group), after in zip(groups.items(), [*list(groups)[1:], None], strict=False):
        waiting += group
        is_bare = all(b.kind in HEADINGS or b.furniture or not content_of(b) for b in group)
        if not (is_bare and after is not None and parents.get(after) == section):
            yield section, waiting
            waiting = []


def _path(headings: Mapping[int, StructureBlock], section: int | None) -> tuple[str, ...]:
    if section is None:
        return ()
    return (*_path(headings, headings[section].section), plain(content_of(headings[section])))


def chunks_of(
    document: Document,
    size: int = CHUNK_SIZE,
    *,
    length: Callable[[str], int] = len,
    furniture: str = "once",
) -> Iterator[Chunk]:
    """Plain text whose `length` is less than `size`, and never of two sections.

    `length` counts characters, unless another function is given, such as one that counts tokens.
    `furniture` says what becomes of headers and footers: "once", "drop" or "keep".
    """
    check_chunk_size(size)
    shown, regions = shown_blocks(document, furniture), regions_by_reference(document)
    headings = {block.id: block for block in shown.blocks if block.kind in HEADINGS}
    counted = {page: found.number for page, found in shown.page_numbers.items()}
    printed = {page.page: page.printed_page or counted.get(page.page) for page in document.pages}
    seen = Counter[str]()

    def fits(text: str) -> bool:
        return length(text) < size

    for section, own in _sections(shown.blocks):
        for held in _packed(_pieces(own, regions, fits), fits):
            if not (text := _text(held)).strip():
                continue
            cited = dict.fromkeys(reference for piece in held for reference in piece.regions)
            citations = tuple(
                Citation(r.page, r.id, regions[r].box, printed[r.page]) for r in cited
            )
            name = ascii((document.source, document.source_sha256, citations[0].page, text))
            seen[name] += 1
            yield Chunk(
                document.source,
                text,
                _path(headings, section),
                citations,
                id=str(uuid.uuid5(uuid.NAMESPACE_URL, f"{name}{seen[name]}")),
                source_sha256=document.source_sha256,
                kinds=tuple(dict.fromkeys(piece.kind for piece in held)),
                printed_page=citations[0].printed_page,
            )
