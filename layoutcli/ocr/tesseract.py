"""The OCR engine for --ocr-language: the user's Tesseract reads the lines that the built-in one finds."""

import os
import subprocess
from collections.abc import Sequence

import cv2
import numpy as np

from layoutcli.arrays import Pixels
from layoutcli.errors import InputError, first_line
from layoutcli.geometry import Box
from layoutcli.ocr.engine import OcrEngine, OcrToken, Reading, languages_in, tesseract_program
from layoutcli.ocr.strips import PAPER
from layoutcli.pages.letter_shapes import scaled

HEIGHT, BORDER = 44, 16  # pixels of a strip as Tesseract gets it, and of the paper around it
WIDEST = 30_000  # pixels: it takes no wider image
ONE_LINE = "7"  # its mode of page segmentation
WORD_LEVEL = "5"  # in its table of results
GIBBERISH = 0.45  # a line's confidence, when its script is not among the languages
DIRECTION_MARKS = str.maketrans("", "", "\u200e\u200f")
SLACK = 2  # pixels around its box for a word


def _table(images: Sequence[Pixels], languages: Sequence[str]) -> list[list[str]]:
    """Its rows for the words. All the images go as one TIFF: loading a language takes long."""
    command = [tesseract_program(), "stdin", "stdout", "-l", "+".join(languages), "--psm", ONE_LINE]
    command += ["--dpi", "300", "-c", "tessedit_create_tsv=1", "-c", "tessedit_do_invert=0"]
    try:
        done = subprocess.run(
            command,
            input=cv2.imencodemulti(".tiff", images)[1].tobytes(),
            capture_output=True,
            env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads cost more than they gain
        )
    except OSError as error:
        raise InputError("crash", f"Tesseract cannot be run: {first_line(error)}") from error
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InputError("crash", f"Tesseract failed: {said or f'exit {done.returncode}'}")
    rows = (line.split("\t") for line in done.stdout.decode(errors="replace").splitlines())
    return [row for row in rows if row[0] == WORD_LEVEL]


def _unless_gibberish(tokens: list[OcrToken]) -> Reading:
    length = sum(len(token.text) for token in tokens)
    if sum(token.confidence * len(token.text) for token in tokens) < GIBBERISH * length:
        return ()
    return sorted(tokens, key=lambda token: token.left)


class TesseractEngine:
    reads_other_scripts = reads_joined_letters = True

    def __init__(self, language_list: str, finder: OcrEngine) -> None:
        self._languages, self._finder = languages_in(language_list), finder

    def find_lines(self, grey: Pixels) -> list[Box]:
        return self._finder.find_lines(grey)

    def read_lines(self, strips: Sequence[Pixels]) -> list[Reading]:
        if not strips:
            return []
        scales = [min(HEIGHT / len(strip), WIDEST / strip.shape[1]) for strip in strips]
        images = [
            np.pad(scaled(strip, scale), BORDER, constant_values=PAPER)
            for strip, scale in zip(strips, scales, strict=True)
        ]
        lines: list[list[OcrToken]] = [[] for _ in strips]
        for _, page, *_, x, _, width, _, percent, written in _table(images, self._languages):
            if text := written.translate(DIRECTION_MARKS).strip():
                index, confidence = int(page) - 1, float(percent) / 100
                left = (int(x) - BORDER - SLACK) / scales[index]
                right = left + (int(width) + 2 * SLACK) / scales[index]
                lines[index].append(OcrToken(text, left, right, confidence, confidence))
        return [_unless_gibberish(tokens) for tokens in lines]
