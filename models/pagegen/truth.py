"""Reads the true boxes back from a typeset page."""

import ctypes
from collections.abc import Iterator

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.geometry import Box

MARGIN = 0.9  # pt of air around text: people who label pages leave about this much
# The rules, fills and drawn marks of these belong to the region; a panel behind text does not.
DRAWN = {"table", "formula", "form", "checkbox_selected", "checkbox_unselected"}


def _links(page: pdfium.PdfPage) -> Iterator[tuple[str, Box]]:
    position, link, rect = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        target = ctypes.create_string_buffer(64)
        if action := raw.FPDFLink_GetAction(link):
            raw.FPDFAction_GetURIPath(page.pdf, action, target, len(target))
        if target.value.startswith(b"region:") and raw.FPDFLink_GetAnnotRect(link, rect):
            name = target.value.decode().removeprefix("region:")
            yield name, (rect.left, rect.bottom, rect.right, rect.top)


def true_regions(page: pdfium.PdfPage, begun: set[str]) -> list[tuple[str, Box]]:
    """Each tagged region, shrunk to what is drawn in it, in points from the top left.

    `begun` gathers the document's regions. The rest of a list item has no marker, and is text.
    """
    width, height = page.get_size()
    objects = list(page.get_objects(max_depth=1))
    bounds = np.array([o.get_bounds() for o in objects]).reshape(-1, 4)
    is_text = np.array([o.type == raw.FPDF_PAGEOBJ_TEXT for o in objects], bool)
    low, high = bounds[:, :2], bounds[:, 2:]
    centre, has_ink = (low + high) / 2, (high > low).all(axis=1)
    regions = []
    for name, rect in _links(page):
        label = name.partition("/")[0]
        label = "text" if label == "list_item" and name in begun else label
        start, end = np.array(rect[:2]), np.array(rect[2:])
        if label != "picture":
            mine = is_text & has_ink & ((centre >= start - 1) & (centre <= end + 1)).all(axis=1)
            if not mine.any():
                continue
            if label in DRAWN:
                mine |= ~is_text & ((low >= start - 2.5) & (high <= end + 2.5)).all(axis=1)
            start, end = low[mine].min(axis=0) - MARGIN, high[mine].max(axis=0) + MARGIN
        x0, y0 = max(0, start[0]), max(0, height - end[1])
        x1, y1 = min(width, end[0]), min(height, height - start[1])
        if x1 - x0 > 2 and y1 - y0 > 2:
            begun.add(name)
            regions.append((label, (float(x0), float(y0), float(x1), float(y1))))
    return regions
