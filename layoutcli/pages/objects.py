"""Everything that a PDF page draws, in the order of drawing, from one walk through its forms."""

import ctypes
from array import array
from functools import cache
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.pages.pdfium_calls import (
    Address,
    Getter,
    Handle,
    calls,
    handle_at,
    handle_of,
    unchecked,
)

TEXT, PATH, IMAGE = raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE
SHADING, FORM = raw.FPDF_PAGEOBJ_SHADING, raw.FPDF_PAGEOBJ_FORM
DEEPEST = 40  # forms within forms; PDFium itself stops about there
SPECK, ENOUGH_SPECKS = 2.5, 200  # page units; a map has many thousands, and a sample tells as much
PAGE = 0  # the holder of what lies in no form

_in_page = unchecked(raw.FPDFPage_GetObject, Address)
_in_form = unchecked(raw.FPDFFormObj_GetObject, Address)
_count_in_form = unchecked(raw.FPDFFormObj_CountObjects)
_kind = unchecked(raw.FPDFPageObj_GetType)
_own_matrix = Getter(raw.FPDFPageObj_GetMatrix, ctypes.c_float, 6).one
_bounds = Getter(raw.FPDFPageObj_GetBounds, ctypes.c_float, 4, separately=True)


@cache
def _is_one_of(kinds: tuple[int, ...]) -> Array:
    return np.array([kind in kinds for kind in range(FORM + 1)])


class PageObjects:
    """Parallel arrays, with a row for each object. The handles live as long as the page."""

    def __init__(self, page: pdfium.PdfPage, frame: Frame) -> None:
        self.page, self.frame = page, frame
        self.matrices = [pdfium.PdfMatrix()]  # for each holder, from its space to user space
        self._handles, self._addresses = list[Handle](), array("Q")
        self._kinds, self._holders = bytearray(), array("q")
        count = raw.FPDFPage_CountObjects(page)
        self._walk(list(calls(_in_page, repeat(handle_of(page.raw)), range(count))), PAGE, depth=0)
        self.handles: Array = np.fromiter(self._handles, object, len(self._handles))
        self.kinds: Array = np.frombuffer(self._kinds, np.uint8)
        self.holders: Array = np.frombuffer(self._holders, np.int64)
        self.own_bounds: Floats = _bounds(self._handles)  # in the holder's space
        self.user_bounds: Floats = self._in_user_space()
        self.boxes: Floats = frame.from_user(self.user_bounds)  # on the displayed page

    def _walk(self, addresses: list[int], holder: int, depth: int) -> None:
        """Adds these objects, with what a form holds in place of the form."""
        handles = list(map(handle_at, addresses))
        kinds, start = bytes(calls(_kind, handles)), 0
        for stretch in kinds.split(bytes([FORM])):
            end = start + len(stretch)
            self._addresses.fromlist(addresses[start:end])
            self._handles += handles[start:end]
            self._kinds += stretch
            self._holders += array("q", [holder]) * len(stretch)
            if end < len(kinds) and depth < DEEPEST:
                form = handles[end]
                own = pdfium.PdfMatrix(*_own_matrix(form))
                self.matrices.append(own.multiply(self.matrices[holder]))
                inner = calls(_in_form, repeat(form), range(_count_in_form(form)))
                self._walk(list(inner), len(self.matrices) - 1, depth + 1)
            start = end + 1

    def _in_user_space(self) -> Floats:
        if len(self.matrices) == 1:
            return self.own_bounds
        a, b, c, d, e, f = np.array([matrix.get() for matrix in self.matrices])[self.holders].T
        left, bottom, right, top = self.own_bounds.T
        corners = [(x, y) for x in (left, right) for y in (bottom, top)]
        xs = np.array([a * x + c * y + e for x, y in corners])
        ys = np.array([b * x + d * y + f for x, y in corners])
        return np.stack([xs.min(axis=0), ys.min(axis=0), xs.max(axis=0), ys.max(axis=0)], axis=1)

    def has(self, *kinds: int) -> bool:
        return any(kind in self._kinds for kind in kinds)

    def rows_of(self, *kinds: int) -> Array:
        return _is_one_of(kinds).take(self.kinds).nonzero()[0]

    def flags(self, rows: Array) -> Array:
        """For each object, whether it is one of these."""
        flags = np.zeros(len(self.kinds), bool)
        flags[rows] = True
        return flags

    def rows_at(self, addresses: Array) -> Array:
        """Of the text objects that PDFium names by these addresses: 0 for one that is unknown."""
        known, texts = np.frombuffer(self._addresses, np.uint64), self.rows_of(TEXT)
        texts = texts[known[texts].argsort()]
        rows = texts.take(known[texts].searchsorted(addresses), mode="clip")
        return np.asarray(rows * (known[rows] == addresses))

    def edges_at(self, rows: Array) -> Floats:
        """The lefts, tops, rights and bottoms of their boxes."""
        return self.boxes.T.take(rows, axis=1)

    def handles_at(self, rows: Array) -> list[Handle]:
        handles: list[Handle] = self.handles[rows].tolist()
        return handles

    def boxes_of(self, *kinds: int) -> tuple[Box, ...]:
        """Cut to the page, without those that lie off it, and with only some of many specks."""
        if not self.has(*kinds):
            return ()
        edges, (width, height) = self.edges_at(self.rows_of(*kinds)), self.frame.size
        left, top, right, bottom = edges
        on_page = (right >= 0) & (bottom >= 0) & (left <= width) & (top <= height)
        if PATH in kinds and len(on_page) > ENOUGH_SPECKS:
            specks = (on_page & (np.maximum(right - left, bottom - top) < SPECK)).nonzero()[0]
            on_page[specks] = False
            on_page[specks[:: len(specks) // ENOUGH_SPECKS + 1]] = True
        return tuple(as_boxes(self.frame.clipped(edges.T[on_page])))
