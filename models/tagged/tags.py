"""Reads what a page's structure tags say about the things drawn on it."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.geometry import Box, area

LABELS_BY_TAG = {
    "P": "text", "LI": "list_item", "Table": "table", "Figure": "picture", "Chart": "picture",
    "Caption": "caption", "Note": "footnote", "Footnote": "footnote", "TOC": "document_index",
    "Formula": "formula", "Code": "code", "Title": "title", "H": "section_header",
    **{f"H{level}": "section_header" for level in range(1, 7)},
}  # fmt: skip
WHOLE = {"table", "picture", "document_index", "footnote", "caption"}  # tags inside are their parts
BOLD_NAMES = ("bold", "black", "demi", "heavy")


@dataclass(frozen=True)
class Element:
    number: int
    label: str


@dataclass(frozen=True)
class Mark:
    """A run of text, an image or a path."""

    box: Box  # in points from the top left
    element: Element | None
    is_image: bool = False
    text: str = ""
    size: float = 0
    bold: bool = False


def tag_of(node: Any) -> str:
    buffer = ctypes.create_string_buffer(128)
    length = raw.FPDF_StructElement_GetType(node, buffer, len(buffer))
    return buffer.raw[: max(0, length - 2)].decode("utf-16-le", "replace")


def _owners(node: Any, outer: Element | None) -> Iterator[tuple[int, Element]]:
    """Each marked-content id under this node, with the element whose region it is part of."""
    label, element = LABELS_BY_TAG.get(tag_of(node)), outer
    is_part = outer and (outer.label in WHOLE or label in ("text", "code"))
    if label and not is_part:
        element = Element(ctypes.cast(node, ctypes.c_void_p).value or 0, label)
    for index in range(raw.FPDF_StructElement_CountChildren(node)):
        if child := raw.FPDF_StructElement_GetChildAtIndex(node, index):
            yield from _owners(child, element)
        elif element and (mcid := raw.FPDF_StructElement_GetChildMarkedContentID(node, index)) >= 0:
            yield mcid, element


def _elements(page: pdfium.PdfPage) -> dict[int, Element]:
    tree = raw.FPDF_StructTree_GetForPage(page)
    count = raw.FPDF_StructTree_CountChildren(tree)
    roots = (raw.FPDF_StructTree_GetChildAtIndex(tree, index) for index in range(count))
    owners = dict(pair for root in roots if root for pair in _owners(root, None))
    raw.FPDF_StructTree_Close(tree)
    return owners


def read_marks(page: pdfium.PdfPage) -> list[Mark]:
    left, _, _, top = page.get_bbox()
    elements, text_page, marks = _elements(page), page.get_textpage(), []
    for item in page.get_objects(max_depth=1, textpage=text_page):
        x0, y0, x1, y1 = item.get_bounds()
        box = (x0 - left, top - y1, x1 - left, top - y0)
        element = elements.get(raw.FPDFPageObj_GetMarkedContentID(item))
        if not isinstance(item, pdfium.PdfTextObj):
            is_image = item.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM)
            marks.append(Mark(box, element, is_image))
        elif (text := item.extract()).strip() and area(box):
            size = item.get_font_size() * abs(item.get_matrix().d)
            font = item.get_font().get_base_name().lower()
            bold = any(name in font for name in BOLD_NAMES)
            marks.append(Mark(box, element, text=text, size=size, bold=bold))
    return marks
