"""Compares the ways to fill a normalised tensor, and checks that they agree."""

import itertools
import math
import timeit
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.tensors.normalizer import Normalizer

TOLERANCE = 1e-5
LOOP = "per-pixel indexed loop"
TURNS = 15
COPY = "copying the buffer"


@dataclass(frozen=True)
class Fill:
    method: str
    ms: float
    times_copy: float
    agrees: bool


def _methods(image: Pixels, normalizer: Normalizer) -> dict[str, Callable[[], Array]]:
    height, width, _ = image.shape
    alpha, beta = np.array(normalizer.alpha, np.float32), np.array(normalizer.beta, np.float32)
    out, filled = np.empty((1, 3, height, width), np.float32), normalizer.batch([image], "rgb")
    blob = cv2.dnn.Image2BlobParams()
    blob.scalefactor, blob.mean = normalizer.alpha, tuple((-beta / alpha).tolist())

    def per_pixel() -> Array:
        for channel, (a, b) in enumerate(zip(normalizer.alpha, normalizer.beta, strict=True)):
            for y in range(height):
                for x in range(width):
                    out[0, channel, y, x] = image.item(y, x, channel) * a + b
        return out

    def interleaved() -> Array:
        rows = image.reshape(height, -1) * np.tile(alpha, width) + np.tile(beta, width)
        out[0] = rows.reshape(image.shape).transpose(2, 0, 1)
        return out

    def by_plane() -> Array:
        for channel, plane in enumerate(out[0]):
            np.multiply(image[..., channel], alpha[channel], out=plane)
            plane += beta[channel]
        return out

    def copy() -> Array:
        np.copyto(out, filled)
        return out

    return {
        LOOP: per_pixel,
        "plain NumPy": lambda: (image * alpha + beta).transpose(2, 0, 1)[None].copy(),
        "cv2.dnn.blobFromImage": lambda: cv2.dnn.blobFromImageWithParams(image, blob),
        "interleaved pass": interleaved,
        "plane by plane, reused buffer": by_plane,
        "layoutcli Normalizer.fill": lambda: out[: normalizer.fill(out, [image], "rgb")],
        COPY: copy,
    }


def bench_tensor(side: int = 640) -> list[Fill]:
    """ImageNet normalisation of one RGB image, on one thread; the best of many runs."""
    image = np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8)
    normalizer = Normalizer.imagenet_rgb()
    exact = ((image * normalizer.scale - normalizer.mean) / normalizer.std).transpose(2, 0, 1)[None]
    methods, threads = _methods(image, normalizer), cv2.getNumThreads()
    agrees, best = {}, dict.fromkeys(methods, math.inf)
    cv2.setNumThreads(1)
    try:
        for name, method in methods.items():
            result = method()
            agrees[name] = bool(np.abs(result - exact).max() < TOLERANCE)
            result.fill(np.nan)  # the buffer is shared: the next must not inherit this answer
        best[LOOP] = timeit.timeit(methods.pop(LOOP), number=1)
        # In turns, so that a busy moment on the machine does not fall on one method alone.
        for _, (name, method) in itertools.product(range(TURNS), methods.items()):
            best[name] = min(best[name], *timeit.repeat(method, number=1, repeat=8))
    finally:
        cv2.setNumThreads(threads)
    return [
        Fill(name, round(s * 1000, 3), round(s / best[COPY], 1), agrees[name])
        for name, s in best.items()
    ]
