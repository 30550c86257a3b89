"""The three resize filters, with and without antialiasing."""

from functools import lru_cache

import cv2
import numpy as np

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.geometry import Size

BAND = 32  # output rows per matrix product: the weights are zero outside a narrow band
STRIP_PIXELS = 2**24


def resize(pixels: Pixels, size: Size, kernel: str, antialias: bool = False) -> Pixels:
    """Resample to `size` (width, height). A raster of that size is returned untouched."""
    if kernel not in ("bilinear", "nearest", "bicubic"):
        raise ValueError(f"unknown filter {kernel!r}: choose bilinear, nearest or bicubic")
    if antialias and kernel == "nearest":
        raise ValueError("nearest cannot be antialiased")
    (height, width), (new_width, new_height) = pixels.shape[:2], size
    if (width, height) == (new_width, new_height):
        return pixels
    if kernel == "nearest":
        # Whole numbers: OpenCV's floating-point scale lands one pixel short at some sizes.
        rows = np.arange(new_height) * height // new_height
        columns = np.arange(new_width) * width // new_width
        return np.asarray(pixels.take(rows, axis=0).take(columns, axis=1))
    if kernel == "bilinear" and not antialias:
        return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR), np.uint8)
    # OpenCV has neither Catmull-Rom nor a widened filter. Pillow, which the antialiased result
    # must match, rounds to bytes between its passes, so their order matters: since version 13
    # it goes down first when that removes over twice as many rows as columns.
    if antialias and height - new_height > max(0, 2 * (width - new_width)):
        lower = _to_bytes(_resample_rows(pixels, new_height, kernel, True))
        return np.asarray(_across(lower, new_width, kernel, True), np.uint8)
    narrower = _across(pixels, new_width, kernel, antialias)
    return _to_bytes(_resample_rows(narrower, new_height, kernel, antialias))


def _across(pixels: Array, width: int, kernel: str, antialias: bool) -> Array:
    """Bytes if antialiased, else floats. In strips, since each is copied to lie on its side."""
    rows, strips = max(1, STRIP_PIXELS // pixels.shape[1]), []
    for top in range(0, len(pixels), rows):
        lying = _resample_rows(cv2.transpose(pixels[top : top + rows]), width, kernel, antialias)
        strips.append(cv2.transpose(_to_bytes(lying) if antialias else lying))
    return strips[0] if len(strips) == 1 else np.concatenate(strips)


def _to_bytes(values: Floats) -> Pixels:
    """Rounds and saturates, several times faster than NumPy's clip."""
    flat = values.reshape(len(values), -1)
    cv2.threshold(flat, 0, 0, cv2.THRESH_TOZERO, dst=flat)
    return np.asarray(cv2.convertScaleAbs(flat), np.uint8).reshape(values.shape)


def _resample_rows(image: Array, length: int, kernel: str, antialias: bool) -> Floats:
    rows = image.reshape(len(image), -1)
    out = np.empty((length, rows.shape[1]), np.float32)
    for band, (first, weights) in enumerate(_bands(len(image), length, kernel, antialias)):
        source = rows[first : first + weights.shape[1]].astype(np.float32, copy=False)
        np.matmul(weights, source, out=out[band * BAND : (band + 1) * BAND])
    return out.reshape(length, *image.shape[1:])


def _triangle(distance: Floats) -> Floats:
    return np.maximum(0, 1 - distance)


def _catmull_rom(distance: Floats) -> Floats:
    near = (1.5 * distance - 2.5) * distance**2 + 1
    far = ((-0.5 * distance + 2.5) * distance - 4) * distance + 2
    return np.where(distance < 1, near, np.where(distance < 2, far, 0))


@lru_cache(maxsize=16)
def _bands(source: int, target: int, kernel: str, antialias: bool) -> list[tuple[int, Floats]]:
    """For each band of output rows, its first source row and the weights of those it reads."""
    shape, radius = (_triangle, 1) if kernel == "bilinear" else (_catmull_rom, 2)
    scale = source / target
    stretch = max(scale, 1) if antialias else 1
    bands = []
    for start in range(0, target, BAND):
        centres = (np.arange(start, min(start + BAND, target)) + 0.5) * scale - 0.5
        low = int(np.floor(centres[0] - radius * stretch))
        high = int(centres[-1] + radius * stretch)
        weights = shape(np.abs(np.arange(low, high + 1) - centres[:, None]) / stretch)
        first, last = max(low, 0), min(high, source - 1)
        inside = weights[:, first - low : last - low + 1].copy()
        if not antialias:  # the border pixel repeats; Pillow drops those taps instead
            inside[:, 0] += weights[:, : first - low].sum(axis=1)
            inside[:, -1] += weights[:, last - low + 1 :].sum(axis=1)
        bands.append((first, (inside / inside.sum(axis=1, keepdims=True)).astype(np.float32)))
    return bands
