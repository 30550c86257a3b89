"""A document's tables, each whole, with its title, its units and its numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from layoutcli.content.tables.continuation import joined
from layoutcli.content.tables.numbers import (
    decimal_mark,
    exact_number,
    is_nil,
    table_mark,
    with_numbers,
)
from layoutcli.geometry import union
from layoutcli.results.cells import column_count, header_count, rows_of
from layoutcli.results.structure import Citation, StructureBlock
from layoutcli.results.types import Cell, Document, Notice
from layoutcli.structure.document import blocks_of, regions_by_reference
from layoutcli.text.lexicon import any_word

LONGEST_NOTE = 80  # characters: a longer text is a sentence that only mentions millions
BLOCKS_ABOVE = 3  # a note of units may stand so far above its table

_MONEY = r"(?:[$€£¥₹]|USD|EUR|GBP|CHF)"
_MAGNITUDE, _CURRENCY = any_word("magnitudes"), any_word("currencies")
_UNITS = re.compile(
    # "in millions", "in € Mio." and "in euros", but not "in €5 notes"
    rf"\b{any_word('in_units')} (?:{_MONEY} ?)?(?:{_MAGNITUDE}|{_MONEY}|{_CURRENCY})(?!\w)(?!\.? ?\d)"
    # "millions of dollars" and "Mio. €"
    rf"|\b{_MAGNITUDE}\.? (?:\w+ ){{0,2}}(?:{_CURRENCY}|{_MONEY})(?!\w)(?! ?\d)"
    # "$'000", "£m" and "EUR million"
    rf"|(?<!\w){_MONEY} ?(?:['’]?000s?|m|mn|bn|k|{_MAGNITUDE})\b(?![.,]\d)"
    # "T€", "x € 1.000" and "(000s)"
    r"|\b[TKM](?:€|EUR\b)|(?<!\w)[x×] ?(?:€ ?)?1[.,]?000\b|\(['’]?000s?\)",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"\d ?$")
_BRACKETED = re.compile(r"\(([^()]*)\)")


@dataclass(frozen=True, slots=True)
class DocumentTable:
    cells: tuple[Cell, ...]
    parts: tuple[Citation, ...]  # the regions that hold the table, or some of its rows
    place: int  # among the tables that begin on its page, from 1
    caption: str | None
    title: str | None  # the caption, a first row that is one cell, or the heading over the table
    units: str | None  # such as "in millions"
    warnings: tuple[Notice, ...]

    @property
    def name(self) -> str:
        """Such as p0004-t1, for the first table that begins on page 4."""
        return f"p{self.parts[0].page:04d}-t{self.place}"


def units_in(text: str) -> str | None:
    """The note of units in this text: what its brackets hold, or all of a short text."""
    for note in (*_BRACKETED.findall(text), text):
        found = _UNITS.search(note)
        if found and len(note) <= LONGEST_NOTE and not _AMOUNT.search(note[: found.start()]):
            return str(note)
    return None


def _texts_above(table: StructureBlock, blocks: Sequence[StructureBlock]) -> list[str]:
    """Of the few blocks before the table, the nearest first, as far as another table or page."""
    texts = []
    for block in reversed(blocks[max(0, table.id - BLOCKS_ABOVE) : table.id]):
        if block.kind in ("table", "figure") or block.regions[-1].page != table.regions[0].page:
            break
        texts.append(block.text)
    return texts


def _title_row(cells: Sequence[Cell]) -> str | None:
    first = cells[0]
    is_title = first.header and first.column_span == column_count(cells) > 1
    return first.text if is_title and not units_in(first.text) else None


def tables_of(document: Document) -> list[DocumentTable]:
    """The tables that have cells, in reading order. One that goes on over pages is one table."""
    blocks, regions = blocks_of(document), regions_by_reference(document)
    warnings = {page.page: page.warnings for page in document.pages}
    mark = table_mark(cell for region in regions.values() for cell in region.cells or ())
    mark = mark or decimal_mark(w for r in regions.values() for w in (r.text or "").split())
    tables: list[DocumentTable] = []
    for block in blocks:
        held = [ref for ref in block.regions if regions[ref].cells]
        if not held:
            continue
        cells = with_numbers(joined([regions[ref].cells or () for ref in held]), mark)
        caption = None if block.caption is None else blocks[block.caption].text
        heading = None if block.section is None else blocks[block.section].text
        top = [cell.text for cell in cells if cell.row <= header_count(cells)]
        notes = map(units_in, [*top, caption or "", *_texts_above(block, blocks)])
        tables.append(
            DocumentTable(
                cells=cells,
                parts=tuple(Citation(ref.page, ref.id, regions[ref].box) for ref in held),
                place=1 + sum(table.parts[0].page == held[0].page for table in tables),
                caption=caption or None,
                title=caption or _title_row(cells) or heading,
                units=next(filter(None, notes), None),
                warnings=tuple(n for r in held for n in warnings[r.page] if n.region == r.id),
            )
        )
    return tables


def _one_header_row(cells: Sequence[Cell]) -> list[Cell]:
    """Each column is named by all the headings over it, from the top down."""
    depth = header_count(cells)
    if depth < 2:
        return list(cells)
    head = [cell for cell in cells if cell.row < depth]
    box = union(cell.box for cell in head)
    names = (
        " ".join(filter(None, dict.fromkeys(texts))) for texts in zip(*rows_of(head), strict=True)
    )
    return [Cell(0, column, 1, 1, True, box, name) for column, name in enumerate(names)] + [
        replace(cell, row=cell.row - depth + 1) for cell in cells if cell.row >= depth
    ]


def with_plain_numbers(table: DocumentTable) -> DocumentTable:
    """The table for machines: "(1,204.50)" is -1204.50, a dash is empty, and one row heads it."""
    numeric = {cell.column for cell in table.cells if cell.number is not None}

    def plain(cell: Cell) -> Cell:
        if (number := exact_number(cell)) is not None:
            return replace(cell, text=f"{number:f}", spans=())
        is_missing = not cell.header and cell.column in numeric and is_nil(cell.text)
        return replace(cell, text="", spans=()) if is_missing else cell

    return replace(table, cells=tuple(map(plain, _one_header_row(table.cells))))
