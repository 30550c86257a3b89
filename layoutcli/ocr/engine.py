"""What the rest of the package knows of an OCR engine, and which one is installed."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from layoutcli.errors import missing_extra
from layoutcli.geometry import Box
from layoutcli.options import Options

if TYPE_CHECKING:  # the parent of a run asks only for the name, and spares NumPy
    from layoutcli.arrays import Pixels

MODEL = "PP-OCRv6_small"
FILES = ("PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx")


@dataclass(frozen=True)
class Reading:
    """One line of text."""

    characters: Sequence[str]  # with the spaces
    places: Sequence[float]  # of each character, in pixels from the strip's left edge
    confidence: float


class OcrEngine(Protocol):
    def find_lines(self, pixels: "Pixels") -> list[Box]:
        """A loose box around each line of text, in pixels."""

    def read_line(self, strip: "Pixels") -> Reading:
        """The text of one upright line."""


def model_files() -> list[Path]:
    """The line finder and the line reader in RapidOCR's wheel. Nothing is ever downloaded."""
    package = find_spec("rapidocr")
    if package and package.origin:
        files = [Path(package.origin).with_name("models") / name for name in FILES]
        if all(file.is_file() for file in files):
            return files
    raise missing_extra("--ocr", "ocr")


def ocr_model(options: Options) -> str | None:
    """The name that the settings record for `--ocr`. Raises UsageError if it lacks its extra."""
    if options.ocr == "off":
        return None
    model_files()
    return MODEL
