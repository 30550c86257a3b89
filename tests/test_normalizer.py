import math
import tracemalloc

import cv2
import numpy as np
import pytest

from layoutcli import Normalizer

RGB = np.random.default_rng(0).integers(0, 256, (300, 250, 3), np.uint8)
MEAN, STD = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])
IMAGENET = (RGB / 255 - MEAN) / STD


@pytest.mark.parametrize("layout", ["chw", "hwc"])
@pytest.mark.parametrize("channels", ["rgb", "bgr"])
@pytest.mark.parametrize("source", ["gray", "rgb", "bgr", "rgba", "bgra"])
def test_every_order_in_and_out(source, channels, layout):
    image = (
        RGB if source == "rgb" else cv2.cvtColor(RGB, getattr(cv2, f"COLOR_RGB2{source.upper()}"))
    )
    rgb = np.dstack([image] * 3) if source == "gray" else RGB
    expected = ((rgb / 255 - MEAN) / STD)[..., :: 1 if channels == "rgb" else -1]
    tensor = Normalizer.from_rgb_statistics(1 / 255, MEAN, STD, channels, layout)(image, source)
    assert tensor.dtype == np.float32
    assert np.allclose(
        tensor if layout == "hwc" else tensor.transpose(1, 2, 0), expected, atol=1e-5
    )


@pytest.mark.parametrize(
    ("normalizer", "expected"),
    [
        (Normalizer.raw_bytes(), RGB),
        (Normalizer.zero_to_one(), RGB / 255),
        (Normalizer.imagenet_rgb(), IMAGENET),
        (Normalizer.imagenet_bgr(), IMAGENET[..., ::-1]),
        (Normalizer.ocr_recognition(), RGB / 127.5 - 1),
        (Normalizer(mean=(1, 2, 3), channels="bgr"), RGB[..., ::-1] - np.array([1, 2, 3])),
    ],
)
def test_presets_and_statistics_in_output_order(normalizer, expected):
    assert np.allclose(normalizer(RGB, "rgb"), expected.transpose(2, 0, 1), atol=1e-5)


@pytest.mark.parametrize(
    "wrong",
    [{"scale": 0}, {"scale": -1}, {"scale": math.inf}, {"std": (1, 0, 1)}, {"mean": (0, math.nan, 0)},
     {"mean": (0, 0)}, {"std": (1,) * 4}, {"channels": "gbr"}, {"layout": "nchw"}, {"dtype": "uint8", "scale": 2}],
)  # fmt: skip
def test_rejects_bad_settings(wrong):
    with pytest.raises(ValueError, match=list(wrong)[-1]):
        Normalizer(**wrong)


@pytest.mark.parametrize(
    ("images", "source", "message"),
    [([RGB, RGB[:9]], "rgb", "mix sizes"), ([RGB] * 3, "rgb", "slots"), ([RGB], "rgba", "uint8 rgba"),
     ([RGB[..., 0]], "rgb", "uint8 rgb"), ([RGB / 255], "rgb", "float64"), ([RGB], "auto", "source")],
)  # fmt: skip
def test_rejects_bad_images(images, source, message):
    with pytest.raises(ValueError, match=message):
        Normalizer().fill(np.empty((2, 3, 300, 250), np.float32), images, source)


def test_fills_from_an_iterator_without_full_size_temporaries():
    image = np.tile(RGB, (5, 5, 1))[:, ::-1]
    batch = np.full((3, 3, *image.shape[:2]), -9, np.float32)
    tracemalloc.start()
    count = Normalizer.zero_to_one().fill(batch, iter([image, image]), "rgb")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2
    assert peak < image.nbytes / 6
    assert np.allclose(batch[1], image.transpose(2, 0, 1) / 255)
    assert (batch[2] == -9).all()
