"""Training samples: a labelled page, drawn by the product's renderer and filters, then worn."""

from dataclasses import dataclass

import cv2
import numpy as np
import pypdfium2 as pdfium

from layoutcli.arrays import Array, Floats, Pixels
from layoutcli.labels import LABELS
from layoutcli.pages.render import Window, render
from layoutcli.tensors.resize import resize
from models.labelled import LabelledPage
from models.pagegen.dice import Dice
from models.wren import wear
from models.wren.encoder import SIDE
from models.wren.losses import UNKNOWN

FILTERS = {("bilinear", False): 14, ("bilinear", True): 2, ("bicubic", False): 1.2,
           ("bicubic", True): 0.6, ("nearest", False): 1, ("direct", False): 2.5}  # fmt: skip
UPRIGHT_PAPER = (612, 792)


@dataclass(frozen=True)
class Sample:
    pixels: Pixels  # SIDE x SIDE, RGB
    labels: Array
    boxes: Floats  # in pixels


def _window(dice: Dice, boxes: Floats, width: float, height: float) -> Floats:
    """The part of the page to show: the margins are trimmed or widened, the content is kept."""
    window = np.array([0, 0, width, height], float)
    if len(boxes) and dice.chance(0.7):
        room = np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)]) - window
        window += room.clip(-0.2 * width, 0.2 * width) * [dice.uniform(-0.4, 0.7) for _ in range(4)]
    if dice.chance(0.15):
        window += [dice.uniform(0, 0.08) * side for side in (-width, -height, width, height)]
    return window


def _drawn(page: LabelledPage, size: tuple[int, int], window: Window) -> Pixels:
    if page.path.suffix.lower() == ".pdf":
        with pdfium.PdfDocument(page.path) as pdf:
            return render(pdf[page.number - 1], size, window)
    image = np.asarray(cv2.imread(str(page.path), cv2.IMREAD_COLOR_RGB))
    image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    left, top, right, bottom = window
    shift = np.array([[1.0, 0, -left], [0, 1, -top]])
    shown = cv2.warpAffine(image, shift, (right - left, bottom - top), borderValue=(255, 255, 255))
    return np.asarray(shown, np.uint8)


def draw_sample(dice: Dice, page: LabelledPage) -> Sample:
    labels = np.array(
        [LABELS.index(label) if label in LABELS else UNKNOWN for label, _ in page.regions], np.int64
    )
    size = np.array(page.size, float)
    boxes = np.array([box for _, box in page.regions], float).reshape(-1, 4)
    if size[0] == size[1] and dice.chance(0.8):  # a data set has stretched it
        boxes, size = boxes * np.tile(UPRIGHT_PAPER / size, 2), np.array(UPRIGHT_PAPER, float)
    window = _window(dice, boxes, *size)
    kernel, antialias = dice.weighted(FILTERS)
    is_scanned = kernel != "direct" and dice.chance(0.07)
    long_side = (
        dice.uniform(1100, 1300) if is_scanned else dice.uniform(700, dice.pick(860, 900, 1150))
    )
    extent = window[2:] - window[:2]
    scale = SIDE / extent if kernel == "direct" else np.full(2, long_side / extent.max())
    if kernel != "direct" and dice.chance(0.1):  # data sets often stretch their pages to a square
        scale = dice.uniform(900, 1100) / extent
    whole = np.rint(size * scale).astype(int)
    scale = np.tile(whole / size, 2)
    left, top, right, bottom = np.rint(window * scale).astype(int).tolist()
    if kernel == "direct":
        right, bottom = left + SIDE, top + SIDE
    pixels = _drawn(page, tuple(whole.tolist()), (left, top, right, bottom))
    boxes = boxes * scale - [left, top, left, top]
    if dice.chance(0.04):
        pixels = wear.watermarked(dice, pixels)
    if dice.chance(0.2):
        pixels = wear.reweighted(dice, pixels)
    if is_scanned:
        pixels, boxes = wear.scanned(dice, pixels, boxes)
    elif kernel != "direct" and dice.chance(0.22):
        pixels = wear.reproduced(dice, pixels)
    boxes = (boxes * SIDE / np.tile(pixels.shape[1::-1], 2)).clip(0, SIDE)
    if kernel != "direct":
        pixels = resize(pixels, (SIDE, SIDE), kernel, antialias)
    if dice.chance(0.06):
        pixels = wear.banded(dice, pixels, boxes)
    for _ in range(dice.weighted({0: 98, 1: 1.2, 2: 0.1, 3: 0.7})):  # sideways pages
        pixels = np.rot90(pixels)
        boxes = np.stack([boxes[:, 1], SIDE - boxes[:, 2], boxes[:, 3], SIDE - boxes[:, 0]], axis=1)
    return Sample(pixels, labels, boxes)


def _joined(upper: Sample, lower: Sample, row: int) -> Sample:
    above, below = upper.boxes[:, 3] < row, lower.boxes[:, 1] > row
    return Sample(
        np.concatenate([upper.pixels[:row], lower.pixels[row:]]),
        np.concatenate([upper.labels[above], lower.labels[below]]),
        np.concatenate([upper.boxes[above], lower.boxes[below]]),
    )


def spliced(dice: Dice, a: Sample, b: Sample) -> tuple[Sample, Sample]:
    """The two pages with their lower parts swapped, so that few real pages cannot be learnt by heart."""
    boxes = np.concatenate([a.boxes, b.boxes])
    labels = np.concatenate([a.labels, b.labels])
    clearance = np.where(labels == LABELS.index("caption"), 20, 1.5)  # it stays with its figure
    rows = np.arange(SIDE // 6, SIDE * 5 // 6)[:, None]
    is_cut = ((rows > boxes[:, 1] - clearance) & (rows < boxes[:, 3] + clearance)).any(axis=1)
    if is_cut.all():
        return a, b
    row = int(dice.choice(rows[~is_cut, 0].tolist()))
    return _joined(a, b, row), _joined(b, a, row)
