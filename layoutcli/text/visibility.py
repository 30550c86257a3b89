"""Which text draws something that can be seen.

Ink under a word is no proof that the word drew it. So text that has a reason to be unseen is put
to the test: the page is drawn with it and without it. Most pages have no such text.
"""

import ctypes
from collections import defaultdict
from contextlib import closing
from functools import reduce
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, intersection, share_inside, union
from layoutcli.pages.frame import as_boxes
from layoutcli.pages.ink import Ink
from layoutcli.pages.objects import IMAGE, PAGE, PATH, SHADING, TEXT, PageObjects
from layoutcli.pages.pdfium_calls import Address, Getter, Handle, calls, handle_at, unchecked
from layoutcli.pages.render_diff import (
    MOST_PAIRS,
    TextTrial,
    is_drawn,
    set_active,
    shares_covered,
    trials_of,
)

COVERING = 0.5  # of the text's thickness, both ways
UNCLIPPED = 0.7  # share of a text object that lies inside its clip
ECHO = 0.5
SCAN = 0.5  # share of the page under images, and of its text under them
MOST_LAYERS = 24  # that are tried on one page: the others count as seen, if there is ink
FAR_AWAY = 1e6
INVISIBLE, CLIP_ONLY = raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP

_render_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode)
_has_transparency = unchecked(raw.FPDFPageObj_HasTransparency)
_count_marks = unchecked(raw.FPDFPageObj_CountMarks)
_mark = unchecked(raw.FPDFPageObj_GetMark, Address)
_mark_name = unchecked(raw.FPDFPageObjMark_GetName)
_mark_parameter = unchecked(raw.FPDFPageObjMark_GetParamStringValue)
_clip = unchecked(raw.FPDFPageObj_GetClipPath, Address)
_count_clips = unchecked(raw.FPDFClipPath_CountPaths)
_count_segments = unchecked(raw.FPDFClipPath_CountPathSegments)
_segment = unchecked(raw.FPDFClipPath_GetPathSegment, Address)
_points = Getter(raw.FPDFPathSegment_GetPoint, ctypes.c_float, 2, separately=True)
_fill_colours = Getter(raw.FPDFPageObj_GetFillColor, ctypes.c_uint, 4, separately=True)
_draw_modes = Getter(raw.FPDFPath_GetDrawMode, ctypes.c_int, 2, separately=True)


def _covered(objects: PageObjects, rows: Array, covers: Array) -> Array:
    """Whether one of `covers` is drawn later than each of these, over a part of it."""
    covers, none = covers[covers > rows[0]], np.zeros(len(rows), bool)
    if not len(covers):
        return none
    x0, y0, x1, y1 = objects.boxes.T
    thickness = np.minimum(x1 - x0, y1 - y0)
    needed = COVERING * thickness[rows]
    covers = covers[thickness[covers] > needed.sum() / len(needed) / 2]  # not rules
    if not len(covers):
        return none
    if len(covers) > (most := MOST_PAIRS // len(rows)):
        covers = covers[np.argsort(-thickness[covers])[:most]]
    left, top, right, bottom = objects.edges_at(rows)
    x0, y0, x1, y1 = objects.edges_at(covers)[:, :, None]
    across = np.minimum(right, x1) - np.maximum(left, x0) > needed
    down = np.minimum(bottom, y1) - np.maximum(top, y0) > needed
    is_over = across & down & (covers[:, None] > rows)
    if not is_over.any():
        return none
    fills, _ = _draw_modes(objects.handles_at(covers)).T
    is_solid = (objects.kinds[covers] != PATH) | (fills != raw.FPDF_FILLMODE_NONE)
    return np.asarray(is_over[is_solid].any(axis=0))


def _clipped(objects: PageObjects, rows: Array) -> Array:
    """PDFium drops a clip that cuts nothing, so few objects have one."""
    known: dict[int, Box] = {}

    def bounds(clip: Handle, path: int) -> Box:
        first = _segment(clip, path, 0)  # the same for all objects under one clip
        if first not in known:
            segments = calls(
                _segment, repeat(clip), repeat(path), range(_count_segments(clip, path))
            )
            points = _points(list(map(handle_at, segments))).tolist() or [[0, 0]]
            known[first] = union((x, y, x, y) for x, y in points)
        return known[first]

    clips = list(map(handle_at, calls(_clip, objects.handles_at(rows))))
    counts, clipped = list(calls(_count_clips, clips)), np.zeros(len(rows), bool)
    if max(counts) <= 0:
        return clipped
    some = [at for at, count in enumerate(counts) if count > 0]
    for at, box in zip(some, as_boxes(objects.own_bounds[rows[some]]), strict=True):
        window = reduce(intersection, (bounds(clips[at], path) for path in range(counts[at])))
        clipped[at] = share_inside(box, window) < UNCLIPPED
    return clipped


def _layers(objects: PageObjects, rows: Array, may_have_layers: bool) -> list[Array]:
    """Text that is switched on and off together: that of one form, or under one layer's mark."""
    if not may_have_layers:
        if len(objects.matrices) == 1:  # no forms
            return []
        rows = rows[objects.holders[rows] != PAGE]
    if not len(rows):
        return []
    name, length = ctypes.create_string_buffer(256), ctypes.byref(ctypes.c_ulong())
    size, layer_mark = ctypes.c_ulong(len(name)), "OC\0".encode("utf-16-le")
    names: dict[int, bytes] = {}

    def layer_of(mark: int) -> bytes:
        if mark not in names:
            names[mark] = b""
            if _mark_name(handle_at(mark), name, size, length) and name.raw.startswith(layer_mark):
                name.raw = bytes(len(name))
                is_named = _mark_parameter(handle_at(mark), b"Name", name, size, length)
                names[mark] = name.raw if is_named else b"%d" % mark
        return names[mark]

    handles, groups = objects.handles_at(rows), defaultdict(list)
    counts = calls(_count_marks, handles) if may_have_layers else [0] * len(rows)
    holders = objects.holders[rows].tolist()
    for row, handle, count, holder in zip(rows.tolist(), handles, counts, holders, strict=True):
        layer = count and b"".join([layer_of(_mark(handle, index)) for index in range(count)])
        if layer or holder != PAGE:
            groups[holder, layer or None].append(row)
    return [np.array(group) for group in sorted(groups.values(), key=len, reverse=True)]


def _has_glyphs(objects: PageObjects, handle: Handle) -> bool:
    """Not so where the file and this machine both lack the font. Such text is meant to be seen."""
    item = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
    if raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(item)):
        return True
    alone = raw.FPDFTextObj_GetRenderedBitmap(objects.page.pdf, objects.page, item, 1)
    if not alone:
        return False
    with closing(pdfium.PdfBitmap.from_raw(alone)) as bitmap:
        return bool(bitmap.to_numpy().any())


class Visibility:
    """Made before the page's text is loaded, as it takes away the objects that show nothing.

    PDFium would weave their letters into the visible ones, and drop those that seem repeated.
    """

    def __init__(self, objects: PageObjects, ink: Ink, may_have_layers: bool) -> None:
        self._objects, self._ink, self._trials = objects, ink, list[TextTrial]()
        # By row of `objects`:
        self.unpainted = np.zeros(len(objects.kinds), bool)  # an OCR layer is written so
        self.outlined = np.zeros(len(objects.kinds), bool)  # filled and stroked: bold
        self._is_shown = np.ones(len(objects.kinds), bool)
        self.colours = np.zeros((len(objects.kinds), 3))
        rows = objects.rows_of(TEXT)
        handles = objects.handles_at(rows)
        modes, fills = np.fromiter(calls(_render_mode, handles), int), _fill_colours(handles)
        self.colours[rows], opacity = fills[:, :3], fills[:, 3]
        is_clear = (modes == raw.FPDF_TEXTRENDERMODE_FILL) & (opacity == 0)
        for at in is_clear.nonzero()[0]:  # a pattern has no colour, and reads as clear
            is_clear[at] = _has_transparency(handles[at])
        self.unpainted[rows] = (modes == INVISIBLE) | (modes == CLIP_ONLY) | is_clear
        self.outlined[rows] = modes == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        rows = rows[~self.unpainted[rows]]
        left, top, right, bottom = objects.edges_at(rows)
        rows = rows[(right > left) & (bottom > top)]  # not spaces
        if len(rows):
            self._try(rows, may_have_layers)
            if self.unpainted.any():
                self._drop_echoes(rows[self._is_shown[rows]])

    def _try(self, rows: Array, may_have_layers: bool) -> None:
        objects = self._objects
        is_covered = _covered(objects, rows, objects.rows_of(PATH, IMAGE, SHADING))
        is_clipped = _clipped(objects, rows)
        doubtful = is_covered | is_clipped
        doubtful |= self._ink.is_ground(objects.edges_at(rows).T, self.colours.take(rows, axis=0))
        for layer in _layers(objects, rows[~doubtful], may_have_layers)[:MOST_LAYERS]:
            if not is_drawn(objects, layer):
                doubtful |= objects.flags(layer)[rows]
        if not doubtful.any():
            return
        # Where there is no ink at all, `shows` needs no trial.
        doubtful[doubtful] = self._ink.shows(objects.boxes[rows[doubtful]])
        is_behind_scan = objects.flags(self._behind_scan(rows, is_covered))
        self._trials = trials_of(objects, rows[doubtful])
        for trial in self._trials:
            unseen = trial.rows[~trial.shows(objects.boxes[trial.rows])]
            self.unpainted[unseen] = is_behind_scan[unseen]
            self._is_shown[unseen] = False
            for row in unseen[~is_behind_scan[unseen]].tolist():
                handle = objects.handles[row]
                if is_clipped[rows.searchsorted(row)] or _has_glyphs(objects, handle):
                    _take_away(handle)

    def _drop_echoes(self, painted: Array) -> None:
        """Unpainted text that lies on painted text stands for nothing more."""
        rows, boxes = self.unpainted.nonzero()[0], self._objects.boxes
        is_echo = shares_covered(boxes[rows], boxes[painted]) > ECHO
        for handle in self._objects.handles_at(rows[is_echo]):
            _take_away(handle)

    def _behind_scan(self, rows: Array, is_covered: Array) -> Array:
        """Some OCR programs paint their words, and then the scan over them."""
        objects = self._objects
        images = objects.rows_of(IMAGE)
        if is_covered.mean() > SCAN and len(images):
            left, top, right, bottom = (
                objects.frame.to_fractions(objects.boxes[images]).clip(0, 1).T
            )
            if ((right - left) * (bottom - top)).sum() > SCAN:
                under = _covered(objects, rows, images)
                return rows[under] if under.mean() > SCAN else rows[:0]
        return rows[:0]

    def shows(self, boxes: Floats, rows: Array) -> Array:
        """Whether these words, each of the object in that row, have left a mark."""
        shown = self._ink.shows(boxes)
        for trial in self._trials:
            tried = self._objects.flags(trial.rows)[rows] & ~self.unpainted[rows]
            shown[tried] &= trial.shows(boxes[tried])
        return shown


def _take_away(handle: Handle) -> None:
    set_active(handle, False)
    item = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
    raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, FAR_AWAY, FAR_AWAY)  # or it still hides its twin
