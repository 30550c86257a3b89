"""Tells what the ink along a line is, without reading it. A small packaged network decides.

The reader cannot tell: it passes over letters that it does not know, or gives the Latin ones that
look most like them, and is sure of the result.
"""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from layoutcli.arrays import Floats, Pixels
from layoutcli.models.session import Session, cpu_session

WEIGHTS = Path(__file__).parents[1] / "models" / "weights" / "spotter.onnx"
HEIGHT, STEP = 32, 8  # pixels of the network's input, and of it for each answer
WIDEST = 8000
# Paper, leaders, rules and specks; writing that the built-in reader knows; any other script.
NO_WRITING, KNOWN, FOREIGN = range(3)


@cache
def _network() -> Session:
    return cpu_session(WEIGHTS, threads=1)


def at_height(strip: Pixels) -> Pixels:
    """The strip as the network sees it: a whole number of steps wide."""
    steps = max(round(strip.shape[1] * HEIGHT / len(strip) / STEP), 1)
    how = cv2.INTER_AREA if len(strip) > HEIGHT else cv2.INTER_LINEAR
    size = min(steps * STEP, WIDEST), HEIGHT
    return np.asarray(cv2.resize(strip, size, interpolation=how), np.uint8)


def kinds_of_ink(strip: Pixels) -> Floats:
    """[3, width]: the chance of each kind at each column of the strip."""
    chances: Floats = _network().run(None, {"strips": at_height(strip)[None]})[0][0]
    width = strip.shape[1]
    return chances[:, np.arange(width) * chances.shape[1] // width]
