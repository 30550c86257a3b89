"""The three resize filters, with and without antialiasing."""

import cv2
import numpy as np

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.geometry import Size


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
    if antialias:
        from PIL import Image  # a plain `detect` does not wait for it

        return np.array(Image.fromarray(pixels).resize(size, Image.Resampling[kernel.upper()]))
    if kernel == "bilinear":
        return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR), np.uint8)
    # OpenCV's bicubic is another filter, and Pillow always widens its own.
    lower = _catmull_rom_rows(pixels, new_height)
    both = _catmull_rom_rows(lower.swapaxes(0, 1), new_width).swapaxes(0, 1)
    return np.ascontiguousarray(both.round().clip(0, 255), np.uint8)


def _catmull_rom_rows(image: Array, length: int) -> Floats:
    """The image with so many rows, each from the four nearest. The border row repeats."""
    centres = (np.arange(length) + 0.5) * len(image) / length - 0.5
    out = np.zeros((length, *image.shape[1:]), np.float32)
    for step in range(-1, 3):
        rows = np.floor(centres).astype(int) + step
        distance = np.abs(rows - centres).astype(np.float32)
        near = (1.5 * distance - 2.5) * distance**2 + 1
        far = ((-0.5 * distance + 2.5) * distance - 4) * distance + 2
        weights = np.where(distance < 1, near, far)
        out += weights[:, None, None] * image.take(rows, axis=0, mode="clip")
    return out
