"""Writes the spotter's training strips: made-up lines and lines of real PDFs, worn as scans are."""

import argparse
import pickle
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.ocr.spotter import FOREIGN, STEP, at_height
from layoutcli.ocr.strips import INK, PAPER, cut_out, window_of
from layoutcli.pages.frame import as_boxes
from layoutcli.pages.ink import Ink
from layoutcli.pages.source import open_source
from layoutcli.text.lines import runs_of
from layoutcli.text.reading import read_content
from models.labelled import LabelledPage, read_coco
from models.pagegen.dice import Dice
from models.spotter.phrases import UNTAUGHT, kind_of
from models.spotter.typesetting import Compositor, TaughtLine, clutter, sideways, upside_down

DPI = 200
LINES_PER_PAGE = 40


def _noise(dice: Dice, shape: tuple[int, ...], grain: float) -> Floats:
    """Of about unit spread, in blots of this size."""
    coarse = [max(2, round(side / grain)) for side in shape]
    noise = np.random.default_rng(dice.getrandbits(32)).standard_normal(coarse, np.float32)
    return np.asarray(cv2.resize(noise, shape[::-1], interpolation=cv2.INTER_CUBIC))


def _bent(dice: Dice, grey: Array) -> Array:
    """Slanted and unsteady, as a hand writes."""
    rows, columns = np.indices(grey.shape, np.float32)
    unsteady = len(grey) * dice.uniform(0.005, 0.035)
    across, down = (_noise(dice, grey.shape, len(grey) / 4) * unsteady for _ in range(2))
    across += (rows - len(grey) / 2) * dice.uniform(-0.1, 0.4)
    return cv2.remap(grey, columns + across, rows + down, cv2.INTER_LINEAR, borderValue=255)


def _scanned(dice: Dice, grey: Array, size: tuple[int, int]) -> Array:
    if dice.chance(0.2):
        grey = _bent(dice, grey)
    if dice.chance(0.25):
        grey = dice.pick(cv2.erode, cv2.erode, cv2.dilate)(grey, np.ones((2, 2), np.uint8))
    grey = cv2.resize(grey, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    if dice.chance(0.45):
        grey = cv2.GaussianBlur(grey, (0, 0), dice.uniform(0.008, 0.024) * len(grey))
    if dice.chance(0.45):
        grey += _noise(dice, grey.shape, dice.uniform(1, 3)) * dice.uniform(3, 26)
    if dice.chance(0.3):
        grey = 255 * (grey > dice.uniform(115, 195))
    grey = grey.clip(0, 255).astype(np.uint8)
    if dice.chance(0.15):
        packed = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(15, 60)])[1]
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return grey


def _ruled(dice: Dice, grey: Array, top: int, bottom: int) -> Array:
    """A rule that touches the letters makes them look joined, as in Arabic or Devanagari."""
    ruled, width = grey.copy(), grey.shape[1]
    row = max(round(top + (bottom - top) * dice.pick(0, dice.uniform(0.7, 1.1), 1, 0.5)), 0)
    left = dice.pick(0, dice.randrange(width))
    ruled[row : row + dice.randint(1, 4), left : left + dice.skewed(40, 1000)] = 0
    return ruled


def worn(dice: Dice, line: TaughtLine) -> TaughtLine:
    """Scanned, and cut out with the margins that the line finder might leave."""
    rows = np.flatnonzero((line.pixels < INK).any(axis=1))
    if len(rows) < 2:
        return line
    thickness = max(rows[-1] - rows[0], len(line.pixels) // 4)
    scale = min(dice.skewed(13, 48) / thickness, 1)
    height, width = line.pixels.shape
    size = max(round(width * scale * dice.uniform(0.75, 1.25)), 4), round(height * scale)
    grey = _ruled(dice, line.pixels, rows[0], rows[-1]) if dice.chance(0.12) else line.pixels
    grey = _scanned(dice, grey, size)
    above, below = (thickness * dice.uniform(-0.04, 0.28) for _ in range(2))
    box = (0, (rows[0] - above) * scale, size[0], (rows[-1] + below) * scale + 1)
    strip = cut_out(grey, window_of(box, grey))
    kinds = line.kinds[np.arange(size[0]) * width // size[0]]
    if dice.chance(0.025):  # light letters on a dark ground that was taken for the ink
        strip, kinds = PAPER - strip, np.where(kinds == FOREIGN, UNTAUGHT, kinds)
        strip[: dice.randrange(4)] = strip[len(strip) - dice.randrange(4) :] = PAPER
    return TaughtLine(strip, kinds)


def made_lines(dice: Dice, count: int, held_out: bool = False) -> Iterator[TaughtLine]:
    compositor = Compositor(dice, held_out)
    for _ in range(count):
        line = compositor.line()
        if dice.chance(0.06):
            line = dice.pick(clutter(dice), clutter(dice), upside_down(line), sideways(dice, line))
        yield worn(dice, line)


def real_lines(dice: Dice, labelled: LabelledPage) -> Iterator[TaughtLine]:
    """The text layer names the script. That of a scan is trusted only if it is all Latin."""
    with closing(open_source(labelled.path)) as source, source.page(labelled.number) as page:
        size = page.frame.scaled(min(DPI / 72, 3000 / max(page.frame.size)))
        pixels, frame = page.pixels(size), replace(page.frame, raster=size)
        content = read_content(page, Ink(pixels, frame))
    if content.text_layer not in ("native", "ocr") or content.unknown_characters():
        return
    grey = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8)
    runs = runs_of(word for word in content.words if not word.turn)
    for run in dice.sample(runs, min(len(runs), LINES_PER_PAGE)):
        ((x0, y0, x1, y1),) = as_boxes(frame.to_raster([run.box]))
        margin = (y1 - y0) * dice.uniform(0.03, 0.25)
        window = window_of((x0 - 2 * margin, y0 - margin, x1 + 2 * margin, y1 + margin), grey)
        left, top, right, bottom = window
        if min(right - left, bottom - top) < STEP:
            continue
        kinds = np.full(right - left, UNTAUGHT, np.int8)
        for word, box in zip(run.words, frame.to_raster([w.box for w in run.words]), strict=True):
            kinds[max(round(box[0] - left), 0) : round(box[2] - left)] = kind_of(word.text)
        if content.text_layer == "native" or FOREIGN not in kinds:
            line = TaughtLine(cut_out(grey, window), kinds)
            yield worn(dice, line) if dice.chance(0.5) else line


def in_steps(line: TaughtLine) -> TaughtLine:
    pixels = at_height(line.pixels)
    steps = pixels.shape[1] // STEP
    return TaughtLine(
        pixels, line.kinds[((np.arange(steps) + 0.5) * len(line.kinds) / steps).astype(int)]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("strips", type=Path, help="the file to write")
    parser.add_argument("coco", type=Path, nargs="*", help="pages of real PDFs")
    parser.add_argument("--count", type=int, default=100_000, help="of made-up lines")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    dice = Dice(args.seed)
    lines = list(map(in_steps, made_lines(dice, args.count)))
    for page in (page for path in args.coco for page in read_coco(path)):
        lines += map(in_steps, real_lines(dice, page))
    args.strips.write_bytes(pickle.dumps(lines))


if __name__ == "__main__":
    main()
