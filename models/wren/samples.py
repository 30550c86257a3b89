"""Training samples: a generated page, drawn by the product's renderer and filters, then worn."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.labels import LABELS
from layoutcli.pages.render import render
from layoutcli.tensors.resize import resize
from models.pagegen.dice import Dice
from models.wren.encoder import SIDE

FILTERS = {("bilinear", False): 11, ("bilinear", True): 2, ("bicubic", False): 1.2,
           ("bicubic", True): 0.6, ("nearest", False): 1.2, ("direct", False): 3}  # fmt: skip


@dataclass(frozen=True)
class Sample:
    pixels: Pixels  # SIDE x SIDE, RGB
    labels: Array
    boxes: Floats  # in pixels


def _window(dice: Dice, boxes: Floats, width: float, height: float) -> Floats:
    """The part of the page to show: the margins are trimmed or widened, the content is kept."""
    window = np.array([0, 0, width, height], float)
    if len(boxes) and dice.chance(0.6):
        room = np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)]) - window
        window += room * [dice.uniform(-0.4, 0.7) for _ in range(4)]
    return window


def _scanned(dice: Dice, pixels: Pixels, boxes: Floats) -> tuple[Pixels, Floats]:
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


def _toned(dice: Dice, pixels: Pixels) -> Pixels:
    """Lighter or heavier ink, as other renderers and printers give."""
    curve = (np.arange(256) / 255) ** np.exp(dice.uniform(-0.6, 0.6))
    floor = dice.pick(0, 0, dice.uniform(0, 80))
    return np.asarray(cv2.LUT(pixels, (floor + curve * (255 - floor)).astype(np.uint8)), np.uint8)


def _reproduced(dice: Dice, pixels: Pixels) -> Pixels:
    """A page that reaches us as an image has been resampled or compressed on the way."""
    if dice.chance(0.7):
        return np.asarray(cv2.GaussianBlur(pixels, (3, 3), dice.uniform(0.35, 0.7)), np.uint8)
    packed = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(35, 85)])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8)


def draw_sample(dice: Dice, documents: list[Path]) -> Sample:
    path = dice.choice(documents)
    pages = json.loads(path.read_text())
    # Fuller pages teach more for the same work.
    index = dice.choices(range(len(pages)), [3 + min(len(p["regions"]), 10) for p in pages])[0]
    regions, size = pages[index]["regions"], np.array(pages[index]["size"])
    labels = np.array([LABELS.index(label) for label, _ in regions], np.int64)
    boxes = np.array([box for _, box in regions], float).reshape(-1, 4)
    window = _window(dice, boxes, *size)
    kernel, antialias = dice.weighted(FILTERS)
    scanned = dice.chance(0.07)
    long_side = (
        dice.uniform(1100, 1300) if scanned else dice.uniform(660, dice.pick(860, 960, 1150))
    )
    extent = window[2:] - window[:2]
    scale = SIDE / extent if kernel == "direct" else np.full(2, long_side / extent.max())
    if kernel != "direct" and dice.chance(0.15):  # data sets often stretch their pages to a square
        scale = dice.uniform(900, 1100) / extent
    whole = np.rint(size * scale).astype(int)
    scale = np.tile(whole / size, 2)
    left, top, right, bottom = np.rint(window * scale).astype(int).tolist()
    if kernel == "direct":
        right, bottom = left + SIDE, top + SIDE
    with pdfium.PdfDocument(path.with_suffix(".pdf")) as pdf:
        pixels = render(pdf[index], tuple(whole.tolist()), (left, top, right, bottom))
    boxes = boxes * scale - [left, top, left, top]
    if scanned and kernel != "direct":
        pixels, boxes = _scanned(dice, pixels, boxes)
    elif kernel != "direct" and dice.chance(0.25):
        pixels = _reproduced(dice, pixels)
    boxes = (boxes * SIDE / np.tile(pixels.shape[1::-1], 2)).clip(0, SIDE)
    if kernel != "direct":
        pixels = resize(pixels, (SIDE, SIDE), kernel, antialias)
    if dice.chance(0.6):
        pixels = _toned(dice, pixels)
    for _ in range(dice.weighted({0: 98, 1: 0.9, 2: 0.2, 3: 0.9})):  # sideways pages
        pixels = np.rot90(pixels)
        boxes = np.stack([boxes[:, 1], SIDE - boxes[:, 2], boxes[:, 3], SIDE - boxes[:, 0]], axis=1)
    return Sample(pixels, labels, boxes)
