"""Reads back a sketch: a page with an object for each glyph, and a numbered one for each shape."""

import ctypes
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.pages.frame import Frame
from layoutcli.pages.objects import PATH, TEXT, PageObjects
from layoutcli.pages.pdf import PDFIUM
from layoutcli.pages.pdfium_calls import Getter, unchecked
from layoutcli.pages.substitute_fonts import reset_substitute_fonts
from layoutcli.pages.text_page import TextPage

UNKNOWN = "\ufffd"
NO_INK = 0.001  # page units
# PDFium has codes of its own for a hyphen that ends a line.
_HYPHENS = dict.fromkeys((0x2, 0xAD, 0xFFFE), "-")

_mark_number = unchecked(raw.FPDFPageObj_GetMarkedContentID)
_matrices = Getter(raw.FPDFPageObj_GetMatrix, ctypes.c_float, 6)


@dataclass(frozen=True)
class Sketched:
    """All on the displayed page. A glyph has a row in each of the first four, in its order."""

    texts: list[str]  # empty for a blank
    glyph_boxes: Floats
    origins: Floats
    directions: Floats
    shape_numbers: Array  # of the shapes that have an outline
    shape_boxes: Floats


def _texts(objects: PageObjects) -> dict[int, str]:
    """By row, the characters of each object that has any. A space is an empty text."""
    texts = dict[int, str]()
    if not objects.has(TEXT):
        return texts
    with TextPage(objects.page) as text_page:
        codes = text_page.codes()
        indices = np.flatnonzero(~text_page.are_generated(np.arange(len(codes))))
        rows = objects.rows_at(text_page.objects(indices, is_reordered=True))
    for row, code in zip(rows.tolist(), codes[indices].tolist(), strict=True):
        texts[row] = texts.get(row, "") + (_HYPHENS.get(code) or chr(code).strip())
    for row in (row for row, text in texts.items() if not text.isascii()):
        texts[row] = texts[row].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return texts


def _read(page: pdfium.PdfPage, frame: Frame) -> Sketched:
    objects = PageObjects(page, frame)
    glyphs, shapes = objects.rows_of(TEXT), objects.rows_of(PATH)
    a, b, _, _, x, y = _matrices(objects.handles_at(glyphs)).T
    origins = frame.from_user_edges(x, y, x, y)[:, :2]
    directions = frame.from_user_edges(x + a, y + b, x + a, y + b)[:, :2] - origins
    directions /= np.maximum(np.hypot(*directions.T), np.finfo(float).tiny)[:, None]
    boxes, every_text = objects.boxes[glyphs], _texts(objects)
    has_ink = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) > NO_INK
    boxes[~has_ink] = np.tile(origins[~has_ink], 2)
    texts = [
        every_text.get(row, UNKNOWN * is_inked)
        for row, is_inked in zip(glyphs.tolist(), has_ink.tolist(), strict=True)
    ]
    numbers = np.fromiter(map(_mark_number, objects.handles_at(shapes)), int)
    return Sketched(texts, boxes, origins, directions, numbers, objects.boxes[shapes])


def read_sketches(data: bytes, frames: Sequence[Frame]) -> list[Sketched]:
    """Each page of this PDF, with the frame of the page that it stands for."""
    found = []
    with PDFIUM, closing(pdfium.PdfDocument(data)) as document:
        for index, frame in enumerate(frames):
            reset_substitute_fonts()
            with closing(document[index]) as page:
                found.append(_read(page, frame))
    return found
