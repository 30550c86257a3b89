"""What designers, printing, scanning and copying do to a page."""

import cv2
import numpy as np

from layoutcli.arrays import Array, Floats, Pixels
from models.pagegen.dice import Dice

STAMPS = ("DRAFT", "CONFIDENTIAL", "COPY", "For review only", "SAMPLE", "Not for distribution")


def scanned(dice: Dice, pixels: Pixels, boxes: Floats) -> tuple[Pixels, Floats]:
    height, width = pixels.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), dice.gauss(0, 0.7), 1)
    image = cv2.warpAffine(pixels, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
    corners = boxes[:, [0, 1, 2, 1, 0, 3, 2, 3]].reshape(-1, 4, 2) @ turn[:, :2].T + turn[:, 2]
    boxes = np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)
    noise = np.random.default_rng(dice.getrandbits(32)).random((height, width), np.float32) - 0.5
    grey: Array = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY).astype(np.float32)
    if dice.chance(0.4):  # one bit a pixel, by threshold or dither
        grey = 255.0 * (grey + noise * dice.pick(30, 60, 150) > dice.uniform(150, 175))
    else:
        grey = cv2.GaussianBlur(grey, (3, 3), dice.uniform(0.3, 0.9)) + noise * dice.uniform(5, 45)
    paper = np.array(dice.pick((255, 255, 255), (235, 235, 235), (240, 228, 200))) / 255
    planes = [cv2.convertScaleAbs(grey, alpha=share) for share in paper]
    return np.asarray(cv2.merge(planes), np.uint8), boxes


def reproduced(dice: Dice, pixels: Pixels) -> Pixels:
    """A page that reaches us as an image has been resampled or compressed on the way."""
    if dice.chance(0.7):
        return np.asarray(cv2.GaussianBlur(pixels, (3, 3), dice.uniform(0.35, 0.7)), np.uint8)
    packed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 85)])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8)


def watermarked(dice: Dice, pixels: Pixels) -> Pixels:
    """A large pale word across the page, which is no region."""
    height, width = pixels.shape[:2]
    word, stamp = dice.choice(STAMPS), np.zeros((height, width), np.uint8)
    size = width / len(word) / 24 * dice.uniform(0.6, 1)
    corner = (width // 10, round(height * dice.uniform(0.4, 0.65)))
    cv2.putText(
        stamp, word, corner, dice.pick(0, 2, 3), size, 255, round(size * dice.uniform(1, 4)) + 1
    )
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), dice.pick(0, 35, 45, 55), 1)
    shade = cv2.warpAffine(stamp, turn, (width, height))
    strength = dice.uniform(0.1, 0.35)
    red = cv2.convertScaleAbs(shade, alpha=strength * dice.pick(0, 1, 1))
    other = cv2.convertScaleAbs(shade, alpha=strength)
    return np.asarray(cv2.subtract(pixels, cv2.merge([red, other, other])), np.uint8)


def reweighted(dice: Dice, pixels: Pixels) -> Pixels:
    """Heavier or thinner strokes, as another typeface or renderer gives."""
    changed = dice.pick(cv2.erode, cv2.dilate)(pixels, np.ones((dice.pick(1, 2), 2), np.uint8))
    share = dice.uniform(0.15, 0.5)
    return np.asarray(cv2.addWeighted(changed, share, pixels, 1 - share, 0), np.uint8)


def banded(dice: Dice, pixels: Pixels, boxes: Floats) -> Pixels:
    """A band of the page on a pale or dark ground, flat or graded. Its edges cut no region."""
    axis, length = dice.pick(0, 1, 1), len(pixels)  # the page is square by now
    lines = np.arange(length + 1)[:, None]
    is_cut = ((lines > boxes[:, axis] - 2) & (lines < boxes[:, axis + 2] + 2)).any(axis=1)
    free = lines[~is_cut, 0].tolist() or [0]
    start, end = dice.pick(0, dice.choice(free)), dice.pick(length, dice.choice(free))
    if end - start < length // 16:
        return pixels
    is_dark = dice.chance(0.4)
    colour = dice.strong_colour if is_dark else dice.pale_colour
    first = colour()
    ground = np.linspace(first, dice.pick(first, colour()), length, dtype=np.float32)
    ground = np.expand_dims(ground, dice.pick(0, 1))
    ink = 255 * is_dark
    recoloured = ink + pixels * ((ground - ink) / 255)
    band = np.s_[start:end] if axis else np.s_[:, start:end]
    out = pixels.copy()
    out[band] = recoloured[band]
    return out
