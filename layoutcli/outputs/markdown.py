"""A document's structure as Markdown, in which nothing that the document says can act as markup."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from layoutcli.content.tables.continuation import joined
from layoutcli.outputs.markdown_text import fenced, heading, inline, paragraph, printable
from layoutcli.outputs.tables import has_spans, pipe_table, table_markdown
from layoutcli.results.cells import rows_of
from layoutcli.results.structure import CHECKED, UNCHECKED, RegionRef, StructureBlock
from layoutcli.results.types import Cell, Document, Region
from layoutcli.structure.document import blocks_of, regions_by_reference
from layoutcli.structure.drafts import CELL_GAP
from layoutcli.text.lexicon import raised

_MARK = "\ufdd0"  # never a character of text: it keeps a note's place while the rest is escaped
_ORDERED = re.compile(r"([0-9]{1,9})([.)])")
# Where footnotes are not known, "[^1]: Ibid." would define a link, and show nothing.
_LIKE_A_LINK = re.compile(r"\S+(?: [\"'(].*)?")
_LEADER = re.compile(r"(?: ?[.·…_]){4,} ?")
_TASKS = {CHECKED: "[x] ", UNCHECKED: "[ ] "}
BREAK = "<!-- -->"


@dataclass(frozen=True)
class _Context:
    blocks: Sequence[StructureBlock]
    regions: Mapping[RegionRef, Region]
    labels: Mapping[int, str]  # of the notes that are cited
    images: Mapping[RegionRef, str]


@dataclass(frozen=True)
class _OpenItem:
    level: int
    bullet: str  # "-", or a number with its delimiter
    indent: int  # of the item's text


def _note_labels(blocks: Sequence[StructureBlock], prefix: str) -> dict[int, str]:
    """The printed number, made unique where numbering starts again."""
    labels, seen = {}, Counter[str]()
    cited = dict.fromkeys(mark.note for block in blocks for mark in block.marks)
    for note in (blocks[index] for index in cited):
        name = "".join(filter(str.isdecimal, note.marker or "")) or "note"
        seen[name] += 1
        labels[note.id] = prefix + name + (f"-{seen[name]}" if seen[name] > 1 else "")
    return labels


def _holding_marks(block: StructureBlock) -> str:
    text = block.text.replace(_MARK, "\ufffd")
    for mark in reversed(block.marks):
        text = text[: mark.start] + _MARK + text[mark.end :]
    return text


def _cited(line: str, block: StructureBlock, context: _Context) -> str:
    """Puts the references in, and keeps what stands beside them from making links of them."""
    line = re.sub(rf"(?<!\\)(?:\\\\)*(?=[\\!]{_MARK})|(?<={_MARK})(?=\()", r"\g<0>\\", line)
    labels = (context.labels[mark.note] for mark in block.marks)
    return re.sub(_MARK, lambda _: f"[^{next(labels)}]", line) if block.marks else line


def _note(block: StructureBlock, context: _Context) -> str:
    if block.id not in context.labels:
        return paragraph(f"{raised(block.marker or '')} {block.text}")
    text = paragraph(block.text)
    ending = f" {BREAK}" if _LIKE_A_LINK.fullmatch(text) else ""
    return f"[^{context.labels[block.id]}]: {text}{ending}"


def _picture(block: StructureBlock, context: _Context) -> str:
    kind = "picture" if block.kind == "figure" else block.kind
    address = context.images.get(block.regions[0])
    caption = kind if block.caption is None else context.blocks[block.caption].text
    place = f"![{inline(caption, also='[]`')}]({address})" if address else f"<!-- {kind} -->"
    words = paragraph(block.text)
    return f"{place}\n\n{words}" if words else place


def _cells(block: StructureBlock, regions: Mapping[RegionRef, Region]) -> tuple[Cell, ...]:
    parts = [regions[reference].cells or () for reference in block.regions]
    return joined(parts) if all(parts) else ()


def _rows(text: str) -> list[list[str]]:
    return [line.split(CELL_GAP) for line in text.split("\n")]


def _can_cite(block: StructureBlock, regions: Mapping[RegionRef, Region]) -> bool:
    """No reference works inside HTML or a fence, and a renderer drops a footnote that has none."""
    if block.kind != "table" or not block.marks:
        return True
    cells = _cells(block, regions)
    return not has_spans(cells) and _rows(block.text) == rows_of(cells)


def _table(block: StructureBlock, context: _Context) -> str:
    if block.marks:
        return _cited(pipe_table(_rows(_holding_marks(block))), block, context)
    return table_markdown(_cells(block, context.regions)) or fenced(block.text)


def _contents(block: StructureBlock) -> str:
    entries = (paragraph(_LEADER.sub(" … ", line)) for line in block.text.split("\n"))
    return "\n".join(f"- {entry}" for entry in entries if entry)


def _block(block: StructureBlock, context: _Context) -> str:
    if block.kind == "figure" or not block.text:
        return _picture(block, context)
    text = _holding_marks(block)
    match block.kind:
        case "note":
            return _note(block, context)
        case "table":
            return _table(block, context)
        case "contents":
            return _contents(block)
        case "code" | "formula":  # a formula's lines mean something, and are not TeX
            return fenced(block.text)
        case "title" | "heading":
            line = heading(text, (block.level or 0) + 1)
        case "caption":
            line = f"*{words}*" if (words := inline(text, also="*")) else ""
        case _:
            line = paragraph(text)
    return _cited(line, block, context)


def _goes_on(above: str, bullet: str) -> bool:
    """Whether a renderer, which counts for itself, would show the number that was printed."""
    upper, lower = _ORDERED.fullmatch(above), _ORDERED.fullmatch(bullet)
    return not (upper and lower) or upper[2] != lower[2] or int(lower[1]) == int(upper[1]) + 1


def _item(block: StructureBlock, context: _Context, open_: list[_OpenItem]) -> str:
    """With the line break before it. `open_` holds the items that it may stand under."""
    marker, level, is_first = block.marker or "", block.level or 1, not open_
    is_numbered = bool(_ORDERED.fullmatch(marker))
    bullet, text = marker if is_numbered else "-", _holding_marks(block)
    if (not is_numbered and len(marker) > 1) or marker.isnumeric():  # "(a)" is part of what it says
        text = f"{marker} {text}"
    sibling = None
    while open_ and open_[-1].level >= level:
        sibling = open_.pop()
    indent = " " * (open_[-1].indent if open_ else 0)
    open_.append(_OpenItem(level, bullet, len(indent) + len(bullet) + 1))
    line = f"{indent}{bullet} {_TASKS.get(marker, '')}{_cited(paragraph(text), block, context)}"
    if sibling and not _goes_on(sibling.bullet, bullet):
        return f"\n\n{indent}{BREAK}\n\n{line}"
    # Only a list that counts from 1 may begin directly below a line of text.
    needs_room = is_first or (not sibling and is_numbered and int(marker[:-1]) != 1)
    return ("\n\n" if needs_room else "\n") + line


def _pieces(context: _Context, marked_pages: Sequence[int]) -> Iterator[str]:
    """Each begins with the line breaks that part it from the one before."""
    pages = list(reversed(marked_pages))
    open_: list[_OpenItem] = []
    for block in context.blocks:
        if block.kind != "list_item":
            open_.clear()
        while pages and pages[-1] <= block.regions[0].page:
            lead = "\n" + " " * open_[-1].indent if open_ else "\n\n"
            yield f"{lead}<!-- page {pages.pop()} -->"
        if block.kind == "list_item":
            yield _item(block, context, open_)
        elif (not block.text or printable(block.text).strip()) and (text := _block(block, context)):
            yield "\n\n" + text
    yield from (f"\n\n<!-- page {number} -->" for number in reversed(pages))


def markdown(
    document: Document,
    *,
    page_markers: bool = False,
    images: Mapping[RegionRef, str] | None = None,
    note_prefix: str = "",
) -> str:
    """Needs regions with their text. Pages that failed add nothing.

    `images` gives the address of a figure's picture, by the figure's first region. `note_prefix`
    keeps the footnotes of several documents apart in one file.
    """
    regions = regions_by_reference(document)
    blocks = [b if _can_cite(b, regions) else replace(b, marks=()) for b in blocks_of(document)]
    context = _Context(blocks, regions, _note_labels(blocks, note_prefix), images or {})
    pages = [page.page for page in document.pages if page_markers and page.error is None]
    text = "".join(_pieces(context, pages)).lstrip("\n")
    return text + "\n" if text else ""
