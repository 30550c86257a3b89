"""A document's structure as Markdown, in which nothing that the document says can act as markup."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from layoutcli.outputs.markdown_text import displayed_formula, fenced, heading, inline, paragraph
from layoutcli.outputs.tables import has_spans, table_markdown
from layoutcli.results.spans import Span
from layoutcli.results.structure import CHECKED, PICTURED, UNCHECKED, RegionRef, StructureBlock
from layoutcli.results.types import UNREADABLE, Cell, Document, Region
from layoutcli.structure.document import regions_by_reference
from layoutcli.structure.drafts import HEADINGS
from layoutcli.structure.links import HeadingFinder
from layoutcli.structure.plain_text import content_of, plain, printed_mark
from layoutcli.structure.showing import shown_blocks
from layoutcli.structure.tables import cell_starts, table_cells, table_text
from layoutcli.text.styled import Styled, stacked

_MARK = "\ufdd0"  # never a character of text: it keeps a note's place while the rest is escaped
_ORDERED = re.compile(r"([0-9]{1,9})([.)])")
# Where footnotes are not known, "[^1]: Ibid." would define a link, and show nothing.
_LIKE_A_LINK = re.compile(r"\S+(?: [\"'(].*)?")
_LEADER = re.compile(r"(?: ?[.·…_]){4,} ?")
_TASKS = {CHECKED: "[x] ", UNCHECKED: "[ ] "}
BREAK = "<!-- -->"


@dataclass(frozen=True)
class _Context:
    blocks: Mapping[int, StructureBlock]  # by id, in reading order
    regions: Mapping[RegionRef, Region]
    labels: Mapping[int, str]  # of the notes that are cited
    images: Mapping[RegionRef, str]
    anchors: Mapping[int, str]  # of the headings
    finder: HeadingFinder


@dataclass(frozen=True)
class _OpenItem:
    level: int
    bullet: str  # "-", or a number with its delimiter
    indent: int  # of the item's text


def _note_labels(blocks: Mapping[int, StructureBlock], prefix: str) -> dict[int, str]:
    """The printed number or letter, made unique where numbering starts again."""
    labels, seen = {}, Counter[str]()
    cited = dict.fromkeys(mark.note for block in blocks.values() for mark in block.marks)
    for note in (blocks[index] for index in cited):
        name = "".join(filter(str.isalnum, note.marker or "")) or "note"
        seen[name] += 1
        labels[note.id] = prefix + name + (f"-{seen[name]}" if seen[name] > 1 else "")
    return labels


def _anchors(blocks: Sequence[StructureBlock]) -> dict[int, str]:
    """As GitHub makes them: a heading's words in small letters, counted where they come again."""
    anchors, seen = {}, Counter[str]()
    for block in blocks:
        if block.kind in HEADINGS:
            name = re.sub(r"[^\w -]", "", plain(content_of(block)).lower()).replace(" ", "-")
            anchors[block.id] = f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1
    return anchors


def _linked(content: Styled, context: _Context) -> Styled:
    """With each link into the document leading to a heading's anchor, or nowhere."""

    def resolved(span: Span) -> Span:
        if not span.link or not span.link.startswith("#"):
            return span
        target = context.finder.heading(span.link, content.text[span.start : span.end])
        return replace(span, link=f"#{context.anchors[target.id]}" if target else None)

    return Styled(content.text, tuple(map(resolved, content.spans)))


def _holding_marks(content: Styled, block: StructureBlock, start: int = 0) -> Styled:
    """Text that begins at `start` of the block's, with a placeholder for each mark of a note."""
    marks = (mark for mark in block.marks if start <= mark.start < start + len(content))
    content = Styled(content.text.replace(_MARK, "\ufffd"), content.spans)
    return content.edited((mark.start - start, mark.end - start, _MARK) for mark in marks)


def _content(block: StructureBlock, context: _Context) -> Styled:
    return _holding_marks(_linked(Styled(block.text, block.spans), context), block)


def _unemphasised(content: Styled) -> tuple[Span, ...]:
    """The spans of a heading or caption, whose own markup says how it is set."""
    is_italic = sum(s.end - s.start for s in content.spans if s.italic) > len(content) / 2
    return tuple(replace(s, bold=False, italic=s.italic and not is_italic) for s in content.spans)


def _cited(line: str, block: StructureBlock, context: _Context) -> str:
    """Puts the references in, and keeps what stands beside them from making links of them."""
    line = re.sub(rf"(?<!\\)(?:\\\\)*(?=[\\!]{_MARK})|(?<={_MARK})(?=\()", r"\g<0>\\", line)
    labels = (context.labels[mark.note] for mark in block.marks)
    return re.sub(_MARK, lambda _: f"[^{next(labels)}]", line) if block.marks else line


def _note(block: StructureBlock, context: _Context) -> str:
    content = _content(block, context)
    if block.id not in context.labels:
        content = stacked([Styled(printed_mark(block, context.regions)), content], " ")
        return paragraph(content.text, content.spans)
    text = paragraph(content.text, content.spans)
    ending = f" {BREAK}" if _LIKE_A_LINK.fullmatch(text) else ""
    return f"[^{context.labels[block.id]}]: {text}{ending}"


def _image(block: StructureBlock, context: _Context) -> str | None:
    """A link to the block's picture, if it has a file."""
    if not (address := context.images.get(block.regions[0])):
        return None
    caption = block.caption is not None and context.blocks[block.caption].text
    name = block.alt or caption or ("picture" if block.kind == "figure" else block.kind)
    return f"![{inline(name, also='[]`')}]({address})"


def _picture(block: StructureBlock, context: _Context) -> str:
    """Its link or its place, and then the words that lie in it."""
    image, content = _image(block, context), _content(block, context)
    place = f"<!-- {'picture' if block.kind == 'figure' else block.kind} -->"
    pieces = [image] if image else [place, paragraph(block.alt or "")]
    return "\n\n".join(filter(None, [*pieces, paragraph(content.text, content.spans)]))


def _formula(block: StructureBlock, context: _Context) -> str:
    """One that was not read keeps its lines in a fence, below its picture."""
    if block.latex:
        return displayed_formula(block.latex)
    if any(span.latex for span in block.spans):  # a sentence with formulas in it
        return paragraph(block.text.replace("\n", " "), _content(block, context).spans)
    return "\n\n".join(filter(None, [_image(block, context), fenced(block.text)]))


def _listing(block: StructureBlock, context: _Context) -> str:
    """A fence would not show an algorithm's formulas, so that is lines of text, indented alike."""
    if not any(span.latex for span in block.spans):
        return fenced(block.text)
    content = _content(block, context)
    lines = (
        "&ensp;" * len(found[1]) + paragraph(line.text, line.spans)
        for found in re.finditer(r"( *)(\S.*)", content.text)
        if plain(line := content[found.start(2) : found.end()]).strip()
    )
    return "  \n".join(lines)


def _can_cite(block: StructureBlock, regions: Mapping[RegionRef, Region]) -> bool:
    """No reference works inside HTML or a fence, and a renderer drops a footnote that has none."""
    if block.kind != "table" or not block.marks:
        return True
    cells = table_cells(block, regions)
    return not has_spans(cells) and table_text(cells).text == block.text


def _table(block: StructureBlock, context: _Context) -> str:
    cells = table_cells(block, context.regions)
    starts = {cell: start for start, cell in cell_starts(cells)} if block.marks else {}

    def written(cell: Cell) -> Cell:
        if cell not in starts and not cell.spans:
            return cell
        content = _linked(Styled(cell.text, cell.spans), context)
        content = _holding_marks(content, block, starts.get(cell, 0))
        return replace(cell, text=content.text, spans=content.spans)

    return _cited(table_markdown(list(map(written, cells))), block, context) or fenced(block.text)


def _contents(content: Styled) -> str:
    entries = []
    for found in re.finditer(".+", content.text):
        line = content[found.start() : found.end()]
        line = line.edited((*leader.span(), " … ") for leader in _LEADER.finditer(line.text))
        entries.append(paragraph(line.text, _unemphasised(line)))
    return "\n".join(f"- {entry}" for entry in entries if entry)


def _text(block: StructureBlock, context: _Context) -> str:
    content = _content(block, context)
    if block.kind == "contents":
        return _contents(content)
    if block.kind in HEADINGS:
        return heading(content.text, (block.level or 0) + 1, _unemphasised(content))
    if block.kind == "caption":
        upright = [replace(span, bold=False, italic=False) for span in content.spans]
        return f"*{words}*" if (words := inline(content.text, upright, also="*")) else ""
    match content.spans:
        case [Span(start=0, end=end, latex=str(latex))] if latex and end == len(content):
            return displayed_formula(latex)
    return paragraph(content.text, content.spans)


def _block(block: StructureBlock, context: _Context) -> str:
    if block.kind == "figure" or (block.kind in PICTURED and not (block.text or block.latex)):
        return _picture(block, context)
    if not plain(content_of(block)).strip():
        return ""
    match block.kind:
        case "note":
            return _note(block, context)
        case "table":
            return _table(block, context)
        case "formula":
            return _formula(block, context)
        case "code":
            return _listing(block, context)
    return _cited(_text(block, context), block, context)


def _goes_on(above: str, bullet: str) -> bool:
    """Whether a renderer, which counts for itself, would show the number that was printed."""
    upper, lower = _ORDERED.fullmatch(above), _ORDERED.fullmatch(bullet)
    return not (upper and lower) or upper[2] != lower[2] or int(lower[1]) == int(upper[1]) + 1


def _item(block: StructureBlock, context: _Context, open_: list[_OpenItem]) -> str:
    """With the line break before it. `open_` holds the items that it may stand under."""
    marker, level, is_first = block.marker or "", block.level or 1, not open_
    is_numbered = bool(_ORDERED.fullmatch(marker))
    bullet, content = marker if is_numbered else "-", _content(block, context)
    if (not is_numbered and len(marker) > 1) or marker.isnumeric():  # "(a)" is part of what it says
        content = stacked([Styled(marker), content], " ")
    sibling = None
    while open_ and open_[-1].level >= level:
        sibling = open_.pop()
    indent = " " * (open_[-1].indent if open_ else 0)
    open_.append(_OpenItem(level, bullet, len(indent) + len(bullet) + 1))
    text = paragraph(content.text, content.spans, indent=" " * open_[-1].indent)
    line = f"{indent}{bullet} {_TASKS.get(marker, '')}{_cited(text, block, context)}"
    if sibling and not _goes_on(sibling.bullet, bullet):
        return f"\n\n{indent}{BREAK}\n\n{line}"
    # Only a list that counts from 1 may begin directly below a line of text.
    needs_room = is_first or (not sibling and is_numbered and int(marker[:-1]) != 1)
    return ("\n\n" if needs_room else "\n") + line


def _comments(document: Document, page_markers: bool) -> Iterator[tuple[tuple[int, int], str]]:
    """In order, each with the page and the region before which it stands."""
    for page in document.pages:
        if page_markers and page.error is None:
            yield (page.page, 0), f"<!-- page {page.page} -->"
        unread = (notice.region or 0 for notice in page.warnings if notice.code == UNREADABLE)
        for region in sorted(set(unread)):
            yield (page.page, region), f"<!-- unreadable text on page {page.page} -->"


def _pieces(context: _Context, comments: Sequence[tuple[tuple[int, int], str]]) -> Iterator[str]:
    """Each begins with the line breaks that part it from the one before."""
    waiting = list(reversed(comments))
    open_: list[_OpenItem] = []
    for block in context.blocks.values():
        if block.kind != "list_item":
            open_.clear()
        first = block.regions[0]
        while waiting and waiting[-1][0] <= (first.page, 0 if block.furniture else first.id):
            yield ("\n" + " " * open_[-1].indent if open_ else "\n\n") + waiting.pop()[1]
        if block.kind == "list_item":
            yield _item(block, context, open_)
        elif text := _block(block, context):
            yield "\n\n" + text
    yield from (f"\n\n{comment}" for _, comment in reversed(waiting))


def markdown(
    document: Document,
    *,
    page_markers: bool = False,
    images: Mapping[RegionRef, str] | None = None,
    note_prefix: str = "",
    furniture: str = "once",
) -> str:
    """Needs regions with their text. Pages that failed add nothing.

    `images` gives the address of a figure's picture, by the figure's first region. `note_prefix`
    keeps the footnotes of several documents apart in one file. `furniture` says what becomes of
    headers and footers: "once", "drop" or "keep".
    """
    regions, shown = regions_by_reference(document), shown_blocks(document, furniture).blocks
    blocks = {b.id: b if _can_cite(b, regions) else replace(b, marks=()) for b in shown}
    labels, finder = _note_labels(blocks, note_prefix), HeadingFinder(document, shown)
    context = _Context(blocks, regions, labels, images or {}, _anchors(shown), finder)
    text = "".join(_pieces(context, list(_comments(document, page_markers)))).lstrip("\n")
    return text + "\n" if text else ""
