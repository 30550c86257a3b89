"""Reads the tables of tagged PDFs, whose TR, TH and TD tags give every word its cell."""

import ctypes
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli import Options
from layoutcli.geometry import Box, grown, union
from layoutcli.models.catalog import find_card
from layoutcli.pages.source import open_source
from layoutcli.pipeline.preparing import Prepared, prepare
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.text.words import Word
from models.tables.truth import KnownTable, Place
from models.tagged.tags import tag_of

MOST_PAGES = 14  # of one document, so that no house style dominates
MARGIN = 4  # points around the words


class TaggedTable(NamedTuple):
    places: dict[int, Place]  # by marked-content id
    header: int | None


def _children(node: Any) -> list[Any]:
    count = raw.FPDF_StructElement_CountChildren(node)
    children = (raw.FPDF_StructElement_GetChildAtIndex(node, index) for index in range(count))
    return [child for child in children if child]


def _outermost(nodes: list[Any], *tags: str) -> Iterator[Any]:
    for node in nodes:
        yield from [node] if tag_of(node) in tags else _outermost(_children(node), *tags)


def _content_ids(node: Any) -> Iterator[int]:
    for index in range(raw.FPDF_StructElement_CountChildren(node)):
        if child := raw.FPDF_StructElement_GetChildAtIndex(node, index):
            yield from _content_ids(child)
        elif (found := raw.FPDF_StructElement_GetChildMarkedContentID(node, index)) >= 0:
            yield found


def _span(cell: Any, name: bytes) -> int:
    for index in range(raw.FPDF_StructElement_GetAttributeCount(cell)):
        attributes = raw.FPDF_StructElement_GetAttributeAtIndex(cell, index)
        value, number = raw.FPDF_StructElement_Attr_GetValue(attributes, name), ctypes.c_float()
        if value and raw.FPDF_StructElement_Attr_GetNumberValue(value, number):
            return max(1, int(number.value))
    return 1


def _tagged_table(node: Any) -> TaggedTable | None:
    """None unless its cells fill a rectangle: many writers leave the spans out."""
    places, taken, header = dict[int, Place](), set[tuple[int, int]](), 0
    rows = list(_outermost(_children(node), "TR"))
    for row, row_node in enumerate(rows):
        cells, column = list(_outermost(_children(row_node), "TH", "TD")), 0
        header += header == row and all(tag_of(cell) == "TH" for cell in cells[1:])
        for cell in cells:
            while (row, column) in taken:
                column += 1
            high, wide = min(_span(cell, b"RowSpan"), len(rows) - row), _span(cell, b"ColSpan")
            taken |= {(row + down, column + on) for down in range(high) for on in range(wide)}
            place = Place(row, row + high - 1, column, column + wide - 1)
            places |= dict.fromkeys(_content_ids(cell), place)
    width = len({column for _, column in taken})
    is_whole = len(rows) > 1 and width > 1 and len(taken) == width * len(rows)
    return TaggedTable(places, header if 0 < header < len(rows) else None) if is_whole else None


def _tagged_tables(page: pdfium.PdfPage) -> list[TaggedTable]:
    tree = raw.FPDF_StructTree_GetForPage(page)
    count = raw.FPDF_StructTree_CountChildren(tree)
    roots = [raw.FPDF_StructTree_GetChildAtIndex(tree, index) for index in range(count)]
    tables = [_tagged_table(node) for node in _outermost(list(filter(None, roots)), "Table")]
    raw.FPDF_StructTree_Close(tree)
    return [table for table in tables if table]


def _marked_boxes(page: pdfium.PdfPage) -> list[tuple[int, Box]]:
    left, _, _, top = page.get_bbox()
    marked = []
    for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=1):
        x0, y0, x1, y1 = item.get_bounds()
        box = (x0 - left, top - y1, x1 - left, top - y0)
        marked.append((raw.FPDFPageObj_GetMarkedContentID(item), box))
    return marked


def _is_in_order(words: list[Word], places: list[Place]) -> bool:
    """Whether the rows go down the page and the columns across it, as their tags claim."""
    rows, columns = defaultdict(list), defaultdict(list)
    for word, place in zip(words, places, strict=True):
        left, top, right, bottom = word.body
        if place.row == place.last_row:
            rows[place.row].append((top + bottom) / 2)
        if place.column == place.last_column:
            columns[place.column].append((left + right) / 2)
    return all(
        len(groups) > 1
        and all(max(groups[a]) < min(groups[b]) for a, b in pairwise(sorted(groups)))
        for groups in (rows, columns)
    )


def _known(
    table: TaggedTable, marked: list[tuple[int, Box]], prepared: Prepared, source: str
) -> KnownTable | None:
    own = [(table.places[number], box) for number, box in marked if number in table.places]
    if not own:
        return None
    x0, y0, x1, y1 = np.array([grown(box, 1) for _, box in own]).T
    left, top, right, bottom = union(box for _, box in own)
    words, places, strays = [], [], 0
    for word in prepared.content.words:
        x, y = (word.left + word.right) / 2, (word.top + word.bottom) / 2
        if left <= x <= right and top <= y <= bottom:
            distance = np.maximum(np.maximum(x0 - x, x - x1), np.maximum(y0 - y, y - y1))
            strays += distance.min() > word.size / 2
            # Without the page's glyphs, which would be stored with it.
            words.append(Word(word.text, word.box, word.body, word.size, word.bold, word.turn,
                              word.fixed_pitch, word.italic))  # fmt: skip
            places.append(own[distance.argmin()][0])
    if strays or not _is_in_order(words, places):
        return None
    box = grown(union(word.body for word in words), MARGIN)
    return KnownTable(words, places, list(prepared.rules), box, table.header, source)


def is_held_out(path: Path) -> bool:
    """A third of the documents are only scored."""
    return zlib.crc32(path.stem.encode()) % 3 == 0


def tables_in(path: Path) -> Iterator[KnownTable]:
    card, options, pages = find_card("wren"), Options(resize="bilinear", text=True, ocr="off"), 0
    with pdfium.PdfDocument(path) as pdf, closing(open_source(path.read_bytes())) as source:
        for index in range(len(pdf)):
            with closing(pdf[index]) as page:
                tables = [] if page.get_rotation() else _tagged_tables(page)
                marked = _marked_boxes(page) if tables else []
            if tables:
                prepared = prepare(source, index + 1, card, options, Stopwatch())
                yield from filter(None, (_known(t, marked, prepared, path.stem) for t in tables))
                pages += 1
            if pages == MOST_PAGES:
                return
