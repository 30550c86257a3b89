"""Turns images into the numbers that a network expects."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)
SOURCES = ("gray", "rgb", "bgr", "rgba", "bgra")
CHOICES = {"channels": ("rgb", "bgr"), "layout": ("chw", "hwc"), "dtype": ("float32", "uint8")}
STRIP_PIXELS = 2**16  # an image is converted in strips that stay in the processor's cache


@dataclass(frozen=True)
class Normalizer:
    """Computes `value * alpha + beta` per channel: alpha = scale / std, beta = -mean / std.

    `mean` and `std` are in the order of the output's `channels`. The order of the input is
    stated with each call, as `source`. An alpha channel is dropped, as by `cv2.dnn.blobFromImage`.
    """

    scale: float = 1.0
    mean: Sequence[float] = (0.0, 0.0, 0.0)
    std: Sequence[float] = (1.0, 1.0, 1.0)
    channels: str = "rgb"
    layout: str = "chw"
    dtype: str = "float32"

    def __post_init__(self) -> None:
        for name in ("mean", "std"):
            values = tuple(float(value) for value in np.ravel(getattr(self, name)))
            if len(values) != 3:
                raise ValueError(f"{name} needs three values, not {len(values)}")
            object.__setattr__(self, name, values)
        if not all(map(math.isfinite, (self.scale, *self.mean, *self.std))):
            raise ValueError("scale, mean and std must be finite")
        if min(self.scale, *self.std) <= 0:
            raise ValueError("scale and std must be positive")
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} is {' or '.join(choices)}, not {getattr(self, name)!r}")
        if self.dtype == "uint8" and (self.alpha, self.beta) != ((1, 1, 1), (0, 0, 0)):
            raise ValueError("a uint8 tensor holds raw bytes: it takes no scale, mean or std")

    @classmethod
    def from_rgb_statistics(
        cls,
        scale: float,
        mean: Sequence[float],
        std: Sequence[float],
        channels: str = "rgb",
        layout: str = "chw",
    ) -> Self:
        """For statistics published in RGB order, whatever the order of the output."""
        step = -1 if channels == "bgr" else 1
        return cls(scale, mean[::step], std[::step], channels, layout)

    @classmethod
    def raw_bytes(cls, channels: str = "rgb", layout: str = "chw") -> Self:
        return cls(channels=channels, layout=layout, dtype="uint8")

    @classmethod
    def zero_to_one(cls, channels: str = "rgb", layout: str = "chw") -> Self:
        return cls(1 / 255, channels=channels, layout=layout)

    @classmethod
    def imagenet_rgb(cls, layout: str = "chw") -> Self:
        return cls.from_rgb_statistics(1 / 255, IMAGENET_MEAN, IMAGENET_STD, "rgb", layout)

    @classmethod
    def imagenet_bgr(cls, layout: str = "chw") -> Self:
        return cls.from_rgb_statistics(1 / 255, IMAGENET_MEAN, IMAGENET_STD, "bgr", layout)

    @classmethod
    def ocr_recognition(cls, channels: str = "rgb", layout: str = "chw") -> Self:
        """From -1 to 1."""
        return cls(1 / 255, (0.5, 0.5, 0.5), (0.5, 0.5, 0.5), channels, layout)

    @property
    def alpha(self) -> tuple[float, ...]:
        return tuple(self.scale / std for std in self.std)

    @property
    def beta(self) -> tuple[float, ...]:
        return tuple(-mean / std for mean, std in zip(self.mean, self.std, strict=True))

    def shape(self, height: int, width: int) -> tuple[int, int, int]:
        """The shape of one image's tensor."""
        return (3, height, width) if self.layout == "chw" else (height, width, 3)

    def __call__(self, image: Pixels, source: str) -> Array:
        """A new tensor for one image, without a batch axis."""
        tensor: Array = self.batch([image], source)[0]
        return tensor

    def batch(self, images: Sequence[Pixels], source: str) -> Array:
        """A new batch of images of one size."""
        if not len(images):
            raise ValueError("a batch needs at least one image")
        _check_image(images[0], source)
        out = np.empty((len(images), *self.shape(*images[0].shape[:2])), self.dtype)
        self.fill(out, images, source)
        return out

    def fill(self, out: Array, images: Iterable[Pixels], source: str) -> int:
        """Writes images into the first slots of a batch, and returns how many there were."""
        if out.ndim != 4 or out.dtype != self.dtype or not out.flags.c_contiguous:
            raise ValueError(f"the batch must be a contiguous {self.dtype} array with four axes")
        count = 0
        for count, image in enumerate(images, 1):
            _check_image(image, source)
            if count > len(out):
                raise ValueError(f"more images than the batch's {len(out)} slots")
            if self.shape(*image.shape[:2]) != out.shape[1:]:
                raise ValueError(
                    f"image {count} gives shape {self.shape(*image.shape[:2])} and the batch holds "
                    f"{out.shape[1:]}: a batch cannot mix sizes"
                )
            self._convert(image, source, out[count - 1])
        return count

    def _convert(self, image: Pixels, source: str, out: Array) -> None:
        picks = [0 if source == "gray" else source.index(letter) for letter in self.channels]
        planes = out if self.layout == "chw" else out.transpose(2, 0, 1)
        steps = list(zip(planes, picks, self.alpha, self.beta, strict=True))
        rows = max(1, STRIP_PIXELS // image.shape[1])
        for top in range(0, len(image), rows):
            split = cv2.split(image[top : top + rows])
            for plane, pick, alpha, beta in steps:
                target, values = plane[top : top + rows], split[pick]
                if self.dtype == "uint8":
                    target[:] = values
                elif self.layout == "chw":  # converts, multiplies and adds in one pass
                    cv2.addWeighted(values, alpha, values, 0, beta, target, cv2.CV_32F)
                else:
                    target[:] = cv2.addWeighted(values, alpha, values, 0, beta, dtype=cv2.CV_32F)


def _check_image(image: Pixels, source: str) -> None:
    if source not in SOURCES:
        raise ValueError(f"source is one of {', '.join(SOURCES)}, not {source!r}")
    depths = [(), (1,)] if source == "gray" else [(len(source),)]
    if image.dtype != np.uint8 or image.ndim < 2 or image.shape[2:] not in depths or not image.size:
        raise ValueError(
            f"expected a uint8 {source} image, got {image.dtype} of shape {image.shape}"
        )
