"""The windows that clipping paths leave for a page's objects."""

import ctypes
from collections.abc import Sequence
from functools import reduce
from itertools import repeat

import numpy as np
import pypdfium2.raw as raw

from layoutcli.arrays import Array, Floats
from layoutcli.geometry import Box, intersection, union
from layoutcli.pages.objects import PageObjects
from layoutcli.pages.pdfium_calls import Address, Getter, Handle, handle_at, unchecked

EVERYWHERE = -1e9, -1e9, 1e9, 1e9
NO_CLIP = -1  # in place of its number of paths. One that is made of text alone has none

_clip = unchecked(raw.FPDFPageObj_GetClipPath, Address)
_count_paths = unchecked(raw.FPDFClipPath_CountPaths)
_count_segments = unchecked(raw.FPDFClipPath_CountPathSegments)
_segment = unchecked(raw.FPDFClipPath_GetPathSegment, Address)
_points = Getter(raw.FPDFPathSegment_GetPoint, ctypes.c_float, 2, separately=True)


def is_clipped(handle: Handle) -> bool:
    return bool(_count_paths(handle_at(_clip(handle))) != NO_CLIP)


def _path_bounds(clip: Handle, path: int) -> Box:
    segments = map(_segment, repeat(clip), repeat(path), range(_count_segments(clip, path)))
    points = _points(list(map(handle_at, segments))).tolist() or [[0, 0]]
    return union((x, y, x, y) for x, y in points)


def _own_windows(objects: PageObjects, handles: Sequence[Handle], holders: Array) -> Floats:
    """By each object's own clip. PDFium drops a rectangle that cuts nothing, so few have one."""
    clips = list(map(handle_at, map(_clip, handles)))
    counts, windows = list(map(_count_paths, clips)), np.tile(EVERYWHERE, (len(clips), 1))
    known: dict[int, Box] = {}  # by a path's first segment, which all objects under it share

    def bounds(clip: Handle, path: int) -> Box:
        if (first := _segment(clip, path, 0)) not in known:
            known[first] = _path_bounds(clip, path)
        return known[first]

    if clipped := [at for at, count in enumerate(counts) if count > 0]:
        own = [
            reduce(intersection, [bounds(clips[at], path) for path in range(counts[at])])
            for at in clipped
        ]
        windows[clipped] = objects.on_page(np.array(own), holders[clipped])
    return windows


def _overlaps(one: Floats, other: Floats) -> Floats:
    starts, ends = np.maximum(one, other)[..., :2], np.minimum(one, other)[..., 2:]
    return np.concatenate([starts, ends], axis=-1)


def clip_windows(objects: PageObjects, rows: Array) -> Floats:
    """For each of these objects, the box on the displayed page outside which it draws nothing."""
    windows = _own_windows(objects, objects.handles_at(rows), objects.holders[rows])
    if not objects.forms:
        return windows
    handles, parents = zip(*objects.forms, strict=True)
    by_holder = np.vstack([EVERYWHERE, _own_windows(objects, handles, np.array(parents))])
    for holder, parent in enumerate(parents, 1):
        by_holder[holder] = _overlaps(by_holder[holder], by_holder[parent])
    return _overlaps(windows, by_holder[objects.holders[rows]])
