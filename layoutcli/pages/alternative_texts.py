"""The alternative texts that a tagged PDF gives its figures, and where those figures are."""

import ctypes
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.geometry import Box, share_inside, union
from layoutcli.pages.frame import as_boxes
from layoutcli.pages.pdf import PdfPage
from layoutcli.pages.source import SourcePage

DEEPEST = 64  # elements within elements
INSIDE = 0.5  # the share of a figure that lies in a picture, or the other way round
SOME_OF = 0.1  # the share of a picture that its figures cover, or of a figure that it covers
NO_PICTURES = ("Table", "Link", "Form", "Annot", "Sect", "Div", "Part", "Art", "Document")


@dataclass(frozen=True)
class Described:
    box: Box  # on the displayed page
    alt: str


def _string(getter: Callable[..., int], element: Any) -> str:
    if not (size := getter(element, None, 0)):
        return ""
    buffer = ctypes.create_string_buffer(size)
    getter(element, buffer, size)
    return " ".join(buffer.raw.decode("utf-16-le", "ignore").replace("\0", "").split())


def _children(element: Any) -> Iterator[Any]:
    count = raw.FPDF_StructElement_CountChildren(element)
    return filter(None, (raw.FPDF_StructElement_GetChildAtIndex(element, n) for n in range(count)))


def _marks(element: Any, depth: int) -> Iterator[int]:
    """The MCIDs on this page of the element and all within it."""
    for index in range(raw.FPDF_StructElement_CountChildren(element)):
        if (mark := raw.FPDF_StructElement_GetChildMarkedContentID(element, index)) >= 0:
            yield mark
    for child in _children(element) if depth < DEEPEST else ():
        yield from _marks(child, depth + 1)


def _with_alt(element: Any, depth: int = 0) -> Iterator[tuple[str, list[int]]]:
    alt = _string(raw.FPDF_StructElement_GetAltText, element)
    if alt and _string(raw.FPDF_StructElement_GetType, element) not in NO_PICTURES:
        yield alt, list(_marks(element, depth))
    elif depth < DEEPEST:
        for child in _children(element):
            yield from _with_alt(child, depth + 1)


def _bounds_by_mark(page: pdfium.PdfPage, wanted: set[int]) -> dict[int, list[Box]]:
    """In user space. A form that has no mark itself may have marked objects."""
    bounds = defaultdict(list)
    waiting = [(each, pdfium.PdfMatrix()) for each in page.get_objects(max_depth=1)]
    while waiting:
        each, matrix = waiting.pop()
        if (mark := raw.FPDFPageObj_GetMarkedContentID(each)) in wanted:
            bounds[mark].append(matrix.on_rect(*each.get_bounds()))
        elif mark < 0 and each.type == raw.FPDF_PAGEOBJ_FORM:
            inner = each.get_matrix().multiply(matrix)
            waiting += [(held, inner) for held in page.get_objects(max_depth=1, form=each)]
    return bounds


def described_figures(source: SourcePage) -> tuple[Described, ...]:
    """In the order of the tags."""
    if not isinstance(source, PdfPage) or not raw.FPDFCatalog_IsTagged(source.pdfium.pdf):
        return ()
    page, frame = source.pdfium, source.frame
    if not (tree := raw.FPDF_StructTree_GetForPage(page)):
        return ()
    try:
        count = raw.FPDF_StructTree_CountChildren(tree)
        tops = filter(None, (raw.FPDF_StructTree_GetChildAtIndex(tree, n) for n in range(count)))
        figures = [figure for top in tops for figure in _with_alt(top)]
    finally:
        raw.FPDF_StructTree_Close(tree)
    bounds = _bounds_by_mark(page, {m for _, marks in figures for m in marks}) if figures else {}
    found = []
    for alt, marks in figures:
        if boxes := [box for mark in marks for box in bounds.get(mark, ())]:
            [box] = as_boxes(frame.clipped(frame.from_user([union(boxes)])))
            found.append(Described(box, alt))
    return tuple(found)


def alt_of(picture: Box, figures: Sequence[Described]) -> str | None:
    """The texts of the figures that make up this picture, or else of the one that it is part of."""
    inner = [each for each in figures if share_inside(each.box, picture) > INSIDE]
    if sum(share_inside(picture, each.box) for each in inner) > SOME_OF:
        return " ".join(dict.fromkeys(each.alt for each in inner))
    outer = [each for each in figures if share_inside(picture, each.box) > INSIDE]
    best = max(outer, key=lambda each: share_inside(each.box, picture), default=None)
    return best.alt if best and share_inside(best.box, picture) > SOME_OF else None
