"""What the rest of the package knows of an OCR engine, and whether the one that is asked for is installed."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from layoutcli.errors import ModelError, UsageError, first_line
from layoutcli.files import sha256_if_readable
from layoutcli.geometry import Box
from layoutcli.options import Options
from layoutcli.text.scripts import UNREAD_MARK

if TYPE_CHECKING:  # the parent of a run asks only for the name, and spares NumPy
    from layoutcli.arrays import Pixels

MODEL = "PP-OCRv6_small-int8"
FILES = ("PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx")
NO_LANGUAGES = ("osd", "equ")  # among Tesseract's files


@dataclass(frozen=True)
class OcrToken:
    """A word as an engine reads it."""

    text: str
    left: float  # pixels from the strip's left edge, in the paper before the word
    right: float
    confidence: float  # the mean over its characters
    weakest: float  # the lowest
    places: tuple[float, ...] = ()  # about the middle of each character, if the engine tells
    is_mark: bool = False  # it stands for writing that was not read
    is_foreign: bool = False  # since that is in a script that the engine does not know

    @classmethod
    def mark(cls, left: float, right: float, is_foreign: bool = False) -> "OcrToken":
        return cls(UNREAD_MARK, left, right, 0.0, 0.0, is_mark=True, is_foreign=is_foreign)

    def as_foreign(self) -> "OcrToken":
        return self.mark(self.left, self.right, is_foreign=True)

    def within(self, left: float, right: float) -> "OcrToken":
        return replace(self, left=max(self.left, left), right=min(self.right, right))

    def beside(self, left: float, right: float) -> "OcrToken":
        """Without this stretch, which has none of its characters."""
        if self.places and self.places[0] > right:
            return self.within(right, self.right)
        return self.within(self.left, left) if self.places and self.places[-1] < left else self

    def moved(self, by: float) -> "OcrToken":
        """To the right: from a part of a strip into the whole."""
        places = tuple(place + by for place in self.places)
        return replace(self, left=self.left + by, right=self.right + by, places=places)


Reading = Sequence[OcrToken]  # of one line, from the left


class OcrEngine(Protocol):
    reads_other_scripts: bool  # than Latin, Chinese and Japanese
    reads_joined_letters: bool  # as in Arabic and Devanagari, where a long stroke is no rule

    def find_lines(self, grey: "Pixels") -> list[Box]:
        """A loose box around each line of text, in pixels."""

    def read_lines(self, strips: Sequence["Pixels"]) -> list[Reading]:
        """The words of each strip."""


def model_files() -> list[Path]:
    """The line finder and the line reader in RapidOCR's wheel. Nothing is ever downloaded."""
    package = find_spec("rapidocr")
    if package and package.origin:
        files = [Path(package.origin).with_name("models") / name for name in FILES]
        if all(file.is_file() for file in files):
            return files
    raise ModelError("OCR needs the package rapidocr 3.10: install it, or pass --ocr off")


def languages_in(language_list: str) -> list[str]:
    """Tesseract's own "rus+eng" will do as well as "rus,eng"."""
    return [name.strip() for name in re.split("[,+]", language_list)]


def tesseract_program() -> str:
    from shutil import which

    if program := which("tesseract"):
        return program
    raise UsageError("--ocr-language needs the program tesseract, which is not on the PATH")


def _ask_tesseract(flag: str) -> list[str]:
    import subprocess

    try:
        answer = subprocess.run([tesseract_program(), flag], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise UsageError(f"--ocr-language: tesseract does not run: {first_line(error)}") from error
    return os.fsdecode(answer.stdout or answer.stderr).splitlines() or [""]


@cache
def _tesseract_model(language_list: str) -> str:
    """Its version and its files: a language comes in several models under one name."""
    heading, *installed = _ask_tesseract("--list-langs")
    folder = re.search('"(.*)"', heading)  # not named before version 5
    names = []
    for name in languages_in(language_list):
        if name not in installed or name in NO_LANGUAGES:
            others = ", ".join(each for each in installed if each not in NO_LANGUAGES) or "none"
            raise UsageError(
                f"--ocr-language {name!r}: Tesseract lacks that language; it has {others}"
            )
        digest = folder and sha256_if_readable(Path(folder[1], f"{name}.traineddata"))
        names.append(f"{name}@{digest[:12]}" if digest else name)
    return " ".join([_ask_tesseract("--version")[0], *names])


def ocr_model(options: Options) -> str | None:
    """What the settings record of the engine. Raises an error if a part of it is not installed."""
    if options.ocr == "off":
        return None
    model_files()
    if options.ocr_language is None:
        return MODEL
    return f"{MODEL}, {_tesseract_model(options.ocr_language)}"
