"""PDFium's text page, which answers each question for many characters at once.

Not asking about every character, for codes and for objects, saves over a millisecond a page.
"""

import ctypes
import sys
from collections.abc import Callable
from itertools import repeat
from typing import Any, Self

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.pages.pdfium_calls import Address, Getter, handle_at, handle_of, handle_to, unchecked

SURROGATES, SPECIALS = 0xD800, 0xFFFE
STRIDE = 6  # characters from one that is asked for its object to the next

_load = unchecked(raw.FPDFText_LoadPage, Address)
_close = unchecked(raw.FPDFText_ClosePage, None)
_count = unchecked(raw.FPDFText_CountChars)
_code = unchecked(raw.FPDFText_GetUnicode, ctypes.c_uint)
_text = unchecked(raw.FPDFText_GetText)
_object = unchecked(raw.FPDFText_GetTextObject, ctypes.c_size_t)
_is_unmapped = unchecked(raw.FPDFText_HasUnicodeMapError)
_is_generated = unchecked(raw.FPDFText_IsGenerated)
_is_hyphen = unchecked(raw.FPDFText_IsHyphen)
_font_size = unchecked(raw.FPDFText_GetFontSize, ctypes.c_double)
_ink_boxes = Getter(raw.FPDFText_GetCharBox, ctypes.c_double, 4, separately=True)
_loose_boxes = Getter(raw.FPDFText_GetLooseCharBox, ctypes.c_float, 4)
_origins = Getter(raw.FPDFText_GetCharOrigin, ctypes.c_double, 2, separately=True)
_matrices = Getter(raw.FPDFText_GetMatrix, ctypes.c_float, 6)


class TextPage:
    """A context manager. Characters are named by their indices, and boxes are in user space."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        if not (address := _load(handle_of(page.raw))):
            raise pdfium.PdfiumError("the page's text cannot be loaded")
        self._handle = handle_at(address)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        _close(self._handle)

    def _ask(self, function: Callable[..., Any], indices: Array, kind: type = int) -> Array:
        answers = map(function, repeat(self._handle), indices.tolist())
        return np.fromiter(answers, kind, len(indices))

    def codes(self) -> Array:
        """The code point of every character, or its code in the font if it is unmapped."""
        count = max(0, _count(self._handle))
        units = np.zeros(2 * count + 1, np.uint16)
        written = _text(self._handle, 0, count, handle_to(units)) - 1
        codes = units[:count].astype(int)
        unusual = np.flatnonzero(codes >= SURROGATES)
        # The one call for all leaves out control codes, and gives some characters two units.
        if written != count or (codes[unusual] < SPECIALS).any():
            unusual = np.arange(count)
        codes[unusual] = self._ask(_code, unusual).clip(max=sys.maxunicode)
        return codes

    def objects(self, indices: Array, is_reordered: bool) -> Array:
        """The addresses of their text objects. PDFium reorders right-to-left text across objects."""
        stride = 1 if is_reordered else STRIDE
        samples = self._ask(_object, indices[::stride], np.uint64)
        addresses = samples.repeat(stride)[: len(indices)]
        # What lies between two characters of one object is in that object too.
        is_open = np.append(samples[1:] != samples[:-1], True).repeat(stride)[: len(indices)]
        is_open[::stride] = False
        addresses[is_open] = self._ask(_object, indices[is_open], np.uint64)
        return addresses

    def are_generated(self, indices: Array) -> Array:
        """Whether each is a space or a line break that PDFium has guessed."""
        return np.equal(self._ask(_is_generated, indices), 1)

    def are_unmapped(self, indices: Array) -> Array:
        return np.equal(self._ask(_is_unmapped, indices), 1)

    def are_hyphens(self, indices: Array) -> Array:
        """Whether each is a hyphen at a line's end."""
        return np.equal(self._ask(_is_hyphen, indices), 1)

    def font_sizes(self, indices: Array) -> Floats:
        """As the file states them, before any matrix."""
        return self._ask(_font_size, indices, float)

    def matrices(self, indices: Array) -> Floats:
        return _matrices(indices.tolist(), self._handle)

    def origins(self, indices: Array) -> Floats:
        return _origins(indices.tolist(), self._handle)

    def ink_boxes(self, indices: Array) -> Floats:
        left, right, bottom, top = _ink_boxes(indices.tolist(), self._handle).T
        return np.array([left, bottom, right, top]).T

    def loose_boxes(self, indices: Array) -> Floats:
        """As high as the font, and as wide as the advance or the ink, whichever reaches further."""
        left, top, right, bottom = _loose_boxes(indices.tolist(), self._handle).T
        return np.array([left, np.minimum(bottom, top), right, np.maximum(bottom, top)]).T
