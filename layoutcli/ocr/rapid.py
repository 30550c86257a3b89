"""The built-in OCR engine: the PP-OCR networks that RapidOCR ships, in sessions of our own.

RapidOCR's pipeline is not imported. It fetches any file that it misses, pads lines into batches
and looks for lines at full size, none of which suits a page that is already upright and level.
"""

import json
import math
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from statistics import fmean

import cv2
import numpy as np

from layoutcli.arrays import Array, Pixels
from layoutcli.errors import ModelError
from layoutcli.files import sha256_of
from layoutcli.geometry import Box
from layoutcli.models.session import Session, cached_cpu_session, runtime_cause
from layoutcli.ocr.decoding import SCORE_UNIT, decoded
from layoutcli.ocr.engine import OcrToken, Reading, model_files
from layoutcli.ocr.strips import INK, PAPER

RANGES = Path(__file__).parents[1] / "models" / "weights" / "ocr-ranges.json"
GRID = 32  # the finder's input is a multiple of this
CORE_FROM, LINE_FROM = 0.3, 0.5  # its chance for one pixel, and the mean over a line's core
LARGEST_BAND, BAND_OVERLAP = 3_200_000, 64  # pixels, and rows of them
THINNEST = 2  # pixels
SHRUNK_BY = 1.6  # it marks only a line's core, smaller by this times area over perimeter
# Heights of the reader's input. Its time goes by the area, and it was trained on both.
GLANCE, CLOSE_LOOK = 32, 48
STRETCH = 1.05  # in narrower type it begins to drop letters
NARROWEST, WIDEST = 16, 4000
END_MARGIN = 0.15  # of a strip's height
DOUBTED = 0.8  # confidence in a word's weakest character
MOSTLY = 0.5  # of a line
BENEFIT = 0.15  # of the doubt, which the close look has over the glance
SHORT = 4  # times its height: a strip that a glance may take for empty
GREEK_LETTER = re.compile("[\u0386-\u03ce]")


def tensor(grey: Pixels) -> Array:
    return np.repeat((grey / np.float32(127.5) - 1)[None, None], 3, axis=1)


def on_grid(grey: Pixels) -> Pixels:
    height, width = grey.shape
    return np.pad(grey, ((0, -height % GRID), (0, -width % GRID)), mode="edge")


def fitted(strip: Pixels, height: int) -> Pixels:
    """The strip at this height of the reader's input."""
    scale = height / len(strip)
    width = min(max(round(strip.shape[1] * scale * STRETCH), NARROWEST), WIDEST)
    how = cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(strip, (width, height), interpolation=how), np.uint8)


def _run(session: Session, grey: Pixels) -> Array:
    return np.asarray(session.run(None, {"x": tensor(grey)})[0][0, 0])


def _int8_session(file: Path, threads: int, is_reader: bool) -> Session:
    measured = json.loads(RANGES.read_bytes())[file.name]
    recipe = sha256_of(Path(__file__).with_name("int8.py"))

    def derived() -> bytes:
        from layoutcli.ocr.int8 import int8_finder, int8_reader

        if sha256_of(file) != measured["sha256"]:
            raise ValueError("it is not the file that this version expects: reinstall rapidocr")
        return (int8_reader if is_reader else int8_finder)(file.read_bytes(), measured["ranges"])

    try:
        return cached_cpu_session(derived, f"{recipe} {SCORE_UNIT} {measured}", threads)
    except MemoryError:
        raise
    except Exception as error:  # onnxruntime's exceptions have no common base
        raise ModelError(f"{file}: cannot be loaded: {runtime_cause(error)}") from error


def _with_room_for_stop(strip: Pixels) -> Pixels:
    """The reader passes over a full stop at the very end of its input."""
    margin = math.ceil(END_MARGIN * len(strip))
    end = strip[:, -margin:] < INK
    last = np.flatnonzero(end.any(axis=0))[-2:]  # columns: a stop can stand under a "y"
    if len(last) and not end[: len(strip) // 2, last].any():
        return np.pad(strip, ((0, 0), (0, margin)), constant_values=PAPER)
    return strip


def _doubted_runs(tokens: Sequence[OcrToken], width: int) -> Iterator[tuple[int, int]]:
    """The start and the end of each run of words that deserve a closer look."""
    doubted = sum(token.right - token.left for token in tokens if token.weakest < DOUBTED)
    if doubted > MOSTLY * width:
        yield 0, len(tokens)  # the whole line gives each its context
        return
    start = 0
    for is_doubted, run in groupby(tokens, lambda token: token.weakest < DOUBTED):
        end = start + len(list(run))
        if is_doubted:
            yield start, end
        start = end


def _better_of(glanced: Sequence[OcrToken], closer: Sequence[OcrToken]) -> Sequence[OcrToken]:
    """Of two readings of some words. Where both have as many letters, the surer of each word."""
    if [len(token.text) for token in glanced] == [len(token.text) for token in closer]:
        return [
            max(pair, key=attrgetter("confidence")) for pair in zip(closer, glanced, strict=True)
        ]
    before, after = (fmean([t.weakest for t in each] or [-1]) for each in (glanced, closer))
    return closer if after >= before - BENEFIT else glanced


def _is_greek_prose(tokens: Sequence[OcrToken]) -> bool:
    """The reader knows the Greek letters of formulas, and makes nonsense of Greek words."""
    counts = [len(GREEK_LETTER.findall(token.text)) for token in tokens]
    words = sum(count >= 3 for count in counts)
    return words >= 2 and 3 * sum(counts) > sum(len(token.text) for token in tokens)


class RapidEngine:
    """Loads on first use, so that a run over born-digital pages pays nothing for it."""

    reads_other_scripts = reads_joined_letters = False

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._finder_file, self._reader_file = model_files()

    @cached_property
    def _finder(self) -> Session:
        return _int8_session(self._finder_file, self._threads, is_reader=False)

    @cached_property
    def _reader(self) -> Session:
        return _int8_session(self._reader_file, self._threads, is_reader=True)

    @cached_property
    def _alphabet(self) -> list[str]:
        listed = self._reader.get_modelmeta().custom_metadata_map["character"]
        return ["", *listed.split("\n"), " "]

    def _core_chances(self, grey: Pixels) -> Array:
        """For each pixel. A large page goes in bands, which bounds the memory."""
        height, width = grey.shape
        step = max(LARGEST_BAND // width, BAND_OVERLAP)
        bands = []
        for top in range(0, height, step):
            above = min(top, BAND_OVERLAP)
            band = on_grid(grey[top - above : top + step + BAND_OVERLAP])
            bands.append(_run(self._finder, band)[above : above + step, :width])
        return np.vstack(bands)[:height]

    def find_lines(self, grey: Pixels) -> list[Box]:
        chances = self._core_chances(grey)
        is_core = chances > CORE_FROM
        count, owners, stats, _ = cv2.connectedComponentsWithStats(
            is_core.view(np.uint8), connectivity=4
        )
        totals = np.bincount(owners[is_core], chances[is_core], count)
        lines: list[Box] = []
        for (left, top, across, down, area), total in zip(
            stats[1:].tolist(), totals[1:], strict=True
        ):
            if min(across, down) >= THINNEST and total > LINE_FROM * area:
                margin = SHRUNK_BY * area / (2 * (across + down)) + 0.5
                right, bottom = left + across, top + down
                lines.append((left - margin, top - margin, right + margin, bottom + margin))
        return lines

    def _look(self, strip: Pixels, height: int) -> list[OcrToken]:
        return decoded(_run(self._reader, fitted(strip, height)), self._alphabet, strip)

    def _read(self, strip: Pixels) -> Reading:
        """A glance at the line, and a close look at the words that leave doubt."""
        strip = _with_room_for_stop(strip)
        tokens = self._look(strip, GLANCE)
        if not tokens and strip.shape[1] < SHORT * len(strip):
            return self._look(strip, CLOSE_LOOK)
        for start, end in reversed(list(_doubted_runs(tokens, strip.shape[1]))):
            left = math.floor(tokens[start].left)
            right = max(math.ceil(tokens[end - 1].right), left + 1)
            again = self._look(strip[:, left:right], CLOSE_LOOK)
            tokens[start:end] = _better_of(tokens[start:end], [each.moved(left) for each in again])
        return () if _is_greek_prose(tokens) else tokens

    def read_lines(self, strips: Sequence[Pixels]) -> list[Reading]:
        return [self._read(strip) for strip in strips]
