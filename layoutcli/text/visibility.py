"""Which text draws something that can be seen.

Ink under a word is no proof that the word drew it. So where text has a reason to be unseen, the
page is drawn with it and without it. Most pages have no such text.
"""

import ctypes
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.pages.clips import EVERYWHERE, clip_windows, is_clipped
from layoutcli.pages.ink import Ink
from layoutcli.pages.objects import IMAGE, PAGE, PATH, SHADING, TEXT, PageObjects
from layoutcli.pages.pdf import PdfPage
from layoutcli.pages.pdfium_calls import Address, Getter, Handle, handle_at, unchecked
from layoutcli.pages.render_diff import (
    MOST_PAIRS,
    RenderDiff,
    cores,
    is_drawn,
    render_diffs,
    set_active,
    shares_covered,
    thickness_of,
)
from layoutcli.text.glyphs import CAPITAL_HEIGHT, Glyphs, changes, starts_of, upright

COVERING = 0.5  # of the text's thickness, both ways
MOSTLY = 0.5
# Of a glyph's width and height. A sliver still tells a reader that the number goes on.
UNCLIPPED_WIDTH, UNCLIPPED_HEIGHT = 0.05, 0.3
FLANK = 0.2  # of a glyph's width: its neighbours may blur into that
NARROW = 0.35  # ems: such a glyph may be too faint to change a pixel
SAME_PLACE = 0.15  # ems between the edges of a glyph and those of an outline that replaces it
RECTANGLE = 5  # segments of a path
SMALLEST = 1.0  # points
SMALLEST_SHARE = 1 / 600  # of the page's shorter side: a miniature page has smaller type
RESOLVED = 4  # pixels: smaller type may leave no trace in the raster
MOST_GROUPS = 12  # that are sampled one by one: all the text of the others is put to the test
FAR_AWAY = 1e6
FILL, OUTLINED = raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE
INVISIBLE, CLIP_ONLY = raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP
LAYER_MARK = "OC\0".encode("utf-16-le")

_render_mode = unchecked(raw.FPDFTextObj_GetTextRenderMode)
_has_transparency = unchecked(raw.FPDFPageObj_HasTransparency)
_count_segments = unchecked(raw.FPDFPath_CountSegments)
_count_marks = unchecked(raw.FPDFPageObj_CountMarks)
_mark = unchecked(raw.FPDFPageObj_GetMark, Address)
_mark_name = unchecked(raw.FPDFPageObjMark_GetName)
_fill_colours = Getter(raw.FPDFPageObj_GetFillColor, ctypes.c_uint, 4, separately=True)
_draw_modes = Getter(raw.FPDFPath_GetDrawMode, ctypes.c_int, 2, separately=True)


def _lie_over(covers: Floats, boxes: Floats) -> Array:
    """[covers, boxes]: whether the one could hide a letter of the other."""
    (left, top, right, bottom), needed = boxes.T, COVERING * thickness_of(boxes)
    x0, y0, x1, y1 = covers.T[:, :, None]
    across = (x0 < right - needed / 2) & (x1 > left + needed / 2) & (x1 - x0 > needed / 2)
    return np.asarray(across & (y0 < bottom - needed) & (y1 > top + needed) & (y1 - y0 > needed))


def _covered(objects: PageObjects, rows: Array, covers: Array) -> Array:
    """Whether one of `covers` is drawn later than each of these, over a part of it."""
    covers, boxes = covers[covers > rows[0]], objects.boxes[rows]
    if not len(covers):
        return np.zeros(len(rows), bool)
    thickness = thickness_of(objects.boxes[covers])
    is_thick = thickness > COVERING * thickness_of(boxes).mean() / 2  # no rule
    covers = covers[is_thick][np.argsort(-thickness[is_thick])[: MOST_PAIRS // len(rows)]]
    is_over = _lie_over(objects.boxes[covers], boxes) & (covers[:, None] > rows)
    covers, is_over = covers[is_over.any(axis=1)], is_over[is_over.any(axis=1)]
    fills, _ = _draw_modes(objects.handles_at(covers)).T
    is_solid = (objects.kinds[covers] != PATH) | (fills != raw.FPDF_FILLMODE_NONE)
    return np.asarray(is_over[is_solid].any(axis=0))


def _stencils(objects: PageObjects, clipping: Array) -> Array:
    """Those of these clipping text objects through which the next thing is painted."""
    if not len(clipping):
        return clipping
    paints = objects.rows_of(PATH, IMAGE, SHADING)
    clipping = clipping[clipping < paints.max(initial=-1)]

    def is_stencil(row: int) -> bool:
        paint = paints[paints.searchsorted(row)]
        in_a_form = objects.holders[paint] != objects.holders[row]  # which then has the clip
        is_over = _lie_over(objects.boxes[paint, None], objects.boxes[row, None]).item()
        return bool(is_over and (in_a_form or is_clipped(objects.handles[paint])))

    return np.fromiter(filter(is_stencil, clipping.tolist()), int)


def _groups(objects: PageObjects, rows: Array, may_have_layers: bool) -> list[list[int]]:
    """Text that is hidden or shown as one: that of a form, or between a layer's marks."""
    name, length = ctypes.create_string_buffer(len(LAYER_MARK)), ctypes.byref(ctypes.c_ulong())
    is_layer: dict[int, bool] = {}

    def layer_marks(handle: Handle) -> tuple[int, ...]:
        marks = [_mark(handle, index) for index in range(_count_marks(handle))]
        for mark in marks:
            if mark not in is_layer:
                name.raw = bytes(len(name))  # a longer name is not written
                _mark_name(handle_at(mark), name, ctypes.c_ulong(len(name)), length)
                is_layer[mark] = name.raw == LAYER_MARK
        return tuple(mark for mark in marks if is_layer[mark])

    groups = defaultdict(list)
    rows = rows if may_have_layers else rows[objects.holders[rows] != PAGE]
    for row, holder in zip(rows.tolist(), objects.holders[rows].tolist(), strict=True):
        marks = layer_marks(objects.handles[row]) if may_have_layers else ()
        if marks or holder != PAGE:
            groups[holder, marks].append(row)
    return sorted(groups.values(), key=len, reverse=True)


def _repeats(objects: PageObjects, rows: Array) -> list[Array]:
    """The sets of objects that have one place. PDFium reads only the first of each."""
    boxes = objects.boxes[rows].round(1)
    order = np.lexsort(boxes.T)
    starts = starts_of(np.asarray(changes(boxes[order]).any(axis=1)))
    counts = np.diff(starts, append=len(rows))
    spans = zip(starts[counts > 1], counts[counts > 1], strict=True)
    return [rows[order[start : start + count]] for start, count in spans]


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


def _take_away(handles: Sequence[Handle]) -> None:
    for handle in handles:
        set_active(handle, False)
        item = ctypes.cast(handle, raw.FPDF_PAGEOBJECT)
        raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, FAR_AWAY, FAR_AWAY)  # or it hides its repeat


def _shares_within(starts: Floats, ends: Floats, low: Floats, high: Floats) -> Floats:
    lengths = ends - starts
    outside = np.maximum(low - starts, 0) + np.maximum(ends - high, 0)
    return np.asarray(1 - outside / np.maximum(lengths, np.finfo(np.float32).eps))


def _inside(glyphs: Glyphs, windows: Floats) -> Array:
    """Whether enough of each glyph lies in its window. A comma is judged as a capital would be."""
    (x0, y0, x1, y1), ink = upright(windows, glyphs.turn).T, glyphs.upright_ink()
    left, top, right, bottom = ink.T
    of_line = _shares_within(
        glyphs.baseline - CAPITAL_HEIGHT * glyphs.size, glyphs.baseline, y0, y1
    )
    down = np.maximum(_shares_within(top, bottom, y0, y1), of_line)
    return np.asarray(
        (_shares_within(left, right, x0, x1) > UNCLIPPED_WIDTH) & (down > UNCLIPPED_HEIGHT)
    )


def _middles(glyphs: Glyphs) -> Floats:
    left, top, right, bottom = glyphs.upright_ink().T
    flank = FLANK * (right - left)
    return upright(np.stack([left + flank, top, right - flank, bottom], axis=1), -glyphs.turn % 360)


class Visibility:
    """Made before the page's text is loaded, as it takes away the objects that show nothing.

    PDFium would weave their letters into the visible ones, and drop those that seem repeated.
    Its public arrays have a row for each of the page's objects.
    """

    def __init__(self, page: PdfPage, ink: Ink) -> None:
        self._page, self._objects, self._ink = page, (objects := page.objects), ink
        count, rows = len(objects.kinds), objects.rows_of(TEXT)
        handles = objects.handles_at(rows)
        modes, fills = np.fromiter(map(_render_mode, handles), int), _fill_colours(handles)
        is_clear = (modes == FILL) & (fills[:, -1] == 0)
        for at in np.flatnonzero(is_clear):  # a pattern has no colour, and reads as clear
            is_clear[at] = _has_transparency(handles[at])
        is_stencil = objects.flags(_stencils(objects, rows[modes > INVISIBLE]))
        has_no_paint = (modes == INVISIBLE) | (modes == CLIP_ONLY) | is_clear
        self.unpainted = objects.flags(rows[has_no_paint]) & ~is_stencil  # as an OCR layer is
        self.outlined = objects.flags(rows[modes == OUTLINED])  # and so bold
        self.colours = np.zeros((count, 3))
        self.colours[rows] = fills[:, :-1]
        self._windows = np.tile(EVERYWHERE, (count, 1))
        self._is_cut, self._is_hidden, self._is_repeated = np.zeros((3, count), bool)
        self._diffs = list[RenderDiff]()

        painted = rows[~self.unpainted[rows] & (thickness_of(objects.boxes[rows]) > 0)]
        painted = self._unclipped(painted)
        if len(tested := painted[~is_stencil[painted]]):
            self._test(tested)
        if self.unpainted.any():  # where it lies on painted text, it stands for nothing more
            unpainted, shown = np.flatnonzero(self.unpainted), painted[~self._is_hidden[painted]]
            is_echo = shares_covered(objects.boxes[unpainted], objects.boxes[shown]) > MOSTLY
            _take_away(objects.handles_at(unpainted[is_echo]))

    def _unclipped(self, rows: Array) -> Array:
        """Notes the objects that a clip cuts, and returns those of which it leaves anything."""
        objects, windows = self._objects, self._windows
        windows[rows], boxes = clip_windows(objects, rows), objects.boxes[rows]
        margins = (boxes - windows[rows]) * (1, 1, -1, -1)
        self._is_cut[rows] = (margins < 0).any(axis=1)
        if not self._is_cut.any():
            return rows
        for alike in _repeats(objects, rows):  # flattened transparency draws a text tile by tile
            windows[alike] = *windows[alike, :2].min(axis=0), *windows[alike, 2:].max(axis=0)
        starts, ends = (
            np.maximum(boxes, windows[rows])[:, :2],
            np.minimum(boxes, windows[rows])[:, 2:],
        )
        is_outside = (ends <= starts).any(axis=1)
        _take_away(objects.handles_at(rows[is_outside]))
        return np.asarray(rows[~is_outside])

    def _doubtful(self, rows: Array, is_covered: Array) -> Array:
        """Those of these objects that have a reason to be unseen."""
        objects, page, boxes = self._objects, self._page, self._objects.boxes[rows]
        doubtful = is_covered | self._ink.is_ground(boxes, self.colours[rows])
        if covers := page.appearances.covers:
            doubtful |= _lie_over(np.array(covers[: MOST_PAIRS // len(rows)]), boxes).any(axis=0)
        # Annotations are read on blank paper, where white text would seem hidden.
        groups = (
            [] if page.is_flattened else _groups(objects, rows[~doubtful], page.may_have_layers)
        )
        for rank, group in enumerate(groups):
            if rank >= MOST_GROUPS or not is_drawn(objects, group[len(group) // 2]):
                doubtful[rows.searchsorted(group)] = True
        return np.asarray(rows[doubtful])

    def _test(self, rows: Array) -> None:
        objects = self._objects
        is_covered = _covered(objects, rows, objects.rows_of(PATH, IMAGE, SHADING))
        if not len(doubtful := self._doubtful(rows, is_covered)):
            return
        has_ink = self.has_ink(objects.boxes[doubtful], thickness_of(objects.boxes[doubtful]))
        self._is_hidden[doubtful] = ~has_ink
        self._diffs = render_diffs(objects, doubtful[has_ink])
        for diff in self._diffs:
            self._is_hidden[diff.rows] = ~diff.shows(cores(objects.boxes[diff.rows]))
        for alike in _repeats(objects, rows):
            self._is_repeated[alike] = True
        if is_covered.mean() > MOSTLY:
            self.unpainted |= self._is_hidden & objects.flags(self._behind_scan(rows))
        hidden = objects.handles_at(np.flatnonzero(self._is_hidden & ~self.unpainted))
        _take_away([handle for handle in hidden if _has_glyphs(objects, handle)])

    def _behind_scan(self, rows: Array) -> Array:
        """Some OCR programs paint their words, and then the scan over them."""
        objects, images = self._objects, self._objects.rows_of(IMAGE)
        left, top, right, bottom = objects.frame.to_fractions(objects.boxes[images]).clip(0, 1).T
        if ((right - left) * (bottom - top)).sum() <= MOSTLY:
            return rows[:0]
        under = _covered(objects, rows, images)
        return rows[under] if under.mean() > MOSTLY else rows[:0]

    def has_ink(self, boxes: Floats, sizes: Floats) -> Array:
        """Whether the raster has a mark in each box, or is too coarse for type of that size."""
        shown = sizes < RESOLVED * self._ink.pixel_size
        shown[~shown] = self._ink.shows(boxes[~shown])
        return np.asarray(shown)

    def shown(self, glyphs: Glyphs, lacks_font: Array) -> Array:
        """For each glyph, whether it is large enough to read, and neither clipped nor covered."""
        rows, frame = glyphs.row, self._objects.frame
        shown = glyphs.size >= (least := min(SMALLEST, SMALLEST_SHARE * min(frame.size)))
        if not shown.all():  # a Type 3 font may state a size that is far too small
            extent = (glyphs.ink[:, 2:] - glyphs.ink[:, :2]).max(axis=1)
            shown |= np.maximum(extent, glyphs.right - glyphs.left) * self._page.user_unit >= least
        if (is_cut := self._is_cut[rows]).any():
            shown[is_cut] &= _inside(glyphs.take(is_cut), self._windows[rows[is_cut]])
        if self._diffs or self._is_hidden.any():
            shown &= self._uncovered(glyphs) | lacks_font | self.unpainted[rows]
        return np.asarray(shown)

    def redrawn(self, glyphs: Glyphs, shown: Array) -> Array:
        """The rows of hidden glyphs in whose place an outline of their size is drawn later.

        It may be that of another character, as where a figure was corrected.
        """
        objects = self._objects
        hidden = np.flatnonzero(~shown & objects.flags(glyphs.row[shown])[glyphs.row])
        if not len(hidden) or not len(paths := objects.rows_of(PATH)):
            return hidden[:0]
        paths = paths[-(MOST_PAIRS // len(hidden)) :]
        offsets = np.abs(glyphs.ink[hidden, None] - objects.boxes[paths]).max(axis=2)
        fits = (offsets < SAME_PLACE * glyphs.size[hidden, None]) & (
            paths > glyphs.row[hidden, None]
        )
        for at in np.flatnonzero(fits.any(axis=0)):
            fits[:, at] &= _count_segments(objects.handles[paths[at]]) > RECTANGLE
        return np.asarray(hidden[fits.any(axis=1)])

    def cut_to_clips(self, glyphs: Glyphs) -> None:
        """Leaves a glyph the part of its ink that its clip shows, so that it stays in its cell."""
        if (is_cut := self._is_cut[glyphs.row]).any():
            windows = self._windows[glyphs.row[is_cut]]
            low, high = np.tile(windows[:, :2], 2), np.tile(windows[:, 2:], 2)
            glyphs.ink[is_cut] = glyphs.ink[is_cut].clip(low, high)

    def _uncovered(self, glyphs: Glyphs) -> Array:
        rows, middles = glyphs.row, _middles(glyphs)
        shown = ~self._is_hidden[rows]
        # A repeat may show what the first copy does not, and a stand-in has no ink of its own.
        has_own_ink = ~self._is_repeated[rows] & ~glyphs.is_stand_in
        for diff in self._diffs:
            tested = self._objects.flags(diff.rows)[rows] & has_own_ink
            shown[tested] &= diff.shows(middles[tested])
        # A point or a sign is only taken for hidden together with a neighbour.
        is_beside, is_narrow = ~changes(rows), glyphs.right - glyphs.left < NARROW * glyphs.size
        by_hidden = np.append(False, is_beside & ~shown[:-1]) | np.append(
            is_beside & ~shown[1:], False
        )
        return np.asarray(shown | (is_narrow & ~by_hidden & ~self._is_hidden[rows]))
