import cv2
import numpy as np
import pytest
from PIL import Image

from layoutcli import Detector
from layoutcli.tensors.resize import resize
from tests.support import pdfs


def random_case(seed):
    rng = np.random.default_rng(seed)
    height, width, *size = rng.integers(1, 130, 4).tolist()
    return rng.integers(0, 256, (height, width, 3), np.uint8), tuple(size)


def by_definition(image, size, weights):
    """One output row at a time, from the textbook's four taps, with the border repeated."""
    out = image.astype(float)
    for length in size[::-1]:
        rows = []
        for index in range(length):
            base, fraction = divmod((index + 0.5) * len(out) / length - 0.5, 1)
            taps = np.clip(int(base) + np.arange(-1, 3), 0, len(out) - 1)
            rows.append(np.tensordot(weights(fraction), out[taps], 1))
        out = np.array(rows).swapaxes(0, 1)
    return out.clip(0, 255)


WEIGHTS = {
    "bilinear": lambda t: [0, 1 - t, t, 0],
    "bicubic": lambda t: np.array([-t**3 + 2*t**2 - t, 3*t**3 - 5*t**2 + 2, -3*t**3 + 4*t**2 + t, t**3 - t**2]) / 2,
}  # fmt: skip


@pytest.mark.parametrize("kernel", WEIGHTS)
@pytest.mark.parametrize("seed", range(12))
def test_plain_filters_follow_their_definition(kernel, seed):
    image, size = random_case(seed)
    assert (
        np.abs(resize(image, size, kernel) - by_definition(image, size, WEIGHTS[kernel])).max() <= 1
    )


@pytest.mark.parametrize("seed", range(12))
def test_nearest_takes_the_floor_coordinate(seed):
    image, (width, height) = random_case(seed)
    rows, columns, _ = image.shape
    expected = [
        [image[y * rows // height, x * columns // width] for x in range(width)]
        for y in range(height)
    ]
    assert np.array_equal(resize(image, (width, height), "nearest"), expected)


@pytest.mark.parametrize("kernel", ["bilinear", "bicubic"])
@pytest.mark.parametrize("seed", range(20))
def test_antialiasing_agrees_with_pillow(kernel, seed):
    image, size = random_case(seed)
    expected = np.array(Image.fromarray(image).resize(size, Image.Resampling[kernel.upper()]), int)
    assert np.abs(resize(image, size, kernel, antialias=True) - expected).max() <= 1


def test_bicubic_is_not_opencvs():
    image, size = random_case(0)
    assert (
        np.abs(
            resize(image, size, "bicubic")
            - cv2.resize(image, size, interpolation=cv2.INTER_CUBIC).astype(int)
        ).max()
        > 5
    )


def test_equal_sizes_give_one_tensor_under_every_filter():
    square = pdfs.drawn(pdfs.article, size=(640, 640))
    choices = [
        {"resize": "nearest"},
        {"resize": "bilinear"},
        {"resize": "bicubic", "antialias": True},
        {"direct": True},
    ]
    plain = Detector("wren").tensor(square)
    assert plain.min() < 100
    assert all(
        np.array_equal(Detector("wren", **choice).tensor(square), plain) for choice in choices
    )
