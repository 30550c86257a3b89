"""A decoded image of any mode as upright 8-bit RGB on white."""

from contextlib import suppress

import numpy as np
from PIL import ExifTags, Image

from layoutcli.arrays import Pixels

STRIP_PIXELS = 2**20  # converted at a time, so that a huge image is never in memory thrice
# A file of floats or of 32-bit integers does not say what white is. These are the usual values.
WHITES = {"F": (1, 2**8 - 1, 2**16 - 1), "I": (2**8 - 1, 2**16 - 1, 2**24 - 1, 2**31 - 1)}
OVERSHOOT = 2  # filtering leaves some levels above white
WHITE_IS_ZERO = 0  # a TIFF's photometric interpretation
# EXIF orientations, by what undoes them
TRANSPOSED, UPSIDE_DOWN, MIRRORED = (5, 6, 7, 8), (3, 4, 7, 8), (2, 3, 6, 7)


def _white_level(image: Image.Image) -> float | None:
    """The value that means white, for greys of more than eight bits."""
    if image.mode != "F" and not image.mode.startswith("I"):
        return None
    bits = getattr(image, "tag_v2", {}).get(ExifTags.Base.BitsPerSample, (16,))[0]
    if bits <= 16:
        return float(2**bits - 1)
    sample = np.nan_to_num(np.asarray(image)[::4, ::4], posinf=0)
    brightest = float(np.percentile(sample, 99))  # a few hot pixels say nothing
    return next(
        (white for white in WHITES[image.mode] if brightest <= OVERSHOOT * white), brightest
    )


def _eight_bit_grey(strip: Image.Image, whole: Image.Image, white: float) -> Image.Image:
    """Pillow's own conversion clips deep greys to white, where they should be scaled."""
    tags = getattr(whole, "tag_v2", {})
    levels = np.asarray(strip)
    grey = np.nan_to_num(levels * (255 / white)).clip(0, 255).round().astype(np.uint8)
    if tags.get(ExifTags.Base.PhotometricInterpretation) == WHITE_IS_ZERO:
        grey = 255 - grey
    if "transparency" in whole.info:
        grey[levels == whole.info["transparency"]] = 255
    return Image.fromarray(grey)


def _on_white(strip: Image.Image, whole: Image.Image, white: float | None) -> Image.Image:
    if white:
        strip = _eight_bit_grey(strip, whole, white)
    elif strip.mode == "La":  # multiplied by its alpha, which only this step undoes
        strip = strip.convert("LA")
    if not strip.has_transparency_data:
        return strip.convert("RGB")
    paper, marks = Image.new("RGB", strip.size, "white"), strip.convert("RGBA")
    paper.paste(marks, mask=marks)
    return paper


def _orientation(image: Image.Image) -> object:
    """Of a TIFF nothing is left to do: Pillow turns it as it loads."""
    with suppress(Exception):  # viewers ignore damaged EXIF too
        return image.getexif().get(ExifTags.Base.Orientation)
    return None


def upright_rgb(image: Image.Image) -> Pixels:
    image.load()
    (width, height), orientation = image.size, _orientation(image)
    shape = (width, height) if orientation in TRANSPOSED else (height, width)
    upright = np.empty((*shape, 3), np.uint8)
    # A view of the result that lies as the file does: filling it turns the image without a copy.
    as_stored = upright[::-1] if orientation in UPSIDE_DOWN else upright
    as_stored = as_stored[:, ::-1] if orientation in MIRRORED else as_stored
    as_stored = as_stored.swapaxes(0, 1) if orientation in TRANSPOSED else as_stored
    rows, white = max(1, STRIP_PIXELS // width), _white_level(image)
    for top in range(0, height, rows):
        strip = image.crop((0, top, width, min(top + rows, height)))
        as_stored[top : top + rows] = np.asarray(_on_white(strip, image, white))
    return upright
