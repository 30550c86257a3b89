"""Everything that a PDF page draws, in the order of drawing, from one walk through its forms."""

import ctypes
from functools import reduce
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.pages.pdfium_calls import Address, Getter, Handle, handle_at, handle_of, unchecked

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


class PageObjects:
    """Parallel arrays, with a row for each object. The handles live as long as the page.

    An object's holder is the number of the form XObject that it lies in, from 1, or `PAGE`.
    """

    def __init__(self, page: pdfium.PdfPage, frame: Frame) -> None:
        self.page, self.frame = page, frame
        self.forms = list[tuple[Handle, int]]()  # each with its own holder
        self.matrices = [pdfium.PdfMatrix()]  # for each holder, from its space to user space
        self._handles = list[Handle]()
        self._addresses, self._kinds, self._holders = list[int](), list[int](), list[int]()
        count = raw.FPDFPage_CountObjects(page)
        self._walk(list(map(_in_page, repeat(handle_of(page.raw)), range(count))), PAGE, depth=0)
        self.handles: Array = np.fromiter(self._handles, object, len(self._handles))
        self.kinds: Array = np.array(self._kinds, np.uint8)
        self.holders: Array = np.array(self._holders, int)
        self.user_bounds: Floats = self._in_user_space(_bounds(self._handles), self.holders)
        self.boxes: Floats = frame.from_user(self.user_bounds)  # on the displayed page

    def _walk(self, addresses: list[int], holder: int, depth: int) -> None:
        """Adds these objects, with what a form holds in place of the form."""
        handles = list(map(handle_at, addresses))
        kinds, start = [*map(_kind, handles), FORM], 0  # the last entry ends the search
        while start < len(handles):
            end = kinds.index(FORM, start)
            self._addresses += addresses[start:end]
            self._handles += handles[start:end]
            self._kinds += kinds[start:end]
            self._holders += [holder] * (end - start)
            if end < len(handles) and depth < DEEPEST:
                form = handles[end]
                self.forms.append((form, holder))
                own = pdfium.PdfMatrix(*_own_matrix(form))
                self.matrices.append(own.multiply(self.matrices[holder]))
                inner = map(_in_form, repeat(form), range(_count_in_form(form)))
                self._walk(list(inner), len(self.forms), depth + 1)
            start = end + 1

    def _in_user_space(self, bounds: Floats, holders: Array) -> Floats:
        if not self.forms:
            return bounds
        a, b, c, d, e, f = np.array([matrix.get() for matrix in self.matrices])[holders].T
        left, bottom, right, top = bounds.T
        corners = [(x, y) for x in (left, right) for y in (bottom, top)]
        xs = np.array([a * x + c * y + e for x, y in corners])
        ys = np.array([b * x + d * y + f for x, y in corners])
        return np.stack([xs.min(axis=0), ys.min(axis=0), xs.max(axis=0), ys.max(axis=0)], axis=1)

    def on_page(self, bounds: Floats, holders: Array) -> Floats:
        """Boxes in the spaces of these holders, on the displayed page."""
        return self.frame.from_user(self._in_user_space(bounds, holders))

    def has(self, *kinds: int) -> bool:
        return any(kind in self.kinds for kind in kinds)

    def rows_of(self, *kinds: int) -> Array:
        return np.flatnonzero(reduce(np.logical_or, [self.kinds == kind for kind in kinds]))

    def flags(self, rows: Array) -> Array:
        """For each object, whether it is one of these."""
        flags = np.zeros(len(self.kinds), bool)
        flags[rows] = True
        return flags

    def rows_at(self, addresses: Array) -> Array:
        """The rows of the text objects at these addresses."""
        known, texts = np.array(self._addresses, np.uint64), self.rows_of(TEXT)
        texts = texts[known[texts].argsort()]
        return np.asarray(texts.take(known[texts].searchsorted(addresses), mode="clip"))

    def handles_at(self, rows: Array) -> list[Handle]:
        handles: list[Handle] = self.handles[rows].tolist()
        return handles

    def boxes_of(self, *kinds: int) -> tuple[Box, ...]:
        """Cut to the page, without those that lie off it, and with only some of many specks."""
        boxes, (width, height) = self.boxes[self.rows_of(*kinds)], self.frame.size
        left, top, right, bottom = boxes.T
        on_page = (right >= 0) & (bottom >= 0) & (left <= width) & (top <= height)
        if PATH in kinds and len(on_page) > ENOUGH_SPECKS:
            specks = np.flatnonzero(on_page & (np.maximum(right - left, bottom - top) < SPECK))
            on_page[specks] = False
            on_page[specks[:: len(specks) // ENOUGH_SPECKS + 1]] = True
        return tuple(as_boxes(self.frame.clipped(boxes[on_page])))
