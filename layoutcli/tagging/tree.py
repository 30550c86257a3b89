"""A document's blocks as structure elements, with slots for what its pages paint."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from pikepdf import Name

from layoutcli.geometry import Box, share_inside, union
from layoutcli.pages.frame import Frame
from layoutcli.results.cells import column_count, row_count
from layoutcli.results.structure import RegionRef, StructureBlock
from layoutcli.results.types import Cell, Document, Notice
from layoutcli.structure.document import blocks_of, regions_by_reference
from layoutcli.tagging.elements import Area, Element, PageSlots, Slot
from layoutcli.tagging.request import ToDo
from layoutcli.tagging.stretches import AS_WHOLE_REGIONS, Stretch, parts_of

DEEPEST_HEADING = 6
ROLES = {"title": "Title", "caption": "Caption"}
NUMBERINGS = {
    "Decimal": re.compile(r"\W*\d[\d.]*\W*"),
    "LowerRoman": re.compile(r"\W*[ivx]+\W*"),
    "UpperRoman": re.compile(r"\W*[IVX]+\W*"),
    "LowerAlpha": re.compile(r"\W+[a-z]\W*|[a-z]\W+"),
    "UpperAlpha": re.compile(r"\W*[A-Z]\W*"),
    "Disc": re.compile(r"[•●·]"),
    "Circle": re.compile(r"[◦○o]"),
    "Square": re.compile(r"[▪■]"),
}
_LEADER = re.compile(r"(?:[.·…_] ?){4,}")
_LINE = re.compile(r"\S.*")


def _cuts(block: StructureBlock) -> list[int]:
    """Where an inline element begins or ends in its text."""
    if block.kind in AS_WHOLE_REGIONS:
        return []
    spans = [(span.start, span.end) for span in block.spans if span.latex or span.code]
    return sorted({at for pair in spans + [(m.start, m.end) for m in block.marks] for at in pair})


def _inline(block: StructureBlock, at: int) -> tuple[object, Element] | None:
    """What the character at this place is part of, and an element for that."""
    for span in block.spans:
        if span.start <= at < span.end and (span.latex or span.code):
            return span, Element("Formula", alt=span.latex) if span.latex else Element("Code")
    marks = (mark for mark in block.marks if mark.start <= at < mark.end)
    return next(((mark, Element("Reference")) for mark in marks), None)


def _in_lists(blocks: Sequence[StructureBlock]) -> set[int]:
    """The blocks between two items that do not end the list: a page's foot, or all before a sub-item."""
    found = set[int]()
    for item, following in pairwise(block for block in blocks if block.kind == "list_item"):
        between = blocks[item.id + 1 : following.id]
        is_aside = all(block.kind == "note" or block.furniture for block in between)
        has_heading = any(block.kind in ("title", "heading") for block in between)
        if is_aside or ((following.level or 1) > 1 and not has_heading):
            found.update(block.id for block in between)
    return found


def _has_row_headers(cells: Sequence[Cell]) -> bool:
    """Whether the first column names rows of numbers."""
    body = [cell for cell in cells if cell.text and not cell.header]
    first = [cell.number is None for cell in body if cell.column == 0]
    others = [cell.number is not None for cell in body if cell.column > 0]
    return 2 * sum(first) > len(first) and 2 * sum(others) > len(others)


def _with_gaps_filled(cells: Sequence[Cell]) -> list[Cell]:
    """A reader counts cells to know the column, so each row must have them all."""
    taken = {
        (cell.row + down, cell.column + across)
        for cell in cells
        for down in range(cell.row_span)
        for across in range(cell.column_span)
    }
    places = ((row, col) for row in range(row_count(cells)) for col in range(column_count(cells)))
    gaps = [Cell(*place, 1, 1, False, (0, 0, 0, 0), "") for place in places if place not in taken]
    return sorted([*cells, *gaps], key=lambda cell: (cell.row, cell.column))


def _cell_element(cell: Cell, has_row_headers: bool) -> Element:
    names_its_row = has_row_headers and cell.column == 0 and bool(cell.text)
    spans = {"/RowSpan": cell.row_span, "/ColSpan": cell.column_span}
    attributes: dict[str, object] = {key: span for key, span in spans.items() if span > 1}
    if cell.header or names_its_row:
        attributes["/Scope"] = Name.Column if cell.header else Name.Row
    role = "TH" if "/Scope" in attributes else "TD"
    return Element(role, attributes=attributes and {"/O": Name.Table} | attributes)


class Tree:
    """`root` is whole but for its slots, which `pages` lists for each page."""

    def __init__(self, document: Document, frames: Mapping[int, Frame]) -> None:
        self.root, self.to_do = Element("Document"), list[ToDo]()
        self.pages = {page.page: PageSlots(Slot("Document")) for page in document.pages}
        self.blocks, self.regions = blocks_of(document), regions_by_reference(document)
        self._frames, self._parts = frames, parts_of(self.blocks, self.regions, _cuts)
        self._lists: list[tuple[Element, Element]] = []  # those open, each with its last body
        in_tables = {
            block.caption
            for block in self.blocks
            if self._has_cells(block) and block.caption in (block.id - 1, block.id + 1)
        }
        waiting = sorted(self.pages, reverse=True)
        in_lists = _in_lists(self.blocks)
        for block in self.blocks:
            if block.kind != "list_item" and block.id not in in_lists:
                self._lists = []
                while waiting and waiting[-1] < block.regions[0].page:
                    self.root.kids.append(self.pages[waiting.pop()].last)
            if block.id not in in_tables:
                self._add(block)
        self.root.kids += [self.pages[number].last for number in reversed(waiting)]

    @property
    def _holder(self) -> Element:
        """What the next block goes into."""
        return self._lists[-1][1] if self._lists else self.root

    def _has_cells(self, block: StructureBlock) -> bool:
        return block.kind == "table" and any(self.regions[ref].cells for ref in block.regions)

    def _add(self, block: StructureBlock) -> None:
        if self._has_cells(block):
            self._add_table(block)
        elif block.kind in ("figure", "table"):
            self._add_figure(block)
        elif block.kind == "formula":
            self._add_formula(block)
        elif block.kind == "list_item":
            self._add_item(block)
        elif block.kind == "note":
            self._add_note(block)
        elif block.kind == "contents":
            self._add_contents(block)
        elif block.kind == "code":
            self._write(self._holder.add(Element("P")).add(Element("Code")), block)
        elif block.kind == "heading":
            level = min(block.level or 1, DEEPEST_HEADING)
            self._write(self._holder.add(Element(f"H{level}")), block)
        else:
            self._write(self._holder.add(Element(ROLES.get(block.kind, "P"))), block)

    def _take(self, stretch: Stretch, slot: Slot) -> None:
        of_region = self.pages[stretch.region.page].stretches.setdefault(stretch.region.id, [])
        of_region.append((stretch.start, stretch.end, slot))

    def _fill(self, element: Element, stretches: Sequence[Stretch], text: str) -> None:
        for _, on_page in groupby(stretches, key=lambda stretch: stretch.region.page):
            slot = element.slot(text)
            for stretch in on_page:
                self._take(stretch, slot)

    def _write(self, element: Element, block: StructureBlock, with_marker: bool = True) -> None:
        """The block's text, with its inline formulas, its code and its notes' marks."""
        marker, *parts = self._parts[block.id]
        self._fill(element, marker if with_marker else [], block.text)
        inline: dict[object, Element] = {}
        for start, stretches in zip([0, *_cuts(block)], parts, strict=True):
            holder = element
            if block.kind not in AS_WHOLE_REGIONS and (found := _inline(block, start)):
                key, made = found
                holder = inline[key] = inline.get(key) or element.add(made)
            self._fill(holder, stretches, block.text)

    def _label(self, element: Element, block: StructureBlock) -> None:
        """A bullet is often a letter in a font of symbols, so the label says what it is."""
        marker = block.marker or ""
        label = element.add(Element("Lbl", actual_text=None if marker.isascii() else marker))
        self._fill(label, self._parts[block.id][0], marker)

    def _add_item(self, block: StructureBlock) -> None:
        level = min(block.level or 1, len(self._lists) + 1)
        del self._lists[level:]
        if len(self._lists) == level:
            items, _ = self._lists.pop()
        else:
            kinds = (
                kind for kind, form in NUMBERINGS.items() if form.fullmatch(block.marker or "")
            )
            numbering = {"/O": Name.List, "/ListNumbering": Name("/" + next(kinds, "None"))}
            items = self._holder.add(Element("L", attributes=numbering))
        item = items.add(Element("LI"))
        self._label(item, block)
        self._lists.append((items, body := item.add(Element("LBody"))))
        self._write(body, block, with_marker=False)

    def _add_note(self, block: StructureBlock) -> None:
        placement = {"/O": Name.Layout, "/Placement": Name.Block}
        note = self._holder.add(Element("Note", attributes=placement, id=f"note{block.id:06d}"))
        self._label(note, block)
        self._write(note.add(Element("P")), block, with_marker=False)

    def _lines(self, block: StructureBlock) -> Iterator[tuple[str, list[Stretch]]]:
        """Each line of a table of contents, and its characters without the leader."""
        for whole in self._parts[block.id][1]:
            text = self.regions[whole.region].text or ""
            for line in _LINE.finditer(text, whole.start, whole.end):
                leaders = (
                    at for dots in _LEADER.finditer(text, *line.span()) for at in dots.span()
                )
                edges = list(pairwise([line.start(), *leaders, line.end()]))[::2]
                yield line[0], [Stretch(whole.region, start, end) for start, end in edges]

    def _add_contents(self, block: StructureBlock) -> None:
        contents, entry = self._holder.add(Element("TOC")), None
        for line, stretches in self._lines(block):
            if entry is None or not (line[0].islower() or line.isdecimal() or _LEADER.match(line)):
                entry = contents.add(Element("TOCI")).add(Element("Reference"))
            self._fill(entry, stretches, line)
            if line[-1].isdecimal():  # its page
                entry = None

    def _note_to_do(self, ref: RegionRef, code: str, message: str) -> None:
        self.to_do.append((ref.page, Notice(code, f"region {ref.id}: {message}", ref.id)))

    def _add_area(self, holder: Element, element: Element, page: int, box: Box) -> Slot:
        user_box = [round(edge, 2) for edge in self._frames[page].to_user([box])[0].tolist()]
        element.attributes = {"/O": Name.Layout, "/Placement": Name.Block, "/BBox": user_box}
        slot = holder.add(element).slot()
        self.pages[page].areas.append(Area(box, slot, holder.slot()))
        return slot

    def _add_pictured(self, block: StructureBlock, role: str, alt: str | None) -> None:
        for page, refs in groupby(block.regions, key=lambda ref: ref.page):
            box = union(self.regions[ref].box for ref in refs)
            slot = self._add_area(self._holder, Element(role, alt=alt), page, box)
            slot.text = " ".join(block.text.split()) + " "
            for stretch in self._parts[block.id][1]:
                if stretch.region.page == page:
                    self._take(stretch, slot)

    def _add_figure(self, block: StructureBlock) -> None:
        """Also for a table without words. An empty `alt` says that a picture is decoration."""
        alts = [alt for ref in block.regions if (alt := self.regions[ref].alt) is not None]
        if alts and not "".join(alts).strip():
            self._write(self._holder.add(Element("P")), block)
            return
        caption = None if block.caption is None else self.blocks[block.caption].text
        alt = " ".join(dict.fromkeys(filter(None, alts))) or caption
        self._add_pictured(block, "Figure", alt)
        if not alt:
            self._note_to_do(
                block.regions[0], "no_alt", f"the {block.kind} has no alternative text"
            )

    def _add_formula(self, block: StructureBlock) -> None:
        regions = [self.regions[ref] for ref in block.regions]
        texts = (region.alt or region.latex or region.text or "" for region in regions)
        alt = " ".join(" ".join(texts).split())
        self._add_pictured(block, "Formula", alt or None)
        if not alt:
            self._note_to_do(block.regions[0], "no_alt", "the formula has no alternative text")

    def _add_rows(self, table: Element, ref: RegionRef, inner: Sequence[RegionRef]) -> None:
        """`inner` are the block's other regions that lie in this one."""
        cells, slots = self.regions[ref].cells or (), list[tuple[Box, Slot]]()
        rows = [table.add(Element("TR")) for _ in range(row_count(cells))]
        has_row_headers, holders = _has_row_headers(cells), list[tuple[Box, Element]]()
        for cell in _with_gaps_filled(cells):
            element = rows[cell.row].add(_cell_element(cell, has_row_headers))
            if any(cell.box):
                slots.append((cell.box, element.slot(cell.text)))
                holders.append((cell.box, element))
        self.pages[ref.page].cells |= dict.fromkeys([ref.id, *(each.id for each in inner)], slots)
        for each in inner:
            picture = self.regions[each]
            if picture.label == "picture" and picture.alt != "":
                _, holder = max(holders, key=lambda held: share_inside(picture.box, held[0]))
                self._add_area(holder, Element("Figure", alt=picture.alt), ref.page, picture.box)
                if not picture.alt:
                    self._note_to_do(each, "no_alt", "the figure has no alternative text")

    def _add_table(self, block: StructureBlock) -> None:
        """Its parts on several pages are one table, as far as they have the same columns."""
        parts = [ref for ref in block.regions if self.regions[ref].cells]
        tables = []
        for _, alike in groupby(parts, key=lambda ref: column_count(self.regions[ref].cells or ())):
            tables.append(self._holder.add(Element("Table")))
            for ref in alike:
                on_page = (each for each in block.regions if each.page == ref.page)
                inner = [each for each in on_page if self.regions[each].parent == ref.id]
                self._add_rows(tables[-1], ref, [each for each in inner if each not in parts])
        in_cells = {ref for ref in block.regions if ref.id in self.pages[ref.page].cells}
        others = [each for each in self._parts[block.id][1] if each.region not in in_cells]
        self._fill(self._holder.add(Element("P")), others, block.text)
        if block.caption is not None and abs(block.caption - block.id) == 1:
            self._write(caption := Element("Caption"), self.blocks[block.caption])
            if block.caption < block.id:
                tables[0].kids.insert(0, caption)
            else:
                tables[-1].add(caption)
        if not any(cell.header for cell in self.regions[parts[0]].cells or ()):
            self._note_to_do(parts[0], "no_header", "no header row was found in the table")
